//! The dialog that saves edited archives: by themselves, in their package, or as a mod.

use egui::{Button, Role, TextEdit, Ui};

use super::changes;
use super::parts::{buttons, error_text, list};
use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::widgets::{self, field, hint, is_confirmed, primary, tab};
use crate::app::state::dialog::PathPurpose;
use crate::app::state::draft_forms::{SaveChoices, SaveForm};
use crate::app::state::drafts::DraftAction;
use crate::app::tasks::TaskKind;
use crate::app::wording::sentence;
use crate::edit::save::{NOT_RUN_IN_A_GAME, SaveFormat, SaveOptions};

/// The height of the dialog's title and frame, and of the space above and below the dialog.
const FRAME_HEIGHT: f32 = 100.0;
const EXTENSION_WIDTH: f32 = 50.0;
/// No more packages are named than this.
const MOST_PACKAGES: usize = 3;

pub fn draw(ui: &mut Ui, cx: &mut Cx, form: &SaveForm) {
    let is_writing = cx.state.tasks.is_running(TaskKind::Write);
    // The fields differ with the format, so the list gets what they left in the last frame.
    let id = ui.scope_id().with("height under the list");
    let height_under_list: f32 = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let mut list_bottom = 0.0;
    ui.add_enabled_ui(!is_writing, |ui| {
        list(ui, FRAME_HEIGHT + height_under_list, |ui| {
            changes::hazards(ui, cx, form);
            changes::list(ui, cx, form);
        });
        list_bottom = ui.cursor().top();
        ui.separator();
        if let (Some(options), Some(shown)) = (&form.options, &form.choices) {
            let mut choices = shown.clone();
            fields(ui, cx, options, &mut choices);
            if choices != *shown {
                cx.draft(DraftAction::ChangeSaveChoices(Box::new(choices)));
            }
        }
    });
    ui.separator();
    hint(ui, NOT_RUN_IN_A_GAME);
    foot(ui, cx, form, is_writing);

    let height = (ui.cursor().top() - list_bottom).round();
    if height != height_under_list {
        ui.data_mut(|data| data.insert_temp(id, height));
        ui.request_repaint();
    }
}

/// Says what stands in the way, and offers to save. Enter neither replaces a file nor passes over a
/// hazard.
fn foot(ui: &mut Ui, cx: &mut Cx, form: &SaveForm, is_writing: bool) {
    let mut is_ready = false;
    let mut exists = false;
    if let (Some(options), Some(choices)) = (&form.options, &form.choices) {
        match choices.request(options) {
            Ok(request) => {
                is_ready = form.hazards.is_some() && !is_writing && !cx.state.drafts.has_pending();
                exists = form.existing_file.as_ref() == Some(&request.path);
            }
            Err(lack) => error_text(ui, cx, &lack),
        }
    }
    if let Some(failure) = &form.failure {
        error_text(ui, cx, failure);
    } else if exists && !is_writing {
        ui.colored_label(cx.tones.accent, "There is a file of that name already.");
    }
    let has_hazards = form.hazards.as_ref().is_some_and(|all| !all.is_empty());
    let label = if exists {
        "Replace the file"
    } else if has_hazards {
        "Save anyway"
    } else {
        "Save"
    };
    buttons(ui, cx, "Cancel", |ui, cx| {
        // A save that would lose a file or break the game is not the one to suggest.
        let button = if exists || has_hazards {
            Button::new(label)
        } else {
            primary(ui, label)
        };
        let is_clicked = ui.add_enabled(is_ready, button).clicked();
        if is_clicked || (is_ready && !exists && !has_hazards && is_confirmed(ui)) {
            cx.draft(DraftAction::Save { replace: exists });
        }
    });
}

fn fields(ui: &mut Ui, cx: &mut Cx, options: &SaveOptions, choices: &mut SaveChoices) {
    field(ui, "Save as", |ui| format(ui, options, choices));
    field(ui, "", |ui| hint(ui, &description(options, choices.format)));
    if choices.format == SaveFormat::Mod {
        mod_fields(ui, options, choices);
    }
    field(ui, "Folder", |ui| {
        widgets::right_aligned(ui, |ui| {
            if ui.button("Browse…").clicked() {
                cx.emit(Action::AskForPath(PathPurpose::ExportFolder));
            }
            text(ui, "Folder to save in", &mut choices.folder, "");
        });
    });
    field(ui, "File", |ui| {
        let width = ui.available_width() - EXTENSION_WIDTH;
        let response = ui.add(TextEdit::singleline(&mut choices.name).desired_width(width));
        widgets::describe(&response, Role::TextInput, "File name");
        ui.label(format!(".{}", choices.format.extension()));
    });
}

fn format(ui: &mut Ui, options: &SaveOptions, choices: &mut SaveChoices) {
    ui.spacing_mut().item_spacing.x = 2.0;
    for format in SaveFormat::ALL {
        let obstacle = options.obstacle(format);
        let button = tab(ui, format.extension(), choices.format == format);
        let response = ui.add_enabled(obstacle.is_none(), button);
        if let Some(obstacle) = obstacle {
            response.on_disabled_hover_text(sentence(obstacle));
        } else if response.clicked() {
            choices.set_format(options, format);
        }
    }
}

fn description(options: &SaveOptions, format: SaveFormat) -> String {
    let mut text = String::from(match format {
        SaveFormat::Archive => "The archive by itself.",
        SaveFormat::Package => "The package that held it, with its other files as they were.",
        SaveFormat::Mod => "A mod for SnakeBite to install.",
    });
    let paths = options.package_paths();
    if format != SaveFormat::Mod || paths.is_empty() {
        return text;
    }
    text += " It changes:";
    for path in paths.iter().take(MOST_PACKAGES) {
        text += &format!("\n{path}");
    }
    if paths.len() > MOST_PACKAGES {
        text += &format!("\nand {} more", paths.len() - MOST_PACKAGES);
    }
    if let Some(note) = options.unnamed_packages_note() {
        text += &format!("\n{}", sentence(&note));
    }
    text
}

fn mod_fields(ui: &mut Ui, options: &SaveOptions, choices: &mut SaveChoices) {
    let details = &mut choices.details;
    for (label, value) in [
        ("Mod name", &mut details.name),
        ("Version", &mut details.version),
        ("Author", &mut details.author),
        ("Website", &mut details.website),
    ] {
        field(ui, label, |ui| text(ui, label, value, ""));
    }
    field(ui, "Description", |ui| {
        let lines = TextEdit::multiline(&mut details.description).desired_rows(2);
        let response = ui.add(lines.desired_width(f32::INFINITY));
        widgets::describe(&response, Role::TextInput, "Description");
    });
    if options.needs_package_path() {
        let example = "such as /Assets/tpp/pack/player/motion/player2_resident_motion.fpk";
        field(ui, "Package", |ui| {
            text(ui, "Package path", &mut choices.package_path, example);
        });
    }
    if options.needs_archive_path() {
        let example = "such as /Assets/tpp/motion/mtar/player2/player2_resident.mtar";
        field(ui, "Archive", |ui| {
            text(ui, "Archive path", &mut choices.archive_path, example);
        });
    }
}

/// Adds a line of text that fills its row. The `label` is for screen readers.
fn text(ui: &mut Ui, label: &str, value: &mut String, example: &str) {
    let line = TextEdit::singleline(value).hint_text(example);
    let response = ui.add(line.desired_width(f32::INFINITY));
    widgets::describe(&response, Role::TextInput, label);
}
