//! Help bone drivers (`.frdv`): rules that move a model's twist and bulge bones after the solve.

use std::io::SeekFrom;

use binrw::file_ptr::parse_from_iter;
use binrw::{BinRead, binread};

use crate::formats::reader::Reader;
use crate::formats::{Result, limits};

pub const MAGIC: &[u8] = b"FRDV";

/// The rule for one help bone, unchecked. Bone numbers index the model's bones, not the rig's
/// joints.
#[derive(Debug, Clone, Default, PartialEq, BinRead)]
pub struct Driver {
    /// Which rule it is. That decides which of the numbers below count.
    pub operation: i16,
    /// The bone that is moved.
    pub bone: i16,
    /// The bone whose rotation is followed.
    pub source: i16,
    #[br(pad_before = 2)]
    pub parent: i16,
    /// The bone that the source's rotation is measured against, or -1.
    pub reference: i16,
    #[br(pad_before = 4)]
    pub weight: f32,
    /// The least and the most that the rule may give.
    #[br(pad_before = 4)]
    pub limits: [f32; 2],
    /// The axis that the rule acts on: 0 is x, 1 is y and 2 is z.
    pub axis: u32,
    pub slide_factor: f32,
    #[br(pad_before = 4)]
    pub slide_limits: [f32; 2],
    pub slide_axis: u32,
    /// The direction that twist is measured about.
    #[br(pad_before = 8)]
    pub along: [f32; 3],
    /// The direction that swing is measured towards.
    #[br(pad_before = 4)]
    pub across: [f32; 3],
}

/// The whole file.
#[binread]
#[br(magic = b"FRDV")]
struct Frdv {
    #[br(temp, pad_before = 4, pad_after = 4)]
    #[br(try_map = |count: u32| limits::BONES.check(count))]
    driver_count: usize,
    #[br(temp, count = driver_count)]
    offsets: Vec<u32>,
    #[br(seek_before = SeekFrom::Start(0), parse_with = parse_from_iter(offsets))]
    drivers: Vec<Driver>,
}

/// Reads the drivers, in the order in which they must run.
pub fn read(data: &[u8]) -> Result<Vec<Driver>> {
    let file: Frdv = Reader::new(data, 0, "help bone list").read()?;
    Ok(file.drivers)
}
