//! Which of several models a clip plays on.

use glam::{Vec3, Vec4};

use crate::families::fox::built_in::HUMAN;
use crate::families::{Choice, DEMO_ARCHIVE};
use crate::fixtures::fox::{BoneSpec, ClipKind, UnitSpec, bones_of, fmdl, fpk, gani};
use crate::fixtures::scenes::{
    FRAMES, box_model, chain_of, first_clip, human_model, lid_clip, root_unit, skeleton_name,
};
use crate::fixtures::{Scratch, open, open_sound, sample};
use crate::formats::fox::tracks::SegmentKind::Rotation;

/// Makes a clip without a rig that turns each of `bones`.
fn clip_moving(bones: &[&str]) -> Vec<u8> {
    let mut units = vec![root_unit()];
    for bone in bones {
        units.push(UnitSpec::ramp(
            bone,
            FRAMES,
            &[(Rotation, Vec4::W, Vec4::W)],
        ));
    }
    gani(&units, FRAMES, ClipKind::MgsvBones)
}

#[test]
fn among_models_that_fit_a_named_one_wins_and_then_reach() {
    let scratch = Scratch::new();
    let archive = scratch.write("a.mtar", DEMO_ARCHIVE);
    let child = scratch.write("child.fmdl", human_model(0.7));
    let adult = scratch.write("adult.fmdl", human_model(1.0));

    let none_named = open_sound(std::slice::from_ref(&archive));
    assert_eq!(skeleton_name(&none_named), "adult.fmdl");
    let child_named = open_sound(&[archive.clone(), child.clone()]);
    assert_eq!(skeleton_name(&child_named), "child.fmdl");
    let both_named = open_sound(&[adult, archive, child]);
    assert_eq!(skeleton_name(&both_named), "adult.fmdl");
}

#[test]
fn a_model_is_found_in_the_assets_tree_or_else_asked_for() {
    let scratch = Scratch::new();
    let clip = [scratch.write("Assets/motion/lid.gani", lid_clip())];
    assert!(
        first_clip(&open_sound(&clip))
            .need
            .unwrap()
            .contains(".fmdl")
    );

    scratch.write("Assets/props/box.fmdl", box_model());
    assert_eq!(skeleton_name(&open_sound(&clip)), "box.fmdl");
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
        scratch.write("soldier.fmdl", human_model(1.0)),
    ];
    let warning = first_clip(&open_sound(&named)).mismatch.unwrap();
    let expected = "soldier.fmdl is a poor fit: it has 3 of the 5 bones";
    assert!(warning.contains(expected), "{warning}");

    scratch.write("bird.fmdl", fmdl(&chain_of(&bird[..4])));
    let library = open_sound(&named);
    assert_eq!(skeleton_name(&library), "bird.fmdl");
    assert_eq!(first_clip(&library).mismatch, None);
}

#[test]
#[ignore = "needs the samples"]
fn a_goat_does_not_pass_for_a_soldier() {
    let soldier = sample("fox/sna0_main0_def.fmdl");
    for goat in ["fox/ih_sheep_quest.fpk", "fox/Goat_layers.mtar"] {
        let library = open_sound(&[sample(goat), soldier.clone()]);
        let resolved = first_clip(&library);
        assert_ne!(skeleton_name(&library), "sna0_main0_def.fmdl", "{goat}");
        assert_eq!(resolved.mismatch, None, "{goat}");
    }
}

#[test]
fn a_human_needs_its_limbs_and_not_its_fingers() {
    let scratch = Scratch::new();
    let bones = bones_of(&HUMAN.skeleton, 1.0);
    let archive = scratch.write("clips/a.mtar", DEMO_ARCHIVE);
    let mittens = scratch.write("mittens.fmdl", fmdl(&bones[..21]));
    let one_leg = scratch.write("one_leg.fmdl", fmdl(&bones[..18]));

    let library = open_sound(&[archive.clone(), mittens]);
    assert_eq!(skeleton_name(&library), "mittens.fmdl");
    assert_eq!(skeleton_name(&open_sound(&[archive, one_leg])), HUMAN.name);
}

#[test]
fn a_real_model_beats_the_built_in_one_by_package_then_name_then_reach() {
    let scratch = Scratch::new();
    let archive = [scratch.write("a.mtar", DEMO_ARCHIVE)];
    scratch.write("child.fmdl", human_model(0.7));
    assert_eq!(skeleton_name(&open_sound(&archive)), HUMAN.name);

    scratch.write("adult.fmdl", human_model(1.0));
    assert_eq!(skeleton_name(&open_sound(&archive)), "adult.fmdl");

    scratch.write("demo_main.fmdl", human_model(0.98));
    assert_eq!(skeleton_name(&open_sound(&archive)), "demo_main.fmdl");

    let package = fpk(&[
        ("b.mtar", DEMO_ARCHIVE),
        ("packed.fmdl", &human_model(0.98)),
    ]);
    scratch.write("0.fpk", package);
    let library = open_sound(&[scratch.path().into()]);
    assert_eq!(skeleton_name(&library), "packed.fmdl");
}

/// Makes a person whose only triangle rides on a bone that hangs from `parent`.
fn person_covered_at(parent: &str) -> Vec<u8> {
    let mut bones = bones_of(&HUMAN.skeleton, 1.0);
    let parent = bones.iter().position(|(name, ..)| name == parent).unwrap();
    bones.push(("cover".into(), parent as i16, Vec3::ZERO));
    fmdl(&bones)
}

#[test]
fn among_equals_the_figure_that_lacks_the_fewest_parts_wins() {
    let scratch = Scratch::new();
    let archive = scratch.write("clips.mtar", DEMO_ARCHIVE);
    let trunk = scratch.write("a_trunk.fmdl", person_covered_at("SKL_002_CHEST"));
    scratch.write("b_with_hand.fmdl", person_covered_at("SKL_013_LHAND"));
    scratch.write("c_trunk.fmdl", person_covered_at("SKL_002_CHEST"));
    for opened in [archive.clone(), scratch.path().into()] {
        assert_eq!(skeleton_name(&open_sound(&[opened])), "b_with_hand.fmdl");
    }
    assert_eq!(
        skeleton_name(&open_sound(&[archive, trunk])),
        "a_trunk.fmdl"
    );
}

#[test]
#[ignore = "needs the samples"]
fn people_play_on_a_complete_figure_where_one_fits() {
    for archive in ["player2_online", "Hostage2_layers"] {
        let files = [sample(&format!("fox/{archive}.mtar")), sample("fox")];
        let (library, _) = open(&files);
        let meshes = library.load_meshes(&first_clip(&library));
        let name = skeleton_name(&library);
        assert_eq!(meshes.meshes.len(), 1, "{archive} on {name}");
        assert_eq!(meshes.missing_parts, [""; 0], "{archive} on {name}");
    }
}

fn with_face(mut bones: Vec<BoneSpec>, face: &[&str]) -> Vec<u8> {
    let head = bones.iter().position(|(name, ..)| name == "SKL_004_HEAD");
    for name in face {
        bones.push((name.to_string(), head.unwrap() as i16, Vec3::Z));
    }
    fmdl(&bones)
}

#[test]
fn a_face_clip_prefers_a_bare_face() {
    let scratch = Scratch::new();
    let body = bones_of(&HUMAN.skeleton, 1.0);
    let bare = ["jaw", "lip", "brow"];
    let clip = [scratch.write("talk.gani", clip_moving(&["jaw"]))];
    scratch.write("a_masked.fmdl", with_face(body.clone(), &["jaw"]));
    scratch.write("b_bare.fmdl", with_face(body, &bare));
    assert_eq!(skeleton_name(&open_sound(&clip)), "b_bare.fmdl");

    let neck = chain_of(&["SKL_003_NECK", "SKL_004_HEAD"]);
    scratch.write("c_head.fmdl", with_face(neck, &bare));
    assert_eq!(skeleton_name(&open_sound(&clip)), "c_head.fmdl");
}

#[test]
fn the_one_model_that_fits_is_found_among_many_and_any_that_suits_can_be_chosen() {
    let scratch = Scratch::new();
    let bones = ["hinge", "lid", "latch"];
    scratch.write("clips/open.gani", clip_moving(&bones));
    scratch.write("models/chest.fmdl", fmdl(&chain_of(&bones)));
    for number in 0..100 {
        let own = format!("part{number}");
        let model = fmdl(&chain_of(&["hinge", "lid", &own]));
        scratch.write(&format!("models/jar{number}.fmdl"), model);
    }
    let mut library = open_sound(&[scratch.path().into()]);
    assert_eq!(skeleton_name(&library), "chest.fmdl");

    let entry = library.clips().next().unwrap().clone();
    let alternatives = library.alternatives(&entry, &library.clip(&entry).unwrap());
    assert_eq!(alternatives.len(), 101);
    let jar = library.catalog().assets().with_stem("jar0").next().unwrap();
    let choice = Choice::File(jar.id);
    library.preference_mut(entry.id.archive).choice = choice;
    assert_eq!(skeleton_name(&library), "jar0.fmdl");
}
