use std::time::Duration;

use egui::{Button, Label, ProgressBar, RichText, Ui};

use super::Cx;
use super::widgets::{count, right_aligned};
use crate::app::tasks::{Kind, Task};
use crate::app::{Action, Command};

const PROGRESS_TICK: Duration = Duration::from_millis(100);

pub fn draw(ui: &mut Ui, cx: &mut Cx) {
    let (state, tones) = (cx.state, cx.tones);
    ui.spacing_mut().interact_size.y = 18.0;
    ui.spacing_mut().button_padding.y = 1.0;
    ui.horizontal(|ui| {
        right_aligned(ui, |ui| {
            let errors = state.problems.iter().filter(|problem| problem.is_error).count();
            for (number, noun, colour) in
                [(state.problems.len() - errors, "warning", tones.accent), (errors, "error", tones.error)]
            {
                let button =
                    Button::new(RichText::new(count(number, noun)).small().color(colour)).frame_when_inactive(false);
                cx.run_if(
                    number > 0 && ui.add(button).on_hover_text(Command::Problems.tooltip(ui.ctx())).clicked(),
                    Command::Problems,
                );
            }
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                match (&state.capture, slow_task(cx)) {
                    (Some(capture), _) => progress(ui, cx, "Drawing", (capture.frames.len(), capture.times.len())),
                    (None, Some((task, label))) => {
                        progress(ui, cx, label, task.progress.counts());
                        cx.emit_if(
                            task.kind != Kind::Search && ui.button(RichText::new("Cancel").small()).clicked(),
                            || Action::Cancel(task.kind),
                        );
                    }
                    (None, None) => {
                        let text = if state.status.is_empty() {
                            "Drop archives, models, packages, sequences or folders anywhere. F1 lists the keys."
                        } else {
                            &state.status
                        };
                        ui.add(
                            Label::new(RichText::new(text).small().color(if state.status.is_empty() {
                                tones.dim
                            } else {
                                tones.text
                            }))
                            .truncate(),
                        );
                    }
                }
            });
        });
    });
}

fn slow_task<'a>(cx: &Cx<'a>) -> Option<(&'a Task, &'static str)> {
    let is_worth_showing = |task: &&Task| {
        !task.progress.is_cancelled() && (task.kind != Kind::Search || task.progress.counts().1 > 0)
    };
    cx.state
        .tasks
        .running
        .iter()
        .filter(is_worth_showing)
        .find_map(|task| Some((task, task.kind.label()?)))
}

pub fn progress(ui: &mut Ui, cx: &Cx, label: &str, (done, total): (usize, usize)) {
    ui.ctx().request_repaint_after(PROGRESS_TICK);
    ui.label(RichText::new(label).small());
    if total > 0 {
        ui.add(
            ProgressBar::new(done as f32 / total as f32)
                .desired_width(160.0)
                .desired_height(5.0)
                .fill(cx.tones.accent),
        );
    }
    let width = total.to_string().len();
    ui.label(
        RichText::new(if total > 0 {
            format!("{done:>width$} / {total}")
        } else {
            count(done, "file")
        })
        .monospace()
        .color(cx.tones.dim),
    );
}
