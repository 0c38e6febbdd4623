//! Gives a clip the events that its character's `.animevents` has for it.

use crate::anim::{Event, Side, Span, Timing};
use crate::formats::cryengine::bones::controller_of;
use crate::formats::cryengine::events as stored;

const CATEGORY: &str = "animevents";
const FOOTSTEP: &str = "footstep";

pub fn event(stored: &stored::Event, timing: Timing) -> Event {
    let start = stored.start * timing.duration;
    let span = if stored.end > stored.start {
        Span::Range(start, stored.end * timing.duration)
    } else {
        Span::Instant(start)
    };
    let side = side_named_in(&stored.joint).or_else(|| side_named_in(&stored.parameter));
    let mut footfall = None;
    if stored.name.eq_ignore_ascii_case(FOOTSTEP) {
        footfall = side;
    }
    let mut strings = vec![stored.parameter.clone(), stored.joint.clone()];
    strings.retain(|text| !text.is_empty());
    Event {
        name: stored.name.clone(),
        hash: controller_of(&stored.name.to_ascii_lowercase()),
        category: CATEGORY.into(),
        category_label: Some("Events"),
        side: side.unwrap_or(Side::Centre),
        spans: vec![span],
        footfall,
        integers: Vec::new(),
        floats: Vec::new(),
        string_hashes: strings.iter().map(|text| controller_of(text)).collect(),
        strings,
    }
}

/// Reads the side from a name such as `Bip01 L Foot`, `Foot.R` or `LeftFoot`.
fn side_named_in(name: &str) -> Option<Side> {
    let name = name.to_ascii_lowercase();
    for word in name.split(|letter: char| !letter.is_ascii_alphabetic()) {
        if word == "l" || word.starts_with("left") {
            return Some(Side::Left);
        }
        if word == "r" || word.starts_with("right") {
            return Some(Side::Right);
        }
    }
    None
}
