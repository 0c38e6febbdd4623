//! What would be saved and what that would break, and the questions before edits are lost.

use egui::{Align, Label, RichText, Ui, vec2};

use super::parts::{buttons, error_text};
use crate::app::action::Action;
use crate::app::draft_edit::{DraftEdit, EditKind, name_of_key};
use crate::app::panels::context::Cx;
use crate::app::panels::icons::Icon;
use crate::app::panels::widgets::{
    self, cut_left, cut_right, heading, hint, is_confirmed, primary,
};
use crate::app::state::dialog::Departure;
use crate::app::state::draft_forms::SaveForm;
use crate::app::state::drafts::{DraftAction, EditedArchive};
use crate::app::theme::{self, ROW_HEIGHT};
use crate::catalog::ArchiveId;
use crate::edit::Mark;
use crate::formats::text::counted;

const MARK_WIDTH: f32 = 70.0;
const NAME_WIDTH: f32 = 250.0;
/// No more changes of one archive are listed than this, and no more hazards.
const MOST_LISTED: usize = 200;

pub fn hazards(ui: &mut Ui, cx: &Cx, form: &SaveForm) {
    match form.hazards.as_deref() {
        None => hint(ui, "Looking for what would break in the game…"),
        Some([]) => hint(ui, "Nothing was found that is known to break the game."),
        Some(hazards) => {
            heading(ui, "Would break the game");
            for hazard in hazards.iter().take(MOST_LISTED) {
                error_text(ui, cx, &hazard.to_string());
            }
        }
    }
}

/// Lists the changes, archive by archive. Where there are several, each can be left out.
pub fn list(ui: &mut Ui, cx: &mut Cx, form: &SaveForm) {
    heading(ui, "Changes");
    let drafts = &cx.state.drafts;
    let has_choice = drafts.changed().count() > 1 || !form.left_out.is_empty();
    for archive in drafts.changed() {
        let original = archive.draft().original();
        let count = counted(archive.draft().marks().count(), "change");
        let title = format!("{}: {count}", original.name);
        let mut is_saved = !form.left_out.contains(&archive.id);
        let response = if has_choice {
            ui.checkbox(&mut is_saved, title)
        } else {
            ui.label(title)
        };
        if response.on_hover_text(&original.place).changed() {
            cx.draft(DraftAction::ToggleSaved(archive.id));
        }
        if is_saved {
            ui.scope(|ui| rows(ui, cx, archive));
            dictionary_lines(ui, archive);
        }
    }
}

fn rows(ui: &mut Ui, cx: &mut Cx, archive: &EditedArchive) {
    ui.spacing_mut().item_spacing.y = 0.0;
    for (key, mark) in archive.draft().marks().take(MOST_LISTED) {
        row(ui, cx, archive, key, mark);
        let Some(report) = archive.draft().report(key) else {
            continue;
        };
        for loss in &report.losses {
            let text = RichText::new(loss).small().color(cx.tones.accent);
            ui.add(Label::new(text).wrap());
        }
    }
}

fn row(ui: &mut Ui, cx: &mut Cx, archive: &EditedArchive, key: u64, mark: Mark) {
    let tones = cx.tones;
    let (_, mut rest) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
    if !ui.is_rect_visible(rest) {
        return;
    }
    let name = name_of_key(cx.state.library(), archive.id, key);
    let button = cut_right(&mut rest, ROW_HEIGHT);
    let revert = widgets::icon_at(ui, button, Icon::Close, &format!("Revert {name}"));
    if revert.on_hover_text("Revert").clicked() {
        cx.draft(DraftAction::Edit(DraftEdit {
            archive: archive.id,
            kind: EditKind::Revert { key },
        }));
    }
    let cell = cut_left(&mut rest, MARK_WIDTH);
    let label = mark.label();
    widgets::text(ui, cell, Align::Min, label, theme::small(), tones.accent);
    let cell = cut_left(&mut rest, NAME_WIDTH);
    widgets::name(ui, cell, &name, theme::mono(), tones.text);
    let Some(report) = archive.draft().report(key) else {
        return;
    };
    let text = match (&report.source_name, &report.reshape) {
        (Some(source), _) => format!("from {source}"),
        (None, Some(reshape)) => reshape.to_string(),
        (None, None) => return,
    };
    widgets::text(ui, rest, Align::Min, &text, theme::small(), tones.dim);
}

fn dictionary_lines(ui: &mut Ui, archive: &EditedArchive) {
    let paths: Vec<&str> = archive.draft().added_paths().collect();
    if paths.is_empty() {
        return;
    }
    ui.horizontal(|ui| {
        if ui.button("Copy the dictionary lines").clicked() {
            ui.ctx().copy_text(paths.join("\n") + "\n");
        }
        hint(ui, "Without them, added clips have no names next time.");
    });
}

/// Asks before `departure` closes archives that have unsaved edits.
pub fn unsaved(ui: &mut Ui, cx: &mut Cx, departure: &Departure) {
    ui.label("The changes to these will be lost otherwise:");
    for archive in cx.state.unsaved_archives_closed_by(departure) {
        ui.add(Label::new(RichText::new(&archive.name).monospace()).truncate());
    }
    buttons(ui, cx, "Cancel", |ui, cx| {
        if ui.add(primary(ui, "Save…")).clicked() || is_confirmed(ui) {
            cx.draft(DraftAction::SaveBeforeDeparting);
        }
        if ui.button("Discard").clicked() {
            cx.draft(DraftAction::DepartUnsaved);
        }
    });
}

/// Asks which to keep of an archive's unsaved edits and the new version of its file.
pub fn changed_on_disk(ui: &mut Ui, cx: &mut Cx, id: ArchiveId) {
    if let Some(archive) = cx.state.library().archive(id) {
        let text = format!(
            "{} has changed on disk. Your unsaved changes were made to the version before.",
            archive.name
        );
        ui.add(Label::new(text).wrap());
    }
    hint(
        ui,
        "If you keep yours, a save holds nothing of the new one.",
    );
    ui.add_space(10.0);
    ui.horizontal(|ui| {
        widgets::right_aligned(ui, |ui| {
            if ui.add(primary(ui, "Keep mine")).clicked() || is_confirmed(ui) {
                cx.emit(Action::CloseDialog);
            }
            if ui.button("Discard mine and reload").clicked() {
                cx.draft(DraftAction::Discard(id));
            }
        });
    });
}
