//! A track table together with the bytes of its keys, which are the same in every kind of file and
//! so can be moved from one to another without being encoded again.

use super::keys::{self, Encoding, Flaw, Keys, MGSV_BIAS};
use super::tracks::{LOOPS, Segment, SegmentKind, TrackTable};
use crate::formats::limits::{self, Budget};
use crate::formats::{FormatError, Result};

/// Streams start on multiples of this many bytes.
pub const STREAM_ALIGNMENT: usize = 2;
/// Curves can share their bytes, but no real table has more keys than this for each byte.
const MOST_KEYS_PER_BYTE: usize = 4;

/// The curves of a clip's body, of its motion points or of a material value, with their keys.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Tracks {
    /// Whether a rig says what the units mean. If not, each is named after a bone.
    pub rig_driven: bool,
    /// Keys lie on frames 0 to this, inclusive.
    pub frames: u32,
    pub ticks_per_frame: i8,
    pub units: Vec<UnitStreams>,
}

/// The curves of one bone, or of one limb of a rig.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct UnitStreams {
    /// The hash of its name.
    pub name: u32,
    /// Any of `LOOPS`, `HERMITE` and `STATIC`.
    pub flags: u8,
    pub streams: Vec<Stream>,
}

/// The packed keys of one segment.
#[derive(Debug, Clone, PartialEq)]
pub struct Stream {
    pub kind: SegmentKind,
    /// How many bits each component of a key takes.
    pub bits: u8,
    /// They are empty if the segment has no curve.
    pub bytes: Vec<u8>,
}

impl Tracks {
    /// Copies the streams of `table` out of `data`, which must be what the table was read from.
    pub fn read(table: &TrackTable, data: &[u8]) -> Result<Self> {
        let frames = limits::FRAMES.check(table.frames)? as u32;
        let most_keys = MOST_KEYS_PER_BYTE * data.len();
        let mut budget = limits::KEYS.at_most(most_keys).budget();
        let mut units = Vec::with_capacity(table.units.len());
        for unit in &table.units {
            let mut streams = Vec::with_capacity(unit.segments.len());
            for segment in &unit.segments {
                let encoding = segment.encoding(unit.flags, frames, MGSV_BIAS);
                streams.push(Stream::read(segment, encoding, data, &mut budget)?);
            }
            units.push(UnitStreams {
                name: unit.name,
                flags: unit.flags,
                streams,
            });
        }
        Ok(Self {
            rig_driven: table.rig_driven,
            frames,
            ticks_per_frame: table.ticks_per_frame,
            units,
        })
    }

    /// The streams of all the units, in order.
    pub fn streams(&self) -> impl Iterator<Item = &Stream> {
        self.units.iter().flat_map(|unit| &unit.streams)
    }

    /// Whether the clip loops. It is the first unit that tells.
    pub fn loops(&self) -> bool {
        self.units
            .first()
            .is_some_and(|unit| unit.flags & LOOPS != 0)
    }

    /// Sets or clears the loop flag of every unit.
    pub fn set_loops(&mut self, loops: bool) {
        for unit in &mut self.units {
            if loops {
                unit.flags |= LOOPS;
            } else {
                unit.flags &= !LOOPS;
            }
        }
    }
}

impl UnitStreams {
    /// Whether the unit moves the whole character, and so is no bone.
    pub fn is_root(&self) -> bool {
        self.streams.iter().any(|stream| stream.kind.is_of_root())
    }

    pub fn has_keys(&self) -> bool {
        self.streams.iter().any(Stream::has_keys)
    }
}

impl Stream {
    /// Makes the stream of a segment that has no curve.
    pub fn empty(kind: SegmentKind) -> Self {
        Self {
            kind,
            bits: 0,
            bytes: Vec::new(),
        }
    }

    /// A stream stores no length, so its keys are decoded to find where it ends.
    fn read(
        segment: &Segment,
        encoding: Encoding,
        data: &[u8],
        budget: &mut Budget,
    ) -> Result<Self> {
        let Some(start) = segment.stream else {
            return Ok(Self::empty(segment.kind));
        };
        let keys = segment.keys(data, encoding);
        budget.spend(keys.frames.len())?;
        if let Some(flaw) = keys.flaw
            && flaw != Flaw::Overshoots
        {
            return Err(FormatError::invalid("curve", start, flaw));
        }
        let length = encoding.stream_bits(keys.frames.len()).div_ceil(8);
        let stored = data.iter().skip(start);
        let with_padding = stored.take(length.next_multiple_of(STREAM_ALIGNMENT));
        Ok(Self {
            kind: segment.kind,
            bits: segment.bits,
            bytes: with_padding.copied().collect(),
        })
    }

    pub fn has_keys(&self) -> bool {
        !self.bytes.is_empty()
    }

    /// Decodes its keys, given its unit's flags and its table's frames.
    pub fn keys(&self, unit_flags: u8, frames: u32) -> Keys {
        if !self.has_keys() {
            return Keys::default();
        }
        let segment = Segment {
            stream: None,
            index: 0,
            kind: self.kind,
            bits: self.bits,
        };
        keys::decode(&self.bytes, segment.encoding(unit_flags, frames, MGSV_BIAS))
    }
}
