//! Help bone drivers: rules that move a model's twist and bulge bones after the solve.

use binrw::BinRead;

use crate::formats::reader::Reader;
use crate::formats::{Result, limits};

pub const MAGIC: &[u8] = b"FRDV";

/// Bone numbers index the model's bones, not the rig's joints.
#[derive(Debug, Clone, Default, PartialEq, BinRead)]
pub struct Driver {
    pub operation: i16,
    pub bone: i16,
    pub source: i16,
    #[br(pad_before = 2)]
    pub parent: i16,
    pub reference: i16,
    #[br(pad_before = 4)]
    pub weight: f32,
    #[br(pad_before = 4)]
    pub limits: [f32; 2],
    pub axis: u32,
    pub slide_factor: f32,
    #[br(pad_before = 4)]
    pub slide_limits: [f32; 2],
    pub slide_axis: u32,
    #[br(pad_before = 8)]
    pub along: [f32; 3],
    #[br(pad_before = 4)]
    pub across: [f32; 3],
}

pub fn read(data: &[u8]) -> Result<Vec<Driver>> {
    let start = Reader::new(data, 0, "help bone list");
    let mut reader = start;
    let [_, _, count, _]: [u32; 4] = reader.read()?;
    let offsets: Vec<u32> = reader.list(limits::BONES.check(count)?, 4)?;
    offsets
        .into_iter()
        .map(|offset| start.ahead(offset, "help bone").read())
        .collect()
}
