//! The inspector of a sequence: the selected item, and the state at the playhead.

use egui::{DragValue, Label, Response, RichText, Ui};

use super::Cx;
use super::widgets::{self, command_button, fact, field, heading, hint};
use crate::app::editor::Editor;
use crate::app::{Action, Command};
use crate::sequence::{Bar, Edit, is_motion_parameter};

/// A number is kept in qx, and a vector in qx, qy and qz; only a location uses the position.
pub fn parameter_text(name: &str, [x, y, z, a, b, c, _]: [f32; 7]) -> String {
    match [x, y, z] {
        _ if is_motion_parameter(name) || [x, y, z, b, c] == [0.0; 5] => a.to_string(),
        [0.0, 0.0, 0.0] => format!("{a}, {b}, {c}"),
        _ => format!("at {x}, {y}, {z}"),
    }
}

pub fn draw(ui: &mut Ui, cx: &mut Cx, editor: &Editor) {
    let (schedule, time) = (&editor.compiled.schedule, f64::from(cx.state.playback.time));
    hint(
        ui,
        if editor.is_modified() {
            "Sequence, not saved"
        } else {
            "Sequence"
        },
    );
    ui.horizontal(|ui| {
        [
            ("Save", Command::SaveSequence),
            ("Undo", Command::Undo),
            ("Redo", Command::Redo),
        ]
        .into_iter()
        .for_each(|(text, command)| command_button(ui, cx, text, command))
    });
    heading(ui, "Item");
    match editor.selected {
        Some(item) => selected(ui, cx, editor, item),
        None => hint(
            ui,
            "Click an item on the timeline to edit it, and to see why it plays what it does.",
        ),
    }

    heading(ui, "At the playhead");
    let tags = schedule.tags_at(time);
    field(ui, "Tags", |ui| {
        ui.add(
            Label::new(
                RichText::new(if tags.is_empty() {
                    "none".into()
                } else {
                    tags.join(" + ")
                })
                .monospace(),
            )
            .wrap(),
        )
    });
    schedule
        .parameters_at(time)
        .for_each(|(name, value)| fact(ui, name, parameter_text(name, value)));
    // Always some rows, so that what follows does not jump as clips fade in and out.
    let playing = schedule.playing_at(time);
    for place in 0..playing.len().max(3) {
        let clip = playing.get(place);
        fact(
            ui,
            &clip
                .map(|clip| format!("{:.0} %", clip.weight * 100.0))
                .unwrap_or_default(),
            clip.map_or("", |clip| clip.clip),
        );
    }
}

fn selected(ui: &mut Ui, cx: &mut Cx, editor: &Editor, item: usize) {
    let bar = editor.compiled.schedule.bar_of(item);
    if let Some(bar) = bar {
        ui.add(Label::new(RichText::new(&bar.label).monospace().color(cx.tones.accent)).wrap());
        hint(ui, &bar.reason);
        if bar.start > bar.requested + 1e-3 {
            hint(
                ui,
                &format!(
                    "It waits {:.2} s for what plays before it.",
                    bar.start - bar.requested
                ),
            );
        }
    }
    if let Some(mut time) = editor.compiled.schedule.time_of(item) {
        let value = field(ui, "Time", |ui| {
            ui.add(
                DragValue::new(&mut time)
                    .speed(0.01)
                    .range(0.0..=86_000.0)
                    .fixed_decimals(2)
                    .suffix(" s")
                    .update_while_editing(false),
            )
        });
        adjust(
            cx,
            &value,
            Edit::Move {
                item,
                time,
                lane: None,
            },
        );
    }
    bar.into_iter().for_each(|bar| request(ui, cx, editor, bar));
    command_button(ui, cx, "Delete", Command::DeleteItem);
    egui::CollapsingHeader::new("Attributes")
        .default_open(true)
        .icon(widgets::twisty)
        .show_unindented(ui, |ui| {
            editor
                .sequence
                .attributes(item)
                .for_each(|attribute| fact(ui, &attribute.name, &attribute.value))
        });
}

/// Makes `edit` if `value` has changed. One drag is one step to undo, and so is each number typed.
fn adjust(cx: &mut Cx, value: &Response, edit: Edit) {
    if value.changed() {
        cx.emit(Action::Adjust(edit));
    }
    if value.drag_stopped() || (value.changed() && !value.dragged()) {
        cx.emit(Action::EndAdjustment);
    }
}

fn request(ui: &mut Ui, cx: &mut Cx, editor: &Editor, bar: &Bar) {
    let (item, lanes) = (bar.item, &editor.compiled.schedule.lanes);
    let lane = field(ui, "Lane", |ui| {
        widgets::choice(
            ui,
            "Lane",
            ui.available_width(),
            &bar.scope,
            lanes.iter().map(|lane| lane.name.clone()).enumerate(),
        )
    });
    lane.into_iter().for_each(|lane| {
        cx.emit(Action::Edit(Edit::Move {
            item,
            time: bar.requested,
            lane: Some(lane),
        }))
    });
    if let Some(mut seconds) = bar.clips.first().map(|clip| clip.fade) {
        let value = field(ui, "Blend", |ui| {
            ui.add(
                DragValue::new(&mut seconds)
                    .speed(0.005)
                    .range(0.0..=10.0)
                    .clamp_existing_to_range(false)
                    .fixed_decimals(2)
                    .suffix(" s")
                    .update_while_editing(false),
            )
        });
        adjust(cx, &value, Edit::Blend { item, seconds });
    }
    ui.horizontal(|ui| {
        if let Some(mut on) = bar.last_clip.map(|clip| clip.loops) {
            cx.emit_if(ui.checkbox(&mut on, "Loops").changed(), || {
                Action::Edit(Edit::Loop { item, on })
            });
        }
        let mut on = editor.sequence.is_trump(item);
        cx.emit_if(
            ui.checkbox(&mut on, "Trump")
                .on_hover_text("Start on time, without waiting for what plays")
                .changed(),
            || Action::Edit(Edit::Trump { item, on }),
        );
    });
}
