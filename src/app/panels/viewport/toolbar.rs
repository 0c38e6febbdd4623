//! The row of switches above the 3D view.

use egui::Ui;

use crate::anim::{RootMode, UpAxis};
use crate::app::action::Action;
use crate::app::commands::Command;
use crate::app::panels::context::Cx;
use crate::app::panels::icons::Icon;
use crate::app::panels::labels::{self, ROOT_MODES};
use crate::app::panels::widgets::{self, command_button, command_icon, right_aligned};
use crate::app::preview::Preview;

/// Narrower than this, the toolbar is set more tightly.
const FULL_WIDTH: f32 = 730.0;
const FRAME_BUTTON_WIDTH: f32 = 28.0;

/// The switches and their labels. As many are shown as there is room for.
const SWITCHES: [(&str, Command); 10] = [
    ("Mesh", Command::Mesh),
    ("Textures", Command::Textures),
    ("Bones", Command::Bones),
    ("IK", Command::Ik),
    ("Path", Command::Path),
    ("Points", Command::Points),
    ("Onion", Command::Onion),
    ("Trail", Command::Trail),
    ("Mirror", Command::Mirror),
    ("Follow", Command::Follow),
];

/// The sizes that depend on how much room there is, in points.
struct Style {
    button_padding: f32,
    /// The width that a switch takes on average.
    switch_width: f32,
    root_mode_width: f32,
    root_mode_label: fn(RootMode) -> String,
}

const WIDE: Style = Style {
    button_padding: 7.0,
    switch_width: 51.0,
    root_mode_width: 168.0,
    root_mode_label: long_label,
};
const NARROW: Style = Style {
    button_padding: 4.0,
    switch_width: 45.0,
    root_mode_width: 76.0,
    root_mode_label: short_label,
};

pub fn draw(ui: &mut Ui, cx: &mut Cx) {
    let style = if ui.available_width() < FULL_WIDTH {
        NARROW
    } else {
        WIDE
    };
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = style.button_padding;
        if cx.state.viewer.preview.as_ref().is_some_and(may_be_z_up) {
            command_button(ui, cx, "Z is up", Command::ZUp);
        } else {
            root_mode(ui, cx, &style);
        }
        ui.add_space(6.0);
        let fitting = (ui.available_width() - FRAME_BUTTON_WIDTH) / style.switch_width;
        for (text, command) in SWITCHES.into_iter().take(fitting as usize) {
            command_button(ui, cx, text, command);
        }
        right_aligned(ui, |ui| command_icon(ui, cx, Icon::Frame, Command::Frame));
    });
}

/// Whether the model's file leaves it open which way is up.
fn may_be_z_up(preview: &Preview) -> bool {
    let has_meshes = !preview.actor.meshes.meshes.is_empty();
    has_meshes && preview.bound().figure.skeleton.up_axis() == UpAxis::Unknown
}

fn root_mode(ui: &mut Ui, cx: &mut Cx, style: &Style) {
    let current = &cx.state.settings.root;
    let modes = ROOT_MODES.map(|mode| (mode, (style.root_mode_label)(mode)));
    if let Some(mode) = widgets::choice(ui, "Root motion", style.root_mode_width, current, modes) {
        cx.emit(Action::Root(mode));
    }
}

fn long_label(mode: RootMode) -> String {
    format!("Root: {}", labels::root_mode(mode).to_lowercase())
}

fn short_label(mode: RootMode) -> String {
    match mode {
        RootMode::Origin => "Origin".into(),
        _ => labels::root_mode(mode).into(),
    }
}
