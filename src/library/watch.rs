//! Says which files to watch, and what to open again when one changes.

use super::scan::Request;
use crate::catalog::{Catalog, Rank};
use crate::storage::{Source, Watchlist};

/// Lists every file that `catalog` depends on.
pub fn watchlist_of(catalog: &Catalog) -> Watchlist<Request> {
    let mut list = Watchlist::default();
    for install in catalog.installs() {
        for file in install.containers.iter().filter_map(|each| each.file()) {
            list.add(file, Request::named(&install.path));
        }
    }
    let is_in_game = |source: &Source| catalog.install_of(source).is_some();
    for archive in catalog.archives() {
        if archive.source().is_some_and(|source| is_in_game(source)) {
            continue;
        }
        if catalog.original_under(archive.id).is_some() {
            // An overlay can be older than the version of its file that was read last.
            if let Some(file) = archive.source().and_then(|source| catalog.file_of(source)) {
                watch(&mut list, &file.source, &file.source, archive.rank);
            }
            continue;
        }
        for entry in &archive.clips {
            let owner = archive.lister.as_ref().unwrap_or(&entry.source);
            watch(&mut list, &entry.source, owner, archive.rank);
            for sidecar in &entry.sidecars {
                watch(&mut list, sidecar, owner, archive.rank);
            }
            // All the clips of a file have one source.
            if !archive.is_folder && archive.lister.is_none() {
                break;
            }
        }
    }
    for asset in catalog.assets().all() {
        if !is_in_game(&asset.source) {
            watch(&mut list, &asset.source, &asset.source, asset.rank);
        }
    }
    for dictionary in catalog.dictionaries() {
        watch(
            &mut list,
            &dictionary.source,
            &dictionary.source,
            Rank::Named,
        );
    }
    for notes in catalog.notes_files().all() {
        watch(&mut list, &notes.source, &notes.source, notes.rank);
    }
    for file in catalog.files().filter(|file| file.has_lost_contents) {
        watch(&mut list, &file.source, &file.source, file.rank);
    }
    for document in catalog.documents() {
        if let Ok(source) = Source::disk(&document.path) {
            watch(&mut list, &source, &source, document.rank);
        }
    }
    list
}

/// Has the file of `owner` opened again when that of `source` changes.
fn watch(list: &mut Watchlist<Request>, source: &Source, owner: &Source, rank: Rank) {
    if let Some(file) = source.file()
        && let Some(owner) = owner.file()
    {
        let path = owner.path.clone();
        list.add(file, Request { path, rank });
    }
}
