//! glTF's side of the [`Family`] trait.

use std::sync::Arc;

use gltf::json::Animation;

use super::file::{GltfFile, character};
use super::{clip, figures, index, materials, meshes, tags};
use crate::anim::Clip;
use crate::cache::key_of;
use crate::catalog::{Asset, AssetId, ClipEntry, FamilyId};
use crate::families::character::{
    AssetRef, Binding, Character, FigureClip, LoadedMeshes, Preference,
};
use crate::families::context::Context;
use crate::families::family::Family;
use crate::families::indexing::{FileHead, IndexRequest, Indexed, Recognition};
use crate::formats::gltf::{BINARY_SIGNATURE, looks_like_json};
use crate::problem::Problem;
use crate::storage::ReadError;

/// The family of `.glb` and `.gltf` files.
pub struct Gltf;

impl Family for Gltf {
    fn id(&self) -> FamilyId {
        tags::GLTF
    }

    fn name(&self) -> &'static str {
        "glTF"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["glb", "gltf"]
    }

    fn companion_extensions(&self) -> &'static [&'static str] {
        &[]
    }

    fn is_for_exchange(&self) -> bool {
        true
    }

    fn recognise(&self, head: &FileHead) -> Option<Recognition> {
        let is_json = self.extensions().contains(&head.extension) && looks_like_json(head.bytes);
        if head.has_at(0, BINARY_SIGNATURE) || is_json {
            Some(Recognition::Readable(tags::FILE))
        } else {
            None
        }
    }

    fn recognise_by_extension(&self, _head: &FileHead) -> Option<Recognition> {
        None
    }

    fn index(&self, request: &IndexRequest) -> Result<Indexed, ReadError> {
        index::index(request)
    }

    fn decode(&self, context: &Context, entry: &ClipEntry) -> Result<Clip, ReadError> {
        let file = GltfFile::cached(context, &entry.source)?;
        clip::clip(&file, &file.armature, animation_of(&file, entry)?)
    }

    /// The clips of a file share its character, and differ only in what is said about them.
    fn binding_key(&self, _entry: &ClipEntry, clip: &Clip) -> u64 {
        key_of(&clip.notes)
    }

    fn bind(
        &self,
        context: &Context,
        entry: &ClipEntry,
        clip: &Arc<Clip>,
        _preference: &Preference,
    ) -> Binding {
        Binding {
            hint: clip.notes.first().cloned(),
            ..Binding::to(character(context, &entry.source))
        }
    }

    fn alternatives(&self, _context: &Context, _entry: &ClipEntry, _clip: &Clip) -> Vec<AssetRef> {
        Vec::new()
    }

    fn character_at_rest(
        &self,
        context: &Context,
        asset: &Arc<Asset>,
        _parts: &[AssetId],
    ) -> Arc<Character> {
        character(context, &asset.source)
    }

    fn hint_at_rest(&self, _asset: &Asset) -> String {
        "a model at rest. Only the animations of its own file play on it".into()
    }

    fn load_meshes(&self, context: &Context, character: &Character, _clip: &Clip) -> LoadedMeshes {
        let mut loaded = LoadedMeshes::default();
        for model in &character.models {
            let source = &model.source;
            let file = match GltfFile::cached(context, source) {
                Ok(file) => file,
                Err(error) => {
                    loaded.problems.push(Problem::error(source, error));
                    continue;
                }
            };
            let mut textures = materials::Textures::new(context, &file);
            let read = meshes::read(&file, Some(&mut textures));
            loaded.meshes.extend(read.meshes);
            if let Some(error) = read.errors.first() {
                loaded.problems.push(Problem::error(source, error));
            }
            for note in read.notes.into_iter().chain(textures.note_on_missing()) {
                loaded.problems.push(Problem::warning(source, note));
            }
        }
        loaded
    }

    fn figure_clips(
        &self,
        context: &Context,
        entry: &ClipEntry,
    ) -> Result<Vec<FigureClip>, ReadError> {
        let file = GltfFile::cached(context, &entry.source)?;
        figures::figure_clips(&file, animation_of(&file, entry)?)
    }

    fn check_model(&self, context: &Context, model: &Arc<Asset>) -> Result<(), ReadError> {
        let file = GltfFile::cached(context, &model.source)?;
        match meshes::read(&file, None).errors.into_iter().next() {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }
}

fn animation_of<'a>(file: &'a GltfFile, entry: &ClipEntry) -> Result<&'a Animation, ReadError> {
    let animation = file.document.root.animations.get(entry.index);
    animation.ok_or_else(|| ReadError::explained("the file no longer has it"))
}
