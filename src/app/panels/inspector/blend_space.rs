//! The sliders of a blend space that plays alone, and the examples that they bring in.

use egui::{Align, Rect, Role, Sense, Slider, Ui, vec2};

use super::blend_plot;
use crate::anim::blend_space::{Dimension, Weighting};
use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::labels::dimension_text;
use crate::app::panels::widgets::{self, cut_right, heading};
use crate::app::theme;

const LINE_HEIGHT: f32 = 16.0;
const NUMBER_WIDTH: f32 = 44.0;
/// The list of examples keeps this many lines, so that what is below it stays still in a drag.
const LINES_PER_AXIS: usize = 2;
/// A smaller weight would show as 0%.
const SMALLEST_LISTED: f32 = 0.005;

pub fn draw(ui: &mut Ui, cx: &mut Cx, weighting: &Weighting) {
    heading(ui, "Blend space");
    let mut values = weighting.values.clone();
    blend_plot::draw(ui, weighting, &mut values);
    for (dimension, value) in weighting.space.dimensions.iter().zip(&mut values) {
        slider(ui, cx, dimension, value);
    }
    examples(ui, cx, weighting);
    if values != weighting.values {
        cx.emit(Action::SteerBlendSpace(values));
    }
}

fn slider(ui: &mut Ui, cx: &Cx, dimension: &Dimension, value: &mut f32) {
    let mut line = line(ui);
    let text = dimension_text(dimension, *value);
    let number = cut_right(&mut line, 2.0 * NUMBER_WIDTH);
    let name = &dimension.name;
    widgets::text(ui, line, Align::Min, name, theme::body(), cx.tones.dim);
    widgets::text(ui, number, Align::Max, &text, theme::mono(), cx.tones.text);

    ui.scope(|ui| {
        ui.spacing_mut().slider_width = ui.available_width();
        ui.spacing_mut().slider_rail_height = 4.0;
        ui.spacing_mut().interact_size.y = LINE_HEIGHT;
        let slider = Slider::new(value, dimension.min..=dimension.max)
            .show_value(false)
            .smart_aim(false);
        let response = ui.add(slider);
        widgets::describe(&response, Role::Slider, name);
        if let Some(clicked) = widgets::quick_click(&response, dimension.min..=dimension.max) {
            *value = clicked;
        }
        let parameter = &dimension.parameter;
        response.on_hover_text(format!("In a sequence, the parameter {parameter} sets it."));
    });
}

/// Lists the clips that count, the heaviest first, each over a bar as long as its weight.
fn examples(ui: &mut Ui, cx: &Cx, weighting: &Weighting) {
    let mut clips: Vec<(&str, f32)> = Vec::new();
    for one in &weighting.weights {
        let name = weighting.space.examples[one.example].name.as_str();
        match clips.iter_mut().find(|(listed, _)| *listed == name) {
            Some((_, weight)) => *weight += one.weight,
            None => clips.push((name, one.weight)),
        }
    }
    clips.retain(|(_, weight)| weight.abs() >= SMALLEST_LISTED);
    clips.sort_by(|(_, a), (_, b)| b.total_cmp(a));

    let tones = cx.tones;
    let line_count = LINES_PER_AXIS * weighting.space.dimensions.len();
    for index in 0..line_count.max(clips.len()) {
        let mut line = line(ui);
        let Some(&(name, weight)) = clips.get(index) else {
            continue;
        };
        let bar = line.with_max_x(line.left() + line.width() * weight.clamp(0.0, 1.0));
        ui.painter().rect_filled(bar, 3.0, tones.wash(0.17));
        line = line.shrink2(vec2(4.0, 0.0));
        let number = cut_right(&mut line, NUMBER_WIDTH);
        let percent = format!("{:.0}%", weight * 100.0);
        widgets::name(ui, line, name, theme::mono(), tones.text);
        widgets::text(ui, number, Align::Max, &percent, theme::mono(), tones.dim);
    }
}

fn line(ui: &mut Ui) -> Rect {
    let size = vec2(ui.available_width(), LINE_HEIGHT);
    let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
    rect
}
