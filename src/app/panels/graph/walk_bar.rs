//! The walk that is being built, and the buttons that add to it and send it to the timeline.

use egui::{Button, Color32, FontId, Label, RichText, ScrollArea, Sense, Ui, vec2};

use super::wording::short_label;
use crate::analysis::Walk;
use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::icons::{self, Icon};
use crate::app::panels::widgets::{self, left_aligned, right_aligned};
use crate::app::state::graph::GraphAction;
use crate::app::theme::{self, ROW_HEIGHT};

const GAP: f32 = 2.0;
const ARROW_WIDTH: f32 = 12.0;
const MARK_SPACE: f32 = 4.0;
const MENU_WIDTH: f32 = 74.0;

const NOT_LISTED_MARK: &str = "not in graph";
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
        left_aligned(ui, |ui| steps(ui, cx, walk));
    });
}

/// Draws the last steps that fit whole, after a menu of the earlier ones.
fn steps(ui: &mut Ui, cx: &mut Cx, walk: &Walk) {
    ui.spacing_mut().item_spacing.x = GAP;
    let mut first = first_that_fits(ui, walk, ui.available_width());
    if first > 0 {
        first = first_that_fits(ui, walk, ui.available_width() - MENU_WIDTH);
        ui.menu_button(format!("{first} earlier"), |ui| {
            ScrollArea::vertical().show(ui, |ui| {
                for position in 0..first {
                    ui.horizontal(|ui| step(ui, cx, walk, position));
                }
            });
        });
    }
    for position in first..walk.steps.len() {
        step(ui, cx, walk, position);
    }
}

/// Returns the position from which the rest of the walk is no wider than `room`.
fn first_that_fits(ui: &Ui, walk: &Walk, mut room: f32) -> usize {
    let width_of = |text: &str, font: FontId| {
        let galley = ui
            .painter()
            .layout_no_wrap(text.into(), font, Color32::PLACEHOLDER);
        galley.size().x + GAP
    };
    for position in (0..walk.steps.len()).rev() {
        room -= width_of(label_of(walk, position), theme::mono());
        room -= 2.0 * ui.spacing().button_padding.x + ARROW_WIDTH + GAP;
        if !walk.is_listed(position) {
            room -= MARK_SPACE + width_of(NOT_LISTED_MARK, theme::small());
        }
        if room < 0.0 {
            return position + 1;
        }
    }
    0
}

fn label_of(walk: &Walk, position: usize) -> &str {
    short_label(&walk.graph.labels[walk.steps[position].state.state])
}

fn step(ui: &mut Ui, cx: &mut Cx, walk: &Walk, position: usize) {
    if !walk.is_listed(position) {
        ui.add_space(MARK_SPACE);
        let mark = RichText::new(NOT_LISTED_MARK).small().color(cx.tones.error);
        ui.label(mark).on_hover_text(NOT_LISTED);
    }
    if position > 0 {
        let (rect, _) = ui.allocate_exact_size(vec2(ARROW_WIDTH, ROW_HEIGHT), Sense::hover());
        icons::paint(ui.painter(), Icon::Collapsed, rect.center(), cx.tones.dim);
    }
    let label = RichText::new(label_of(walk, position)).monospace();
    let chip = ui.add(Button::new(label).corner_radius(11));
    let chip = chip.on_hover_text("Click to play this step. Right-click to remove it.");
    if chip.clicked() {
        cx.emit(Action::Graph(GraphAction::PlayClip(walk.steps[position])));
    } else if chip.secondary_clicked() {
        cx.emit(Action::Graph(GraphAction::RemoveStep(position)));
    }
}
