//! The contract that scripts rely on: JSON fields and exit statuses.
#![cfg(test)]

use std::fs;
use std::process::Command;

use serde_json::Value;

const DEMO: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/demo.mtar");
const SEQUENCE: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/tests/data/sequence-v1/stroll.xml"
);

/// The exit status, the JSON, and standard error.
fn run(arguments: &[&str]) -> (i32, Value, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_ganiview-cli"))
        .args(arguments)
        .arg("--json")
        .output()
        .unwrap();
    (
        output.status.code().unwrap(),
        serde_json::from_slice(&output.stdout).unwrap_or_default(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn each_command_prints_its_fields() {
    for (arguments, pointer, fields) in [
        (
            &["list", DEMO, "--filter", "-is:loop"][..],
            "/clips/0",
            "source index key name frames fps duration loops",
        ),
        (
            &["curves", DEMO, "--clip", "demo_wave"],
            "/curves/0",
            "name kind segment node frames times values",
        ),
        (
            &["pose", DEMO, "--clip", "1", "--frame", "2.5", "--mirror"],
            "/bones/52",
            "name hash parent position rotation",
        ),
        (
            &["sequence", SEQUENCE, "--time", "4"],
            "/playing/1",
            "scope layer clip time weight",
        ),
        (&["check", DEMO], "", "clips poses problems warnings"),
        (
            &["diff", DEMO, DEMO],
            "",
            "added removed changed unchanged hazards",
        ),
    ] {
        let (status, json, errors) = run(arguments);
        assert_eq!((status, errors.as_str()), (0, ""));
        fields.split(' ').for_each(|field| {
            assert!(
                json.pointer(pointer).unwrap().get(field).is_some(),
                "{arguments:?}: {field}"
            )
        });
    }
}

#[test]
fn bad_input_is_1_and_does_not_stop_the_rest_and_bad_usage_is_2() {
    let (status, json, errors) = run(&["list", "missing.mtar", DEMO]);
    assert_eq!(
        (
            status,
            json["clips"].as_array().unwrap().len(),
            errors.contains("missing.mtar")
        ),
        (1, 6, true)
    );
    assert_eq!(
        [
            run(&["pose", DEMO, "--clip", "9", "--time", "0"]).0,
            run(&["pose", DEMO, "--clip", "0", "--time", "nan"]).0
        ],
        [1, 2]
    );
}

#[test]
fn export_replaces_a_file_only_with_force() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("stroll.glb");
    let export = |more: &[&str]| {
        run(&[
            &[
                "export",
                SEQUENCE,
                "--sequence",
                "--out",
                out.to_str().unwrap(),
            ],
            more,
        ]
        .concat())
        .0
    };
    assert_eq!([export(&[]), export(&[]), export(&["--force"])], [0, 1, 0]);
}

#[cfg(feature = "gui")]
#[test]
fn render_makes_pictures_with_no_window() {
    let folder = tempfile::tempdir().unwrap();
    for (name, what, magic) in [
        ("a.png", "--sheet", &b"\x89PNG"[..]),
        ("a.gif", "--clip=demo_run_lp", b"GIF89a"),
    ] {
        let out = folder.path().join(name);
        assert_eq!(
            run(&[
                "render",
                DEMO,
                what,
                "--size",
                "64x64",
                "--out",
                out.to_str().unwrap()
            ])
            .0,
            0
        );
        assert!(std::fs::read(out).unwrap().starts_with(magic));
    }
}

#[test]
fn an_extension_that_is_not_written_makes_no_folder() {
    let folder = tempfile::tempdir().unwrap();
    for (name, format) in [
        ("walk.gltf", "glb"),
        ("walk.FBX", "glb"),
        ("walk.glb", "bvh"),
    ] {
        let out = folder.path().join(name);
        let (status, _, errors) = run(&[
            "export",
            DEMO,
            "--all",
            "--format",
            format,
            "--out",
            out.to_str().unwrap(),
        ]);
        assert!(
            status == 2 && errors.contains(name) && !out.exists(),
            "{errors}"
        );
    }
    assert_eq!(
        run(&[
            "export",
            DEMO,
            "--all",
            "--out",
            folder.path().join("mod v1.2").to_str().unwrap()
        ])
        .0,
        0
    );
}

#[test]
fn a_name_of_any_length_is_shortened_in_a_table() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("long.xml");
    let scope = "x".repeat(70_000);
    fs::write(
        &path,
        format!(
            r#"<History><Item Time="0" FragmentID="demo_idle" ScopeMask="{scope}"/></History>"#
        ),
    )
    .unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_ganiview-cli"))
        .args(["sequence", DEMO, "--time", "1"])
        .arg(path)
        .output()
        .unwrap();
    let table = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success() && table.contains("x…x") && table.len() < 1000);
}

#[test]
fn a_diff_pairs_archives_by_path_and_sees_damage_in_an_added_clip() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    };
    let diff = |old: &str, new: &str| {
        let [old, new] = [old, new].map(|name| folder.path().join(name));
        let (_, json, _) = run(&["diff", old.to_str().unwrap(), new.to_str().unwrap()]);
        ["added", "removed", "changed", "hazards"]
            .map(|field| json[field].as_array().unwrap().len())
    };
    let demo = fs::read(DEMO).unwrap();
    // The first row of the table is its key, then the offset and the size of its body.
    let mut swapped = demo.clone();
    swapped.copy_within(72..80, 40);
    let mut added = demo.clone();
    added[32..40].fill(0);
    added[44..46].copy_from_slice(&[20, 0]);
    write("old/a/x.mtar", &swapped);
    write("old/b/x.mtar", &demo);
    write("new/b/x.mtar", &demo);
    write("new/c/y.mtar", &demo);
    write("renamed.mtar", &added);
    assert_eq!(diff("old", "new"), [6, 6, 0, 0]);
    assert_eq!(diff("old/b/x.mtar", "renamed.mtar"), [1, 1, 0, 1]);
    assert_eq!(diff("old/b", "renamed.mtar"), [1, 1, 0, 1]);
}

#[cfg(feature = "gui")]
#[test]
fn each_tile_of_a_sheet_shows_its_own_mesh() {
    let folder = tempfile::tempdir().unwrap();
    let floats = |values: &[f32]| -> Vec<u8> {
        values
            .iter()
            .flat_map(|value| value.to_le_bytes())
            .collect()
    };
    let animation = |key_type: u32, rest: Vec<u8>| -> Vec<u8> {
        let header = [
            0x1B,
            20 + rest.len() as u32,
            0x1803_FFFF,
            0x100,
            key_type,
            1,
            0,
            0,
        ];
        header
            .into_iter()
            .flat_map(u32::to_le_bytes)
            .chain(rest)
            .collect()
    };
    let [uva, anm, out] = ["a.uva", "b.anm", "sheet.png"].map(|name| folder.path().join(name));
    fs::write(
        &uva,
        animation(
            0x1C0,
            [
                vec![0; 68],
                floats(&[0.0, 1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0]),
            ]
            .concat(),
        ),
    )
    .unwrap();
    fs::write(
        &anm,
        animation(1, floats(&[0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0])),
    )
    .unwrap();
    let [uva, anm, sheet] = [&uva, &anm, &out].map(|path| path.to_str().unwrap());
    assert_eq!(
        run(&[
            "render", uva, anm, "--sheet", "--size", "64x64", "--out", sheet
        ])
        .0,
        0
    );
    let picture = image::open(out).unwrap().into_rgb8();
    let is_lit = |tile: u32| {
        picture
            .get_pixel(64 * tile + 32, 26)
            .0
            .iter()
            .any(|part| *part > 90)
    };
    assert_eq!([is_lit(0), is_lit(1)], [true, false]);
}
