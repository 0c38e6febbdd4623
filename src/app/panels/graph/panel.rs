//! Arranges the parts of the Graph tab.

use egui::{Button, CentralPanel, Frame, Label, Margin, Panel, RichText, Role, TextEdit, Ui};

use super::wording::INFERRED;
use super::{diagram, state_list, walk_bar};
use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::widgets::{self, left_aligned, long_choice, right_aligned};
use crate::app::state::graph::GraphAction;
use crate::formats::text::counted;
use crate::library::OpenGraph;

/// The share of the tab's height that the viewport starts with, and the most that it may take.
const VIEWPORT_SHARE: f32 = 0.5;
const GREATEST_VIEWPORT_SHARE: f32 = 0.7;
const SHORTEST_VIEWPORT: f32 = 110.0;
/// The viewport gives way before the graph gets shorter than its two bars and seven states.
const SHORTEST_GRAPH: f32 = 230.0;
const LIST_SHARE: f32 = 0.27;
const WIDEST_LIST: f32 = 300.0;
const CHOICE_WIDTH: f32 = 210.0;

/// Draws the viewport, and the shown graph under it.
///
/// It is the viewport that keeps its height. The timeline's changes from clip to clip, and the
/// states must not move from under the pointer.
pub fn draw(ui: &mut Ui, cx: &mut Cx, viewport: impl FnOnce(&mut Ui, &mut Cx)) {
    let room = ui.available_height();
    let spare = (room * GREATEST_VIEWPORT_SHARE).min(room - SHORTEST_GRAPH);
    let tallest = SHORTEST_VIEWPORT.max(spare);
    Panel::top("viewport over the graph")
        .frame(Frame::new())
        .resizable(true)
        .default_size(room * VIEWPORT_SHARE)
        .size_range(SHORTEST_VIEWPORT..=tallest)
        .show(ui, |ui| viewport(ui, cx));
    if let Some(open) = &cx.state.graph.shown {
        CentralPanel::default()
            .frame(Frame::new().fill(cx.tones.panel))
            .show(ui, |ui| parts(ui, cx, open));
    }
}

fn parts(ui: &mut Ui, cx: &mut Cx, open: &OpenGraph) {
    let list_width = WIDEST_LIST.min(ui.available_width() * LIST_SHARE);
    let bar = Frame::new().inner_margin(Margin::symmetric(8, 5));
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
    let mut filter = view.filter.clone();
    let field = TextEdit::singleline(&mut filter)
        .id_salt("state filter")
        .hint_text("Filter states")
        .margin(Margin::symmetric(6, 3))
        .desired_width(list_width - 14.0);
    widgets::describe(&ui.add(field), Role::TextInput, "Filter states");
    if filter != view.filter {
        cx.emit(Action::Graph(GraphAction::Filter(filter)));
    }
    let connected = Button::new(RichText::new("With edges").small())
        .corner_radius(11)
        .selected(view.only_connected);
    let advice = "List only the states that have a transition in the file";
    if ui.add(connected).on_hover_text(advice).clicked() {
        cx.emit(Action::Graph(GraphAction::ToggleOnlyConnected));
    }
    right_aligned(ui, |ui| {
        let options = view.graphs.all().iter().map(|each| (each.id, each.title()));
        let title = open.title();
        let picked = long_choice(ui, "Shown graph", CHOICE_WIDTH, &open.id, title, options);
        if let Some(id) = picked {
            cx.emit(Action::Graph(GraphAction::Show(id)));
        }
        left_aligned(ui, |ui| counts(ui, cx, open));
    });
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
