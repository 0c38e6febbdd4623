//! What a newcomer is shown before opening anything.

use egui::Key;

use crate::support::window::{ARCHIVE, Window};

const WHAT_TO_DROP: &str = "Drop a .mtar or a game's folder";

#[test]
fn the_gallery_and_a_playing_sequence_are_each_one_click_away() {
    let mut window = Window::new();
    assert!(window.has_label(WHAT_TO_DROP));
    window.key(Key::Space);
    window.button("See the gallery");
    assert!(!window.has_exact_label("Viewport"));

    window.button("Play a sequence");
    assert!(window.has_exact_label("Viewport"));
    assert!(window.state().shown_editor().is_some() && window.state().playback.playing);
    assert_eq!(window.bars().len(), 6);

    window.ctrl(Key::Q);
    assert!(window.state().is_quitting);
}

#[test]
fn the_demo_and_its_sequence_make_way_for_a_dropped_file() {
    let mut window = Window::new();
    window.button("Play a sequence");
    window.drop_new_file("mine.mtar", ARCHIVE);
    let state = window.state();
    assert!(state.editing.editor().is_none() && state.dialogs.open.is_none());
    assert_eq!(state.library().archives().len(), 1);
    assert!(!window.has_label(WHAT_TO_DROP) && !window.has_label("See the gallery"));
}
