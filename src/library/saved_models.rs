//! Plays a sequence on the models that it was saved with, which have no claim to any other clip.

use std::sync::Arc;

use super::resolved_clip::ResolvedClip;
use super::snapshot::{Library, binding_key};
use crate::anim::Clip;
use crate::cache::key_of;
use crate::catalog::{Asset, AssetId, ClipEntry, Rank};
use crate::families::{Binding, Character, Choice, Preference, family};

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
        if saved.is_empty()
            || usual.character.family.is_none()
            || self.preference(entry.id.archive).choice != Choice::Automatic
            || has_other_named_body(&usual.character, saved)
        {
            return usual;
        }
        // Every edit of a sequence binds its clips again, and judging a model is slow.
        let (archive, within_archive) = binding_key(entry, &clip);
        let saved_ids: Vec<AssetId> = saved.iter().map(|model| model.id).collect();
        let key = (archive, key_of((within_archive, saved_ids)));
        let choose = || self.choose_among_saved(entry, &clip, saved);
        let binding = self.caches.bindings.get(key, choose);
        self.play_on(entry, clip, binding)
    }

    fn choose_among_saved(
        &self,
        entry: &ClipEntry,
        clip: &Arc<Clip>,
        saved: &[Arc<Asset>],
    ) -> Binding {
        let mut parts = self.preference(entry.id.archive).parts.clone();
        for model in saved {
            if model.source.own_path().is_some() && !parts.contains(&model.id) {
                parts.push(model.id);
            }
        }

        let context = self.context();
        let bind = |choice: Choice| {
            let parts = parts.clone();
            family(entry.family()).bind(&context, entry, clip, &Preference { choice, parts })
        };
        for model in saved.iter().take(MOST_TRIED) {
            let binding = bind(Choice::File(model.id));
            let body = body_of(&binding.character);
            if binding.mismatch.is_none() && body.is_some_and(|body| body.id == model.id) {
                return binding;
            }
        }
        bind(Choice::Automatic)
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
