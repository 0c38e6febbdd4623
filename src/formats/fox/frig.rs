//! The rig: what each segment of a rig-driven clip means.

use binrw::BinRead;

use super::LONGEST_NAME;
use crate::formats::reader::{Reader, terminated_text, u32_at};
use crate::formats::{Result, limits};

const VERSION: u32 = 102;
const MOST_MASKS: usize = 256;

#[derive(Debug, Clone, PartialEq)]
pub struct Frig {
    pub name: String,
    pub segment_count: usize,
    pub units: Vec<Unit>,
    /// The unit that drives each joint, and the hash of its bone's name.
    pub joints: Vec<[u32; 2]>,
    /// A name, and a weight per unit.
    pub masks: Vec<(String, Vec<f32>)>,
}

#[derive(Debug, Clone, PartialEq, BinRead)]
pub struct Unit {
    pub kind: u32,
    pub segment_count: u16,
    #[br(pad_after = 8)]
    pub joint_count: u16,
    #[br(args(kind))]
    pub fields: Fields,
}

/// Joints index the joint list; the other numbers are segments of the clip.
#[derive(Debug, Clone, PartialEq, BinRead)]
#[br(import(kind: u32))]
pub enum Fields {
    #[br(pre_assert(kind == 1))]
    Root,
    /// Types 2 and 7 are in root space, 4 and 5 local. Type 11 is a run of type 4; type 9 is read as type 5.
    #[br(pre_assert(matches!(kind, 2 | 4 | 5 | 7 | 9 | 11)))]
    Bone {
        joint: u16,
        rotation: u16,
        position: u16,
    },
    #[br(pre_assert(kind == 3))]
    Leg {
        #[br(pad_before = 16, pad_after = 4)]
        hinge: [f32; 3],
        joints: [u16; 2],
        target: u16,
        pole: u16,
        end: u16,
    },
    #[br(pre_assert(kind == 8))]
    Arm {
        #[br(pad_before = 16, pad_after = 4)]
        hinge: [f32; 3],
        joints: [u16; 3],
        rotation: u16,
        target: u16,
        pole: u16,
        end: u16,
    },
    #[br(pre_assert(kind == 10))]
    AnimalLeg {
        #[br(pad_after = 12)]
        hinge: [f32; 3],
        joints: [u16; 5],
        top_rotation: u16,
        target: u16,
        pole: u16,
        ankle_rotation: u16,
    },
    #[br(pre_assert(!matches!(kind, 1..=5 | 7..=11)))]
    Unsolved,
}

#[derive(BinRead)]
struct Header {
    #[br(pad_before = 4)]
    name: u32,
    #[br(pad_before = 4)]
    unit_count: u32,
    segment_count: u32,
    size: u32,
    joints: u32,
    masks: u32,
}

impl Frig {
    /// There is no magic, only a version and the file's own length.
    pub fn recognises(head: &[u8], length: u64) -> bool {
        u32_at(head, 8) == Some(VERSION) && u32_at(head, 0x14).map(u64::from) == Some(length)
    }

    pub fn read(data: &[u8]) -> Result<Self> {
        let start = Reader::new(data, 0, "rig");
        let mut reader = start;
        let header: Header = reader.read()?;
        { start }.take(header.size)?;
        let offsets: Vec<u32> = reader.list(limits::BONES.check(header.unit_count)?, 4)?;
        let units = offsets
            .into_iter()
            .map(|offset| start.ahead(offset, "rig unit").read())
            .collect::<Result<Vec<Unit>>>()?;
        limits::CURVES.check(
            units
                .iter()
                .map(|unit| usize::from(unit.segment_count.max(unit.joint_count)))
                .sum::<usize>(),
        )?;
        let joints: Vec<[u32; 2]> = start.ahead(header.joints, "joint list").counted_list(8)?;
        limits::BONES.check(joints.len())?;
        Ok(Self {
            name: start.ahead(header.name, "rig name").text(LONGEST_NAME)?,
            segment_count: limits::CURVES.check(header.segment_count)?,
            masks: if header.masks == 0 {
                Vec::new()
            } else {
                read_masks(start.ahead(header.masks, "mask list"), units.len())?
            },
            units,
            joints,
        })
    }
}

fn read_masks(start: Reader, unit_count: usize) -> Result<Vec<(String, Vec<f32>)>> {
    let offsets: Vec<u32> = start.ahead(4, "mask list").counted_list(4)?;
    if offsets.len() > MOST_MASKS {
        return Err(start.invalid(format_args!("it claims {} masks", offsets.len())));
    }
    let masks = offsets.into_iter().map(|offset| {
        let mut reader = start.ahead(offset, "mask").ahead(4, "mask");
        let name = terminated_text(reader.take(12)?);
        let weights = reader.list(unit_count, 4)?;
        reader.require_sane(&weights)?;
        Ok((name, weights))
    });
    masks.collect()
}
