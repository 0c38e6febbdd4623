//! The event set of a clip: footfalls, sounds, effects and motion graph signals.

use binrw::helpers::count;
use binrw::{BinRead, BinResult, binread};

use crate::formats::reader::Reader;
use crate::formats::{Result, limits};

/// The date stamp that an event set starts with.
pub const VERSION: u32 = 201_207_030;
// These are the hashes of `MTEV_AG_SYNC_L` and `MTEV_AG_SYNC_R`.
pub const SYNC_LEFT: u32 = 0x3450_F814;
pub const SYNC_RIGHT: u32 = 0xD962_D8AD;
/// A frame of 32 bits may have this bit set, which is no part of its value.
const FRAME_FLAG: i32 = 1 << 30;
/// A byte of a set can stand for no more fields than this, even where events are shared.
const MOST_FIELDS_PER_BYTE: usize = 4;

/// Something that happens during a clip. Its names and strings are hashes.
#[binread]
#[derive(Debug, Clone, Default, PartialEq)]
#[br(import(category_name: u32))]
pub struct StoredEvent {
    #[br(calc = category_name)]
    pub category: u32,
    pub name: u32,
    #[br(temp)]
    counts: Counts,
    #[br(parse_with = read_sections, args(counts.form(), counts.sections()))]
    pub sections: Vec<Section>,
    #[br(pad_before = counts.padding(), count = counts.integers)]
    pub integers: Vec<u32>,
    #[br(count = counts.floats)]
    pub floats: Vec<f32>,
    #[br(count = counts.strings)]
    pub strings: Vec<u64>,
}

/// The frames of one time that an event happens.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Section {
    pub start: i32,
    /// An end of -1 marks an instant, and one below the start wraps round the loop.
    pub end: i32,
}

/// A named group of events, such as the sounds. It may have none.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Category {
    pub name: u32,
    pub events: Vec<StoredEvent>,
}

/// The start of the set.
#[binread]
#[br(magic = 201_207_030u32)]
struct Set {
    #[br(temp, pad_after = 2)]
    category_count: u16,
    /// These count from the start of the set.
    #[br(count = category_count)]
    category_offsets: Vec<u32>,
}

/// The start of a category.
#[binread]
struct CategoryHeader {
    name: u32,
    #[br(temp, pad_after = 2)]
    event_count: u16,
    /// These count from the start of the category.
    #[br(count = event_count)]
    event_offsets: Vec<u32>,
}

/// How many sections an event has, and how many arguments of each type.
#[derive(BinRead)]
struct Counts {
    /// The top two bits are the form of the sections, and the rest their count.
    form_and_sections: u8,
    integers: u8,
    floats: u8,
    strings: u8,
}

/// How the frames of an event's sections are stored. The variants are in the order of their
/// stored numbers.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    FourBytes,
    TwoBytes,
    OneByte,
    /// Nothing is stored: the event lasts for the whole clip.
    Always,
}

impl Section {
    /// The end of a section that is an instant.
    pub const NO_END: i32 = -1;
    /// The one section of an event that lasts for the whole clip, however long that is.
    pub const ALWAYS: Self = Self {
        start: 0,
        end: i32::MAX,
    };
}

impl Counts {
    fn form(&self) -> Form {
        match self.form_and_sections >> 6 {
            0 => Form::FourBytes,
            1 => Form::TwoBytes,
            2 => Form::OneByte,
            _ => Form::Always,
        }
    }

    fn sections(&self) -> usize {
        usize::from(self.form_and_sections & 0x3F)
    }

    /// How many bytes bring the arguments, if there are any, to a multiple of four.
    fn padding(&self) -> u8 {
        let has_arguments = self.integers > 0 || self.floats > 0 || self.strings > 0;
        let is_misaligned = self.form() == Form::OneByte && self.sections() % 2 == 1;
        if has_arguments && is_misaligned { 2 } else { 0 }
    }
}

impl StoredEvent {
    /// How much of `limits::EVENT_FIELDS` it uses up.
    fn field_count(&self) -> usize {
        1 + self.sections.len() + self.integers.len() + self.floats.len() + self.strings.len()
    }
}

/// Reads the events of the set at the start of `data`, one category after another.
pub fn read(data: &[u8]) -> Result<Vec<StoredEvent>> {
    let categories = read_categories(data)?.into_iter();
    Ok(categories.flat_map(|category| category.events).collect())
}

/// Reads the set at the start of `data`.
///
/// The offsets are followed here, and not by binrw, so that a set whose offsets all lead to one
/// large event is stopped early.
pub fn read_categories(data: &[u8]) -> Result<Vec<Category>> {
    let set_start = Reader::new(data, 0, "event set");
    let set: Set = set_start.peek()?;
    let limit = limits::EVENT_FIELDS.at_most(MOST_FIELDS_PER_BYTE * data.len());
    let mut budget = limit.budget();
    let mut categories = Vec::new();
    for category_offset in set.category_offsets {
        let category_start = set_start.ahead(category_offset, "event category");
        let category: CategoryHeader = category_start.peek()?;
        let mut events = Vec::new();
        for event_offset in category.event_offsets {
            let mut reader = category_start.ahead(event_offset, "event");
            let event: StoredEvent = reader.read_with((category.name,))?;
            budget.spend(event.field_count())?;
            events.push(event);
        }
        let name = category.name;
        categories.push(Category { name, events });
    }
    Ok(categories)
}

/// Reads sections of any form, and widens their frames to 32 bits.
#[binrw::parser(reader, endian)]
fn read_sections(form: Form, section_count: usize) -> BinResult<Vec<Section>> {
    let pairs: Vec<[i32; 2]> = match form {
        Form::FourBytes => {
            let stored: Vec<[i32; 2]> = count(section_count)(reader, endian, ())?;
            stored.iter().map(|ends| ends.map(without_flag)).collect()
        }
        Form::TwoBytes => {
            let stored: Vec<[i16; 2]> = count(section_count)(reader, endian, ())?;
            stored.iter().map(|ends| ends.map(i32::from)).collect()
        }
        Form::OneByte => {
            let stored: Vec<[i8; 2]> = count(section_count)(reader, endian, ())?;
            stored.iter().map(|ends| ends.map(i32::from)).collect()
        }
        Form::Always => return Ok(vec![Section::ALWAYS]),
    };
    let sections = pairs.into_iter().map(|[start, end]| Section { start, end });
    Ok(sections.collect())
}

fn without_flag(frame: i32) -> i32 {
    if frame < 0 {
        frame
    } else {
        frame & !FRAME_FLAG
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::fox::events_write::{ClipLength, write};

    fn section(start: i32, end: i32) -> Section {
        Section { start, end }
    }

    #[test]
    fn sections_and_arguments_read_back() {
        let event = StoredEvent {
            category: 7,
            name: 9,
            sections: vec![section(3, -1), section(300, 2)],
            integers: vec![5],
            floats: vec![0.5],
            strings: vec![1 << 40],
        };
        let category = Category {
            name: 7,
            events: vec![event.clone()],
        };
        let length = ClipLength {
            frames: 310,
            loops: true,
        };
        let data = write(&[category], length).unwrap();
        assert_eq!(read(&data).unwrap(), [event]);
        assert!(read(&data[..data.len() - 1]).is_err());
    }

    /// Reads an event from the bytes that follow its name.
    fn event(after_name: &[u8]) -> StoredEvent {
        let data = [&[0; 4], after_name].concat();
        Reader::new(&data, 0, "event").read_with((0,)).unwrap()
    }

    #[test]
    fn sections_of_every_form_give_plain_frames() {
        let flagged = event(&[1, 0, 0, 0, 5, 0, 0, 0x40, 0xFF, 0xFF, 0xFF, 0xFF]);
        assert_eq!(flagged.sections, [section(5, -1)]);
        assert_eq!(event(&[0x81, 0, 0, 0, 5, 0xFF]).sections, [section(5, -1)]);
        assert_eq!(event(&[0xC0, 0, 0, 0]).sections, [section(0, i32::MAX)]);
    }

    #[test]
    fn arguments_start_on_a_multiple_of_four() {
        let padded = event(&[0x81, 0, 1, 0, 5, 6, 0xA7, 0xA7, 0, 0, 0x80, 0x3F]);
        assert_eq!(padded.floats, [1.0]);
    }
}
