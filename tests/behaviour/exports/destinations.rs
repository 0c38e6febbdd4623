//! Where files go, and which may be replaced.

use std::fs;

use crate::support::cli::export;
use crate::support::files::{DEMO, STROLL, Scratch};

#[test]
fn a_file_is_replaced_only_with_force() {
    let scratch = Scratch::new();
    let out = scratch.join("stroll.glb");
    assert_eq!(export(&[STROLL], "--sequence", &out).status, 0);
    assert_eq!(export(&[STROLL], "--sequence", &out).status, 1);
    assert_eq!(export(&[STROLL], "--sequence --force", &out).status, 0);
}

#[test]
fn a_file_in_the_way_does_not_stop_the_others() {
    let scratch = Scratch::new();
    let demo = fs::read(DEMO).unwrap();
    let inputs = [
        scratch.write("a.mtar", &demo),
        scratch.write("b.mtar", &demo),
    ];
    scratch.write("out/demo_idle.csv", "mine");

    let run = export(&inputs, "--all --format csv", scratch.join("out"));
    assert_eq!(run.written().len(), 11);
    assert_eq!(run.list("skipped")[0]["exists"], true);
    assert_eq!(scratch.text("out/demo_idle.csv"), "mine");

    let run = export(&inputs, "--all --format csv --force", scratch.join("out"));
    assert_eq!(run.written().len(), 12);
}

#[test]
fn an_input_is_never_replaced() {
    let scratch = Scratch::new();
    let archive = scratch.write("a.mtar", fs::read(DEMO).unwrap());
    let run = export(&[&archive], "--all --force", &archive);
    assert!(run.written().is_empty());
}

#[test]
fn one_file_in_the_way_of_many_clips_is_reported_once() {
    let scratch = Scratch::new();
    let out = scratch.write("three.mtar", "mine");
    let run = export(&[DEMO], "--clip 0 1 2", out);
    assert_eq!(run.status, 1);
    assert_eq!(run.errors.matches("already exists").count(), 1);
    assert!(run.errors.contains("demo_walk_ed, demo_run_lp, demo_idle"));
    assert_eq!(run.list("skipped").len(), 3);
}

#[test]
fn a_name_like_that_of_another_type_of_file_makes_no_folder() {
    let scratch = Scratch::new();
    let assert_refused = |name: &str, flags: &str| {
        let run = export(&[DEMO], flags, scratch.join(name));
        assert_eq!(run.status, 2, "{name}");
        assert!(run.errors.contains(name), "{}", run.errors);
        assert!(!scratch.join(name).exists());
    };
    for extension in [
        "gltf", "FBX", "ska", "rws", "cgf", "vrm", "3ds", "x", "uasset",
    ] {
        assert_refused(&format!("walk.{extension}"), "--all --format glb");
    }
    assert_refused("walk.glb", "--all --format bvh");
}

#[test]
fn a_folder_can_have_a_dot_in_its_name() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.join("old.dae")).unwrap();
    for name in ["mod v1.2", "mod.v2", "a.vrm/", "a.glb/", "old.dae"] {
        export(&[DEMO], "--clip demo_run_lp", scratch.join(name)).succeeded();
        assert!(scratch.join(name).join("demo_run_lp.glb").is_file());
    }
}

#[test]
fn an_animation_past_the_limit_is_refused_before_it_is_baked() {
    let scratch = Scratch::new();
    let history =
        r#"<History><Item Time="0" FragmentID="demo_idle"/><Item Time="80000"/></History>"#;
    let inputs = [DEMO.into(), scratch.write("long.xml", history)];
    let out = Scratch::new();
    for format in ["glb", "smd", "bvh"] {
        let run = export(
            &inputs,
            &format!("--sequence --format {format}"),
            out.path(),
        );
        assert!(run.first_reason().contains("past the limit"));
    }
    assert_eq!(out.path().read_dir().unwrap().count(), 0);
}
