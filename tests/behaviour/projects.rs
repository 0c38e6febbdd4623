//! Sequences of CryEngine projects on the command line.

use std::f32::consts::FRAC_PI_2;
use std::fs;
use std::io::Write;
use std::path::Path;

use glam::{Quat, Vec3};
use serde_json::Value;

use crate::support::cli::{Run, cli, export, float};
use crate::support::files::Scratch;
use crate::support::glb::Glb;
use crate::support::project::{assets, write, write_mannequin, write_project};

fn pose(input: &Path, flags: &str) -> Run {
    cli("pose", &[input])
        .flags(&format!("--sequence {flags}"))
        .run()
}

fn bone<'a>(pose: &'a Run, name: &str) -> &'a Value {
    let mut bones = pose.list("bones").iter();
    bones.find(|bone| bone["name"] == name).unwrap()
}

fn position(pose: &Run, name: &str) -> Vec3 {
    Vec3::from_array([0, 1, 2].map(|axis| float(&bone(pose, name)["position"][axis])))
}

fn rotation(pose: &Run, name: &str) -> Quat {
    Quat::from_array([0, 1, 2, 3].map(|axis| float(&bone(pose, name)["rotation"][axis])))
}

#[track_caller]
fn assert_near(found: Vec3, expected: [f32; 3]) {
    assert!(
        found.abs_diff_eq(expected.into(), 1e-3),
        "{found} is not {expected:?}"
    );
}

/// The characters that play the clip `move` at `time`.
fn moving_at(sequence: &Path, time: f32) -> Vec<Value> {
    let state = cli("sequence", &[sequence])
        .flags(&format!("--time {time}"))
        .run()
        .succeeded();
    let playing = state.list("playing").iter();
    playing
        .filter(|each| each["clip"] == "move")
        .map(|each| each["character"].clone())
        .collect()
}

#[test]
fn one_name_plays_each_characters_own_clip() {
    let scratch = Scratch::new();
    let sequence = write_project(scratch.path());
    assert_eq!(moving_at(&sequence, 0.5), ["Arms", "Hero", "Dog"]);
    assert_eq!(moving_at(&sequence, 1.5), ["Arms", "Hero", "Gun", "Dog"]);

    // A folder lists the clips of the two bodies only once.
    for input in [&sequence, scratch.path()] {
        let at = |name: &str| pose(input, &format!("--character {name} --time 1.5")).succeeded();
        assert_near(position(&at("arms"), "hand"), [0.0, 1.5, 0.0]);
        assert_near(position(&at("Hero"), "hand"), [0.0, 1.5, 0.0]);
        assert_near(position(&at("Gun"), "slide"), [0.0, 0.0, 0.25]);
        assert_near(position(&at("Dog"), "tail"), [0.0, 0.5, 0.0]);
    }
    let unknown = pose(&sequence, "--character Cat --time 0");
    assert!(unknown.errors.contains("Give one of: Arms, Hero, Gun, Dog"));
}

#[test]
fn an_upper_layer_turns_a_joint_and_leaves_its_place() {
    let scratch = Scratch::new();
    let sequence = write_project(scratch.path());
    let plain = pose(&sequence, "--time 0.5").succeeded_quietly();
    let layered = pose(&sequence, "--character Hero --time 0.5").succeeded_quietly();
    assert_near(position(&layered, "hand"), [0.0, 1.5, 0.0]);
    let turn = rotation(&plain, "hand").angle_between(rotation(&layered, "hand"));
    assert!((turn - FRAC_PI_2).abs() < 1e-3);
}

#[test]
fn travel_adds_up_over_loops_and_requests() {
    let scratch = Scratch::new();
    let sequence = write_project(scratch.path());
    let travelled = pose(&sequence, "--time 3.5 --root origin").succeeded();
    assert_near(position(&travelled, "root"), [0.0, 0.0, 7.0]);
}

#[test]
fn a_gltf_holds_each_character_in_its_place() {
    let scratch = Scratch::new();
    let sequence = write_project(scratch.path());
    let out = scratch.path().join("all.glb");
    export(&[sequence], "--sequence --fps 2", &out).succeeded();
    let glb = Glb::new(&fs::read(out).unwrap());
    let two_seconds = 4;
    assert_near(glb.position("Hero", "hand", two_seconds), [0.0, 1.5, 4.0]);
    assert_near(glb.position("Gun", "slide", two_seconds), [0.0, 1.5, 4.25]);
    // It starts to the right and ahead, facing left.
    assert_near(glb.position("Dog", "tail", 0), [-2.0, 0.5, 3.0]);
    assert_near(glb.position("Dog", "tail", two_seconds), [0.0, 0.5, 3.0]);
}

#[test]
fn characters_are_found_in_a_pak() {
    let scratch = Scratch::new();
    let sequence = write_mannequin(scratch.path());
    let mut pak = zip::ZipWriter::new(fs::File::create(scratch.path().join("Game.pak")).unwrap());
    for (name, content) in assets() {
        pak.start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        pak.write_all(&content).unwrap();
    }
    pak.finish().unwrap();
    let arms = pose(&sequence, "--time 0.5").succeeded();
    assert_near(position(&arms, "hand"), [0.0, 1.5, 0.0]);
    let dog = pose(&sequence, "--character Dog --time 0.5").succeeded();
    assert_near(position(&dog, "tail"), [0.0, 0.5, 0.0]);
}

#[test]
fn without_its_models_a_sequence_plays_the_files_of_its_names() {
    let scratch = Scratch::new();
    let sequence = write_mannequin(scratch.path());
    for (name, content) in assets() {
        if name.starts_with("Animations/human") {
            write(scratch.path(), name, content);
        }
    }
    assert_eq!(moving_at(&sequence, 0.5), ["Arms", "Hero", "Dog"]);
    let failed = pose(&sequence, "--time 0.5");
    assert!(
        failed
            .errors
            .contains("it lacks the models objects/arms.cdf")
    );
}

#[test]
fn missing_references_make_one_warning() {
    let scratch = Scratch::new();
    let sequence = write_project(scratch.path());
    let links = (0..80).map(|number| format!(r#"<SubADB File="gone{number}.adb"/>"#));
    let database = format!(
        "<AnimDB><SubADBs>{}</SubADBs></AnimDB>",
        String::from_iter(links)
    );
    write(
        scratch.path(),
        "Animations/Mannequin/ADB/moves.adb",
        database,
    );
    let state = cli("sequence", &[sequence])
        .flags("--time 0")
        .run()
        .succeeded();
    let [warning] = state.list("warnings") else {
        panic!("{}", state.errors);
    };
    assert!(
        warning
            .as_str()
            .unwrap()
            .contains("80 files that were not found: gone0.adb")
    );
}
