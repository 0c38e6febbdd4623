//! Which lanes a sequence shows, and in what order.

use egui::Ui;

use super::{mask_menu, scope_lane, value_lane};
use crate::app::panels::axis::Axis;
use crate::app::panels::context::Cx;
use crate::app::panels::labels::parameter_text;
use crate::app::state::editor::Editor;
use crate::sequence::{Edit, Schedule};

/// Real setups have dozens of scopes. With more than this, those that are not in use get no lane.
const MOST_SCOPES_ALL_SHOWN: usize = 6;
const BOTTOM_MARGIN: f32 = 4.0;

/// The height that `draw` needs.
pub fn height(editor: &Editor) -> f32 {
    let schedule = &editor.compiled.schedule;
    // The menu that adds a lane takes a low row too.
    let mut low_rows = schedule.parameters.len() + 1;
    if !schedule.tag_changes.is_empty() {
        low_rows += 1;
    }
    let scope_rows = shown_scopes(schedule).count();
    scope_lane::HEIGHT * scope_rows as f32 + value_lane::HEIGHT * low_rows as f32 + BOTTOM_MARGIN
}

pub fn draw(ui: &mut Ui, cx: &mut Cx, axis: Axis, editor: &Editor) {
    let schedule = &editor.compiled.schedule;
    for scope in shown_scopes(schedule) {
        ui.push_id(scope, |ui| scope_lane::draw(ui, cx, axis, editor, scope));
    }
    if !schedule.tag_changes.is_empty() {
        let text = |tags: &Vec<String>| match tags.as_slice() {
            [] => "none".into(),
            tags => tags.join("+"),
        };
        value_lane::draw(ui, cx, axis, "tags", &schedule.tag_changes, text);
    }
    for parameter in schedule.parameters.values() {
        let name = &parameter.name;
        value_lane::draw(ui, cx, axis, name, &parameter.changes, |value| {
            parameter_text(name, *value)
        });
    }
    ui.horizontal(|ui| {
        ui.add_space(mask_menu::INDENT);
        if let Some(mask) = mask_menu::draw(ui, cx, "Add a lane", "Whole body") {
            cx.edit(Edit::AddLane { mask });
        }
    });
}

/// The scopes that get a lane. The last always does, as it may just have been added.
fn shown_scopes(schedule: &Schedule) -> impl Iterator<Item = usize> {
    let count = schedule.lanes.len();
    (0..count).filter(move |&scope| {
        let is_in_use = !schedule.lanes[scope].bars.is_empty();
        let is_first_or_last = scope == 0 || scope == count - 1;
        count <= MOST_SCOPES_ALL_SHOWN || is_in_use || is_first_or_last
    })
}
