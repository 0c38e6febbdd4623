//! Finding clips in the list, and telling their files apart.

use egui::Key;
use egui_kittest::kittest::Queryable;
use ganiview::internals::fixtures::fox::{ClipKind, gani};

use crate::support::window::{ARCHIVE, Window};

#[test]
fn typing_searches_and_fires_no_shortcut() {
    let mut window = Window::new();
    window.ctrl(Key::F);
    window.type_text("walk is:loop");
    window.key(Key::M);
    assert_eq!(window.state().browser.shown.matching.len(), 1);
    assert!(!window.state().view.mirror);
}

#[test]
fn a_new_search_replaces_the_old_and_similar_ranks_every_clip() {
    let mut window = Window::new();
    let search = |window: &mut Window, text: &str| {
        window.ctrl(Key::F);
        window.type_text(text);
        assert_eq!(window.state().browser.listing.text, text);
    };
    // The second search starts while the field has the keyboard, and the third after it has left.
    search(&mut window, "wave");
    search(&mut window, "idle");
    window.key(Key::Enter);
    search(&mut window, "#2");
    window.key(Key::Enter);
    window.key(Key::S);
    assert_eq!(window.state().browser.shown.matching.len(), 6);
}

#[test]
fn the_list_scrolls_to_clips_that_are_dropped() {
    let mut window = Window::new();
    for number in 0..8 {
        let name = format!("archive {number}");
        window.drop_new_file(&format!("{name}.mtar"), ARCHIVE);
        assert!(window.has_exact_label(&name), "{name}");
    }
    assert!(!window.has_exact_label("archive 0"));
}

#[test]
fn archives_of_one_name_are_told_apart_by_their_folders() {
    let mut window = Window::new();
    window.drop_new_file("orig/motion/X.mtar", ARCHIVE);
    window.drop_new_file("mod/motion/X.mtar", ARCHIVE);
    assert!(window.has_exact_label("orig/motion/X"));
    assert!(window.has_exact_label("mod/motion/X"));
}

#[test]
fn files_of_one_name_are_told_apart_in_the_inspector_and_in_open_recent() {
    let mut window = Window::new();
    window.drop_new_file("orig/X.mtar", ARCHIVE);
    window.drop_new_file("mod/X.mtar", ARCHIVE);
    assert!(window.has_label("mod/X.mtar") && !window.has_label("orig/X.mtar"));

    window.button("File");
    window.harness.get_by_label_contains("Open recent").click();
    window.settle();
    window.button("orig/X.mtar");
    assert!(window.has_label("orig/X.mtar") && !window.has_label("mod/X.mtar"));
}

#[test]
fn the_clips_of_an_unpacked_archive_are_nested_by_their_paths() {
    let mut window = Window::new();
    let clip = gani(&[], 10, ClipKind::MgsvBones);
    for path in ["snake/walk", "snake/run", "dog/sit"] {
        let file = format!("mod/X_mtar/Assets/motion/{path}.gani");
        window.scratch.write(&file, &clip);
    }
    window.drop_file(window.scratch.join("mod"));
    assert!(window.has_exact_label("run") && !window.has_label("Assets"));
    window.play("snake");
    assert!(!window.has_exact_label("run") && window.has_exact_label("dog"));
}

#[test]
fn an_empty_result_says_what_to_try_and_offers_the_events() {
    let mut window = Window::new();
    window.ctrl(Key::F);
    window.type_text("sync");
    assert!(window.has_label("the Has… menu") && window.has_label("only with a dictionary"));
    window.drop_new_file("names.txt", "/Assets/tpp/motion/mine/hop\n");
    assert!(window.has_label("the Has… menu") && !window.has_label("only with a dictionary"));
    window.button("Look in events");
    assert_eq!(window.state().browser.listing.text, "event:sync");
    assert!(!window.state().browser.shown.matching.is_empty());
}
