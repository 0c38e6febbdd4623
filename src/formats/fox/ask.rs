//! The PES animation skeleton.

use binrw::BinRead;

use super::hash::str_code32;
use super::{LONGEST_NAME, StoredBone};
use crate::formats::reader::Reader;
use crate::formats::{Result, limits};

/// Rotations are left out: those of a render skeleton must never enter the solve.
#[derive(BinRead)]
struct Record {
    #[br(pad_before = 4)]
    name: u32,
    parent: i32,
    offset: [f32; 3],
}

pub fn read(data: &[u8]) -> Result<Vec<StoredBone>> {
    let start = Reader::new(data, 0, "skeleton");
    let [version, count]: [u32; 2] = { start }.read()?;
    let (first, stride) = match version {
        1 => (8, 44),
        2 => (16, 28),
        _ => return Err(start.invalid(format_args!("its version is {version}, not 1 or 2"))),
    };
    let mut bones: Vec<StoredBone> = Vec::new();
    for index in 0..limits::BONES.check(count)? {
        let at = start.ahead(first + index * stride, "bone");
        let record: Record = { at }.read()?;
        at.require_sane(&record.offset)?;
        let name = at
            .ahead(4 + u64::from(record.name), "bone name")
            .text(LONGEST_NAME)?;
        let parent = usize::try_from(record.parent).ok();
        let origin = parent
            .and_then(|parent| bones.get(parent))
            .map_or([0.0; 3], |parent| parent.position);
        let position = (glam::Vec3::from(origin) + glam::Vec3::from(record.offset)).into();
        bones.push(StoredBone {
            hash: str_code32(&name),
            name: Some(name),
            parent,
            offset: record.offset,
            position,
        });
    }
    Ok(bones)
}
