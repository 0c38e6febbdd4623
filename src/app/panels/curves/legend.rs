//! The gutter beside a strip: its name, and its values at the playhead.

use egui::{Align, FontId, Rect, Ui, vec2};

use super::strip::Strip;
use crate::app::panels::context::Cx;
use crate::app::panels::widgets;
use crate::app::theme;

const LINE_HEIGHT: f32 = 14.0;
const TOP_MARGIN: f32 = 2.0;
/// A value must be nearer to its own name than to the next one.
const COLUMN_GAP: f32 = 19.0;

pub fn draw(ui: &Ui, cx: &Cx, rect: Rect, strip: &Strip) {
    let first_line = Rect::from_min_size(
        rect.min + vec2(0.0, TOP_MARGIN),
        vec2(rect.width(), LINE_HEIGHT),
    );
    widgets::text(
        ui,
        first_line,
        Align::Min,
        &strip.title,
        theme::small(),
        cx.tones.text,
    );

    // The components of a UV curve have long names, which need a whole line to leave room for a
    // value.
    let has_long_names = strip.kind.is_uv();
    let lines_needed = 1 + strip.components.len();
    let has_line_for_each = rect.height() > lines_needed as f32 * LINE_HEIGHT;
    let columns = if (has_long_names && has_line_for_each) || strip.components.len() == 1 {
        1
    } else {
        2
    };
    let shows_values = columns == 1 || !has_long_names;

    let column_width = rect.width() / columns as f32;
    let font = FontId::monospace(10.5);
    for (index, component) in strip.components.iter().enumerate() {
        let column = index % columns;
        let line = 1 + index / columns;
        let corner = first_line.min + vec2(column as f32 * column_width, line as f32 * LINE_HEIGHT);
        let cell = Rect::from_min_size(corner, vec2(column_width - COLUMN_GAP, LINE_HEIGHT));
        let colour = component.colour(cx.tones);
        widgets::text(ui, cell, Align::Min, component.name, font.clone(), colour);
        if shows_values {
            let value = strip.format(component.own.at(cx.state.playback.time));
            widgets::text(ui, cell, Align::Max, &value, font.clone(), colour);
        }
    }
}
