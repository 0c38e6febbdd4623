use std::sync::Arc;

use super::*;
use crate::anim::{Image, PoseOptions};
use crate::fixtures::{demo_library, entry};

#[test]
fn the_figure_is_drawn_and_moves() {
    let library = demo_library();
    let resolved = library.resolve(&entry(&library, "demo_run_lp")).unwrap();
    let (actor, options) = (
        Actor {
            meshes: Arc::new(CharacterMeshes::new(&library, &resolved).0),
            motion: resolved.bound,
        },
        PoseOptions::default(),
    );
    let draw_list = |time: f32| {
        Shot::new(
            &actor,
            time,
            &options,
            Look {
                path: false,
                ..Look::default()
            },
            Palette::DARK,
        )
        .draw_list()
    };
    let stages = [
        DrawList::empty(Palette::DARK),
        draw_list(0.0),
        draw_list(0.2),
        draw_list(0.0),
    ];
    let [empty, first, later, again] = headless::with_renderer(|renderer| {
        stages.map(|draw_list| renderer.picture(&draw_list, &Camera::default(), [200, 200], 1.0))
    })
    .unwrap();

    let differing = |a: &Image, b: &Image| {
        a.pixels
            .iter()
            .zip(&b.pixels)
            .filter(|(a, b)| a[1].abs_diff(b[1]) > 40)
            .count()
    };
    assert!(differing(&empty, &first) > 1500 && differing(&first, &later) > 500 && first == again);
    // The head is grey and at the top; the limbs below it are coloured.
    let top = first.pixels.iter().find(|pixel| pixel[1] > 150).unwrap();
    assert!(top[0].abs_diff(top[2]) < 25, "{top:?}");
}

#[test]
fn framing_brings_any_scale_into_view() {
    for scale in [0.01, 1.0, 5000.0] {
        let (mut camera, bounds) = (
            Camera::default(),
            Bounds {
                min: Bounds::HUMAN.min * scale,
                max: Bounds::HUMAN.max * scale,
            },
        );
        camera.frame(bounds);
        assert!([bounds.min, bounds.max].iter().all(|corner| {
            Camera::project(&camera.view_projection(), *corner)
                .unwrap()
                .abs()
                .max_element()
                < 1.0
        }));
    }
}

#[test]
fn a_camera_of_no_width_does_not_panic() {
    assert!(
        Camera {
            aspect: 0.0,
            ..Camera::default()
        }
        .view_projection()
        .is_finite()
    );
}
