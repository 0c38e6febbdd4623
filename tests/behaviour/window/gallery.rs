//! Finding and playing clips in the gallery.

use egui::{Key, Modifiers, Role};
use egui_kittest::kittest::{NodeT, Queryable};
use ganiview::internals::window::{Action, CentreTab};

use crate::support::window::{ARCHIVE, Window};

fn gallery() -> Window {
    let mut window = Window::new();
    window.click_with(Modifiers::NONE, Role::Tab, "Gallery tab");
    window
}

/// The names on the cards that are laid out, from the top left.
fn cards(window: &Window) -> Vec<String> {
    let cells = window.harness.query_all_by_role(Role::GridCell);
    cells
        .map(|cell| cell.accesskit_node().label().unwrap())
        .collect()
}

fn repaints_by_itself(window: &mut Window) -> bool {
    window.harness.try_run().is_err()
}

#[test]
fn the_cards_follow_the_search_and_a_click_plays() {
    let mut window = gallery();
    assert_eq!(cards(&window).len(), 6);
    window.apply(Action::Search("is:loop _lp".into()));
    let mut found = cards(&window);
    found.sort();
    assert_eq!(found, ["demo_run_lp", "demo_walk_lp"]);

    window.click_with(Modifiers::NONE, Role::GridCell, "demo_run_lp");
    assert_eq!(window.title(), "demo_run_lp");
    window.click_with(Modifiers::COMMAND, Role::GridCell, "demo_walk_lp");
    assert_eq!(window.state().browser.selected.len(), 2);
    assert_eq!(window.state().centre, CentreTab::Gallery);
}

#[test]
fn the_arrow_keys_move_through_the_grid_and_enter_shows_the_viewport() {
    let mut window = gallery();
    let names = cards(&window);
    let columns = window.state().gallery.sight().columns;
    window.click_with(Modifiers::NONE, Role::GridCell, &names[1]);
    window.key(Key::ArrowLeft);
    assert_eq!(window.title(), names[0]);
    window.key(Key::ArrowDown);
    assert_eq!(window.title(), names[columns]);
    window.key(Key::Enter);
    assert_eq!(window.state().centre, CentreTab::Viewport);
}

#[test]
fn only_the_clips_in_sight_have_tiles_and_the_one_that_plays_is_scrolled_to() {
    let mut window = gallery();
    for number in 0..40 {
        window
            .scratch
            .write(&format!("many/{number}.mtar"), ARCHIVE);
    }
    window.drop_file(window.scratch.join("many"));
    let last = window.state().browser.shown.clips().last().unwrap();
    assert!(window.state().gallery.tile(last).is_none());

    window.apply(Action::Play(last));
    let gallery = &window.state().gallery;
    assert!(gallery.sight().visible.contains(&last));
    assert!(gallery.tile(last).is_some());
    assert!(gallery.tiles().count() <= 35);

    window.ctrl(Key::Num1);
    assert_eq!(window.state().gallery.tiles().count(), 0);
}

#[test]
fn a_paused_gallery_rests() {
    let mut window = gallery();
    window.button("Move all");
    window.harness.remove_cursor();
    assert!(repaints_by_itself(&mut window));
    window.key(Key::Space);
    window.harness.run_steps(50);
    assert!(!repaints_by_itself(&mut window));
}

#[test]
fn a_sequence_is_shown_in_the_viewport() {
    let mut window = gallery();
    window.play("demo_wave");
    window.key(Key::A);
    assert_eq!(window.state().centre, CentreTab::Viewport);
}

#[test]
fn a_click_within_one_frame_on_the_track_of_the_slider_sizes_the_tiles() {
    let mut window = Window::with_archive();
    window.ctrl(Key::Num2);
    let pos = window.point(Role::Slider, "Size of the tiles", 0.99);
    window.hover(pos);
    for pressed in [true, false] {
        window
            .harness
            .input_mut()
            .events
            .push(egui::Event::PointerButton {
                pos,
                button: egui::PointerButton::Primary,
                pressed,
                modifiers: egui::Modifiers::NONE,
            });
    }
    window.settle();
    assert_eq!(window.state().settings.gallery.tile_width, 340.0);
}

#[test]
fn enter_in_a_text_field_stays_in_the_gallery() {
    let mut window = gallery();
    for (modifiers, key) in [(Modifiers::NONE, Key::N), (Modifiers::COMMAND, Key::F)] {
        window.key_with(modifiers, key);
        window.type_text("walk");
        window.key(Key::Enter);
        assert_eq!(window.state().centre, CentreTab::Gallery);
    }
}
