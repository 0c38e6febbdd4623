//! The track table: units, each a named group of segments, each of which points at a key stream.

use binrw::BinRead;

use super::keys::{self, Encoding, Keys, ValueType};
use crate::formats::reader::Reader;
use crate::formats::{Result, limits};

pub const LOOPS: u8 = 1;
pub const HERMITE: u8 = 2;
pub const STATIC: u8 = 4;

#[derive(Debug, Clone, PartialEq)]
pub struct TrackTable {
    pub rig_driven: bool,
    /// Keys lie on frames 0 to this, inclusive.
    pub frames: u32,
    pub ticks_per_frame: i8,
    pub units: Vec<Unit>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Unit {
    pub name: u32,
    pub flags: u8,
    pub segments: Vec<Segment>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Segment {
    /// The number by which a rig refers to it.
    pub index: u16,
    pub kind: SegmentKind,
    pub bits: u8,
    /// Where its keys start in the data that the table was read from.
    pub stream: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, BinRead)]
#[br(repr = u8)]
pub enum SegmentKind {
    Rotation,
    Scalar,
    Vector2,
    Position,
    Vector4,
    RootRotation,
    RootPosition,
}

#[derive(BinRead)]
struct Header {
    unit_count: u32,
    #[br(pad_before = 4, pad_after = 2)]
    rig_driven: u16,
    frames: u32,
    #[br(pad_after = 3)]
    ticks_per_frame: i8,
}

#[derive(BinRead)]
struct UnitRecord {
    name: u32,
    segment_count: u8,
    #[br(pad_after = 2)]
    flags: u8,
}

#[derive(BinRead)]
struct SegmentRecord {
    stream: i32,
    index: u16,
    kind: u8,
    bits: u8,
}

impl TrackTable {
    pub fn read(data: &[u8], offset: usize) -> Result<Self> {
        let start = Reader::new(data, offset, "track table");
        let mut reader = start;
        let header: Header = reader.read()?;
        let mut budget = limits::CURVES.budget();
        let mut units = Vec::new();
        for offset in reader.list::<u32>(limits::CURVES.check(header.unit_count)?, 4)? {
            let unit = if offset == 0 {
                Unit::default()
            } else {
                Unit::read(start.ahead(offset, "unit"))?
            };
            budget.spend(unit.segments.len())?;
            units.push(unit);
        }
        Ok(Self {
            rig_driven: header.rig_driven == 1,
            frames: header.frames,
            ticks_per_frame: header.ticks_per_frame,
            units,
        })
    }

    pub fn segments(&self) -> impl Iterator<Item = &Segment> {
        self.units.iter().flat_map(|unit| &unit.segments)
    }

    pub fn loops(&self) -> bool {
        self.units
            .first()
            .is_some_and(|unit| unit.flags & LOOPS != 0)
    }

    /// Whether clips made for one table can be read with the other.
    pub fn same_shape(&self, other: &Self) -> bool {
        let units = |table: &Self| {
            table
                .units
                .iter()
                .map(|unit| (unit.name, unit.segments.len()))
                .collect::<Vec<_>>()
        };
        let kinds = |table: &Self| {
            table
                .segments()
                .map(|segment| segment.kind)
                .collect::<Vec<_>>()
        };
        units(self) == units(other)
            && kinds(self) == kinds(other)
            && self.ticks_per_frame == other.ticks_per_frame
    }
}

impl Unit {
    fn read(mut reader: Reader) -> Result<Self> {
        let record: UnitRecord = reader.read()?;
        let segments = (0..record.segment_count).map(|_| {
            let start = reader.ahead(0, "segment");
            let SegmentRecord {
                stream,
                index,
                kind,
                bits,
            } = reader.read()?;
            let kind = Reader::new(&[kind & 15], 0, "")
                .read()
                .map_err(|_| start.invalid(format_args!("its type is {}", kind & 15)))?;
            limits::CURVES.check(index)?;
            Ok(Segment {
                index,
                kind,
                bits,
                stream: (stream != 0).then(|| start.ahead(stream, "key stream").offset),
            })
        });
        Ok(Self {
            name: record.name,
            flags: record.flags,
            segments: segments.collect::<Result<_>>()?,
        })
    }

    pub fn is_root(&self) -> bool {
        self.segments.iter().any(|segment| {
            matches!(
                segment.kind,
                SegmentKind::RootRotation | SegmentKind::RootPosition
            )
        })
    }
}

impl SegmentKind {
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
    pub fn encoding(&self, unit_flags: u8, frames: u32, bias: u32) -> Encoding {
        let value = self.kind.value_type();
        Encoding {
            value,
            bits: self.bits.into(),
            last_frame: if unit_flags & STATIC == 0 { frames } else { 0 },
            hermite: unit_flags & (HERMITE | STATIC) == HERMITE && value != ValueType::Rotation,
            bias,
        }
    }

    pub fn keys(&self, data: &[u8], encoding: Encoding) -> Keys {
        self.stream.map_or_else(Keys::default, |start| {
            keys::decode(data.get(start..).unwrap_or_default(), encoding)
        })
    }
}
