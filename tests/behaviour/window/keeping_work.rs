//! The ways in which the window could lose a user's work, and must not.

use std::fs;
use std::path::{Path, PathBuf};

use egui::{Key, RawInput, Role, ViewportCommand, ViewportEvent, ViewportId};
use ganiview::internals::window::{Action, Dialog};

use crate::support::window::Window;

const HAND_WRITTEN: &str =
    r#"<History><!-- keep me --><Item Time="0" FragmentID="demo_idle"/></History>"#;

/// The file that `with_saved_sequence` leaves in the scratch folder.
const SEQUENCE: &str = "out/sequence.xml";

/// A window with a sequence of the wave, which has been saved.
fn with_saved_sequence() -> Window {
    let mut window = Window::with_archive();
    window.play("demo_wave");
    window.key(Key::A);
    window.ctrl(Key::S);
    window.button("Save here");
    window
}

/// Copies the six files that the first release saved, and returns the path of the sequence.
fn copy_first_release(window: &Window) -> PathBuf {
    let frozen = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/sequence-v1");
    for file in frozen.read_dir().unwrap() {
        let file = file.unwrap();
        let name = file.file_name().into_string().unwrap();
        window.scratch.write(&name, fs::read(file.path()).unwrap());
    }
    window.scratch.join("stroll.xml")
}

#[test]
fn a_sequence_of_the_first_release_becomes_one_file() {
    let mut window = Window::new();
    let sequence = copy_first_release(&window);
    let folder = sequence.parent().unwrap();
    let files = || folder.read_dir().unwrap().map(|file| file.unwrap().path());
    window.apply(Action::Open(files().collect()));
    let bars = window.bars();
    assert_eq!(bars.len(), 6);

    window.ctrl(Key::S);
    assert_eq!(Vec::from_iter(files()), std::slice::from_ref(&sequence));
    window.ctrl(Key::W);
    window.drop_file(sequence);
    assert_eq!(window.bars(), bars);
    assert!(window.state().messages.problems().is_empty());
}

#[test]
fn a_sequence_plays_on_its_own_setup_whatever_was_open_before() {
    let mut window = with_saved_sequence();
    let saved = window.scratch.read(SEQUENCE);
    let other_sequence = window.scratch.write("other/walk.xml", HAND_WRITTEN);
    let other_setup = window
        .scratch
        .write("other/setup.xml", "<MannequinPreview/>");
    window.apply(Action::Open(vec![other_sequence, other_setup]));

    window.drop_file(window.scratch.join(SEQUENCE));
    window.ctrl(Key::S);
    assert!(window.state().dialogs.open.is_none());
    assert!(window.state().messages.problems().is_empty());
    assert_eq!(window.scratch.read(SEQUENCE), saved);
}

#[test]
fn a_file_with_a_typo_is_not_replaced_by_enter_or_cancel() {
    const WITH_TYPO: &str = "<AnimDB><typo></AnimDB>";
    const DATABASE: &str = "stroll.preview.clips.adb";
    let mut window = Window::new();
    let sequence = copy_first_release(&window);
    window.scratch.write(DATABASE, WITH_TYPO);
    window.drop_file(sequence);
    window.ctrl(Key::S);
    assert!(window.has_label("could not be read"));

    window.key(Key::Enter);
    assert!(matches!(window.state().dialogs.open, Some(Dialog::Path(_))));
    window.button("Cancel");
    assert_eq!(window.scratch.text(DATABASE), WITH_TYPO);
}

#[test]
fn a_typed_path_is_looked_up_when_it_changes_and_enter_replaces_no_file() {
    let mut window = Window::with_archive();
    window.key(Key::A);
    window.ctrl(Key::S);
    window.scratch.write(SEQUENCE, HAND_WRITTEN);
    window.settle();
    assert!(window.has_exact_label("Save here"));
    window.key(Key::Enter);
    assert_eq!(window.scratch.text(SEQUENCE), HAND_WRITTEN);
    assert!(window.has_exact_label("Replace"));

    let taken = window.scratch.write("taken.xml", HAND_WRITTEN);
    for (name, button) in [("free", "Save here"), ("taken", "Replace")] {
        let path = taken.with_file_name(name);
        window.fill_in(Role::TextInput, "Path", path.to_str().unwrap());
        assert!(window.has_exact_label(button), "{name}");
    }
    window.button("Replace");
    assert!(
        window
            .scratch
            .text("taken.xml")
            .contains("ganiviewEmbedded")
    );
}

#[test]
fn a_hand_written_sequence_is_replaced_after_asking_once_and_keeps_its_comment() {
    let mut window = Window::with_archive();
    window.drop_new_file("walk.xml", HAND_WRITTEN);
    window.ctrl(Key::S);
    assert_eq!(window.scratch.text("walk.xml"), HAND_WRITTEN);

    window.button("Replace");
    window.key(Key::A);
    window.ctrl(Key::S);
    let saved = window.scratch.text("walk.xml");
    assert!(!window.state().editing.is_modified());
    assert!(saved.contains("<!-- keep me -->") && saved.contains("demo_walk_ed"));
}

#[test]
fn a_change_on_disk_is_asked_about_even_on_the_way_out() {
    let mut window = with_saved_sequence();
    window.key(Key::A);
    window.scratch.write(SEQUENCE, HAND_WRITTEN);
    window.ctrl(Key::Q);
    window.button("Save it");
    assert!(window.has_label("has changed on disk"));

    window.button("Cancel");
    assert!(window.state().editing.is_modified() && !window.state().is_quitting);
    assert_eq!(window.scratch.text(SEQUENCE), HAND_WRITTEN);
}

#[test]
fn closing_a_minimised_window_restores_it_and_asks() {
    let mut window = Window::with_archive();
    window.key(Key::A);
    let mut input = RawInput::default();
    let viewport = input.viewports.entry(ViewportId::ROOT).or_default();
    viewport.events.push(ViewportEvent::Close);

    // A minimised window draws nothing, and only runs its logic.
    let context = window.harness.ctx.clone();
    let app = window.harness.state_mut();
    let output = context.run_logic(&input, |context| {
        eframe::App::logic(app, context, &mut eframe::Frame::_new_kittest());
    });
    let commands = &output.viewport_commands[&ViewportId::ROOT];
    assert!(commands.contains(&ViewportCommand::CancelClose));
    assert!(commands.contains(&ViewportCommand::Minimized(false)));
    assert!(matches!(
        window.state().dialogs.open,
        Some(Dialog::Unsaved(_))
    ));
}

#[test]
fn quit_is_the_one_shortcut_that_works_while_a_dialog_is_open() {
    let mut window = Window::new();
    window.ctrl(Key::E);
    window.key(Key::M);
    window.ctrl(Key::Q);
    assert!(window.state().is_quitting && !window.state().view.mirror);
}

#[test]
fn quitting_from_a_dialog_still_asks_about_edits() {
    let mut window = Window::with_archive();
    window.key(Key::A);
    window.key(Key::F1);
    window.ctrl(Key::Q);
    assert!(window.has_label("Save the sequence?") && !window.state().is_quitting);
}

#[test]
fn the_path_box_has_the_keyboard_each_time_that_it_opens() {
    let mut window = Window::with_archive();
    window.key(Key::A);
    window.ctrl(Key::S);
    window.type_text(".abandoned");
    window.ctrl(Key::Q);
    window.key(Key::Escape);

    window.ctrl(Key::S);
    window.type_text(".typed");
    window.key(Key::Enter);
    assert!(window.scratch.join("out/sequence.xml.typed.xml").exists());
    assert!(!window.scratch.join(SEQUENCE).exists());
}
