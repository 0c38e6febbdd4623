//! Turns a pose per frame into keys, and those into a type 2 archive.

use glam::Vec4;

use super::body::Body;
use crate::anim::{BoneIndex, Drive};
use crate::families::DEMO_FOLDER;
use crate::families::fox::built_in::HUMAN;
use crate::fixtures::bytes;
use crate::fixtures::fox::{
    ClipKind, SegmentSpec, UnitSpec, event_set, headerless_body, track_table,
};
use crate::formats::fox::events::{Section, StoredEvent};
use crate::formats::fox::hash::{KeyScheme, str_code32};
use crate::formats::fox::keys::Keys;
use crate::formats::fox::layout::{LAYOUT_NODE, Layout, LayoutNode, POINT_PARENTS_NODE, Parts};
use crate::formats::fox::mtar::{Header, PHANTOM_PAIN_VERSION, TYPE_2};
use crate::formats::fox::mtar_write::{ArchiveHead, ArchiveType, PackedClip, write};
use crate::formats::fox::tracks::{LOOPS, STATIC, SegmentKind, TrackTable};

const HAND_POINT: &str = "MTP_RHAND_A";
/// How far a curve may stray from the poses, in metres or quaternion units.
const TOLERANCE: f32 = 0.0006;

pub struct DemoClip {
    pub bodies: Vec<Body>,
    pub loops: bool,
    /// Category, name and section.
    pub events: Vec<(&'static str, String, [i32; 2])>,
    pub has_hand_point: bool,
}

/// Keeps only the keys that a straight line would miss.
fn reduce(values: &[Vec4]) -> Keys {
    let mut frames = vec![0];
    for end in 2..values.len() {
        let start = frames[frames.len() - 1];
        let strays = |frame: usize| {
            !values[start]
                .lerp(values[end], (frame - start) as f32 / (end - start) as f32)
                .abs_diff_eq(values[frame], TOLERANCE)
        };
        if end - start > 255 || (start..end).any(strays) {
            frames.push(end - 1);
        }
    }
    frames.push(values.len() - 1);
    Keys {
        values: frames.iter().map(|frame| values[*frame]).collect(),
        frames: frames.into_iter().map(|frame| frame as u32).collect(),
        ..Keys::default()
    }
}

fn units(clip: &DemoClip) -> Vec<UnitSpec> {
    // Rounding keeps the last bits of each platform's sine out of the file.
    let rounded = |value: Vec4| (value * 8192.0).round() / 8192.0 + Vec4::ZERO;
    let poses: Vec<Vec<Vec4>> = clip
        .bodies
        .iter()
        .map(|body| body.segments().into_iter().map(rounded).collect())
        .collect();
    let specs = HUMAN.rig.units.iter().map(|unit| {
        let is_static = unit
            .segments
            .clone()
            .all(|segment| poses.iter().all(|pose| pose[segment] == poses[0][segment]));
        let segment = |segment: usize| {
            let values: Vec<Vec4> = poses.iter().map(|pose| pose[segment]).collect();
            let keys = if is_static {
                Keys {
                    frames: vec![0],
                    values: vec![values[0]],
                    ..Keys::default()
                }
            } else {
                reduce(&values)
            };
            match segment {
                0 => SegmentSpec {
                    kind: SegmentKind::RootRotation,
                    bits: 15,
                    keys,
                },
                1 => SegmentSpec {
                    kind: SegmentKind::RootPosition,
                    bits: 32,
                    keys,
                },
                _ if unit
                    .drives
                    .iter()
                    .any(|drive| drive.position_segment() == Some(segment)) =>
                {
                    SegmentSpec {
                        kind: SegmentKind::Position,
                        bits: 32,
                        keys,
                    }
                }
                _ => SegmentSpec {
                    kind: SegmentKind::Rotation,
                    bits: 12,
                    keys,
                },
            }
        };
        let bone = unit
            .drives
            .iter()
            .flat_map(Drive::joints)
            .next()
            .map_or("ROOT", |joint| HUMAN.skeleton.name(BoneIndex(*joint)));
        UnitSpec {
            name: format!("RIG_{bone}"),
            flags: u8::from(clip.loops) * LOOPS + u8::from(is_static) * STATIC,
            segments: unit.segments.clone().map(segment).collect(),
        }
    });
    specs.collect()
}

pub fn archive(clips: impl Iterator<Item = (&'static str, DemoClip)>) -> Vec<u8> {
    let mut packed = Vec::new();
    let mut shape = Vec::new();
    for (source, (name, clip)) in clips.enumerate() {
        let frames = clip.bodies.len() as u32 - 1;
        let grip = Vec4::new(-0.09, -0.03, 0.0, 0.0);
        let point = UnitSpec::ramp(
            HAND_POINT,
            frames,
            &[
                (SegmentKind::Rotation, Vec4::W, Vec4::W),
                (SegmentKind::Position, grip, grip),
            ],
        );
        let points = if clip.has_hand_point {
            track_table(&[point], frames, ClipKind::MgsvBones)
        } else {
            Vec::new()
        };
        let event = |(category, name, [start, end]): &(&str, String, [i32; 2])| StoredEvent {
            category: str_code32(category),
            name: str_code32(name),
            sections: vec![Section {
                start: *start,
                end: *end,
            }],
            ..StoredEvent::default()
        };
        let events = if clip.events.is_empty() {
            Vec::new()
        } else {
            event_set(&clip.events.iter().map(event).collect::<Vec<_>>())
        };
        shape = units(&clip);
        let key = KeyScheme::PhantomPain.key(&format!("{DEMO_FOLDER}{name}"));
        let parts = Parts {
            body: &headerless_body(&shape, frames),
            points: &points,
            events: &events,
        };
        packed.push(PackedClip::from_parts(key, parts, ArchiveType::Type2, source).unwrap());
    }
    packed.sort_by_key(|clip| clip.entry.key);

    for unit in &mut shape {
        for segment in &mut unit.segments {
            segment.keys = Keys::default();
        }
    }
    let table = track_table(&shape, 0, ClipKind::MgsvRig);
    let parents = bytes(&[1, str_code32(HAND_POINT), str_code32("SKL_023_RHAND")]);
    let layout = Layout {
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
    };
    let header = Header {
        version: PHANTOM_PAIN_VERSION,
        unit_count: 18,
        segment_count: 56,
        most_motion_points: 1,
        flags: TYPE_2,
        ..Header::default()
    };
    write(
        &ArchiveHead::new(header, layout.node_bytes().concat()),
        &packed,
    )
    .unwrap()
}
