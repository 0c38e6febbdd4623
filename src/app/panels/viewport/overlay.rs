//! What is painted over the scene and takes no input: labels, the axes, and the drop target.

use egui::{Align2, FontId, Id, LayerId, Order, Painter, Rect, StrokeKind, Ui, vec2};
use glam::Vec3;

use super::projection::Projection;
use crate::app::panels::context::Cx;
use crate::app::theme;
use crate::render::{Camera, DrawList};

const LABEL_OFFSET: egui::Vec2 = vec2(8.0, -8.0);
const LABEL_HEIGHT: f32 = 14.0;

// The sizes of the axes in the corner, in points.
const AXES_INSET: f32 = 30.0;
const AXIS_LENGTH: f32 = 15.0;
const AXIS_NAME_DISTANCE: f32 = 22.0;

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

/// Shows in the corner which way the axes of the clip's own space point.
pub fn axes(painter: &Painter, cx: &Cx, camera: &Camera, viewport: Rect) {
    let centre = viewport.left_bottom() + vec2(AXES_INSET, -AXES_INSET);
    let directions = if cx.state.view.z_up {
        [Vec3::X, Vec3::NEG_Z, Vec3::Y]
    } else {
        Vec3::AXES
    };
    let world_to_camera = camera.axes().transpose();
    for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
        let colour = theme::colour(cx.tones.palette.axes[axis]);
        let seen = world_to_camera * directions[axis];
        let direction = vec2(seen.x, -seen.y);
        painter.line_segment([centre, centre + direction * AXIS_LENGTH], (1.5, colour));
        let position = centre + direction * AXIS_NAME_DISTANCE;
        painter.text(
            position,
            Align2::CENTER_CENTER,
            name,
            theme::small(),
            colour,
        );
    }
}

/// Covers the whole window while files are dragged over it.
pub fn drop_target(ui: &Ui, cx: &Cx) {
    if ui.input(|input| input.raw.hovered_files.is_empty()) {
        return;
    }
    let tones = cx.tones;
    let window = ui.ctx().content_rect();
    let painter = ui
        .ctx()
        .layer_painter(LayerId::new(Order::Foreground, Id::unique("drop")));
    let fill = tones.frame.gamma_multiply(0.8);
    painter.rect(
        window.shrink(6.0),
        8.0,
        fill,
        (2.0, tones.accent),
        StrokeKind::Inside,
    );
    let font = FontId::proportional(24.0);
    painter.text(
        window.center(),
        Align2::CENTER_CENTER,
        "Drop to open",
        font,
        tones.text,
    );
}
