//! The events of a Fox clip.

use crate::anim::{Event, Side, Span, Timing};
use crate::catalog::Names;
use crate::formats::fox::events::{Section, StoredEvent};

/// A section that ends on this frame is an instant.
const NO_END: i32 = -1;

pub fn event(stored: StoredEvent, timing: Timing, names: &Names) -> Event {
    let name = names.word(stored.name);
    Event {
        footfall: footfall(&name),
        name,
        hash: stored.name,
        category: names.word(stored.category),
        spans: spans(&stored.sections, timing),
        strings: stored
            .strings
            .iter()
            .map(|hash| text(*hash, names))
            .collect(),
        integers: stored.integers,
        floats: stored.floats,
    }
}

/// The foot that comes down at an event of this name.
fn footfall(name: &str) -> Option<Side> {
    match name {
        "left_foot_ground" | "MTEV_FOOT_STOP_L" => Some(Side::Left),
        "right_foot_ground" | "MTEV_FOOT_STOP_R" => Some(Side::Right),
        _ => None,
    }
}

fn spans(sections: &[Section], timing: Timing) -> Vec<Span> {
    let time = |frame: i32| timing.time_of(frame as f32).clamp(0.0, timing.duration);
    let mut spans = Vec::with_capacity(sections.len());
    for &Section { start, end } in sections {
        if end == NO_END {
            spans.push(Span::Instant(time(start)));
        } else if end < start {
            // The section wraps round the end of the loop.
            spans.push(Span::Range(time(start), timing.duration));
            spans.push(Span::Range(0.0, time(end)));
        } else {
            spans.push(Span::Range(time(start), time(end)));
        }
    }
    spans
}

/// The string that has this 48-bit hash, or else the hash in hexadecimal.
fn text(hash: u64, names: &Names) -> String {
    match names.known(hash as u32) {
        Some(text) => text.into(),
        None => format!("{hash:012x}"),
    }
}
