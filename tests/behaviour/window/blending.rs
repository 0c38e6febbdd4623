//! Blend spaces and additive clips that play alone.

use egui::{Key, Modifiers, Role};
use ganiview::internals::fixtures::blending;
use ganiview::internals::window::{Action, RootMode, draw_list_at};

use crate::support::files::Scratch;
use crate::support::window::Window;

const PLOT: &str = "Plot of the blend space";

fn playing(clip: &str, project: &Scratch) -> Window {
    for (name, content) in blending::project() {
        project.write(name, content);
    }
    let mut window = Window::new();
    window.drop_file(project.join(blending::CHARACTER));
    window.play(clip);
    window.key(Key::Home);
    window
}

#[test]
fn dragging_the_point_keeps_the_phase_and_the_place_of_the_figure() {
    let project = Scratch::new();
    let mut window = playing("move", &project);
    window.apply(Action::Root(RootMode::Origin));
    window.state_mut().playback.time = 0.25;
    window.state_mut().playback.laps = 4;
    let root = |window: &Window| {
        let playback = &window.state().playback;
        let (draw_list, _) = draw_list_at(window.state(), playback.time, playback.laps);
        draw_list.root
    };
    let before = root(&window);
    assert!(window.has_exact_label("MoveSpeed"));

    let plot = window.rect(PLOT);
    window.drag(plot.center(), plot.left_center());
    let playback = &window.state().playback;
    assert!((playback.timing.duration - 1.0).abs() < 1e-3);
    assert!((playback.time - 0.5).abs() < 1e-3);
    assert!(before.z > 6.0 && root(&window).distance(before) < 1e-3);

    window.play("idle");
    window.play("move");
    assert!((window.state().playback.timing.duration - 1.0).abs() < 1e-3);
}

#[test]
fn an_additive_clip_is_found_by_its_label_and_its_base_can_be_changed() {
    let project = Scratch::new();
    let mut window = playing("walk_add", &project);
    let base = |window: &Window| {
        let state = window.state();
        let id = state.viewer.preview.as_ref().unwrap().resolved.base?;
        state.library().entry(id)?.own_name.clone()
    };
    assert_eq!(base(&window).as_deref(), Some("walk"));
    window.click_with(Modifiers::NONE, Role::ComboBox, "Base clip");
    window.button("The rest pose");
    assert_eq!(base(&window), None);

    window.apply(Action::Search("is:additive".into()));
    assert!(window.has_exact_label("flinch") && !window.has_exact_label("idle"));
}
