//! Writing notes and stars, loading notes files, and finding clips by them.

use std::fs;

use egui::{Event, Key};
use egui_kittest::kittest::Queryable;
use ganiview::internals::window::{Action, Settings};

use crate::support::files::Scratch;
use crate::support::window::{ARCHIVE, Window};

/// A window on `mine.mtar` that keeps the user's data in `home`.
fn window_in(home: &Scratch) -> Window {
    let mut settings = Settings::default();
    settings.folders.data = Some(home.join("data"));
    let mut window = Window::with_settings(Scratch::new(), settings);
    window.drop_new_file("mine.mtar", ARCHIVE);
    window
}

/// The names of the clips that a search for `text` lists.
fn found(window: &mut Window, text: &str) -> Vec<String> {
    window.apply(Action::Search(text.into()));
    let library = window.state().library();
    let clips = window.state().browser.shown.clips();
    clips
        .map(|id| library.name(library.entry(id).unwrap()).into())
        .collect()
}

fn write_note(window: &mut Window, clip: &str, note: &str) {
    window.play(clip);
    window.key(Key::N);
    window.type_text(note);
    window.key(Key::Enter);
}

#[test]
fn a_note_and_a_star_are_searched_and_reach_other_windows() {
    let home = Scratch::new();
    let mut first = window_in(&home);
    let mut second = window_in(&home);
    write_note(&mut first, "demo_wave", "Greets a friend");
    first.key(Key::B);
    assert_eq!(found(&mut first, "FRIEND is:starred"), ["demo_wave"]);

    assert!(found(&mut second, "friend").is_empty());
    second.harness.event(Event::WindowFocused(true));
    second.settle();
    assert_eq!(second.state().browser.shown.matching.len(), 1);

    let mut later = window_in(&home);
    later.ctrl(Key::W);
    later.drop_new_file("copy.mtar", ARCHIVE);
    later.button("Filters");
    later.button("Starred");
    assert_eq!(later.state().browser.shown.matching.len(), 1);
    later.play("demo_wave");
    later.button("Star the clip");
    assert!(later.state().browser.shown.matching.is_empty());
}

#[test]
fn exported_notes_load_again_before_or_after_their_archive() {
    let mut window = Window::with_archive();
    write_note(&mut window, "demo_idle", "waits");
    window.button("File");
    window
        .harness
        .get_by_label_contains("archive's notes")
        .click();
    window.settle();
    window.button("Save here");
    let path = window.scratch.join("out/mine.txt");
    let text = fs::read_to_string(&path).unwrap();
    assert!(text.ends_with(" -- waits\r\n"), "{text}");

    let mut after = Window::with_archive();
    after.drop_file(path.clone());
    assert_eq!(found(&mut after, "waits"), ["demo_idle"]);
    after.play("demo_idle");
    assert!(after.has_exact_label("waits"));

    let mut before = Window::new();
    before.drop_file(path);
    assert_eq!(before.state().messages.problems().len(), 1);
    before.drop_new_file("renamed.mtar", ARCHIVE);
    before.drop_new_file("other.mtar", ARCHIVE);
    assert_eq!(found(&mut before, "waits in:renamed"), ["demo_idle"]);
    assert!(found(&mut before, "waits in:other").is_empty());
    assert!(before.state().messages.problems().is_empty());
}

#[test]
fn the_list_sorts_by_number_and_the_inspector_gives_the_stance() {
    let mut window = Window::with_archive();
    window.button("Sort by MtarTool's number");
    let library = window.state().library();
    let clips = window.state().browser.shown.clips();
    let numbers = clips.filter_map(|id| library.entry(id)?.number);
    assert_eq!(numbers.collect::<Vec<_>>(), [0, 1, 2, 3, 4, 5]);

    assert!(window.has_exact_label("standing"));
    window.button("Filters");
    window.button("Crouching");
    assert!(window.state().browser.shown.matching.is_empty());
}

#[test]
fn notes_can_be_dropped_on_another_archive_once_theirs_is_closed() {
    let mut window = Window::with_archive();
    window.drop_new_file("list.txt", b"0-5: moves");
    let archive = window.state().library().archives()[0].id;
    window.apply(Action::CloseArchive(archive));
    window.drop_new_file("right.mtar", ARCHIVE);
    assert!(found(&mut window, "moves").is_empty());
    assert!(window.state().messages.problems().is_empty());

    window.drop_file(window.scratch.join("list.txt"));
    assert_eq!(found(&mut window, "moves").len(), 6);
}
