//! The row above the ruler: play, step, loop, speed, the clock, and the tabs for clip and sequence.

use egui::{Button, RichText, Sense, Ui};

use crate::app::action::Action;
use crate::app::commands::Command;
use crate::app::panels::axis;
use crate::app::panels::clip_drop::DraggedSequence;
use crate::app::panels::context::Cx;
use crate::app::panels::icons::Icon;
use crate::app::panels::widgets::{self, command_icon, command_tab, right_aligned};
use crate::app::state::playback::SPEEDS;

/// Narrower than this, the row leaves out its least needed buttons.
const FULL_WIDTH: f32 = 560.0;

pub fn draw(ui: &mut Ui, cx: &mut Cx) {
    let playback = &cx.state.playback;
    let is_wide = ui.available_width() >= FULL_WIDTH;
    let play_icon = if playback.playing && !playback.timing.is_pose() {
        Icon::Pause
    } else {
        Icon::Play
    };
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        command_icon(ui, cx, Icon::First, Command::ToStart);
        command_icon(ui, cx, Icon::Back, Command::StepBack);
        command_icon(ui, cx, play_icon, Command::Play);
        command_icon(ui, cx, Icon::On, Command::StepOn);
        if is_wide {
            command_icon(ui, cx, Icon::Last, Command::ToEnd);
        }

        ui.spacing_mut().item_spacing.x = 5.0;
        ui.add_space(5.0);
        command_icon(ui, cx, Icon::Loop, Command::Loop);
        let speeds = SPEEDS.map(|speed| (speed, format!("{speed}×")));
        if let Some(speed) = widgets::choice(ui, "Speed", 64.0, &playback.speed, speeds) {
            cx.emit(Action::Speed(speed));
        }
        let clock = RichText::new(clock_text(cx)).monospace().size(12.5);
        let response = ui.add(Button::new(clock).frame_when_inactive(false));
        widgets::run_on_click(cx, response, Command::Seconds);
        if is_wide && playback.range.is_some() {
            widgets::command_button(ui, cx, "Clear range", Command::ClearRange);
        }
        right_aligned(ui, |ui| tabs(ui, cx));
    });
}

fn tabs(ui: &mut Ui, cx: &mut Cx) {
    let shows_sequence = cx.state.shown_editor().is_some();
    let sequence = if cx.state.editing.is_modified() {
        "Sequence •"
    } else {
        "Sequence"
    };
    ui.spacing_mut().item_spacing.x = 1.0;
    let tab = widgets::tab(ui, sequence, shows_sequence).sense(Sense::click_and_drag());
    let response = ui.add(tab);
    if cx.state.editing.editor().is_some() {
        response.dnd_set_drag_payload(DraggedSequence);
    }
    let response = response.on_hover_text(Command::ShowSequence.tooltip(ui.ctx()));
    if response.clicked() && !shows_sequence {
        cx.run(Command::ShowSequence);
    }
    let other = match cx.state.viewer.current_fragment() {
        Some(_) => "Alone",
        None => "Clip",
    };
    command_tab(ui, cx, other, !shows_sequence, Command::ShowSequence);
}

/// The time and the length, padded to the widest that they get so that nothing moves in playback.
fn clock_text(cx: &Cx) -> String {
    let playback = &cx.state.playback;
    if axis::in_seconds(cx) {
        let end = format!("{:.2}", playback.timing.duration);
        let width = end.len();
        format!("{:>width$.2} / {end} s", playback.time)
    } else {
        let end = playback.timing.last_frame().to_string();
        let width = end.len() + ".0".len();
        format!("{:>width$.1} / {end}", playback.frame())
    }
}
