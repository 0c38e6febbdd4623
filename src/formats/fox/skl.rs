//! The rest skeleton of a PES mesh (`.skl`). Clips are not made for it.

use binrw::{FilePtr32, binread};

use super::hash::str_code32;
use crate::formats::reader::Reader;
use crate::formats::{Damage, Result, fields, limits};

const RECORD_SIZE: u32 = 56;

/// The whole file. It has no magic, so the size of its records stands in for one.
#[binread]
struct Skl {
    #[br(temp, pad_before = 4)]
    bone_count: u32,
    #[br(temp, assert(record_size == RECORD_SIZE, Damage::BadValue {
        field: "record size",
        value: record_size,
        expected: "56",
    }))]
    record_size: u32,
    #[br(temp, try_calc = limits::BONES.check(bone_count))]
    checked_count: usize,
    #[br(count = checked_count)]
    bones: Vec<Record>,
}

/// A bone as stored, without its parent.
#[binread]
struct Record {
    #[br(parse_with = FilePtr32::parse_with(fields::name))]
    name: String,
    /// The last column of its matrix, which is stored by rows.
    #[br(pad_before = 4, try_map = |rows: [[f32; 4]; 3]| fields::sane(rows.map(|row| row[3])))]
    position: [f32; 3],
}

/// Where a bone of the mesh is at rest.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RestBone {
    /// The hash of its name.
    pub hash: u32,
    /// This is in model space.
    pub position: [f32; 3],
}

/// Reads a whole file.
pub fn read(data: &[u8]) -> Result<Vec<RestBone>> {
    let file: Skl = Reader::new(data, 0, "mesh skeleton").read()?;
    let bones = file.bones.iter().map(|bone| RestBone {
        hash: str_code32(&bone.name),
        position: bone.position,
    });
    Ok(bones.collect())
}
