//! What is listed and said when a sequence is opened, and brings or lacks its files.

use std::fs;

use egui::Key;
use ganiview::internals::fixtures::mannequin;

use crate::support::project::{write, write_project};
use crate::support::window::{ARCHIVE, Window};

/// How often the list has the clip `turn`, which both bodies of the project can play.
fn turn_count(window: &Window) -> usize {
    let library = window.state().library();
    let names = library.clips().map(|clip| library.name(clip));
    names.filter(|name| name == "turn").count()
}

fn save(window: &mut Window) {
    window.ctrl(Key::S);
    window.button("Save here");
}

/// Closes everything, and drops the file of the sequence.
fn reopen(window: &mut Window) {
    let path = window.state().editing.path().unwrap().to_owned();
    window.ctrl(Key::W);
    window.drop_file(path);
}

#[test]
fn characters_that_share_their_clips_list_them_once() {
    for opens_character_first in [false, true] {
        let mut window = Window::new();
        let root = window.scratch.join("game");
        let sequence = write_project(&root);
        if opens_character_first {
            window.drop_file(root.join("Objects/arms.cdf"));
        }
        window.drop_file(sequence);
        assert_eq!(turn_count(&window), 1);
        assert_eq!(window.state().actors.added.characters.all().len(), 4);
    }
}

#[test]
fn a_saved_chain_comes_back_whole_and_lists_each_clip_once() {
    let mut window = Window::new();
    let root = window.scratch.join("game");
    write_project(&root);
    let turn = fs::read(root.join("Animations/human/turn.caf")).unwrap();
    window.drop_file(write(&root, "Spare/spin.caf", turn));
    window.key(Key::A);
    window.drop_file(root.join("Objects/hero.cdf"));
    window.play("turn");
    window.key(Key::A);
    save(&mut window);
    reopen(&mut window);

    assert_eq!(turn_count(&window), 1);
    assert_eq!(window.state().library().clips().count(), 4);
    let editor = window.state().editing.editor().unwrap();
    let bars = &editor.compiled.schedule.bars;
    assert!(bars.len() == 2 && bars.iter().all(|bar| bar.plays));
}

#[test]
fn a_copy_of_a_setup_is_called_the_sequences_own() {
    let mut window = Window::with_archive();
    window.drop_file(mannequin::write_project(&window.scratch.join("")));
    assert!(!window.has_label("Own copy"));
    window.play("demo_wave");
    window.key(Key::A);
    window.button("Use a copy");
    save(&mut window);
    assert!(window.has_label("Own copy of Hero"));
    reopen(&mut window);
    assert!(window.has_label("Own copy"));
}

#[test]
fn a_sequence_asks_for_a_dictionary_once_unnamed_clips_are_open() {
    // The key of the first clip follows the archive's header.
    const FIRST_KEY: usize = 32;
    let mut window = Window::new();
    let text = r#"<History><Item Time="0" FragmentID="patrol_walk"/></History>"#;
    window.drop_new_file("patrol.xml", text);
    assert!(window.has_label("Drop their archive"));

    let mut archive = ARCHIVE.to_vec();
    archive[FIRST_KEY] ^= 1;
    window.drop_new_file("nameless.mtar", archive);
    assert!(window.has_label("drop a dictionary") && !window.has_label("Drop their archive"));
}
