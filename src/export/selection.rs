//! What an export is asked to write.

use std::sync::Arc;

use crate::anim::Motion;
use crate::catalog::{Asset, ClipEntry};
use crate::library::{Library, ResolvedClip};

/// A motion that is ready to be posed, with the name that it is exported under.
#[derive(Clone)]
pub struct Subject {
    pub name: String,
    pub motion: Arc<dyn Motion>,
    /// The main clip, which supplies the character and so the meshes.
    pub resolved: ResolvedClip,
}

impl Subject {
    /// Makes the subject of `model` in its rest pose.
    pub fn at_rest(library: &Library, model: &Arc<Asset>) -> Self {
        let resolved = library.at_rest(model);
        Self {
            name: model.source.stem().into(),
            motion: resolved.bound.clone(),
            resolved,
        }
    }
}

/// What the user has chosen to export.
#[derive(Clone)]
pub enum Selection {
    Clips(Vec<Arc<ClipEntry>>),
    /// A sequence, or one clip over another.
    Motion(Subject),
    /// A model or a skeleton at rest, with no animation.
    Model(Arc<Asset>),
}
