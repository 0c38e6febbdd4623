//! What the card says while a game is being opened.

use egui::Ui;

use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::status;
use crate::app::panels::widgets::hint;
use crate::app::tasks::{Task, TaskKind};
use crate::formats::text::counted;

pub fn draw(ui: &mut Ui, cx: &mut Cx, title: &str, task: &Task) {
    let state = cx.state;
    ui.label(format!("Opening {title}"));
    ui.horizontal(|ui| {
        if ui.button("Cancel").clicked() {
            cx.emit(Action::Cancel(TaskKind::Open));
        }
        status::task_progress(ui, cx, task);
    });
    let clips = counted(state.browser.shown.total, "clip");
    hint(
        ui,
        &format!("{clips} so far. The next start will be quicker."),
    );
}
