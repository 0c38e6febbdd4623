//! Turns a pose per frame into keys, and those into a type 2 archive.

use glam::Vec4;

use super::body::Body;
use crate::anim::{BoneIndex, RigUnit};
use crate::families::DEMO_FOLDER;
use crate::families::fox::built_in::HUMAN;
use crate::fixtures::bytes;
use crate::fixtures::fox::{ClipKind, SegmentSpec, UnitSpec, track_table, tracks};
use crate::formats::fox::clip_content::{ClipContent, Point};
use crate::formats::fox::events::{Category, Section, StoredEvent};
use crate::formats::fox::hash::{KeyScheme, str_code32};
use crate::formats::fox::keys::Keys;
use crate::formats::fox::layout::{LAYOUT_NODE, Layout, LayoutNode, POINT_PARENTS_NODE};
use crate::formats::fox::mtar::{Header, PHANTOM_PAIN_VERSION, TYPE_2};
use crate::formats::fox::mtar_write::{ArchiveHead, ArchiveType, PackedClip, write};
use crate::formats::fox::tracks::{LOOPS, STATIC, SegmentKind, TrackTable};

const HAND_POINT: &str = "MTP_RHAND_A";
const HAND_BONE: &str = "SKL_023_RHAND";
/// Where the hand's point is, from the wrist.
const GRIP: Vec4 = Vec4::new(-0.09, -0.03, 0.0, 0.0);

/// How far a curve may stray from the poses, in metres or quaternion units.
const TOLERANCE: f32 = 0.0006;
/// The file stores the frames from one key to the next in a byte.
const LONGEST_GAP: usize = 255;
/// Values are rounded to one part in this, which keeps the last bits of each platform's sine out.
const PRECISION: f32 = 8192.0;

// The bits of each component of a key.
const ROOT_ROTATION_BITS: u8 = 15;
const ROTATION_BITS: u8 = 12;
const POSITION_BITS: u8 = 32;

/// A clip as a pose for each frame.
pub struct DemoClip {
    pub bodies: Vec<Body>,
    pub loops: bool,
    pub events: Vec<DemoEvent>,
    pub has_hand_point: bool,
}

/// An event, by its names. Events are stored in the order that this sorts in.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct DemoEvent {
    pub category: &'static str,
    pub name: String,
    /// Its first and last frame. An instant has -1 for its last.
    pub section: [i32; 2],
}

impl DemoEvent {
    pub fn instant(name: String, frame: i32) -> Self {
        Self {
            category: "Normal",
            name,
            section: [frame, -1],
        }
    }

    fn stored(&self) -> StoredEvent {
        let [start, end] = self.section;
        StoredEvent {
            category: str_code32(self.category),
            name: str_code32(&self.name),
            sections: vec![Section { start, end }],
            ..StoredEvent::default()
        }
    }
}

/// The bytes of an archive of these named clips.
pub fn archive(clips: impl Iterator<Item = (&'static str, DemoClip)>) -> Vec<u8> {
    let mut packed = Vec::new();
    let mut last_units = Vec::new();
    for (position, (name, clip)) in clips.enumerate() {
        last_units = units(&clip);
        packed.push(pack(name, &clip, &last_units, position));
    }
    packed.sort_by_key(|clip| clip.entry.key);
    let header = Header {
        version: PHANTOM_PAIN_VERSION,
        unit_count: 18,
        segment_count: 56,
        most_motion_points: 1,
        flags: TYPE_2,
        ..Header::default()
    };
    let layout_bytes = layout(last_units).node_bytes().concat();
    write(&ArchiveHead::new(header, layout_bytes), &packed).unwrap()
}

fn pack(name: &str, clip: &DemoClip, units: &[UnitSpec], position: usize) -> PackedClip<'static> {
    let frames = clip.bodies.len() as u32 - 1;
    let mut content = ClipContent {
        body: tracks(units, frames, ClipKind::MgsvRig),
        point_frames: frames,
        ..ClipContent::default()
    };
    if clip.has_hand_point {
        content.points.push(hand_point(frames));
    }
    if !clip.events.is_empty() {
        content.events = Some(categories(&clip.events));
    }
    let key = KeyScheme::PhantomPain.key(&format!("{DEMO_FOLDER}{name}"));
    PackedClip::from_content(key, &content, ArchiveType::Type2, position).unwrap()
}

fn hand_point(frames: u32) -> Point {
    let segments = [
        (SegmentKind::Rotation, Vec4::W, Vec4::W),
        (SegmentKind::Position, GRIP, GRIP),
    ];
    let unit = UnitSpec::ramp(HAND_POINT, frames, &segments);
    Point {
        unit: tracks(&[unit], frames, ClipKind::MgsvBones).units.remove(0),
        parent: str_code32(HAND_BONE),
    }
}

/// Makes a category of each run of events that name the same one.
fn categories(events: &[DemoEvent]) -> Vec<Category> {
    let mut categories = Vec::new();
    for run in events.chunk_by(|a, b| a.category == b.category) {
        categories.push(Category {
            name: str_code32(run[0].category),
            events: run.iter().map(DemoEvent::stored).collect(),
        });
    }
    categories
}

/// The header that all the clips share: the `units` of any one of them, without their keys.
fn layout(mut units: Vec<UnitSpec>) -> Layout {
    for unit in &mut units {
        for segment in &mut unit.segments {
            segment.keys = Keys::default();
        }
    }
    let table = track_table(&units, 0, ClipKind::MgsvRig);
    let parents = bytes(&[1, str_code32(HAND_POINT), str_code32(HAND_BONE)]);
    Layout {
        table: TrackTable::read(&table, 0).unwrap(),
        point_parents: Vec::new(),
        nodes: vec![
            LayoutNode {
                name: LAYOUT_NODE,
                payload: table,
            },
            LayoutNode {
                name: POINT_PARENTS_NODE,
                payload: parents,
            },
        ],
    }
}

fn units(clip: &DemoClip) -> Vec<UnitSpec> {
    let mut curves = vec![Vec::new(); HUMAN.rig.segment_count];
    for body in &clip.bodies {
        for (curve, value) in curves.iter_mut().zip(body.segments()) {
            // Adding zero turns a negative zero into a plain one.
            curve.push((value * PRECISION).round() / PRECISION + Vec4::ZERO);
        }
    }
    let rig_units = HUMAN.rig.units.iter();
    rig_units
        .map(|unit| unit_spec(unit, &curves, clip.loops))
        .collect()
}

/// The keys of `unit`. `curves` holds each segment's value at every frame.
fn unit_spec(unit: &RigUnit, curves: &[Vec<Vec4>], loops: bool) -> UnitSpec {
    let is_constant = |curve: &Vec<Vec4>| curve.iter().all(|value| *value == curve[0]);
    let is_static = curves[unit.segments.clone()].iter().all(is_constant);
    let mut segments = Vec::new();
    for segment in unit.segments.clone() {
        let curve = &curves[segment];
        let frames = if is_static {
            vec![0]
        } else {
            key_frames(curve)
        };
        let keys = Keys {
            values: frames.iter().map(|frame| curve[*frame]).collect(),
            frames: frames.iter().map(|frame| *frame as u32).collect(),
            ..Keys::default()
        };
        let mut drives = unit.drives.iter();
        let is_position = drives.any(|drive| drive.position_segment() == Some(segment));
        let (kind, bits) = match segment {
            0 => (SegmentKind::RootRotation, ROOT_ROTATION_BITS),
            1 => (SegmentKind::RootPosition, POSITION_BITS),
            _ if is_position => (SegmentKind::Position, POSITION_BITS),
            _ => (SegmentKind::Rotation, ROTATION_BITS),
        };
        segments.push(SegmentSpec { kind, bits, keys });
    }
    let bone = match unit.drives.first() {
        Some(drive) => HUMAN.skeleton.name(BoneIndex(drive.joints()[0])),
        None => "ROOT",
    };
    let mut flags = 0;
    if loops {
        flags |= LOOPS;
    }
    if is_static {
        flags |= STATIC;
    }
    UnitSpec {
        name: format!("RIG_{bone}"),
        flags,
        segments,
    }
}

/// The frames that need a key, because a straight line past them would miss some of `values`.
fn key_frames(values: &[Vec4]) -> Vec<usize> {
    let mut frames = vec![0];
    let mut start = 0;
    for end in 2..values.len() {
        let strays = |frame: usize| {
            let share = (frame - start) as f32 / (end - start) as f32;
            let on_line = values[start].lerp(values[end], share);
            !on_line.abs_diff_eq(values[frame], TOLERANCE)
        };
        if end - start > LONGEST_GAP || (start..end).any(strays) {
            start = end - 1;
            frames.push(start);
        }
    }
    frames.push(values.len() - 1);
    frames
}
