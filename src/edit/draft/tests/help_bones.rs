//! What is said of the help bones of a clip that comes back from an animator's tool.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::support::*;
use crate::anim::{Blend, BoundClip, Clip, Curve, CurveKind, Figure, Motion, Pose, Target};
use crate::edit::change::{Change, ClipSource};
use crate::edit::sampled::as_authored;
use crate::families::DEMO_ARCHIVE;
use crate::fixtures::fox::{bones_of, fmdl, fpk, frdv};
use crate::fixtures::{Scratch, demo_clip, entry, open_sound};
use crate::formats::fox::frdv::Driver;
use crate::library::Library;

const ARM: &str = "SKL_021_RUARM";
const HELPER: &str = "helper";
const SHARE: i16 = 2;

/// Opens the demo with a model whose help bone turns half as far as the right arm.
fn library_with_help_bone(scratch: &Scratch) -> Library {
    let mut bones = bones_of(&demo_clip("demo_wave").figure.skeleton, 1.0);
    let arm = bones.iter().position(|(name, ..)| name == ARM).unwrap();
    let shoulder = bones[arm].1;
    let driver = Driver {
        operation: SHARE,
        bone: bones.len() as i16,
        source: arm as i16,
        parent: shoulder,
        reference: shoulder,
        weight: 0.5,
        limits: [0.0; 2],
        axis: 0,
        slide_factor: 0.0,
        slide_limits: [0.0; 2],
        slide_axis: 0,
        along: [1.0, 0.0, 0.0],
        across: [0.0, 1.0, 0.0],
    };
    bones.push((HELPER.into(), shoulder, Vec3::NEG_X * 0.1));
    let package = fpk(&[
        ("/Assets/a.mtar", DEMO_ARCHIVE),
        ("/Assets/a.fmdl", &fmdl(&bones)),
        ("/Assets/a.frdv", &frdv(&[driver])),
    ]);
    open_sound(&[scratch.write("a.fpk", package)])
}

/// Keys every bone of `clip` as an export does, from `first_frame` on, and turns the bone `turned`.
fn exported_and_changed(clip: &BoundClip, first_frame: u32, turned: &str) -> ClipSource {
    let skeleton = &clip.figure.skeleton;
    let timing = clip.timing();
    let mut times = Vec::new();
    let mut poses = Vec::new();
    for frame in first_frame..=timing.last_frame() {
        times.push(timing.time_of((frame - first_frame) as f32));
        poses.push(Pose::of(clip, timing.time_of(frame as f32), &as_authored()));
    }
    let mut changed = Clip {
        timing,
        ..Clip::default()
    };
    changed.timing.duration = *times.last().unwrap();
    changed.add_track("Root".into(), Target::Root, Blend::Replace, []);
    for (index, bone) in skeleton.bones().iter_enumerated() {
        let mut rotations = Vec::new();
        for pose in &poses {
            let mut rotation = skeleton.local_space(&pose.bones, index).rotation;
            if bone.name == turned {
                rotation = Quat::from_rotation_y(0.8) * rotation;
            }
            rotations.push(rotation.into());
        }
        let curve = Curve::new(CurveKind::Rotation, times.clone(), rotations);
        let target = Target::Bone(bone.hash.unwrap());
        changed.add_track(bone.name.clone(), target, Blend::AddToRest, [curve]);
    }
    let figure = Arc::new(Figure::new(skeleton.clone(), None));
    ClipSource::Motion {
        name: "mine".into(),
        motion: Arc::new(BoundClip::new(Arc::new(changed), figure)),
    }
}

#[test]
fn only_a_help_bone_that_was_itself_changed_is_warned_of() {
    let scratch = Scratch::new();
    let library = library_with_help_bone(&scratch);
    let wave = library
        .resolve(&entry(&library, "demo_wave"))
        .unwrap()
        .bound;
    assert_eq!(wave.figure.help_bone_count(), 1);
    let key = key_of(&library, "demo_wave");
    let mut draft = draft_of(&library, 0);
    // Each change replaces the one before, as when a file is worked on and dropped again.
    let mut losses_after = |first_frame: u32, turned: &str| {
        let source = exported_and_changed(&wave, first_frame, turned);
        let applied = apply(&library, &draft, Change::Replace { key, source });
        draft = applied.draft;
        applied.report.losses
    };
    assert_eq!(losses_after(0, ARM), [""; 0]);
    assert_eq!(losses_after(20, ARM), [""; 0]);
    assert_eq!(
        losses_after(0, HELPER),
        ["The game moves help bones by itself, so the motion given to helper is ignored."]
    );
}
