//! Where an added item lands, and how long the sequence then is.

use egui::{Key, Role};
use ganiview::internals::fixtures::blending;
use ganiview::internals::window::Action;

use crate::support::project::{write, write_project};
use crate::support::window::Window;

fn duration(window: &Window) -> f32 {
    window.state().playback.timing.duration
}

fn type_in(window: &mut Window, field: &str, text: &str) {
    window.fill_in(Role::SpinButton, field, text);
    window.key(Key::Enter);
}

/// Adds the clip of that name in the archive of `character`, and returns who plays it.
fn add(window: &mut Window, character: &str, clip: &str) -> String {
    let library = window.state().library().clone();
    let mut archives = library.archives().iter();
    let archive = archives.find(|archive| archive.name == character).unwrap();
    let entry = archive
        .clips
        .iter()
        .find(|entry| library.name(entry) == clip);
    window.apply(Action::Play(entry.unwrap().id));
    window.key(Key::A);
    if window.has_label("Use a copy") {
        window.button("Use a copy");
    }
    let editor = window.state().editing.editor().unwrap();
    let schedule = &editor.compiled.schedule;
    let bar = schedule.bar_of(editor.selected.unwrap()).unwrap();
    let playing = schedule.playing_at(bar.start + 0.01);
    let lane = &schedule.lanes[bar.scope].name;
    let own = playing.iter().find(|each| each.scope == lane);
    own.unwrap().character.into()
}

#[test]
fn an_added_clip_goes_to_a_character_that_it_suits_and_that_is_shown() {
    let mut window = Window::new();
    let root = window.scratch.join("game");
    write_project(&root);
    window.drop_file(root);
    window.ctrl(Key::N);
    assert_eq!(add(&mut window, "hero", "move"), "Hero");
    assert_eq!(add(&mut window, "dog", "move"), "Dog");

    window.button("Show Arms");
    window.button("Hide Hero");
    assert_eq!(add(&mut window, "hero", "move"), "Arms");
}

#[test]
fn a_sequence_plays_for_as_long_as_its_export_lasts() {
    let mut window = Window::with_archive();
    window.play("demo_wave");
    let wave = duration(&window);
    window.key(Key::A);
    assert!((duration(&window) - wave).abs() < 1e-3);
    // There is still room to drop a clip after it.
    assert!(window.state().playback.window[1] > wave + 0.9);

    type_in(&mut window, "Ends at", "7");
    assert_eq!(duration(&window), 7.0);
    window.ctrl(Key::E);
    window.button("Export");
    window.button("Close");
    window.drop_file(window.scratch.join("out/untitled.glb"));
    window.play("untitled");
    assert!((duration(&window) - 7.0).abs() < 1e-3);
}

#[test]
fn a_last_blend_space_gets_a_length_and_a_speed() {
    let mut window = Window::new();
    let root = window.scratch.join("game");
    for (name, content) in blending::project() {
        write(&root, name, content);
    }
    window.drop_file(root);
    window.click_at(window.point(Role::ListItem, "FragmentID Move", 0.3));
    window.button("Add to sequence");
    assert!((duration(&window) - 1.0).abs() < 1e-3);
    assert!(window.has_label("TravelSpeed is not set"));

    type_in(&mut window, "Length", "0.4");
    assert!((duration(&window) - 0.4).abs() < 1e-3);
    assert!(window.has_label("It plays 0.40 s of its 1.00 s loop."));

    window.key(Key::Home);
    window.button("Add a parameter");
    window.button("TravelSpeed");
    let editor = window.state().editing.editor().unwrap();
    let (_, value) = editor.compiled.schedule.parameters_at(0.0).next().unwrap();
    assert_eq!(value[3], 3.0);
}
