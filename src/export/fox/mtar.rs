//! A Fox archive of the chosen clips, as they are stored. All the clips of one archive give back
//! that archive, byte for byte.

use std::collections::{HashMap, HashSet};
use std::io::Write;

use super::original::{OriginalClip, is_fox_clip};
use crate::catalog::{ArchiveId, ClipEntry};
use crate::export::exporter::{Exporter, Item};
use crate::export::outcome::Outcome;
use crate::formats::fox::clip_name;
use crate::formats::fox::hash::KeyScheme;
use crate::formats::fox::header::{self, ArchiveKind};
use crate::formats::fox::layout::{Layout, Parts};
use crate::formats::fox::mtar::Header;
use crate::formats::fox::mtar_write::{self, ArchiveHead, ArchiveType, PackedClip};
use crate::formats::limits;
use crate::storage::Bytes;

/// Gathers clips, and writes them as one archive. The clips come from sources, which are numbered
/// as they turn up: each archive is a source, and so is each loose clip.
#[derive(Default)]
pub struct Packer {
    /// The header and the shared data, which suit every source so far.
    head: Option<ArchiveHead>,
    kind: ArchiveKind,
    layout: Option<Layout>,
    source_count: usize,
    source_of_archive: HashMap<ArchiveId, usize>,
    source_of_key: HashMap<u64, usize>,
    clips: Vec<ChosenClip>,
    byte_count: usize,
    /// The most motion points that any of the clips has.
    most_points: u16,
    /// The archive of the latest clip. The next is most likely from the same one.
    last_read: Option<ReadArchive>,
}

struct ReadArchive {
    id: ArchiveId,
    bytes: Bytes,
}

struct ChosenClip {
    /// Its position in the table that it came from.
    position: usize,
    packed: PackedClip<'static>,
}

/// A clip that is ready for an archive, and the head of an archive that would suit it.
struct Packed {
    clip: PackedClip<'static>,
    head: ArchiveHead,
}

impl Exporter for Packer {
    fn add(&mut self, item: &mut Item, _: &mut dyn Write) -> Outcome<()> {
        let entry = item.content.require_clip(item.job)?;
        if !is_fox_clip(entry) {
            return Err("only Fox Engine clips can go into a .mtar".into());
        }
        let stored = OriginalClip::read(item.job.library, entry)?;
        let source = match self.source_of_archive.get(&entry.id.archive) {
            Some(source) => *source,
            None => self.source_count,
        };
        let is_new_source = source == self.source_count;
        let packed = self.pack(&stored, source)?;
        let key = packed.clip.entry.key;

        if is_new_source && !self.accepts(&stored) {
            let message = "it has another track layout, or is from another game, than the first \
                           clip, so they cannot share an archive";
            return Err(message.into());
        }
        if let Some(other_source) = self.source_of_key.get(&key)
            && *other_source != source
        {
            return Err("a clip with the same key is already in the archive".into());
        }
        self.byte_count = limits::FILE_BYTES.check(self.byte_count + stored.byte_count())?;

        if is_new_source {
            self.add_source(&stored, packed.head);
        }
        self.source_of_key.insert(key, source);
        self.most_points = self.most_points.max(stored.point_count());
        self.clips.push(ChosenClip {
            position: entry.index,
            packed: packed.clip,
        });
        Ok(())
    }

    fn finish(mut self: Box<Self>, file: &mut dyn Write) -> Outcome<()> {
        let mut head = self.head.ok_or("there is no clip to write")?;
        header::raise_point_count(&mut head.header, self.most_points);
        self.clips.sort_by_key(|clip| clip.position);
        let mut clips: Vec<PackedClip> = self.clips.into_iter().map(|clip| clip.packed).collect();
        let bytes = if self.source_count == 1 {
            mtar_write::write(&head, &clips)?
        } else {
            // The game finds a clip by binary search, so it would only ever play one of two with
            // the same key.
            let mut keys = HashSet::new();
            clips.retain(|clip| keys.insert(clip.entry.key));
            mtar_write::write_merged(&head, clips)?
        };
        Ok(file.write_all(&bytes)?)
    }
}

impl Packer {
    fn pack(&mut self, clip: &OriginalClip, source: usize) -> Outcome<Packed> {
        let Some(archive) = &clip.stored.table else {
            return pack_loose(clip, source);
        };
        let data = self.archive_bytes(clip.entry)?;
        Ok(Packed {
            clip: PackedClip::from_archive(archive, &data, clip.entry.index, source)?.into_owned(),
            head: ArchiveHead::of(archive, &data)?,
        })
    }

    /// Reads the archive that holds `entry`, once for a whole run of its clips.
    fn archive_bytes(&mut self, entry: &ClipEntry) -> Outcome<Bytes> {
        let id = entry.id.archive;
        if let Some(last) = &self.last_read
            && last.id == id
        {
            return Ok(last.bytes.clone());
        }
        let bytes = entry.source.read()?;
        self.last_read = Some(ReadArchive {
            id,
            bytes: bytes.clone(),
        });
        Ok(bytes)
    }

    /// Whether `clip` can share an archive with the clips so far.
    fn accepts(&self, clip: &OriginalClip) -> bool {
        if let Some(own) = &self.layout
            && let Some(other) = clip.stored.layout()
            && !own.table.same_shape(&other.table)
        {
            return false;
        }
        self.kind.agrees_with(clip.kind())
    }

    /// Numbers the source of `clip`, and makes the head suit it too.
    fn add_source(&mut self, clip: &OriginalClip, source_head: ArchiveHead) {
        if clip.stored.table.is_some() {
            self.source_of_archive
                .insert(clip.entry.id.archive, self.source_count);
        }
        self.source_count += 1;
        self.kind.learn_from(clip.kind());

        let Some(head) = self.head.take() else {
            self.head = Some(source_head);
            self.layout = clip.stored.layout().cloned();
            return;
        };
        let mut header = head.header;
        header::raise_track_counts(&mut header, &source_head.header);
        let source_points = source_head.header.most_motion_points;
        header.most_motion_points = header.most_motion_points.max(source_points);
        if let Some(own) = &mut self.layout
            && let Some(other) = clip.stored.layout()
        {
            own.adopt_points(&other.point_parents);
        }
        self.head = Some(new_head(header, self.layout.as_ref()));
    }
}

fn new_head(header: Header, layout: Option<&Layout>) -> ArchiveHead {
    match layout {
        Some(layout) => ArchiveHead::new(header, layout.node_bytes().concat()),
        None => ArchiveHead::new(header, Vec::new()),
    }
}

/// Packs a clip that is a file of its own, and makes up the head of an archive for it.
fn pack_loose(clip: &OriginalClip, source: usize) -> Outcome<Packed> {
    let mut header = clip.header()?;
    let key = loose_key(clip).ok_or(
        "its key is not known. Open it inside the folder that MtarTool made, or from its archive",
    )?;
    header.version = header::version_of(KeyScheme::of(key));
    let stored = &clip.stored;
    let parts = Parts {
        body: &stored.body,
        points: &stored.points,
        events: &stored.events,
    };
    let archive_type = match stored.layout() {
        Some(_) => ArchiveType::Type2,
        None => ArchiveType::Type1,
    };
    Ok(Packed {
        clip: PackedClip::from_parts(key, parts, archive_type, source)?,
        head: new_head(header, clip.stored.layout()),
    })
}

/// PES makes a key from the file's name alone, so such a clip has one wherever it lies.
fn loose_key(clip: &OriginalClip) -> Option<u64> {
    if clip.entry.key.is_none() && clip.kind().is_pes == Some(true) {
        return clip_name::key(clip.entry.source.stem(), KeyScheme::Pes);
    }
    clip.entry.key
}
