//! The events of a Fox clip.

use crate::anim::{Event, Side, Span, Timing};
use crate::catalog::Names;
use crate::formats::fox::events::{Section, StoredEvent};

pub fn event(stored: StoredEvent, timing: Timing, names: &Names) -> Event {
    let name = names.word(stored.name);
    let category = names.word(stored.category);
    Event {
        side: side(&name),
        footfall: footfall(&name),
        name,
        hash: stored.name,
        category_label: category_label(&category),
        category,
        spans: spans(&stored.sections, timing),
        strings: stored
            .strings
            .iter()
            .map(|hash| text(*hash, names))
            .collect(),
        string_hashes: stored.strings.iter().map(|hash| *hash as u32).collect(),
        integers: stored.integers,
        floats: stored.floats,
    }
}

fn category_label(category: &str) -> Option<&'static str> {
    match category {
        "Normal" => Some("events"),
        "ag" => Some("motion graph (ag)"),
        "sd" => Some("sound (sd)"),
        "fx" => Some("effects (fx)"),
        "vo" => Some("voice (vo)"),
        "cc" => Some("other (cc)"),
        _ => None,
    }
}

/// The side of the body that an event of this name concerns.
fn side(name: &str) -> Side {
    if name.starts_with("left_") || name.ends_with("_L") {
        Side::Left
    } else if name.starts_with("right_") || name.ends_with("_R") {
        Side::Right
    } else {
        Side::Centre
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
        if end == Section::NO_END {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::Library;

    #[test]
    fn events_carry_their_side_and_the_label_of_their_category() {
        let mut library = Library::default();
        library.add_demo();
        let mut events = Vec::new();
        for entry in library.clips() {
            events.extend(library.decode(entry).unwrap().events);
        }
        let named = |name: &str| events.iter().find(|event| event.name == name).unwrap();

        assert_eq!(named("left_foot_leave").side, Side::Left);
        assert_eq!(named("left_foot_leave").category_label, Some("events"));
        assert_eq!(named("MTEV_AG_SYNC_R").side, Side::Right);
        assert_eq!(
            named("MTEV_AG_SYNC_R").category_label,
            Some("motion graph (ag)")
        );
    }
}
