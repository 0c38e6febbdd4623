//! The axes in the corner of the 3D view. A click on one looks along it.

use egui::{Align2, Pos2, Rect, Role, Sense, Ui, Vec2, vec2};
use glam::Vec3;

use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::widgets;
use crate::app::theme;
use crate::render::Camera;

// The sizes, in points.
const INSET: f32 = 42.0;
const LENGTH: f32 = 25.0;
const TIP_RADIUS: f32 = 7.5;
const OPPOSITE_TIP_RADIUS: f32 = 4.5;

const NAMES: [&str; 3] = ["x", "y", "z"];

/// One end of an axis.
struct Tip {
    axis: usize,
    is_positive: bool,
    /// The way that it points in world space, and as the camera sees it.
    direction: Vec3,
    seen: Vec3,
}

/// Shows which way the axes of the clip's own space point.
pub fn draw(ui: &Ui, cx: &mut Cx, camera: &Camera, viewport: Rect) {
    let centre = viewport.left_bottom() + vec2(INSET, -INSET);
    for tip in tips_from_back_to_front(camera, cx.state.view.z_up) {
        draw_tip(ui, cx, &tip, centre);
    }
}

fn tips_from_back_to_front(camera: &Camera, z_up: bool) -> Vec<Tip> {
    let directions = if z_up {
        [Vec3::X, Vec3::NEG_Z, Vec3::Y]
    } else {
        Vec3::AXES
    };
    let world_to_camera = camera.axes().transpose();
    let mut tips = Vec::new();
    for (axis, positive) in directions.into_iter().enumerate() {
        for (is_positive, direction) in [(true, positive), (false, -positive)] {
            tips.push(Tip {
                axis,
                is_positive,
                direction,
                seen: world_to_camera * direction,
            });
        }
    }
    tips.sort_by(|a, b| a.seen.z.total_cmp(&b.seen.z));
    tips
}

fn draw_tip(ui: &Ui, cx: &mut Cx, tip: &Tip, centre: Pos2) {
    let tones = cx.tones;
    let place = centre + vec2(tip.seen.x, -tip.seen.y) * LENGTH;
    let name = NAMES[tip.axis];
    let sign = if tip.is_positive { '+' } else { '-' };
    let label = format!("Look from {sign}{name}");
    let area = Rect::from_center_size(place, Vec2::splat(2.0 * TIP_RADIUS));
    // The keys for the views serve the keyboard, so Tab passes over the tips.
    let response = ui.interact(area, ui.scope_id().with(&label), Sense::CLICK);
    widgets::describe(&response, Role::Button, &label);

    let mut colour = theme::colour(tones.palette.axes[tip.axis]);
    if response.hovered() {
        colour = colour.lerp_to_gamma(tones.text, 0.5);
    }
    let painter = ui.painter();
    if tip.is_positive {
        painter.line_segment([centre, place], (1.5, colour));
        painter.circle_filled(place, TIP_RADIUS, colour);
        let letter = place - vec2(0.0, 1.0);
        painter.text(
            letter,
            Align2::CENTER_CENTER,
            name,
            theme::small(),
            tones.well,
        );
    } else {
        let fill = colour.gamma_multiply(0.2);
        painter.circle(place, OPPOSITE_TIP_RADIUS, fill, (1.0, colour));
    }
    if response.on_hover_text(label).clicked() {
        cx.emit(Action::LookFrom(tip.direction));
    }
}
