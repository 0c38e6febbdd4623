//! Writes archives from clips as they are stored, so that all the clips of an archive give back that archive.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::Cursor;

use binrw::BinWrite;

use super::mtar::{Entry, EntryTail, Header, Mtar, slice};
use crate::formats::{FormatError, Result, limits};

/// A body with its motion points, or an event set, and the padding after it, which can hold junk.
#[derive(Debug, Clone)]
pub struct Piece<'a> {
    /// Pieces are written in this order, and once: the number of their source, and their offset in it.
    pub place: (usize, usize),
    pub bytes: Cow<'a, [u8]>,
}

#[derive(Debug, Clone)]
pub struct PackedClip<'a> {
    pub entry: Entry,
    pub tail: EntryTail,
    pub body: Piece<'a>,
    pub events: Option<Piece<'a>>,
}

/// What stands around the clip table.
#[derive(Debug, Clone)]
pub struct Frame {
    pub header: Header,
    /// Everything between the table and the first clip.
    pub shared: Vec<u8>,
}

impl Frame {
    pub fn of(archive: &Mtar, data: &[u8]) -> Result<Self> {
        let start = archive.header.table_end();
        let shared = slice(data, &(start..archive.boundary_from(start)), "common info")?.to_vec();
        let common_info = (archive.header.common_info as usize)
            .checked_sub(start)
            .filter(|offset| *offset < shared.len());
        Ok(match (&archive.layout, common_info) {
            (Some(layout), None) => Self::new(archive.header.clone(), layout.node_bytes().concat()),
            _ => Self {
                header: archive.header.clone(),
                shared,
            },
        })
    }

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
}

impl<'a> PackedClip<'a> {
    pub fn from_archive(
        archive: &Mtar,
        data: &'a [u8],
        index: usize,
        source: usize,
    ) -> Result<Self> {
        let stored = archive
            .entries
            .get(index)
            .ok_or_else(|| FormatError::invalid("clip table", 0, "it lacks the clip"))?;
        let extents = archive.extents_of(stored);
        let end = extents
            .points
            .map_or(extents.body.end, |points| points.end.max(extents.body.end));
        let piece = |range: std::ops::Range<usize>, what: &'static str| -> Result<Piece<'a>> {
            Ok(Piece {
                place: (source, range.start),
                bytes: slice(data, &range, what)?.into(),
            })
        };
        Ok(Self {
            entry: stored.0,
            tail: stored.1,
            body: piece(extents.body.start..archive.boundary_from(end), "clip")?,
            events: extents
                .events
                .map(|range| piece(range, "event set"))
                .transpose()?,
        })
    }

    pub fn into_owned(self) -> PackedClip<'static> {
        let own = |piece: Piece| Piece {
            place: piece.place,
            bytes: piece.bytes.into_owned().into(),
        };
        PackedClip {
            entry: self.entry,
            tail: self.tail,
            body: own(self.body),
            events: self.events.map(own),
        }
    }

    /// `parts` are the body, the motion points and the events; the last two may be empty.
    pub fn from_parts(key: u64, parts: [&[u8]; 3], type_2: bool, source: usize) -> Result<Self> {
        let padded = |bytes: &[u8]| {
            [
                bytes,
                &vec![0; bytes.len().next_multiple_of(16) - bytes.len()],
            ]
            .concat()
        };
        let [body, points, events] = parts.map(padded);
        let sixteens = |bytes: &[u8]| {
            limits::FILE_BYTES
                .at_most(0xFFFF * 16)
                .check(bytes.len())
                .map(|size| size as u32 / 16)
        };
        let size = match (type_2, points.is_empty()) {
            (false, _) => parts[0].len() as u32,
            (true, true) => sixteens(&body)?,
            (true, false) => sixteens(&body)? << 16 | sixteens(&body)?,
        };
        Ok(Self {
            entry: Entry {
                key,
                offset: 0,
                size,
            },
            tail: EntryTail {
                points_size: sixteens(&points)? as u16,
                ..EntryTail::default()
            },
            body: Piece {
                place: (source, 0),
                bytes: [body, points].concat().into(),
            },
            events: (!events.is_empty()).then(|| Piece {
                place: (usize::MAX, 16 * source),
                bytes: events.into(),
            }),
        })
    }
}

/// An archive of clips from several sources, laid out as retail ones are: the table sorted by key, then the bodies,
/// then the event sets, each on a multiple of 16 bytes.
pub fn write_merged(frame: &Frame, mut clips: Vec<PackedClip>) -> Result<Vec<u8>> {
    let source_count = clips
        .iter()
        .map(|clip| clip.body.place.0 + 1)
        .max()
        .unwrap_or(0);
    for clip in &mut clips {
        // A piece keeps the alignment of its place, and multiplying keeps their order.
        let (source, offset) = clip.body.place;
        clip.body.place = (source, 16 * offset);
        if let Some(events) = &mut clip.events {
            events.place = (source_count + source, 16 * events.place.1);
        }
    }
    clips.sort_by_key(|clip| clip.entry.key);
    let mut bytes = write(frame, &clips)?;
    bytes.resize(bytes.len().next_multiple_of(16), 0);
    Ok(bytes)
}

/// An archive whose table lists `clips` in the order given.
pub fn write(frame: &Frame, clips: &[PackedClip]) -> Result<Vec<u8>> {
    let mut header = Header {
        clip_count: clips.len() as u32,
        ..frame.header.clone()
    };
    if header.is_type_2() {
        header.common_info =
            (header.common_info as usize + header.table_end() - frame.header.table_end()) as u32;
    }
    let mut bytes = vec![0; header.table_end()];
    bytes.extend(&frame.shared);

    let mut pieces: Vec<&Piece> = clips
        .iter()
        .flat_map(|clip| std::iter::once(&clip.body).chain(&clip.events))
        .collect();
    pieces.sort_by_key(|piece| (piece.place, std::cmp::Reverse(piece.bytes.len())));
    pieces.dedup_by_key(|piece| piece.place);
    let mut offsets = BTreeMap::new();
    for piece in pieces {
        // A piece keeps the alignment it had.
        bytes.resize(
            bytes.len() + piece.place.1.wrapping_sub(bytes.len()) % 16,
            0,
        );
        offsets.insert(piece.place, limits::FILE_BYTES.check(bytes.len())? as u32);
        bytes.extend_from_slice(&piece.bytes);
    }

    let offset = |piece: &Piece| offsets.get(&piece.place).copied().unwrap_or(0);
    let mut out = Cursor::new(&mut bytes);
    let written = header.write_le(&mut out).and_then(|()| {
        clips.iter().try_for_each(|clip| {
            Entry {
                offset: offset(&clip.body),
                ..clip.entry
            }
            .write_le(&mut out)?;
            let tail = EntryTail {
                events: clip.events.as_ref().map_or(0, offset),
                ..clip.tail
            };
            if header.is_type_2() {
                tail.write_le(&mut out)
            } else {
                Ok(())
            }
        })
    });
    written.map_err(|error| FormatError::invalid("clip table", 0, error))?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::families::DEMO_ARCHIVE;
    use crate::fixtures::seeded;

    fn repack(data: &[u8], chosen: impl IntoIterator<Item = usize>) -> Vec<u8> {
        let archive = Mtar::read(data).unwrap();
        let clips: Vec<_> = chosen
            .into_iter()
            .map(|index| PackedClip::from_archive(&archive, data, index, 0).unwrap())
            .collect();
        write(&Frame::of(&archive, data).unwrap(), &clips).unwrap()
    }

    fn parts(data: &[u8]) -> Vec<Vec<Vec<u8>>> {
        let archive = Mtar::read(data).unwrap();
        let ranges = archive
            .extents()
            .map(|clip| [Some(clip.body), clip.points, clip.events]);
        ranges
            .map(|ranges| {
                ranges
                    .into_iter()
                    .flatten()
                    .map(|range| data[range].to_vec())
                    .collect()
            })
            .collect()
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn any_selection_keeps_its_clips(chosen in prop::sample::subsequence((0..6).collect::<Vec<usize>>(), 0..=6)) {
            let all = parts(DEMO_ARCHIVE);
            let subset = repack(DEMO_ARCHIVE, chosen.clone());
            prop_assert_eq!(parts(&subset), chosen.iter().map(|index| all[*index].clone()).collect::<Vec<_>>());
            prop_assert_eq!(repack(&subset, 0..chosen.len()), subset);
        }

        #[test]
        fn junk_in_the_padding_survives(bodies in prop::collection::vec(prop::collection::vec(any::<u8>(), 1..70), 1..6)) {
            let pack = |(index, body): (usize, &Vec<u8>)| {
                let mut clip = PackedClip::from_parts(index as u64, [body, &[], &[]], false, bodies.len() - index).unwrap();
                clip.body.bytes.to_mut()[body.len()..].fill(0xA7);
                clip
            };
            let clips: Vec<_> = bodies.iter().enumerate().map(pack).collect();
            let data = write(&Frame::new(Header::default(), Vec::new()), &clips).unwrap();
            prop_assert_eq!(parts(&data).concat(), bodies.clone());
            prop_assert_eq!(repack(&data, 0..bodies.len()), data);
        }
    }
}
