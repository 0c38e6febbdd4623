//! The sizes of the window and its panels.

use egui::{Key, vec2};
use ganiview::internals::window::Settings;

use crate::support::files::Scratch;
use crate::support::window::{USUAL_SIZE, Window};

#[test]
fn panels_return_to_the_size_that_they_were_dragged_to() {
    let mut window = Window::new();
    let edge = window.rect("Viewport").left_center() - vec2(1.5, 0.0);
    window.drag(edge, edge + vec2(40.0, 0.0));
    let dragged = window.rect("Viewport");
    assert!((dragged.left() - edge.x - 40.0).abs() < 2.0, "{dragged:?}");

    window.resize([1024.0, 640.0]);
    assert!(window.rect("Viewport").left() < edge.x);
    window.resize(USUAL_SIZE);
    assert_eq!(window.rect("Viewport"), dragged);
}

#[test]
fn a_window_with_no_room_for_the_viewport_carries_on() {
    let mut window = Window::new();
    for size in [[480.0, 600.0], [460.0, 300.0], [300.0, 150.0], [40.0, 40.0]] {
        window.resize(size);
        window.key(Key::Q);
        window.key(Key::F);
        window.key(Key::Q);
    }
    window.resize(USUAL_SIZE);
    assert!(window.has_label("Viewport"));
    assert!(window.state().view.camera.distance < 10.0);
}

#[test]
fn the_viewport_dominates_the_smallest_window() {
    let mut window = Window::with_archive();
    window.resize([1024.0, 640.0]);
    let size = window.rect("Viewport").size();
    assert!(size.x >= 540.0 && size.y >= 420.0, "{size:?}");
}

#[test]
fn a_short_window_has_its_own_choice_of_the_plot() {
    const PLOT: &str = "Plot of rotation";
    let mut window = Window::with_archive();
    window.resize([1024.0, 640.0]);
    assert!(!window.has_label(PLOT));
    window.button("Curves");
    assert!(window.has_label(PLOT));
    window.key(Key::F4);
    assert!(!window.has_label(PLOT));
    window.resize(USUAL_SIZE);
    assert!(window.has_label(PLOT));
}

#[test]
fn folds_are_remembered() {
    let home = Scratch::new();
    let start = || {
        let settings = Settings::load(Some(home.join("settings.json")));
        let mut window = Window::with_settings(Scratch::new(), settings);
        window.play("demo_wave");
        window
    };
    let mut first = start();
    assert!(first.has_label("Hold a model"));
    assert!(!first.has_exact_label("Crouching") && !first.has_label(" fps"));
    for fold in ["Filters", "Details section", "Actors section"] {
        first.button(fold);
    }
    first.state_mut().settings.save().unwrap();

    let later = start();
    assert!(!later.has_label("Hold a model"));
    assert!(later.has_exact_label("Crouching") && later.has_label(" fps"));
}

#[test]
fn the_dialog_that_reshapes_a_clip_leaves_the_figure_in_sight() {
    let mut window = Window::with_archive();
    window.resize([1024.0, 640.0]);
    let figure = window.rect("Viewport").center();
    window.ctrl(Key::T);
    assert!(window.rect("Apply").right() < figure.x - 120.0);
}

#[test]
fn the_save_dialog_shows_its_changes_and_its_buttons_in_the_smallest_window() {
    let mut window = Window::with_archive();
    window.resize([1024.0, 640.0]);
    window.replace("demo_idle", "demo_wave");
    window.ctrl(Key::M);
    for format in ["mtar", "mgsv"] {
        window.button(format);
        let row = window.rect("Revert demo_idle");
        assert!(row.bottom() < window.rect(format).top(), "{format}");
        assert!(window.rect("Cancel").bottom() < 640.0, "{format}");
    }
}
