//! Sequences over real clips, posed on a figure.

use std::sync::Arc;

use proptest::prelude::*;

use super::support::{edit, history, open, save, xml};
use crate::anim::{BoneIndex, Motion, Pose, PoseOptions, RootMode};
use crate::fixtures::{
    Scratch, demo_clip, demo_library, entry, is_near, open_sound, sample, seeded,
};
use crate::library::Library;
use crate::sequence::{Edit, Sequence, SequenceMotion, siblings};

fn motion_of(sequence: &Sequence, library: &Library) -> SequenceMotion {
    let compiled = Arc::new(sequence.compile(library).unwrap());
    SequenceMotion::new(compiled, library, &mut Vec::new()).unwrap()
}

/// The motion of a script that has no setup, over the demo's clips.
fn demo_motion(script: &str) -> SequenceMotion {
    let sequence = Sequence::from_parts(history(script), Vec::new());
    motion_of(&sequence, &demo_library())
}

fn travelling() -> PoseOptions {
    PoseOptions {
        root: RootMode::Origin,
        ..PoseOptions::default()
    }
}

/// The farthest that any bone moves in a millisecond. A sprinting foot makes a centimetre, and a
/// pop far more.
fn largest_step(motion: &dyn Motion, until: f32) -> f32 {
    let poses: Vec<Pose> = (0..(until * 1000.0) as u32)
        .map(|step| Pose::of(motion, step as f32 / 1000.0, &travelling()))
        .collect();
    let mut largest: f32 = 0.0;
    for [before, after] in poses.array_windows() {
        for bone in before.bones.keys() {
            let from = before.shown(bone).translation;
            let to = after.shown(bone).translation;
            largest = largest.max(from.distance(to));
        }
    }
    largest
}

#[test]
fn root_motion_adds_up_over_loops_and_seams_with_no_jump() {
    let chained = demo_motion("demo_walk_st@0 demo_walk_lp@0 demo_walk_ed@5.6");
    assert!(largest_step(&chained, 6.5) < 0.01);

    let walk = demo_clip("demo_walk_lp");
    let stride = walk.root_at(99.0).translation.z;
    let far = demo_motion("demo_walk_lp@0 {}@2000").root_at(1000.0 * walk.timing().duration);
    assert!((far.translation.z - 1000.0 * stride).abs() < 0.01);
}

#[test]
fn a_scope_plays_through_the_mask_of_its_name() {
    const LEG_BONE: BoneIndex = BoneIndex(15);
    const WAVING_HAND: BoneIndex = BoneIndex(12);
    let motion = demo_motion("demo_walk_lp@0 demo_wave@0,ScopeMask=Upper");
    let pose = Pose::of(&motion, 1.0, &PoseOptions::default());
    let walking = Pose::of(&*demo_clip("demo_walk_lp"), 1.0, &PoseOptions::default());
    assert!(is_near(pose.bones[LEG_BONE], walking.bones[LEG_BONE], 1e-4));
    assert!(pose.bones[WAVING_HAND].translation.y > 1.5);
}

#[test]
fn a_loop_moves_for_as_long_as_its_bar_lasts() {
    let motion = demo_motion("demo_walk_lp@0 demo_wave@10 {}@30");
    let bars = &motion.compiled.schedule.bars;
    let wave_duration = f64::from(demo_clip("demo_wave").timing().duration);
    assert_eq!(bars[0].moves_until(), 10.0);
    assert!((bars[1].moves_until() - 10.0 - wave_duration).abs() < 1e-4);
}

#[test]
fn a_saved_sequence_replays_the_same_and_keeps_what_it_does_not_understand() {
    let scratch = Scratch::new();
    let library = demo_library();
    let text =
        r#"<History Studio="a&amp;b"><Note Time="0" Why="x"><Deep>text</Deep></Note></History>"#;
    let mut sequence = Sequence::from_parts(xml(text), Vec::new());
    let edits = [
        Edit::Add {
            clips: siblings(&library, &entry(&library, "demo_walk_lp")),
            lane: 0,
            time: 0.5,
        },
        Edit::Add {
            clips: vec![entry(&library, "demo_idle")],
            lane: 1,
            time: 1.0,
        },
        Edit::Assign {
            item: 4,
            clip: entry(&library, "demo_wave"),
        },
        Edit::Mask {
            lane: 1,
            mask: "RArm".into(),
        },
        Edit::Blend {
            item: 4,
            seconds: 1.0,
        },
    ];
    for change in edits {
        edit(&mut sequence, change, &library);
    }
    let path = scratch.path().join("é.xml");
    save(&mut sequence, &path, &library);

    let (reopened, problems) = Sequence::open(&path, &[]).unwrap();
    assert_eq!(problems, []);
    assert_eq!(reopened.history.get("Studio"), Some("a&b"));
    assert_eq!(reopened.history.children[0].children[0].text, "text");

    let before = motion_of(&sequence, &library);
    let after = motion_of(&reopened, &library);
    let playing = after.compiled.schedule.playing_at(1.5);
    let weights: Vec<_> = playing
        .iter()
        .map(|clip| (clip.clip, clip.weight))
        .collect();
    assert_eq!(weights, [("demo_walk_st", 1.0), ("demo_wave", 0.5)]);
    assert_eq!(
        Pose::of(&before, 2.5, &travelling()).bones,
        Pose::of(&after, 2.5, &travelling()).bones
    );
}

#[test]
#[ignore = "needs the samples"]
fn the_patrol_walks_away_without_popping() {
    let library = open_sound(&[
        sample("fox/Parasite2_layers.mtar"),
        sample("dictionaries/mtar_dictionary.txt"),
    ]);
    let patrol = motion_of(&open(&sample("mannequin/patrol/sequence.xml")), &library);
    let travel = patrol.root_at(12.0).translation.length();
    assert!(travel > 3.0, "it travels {travel} m");
    // The walk's own last frame has an elbow 2.3 cm from where its first has it.
    let step = largest_step(&patrol, 12.0);
    assert!(step < 0.025, "a bone moves {step} m in one step");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, ..seeded() })]

    #[test]
    fn seeking_equals_playing(
        visited in prop::collection::vec(0f32..8.0, 0..20),
        time in 0f32..8.0,
    ) {
        let script = "demo_idle@0 demo_walk_lp@1 demo_wave@1.5,ScopeMask=Upper demo_run_lp@4";
        let sequence = demo_motion(script);
        for motion in [&sequence as &dyn Motion, &*demo_clip("demo_wave")] {
            let mut played = Pose::default();
            for earlier in &visited {
                played.solve(motion, *earlier, &travelling());
            }
            played.solve(motion, time, &travelling());
            let sought = Pose::of(motion, time, &travelling());
            prop_assert_eq!(played.root, sought.root);
            prop_assert_eq!(played.bones, sought.bones);
        }
    }
}
