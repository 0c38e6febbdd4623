//! Choosing what clips play on, adding parts to a body, and remembering both.

use std::path::PathBuf;

use egui::{Key, Modifiers, Role};
use ganiview::internals::fixtures::fox::{fmdl, fpk, qar};
use ganiview::internals::human_model;
use ganiview::internals::window::{Action, Settings};
use glam::Vec3;

use crate::support::files::Scratch;
use crate::support::window::{ARCHIVE, Window};

fn head() -> Vec<u8> {
    fmdl(&[
        ("SKL_004_HEAD".into(), -1, Vec3::ZERO),
        ("crown".into(), 0, Vec3::Y * 0.2),
    ])
}

/// Writes a game with one archive, two bodies and a head, and returns its folder.
fn game(scratch: &Scratch) -> PathBuf {
    let package = fpk(&[
        ("/Assets/motion/clips.mtar", ARCHIVE),
        ("/Assets/chara/adult.fmdl", &human_model(1.0)),
        ("/Assets/chara/child.fmdl", &human_model(0.6)),
        ("/Assets/chara/face.fmdl", &head()),
    ]);
    scratch.write(
        "game/master/chunk0.dat",
        qar(&[("/Assets/all.fpk", &package)]),
    );
    scratch.join("game")
}

/// A window that keeps the user's data in `home`.
fn window_in(home: &Scratch) -> Window {
    let mut settings = Settings::default();
    settings.folders.data = Some(home.join("data"));
    Window::with_settings(Scratch::new(), settings)
}

/// The names of the models that the viewport shows.
fn models(window: &Window) -> Vec<String> {
    let preview = window.state().viewer.preview.as_ref().unwrap();
    let models = preview.resolved.character.models.iter();
    models.map(|model| model.name()).collect()
}

#[test]
fn a_body_and_a_head_are_picked_and_remembered() {
    let home = Scratch::new();
    let game = game(&home);
    let mut window = window_in(&home);
    window.drop_file(game.clone());
    assert_eq!(models(&window), ["adult.fmdl"]);

    window.click_with(Modifiers::NONE, Role::ComboBox, "Plays on");
    window.type_text("chi");
    assert!(!window.has_exact_label("adult.fmdl"));
    window.key(Key::Enter);
    assert_eq!(models(&window), ["child.fmdl"]);

    assert!(window.has_label("This body has no head"));
    window.button("Add a part…");
    window.play("face.fmdl");
    window.key(Key::Escape);
    assert!(window.state().picker.is_none());
    assert!(!window.has_label("This body has no head"));

    let mut next = window_in(&home);
    next.drop_file(game);
    assert_eq!(models(&next), ["child.fmdl", "face.fmdl"]);
    next.button("Remove face.fmdl");
    assert_eq!(models(&next), ["child.fmdl"]);
}

#[test]
fn a_picked_model_that_is_not_open_is_mentioned() {
    let home = Scratch::new();
    let game = game(&home);
    let mut window = window_in(&home);
    window.drop_file(game.clone());
    window.drop_file(home.write("elsewhere/mine.fmdl", human_model(1.0)));
    window.click_with(Modifiers::NONE, Role::ComboBox, "Plays on");
    window.type_text("mine");
    window.key(Key::Enter);
    assert!(!window.has_label("that you picked is not open"));

    let mut next = window_in(&home);
    next.drop_file(game);
    assert!(next.has_label("that you picked is not open"));
}

#[test]
fn a_dropped_head_is_added_to_the_archive_that_plays_and_to_no_other() {
    let mut window = Window::with_archive();
    window.drop_new_file("models/adult.fmdl", human_model(1.0));
    window.drop_new_file("models/face.fmdl", head());
    assert_eq!(models(&window), ["adult.fmdl", "face.fmdl"]);
    window.drop_new_file("other.mtar", ARCHIVE);
    assert_eq!(models(&window), ["adult.fmdl"]);
}

#[test]
fn a_head_that_comes_with_an_archive_is_added_to_that() {
    let mut window = Window::with_archive();
    let paths = vec![
        window.scratch.write("models/face.fmdl", head()),
        window.scratch.write("models/adult.fmdl", human_model(1.0)),
        window.scratch.write("other.mtar", ARCHIVE),
    ];
    window.apply(Action::Open(paths));
    assert_eq!(models(&window), ["adult.fmdl", "face.fmdl"]);
    let library = window.state().library();
    assert!(
        library
            .preference(library.archives()[0].id)
            .parts
            .is_empty()
    );
}

#[test]
fn the_body_that_a_sequence_was_saved_on_is_not_taken_by_other_archives() {
    let mut window = Window::new();
    let walks = window.scratch.write("first/walks.mtar", ARCHIVE);
    let tall = window.scratch.write("bodies/tall.fmdl", human_model(1.02));
    window
        .scratch
        .write("first/demo_own.fmdl", human_model(1.0));
    window
        .scratch
        .write("second/demo_own.fmdl", human_model(1.0));
    window.apply(Action::Open(vec![walks, tall]));
    window.key(Key::A);
    window.ctrl(Key::W);
    window.button("Save it");
    window.button("Save here");

    window.drop_file(window.scratch.join("out/sequence.xml"));
    assert_eq!(models(&window), ["tall.fmdl"]);
    window.drop_new_file("second/others.mtar", ARCHIVE);
    let other = window.state().library().archives()[1].clips[0].id;
    window.apply(Action::Play(other));
    assert_eq!(models(&window), ["demo_own.fmdl"]);
}
