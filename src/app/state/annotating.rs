//! The writing of notes and stars.

use std::sync::{Arc, Mutex};

use crate::app::settings::AnnotationFile;
use crate::catalog::ClipId;

/// What the window keeps beside the notes and stars themselves, which are in the library.
#[derive(Debug, Default)]
pub struct Annotating {
    /// Only background work locks the file.
    pub file: Arc<Mutex<AnnotationFile>>,
    /// How often the file has been asked to synchronise. Only the last answer has every change.
    pub request_count: u64,
    /// The clip whose note should take the keyboard. The inspector reports when it has.
    pub note_to_focus: Option<ClipId>,
}
