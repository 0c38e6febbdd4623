//! RenderWare's side of the [`Family`] trait.

use std::sync::Arc;

use super::{assets, binding, clip, index, meshes, tags};
use crate::anim::Clip;
use crate::cache::key_of;
use crate::catalog::{Asset, AssetId, ClipEntry, FamilyId};
use crate::families::character::{AssetRef, Binding, Character, LoadedMeshes, Preference};
use crate::families::context::Context;
use crate::families::family::Family;
use crate::families::image_file::IMAGE_EXTENSIONS;
use crate::families::indexing::{FileHead, IndexRequest, Indexed, Recognition};
use crate::formats::renderware::{self, animation::Animation};
use crate::storage::ReadError;

const OTHER_ANM: &str = "this is not a RenderWare animation: it is damaged, or from one of the \
    other engines that name their files .anm";
const GTA_ANIMATION: &str =
    "this is GTA's own character animation format, not a RenderWare one, and cannot be played";

/// The family of RenderWare's files.
pub struct RenderWare;

impl Family for RenderWare {
    fn id(&self) -> FamilyId {
        tags::RENDERWARE
    }

    fn name(&self) -> &'static str {
        "RenderWare"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["anm", "uva", "dff", "rws", "ska"]
    }

    fn companion_extensions(&self) -> &'static [&'static str] {
        &["dff"]
    }

    fn recognise(&self, head: &FileHead) -> Option<Recognition> {
        if renderware::recognises(head.bytes) {
            Some(Recognition::Readable(tags::STREAM))
        } else {
            None
        }
    }

    fn recognise_by_extension(&self, head: &FileHead) -> Option<Recognition> {
        match head.extension {
            "ska" => Some(Recognition::Readable(tags::SKA)),
            "anm" => Some(Recognition::Unreadable(OTHER_ANM)),
            "ifp" => Some(Recognition::Foreign(GTA_ANIMATION)),
            extension if IMAGE_EXTENSIONS.contains(&extension) => {
                Some(Recognition::ReadableIfNamed(tags::IMAGE))
            }
            _ => None,
        }
    }

    fn index(&self, request: &IndexRequest) -> Result<Indexed, ReadError> {
        index::index(request)
    }

    fn decode(&self, _context: &Context, entry: &ClipEntry) -> Result<Clip, ReadError> {
        let file = entry.source.open()?;
        let body = file.read_range(entry.body.clone(), "animation")?;
        let animation = match entry.format {
            tags::SKA => Animation::read_ska(&body)?,
            _ => Animation::read(&body)?,
        };
        Ok(clip::clip(&animation))
    }

    /// A file can hold several models of one shape, so each of its clips is bound by itself.
    fn binding_key(&self, entry: &ClipEntry, _clip: &Clip) -> u64 {
        key_of(entry.id)
    }

    fn bind(
        &self,
        context: &Context,
        entry: &ClipEntry,
        clip: &Arc<Clip>,
        preference: &Preference,
    ) -> Binding {
        binding::bind(context, entry, clip, preference.choice)
    }

    fn alternatives(&self, context: &Context, entry: &ClipEntry, clip: &Clip) -> Vec<AssetRef> {
        binding::alternatives(context, entry, clip)
    }

    fn character_at_rest(
        &self,
        context: &Context,
        asset: &Arc<Asset>,
        _parts: &[AssetId],
    ) -> Arc<Character> {
        assets::character(context, Some(asset))
    }

    fn hint_at_rest(&self, asset: &Asset) -> String {
        match asset.uv_animations.first() {
            Some(name) => {
                format!(
                    "its materials ask for the UV animation {name}. Drop the .uva that holds it"
                )
            }
            None => "a model at rest. Drop an .anm to play on it".into(),
        }
    }

    fn load_meshes(&self, context: &Context, character: &Character, clip: &Clip) -> LoadedMeshes {
        meshes::load(context, character, clip)
    }

    fn check_model(&self, context: &Context, model: &Arc<Asset>) -> Result<(), ReadError> {
        meshes::read(model, &*assets::skeleton_of(context, model)?)?;
        Ok(())
    }
}
