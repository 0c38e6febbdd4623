//! The seam between the program and an engine.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::character::{AssetRef, Binding, Character, FigureClip, LoadedMeshes, Preference};
use super::context::Context;
use super::file_naming::FileNaming;
use super::indexing::{FileHead, IndexRequest, Indexed, Recognition, ScanOptions};
use crate::anim::blend_space::BlendSpace;
use crate::anim::graph::{Graph, GraphFile};
use crate::anim::{Clip, Socket};
use crate::catalog::{Archive, Asset, AssetId, ClipEntry, FamilyId, Found, Install, Names};
use crate::problem::Problem;
use crate::progress::Progress;
use crate::storage::{ReadError, Source};

/// All that one engine knows. The methods stand in the order in which a dropped file meets them.
pub trait Family: Sync {
    /// Returns the tag that the family's entries carry in the catalog.
    fn id(&self) -> FamilyId;

    /// Returns what people call the engine.
    fn name(&self) -> &'static str;

    /// Lists the extensions of its files, in lower case. A file that has one of them and is not
    /// recognised counts as damaged.
    fn extensions(&self) -> &'static [&'static str];

    /// Lists the extensions of the files that are worth looking for near a clip.
    fn companion_extensions(&self) -> &'static [&'static str];

    /// Tells whether its files carry work between tools, and belong to no game. In a folder that
    /// has a game's files they are likely exports of those, and are passed over.
    fn is_for_exchange(&self) -> bool {
        false
    }

    /// Returns the folder to open in place of `path`, if that file only describes the folder.
    fn folder_described_by(&self, _path: &Path) -> Option<PathBuf> {
        None
    }

    /// Returns the game that is installed in `folder`. Its loose files are then not opened.
    fn install_in(&self, _folder: &Path) -> Option<Install> {
        None
    }

    /// Returns the install that `file` belongs to, if the file is one of a game's containers.
    fn install_of(&self, _file: &Path) -> Option<Install> {
        None
    }

    /// Hands what an install holds to `report`, batch by batch.
    fn open_install(
        &self,
        _install: &Install,
        _options: &ScanOptions,
        _progress: &Progress,
        _report: &mut dyn FnMut(Vec<Found>),
    ) {
    }

    /// Tells a file by its first bytes.
    fn recognise(&self, head: &FileHead) -> Option<Recognition>;

    /// Tells a file of a format that has no signature. This is asked only if no family knows the
    /// file's first bytes.
    fn recognise_by_extension(&self, head: &FileHead) -> Option<Recognition>;

    /// Lists what a recognised file holds. It should read tables, and leave keys and meshes.
    fn index(&self, request: &IndexRequest) -> Result<Indexed, ReadError>;

    /// Adds the hashes of a dictionary's lines to `names`, if the engine stores hashes.
    fn add_names(&self, _lines: &[String], _names: &mut Names) {}

    /// Adds the names that need no dictionary.
    fn add_built_in_names(&self, _names: &mut Names) {}

    /// Returns the hash that the engine would store for a bone or an event of this name.
    fn hash_of_word(&self, _word: &str) -> Option<u32> {
        None
    }

    /// Returns the key of a clip of this name, if the engine can make one without its folder.
    fn key_of_clip_name(&self, _name: &str) -> Option<u64> {
        None
    }

    /// Reads `text` as the engine's tools name a clip's file, or as the clip's path in the game.
    fn read_file_name(&self, _text: &str) -> Option<FileNaming> {
        None
    }

    /// Returns the path in the game that `names` has for a clip's key.
    fn path_of_key<'a>(&self, _names: &'a Names, _key: u64) -> Option<&'a str> {
        None
    }

    /// Finds those of the models that the Mannequin setup at `setup` names that are the family's,
    /// by their `references`, which are in lower case.
    fn setup_models(&self, _references: &[String], _setup: &Path) -> HashMap<String, Arc<Source>> {
        HashMap::new()
    }

    /// Tells whether its characters list clips that other files hold.
    fn has_name_tables(&self) -> bool {
        false
    }

    /// Returns a number that is equal for the models that have one table of animation names. The
    /// archive that any of them lists is that table.
    fn name_table_key(&self, _context: &Context, _model: &Arc<Source>) -> Option<u64> {
        None
    }

    /// Lists the files to open for the clips under the project `root` that have one of `stems`,
    /// which are in lower case. They stand in for the names that no character's table has.
    fn setup_clip_files(&self, _root: &Path, _stems: &HashSet<String>) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Reads a clip's keys. Damage that leaves the rest playable goes into `Clip::damage`.
    fn decode(&self, context: &Context, entry: &ClipEntry) -> Result<Clip, ReadError>;

    /// Reads an entry that is a blend space, with all its examples. Such an entry is never decoded.
    fn blend_space(&self, _context: &Context, _entry: &ClipEntry) -> Result<BlendSpace, ReadError> {
        Err(ReadError::explained("it is not a blend space"))
    }

    /// Tells whether sources disagree on the clip's unit of length, so that the user may choose it.
    fn offers_position_scale(&self, _context: &Context, _entry: &ClipEntry) -> bool {
        false
    }

    /// Returns a number that is equal for those clips of an archive that must get the same binding.
    fn binding_key(&self, entry: &ClipEntry, clip: &Clip) -> u64;

    /// Chooses what the clip plays on. The user's `preference` holds where the clip allows.
    fn bind(
        &self,
        context: &Context,
        entry: &ClipEntry,
        clip: &Arc<Clip>,
        preference: &Preference,
    ) -> Binding;

    /// Makes the clip anew for the character that it is bound to, if that changes what it means.
    fn adapt_clip(
        &self,
        _context: &Context,
        _entry: &ClipEntry,
        _clip: &Clip,
        _character: &Character,
    ) -> Option<Clip> {
        None
    }

    /// Lists everything that the clip would move a fair part of, for the user to choose from.
    fn alternatives(&self, context: &Context, entry: &ClipEntry, clip: &Clip) -> Vec<AssetRef>;

    /// Lists the heads, arms and other models that could be added to `character`.
    fn attachable_parts(&self, _context: &Context, _character: &Character) -> Vec<Arc<Asset>> {
        Vec::new()
    }

    /// Makes a character of a model or a skeleton, to be shown with no clip.
    fn character_at_rest(
        &self,
        context: &Context,
        asset: &Arc<Asset>,
        parts: &[AssetId],
    ) -> Arc<Character>;

    /// Tells the user what to drop on a model that is at rest.
    fn hint_at_rest(&self, asset: &Asset) -> String;

    /// Loads the meshes that `character` is shown with while `clip` plays.
    fn load_meshes(&self, context: &Context, character: &Character, clip: &Clip) -> LoadedMeshes;

    /// Lists the places where the engine has `character` hold things, the likeliest first.
    fn sockets(
        &self,
        _context: &Context,
        _character: &Character,
        _problems: &mut Vec<Problem>,
    ) -> Vec<Socket> {
        Vec::new()
    }

    /// Splits a clip whose file has several figures into a clip for each. Any other gives none.
    fn figure_clips(
        &self,
        _context: &Context,
        _entry: &ClipEntry,
    ) -> Result<Vec<FigureClip>, ReadError> {
        Ok(Vec::new())
    }

    /// Reads all of a model, only to find damage.
    fn check_model(&self, context: &Context, model: &Arc<Asset>) -> Result<(), ReadError>;

    /// Lists the files that may be the motion graphs of the archives in `folder`.
    fn graphs_near(&self, _folder: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Reads a file of motion graphs.
    fn read_graphs(&self, _source: &Source) -> Result<GraphFile, ReadError> {
        Ok(GraphFile::default())
    }

    /// Fills in the names that `graphs` store only as hashes, as far as they can be found.
    fn recover_graph_names(&self, _context: &Context, _graphs: &mut [&mut Graph]) {}

    /// Lists what the game could not cope with in an archive, or in its change from `old`.
    fn archive_hazards(
        &self,
        _context: &Context,
        _old: Option<&Archive>,
        _new: &Archive,
    ) -> Vec<Hazard> {
        Vec::new()
    }

    /// Lists what the game could not cope with in the change from one clip to another.
    fn clip_hazards(
        &self,
        _context: &Context,
        _old: ClipVersion,
        _new: ClipVersion,
    ) -> Vec<Hazard> {
        Vec::new()
    }
}

/// One side of a comparison of two clips.
#[derive(Debug, Clone, Copy)]
pub struct ClipVersion<'a> {
    pub entry: &'a ClipEntry,
    pub clip: &'a Clip,
}

/// Something in a changed archive that would break the game.
#[derive(Debug, Clone, Serialize)]
pub struct Hazard {
    /// A word for scripts, such as `sync-event` or `damaged`.
    pub kind: &'static str,
    /// The name of the clip, unless the hazard is the whole archive's.
    pub clip: Option<String>,
    pub message: String,
}

impl Hazard {
    pub fn new(kind: &'static str, message: impl Into<String>) -> Self {
        Self {
            kind,
            clip: None,
            message: message.into(),
        }
    }
}

impl fmt::Display for Hazard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if let Some(clip) = &self.clip {
            write!(formatter, "{clip}: ")?;
        }
        formatter.write_str(&self.message)
    }
}
