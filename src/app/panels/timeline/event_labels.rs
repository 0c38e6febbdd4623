//! Writes the names of events beside their marks, as far as there is room.

use egui::{Align, Rect, Ui};

use crate::anim::Event;
use crate::app::panels::widgets;
use crate::app::theme::{self, Tones};

/// The room between the start of a mark and its label, in points.
const GAP: f32 = 7.0;
/// Less room than this would show too little of a name to tell it by.
const NARROWEST_LABEL: f32 = 30.0;

/// Where one span of an event starts on its lane.
pub struct Mark<'a> {
    pub x: f32,
    pub event: &'a Event,
}

/// The names of some events, and the part of the lane that they may take.
#[derive(Debug, PartialEq)]
struct PlacedLabel {
    left: f32,
    right: f32,
    names: Vec<String>,
}

pub fn draw(ui: &Ui, lane: Rect, marks: Vec<Mark>) {
    let colour = Tones::of(ui).text.gamma_multiply(0.85);
    for label in place(marks, lane.right()) {
        let rect = lane.with_min_x(label.left).with_max_x(label.right);
        let text = label.names.join(", ");
        widgets::text(ui, rect, Align::Min, &text, theme::small(), colour);
    }
}

/// Makes one label for each run of marks that are too close to have their own. It follows the last
/// of them, which it names first, and ends at the next mark or at `lane_end`.
fn place(mut marks: Vec<Mark>, lane_end: f32) -> Vec<PlacedLabel> {
    // Of marks in one place, those with names come last here, and so first in the label.
    marks.sort_by_key(|mark| mark.event.is_named());
    marks.sort_by(|a, b| a.x.total_cmp(&b.x));
    let mut labels = Vec::new();
    let mut waiting: Vec<&Event> = Vec::new();
    for (index, mark) in marks.iter().enumerate() {
        waiting.retain(|event| event.hash != mark.event.hash);
        waiting.push(mark.event);
        let left = mark.x + GAP;
        let right = match marks.get(index + 1) {
            Some(next) => next.x - GAP,
            None => lane_end,
        };
        if right - left >= NARROWEST_LABEL {
            let names = waiting.drain(..).rev().map(Event::label).collect();
            labels.push(PlacedLabel { left, right, names });
        }
    }
    labels
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::demo_clip;

    #[test]
    fn close_marks_share_a_label_with_the_nearest_first_and_hashes_in_hexadecimal() {
        let walk = demo_clip("demo_walk_lp");
        let mut events = walk.clip.events.iter();
        let step = events
            .find(|event| event.name == "left_foot_ground")
            .unwrap();
        let unknown = Event {
            name: "67926792".into(),
            hash: 0x6792_6792,
            ..step.clone()
        };
        let mark = |x, event| Mark { x, event };
        let marks = vec![mark(200.0, step), mark(0.0, &unknown), mark(10.0, step)];
        let label = |left, right, text: &str| PlacedLabel {
            left,
            right,
            names: text.split(", ").map(String::from).collect(),
        };
        assert_eq!(
            place(marks, 300.0),
            [
                label(17.0, 193.0, "left_foot_ground, 0x67926792"),
                label(207.0, 300.0, "left_foot_ground")
            ]
        );
    }
}
