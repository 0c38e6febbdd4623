mod materials;

use std::sync::Arc;

use glam::Vec3;

use super::*;
use crate::anim::{Image, Motion, Transform};
use crate::fixtures::demo_clip;
use crate::scene::{Actor, Bounds, CharacterMeshes, Scene};

const SIZE: [u32; 2] = [200, 200];

fn runner() -> Actor {
    let bound = demo_clip("demo_run_lp");
    let meshes = CharacterMeshes::new(Vec::new(), false, &bound.figure().skeleton);
    Actor::new(bound, Arc::new(meshes))
}

/// The scene with no guides.
fn draw_list(scene: &Scene, time: f32) -> DrawList {
    let look = Look {
        path: false,
        ..Look::default()
    };
    DrawList::new(scene, time, &ViewOptions::new(look, Palette::DARK))
}

/// How many pixels differ by more than `tolerance` in green.
fn differing(a: &Image, b: &Image, tolerance: u8) -> usize {
    let pairs = a.pixels.iter().zip(&b.pixels);
    pairs
        .filter(|(a, b)| a[1].abs_diff(b[1]) > tolerance)
        .count()
}

#[test]
fn the_figure_is_drawn_and_moves() {
    let scene = Scene::of(runner());
    let lists = [
        DrawList::empty(Palette::DARK),
        draw_list(&scene, 0.0),
        draw_list(&scene, 0.2),
        draw_list(&scene, 0.0),
    ];
    let [empty, first, later, again] = headless::with_renderer(|renderer| {
        lists.map(|list| renderer.picture(&list, &Camera::default(), SIZE, 1.0))
    })
    .unwrap();

    assert!(differing(&empty, &first, 40) > 1500);
    assert!(differing(&first, &later, 40) > 500);
    assert!(first == again);
    // The head is grey and at the top; the limbs below it are coloured.
    let top = first.pixels.iter().find(|pixel| pixel[1] > 150).unwrap();
    assert!(top[0].abs_diff(top[2]) < 25, "{top:?}");
}

/// The runner at `place`, drawn by a camera that follows it.
fn runner_at(renderer: &mut Renderer, place: Vec3) -> Image {
    let mut actor = runner();
    actor.placement = Transform::at(place);
    let list = draw_list(&Scene::of(actor), 0.0);
    let camera = Camera {
        anchor: list.root,
        ..Camera::default()
    };
    renderer.picture(&list, &camera, SIZE, 1.0)
}

#[test]
fn the_ground_and_the_figure_look_the_same_however_far_it_has_travelled() {
    // Each is on a crossing of the grid, and out of sight of the world's axes.
    let near = Vec3::new(50.0, 0.0, 50.0);
    let far_places = [
        Vec3::new(50.0, 40.0, 50.0),
        Vec3::new(50.0, -40.0, 50.0),
        Vec3::new(200_000.0, 0.0, -300_000.0),
    ];
    headless::with_renderer(|renderer| {
        let expected = runner_at(renderer, near);
        for place in far_places {
            let wrong = differing(&runner_at(renderer, place), &expected, 4);
            assert!(wrong < 20, "{wrong} pixels differ at {place}");
        }
    })
    .unwrap();
}

#[test]
fn the_ground_stays_put_under_a_figure_that_climbs_a_little() {
    let mut actor = runner();
    actor.placement = Transform::at(Vec3::Y);
    assert_eq!(draw_list(&Scene::of(actor), 0.0).floor, 0.0);
}

#[test]
fn actors_that_share_a_mesh_keep_their_own_poses() {
    let main = runner();
    let mut both = Scene::of(main.clone());
    both.add(main.beside(&main, true));
    let lists = [draw_list(&Scene::of(main), 0.0), draw_list(&both, 0.0)];
    let [one, two] = headless::with_renderer(|renderer| {
        lists.map(|list| renderer.picture(&list, &Camera::default(), SIZE, 1.0))
    })
    .unwrap();
    let is_figure = |pixel: &&[u8; 4]| pixel[1] > 110;
    let area = |image: &Image| image.pixels.iter().filter(is_figure).count();
    assert!(2 * area(&two) > 3 * area(&one));
}

#[test]
fn framing_brings_any_scale_into_view() {
    for scale in [0.01, 1.0, 5000.0] {
        let bounds = Bounds {
            min: Bounds::HUMAN.min * scale,
            max: Bounds::HUMAN.max * scale,
        };
        let mut camera = Camera::default();
        camera.frame(bounds);
        for corner in [bounds.min, bounds.max] {
            let seen = Camera::project(&camera.view_projection(), corner).unwrap();
            assert!(seen.abs().max_element() < 1.0);
        }
    }
}

#[test]
fn a_camera_of_no_width_does_not_panic() {
    let camera = Camera {
        aspect: 0.0,
        ..Camera::default()
    };
    assert!(camera.view_projection().is_finite());
}

#[test]
fn a_partner_is_of_a_cooler_clay() {
    let mut scene = Scene::of(runner());
    scene.add_partner(runner());
    let instances = draw_list(&scene, 0.0).instances;
    assert_eq!(instances[0].clay_shade, glam::Vec4::ONE);
    assert!(instances[1].clay_shade.x < instances[1].clay_shade.z - 0.2);
}

#[test]
fn with_the_main_actor_hidden_the_next_one_is_followed() {
    let mut hidden = runner();
    hidden.is_hidden = true;
    let mut shown = runner();
    shown.placement = Transform::at(Vec3::X * 5.0);
    let mut scene = Scene::of(hidden);
    scene.add(shown);
    assert_eq!(draw_list(&scene, 0.0).root, Vec3::X * 5.0);
}
