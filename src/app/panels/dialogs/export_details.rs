//! The part of the export dialog that a preset fills in, behind a fold.

use egui::{CollapsingHeader, DragValue, Ui};

use crate::app::panels::widgets::{self, choice, field, hint, tab};
use crate::app::state::export_form::ExportForm;
use crate::export::{Format, INCHES_PER_METRE, Options};

pub const CHOICE_WIDTH: f32 = 170.0;
const FRAME_RATES: [f32; 5] = [24.0, 25.0, 30.0, 60.0, 120.0];
/// Units of length, and how many of each make a metre.
const UNITS: [(&str, f32); 3] = [
    ("metres", 1.0),
    ("centimetres", 100.0),
    ("inches", INCHES_PER_METRE),
];
/// An FBX file states its own unit, so there is none to choose.
const FBX_UNITS: [(&str, f32); 1] = [("true size", 1.0)];

/// Draws the fold, and while that is shut a line that sums it up.
pub fn draw(ui: &mut Ui, form: &mut ExportForm) {
    let fold = CollapsingHeader::new("Details")
        .icon(widgets::twisty)
        .show_unindented(ui, |ui| details(ui, form));
    if fold.body_response.is_none() {
        field(ui, "", |ui| hint(ui, &summary(form)));
    }
}

fn details(ui: &mut Ui, form: &mut ExportForm) {
    let options = &mut form.options;
    if !form.is_at_rest {
        field(ui, "Frame rate", |ui| {
            frame_rate(ui, &mut options.frame_rate)
        });
    }
    field(ui, "Scale", |ui| scale(ui, options));
    field(ui, "Rest pose", |ui| rest_pose(ui, options));
    if options.format.holds_scenes() {
        field(ui, "", |ui| ui.checkbox(&mut options.mesh, "With the mesh"));
    }
}

fn rest_pose(ui: &mut Ui, options: &mut Options) {
    if options.format.has_bone_frames() {
        ui.checkbox(&mut options.orient_bones, "Bones along limbs")
            .on_hover_text("Turns each bone to point at its child. Nothing moves.");
    }
    if options.format.has_rest_pose() {
        ui.checkbox(&mut options.rest_on_floor, "On the floor")
            .on_hover_text("Lifts the rest pose. The animation stays where it is.");
    }
}

fn summary(form: &ExportForm) -> String {
    let options = &form.options;
    let mut parts = Vec::new();
    if !form.is_at_rest {
        parts.push(match options.frame_rate {
            Some(rate) => format!("{rate} fps"),
            None => "The clip's own rate".into(),
        });
    }
    let mut units = units_of(options.format).iter();
    parts.push(match units.find(|(_, scale)| *scale == options.scale) {
        Some((unit, _)) => (*unit).into(),
        None => format!("{} × the size", options.scale),
    });
    if options.orient_bones && options.format.has_bone_frames() {
        parts.push("bones along limbs".into());
    }
    if options.rest_on_floor && options.format.has_rest_pose() {
        parts.push("rest pose on the floor".into());
    }
    if !options.mesh && options.format.holds_scenes() {
        parts.push("no mesh".into());
    }
    parts.join(", ")
}

fn units_of(format: Format) -> &'static [(&'static str, f32)] {
    match format {
        Format::Fbx => &FBX_UNITS,
        _ => &UNITS,
    }
}

fn frame_rate(ui: &mut Ui, frame_rate: &mut Option<f32>) {
    let mut rates = vec![(None, "The clip's own".into())];
    for rate in FRAME_RATES {
        rates.push((Some(rate), format!("{rate} fps")));
    }
    if let Some(rate) = choice(ui, "Frame rate", CHOICE_WIDTH, frame_rate, rates) {
        *frame_rate = rate;
    }
}

fn scale(ui: &mut Ui, options: &mut Options) {
    ui.add(
        DragValue::new(&mut options.scale)
            .speed(0.01)
            .range(1e-4..=1e4)
            .suffix(" ×"),
    );
    for &(unit, scale) in units_of(options.format) {
        if ui.add(tab(ui, unit, options.scale == scale)).clicked() {
            options.scale = scale;
        }
    }
}
