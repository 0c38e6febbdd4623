//! The lane under a fragment that is previewed alone.

use egui::{Align, Ui};

use super::lane::{label, lane};
use crate::app::panels::axis::Axis;
use crate::app::panels::context::Cx;
use crate::app::panels::widgets;
use crate::app::theme;

pub const HEIGHT: f32 = 22.0;

pub fn draw(ui: &mut Ui, cx: &mut Cx, axis: Axis) {
    let colour = cx.tones.dim;
    let (row, response) = lane(ui, cx, axis, HEIGHT, "Fragment");
    label(ui, row, axis, "one fragment, alone", colour);
    let text = "Drag a fragment here to request it in the sequence";
    widgets::text(
        ui,
        response.rect,
        Align::Center,
        text,
        theme::small(),
        colour,
    );
}
