//! What a save replaces, and which clips and setup a saved sequence comes back with.

use std::fs;
use std::path::{Path, PathBuf};

use super::support::{
    add_clip, conflicts, edit, file_names, frozen, history, open, package_with_mod, save, xml,
};
use crate::families::DEMO_ARCHIVE;
use crate::fixtures::{Scratch, demo_library, open_sound};
use crate::formats::mannequin::history::{Action, History};
use crate::library::Library;
use crate::sequence::setup::known_files::Cause;
use crate::sequence::{Edit, Sequence};

/// Saves a sequence of one wave as `mine.xml`, and returns its path.
fn saved_wave(scratch: &Scratch) -> PathBuf {
    let library = demo_library();
    let path = scratch.path().join("mine.xml");
    let mut sequence = Sequence::default();
    add_clip(&mut sequence, "demo_wave", 0.0, &library);
    save(&mut sequence, &path, &library);
    path
}

/// The place of the archive whose clip the sequence plays first.
fn played_archive(sequence: &Sequence, library: &Library) -> Option<String> {
    let compiled = sequence.compile(library).unwrap();
    let play = compiled.schedule.main_layers().next()?.plays().first()?;
    Some(compiled.clip_finder.entries[play.clip].source.to_string())
}

#[test]
fn its_own_unchanged_files_are_replaced_without_a_question() {
    let scratch = Scratch::new();
    let path = saved_wave(&scratch);
    assert_eq!(conflicts(open(&path), &path), []);
    let version_1 = frozen("sequence-v1/stroll.xml");
    assert_eq!(conflicts(open(&version_1), &version_1), []);
}

#[test]
fn a_sequence_is_one_file_whose_setup_the_engine_takes_for_an_item_that_does_nothing() {
    let scratch = Scratch::new();
    let path = saved_wave(&scratch);
    assert_eq!(file_names(scratch.path()), ["mine.xml"]);
    let stored = History::read(&xml(&fs::read_to_string(&path).unwrap()));
    assert_eq!(stored.origin, 0.0);
    assert_eq!(stored.items.len(), 2);
    assert_eq!(stored.items[1].action, Action::Inert);
    assert_eq!(open(&path).history.children.len(), 1);
}

#[test]
fn a_file_that_has_changed_is_asked_about() {
    let scratch = Scratch::new();
    let path = saved_wave(&scratch);
    let sequence = open(&path);
    scratch.write("mine.xml", "<History><typo></History>");
    assert_eq!(
        conflicts(sequence, &path),
        [("mine.xml".into(), Cause::ChangedOnDisk)]
    );
}

#[test]
fn the_file_of_another_sequence_is_asked_about() {
    let scratch = Scratch::new();
    let path = saved_wave(&scratch);
    assert!(conflicts(open(&path), &scratch.path().join("new.xml")).is_empty());

    let mut other = Sequence::default();
    let mask = String::new();
    edit(&mut other, Edit::AddLane { mask }, &demo_library());
    assert_eq!(
        conflicts(other, &path),
        [("mine.xml".into(), Cause::Unrelated)]
    );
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
    let tags = scratch.write(
        "walk.preview.tags.xml",
        "<TagDefinition><precious/></TagDefinition>",
    );
    let expected = [("walk.xml".into(), Cause::NotOurs)];
    assert_eq!(conflicts(open(&path), &path), expected);

    let mut sequence = open(&path);
    edit(&mut sequence, Edit::Delete { item: 0 }, &library);
    save(&mut sequence, &path, &library);
    let text_of = |path: &Path| fs::read_to_string(path).unwrap();
    assert!(text_of(&path).contains("<!-- first -->"));
    assert!(text_of(&path).contains("<!-- mine -->"));
    assert_eq!(
        text_of(&preview),
        "<MannequinPreview><!-- mine --></MannequinPreview>"
    );
    assert!(text_of(&tags).contains("<precious/>"));
    assert_eq!(conflicts(sequence, &path), []);
}

#[test]
fn the_question_about_a_file_from_elsewhere_says_who_made_it_and_what_would_happen() {
    let scratch = Scratch::new();
    let path = scratch.write("walk.xml", "<History/>");
    let (_, cause) = conflicts(open(&path), &path).remove(0);
    assert_eq!(
        cause.to_string(),
        "was made by hand or by another program, and saving would rewrite it"
    );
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
    let whole_folder = open_sound(&[scratch.path().into()]);
    let (sequence, _) = Sequence::open(&bare, whole_folder.documents()).unwrap();
    assert!(!sequence.uses_demo());
}

#[test]
fn the_clip_of_a_mod_is_not_taken_for_the_original() {
    let scratch = Scratch::new();
    let loose = ["orig/X.mtar", "mod/X.mtar"].map(|name| scratch.write(name, DEMO_ARCHIVE));
    let package = [package_with_mod(&scratch)];
    for files in [&loose[..], &package] {
        let library = open_sound(files);
        let modded = &library.archives()[1];
        let modded_place = Some(modded.place.clone());
        let add = Edit::Add {
            clips: vec![modded.clips[0].clone()],
            lane: 0,
            time: 0.0,
        };
        let mut sequence = Sequence::default();
        edit(&mut sequence, add, &library);
        assert_eq!(played_archive(&sequence, &library), modded_place);

        let path = scratch.path().join("sequences/mine.xml");
        save(&mut sequence, &path, &library);
        let reopened = open(&path);
        assert_eq!(played_archive(&reopened, &library), modded_place);

        let original_only = open_sound(&loose[..1]);
        assert_eq!(played_archive(&reopened, &original_only), None);
        let (to_open, _) = reopened.files_to_open(&original_only);
        assert_eq!(to_open, [files.last().unwrap().clone()]);
    }
}

#[test]
fn an_archive_that_has_moved_is_warned_of_and_can_be_replaced() {
    let scratch = Scratch::new();
    let old = scratch.write("X.mtar", DEMO_ARCHIVE);
    let library = open_sound(std::slice::from_ref(&old));
    let mut sequence = Sequence::default();
    add_clip(&mut sequence, "demo_wave", 0.0, &library);

    fs::remove_file(old).unwrap();
    let library = open_sound(&[
        scratch.write("Y.mtar", DEMO_ARCHIVE),
        scratch.write("new/X.mtar", DEMO_ARCHIVE),
    ]);
    let (_, warnings) = sequence.files_to_open(&library);
    assert!(warnings[0].message.contains("no longer there"));
    let moved = library.archives()[1].place.clone();
    assert_eq!(played_archive(&sequence, &library), Some(moved));
}

#[test]
fn a_sequence_saved_by_version_1_opens_whole() {
    let (sequence, problems) = Sequence::open(&frozen("sequence-v1/stroll.xml"), &[]).unwrap();
    assert_eq!(problems, []);
    assert!(sequence.uses_demo());

    let schedule = sequence.compile(&demo_library()).unwrap().schedule;
    assert_eq!(schedule.lanes[1].mask, "Upper");
    let playing = schedule.playing_at(4.0);
    let names: Vec<&str> = playing.iter().map(|clip| clip.clip).collect();
    assert_eq!(names, ["demo_walk_lp", "demo_wave"]);
}

#[test]
fn a_sequence_saved_by_version_2_opens_whole() {
    let scratch = Scratch::new();
    let library = open_sound(&[package_with_mod(&scratch)]);
    for file in frozen("sequence-v2").read_dir().unwrap() {
        let file = file.unwrap();
        fs::copy(file.path(), scratch.path().join(file.file_name())).unwrap();
    }
    let path = scratch.path().join("wave.xml");
    let (sequence, problems) = Sequence::open(&path, &[]).unwrap();
    assert_eq!(problems, []);
    let archive = played_archive(&sequence, &library).unwrap();
    assert!(archive.ends_with("both.fpk/mod/X.mtar"));
    assert_eq!(conflicts(sequence, &path), []);
}

#[test]
fn references_ignore_case_and_slashes_and_a_missing_one_is_a_warning() {
    let scratch = Scratch::new();
    scratch.write(
        "Anim/Defs/Main.xml",
        r#"<controllerdef>
            <Tags filename="gone.xml"/>
            <ScopeDefs><Torso numLayers="1" context="c"/></ScopeDefs>
        </controllerdef>"#,
    );
    scratch.write(
        "Anim/Seq/a.preview.xml",
        r#"<MannequinPreview><controllerDef FILENAME="anim\defs\MAIN.xml"/></MannequinPreview>"#,
    );
    let path = scratch.write("Anim/Seq/a.xml", history("demo_idle@0").to_bytes().unwrap());

    let (sequence, problems) = Sequence::open(&path, &[]).unwrap();
    assert_eq!(problems.len(), 1);
    assert!(!problems[0].is_error);
    assert!(problems[0].message.contains("gone.xml"));
    let schedule = sequence.compile(&demo_library()).unwrap().schedule;
    assert_eq!(schedule.playing_at(1.0)[0].scope, "Torso");
}

#[test]
fn a_decimal_comma_in_any_file_is_warned_of() {
    let scratch = Scratch::new();
    scratch.write("a.adb", r#"<AnimDB><Blend Duration="0,2"/></AnimDB>"#);
    scratch.write(
        "preview.xml",
        r#"<MannequinPreview><contextData database="a.adb"/></MannequinPreview>"#,
    );
    let path = scratch.write("a.xml", r#"<History><Item Time="16,1"/></History>"#);
    let (_, problems) = Sequence::open(&path, &[]).unwrap();
    assert!(problems[0].message.contains("16,1"));
    assert!(problems[1].message.contains("0,2"));
}
