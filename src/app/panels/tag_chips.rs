//! The global tags of a setup as switches, group by group.

use egui::Ui;

use super::context::Cx;
use super::under_viewport::chip;
use super::widgets::hint;
use crate::app::state::editing::SequenceChange;
use crate::sequence::Outline;

/// Draws the tags with those that are `set` lit. A click switches one from `time` on.
pub fn draw(ui: &mut Ui, cx: &mut Cx, outline: &Outline, set: &[String], time: f64) {
    if outline.tag_groups.is_empty() {
        hint(ui, "This setup defines no tags.");
    }
    for group in &outline.tag_groups {
        hint(ui, group.name.as_deref().unwrap_or("In no group"));
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
            for tag in &group.tags {
                if ui.add(chip(tag, set.contains(tag))).clicked() {
                    let tag = tag.clone();
                    cx.change_sequence(SequenceChange::ToggleTag { tag, time });
                }
            }
        });
    }
}
