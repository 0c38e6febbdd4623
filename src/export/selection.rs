//! What an export is asked to write.

use std::sync::Arc;

use crate::anim::Motion;
use crate::catalog::ClipEntry;
use crate::library::ResolvedClip;

/// A motion that is ready to be posed, with the name that it is exported under.
#[derive(Clone)]
pub struct Subject {
    pub name: String,
    pub motion: Arc<dyn Motion>,
    /// The main clip, which supplies the character and so the meshes.
    pub resolved: ResolvedClip,
}

/// What the user has chosen to export.
#[derive(Clone)]
pub enum Selection {
    Clips(Vec<Arc<ClipEntry>>),
    /// A sequence, or one clip over another.
    Motion(Subject),
}
