//! The event set of a clip: footfalls, sounds, effects and motion graph signals.

use binrw::BinRead;

use crate::formats::reader::Reader;
use crate::formats::{Result, limits};

pub const VERSION: u32 = 201_207_030;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct StoredEvent {
    pub category: u32,
    pub name: u32,
    /// Start and end frame. An end of -1 marks an instant, and one below the start wraps round the loop.
    pub sections: Vec<[i32; 2]>,
    pub integers: Vec<u32>,
    pub floats: Vec<f32>,
    pub strings: Vec<u64>,
}

/// The head of the set and of each category; a table of offsets follows.
#[derive(BinRead)]
struct ListHeader {
    name: u32,
    #[br(pad_after = 2)]
    count: u16,
}

#[derive(BinRead)]
struct EventHeader {
    name: u32,
    sections: u8,
    integers: u8,
    floats: u8,
    strings: u8,
}

pub fn read(data: &[u8]) -> Result<Vec<StoredEvent>> {
    let set = Reader::new(data, 0, "event set");
    let (version, categories) = read_list(set)?;
    if version != VERSION {
        return Err(set.invalid(format_args!("it starts with {version:#010x}")));
    }
    let mut budget = limits::EVENT_FIELDS.at_most(4 * data.len()).budget();
    let mut events = Vec::new();
    for category in categories
        .into_iter()
        .map(|offset| set.ahead(offset, "event category"))
    {
        let (name, offsets) = read_list(category)?;
        for offset in offsets {
            let event = read_event(category.ahead(offset, "event"), name)?;
            budget.spend(
                1 + event.sections.len()
                    + event.integers.len()
                    + event.floats.len()
                    + event.strings.len(),
            )?;
            events.push(event);
        }
    }
    Ok(events)
}

fn read_list(mut reader: Reader) -> Result<(u32, Vec<u32>)> {
    let header: ListHeader = reader.read()?;
    Ok((header.name, reader.list(header.count, 4)?))
}

fn read_event(mut reader: Reader, category: u32) -> Result<StoredEvent> {
    let start = reader.offset;
    let header: EventHeader = reader.read()?;
    let count = header.sections & 63;
    let without_flag = |frame: i32| if frame < 0 { frame } else { frame & !(1 << 30) };
    let sections = match header.sections >> 6 {
        0 => reader
            .list::<[i32; 2]>(count, 8)?
            .into_iter()
            .map(|section| section.map(without_flag))
            .collect(),
        1 => reader
            .list::<[i16; 2]>(count, 4)?
            .into_iter()
            .map(|section| section.map(i32::from))
            .collect(),
        2 => reader
            .list::<[i8; 2]>(count, 2)?
            .into_iter()
            .map(|section| section.map(i32::from))
            .collect(),
        _ => vec![[0, i32::MAX]],
    };
    let mut arguments = |count: u8, size: usize| {
        if count == 0 {
            return Ok(Reader::new(&[], 0, "event"));
        }
        reader.offset = start + (reader.offset - start).next_multiple_of(4);
        reader
            .take(usize::from(count) * size)
            .map(|bytes| Reader::new(bytes, 0, "event"))
    };
    Ok(StoredEvent {
        category,
        name: header.name,
        sections,
        integers: arguments(header.integers, 4)?.list(header.integers, 4)?,
        floats: arguments(header.floats, 4)?.list(header.floats, 4)?,
        strings: arguments(header.strings, 8)?.list(header.strings, 8)?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::fox::event_set;

    #[test]
    fn sections_and_arguments_read_back() {
        let event = StoredEvent {
            category: 7,
            name: 9,
            sections: vec![[3, -1], [300, 2]],
            integers: vec![5],
            floats: vec![0.5],
            strings: vec![1 << 40],
        };
        let data = event_set(std::slice::from_ref(&event));
        assert_eq!(read(&data).unwrap(), [event]);
        assert!(read(&data[..data.len() - 1]).is_err());
    }
}
