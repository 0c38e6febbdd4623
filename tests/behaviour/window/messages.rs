//! What the window tells the user must be true, and must be seen.

use egui::{Key, Role};
use egui_kittest::kittest::Queryable;
use ganiview::internals::window::Settings;

use crate::support::files::Scratch;
use crate::support::window::{ARCHIVE, CUT_ARCHIVE, Window};

#[test]
fn settings_of_a_later_release_are_not_said_to_be_remembered() {
    for (version, is_saved) in [(1, true), (99, false)] {
        let scratch = Scratch::new();
        let path = scratch.write("settings.json", format!(r#"{{"version": {version}}}"#));
        let mut window = Window::with_settings(scratch, Settings::load(Some(path)));
        assert_eq!(window.has_label("1 warning"), !is_saved);
        window.ctrl(Key::W);
        window.drop_new_file("mtar_dictionary.txt", "/Assets/walk\n");
        assert!(window.has_label("The dictionary is loaded"));
        assert_eq!(window.has_label("will be next time"), is_saved);
    }
}

#[test]
fn a_failed_reload_says_so_and_points_to_the_clips_that_are_left() {
    let mut window = Window::with_archive();
    window.drop_new_file("other.mtar", ARCHIVE);
    window.scratch.write("other.mtar", CUT_ARCHIVE);
    window.settle_until(|state| state.viewer.preview.is_none());
    assert!(window.has_label("other.mtar has changed, and could not be reloaded."));
    assert!(window.has_label("Click a clip in the list") && !window.has_label("Drop a .mtar"));

    window.scratch.write("other.mtar", ARCHIVE);
    window.settle_until(|state| state.viewer.preview.is_some());
    assert!(window.has_label("Reloaded other.mtar."));
}

#[test]
fn clips_dropped_on_a_sequence_are_listed_whatever_was_searched_for() {
    let mut window = Window::with_archive();
    window.key(Key::A);
    window.ctrl(Key::F);
    window.type_text("no such clip");
    window.drop_new_file("other.mtar", ARCHIVE);
    assert_eq!(window.state().browser.shown.matching.len(), 12);
    assert!(window.state().shown_editor().is_some());
    assert!(window.has_label("The new clips are in the list"));
}

#[test]
fn a_dialog_closes_the_tooltip_that_was_open() {
    let mut window = Window::with_archive();
    window.key(Key::A);
    let tooltip = "demo_walk_ed\n";
    window.hover(window.point(Role::Button, "Item demo_walk_ed", 0.5));
    assert!(window.has_label(tooltip));
    window.key(Key::F1);
    assert!(!window.has_label(tooltip));
}

#[test]
fn an_error_in_the_viewport_ends_with_a_full_stop() {
    let mut window = Window::new();
    window.drop_new_file("letter.doc", "Dear reader");
    let error = window.state().messages.problems()[0].brief();
    let sentence = format!("{}.", error.trim_end_matches('.'));
    assert!(window.has_exact_label(&sentence));
}

#[test]
fn a_reload_that_damages_the_playing_clip_says_so_once() {
    const INSIDE_FIRST_CLIP: usize = 1000;
    let mut window = Window::with_archive();
    window
        .scratch
        .write("mine.mtar", &ARCHIVE[..INSIDE_FIRST_CLIP]);
    window.settle_until(|state| {
        let preview = state.viewer.preview.as_ref();
        preview.is_some_and(|preview| preview.failure.is_some())
    });
    let banners = window
        .harness
        .query_all_by_label_contains("mine.mtar: clip");
    assert_eq!(banners.count(), 1);
    assert!(window.has_label("Reloaded mine.mtar, which is damaged."));
    assert!(window.has_label("This clip cannot be read") && !window.has_label("Drop an animation"));
}

#[test]
fn a_folder_of_dictionaries_is_remembered_unless_it_has_clips_too() {
    let mut window = Window::new();
    window.scratch.write("clips/mine.mtar", ARCHIVE);
    window
        .scratch
        .write("clips/mtar_dictionary.txt", "/Assets/run\n");
    window.drop_file(window.scratch.join("clips"));
    assert!(window.state().settings.dictionaries.is_empty());

    let dictionary = window
        .scratch
        .write("names/mtar_dictionary.txt", "/Assets/walk\n");
    window.drop_file(window.scratch.join("names"));
    assert_eq!(window.state().settings.dictionaries, [dictionary]);
}
