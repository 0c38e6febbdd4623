//! Comparing two open archives.

use egui::Key;
use ganiview::internals::fixtures::fox::fpk;
use ganiview::internals::window::Dialog;

use crate::support::window::{ARCHIVE, Window};

#[test]
fn a_comparison_starts_from_the_two_latest_archives() {
    let mut window = Window::with_archive();
    window.ctrl(Key::K);
    assert!(window.has_label("Open both archives first"));
    window.button("Close");
    window.drop_new_file("other.mtar", ARCHIVE);
    window.ctrl(Key::K);
    assert!(!window.has_label("Open both archives first") && !window.has_label("Comparing"));
}

#[test]
fn an_archive_is_compared_with_its_namesake_in_another_file() {
    let mut window = Window::new();
    window.drop_new_file("original/Pipe.mtar", ARCHIVE);
    window.drop_new_file("unrelated.mtar", ARCHIVE);
    let copies = fpk(&[
        ("/Assets/first/Pipe.mtar", &[ARCHIVE, &[0; 16]].concat()),
        ("/Assets/second/Pipe.mtar", &[ARCHIVE, &[0; 32]].concat()),
    ]);
    window.drop_new_file("mod.fpk", &copies);
    window.ctrl(Key::K);

    let open = window.state().library().archives();
    assert_eq!(open.len(), 4);
    let Some(Dialog::Compare { archives, .. }) = &window.state().dialogs.open else {
        panic!("the comparison is not shown");
    };
    assert_eq!(archives.original, Some(open[0].id));
    assert_eq!(archives.changed, Some(open[3].id));
}
