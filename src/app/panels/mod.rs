//! The panels draw the state and emit actions; they change nothing themselves.

mod axis;
mod browser;
mod chains;
mod clip_lanes;
mod clip_list;
mod compare;
mod curves;
mod dialogs;
mod export;
mod folders;
mod help;
mod icons;
mod inspector;
mod item;
mod menu;
mod resizable;
mod sequence_lanes;
mod status;
mod timeline;
mod transport;
mod viewport;
mod widgets;

use std::sync::{Arc, Mutex};

use egui::{CentralPanel, Frame, Margin, Panel, Ui};

use self::resizable::{HEIGHT, ResizablePanel, WIDTH};
use super::theme::Tones;
use super::{Action, Command, State};
use crate::render::{DrawList, Renderer};

/// The viewport keeps at least this share of the window each way.
const SIDE_PANEL_SHARE: f32 = 0.3;
const BOTTOM_PANEL_SHARE: f32 = 0.26;

/// What panels remember from frame to frame, and nothing else needs.
#[derive(Default)]
pub struct Scratch {
    search_requests: u32,
    reveals: u32,
    disk_cursor: Option<usize>,
    curves: curves::Cache,
}

/// What every panel is given.
pub struct Cx<'a> {
    pub state: &'a State,
    pub tones: Tones,
    actions: &'a mut Vec<Action>,
}

impl Cx<'_> {
    pub fn emit(&mut self, action: Action) {
        self.actions.push(action);
    }

    pub fn emit_if(&mut self, condition: bool, action: impl FnOnce() -> Action) {
        self.actions.extend(condition.then(action));
    }

    pub fn run_if(&mut self, condition: bool, command: Command) {
        self.emit_if(condition, || Action::Run(command));
    }
}

pub fn draw(
    ui: &mut Ui,
    state: &State,
    scratch: &mut Scratch,
    draw_list: DrawList,
    renderer: Option<&Arc<Mutex<Renderer>>>,
    actions: &mut Vec<Action>,
) {
    let cx = &mut Cx {
        state,
        tones: Tones::of(ui),
        actions,
    };
    let (tones, window, mut layout) = (cx.tones, ui.max_rect().size(), state.settings.layout);
    let bar = Frame::new()
        .fill(tones.frame)
        .inner_margin(Margin::symmetric(8, 3));
    let plain = Frame::new().fill(tones.panel);
    Panel::top("menu")
        .frame(bar)
        .show(ui, |ui| menu::draw(ui, cx));
    Panel::bottom("status")
        .frame(bar)
        .show(ui, |ui| status::draw(ui, cx));
    if layout.browser {
        let range = 240.0..=(window.x * SIDE_PANEL_SHARE).max(240.0);
        let panel = ResizablePanel {
            name: "browser",
            place: Panel::left,
            axis: WIDTH,
            frame: plain,
            range,
        };
        panel.show(ui, &mut layout.browser_width, |ui| {
            browser::draw(ui, cx, scratch)
        });
    }
    if layout.inspector {
        let range = 220.0..=(window.x * SIDE_PANEL_SHARE * 0.75).max(220.0);
        let panel = ResizablePanel {
            name: "inspector",
            place: Panel::right,
            axis: WIDTH,
            frame: plain,
            range,
        };
        panel.show(ui, &mut layout.inspector_width, |ui| {
            inspector::draw(ui, cx)
        });
    }

    let height = timeline::height(state).min(window.y * 0.42);
    Panel::bottom("timeline")
        .frame(plain)
        .resizable(false)
        .exact_size(height)
        .show(ui, |ui| timeline::draw(ui, cx));
    if layout.plot && state.shown_editor().is_none() {
        let range = 110.0
            ..=(window.y * BOTTOM_PANEL_SHARE)
                .max(window.y - 560.0)
                .max(110.0);
        let panel = ResizablePanel {
            name: "curves",
            place: Panel::bottom,
            axis: HEIGHT,
            frame: plain,
            range,
        };
        panel.show(ui, &mut layout.plot_height, |ui| {
            curves::draw(ui, cx, &mut scratch.curves)
        });
    }

    CentralPanel::no_frame().show(ui, |ui| viewport::draw(ui, cx, draw_list, renderer));
    dialogs::draw(ui, cx);
    // First, so that a switch thrown in this frame is not set back.
    if layout != state.settings.layout {
        actions.insert(0, Action::ResizePanels(layout));
    }
}
