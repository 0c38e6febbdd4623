//! Writes the names of events beside their marks, as far as there is room.

use std::collections::BTreeSet;

use egui::{Align, Rect, Ui};

use crate::anim::Event;
use crate::app::panels::widgets;
use crate::app::theme::{self, Tones};

/// The room between the start of a mark and its label, in points.
const GAP: f32 = 7.0;
/// Less room than this would show too little of a name to tell it by.
const NARROWEST_LABEL: f32 = 30.0;
/// A name loses its leading words only as long as this much of it is left.
const FEWEST_CHARACTERS: usize = 3;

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
    let on_lane: BTreeSet<String> = marks.iter().map(|mark| mark.event.label()).collect();
    for label in place(marks, lane.right()) {
        let rect = lane.with_min_x(label.left).with_max_x(label.right);
        let fits = |text: &String| {
            let galley = ui
                .painter()
                .layout_no_wrap(text.clone(), theme::small(), colour);
            galley.size().x <= rect.width()
        };
        let wordings = wordings(&label.names, &on_lane);
        if let Some(text) = wordings.iter().find(|text| fits(text)).or(wordings.last()) {
            widgets::text(ui, rect, Align::Min, text, theme::small(), colour);
        }
    }
}

/// The ways to write a label, from the fullest to the shortest.
fn wordings(names: &[String], on_lane: &BTreeSet<String>) -> Vec<String> {
    let parts: Vec<&str> = names
        .iter()
        .map(|name| telling_part(name, on_lane))
        .collect();
    let mut wordings = vec![names.join(", "), parts.join(", ")];
    let Some((&first, others)) = parts.split_first() else {
        return wordings;
    };
    if !others.is_empty() {
        wordings.push(format!("{first} +{}", others.len()));
    }
    wordings.push(first.into());
    let mut rest = first;
    while let Some((_, tail)) = rest.split_once('_')
        && tail.len() >= FEWEST_CHARACTERS
    {
        wordings.push(format!("…{tail}"));
        rest = tail;
    }
    wordings
}

/// The part of a label that tells it from the others on its lane: the string that it carries, the
/// digits of a hash, or what follows the words with which the others of its kind start too.
fn telling_part<'a>(label: &'a str, on_lane: &BTreeSet<String>) -> &'a str {
    if let Some((_, carried)) = label.split_once(" (") {
        return carried.trim_end_matches(')');
    }
    if let Some(digits) = label.strip_prefix("0x") {
        return digits;
    }
    let mut word_ends = label.match_indices('_').map(|(position, _)| position + 1);
    let Some(first_word_end) = word_ends.next() else {
        return label;
    };
    let first_word = &label[..first_word_end];
    let mut of_its_kind = Vec::new();
    for other in on_lane {
        if other != label && other.starts_with(first_word) {
            of_its_kind.push(other);
        }
    }
    if of_its_kind.is_empty() {
        return label;
    }
    let mut start = first_word_end;
    for end in word_ends {
        let is_shared = of_its_kind
            .iter()
            .all(|other| other.starts_with(&label[..end]));
        if is_shared && label.len() - end >= FEWEST_CHARACTERS {
            start = end;
        }
    }
    &label[start..]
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
    fn a_label_that_does_not_fit_keeps_what_tells_it_from_the_others() {
        let labels = [
            "MTEV_FOOT_GROUND_L",
            "MTEV_FOOT_LEAVE_L",
            "0x382a91c4",
            "0x1f (Play_step)",
        ];
        let on_lane = BTreeSet::from(labels.map(String::from));
        assert_eq!(
            labels.map(|label| telling_part(label, &on_lane)),
            ["GROUND_L", "LEAVE_L", "382a91c4", "Play_step"]
        );
        let names = [labels[3].into(), labels[0].into()];
        assert_eq!(
            wordings(&names, &on_lane)[1..],
            ["Play_step, GROUND_L", "Play_step +1", "Play_step", "…step"]
        );
    }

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
