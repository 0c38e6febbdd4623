//! Building a sequence on the timeline.

use std::sync::mpsc::channel;

use egui::{Key, Modifiers, Role, vec2};
use ganiview::internals::window::TaskKind;

use crate::support::window::{Bar, Window};

#[test]
fn a_sequence_is_built_saved_and_reopened() {
    let mut window = Window::with_archive();
    window.drag(
        window.point(Role::ListItem, "demo_walk_lp", 0.3),
        window.point(Role::Canvas, "Spare lane", 0.5),
    );
    window.drag(
        window.point(Role::ListItem, "demo_wave", 0.3),
        window.point(Role::Canvas, "Upper lane", 0.25),
    );
    let built = window.bars();
    let walk = Bar {
        label: "demo_walk_lp".into(),
        lane: 0,
        start: 0.0,
    };
    assert_eq!(built[0], walk);
    assert_eq!(built[1].lane, 1);
    assert!(built[1].start > 0.3);

    window.drag(
        window.point(Role::Button, "Item demo_wave", 0.1),
        window.point(Role::Canvas, "Upper lane", 0.7),
    );
    assert!(window.bars()[1].start > built[1].start);
    window.ctrl(Key::Z);
    assert_eq!(window.bars(), built);

    window.ctrl(Key::W);
    window.button("Save it");
    window.button("Save here");
    assert!(window.state().editing.editor().is_none());
    assert!(window.state().library().archives().is_empty());

    window.drop_file(window.scratch.join("out/sequence.xml"));
    assert_eq!(window.bars(), built);
    let editor = window.state().editing.editor().unwrap();
    assert_eq!(editor.compiled.schedule.playing_at(2.0).len(), 2);
}

#[test]
fn each_drag_of_a_value_is_a_step_to_undo() {
    let mut window = Window::with_archive();
    window.key(Key::A);
    let mut starts = vec![window.bars()[0].start];
    for _ in 0..2 {
        let centre = window.point(Role::SpinButton, "Time", 0.5);
        window.drag(centre, centre + vec2(40.0, 0.0));
        starts.push(window.bars()[0].start);
    }
    assert!(starts[0] < starts[1] && starts[1] < starts[2]);
    for earlier in [starts[1], starts[0]] {
        window.ctrl(Key::Z);
        assert_eq!(window.bars()[0].start, earlier);
    }
}

#[test]
fn a_slow_edit_shows_in_the_status_bar_and_a_save_does_not_leave_it_out() {
    let mut window = Window::with_archive();
    window.key(Key::A);
    window.ctrl(Key::S);
    window.button("Save here");
    window.ctrl(Key::A);

    // This stands for an edit of thousands of clips, behind which the next one has to wait.
    let (release, released) = channel::<()>();
    window.state_mut().tasks.spawn(TaskKind::Edit, move |_, _| {
        released.recv().ok();
    });
    window.harness.key_press(Key::A);
    window.step_until(|window| window.has_label("Building the sequence"));
    assert_eq!(window.bars().len(), 1);
    assert!(window.has_label("Sequence •"));

    window
        .harness
        .key_press_modifiers(Modifiers::COMMAND, Key::S);
    window.step_until(|window| !window.state().editing.is_modified());
    assert!(
        window
            .scratch
            .text("out/sequence.xml")
            .contains("demo_wave")
    );
    drop(release);
    window.settle();
    assert_eq!(window.bars().len(), 7);
}
