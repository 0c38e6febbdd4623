//! Figures, motions and measures for the tests of the encoder.

use std::sync::Arc;

use glam::{Quat, Vec3, Vec3A};

use crate::anim::{
    Bone, BoneIndex, BoundClip, Drive, Figure, LimbDrive, LimbKind, PerBone, Rig, RigParts,
    RigUnit, Skeleton, Transform,
};
use crate::edit::encode::body::EncodedClip;
use crate::edit::encode::table::decode_body;
use crate::edit::encode::{Destination, EncodeError, encode};
use crate::edit::sampled::{FOX_RATE, SampledMotion, SampledPose};
use crate::families::fox::built_in::HUMAN;
use crate::formats::fox::hash::str_code32;
use crate::formats::fox::streams::{Stream, Tracks, UnitStreams};
use crate::formats::fox::tracks::SegmentKind;
use crate::progress::Progress;

/// One frame of a generated motion, which starts at rest.
pub struct Posing<'a> {
    skeleton: &'a Skeleton,
    pub root: Transform,
    /// Each bone, relative to its parent.
    pub locals: PerBone<Transform>,
}

impl Posing<'_> {
    pub fn bone(&mut self, name: &str) -> &mut Transform {
        &mut self.locals[bone_named(self.skeleton, name)]
    }
}

pub fn bone_named(skeleton: &Skeleton, name: &str) -> BoneIndex {
    skeleton.find(str_code32(name)).unwrap()
}

pub fn human() -> Arc<Figure> {
    let skeleton = Skeleton::clone(&HUMAN.skeleton);
    Arc::new(Figure::new(skeleton, Some(HUMAN.rig.clone())))
}

/// A skeleton in which `bone0` carries `bone1`, and so on, each at its offset from the one before.
pub fn chain(offsets: &[Vec3]) -> Skeleton {
    let mut bones = Vec::new();
    for (index, offset) in offsets.iter().enumerate() {
        let name = format!("bone{index}");
        let hash = str_code32(&name);
        let parent = index.checked_sub(1).map(BoneIndex);
        bones.push(Bone::new(name, Some(hash), parent, Transform::at(*offset)));
    }
    Skeleton::new(bones).unwrap()
}

/// A figure whose rig has a root, and then a unit for each of `units` with that many segments.
pub fn rigged(skeleton: Skeleton, units: Vec<(usize, Vec<Drive>)>) -> Arc<Figure> {
    let mut parts = RigParts {
        joints: skeleton.bones().iter().flat_map(|bone| bone.hash).collect(),
        ..RigParts::default()
    };
    for (segment_count, drives) in [(2, Vec::new())].into_iter().chain(units) {
        let first = parts.segment_count;
        parts.segment_count += segment_count;
        parts.units.push(RigUnit {
            segments: first..parts.segment_count,
            drives,
            label: None,
        });
    }
    let rig = Arc::new(Rig::new(parts).unwrap());
    Arc::new(Figure::new(skeleton, Some(rig)))
}

/// A waist with one leg of a horse: `bone2` and `bone3` are set by IK, and `bone5` is the hoof.
pub fn animal_leg() -> Arc<Figure> {
    let skeleton = chain(&[
        Vec3::ZERO,
        Vec3::new(0.2, -0.1, 0.0),
        Vec3::new(0.0, -0.3, 0.1),
        Vec3::new(0.0, -0.35, 0.0),
        Vec3::new(0.0, -0.3, 0.0),
        Vec3::new(0.0, -0.25, 0.02),
    ]);
    let waist = Drive::Absolute {
        joint: 0,
        rotation: 2,
        position: Some(3),
    };
    let limb = Drive::Limb(LimbDrive {
        kind: LimbKind::AnimalLeg { hoof: 5, ankle: 7 },
        joints: [2, 3, 4],
        target: 5,
        pole: 6,
        hinge: Vec3A::X,
    });
    let leg = vec![
        Drive::absolute_rotation(1, 4),
        limb,
        Drive::absolute_rotation(4, 7),
    ];
    let hoof = Drive::absolute_rotation(5, 8);
    rigged(skeleton, vec![(2, vec![waist]), (4, leg), (1, vec![hoof])])
}

/// The tracks that clips of `figure` have, with no keys. With no rig, each bone turns and moves.
pub fn empty_tracks(figure: &Figure) -> Tracks {
    let unit = |name: u32, kinds: &[SegmentKind]| UnitStreams {
        name,
        flags: 0,
        streams: kinds.iter().copied().map(Stream::empty).collect(),
    };
    let root_kinds = [SegmentKind::RootRotation, SegmentKind::RootPosition];
    let mut units = vec![unit(0, &root_kinds)];
    if let Some(rig) = &figure.rig {
        for rig_unit in &rig.units[1..] {
            let segments = rig_unit.segments.clone();
            let kinds: Vec<_> = segments.map(|segment| kind_in(rig, segment)).collect();
            units.push(unit(0, &kinds));
        }
    } else {
        for bone in figure.skeleton.bones() {
            let kinds = [SegmentKind::Rotation, SegmentKind::Position];
            units.push(unit(bone.hash.unwrap(), &kinds));
        }
    }
    Tracks {
        rig_driven: figure.rig.is_some(),
        frames: 1,
        ticks_per_frame: 5,
        units,
    }
}

fn kind_in(rig: &Rig, segment: usize) -> SegmentKind {
    if rig
        .drives()
        .any(|drive| drive.position_segment() == Some(segment))
    {
        SegmentKind::Position
    } else {
        SegmentKind::Rotation
    }
}

/// Poses `figure` bone by bone on frames 0 to `frames`, as an animator's tool does, with no IK.
pub fn animate(
    figure: &Arc<Figure>,
    frames: u32,
    pose: impl Fn(f32, &mut Posing),
) -> SampledMotion {
    let skeleton = &figure.skeleton;
    let mut poses = Vec::new();
    for frame in 0..=frames {
        let mut posing = Posing {
            skeleton,
            root: Transform::IDENTITY,
            locals: skeleton.bones().iter().map(|bone| bone.rest).collect(),
        };
        pose(frame as f32, &mut posing);
        let mut bones = posing.locals;
        for (index, bone) in skeleton.parents_first() {
            if let Some(parent) = bone.parent {
                bones[index] = (bones[parent] * bones[index]).normalised();
            }
        }
        poses.push(SampledPose {
            root: posing.root,
            bones,
            goals: Vec::new(),
        });
    }
    SampledMotion {
        figure: figure.clone(),
        frames: poses,
    }
}

pub fn try_encode(
    motion: &SampledMotion,
    tracks: &Tracks,
    loops: bool,
) -> Result<EncodedClip, EncodeError> {
    let destination = Destination {
        figure: &motion.figure,
        tracks,
        loops,
        reshaped_by: None,
        replaced: None,
    };
    encode(motion, &destination, &Progress::default())
}

/// Writes `motion` for its own figure, as a clip that does not loop.
pub fn encoded(motion: &SampledMotion) -> EncodedClip {
    try_encode(motion, &empty_tracks(&motion.figure), false).unwrap()
}

pub fn playable(tracks: &Tracks, figure: &Arc<Figure>) -> BoundClip {
    BoundClip::new(Arc::new(decode_body(tracks)), figure.clone())
}

/// The poses of `clip` on all its frames.
pub fn poses_of(clip: &BoundClip) -> Vec<SampledPose> {
    let frames = 0..=clip.clip.timing.last_frame();
    let times = frames.map(|frame| frame as f32 / FOX_RATE);
    let sampled = SampledMotion::at_times(clip, times, &Progress::default());
    sampled.unwrap().frames
}

/// The angle between two rotations, by another way than the encoder's own.
pub fn degrees_apart(a: Quat, b: Quat) -> f64 {
    let cosine = a.as_dquat().normalize().dot(b.as_dquat().normalize());
    2.0 * cosine.abs().min(1.0).acos().to_degrees()
}

/// Asserts that every bone is within 2 mm and 0.5 degrees, and the root within 1 mm.
pub fn assert_faithful(wanted: &[SampledPose], got: &[SampledPose]) {
    assert_eq!(wanted.len(), got.len());
    for (frame, (wanted, got)) in wanted.iter().zip(got).enumerate() {
        assert!(wanted.root.translation.distance(got.root.translation) < 0.001);
        assert!(degrees_apart(wanted.root.rotation, got.root.rotation) < 0.1);
        for (bone, (wanted, got)) in wanted.bones.iter().zip(&got.bones).enumerate() {
            let distance = wanted.translation.distance(got.translation);
            let angle = degrees_apart(wanted.rotation, got.rotation);
            assert!(
                distance < 0.002 && angle < 0.5,
                "bone {bone} is off by {distance} m and {angle} degrees on frame {frame}"
            );
        }
    }
}

/// Writes `motion`, and asserts that it plays as it was given, with nothing lost.
pub fn written_faithfully(motion: &SampledMotion) -> EncodedClip {
    let clip = encoded(motion);
    let poses = poses_of(&playable(&clip.tracks, &motion.figure));
    assert_faithful(&motion.frames, &poses);
    assert!(clip.accuracy.is_faithful());
    assert_eq!(clip.accuracy.losses, [""; 0]);
    clip
}

/// The frames of the keys of one segment.
pub fn key_frames(tracks: &Tracks, unit: usize, segment: usize) -> Vec<u32> {
    let unit = &tracks.units[unit];
    let keys = unit.streams[segment].keys(unit.flags, tracks.frames);
    assert_eq!(keys.flaw, None);
    keys.frames
}
