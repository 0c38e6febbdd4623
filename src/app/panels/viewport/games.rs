//! What the cards about games hold: the offer of those that are installed, and how far one is open.

use egui::{Button, RichText, Ui};

use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::status;
use crate::app::panels::widgets::hint;
use crate::app::state::State;
use crate::app::tasks::{Task, TaskKind};
use crate::formats::text::counted;

/// Whether the window is as it starts, with nothing of the user's in it, and has games to offer.
pub fn has_offer(state: &State) -> bool {
    let library = state.library();
    !state.installed_games.is_empty()
        && library.archives().iter().all(|archive| archive.is_demo())
        && library.assets().is_empty()
        && library.catalog().installs().is_empty()
        && !state.editing.is_users_own()
}

pub fn offer(ui: &mut Ui, cx: &mut Cx) {
    ui.label("Open an installed game");
    ui.horizontal_wrapped(|ui| {
        for game in &cx.state.installed_games {
            let button = Button::new(RichText::new(&game.title).color(cx.tones.accent));
            let path = game.path.display().to_string();
            if ui.add(button).on_hover_text(path).clicked() {
                cx.emit(Action::Open(vec![game.path.clone()]));
            }
        }
    });
    hint(
        ui,
        "Nothing is unpacked, and nothing is written into its folder.",
    );
}

pub fn progress(ui: &mut Ui, cx: &mut Cx, title: &str, task: &Task) {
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
