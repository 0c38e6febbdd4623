//! Finding, comparing and exporting clips in the window.

use super::*;
use crate::anim::RootMode;
use crate::app::state::Dialog;
use crate::export::Format;

fn pinned_title(window: &Window) -> Option<&str> {
    window
        .state()
        .view
        .pinned
        .as_ref()
        .map(|pinned| pinned.title.as_str())
}

#[test]
fn the_pin_moves_to_another_clip_and_comes_off_its_own() {
    let mut window = Window::new();
    window.key(Modifiers::NONE, Key::P);
    window.play("demo_wave");
    window.key(Modifiers::NONE, Key::P);
    assert_eq!(pinned_title(&window), Some("demo_wave"));
    window.key(Modifiers::NONE, Key::P);
    assert_eq!(pinned_title(&window), None);
}

#[test]
fn as_authored_a_pinned_clip_stands_where_it_was_authored() {
    let mut window = Window::new();
    window.key(Modifiers::NONE, Key::P);
    let gap = |window: &Window| {
        let instances = window.state().draw_list_at(0.0, 0).0.instances;
        let first_joint = |instance: usize| {
            let posed = &instances[instance].posed;
            posed.root.matrix() * posed.skin_matrices[0].w_axis
        };
        first_joint(0).distance(first_joint(1))
    };
    assert!(gap(&window) > 0.5);
    window.key(Modifiers::NONE, Key::R);
    assert!(window.state().settings.root == RootMode::Authored && gap(&window) < 1e-5);
}

#[test]
fn the_export_dialog_starts_from_the_view_and_offers_only_what_can_work() {
    let mut window = Window::with_archive();
    window
        .harness
        .state_mut()
        .state
        .apply(Action::Root(RootMode::InPlace));
    window.key(Modifiers::COMMAND, Key::A);
    window.key(Modifiers::COMMAND, Key::E);
    window.button("mtar");
    window.button("Export");
    assert_eq!(
        window
            .scratch
            .path()
            .join("out")
            .read_dir()
            .unwrap()
            .count(),
        1
    );
    window.button("Close");

    window.key(Modifiers::NONE, Key::A);
    window.key(Modifiers::COMMAND, Key::E);
    let Some(Dialog::Export(form)) = &window.state().dialog else {
        panic!("no dialog")
    };
    assert_eq!(
        (form.options.format, form.options.root),
        (Format::Glb, RootMode::InPlace)
    );
    assert!(
        window
            .harness
            .query_by_role_and_label(Role::Button, "mtar")
            .is_none()
    );
}

#[test]
fn a_new_search_replaces_the_old_and_similar_ranks_every_clip() {
    let mut window = Window::new();
    for text in ["wave", "idle", "#2"] {
        window.key(Modifiers::COMMAND, Key::F);
        window.type_text(text);
        assert_eq!(window.state().browser.listing.text, text);
        if text != "wave" {
            window.key(Modifiers::NONE, Key::Enter);
        }
    }
    window.key(Modifiers::NONE, Key::S);
    assert_eq!(window.state().browser.shown.matches, 6);
}

#[test]
fn panels_return_to_the_size_that_they_were_dragged_to() {
    let mut window = Window::new();
    let viewport = |window: &Window| window.harness.get_by_label("Viewport").rect();
    let edge = viewport(&window).left_center() - egui::vec2(1.5, 0.0);
    window.drag(edge, edge + egui::vec2(40.0, 0.0));
    let dragged = viewport(&window);
    assert!((dragged.left() - edge.x - 40.0).abs() < 2.0, "{dragged:?}");
    window.resize([1024.0, 640.0]);
    assert!(viewport(&window).left() < edge.x);
    window.resize([1440.0, 880.0]);
    assert_eq!(viewport(&window), dragged);
}

#[test]
fn a_window_with_no_room_for_the_viewport_carries_on() {
    let mut window = Window::new();
    for size in [[480.0, 600.0], [460.0, 300.0], [300.0, 150.0], [40.0, 40.0]] {
        window.resize(size);
        window.key(Modifiers::NONE, Key::Q);
        window.key(Modifiers::NONE, Key::F);
        window.key(Modifiers::NONE, Key::Q);
    }
    window.resize([1440.0, 880.0]);
    assert!(window.has_label("Viewport") && window.state().view.camera.distance < 10.0);
}

#[test]
fn the_arrow_keys_work_the_disk_tree_while_it_is_shown() {
    let mut window = Window::with_archive();
    window.scratch.write("deeper/other.mtar", DEMO_ARCHIVE);
    window.key(Modifiers::COMMAND, Key::D);
    for key in [
        Key::ArrowDown,
        Key::ArrowDown,
        Key::ArrowRight,
        Key::ArrowDown,
    ] {
        window.key(Modifiers::NONE, key);
    }
    assert_eq!(window.title(), "demo_walk_ed");
    window.key(Modifiers::NONE, Key::Enter);
    assert_eq!(window.state().library.archives()[1].name, "other");
}

#[test]
fn a_refused_file_is_not_recent() {
    let mut window = Window::with_archive();
    window.drop_file(window.scratch.write("cut.mtar", &DEMO_ARCHIVE[..40]));
    window.drop_file(window.scratch.write("letter.doc", "Dear reader"));
    assert_eq!(
        window.state().settings.recent,
        [window.scratch.path().join("mine.mtar")]
    );
}

#[test]
fn archives_of_one_name_are_told_apart_by_their_folders() {
    let mut window = Window::new();
    for name in ["orig/motion/X.mtar", "mod/motion/X.mtar"] {
        window.drop_file(window.scratch.write(name, DEMO_ARCHIVE));
    }
    assert!(window.has_label("orig/motion/X") && window.has_label("mod/motion/X"));
}
