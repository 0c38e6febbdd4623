//! A drag of an item, of one of its edges or of its blend, from the press to the release.
//!
//! The sequence is edited as the pointer moves, so the lanes and the figure show the outcome. What
//! the drag goes by is taken once, at its start.

use std::collections::HashSet;
use std::sync::Arc;

use egui::{Align2, CursorIcon, Id, Key, LayerId, Order, Pos2, Rangef, StrokeKind, Ui, pos2, vec2};

use super::snap::{Snapped, Targets, Wish};
use crate::app::action::Action;
use crate::app::panels::axis::Axis;
use crate::app::panels::context::Cx;
use crate::app::state::editing::SequenceChange;
use crate::app::theme;
use crate::sequence::{Bar, Edit, Limits, Schedule};

/// The end of a loop snaps to this many of its whole rounds.
const MOST_ROUNDS: u32 = 200;
/// With the pointer beyond an end of the axis, the view moves by this much of its width a second.
const PAN_RATE: f32 = 0.6;
const READOUT_PADDING: f32 = 5.0;

/// What is dragged of an item.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part {
    Whole,
    Start,
    End,
    Blend,
}

/// A part of an item, as it is when the pointer takes hold of it.
#[derive(Clone, Copy)]
pub struct Grip {
    pub item: usize,
    pub part: Part,
    pub time: f64,
    pub limits: Limits,
}

/// Where the lane of a scope is on screen.
pub struct LaneRow {
    pub scope: usize,
    pub rows: Rangef,
}

#[derive(Clone)]
struct Drag {
    grip: Grip,
    /// How many seconds after the time of the part the pointer took hold of it.
    lead: f64,
    /// The item's bar as it was, if it is a request.
    bar: Option<Bar>,
    targets: Arc<Targets>,
    /// The place that was last asked for.
    place: Option<Place>,
}

#[derive(Clone, Copy, PartialEq)]
struct Place {
    time: f64,
    lane: Option<usize>,
}

fn memory_id() -> Id {
    Id::unique("timeline drag")
}

fn current(ui: &Ui) -> Option<Drag> {
    ui.data(|data| data.get_temp(memory_id()))
}

/// The part of the selected item that is being dragged, if any is.
pub fn dragged_part(ui: &Ui) -> Option<Part> {
    Some(current(ui)?.grip.part)
}

/// Starts a drag from where the button was pressed.
pub fn begin(ui: &Ui, cx: &Cx, axis: Axis, grip: Grip) {
    let Some(origin) = ui.input(|input| input.pointer.press_origin()) else {
        return;
    };
    let Some(editor) = cx.state.editing.editor() else {
        return;
    };
    let schedule = &editor.compiled.schedule;
    let bar = schedule.bar_of(grip.item);
    let targets = match bar {
        Some(bar) => targets_of(cx, schedule, bar, grip.part),
        None => {
            let mut targets = Targets::of_bars(cx, schedule.bars.iter());
            targets.add_events(cx, |_| true);
            targets
        }
    };
    let drag = Drag {
        grip,
        lead: f64::from(axis.time_at(origin.x)) - grip.time,
        bar: bar.cloned(),
        targets: Arc::new(targets),
        place: None,
    };
    ui.data_mut(|data| data.insert_temp(memory_id(), drag));
}

/// What a part of `bar` can snap to, which is nothing that moves along with it.
fn targets_of(cx: &Cx, schedule: &Schedule, bar: &Bar, part: Part) -> Targets {
    let mut moving = HashSet::from([bar.item]);
    if part == Part::End && schedule.successor_of(bar).is_some() {
        moving.extend(schedule.later_on_lane(bar).iter().map(|later| later.item));
    }
    let others = schedule
        .bars
        .iter()
        .filter(|other| !moving.contains(&other.item));
    let mut targets = Targets::of_bars(cx, others);

    // Nearly all events are those of the lane that moves the whole body.
    let is_base = schedule.is_on_base_lane(bar);
    let end = bar.moves_until();
    targets.add_events(cx, |time| match part {
        Part::Whole if is_base => time < bar.start || time > end,
        Part::End if is_base => time <= end,
        _ => true,
    });

    if part == Part::End
        && let Some(excerpt) = bar.excerpt
        && excerpt.loops
        && excerpt.moves()
    {
        for round in 1..=MOST_ROUNDS {
            let seconds = (f64::from(round) * excerpt.duration - excerpt.offset) / excerpt.speed;
            targets.add(bar.start + seconds, format!("end of loop {round}"));
        }
    }
    targets
}

/// Carries on with the drag under way, if there is one. An item may be moved to any of `lanes`.
pub fn follow(ui: &Ui, cx: &mut Cx, axis: Axis, all_rows: Rangef, lanes: &[LaneRow]) {
    let Some(mut drag) = current(ui) else {
        return;
    };
    ui.data_mut(|data| data.remove::<Drag>(memory_id()));
    // Any other change, such as an undo, releases the view and may have renumbered the item.
    if drag.place.is_some() && !cx.state.playback.is_view_held() {
        return;
    }
    if ui.input(|input| input.key_pressed(Key::Escape)) {
        cx.change_sequence(SequenceChange::CancelAdjustment);
        return;
    }
    if let Some(pointer) = ui.ctx().pointer_interact_pos() {
        drag.move_to(ui, cx, axis, pointer, all_rows, lanes);
    }
    if ui.input(|input| input.pointer.primary_down()) {
        ui.data_mut(|data| data.insert_temp(memory_id(), drag));
    } else {
        cx.change_sequence(SequenceChange::EndAdjustment);
    }
}

impl Drag {
    fn move_to(
        &mut self,
        ui: &Ui,
        cx: &mut Cx,
        axis: Axis,
        pointer: Pos2,
        all_rows: Rangef,
        lanes: &[LaneRow],
    ) {
        let wish = Wish {
            time: f64::from(axis.time_at(axis.x.clamp(pointer.x))) - self.lead,
            length: self.moved_length(),
            limits: self.grip.limits,
        };
        let snapped = self.targets.snap(ui, cx, axis, wish);
        let place = Place {
            time: snapped.time,
            lane: self.lane_at(pointer.y, lanes),
        };
        if self.place != Some(place) {
            self.place = Some(place);
            cx.change_sequence(SequenceChange::Drag(self.edit(place)));
        }
        pan_towards(ui, cx, axis, pointer.x);

        ui.ctx().set_cursor_icon(match self.grip.part {
            Part::Whole => CursorIcon::Grabbing,
            Part::Start | Part::End | Part::Blend => CursorIcon::ResizeHorizontal,
        });
        self.targets.draw_events(ui, cx, axis, all_rows);
        if let Some(target) = snapped.target {
            let x = axis.x_of(target.time as f32);
            ui.painter().vline(x, all_rows, (1.5, cx.tones.text));
        }
        let top = all_rows.min.max(ui.clip_rect().top());
        draw_readout(ui, cx, axis, pos2(pointer.x, top), self.readout(&snapped));
    }

    /// The length of an item that is moved whole, and has an end of its own to snap.
    fn moved_length(&self) -> f64 {
        match &self.bar {
            Some(bar) if self.grip.part == Part::Whole && !bar.is_endless() => {
                bar.natural_end() - bar.start
            }
            _ => 0.0,
        }
    }

    /// The lane at `y`, or else the one that the item was last over.
    fn lane_at(&self, y: f32, lanes: &[LaneRow]) -> Option<usize> {
        match lanes.iter().find(|lane| lane.rows.contains(y)) {
            Some(lane) => Some(lane.scope),
            None => self.place?.lane,
        }
    }

    fn edit(&self, Place { time, lane }: Place) -> Edit {
        let item = self.grip.item;
        match self.grip.part {
            Part::Whole => Edit::Move { item, time, lane },
            Part::Start => Edit::TrimStart { item, time },
            Part::End => Edit::TrimEnd { item, time },
            Part::Blend => {
                let seconds = time - self.grip.limits.earliest;
                Edit::Blend { item, seconds }
            }
        }
    }

    fn readout(&self, snapped: &Snapped) -> String {
        let time = snapped.time;
        let mut parts = Vec::new();
        match (self.grip.part, &self.bar) {
            (Part::Blend, _) => {
                parts.push(format!("Blend {:.2} s", time - self.grip.limits.earliest));
            }
            (Part::Start, Some(bar)) => {
                parts.push(format!("{:.2} s long", bar.moves_until() - time));
                if let Some(excerpt) = bar.excerpt {
                    parts.push(format!(
                        "skips {:.2} s",
                        excerpt.clip_time(time - bar.start)
                    ));
                }
            }
            (Part::End, Some(bar)) => {
                parts.push(format!("{:.2} s long", time - bar.start));
                if let Some(excerpt) = bar.excerpt
                    && excerpt.loops
                    && excerpt.moves()
                {
                    parts.push(format!("{:.1} loops", excerpt.rounds_in(time - bar.start)));
                } else if time == self.grip.limits.latest {
                    parts.push("to the end of its clip".into());
                }
            }
            _ => parts.push(format!("At {time:.2} s")),
        }
        parts.extend(snapped.target.map(|target| target.name.clone()));
        parts.join("  ·  ")
    }
}

/// Moves the view while the pointer is beyond either end of the axis.
fn pan_towards(ui: &Ui, cx: &mut Cx, axis: Axis, x: f32) {
    let [start, end] = axis.window;
    let direction = if x > axis.x.max {
        1.0
    } else if x < axis.x.min && start > 0.0 {
        -1.0
    } else {
        return;
    };
    let seconds = ui.input(|input| input.stable_dt.min(0.1));
    cx.emit(Action::PanTime(
        direction * (end - start) * PAN_RATE * seconds,
    ));
    ui.ctx().request_repaint();
}

/// Writes `text` in a box that stands on `foot`, and keeps within the axis.
fn draw_readout(ui: &Ui, cx: &Cx, axis: Axis, foot: Pos2, text: String) {
    let painter = ui
        .ctx()
        .layer_painter(LayerId::new(Order::Tooltip, memory_id()));
    let galley = painter.layout_no_wrap(text, theme::body(), cx.tones.text);
    let padding = vec2(READOUT_PADDING, READOUT_PADDING / 2.0);
    let size = galley.size() + 2.0 * padding;
    let x = foot
        .x
        .min(axis.x.max - size.x / 2.0)
        .max(axis.x.min + size.x / 2.0);
    let rect = Align2::CENTER_BOTTOM.anchor_size(pos2(x, foot.y - 1.0), size);
    painter.rect(
        rect,
        4.0,
        cx.tones.control,
        (1.0, cx.tones.dim),
        StrokeKind::Inside,
    );
    painter.galley(rect.min + padding, galley, cx.tones.text);
}
