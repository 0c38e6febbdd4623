//! The list of a graph's states. Only the rows in sight are drawn.

use egui::{Align, ScrollArea, Ui, vec2};

use super::wording::short_label;
use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::widgets::{self, PADDING, RowLook, cut_right};
use crate::app::state::graph::GraphAction;
use crate::app::theme::{self, ROW_HEIGHT};
use crate::formats::text::counted;
use crate::library::OpenGraph;

const EDGE_COUNT_WIDTH: f32 = 46.0;
/// A narrower row gives all its room to the name.
const NARROWEST_WITH_COUNT: f32 = 170.0;

pub fn draw(ui: &mut Ui, cx: &mut Cx, open: &OpenGraph) {
    let view = &cx.state.graph;
    if view.rows.is_empty() {
        widgets::placeholder(ui, "No state matches.");
        return;
    }
    let selected = view.selected().map(|used| used.state.state);
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = ScrollArea::vertical()
        .id_salt("states")
        .auto_shrink(false)
        .animated(false)
        .min_scrolled_height(0.0);
    area.show_rows(ui, ROW_HEIGHT, view.rows.len(), |ui, visible| {
        if view.wants_reveal {
            cx.emit(Action::Graph(GraphAction::Revealed));
            let index = view.rows.iter().position(|row| Some(*row) == selected);
            let rect = widgets::row_rect(ui, index.unwrap_or(0), visible.start);
            ui.scroll_to_rect(rect.expand2(vec2(0.0, ROW_HEIGHT)), None);
        }
        let around = &view.rows[widgets::with_neighbours(&visible, view.rows.len())];
        let labels = around.iter().map(|row| short_label(&open.labels[*row]));
        let neighbours: Vec<&str> = labels.collect();
        for &position in &view.rows[visible] {
            let is_selected = selected == Some(position);
            let look = RowLook {
                is_selected,
                is_current: is_selected,
            };
            ui.push_id(position, |ui| {
                row(ui, cx, open, position, look, &neighbours)
            });
        }
    });
}

fn row(
    ui: &mut Ui,
    cx: &mut Cx,
    open: &OpenGraph,
    position: usize,
    look: RowLook,
    neighbours: &[&str],
) {
    let tones = cx.tones;
    let id = open.state_id(position);
    let label = &open.labels[position];
    let response = widgets::row(ui, &format!("State {label}"), look);
    let mut rest = response.rect.shrink2(vec2(PADDING, 0.0));

    let state = &open.graph.states[position];
    let edge_count = state.edges_in.len() + state.edges_out.len();
    if edge_count > 0 && rest.width() >= NARROWEST_WITH_COUNT {
        let cell = cut_right(&mut rest, EDGE_COUNT_WIDTH);
        let text = counted(edge_count, "edge");
        widgets::text(ui, cell, Align::Max, &text, theme::small(), tones.dim);
    }
    let colour = if look.is_selected {
        tones.accent
    } else if cx.state.graph.can_play(id, cx.state.library()) {
        tones.text
    } else {
        tones.dim
    };
    let name = short_label(label);
    widgets::name_among(ui, rest, name, neighbours, theme::mono(), colour);
    if response.clicked() {
        cx.emit(Action::Graph(GraphAction::PlayState(id)));
    }
}
