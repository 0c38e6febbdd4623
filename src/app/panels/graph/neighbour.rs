//! The card of a state that leads to the selected one, or follows it.

use egui::{Align, Align2, Rect, Role, Sense, Stroke, StrokeKind, Ui, vec2};

use super::wording::{details_of, short_label, timing_of};
use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::widgets::{self, cut_right};
use crate::app::state::graph::{GraphAction, Neighbour};
use crate::app::theme;
use crate::library::{OpenGraph, StateId};

pub const HEIGHT: f32 = 42.0;
const RADIUS: f32 = 6.0;
const WALK_BUTTON_SIZE: f32 = 18.0;
/// The length of the lines that show that a state has edges beyond those that are drawn.
const STUB_LENGTH: f32 = 11.0;
const MOST_STUBS: usize = 3;
const MOST_EDGES_DESCRIBED: usize = 8;

/// Where a neighbour stands from the selected state.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Side {
    Before,
    After,
}

/// Draws the card in `rect`, and returns whether the pointer or the keyboard is on it.
pub fn draw(
    ui: &mut Ui,
    cx: &mut Cx,
    open: &OpenGraph,
    neighbour: &Neighbour,
    side: Side,
    rect: Rect,
) -> bool {
    let tones = cx.tones;
    let view = &cx.state.graph;
    let state = neighbour.state;
    let label = &open.labels[state.state];
    let response = ui.interact(rect, ui.scope_id().with((side, state)), Sense::click());
    let role = match side {
        Side::Before => "Comes from",
        Side::After => "Leads to",
    };
    widgets::describe(&response, Role::Button, &format!("{role} {label}"));
    let is_lit = response.contains_pointer() || response.has_focus();
    let outline = if is_lit { tones.accent } else { tones.hover };
    let stroke = Stroke::new(1.0, outline);
    ui.painter()
        .rect(rect, RADIUS, tones.panel, stroke, StrokeKind::Inside);
    stubs(ui, cx, open, state, side, rect);

    let inside = rect.shrink2(vec2(8.0, 5.0));
    let (mut upper, lower) = inside.split_top_bottom_at_fraction(0.5);
    let library = cx.state.library();
    if side == Side::After && view.can_walk(view.first_use(state, library), library) {
        let cell = cut_right(&mut upper, WALK_BUTTON_SIZE - 2.0);
        walk_button(ui, cx, state, label, cell);
    }
    let colour = if view.can_play(state, library) {
        tones.text
    } else {
        tones.dim
    };
    widgets::name(ui, upper, short_label(label), theme::small(), colour);
    let mut timing = timing_of(&neighbour.edges[0]);
    if neighbour.edges.len() > 1 {
        timing = format!("{} edges · {timing}", neighbour.edges.len());
    }
    widgets::text(ui, lower, Align::Min, &timing, theme::small(), tones.dim);

    let response = response.on_hover_ui(|ui| {
        ui.monospace(label);
        for edge in neighbour.edges.iter().take(MOST_EDGES_DESCRIBED) {
            ui.label(details_of(edge));
        }
        widgets::hint(ui, "The timing is inferred.");
    });
    if response.clicked() {
        cx.emit(Action::Graph(GraphAction::PlayState(state)));
    }
    is_lit
}

/// Draws a few short lines on the card's far side, if the graph goes on from there.
fn stubs(ui: &Ui, cx: &Cx, open: &OpenGraph, id: StateId, side: Side, card: Rect) {
    let state = &open.graph.states[id.state];
    let (edges, start, length) = match side {
        Side::Before => (&state.edges_in, card.left_center(), -STUB_LENGTH),
        Side::After => (&state.edges_out, card.right_center(), STUB_LENGTH),
    };
    let count = edges.len().min(MOST_STUBS);
    let stroke = Stroke::new(1.2, cx.tones.outline);
    for stub in 0..count {
        let spread = stub as f32 - (count - 1) as f32 / 2.0;
        let from = start + vec2(0.0, spread * 5.0);
        let to = start + vec2(length, spread * 9.0);
        ui.painter().line_segment([from, to], stroke);
    }
}

fn walk_button(ui: &Ui, cx: &mut Cx, state: StateId, label: &str, cell: Rect) {
    let size = vec2(WALK_BUTTON_SIZE, WALK_BUTTON_SIZE);
    let rect = Align2::LEFT_CENTER.align_size_within_rect(size, cell.translate(vec2(2.0, 0.0)));
    let response = ui.interact(rect, ui.scope_id().with(("walk", state)), Sense::click());
    widgets::describe(&response, Role::Button, &format!("Walk on to {label}"));
    let is_lit = response.hovered() || response.has_focus();
    let painter = ui.painter();
    let centre = rect.center();
    let fill = cx.tones.wash(if is_lit { 0.42 } else { 0.18 });
    painter.circle_filled(centre, WALK_BUTTON_SIZE / 2.0 - 1.0, fill);
    let stroke = Stroke::new(1.4, cx.tones.accent);
    for arm in [vec2(4.0, 0.0), vec2(0.0, 4.0)] {
        painter.line_segment([centre - arm, centre + arm], stroke);
    }
    if response.on_hover_text("Walk on to this state").clicked() {
        cx.emit(Action::Graph(GraphAction::WalkTo(state)));
    }
}
