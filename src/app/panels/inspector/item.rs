//! The inspector of a sequence: the selected item, and the state at the playhead.

use std::ops::RangeInclusive;

use egui::{CollapsingHeader, DragValue, Label, Response, RichText, Role, Ui};

use super::{change, setup};
use crate::app::commands::Command;
use crate::app::panels::context::Cx;
use crate::app::panels::values::{adjust, parameter_text};
use crate::app::panels::widgets::{self, command_button, fact, field, heading, hint};
use crate::app::state::editor::Editor;
use crate::sequence::{Bar, Edit, Excerpt, Limits, Schedule};

const TIME_RANGE: RangeInclusive<f64> = Limits::ANY_TIME.earliest..=Limits::ANY_TIME.latest;
const SPEED_RANGE: RangeInclusive<f64> = 0.05..=10.0;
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
    end_field(ui, cx, &editor.compiled.schedule);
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
    state_at(ui, editor, time);
}

/// Lists the tags, the parameters and the clips that play at `time`.
fn state_at(ui: &mut Ui, editor: &Editor, time: f64) {
    let schedule = &editor.compiled.schedule;
    if !schedule.tag_changes.is_empty() {
        let tags = match schedule.tags_at(time) {
            [] => "none".into(),
            tags => tags.join(" + "),
        };
        field(ui, "Tags", |ui| {
            ui.add(Label::new(RichText::new(tags).monospace()).wrap())
        });
    }
    for (name, value) in schedule.parameters_at(time) {
        fact(ui, name, parameter_text(name, value));
    }
    let playing = schedule.playing_at(time);
    // Two characters may play the same clip, which would look like a repeat.
    let first_character = playing.first().map(|clip| clip.character);
    let has_several = playing
        .iter()
        .any(|clip| Some(clip.character) != first_character);
    let mut last_character = None;
    for clip in &playing {
        if has_several && last_character != Some(clip.character) {
            hint(ui, &format!("On {}", clip.character));
            last_character = Some(clip.character);
        }
        if editor.compiled.is_aim_pose(clip) {
            fact(ui, "Not played", clip.clip);
        } else {
            fact(ui, &format!("{:.0} %", clip.weight * 100.0), clip.clip);
        }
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
        request_fields(ui, cx, editor, bar);
    }
    change::draw(ui, cx, editor, item);
    ui.horizontal_wrapped(|ui| {
        command_button(ui, cx, "Delete", Command::DeleteItem);
        if bar.is_some() {
            command_button(
                ui,
                cx,
                "Delete and close the gap",
                Command::DeleteItemWithGap,
            );
        }
    });
    CollapsingHeader::new("As stored")
        .icon(widgets::twisty)
        .show_unindented(ui, |ui| {
            for attribute in editor.sequence.attributes(item) {
                fact(ui, &attribute.name, &attribute.value);
            }
        });
}

/// Draws the fields of a request. On a project's setup, those that the sequence cannot store are
/// folded away.
fn request_fields(ui: &mut Ui, cx: &mut Cx, editor: &Editor, bar: &Bar) {
    length_field(ui, cx, editor, bar);
    if editor.sequence.shared_setup().is_none() {
        setup_fields(ui, cx, &editor.compiled.schedule, bar);
        trump_checkbox(ui, cx, editor, bar.item);
        return;
    }
    trump_checkbox(ui, cx, editor, bar.item);
    hint(
        ui,
        "Its clips, blend, speed and weight are kept in the project's setup, which Ganiview \
         never writes. So only its end can be dragged, where the next item takes over or a \
         last loop ends the sequence.",
    );
    CollapsingHeader::new("Change a copy of the setup")
        .icon(widgets::twisty)
        .show_unindented(ui, |ui| {
            setup_fields(ui, cx, &editor.compiled.schedule, bar)
        });
}

/// Draws the fields for what Mannequin keeps in the setup.
fn setup_fields(ui: &mut Ui, cx: &mut Cx, schedule: &Schedule, bar: &Bar) {
    lane_field(ui, cx, schedule, bar);
    blend_field(ui, cx, bar);
    if let Some(excerpt) = bar.excerpt {
        speed_field(ui, cx, bar.item, excerpt.speed);
        let is_base = schedule.is_on_base_lane(bar);
        ui.add_enabled_ui(!is_base, |ui| {
            weight_field(ui, cx, bar.item, excerpt.weight)
        });
    } else if bar.plays {
        hint(ui, "Only an item of one clip has a speed and a weight.");
    }
    loop_checkbox(ui, cx, bar);
}

/// Says how much of its clip an item plays, if that is not simply all of it.
fn extent_text(bar: &Bar) -> Option<String> {
    const LEAST_TRIMMED: f64 = 0.005;
    let excerpt = bar.excerpt.filter(Excerpt::moves)?;
    let length = bar.moves_until() - bar.start;
    if excerpt.loops {
        return Some(loops_text(excerpt, length));
    }
    let last = excerpt.clip_time(length);
    if excerpt.duration - (last - excerpt.offset) < LEAST_TRIMMED {
        return None;
    }
    Some(format!(
        "It plays from {:.2} to {last:.2} s of its {:.2} s clip.",
        excerpt.offset, excerpt.duration
    ))
}

/// Says how far a loop gets in so many `seconds`.
fn loops_text(excerpt: Excerpt, seconds: f64) -> String {
    let rounds = (excerpt.rounds_in(seconds) * 10.0).round() / 10.0;
    if rounds < 1.0 {
        let played = seconds * excerpt.speed;
        format!(
            "It plays {played:.2} s of its {:.2} s loop.",
            excerpt.duration
        )
    } else if rounds == 1.0 {
        "It plays its loop once.".into()
    } else {
        format!("It loops {rounds} times.")
    }
}

fn explanation(ui: &mut Ui, cx: &Cx, bar: &Bar) {
    let name = RichText::new(&bar.label).monospace().color(cx.tones.accent);
    ui.add(Label::new(name).wrap());
    match extent_text(bar) {
        Some(extent) => hint(ui, &format!("{} {extent}", bar.reason)),
        None => hint(ui, &bar.reason),
    }
    if let Some(details) = &bar.details {
        hint(ui, &format!("Details: {details}"));
    }
}

fn end_field(ui: &mut Ui, cx: &mut Cx, schedule: &Schedule) {
    if schedule.bars.is_empty() {
        return;
    }
    let limits = Limits::of_sequence_end(schedule);
    let mut time = schedule.end;
    let value = seconds_value(&mut time)
        .speed(0.01)
        .range(limits.earliest..=limits.latest);
    let advice = "The length of the sequence, which cannot end before its last item starts. A loop \
                  stops there; any other clip plays to its end.";
    let response = number_field(ui, "Ends at", value).on_hover_text(advice);
    adjust(cx, &response, Edit::End { time });
}

fn time_field(ui: &mut Ui, cx: &mut Cx, item: usize, mut time: f64) {
    let value = seconds_value(&mut time).speed(0.01).range(TIME_RANGE);
    let response = number_field(ui, "Time", value);
    let lane = None;
    adjust(cx, &response, Edit::Move { item, time, lane });
}

fn length_field(ui: &mut Ui, cx: &mut Cx, editor: &Editor, bar: &Bar) {
    let Some(limits) = editor.sequence.end_limits(bar, &editor.compiled.schedule) else {
        return;
    };
    let mut seconds = bar.moves_until() - bar.start;
    let value = seconds_value(&mut seconds)
        .speed(0.01)
        .range(limits.earliest - bar.start..=limits.latest - bar.start)
        .clamp_existing_to_range(false);
    let response = number_field(ui, "Length", value);
    let item = bar.item;
    let time = bar.start + seconds;
    adjust(cx, &response, Edit::TrimEnd { item, time });
}

fn speed_field(ui: &mut Ui, cx: &mut Cx, item: usize, mut speed: f64) {
    let value = DragValue::new(&mut speed)
        .fixed_decimals(2)
        .suffix("×")
        .speed(0.01)
        .range(SPEED_RANGE)
        .clamp_existing_to_range(false)
        .update_while_editing(false);
    let response = number_field(ui, "Speed", value);
    adjust(cx, &response, Edit::Speed { item, speed });
}

fn weight_field(ui: &mut Ui, cx: &mut Cx, item: usize, weight: f64) {
    let mut percent = weight * 100.0;
    let value = DragValue::new(&mut percent)
        .fixed_decimals(0)
        .suffix(" %")
        .range(0.0..=100.0)
        .clamp_existing_to_range(false)
        .update_while_editing(false);
    let response = number_field(ui, "Weight", value)
        .on_hover_text("How much it counts over the lanes before it")
        .on_disabled_hover_text("The whole-body lane always counts in full. Move it to another.");
    let weight = percent / 100.0;
    adjust(cx, &response, Edit::Weight { item, weight });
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
    let response = number_field(ui, "Blend", value);
    adjust(cx, &response, Edit::Blend { item, seconds });
}

fn loop_checkbox(ui: &mut Ui, cx: &mut Cx, bar: &Bar) {
    let item = bar.item;
    let mut on = match (bar.excerpt, bar.last_clip) {
        (Some(excerpt), _) => excerpt.loops,
        (None, Some(last_clip)) => last_clip.loops,
        (None, None) => return,
    };
    if ui.checkbox(&mut on, "Loops").changed() {
        cx.edit(Edit::Loop { item, on });
    }
}

fn trump_checkbox(ui: &mut Ui, cx: &mut Cx, editor: &Editor, item: usize) {
    let mut on = editor.sequence.is_trump(item);
    let advice = "Start on time, and cut short what plays before it. Mannequin calls this Trump.";
    let checkbox = ui.checkbox(&mut on, "Starts without waiting");
    if checkbox.on_hover_text(advice).changed() {
        cx.edit(Edit::Trump { item, on });
    }
}

/// Adds a row with a number, which a screen reader would otherwise name by its unit.
fn number_field(ui: &mut Ui, label: &str, value: DragValue) -> Response {
    let response = field(ui, label, |ui| ui.add(value));
    widgets::describe(&response, Role::SpinButton, label);
    response
}

/// A number of seconds to drag or type. A typed one counts only once it is complete.
fn seconds_value(seconds: &mut f64) -> DragValue<'_> {
    DragValue::new(seconds)
        .fixed_decimals(2)
        .suffix(" s")
        .update_while_editing(false)
}
