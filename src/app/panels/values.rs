//! The numbers of a sequence that are dragged or typed, and the units of its parameters.

use egui::{DragValue, Response, Role, Ui};

use super::context::Cx;
use super::widgets;
use crate::app::state::editing::SequenceChange;
use crate::sequence::{Edit, ParameterValue, is_motion_parameter};

/// The position in a `ParameterValue` that holds a plain number.
pub const NUMBER: usize = 3;
/// The value that the engine gives a parameter which nothing has set.
pub const UNSET: ParameterValue = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0];

const DEGREES_PER_RADIAN: f32 = 180.0 / std::f32::consts::PI;

/// How a stored number is shown.
#[derive(Debug, Clone, Copy)]
pub struct Unit {
    suffix: &'static str,
    /// The shown number is the stored one times this.
    scale: f32,
    decimals: usize,
    /// How much the shown number changes for each point that it is dragged.
    step: f32,
}

impl Unit {
    pub const PLAIN: Self = Self::linear("");
    pub const METRES: Self = Self::linear(" m");

    /// The unit of the parameter's number. Files store angles in radians.
    pub fn of(parameter: &str) -> Self {
        match parameter {
            "TravelSpeed" => Self::linear(" m/s"),
            "TravelDist" => Self::METRES,
            "TurnSpeed" => Self::angular("°/s"),
            "TravelAngle" | "TravelSlope" | "TurnAngle" => Self::angular("°"),
            _ => Self::PLAIN,
        }
    }

    const fn linear(suffix: &'static str) -> Self {
        Self {
            suffix,
            scale: 1.0,
            decimals: 2,
            step: 0.02,
        }
    }

    const fn angular(suffix: &'static str) -> Self {
        Self {
            suffix,
            scale: DEGREES_PER_RADIAN,
            decimals: 0,
            step: 1.0,
        }
    }

    fn text(self, stored: f32) -> String {
        format!("{:.*}{}", self.decimals, stored * self.scale, self.suffix)
    }
}

/// Whether a parameter seems to be a plain number.
///
/// Mannequin stores a number, a vector and a location all as a position and a quaternion, and does
/// not say which is meant. A number is in `qx`, and a vector in `qx`, `qy` and `qz`.
pub fn is_number(name: &str, value: ParameterValue) -> bool {
    let [x, y, z, _, qy, qz, _] = value;
    is_motion_parameter(name) || ([x, y, z, qy, qz] == [0.0; 5] && !name.contains("Target"))
}

/// Shows a parameter as the number, the vector or the location that it seems to be.
pub fn parameter_text(name: &str, value: ParameterValue) -> String {
    let [x, y, z, qx, qy, qz, _] = value;
    if is_number(name, value) {
        Unit::of(name).text(qx)
    } else if [x, y, z] == [0.0; 3] && !name.contains("Target") {
        format!("{qx}, {qy}, {qz}")
    } else {
        format!("at {x}, {y}, {z}")
    }
}

/// One of the seven numbers of a parameter's item, to drag or type.
pub struct ParameterField<'a> {
    pub item: usize,
    pub value: ParameterValue,
    /// Its position in `value`.
    pub part: usize,
    pub unit: Unit,
    /// The name that a screen reader gives it.
    pub label: &'a str,
}

impl ParameterField<'_> {
    pub fn draw(self, ui: &mut Ui, cx: &mut Cx) {
        let mut shown = self.value[self.part] * self.unit.scale;
        let field = DragValue::new(&mut shown)
            .speed(self.unit.step)
            .min_decimals(self.unit.decimals)
            .max_decimals(self.unit.decimals + 1)
            .suffix(self.unit.suffix)
            .update_while_editing(false);
        let response = ui.add(field);
        widgets::describe(&response, Role::SpinButton, self.label);
        if shown.is_finite() {
            let item = self.item;
            let mut value = self.value;
            value[self.part] = shown / self.unit.scale;
            adjust(cx, &response, Edit::Value { item, value });
        }
    }
}

/// Makes `edit` if `value` has changed. One drag is one step to undo, and so is each number typed.
pub fn adjust(cx: &mut Cx, value: &Response, edit: Edit) {
    if value.changed() {
        cx.change_sequence(SequenceChange::Adjust(edit));
    }
    let was_typed = value.changed() && !value.dragged();
    if value.drag_stopped() || was_typed {
        cx.change_sequence(SequenceChange::EndAdjustment);
    }
}
