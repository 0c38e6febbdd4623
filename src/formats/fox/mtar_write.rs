//! Writes archives from clips as they are stored, so that all the clips of an archive give back
//! that archive.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use super::clip_content::ClipContent;
use super::layout::Parts;
use super::mtar::{BLOCK_SIZE, ClipTable, Entry, EntryTail, Header, Mtar, Row, slice};
use super::{gani_write, tracks_write};
use crate::formats::writer::{pad, to_bytes};
use crate::formats::{Damage, FormatError, Result, limits};

/// Where a piece came from. Pieces are written in the order of their origins, and once for each.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Origin {
    /// The number of the archive or loose clip.
    source: usize,
    /// The piece is written as far past a multiple of 16 as this is.
    offset: usize,
    /// Whether the piece was put in by an edit. It then follows any old piece of the same offset.
    is_new: bool,
}

/// A body with its motion points, or an event set. It includes the padding after it, which can hold
/// junk.
#[derive(Debug, Clone)]
pub struct Piece<'a> {
    origin: Origin,
    pub bytes: Cow<'a, [u8]>,
}

/// A clip that is ready to go into an archive. The offsets in its entry are set on writing.
#[derive(Debug, Clone)]
pub struct PackedClip<'a> {
    pub entry: Entry,
    pub tail: EntryTail,
    pub body: Piece<'a>,
    pub events: Option<Piece<'a>>,
}

/// How the archive that a loose clip is packed for stores its clips.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ArchiveType {
    /// Each clip is self-contained.
    Type1,
    /// The clips are headerless, and share a layout.
    Type2,
}

/// The parts of an archive that belong to no clip.
#[derive(Debug, Clone)]
pub struct ArchiveHead {
    pub header: Header,
    /// Everything between the table and the first clip.
    pub shared: Vec<u8>,
}

impl ArchiveHead {
    /// Copies the head of `archive`, whose bytes are `data`.
    pub fn of(archive: &Mtar, data: &[u8]) -> Result<Self> {
        let header = archive.header.clone();
        let table_end = header.table_end();
        let shared_range = table_end..archive.boundary_from(table_end);
        let shared = slice(data, &shared_range, "common info")?.to_vec();
        if let Some(layout) = &archive.layout
            && !shared_range.contains(&(header.common_info as usize))
        {
            // The common info lies among or after the clips, so it is written anew before them.
            return Ok(Self::new(header, layout.node_bytes().concat()));
        }
        Ok(Self { header, shared })
    }

    /// Makes a head with `common_info` straight after the table. In type 1, that is empty.
    pub fn new(mut header: Header, common_info: Vec<u8>) -> Self {
        header.common_info = if header.is_type_2() {
            header.table_end() as u32
        } else {
            0
        };
        Self {
            header,
            shared: common_info,
        }
    }

    /// The header for a table of `clip_count` rows, which moves the common info along.
    fn header_for(&self, clip_count: usize) -> Header {
        let mut header = self.header.clone();
        header.clip_count = clip_count as u32;
        if header.is_type_2() {
            let common_info = self.header.common_info as usize;
            header.common_info =
                (common_info + header.table_end() - self.header.table_end()) as u32;
        }
        header
    }
}

impl<'a> Piece<'a> {
    fn borrow(
        data: &'a [u8],
        range: Range<usize>,
        source: usize,
        what: &'static str,
    ) -> Result<Self> {
        Ok(Self {
            origin: Origin {
                source,
                offset: range.start,
                is_new: false,
            },
            bytes: slice(data, &range, what)?.into(),
        })
    }

    fn into_owned(self) -> Piece<'static> {
        Piece {
            origin: self.origin,
            bytes: self.bytes.into_owned().into(),
        }
    }
}

impl<'a> PackedClip<'a> {
    /// Borrows clip `index` of `archive`, whose bytes are `data`. `source` is a number that only
    /// the clips of this archive have.
    pub fn from_archive(
        archive: &Mtar,
        data: &'a [u8],
        index: usize,
        source: usize,
    ) -> Result<Self> {
        let Some(row) = archive.entries.get(index) else {
            return Err(FormatError::Invalid {
                what: "clip table",
                offset: 0,
                damage: Damage::BadIndex {
                    item: "clip",
                    index,
                    count: archive.entries.len(),
                },
            });
        };
        let extents = archive.extents_of(row);
        let points = extents.points.unwrap_or_default();
        let padded_end = archive.boundary_from(extents.body.end.max(points.end));
        let body = Piece::borrow(data, extents.body.start..padded_end, source, "clip")?;
        let events = match extents.events {
            Some(range) => Some(Piece::borrow(data, range, source, "event set")?),
            None => None,
        };
        Ok(Self {
            entry: row.entry,
            tail: row.tail,
            body,
            events,
        })
    }

    /// Packs a loose clip, whose number `source` no other clip has.
    pub fn from_parts(
        key: u64,
        parts: Parts,
        archive_type: ArchiveType,
        source: usize,
    ) -> Result<Self> {
        let Parts {
            body,
            points,
            events,
        } = parts;
        let size = if archive_type == ArchiveType::Type1 {
            body.len() as u32
        } else if points.is_empty() {
            u32::from(block_count(body)?)
        } else {
            // The motion points start where the body ends.
            let blocks = u32::from(block_count(body)?);
            blocks << 16 | blocks
        };
        let events = if events.is_empty() {
            None
        } else {
            // This origin comes after that of every body, and keeps the event sets in order.
            let origin = Origin {
                source: usize::MAX,
                offset: BLOCK_SIZE * source,
                is_new: false,
            };
            Some(Piece {
                origin,
                bytes: padded(events).into(),
            })
        };
        Ok(Self {
            entry: Entry {
                key,
                offset: 0,
                size,
            },
            tail: EntryTail {
                points_size: block_count(points)?,
                ..EntryTail::default()
            },
            body: Piece {
                origin: Origin {
                    source,
                    offset: 0,
                    is_new: false,
                },
                bytes: [padded(body), padded(points)].concat().into(),
            },
            events,
        })
    }

    /// Writes a clip that has been taken apart. Type 2 has no place for its shaders.
    pub fn from_content(
        key: u64,
        content: &ClipContent,
        archive_type: ArchiveType,
        source: usize,
    ) -> Result<Self> {
        if archive_type == ArchiveType::Type1 {
            let parts = Parts {
                body: &gani_write::write(content)?,
                ..Parts::default()
            };
            return Self::from_parts(key, parts, archive_type, source);
        }
        let points = match content.point_tracks() {
            Some(tracks) => tracks_write::table(&tracks),
            None => Vec::new(),
        };
        let parts = Parts {
            body: &tracks_write::headerless_body(&content.body, &content.parameters),
            points: &points,
            events: &content.event_bytes()?,
        };
        Self::from_parts(key, parts, archive_type, source)
    }

    /// Has its body and its event set written among the clips of the archive numbered `source`,
    /// straight after whatever starts at those offsets there.
    pub fn place_at(&mut self, source: usize, body_offset: usize, events_offset: usize) {
        let origin = |offset: usize| Origin {
            source,
            offset: offset.next_multiple_of(BLOCK_SIZE),
            is_new: true,
        };
        self.body.origin = origin(body_offset);
        if let Some(events) = &mut self.events {
            events.origin = origin(events_offset);
        }
    }

    /// Copies what the clip borrows.
    pub fn into_owned(self) -> PackedClip<'static> {
        PackedClip {
            entry: self.entry,
            tail: self.tail,
            body: self.body.into_owned(),
            events: self.events.map(Piece::into_owned),
        }
    }
}

/// Copies `bytes`, with zeros up to a whole number of blocks.
fn padded(bytes: &[u8]) -> Vec<u8> {
    let mut padded = bytes.to_vec();
    pad(&mut padded, BLOCK_SIZE);
    padded
}

/// How many blocks `bytes` take, if an entry can state that many.
fn block_count(bytes: &[u8]) -> Result<u16> {
    let limit = limits::FILE_BYTES.at_most(usize::from(u16::MAX) * BLOCK_SIZE);
    let size = limit.check(bytes.len().next_multiple_of(BLOCK_SIZE))?;
    Ok((size / BLOCK_SIZE) as u16)
}

/// Writes an archive of clips from several sources, laid out as retail ones are: the table sorted
/// by key, then the bodies, then the event sets, each on a multiple of 16 bytes.
pub fn write_merged(head: &ArchiveHead, mut clips: Vec<PackedClip>) -> Result<Vec<u8>> {
    let sources = clips.iter().map(|clip| clip.body.origin.source);
    let source_count = sources.max().unwrap_or(0) + 1;
    for clip in &mut clips {
        // Multiplying the offsets aligns the pieces, and keeps their order.
        clip.body.origin.offset *= BLOCK_SIZE;
        if let Some(events) = &mut clip.events {
            events.origin.offset *= BLOCK_SIZE;
            events.origin.source = source_count + clip.body.origin.source;
        }
    }
    clips.sort_by_key(|clip| clip.entry.key);
    let mut bytes = write(head, &clips)?;
    pad(&mut bytes, BLOCK_SIZE);
    Ok(bytes)
}

/// Writes an archive whose table lists `clips` in the order given.
#[expect(
    clippy::indexing_slicing,
    reason = "room is made for the table, and every piece is given an offset"
)]
pub fn write(head: &ArchiveHead, clips: &[PackedClip]) -> Result<Vec<u8>> {
    let header = head.header_for(clips.len());
    let table_end = header.table_end();
    let mut bytes = vec![0; table_end];
    bytes.extend(&head.shared);
    let offsets = append_pieces(&mut bytes, clips)?;

    let mut rows = Vec::with_capacity(clips.len());
    for clip in clips {
        let mut row = Row {
            entry: clip.entry,
            tail: clip.tail,
        };
        row.entry.offset = offsets[&clip.body.origin];
        row.tail.events = match &clip.events {
            Some(events) => offsets[&events.origin],
            None => 0,
        };
        rows.push(row);
    }
    bytes[..table_end].copy_from_slice(&to_bytes(&ClipTable { header, rows }));
    Ok(bytes)
}

/// Adds the pieces of `clips` to the end of `bytes`, and returns where each went.
fn append_pieces(bytes: &mut Vec<u8>, clips: &[PackedClip]) -> Result<BTreeMap<Origin, u32>> {
    let mut pieces = Vec::new();
    for clip in clips {
        pieces.push(&clip.body);
        if let Some(events) = &clip.events {
            pieces.push(events);
        }
    }
    // Where clips share an origin, the longest piece holds the others.
    pieces.sort_by_key(|piece| (piece.origin, Reverse(piece.bytes.len())));
    pieces.dedup_by_key(|piece| piece.origin);

    let mut offsets = BTreeMap::new();
    for piece in pieces {
        while bytes.len() % BLOCK_SIZE != piece.origin.offset % BLOCK_SIZE {
            bytes.push(0);
        }
        let offset = limits::FILE_BYTES.check(bytes.len())?;
        offsets.insert(piece.origin, offset as u32);
        bytes.extend_from_slice(&piece.bytes);
    }
    Ok(offsets)
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::subsequence;

    use super::*;
    use crate::families::DEMO_ARCHIVE;
    use crate::fixtures::seeded;

    fn repack(data: &[u8], chosen: impl IntoIterator<Item = usize>) -> Vec<u8> {
        let archive = Mtar::read(data).unwrap();
        let mut clips = Vec::new();
        for index in chosen {
            clips.push(PackedClip::from_archive(&archive, data, index, 0).unwrap());
        }
        write(&ArchiveHead::of(&archive, data).unwrap(), &clips).unwrap()
    }

    /// The bytes of each part of each clip.
    fn parts(data: &[u8]) -> Vec<Vec<&[u8]>> {
        let mut clips = Vec::new();
        for extents in Mtar::read(data).unwrap().extents() {
            let mut parts = vec![&data[extents.body]];
            if let Some(points) = extents.points {
                parts.push(&data[points]);
            }
            if let Some(events) = extents.events {
                parts.push(&data[events]);
            }
            clips.push(parts);
        }
        clips
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn any_selection_keeps_its_clips(chosen in subsequence(Vec::from_iter(0..6usize), 0..=6)) {
            let all = parts(DEMO_ARCHIVE);
            let expected: Vec<_> = chosen.iter().map(|index| all[*index].clone()).collect();
            let subset = repack(DEMO_ARCHIVE, chosen.clone());
            prop_assert_eq!(parts(&subset), expected);
            prop_assert_eq!(repack(&subset, 0..chosen.len()), subset);
        }

        #[test]
        fn junk_in_the_padding_survives(bodies in vec(vec(any::<u8>(), 1..70), 1..6)) {
            let mut clips = Vec::new();
            for (index, body) in bodies.iter().enumerate() {
                // The bodies lie in the opposite order to the table.
                let source = bodies.len() - index;
                let key = index as u64;
                let loose = Parts { body, ..Parts::default() };
                let mut clip = PackedClip::from_parts(key, loose, ArchiveType::Type1, source)?;
                clip.body.bytes.to_mut()[body.len()..].fill(0xA7);
                clips.push(clip);
            }
            let data = write(&ArchiveHead::new(Header::default(), Vec::new()), &clips)?;
            prop_assert_eq!(parts(&data).concat(), bodies.clone());
            prop_assert_eq!(repack(&data, 0..bodies.len()), data);
        }
    }
}
