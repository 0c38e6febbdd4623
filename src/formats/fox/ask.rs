//! The PES animation skeleton (`.ask`).

use binrw::{FilePtr32, binread};
use glam::Vec3;

use super::bone::StoredBone;
use super::hash::str_code32;
use crate::formats::reader::Reader;
use crate::formats::{Damage, Result, fields, limits};

/// The start of the file. The version decides where the records are.
#[binread]
struct Header {
    #[br(try_map = Spacing::of_version)]
    spacing: Spacing,
    #[br(try_map = |count: u32| limits::BONES.check(count))]
    bone_count: usize,
}

/// Where the first bone's record starts, and how far apart the records are.
struct Spacing {
    first: usize,
    stride: usize,
}

/// A bone as stored. Rotations are left out: those of a render skeleton must never enter the solve.
#[binread]
struct Record {
    #[br(temp, pad_before = 4, parse_with = fields::position)]
    name_field: u64,
    #[br(parse_with = FilePtr32::parse_with(fields::name), offset = name_field)]
    name: String,
    #[br(map = fields::optional_index::<i32>)]
    parent: Option<usize>,
    #[br(try_map = fields::sane)]
    offset: [f32; 3],
}

impl Spacing {
    fn of_version(version: u32) -> std::result::Result<Self, Damage> {
        match version {
            1 => Ok(Self {
                first: 8,
                stride: 44,
            }),
            2 => Ok(Self {
                first: 16,
                stride: 28,
            }),
            _ => Err(Damage::BadValue {
                field: "version",
                value: version,
                expected: "1 or 2",
            }),
        }
    }
}

/// Reads the bones of a whole file, and sums their offsets into positions.
pub fn read(data: &[u8]) -> Result<Vec<StoredBone>> {
    let start = Reader::new(data, 0, "skeleton");
    let header: Header = start.peek()?;
    let Spacing { first, stride } = header.spacing;

    let mut bones: Vec<StoredBone> = Vec::new();
    for index in 0..header.bone_count {
        let record: Record = start.ahead(first + index * stride, "bone").peek()?;
        let origin = match record.parent.and_then(|parent| bones.get(parent)) {
            Some(parent) => Vec3::from(parent.position),
            None => Vec3::ZERO,
        };
        bones.push(StoredBone {
            hash: str_code32(&record.name),
            name: Some(record.name),
            parent: record.parent,
            offset: record.offset,
            position: (origin + Vec3::from(record.offset)).into(),
        });
    }
    Ok(bones)
}
