//! CryEngine's side of the [`Family`] trait.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::binding::{Search, joints_of};
use super::character_file::CharacterFile;
use super::files::Files;
use super::{
    blend_space, character, clip, decode, entries, index, meshes, setup_files, sockets, tags,
};
use crate::anim::blend_space::BlendSpace;
use crate::anim::{Clip, Socket};
use crate::cache::key_of;
use crate::catalog::{Asset, AssetId, ClipEntry, FamilyId};
use crate::families::character::{AssetRef, Binding, Character, LoadedMeshes, Preference};
use crate::families::context::Context;
use crate::families::family::Family;
use crate::families::indexing::{FileHead, IndexRequest, Indexed, Recognition};
use crate::formats::cryengine::chunk;
use crate::formats::xml;
use crate::problem::Problem;
use crate::storage::{ReadError, Source};

const IVO_MAGIC: &[u8] = b"#ivo";
const IVO: &str = "this is in Star Citizen's own format, which is not read";
const OBJECT_ANIMATION: &str =
    "this is the animation of a CryEngine .cga object, which is not read. Only characters play";
const PART_OF_MODEL: &str = "this holds the vertices of a CryEngine model. Open the model itself, \
    whose extension lacks the last m";
const HEADER_CACHE: &str = "this is CryEngine's cache of clip headers, and holds no clips";
const PART_OF_CHARACTER: &str =
    "this is read together with its CryEngine character. Open the .cdf, or the project's folder";
const CLOSED_PACKAGE: &str = "this .pak is not a ZIP file: it is encrypted, or from another \
    engine. Extract it, then open the folder";

/// The family of CryEngine's files.
pub struct CryEngine;

impl Family for CryEngine {
    fn id(&self) -> FamilyId {
        tags::CRYENGINE
    }

    fn name(&self) -> &'static str {
        "CryEngine"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &[
            "cdf",
            "chr",
            "caf",
            "i_caf",
            "dba",
            "skin",
            "cgf",
            "cga",
            "chrparams",
            "bspace",
            "comb",
            "pak",
        ]
    }

    /// A clip's character lies far from it, so the family makes its own search.
    fn companion_extensions(&self) -> &'static [&'static str] {
        &[]
    }

    fn recognise(&self, head: &FileHead) -> Option<Recognition> {
        if head.has_at(0, IVO_MAGIC) {
            return Some(Recognition::Foreign(IVO));
        }
        if chunk::recognises(head.bytes) {
            return Some(match head.extension {
                "anm" => Recognition::Foreign(OBJECT_ANIMATION),
                "skinm" | "chrm" | "cgfm" | "cgam" => Recognition::Foreign(PART_OF_MODEL),
                "img" => Recognition::Foreign(HEADER_CACHE),
                _ => Recognition::Readable(tags::CHUNKS),
            });
        }
        match head.extension {
            "cdf" if xml::recognises(head.bytes) => Some(Recognition::Readable(tags::CHARACTER)),
            "bspace" | "comb" if xml::recognises(head.bytes) => {
                Some(Recognition::Readable(tags::BLEND_SPACE))
            }
            "chrparams" => Some(Recognition::ReadableIfNamed(tags::PARAMS)),
            "mtl" | "animevents" if xml::recognises(head.bytes) => {
                Some(Recognition::Foreign(PART_OF_CHARACTER))
            }
            _ => None,
        }
    }

    fn recognise_by_extension(&self, head: &FileHead) -> Option<Recognition> {
        match head.extension {
            "animsettings" => Some(Recognition::Foreign(PART_OF_CHARACTER)),
            "pak" => Some(Recognition::Foreign(CLOSED_PACKAGE)),
            _ => None,
        }
    }

    fn index(&self, request: &IndexRequest) -> Result<Indexed, ReadError> {
        index::index(request)
    }

    fn setup_models(&self, references: &[String], setup: &Path) -> HashMap<String, Arc<Source>> {
        setup_files::models(references, setup)
    }

    fn has_name_tables(&self) -> bool {
        true
    }

    fn name_table_key(&self, context: &Context, model: &Arc<Source>) -> Option<u64> {
        let character = CharacterFile::open(&Files::of_library(context), model).ok()?;
        Some(character.params.as_ref()?.identity())
    }

    fn setup_clip_files(&self, root: &Path, stems: &HashSet<String>) -> Vec<PathBuf> {
        setup_files::clip_files(root, stems)
    }

    fn decode(&self, context: &Context, entry: &ClipEntry) -> Result<Clip, ReadError> {
        decode::decode(context, entry)
    }

    fn blend_space(&self, context: &Context, entry: &ClipEntry) -> Result<BlendSpace, ReadError> {
        blend_space::read(context, entry)
    }

    /// A character's clips all play on it. A folder's may be for several skeletons.
    fn binding_key(&self, entry: &ClipEntry, clip: &Clip) -> u64 {
        match entries::owner_of(entry) {
            Some(owner) if owner.extension() != "chrparams" => owner.identity(),
            _ => key_of(joints_of(clip)),
        }
    }

    fn bind(
        &self,
        context: &Context,
        entry: &ClipEntry,
        clip: &Arc<Clip>,
        preference: &Preference,
    ) -> Binding {
        Search::new(context, entry, joints_of(clip)).bind(preference.choice)
    }

    fn adapt_clip(
        &self,
        context: &Context,
        entry: &ClipEntry,
        clip: &Clip,
        character: &Character,
    ) -> Option<Clip> {
        if entry.is_blend_space || clip::is_made_for(clip, &character.figure.skeleton) {
            return None;
        }
        decode::decode_for(context, entry, character).ok()
    }

    fn alternatives(&self, context: &Context, entry: &ClipEntry, clip: &Clip) -> Vec<AssetRef> {
        Search::new(context, entry, joints_of(clip)).alternatives()
    }

    fn character_at_rest(
        &self,
        context: &Context,
        asset: &Arc<Asset>,
        _parts: &[AssetId],
    ) -> Arc<Character> {
        character::of_asset(context, asset)
    }

    fn hint_at_rest(&self, asset: &Asset) -> String {
        if asset.format == tags::RIGID_MODEL {
            "a rigid model. A character can hold it as a prop".into()
        } else {
            "a character at rest. Drop a .caf or a .dba to play on it".into()
        }
    }

    fn load_meshes(&self, context: &Context, character: &Character, _clip: &Clip) -> LoadedMeshes {
        meshes::load(context, character)
    }

    fn sockets(
        &self,
        context: &Context,
        character: &Character,
        _problems: &mut Vec<Problem>,
    ) -> Vec<Socket> {
        sockets::of_character(&Files::of_library(context), character)
    }

    fn check_model(&self, context: &Context, model: &Arc<Asset>) -> Result<(), ReadError> {
        meshes::check(&Files::of_library(context), &model.source)
    }
}
