//! Takes the events of a clip along when it is mirrored, reversed, trimmed or retimed.

use super::sides::Sides;
use crate::edit::reshape::FrameMap;
use crate::formats::fox::events::{Category, Section, StoredEvent};
use crate::formats::fox::hash::{str_code32, str_code64};

/// Played backwards, a foot leaves the ground where it came down.
const REVERSED_NAMES: [[&str; 2]; 4] = [
    ["left_foot_ground", "left_foot_leave"],
    ["right_foot_ground", "right_foot_leave"],
    ["MTEV_FOOT_STOP_L", "MTEV_FOOT_START_L"],
    ["MTEV_FOOT_STOP_R", "MTEV_FOOT_START_R"],
];

/// Moves every section to its new frames, and returns how many events were trimmed away whole.
pub fn retime(categories: &mut [Category], map: &FrameMap) -> usize {
    let mut removed_count = 0;
    for category in categories {
        for mut event in std::mem::take(&mut category.events) {
            let had_sections = !event.sections.is_empty();
            retime_event(&mut event, map);
            if had_sections && event.sections.is_empty() {
                removed_count += 1;
            } else {
                category.events.push(event);
            }
        }
    }
    removed_count
}

/// Swaps left for right in the names and the arguments of the events.
pub fn mirror(categories: &mut [Category], sides: Sides) {
    for event in categories.iter_mut().flat_map(|each| &mut each.events) {
        event.name = sides.other_name(event.name);
        for string in &mut event.strings {
            *string = sides.other_argument(*string);
        }
    }
}

fn retime_event(event: &mut StoredEvent, map: &FrameMap) {
    if event.sections == [Section::ALWAYS] {
        return;
    }
    let mut sections = Vec::with_capacity(event.sections.len());
    for section in &event.sections {
        for kept in kept_parts(*section, map) {
            sections.push(moved(kept, map));
        }
    }
    if map.reverses() {
        sections.reverse();
        reverse_names(event);
    }
    event.sections = sections;
}

fn reverse_names(event: &mut StoredEvent) {
    event.name = reversed(event.name, str_code32);
    for string in &mut event.strings {
        *string = reversed(*string, str_code64);
    }
}

fn reversed<T: PartialEq>(name: T, hash_of: fn(&str) -> T) -> T {
    for [down, up] in REVERSED_NAMES {
        if name == hash_of(down) {
            return hash_of(up);
        }
        if name == hash_of(up) {
            return hash_of(down);
        }
    }
    name
}

/// Returns what trimming leaves of `section`, in the old frames. One that wraps round the end of a
/// loop can leave two parts.
fn kept_parts(section: Section, map: &FrameMap) -> Vec<Section> {
    if !map.trims() {
        return vec![section];
    }
    let Section { start, end } = section;
    let old_frames = map.old_frames() as i32;
    // An event may lie a little outside its clip, and stays there at an end that is not cut.
    let mut first = map.kept().first as i32;
    if first == 0 {
        first = i32::MIN;
    }
    let mut last = map.kept().last as i32;
    if last == old_frames {
        last = i32::MAX;
    }
    let mut parts = Vec::new();
    let mut keep = |start: i32, end: i32| {
        if start.max(first) < end.min(last) {
            parts.push(Section {
                start: start.max(first),
                end: end.min(last),
            });
        }
    };
    if end == Section::NO_END || end == start {
        if (first..=last).contains(&start) {
            return vec![section];
        }
    } else if end < start {
        keep(0, end);
        keep(start, old_frames);
    } else {
        keep(start, end);
    }
    parts
}

fn moved(section: Section, map: &FrameMap) -> Section {
    let mut start = map.new_frame(section.start);
    if section.end == Section::NO_END {
        return Section { start, ..section };
    }
    let mut end = map.new_frame(section.end);
    if map.reverses() {
        std::mem::swap(&mut start, &mut end);
    }
    // A span that happens to end just before the clip must not read as an instant.
    if end == Section::NO_END {
        end = 0;
    }
    Section { start, end }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::edit::reshape::{Reshape, Trim};

    /// Returns what `reshape` makes of the sections of an event in a clip of 50 frames.
    fn reshaped(sections: &[[i32; 2]], reshape: Reshape) -> Vec<[i32; 2]> {
        let section = |&[start, end]: &[i32; 2]| Section { start, end };
        let mut event = StoredEvent {
            sections: sections.iter().map(section).collect(),
            ..StoredEvent::default()
        };
        retime_event(&mut event, &FrameMap::new(50, &reshape).unwrap());
        let bounds = |section: &Section| [section.start, section.end];
        event.sections.iter().map(bounds).collect()
    }

    #[test]
    fn retiming_scales_the_bounds_and_keeps_instants() {
        let doubled = Reshape {
            frames: Some(100),
            ..Reshape::default()
        };
        let sections = [[-2, 53], [10, -1], [43, 11]];
        assert_eq!(
            reshaped(&sections, doubled),
            [[-4, 106], [20, -1], [86, 22]]
        );
        assert_eq!(reshaped(&[[0, i32::MAX]], doubled), [[0, i32::MAX]]);
    }

    #[test]
    fn reversing_keeps_a_section_that_wraps() {
        let reversed = Reshape {
            reverse: true,
            ..Reshape::default()
        };
        let sections = [[43, 11], [18, 36], [10, -1]];
        assert_eq!(reshaped(&sections, reversed), [[40, -1], [14, 32], [39, 7]]);
    }

    #[test]
    fn trimming_cuts_sections_and_drops_those_outside() {
        let trimmed = |first, last| Reshape {
            trim: Some(Trim { first, last }),
            ..Reshape::default()
        };
        let sections = [[43, 11], [2, -1], [20, -1], [0, 5]];
        let middle = reshaped(&sections, trimmed(5, 45));
        assert_eq!(middle, [[0, 6], [38, 40], [15, -1]]);
        assert_eq!(reshaped(&[[-3, 40]], trimmed(0, 30)), [[-3, 30]]);
    }
}
