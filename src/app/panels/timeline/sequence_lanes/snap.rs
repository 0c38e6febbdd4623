//! The times that something which is dragged along the timeline is drawn to.

use egui::{Rangef, Ui};

use crate::app::panels::axis::Axis;
use crate::app::panels::context::Cx;
use crate::sequence::{Bar, Limits};

/// The playhead and the edges of other items draw from this near, in points.
const REACH: f32 = 7.0;
/// Events are many, so they draw from less far, and only where nothing else does.
const EVENT_REACH: f32 = 4.0;
const EVENT_MARK_HEIGHT: f32 = 6.0;

/// A time to snap to.
#[derive(Clone)]
pub struct Target {
    pub time: f64,
    /// What the readout calls it.
    pub name: String,
}

/// All that one drag can snap to. Between these it goes by whole frames.
#[derive(Default)]
pub struct Targets {
    pub marks: Vec<Target>,
    pub events: Vec<Target>,
}

/// Where a drag has come to rest.
pub struct Snapped<'a> {
    pub time: f64,
    pub target: Option<&'a Target>,
}

/// A time that the pointer asks for.
#[derive(Clone, Copy)]
pub struct Wish {
    pub time: f64,
    /// The seconds from `time` to another edge that moves with it, and snaps too.
    pub length: f64,
    pub limits: Limits,
}

impl Wish {
    /// A single time, anywhere on the timeline.
    pub fn at(time: f32) -> Self {
        Self {
            time: time.into(),
            length: 0.0,
            limits: Limits::ANY_TIME,
        }
    }
}

impl Targets {
    /// The start of the sequence, the playhead if it stands still, and the edges of `bars`.
    pub fn of_bars<'a>(cx: &Cx, bars: impl Iterator<Item = &'a Bar>) -> Self {
        let mut targets = Self::default();
        targets.add(0.0, "the start".into());
        for bar in bars {
            targets.add(bar.moves_until(), format!("end of {}", bar.label));
            targets.add(bar.start, format!("start of {}", bar.label));
            if bar.is_endless() && bar.natural_end() < bar.end {
                targets.add(bar.natural_end(), format!("two loops of {}", bar.label));
            }
        }
        if !cx.state.playback.is_running() {
            targets.add(cx.state.playback.time.into(), "playhead".into());
        }
        targets
    }

    pub fn add(&mut self, time: f64, name: String) {
        self.marks.push(Target { time, name });
    }

    /// Adds the start of each event of the sequence whose time `is_wanted`.
    pub fn add_events(&mut self, cx: &Cx, is_wanted: impl Fn(f64) -> bool) {
        let Some(preview) = &cx.state.viewer.preview else {
            return;
        };
        for event in preview.actor.motion.events().iter() {
            let name = event.label();
            for span in &event.spans {
                let time = f64::from(span.start());
                if is_wanted(time) {
                    let name = name.clone();
                    self.events.push(Target { time, name });
                }
            }
        }
    }

    /// The time that `wish` comes to. With Ctrl held nothing draws it, not even the frames.
    pub fn snap(&self, ui: &Ui, cx: &Cx, axis: Axis, wish: Wish) -> Snapped<'_> {
        let mut time = wish.limits.nearest(wish.time);
        if !ui.input(|input| input.modifiers.command) {
            let wish = Wish { time, ..wish };
            let seconds = |points: f32| f64::from(axis.time_at(points) - axis.time_at(0.0));
            let on_mark = nearest(&self.marks, wish, seconds(REACH));
            if let Some(snapped) = on_mark.or(nearest(&self.events, wish, seconds(EVENT_REACH))) {
                return snapped;
            }
            let rate = f64::from(cx.state.playback.timing.rate());
            let is_at_limit = time == wish.limits.earliest || time == wish.limits.latest;
            if !is_at_limit {
                time = wish.limits.nearest((time * rate).round() / rate);
            }
        }
        Snapped { time, target: None }
    }

    /// Marks the events along the top of `rows`, so that they can be aimed at.
    pub fn draw_events(&self, ui: &Ui, cx: &Cx, axis: Axis, rows: Rangef) {
        let mut columns: Vec<i32> = Vec::new();
        for event in &self.events {
            let x = axis.x_of(event.time as f32);
            if axis.x.contains(x) {
                columns.push(x.round() as i32);
            }
        }
        columns.sort_unstable();
        columns.dedup();
        let marks = rows.min..=rows.min + EVENT_MARK_HEIGHT;
        for x in columns {
            ui.painter()
                .vline(x as f32, marks.clone(), (1.0, cx.tones.text));
        }
    }
}

/// The nearest place within `reach` seconds at which an edge of `wish` lies on one of `targets`.
fn nearest(targets: &[Target], wish: Wish, mut reach: f64) -> Option<Snapped<'_>> {
    let mut best = None;
    for target in targets {
        for time in [target.time, target.time - wish.length] {
            let distance = (time - wish.time).abs();
            if distance < reach && wish.limits.nearest(time) == time {
                reach = distance;
                let target = Some(target);
                best = Some(Snapped { time, target });
            }
        }
    }
    best
}
