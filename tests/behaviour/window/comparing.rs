//! Comparing two open archives.

use egui::{Key, Modifiers, Role};
use ganiview::internals::fixtures::fox::{fpk, qar};
use ganiview::internals::window::Dialog;

use crate::support::window::{ARCHIVE, Window};

#[test]
fn a_comparison_starts_from_the_two_latest_archives() {
    let mut window = Window::with_archive();
    window.ctrl(Key::K);
    assert!(window.has_label("Open both archives first"));
    window.button("Close");
    window.drop_new_file("other.mtar", ARCHIVE);
    window.ctrl(Key::K);
    assert!(!window.has_label("Open both archives first") && !window.has_label("Comparing"));
}

#[test]
fn an_archive_is_compared_with_its_namesake_in_another_file() {
    let mut window = Window::new();
    window.drop_new_file("original/Pipe.mtar", ARCHIVE);
    window.drop_new_file("unrelated.mtar", ARCHIVE);
    let copies = fpk(&[
        ("/Assets/first/Pipe.mtar", &[ARCHIVE, &[0; 16]].concat()),
        ("/Assets/second/Pipe.mtar", &[ARCHIVE, &[0; 32]].concat()),
    ]);
    window.drop_new_file("mod.fpk", &copies);
    window.ctrl(Key::K);

    let open = window.state().library().archives();
    assert_eq!(open.len(), 4);
    let Some(Dialog::Compare { archives, .. }) = &window.state().dialogs.open else {
        panic!("the comparison is not shown");
    };
    assert_eq!(archives.original, Some(open[0].id));
    assert_eq!(archives.changed, Some(open[3].id));
}

fn click_change(window: &mut Window, clip: &str) {
    let label = format!("Change to {clip}");
    window.click_with(Modifiers::NONE, Role::ListItem, &label);
}

/// The last frames of the clip that plays and of the one that is pinned.
fn shown_frames(window: &Window) -> [u32; 2] {
    let state = window.state();
    let playing = &state.viewer.preview.as_ref().unwrap().resolved;
    let pinned = &state.actors.pinned().unwrap().resolved;
    [playing, pinned].map(|shown| shown.bound.clip.timing.last_frame())
}

#[test]
fn a_saved_mod_is_compared_with_the_game_and_not_with_the_edits_in_memory() {
    let mut window = Window::new();
    let package = fpk(&[("/Assets/tpp/motion/Pipe.mtar", ARCHIVE)]);
    let container = qar(&[("/Assets/tpp/pack/clips.fpk", &package)]);
    window.scratch.write("Quiet/master/chunk0.dat", &container);
    window.drop_file(window.scratch.join("Quiet"));
    window.key(Key::ArrowDown);
    let frames = ["demo_wave", "demo_idle"].map(|clip| window.frames_of(clip));
    assert_ne!(frames[0], frames[1]);
    window.replace("demo_idle", "demo_wave");
    window.ctrl(Key::M);
    window.button("Save");

    window.drop_file(window.scratch.join("out/Pipe.mgsv"));
    window.ctrl(Key::K);
    assert!(window.has_label("0 added, 0 removed, 1 changed, 5 unchanged"));
    click_change(&mut window, "demo_idle");
    assert_eq!(shown_frames(&window), frames);
    let state = window.state();
    let playing = state.viewer.current_clip().unwrap();
    assert_eq!(playing.archive, state.library().archives()[1].id);
}

#[test]
fn an_edited_archive_is_compared_with_its_own_file() {
    let mut window = Window::with_archive();
    let [wave, idle, run] =
        ["demo_wave", "demo_idle", "demo_run_lp"].map(|clip| window.frames_of(clip));
    window.replace("demo_idle", "demo_wave");
    window.play("demo_run_lp");
    window.ctrl(Key::Delete);
    window.ctrl(Key::K);
    assert!(window.has_label("0 added, 1 removed, 1 changed, 4 unchanged"));
    click_change(&mut window, "demo_idle");
    assert_eq!(shown_frames(&window), [wave, idle]);
    assert!(window.has_label("demo_idle (original)"));

    window.ctrl(Key::K);
    click_change(&mut window, "demo_run_lp");
    assert_eq!(shown_frames(&window), [wave, run]);
}
