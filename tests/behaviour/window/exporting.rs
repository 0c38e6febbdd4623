//! The export dialog.

use egui::{Key, Modifiers, Role};
use egui_kittest::kittest::Queryable;
use ganiview::internals::window::{Action, Dialog, Format, RootMode};

use crate::support::window::Window;

#[test]
fn drop_select_scrub_and_export() {
    let mut window = Window::with_archive();
    assert_eq!(window.state().library().archives()[0].name, "mine");
    assert_eq!(window.title(), "demo_walk_ed");

    window.play("demo_idle");
    window.click_with(Modifiers::COMMAND, Role::ListItem, "demo_wave");
    window.key(Key::Space);
    window.drag(
        window.point(Role::Canvas, "Ruler", 0.1),
        window.point(Role::Canvas, "Ruler", 0.5),
    );
    assert_eq!(window.title(), "demo_idle");
    assert!((window.state().playback.frame() - 120.0).abs() < 1.0);

    window.ctrl(Key::E);
    window.button("Export");
    assert!(window.has_exact_label("Wrote 2 files."));
    assert!(window.scratch.join("out/demo_idle.glb").is_file());
    assert!(window.scratch.join("out/demo_wave.glb").is_file());
}

#[test]
fn the_export_dialog_starts_from_the_view_and_offers_only_what_can_work() {
    let mut window = Window::with_archive();
    window.apply(Action::Root(RootMode::InPlace));
    window.ctrl(Key::A);
    window.ctrl(Key::E);
    window.button("mtar");
    window.button("Export");
    assert_eq!(window.scratch.join("out").read_dir().unwrap().count(), 1);
    window.button("Close");

    window.key(Key::A);
    window.ctrl(Key::E);
    let Some(Dialog::Export(form)) = &window.state().dialogs.open else {
        panic!("the export dialog is not open");
    };
    assert_eq!(form.options.format, Format::Glb);
    assert_eq!(form.options.root, RootMode::InPlace);
    let mtar = window.harness.query_by_role_and_label(Role::Button, "mtar");
    assert!(mtar.is_none());
}

#[test]
fn the_first_export_is_for_blender_and_a_chosen_preset_is_remembered() {
    let mut window = Window::with_archive();
    let folder = window.state_mut().settings.export_folder.take();
    window.ctrl(Key::E);
    assert!(window.has_label("60 fps, metres, bones along limbs, rest pose on the floor"));
    assert!(!window.has_exact_label("Bones along limbs"));
    window.button("Close");

    window.state_mut().settings.export_folder = folder;
    window.ctrl(Key::E);
    window.button("Unreal");
    window.button("Export");
    assert!(window.scratch.join("out/demo_walk_ed.fbx").is_file());
    window.button("Close");

    window.ctrl(Key::E);
    assert!(window.has_label("30 fps, true size, bones along limbs"));
    window.click_with(Modifiers::NONE, Role::DisclosureTriangle, "Details");
    assert!(window.has_exact_label("Bones along limbs"));
}
