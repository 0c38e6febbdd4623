//! The export dialog, which serves every format.

use std::ops::RangeInclusive;

use clap::ValueEnum;
use egui::{DragValue, Label, RichText, Role, TextEdit, Ui};

use super::export_details;
use super::parts::{buttons, list};
use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::labels::{self, ROOT_MODES};
use crate::app::panels::status;
use crate::app::panels::widgets::{self, choice, field, hint, is_confirmed, primary, tab};
use crate::app::state::dialog::PathPurpose;
use crate::app::state::export_form::ExportForm;
use crate::app::tasks::TaskKind;
use crate::export::{Format, Options, Preset, Report};

const LATEST_TIME: f32 = 86_400.0;
const REPORT_HEIGHT: f32 = 110.0;
const MOST_REPORT_LINES: usize = 200;

pub fn draw(ui: &mut Ui, cx: &mut Cx, shown: &ExportForm) {
    let mut form = shown.clone();
    ui.add_enabled_ui(!cx.state.tasks.is_running(TaskKind::Write), |ui| {
        field(ui, "What", |ui| ui.add(Label::new(&shown.what).truncate()));
        presets(ui, &mut form);
        format(ui, &mut form);
        if form.options.format.is_posed() {
            if !form.is_at_rest {
                motion_options(ui, cx, &mut form.options);
            }
            export_details::draw(ui, &mut form);
        }
        ui.separator();
        destination(ui, cx, &mut form);
    });
    let is_changed = form.options != shown.options
        || form.one_file != shown.one_file
        || form.folder != shown.folder
        || form.name != shown.name;
    if is_changed {
        form.report = None;
        cx.emit(Action::ChangeExport(form));
    }

    if let Some(report) = &shown.report {
        ui.separator();
        outcome(ui, cx, report);
    }
    buttons(ui, cx, "Close", |ui, cx| {
        main_button(ui, cx, shown.report.as_deref())
    });
}

/// Offers the next step: to export, to cancel that, or to replace the files that were in the way.
fn main_button(ui: &mut Ui, cx: &mut Cx, report: Option<&Report>) {
    if let Some(task) = cx.state.tasks.find(TaskKind::Write) {
        if ui.button("Cancel").clicked() {
            cx.emit(Action::Cancel(TaskKind::Write));
        }
        status::task_progress(ui, cx, task);
        return;
    }
    let Some(report) = report else {
        if ui.add(primary(ui, "Export")).clicked() || is_confirmed(ui) {
            cx.emit(Action::Export { replace: false });
        }
        return;
    };
    if report.skipped.iter().any(|skipped| skipped.exists) {
        if ui.add(primary(ui, "Replace existing")).clicked() {
            cx.emit(Action::Export { replace: true });
        }
    } else if is_confirmed(ui) {
        cx.emit(Action::CloseDialog);
    }
}

/// Offers the tools whose format can hold the selection, and lights the one that the options suit.
fn presets(ui: &mut Ui, form: &mut ExportForm) {
    field(ui, "For", |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let current = Preset::of(&form.options);
        for preset in Preset::ALL {
            let button = tab(ui, preset.name(), current == Some(preset));
            let is_possible = form.formats.contains(&preset.format());
            if ui.add_enabled(is_possible, button).clicked() {
                preset.apply(&mut form.options);
            }
        }
    });
}

fn format(ui: &mut Ui, form: &mut ExportForm) {
    field(ui, "Format", |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for &format in &form.formats {
            let is_chosen = form.options.format == format;
            if ui.add(tab(ui, format.extension(), is_chosen)).clicked() && !is_chosen {
                form.options.format = format;
                if format == Format::Fbx {
                    // It states its own unit, so another format's would make the figure a giant.
                    form.options.scale = 1.0;
                }
            }
        }
    });
    field(ui, "", |ui| hint(ui, &description(form.options.format)));
}

/// What the command line's help says of `format`.
fn description(format: Format) -> String {
    if let Some(value) = format.to_possible_value()
        && let Some(help) = value.get_help()
    {
        return help.to_string();
    }
    String::new()
}

/// Draws the options of the formats that store poses, as opposed to a game's own curves.
fn motion_options(ui: &mut Ui, cx: &Cx, options: &mut Options) {
    field(ui, "Root motion", |ui| {
        let modes = ROOT_MODES.map(|mode| (mode, labels::root_mode(mode).into()));
        if let Some(mode) = choice(
            ui,
            "Exported root motion",
            export_details::CHOICE_WIDTH,
            &options.root,
            modes,
        ) {
            options.root = mode;
        }
    });
    field(ui, "Range", |ui| range(ui, cx, &mut options.range));
    field(ui, "", |ui| ui.checkbox(&mut options.mirror, "Mirrored"));
}

fn range(ui: &mut Ui, cx: &Cx, range: &mut Option<[f32; 2]>) {
    let mut is_limited = range.is_some();
    let [mut start, mut end] = range.unwrap_or(cx.state.playback.span());
    ui.checkbox(&mut is_limited, "Only from");
    ui.add_enabled_ui(is_limited, |ui| {
        ui.add(seconds(&mut start, 0.0..=end));
        ui.label("to");
        ui.add(seconds(&mut end, start..=LATEST_TIME));
    });
    *range = if is_limited { Some([start, end]) } else { None };
}

fn seconds(value: &mut f32, range: RangeInclusive<f32>) -> DragValue<'_> {
    DragValue::new(value)
        .speed(0.01)
        .range(range)
        .fixed_decimals(2)
        .suffix(" s")
}

fn destination(ui: &mut Ui, cx: &mut Cx, form: &mut ExportForm) {
    let format = form.options.format;
    if form.is_many && format.holds_many_clips() && format != Format::Mtar {
        field(ui, "Files", |ui| {
            ui.radio_value(&mut form.one_file, false, "One for each clip");
            ui.radio_value(&mut form.one_file, true, "All in one");
        });
    }
    field(ui, "Folder", |ui| {
        widgets::right_aligned(ui, |ui| {
            if ui.button("Browse…").clicked() {
                cx.emit(Action::AskForPath(PathPurpose::ExportFolder));
            }
            let response =
                ui.add(TextEdit::singleline(&mut form.folder).desired_width(f32::INFINITY));
            widgets::describe(&response, Role::TextInput, "Export folder");
        });
    });
    if form.is_one_file() {
        field(ui, "Name", |ui| {
            const EXTENSION_WIDTH: f32 = 74.0;
            let width = ui.available_width() - EXTENSION_WIDTH;
            let response = ui.add(TextEdit::singleline(&mut form.name).desired_width(width));
            widgets::describe(&response, Role::TextInput, "File name");
            ui.label(format!(".{}", format.extension()));
        });
    }
}

/// Lists what the last export skipped, warned of and wrote.
fn outcome(ui: &mut Ui, cx: &Cx, report: &Report) {
    let colour = if report.skipped.is_empty() {
        cx.tones.text
    } else {
        cx.tones.error
    };
    ui.label(RichText::new(report.summary()).color(colour));

    let skipped = report
        .skipped
        .iter()
        .map(|skipped| format!("Skipped {}: {}", skipped.clip, skipped.reason));
    let warnings = report.warnings.iter().map(|warning| warning.brief());
    let written = report.written.iter().map(|path| path.display().to_string());
    let lines = skipped.chain(warnings).chain(written);
    list(ui, ui.ctx().content_rect().height() - REPORT_HEIGHT, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for line in lines.take(MOST_REPORT_LINES) {
            hint(ui, &line);
        }
    });
}
