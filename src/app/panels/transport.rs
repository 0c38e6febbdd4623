//! Play, step, loop, speed, and the clock.

use egui::{Button, RichText, Ui};

use super::icons::Icon;
use super::widgets::{self, command_icon, right_aligned, tab};
use super::{Cx, axis};
use crate::app::playback::SPEEDS;
use crate::app::{Action, Command};

pub fn draw(ui: &mut Ui, cx: &mut Cx) {
    let (state, playback) = (cx.state, &cx.state.playback);
    let is_narrow = ui.available_width() < 560.0;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        command_icon(ui, cx, Icon::First, Command::ToStart);
        command_icon(ui, cx, Icon::Back, Command::StepBack);
        command_icon(
            ui,
            cx,
            if playback.playing && !playback.timing.is_pose() {
                Icon::Pause
            } else {
                Icon::Play
            },
            Command::Play,
        );
        command_icon(ui, cx, Icon::On, Command::StepOn);
        if !is_narrow {
            command_icon(ui, cx, Icon::Last, Command::ToEnd);
        }
        ui.spacing_mut().item_spacing.x = 5.0;
        ui.add_space(5.0);
        command_icon(ui, cx, Icon::Loop, Command::Loop);
        widgets::choice(
            ui,
            "Speed",
            64.0,
            &playback.speed,
            SPEEDS.map(|speed| (speed, format!("{speed}×"))),
        )
        .into_iter()
        .for_each(|speed| cx.emit(Action::Speed(speed)));
        let clock =
            Button::new(RichText::new(clock(cx)).monospace().size(12.5)).frame_when_inactive(false);
        cx.run_if(
            ui.add(clock)
                .on_hover_text(Command::Seconds.tooltip(ui.ctx()))
                .clicked(),
            Command::Seconds,
        );
        if playback.range.is_some() && !is_narrow {
            widgets::command_button(ui, cx, "Clear range", Command::ClearRange);
        }
        right_aligned(ui, |ui| {
            let (is_sequence, is_modified) = (
                state.shown_editor().is_some(),
                state
                    .editor
                    .as_ref()
                    .is_some_and(|editor| editor.is_modified()),
            );
            ui.spacing_mut().item_spacing.x = 1.0;
            for (text, is_on) in [
                (
                    if is_modified {
                        "Sequence •"
                    } else {
                        "Sequence"
                    },
                    is_sequence,
                ),
                ("Clip", !is_sequence),
            ] {
                let response = ui
                    .add(tab(ui, text, is_on))
                    .on_hover_text(Command::ShowSequence.tooltip(ui.ctx()));
                cx.run_if(response.clicked() && !is_on, Command::ShowSequence);
            }
        });
    });
}

/// Always as wide as it can get, so that nothing moves during playback.
fn clock(cx: &Cx) -> String {
    let (playback, timing) = (&cx.state.playback, cx.state.playback.timing);
    let (now, end, unit) = match axis::in_seconds(cx) {
        true => (
            format!("{:.2}", playback.time),
            format!("{:.2}", timing.duration),
            " s",
        ),
        false => (
            format!("{:.1}", playback.frame()),
            timing.last_frame().to_string(),
            "",
        ),
    };
    format!(
        "{now:>width$} / {end}{unit}",
        width = end.len() + if unit.is_empty() { 2 } else { 0 }
    )
}
