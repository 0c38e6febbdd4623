//! The inspector of a sequence: the selected item, and the state at the playhead.

use std::ops::RangeInclusive;

use egui::{CollapsingHeader, DragValue, Label, RichText, Ui};

use super::{change, setup};
use crate::app::commands::Command;
use crate::app::panels::context::Cx;
use crate::app::panels::values::{adjust, parameter_text};
use crate::app::panels::widgets::{self, command_button, fact, field, heading, hint};
use crate::app::state::editor::Editor;
use crate::sequence::{Bar, Edit, Schedule};

/// An item can be moved this far, which leaves its clip room within a sequence's limit of a day.
const TIME_RANGE: RangeInclusive<f64> = 0.0..=86_000.0;
const BLEND_RANGE: RangeInclusive<f64> = 0.0..=10.0;
/// The list of playing clips always has this many rows, so that what follows it does not jump as
/// clips fade in and out.
const FEWEST_PLAYING_ROWS: usize = 3;

pub fn draw(ui: &mut Ui, cx: &mut Cx, editor: &Editor) {
    if cx.state.editing.is_modified() {
        hint(ui, "Sequence, not saved");
    } else {
        hint(ui, "Sequence");
    }
    setup::draw(ui, cx, &editor.sequence);
    ui.horizontal(|ui| {
        command_button(ui, cx, "Save", Command::SaveSequence);
        command_button(ui, cx, "Undo", Command::Undo);
        command_button(ui, cx, "Redo", Command::Redo);
    });

    heading(ui, "Item");
    match editor.selected {
        // A click can select an item in the very frame in which a key deletes it.
        Some(item) if editor.sequence.has_item(item) => selected_item(ui, cx, editor, item),
        _ => hint(
            ui,
            "Click an item on the timeline to edit it, and to see why it plays what it does.",
        ),
    }
}

/// Draws what plays now. Its height changes as the sequence plays, so nothing that is clicked often
/// should come below it.
pub fn at_playhead(ui: &mut Ui, cx: &Cx, editor: &Editor) {
    heading(ui, "At the playhead");
    let time = f64::from(cx.state.playback.time);
    state_at(ui, &editor.compiled.schedule, time);
}

/// Lists the tags, the parameters and the clips that play at `time`.
fn state_at(ui: &mut Ui, schedule: &Schedule, time: f64) {
    let tags = match schedule.tags_at(time) {
        [] => "none".into(),
        tags => tags.join(" + "),
    };
    field(ui, "Tags", |ui| {
        ui.add(Label::new(RichText::new(tags).monospace()).wrap())
    });
    for (name, value) in schedule.parameters_at(time) {
        fact(ui, name, parameter_text(name, value));
    }
    let playing = schedule.playing_at(time);
    for clip in &playing {
        fact(ui, &format!("{:.0} %", clip.weight * 100.0), clip.clip);
    }
    for _ in playing.len()..FEWEST_PLAYING_ROWS {
        fact(ui, "", "");
    }
}

fn selected_item(ui: &mut Ui, cx: &mut Cx, editor: &Editor, item: usize) {
    let schedule = &editor.compiled.schedule;
    // Only a request has a bar.
    let bar = schedule.bar_of(item);
    if let Some(bar) = bar {
        explanation(ui, cx, bar);
    }
    if let Some(time) = schedule.time_of(item) {
        time_field(ui, cx, item, time);
    }
    if let Some(bar) = bar {
        lane_field(ui, cx, schedule, bar);
        blend_field(ui, cx, bar);
        ui.horizontal(|ui| checkboxes(ui, cx, editor, bar));
    }
    change::draw(ui, cx, editor, item);
    command_button(ui, cx, "Delete", Command::DeleteItem);
    CollapsingHeader::new("Attributes")
        .default_open(true)
        .icon(widgets::twisty)
        .show_unindented(ui, |ui| {
            for attribute in editor.sequence.attributes(item) {
                fact(ui, &attribute.name, &attribute.value);
            }
        });
}

fn explanation(ui: &mut Ui, cx: &Cx, bar: &Bar) {
    let name = RichText::new(&bar.label).monospace().color(cx.tones.accent);
    ui.add(Label::new(name).wrap());
    hint(ui, &bar.reason);
    if let Some(details) = &bar.details {
        hint(ui, &format!("Details: {details}"));
    }
}

fn time_field(ui: &mut Ui, cx: &mut Cx, item: usize, mut time: f64) {
    let value = seconds_value(&mut time).speed(0.01).range(TIME_RANGE);
    let response = field(ui, "Time", |ui| ui.add(value));
    let lane = None;
    adjust(cx, &response, Edit::Move { item, time, lane });
}

fn lane_field(ui: &mut Ui, cx: &mut Cx, schedule: &Schedule, bar: &Bar) {
    let names = schedule.lanes.iter().map(|lane| lane.name.clone());
    let chosen = field(ui, "Lane", |ui| {
        let width = ui.available_width();
        widgets::choice(ui, "Lane", width, &bar.scope, names.enumerate())
    });
    if let Some(lane) = chosen {
        cx.edit(Edit::Move {
            item: bar.item,
            time: bar.requested,
            lane: Some(lane),
        });
    }
}

fn blend_field(ui: &mut Ui, cx: &mut Cx, bar: &Bar) {
    let Some(first_clip) = bar.clips.first() else {
        return;
    };
    let item = bar.item;
    let mut seconds = first_clip.fade;
    let value = seconds_value(&mut seconds)
        .speed(0.005)
        .range(BLEND_RANGE)
        .clamp_existing_to_range(false);
    let response = field(ui, "Blend", |ui| ui.add(value));
    adjust(cx, &response, Edit::Blend { item, seconds });
}

fn checkboxes(ui: &mut Ui, cx: &mut Cx, editor: &Editor, bar: &Bar) {
    let item = bar.item;
    if let Some(last_clip) = bar.last_clip {
        let mut on = last_clip.loops;
        if ui.checkbox(&mut on, "Loops").changed() {
            cx.edit(Edit::Loop { item, on });
        }
    }
    let mut on = editor.sequence.is_trump(item);
    let trump = ui
        .checkbox(&mut on, "Trump")
        .on_hover_text("Start on time, without waiting for what plays");
    if trump.changed() {
        cx.edit(Edit::Trump { item, on });
    }
}

/// A number of seconds to drag or type. A typed one counts only once it is complete.
fn seconds_value(seconds: &mut f64) -> DragValue<'_> {
    DragValue::new(seconds)
        .fixed_decimals(2)
        .suffix(" s")
        .update_while_editing(false)
}
