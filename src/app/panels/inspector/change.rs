//! The fields of an item that sets the tags or a parameter.

use std::ops::Range;

use egui::Ui;

use crate::app::panels::context::Cx;
use crate::app::panels::tag_chips;
use crate::app::panels::values::{NUMBER, ParameterField, Unit, is_number};
use crate::app::panels::widgets::{field, hint};
use crate::app::state::editor::Editor;
use crate::sequence::{Change, ParameterValue, VALUE_FIELDS, is_motion_parameter};

const POSITION: Range<usize> = 0..NUMBER;
const ROTATION: Range<usize> = NUMBER..VALUE_FIELDS.len();

/// Draws the fields of `item`, which has none here if it is a request.
pub fn draw(ui: &mut Ui, cx: &mut Cx, editor: &Editor, item: usize) {
    let schedule = &editor.compiled.schedule;
    if let Some(outline) = &editor.outline
        && let Some(change) = schedule.tag_changes.iter().find(|each| each.item == item)
    {
        tag_chips::draw(ui, cx, outline, &change.value, change.time);
    }
    for parameter in schedule.parameters.values() {
        if let Some(change) = parameter.changes.iter().find(|each| each.item == item) {
            parameter_fields(ui, cx, &parameter.name, change);
        }
    }
}

fn parameter_fields(ui: &mut Ui, cx: &mut Cx, name: &str, change: &Change<ParameterValue>) {
    let part_field = |part: usize, unit: Unit, label| ParameterField {
        item: change.item,
        value: change.value,
        part,
        unit,
        label,
    };
    if is_motion_parameter(name) {
        let number = part_field(NUMBER, Unit::of(name), "Value");
        field(ui, name, |ui| number.draw(ui, cx));
        return;
    }
    if is_number(name, change.value) {
        hint(ui, &format!("{name} is a number in qx, or a location."));
    } else {
        hint(ui, &format!("{name} is a position and a quaternion."));
    }
    for (parts, unit) in [(POSITION, Unit::METRES), (ROTATION, Unit::PLAIN)] {
        for part in parts {
            let label = VALUE_FIELDS[part];
            field(ui, label, |ui| part_field(part, unit, label).draw(ui, cx));
        }
    }
}
