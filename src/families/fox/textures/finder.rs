//! Looks for the files of a model's textures.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::alias::{Alias, key_in_game, relative_path};
use super::listing::{Location, TextureListing};
use super::search::Search;
use crate::cache::{AnyCache, key_of};
use crate::catalog::Asset;
use crate::families::context::Context;
use crate::families::fox::install::GameFiles;
use crate::families::fox::tags;
use crate::formats::fox::fmdl::TextureReference;
use crate::formats::fox::pftxs::extension_of_stream;
use crate::storage::{ANY_DEPTH, Source, folder_of};

/// A model can be in hundreds of packages, whose packs would all have the same textures for it.
const MOST_PACKAGES: usize = 2;
/// The top folder of an unpacked game has one of these names. The second is that of PES.
const TREE_NAMES: [&str; 2] = ["Assets", "Asset"];
/// PES keeps a package in a folder of this name, and its textures in a neighbouring one.
const PES_PACKAGE_FOLDER: &str = "#Win";
/// Outside an unpacked game, textures are looked for this far down from the model's folder.
const NEARBY_DEPTH: usize = 3;

/// How far to look for a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// It is looked for wherever its name or the model leads.
    Usual,
    /// It is also looked for in all the other packs, which can be thousands.
    EveryPack,
}

/// The places where the textures of one model may be. It holds files open.
pub struct Finder<'a> {
    context: Context<'a>,
    /// The packs that go with the model, the packages that it is in, and the files that the user
    /// named, in that order.
    own: Vec<Arc<TextureListing>>,
    /// The folder round the model, unless that is in a game.
    folder: Option<Folder>,
    /// The model's game, or else all that are open: a mod uses the textures of its game.
    games: Vec<Arc<GameFiles>>,
    /// Whether a search was given up on that is still running.
    is_incomplete: AtomicBool,
}

#[derive(Clone, Hash)]
struct Folder {
    path: PathBuf,
    /// Whether it is the top folder of an unpacked game or mod.
    is_tree: bool,
}

impl<'a> Finder<'a> {
    pub fn new(context: &Context<'a>, model: &Asset) -> Self {
        let mut finder = Self {
            context: *context,
            own: Vec::new(),
            folder: None,
            games: Vec::new(),
            is_incomplete: AtomicBool::new(false),
        };
        if let Some(game) = GameFiles::of(context, &model.source) {
            finder.games.push(Arc::new(game));
        } else {
            let file = model.source.file();
            finder.folder = file.and_then(|file| Folder::round(&file.path));
            for install in context.catalog.installs() {
                if install.family == tags::FOX {
                    let game = GameFiles::open(context, install);
                    finder.games.push(Arc::new(game));
                }
            }
        }
        finder.add_own_packs(model);
        finder.add_packages(&model.source);
        finder.add_named_files();
        finder
    }

    /// Tells whether looking again later might find more.
    pub fn is_incomplete(&self) -> bool {
        self.is_incomplete.load(Ordering::Relaxed)
    }

    /// Finds a texture's `.ftex`, which is stream 0, or one of its `.ftexs`.
    pub fn find(
        &self,
        reference: &TextureReference,
        stream: u8,
        reach: Reach,
    ) -> Option<Arc<Source>> {
        let aliases = Alias::all_of_reference(reference);
        let extension = extension_of_stream(stream);
        let mut own = self.own.iter();
        let found = own
            .find_map(|listing| listing.find(&aliases, stream))
            .or_else(|| self.folder.as_ref()?.file_at_path(reference, &extension))
            .or_else(|| self.folder_listing()?.find(&aliases, stream))
            .or_else(|| self.entry_of_game(reference, &extension));
        if found.is_some() || reach == Reach::Usual {
            return found;
        }
        let packs = self.other_packs();
        packs.iter().find_map(|packs| packs.find(&aliases, stream))
    }

    fn add_own_packs(&mut self, model: &Asset) {
        let packages = model.packages().take(MOST_PACKAGES);
        for file in packages.chain([&model.source]) {
            if let Some(pack) = self.pack_beside(file) {
                self.add_pack(pack);
            }
        }
    }

    /// Finds the pack that has the stem of `file`, and lies where that does.
    fn pack_beside(&self, file: &Source) -> Option<Arc<Source>> {
        if let Some(path) = file.own_path() {
            return Source::disk(&path.with_extension("pftxs")).ok();
        }
        let package = file.package()?;
        let is_entry_of_game =
            self.context.catalog.install_of(file).is_some() && package.own_path().is_some();
        if is_entry_of_game {
            return self.games.first()?.beside(file, "pftxs");
        }
        let listing = self.package_listing(package);
        let mut packs = listing.packs.iter().filter_map(Location::source);
        packs.find(|pack| pack.stem().eq_ignore_ascii_case(file.stem()))
    }

    fn add_pack(&mut self, pack: Arc<Source>) {
        let key = key_of(("texture pack", pack.version()));
        let list = || TextureListing::of_packs([pack]);
        self.own.push(self.context.parsed.get_or_compute(key, list));
    }

    fn add_packages(&mut self, mut file: &Source) {
        while let Some(package) = file.package() {
            self.own.push(self.package_listing(package));
            file = package;
        }
    }

    fn package_listing(&self, package: &Arc<Source>) -> Arc<TextureListing> {
        let key = key_of(("textures of a package", package.version()));
        let list = || TextureListing::of_package(package);
        self.context.parsed.get_or_compute(key, list)
    }

    fn add_named_files(&mut self) {
        let mut files = Vec::new();
        for asset in self.context.catalog.assets().named() {
            match asset.format {
                tags::PFTXS => self.add_pack(asset.source.clone()),
                tags::FTEX => files.extend(with_streams(&asset.source)),
                tags::FTEXS => files.push(asset.source.clone()),
                _ => {}
            }
        }
        self.own
            .push(Arc::new(TextureListing::of_files(files.into_iter())));
    }

    fn folder_listing(&self) -> Option<Arc<TextureListing>> {
        let folder = self.folder.clone()?;
        let depth = if folder.is_tree {
            ANY_DEPTH
        } else {
            NEARBY_DEPTH
        };
        self.search(self.context.folders, key_of(&folder), move || {
            TextureListing::of_folder(&folder.path, depth)
        })
    }

    fn entry_of_game(&self, reference: &TextureReference, extension: &str) -> Option<Arc<Source>> {
        self.games.iter().find_map(|game| match game.file_keys() {
            Some(keys) => game.with_key(key_in_game(reference, keys, extension)?),
            None => game.with_path(&relative_path(reference, extension)?),
        })
    }

    /// Lists what is in the packs of the model's mod, of its folder and of the games.
    fn other_packs(&self) -> Vec<Arc<TextureListing>> {
        let mut listings = Vec::new();
        for outer in self.own.iter().cloned().chain(self.folder_listing()) {
            if outer.packs.is_empty() {
                continue;
            }
            let contents = outer.pack_contents.clone();
            listings.extend(self.wait_for(&contents, move || {
                TextureListing::of_packs(outer.packs.iter().filter_map(Location::source))
            }));
        }
        for game in &self.games {
            let game = game.clone();
            let searches = &self.context.textures.searches;
            listings.extend(self.search(searches, game.version(), move || {
                TextureListing::of_packs(game.with_extension("pftxs"))
            }));
        }
        listings
    }

    /// Returns the result of the search that `searches` keeps under `key`, if it comes in time.
    fn search(
        &self,
        searches: &AnyCache,
        key: u64,
        work: impl FnOnce() -> TextureListing + Send + 'static,
    ) -> Option<Arc<TextureListing>> {
        self.wait_for(&searches.get_or_default(key), work)
    }

    fn wait_for(
        &self,
        search: &Arc<Search<TextureListing>>,
        work: impl FnOnce() -> TextureListing + Send + 'static,
    ) -> Option<Arc<TextureListing>> {
        let listing = search.result(self.context.texture_quality.longest_wait(), work);
        if listing.is_none() {
            self.is_incomplete.store(true, Ordering::Relaxed);
        }
        listing
    }
}

/// Lists a `.ftex` and the streams that lie beside it on disk.
fn with_streams(header: &Arc<Source>) -> Vec<Arc<Source>> {
    const MOST_STREAMS: u8 = 6;
    let mut files = vec![header.clone()];
    if let Some(path) = header.own_path() {
        for stream in 1..=MOST_STREAMS {
            let beside = path.with_extension(extension_of_stream(stream));
            files.extend(Source::disk(&beside));
        }
    }
    files
}

impl Folder {
    /// The unpacked game that `file` is in, or else its own folder.
    fn round(file: &Path) -> Option<Self> {
        let mut own = std::path::absolute(folder_of(file)).ok()?;
        let is_tree = |folder: &&Path| TREE_NAMES.iter().any(|name| folder.ends_with(name));
        if let Some(tree) = own.ancestors().find(is_tree) {
            return Some(Self {
                path: tree.into(),
                is_tree: true,
            });
        }
        if own.ends_with(PES_PACKAGE_FOLDER) {
            own.pop();
        }
        Some(Self {
            path: own,
            is_tree: false,
        })
    }

    /// Finds a file where the model says that it is, which takes no listing.
    fn file_at_path(&self, reference: &TextureReference, extension: &str) -> Option<Arc<Source>> {
        let relative = PathBuf::from(relative_path(reference, extension)?);
        // The path comes from the model, and must not lead out of the tree.
        let mut components = relative.components();
        if !self.is_tree || !components.all(|part| matches!(part, Component::Normal(_))) {
            return None;
        }
        Source::disk(&self.path.parent()?.join(relative)).ok()
    }
}
