//! The lane of one parameter, on which its values are added and edited.

use egui::{Align, Layout, Ui, UiBuilder};

use super::value_lane::{self, HEIGHT};
use super::value_menus::{add_value, on_step, playhead};
use crate::app::panels::axis::Axis;
use crate::app::panels::context::Cx;
use crate::app::panels::icons::Icon;
use crate::app::panels::values::{NUMBER, ParameterField, Unit, is_number, parameter_text};
use crate::app::panels::widgets::{self, cut_right};
use crate::app::state::editor::Editor;
use crate::sequence::Parameter;

pub fn draw(ui: &mut Ui, cx: &mut Cx, axis: Axis, editor: &Editor, parameter: &Parameter) {
    let schedule = &editor.compiled.schedule;
    let name = &parameter.name;
    let mut lane = value_lane::draw(ui, cx, axis, name, &parameter.changes, |value| {
        parameter_text(name, *value)
    });
    if lane.response.double_clicked()
        && let Some(pointer) = lane.response.interact_pointer_pos()
    {
        add_value(cx, schedule, name, on_step(axis.time_at(pointer.x)));
    }

    let add_rect = cut_right(&mut lane.gutter, HEIGHT);
    let add = widgets::icon_at(ui, add_rect, Icon::Plus, &format!("Add a value of {name}"));
    let advice = "Add a value at the playhead. A double click on the lane adds one there.";
    if add.on_hover_text(advice).clicked() {
        add_value(cx, schedule, name, playhead(cx));
    }

    let mut changes = parameter.changes.iter();
    if let Some(selected) = changes.find(|change| Some(change.item) == editor.selected)
        && is_number(name, selected.value)
    {
        let layout = Layout::right_to_left(Align::Center);
        let mut field_ui = ui.new_child(UiBuilder::new().max_rect(lane.gutter).layout(layout));
        field_ui.spacing_mut().interact_size.y = lane.gutter.height();
        field_ui.spacing_mut().button_padding.y = 0.0;
        let field = ParameterField {
            item: selected.item,
            value: selected.value,
            part: NUMBER,
            unit: Unit::of(name),
            label: &format!("{name} on its lane"),
        };
        field.draw(&mut field_ui, cx);
    }
}
