//! Which lanes a sequence shows, and in what order.

use egui::{Rangef, Ui, UiBuilder};

use super::{drag, mask_menu, parameter_lane, scope_lane, value_lane, value_menus};
use crate::app::panels::axis::Axis;
use crate::app::panels::context::Cx;
use crate::app::panels::widgets::cut_right;
use crate::app::state::editor::Editor;
use crate::sequence::Edit;

/// Real setups have dozens of scopes. With more than this, those that are not in use get no lane.
const MOST_SCOPES_ALL_SHOWN: usize = 6;
const TAG_MENU_WIDTH: f32 = 74.0;
const BOTTOM_MARGIN: f32 = 4.0;

/// The height that `draw` needs.
pub fn height(editor: &Editor) -> f32 {
    let schedule = &editor.compiled.schedule;
    // The menus that add lanes take a low row too.
    let mut low_rows = schedule.parameters.len() + 1;
    if has_tag_lane(editor) {
        low_rows += 1;
    }
    let scope_rows = shown_scopes(editor).count();
    scope_lane::HEIGHT * scope_rows as f32 + value_lane::HEIGHT * low_rows as f32 + BOTTOM_MARGIN
}

pub fn draw(ui: &mut Ui, cx: &mut Cx, axis: Axis, editor: &Editor) {
    let schedule = &editor.compiled.schedule;
    let top = ui.cursor().top();
    if has_tag_lane(editor) {
        tag_lane(ui, cx, axis, editor);
    }
    let mut lanes_to_move_to = Vec::new();
    for scope in shown_scopes(editor) {
        let row = ui.push_id(scope, |ui| scope_lane::draw(ui, cx, axis, editor, scope));
        // On a project's setup it is the controller definition that gives a request its lanes.
        if editor.sequence.shared_setup().is_none() {
            lanes_to_move_to.push(row.inner);
        }
    }
    for parameter in schedule.parameters.values() {
        ui.push_id(&parameter.name, |ui| {
            parameter_lane::draw(ui, cx, axis, editor, parameter)
        });
    }
    let all_rows = Rangef::new(top, ui.cursor().top());
    drag::follow(ui, cx, axis, all_rows, &lanes_to_move_to);
    ui.horizontal(|ui| {
        ui.add_space(mask_menu::INDENT);
        value_menus::parameters(ui, cx, schedule);
        if let Some(mask) = mask_menu::draw(ui, cx, "Add a lane", "Whole body") {
            cx.edit(Edit::AddLane { mask });
        }
    });
}

/// Whether the sequence sets any tags, or its setup has any that it could set.
fn has_tag_lane(editor: &Editor) -> bool {
    let outline = editor.outline.as_ref();
    !editor.compiled.schedule.tag_changes.is_empty()
        || outline.is_some_and(|outline| !outline.tag_groups.is_empty())
}

fn tag_lane(ui: &mut Ui, cx: &mut Cx, axis: Axis, editor: &Editor) {
    let schedule = &editor.compiled.schedule;
    let text = |tags: &Vec<String>| match tags.as_slice() {
        [] => "none".into(),
        tags => tags.join("+"),
    };
    let mut lane = value_lane::draw(ui, cx, axis, "tags", &schedule.tag_changes, text);
    if let Some(outline) = &editor.outline {
        let rect = cut_right(&mut lane.gutter, TAG_MENU_WIDTH);
        let mut menu_ui = ui.new_child(UiBuilder::new().max_rect(rect));
        value_menus::tags(&mut menu_ui, cx, outline, schedule);
    }
}

/// The scopes that get a lane. In a setup that can be edited the last always does, as it may just
/// have been added.
fn shown_scopes(editor: &Editor) -> impl Iterator<Item = usize> {
    let schedule = &editor.compiled.schedule;
    let shows_last = editor.sequence.shared_setup().is_none();
    let count = schedule.lanes.len();
    (0..count).filter(move |&scope| {
        let is_in_use = !schedule.lanes[scope].bars.is_empty();
        let is_first_or_last = scope == 0 || (shows_last && scope == count - 1);
        count <= MOST_SCOPES_ALL_SHOWN || is_in_use || is_first_or_last
    })
}
