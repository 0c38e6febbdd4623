//! Writes an event set, laid out as retail ones are.

use super::events::{Category, Form, SYNC_LEFT, SYNC_RIGHT, Section, StoredEvent, VERSION};
use crate::formats::limits::{self, Limit};
use crate::formats::writer::pad;
use crate::formats::{FormatError, Result};

/// The hash of `ag`, the category of the motion graph's events.
const GRAPH_CATEGORY: u32 = 0x7BF9_301D;
/// The hash of the event whose strings the cache lists.
const TAG_EVENT: u32 = 0xCFDF_4250;

/// A set and a category both start with a word, a count and one more field.
const LIST_HEADER_SIZE: usize = 8;
const OFFSET_SIZE: usize = 4;
const ARGUMENT_ALIGNMENT: usize = 4;
const MOST_SECTIONS: usize = 63;

const CACHE_HEADER_SIZE: u32 = 24;
/// The offset of a cache's strings counts from its own field, which is this far before the frames.
const STRINGS_FIELD_TO_FRAMES: u32 = 8;
const FRAME_SIZE: u32 = 4;
// These are the flags of a cache.
const CACHE_LOOPS: u32 = 1;
const CACHE_STARTS_LEFT: u32 = 2;

/// What the cache of a set depends on, besides the events.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ClipLength {
    pub frames: u32,
    pub loops: bool,
}

/// A section of either sync event.
#[derive(Clone, Copy)]
struct Step {
    section: Section,
    is_left: bool,
}

/// The frames at which a clip changes feet, by which the motion graph keeps clips in step.
#[derive(Default)]
struct SyncFrames {
    frames: Vec<i32>,
    /// What was added to the clip's frames, so that a loop starts on its left foot.
    shift: i32,
    flags: u32,
}

/// Writes the set of a clip, and works out the cache of its motion graph events.
pub fn write(categories: &[Category], length: ClipLength) -> Result<Vec<u8>> {
    let mut records = Vec::with_capacity(categories.len());
    for category in categories {
        records.push(category_record(category, length)?);
    }
    list(VERSION, &records, &[])
}

fn category_record(category: &Category, length: ClipLength) -> Result<Vec<u8>> {
    let mut records = Vec::with_capacity(category.events.len());
    let form = narrowest_form(&category.events);
    for event in &category.events {
        records.push(event_record(event, form)?);
    }
    let is_cached = |event: &StoredEvent| matches!(event.name, SYNC_LEFT | SYNC_RIGHT | TAG_EVENT);
    if category.name == GRAPH_CATEGORY && category.events.iter().any(is_cached) {
        list(category.name, &records, &cache(&category.events, length))
    } else {
        list(category.name, &records, &[])
    }
}

/// Writes a set or a category: a header, the offset of each item, the items, and any cache.
fn list(first_word: u32, items: &[Vec<u8>], cache: &[u8]) -> Result<Vec<u8>> {
    let mut offsets = Vec::new();
    let mut end = LIST_HEADER_SIZE + OFFSET_SIZE * items.len();
    for item in items {
        offsets.extend((end as u32).to_le_bytes());
        end += item.len();
    }
    let cache_offset = if cache.is_empty() { 0 } else { end };

    let mut bytes = first_word.to_le_bytes().to_vec();
    bytes.extend(short_field(limits::EVENT_FIELDS, items.len())?);
    bytes.extend(short_field(limits::FILE_BYTES, cache_offset)?);
    bytes.extend(offsets);
    bytes.extend(items.concat());
    bytes.extend(cache);
    Ok(bytes)
}

/// The two bytes of `value`, which is refused in the words of `limit` if it needs more.
fn short_field(limit: Limit, value: usize) -> Result<[u8; 2]> {
    let value = limit.at_most(u16::MAX.into()).check(value)?;
    Ok((value as u16).to_le_bytes())
}

fn event_record(event: &StoredEvent, mut form: Form) -> Result<Vec<u8>> {
    if event.sections.len() > MOST_SECTIONS {
        return Err(FormatError::OverLimit {
            what: "count of times that one event happens",
            value: event.sections.len() as u64,
            limit: MOST_SECTIONS as u64,
        });
    }
    if event.sections == [Section::ALWAYS] {
        form = Form::Always;
    }
    let mut bytes = event.name.to_le_bytes().to_vec();
    bytes.push((form as u8) << 6 | event.sections.len() as u8);
    bytes.push(event.integers.len() as u8);
    bytes.push(event.floats.len() as u8);
    bytes.push(event.strings.len() as u8);
    for frame in bounds(&event.sections) {
        match form {
            Form::FourBytes => bytes.extend(frame.to_le_bytes()),
            Form::TwoBytes => bytes.extend((frame as i16).to_le_bytes()),
            Form::OneByte => bytes.push(frame as u8),
            Form::Always => {}
        }
    }
    pad(&mut bytes, ARGUMENT_ALIGNMENT);
    bytes.extend(event.integers.iter().flat_map(|each| each.to_le_bytes()));
    bytes.extend(event.floats.iter().flat_map(|each| each.to_le_bytes()));
    bytes.extend(event.strings.iter().flat_map(|each| each.to_le_bytes()));
    Ok(bytes)
}

fn bounds(sections: &[Section]) -> impl Iterator<Item = i32> {
    sections
        .iter()
        .flat_map(|section| [section.start, section.end])
}

/// All the events of a retail category have one form: the narrowest that holds all their frames.
fn narrowest_form(events: &[StoredEvent]) -> Form {
    let mut frames = Vec::new();
    for event in events {
        if event.sections != [Section::ALWAYS] {
            frames.extend(bounds(&event.sections));
        }
    }
    if frames.iter().all(|frame| i8::try_from(*frame).is_ok()) {
        Form::OneByte
    } else if frames.iter().all(|frame| i16::try_from(*frame).is_ok()) {
        Form::TwoBytes
    } else {
        Form::FourBytes
    }
}

/// Writes what the game reads in place of the sync events and tags among `events`.
fn cache(events: &[StoredEvent], length: ClipLength) -> Vec<u8> {
    let mut steps = Vec::new();
    let mut tags: Vec<u64> = Vec::new();
    for event in events {
        match event.name {
            SYNC_LEFT | SYNC_RIGHT => steps.extend(event.sections.iter().map(|section| Step {
                section: *section,
                is_left: event.name == SYNC_LEFT,
            })),
            TAG_EVENT => tags.extend(&event.strings),
            _ => {}
        }
    }
    let sync = sync_frames(steps, length);
    let frame_count = sync.frames.len() as u32;
    let frames_offset = if frame_count == 0 {
        0
    } else {
        CACHE_HEADER_SIZE
    };
    let tags_offset = if tags.is_empty() {
        0
    } else {
        STRINGS_FIELD_TO_FRAMES + FRAME_SIZE * frame_count
    };

    let mut bytes = Vec::new();
    bytes.extend(frames_offset.to_le_bytes());
    bytes.extend(frame_count.to_le_bytes());
    bytes.extend(sync.shift.to_le_bytes());
    bytes.extend(sync.flags.to_le_bytes());
    bytes.extend(tags_offset.to_le_bytes());
    bytes.extend((tags.len() as u32).to_le_bytes());
    bytes.extend(sync.frames.iter().flat_map(|frame| frame.to_le_bytes()));
    bytes.extend(tags.iter().flat_map(|tag| tag.to_le_bytes()));
    bytes
}

fn sync_frames(mut steps: Vec<Step>, length: ClipLength) -> SyncFrames {
    let period = length.frames.max(1) as i32;
    let mut sync = SyncFrames::default();
    if length.loops {
        sync.flags |= CACHE_LOOPS;
        sync.shift = loop_shift(&steps, period);
        for Step { section, .. } in &mut steps {
            section.start = section.start.saturating_add(sync.shift).rem_euclid(period);
            section.end = section.end.saturating_add(sync.shift).rem_euclid(period);
        }
    }
    steps.sort_by_key(|step| step.section.start);
    let (Some(first), Some(last)) = (steps.first(), steps.last()) else {
        return sync;
    };
    if first.is_left {
        sync.flags |= CACHE_STARTS_LEFT;
    }
    sync.frames = steps.iter().map(|step| step.section.start).collect();
    if length.loops && last.section.end == 0 {
        sync.frames.push(period);
    } else {
        sync.frames.push(last.section.end);
    }
    sync
}

/// What brings the start of a loop's left step to a multiple of `period`: of the step that wraps
/// round the end if there is one, or else of the earliest.
fn loop_shift(steps: &[Step], period: i32) -> i32 {
    let mut earliest: Option<i32> = None;
    for step in steps.iter().filter(|step| step.is_left) {
        let Section { start, end } = step.section;
        if end < start {
            return period.saturating_sub(start);
        }
        earliest = Some(earliest.unwrap_or(start).min(start));
    }
    earliest.unwrap_or(0).saturating_neg()
}
