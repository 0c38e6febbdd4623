//! From a clip's keys to a pose.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3, Vec4};

use super::project::{EVERY_CLIP, HAND, JOINTS, Project, also_open, assert_hand_at, pose, walk};
use crate::anim::{Blend, Pose, PoseOptions, Side, Span};
use crate::fixtures::cryengine::{
    Chunk, Keys, bones, compiled_clip, exported_clip, file, old_file,
};
use crate::fixtures::{bytes, entry, open_sound, sample};
use crate::formats::cryengine::chunk::ChunkFile;
use crate::formats::cryengine::clip::read_controllers;
use crate::internals::exercise_in_project;
use crate::library::Library;

const BLEND_OF_WALK: &str = "<ParaGroup><Dimensions><Param Name='BlendWeight' Max='1'/>\
    </Dimensions><ExampleList><Example AName='walk'/></ExampleList></ParaGroup>";

/// Opens the project's character, with `clip` in a file called `name`.
fn with_clip(project: &Project, name: &str, clip: Vec<u8>) -> Library {
    project.write(&format!("Animations/Hero/{name}"), clip);
    open_sound(&[project.character("hero", "")])
}

#[test]
fn a_walk_stands_on_y_and_carries_the_root_along_z_in_every_version_of_the_container() {
    let skeleton = [bones(&JOINTS)];
    for stored in [
        file(&skeleton),
        old_file(0x745, &skeleton),
        old_file(0x744, &skeleton),
    ] {
        let project = Project::new(EVERY_CLIP);
        project.write("Objects/Hero/Hero.chr", stored);
        let library = with_clip(&project, "walk.caf", walk(0.9));
        assert_hand_at(&library, "walk", 1.5, [-1.0, 0.9, 1.5]);
        let root = pose(&library, "walk", 1.5).root;
        assert!(Vec3::from(root.translation).abs_diff_eq(Vec3::Z * 1.5, 1e-5));
    }
}

#[test]
fn packed_rotations_are_unpacked_from_arrays_that_are_not_aligned() {
    let packed: [(u8, &[u8], Vec4); 2] = [
        (5, &[0, 0x40, 0, 0x20, 0, 0xD0], Vec4::W),
        (
            8,
            &[0xFF, 0xFF, 0xEF, 0xFF, 0xFF, 0xFD, 0xFF, 0x1F],
            Vec4::X,
        ),
    ];
    for (format, key, expected) in packed {
        let header = [
            bytes(&[7u32]),
            bytes(&[1u16, 1]),
            vec![format, 2, 2, 0, 0, 0, 0, 0],
        ];
        let body = [&header.concat()[..], key, &[3], &bytes(&[Vec3::Y])].concat();
        let data = file(&[Chunk {
            kind: 0x100D,
            version: 0x829,
            body,
        }]);
        let controllers = read_controllers(&ChunkFile::read(&data).unwrap()).unwrap();
        assert!(controllers[0].rotations.values[0].abs_diff_eq(expected, 1e-4));
        assert_eq!(controllers[0].positions.frames, [3.0]);
        assert_eq!(controllers[0].positions.values, [Vec4::Y]);
    }
}

#[test]
fn scale_moves_the_joints_below_and_is_gone_from_the_pose() {
    let hips = Keys {
        scales: vec![10_000.0],
        ..Keys::moving("hips", &[Vec3::Z])
    };
    let clip = compiled_clip(0, &[hips, Keys::moving("hand", &[Vec3::X * 2e-4])]);
    let project = Project::new(EVERY_CLIP);
    let library = with_clip(&project, "big.caf", clip);
    assert_hand_at(&library, "big", 0.0, [-2.0, 1.0, 0.0]);
    assert_eq!(pose(&library, "big", 0.0).bones[HAND].scale, 1.0);
}

#[test]
fn an_export_starts_at_the_origin_and_a_locator_takes_over_its_root() {
    let turned = Keys {
        rotations: vec![Quat::from_rotation_z(FRAC_PI_2); 3],
        ..Keys::moving("base", &[5.0, 4.0, 3.0].map(|x| Vec3::X * x))
    };
    let hips = Keys::moving("hips", &[Vec3::Z; 3]);
    let project = Project::new(EVERY_CLIP);
    let library = with_clip(&project, "a.i_caf", exported_clip(&[turned, hips.clone()]));
    assert_hand_at(&library, "a", 2.0, [-1.0, 1.0, 2.0]);

    let root = Keys::moving("base", &[0.0, 2.0, 4.0].map(|y| Vec3::Y * y));
    let locator = Keys::moving("Locator_Locomotion", &[1.0, 2.0, 3.0].map(|y| Vec3::Y * y));
    let library = with_clip(&project, "b.i_caf", exported_clip(&[root, locator, hips]));
    assert_hand_at(&library, "b", 2.0, [-1.0, 1.0, 3.0]);
    assert!((pose(&library, "b", 2.0).root.translation.z - 2.0).abs() < 1e-4);
}

#[test]
fn an_additive_clip_drops_its_first_frame_whether_compiled_or_not() {
    let project = Project::new(EVERY_CLIP);
    let hips = |heights: [f32; 4]| [Keys::moving("hips", &heights.map(|z| Vec3::Z * z))];
    let settings = [
        ("json", r#"{"build": {"additive": true}}"#),
        (
            "xml",
            r#"<AnimSettings><AdditiveAnimation value="1"/></AnimSettings>"#,
        ),
    ];
    for (stem, text) in settings {
        project.write(&format!("Animations/Hero/{stem}.animsettings"), text);
        let clip = exported_clip(&hips([5.0, 6.0, 7.0, 8.0]));
        project.write(&format!("Animations/Hero/{stem}.i_caf"), clip);
    }
    let library = with_clip(
        &project,
        "compiled.caf",
        compiled_clip(1, &hips([0.0, 1.0, 2.0, 3.0])),
    );
    for name in ["json", "xml", "compiled"] {
        let entry = entry(&library, name);
        let clip = library.clip(&entry).unwrap();
        assert!(entry.is_additive && clip.tracks[0].blend == Blend::Additive);
        assert_eq!(clip.timing.frames(), Some(2));
        assert_eq!(clip.curves[1].times[0], 0.0);
        assert_hand_at(&library, name, 1.0, [-1.0, 3.0, 0.0]);
    }
}

#[test]
fn a_clip_that_was_opened_before_its_character_gets_its_root_and_its_events() {
    let line = r#"<Animation name="$AnimEventDatabase" path="hero.animevents"/>"#;
    let project = Project::new(line);
    let events = r#"<anim_event_list><animation name="Moves\Walk.caf">
        <event name="footstep" time="0.5" endTime="0.5" bone="Bip01 L Foot"/>
        </animation></anim_event_list>"#;
    project.write("hero.animevents", events);
    let mut library = open_sound(&[project.write("moves/walk.caf", walk(1.0))]);
    let walk = entry(&library, "walk");
    assert!(
        library
            .resolve(&walk)
            .unwrap()
            .need
            .unwrap()
            .contains("Drop the .cdf")
    );

    also_open(&mut library, project.character("hero", ""));
    assert_hand_at(&library, "walk", 2.0, [-1.0, 1.0, 2.0]);
    let event = &library.resolve(&walk).unwrap().bound.clip.events[0];
    assert_eq!(event.footfall, Some(Side::Left));
    assert_eq!(event.spans, [Span::Instant(1.0 / 30.0)]);
}

/// Makes an additive clip that lifts the hips by a metre.
fn raise() -> Vec<u8> {
    compiled_clip(1, &[Keys::moving("hips", &[Vec3::Z; 4])])
}

#[test]
fn a_blend_space_and_a_base_that_played_before_their_character_was_opened_get_their_root() {
    let project = Project::new("");
    let walk = project.write("moves/walk.caf", walk(1.0));
    let blend = project.write("moves/blend.bspace", BLEND_OF_WALK);
    let additive = project.write("moves/walk_add.caf", raise());
    let mut library = open_sound(&[walk, blend, additive]);
    for name in ["walk", "blend"] {
        assert!(library.resolve(&entry(&library, name)).is_ok());
    }

    also_open(&mut library, project.character("hero", ""));
    assert_hand_at(&library, "blend", 1.0, [-1.0, 1.0, 1.0]);
    let additive = library.resolve(&entry(&library, "walk_add")).unwrap().bound;
    let base = &additive.base.as_ref().unwrap().clip;
    assert_eq!(base.root_at(1.0 / 30.0).translation.z, 1.0);
}

#[test]
fn a_blend_space_outside_a_project_looks_for_examples_only_beside_itself() {
    let project = Project::new("");
    project.write("downloads/something/else/walk.caf", walk(1.0));
    let library = open_sound(&[project.write("downloads/blend.bspace", BLEND_OF_WALK)]);
    let error = library.resolve(&entry(&library, "blend")).unwrap_err();
    assert!(error.message.contains("its example walk is missing"));
}

#[test]
fn a_combined_space_without_a_character_finds_its_parts_from_the_asset_root() {
    let project = Project(crate::fixtures::Scratch::new());
    project.write("Animations/Characters/walk.caf", walk(1.0));
    project.write("Animations/Characters/Parts/part.bspace", BLEND_OF_WALK);
    let text = "<CombinedBlendSpace><BlendSpaces>\
        <BlendSpace AName='animations/characters/parts/part.bspace'/>\
        </BlendSpaces></CombinedBlendSpace>";
    let library = open_sound(&[project.write("Animations/Characters/all.comb", text)]);
    let space = library.blend_space(&entry(&library, "all")).unwrap();
    assert_eq!(space.examples[0].name, "walk");
}

#[test]
fn an_aim_pose_is_never_the_base_of_an_additive_clip() {
    let project = Project::new(EVERY_CLIP);
    let params = format!(
        "<Params><AnimationList>{EVERY_CLIP}</AnimationList><IK_Definition><AimIK_Definition>\
         <DirectionalBlends><Joint AnimToken='AimPoses'/></DirectionalBlends>\
         </AimIK_Definition></IK_Definition></Params>"
    );
    project.write("Objects/Hero/hero.chrparams", params);
    project.write("Animations/Hero/rifle_aimposes_idle.caf", walk(5.0));
    project.write("Animations/Hero/idle.caf", walk(1.0));
    let library = with_clip(&project, "rifle_fire_add.caf", raise());
    let resolved = library.resolve(&entry(&library, "rifle_fire_add")).unwrap();
    assert_eq!(resolved.base, Some(entry(&library, "idle").id));
}

#[test]
fn no_cut_or_overwritten_word_of_a_file_causes_a_panic() {
    for (path, sound) in crate::fixtures::cryengine::project() {
        // Runs of zeros are padding, and text has its own tests.
        let (words, _) = sound.as_chunks::<4>();
        for (position, word) in words.iter().enumerate() {
            if *word != [0; 4] && !sound.starts_with(b"<") {
                let mut damaged = sound.clone();
                damaged[4 * position..][..4].fill(0xFF);
                exercise_in_project(path, &damaged);
                exercise_in_project(path, &sound[..4 * position]);
            }
        }
    }
}

#[test]
#[ignore = "needs the samples"]
fn mirroring_swaps_the_limbs_of_real_characters() {
    let cases = [
        (
            "Tiger6201+fps-test-project",
            "jog_fwd_3p",
            ["L_hand", "R_hand"],
        ),
        (
            "CopyPasteBugs+ActionGameContestProject",
            "Run",
            ["Foot.L", "Foot.R"],
        ),
    ];
    for (project, clip, names) in cases {
        let library = open_sound(&[sample(&format!("cryengine/{project}"))]);
        let bound = library.resolve(&entry(&library, clip)).unwrap().bound;
        let find = |name| super::super::skeleton::find_by_name(&bound.figure.skeleton, name);
        let [left, right] = names.map(|name| find(name).unwrap());
        let mirror = PoseOptions {
            mirror: true,
            ..PoseOptions::default()
        };
        let plain = Pose::of(&*bound, 0.2, &PoseOptions::default()).bones[right];
        let mirrored = Pose::of(&*bound, 0.2, &mirror).bones[left];
        let gap = mirrored.translation.distance(plain.mirrored().translation);
        assert!(gap < 0.01, "{clip}: {gap}");
        assert_eq!(bound.figure.side(left), Side::Left);
    }
}
