//! What the motion graphs say of the clip that plays: its states, and their listed transitions.

use std::collections::HashSet;

use egui::{Align, Role, Sense, Ui, vec2};

use super::fold;
use crate::anim::graph::Edge;
use crate::app::action::Action;
use crate::app::commands::Command;
use crate::app::panels::context::Cx;
use crate::app::panels::graph::{INFERRED, timing_of};
use crate::app::panels::widgets::{self, cut_left, heading, hint};
use crate::app::settings::Fold;
use crate::app::state::centre::CentreTab;
use crate::app::state::graph::GraphAction;
use crate::app::theme;
use crate::catalog::ClipEntry;
use crate::library::{OpenGraphs, StateId, UseId};

/// Each list has at most this many rows. The Graph tab shows the rest.
const MOST_ROWS: usize = 6;
const LINE_HEIGHT: f32 = 16.0;
const PREFIX_WIDTH: f32 = 34.0;

/// An edge at a state that uses the clip.
struct Transition<'a> {
    /// The word for its direction.
    prefix: &'static str,
    other: StateId,
    edge: &'a Edge,
}

pub fn draw(ui: &mut Ui, cx: &mut Cx, entry: &ClipEntry) {
    let graphs = &cx.state.graph.graphs;
    let uses = graphs.uses_of(entry.key);
    if uses.is_empty() || !fold::heading(ui, cx, Fold::States, "States") {
        return;
    }
    let shown = &uses[..uses.len().min(MOST_ROWS)];
    for &id in shown {
        state_row(ui, cx, graphs, id);
    }
    if uses.len() > shown.len() {
        hint(ui, &format!("And {} more.", uses.len() - shown.len()));
    }
    transition_rows(ui, cx, graphs, &transitions(graphs, shown));
    if cx.state.centre != CentreTab::Graph {
        let button = ui.button("Show in the graph");
        widgets::run_on_click(cx, button, Command::ShowGraph);
    }
}

fn state_row(ui: &mut Ui, cx: &mut Cx, graphs: &OpenGraphs, id: UseId) {
    let Some(open) = graphs.graph(id.state.graph) else {
        return;
    };
    let mut details = graphs
        .clip_use(id)
        .map(|used| used.remarks())
        .unwrap_or_default();
    if graphs
        .state(id.state)
        .is_some_and(|state| state.name.text.is_none())
    {
        details.push("unnamed".into());
    }
    details.push(open.title());
    if link(ui, cx, "in", graphs.label(id.state), &details.join(" · ")) {
        cx.emit(Action::Graph(GraphAction::PlayClip(id)));
    }
}

/// Lists one edge for each state that leads to one of `uses`, and then for each that follows.
fn transitions<'a>(graphs: &'a OpenGraphs, uses: &[UseId]) -> Vec<Transition<'a>> {
    let mut transitions = Vec::new();
    for id in uses {
        let Some(open) = graphs.graph(id.state.graph) else {
            continue;
        };
        let state = &open.graph.states[id.state.state];
        for &position in &state.edges_in {
            let edge = &open.graph.edges[position];
            transitions.push(Transition {
                prefix: "from",
                other: open.state_id(edge.from),
                edge,
            });
        }
        for &position in &state.edges_out {
            let edge = &open.graph.edges[position];
            transitions.push(Transition {
                prefix: "to",
                other: open.state_id(edge.to),
                edge,
            });
        }
    }
    let mut seen = HashSet::new();
    transitions.retain(|each| seen.insert((each.prefix, each.other)));
    transitions.sort_by_key(|each| each.prefix);
    transitions
}

fn transition_rows(ui: &mut Ui, cx: &mut Cx, graphs: &OpenGraphs, transitions: &[Transition]) {
    if transitions.is_empty() {
        hint(
            ui,
            "No transition is listed. The game may ask for it by name.",
        );
        return;
    }
    heading(ui, "Listed transitions");
    for direction in transitions.chunk_by(|a, b| a.prefix == b.prefix) {
        for each in direction.iter().take(MOST_ROWS) {
            let label = graphs.label(each.other);
            if link(ui, cx, each.prefix, label, &timing_of(each.edge)) {
                cx.emit(Action::Graph(GraphAction::PlayState(each.other)));
            }
        }
        if direction.len() > MOST_ROWS {
            hint(ui, &format!("And {} more.", direction.len() - MOST_ROWS));
        }
    }
    let caution = ui.scope(|ui| hint(ui, "There may be more. Their timing is inferred."));
    caution.response.on_hover_text(INFERRED);
}

/// Adds a state's label over a line of details, and returns whether that was clicked.
fn link(ui: &mut Ui, cx: &Cx, prefix: &str, label: &str, details: &str) -> bool {
    let tones = cx.tones;
    let size = vec2(ui.available_width(), 2.0 * LINE_HEIGHT);
    let (mut rect, response) = ui.allocate_exact_size(size, Sense::click());
    widgets::describe(
        &response,
        Role::Link,
        &format!("{prefix} {label}, {details}"),
    );
    if response.hovered() || response.has_focus() {
        let padded = rect.expand2(vec2(4.0, 1.0));
        ui.painter().rect_filled(padded, 4.0, tones.control);
    }
    let word = cut_left(&mut rect, PREFIX_WIDTH);
    let word = word.with_max_y(word.top() + LINE_HEIGHT);
    widgets::text(ui, word, Align::Min, prefix, theme::small(), tones.dim);
    let (upper, lower) = rect.split_top_bottom_at_fraction(0.5);
    widgets::name(ui, upper, label, theme::mono(), tones.accent);
    widgets::text(ui, lower, Align::Min, details, theme::small(), tones.dim);
    response
        .on_hover_text(format!("{label}\n{details}"))
        .clicked()
}
