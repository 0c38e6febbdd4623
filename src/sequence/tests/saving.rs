//! What a save replaces, and which clips and setup a saved sequence comes back with.

use std::fs;
use std::path::{Path, PathBuf};

use crate::families::DEMO_ARCHIVE;
use crate::fixtures::fox::fpk;
use crate::fixtures::{Scratch, demo_library, entry, open_sound};
use crate::library::Library;
use crate::sequence::setup::known_files::Cause;
use crate::sequence::{Edit, Sequence};
use crate::storage::atomic;

/// Saves, whatever that replaces.
pub fn save(sequence: &mut Sequence, path: &Path, library: &Library) {
    let plan = sequence
        .plan_save(path, &sequence.compile(library).unwrap(), None)
        .unwrap();
    atomic::write_all(&plan.files, true).unwrap();
    sequence.mark_saved(plan);
}

fn edit(sequence: &mut Sequence, edit: Edit, library: &Library) {
    sequence.apply(edit, &sequence.compile(library).unwrap(), library);
}

fn add_wave(sequence: &mut Sequence, library: &Library) {
    edit(
        sequence,
        Edit::Add {
            clips: vec![entry(library, "demo_wave")],
            lane: 0,
            time: 0.0,
        },
        library,
    );
}

fn saved_wave(scratch: &Scratch) -> PathBuf {
    let path = scratch.path().join("mine.xml");
    let mut sequence = Sequence::default();
    add_wave(&mut sequence, &demo_library());
    save(&mut sequence, &path, &demo_library());
    path
}

fn open(path: &Path) -> Sequence {
    Sequence::open(path, &[]).unwrap().0
}

/// What a save at `path` would ask about, after an edit.
fn conflicts(mut sequence: Sequence, path: &Path) -> Vec<(String, Cause)> {
    let library = demo_library();
    add_wave(&mut sequence, &library);
    let plan = sequence
        .plan_save(path, &sequence.compile(&library).unwrap(), None)
        .unwrap();
    plan.conflicts
        .into_iter()
        .map(|conflict| {
            (
                conflict.path.file_name().unwrap().to_string_lossy().into(),
                conflict.cause,
            )
        })
        .collect()
}

/// The place of the archive whose clip the sequence plays first.
fn played_archive(sequence: &Sequence, library: &Library) -> Option<String> {
    let compiled = sequence.compile(library).unwrap();
    let play = compiled.schedule.main_layers().next()?.plays().first()?;
    Some(compiled.catalog.entries[play.clip].source.to_string())
}

#[test]
fn its_own_unchanged_files_are_replaced_without_a_question() {
    let scratch = Scratch::new();
    let path = saved_wave(&scratch);
    assert_eq!(conflicts(open(&path), &path), []);
    let version_1 = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/sequence-v1/stroll.xml");
    assert_eq!(conflicts(open(&version_1), &version_1), []);
}

#[test]
fn a_file_that_could_not_be_read_or_has_changed_is_asked_about() {
    let scratch = Scratch::new();
    let path = saved_wave(&scratch);
    let sequence = open(&path);
    scratch.write("mine.preview.clips.adb", "<AnimDB><typo></AnimDB>");
    assert_eq!(
        conflicts(sequence, &path),
        [("mine.preview.clips.adb".into(), Cause::ChangedOnDisk)]
    );
    assert_eq!(
        conflicts(open(&path), &path),
        [("mine.preview.clips.adb".into(), Cause::Unreadable)]
    );
}

#[test]
fn files_of_a_later_release_or_of_another_sequence_are_asked_about() {
    let scratch = Scratch::new();
    let path = saved_wave(&scratch);
    assert!(conflicts(open(&path), &scratch.path().join("new.xml")).is_empty());
    let mut other = Sequence::default();
    edit(
        &mut other,
        Edit::AddLane {
            mask: String::new(),
        },
        &demo_library(),
    );
    assert_eq!(
        conflicts(other, &path),
        [("mine.preview.controller.xml".into(), Cause::Unrelated)]
    );

    let preview = fs::read_to_string(scratch.path().join("mine.preview.xml")).unwrap();
    scratch.write(
        "mine.preview.xml",
        preview.replace(r#"ganiviewVersion="2""#, r#"ganiviewVersion="99""#),
    );
    assert!(conflicts(open(&path), &path).contains(&("mine.preview.xml".into(), Cause::NotOurs)));
}

#[test]
fn files_written_by_hand_are_asked_about_and_keep_their_comments() {
    let scratch = Scratch::new();
    let library = demo_library();
    let path = scratch.write(
        "walk.xml",
        r#"<History><!-- first --><Item Time="0" FragmentID="demo_idle"/></History>"#,
    );
    let preview = scratch.write(
        "walk.preview.xml",
        "<MannequinPreview><!-- mine --></MannequinPreview>",
    );
    scratch.write(
        "walk.preview.tags.xml",
        "<TagDefinition><precious/></TagDefinition>",
    );
    let expected = [
        ("walk.xml", Cause::NotOurs),
        ("walk.preview.xml", Cause::NotOurs),
        ("walk.preview.tags.xml", Cause::Unrelated),
    ];
    assert_eq!(
        conflicts(open(&path), &path),
        expected.map(|(name, cause)| (name.to_owned(), cause))
    );

    let mut sequence = open(&path);
    edit(&mut sequence, Edit::Delete { item: 0 }, &library);
    save(&mut sequence, &path, &library);
    assert!(
        fs::read_to_string(&path)
            .unwrap()
            .contains("<!-- first -->")
    );
    assert!(
        fs::read_to_string(preview)
            .unwrap()
            .contains("<!-- mine -->")
    );
    assert_eq!(conflicts(sequence, &path), []);
}

#[test]
fn its_own_setup_wins_over_one_that_is_open_and_is_lent_to_no_other() {
    let scratch = Scratch::new();
    let path = saved_wave(&scratch);
    let library = open_sound(&[scratch.write("other/preview.xml", "<MannequinPreview/>")]);
    let (sequence, problems) = Sequence::open(&path, library.documents()).unwrap();
    assert!(sequence.has_same_content(&open(&path)));
    assert!(problems[0].message.contains("has a setup of its own"));

    let bare = scratch.write("bare.xml", "<History/>");
    fs::remove_dir_all(scratch.path().join("other")).unwrap();
    assert!(
        !Sequence::open(&bare, open_sound(&[scratch.path().into()]).documents())
            .unwrap()
            .0
            .uses_demo()
    );
}

#[test]
fn the_clip_of_a_mod_is_not_taken_for_the_original() {
    let scratch = Scratch::new();
    let loose = ["orig/X.mtar", "mod/X.mtar"].map(|name| scratch.write(name, DEMO_ARCHIVE));
    let package = [scratch.write(
        "both.fpk",
        fpk(&[
            ("/orig/X.mtar", DEMO_ARCHIVE),
            ("/mod/X.mtar", DEMO_ARCHIVE),
        ]),
    )];
    for files in [&loose[..], &package] {
        let library = open_sound(files);
        let modded = &library.archives()[1];
        let mut sequence = Sequence::default();
        edit(
            &mut sequence,
            Edit::Add {
                clips: vec![modded.clips[0].clone()],
                lane: 0,
                time: 0.0,
            },
            &library,
        );
        assert_eq!(
            played_archive(&sequence, &library).as_ref(),
            Some(&modded.place)
        );

        let path = scratch.path().join("sequences/mine.xml");
        save(&mut sequence, &path, &library);
        assert_eq!(
            played_archive(&open(&path), &library).as_ref(),
            Some(&modded.place)
        );
        let original_only = open_sound(&loose[..1]);
        assert_eq!(played_archive(&open(&path), &original_only), None);
        assert_eq!(
            open(&path).files_to_open(&original_only).0,
            [files.last().unwrap().clone()]
        );
    }
}

#[test]
fn an_archive_that_has_moved_is_warned_of_and_can_be_replaced() {
    let scratch = Scratch::new();
    let old = scratch.write("X.mtar", DEMO_ARCHIVE);
    let library = open_sound(std::slice::from_ref(&old));
    let mut sequence = Sequence::default();
    add_wave(&mut sequence, &library);
    fs::remove_file(old).unwrap();
    let library = open_sound(&[
        scratch.write("Y.mtar", DEMO_ARCHIVE),
        scratch.write("new/X.mtar", DEMO_ARCHIVE),
    ]);
    assert!(
        sequence.files_to_open(&library).1[0]
            .message
            .contains("no longer there")
    );
    assert_eq!(
        played_archive(&sequence, &library).as_ref(),
        Some(&library.archives()[1].place)
    );
}

#[test]
fn a_sequence_saved_by_version_2_opens_whole() {
    let scratch = Scratch::new();
    let package = scratch.write(
        "both.fpk",
        fpk(&[
            ("/orig/X.mtar", DEMO_ARCHIVE),
            ("/mod/X.mtar", DEMO_ARCHIVE),
        ]),
    );
    for file in Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/data/sequence-v2")
        .read_dir()
        .unwrap()
        .flatten()
    {
        fs::copy(file.path(), scratch.path().join(file.file_name())).unwrap();
    }
    let path = scratch.path().join("wave.xml");
    let (sequence, problems) = Sequence::open(&path, &[]).unwrap();
    assert_eq!(problems, []);
    assert!(
        played_archive(&sequence, &open_sound(&[package]))
            .unwrap()
            .ends_with("both.fpk/mod/X.mtar")
    );
    assert_eq!(conflicts(sequence, &path), []);
}

#[test]
fn a_decimal_comma_in_any_file_is_warned_of() {
    let scratch = Scratch::new();
    scratch.write("a.adb", r#"<AnimDB><Blend Duration="0,2"/></AnimDB>"#);
    scratch.write(
        "preview.xml",
        r#"<MannequinPreview><contextData database="a.adb"/></MannequinPreview>"#,
    );
    let problems = Sequence::open(
        &scratch.write("a.xml", r#"<History><Item Time="16,1"/></History>"#),
        &[],
    )
    .unwrap()
    .1;
    assert!(problems[0].message.contains("16,1") && problems[1].message.contains("0,2"));
}
