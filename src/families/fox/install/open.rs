//! Runs the steps of opening a game, and reports what each has found.

use std::sync::Arc;

use rayon::prelude::*;

use super::container::Container;
use super::contents::{Contents, ReadFailure, Reading};
use super::index_file::IndexFile;
use super::listing::{ListedFile, Listing};
use super::merge::{Address, Merged, MergedFile};
use crate::catalog::{Asset, Found, Install, Rank, Role};
use crate::families::fox::tags;
use crate::families::indexing::{Depth, ScanOptions};
use crate::problem::Problem;
use crate::progress::Progress;
use crate::storage::{Member, ReadError, Source};

/// While someone is watching, clip archives are reported this many at a time.
const BATCH_SIZE: usize = 64;

/// Reports the clips and models of `install`, as deeply as `options` ask.
pub fn open(
    install: &Install,
    options: &ScanOptions,
    progress: &Progress,
    report: &mut dyn FnMut(Vec<Found>),
) {
    let mut game = Game {
        containers: Vec::new(),
        progress,
    };
    let merged = game.list(install, options, report);
    if !progress.is_cancelled() {
        game.report_files(merged, options, report);
    }
    // Even after a cancel, what has been read need not be read again.
    game.save();
}

/// What is read of a file, and when.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// Clips and rigs are read in order to list the clips.
    Clips,
    /// A model's bones are needed only to match clips by them.
    Model,
    /// Help bones are read when their model is shown.
    HelpBones,
    /// A motion graph is read when something is first asked about graphs.
    Graph,
}

impl Stage {
    fn of(file: &MergedFile) -> Self {
        match file.source.extension().as_str() {
            "fmdl" => Self::Model,
            "frdv" => Self::HelpBones,
            "mog" => Self::Graph,
            _ => Self::Clips,
        }
    }
}

struct Game<'a> {
    containers: Vec<ListedContainer>,
    progress: &'a Progress,
}

struct ListedContainer {
    listing: Listing,
    index_file: Option<IndexFile>,
    /// Whether the listing has more in it than the index file.
    needs_saving: bool,
}

impl ListedContainer {
    fn open(
        source: &Arc<Source>,
        options: &ScanOptions,
        progress: &Progress,
    ) -> Result<Self, ReadError> {
        let file = source.open()?;
        let container = Container::read(&file, &source.extension())?;
        let folder = options.index_folder.as_ref();
        let index_file = folder.map(|folder| IndexFile::new(folder, source, &container));
        let stored = index_file.as_ref().and_then(IndexFile::load);
        Ok(Self {
            needs_saving: stored.is_none(),
            listing: stored.unwrap_or_else(|| Listing::read(source, &file, &container, progress)),
            index_file,
        })
    }
}

impl Game<'_> {
    /// Lists each container. For someone who is watching, the first clips are reported at once.
    fn list(
        &mut self,
        install: &Install,
        options: &ScanOptions,
        report: &mut dyn FnMut(Vec<Found>),
    ) -> Merged {
        let mut merged = Merged::default();
        let mut owes_first_clips = options.is_watched;
        for source in install.listed_containers() {
            match ListedContainer::open(source, options, self.progress) {
                Ok(container) => {
                    merged.add(
                        self.containers.len(),
                        source,
                        &container.listing,
                        &options.names,
                    );
                    self.containers.push(container);
                }
                Err(error) => merged.problems.push(Problem::error(source, error)),
            }
            if self.progress.is_cancelled() {
                break;
            }
            if owes_first_clips && let Some(package) = first_package_with_clips(&merged.files) {
                let files: Vec<&MergedFile> = package.iter().collect();
                self.read(&files);
                report(self.found_in(&files));
                owes_first_clips = false;
            }
        }
        merged
    }

    fn report_files(
        &mut self,
        merged: Merged,
        options: &ScanOptions,
        report: &mut dyn FnMut(Vec<Found>),
    ) {
        report(merged.problems.into_iter().map(Found::Problem).collect());
        let files = merged.files.iter();
        let (clips, assets): (Vec<_>, Vec<_>) =
            files.partition(|file| Stage::of(file) == Stage::Clips);
        let mut unread_models = self.unread(&assets);
        unread_models.retain(|file| Stage::of(file) == Stage::Model);
        report(self.found_in(&assets));
        if options.depth == Depth::Files {
            return;
        }

        self.progress.start(self.unread(&clips).len());
        let batch_size = if options.is_watched {
            BATCH_SIZE
        } else {
            usize::MAX
        };
        for batch in clips.chunks(batch_size) {
            self.read(batch);
            report(self.found_in(batch));
        }
        if options.depth == Depth::Clips || unread_models.is_empty() {
            return;
        }

        self.save();
        self.progress.start(unread_models.len());
        self.read(&unread_models);
        if !self.progress.is_cancelled() {
            report(self.found_in(&unread_models));
        }
    }

    fn listed_file(&self, address: Address) -> Option<&ListedFile> {
        let listing = &self.containers.get(address.container)?.listing;
        listing.entries.get(address.entry)?.files.get(address.file)
    }

    fn contents(&self, address: Address) -> Option<&Contents> {
        self.listed_file(address)?.contents.as_ref()
    }

    fn is_damaged(&self, address: Address) -> bool {
        self.contents(address).is_some_and(Contents::is_damaged)
    }

    /// If `file` is damaged, returns the first of its copies that is not known to be.
    fn spare_of(&self, file: &MergedFile) -> Option<MergedFile> {
        if !self.is_damaged(file.address) {
            return None;
        }
        let mut copies = file.copies.iter().zip(&file.also_in);
        let (address, package) = copies.find(|(address, _)| !self.is_damaged(**address))?;
        let range = self.listed_file(*address)?.range.clone()?;
        let mut also_in = file.also_in.clone();
        also_in.retain(|other| other.identity() != package.identity());
        Some(MergedFile {
            address: *address,
            source: package.member(Member::plain(file.source.game_file()?.to_owned(), range)),
            also_in,
            copies: Vec::new(),
        })
    }

    fn unread<'f>(&self, files: &[&'f MergedFile]) -> Vec<&'f MergedFile> {
        let files = files.iter().copied();
        files
            .filter(|file| self.contents(file.address).is_none())
            .collect()
    }

    /// Reads `files`, and in place of a damaged one its copies, until one is sound.
    fn read(&mut self, files: &[&MergedFile]) {
        self.read_unread(files);
        for file in files {
            while let Some(spare) = self.spare_of(file)
                && self.contents(spare.address).is_none()
                && !self.progress.is_cancelled()
            {
                self.read_unread(&[&spare]);
            }
        }
    }

    /// Reads those of `files` that are unread, on every core, and unpacks each package once.
    fn read_unread(&mut self, files: &[&MergedFile]) {
        let unread = self.unread(files);
        let progress = self.progress;
        let packages: Vec<_> = unread.chunk_by(|a, b| is_same_entry(a, b)).collect();
        let readings: Vec<_> = packages
            .par_iter()
            .flat_map_iter(|files| read_package(files, progress))
            .collect();
        for (address, reading) in readings {
            if let Some(container) = self.containers.get_mut(address.container) {
                container.needs_saving = true;
                add_reading(&mut container.listing, address, reading);
            }
        }
    }

    /// Makes the catalog's entries for `files`, in the order of their paths in the game.
    fn found_in(&self, files: &[&MergedFile]) -> Vec<Found> {
        let spares: Vec<_> = files
            .iter()
            .filter_map(|file| self.spare_of(file))
            .collect();
        let mut files = files.to_vec();
        files.extend(&spares);
        files.sort_by_key(|file| file.source.game_file());
        let mut found = Vec::with_capacity(files.len());
        for file in files {
            if let Some(contents) = self.contents(file.address)
                && let Some(container) = self.containers.get(file.address.container)
            {
                let layouts = &container.listing.layouts;
                contents.add_found(&file.source, &file.also_in, layouts, &mut found);
            } else {
                found.extend(unread_asset(file).map(Found::Asset));
            }
        }
        found
    }

    fn save(&mut self) {
        for container in &mut self.containers {
            if let Some(index_file) = &container.index_file
                && container.needs_saving
            {
                index_file.save(&container.listing);
                container.needs_saving = false;
            }
        }
    }
}

fn is_same_entry(a: &MergedFile, b: &MergedFile) -> bool {
    a.address.container == b.address.container && a.address.entry == b.address.entry
}

/// Returns the files of the first package that has a clip archive. One that brings a model too is
/// preferred, as its clips are sure to have something to play on.
fn first_package_with_clips(files: &[MergedFile]) -> Option<&[MergedFile]> {
    let has = |package: &[MergedFile], extension: &str| {
        package
            .iter()
            .any(|file| file.source.extension() == extension)
    };
    let mut packages = files
        .chunk_by(is_same_entry)
        .filter(|package| has(package, "mtar"));
    let with_model = packages.clone().find(|package| has(package, "fmdl"));
    with_model.or_else(|| packages.next())
}

/// Reads `files`, which are all in one package.
fn read_package(files: &[&MergedFile], progress: &Progress) -> Vec<(Address, Reading)> {
    if progress.is_cancelled() {
        return Vec::new();
    }
    // While this reader lives, the unpacked package stays in memory.
    let package = files.first().and_then(|file| file.source.package());
    let reader = package.map(|package| package.open().map_err(ReadFailure::from));
    let mut readings = Vec::new();
    for file in files {
        let reading = match &reader {
            // Each member would otherwise unpack the package again, only to fail again.
            Some(Err(failure)) => Reading::failed(failure),
            _ => Reading::of(&file.source),
        };
        readings.push((file.address, reading));
        progress.advance();
    }
    readings
}

fn add_reading(listing: &mut Listing, address: Address, reading: Reading) {
    listing.is_unreliable |= reading.is_unreliable;
    if let Some(layout) = reading.layout {
        listing.layouts.entry(layout.digest).or_insert(layout);
    }
    let entry = listing.entries.get_mut(address.entry);
    let file: Option<&mut ListedFile> = entry.and_then(|entry| entry.files.get_mut(address.file));
    if let Some(file) = file {
        file.contents = Some(reading.contents);
    }
}

/// Describes a model, its help bones or a graph by the file's name alone.
fn unread_asset(file: &MergedFile) -> Option<Asset> {
    let source = &file.source;
    let mut asset = match Stage::of(file) {
        Stage::Model => Asset::new(source, tags::UNREAD_MODEL, Role::Model, Rank::Open, ""),
        Stage::HelpBones => Asset::new(
            source,
            tags::FRDV,
            Role::Companion,
            Rank::Open,
            "help bones",
        ),
        Stage::Graph => Asset::new(source, tags::MOG, Role::Graph, Rank::Open, "motion graph"),
        Stage::Clips => return None,
    };
    asset.also_in = file.also_in.as_slice().into();
    Some(asset)
}
