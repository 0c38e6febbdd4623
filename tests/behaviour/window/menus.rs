//! The menu bar, worked with the keyboard alone.

use egui::{Key, Modifiers, Role};
use egui_kittest::kittest::Queryable;
use ganiview::internals::window::Dialog;

use crate::support::window::Window;

const IN_FILE_MENU: &str = "Browse the disk";

fn press(window: &mut Window, keys: &[Key]) {
    for key in keys {
        window.key(*key);
    }
}

#[test]
fn f10_opens_the_first_menu_and_f10_or_escape_closes_it() {
    let mut window = Window::new();
    for closing in [Key::F10, Key::Escape] {
        window.key(Key::F10);
        assert!(window.has_label(IN_FILE_MENU));
        window.key(closing);
        assert!(!window.has_label(IN_FILE_MENU));
    }
    window.key(Key::Space);
    assert!(!window.state().playback.playing);
}

#[test]
fn alt_and_a_letter_open_a_menu_at_its_first_item_and_enter_runs_an_item() {
    let mut window = Window::new();
    window.key_with(Modifiers::ALT, Key::P);
    window.key(Key::Enter);
    assert!(!window.state().playback.playing);
    assert!(!window.has_label("Back ten frames"));

    window.key_with(Modifiers::ALT, Key::H);
    press(&mut window, &[Key::ArrowDown, Key::Enter]);
    assert!(matches!(
        window.state().dialogs.open,
        Some(Dialog::Problems)
    ));
    window.key(Key::F10);
    assert!(!window.has_label(IN_FILE_MENU));
}

#[test]
fn left_and_right_go_round_the_menus() {
    let mut window = Window::new();
    press(&mut window, &[Key::F10, Key::ArrowRight]);
    assert!(window.has_label("Copy the clip") && !window.has_label(IN_FILE_MENU));
    press(&mut window, &[Key::ArrowLeft, Key::ArrowLeft, Key::Enter]);
    assert!(matches!(window.state().dialogs.open, Some(Dialog::Help)));
}

#[test]
fn a_submenu_is_entered_with_right() {
    let mut window = Window::with_archive();
    window.ctrl(Key::W);
    press(&mut window, &[Key::F10, Key::ArrowDown, Key::ArrowDown]);
    press(&mut window, &[Key::ArrowDown, Key::ArrowRight, Key::Enter]);
    assert_eq!(window.state().library().archives()[0].name, "mine");
    assert!(!window.has_label(IN_FILE_MENU));
}

#[test]
fn no_shortcut_fires_behind_an_open_menu() {
    let mut window = Window::new();
    window.button("File");
    press(&mut window, &[Key::M, Key::ArrowDown, Key::Q]);
    window.ctrl(Key::E);
    let state = window.state();
    assert!(!state.view.mirror && state.dialogs.open.is_none());
    assert_eq!(window.title(), "demo_walk_lp");

    press(&mut window, &[Key::Escape, Key::M]);
    assert!(window.state().view.mirror);
}

#[test]
fn every_menu_fits_in_the_smallest_window() {
    let mut window = Window::with_archive();
    window.resize([1024.0, 640.0]);
    for initial in [Key::F, Key::E, Key::C, Key::S, Key::V, Key::P, Key::H] {
        window.key_with(Modifiers::ALT, initial);
        for button in window.harness.query_all_by_role(Role::Button) {
            assert!(button.rect().bottom() <= 640.0, "{button:?}");
        }
        window.key(Key::Escape);
    }
}

#[test]
fn an_item_of_a_submenu_runs_its_command() {
    let mut window = Window::new();
    window.key_with(Modifiers::ALT, Key::V);
    window
        .harness
        .get_by_label_contains("In the curves")
        .click();
    window.settle();
    assert!(!window.state().settings.euler);
    window.harness.get_by_label_contains("Euler angles").click();
    window.settle();
    assert!(window.state().settings.euler && !window.has_label("Light theme"));
}

#[test]
fn the_help_sheet_scrolls_by_keys() {
    let mut window = Window::new();
    window.resize([1024.0, 640.0]);
    window.key(Key::F1);
    let top = window.rect("MOUSE").top();
    window.key(Key::PageDown);
    window.step_until(|window| window.rect("MOUSE").top() < top - 300.0);
    window.key(Key::PageUp);
    window.step_until(|window| window.rect("MOUSE").top() == top);
}
