//! The drawing of the selected state, between the states that lead to it and those that follow.

use egui::epaint::CubicBezierShape;
use egui::{
    Align, Color32, Label, Painter, Pos2, Rangef, Rect, RichText, ScrollArea, Shape, Stroke, Ui,
    pos2, vec2,
};

use super::neighbour::{self, Side};
use super::selected;
use crate::app::panels::context::Cx;
use crate::app::panels::widgets;
use crate::app::state::graph::{Neighbour, Selection};
use crate::app::theme;
use crate::library::{OpenGraph, StateId};

const MARGIN: f32 = 14.0;
const DOT_SPACING: f32 = 20.0;
/// The shares of the width that the selected state's card and a neighbour's take, up to a limit.
const MIDDLE_SHARE: f32 = 0.31;
const WIDEST_MIDDLE: f32 = 280.0;
const SIDE_SHARE: f32 = 0.24;
const WIDEST_SIDE: f32 = 240.0;
const WIDEST_GAP: f32 = 130.0;
/// The distance from one neighbour's card to the next.
const ROW_STEP: f32 = neighbour::HEIGHT + 8.0;
/// Edges meet the selected state this far apart, where it is tall enough.
const PORT_STEP: f32 = 9.0;
/// Edges between the same two states run this far apart. Only so many fit beside a card.
const TWIN_STEP: f32 = 9.0;
const MOST_TWINS: usize = 4;
const ARROW_LENGTH: f32 = 7.0;

const NO_WAY_IN: &str = "No edge in";
const NO_WAY_OUT: &str = "No edge out";
const NO_EDGES: &str = "The game asks for most states by name, so few have edges.";
const OTHER_CLIP: &str = "The clip that plays is not one of this state's.";

/// The neighbours on one side of the selected state, and where they go.
struct Column<'a> {
    side: Side,
    neighbours: &'a [Neighbour],
    x_range: Rangef,
    /// The card of the selected state.
    middle: Rect,
}

pub fn draw(ui: &mut Ui, cx: &mut Cx, open: &OpenGraph) {
    let canvas = ui.available_rect_before_wrap();
    ui.set_clip_rect(canvas.intersect(ui.clip_rect()));
    background(ui.painter(), cx, canvas);
    let Some(selection) = &cx.state.graph.selection else {
        return;
    };
    let size = vec2(
        WIDEST_MIDDLE.min(canvas.width() * MIDDLE_SHARE),
        selected::height(cx, selection.used).min(canvas.height() - MARGIN),
    );
    let middle = Rect::from_center_size(canvas.center(), size);
    let most_rows = selection.before.len().max(selection.after.len());
    let area = ScrollArea::vertical()
        .id_salt(selection.used.state)
        .auto_shrink(false)
        .min_scrolled_height(0.0);
    area.show(ui, |ui| {
        let top = ui.cursor().top();
        ui.set_min_height(most_rows as f32 * ROW_STEP + MARGIN);
        for column in columns(selection, canvas, middle) {
            column.draw(ui, cx, open, canvas, top);
        }
    });
    selected::draw(ui, cx, open, selection.used, middle);
    if canvas.bottom() - middle.bottom() <= 2.0 * MARGIN {
        return;
    }
    if plays_other_clip(cx, selection.used.state) {
        let line = canvas.with_max_y(canvas.top() + 2.0 * MARGIN);
        remark(ui, cx, line, OTHER_CLIP);
    }
    if most_rows == 0 {
        let line = canvas.with_min_y(canvas.bottom() - 2.0 * MARGIN);
        remark(ui, cx, line, NO_EDGES);
    }
}

/// Whether the viewport shows a clip that `state` does not use.
fn plays_other_clip(cx: &Cx, state: StateId) -> bool {
    let Some(entry) = cx.state.current_entry() else {
        return false;
    };
    let uses = cx.state.graph.graphs.uses_of(entry.key);
    !uses.iter().any(|used| used.state == state)
}

fn remark(ui: &mut Ui, cx: &Cx, line: Rect, text: &str) {
    let label = Label::new(RichText::new(text).small().color(cx.tones.dim));
    ui.place(line, label.selectable(false).truncate());
}

fn background(painter: &Painter, cx: &Cx, canvas: Rect) {
    painter.rect_filled(canvas, 0.0, cx.tones.well);
    let counts = canvas.size() / DOT_SPACING;
    for row in 0..=counts.y as usize {
        for column in 0..=counts.x as usize {
            let place = vec2(column as f32 + 0.5, row as f32 + 0.5) * DOT_SPACING;
            painter.circle_filled(canvas.min + place, 1.0, cx.tones.rule);
        }
    }
}

fn columns(selection: &Selection, canvas: Rect, middle: Rect) -> [Column<'_>; 2] {
    let width = WIDEST_SIDE.min(canvas.width() * SIDE_SHARE);
    let gap = WIDEST_GAP.min(middle.left() - canvas.left() - MARGIN - width);
    let before = Column {
        side: Side::Before,
        neighbours: &selection.before,
        x_range: Rangef::new(middle.left() - gap - width, middle.left() - gap),
        middle,
    };
    let after = Column {
        side: Side::After,
        neighbours: &selection.after,
        x_range: Rangef::new(middle.right() + gap, middle.right() + gap + width),
        middle,
    };
    [before, after]
}

impl Column<'_> {
    /// Draws the cards that are in sight. A column that is taller than `canvas` starts at
    /// `scrolled_top`, and any other is centred.
    fn draw(&self, ui: &mut Ui, cx: &mut Cx, open: &OpenGraph, canvas: Rect, scrolled_top: f32) {
        if self.neighbours.is_empty() {
            let text = match self.side {
                Side::Before => NO_WAY_IN,
                Side::After => NO_WAY_OUT,
            };
            let rect = Rect::from_x_y_ranges(self.x_range, canvas.y_range());
            widgets::text(ui, rect, Align::Center, text, theme::small(), cx.tones.dim);
            return;
        }
        let height = self.neighbours.len() as f32 * ROW_STEP;
        let top = if height + MARGIN > canvas.height() {
            scrolled_top + MARGIN / 2.0
        } else {
            canvas.center().y - height / 2.0
        };
        for (row, each) in self.neighbours.iter().enumerate() {
            let centre_y = top + (row as f32 + 0.5) * ROW_STEP;
            let y_range = Rangef::point(centre_y).expand(neighbour::HEIGHT / 2.0);
            let card = Rect::from_x_y_ranges(self.x_range, y_range);
            if canvas.expand(ROW_STEP).intersects(card) {
                let is_lit = neighbour::draw(ui, cx, open, each, self.side, card);
                let stroke = if is_lit {
                    Stroke::new(2.0, cx.tones.accent)
                } else {
                    Stroke::new(1.4, cx.tones.dim.lerp_to_gamma(cx.tones.well, 0.25))
                };
                for offset in twin_offsets(each.edges.len()) {
                    self.edge(ui.painter(), card, offset, canvas, stroke);
                }
            }
        }
    }

    /// Joins `card` to the selected state. The edges fan out from it in the order of their cards.
    fn edge(&self, painter: &Painter, card: Rect, offset: f32, canvas: Rect, stroke: Stroke) {
        let reach = (self.middle.height() / 2.0 - MARGIN).max(0.0);
        let step = PORT_STEP.min(2.0 * reach * ROW_STEP / canvas.height());
        let rows_from_middle = (card.center().y - self.middle.center().y) / ROW_STEP;
        let port_y = self.middle.center().y + (rows_from_middle * step).clamp(-reach, reach);
        let shift = vec2(0.0, offset);
        match self.side {
            Side::Before => {
                let port = pos2(self.middle.left(), port_y);
                arrow(painter, card.right_center() + shift, port + shift, stroke);
            }
            Side::After => {
                let port = pos2(self.middle.right(), port_y);
                arrow(painter, port + shift, card.left_center() + shift, stroke);
            }
        }
    }
}

/// Returns how far below the middle of a card each of its `count` edges runs.
fn twin_offsets(count: usize) -> Vec<f32> {
    let count = count.min(MOST_TWINS);
    let middle = (count as f32 - 1.0) / 2.0;
    (0..count)
        .map(|twin| (twin as f32 - middle) * TWIN_STEP)
        .collect()
}

/// Draws a curve that runs level at both ends, from a dot at `start` to a point at `tip`.
fn arrow(painter: &Painter, start: Pos2, tip: Pos2, stroke: Stroke) {
    let end = tip - vec2(ARROW_LENGTH, 0.0);
    let pull = vec2((end.x - start.x) * 0.55, 0.0);
    let points = [start, start + pull, end - pull, end];
    let curve = CubicBezierShape::from_points_stroke(points, false, Color32::TRANSPARENT, stroke);
    painter.add(curve);
    painter.circle_filled(start, 2.5, stroke.color);
    let half_width = vec2(0.0, ARROW_LENGTH / 2.0);
    let head = vec![end - half_width, tip, end + half_width];
    painter.add(Shape::convex_polygon(head, stroke.color, Stroke::NONE));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_edge_between_two_states_has_its_own_arrow() {
        assert_eq!(twin_offsets(1), [0.0]);
        assert_eq!(twin_offsets(2), [-4.5, 4.5]);
    }
}
