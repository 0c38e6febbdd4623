//! What the tests of drafts share.

use std::sync::Arc;

use crate::catalog::ClipEntry;
use crate::edit::change::{Change, ClipSource};
use crate::edit::draft::{Applied, Draft};
use crate::fixtures::entry;
use crate::formats::fox::clip_content::ClipContent;
use crate::formats::fox::mtar::{Header, Mtar};
use crate::formats::fox::mtar_write::{self, ArchiveHead, ArchiveType, PackedClip};
use crate::library::Library;
use crate::problem::Problem;
use crate::progress::Progress;

pub const NEW_PATH: &str = "/Assets/tpp/motion/mine/my_walk";

/// Opens a draft of the archive at `position` in the library's list.
pub fn draft_of(library: &Library, position: usize) -> Draft {
    Draft::open(library, library.archives()[position].id).unwrap()
}

pub fn try_apply(library: &Library, draft: &Draft, change: Change) -> Result<Applied, Problem> {
    draft.apply(library, &change, &Progress::default())
}

pub fn apply(library: &Library, draft: &Draft, change: Change) -> Applied {
    try_apply(library, draft, change).unwrap()
}

pub fn key_of(library: &Library, name: &str) -> u64 {
    entry(library, name).key.unwrap()
}

pub fn replace(key: u64, source: &Arc<ClipEntry>) -> Change {
    let source = ClipSource::Clip(source.clone());
    Change::Replace { key, source }
}

pub fn add(path: &str, source: &Arc<ClipEntry>) -> Change {
    Change::Add {
        game_path: path.into(),
        source: ClipSource::Clip(source.clone()),
    }
}

pub fn content(draft: &Draft, key: u64) -> ClipContent {
    let row = draft.current.row(key).unwrap();
    draft.current.content(row).unwrap()
}

pub fn header(draft: &Draft) -> Header {
    Mtar::read(draft.bytes()).unwrap().header
}

/// Opens the bytes of `draft` as one more archive, and returns its clip with `key`.
pub fn reopen(library: &mut Library, draft: &Draft, key: u64) -> Arc<ClipEntry> {
    let name = format!("saved{}.mtar", library.archives().len());
    assert_eq!(library.add_bytes(&name, draft.bytes().clone()), []);
    let clips = &library.archives().last().unwrap().clips;
    let saved = clips.iter().find(|entry| entry.key == Some(key));
    saved.unwrap().clone()
}

/// Opens a type 1 archive that holds only `clip`, under `key`, and returns the clip's entry.
pub fn open_type_1(library: &mut Library, key: u64, clip: &ClipContent) -> Arc<ClipEntry> {
    let header = Header {
        version: crate::formats::fox::mtar::GROUND_ZEROES_VERSION,
        ..Header::default()
    };
    let packed = PackedClip::from_content(key, clip, ArchiveType::Type1, 0).unwrap();
    let bytes = mtar_write::write(&ArchiveHead::new(header, Vec::new()), &[packed]).unwrap();
    let name = format!("built{}.mtar", library.archives().len());
    assert_eq!(library.add_bytes(&name, bytes.into()), []);
    library.archives().last().unwrap().clips[0].clone()
}

/// The key and the stored bytes of each clip but that with the key `skipped`, as they lie in `data`.
pub fn other_clips(data: &[u8], skipped: u64) -> Vec<(u64, Vec<u8>)> {
    let archive = Mtar::read(data).unwrap();
    assert!(archive.is_sorted());
    let mut rows = archive.entries.clone();
    rows.retain(|row| row.entry.key != skipped);
    rows.sort_by_key(|row| row.entry.offset);
    let mut clips = Vec::new();
    for row in rows {
        let extents = archive.extents_of(&row);
        let parts = [
            &data[extents.body],
            &data[extents.points.unwrap_or_default()],
            &data[extents.events.unwrap_or_default()],
        ];
        clips.push((row.entry.key, parts.concat()));
    }
    clips
}
