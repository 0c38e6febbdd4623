//! The contract that scripts rely on: JSON fields and exit statuses.
#![cfg(test)]

use std::process::Command;

use serde_json::Value;

const DEMO: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/demo.mtar");
const SEQUENCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/sequence-v1/stroll.xml");

/// The exit status, the JSON, and standard error.
fn run(arguments: &[&str]) -> (i32, Value, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_ganiview-cli")).args(arguments).arg("--json").output().unwrap();
    (
        output.status.code().unwrap(),
        serde_json::from_slice(&output.stdout).unwrap_or_default(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn each_command_prints_its_fields() {
    for (arguments, pointer, fields) in [
        (&["list", DEMO, "--filter", "-is:loop"][..], "/clips/0", "source index key name frames fps duration loops"),
        (&["curves", DEMO, "--clip", "demo_wave"], "/curves/0", "name kind segment node frames times values"),
        (
            &["pose", DEMO, "--clip", "1", "--frame", "2.5", "--mirror"],
            "/bones/52",
            "name hash parent position rotation",
        ),
        (&["sequence", SEQUENCE, "--time", "4"], "/playing/1", "scope layer clip time weight"),
        (&["check", DEMO], "", "clips poses problems warnings"),
        (&["diff", DEMO, DEMO], "", "added removed changed unchanged hazards"),
    ] {
        let (status, json, errors) = run(arguments);
        assert_eq!((status, errors.as_str()), (0, ""));
        fields
            .split(' ')
            .for_each(|field| assert!(json.pointer(pointer).unwrap().get(field).is_some(), "{arguments:?}: {field}"));
    }
}

#[test]
fn bad_input_is_1_and_does_not_stop_the_rest_and_bad_usage_is_2() {
    let (status, json, errors) = run(&["list", "missing.mtar", DEMO]);
    assert_eq!((status, json["clips"].as_array().unwrap().len(), errors.contains("missing.mtar")), (1, 6, true));
    assert_eq!(
        [run(&["pose", DEMO, "--clip", "9", "--time", "0"]).0, run(&["pose", DEMO, "--clip", "0", "--time", "nan"]).0],
        [1, 2]
    );
}

#[test]
fn export_replaces_a_file_only_with_force() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("stroll.glb");
    let export =
        |more: &[&str]| run(&[&["export", SEQUENCE, "--sequence", "--out", out.to_str().unwrap()], more].concat()).0;
    assert_eq!([export(&[]), export(&[]), export(&["--force"])], [0, 1, 0]);
}

#[cfg(feature = "gui")]
#[test]
fn render_makes_pictures_with_no_window() {
    let folder = tempfile::tempdir().unwrap();
    for (name, what, magic) in [("a.png", "--sheet", &b"\x89PNG"[..]), ("a.gif", "--clip=demo_run_lp", b"GIF89a")] {
        let out = folder.path().join(name);
        assert_eq!(run(&["render", DEMO, what, "--size", "64x64", "--out", out.to_str().unwrap()]).0, 0);
        assert!(std::fs::read(out).unwrap().starts_with(magic));
    }
}
