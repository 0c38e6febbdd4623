//! The [`Library`]: the catalog, the user's choices and the caches, as one value.

use std::any::Any;
use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::annotations::Annotations;
use super::base_clips::{BaseChoice, BaseIndex};
use super::caches::{BindingKey, Caches};
use super::clip_choices::ClipChoices;
use super::graphs::OpenGraphs;
use super::open_file::Opener;
use super::resolved_clip::ResolvedClip;
use crate::anim::blend_space::{BlendSpace, Weighting};
use crate::anim::{Clip, Target};
use crate::cache::{key_of, lock};
use crate::catalog::{
    Archive, ArchiveId, Asset, AssetId, Catalog, ClipEntry, ClipId, Document, Found, Names, Rank,
    Role,
};
use crate::families::{
    self, AssetRef, Binding, Character, Context, DEMO_ARCHIVE, LoadedMeshes, PositionScale,
    Preference, TextureQuality, family,
};
use crate::problem::Problem;
use crate::progress::Progress;
use crate::storage::{Bytes, Source, identity_of};

/// Everything that is open. A clone is a cheap snapshot that background work can keep.
#[derive(Debug, Clone)]
pub struct Library {
    catalog: Arc<Catalog>,
    preferences: HashMap<ArchiveId, Preference>,
    /// What holds for the archives that have no preference of their own, and for models at rest.
    common_preference: Preference,
    position_scale: PositionScale,
    annotations: Arc<Annotations>,
    clip_choices: ClipChoices,
    pub(super) caches: Caches,
}

impl Default for Library {
    fn default() -> Self {
        Self {
            catalog: Arc::new(Catalog::new(families::built_in_names())),
            preferences: HashMap::new(),
            common_preference: Preference::default(),
            position_scale: PositionScale::default(),
            annotations: Arc::default(),
            clip_choices: ClipChoices::default(),
            caches: Caches::default(),
        }
    }
}

impl Library {
    /// Opens `paths` and waits for them.
    #[cfg(any(test, feature = "unstable-internals"))]
    pub fn open(paths: &[PathBuf], progress: &Progress) -> (Self, Vec<Problem>) {
        let requests: Vec<_> = paths.iter().map(super::scan::Request::named).collect();
        let mut library = Self::default();
        let mut problems = Vec::new();
        super::scan::scan(&requests, &Default::default(), progress, &mut |found| {
            problems.extend(library.add(found));
        });
        library.attach_named_files();
        problems.extend(library.assign_notes_files());
        (library, problems)
    }

    /// Takes in what a scan found, and returns its problems.
    pub fn add(&mut self, found: Vec<Found>) -> Vec<Problem> {
        let changes = self.catalog_mut().add(found);
        if changes.has_new_names {
            self.caches.names_changed();
        } else if changes.affects_bindings {
            self.caches.assets_changed();
        }
        changes.problems
    }

    /// Opens bytes as if they were a file called `name`.
    pub fn add_bytes(&mut self, name: &str, bytes: Bytes) -> Vec<Problem> {
        let progress = Progress::default();
        let opener = Opener::new(Vec::new(), &progress);
        self.add(opener.open_source(&Source::memory(name, bytes), Rank::Named))
    }

    pub fn add_demo(&mut self) {
        self.add_bytes("Demo.mtar", Bytes::from_static(DEMO_ARCHIVE));
    }

    pub fn close_archive(&mut self, id: ArchiveId) {
        self.catalog_mut().close_archive(id);
    }

    pub fn close_asset(&mut self, id: AssetId) {
        self.catalog_mut().close_asset(id);
        self.caches.assets_changed();
    }

    /// Closes the game that was opened by `path`, with all its clips and models.
    pub fn close_install(&mut self, path: &Path) {
        self.catalog_mut().close_install(path);
        self.caches.assets_changed();
    }

    pub fn close_documents(&mut self) {
        self.catalog_mut().close_documents();
    }

    /// Lets the Mannequin files that are not among `current` serve only where no others are found.
    pub fn set_documents_aside(&mut self, current: &[PathBuf]) {
        self.catalog_mut().set_documents_aside(current);
    }

    /// Closes everything but the dictionaries. The user's notes and stars stay too.
    pub fn close_all(&mut self) {
        self.catalog_mut().close_all();
        *self = Self {
            catalog: self.catalog.clone(),
            annotations: self.annotations.clone(),
            ..Self::default()
        };
    }

    pub(super) fn catalog_mut(&mut self) -> &mut Catalog {
        self.caches.catalog_changed();
        Arc::make_mut(&mut self.catalog)
    }

    pub fn preference(&self, archive: ArchiveId) -> &Preference {
        let own = self.preferences.get(&archive);
        own.unwrap_or(&self.common_preference)
    }

    /// Returns the preference of `archive`, to be changed.
    pub fn preference_mut(&mut self, archive: ArchiveId) -> &mut Preference {
        self.caches.choice_changed();
        let common = || self.common_preference.clone();
        self.preferences.entry(archive).or_insert_with(common)
    }

    /// Returns the preference of all the archives that have none of their own, to be changed.
    pub fn common_preference_mut(&mut self) -> &mut Preference {
        self.caches.choice_changed();
        &mut self.common_preference
    }

    /// Asks for each model whose own file the user named to be added wherever it attaches.
    pub fn attach_named_files(&mut self) {
        let mut parts = Vec::new();
        for asset in self.catalog.assets().named() {
            if asset.role == Role::Model && asset.source.own_path().is_some() {
                parts.push(asset.id);
            }
        }
        parts.reverse();
        self.common_preference_mut().parts = parts;
    }

    /// Gives each notes file to its archive, and warns of those that have none. Call it when a scan
    /// has ended, as which archive that is depends on all that are open.
    pub fn assign_notes_files(&mut self) -> Vec<Problem> {
        self.catalog_mut().assign_notes_files()
    }

    pub fn annotations(&self) -> &Annotations {
        &self.annotations
    }

    pub fn annotations_mut(&mut self) -> &mut Annotations {
        Arc::make_mut(&mut self.annotations)
    }

    pub fn clip_choices(&self) -> &ClipChoices {
        &self.clip_choices
    }

    pub fn clip_choices_mut(&mut self) -> &mut ClipChoices {
        &mut self.clip_choices
    }

    pub fn position_scale(&self) -> PositionScale {
        self.position_scale
    }

    pub fn set_position_scale(&mut self, scale: PositionScale) {
        self.position_scale = scale;
        self.caches = Caches::default();
    }

    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    pub fn archives(&self) -> &[Arc<Archive>] {
        self.catalog.archives()
    }

    pub fn archive(&self, id: ArchiveId) -> Option<&Arc<Archive>> {
        self.catalog.archive(id)
    }

    /// Returns every clip: archives in the order opened, and their clips in table order.
    pub fn clips(&self) -> impl Iterator<Item = &Arc<ClipEntry>> {
        self.catalog.clips()
    }

    pub fn entry(&self, id: ClipId) -> Option<&Arc<ClipEntry>> {
        self.catalog.entry(id)
    }

    pub fn assets(&self) -> &[Arc<Asset>] {
        self.catalog.assets().all()
    }

    pub fn asset(&self, id: AssetId) -> Option<&Arc<Asset>> {
        self.catalog.assets().get(id)
    }

    pub fn documents(&self) -> &[Document] {
        self.catalog.documents()
    }

    /// Returns the motion graphs. The first call after a change reads them, which can be slow.
    pub fn graphs(&self) -> Arc<OpenGraphs> {
        let read = || Arc::new(OpenGraphs::read(&self.context(), &self.caches.summaries));
        self.caches.graphs.get_or_init(read).clone()
    }

    pub fn names(&self) -> &Names {
        self.catalog.names()
    }

    /// Returns the clip's whole path in the game, if a dictionary or its place on disk tells it.
    pub fn game_path<'a>(&'a self, entry: &'a ClipEntry) -> Option<&'a str> {
        path_of_key(self.names(), entry).or(entry.game_path.as_deref())
    }

    /// Returns the best name that there is for the clip: a dictionary's, its own, or else its key.
    pub fn name<'a>(&'a self, entry: &'a ClipEntry) -> Cow<'a, str> {
        if let Some(path) = path_of_key(self.names(), entry) {
            path.rsplit('/').next().unwrap_or(path).into()
        } else if let Some(name) = &entry.own_name {
            name.into()
        } else {
            entry.key_text().unwrap_or_default().into()
        }
    }

    /// Tells whether the clip has more than its key for a name.
    pub fn is_named(&self, entry: &ClipEntry) -> bool {
        entry.own_name.is_some() || self.game_path(entry).is_some()
    }

    /// Warns if the file at `path` is a dictionary that names nothing, while clips lack names.
    pub fn unused_dictionary(&self, path: &Path) -> Option<Problem> {
        let dictionary = self.catalog.dictionary(identity_of(path))?;
        let names = &dictionary.names;
        let groups = self.catalog.assets().groups();
        let mut bones = groups.flat_map(|group| group.layout.hashes());
        // A dictionary of a game's other files is of use too, in ways that do not show here.
        if !self.catalog.installs().is_empty()
            || self
                .clips()
                .any(|entry| path_of_key(names, entry).is_some())
            || bones.any(|hash| names.known(hash).is_some())
            || self.clips().all(|entry| self.is_named(entry))
        {
            return None;
        }
        let message = "it names none of the open clips. \
            A line should hold a clip's whole path in the game, or its name";
        Some(Problem::warning(&dictionary.source, message))
    }

    /// Makes an error that names the clip and its file.
    pub fn problem(&self, entry: &ClipEntry, message: impl ToString) -> Problem {
        Problem {
            clip: Some(self.name(entry).into()),
            ..Problem::error(&entry.source, message)
        }
    }

    /// Returns what a family needs to decode, bind and load.
    pub fn context(&self) -> Context<'_> {
        Context {
            catalog: &self.catalog,
            position_scale: self.position_scale,
            parsed: &self.caches.parsed,
            characters: &self.caches.assets.characters,
            nearby: &self.caches.assets.nearby,
            folders: &self.caches.assets.folders,
            textures: &self.caches.textures,
            texture_quality: TextureQuality::Preview,
        }
    }

    /// Decodes a clip without filling the cache, for work that passes over each clip once.
    ///
    /// A blend space gives one round at its default values.
    pub fn decode(&self, entry: &ClipEntry) -> Result<Clip, Problem> {
        if let Err(cause) = &entry.timing {
            return Err(self.problem(entry, cause));
        }
        if entry.is_blend_space {
            let space = self.blend_space(entry)?;
            let values = space.default_values();
            return Ok(Weighting::new(space, values).bake(None));
        }
        let decoded = family(entry.family()).decode(&self.context(), entry);
        decoded.map_err(|error| self.problem(entry, error))
    }

    /// Reads an entry that is a blend space, through the cache.
    pub fn blend_space(&self, entry: &ClipEntry) -> Result<Arc<BlendSpace>, Problem> {
        let read = || family(entry.family()).blend_space(&self.context(), entry);
        let space = self.caches.blend_spaces.get_or_read(entry.version(), read);
        space.map_err(|error| self.problem(entry, error))
    }

    /// Decodes a clip through the cache.
    pub fn clip(&self, entry: &ClipEntry) -> Result<Arc<Clip>, Problem> {
        let version = entry.version();
        if let Some(clip) = lock(&self.caches.clips).get(version) {
            return Ok(clip);
        }
        let clip = Arc::new(self.decode(entry)?);
        lock(&self.caches.clips).put(version, clip.clone());
        Ok(clip)
    }

    /// Returns a small result about a clip, which `compute` works out only the first time.
    pub fn summary<T: Any + Send + Sync>(
        &self,
        entry: &ClipEntry,
        compute: impl FnOnce() -> T,
    ) -> Arc<T> {
        self.caches
            .summaries
            .get_or_compute(entry.version(), compute)
    }

    /// Like [`Self::summary`], for a result that depends on what the clip plays on.
    pub fn bound_summary<T: Any + Send + Sync>(
        &self,
        entry: &ClipEntry,
        compute: impl FnOnce() -> T,
    ) -> Arc<T> {
        let summaries = &self.caches.bound_summaries;
        summaries.get_or_compute(entry.version(), compute)
    }

    /// Returns what [`Self::summary`] has already worked out.
    pub fn known_summary<T: Any + Send + Sync>(&self, entry: &ClipEntry) -> Option<Arc<T>> {
        self.caches.summaries.get(entry.version())
    }

    /// Decodes a clip through the cache, and finds what it plays on.
    pub fn resolve(&self, entry: &ClipEntry) -> Result<ResolvedClip, Problem> {
        Ok(self.bind(entry, self.clip(entry)?))
    }

    /// Finds what a decoded clip plays on. A blend space gets the values that the user chose, and
    /// an additive clip its base.
    pub fn bind(&self, entry: &ClipEntry, clip: Arc<Clip>) -> ResolvedClip {
        let context = self.context();
        let binding = self.caches.bindings.get(binding_key(entry, &clip), || {
            if moves_only_its_root(&clip) {
                let empty = || Character::empty(None);
                return Binding::to(context.characters.get(key_of("empty"), empty));
            }
            let preference = self.preference(entry.id.archive);
            family(entry.family()).bind(&context, entry, &clip, preference)
        });
        self.play_on(entry, clip, binding)
    }

    /// Does the rest of [`Self::bind`], once the character has been chosen.
    pub(super) fn play_on(
        &self,
        entry: &ClipEntry,
        clip: Arc<Clip>,
        binding: Binding,
    ) -> ResolvedClip {
        let clip = self.adapted(entry, clip, &binding.character);
        let mut resolved = ResolvedClip::new(clip, binding);
        if entry.is_blend_space
            && let Ok(space) = self.blend_space(entry)
        {
            let values = self.clip_choices.blend_values(entry.id, &space);
            resolved.play_weighting(Weighting::new(space, values));
        }
        if resolved.bound.is_additive()
            && let Some(base) = self.base_of(entry)
            && let Ok(clip) = self.clip(base)
        {
            let clip = self.adapted(base, clip, &resolved.character);
            resolved.play_over(base.id, clip);
        }
        resolved
    }

    fn base_of(&self, additive: &ClipEntry) -> Option<&Arc<ClipEntry>> {
        match self.clip_choices.base(additive.id) {
            BaseChoice::Automatic => {}
            BaseChoice::RestPose => return None,
            BaseChoice::Clip(id) => return self.entry(id),
        }
        let archive = self.archive(additive.id.archive)?;
        let indexes = &self.caches.base_indexes;
        let index = indexes.get_or_compute(key_of(archive.id), || {
            let clips = archive.clips.iter().filter(|clip| clip.can_be_base());
            BaseIndex::new(clips.map(|clip| (clip.id, self.name(clip))))
        });
        self.entry(index.likely_base(&self.name(additive))?)
    }

    /// Lists everything that the user could choose for the clip to play on.
    pub fn alternatives(&self, entry: &ClipEntry, clip: &Clip) -> Arc<[AssetRef]> {
        let find = || family(entry.family()).alternatives(&self.context(), entry, clip);
        let key = binding_key(entry, clip);
        self.caches.assets.alternatives.get(key, || find().into())
    }

    /// Lists the open heads, arms and other models that could be added to `character`.
    pub fn attachable_parts(&self, character: &Character) -> Vec<Arc<Asset>> {
        match character.family {
            Some(id) => family(id).attachable_parts(&self.context(), character),
            None => Vec::new(),
        }
    }

    /// Tells whether the clip's unit of length is in doubt, so that the user may choose it.
    pub fn offers_position_scale(&self, entry: &ClipEntry) -> bool {
        family(entry.family()).offers_position_scale(&self.context(), entry)
    }

    /// Shows a model or a skeleton in its rest pose.
    pub fn at_rest(&self, asset: &Arc<Asset>) -> ResolvedClip {
        let family = family(asset.family());
        let parts = &self.common_preference.parts;
        let hint = match self.catalog.install_of(&asset.source) {
            Some(_) => "a model at rest. To see it move, choose it as what a clip plays on".into(),
            None => family.hint_at_rest(asset),
        };
        let binding = Binding {
            hint: Some(hint),
            ..Binding::to(family.character_at_rest(&self.context(), asset, parts))
        };
        ResolvedClip::new(Arc::default(), binding)
    }

    /// Loads the meshes that a clip is shown with.
    pub fn load_meshes(&self, resolved: &ResolvedClip) -> LoadedMeshes {
        self.load_meshes_at(resolved, TextureQuality::Preview)
    }

    /// Loads the meshes that a clip is shown with, and their textures at `texture_quality`.
    pub fn load_meshes_at(
        &self,
        resolved: &ResolvedClip,
        texture_quality: TextureQuality,
    ) -> LoadedMeshes {
        let context = Context {
            texture_quality,
            ..self.context()
        };
        let character = &resolved.character;
        match character.family {
            Some(id) => family(id).load_meshes(&context, character, &resolved.bound.clip),
            None => LoadedMeshes::default(),
        }
    }
}

fn path_of_key<'a>(names: &'a Names, entry: &ClipEntry) -> Option<&'a str> {
    family(entry.family()).path_of_key(names, entry.key?)
}

pub(super) fn binding_key(entry: &ClipEntry, clip: &Clip) -> BindingKey {
    let within_archive = family(entry.family()).binding_key(entry, clip);
    (entry.id.archive, within_archive)
}

fn moves_only_its_root(clip: &Clip) -> bool {
    let mut targets = clip.tracks.iter().map(|track| &track.target);
    targets.all(|target| matches!(target, Target::Root | Target::Extra))
}
