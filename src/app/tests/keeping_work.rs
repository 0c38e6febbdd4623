//! The ways in which the window could lose a user's work, and must not.

use std::fs;

use egui::{ViewportCommand, ViewportEvent, ViewportId};

use super::*;
use crate::app::state::Dialog;

const HAND_WRITTEN: &str =
    r#"<History><!-- keep me --><Item Time="0" FragmentID="demo_idle"/></History>"#;

/// A window with a sequence of the wave, which has been saved at the path returned.
fn with_saved_sequence() -> (Window, PathBuf) {
    let mut window = Window::with_archive();
    window.play("demo_wave");
    window.key(Modifiers::NONE, Key::A);
    window.key(Modifiers::COMMAND, Key::S);
    window.button("Save here");
    let path = window.scratch.path().join("out/sequence.xml");
    (window, path)
}

fn is_modified(window: &Window) -> bool {
    window.state().editor.as_ref().unwrap().is_modified()
}

#[test]
fn a_sequence_plays_on_its_own_setup_whatever_was_open_before() {
    let (mut window, path) = with_saved_sequence();
    let database = fs::read(path.with_extension("preview.clips.adb")).unwrap();
    let other = [
        window.scratch.write("other/walk.xml", HAND_WRITTEN),
        window
            .scratch
            .write("other/setup.xml", "<MannequinPreview/>"),
    ];
    window.harness.state_mut().state.open(other.into());
    window.settle();
    window.drop_file(path.clone());
    window.key(Modifiers::COMMAND, Key::S);
    assert!(window.state().dialog.is_none() && window.state().problems.is_empty());
    assert_eq!(
        fs::read(path.with_extension("preview.clips.adb")).unwrap(),
        database
    );
}

#[test]
fn a_file_with_a_typo_is_not_replaced_by_enter_or_cancel() {
    let (mut window, path) = with_saved_sequence();
    let database = window
        .scratch
        .write("out/sequence.preview.clips.adb", "<AnimDB><typo></AnimDB>");
    window.drop_file(path);
    window.key(Modifiers::COMMAND, Key::S);
    assert!(window.has_label("could not be read"));
    window.key(Modifiers::NONE, Key::Enter);
    assert!(matches!(window.state().dialog, Some(Dialog::Path(..))));
    window.button("Cancel");
    assert_eq!(fs::read(database).unwrap(), b"<AnimDB><typo></AnimDB>");
}

#[test]
fn a_hand_written_sequence_is_replaced_after_asking_once_and_keeps_its_comment() {
    let mut window = Window::with_archive();
    let path = window.scratch.write("walk.xml", HAND_WRITTEN);
    window.drop_file(path.clone());
    window.key(Modifiers::COMMAND, Key::S);
    assert_eq!(fs::read_to_string(&path).unwrap(), HAND_WRITTEN);
    window.button("Replace");
    window.key(Modifiers::NONE, Key::A);
    window.key(Modifiers::COMMAND, Key::S);
    let saved = fs::read_to_string(&path).unwrap();
    assert!(
        !is_modified(&window)
            && saved.contains("<!-- keep me -->")
            && saved.contains("demo_walk_ed")
    );
}

#[test]
fn a_change_on_disk_is_asked_about_even_on_the_way_out() {
    let (mut window, path) = with_saved_sequence();
    window.key(Modifiers::NONE, Key::A);
    fs::write(&path, HAND_WRITTEN).unwrap();
    window.key(Modifiers::COMMAND, Key::Q);
    window.button("Save it");
    assert!(window.has_label("has changed on disk"));
    window.button("Cancel");
    assert!(is_modified(&window) && !window.state().is_quitting);
    assert_eq!(fs::read_to_string(&path).unwrap(), HAND_WRITTEN);
}

#[test]
fn closing_a_minimised_window_restores_it_and_asks() {
    let mut window = Window::with_archive();
    window.key(Modifiers::NONE, Key::A);
    let mut input = egui::RawInput::default();
    input
        .viewports
        .entry(ViewportId::ROOT)
        .or_default()
        .events
        .push(ViewportEvent::Close);
    let context = window.harness.ctx.clone();
    let app = window.harness.state_mut();
    let output = context.run_logic(&input, |context| {
        eframe::App::logic(app, context, &mut eframe::Frame::_new_kittest())
    });
    let commands = &output.viewport_commands[&ViewportId::ROOT];
    assert!(
        commands.contains(&ViewportCommand::CancelClose)
            && commands.contains(&ViewportCommand::Minimized(false))
    );
    assert!(matches!(window.state().dialog, Some(Dialog::Unsaved(_))));
}

#[test]
fn each_drag_of_a_value_is_a_step_to_undo() {
    let mut window = Window::with_archive();
    window.key(Modifiers::NONE, Key::A);
    let mut starts = vec![window.bars()[0].2];
    for _ in 0..2 {
        let value = window
            .harness
            .get_all_by_role(Role::SpinButton)
            .next()
            .unwrap()
            .rect()
            .center();
        window.drag(value, value + egui::vec2(40.0, 0.0));
        starts.push(window.bars()[0].2);
    }
    assert!(starts[0] < starts[1] && starts[1] < starts[2]);
    for earlier in [starts[1], starts[0]] {
        window.key(Modifiers::COMMAND, Key::Z);
        assert_eq!(window.bars()[0].2, earlier);
    }
}

#[test]
fn a_truncated_archive_is_one_error_and_plays_again_when_it_is_whole() {
    let mut window = Window::with_archive();
    window.scratch.write("mine.mtar", &DEMO_ARCHIVE[..40]);
    window.run_until(|state| state.preview.is_none());
    assert_eq!(window.state().problems.len(), 1);
    window.scratch.write("mine.mtar", DEMO_ARCHIVE);
    window.run_until(|state| state.preview.is_some());
    assert!(window.title() == "demo_walk_ed" && window.state().problems.is_empty());
}

#[test]
fn quit_works_while_a_dialog_is_open_and_still_asks_about_edits() {
    let mut window = Window::with_archive();
    window.key(Modifiers::NONE, Key::A);
    window.key(Modifiers::NONE, Key::F1);
    window.key(Modifiers::COMMAND, Key::Q);
    assert!(window.has_label("Save the sequence?") && !window.state().is_quitting);

    let mut window = Window::new();
    window.key(Modifiers::COMMAND, Key::E);
    window.key(Modifiers::NONE, Key::M);
    window.key(Modifiers::COMMAND, Key::Q);
    assert!(window.state().is_quitting && !window.state().view.mirror);
}
