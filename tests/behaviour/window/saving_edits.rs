//! Saving edited archives, and the ways in which their edits could be lost and must not be.

use egui::{Key, Modifiers, Role};
use egui_kittest::kittest::Queryable;
use ganiview::internals::fixtures::fox::{demo_mog, fpk, qar};
use ganiview::internals::window::{Action, Dialog};

use crate::support::window::{ARCHIVE, Window};

const PACKAGE: &str = "/Assets/tpp/pack/clips.fpk";

fn edited() -> Window {
    let mut window = Window::with_archive();
    window.replace("demo_idle", "demo_wave");
    window
}

fn has_edit(window: &Window) -> bool {
    window.frames_of("demo_idle") == window.frames_of("demo_wave")
}

#[test]
fn a_loose_archive_becomes_a_mod_once_its_paths_are_typed() {
    let mut window = edited();
    window.ctrl(Key::S);
    assert!(window.has_label("not been tried in a game"));
    window.button("mgsv");
    window.button("Save");
    assert!(!window.scratch.join("out/mine.mgsv").exists());
    window.fill_in(Role::TextInput, "Package path", PACKAGE);
    window.fill_in(
        Role::TextInput,
        "Archive path",
        "/Assets/tpp/motion/mine.mtar",
    );
    window.button("Save");
    assert!(window.has_label("1 change saved"));

    window.ctrl(Key::W);
    assert!(window.state().library().archives().is_empty());
    window.drop_file(window.scratch.join("out/mine.mgsv"));
    assert!(has_edit(&window));
}

#[test]
fn typed_paths_are_kept_for_their_archive_and_not_for_another() {
    let mut window = edited();
    window.ctrl(Key::M);
    window.button("mgsv");
    window.fill_in(Role::TextInput, "Package path", PACKAGE);
    window.fill_in(Role::TextInput, "Archive path", "/Assets/tpp/mine.mtar");
    window.button("Save");
    let choices = |window: &Window| match &window.state().dialogs.open {
        Some(Dialog::SaveArchives(form)) => form.choices.clone().unwrap(),
        _ => panic!("the dialog is not open"),
    };
    window.ctrl(Key::M);
    assert_eq!(choices(&window).package_path, PACKAGE);
    window.button("Cancel");

    window.drop_new_file("other.mtar", ARCHIVE);
    let clip = window.state().library().archives()[1].clips[0].id;
    window.apply(Action::Play(clip));
    window.ctrl(Key::Delete);
    window.ctrl(Key::M);
    window.click_with(Modifiers::NONE, Role::CheckBox, "mine: 1 change");
    let other = choices(&window);
    assert_eq!([other.package_path, other.archive_path], ["", ""]);
    assert_eq!(other.details.name, "other");
}

#[test]
fn an_archive_is_saved_in_its_package_with_the_other_files_as_they_were() {
    const OTHER: &[u8] = b"a member that is no archive";
    let mut window = Window::new();
    let package = fpk(&[
        ("/Assets/tpp/motion/Pipe.mtar", ARCHIVE),
        ("/Assets/tpp/other.bin", OTHER),
    ]);
    window.drop_new_file("clips.fpk", &package);
    window.replace("demo_idle", "demo_wave");
    window.ctrl(Key::S);
    window.button("Save");
    assert_eq!(window.scratch.read("clips.fpk"), package);
    let saved = window.scratch.read("out/clips.fpk");
    assert!(saved.windows(OTHER.len()).any(|bytes| bytes == OTHER));

    window.ctrl(Key::W);
    assert!(window.state().library().archives().is_empty());
    window.drop_file(window.scratch.join("out/clips.fpk"));
    assert_eq!(window.state().library().archives()[0].name, "Pipe");
    assert!(has_edit(&window));
}

#[test]
fn a_file_is_named_after_what_it_holds_and_edits_that_it_loses_are_unsaved_again() {
    let mut window = edited();
    window.drop_new_file("other.mtar", ARCHIVE);
    let archives = window.state().library().archives().to_vec();
    window.apply(Action::Play(archives[1].clips[0].id));
    window.ctrl(Key::Delete);
    let open_dialog_without = |window: &mut Window, archive: &str| {
        window.ctrl(Key::M);
        let label = format!("{archive}: 1 change");
        window.click_with(Modifiers::NONE, Role::CheckBox, &label);
        window.button("mtar");
    };
    open_dialog_without(&mut window, "mine");
    window.button("Save");
    assert!(window.scratch.join("out/other.mtar").is_file());
    assert!(!window.state().drafts.is_unsaved(archives[1].id));

    open_dialog_without(&mut window, "other");
    window.fill_in(Role::TextInput, "File name", "other");
    window.button("Replace the file");
    assert!(!window.state().drafts.is_unsaved(archives[0].id));
    assert!(window.state().drafts.is_unsaved(archives[1].id));
}

#[test]
fn a_file_is_not_saved_without_a_folder() {
    let mut window = edited();
    window.ctrl(Key::M);
    window.fill_in(Role::TextInput, "Folder to save in", " ");
    assert!(window.has_label("a folder to save in"));
}

#[test]
fn once_kept_edits_are_undone_the_next_one_starts_from_the_changed_file() {
    let mut window = edited();
    let key = window.state().library().archives()[0].clips[5].key.unwrap();
    let mut keys = ARCHIVE.windows(8);
    let at = keys.position(|bytes| bytes == key.to_le_bytes()).unwrap();
    let mut changed = [ARCHIVE, &[0; 16]].concat();
    changed[at] ^= 1;
    window.scratch.write("mine.mtar", changed);
    window.settle_until(|state| matches!(state.dialogs.open, Some(Dialog::ChangedOnDisk(_))));
    window.button("Keep mine");
    window.ctrl(Key::Z);

    let first = window.state().library().archives()[0].clips[0].id;
    window.apply(Action::Play(first));
    window.ctrl(Key::Delete);
    let library = window.state().library();
    assert_eq!(library.clips().count(), 5);
    assert!(library.clips().any(|entry| entry.key == Some(key ^ 1)));
}

#[test]
fn an_input_is_replaced_by_a_click_and_not_by_enter() {
    let mut window = edited();
    window.ctrl(Key::M);
    let folder = window.scratch.path().display().to_string();
    window.fill_in(Role::TextInput, "Folder to save in", &folder);
    window.key(Key::Enter);
    window.key(Key::Enter);
    assert_eq!(window.scratch.read("mine.mtar"), ARCHIVE);

    window.button("Replace the file");
    window.settle_until(|state| state.drafts.all().is_empty());
    assert!(window.state().dialogs.open.is_none());
    assert!(has_edit(&window));
}

#[test]
fn a_games_archive_is_saved_as_a_mod_before_the_game_is_closed() {
    let mut window = Window::new();
    let package = fpk(&[("/Assets/tpp/motion/Pipe.mtar", ARCHIVE)]);
    let container = qar(&[(PACKAGE, &package)]);
    window.scratch.write("Quiet/master/chunk0.dat", &container);
    window.drop_file(window.scratch.join("Quiet"));
    window.key(Key::ArrowDown);
    window.replace("demo_idle", "demo_wave");

    let game = window.state().library().catalog().installs()[0]
        .path
        .clone();
    window.apply(Action::CloseGame(game));
    window.button("Save…");
    window.button("mtar");
    window.button("Save");
    assert!(window.scratch.join("out/Pipe.mgsv").is_file());
    assert!(window.state().library().archives().is_empty());
    assert_eq!(window.scratch.read("Quiet/master/chunk0.dat"), container);
}

#[test]
fn closing_and_quitting_ask_first() {
    let mut window = edited();
    let id = window.state().library().archives()[0].id;
    window.apply(Action::CloseArchive(id));
    window.button("Cancel");
    window.ctrl(Key::W);
    window.button("Cancel");
    assert!(has_edit(&window));

    window.key(Key::A);
    window.ctrl(Key::Q);
    assert!(window.has_label("Save the changed archives?"));
    window.button("Discard");
    assert!(window.has_label("Save the sequence?"));
    window.button("Cancel");
    assert!(has_edit(&window) && !window.state().is_quitting);

    window.apply(Action::CloseArchive(id));
    window.button("Discard");
    window.drop_file(window.scratch.join("mine.mtar"));
    assert!(!has_edit(&window) && window.state().drafts.all().is_empty());
}

#[test]
fn edits_outlast_opening_their_file_again_and_a_change_to_it_is_asked_about() {
    let mut window = edited();
    window.drop_file(window.scratch.join("mine.mtar"));
    assert!(has_edit(&window) && window.state().dialogs.open.is_none());

    for (padding, answer) in [(16, "Keep mine"), (32, "Discard mine and reload")] {
        assert!(has_edit(&window));
        window
            .scratch
            .write("mine.mtar", [ARCHIVE, &vec![0; padding]].concat());
        window.settle_until(|state| matches!(state.dialogs.open, Some(Dialog::ChangedOnDisk(_))));
        window.button(answer);
    }
    assert!(!has_edit(&window));
}

#[test]
fn the_edited_demo_stays_when_a_file_is_opened() {
    let mut window = Window::new();
    window.replace("demo_idle", "demo_wave");
    window.drop_new_file("mine.mtar", ARCHIVE);
    assert_eq!(window.state().library().archives().len(), 2);
    assert!(has_edit(&window));
}

#[test]
fn a_removed_clip_is_a_hazard_and_is_reverted_from_the_list() {
    let mut window = Window::new();
    window.scratch.write("any.mog", demo_mog());
    window.drop_new_file("mine.mtar", ARCHIVE);
    window.replace("demo_run_lp", "demo_wave");
    window.play("demo_walk_lp");
    window.ctrl(Key::Delete);
    window.ctrl(Key::M);
    assert!(window.has_exact_label("WOULD BREAK THE GAME"));
    window.key(Key::Enter);
    assert!(!window.scratch.join("out/mine.mtar").exists());

    window.button("Revert demo_walk_lp");
    assert!(window.harness.query_by_label("Save anyway").is_none());
    window.key(Key::Enter);
    assert!(window.scratch.join("out/mine.mtar").is_file());
    assert_eq!(window.state().library().clips().count(), 6);
}

#[test]
fn a_mods_file_is_named_after_the_mod_until_a_name_is_typed_for_it() {
    let file_name = |window: &Window| {
        let Some(Dialog::SaveArchives(form)) = &window.state().dialogs.open else {
            panic!("the dialog is not shown");
        };
        let path = form.choices.as_ref().unwrap().path();
        path.file_name().unwrap().to_string_lossy().into_owned()
    };
    let mut window = edited();
    window.ctrl(Key::M);
    window.button("mgsv");
    window.fill_in(Role::TextInput, "Mod name", "Raised Arm 1/2");
    assert_eq!(file_name(&window), "Raised Arm 1_2.mgsv");
    window.button("mtar");
    assert_eq!(file_name(&window), "mine.mtar");
    window.button("mgsv");
    assert_eq!(file_name(&window), "Raised Arm 1_2.mgsv");

    window.fill_in(Role::TextInput, "File name", "arm");
    window.fill_in(Role::TextInput, "Mod name", "Lowered Arm");
    assert_eq!(file_name(&window), "arm.mgsv");
}
