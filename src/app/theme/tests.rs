//! The contrast of each pair of colours that the panels use, as WCAG 2 measures it.

use std::sync::Arc;

use egui::Rgba;

use super::*;
use crate::fixtures::demo_clip;
use crate::render::{Camera, DrawList, Look, ViewOptions, headless};
use crate::scene::{Actor, CharacterMeshes, Scene};

const LEAST_FOR_TEXT: f32 = 4.5;
const LEAST_FOR_MARKS: f32 = 3.0;

fn luminance(colour: Color32) -> f32 {
    let linear = Rgba::from(colour);
    0.2126 * linear.r() + 0.7152 * linear.g() + 0.0722 * linear.b()
}

fn contrast(first: Color32, second: Color32) -> f32 {
    let ratio = (luminance(first) + 0.05) / (luminance(second) + 0.05);
    ratio.max(ratio.recip())
}

#[track_caller]
fn assert_contrast(least: f32, foregrounds: &[Color32], backgrounds: &[Color32]) {
    for &front in foregrounds {
        for &back in backgrounds {
            let found = contrast(front, back);
            assert!(found >= least, "{front:?} on {back:?} has {found:.2}:1");
        }
    }
}

/// The colours behind the figure.
fn backdrops(palette: Palette) -> [Color32; 3] {
    [palette.sky, palette.horizon, palette.floor].map(colour)
}

#[test]
fn contrast_agrees_with_the_published_figures() {
    assert!((contrast(Color32::BLACK, Color32::WHITE) - 21.0).abs() < 0.01);
    assert!((contrast(Color32::WHITE, Color32::from_gray(0x76)) - 4.54).abs() < 0.01);
}

#[test]
fn text_can_be_read_on_panels_controls_selections_and_the_viewport() {
    for tones in [DARK, LIGHT] {
        let texts = [tones.text, tones.dim, tones.accent, tones.error];
        let plain = [tones.frame, tones.panel, tones.well];
        let lit = [tones.control, tones.hover, tones.wash(0.25)];
        assert_contrast(LEAST_FOR_TEXT, &texts, &plain);
        assert_contrast(LEAST_FOR_TEXT, &texts, &lit);
        assert_contrast(LEAST_FOR_TEXT, &texts, &backdrops(tones.palette));

        let selection = visuals(tones, Visuals::dark()).selection;
        let on_selection = [selection.stroke.color];
        assert_contrast(LEAST_FOR_TEXT, &on_selection, &[selection.bg_fill]);
    }
    assert_contrast(LEAST_FOR_TEXT, &[Color32::BLACK], &[PRIMARY]);
}

#[test]
fn the_labels_of_curves_and_axes_can_be_read() {
    for tones in [DARK, LIGHT] {
        // The letter of an axis in the viewport is in the colour of a well, on that of the axis.
        let behind = [tones.panel, tones.well];
        assert_contrast(LEAST_FOR_TEXT, &tones.palette.axes.map(colour), &behind);
        assert_contrast(LEAST_FOR_TEXT, &tones.extra_curves, &behind);
        assert_contrast(LEAST_FOR_TEXT, &[colour(tones.palette.companion)], &behind);
    }
}

#[test]
fn text_can_be_read_on_bars_and_tags() {
    // These are the tints of a bar under the pointer, and of one that plays nothing.
    const STRONGEST_TINT: f32 = 0.375;
    const IDLE_TINT: f32 = 0.175;
    for tones in [DARK, LIGHT] {
        let palette = tones.palette;
        let tints = [
            palette.accent,
            palette.left,
            palette.right,
            palette.companion,
        ];
        let bars = tints.map(|tint| tones.well.lerp_to_gamma(colour(tint), STRONGEST_TINT));
        assert_contrast(LEAST_FOR_TEXT, &[tones.text], &bars);
        let idle_bar = tones.well.lerp_to_gamma(tones.dim, IDLE_TINT);
        assert_contrast(LEAST_FOR_TEXT, &[tones.dim], &[idle_bar]);
    }
}

#[test]
fn marks_stand_out_in_the_viewport_and_the_panels() {
    for tones in [DARK, LIGHT] {
        let palette = tones.palette;
        let mut marks = palette.axes.map(colour).to_vec();
        marks.extend([palette.body, palette.ink, palette.accent].map(colour));
        marks.extend([palette.left, palette.right, palette.companion].map(colour));
        let panels = [tones.panel, tones.well];
        assert_contrast(LEAST_FOR_MARKS, &marks, &backdrops(palette));
        assert_contrast(LEAST_FOR_MARKS, &marks, &panels);
        assert_contrast(LEAST_FOR_MARKS, &[tones.outline], &panels);
        assert_contrast(LEAST_FOR_MARKS, &[tones.accent], &[tones.wash(0.42)]);
    }
}

#[test]
fn a_lit_grey_figure_stands_out_from_the_sky_and_the_ground() {
    /// A pixel whose green changes by more than this belongs to the figure, and not to its shadow.
    const LEAST_CHANGE: u8 = 55;
    let bound = demo_clip("demo_idle");
    let meshes = CharacterMeshes::new(Vec::new(), false, &bound.figure.skeleton);
    let scene = Scene::of(Actor::new(bound, Arc::new(meshes)));
    for palette in [Palette::DARK, Palette::LIGHT] {
        let options = ViewOptions::new(Look::default(), palette);
        let lists = [
            DrawList::empty(palette),
            DrawList::new(&scene, 0.0, &options),
        ];
        let [empty, shown] = headless::with_renderer(|renderer| {
            lists.map(|list| renderer.picture(&list, &Camera::default(), [200, 200], 1.0))
        })
        .unwrap();

        let mut greys = Vec::new();
        for (behind, &[red, green, blue, _]) in empty.pixels.iter().zip(&shown.pixels) {
            if behind[1].abs_diff(green) > LEAST_CHANGE && red.abs_diff(blue) < 25 {
                greys.push(Color32::from_rgb(red, green, blue));
            }
        }
        assert!(greys.len() > 400, "{}", greys.len());
        greys.sort_by_key(Color32::g);
        let median = greys[greys.len() / 2];
        assert_contrast(LEAST_FOR_MARKS, &[median], &backdrops(palette));
    }
}
