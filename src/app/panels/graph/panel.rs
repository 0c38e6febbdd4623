//! Arranges the parts of the Graph tab.

use egui::{CentralPanel, Frame, Label, Panel, RichText, Ui};

use super::wording::INFERRED;
use super::{diagram, state_list, walk_bar};
use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::under_viewport::{self, bar_frame, chip, filter_field};
use crate::app::panels::widgets::{left_aligned, long_choice, right_aligned};
use crate::app::state::graph::GraphAction;
use crate::formats::text::counted;
use crate::library::OpenGraph;

const LIST_SHARE: f32 = 0.27;
const WIDEST_LIST: f32 = 300.0;
const CHOICE_WIDTH: f32 = 210.0;

/// Draws the viewport, and the shown graph under it.
pub fn draw(ui: &mut Ui, cx: &mut Cx, viewport: impl FnOnce(&mut Ui, &mut Cx)) {
    under_viewport::draw(ui, cx, "viewport over the graph", viewport, parts);
}

fn parts(ui: &mut Ui, cx: &mut Cx) {
    let Some(open) = &cx.state.graph.shown else {
        return;
    };
    let list_width = WIDEST_LIST.min(ui.available_width() * LIST_SHARE);
    let bar = bar_frame();
    Panel::top("graph toolbar").frame(bar).show(ui, |ui| {
        ui.horizontal(|ui| toolbar(ui, cx, open, list_width))
    });
    Panel::bottom("walk")
        .frame(bar)
        .show(ui, |ui| ui.horizontal(|ui| walk_bar::draw(ui, cx)));
    Panel::left("states")
        .frame(Frame::new())
        .resizable(false)
        .exact_size(list_width)
        .show(ui, |ui| state_list::draw(ui, cx, open));
    CentralPanel::no_frame().show(ui, |ui| diagram::draw(ui, cx, open));
}

fn toolbar(ui: &mut Ui, cx: &mut Cx, open: &OpenGraph, list_width: f32) {
    let view = &cx.state.graph;
    if let Some(text) = filter_field(ui, "Filter states", &view.filter, list_width) {
        cx.emit(Action::Graph(GraphAction::Filter(text)));
    }
    let connected = chip("With edges", view.only_connected);
    let advice = "List only the states that have a transition in the file";
    if ui.add(connected).on_hover_text(advice).clicked() {
        cx.emit(Action::Graph(GraphAction::ToggleOnlyConnected));
    }
    right_aligned(ui, |ui| {
        let options = view
            .graphs
            .all()
            .iter()
            .map(|each| (each.id, option_text(each)));
        let title = open.title();
        let picked = long_choice(ui, "Shown graph", CHOICE_WIDTH, &open.id, title, options);
        if let Some(id) = picked {
            cx.emit(Action::Graph(GraphAction::Show(id)));
        }
        left_aligned(ui, |ui| counts(ui, cx, open));
    });
}

/// The same graph may be open both loose and in a package.
fn option_text(open: &OpenGraph) -> String {
    match open.source.package() {
        Some(package) => format!("{}, in {}", open.title(), package.file_name()),
        None => open.title(),
    }
}

fn counts(ui: &mut Ui, cx: &Cx, open: &OpenGraph) {
    let mut states = counted(open.graph.states.len(), "state");
    let listed = cx.state.graph.rows.len();
    if listed < open.graph.states.len() {
        states = format!("{listed} of {states}");
    }
    let edges = counted(open.graph.edges.len(), "edge");
    let text = RichText::new(format!("{states}, {edges}. Timing is inferred."));
    ui.add(Label::new(text.small().color(cx.tones.dim)).truncate())
        .on_hover_text(format!("{}\n\n{INFERRED}", open.source));
}
