//! Sequences that each version stored: they open whole, and become one file when they are saved.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::support::{conflicts, file_names, frozen, open, package_with_mod, save};
use crate::anim::{Pose, PoseOptions};
use crate::fixtures::{Scratch, demo_library, open_sound};
use crate::library::Library;
use crate::sequence::setup::known_files::Cause;
use crate::sequence::{Sequence, SequenceMotion};

/// Copies the folder of a frozen sequence into `scratch`, and returns the sequence's path there.
fn copy_frozen(scratch: &Scratch, sequence: &str) -> PathBuf {
    let original = frozen(sequence);
    for file in original.parent().unwrap().read_dir().unwrap() {
        let file = file.unwrap();
        fs::copy(file.path(), scratch.path().join(file.file_name())).unwrap();
    }
    scratch.path().join(original.file_name().unwrap())
}

/// The bars of the sequence at `path`, and what plays and the pose at each tenth of a second.
fn replayed(path: &Path, library: &Library) -> Vec<String> {
    let (sequence, problems) = Sequence::open(path, &[]).unwrap();
    assert_eq!(problems, []);
    let compiled = Arc::new(sequence.compile(library).unwrap());
    let schedule = &compiled.schedule;
    let motion = SequenceMotion::new(compiled.clone(), library, &mut Vec::new()).unwrap();
    let mut lines = vec![format!("{:?} {}", schedule.lanes, schedule.length)];
    for tenth in 0..(schedule.length * 10.0) as u32 {
        let time = f64::from(tenth) / 10.0;
        lines.push(format!("{:?}", schedule.playing_at(time)));
        lines.push(format!(
            "{:?}",
            Pose::of(&motion, time as f32, &PoseOptions::default()).bones
        ));
    }
    assert!(lines.len() > 10);
    lines
}

#[test]
fn every_version_is_saved_as_one_file_that_plays_the_same() {
    for name in [
        "sequence-v1/stroll.xml",
        "sequence-v2/wave.xml",
        "sequence-v3/walk.xml",
        "sequence-v4/stroll.xml",
    ] {
        let scratch = Scratch::new();
        let mut library = open_sound(&[package_with_mod(&scratch)]);
        library.add_demo();
        let path = copy_frozen(&scratch, name);
        let before = replayed(&path, &library);
        assert_eq!(conflicts(open(&path), &path), [], "{name}");

        save(&mut open(&path), &path, &library);
        let own_name = path.file_name().unwrap().to_str().unwrap();
        assert_eq!(file_names(scratch.path()), ["both.fpk", own_name]);
        assert_eq!(replayed(&path, &library), before, "{name}");

        let saved = fs::read(&path).unwrap();
        save(&mut open(&path), &path, &library);
        assert_eq!(fs::read(&path).unwrap(), saved, "{name}");
    }
}

#[test]
fn the_sequence_of_version_4_plays_as_that_of_version_1() {
    let library = demo_library();
    assert_eq!(
        replayed(&frozen("sequence-v4/stroll.xml"), &library),
        replayed(&frozen("sequence-v1/stroll.xml"), &library)
    );
}

#[test]
fn saving_under_another_name_leaves_the_old_files() {
    let scratch = Scratch::new();
    let path = copy_frozen(&scratch, "sequence-v1/stroll.xml");
    let mut expected = file_names(scratch.path());
    let mut sequence = open(&path);
    for _ in 0..2 {
        let other = scratch.path().join("walk.xml");
        save(&mut sequence, &other, &demo_library());
    }
    expected.push("walk.xml".into());
    assert_eq!(file_names(scratch.path()), expected);
}

#[test]
fn an_old_setup_that_other_sequences_can_name_is_kept() {
    const CONTROLLER: &str = "stroll.preview.controller.xml";
    let scratch = Scratch::new();
    let path = copy_frozen(&scratch, "sequence-v1/stroll.xml");
    let controller = fs::read_to_string(scratch.path().join(CONTROLLER)).unwrap();
    scratch.write(CONTROLLER, controller.replace("ganiviewLanes", "other"));
    let names = file_names(scratch.path());

    save(&mut open(&path), &path, &demo_library());
    assert_eq!(file_names(scratch.path()), names);
    let saved = fs::read_to_string(path).unwrap();
    assert!(saved.contains("ganiviewEmbedded"));
}

#[test]
fn files_that_the_user_added_to_an_old_setup_are_kept() {
    let scratch = Scratch::new();
    let path = copy_frozen(&scratch, "sequence-v1/stroll.xml");
    scratch.write("stroll.preview.mine.xml", "<TagDefinition/>");
    scratch.write("stroll.preview.tags2.xml", "<TagDefinition/>");
    scratch.write(
        "stroll.preview.tags.xml",
        r#"<TagDefinition version="2">
            <Imports><Import filename="stroll.preview.mine.xml"/></Imports>
        </TagDefinition><!-- my remark -->"#,
    );
    for _ in 0..2 {
        save(&mut open(&path), &path, &demo_library());
    }
    assert_eq!(
        file_names(scratch.path()),
        [
            "stroll.preview.mine.xml",
            "stroll.preview.tags2.xml",
            "stroll.xml"
        ]
    );
    assert!(fs::read_to_string(path).unwrap().contains("my remark"));
}

#[test]
fn an_old_setup_that_was_not_read_as_it_is_now_is_asked_about_and_kept_but_does_not_win() {
    const DATABASE: &str = "stroll.preview.clips.adb";
    let scratch = Scratch::new();
    let library = demo_library();
    let path = copy_frozen(&scratch, "sequence-v1/stroll.xml");
    let names = file_names(scratch.path());
    let before = replayed(&path, &library);
    let mut sequence = open(&path);
    scratch.write(DATABASE, "<AnimDB><typo></AnimDB>");
    assert_eq!(
        conflicts(sequence.clone(), &path),
        [(DATABASE.into(), Cause::ChangedOnDisk)]
    );
    assert_eq!(
        conflicts(open(&path), &path),
        [(DATABASE.into(), Cause::Unreadable)]
    );

    save(&mut sequence, &path, &library);
    assert_eq!(file_names(scratch.path()), names);
    assert_eq!(replayed(&path, &library), before);
}

#[test]
fn a_later_version_is_refused() {
    for (sequence, marked, version) in [
        ("sequence-v4/stroll.xml", "stroll.xml", 4),
        ("sequence-v3/walk.xml", "walk.preview.xml", 3),
    ] {
        let scratch = Scratch::new();
        let path = copy_frozen(&scratch, sequence);
        let text = fs::read_to_string(scratch.path().join(marked)).unwrap();
        let attribute = format!(r#"ganiviewVersion="{version}""#);
        scratch.write(marked, text.replace(&attribute, r#"ganiviewVersion="5""#));

        let problem = Sequence::open(&path, &[]).unwrap_err();
        assert!(problem.source.ends_with(marked));
        assert_eq!(
            problem.message,
            "a newer Ganiview saved it, as version 5, and this one reads up to version 4. Update \
             Ganiview to open it"
        );
    }
}
