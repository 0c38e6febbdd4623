//! Keeps note of what a scan finds, to decide at its end what to show and what to say.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::catalog::{ArchiveId, AssetId, DocumentKind, Found, Rank, Role};
use crate::library::{Request, opened_in_place_of};

/// What a scan has found so far.
#[derive(Debug, Default)]
pub struct OpenSummary {
    pub has_clips: bool,
    /// Whether there is a Mannequin file other than a sequence.
    pub has_setup: bool,
    pub has_folder: bool,
    has_problems: bool,
    /// The first sequence.
    pub sequence: Option<PathBuf>,
    /// The first preview setup.
    pub preview_setup: Option<PathBuf>,
    /// The first model or skeleton.
    pub model: Option<AssetId>,
    /// The models whose own files the user named.
    pub named_models: Vec<AssetId>,
    /// The archives that the user named, or whose package the user named.
    named_archives: Vec<ArchiveId>,
    /// The first archive, whose clip is played.
    first_archive: Option<ArchiveId>,
    /// The name and summary of the last asset that cannot be shown by itself, such as a rig.
    pub unshown_asset: Option<String>,
    /// The identity of the first motion graph whose own file the user named.
    pub named_graph: Option<u64>,
    has_graph: bool,
    dictionaries: Vec<PathBuf>,
    /// Whether there is a notes file that the user named.
    pub has_notes: bool,
    /// Every Mannequin file.
    pub documents: Vec<PathBuf>,
    /// The files that held something of use, as opposed to those that were refused.
    useful_files: HashSet<PathBuf>,
    files_with_clips: HashSet<PathBuf>,
    /// The files whose clips are listed, though some or all of them cannot be read.
    damaged_files: HashSet<PathBuf>,
}

impl OpenSummary {
    pub fn note(&mut self, found: &Found) {
        if let Some(file) = useful_file(found) {
            self.useful_files.insert(file.into());
            if matches!(found, Found::Archive(_)) {
                self.files_with_clips.insert(file.into());
            }
        }
        if let Some(file) = damaged_file(found) {
            self.damaged_files.insert(file.into());
        }
        match found {
            Found::Archive(archive) => {
                self.has_clips |= !archive.clips.is_empty();
                self.first_archive.get_or_insert(archive.id);
                if archive.rank == Rank::Named && !self.named_archives.contains(&archive.id) {
                    self.named_archives.push(archive.id);
                }
            }
            Found::Asset(asset) if asset.can_be_shown() => {
                self.model.get_or_insert(asset.id);
                let is_named = asset.rank == Rank::Named && asset.source.own_path().is_some();
                if is_named && asset.role == Role::Model {
                    self.named_models.push(asset.id);
                }
            }
            Found::Asset(asset) if asset.role == Role::Graph => {
                self.has_graph = true;
                if asset.rank == Rank::Named && asset.source.own_path().is_some() {
                    self.named_graph.get_or_insert(asset.source.identity());
                }
            }
            Found::Asset(asset) => {
                self.unshown_asset = Some(format!("{} ({})", asset.name(), asset.summary))
            }
            Found::Document(document) => {
                self.documents.push(document.path.clone());
                if document.kind == DocumentKind::Preview && self.preview_setup.is_none() {
                    self.preview_setup = Some(document.path.clone());
                }
                if document.kind != DocumentKind::Sequence {
                    self.has_setup = true;
                } else if self.sequence.is_none() {
                    self.sequence = Some(document.path.clone());
                }
            }
            Found::Dictionary(dictionary) => {
                // One that is named is found beside itself too.
                if let Some(path) = dictionary.source.own_path()
                    && !self.dictionaries.iter().any(|known| known == path)
                {
                    self.dictionaries.push(path.into());
                }
            }
            Found::Notes(notes) => self.has_notes |= notes.rank == Rank::Named,
            Found::Folder(_) => self.has_folder = true,
            Found::File { .. } | Found::Install(_) => {}
            Found::Problem(_) => self.has_problems = true,
        }
    }

    /// The archives that dropped models are meant for: those that were named, or else the first.
    pub fn archives_for_models(&self) -> Vec<ArchiveId> {
        if self.named_archives.is_empty() {
            Vec::from_iter(self.first_archive)
        } else {
            self.named_archives.clone()
        }
    }

    /// The dictionaries that the user meant by `path`: the file itself, or those in a folder that
    /// has no clips. One that lies beside clips will be found with them again.
    pub fn dictionaries_meant_by(&self, path: &Path) -> Vec<&PathBuf> {
        if self
            .files_with_clips
            .iter()
            .any(|file| file.starts_with(path))
        {
            return Vec::new();
        }
        self.dictionaries
            .iter()
            .filter(|file| file.starts_with(path))
            .collect()
    }

    /// Whether the scan found nothing to show, and nothing to complain of either.
    pub fn is_empty(&self) -> bool {
        !self.has_clips
            && !self.has_setup
            && !self.has_graph
            && !self.has_problems
            && self.model.is_none()
            && self.sequence.is_none()
    }

    /// Whether the file or folder at `path` held anything of use.
    pub fn was_useful(&self, path: &Path) -> bool {
        let path = opened_in_place_of(path);
        if path.is_dir() {
            self.useful_files.iter().any(|file| file.starts_with(&path))
        } else {
            self.useful_files.contains(&path)
        }
    }

    /// What the status bar says once the files of `requests` have been read again.
    pub fn reload_status(&self, requests: &[Request]) -> String {
        let mut status = String::new();
        for request in requests {
            let name = request.path.file_name().unwrap_or_default().display();
            if self.damaged_files.contains(&request.path) {
                return format!("Reloaded {name}, which is damaged.");
            }
            if !self.was_useful(&request.path) {
                return format!("{name} has changed, and could not be reloaded.");
            }
            status = format!("Reloaded {name}.");
        }
        status
    }
}

/// The file on disk that `found` came from, if it is an archive with a clip that cannot be read.
fn damaged_file(found: &Found) -> Option<&Path> {
    let Found::Archive(archive) = found else {
        return None;
    };
    let damaged = archive.clips.iter().find(|entry| entry.timing.is_err())?;
    Some(&damaged.source.file()?.path)
}

/// The file on disk that `found` came from, unless it is of no use.
fn useful_file(found: &Found) -> Option<&Path> {
    let source = match found {
        Found::Archive(archive) => {
            let playable = archive.clips.iter().find(|entry| entry.timing.is_ok())?;
            &playable.source
        }
        Found::Asset(asset) => &asset.source,
        Found::Dictionary(dictionary) => &dictionary.source,
        Found::Notes(notes) => &notes.source,
        Found::Document(document) => return Some(&document.path),
        Found::File { .. } | Found::Folder(_) | Found::Install(_) | Found::Problem(_) => {
            return None;
        }
    };
    Some(&source.file()?.path)
}
