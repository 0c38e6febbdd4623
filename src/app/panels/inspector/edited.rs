//! What an edit has done to the clip that plays.

use egui::{Label, RichText, Ui};

use crate::app::commands::Command;
use crate::app::panels::context::Cx;
use crate::app::panels::widgets::{self, command_button, fact, heading, hint};
use crate::app::state::drafts::DraftAction;
use crate::app::wording::sentence;
use crate::catalog::ClipEntry;
use crate::edit::{Accuracy, ChangeReport, MILLIMETRES_PER_METRE, Mark};

/// Draws nothing for a clip that is as its file has it.
pub fn draw(ui: &mut Ui, cx: &mut Cx, entry: &ClipEntry) {
    let drafts = &cx.state.drafts;
    let (Some(archive), Some(key), Some(mark)) =
        (drafts.get(entry.id.archive), entry.key, drafts.mark(entry))
    else {
        return;
    };
    heading(ui, mark.label());
    if let Some(report) = archive.draft().report(key) {
        report_lines(ui, cx, report);
    }
    ui.horizontal_wrapped(|ui| {
        command_button(ui, cx, "Revert", Command::RevertClip);
        if drafts.source_of(entry).is_some() {
            let switch = widgets::tab(ui, "Show the source", !drafts.hides_source);
            if ui.add(switch).clicked() {
                cx.draft(DraftAction::ToggleSource);
            }
        }
        if mark == Mark::Added
            && let Some(path) = cx.state.library().game_path(entry)
            && ui.button("Copy its dictionary line").clicked()
        {
            ui.ctx().copy_text(path.into());
        }
    });
}

fn report_lines(ui: &mut Ui, cx: &Cx, report: &ChangeReport) {
    if let Some(name) = &report.source_name {
        fact(ui, "From", name);
    }
    if let Some(reshape) = &report.reshape {
        hint(ui, &sentence(&reshape.to_string()));
    }
    match &report.accuracy {
        Some(accuracy) => accuracy_lines(ui, cx, accuracy),
        None => fact(ui, "Accuracy", "an exact copy"),
    }
    for loss in &report.losses {
        let text = RichText::new(sentence(loss)).color(cx.tones.accent);
        ui.add(Label::new(text).wrap());
    }
    for note in &report.notes {
        hint(ui, &sentence(note));
    }
}

/// Gives the largest error. One that is more than is promised stands out, and says where it is.
fn accuracy_lines(ui: &mut Ui, cx: &Cx, accuracy: &Accuracy) {
    let millimetres = accuracy.distance.amount * MILLIMETRES_PER_METRE;
    let degrees = accuracy.angle.amount;
    let text = format!("{millimetres:.1} mm, {degrees:.2}°");
    let whole = format!("The largest errors are {accuracy}.");
    let row = ui.scope(|ui| fact(ui, "Accuracy", text));
    row.response.on_hover_text(&whole);
    if !accuracy.is_faithful() {
        let text = RichText::new(whole).color(cx.tones.error);
        ui.add(Label::new(text).wrap());
    }
}
