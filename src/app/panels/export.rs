//! The one dialog for every format.

use clap::ValueEnum;
use egui::{DragValue, Label, RichText, Role, TextEdit, Ui};

use super::dialogs::{buttons, is_confirmed, list};
use super::viewport::ROOT_MODES;
use super::widgets::{self, choice, field, hint, primary, tab};
use super::{Cx, status};
use crate::app::Action;
use crate::app::saving::{ExportForm, Purpose};
use crate::app::tasks::Kind;
use crate::export::{Format, Report};

const RATES: [f32; 5] = [24.0, 25.0, 30.0, 60.0, 120.0];
const MOST_LISTED: usize = 200;

pub fn draw(ui: &mut Ui, cx: &mut Cx, shown: &ExportForm) {
    let (mut form, task) = (shown.clone(), cx.state.tasks.find(Kind::Write));
    ui.add_enabled_ui(task.is_none(), |ui| {
        field(ui, "What", |ui| ui.add(Label::new(&shown.what).truncate()));
        format(ui, &mut form);
        if form.options.format.is_posed() {
            options(ui, cx, &mut form);
        }
        destination(ui, cx, &mut form);
    });
    if (&form.options, form.one_file, &form.folder, &form.name)
        != (&shown.options, shown.one_file, &shown.folder, &shown.name)
    {
        cx.emit(Action::ChangeExport(ExportForm {
            report: None,
            ..form
        }));
    }
    shown
        .report
        .iter()
        .for_each(|report| outcome(ui, cx, report));
    let blocked = shown.report.as_ref().map_or(0, |report| {
        report
            .skipped
            .iter()
            .filter(|skipped| skipped.exists)
            .count()
    });
    buttons(ui, cx, "Close", |ui, cx| match task {
        Some(task) => {
            cx.emit_if(ui.button("Cancel").clicked(), || {
                Action::Cancel(Kind::Write)
            });
            status::progress(ui, cx, "", task.progress.counts());
        }
        None if blocked > 0 => cx
            .emit_if(ui.add(primary(ui, "Replace existing")).clicked(), || {
                Action::Export(true)
            }),
        None if shown.report.is_some() => cx.emit_if(is_confirmed(ui), || Action::CloseDialog),
        None => cx.emit_if(
            ui.add(primary(ui, "Export")).clicked() || is_confirmed(ui),
            || Action::Export(false),
        ),
    });
}

fn format(ui: &mut Ui, form: &mut ExportForm) {
    field(ui, "Format", |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for &format in &form.formats {
            if ui
                .add(tab(ui, format.extension(), form.options.format == format))
                .clicked()
            {
                form.options.format = format;
            }
        }
    });
    let purpose = form
        .options
        .format
        .to_possible_value()
        .and_then(|value| Some(value.get_help()?.to_string()))
        .unwrap_or_default();
    field(ui, "", |ui| hint(ui, &purpose));
}

fn options(ui: &mut Ui, cx: &Cx, form: &mut ExportForm) {
    let options = &mut form.options;
    options.root = field(ui, "Root motion", |ui| {
        choice(
            ui,
            "Exported root motion",
            170.0,
            &options.root,
            ROOT_MODES.map(|(mode, text)| (mode, text.into())),
        )
    })
    .unwrap_or(options.root);
    let rates = std::iter::once((None, "The clip's own".into()))
        .chain(RATES.map(|rate| (Some(rate), format!("{rate} fps"))));
    options.frame_rate = field(ui, "Frame rate", |ui| {
        choice(ui, "Frame rate", 170.0, &options.frame_rate, rates)
    })
    .unwrap_or(options.frame_rate);
    field(ui, "Range", |ui| {
        let (mut is_part, mut range) = (
            options.range.is_some(),
            options.range.unwrap_or(cx.state.playback.span()),
        );
        ui.checkbox(&mut is_part, "Only from");
        ui.add_enabled_ui(is_part, |ui| {
            let [start, end] = &mut range;
            ui.add(
                DragValue::new(start)
                    .speed(0.01)
                    .range(0.0..=*end)
                    .fixed_decimals(2)
                    .suffix(" s"),
            );
            ui.label("to");
            ui.add(
                DragValue::new(end)
                    .speed(0.01)
                    .range(*start..=86_400.0)
                    .fixed_decimals(2)
                    .suffix(" s"),
            );
        });
        options.range = is_part.then_some(range);
    });
    field(ui, "Scale", |ui| {
        ui.add(
            DragValue::new(&mut options.scale)
                .speed(0.01)
                .range(1e-4..=1e4)
                .suffix(" ×"),
        );
        for (unit, scale) in [("metres", 1.0), ("centimetres", 100.0), ("inches", 39.37)] {
            if ui.add(tab(ui, unit, options.scale == scale)).clicked() {
                options.scale = scale;
            }
        }
    });
    field(ui, "", |ui| {
        ui.checkbox(&mut options.mirror, "Mirrored");
        if options.format == Format::Glb {
            ui.checkbox(&mut options.mesh, "With the mesh");
        }
    });
}

fn destination(ui: &mut Ui, cx: &mut Cx, form: &mut ExportForm) {
    ui.separator();
    if form.is_many && form.options.format.holds_many_clips() && form.options.format != Format::Mtar
    {
        field(ui, "Files", |ui| {
            ui.radio_value(&mut form.one_file, false, "One for each clip");
            ui.radio_value(&mut form.one_file, true, "All in one");
        });
    }
    field(ui, "Folder", |ui| {
        widgets::right_aligned(ui, |ui| {
            cx.emit_if(ui.button("Browse…").clicked(), || {
                Action::Ask(Purpose::ExportFolder)
            });
            widgets::describe(
                &ui.add(TextEdit::singleline(&mut form.folder).desired_width(f32::INFINITY)),
                Role::TextInput,
                "Export folder",
            );
        });
    });
    if form.is_one_file() {
        field(ui, "Name", |ui| {
            widgets::describe(
                &ui.add(
                    TextEdit::singleline(&mut form.name).desired_width(ui.available_width() - 74.0),
                ),
                Role::TextInput,
                "File name",
            );
            ui.label(format!(".{}", form.options.format.extension()));
        });
    }
}

fn outcome(ui: &mut Ui, cx: &Cx, report: &Report) {
    ui.separator();
    ui.label(
        RichText::new(report.summary()).color(if report.skipped.is_empty() {
            cx.tones.accent
        } else {
            cx.tones.error
        }),
    );
    list(ui, ui.ctx().content_rect().height() - 110.0, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let skipped = report
            .skipped
            .iter()
            .map(|skipped| format!("Skipped {}: {}", skipped.clip, skipped.reason));
        let lines = skipped
            .chain(report.warnings.iter().map(|warning| warning.brief()))
            .chain(report.written.iter().map(|path| path.display().to_string()));
        lines.take(MOST_LISTED).for_each(|line| hint(ui, &line));
    });
}
