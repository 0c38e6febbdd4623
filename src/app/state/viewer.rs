//! What the viewport shows. How it is looked at is in `view`.

use super::capture::Capture;
use crate::app::preview::{Preview, Subject};
use crate::catalog::{AssetId, ClipId};
use crate::sequence::FragmentPlace;

/// The subject of the viewport, and the preview that was last built.
#[derive(Default)]
pub struct Viewer {
    subject: Option<Subject>,
    /// The preview is built in the background, so for a moment it may be of the subject before.
    pub preview: Option<Preview>,
    /// The clip that was last the subject, to go back to from the sequence or a model.
    pub last_clip: Option<ClipId>,
    /// A model that was just dropped on the sequence. If that does not use it, it is shown alone.
    pub dropped_model: Option<AssetId>,
    /// The picture or GIF that is being drawn.
    pub capture: Option<Capture>,
}

impl Viewer {
    pub fn subject(&self) -> Option<Subject> {
        self.subject
    }

    pub fn set_subject(&mut self, subject: Subject) {
        self.subject = Some(subject);
        if let Subject::Clip(id) = subject {
            self.last_clip = Some(id);
        }
    }

    /// The subject, if it is a clip.
    pub fn current_clip(&self) -> Option<ClipId> {
        match self.subject {
            Some(Subject::Clip(id)) => Some(id),
            _ => None,
        }
    }

    /// The subject, if it is a model at rest.
    pub fn current_model(&self) -> Option<AssetId> {
        match self.subject {
            Some(Subject::Model(id)) => Some(id),
            _ => None,
        }
    }

    /// The subject, if it is a fragment of the sequence's setup.
    pub fn current_fragment(&self) -> Option<FragmentPlace> {
        match self.subject {
            Some(Subject::Fragment(place)) => Some(place),
            _ => None,
        }
    }

    /// Shows nothing. The last clip is remembered, as its file may come back.
    pub fn clear(&mut self) {
        self.subject = None;
        self.preview = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::{demo_library, entry};

    #[test]
    fn the_last_clip_outlasts_the_sequence_and_an_empty_viewport() {
        let wave = entry(&demo_library(), "demo_wave").id;
        let mut viewer = Viewer::default();
        viewer.set_subject(Subject::Clip(wave));
        assert_eq!(viewer.current_clip(), Some(wave));
        viewer.set_subject(Subject::Sequence);
        assert_eq!(viewer.current_clip(), None);
        viewer.clear();
        assert_eq!(viewer.last_clip, Some(wave));
    }
}
