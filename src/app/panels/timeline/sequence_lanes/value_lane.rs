//! The lane of the tags or of one parameter: a diamond for each change, and then the value.

use egui::{Align, Rect, Response, Ui, vec2};

use super::drag::{Grip, Part};
use super::handle::Handle;
use crate::app::panels::axis::Axis;
use crate::app::panels::context::Cx;
use crate::app::panels::timeline::lane::{diamond, label, lane};
use crate::app::panels::widgets;
use crate::app::theme;
use crate::sequence::{Change, Limits};

pub const HEIGHT: f32 = 20.0;
const HANDLE_WIDTH: f32 = 12.0;
const DIAMOND_RADIUS: f32 = 4.5;
const NARROWEST_TEXT: f32 = 14.0;

/// The parts of a lane that has been drawn.
pub struct DrawnLane {
    /// The room to the left of the time axis, which starts with the lane's name.
    pub gutter: Rect,
    pub response: Response,
}

pub fn draw<T>(
    ui: &mut Ui,
    cx: &mut Cx,
    axis: Axis,
    name: &str,
    changes: &[Change<T>],
    text_of: impl Fn(&T) -> String,
) -> DrawnLane {
    let (row, response) = lane(ui, cx, axis, HEIGHT, name);
    label(ui, row, axis, name, cx.tones.dim);

    let [first_shown, last_shown] = axis.window;
    for (index, change) in changes.iter().enumerate() {
        let start = change.time as f32;
        let end = match changes.get(index + 1) {
            Some(next) => next.time as f32,
            None => f32::MAX,
        };
        if end < first_shown || start > last_shown {
            continue;
        }
        let span = axis.span(start, end.min(last_shown), row.y_range());
        if span.left() >= axis.x.min - 1.0 {
            let handle = Handle {
                grip: Grip {
                    item: change.item,
                    part: Part::Whole,
                    time: change.time,
                    limits: Limits::ANY_TIME,
                },
                rect: Rect::from_center_size(span.left_center(), vec2(HANDLE_WIDTH, HEIGHT)),
                name,
            };
            handle.interact(ui, cx, axis);
            draw_diamond(ui, cx, change.item, span);
        }
        let room = span
            .with_min_x(span.left().max(axis.x.min) + 2.0 * DIAMOND_RADIUS)
            .with_max_x(span.right() - HANDLE_WIDTH / 2.0);
        if room.width() > NARROWEST_TEXT {
            let text = text_of(&change.value);
            widgets::text(ui, room, Align::Min, &text, theme::mono(), cx.tones.text);
        }
    }

    DrawnLane {
        gutter: row.with_max_x(axis.x.min).shrink(2.0),
        response,
    }
}

fn draw_diamond(ui: &Ui, cx: &Cx, item: usize, span: Rect) {
    let selected = cx.state.editing.editor().and_then(|editor| editor.selected);
    let colour = if selected == Some(item) {
        cx.tones.accent
    } else {
        cx.tones.dim
    };
    let shape = diamond(span.left_center(), DIAMOND_RADIUS, colour);
    ui.painter().add(shape);
}
