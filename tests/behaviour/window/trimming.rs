//! Dragging the edges and the blend of an item, snapping, and closing gaps.

use egui::{Event, Key, Modifiers, Pos2, Role, vec2};
use egui_kittest::kittest::Queryable;
use ganiview::internals::window::Action;

use crate::support::window::Window;

/// A paused window whose sequence is a wave, and then a walk.
fn with_chain() -> Window {
    let mut window = Window::with_archive();
    for clip in ["demo_wave", "demo_walk_lp"] {
        window.play(clip);
        window.key(Key::A);
    }
    window.key(Key::Home);
    window
}

fn handle(window: &Window, label: &str) -> Pos2 {
    window.point(Role::Button, label, 0.5)
}

/// How far the pointer goes for so many seconds.
fn points(window: &Window, seconds: f64) -> f32 {
    let [start, end] = window.state().playback.window;
    window.rect("Upper lane").width() * seconds as f32 / (end - start)
}

/// Presses a handle, and drags it so many seconds without letting go. Returns where it is then.
fn pull(window: &mut Window, label: &str, seconds: f64) -> Pos2 {
    let from = handle(window, label);
    let to = from + vec2(points(window, seconds), 0.0);
    window.harness.hover_at(from);
    window.harness.drag_at(from);
    for share in [0.5, 1.0] {
        window.harness.hover_at(from.lerp(to, share));
        window.settle();
    }
    to
}

fn drag(window: &mut Window, label: &str, seconds: f64) {
    let to = pull(window, label, seconds);
    window.harness.drop_at(to);
    window.settle();
}

#[track_caller]
fn assert_near(actual: f64, expected: f64) {
    assert!(
        (actual - expected).abs() < 0.04,
        "{actual} is not {expected}"
    );
}

#[test]
fn a_drag_of_an_edge_shows_at_once_and_is_one_step_to_undo() {
    let mut window = with_chain();
    let built = window.bars();
    let view = window.state().playback.window;
    let to = pull(&mut window, "End of demo_wave", -0.5);
    assert_near(window.bars()[1].start, built[1].start - 0.5);
    assert_eq!(window.state().playback.window, view);
    window.harness.drop_at(to);
    window.settle();
    assert!(window.state().playback.window[1] < view[1]);

    window.ctrl(Key::Z);
    assert_eq!(window.bars(), built);
}

#[test]
fn escape_gives_up_a_drag_and_keeps_what_there_was_to_redo() {
    let mut window = with_chain();
    window.ctrl(Key::Z);
    let built = window.bars();
    let to = pull(&mut window, "Start of demo_wave", 0.5);
    assert_near(window.bars()[0].start, 0.5);
    window.key(Key::Escape);
    window.harness.drop_at(to);
    window.settle();
    assert_eq!(window.bars(), built);
    window.key_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(window.bars().len(), 2);
}

#[test]
fn an_edge_snaps_to_the_playhead_unless_ctrl_is_held() {
    let mut window = with_chain();
    let end = window.bars()[1].start;
    window.apply(Action::Scrub(0.81));
    window.apply(Action::EndScrub);
    let to = pull(&mut window, "End of demo_wave", 0.82 - end);
    assert!((window.bars()[1].start - 0.81).abs() < 1e-4);

    window
        .harness
        .event(Event::ModifiersChanged(Modifiers::COMMAND));
    window.harness.hover_at(to);
    window.settle();
    assert!((window.bars()[1].start - 0.82).abs() < 1e-3);
}

#[test]
fn the_blend_is_dragged_and_the_speed_is_typed() {
    let mut window = with_chain();
    let length = window.bars()[1].start;
    drag(&mut window, "Blend of demo_wave", 0.4);
    let editor = window.state().editing.editor().unwrap();
    assert_near(editor.compiled.schedule.bars[0].clips[0].fade, 0.6);

    window.fill_in(Role::SpinButton, "Speed", "2");
    window.key(Key::Enter);
    assert_near(window.bars()[1].start, length / 2.0);
}

#[test]
fn an_item_is_deleted_with_or_without_its_gap_by_key_or_from_its_menu() {
    let mut window = with_chain();
    let built = window.bars();
    window.button("Item demo_wave");
    window.key(Key::Delete);
    assert_eq!(window.bars(), built[1..]);

    window
        .harness
        .get_by_label("Item demo_walk_lp")
        .click_secondary();
    window.settle();
    window
        .harness
        .get_by_label_contains("Close the gap before it")
        .click();
    window.settle();
    assert_eq!(window.bars()[0].start, 0.0);

    window.ctrl(Key::Z);
    window.ctrl(Key::Z);
    window.button("Item demo_wave");
    window.key(Key::Backspace);
    assert_eq!(window.bars().len(), 1);
    assert_eq!(window.bars()[0].start, 0.0);
}

#[test]
fn a_short_sequence_on_a_long_timeline_opens_zoomed_to_its_content() {
    let mut window = Window::with_archive();
    let text = r#"<History EndTime="101"><Item Time="0" FragmentID="demo_wave"/></History>"#;
    window.drop_new_file("short.xml", text);
    let playback = &window.state().playback;
    assert_eq!(playback.timing.duration, 101.0);
    let [left, right] = playback.window;
    assert!((2.0..5.0).contains(&(right - left)));
    assert!((left..=right).contains(&playback.time));
}

#[test]
fn the_view_does_not_follow_the_playhead_from_under_a_dragged_clip() {
    let mut window = with_chain();
    window.apply(Action::ZoomTime {
        factor: 8.0,
        about: 0.0,
    });
    let view = window.state().playback.window;
    let row = window.point(Role::ListItem, "demo_idle", 0.4);
    let lane = window.rect("Upper lane").center();
    window.harness.hover_at(row);
    window.harness.drag_at(row);
    window.harness.hover_at(row.lerp(lane, 0.1));
    window.harness.hover_at(lane);
    window.key(Key::Space);
    window.step_until(|window| window.state().playback.time > view[1] + 2.0);
    assert_eq!(window.state().playback.window, view);

    window.harness.hover_at(row);
    window.step_until(|window| window.state().playback.window != view);
    let playback = &window.state().playback;
    assert!((playback.window[0]..=playback.window[1]).contains(&playback.time));
}
