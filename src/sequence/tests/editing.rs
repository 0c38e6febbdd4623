//! Building, saving and posing sequences over the demo's clips.

use std::sync::Arc;

use proptest::prelude::*;

use super::{history, xml};
use crate::anim::{Motion, Pose, PoseOptions, RootMode};

use crate::fixtures::{
    Scratch, demo_clip, demo_library, entry, is_near, open_sound, sample, seeded,
};
use crate::library::Library;
use crate::sequence::{Edit, Sequence, SequenceMotion, siblings};

fn perform(sequence: &Sequence, library: &Library) -> SequenceMotion {
    SequenceMotion::new(
        Arc::new(sequence.compile(library).unwrap()),
        library,
        &mut Vec::new(),
    )
    .unwrap()
}

fn bare(script: &str) -> SequenceMotion {
    perform(
        &Sequence::from_parts(history(script), Vec::new()),
        &demo_library(),
    )
}

fn travelling() -> PoseOptions {
    PoseOptions {
        root: RootMode::Origin,
        ..PoseOptions::default()
    }
}

/// The farthest that any bone moves in a millisecond. A sprinting foot makes a centimetre, and a pop far more.
fn largest_step(motion: &dyn Motion, until: f32) -> f32 {
    let poses: Vec<Pose> = (0..(until * 1000.0) as u32)
        .map(|step| Pose::of(motion, step as f32 / 1000.0, &travelling()))
        .collect();
    poses
        .array_windows()
        .flat_map(|[a, b]| {
            (0..a.bones.len()).map(|bone| {
                a.shown(bone)
                    .translation
                    .distance(b.shown(bone).translation)
            })
        })
        .fold(0.0, f32::max)
}

#[test]
fn root_motion_adds_up_over_loops_and_seams_with_no_jump() {
    let (chained, walk) = (
        bare("demo_walk_st@0 demo_walk_lp@0 demo_walk_ed@5.6"),
        demo_clip("demo_walk_lp"),
    );
    assert!(largest_step(&chained, 6.5) < 0.01);
    let far = bare("demo_walk_lp@0 {}@2000").root_at(1000.0 * walk.timing().duration);
    assert!((far.translation.z - 1000.0 * walk.root_at(99.0).translation.z).abs() < 0.01);
}

#[test]
fn a_scope_plays_through_the_mask_of_its_name() {
    let pose = Pose::of(
        &bare("demo_walk_lp@0 demo_wave@0,ScopeMask=Upper"),
        1.0,
        &PoseOptions::default(),
    );
    let walking = Pose::of(&*demo_clip("demo_walk_lp"), 1.0, &PoseOptions::default());
    assert!(is_near(pose.bones[15], walking.bones[15], 1e-4) && pose.bones[12].translation.y > 1.5);
}

#[test]
fn a_saved_sequence_replays_the_same_and_keeps_what_it_does_not_understand() {
    let (scratch, library) = (Scratch::new(), demo_library());
    let mut sequence = Sequence::from_parts(
        xml(
            r#"<History Studio="a&amp;b"><Note Time="0" Why="x"><Deep>text</Deep></Note></History>"#,
        ),
        Vec::new(),
    );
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
    for edit in edits {
        sequence.apply(edit, &sequence.compile(&library).unwrap(), &library);
    }
    let path = scratch.path().join("é.xml");
    super::saving::save(&mut sequence, &path, &library);
    let (reopened, problems) = Sequence::open(&path, &[]).unwrap();
    assert_eq!(
        (
            problems,
            reopened.history.get("Studio"),
            &*reopened.history.children[0].children[0].text
        ),
        (vec![], Some("a&b"), "text")
    );
    let [before, after] = [&sequence, &reopened].map(|sequence| perform(sequence, &library));
    assert_eq!(
        after
            .compiled
            .schedule
            .playing_at(1.5)
            .iter()
            .map(|clip| (clip.clip, clip.weight))
            .collect::<Vec<_>>(),
        [("demo_walk_st", 1.0), ("demo_wave", 0.5)]
    );
    assert_eq!(
        Pose::of(&before, 2.5, &travelling()).bones,
        Pose::of(&after, 2.5, &travelling()).bones
    );
}

#[test]
fn a_sequence_saved_by_version_1_opens_whole() {
    let path =
        std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/sequence-v1/stroll.xml");
    let (sequence, problems) = Sequence::open(&path, &[]).unwrap();
    let schedule = sequence.compile(&demo_library()).unwrap().schedule;
    assert_eq!(
        (problems, sequence.uses_demo(), &*schedule.lanes[1].mask),
        (vec![], true, "Upper")
    );
    assert_eq!(
        schedule
            .playing_at(4.0)
            .iter()
            .map(|clip| clip.clip)
            .collect::<Vec<_>>(),
        ["demo_walk_lp", "demo_wave"]
    );
}

#[test]
fn a_start_a_loop_and_a_stop_are_found_from_any_of_them() {
    let scratch = Scratch::new();
    let families = [
        &["wlk_st_f", "wlk_lp_f", "wlk_ed_f_l"][..],
        &["chk_ver1_st", "chk_ver1_idl", "chk_ver1_ed"],
        &["sit_idl_st", "sit_idl", "sit_idl_ed"],
        &["run_st_r", "run_lp"],
    ];
    for name in families.concat().into_iter().chain([
        "wlk_ed_f_r",
        "wlk_ed_b",
        "chk_p",
        "chk_idl_q2s",
        "alone_st",
    ]) {
        scratch.write(
            &format!("{name}.gani"),
            crate::fixtures::fox::gani(&[], 10, false, false),
        );
    }
    let library = open_sound(&[scratch.path().into()]);
    let chain = |name: &str| -> Vec<String> {
        siblings(&library, &entry(&library, name))
            .iter()
            .map(|clip| library.name(clip).into())
            .collect()
    };
    for family in families {
        for name in family {
            assert_eq!(chain(name), family, "{name}");
        }
    }
    assert_eq!(chain("wlk_ed_f_r"), ["wlk_st_f", "wlk_lp_f", "wlk_ed_f_r"]);
    assert!(chain("alone_st").is_empty());
}

#[test]
fn a_loop_moves_for_as_long_as_its_bar_lasts() {
    let motion = bare("demo_walk_lp@0 demo_wave@10 {}@30");
    let bars = &motion.compiled.schedule.bars;
    assert_eq!(bars[0].moves_until(), 10.0);
    assert!(
        (bars[1].moves_until() - 10.0 - f64::from(demo_clip("demo_wave").timing().duration)).abs()
            < 1e-4
    );
}

#[test]
fn references_ignore_case_and_slashes_and_a_missing_one_is_a_warning() {
    let scratch = Scratch::new();
    scratch.write("Anim/Defs/Main.xml", r#"<controllerdef><Tags filename="gone.xml"/><ScopeDefs><Torso numLayers="1" context="c"/></ScopeDefs></controllerdef>"#);
    scratch.write(
        "Anim/Seq/a.preview.xml",
        r#"<MannequinPreview><controllerDef FILENAME="anim\defs\MAIN.xml"/></MannequinPreview>"#,
    );
    let (sequence, problems) = Sequence::open(
        &scratch.write("Anim/Seq/a.xml", history("demo_idle@0").to_bytes().unwrap()),
        &[],
    )
    .unwrap();
    assert!(
        matches!(problems.as_slice(), [only] if !only.is_error && only.message.contains("gone.xml"))
    );
    assert_eq!(
        sequence
            .compile(&demo_library())
            .unwrap()
            .schedule
            .playing_at(1.0)[0]
            .scope,
        "Torso"
    );
}

#[test]
#[ignore = "needs the samples"]
fn the_patrol_walks_away_without_popping() {
    let library = open_sound(
        &[
            "fox/Parasite2_layers.mtar",
            "dictionaries/mtar_dictionary.txt",
        ]
        .map(sample),
    );
    let patrol = perform(
        &Sequence::open(&sample("mannequin/patrol/sequence.xml"), &[])
            .unwrap()
            .0,
        &library,
    );
    let (travel, step) = (
        patrol.root_at(12.0).translation.length(),
        largest_step(&patrol, 12.0),
    );
    // The walk's own last frame has an elbow 2.3 cm from where its first has it.
    assert!(
        travel > 3.0 && step < 0.025,
        "{travel} m, in steps of up to {step} m"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, ..seeded() })]

    #[test]
    fn seeking_equals_playing(visited in prop::collection::vec(0f32..8.0, 0..20), time in 0f32..8.0) {
        let sequence = bare("demo_idle@0 demo_walk_lp@1 demo_wave@1.5,ScopeMask=Upper demo_run_lp@4");
        for motion in [&sequence as &dyn Motion, &*demo_clip("demo_wave")] {
            let mut played = Pose::default();
            visited.iter().chain([&time]).for_each(|time| played.solve(motion, *time, &travelling()));
            let sought = Pose::of(motion, time, &travelling());
            prop_assert_eq!((played.root, played.bones), (sought.root, sought.bones));
        }
    }
}
