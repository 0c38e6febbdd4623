//! Notices open files changing on disk. It asks now and then, as watching a folder would hold it open on Windows.

use std::collections::HashMap;
use std::path::PathBuf;

use super::source::Stamp;
use super::{Library, Location, Rank, Request, Source};

/// With more files open than this, they are looked at in turn.
const FILES_PER_POLL: usize = 200;

#[derive(Debug)]
struct Watched {
    path: PathBuf,
    /// The file to open again: this one, or the clip that it belongs to.
    reopen: Request,
    opened: Stamp,
    /// What the last poll saw, if it differed. A file must hold still for a poll, lest it be read half written.
    pending: Option<Stamp>,
}

#[derive(Debug, Default)]
pub struct Watchlist {
    files: Vec<Watched>,
    next: usize,
}

impl Watchlist {
    pub fn of(library: &Library) -> Self {
        let mut files = HashMap::new();
        let mut watch = |source: &Source, owner: &Source, rank: Rank| {
            if let (Some((path, opened)), Some((owner, _))) = (source.file(), owner.file()) {
                files.entry(path.to_owned()).or_insert_with(|| Watched {
                    path: path.into(),
                    reopen: Request {
                        path: owner.into(),
                        rank,
                    },
                    opened,
                    pending: None,
                });
            }
        };
        for archive in &library.archives {
            for entry in archive
                .clips
                .iter()
                .take(if archive.is_folder { usize::MAX } else { 1 })
            {
                watch(&entry.source, &entry.source, archive.rank);
                if let Location::Headerless { points, events, .. } = &entry.location {
                    points
                        .iter()
                        .chain(events)
                        .for_each(|sidecar| watch(sidecar, &entry.source, archive.rank));
                }
            }
        }
        library
            .assets
            .iter()
            .for_each(|asset| watch(&asset.source, &asset.source, asset.rank));
        for dictionary in &library.dictionaries {
            watch(&dictionary.source, &dictionary.source, Rank::Named);
        }
        for file in library.files.values().filter(|file| file.has_lost_contents) {
            watch(&file.source, &file.source, file.rank);
        }
        for document in &library.documents {
            Source::disk(&document.path)
                .iter()
                .for_each(|source| watch(source, source, document.rank));
        }
        Self {
            files: files.into_values().collect(),
            next: 0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// The files that have changed and come to rest since they were opened. Each change is reported once.
    pub fn poll(&mut self) -> Vec<Request> {
        let (mut changed, count) = (Vec::new(), self.files.len());
        for (index, file) in self.files.iter_mut().enumerate() {
            if file.pending.is_none() && (index + count - self.next) % count >= FILES_PER_POLL {
                continue;
            }
            let now = Stamp::of(&file.path).ok().filter(|now| *now != file.opened);
            if let Some(settled) = now.filter(|_| now == file.pending) {
                changed.push(file.reopen.clone());
                file.opened = settled;
            }
            file.pending = now.filter(|now| *now != file.opened);
        }
        self.next = (self.next + FILES_PER_POLL) % count.max(1);
        changed
    }
}
