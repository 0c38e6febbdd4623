//! Draws one bar: the time for which a request holds a lane.

use egui::{Color32, Painter, Rangef, Rect, Shape, Stroke, StrokeKind, Ui, pos2, vec2};

use super::bar_text;
use super::drag::{self, Grip, Part};
use super::handle::{Handle, is_dropped};
use crate::app::panels::axis::Axis;
use crate::app::panels::clip_drop::DraggedClips;
use crate::app::panels::context::Cx;
use crate::app::panels::timeline::lane::diamond;
use crate::app::theme;
use crate::sequence::{Bar, Edit, Limits};

const NARROWEST_BAR: f32 = 9.0;
/// A bar that plays nothing is drawn up to this wide, for the sake of its label.
const WIDEST_EMPTY_BAR: f32 = 120.0;
const TOP_MARGIN: f32 = 3.0;
/// The line that shows a wait is drawn in this margin.
const BOTTOM_MARGIN: f32 = 6.0;
const CORNER_RADIUS: f32 = 4.0;
const MOST_PROCEDURALS_NAMED: usize = 16;

/// How much of the bar's tint a part of it gets, from 0 to 1.
#[derive(Clone, Copy)]
struct Shade {
    fill: f32,
    outline: f32,
}

/// The part that only holds the last frame of a clip is fainter than the part that moves.
const HOLDING: Shade = Shade {
    fill: 0.14,
    outline: 0.45,
};
const MOVING: Shade = Shade {
    fill: 0.3,
    outline: 0.7,
};
const HOVER_GAIN: f32 = 1.25;

/// Where a bar is drawn. One that plays nothing may have no length, so it gets room for its label,
/// up to the `next`.
pub fn extent(axis: Axis, bar: &Bar, next: Option<&Bar>, rows: Rangef) -> Rect {
    let rows = Rangef::new(rows.min + TOP_MARGIN, rows.max - BOTTOM_MARGIN);
    let rect = axis.span(bar.start as f32, bar.end as f32, rows);
    let least_width = if bar.plays {
        NARROWEST_BAR
    } else if let Some(next) = next {
        let room = axis.x_of(next.start as f32) - rect.left();
        room.clamp(NARROWEST_BAR, WIDEST_EMPTY_BAR)
    } else {
        WIDEST_EMPTY_BAR
    };
    rect.with_max_x(rect.right().max(rect.left() + least_width))
}

/// Draws the bar in `rect`. Returns whether it would take the clip that is dragged over it, which
/// it does if it plays nothing or Alt is held. Its names are told from those of the `nearby` bars.
pub fn draw(
    ui: &mut Ui,
    cx: &mut Cx,
    axis: Axis,
    bar: &Bar,
    rect: Rect,
    is_selected: bool,
    nearby: &[Bar],
) -> bool {
    let handle = Handle {
        grip: Grip {
            item: bar.item,
            part: Part::Whole,
            time: bar.requested,
            limits: Limits::ANY_TIME,
        },
        rect,
        name: &bar.label,
    };
    let response = handle.interact(ui, cx, axis);
    let mut offered_clip = None;
    if let Some(dragged) = response.dnd_hover_payload::<DraggedClips>()
        && (!bar.plays || ui.input(|input| input.modifiers.alt))
    {
        offered_clip = dragged.clips.first().cloned();
    }
    let takes_clip = offered_clip.is_some();

    let tint = if is_selected || takes_clip {
        cx.tones.accent
    } else if bar.plays {
        theme::colour(cx.tones.palette.left)
    } else {
        cx.tones.dim
    };
    let painter = BarPainter {
        painter: ui.painter_at(axis.area(rect.y_range().expand(BOTTOM_MARGIN))),
        axis,
        bar,
        rect,
        background: cx.tones.well,
        tint,
        gain: if response.hovered() { HOVER_GAIN } else { 1.0 },
    };
    painter.body();
    painter.fades();
    painter.wait();
    bar_text::draw(ui, cx, axis, bar, rect, nearby);
    painter.procedurals(theme::colour(cx.tones.palette.companion));

    if let Some(clip) = offered_clip
        && is_dropped(ui)
    {
        let item = bar.item;
        cx.edit(Edit::Assign { item, clip });
    }
    if drag::dragged_part(ui).is_none() {
        response.on_hover_text(tooltip(bar));
    }
    takes_clip
}

fn tooltip(bar: &Bar) -> String {
    let mut text = format!("{}\n{}", bar.label, bar.reason);
    if let Some(details) = &bar.details {
        text += &format!("\nDetails: {details}");
    }
    for clip in bar.procedurals.iter().take(MOST_PROCEDURALS_NAMED) {
        text += &format!("\nProcedural clip at {:.2} s: {}", clip.start, clip.label);
    }
    text
}

/// Paints the shapes of one bar.
struct BarPainter<'a> {
    painter: Painter,
    axis: Axis,
    bar: &'a Bar,
    rect: Rect,
    background: Color32,
    tint: Color32,
    /// This multiplies each `Shade`.
    gain: f32,
}

impl BarPainter<'_> {
    fn body(&self) {
        self.rounded_box(self.rect, HOLDING);
        if self.bar.plays {
            let right = self
                .axis
                .x_of(self.bar.moves_until() as f32)
                .min(self.rect.right())
                .max(self.rect.left() + NARROWEST_BAR);
            self.rounded_box(self.rect.with_max_x(right), MOVING);
        }
    }

    fn rounded_box(&self, rect: Rect, shade: Shade) {
        let colour = |amount: f32| self.background.lerp_to_gamma(self.tint, amount * self.gain);
        self.painter.rect(
            rect.shrink2(vec2(0.5, 0.0)),
            CORNER_RADIUS,
            colour(shade.fill),
            (1.0, colour(shade.outline)),
            StrokeKind::Inside,
        );
    }

    /// Paints a dark triangle over the time in which each clip fades in.
    fn fades(&self) {
        let rows = self.rect.y_range().shrink(1.0);
        let colour = self.background.gamma_multiply(0.7);
        for clip in &self.bar.clips {
            let end = (clip.start + clip.fade).min(self.bar.end);
            let ramp = self.axis.span(clip.start as f32, end as f32, rows);
            let corners = vec![ramp.left_top(), ramp.right_top(), ramp.left_bottom()];
            let triangle = Shape::convex_polygon(corners, colour, Stroke::NONE);
            self.painter.add(triangle);
        }
    }

    /// Paints a dashed line from when the bar was asked for to when it starts.
    fn wait(&self) {
        const DASH: f32 = 3.0;
        const DIAMOND_RADIUS: f32 = 3.0;
        let requested = self.bar.requested as f32;
        let start = self.bar.start as f32;
        let span = self.axis.span(requested, start, self.rect.y_range());
        if span.width() <= 1.0 {
            return;
        }
        let y = span.bottom() + BOTTOM_MARGIN / 2.0;
        let from = pos2(span.left(), y);
        let to = pos2(span.right(), y);
        let dashes = Shape::dashed_line(&[from, to], (1.2, self.tint), DASH, DASH);
        self.painter.extend(dashes);
        self.painter.add(diamond(from, DIAMOND_RADIUS, self.tint));
    }

    /// Paints the procedural clips along the bottom edge, each as a line from a dot.
    fn procedurals(&self, colour: Color32) {
        const WIDTH: f32 = 1.5;
        const DOT_RADIUS: f32 = 2.5;
        let y = self.rect.bottom();
        for clip in &self.bar.procedurals {
            let start = self.axis.x_of(clip.start as f32);
            let end = self.axis.x_of(clip.end as f32);
            let in_view = self.axis.x.clamp(start)..=self.axis.x.clamp(end);
            self.painter.hline(in_view, y, (WIDTH, colour));
            self.painter
                .circle_filled(pos2(start, y), DOT_RADIUS, colour);
        }
    }
}
