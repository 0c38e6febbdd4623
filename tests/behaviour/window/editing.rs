//! Editing archives: each way of changing a clip, and taking changes back.

use egui::{HoveredFile, Key, Modifiers, Role};
use egui_kittest::kittest::Queryable;
use ganiview::internals::fixtures::fox::demo_mog;
use ganiview::internals::window::Action;

use crate::support::window::{ARCHIVE, Window};

/// Drags a file from the desktop onto a clip's row.
fn drop_file_on(window: &mut Window, name: &str, clip: &str) {
    let path = window.scratch.join(name);
    let row = window.point(Role::ListItem, clip, 0.4);
    window.harness.input_mut().hovered_files = vec![HoveredFile {
        path: Some(path.clone()),
        ..HoveredFile::default()
    }];
    window.harness.hover_at(row);
    window.harness.run_steps(2);
    window.harness.input_mut().hovered_files.clear();
    window.drop_file(path);
}

/// Exports a clip as `out/<clip>.glb`.
fn export(window: &mut Window, clip: &str) {
    window.play(clip);
    window.ctrl(Key::E);
    window.button("Export");
    window.button("Close");
}

#[test]
fn a_clip_dragged_onto_another_replaces_it_and_can_be_undone_and_redone() {
    let mut window = Window::with_archive();
    let idle = window.frames_of("demo_idle");
    let wave = window.frames_of("demo_wave");
    assert!(!window.has_label("Save 1 change"));
    window.replace("demo_idle", "demo_wave");
    assert_eq!(window.title(), "demo_idle");
    assert_eq!(window.state().playback.timing.last_frame(), wave);
    assert!(window.has_label("Save 1 change") && window.has_exact_label("REPLACED"));
    assert_eq!(window.scratch.read("mine.mtar"), ARCHIVE);

    window.ctrl(Key::Z);
    assert_eq!(window.frames_of("demo_idle"), idle);
    assert!(!window.has_label("Save 1 change"));
    window.key_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(window.frames_of("demo_idle"), wave);
}

#[test]
fn a_copied_clip_is_pasted_and_one_change_of_two_is_reverted() {
    let mut window = Window::with_archive();
    let idle = window.frames_of("demo_idle");
    window.play("demo_wave");
    window.harness.event(egui::Event::Copy);
    for clip in ["demo_run_lp", "demo_idle"] {
        window.play(clip);
        window.harness.event(egui::Event::Paste("demo_wave".into()));
        window.settle();
    }
    assert!(window.has_label("Save 2 changes"));
    window.button("Revert");
    assert_eq!(window.frames_of("demo_idle"), idle);
    assert_eq!(
        window.frames_of("demo_run_lp"),
        window.frames_of("demo_wave")
    );
    assert!(window.has_label("Save 1 change"));
}

#[test]
fn a_gltf_file_dropped_on_a_row_is_converted_and_shown_beside_the_result() {
    let mut window = Window::with_archive();
    export(&mut window, "demo_wave");
    drop_file_on(&mut window, "out/demo_wave.glb", "demo_idle");
    assert_eq!(window.state().messages.alert, None);
    assert_eq!(window.title(), "demo_idle");
    assert_eq!(window.frames_of("demo_idle"), window.frames_of("demo_wave"));
    assert_eq!(window.state().library().archives().len(), 1);
    assert!(window.has_label("Source of the conversion") && window.has_label(" mm, "));

    window.button("Hide the source");
    assert!(window.state().shown_source().is_none());
}

#[test]
fn a_gltf_file_dropped_elsewhere_opens_and_is_offered_for_the_clip_that_played() {
    let mut window = Window::with_archive();
    export(&mut window, "demo_wave");
    let wave = window.frames_of("demo_wave");
    window.play("demo_idle");
    window.drop_file(window.scratch.join("out/demo_wave.glb"));
    assert_eq!(window.title(), "demo_wave");
    window.button("Replace demo_idle with it");
    assert_eq!(window.title(), "demo_idle");
    assert_eq!(window.frames_of("demo_idle"), wave);
}

#[test]
fn a_file_that_holds_no_clip_changes_nothing_and_is_named() {
    let mut window = Window::with_archive();
    window.scratch.write("bad.glb", "not a model");
    drop_file_on(&mut window, "bad.glb", "demo_idle");
    let alert = window.state().messages.alert.as_ref().unwrap();
    assert!(alert.source.ends_with("bad.glb"), "{alert}");
    assert!(!window.has_label("Save 1 change"));
}

#[test]
fn the_sequence_replaces_a_clip_and_undo_takes_the_latest_edit_of_either_kind() {
    let mut window = Window::with_archive();
    let idle = window.frames_of("demo_idle");
    window.play("demo_wave");
    window.key(Key::A);
    window.drag(
        window.point(Role::Button, "Sequence •", 0.5),
        window.point(Role::ListItem, "demo_idle", 0.4),
    );
    let replaced = window.frames_of("demo_idle");
    assert!(
        replaced.abs_diff(window.frames_of("demo_wave")) <= 1,
        "{replaced}"
    );
    window.key(Key::A);
    assert_eq!(window.bars().len(), 2);

    window.ctrl(Key::Z);
    assert_eq!(window.bars().len(), 1);
    assert_eq!(window.frames_of("demo_idle"), replaced);
    window.ctrl(Key::Z);
    assert_eq!(window.bars().len(), 1);
    assert_eq!(window.frames_of("demo_idle"), idle);

    window.key_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(window.bars().len(), 1);
    assert_eq!(window.frames_of("demo_idle"), replaced);
}

#[test]
fn a_clip_is_trimmed_at_the_chosen_speed() {
    let mut window = Window::with_archive();
    window.play("demo_idle");
    window.ctrl(Key::T);
    window.fill_in(Role::SpinButton, "New speed", "50");
    window.fill_in(Role::SpinButton, "Last frame", "100");
    window.click_with(Modifiers::NONE, Role::CheckBox, "Mirrored");
    window.button("Apply");
    assert_eq!(window.frames_of("demo_idle"), 200);
    assert!(window.has_exact_label("RESHAPED"));
}

#[test]
fn a_short_trim_on_the_way_does_not_round_the_chosen_speed() {
    let mut window = Window::with_archive();
    window.play("demo_idle");
    window.ctrl(Key::T);
    window.fill_in(Role::SpinButton, "New speed", "300");
    window.fill_in(Role::SpinButton, "Last frame", "1");
    window.type_text("20");
    window.button("Apply");
    assert_eq!(window.frames_of("demo_idle"), 40);
}

#[test]
fn a_path_is_checked_as_it_is_typed_and_names_the_added_clip() {
    let mut window = Window::with_archive();
    window.play("demo_wave");
    window.key_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::A);
    window.fill_in(Role::TextInput, "Path in the game", "no path");
    assert!(!window.has_label("Copy the dictionary line"));
    let path = "/Assets/tpp/motion/mine/hello";
    window.fill_in(Role::TextInput, "Path in the game", path);
    assert!(window.has_label("Copy the dictionary line"));
    window.button("Add");
    assert_eq!(window.title(), "hello");
    assert_eq!(window.frames_of("hello"), window.frames_of("demo_wave"));
}

#[test]
fn selected_clips_are_removed_as_one_step_and_a_neighbour_plays() {
    let mut window = Window::with_archive();
    window.play("demo_wave");
    window.click_with(Modifiers::COMMAND, Role::ListItem, "demo_idle");
    let row = window
        .harness
        .get_by_role_and_label(Role::ListItem, "demo_idle");
    row.click_secondary();
    window.settle();
    window
        .harness
        .get_by_label_contains("Edit the archive")
        .click();
    window.settle();
    window.button("Remove from the archive");
    assert_eq!(window.state().library().clips().count(), 4);
    assert!(window.state().current_entry().is_some());

    window.ctrl(Key::Z);
    assert_eq!(window.state().library().clips().count(), 6);
}

#[test]
fn removing_a_clip_that_a_motion_graph_plays_warns_at_once() {
    const WARNING: &str = "would break a motion graph";
    for has_graph in [false, true] {
        let mut window = Window::new();
        if has_graph {
            window.scratch.write("any.mog", demo_mog());
        }
        window.drop_new_file("mine.mtar", ARCHIVE);
        window.play("demo_walk_lp");
        window.ctrl(Key::Delete);
        assert_eq!(window.has_label(WARNING), has_graph);
    }
}

#[test]
fn after_a_removal_the_next_clip_of_the_search_plays() {
    for (removed, other) in [
        ("demo_run_lp", "demo_walk_lp"),
        ("demo_walk_lp", "demo_run_lp"),
    ] {
        let mut window = Window::with_archive();
        window.apply(Action::Search("is:loop _lp".into()));
        window.play(removed);
        window.ctrl(Key::Delete);
        assert_eq!(window.title(), other);
    }
}
