//! Plays a sequence on the models that it was saved with, which have no claim to any other clip.

use std::sync::Arc;

use super::resolved_clip::ResolvedClip;
use super::snapshot::Library;
use crate::anim::Clip;
use crate::catalog::{Asset, ClipEntry, Rank};
use crate::families::{Character, Choice, Preference, family};

/// A saved path can be that of a package with any number of models. Trying one means reading it.
const MOST_TRIED: usize = 16;

impl Library {
    /// Like [`Self::bind`], on the first of the `saved` models that fits, with those that attach to
    /// it. A body that the user has chosen, or opened by name, still comes first.
    pub fn bind_as_saved(
        &self,
        entry: &ClipEntry,
        clip: Arc<Clip>,
        saved: &[Arc<Asset>],
    ) -> ResolvedClip {
        let usual = self.bind(entry, clip.clone());
        let mut preference = self.preference(entry.id.archive).clone();
        if saved.is_empty()
            || usual.character.family.is_none()
            || preference.choice != Choice::Automatic
            || has_other_named_body(&usual.character, saved)
        {
            return usual;
        }
        for model in saved {
            if model.source.own_path().is_some() && !preference.parts.contains(&model.id) {
                preference.parts.push(model.id);
            }
        }

        let context = self.context();
        let bind = |choice: Choice| {
            let parts = preference.parts.clone();
            family(entry.family()).bind(&context, entry, &clip, &Preference { choice, parts })
        };
        for model in saved.iter().take(MOST_TRIED) {
            let binding = bind(Choice::File(model.id));
            let body = body_of(&binding.character);
            if binding.mismatch.is_none() && body.is_some_and(|body| body.id == model.id) {
                return self.play_on(entry, clip, binding);
            }
        }
        let binding = bind(Choice::Automatic);
        self.play_on(entry, clip, binding)
    }
}

fn body_of(character: &Character) -> Option<&Arc<Asset>> {
    character.skeleton.as_ref()?.asset()
}

fn has_other_named_body(character: &Character, saved: &[Arc<Asset>]) -> bool {
    let Some(body) = body_of(character) else {
        return false;
    };
    body.rank == Rank::Named
        && body.source.own_path().is_some()
        && saved.iter().all(|model| model.id != body.id)
}
