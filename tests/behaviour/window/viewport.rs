//! Selecting bones and pinning clips in the 3D view.

use egui::Key;
use ganiview::internals::window::{BoneIndex, Camera, RootMode, draw_list_at};

use crate::support::window::Window;

const KNEE: BoneIndex = BoneIndex(14);
const ANKLE: BoneIndex = BoneIndex(15);

fn pinned_title(window: &Window) -> Option<&str> {
    Some(&window.state().actors.pinned()?.name)
}

/// How far the pinned figure stands from the one that plays, in metres.
fn gap(window: &Window) -> f32 {
    let (draw_list, _) = draw_list_at(window.state(), 0.0, 0);
    let first_joint = |instance: usize| {
        let posed = &draw_list.instances[instance].posed;
        posed.root.matrix() * posed.skin_matrices[0].w_axis
    };
    first_joint(0).distance(first_joint(1))
}

#[test]
fn clicking_a_bone_plots_its_chain() {
    let mut window = Window::new();
    window.key(Key::Home);
    let (draw_list, camera) = draw_list_at(window.state(), 0.0, window.state().playback.laps);
    let shin = draw_list.bones[KNEE].lerp(draw_list.bones[ANKLE], 0.4);
    let projected = Camera::project(&camera.view_projection(), shin).unwrap();
    let share = [0.5 + projected.x / 2.0, 0.5 - projected.y / 2.0];
    window.click_at(window.rect("Viewport").lerp_inside(share));
    assert!(window.has_exact_label("Plot of IK pole"));
}

#[test]
fn the_pin_moves_to_another_clip_and_comes_off_its_own() {
    let mut window = Window::new();
    window.key(Key::P);
    window.play("demo_wave");
    window.key(Key::P);
    assert_eq!(pinned_title(&window), Some("demo_wave"));
    window.key(Key::P);
    assert_eq!(pinned_title(&window), None);
}

#[test]
fn as_authored_a_pinned_clip_stands_where_it_was_authored() {
    let mut window = Window::new();
    window.key(Key::P);
    assert!(gap(&window) > 0.5);
    window.key(Key::R);
    assert_eq!(window.state().settings.root, RootMode::Authored);
    assert!(gap(&window) < 1e-5);
}

#[test]
fn a_key_or_a_click_on_an_axis_looks_along_it() {
    let mut window = Window::new();
    let is_from = |window: &Window, direction: [f32; 3]| {
        let backward = window.state().view.camera.axes().z_axis;
        backward.abs_diff_eq(direction.into(), 1e-5)
    };
    window.key(Key::Num8);
    assert!(is_from(&window, [0.0, 0.0, 1.0]));
    window.key(Key::Num8);
    assert!(is_from(&window, [0.0, 0.0, -1.0]));
    window.button("Look from +y");
    assert!(is_from(&window, [0.0, 1.0, 0.0]));
    window.key(Key::V);
    assert_eq!(window.state().view.camera.yaw, Camera::default().yaw);
    assert!(!window.state().view.camera.is_flat);
}
