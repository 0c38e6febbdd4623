//! The contract that scripts rely on: JSON fields and exit statuses.

use std::fs;

use crate::support::cli::{Cli, cli};
use crate::support::files::{DEMO, STROLL, Scratch};

/// Requires that the object at `pointer` in the command's JSON has each of `fields`.
#[track_caller]
fn assert_fields(command: Cli, pointer: &str, fields: &str) {
    let json = command.run().succeeded_quietly().json;
    let object = json.pointer(pointer).unwrap();
    for field in fields.split(' ') {
        assert!(object.get(field).is_some(), "{field} is missing");
    }
}

#[test]
fn each_command_prints_its_fields() {
    assert_fields(
        cli("list", &[DEMO]).flags("--filter -is:loop"),
        "/clips/0",
        "source index number key name frames fps duration loops additive note",
    );
    assert_fields(
        cli("curves", &[DEMO]).flags("--clip demo_wave"),
        "/curves/0",
        "name kind segment node frames times values",
    );
    assert_fields(
        cli("pose", &[DEMO]).flags("--clip 1 --frame 2.5 --mirror"),
        "/bones/52",
        "name hash parent position rotation",
    );
    assert_fields(
        cli("sequence", &[STROLL]).flags("--time 4"),
        "/playing/1",
        "scope layer clip time weight",
    );
    assert_fields(cli("check", &[DEMO]), "", "clips poses problems warnings");
    assert_fields(
        cli("diff", &[DEMO, DEMO]),
        "",
        "added removed changed unchanged hazards",
    );
}

#[test]
fn a_bad_file_gives_status_1_and_does_not_stop_the_rest() {
    let run = cli("list", &["missing.mtar", DEMO]).run();
    assert_eq!(run.status, 1);
    assert_eq!(run.list("clips").len(), 6);
    assert!(run.errors.contains("missing.mtar"));
}

#[test]
fn a_missing_clip_gives_status_1_and_bad_usage_gives_2() {
    let status_with = |flags| cli("pose", &[DEMO]).flags(flags).run().status;
    assert_eq!(status_with("--clip 9 --time 0"), 1);
    assert_eq!(status_with("--clip 0 --time nan"), 2);
}

#[test]
fn a_name_of_any_length_is_shortened_in_a_table() {
    let scratch = Scratch::new();
    let scope = "x".repeat(70_000);
    let item = format!(r#"<Item Time="0" FragmentID="demo_idle" ScopeMask="{scope}"/>"#);
    let sequence = scratch.write("long.xml", format!("<History>{item}</History>"));

    let inputs = [DEMO.into(), sequence];
    let table = cli("sequence", &inputs).flags("--time 1").text();
    assert!(table.contains("x…x"));
    assert!(table.len() < 1000);
}

#[test]
fn a_diff_pairs_archives_by_path_and_sees_damage_in_an_added_clip() {
    let scratch = Scratch::new();
    let demo = fs::read(DEMO).unwrap();
    // The table starts at byte 32. A row is a key, then the offset and the size of its body.
    let mut with_other_body = demo.clone();
    with_other_body.copy_within(72..80, 40);
    let mut with_damaged_clip = demo.clone();
    with_damaged_clip[32..40].fill(0);
    with_damaged_clip[44..46].copy_from_slice(&[20, 0]);
    scratch.write("old/a/x.mtar", &with_other_body);
    scratch.write("old/b/x.mtar", &demo);
    scratch.write("new/b/x.mtar", &demo);
    scratch.write("new/c/y.mtar", &demo);
    scratch.write("renamed.mtar", &with_damaged_clip);

    let counts = |old: &str, new: &str| {
        let run = cli("diff", &[scratch.join(old), scratch.join(new)]).run();
        ["added", "removed", "changed", "hazards"].map(|field| run.list(field).len())
    };
    assert_eq!(counts("old", "new"), [6, 6, 0, 0]);
    assert_eq!(counts("old/b/x.mtar", "renamed.mtar"), [1, 1, 0, 1]);
    assert_eq!(counts("old/b", "renamed.mtar"), [1, 1, 0, 1]);
}

#[test]
fn a_malformed_sequence_is_not_said_to_be_missing() {
    let scratch = Scratch::new();
    let malformed = scratch.write("a.xml", "<History><Item Time=");
    let run = cli("sequence", &[malformed]).flags("--time 0").run();
    assert_eq!(run.status, 1);
    assert!(run.errors.contains("a.xml"), "{run:?}");
    assert!(!run.errors.contains("none of the files"), "{run:?}");

    let run = cli("sequence", &[DEMO]).flags("--time 0").run();
    assert_eq!(run.status, 1);
    assert!(run.errors.contains("none of the files"), "{run:?}");
}

#[cfg(feature = "gui")]
mod render {
    use ganiview::internals::fixtures::renderware::{holding, uv};
    use glam::Vec3;

    use super::*;

    #[test]
    fn pictures_are_made_with_no_window() {
        let scratch = Scratch::new();
        let picture = |flags: &str, name: &str| {
            let command = cli("render", &[DEMO]).flags(flags).flags("--size 64x64");
            command.out(scratch.join(name)).run().succeeded();
            scratch.read(name)
        };
        assert!(picture("--sheet", "a.png").starts_with(b"\x89PNG"));
        assert!(picture("--clip demo_run_lp", "a.gif").starts_with(b"GIF89a"));
    }

    #[test]
    fn each_tile_of_a_sheet_shows_its_own_mesh() {
        let scratch = Scratch::new();
        let identity = [1.0, 0.0, 0.0, 1.0, 0.0, 0.0];
        // The first clip plays on a square, and the second has no model.
        let inputs = [
            scratch.write("a.uva", uv("", 0x1C0, 0.0, &[(0.0, identity, -1)])),
            scratch.write("b.anm", holding(&[Vec3::ZERO])),
        ];
        let out = scratch.join("sheet.png");
        let command = cli("render", &inputs).flags("--sheet --size 64x64");
        command.out(&out).run().succeeded();

        let sheet = image::open(out).unwrap().into_rgb8();
        let is_lit = |tile: u32| {
            let middle = sheet.get_pixel(64 * tile + 32, 26);
            middle.0.iter().any(|component| *component > 90)
        };
        assert!(is_lit(0));
        assert!(!is_lit(1));
    }
}

#[test]
fn a_clip_is_named_as_modders_name_it_and_has_their_note() {
    let scratch = Scratch::new();
    let notes = scratch.write("notes.txt", "0002 -- the third one");
    let listed = cli("list", &[notes.as_path(), DEMO.as_ref()]).flags("--filter third");
    let listed = listed.run().succeeded_quietly();
    let [clip] = listed.list("clips") else {
        panic!("one clip has the note");
    };
    assert_eq!(clip["number"], 2);
    assert_eq!(clip["note"], "the third one");

    let curves = |name: &str| {
        let command = cli("curves", &[DEMO]).flags(&format!("--clip {name}"));
        command.run().succeeded_quietly().json
    };
    let key = clip["key"].as_str().unwrap();
    let low_bits = u64::from_str_radix(key, 16).unwrap() % (1 << 50);
    for name in [
        "n:2".into(),
        format!("{low_bits:x}"),
        format!("0002_{low_bits:x}.gani"),
        format!("0002_{}.gani", clip["name"].as_str().unwrap()),
    ] {
        assert_eq!(curves(&name), curves(key), "{name}");
    }
}
