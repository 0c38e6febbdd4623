//! Browsing a project's setup in the Database tab, and writing a sequence on it.

use egui::{Key, Modifiers, Role};
use ganiview::internals::fixtures::mannequin::{FOLDER, write_project};
use ganiview::internals::window::Action;

use crate::support::window::Window;

/// A window that shows the Database tab of the project, with the demo's clips open.
fn with_project() -> Window {
    let mut window = Window::with_archive();
    assert!(!window.has_label("Database tab"));
    let preview = write_project(&window.scratch.join(""));
    window.drop_file(preview);
    window.ctrl(Key::Num4);
    window
}

fn click_row(window: &mut Window, label: &str) {
    window.click_with(Modifiers::NONE, Role::ListItem, label);
}

fn title(window: &Window) -> &str {
    &window.state().viewer.preview.as_ref().unwrap().title
}

fn tags_at(window: &Window, time: f64) -> Vec<String> {
    let editor = window.state().editing.editor().unwrap();
    editor.compiled.schedule.tags_at(time).to_vec()
}

#[test]
fn a_click_previews_a_fragment_and_leaves_the_sequence_alone() {
    let mut window = with_project();
    click_row(&mut window, "FragmentID Move");
    assert_eq!(title(&window), "Move (slow), option 1");
    assert!(window.has_label("Transition Move (slow) to Idle"));
    click_row(&mut window, "Fragment Move (fast)");
    let preview = window.state().viewer.preview.as_ref().unwrap();
    assert!(preview.remark.as_ref().unwrap().contains("no_such_clip"));
    window.key(Key::ArrowUp);
    assert_eq!(title(&window), "Idle");
    assert!(!window.state().editing.is_modified());

    window.button("1 with missing clips");
    assert!(window.has_label("FragmentID Move") && !window.has_label("FragmentID Idle"));
}

#[test]
fn a_sequence_is_written_from_nothing_and_saved_as_one_file() {
    let mut window = with_project();
    click_row(&mut window, "FragmentID Move");
    window.button("Add to sequence");
    assert_eq!(tags_at(&window, 0.0), ["slow"]);
    window.drag(
        window.point(Role::ListItem, "FragmentID Idle", 0.3),
        window.point(Role::Canvas, "Body lane", 0.9),
    );
    let built = window.bars();
    assert_eq!(built[1].label, "Idle");
    assert!(built[1].start > 1.0);

    window.ctrl(Key::S);
    window.button("Save here");
    let folder = window.scratch.join(&format!("{FOLDER}/FragmentSequences"));
    assert_eq!(folder.read_dir().unwrap().count(), 1);

    window.ctrl(Key::N);
    assert!(window.bars().is_empty() && window.has_label("FragmentID Move"));
    window.drop_file(folder.join("sequence.xml"));
    assert_eq!(window.bars(), built);
}

#[test]
fn tags_and_parameters_are_set_at_the_playhead_and_undone() {
    let mut window = with_project();
    window.key(Key::Home);
    window.apply(Action::Scrub(1.0));
    window.apply(Action::EndScrub);
    window.button("Set tags…");
    window.button("slow");
    window.key(Key::Escape);
    assert!(tags_at(&window, 0.9).is_empty());
    assert_eq!(tags_at(&window, 1.0), ["slow"]);
    window.button("fast");
    assert_eq!(tags_at(&window, 1.0), ["fast"]);

    window.button("Add a parameter");
    window.button("TravelAngle");
    window.click_with(Modifiers::NONE, Role::SpinButton, "TravelAngle on its lane");
    window.type_text("90");
    window.key(Key::Enter);
    let angle = |window: &Window| {
        let editor = window.state().editing.editor().unwrap();
        let (_, value) = editor.compiled.schedule.parameters_at(1.0).next()?;
        Some(value[3])
    };
    assert!((angle(&window).unwrap() - std::f32::consts::FRAC_PI_2).abs() < 1e-5);
    window.ctrl(Key::Z);
    assert_eq!(angle(&window), Some(0.0));
    window.ctrl(Key::Z);
    assert_eq!(angle(&window), None);
}

#[test]
fn an_edit_of_the_setup_is_asked_about_and_then_saved_in_a_copy() {
    let mut window = with_project();
    window.play("demo_wave");
    window.key(Key::A);
    assert!(window.has_label("Change a copy of the setup?"));
    window.button("Cancel");
    assert!(window.bars().is_empty());

    window.key(Key::A);
    window.button("Use a copy");
    assert_eq!(window.bars()[0].label, "demo_wave");
    window.ctrl(Key::S);
    window.button("Save here");
    let copy = format!("{FOLDER}/FragmentSequences/sequence.xml");
    assert!(window.scratch.text(&copy).contains("<demo_wave>"));
}

#[test]
fn a_new_sequence_that_is_saved_on_the_way_to_another_setup_goes_along() {
    let mut window = with_project();
    click_row(&mut window, "FragmentID Idle");
    window.button("Add to sequence");
    window.click_with(Modifiers::NONE, Role::ComboBox, "Setup");
    window.button("Another");
    window.button("Save it");
    window.button("Save here");
    let editor = window.state().editing.editor().unwrap();
    let playing = editor.compiled.schedule.playing_at(0.5);
    assert_eq!(playing[0].clip, "demo_wave");
}
