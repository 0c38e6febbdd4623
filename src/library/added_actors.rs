//! What the library does for the actors that join the main one: props and partners.

use std::collections::HashSet;
use std::sync::Arc;

use super::resolved_clip::ResolvedClip;
use super::snapshot::Library;
use crate::anim::{Clip, Socket};
use crate::catalog::{ArchiveId, Asset, ClipEntry, Role};
use crate::families::{Binding, Character, Choice, FAMILIES, Preference, family};
use crate::problem::Problem;
use crate::storage::Source;

impl Library {
    /// Lists where `resolved` can hold something, the likeliest place first: what its family
    /// knows of, then the clip's motion points, then the bones. No name is listed twice.
    pub fn sockets(&self, resolved: &ResolvedClip, problems: &mut Vec<Problem>) -> Vec<Socket> {
        let character = &resolved.character;
        let mut sockets = match character.family {
            Some(id) => family(id).sockets(&self.context(), character, problems),
            None => Vec::new(),
        };
        sockets.extend(Socket::of_points(&resolved.bound));
        for bone in character.figure.skeleton.bones() {
            sockets.push(Socket::of_bone(&bone.name));
        }
        let mut names = HashSet::new();
        sockets.retain(|socket| names.insert(socket.name.clone()));
        sockets
    }

    /// Returns the archive that is the table of animation names of `model`: its own, or that of
    /// another model which has the same table.
    pub fn name_table(&self, model: &Asset) -> Option<ArchiveId> {
        let mut archives = self.archives().iter();
        if let Some(own) = archives.find(|archive| archive.is_of(&model.source)) {
            return Some(own.id);
        }
        if !family(model.family()).has_name_tables() {
            return None;
        }
        self.shared_name_table(&model.source)
    }

    /// Returns an open archive that has the table of the model in `source`, which need not be open.
    pub fn shared_name_table(&self, source: &Arc<Source>) -> Option<ArchiveId> {
        let context = self.context();
        let key_of = |source: &Arc<Source>| {
            let mut families = FAMILIES.iter();
            families.find_map(|family| family.name_table_key(&context, source))
        };
        let key = key_of(source)?;
        for archive in self.archives() {
            if archive.lister.as_ref().and_then(key_of) == Some(key) {
                return Some(archive.id);
            }
        }
        None
    }

    /// Returns the clip of `entry` as it plays on `character`, which need not be its own.
    pub fn adapted(&self, entry: &ClipEntry, clip: Arc<Clip>, character: &Character) -> Arc<Clip> {
        match family(entry.family()).adapt_clip(&self.context(), entry, &clip, character) {
            Some(adapted) => Arc::new(adapted),
            None => clip,
        }
    }

    /// Plays `clip` on `model` alone, bone by bone, with no rig and no heads or arms added.
    pub fn on_bare_model(&self, clip: Arc<Clip>, model: &Arc<Asset>) -> ResolvedClip {
        let character = family(model.family()).character_at_rest(&self.context(), model, &[]);
        ResolvedClip::new(clip, Binding::to(character))
    }

    /// Plays a clip on `model` whatever the fit, or with none on what suits it.
    ///
    /// A model that is forced on every archive is meant for the main actor, and is passed over.
    pub fn resolve_on(
        &self,
        entry: &ClipEntry,
        model: Option<&Arc<Asset>>,
    ) -> Result<ResolvedClip, Problem> {
        let clip = self.clip(entry)?;
        let choice = match model {
            Some(model) if clip.rig_segments.is_none() || model.family() != entry.family() => {
                let resolved = self.on_bare_model(clip.clone(), model);
                let mut adapted = None;
                if model.family() == entry.family() {
                    let family = family(entry.family());
                    adapted = family.adapt_clip(&self.context(), entry, &clip, &resolved.character);
                }
                return Ok(match adapted {
                    Some(adapted) => self.on_bare_model(Arc::new(adapted), model),
                    None => resolved,
                });
            }
            Some(model) => Choice::Forced(model.id),
            None => match self.preference(entry.id.archive).choice {
                Choice::Forced(_) => Choice::Automatic,
                _ => return Ok(self.bind(entry, clip)),
            },
        };
        let preference = Preference {
            choice,
            parts: Vec::new(),
        };
        let binding = family(entry.family()).bind(&self.context(), entry, &clip, &preference);
        Ok(ResolvedClip::new(clip, binding))
    }

    /// Lists the models that are open, and those in the folder of `entry`, by name.
    pub fn models_near(&self, entry: Option<&ClipEntry>) -> Vec<Arc<Asset>> {
        let context = self.context();
        let search = match entry {
            Some(entry) => context.assets_beside(&entry.source),
            None => context.open_assets(),
        };
        let mut models: Vec<_> = search.with_role(Role::Model).cloned().collect();
        models.sort_by_cached_key(|model| model.name().to_lowercase());
        models
    }
}
