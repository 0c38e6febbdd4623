//! The dialog that adds a clip to an archive under a new path.

use egui::{Label, RichText, Role, TextEdit, Ui};

use super::parts::{buttons, error_text};
use crate::app::draft_edit::{DraftEdit, EditKind};
use crate::app::panels::context::Cx;
use crate::app::panels::widgets::{self, field, hint, is_confirmed, long_choice, primary};
use crate::app::state::draft_forms::AddForm;
use crate::app::state::drafts::DraftAction;
use crate::edit::Draft;

const ADVICE: &str = "The archive stores only the key. Put the path in a dictionary, or the name \
                      is lost. No motion graph knows a new clip, so only a script can play it.";

pub fn draw(ui: &mut Ui, cx: &mut Cx, shown: &AddForm) {
    let mut form = shown.clone();
    field(ui, "What", |ui| {
        ui.add(Label::new(&form.motion_name).truncate())
    });
    field(ui, "Archive", |ui| archive_choice(ui, cx, &mut form));
    field(ui, "Path", |ui| {
        let text = TextEdit::singleline(&mut form.game_path).desired_width(f32::INFINITY);
        widgets::describe(&ui.add(text), Role::TextInput, "Path in the game");
    });
    if form.archive != shown.archive || form.game_path != shown.game_path {
        cx.draft(DraftAction::ChangeAddForm(form.clone()));
    }

    let game_path = form.game_path.trim();
    let key = form.draft.as_ref().map(|draft| draft.key_for(game_path));
    match &key {
        Some(Ok(key)) => field(ui, "Key", |ui| {
            ui.label(RichText::new(format!("{key:016x}")).monospace());
            if ui.button("Copy the dictionary line").clicked() {
                let line = game_path.trim_end_matches(".gani");
                ui.ctx().copy_text(line.into());
            }
        }),
        Some(Err(refusal)) => field(ui, "", |ui| error_text(ui, cx, refusal)),
        None => field(ui, "", |ui| hint(ui, "Reading the archive…")),
    }
    field(ui, "", |ui| hint(ui, ADVICE));
    buttons(ui, cx, "Cancel", |ui, cx| {
        let is_sound = matches!(key, Some(Ok(_)));
        let is_clicked = ui.add_enabled(is_sound, primary(ui, "Add")).clicked();
        if is_clicked || (is_sound && is_confirmed(ui)) {
            let kind = EditKind::Add {
                game_path: game_path.into(),
                motion: form.motion.clone(),
            };
            let archive = form.archive;
            cx.draft(DraftAction::Edit(DraftEdit { archive, kind }));
        }
    });
}

fn archive_choice(ui: &mut Ui, cx: &Cx, form: &mut AddForm) {
    let library = cx.state.library();
    let name = match library.archive(form.archive) {
        Some(archive) => archive.name.clone(),
        None => String::new(),
    };
    let archives = library.archives().iter();
    let options = archives
        .filter(|archive| Draft::refusal(archive).is_none())
        .map(|archive| (archive.id, archive.name.clone()));
    let width = ui.available_width();
    if let Some(id) = long_choice(ui, "Archive", width, &form.archive, name, options) {
        form.archive = id;
    }
}
