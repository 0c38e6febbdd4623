//! Which of several models a clip plays on.

use super::binding::skeleton_name;
use super::*;
use crate::families::fox::built_in::HUMAN;
use crate::fixtures::fox::{BoneSpec, bones_of};
use crate::fixtures::renderware::{ClumpSpec, clump, dictionary, holding, uv};

fn human(scale: f32) -> Vec<u8> {
    fmdl(&bones_of(&HUMAN.skeleton, scale))
}

/// A clip without a rig that turns each of `bones`.
fn clip_moving(bones: &[&str]) -> Vec<u8> {
    let mut units = vec![root_unit()];
    units.extend(
        bones
            .iter()
            .map(|bone| UnitSpec::ramp(bone, 10, &[(Rotation, Vec4::W, Vec4::W)])),
    );
    gani(&units, 10, false, false)
}

fn chain_of(bones: &[&str]) -> Vec<BoneSpec> {
    bones
        .iter()
        .zip(-1..)
        .map(|(name, parent)| (name.to_string(), parent, Vec3::Y))
        .collect()
}

#[test]
fn a_model_that_fits_beats_one_that_was_only_named_and_a_poor_fit_warns() {
    let scratch = Scratch::new();
    let bird = [
        "SKL_000_WAIST",
        "SKL_001_SPINE",
        "SKL_002_CHEST",
        "wing",
        "tail",
    ];
    let named = [
        scratch.write("fly.gani", clip_moving(&bird)),
        scratch.write("soldier.fmdl", human(1.0)),
    ];
    let warning = first(&open_sound(&named)).poor_fit.unwrap();
    assert!(
        warning.contains("soldier.fmdl is a poor fit: it has 3 of the 5 bones"),
        "{warning}"
    );

    scratch.write("bird.fmdl", fmdl(&chain_of(&bird[..4])));
    let library = open_sound(&named);
    assert_eq!(skeleton_name(&library), "bird.fmdl");
    assert_eq!(first(&library).poor_fit, None);
}

#[test]
fn a_human_needs_its_limbs_and_not_its_fingers() {
    let scratch = Scratch::new();
    let bones = bones_of(&HUMAN.skeleton, 1.0);
    let archive = scratch.write("clips/a.mtar", DEMO_ARCHIVE);
    let mittens = scratch.write("mittens.fmdl", fmdl(&bones[..21]));
    let one_leg = scratch.write("one_leg.fmdl", fmdl(&bones[..18]));
    assert_eq!(
        skeleton_name(&open_sound(&[archive.clone(), mittens])),
        "mittens.fmdl"
    );
    assert_eq!(skeleton_name(&open_sound(&[archive, one_leg])), HUMAN.name);
}

#[test]
fn a_real_model_beats_the_built_in_one_by_package_then_name_then_reach() {
    let scratch = Scratch::new();
    let archive = [scratch.write("a.mtar", DEMO_ARCHIVE)];
    scratch.write("child.fmdl", human(0.7));
    assert_eq!(skeleton_name(&open_sound(&archive)), HUMAN.name);
    scratch.write("adult.fmdl", human(1.0));
    assert_eq!(skeleton_name(&open_sound(&archive)), "adult.fmdl");
    scratch.write("demo_main.fmdl", human(0.98));
    assert_eq!(skeleton_name(&open_sound(&archive)), "demo_main.fmdl");
    scratch.write(
        "0.fpk",
        fpk(&[("b.mtar", DEMO_ARCHIVE), ("packed.fmdl", &human(0.98))]),
    );
    assert_eq!(
        skeleton_name(&open_sound(&[scratch.path().into()])),
        "packed.fmdl"
    );
}

#[test]
fn a_face_clip_prefers_a_bare_face() {
    let scratch = Scratch::new();
    let with_face = |mut bones: Vec<BoneSpec>, face: &[&str]| {
        let head = bones
            .iter()
            .position(|bone| bone.0 == "SKL_004_HEAD")
            .unwrap() as i16;
        bones.extend(face.iter().map(|name| (name.to_string(), head, Vec3::Z)));
        fmdl(&bones)
    };
    let body = bones_of(&HUMAN.skeleton, 1.0);
    let clip = [scratch.write("talk.gani", clip_moving(&["jaw"]))];
    scratch.write("a_masked.fmdl", with_face(body.clone(), &["jaw"]));
    scratch.write("b_bare.fmdl", with_face(body, &["jaw", "lip", "brow"]));
    assert_eq!(skeleton_name(&open_sound(&clip)), "b_bare.fmdl");
    scratch.write(
        "c_head.fmdl",
        with_face(
            chain_of(&["SKL_003_NECK", "SKL_004_HEAD"]),
            &["jaw", "lip", "brow"],
        ),
    );
    assert_eq!(skeleton_name(&open_sound(&clip)), "c_head.fmdl");
}

#[test]
fn each_animation_of_a_scene_plays_on_its_own_model() {
    let scratch = Scratch::new();
    let models_of = |parts: &[Vec<u8>]| {
        let library = open_sound(&[scratch.write("a.rws", parts.concat())]);
        let model_of = |entry| {
            library
                .resolve(entry)
                .unwrap()
                .character
                .skeleton
                .as_ref()
                .unwrap()
                .name()
        };
        library.clips().map(model_of).collect::<Vec<_>>()
    };
    let [short, long] = [[Vec3::Y; 2], [Vec3::Y * 1.1; 2]];
    let model = |offsets: &[Vec3]| ClumpSpec::chain(offsets).bytes();
    let expected = ["a.rws", "a.rws (model 2)"];
    assert_eq!(
        models_of(&[
            model(&short),
            holding(&short),
            model(&short),
            holding(&short)
        ]),
        expected
    );
    assert_eq!(
        models_of(&[model(&short), model(&long), holding(&short), holding(&long)]),
        expected
    );
}

#[test]
fn a_renderware_model_of_other_proportions_loses_or_else_warns() {
    let scratch = Scratch::new();
    let giant = scratch.write("giant.dff", ClumpSpec::chain(&[Vec3::Y * 5.0; 2]).bytes());
    let named = [scratch.write("a.anm", holding(&[Vec3::Y; 2])), giant];
    assert!(
        first(&open_sound(&named))
            .poor_fit
            .unwrap()
            .contains("giant.dff is a poor fit")
    );
    scratch.write("man.dff", clump(2, 1.0, ""));
    assert_eq!(skeleton_name(&open_sound(&named)), "man.dff");
}

#[test]
fn an_animation_of_one_limb_plays_on_the_branch_whose_offsets_match() {
    let scratch = Scratch::new();
    let hips = [
        (None, Vec3::Y),
        (Some(0), Vec3::X),
        (Some(1), Vec3::NEG_Y),
        (Some(0), Vec3::NEG_X),
        (Some(3), Vec3::NEG_Y),
    ];
    let model = scratch.write("hips.dff", ClumpSpec::tree(&hips).bytes());
    let resolved = |offsets: &[Vec3]| {
        first(&open_sound(&[
            scratch.write("leg.anm", holding(offsets)),
            model.clone(),
        ]))
    };
    assert_eq!(
        resolved(&[Vec3::NEG_X, Vec3::NEG_Y])
            .bound
            .driven_bones()
            .collect::<Vec<_>>(),
        [3, 4].map(BoneIndex)
    );
    assert!(
        resolved(&[Vec3::Z, Vec3::Z])
            .need
            .unwrap()
            .contains("2 nodes")
    );
}

#[test]
fn a_uv_animation_that_no_material_uses_and_a_missing_texture_are_named() {
    let scratch = Scratch::new();
    let file = |name: &str| {
        [
            dictionary(&[uv(name, 0x1C0, 1.0, &[(0.0, [0.0; 6], -1)])]),
            clump(1, 1.0, "scroll"),
        ]
        .concat()
    };
    let library = open_sound(&[scratch.write("a.dff", file("spin"))]);
    assert_eq!(
        library.check(&Progress::default()).problems[0].message,
        r#"no material of a.dff uses the UV animation "spin", so it plays on a square. Its materials ask for "scroll""#
    );
    let library = open_sound(&[scratch.write("b.dff", file("scroll"))]);
    let problems = library.load_meshes(&first(&library)).1;
    assert!(!problems[0].is_error && problems[0].message.contains(r#"the texture "Bricks""#));
}
