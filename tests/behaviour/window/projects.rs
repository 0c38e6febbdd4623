//! Dropping a CryEngine project, or one of its sequences.

use std::fs;
use std::path::PathBuf;

use egui::Role;

use crate::support::project::{SEQUENCES, write, write_mannequin, write_project};
use crate::support::window::Window;

fn root(window: &Window) -> PathBuf {
    window.scratch.join("game")
}

/// The names of the characters that are not hidden, the main one first.
fn shown(window: &Window) -> Vec<&str> {
    let actors = &window.state().actors;
    let characters = actors.added.characters.all().iter();
    characters
        .filter(|each| !actors.is_hidden(each.id))
        .map(|each| each.name())
        .collect()
}

fn choose(window: &mut Window, list: &str, option: &str) {
    window.click_at(window.point(Role::ComboBox, list, 0.5));
    window.button(option);
}

#[test]
fn a_folder_plays_its_sequence_with_the_fuller_of_two_bodies() {
    let mut window = Window::new();
    write_project(&root(&window));
    window.drop_file(root(&window));
    assert_eq!(
        window.state().shown_editor().unwrap().sequence.name(),
        "patrol"
    );
    assert_eq!(shown(&window), ["Hero", "Dog"]);
    assert!(window.has_exact_label("On Hero") && window.has_exact_label("On Dog"));

    window.button("Show Arms");
    window.button("Hide Dog");
    assert_eq!(shown(&window), ["Hero", "Arms"]);
}

#[test]
fn a_sequence_alone_finds_its_setup_and_offers_its_neighbours() {
    let mut window = Window::new();
    let sequence = write_project(&root(&window));
    let barking = r#"<History><Item Time="0" FragmentID="Bark"/></History>"#;
    write(&root(&window), &format!("{SEQUENCES}/barking.xml"), barking);
    window.drop_file(sequence);
    assert_eq!(shown(&window), ["Hero", "Dog"]);
    assert!(!window.has_label("equally well"));

    choose(&mut window, "Setup", "Stray");
    assert_eq!(shown(&window), ["Stray"]);
    choose(&mut window, "Sequence", "barking");
    assert_eq!(window.bars()[0].label, "Bark");
}

#[test]
fn setups_that_suit_equally_well_are_offered() {
    let mut window = Window::new();
    let sequence = write_project(&root(&window));
    let setups = root(&window).join("Animations/Mannequin/Preview");
    fs::copy(setups.join("Player.xml"), setups.join("Twin.xml")).unwrap();
    window.drop_file(sequence);
    assert!(window.has_label("2 setups suit it equally well"));
}

#[test]
fn a_folder_with_no_sequence_opens_an_empty_one_on_its_setup() {
    let mut window = Window::new();
    fs::remove_file(write_project(&root(&window))).unwrap();
    window.drop_file(root(&window));
    assert_eq!(shown(&window), ["Stray"]);
    choose(&mut window, "Setup", "Player");
    assert_eq!(shown(&window), ["Hero", "Dog"]);
    assert!(window.bars().is_empty());
}

#[test]
fn a_sequence_without_models_shows_its_lanes_and_names_them() {
    let mut window = Window::new();
    let sequence = write_mannequin(&root(&window));
    window.drop_file(sequence);
    assert_eq!(window.bars()[0].label, "Move");
    assert!(window.has_label("lacks the models objects/arms.cdf"));
}
