//! The few controls in the bottom corner of the 3D view.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Align, Frame, Layout, PopupCloseBehavior, Rect, RichText, Ui, UiBuilder};

use crate::anim::UpAxis;
use crate::app::action::Action;
use crate::app::commands::Command;
use crate::app::panels::context::Cx;
use crate::app::panels::icons::Icon;
use crate::app::panels::labels::{self, ROOT_MODES};
use crate::app::panels::widgets::{self, command_button, command_icon, right_aligned};
use crate::app::preview::Preview;
use crate::app::state::centre::CentreTab;
use crate::app::theme::{self, ROW_HEIGHT};

const MARGIN: i8 = 3;
const MENU_WIDTH: f32 = 260.0;

/// The switches of the menu, in groups.
const SWITCHES: [&[Command]; 3] = [
    &[Command::Mesh, Command::Textures, Command::Bones],
    &[
        Command::Ik,
        Command::Path,
        Command::Points,
        Command::Onion,
        Command::Trail,
    ],
    &[Command::Mirror, Command::Follow],
];

/// Draws the controls at the bottom right of `area`.
pub fn draw(ui: &mut Ui, cx: &mut Cx, area: Rect) {
    let row = area.with_min_y(area.bottom() - ROW_HEIGHT - 2.0 * f32::from(MARGIN));
    let layout = Layout::right_to_left(Align::Center);
    let mut ui = ui.new_child(UiBuilder::new().max_rect(row).layout(layout));
    let frame = Frame::new()
        .fill(cx.tones.panel)
        .corner_radius(6)
        .inner_margin(MARGIN);
    frame.show(&mut ui, |ui| controls(ui, cx));
}

/// Adds the controls, from the right.
fn controls(ui: &mut Ui, cx: &mut Cx) {
    let state = cx.state;
    ui.spacing_mut().item_spacing.x = 2.0;
    command_icon(ui, cx, Icon::Frame, Command::Frame);
    if state.centre == CentreTab::Viewport && state.shown_editor().is_none() {
        command_button(ui, cx, "Curves", Command::PlotPanel);
    }
    let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    MenuButton::from_button(widgets::tab(ui, "Show…", false))
        .config(stays_open)
        .ui(ui, |ui| switches(ui, cx));
    if state.viewer.preview.as_ref().is_some_and(may_be_z_up) {
        command_button(ui, cx, "Z is up", Command::ZUp);
    } else {
        let mode = labels::root_mode(state.settings.root).to_lowercase();
        // Above another tab the viewport is so short that a long label would reach the figure.
        let label = match state.centre {
            CentreTab::Viewport => format!("Root: {mode}"),
            _ => "Root…".into(),
        };
        MenuButton::from_button(widgets::tab(ui, &label, false)).ui(ui, |ui| root_modes(ui, cx));
    }
    // Nothing in the picture tells that it is mirrored.
    if state.view.mirror {
        command_button(ui, cx, "Mirrored", Command::Mirror);
    }
}

/// Whether the model's file leaves it open which way is up.
fn may_be_z_up(preview: &Preview) -> bool {
    let has_meshes = !preview.actor.meshes.meshes.is_empty();
    has_meshes && preview.bound().figure.skeleton.up_axis() == UpAxis::Unknown
}

fn switches(ui: &mut Ui, cx: &mut Cx) {
    ui.set_width(MENU_WIDTH);
    ui.spacing_mut().item_spacing.y = 1.0;
    theme::outline_controls(ui);
    for (index, group) in SWITCHES.into_iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for &command in group {
            ui.horizontal(|ui| switch(ui, cx, command));
        }
    }
}

fn switch(ui: &mut Ui, cx: &mut Cx, command: Command) {
    let mut is_on = cx.state.is_on(command) == Some(true);
    if ui.checkbox(&mut is_on, command.label()).changed() {
        cx.run(command);
    }
    let keys = RichText::new(command.keys(ui.ctx())).color(cx.tones.dim);
    right_aligned(ui, |ui| ui.label(keys));
}

fn root_modes(ui: &mut Ui, cx: &mut Cx) {
    for mode in ROOT_MODES {
        let is_current = mode == cx.state.settings.root;
        if ui
            .selectable_label(is_current, labels::root_mode(mode))
            .clicked()
        {
            cx.emit(Action::Root(mode));
            ui.close();
        }
    }
}
