//! The track table. It lists units; a unit is a named group of segments; and a segment is one
//! curve, which points at its stream of keys.

use binrw::binread;

use super::keys::{self, Encoding, Keys, ValueType};
use crate::formats::reader::Reader;
use crate::formats::{Damage, Result, fields, limits};

/// The flag of a unit whose clip loops.
pub const LOOPS: u8 = 1;
/// The flag of a unit whose vector keys have tangents.
pub const HERMITE: u8 = 2;
/// The flag of a unit whose segments have one key each.
pub const STATIC: u8 = 4;

/// The curves of a clip's body, of its motion points or of a material value, without their keys.
#[derive(Debug, Clone, PartialEq)]
pub struct TrackTable {
    /// Whether a rig says what the units mean. If not, each is named after a bone.
    pub rig_driven: bool,
    /// Keys lie on frames 0 to this, inclusive.
    pub frames: u32,
    /// A second has about 300 ticks.
    pub ticks_per_frame: i8,
    pub units: Vec<Unit>,
}

/// The curves of one bone, or of one limb of a rig.
#[binread]
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Unit {
    /// The hash of its name.
    pub name: u32,
    #[br(temp)]
    segment_count: u8,
    /// Any of `LOOPS`, `HERMITE` and `STATIC`.
    #[br(pad_after = 2)]
    pub flags: u8,
    #[br(count = segment_count)]
    pub segments: Vec<Segment>,
}

/// One curve: a rotation or a vector over time.
#[binread]
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Segment {
    #[br(temp, parse_with = fields::position)]
    start: u64,
    /// Where its keys start in the data that the table was read from, if it has any.
    #[br(map = |distance| fields::link(start, distance))]
    pub stream: Option<usize>,
    /// The number by which a rig refers to it.
    #[br(try_map = |index: u16| limits::CURVES.check(index).and(Ok(index)))]
    pub index: u16,
    #[br(try_map = SegmentKind::from_field)]
    pub kind: SegmentKind,
    /// How many bits each component of a key takes.
    pub bits: u8,
}

/// What a segment's values are. The variants are in the order of their stored numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum SegmentKind {
    Rotation,
    Scalar,
    Vector2,
    Position,
    Vector4,
    RootRotation,
    RootPosition,
}

/// The start of a track table.
#[binread]
struct Header {
    #[br(temp, try_map = |count: u32| limits::CURVES.check(count))]
    unit_count: usize,
    #[br(pad_before = 4, pad_after = 2, map = |flag: u16| flag == 1)]
    rig_driven: bool,
    frames: u32,
    #[br(pad_after = 3)]
    ticks_per_frame: i8,
    /// These count from the start of the table. An offset of 0 stands for an empty unit.
    #[br(count = unit_count)]
    unit_offsets: Vec<u32>,
}

impl TrackTable {
    /// Reads the table at `offset`.
    ///
    /// The offsets of the units are followed here, and not by binrw, so that a table whose offsets
    /// all lead to one large unit is stopped early.
    pub fn read(data: &[u8], offset: usize) -> Result<Self> {
        let start = Reader::new(data, offset, "track table");
        let header: Header = start.peek()?;
        let mut budget = limits::CURVES.budget();
        let mut units = Vec::with_capacity(header.unit_offsets.len());
        for unit_offset in header.unit_offsets {
            let unit = match unit_offset {
                0 => Unit::default(),
                _ => start.ahead(unit_offset, "unit").peek()?,
            };
            budget.spend(unit.segments.len())?;
            units.push(unit);
        }
        Ok(Self {
            rig_driven: header.rig_driven,
            frames: header.frames,
            ticks_per_frame: header.ticks_per_frame,
            units,
        })
    }

    /// The segments of all the units, in order.
    pub fn segments(&self) -> impl Iterator<Item = &Segment> {
        self.units.iter().flat_map(|unit| &unit.segments)
    }

    /// Whether the clip loops. It is the first unit that tells.
    pub fn loops(&self) -> bool {
        self.units
            .first()
            .is_some_and(|unit| unit.flags & LOOPS != 0)
    }

    /// Whether clips made for one table can be read with the other.
    pub fn same_shape(&self, other: &Self) -> bool {
        let mut unit_pairs = self.units.iter().zip(&other.units);
        self.ticks_per_frame == other.ticks_per_frame
            && self.units.len() == other.units.len()
            && unit_pairs
                .all(|(own, other)| own.name == other.name && own.kinds().eq(other.kinds()))
    }
}

impl Unit {
    /// Whether the unit moves the whole character, and so is no bone.
    pub fn is_root(&self) -> bool {
        self.kinds().any(SegmentKind::is_of_root)
    }

    fn kinds(&self) -> impl Iterator<Item = SegmentKind> {
        self.segments.iter().map(|segment| segment.kind)
    }
}

impl SegmentKind {
    /// Takes the kind from the low four bits of its byte.
    fn from_field(field: u8) -> std::result::Result<Self, Damage> {
        match field & 0x0F {
            0 => Ok(Self::Rotation),
            1 => Ok(Self::Scalar),
            2 => Ok(Self::Vector2),
            3 => Ok(Self::Position),
            4 => Ok(Self::Vector4),
            5 => Ok(Self::RootRotation),
            6 => Ok(Self::RootPosition),
            unknown => Err(Damage::BadValue {
                field: "segment type",
                value: unknown.into(),
                expected: "0 to 6",
            }),
        }
    }

    /// Whether only the root has segments of this kind.
    pub fn is_of_root(self) -> bool {
        matches!(self, Self::RootRotation | Self::RootPosition)
    }

    /// How a key of this kind is packed.
    pub fn value_type(self) -> ValueType {
        match self {
            Self::Rotation | Self::RootRotation => ValueType::Rotation,
            Self::Scalar => ValueType::Vector(1),
            Self::Vector2 => ValueType::Vector(2),
            Self::Position | Self::RootPosition => ValueType::Vector(3),
            Self::Vector4 => ValueType::Vector(4),
        }
    }
}

impl Segment {
    /// How its keys are stored, given its unit's flags, its table's frames and the game's bias.
    pub fn encoding(&self, unit_flags: u8, frames: u32, bias: u32) -> Encoding {
        let value = self.kind.value_type();
        let is_static = unit_flags & STATIC != 0;
        Encoding {
            value,
            bits: self.bits.into(),
            last_frame: if is_static { 0 } else { frames },
            hermite: unit_flags & HERMITE != 0 && !is_static && value != ValueType::Rotation,
            bias,
        }
    }

    /// Decodes its keys from `data`, which must be what the table was read from.
    pub fn keys(&self, data: &[u8], encoding: Encoding) -> Keys {
        let Some(start) = self.stream else {
            return Keys::default();
        };
        keys::decode(data.get(start..).unwrap_or_default(), encoding)
    }
}
