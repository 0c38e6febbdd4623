//! Starting, dropping files, and reloading those that change.

use std::sync::Arc;

use egui::{Key, Modifiers};
use ganiview::internals::window::{Action, State, TaskKind};

use crate::support::window::{ARCHIVE, CUT_ARCHIVE, Window};

#[test]
fn it_starts_walking_and_a_paused_window_asks_for_no_repaint() {
    let mut window = Window::new();
    assert_eq!(window.title(), "demo_walk_lp");
    assert!(window.state().playback.is_running());
    window.key(Key::Space);
    assert!(window.harness.try_run().is_ok());
}

#[test]
fn bad_input_and_a_background_panic_are_shown_and_the_rest_plays_on() {
    let mut window = Window::new();
    window.drop_new_file("cut.mtar", CUT_ARCHIVE);
    assert!(window.has_label("cut.mtar: the clip table"));

    let tasks = &mut window.state_mut().tasks;
    tasks.spawn(TaskKind::Measure, |_, _| panic!("on purpose"));
    window.settle();
    let problems = window.state().messages.problems();
    assert!(problems[1].message.contains("on purpose"));
    assert_eq!(window.title(), "demo_walk_lp");
}

#[test]
fn a_refused_file_is_not_recent() {
    let mut window = Window::with_archive();
    window.drop_new_file("cut.mtar", CUT_ARCHIVE);
    window.drop_new_file("letter.doc", "Dear reader");
    assert_eq!(
        window.state().settings.recent,
        [window.scratch.join("mine.mtar")]
    );
}

#[test]
fn a_changed_file_reloads_keeping_clip_time_and_camera() {
    let mut window = Window::with_archive();
    window.play("demo_wave");
    window.key_with(Modifiers::SHIFT, Key::ArrowRight);
    window.apply(Action::Zoom(1.5));
    let clip = |state: &State| state.viewer.preview.as_ref().unwrap().bound().clip.clone();
    let old_clip = clip(window.state());
    let time = window.state().playback.time;
    let camera = window.state().view.camera;

    window
        .scratch
        .write("mine.mtar", [ARCHIVE, &[0; 16]].concat());
    window.settle_until(|state| !Arc::ptr_eq(&clip(state), &old_clip));
    assert_eq!(window.title(), "demo_wave");
    assert_eq!(window.state().playback.time, time);
    assert_eq!(window.state().view.camera, camera);
}

#[test]
fn a_truncated_archive_is_one_error_and_plays_again_when_it_is_whole() {
    let mut window = Window::with_archive();
    window.scratch.write("mine.mtar", CUT_ARCHIVE);
    window.settle_until(|state| state.viewer.preview.is_none());
    assert_eq!(window.state().messages.problems().len(), 1);

    window.scratch.write("mine.mtar", ARCHIVE);
    window.settle_until(|state| state.viewer.preview.is_some());
    assert_eq!(window.title(), "demo_walk_ed");
    assert!(window.state().messages.problems().is_empty());
}

#[test]
fn the_arrow_keys_work_the_disk_tree_while_it_is_shown() {
    let mut window = Window::with_archive();
    window.scratch.write("deeper/other.mtar", ARCHIVE);
    window.ctrl(Key::D);
    window.key(Key::ArrowDown);
    window.key(Key::ArrowDown);
    window.key(Key::ArrowRight);
    window.key(Key::ArrowDown);
    assert_eq!(window.title(), "demo_walk_ed");
    window.key(Key::Enter);
    assert_eq!(window.state().library().archives()[1].name, "other");
}

#[test]
fn without_a_file_dialog_open_leads_to_the_disk_tab_and_is_no_error() {
    let mut window = Window::new();
    window.ctrl(Key::O);
    assert!(window.state().browser.disk.is_some());
    assert!(window.has_label("This system has no file dialog"));
    assert_eq!(window.state().messages.problems(), []);
}
