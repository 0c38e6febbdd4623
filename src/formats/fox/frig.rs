//! The rig (`.frig`): what each segment of a rig-driven clip means.

use std::io::SeekFrom;

use binrw::file_ptr::parse_from_iter;
use binrw::{BinRead, FilePtr32, binread};

use crate::formats::reader::{Reader, u32_at};
use crate::formats::{Result, fields, limits};

const VERSION: u32 = 102;
const VERSION_OFFSET: usize = 8;
const SIZE_OFFSET: usize = 0x14;
const MOST_MASKS: u32 = 256;
const MASK_NAME_SIZE: u64 = 12;

/// A rig as stored. Its joint and segment numbers are not yet checked against each other.
#[derive(Debug, Clone, PartialEq)]
pub struct Frig {
    pub name: String,
    pub segment_count: usize,
    /// Unit i of the rig explains unit i of a clip.
    pub units: Vec<Unit>,
    pub joints: Vec<Joint>,
    pub masks: Vec<Mask>,
}

/// A bone that the rig moves.
#[derive(Debug, Clone, Copy, PartialEq, BinRead)]
pub struct Joint {
    /// The position in `Frig::units` of the unit that drives it.
    pub unit: u32,
    pub bone_hash: u32,
}

/// One bone, limb or run of bones, and the segments that drive it.
#[derive(Debug, Clone, PartialEq, BinRead)]
pub struct Unit {
    /// The engine's number for the type of unit.
    pub kind: u32,
    pub segment_count: u16,
    #[br(pad_after = 8)]
    pub joint_count: u16,
    #[br(args(kind))]
    pub fields: Fields,
}

/// The part of a unit that depends on its type.
///
/// `joint`, `joints` and `end` index the joint list. The other integers are segments of the clip.
#[derive(Debug, Clone, PartialEq, BinRead)]
#[br(import(kind: u32))]
pub enum Fields {
    #[br(pre_assert(kind == 1))]
    Root,
    /// Types 2 and 7 are in root space, and 4 and 5 are local. Type 11 is a run of type 4, and
    /// type 9 is read as type 5.
    #[br(pre_assert(matches!(kind, 2 | 4 | 5 | 7 | 9 | 11)))]
    Bone {
        joint: u16,
        rotation: u16,
        position: u16,
    },
    /// A thigh and a shin, which are solved by IK.
    #[br(pre_assert(kind == 3))]
    Leg {
        #[br(pad_before = 16, pad_after = 4)]
        hinge: [f32; 3],
        joints: [u16; 2],
        target: u16,
        pole: u16,
        end: u16,
    },
    /// A clavicle with a rotation of its own, then two bones that are solved by IK.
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
    /// A leg whose two middle bones are solved by IK. The last joint is the hoof.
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
    /// A type whose solve is not known.
    #[br(pre_assert(!matches!(kind, 1..=5 | 7..=11)))]
    Unsolved,
}

/// The whole file. Its offsets count from its start.
#[binread]
struct File {
    #[br(pad_before = 4, parse_with = FilePtr32::parse_with(fields::name))]
    name: String,
    #[br(temp, magic = 102u32, try_map = |count: u32| limits::BONES.check(count))]
    unit_count: usize,
    #[br(try_map = |count: u32| limits::CURVES.check(count))]
    segment_count: usize,
    size: u32,
    #[br(parse_with = FilePtr32::parse)]
    joint_list: JointList,
    #[br(temp)]
    masks_offset: u32,
    #[br(temp, count = unit_count)]
    unit_offsets: Vec<u32>,
    #[br(seek_before = SeekFrom::Start(0), parse_with = parse_from_iter(unit_offsets))]
    units: Vec<Unit>,
    #[br(if(masks_offset != 0), seek_before = SeekFrom::Start(masks_offset.into()))]
    #[br(args(unit_count))]
    mask_list: MaskList,
}

/// The joints, as `Frig::joints` has them.
#[binread]
struct JointList {
    #[br(temp, try_map = |count: u32| limits::BONES.check(count))]
    joint_count: usize,
    #[br(count = joint_count)]
    joints: Vec<Joint>,
}

/// The masks. Their offsets count from the start of this list.
#[binread]
#[derive(Default)]
#[br(import(unit_count: usize))]
struct MaskList {
    #[br(temp, parse_with = fields::position)]
    start: u64,
    #[br(temp, pad_before = 4, try_map = |count| fields::at_most(MOST_MASKS, "masks", count))]
    mask_count: u32,
    #[br(temp, count = mask_count)]
    offsets: Vec<u32>,
    #[br(seek_before = SeekFrom::Start(start))]
    #[br(parse_with = parse_from_iter(offsets), args(unit_count))]
    masks: Vec<Mask>,
}

/// How much a layer affects each unit.
#[derive(Debug, Clone, PartialEq, BinRead)]
#[br(import(unit_count: usize))]
pub struct Mask {
    #[br(pad_before = 4, parse_with = fields::text, args(MASK_NAME_SIZE))]
    pub name: String,
    #[br(count = unit_count, try_map = fields::sane)]
    pub weights: Vec<f32>,
}

impl Frig {
    /// Whether a file of `length` bytes that starts with `head` is a rig. There is no signature at
    /// the start, only a version and the file's own length.
    pub fn recognises(head: &[u8], length: u64) -> bool {
        let stated_length = u32_at(head, SIZE_OFFSET).map(u64::from);
        u32_at(head, VERSION_OFFSET) == Some(VERSION) && stated_length == Some(length)
    }

    /// Reads a whole file.
    pub fn read(data: &[u8]) -> Result<Self> {
        let start = Reader::new(data, 0, "rig");
        let file: File = start.peek()?;
        start.require_length(file.size)?;

        // A run of bones is one record, however long it says that it is.
        let mut curve_count = 0;
        for unit in &file.units {
            curve_count += usize::from(unit.segment_count.max(unit.joint_count));
        }
        limits::CURVES.check(curve_count)?;

        Ok(Self {
            name: file.name,
            segment_count: file.segment_count,
            units: file.units,
            joints: file.joint_list.joints,
            masks: file.mask_list.masks,
        })
    }
}
