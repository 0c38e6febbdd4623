//! Props and partners in the window.

use egui::{Key, Modifiers, Role};
use ganiview::internals::window::{Action, Camera, draw_list_at};
use glam::Vec3;

use crate::support::files::{STROLL, sample};
use crate::support::glb::json_of;
use crate::support::props::{gun_clip, gun_model};
use crate::support::window::Window;

const WAVE_FRAMES: u32 = 168;

/// A window that plays the wave, with a gun and its clip open.
fn with_gun() -> Window {
    let mut window = Window::with_archive();
    window.drop_new_file("gun.fmdl", gun_model());
    window.drop_new_file("gun_wave.gani", gun_clip(WAVE_FRAMES));
    play(&mut window, "demo_wave");
    window
}

fn play(window: &mut Window, name: &str) {
    let library = window.state().library().clone();
    let entry = library.clips().find(|entry| library.name(entry) == name);
    window.apply(Action::Play(entry.unwrap().id));
}

fn click_row(window: &mut Window, label: &str) {
    window.click_with(Modifiers::NONE, Role::ListItem, label);
}

fn added_names(window: &Window) -> Vec<&str> {
    let loaded = window.state().actors.added.loaded.iter();
    loaded.map(|actor| actor.name.as_str()).collect()
}

fn drawn_count(window: &Window) -> usize {
    draw_list_at(window.state(), 0.0, 0).0.instances.len()
}

/// How far the last mesh that is drawn has its root from the main actor's right hand.
fn gap_to_hand(window: &Window) -> f32 {
    let preview = window.state().viewer.preview.as_ref().unwrap();
    let mut bones = preview.bound().figure.skeleton.bones().iter();
    let hand = bones.position(|bone| bone.name == "SKL_023_RHAND").unwrap();
    let (draw_list, _) = draw_list_at(window.state(), 0.3, 0);
    let prop = draw_list.instances.last().unwrap().posed.root.translation;
    draw_list.bones.raw[hand].distance(prop.into())
}

#[test]
fn a_suggested_prop_comes_with_one_click_and_stays_when_the_clip_changes() {
    let mut window = with_gun();
    click_row(&mut window, "Play with gun_wave");
    assert_eq!(added_names(&window), ["gun_wave"]);
    assert!((gap_to_hand(&window) - 0.095).abs() < 0.002);

    play(&mut window, "demo_run_lp");
    assert_eq!(added_names(&window), ["gun"]);
    assert!((gap_to_hand(&window) - 0.154).abs() < 0.002);
    play(&mut window, "demo_wave");
    assert_eq!(added_names(&window), ["gun_wave"]);
}

#[test]
fn a_prop_stays_in_the_hand_in_a_sequence() {
    let mut window = with_gun();
    click_row(&mut window, "Play with gun_wave");
    window.drop_file(STROLL.into());
    assert!(window.state().shown_editor().is_some());
    assert!((gap_to_hand(&window) - 0.154).abs() < 0.002);
}

#[test]
fn a_model_is_picked_hidden_exported_and_removed() {
    let mut window = with_gun();
    window.button("Hold a model…");
    window.type_text("gun");
    window.key(Key::Enter);
    assert_eq!(drawn_count(&window), 2);
    window.button("Hide gun_wave");
    assert_eq!(drawn_count(&window), 1);
    window.button("Show gun_wave");

    window.ctrl(Key::E);
    window.button("Export");
    let gltf = json_of(&window.scratch.read("out/demo_wave.glb"));
    assert_eq!(gltf["meshes"][0]["name"], "gun");
    window.key(Key::Escape);

    window.button("Remove gun_wave");
    assert_eq!(drawn_count(&window), 1);
}

#[test]
fn a_click_selects_the_pinned_actor_which_can_take_the_place_of_the_main_one() {
    let mut window = Window::new();
    play(&mut window, "demo_idle");
    window.key(Key::P);
    play(&mut window, "demo_wave");
    window.key(Key::Home);
    let (draw_list, camera) = draw_list_at(window.state(), 0.0, 0);
    let chest = Vec3::from(draw_list.instances[1].posed.root.translation) + Vec3::Y * 1.25;
    let projected = Camera::project(&camera.view_projection(), chest).unwrap();
    let share = [0.5 + projected.x / 2.0, 0.5 - projected.y / 2.0];
    window.click_at(window.rect("Viewport").lerp_inside(share));
    let actors = &window.state().actors;
    assert_eq!(actors.selected, actors.pinned().unwrap().id);

    window.button("Remove demo_wave");
    assert_eq!(window.title(), "demo_idle");
    assert_eq!(drawn_count(&window), 1);
}

#[test]
#[ignore = "needs GANIVIEW_SAMPLES"]
fn a_real_pair_is_suggested_with_and_without_names() {
    let mut window = Window::new();
    window.drop_file(sample("fox/player2_online.mtar"));
    let mut named = Window::new();
    named.drop_file(sample("fox/player2_online.mtar"));
    named.drop_file(sample("dictionaries/mtar_dictionary.txt"));

    play(&mut named, "snapres_s_massage");
    let partner = named.state().actors.suggestions[0].entry.clone();
    click_row(&mut named, "Play with snapres_s_2_massage");
    assert_eq!(added_names(&named), ["snapres_s_2_massage"]);

    let main = named.state().viewer.current_clip().unwrap();
    window.apply(Action::Play(main));
    assert_eq!(window.state().actors.suggestions[0].entry.id, partner.id);

    play(&mut named, "enemasr_s_eldw_b");
    assert!(added_names(&named).is_empty());
    assert!(named.has_exact_label("Actor No partner for this clip"));
}
