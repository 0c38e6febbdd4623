//! Reshaping a clip, and putting in a motion that is no Fox clip.

use std::sync::Arc;

use glam::Vec3;

use super::support::*;
use crate::anim::{BoneIndex, BoundClip, Figure, Motion, Pose, PoseOptions, RootMode};
use crate::edit::change::{Change, ClipSource, Mark};
use crate::edit::reshape::{Reshape, Trim};
use crate::families::DEMO_ARCHIVE;
use crate::fixtures::fox::{bones_of, fmdl, fpk};
use crate::fixtures::{Scratch, demo_clip, demo_library, entry, mirror_rule, open_sound};
use crate::formats::fox::clip_content::ClipContent;
use crate::formats::fox::events::Section;
use crate::formats::fox::hash::str_code32;

fn pose(motion: &dyn Motion, frame: u32, mirror: bool) -> Pose {
    let options = PoseOptions {
        root: RootMode::Authored,
        mirror,
        points: true,
        ..PoseOptions::default()
    };
    Pose::of(motion, motion.timing().time_of(frame as f32), &options)
}

fn assert_same_pose(written: &Pose, source: &Pose) {
    assert!(written.root.translation.distance(source.root.translation) < 0.001);
    for (written, source) in written.bones.iter().zip(source.bones.iter()) {
        assert!(written.translation.distance(source.translation) < 0.002);
    }
}

fn sections(clip: &ClipContent, name: &str) -> Vec<Section> {
    let events = clip.events.iter().flatten().flat_map(|each| &each.events);
    let named = events.filter(|event| event.name == str_code32(name));
    named.flat_map(|event| event.sections.clone()).collect()
}

#[test]
fn mirroring_swaps_the_sides_of_the_pose_the_events_and_the_points() {
    let mut library = demo_library();
    let before = draft_of(&library, 0);
    let reshape = Reshape {
        mirror: true,
        ..Reshape::default()
    };
    let key = key_of(&library, "demo_walk_lp");
    let draft = apply(&library, &before, Change::Reshape { key, reshape }).draft;
    let (old, new) = (content(&before, key), content(&draft, key));
    for [left, right] in [
        ["MTEV_AG_SYNC_L", "MTEV_AG_SYNC_R"],
        ["left_foot_ground", "right_foot_ground"],
    ] {
        assert_ne!(sections(&old, left), sections(&old, right));
        assert_eq!(sections(&new, left), sections(&old, right));
    }
    assert_eq!(draft.mark(key), Some(Mark::Reshaped));

    let key = key_of(&library, "demo_wave");
    let draft = apply(&library, &draft, Change::Reshape { key, reshape }).draft;
    let point = content(&draft, key).points.remove(0);
    assert_eq!(point.unit.name, str_code32("MTP_LHAND_A"));
    assert_eq!(point.parent, str_code32("SKL_013_LHAND"));
    let saved = reopen(&mut library, &draft, key);
    let written = pose(&*library.resolve(&saved).unwrap().bound, 40, false);
    let wave = demo_clip("demo_wave");
    assert_same_pose(&written, &pose(&*wave, 40, true));
    let grip = pose(&*wave, 40, false).points[0].mirrored();
    assert!(written.points[0].translation.distance(grip.translation) < 0.003);
}

#[test]
fn each_reshape_starts_from_the_draft_and_not_from_the_library() {
    let mut library = demo_library();
    let key = key_of(&library, "demo_walk_st");
    let before = draft_of(&library, 0);
    let trim = Reshape {
        trim: Some(Trim { first: 5, last: 45 }),
        ..Reshape::default()
    };
    let reverse_slowly = Reshape {
        reverse: true,
        frames: Some(80),
        ..Reshape::default()
    };
    let mut draft = before.clone();
    for reshape in [trim, reverse_slowly] {
        draft = apply(&library, &draft, Change::Reshape { key, reshape }).draft;
    }
    let saved = reopen(&mut library, &draft, key);
    let written = library.resolve(&saved).unwrap().bound;
    assert_eq!(written.timing().frames(), Some(80));
    let source = demo_clip("demo_walk_st");
    assert_same_pose(&pose(&*written, 20, false), &pose(&*source, 35, false));

    let (old, new) = (content(&before, key), content(&draft, key));
    let mut checked_count = 0;
    for side in ["left", "right"] {
        for lift in sections(&old, &format!("{side}_foot_leave")) {
            if (5..=45).contains(&lift.start) {
                let start = 2 * (45 - lift.start);
                let landings = sections(&new, &format!("{side}_foot_ground"));
                assert!(landings.contains(&Section { start, end: -1 }));
                checked_count += 1;
            }
        }
    }
    assert!(checked_count > 0);
    assert_eq!(
        other_clips(draft.bytes(), key),
        other_clips(DEMO_ARCHIVE, key)
    );
}

#[test]
fn a_reshape_that_does_not_fit_names_the_clip() {
    let library = demo_library();
    let reshape = Reshape {
        frames: Some(70_000),
        ..Reshape::default()
    };
    let key = key_of(&library, "demo_idle");
    let refused = try_apply(
        &library,
        &draft_of(&library, 0),
        Change::Reshape { key, reshape },
    );
    let message = refused.unwrap_err().to_string();
    assert!(message.starts_with("Demo.mtar: clip demo_idle: it would be 70000 frames"));
}

#[test]
fn any_other_motion_is_encoded_and_measured() {
    let mut library = demo_library();
    let run = demo_clip("demo_run_lp");
    let source = ClipSource::Motion {
        name: "my run".into(),
        motion: run.clone(),
    };
    let before = draft_of(&library, 0);
    let key = key_of(&library, "demo_walk_st");
    let replace = Change::Replace {
        key,
        source: source.clone(),
    };
    let replaced = apply(&library, &before, replace);
    assert_eq!(replaced.report.losses, [""; 0]);
    let new = content(&replaced.draft, key);
    assert_eq!(new.event_count(), content(&before, key).event_count());
    assert!(!new.body.loops());

    let game_path = NEW_PATH.into();
    let added = apply(&library, &replaced.draft, Change::Add { game_path, source });
    assert!(content(&added.draft, added.key).body.loops());
    let error = added.report.accuracy.as_ref().unwrap().distance.amount;
    assert!(error > 0.0 && error < 0.002);
    for key in [key, added.key] {
        let saved = reopen(&mut library, &added.draft, key);
        let written = library.resolve(&saved).unwrap().bound;
        assert_same_pose(&pose(&*written, 17, false), &pose(&*run, 17, false));
    }
}

#[test]
fn a_loop_is_warned_of_only_by_the_change_that_makes_it_jump() {
    let library = demo_library();
    let key = key_of(&library, "demo_walk_lp");
    let trim = Reshape {
        trim: Some(Trim { first: 0, last: 15 }),
        ..Reshape::default()
    };
    let mirror = Reshape {
        mirror: true,
        ..Reshape::default()
    };
    let mut draft = draft_of(&library, 0);
    let mut warns = Vec::new();
    for reshape in [trim, mirror] {
        let applied = apply(&library, &draft, Change::Reshape { key, reshape });
        warns.push(applied.report.losses.concat().contains("jumps by"));
        draft = applied.draft;
    }
    assert_eq!(warns, [true, false]);
}

#[test]
fn a_change_only_to_a_bone_outside_the_rig_gets_a_note() {
    let mut bones = bones_of(&demo_clip("demo_wave").figure.skeleton, 1.0);
    bones.push(("tail".into(), 0, Vec3::NEG_Z));
    let model = fmdl(&bones);
    let package = fpk(&[("/Assets/a.mtar", DEMO_ARCHIVE), ("/Assets/a.fmdl", &model)]);
    let scratch = Scratch::new();
    let library = open_sound(&[scratch.write("a.fpk", package)]);
    let wave = library
        .resolve(&entry(&library, "demo_wave"))
        .unwrap()
        .bound;
    let report_on = |figure: Arc<Figure>| {
        let source = ClipSource::Motion {
            name: "mine".into(),
            motion: Arc::new(BoundClip::new(wave.clip.clone(), figure)),
        };
        let key = key_of(&library, "demo_wave");
        let change = Change::Replace { key, source };
        apply(&library, &draft_of(&library, 0), change).report
    };
    let untouched = report_on(wave.figure.clone());
    assert_eq!(untouched.notes, ["It keeps its 1 motion point."]);

    // In the source, the tail moves as the waving arm does.
    let skeleton = &wave.figure.skeleton;
    let mut wagging = Figure::new(skeleton.clone(), wave.figure.rig.clone());
    let forearm = skeleton.find(str_code32("SKL_022_RFARM")).unwrap();
    let rule = mirror_rule(BoneIndex(bones.len() - 1), BoneIndex(0), forearm);
    wagging.add_help_bones(&[rule]).unwrap();
    let report = report_on(Arc::new(wagging));
    assert_eq!(report.losses, [""; 0]);
    assert!(report.notes[0].contains("does not drive tail, so any change there is left out"));
}
