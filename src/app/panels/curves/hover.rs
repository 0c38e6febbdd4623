//! The tooltip that reads off a strip's values under the pointer.

use egui::{Grid, PopupAnchor, Response, RichText, TextWrapMode, Tooltip, Ui};

use super::strip::Strip;
use crate::app::panels::context::Cx;

const POINTER_GAP: f32 = 12.0;
const ROW_HEIGHT: f32 = 14.0;
const CELL_SPACING: [f32; 2] = [14.0, 2.0];

/// Shows the values at `time` beside the pointer, which is over `plot`.
pub fn show(plot: &Response, cx: &Cx, strip: &Strip, time: f32) {
    let frame = time * cx.state.playback.timing.rate();
    // A tooltip remembers its size, and a centred strip has a column more.
    let id = plot.id.with(strip.is_centred);
    Tooltip::always_open(plot.ctx.clone(), plot.layer_id, id, PopupAnchor::Pointer)
        .gap(POINTER_GAP)
        .show(|ui| {
            ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
            ui.label(format!("Frame {frame:.1}, {time:.3} s"));
            Grid::new("values")
                .min_col_width(0.0)
                .min_row_height(ROW_HEIGHT)
                .spacing(CELL_SPACING)
                .show(ui, |ui| rows(ui, cx, strip, time));
        });
}

/// Adds a row for each component, with its true value. A centred strip also gets the distance from
/// the middle, which alone has a plus sign, as on the axis.
fn rows(ui: &mut Ui, cx: &Cx, strip: &Strip, time: f32) {
    if strip.is_centred {
        for heading in ["", "value", "from middle"] {
            ui.label(RichText::new(heading).small().color(cx.tones.dim));
        }
        ui.end_row();
    }
    let unit = strip.unit();
    for component in &strip.components {
        let colour = component.colour(cx.tones);
        let value = component.own.at(time);
        ui.label(RichText::new(component.name).monospace().color(colour));
        let text = RichText::new(format!("{}{unit}", with_room_for_sign(value)));
        ui.label(text.monospace().color(colour));
        if strip.is_centred {
            let distance = value - component.offset;
            let text = RichText::new(format!("{distance:+.4}{unit}"));
            ui.label(text.monospace().color(cx.tones.dim));
        }
        ui.end_row();
    }
}

/// Writes `value` so that its digits line up with those of a negative one.
fn with_room_for_sign(value: f64) -> String {
    let sign = if value < 0.0 { '-' } else { ' ' };
    format!("{sign}{:.4}", value.abs())
}
