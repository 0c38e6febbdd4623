//! Fox Engine's side of the [`Family`] trait. Each method leads to the file that does the work.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::stored_clip::StoredClip;
use super::{
    binding, character, file_names, graph, hazards, index, install, meshes, names, recognise,
    sockets, tags, unpacked,
};
use crate::anim::graph::{Graph, GraphFile};
use crate::anim::{Clip, Socket};
use crate::catalog::{Archive, Asset, AssetId, ClipEntry, FamilyId, Found, Install, Names};
use crate::families::character::{AssetRef, Binding, Character, LoadedMeshes, Preference};
use crate::families::context::Context;
use crate::families::family::{ClipVersion, Family, Hazard};
use crate::families::file_naming::FileNaming;
use crate::families::indexing::{FileHead, IndexRequest, Indexed, Recognition, ScanOptions};
use crate::formats::fox::hash::{KeyScheme, str_code32};
use crate::problem::Problem;
use crate::progress::Progress;
use crate::storage::{ReadError, Source};

/// The family of Fox Engine's files.
pub struct Fox;

impl Family for Fox {
    fn id(&self) -> FamilyId {
        tags::FOX
    }

    fn name(&self) -> &'static str {
        "Fox Engine"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &[
            "mtar", "gani", "frig", "fmdl", "frdv", "ask", "skl", "fpk", "fpkd", "mgsv", "mog",
        ]
    }

    fn companion_extensions(&self) -> &'static [&'static str] {
        &["frig", "fmdl", "frdv", "ask", "skl"]
    }

    fn folder_described_by(&self, path: &Path) -> Option<PathBuf> {
        unpacked::folder_described_by(path)
    }

    fn install_in(&self, folder: &Path) -> Option<Install> {
        install::install_in(folder)
    }

    fn install_of(&self, file: &Path) -> Option<Install> {
        install::install_of(file)
    }

    fn open_install(
        &self,
        install: &Install,
        options: &ScanOptions,
        progress: &Progress,
        report: &mut dyn FnMut(Vec<Found>),
    ) {
        install::open(install, options, progress, report);
    }

    fn recognise(&self, head: &FileHead) -> Option<Recognition> {
        recognise::by_signature(head)
    }

    fn recognise_by_extension(&self, head: &FileHead) -> Option<Recognition> {
        recognise::by_extension(head)
    }

    fn index(&self, request: &IndexRequest) -> Result<Indexed, ReadError> {
        index::index(request)
    }

    fn add_names(&self, lines: &[String], names: &mut Names) {
        names::add_lines(lines, names);
    }

    fn add_built_in_names(&self, names: &mut Names) {
        names::add_built_in(names);
    }

    fn hash_of_word(&self, word: &str) -> Option<u32> {
        Some(str_code32(word))
    }

    fn key_of_clip_name(&self, name: &str) -> Option<u64> {
        // The other games hash the whole path.
        Some(KeyScheme::Pes.key(name))
    }

    fn read_file_name(&self, text: &str) -> Option<FileNaming> {
        Some(file_names::read(text))
    }

    fn path_of_key<'a>(&self, names: &'a Names, key: u64) -> Option<&'a str> {
        names::path_of_key(names, key)
    }

    fn decode(&self, context: &Context, entry: &ClipEntry) -> Result<Clip, ReadError> {
        StoredClip::read(context, entry)?.decode(context)
    }

    fn offers_position_scale(&self, context: &Context, entry: &ClipEntry) -> bool {
        StoredClip::read(context, entry).is_ok_and(|stored| stored.is_pes())
    }

    fn binding_key(&self, _entry: &ClipEntry, clip: &Clip) -> u64 {
        binding::shape_of(clip)
    }

    fn bind(
        &self,
        context: &Context,
        entry: &ClipEntry,
        clip: &Arc<Clip>,
        preference: &Preference,
    ) -> Binding {
        binding::bind(context, entry, clip, preference)
    }

    fn alternatives(&self, context: &Context, entry: &ClipEntry, clip: &Clip) -> Vec<AssetRef> {
        binding::alternatives(context, entry, clip)
    }

    fn attachable_parts(&self, context: &Context, character: &Character) -> Vec<Arc<Asset>> {
        character::attachable_parts(context, character)
    }

    fn character_at_rest(
        &self,
        context: &Context,
        asset: &Arc<Asset>,
        parts: &[AssetId],
    ) -> Arc<Character> {
        character::at_rest(context, asset, parts)
    }

    fn hint_at_rest(&self, _asset: &Asset) -> String {
        "a model at rest. Drop a .mtar or .gani to play on it".into()
    }

    fn load_meshes(&self, context: &Context, character: &Character, _clip: &Clip) -> LoadedMeshes {
        meshes::load(context, character)
    }

    fn sockets(
        &self,
        context: &Context,
        character: &Character,
        problems: &mut Vec<Problem>,
    ) -> Vec<Socket> {
        sockets::of(context, character, problems)
    }

    fn check_model(&self, context: &Context, model: &Arc<Asset>) -> Result<(), ReadError> {
        meshes::check(context, model)
    }

    fn graphs_near(&self, folder: &Path) -> Vec<PathBuf> {
        graph::paths_near(folder)
    }

    fn read_graphs(&self, source: &Source) -> Result<GraphFile, ReadError> {
        graph::read(source)
    }

    fn recover_graph_names(&self, context: &Context, graphs: &mut [&mut Graph]) {
        graph::recover_names(context, graphs);
    }

    fn archive_hazards(
        &self,
        context: &Context,
        old: Option<&Archive>,
        new: &Archive,
    ) -> Vec<Hazard> {
        hazards::of_archive(context, old, new)
    }

    fn clip_hazards(&self, context: &Context, old: ClipVersion, new: ClipVersion) -> Vec<Hazard> {
        hazards::of_clip(context, old, new)
    }
}
