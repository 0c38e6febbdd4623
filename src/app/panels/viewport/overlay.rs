//! What is painted over the scene and takes no input: labels, and the drop target.

use egui::{Align2, Color32, FontId, Id, LayerId, Order, Painter, Rect, StrokeKind, Ui, vec2};

use super::projection::Projection;
use crate::app::panels::context::Cx;
use crate::app::theme;
use crate::render::DrawList;

const LABEL_OFFSET: egui::Vec2 = vec2(8.0, -8.0);
const LABEL_HEIGHT: f32 = 14.0;

/// Writes the names of motion points and locations beside them.
pub fn labels(painter: &Painter, cx: &Cx, draw_list: &DrawList, projection: &Projection) {
    let mut written: Vec<Rect> = Vec::new();
    for (point, text) in &draw_list.labels {
        let Some(on_screen) = projection.on_screen(*point) else {
            continue;
        };
        // Points often coincide, so their labels stack.
        let mut position = on_screen + LABEL_OFFSET;
        for other in &written {
            if other.expand(4.0).contains(position) {
                position.y += LABEL_HEIGHT;
            }
        }
        let rect = painter.text(
            position,
            Align2::LEFT_CENTER,
            text,
            theme::small(),
            cx.tones.text,
        );
        written.push(rect);
    }
}

/// Says what dropping the files that are dragged over the window would do. It covers `panels`,
/// unless the clips must be seen to be aimed at.
pub fn drop_target(ui: &Ui, cx: &Cx, panels: Rect) {
    if ui.input(|input| input.raw.hovered_files.is_empty()) {
        return;
    }
    let tones = cx.tones;
    let painter = ui
        .ctx()
        .layer_painter(LayerId::new(Order::Foreground, Id::unique("drop")));
    let mut fill = tones.frame.gamma_multiply(0.8);
    let mut text = String::from("Drop to open");
    if let Some(target) = &cx.drop_target {
        fill = Color32::TRANSPARENT;
        text = format!("Drop to replace {}", cx.state.library().name(target));
    } else if cx.has_clip_for_file {
        fill = Color32::TRANSPARENT;
        text += ", or on a clip to replace that";
    }
    painter.rect(panels, 8.0, fill, (2.0, tones.accent), StrokeKind::Inside);
    let galley = painter.layout_no_wrap(text, FontId::proportional(24.0), tones.text);
    let line = Align2::CENTER_CENTER.anchor_size(panels.center(), galley.size());
    painter.rect_filled(line.expand2(vec2(18.0, 12.0)), 8.0, tones.frame);
    painter.galley(line.min, galley, tones.text);
}
