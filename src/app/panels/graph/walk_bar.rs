//! The walk that is being built, and the buttons that add to it and send it to the timeline.

use egui::scroll_area::ScrollBarVisibility;
use egui::{Button, Label, RichText, ScrollArea, Sense, Ui, vec2};

use crate::analysis::Walk;
use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::icons::{self, Icon};
use crate::app::panels::widgets::{self, left_aligned, right_aligned};
use crate::app::state::graph::GraphAction;
use crate::app::theme::ROW_HEIGHT;

const NO_WALK: &str = "Build a walk: add this state, or press + on one that follows it.";
const CANNOT_ADD: &str = "Only an open clip that moves the body can be a step";
const NOT_LISTED: &str = "The graph lists no edge for this step. It blends for the usual 8 frames.";
const SEND: &str = "Add the walk to the sequence. It is a likeness: its timing is inferred, and \
    the game adds foot planting, aiming and overlays.";

pub fn draw(ui: &mut Ui, cx: &mut Cx) {
    let view = &cx.state.graph;
    let selected = view.selected();
    let can_add = selected.is_some_and(|used| view.can_walk(used, cx.state.library()));
    let add = ui.add_enabled(can_add, Button::new("Add to walk"));
    if add.on_disabled_hover_text(CANNOT_ADD).clicked() {
        cx.emit(Action::Graph(GraphAction::AddStep));
    }
    let Some(walk) = &view.walk else {
        let text = RichText::new(NO_WALK).small().color(cx.tones.dim);
        ui.add(Label::new(text).truncate());
        return;
    };
    right_aligned(ui, |ui| {
        let send = ui.add(widgets::primary(ui, "Send to timeline"));
        if send.on_hover_text(SEND).clicked() {
            cx.emit(Action::Graph(GraphAction::SendWalk));
        }
        let clear = widgets::icon_button(ui, Icon::Close, "Clear the walk");
        if clear.on_hover_text("Clear the walk").clicked() {
            cx.emit(Action::Graph(GraphAction::ClearWalk));
        }
        left_aligned(ui, |ui| {
            ScrollArea::horizontal()
                .id_salt("walk")
                .stick_to_right(true)
                .scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden)
                .show(ui, |ui| steps(ui, cx, walk));
        });
    });
}

fn steps(ui: &mut Ui, cx: &mut Cx, walk: &Walk) {
    ui.spacing_mut().item_spacing.x = 2.0;
    for (position, step) in walk.steps.iter().enumerate() {
        if !walk.is_listed(position) {
            ui.add_space(4.0);
            let mark = RichText::new("not in graph").small().color(cx.tones.error);
            ui.label(mark).on_hover_text(NOT_LISTED);
        }
        if position > 0 {
            let (rect, _) = ui.allocate_exact_size(vec2(12.0, ROW_HEIGHT), Sense::hover());
            icons::paint(ui.painter(), Icon::Collapsed, rect.center(), cx.tones.dim);
        }
        let label = RichText::new(&walk.graph.labels[step.state.state]).monospace();
        let chip = ui.add(Button::new(label).corner_radius(11));
        let chip = chip.on_hover_text("Click to play this step. Right-click to remove it.");
        if chip.clicked() {
            cx.emit(Action::Graph(GraphAction::PlayClip(*step)));
        } else if chip.secondary_clicked() {
            cx.emit(Action::Graph(GraphAction::RemoveStep(position)));
        }
    }
}
