//! Names that have too little room.

use egui::{Key, Rect, Role, Shape};
use egui_kittest::kittest::Queryable;
use ganiview::internals::fixtures::fox::fpk;

use crate::support::window::{ARCHIVE, Window};

const GAITS: [&str; 3] = ["walk", "run", "creep"];

fn long_name(gait: &str) -> String {
    format!("soldier_standing_with_rifle_{gait}_forward_third_person_loop")
}

/// The smallest window, on three clips whose names differ only in the middle.
fn window_with_long_names() -> Window {
    let mut window = Window::with_archive();
    for gait in GAITS {
        window.key_with(egui::Modifiers::COMMAND | egui::Modifiers::SHIFT, Key::A);
        let path = format!("/Assets/tpp/motion/{}", long_name(gait));
        window.fill_in(Role::TextInput, "Path in the game", &path);
        window.button("Add");
    }
    window.resize([1024.0, 640.0]);
    window
}

/// The texts that are painted in `rect`.
fn texts_in(window: &Window, rect: Rect) -> Vec<String> {
    let mut texts = Vec::new();
    for clipped in &window.harness.output().shapes {
        if let Shape::Text(text) = &clipped.shape
            && rect.contains(text.pos)
        {
            texts.push(text.galley.text().to_owned());
        }
    }
    texts
}

#[track_caller]
fn assert_shows(window: &Window, role: Role, label: &str, word: &str) {
    let rect = window.harness.get_by_role_and_label(role, label).rect();
    let mut texts = texts_in(window, rect);
    texts.retain(|text| text.contains('…'));
    assert!(texts.iter().any(|text| text.contains(word)), "{texts:?}");
}

#[test]
fn rows_and_tiles_show_where_their_names_differ() {
    let mut window = window_with_long_names();
    for gait in GAITS {
        assert_shows(&window, Role::ListItem, &long_name(gait), gait);
    }
    window.fill_in(Role::TextInput, "Search", "soldier");
    window.key(Key::Enter);
    window.ctrl(Key::Num2);
    for gait in GAITS {
        assert_shows(&window, Role::GridCell, &long_name(gait), gait);
    }
}

#[test]
fn columns_give_way_to_names_and_a_menu_still_sorts_by_them() {
    let mut window = window_with_long_names();
    assert!(!window.has_label("Sort by length"));
    window.button("Sort");
    window.button("Sort by length");
    assert!(window.state().browser.listing.descending);
    assert!(window.has_label("Sort by length"));
}

#[test]
fn archives_show_where_their_names_differ() {
    let mut window = Window::new();
    let paths = GAITS.map(|gait| format!("/Assets/{}.mtar", long_name(gait)));
    let members = paths.each_ref().map(|path| (path.as_str(), ARCHIVE));
    window.drop_new_file("all.fpk", fpk(&members));
    window.resize([1024.0, 640.0]);
    for gait in GAITS {
        assert_shows(&window, Role::ListItem, &long_name(gait), gait);
    }
}

#[test]
fn bars_show_where_their_names_differ() {
    let mut window = window_with_long_names();
    for gait in GAITS {
        window.play(&long_name(gait));
        window.key(Key::A);
    }
    assert_eq!(window.bars().len(), GAITS.len());
    for (bar, gait) in window.bars().iter().zip(GAITS) {
        assert_shows(&window, Role::Button, &format!("Item {}", bar.label), gait);
    }
}

#[test]
fn the_demos_bars_can_be_read_in_the_smallest_window() {
    let mut window = Window::new();
    window.resize([1024.0, 640.0]);
    window.button("Play a sequence");
    let mut texts = Vec::new();
    for bar in window.harness.get_all_by_label_contains("Item demo_") {
        texts.push(texts_in(&window, bar.rect()).join(" "));
    }
    let words = ["idle", "st", "walk_lp", "ed", "idle", "wave"];
    assert_eq!(texts.len(), words.len());
    for (text, word) in texts.iter().zip(words) {
        assert!(text.ends_with(word), "{texts:?}");
    }
}
