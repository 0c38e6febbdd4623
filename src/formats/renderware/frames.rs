//! The frame list of a model, and the node table that makes a skeleton of some of its frames.
//!
//! In RenderWare a frame is a transform in a tree, and not a moment in time.

use binrw::{BinRead, binread};

use super::chunk::{Chunk, id};
use crate::formats::fields::{self, LONGEST_NAME};
use crate::formats::reader::Reader;
use crate::formats::{Result, limits};

/// The type of an array of user data that holds strings. The others hold numbers.
const STRING_ELEMENTS: u32 = 3;
const NUMBER_SIZE: u64 = 4;
const NODE_SIZE: usize = 12;

/// A transform in a model's tree.
#[derive(Debug, Clone, PartialEq)]
pub struct Frame {
    /// Right, up, at and position: the columns of its transform, relative to the parent.
    pub matrix: [f32; 12],
    /// The parent is always an earlier frame.
    pub parent: Option<usize>,
    /// The label by which the node table refers to it.
    pub node_id: Option<i32>,
    pub name: Option<String>,
}

/// A row of the node table, which lists the bones depth first.
#[derive(Debug, Clone, Copy, PartialEq, BinRead)]
pub struct Node {
    /// The `node_id` of its frame.
    pub id: i32,
    /// Bit 0 is set if it has no children, and bit 1 if it has a later sibling.
    #[br(pad_before = 4)]
    pub flags: u32,
}

/// What a frame list chunk holds.
#[derive(Default)]
pub struct FrameList {
    pub frames: Vec<Frame>,
    pub nodes: Vec<Node>,
}

/// The fields of a frame list.
#[binread]
struct ListFields {
    #[br(temp, try_map = |count: u32| limits::BONES.check(count))]
    frame_count: usize,
    #[br(count = frame_count)]
    frames: Vec<FrameRecord>,
}

/// A frame as stored. Its extension follows the list.
#[derive(BinRead)]
struct FrameRecord {
    #[br(try_map = fields::sane)]
    matrix: [f32; 12],
    #[br(pad_after = 4, map = fields::optional_index::<i32>)]
    parent: Option<usize>,
}

/// The start of a frame's HAnim chunk.
#[derive(BinRead)]
struct HierarchyHeader {
    #[br(pad_before = 4)]
    node_id: i32,
    /// This is 0 in all but the frame that carries the node table.
    #[br(try_map = |count: u32| limits::BONES.check(count))]
    node_count: usize,
}

/// The start of an array of user data. The elements follow.
#[derive(BinRead)]
struct ArrayHeader {
    label: CountedText,
    element_type: u32,
    element_count: u32,
}

/// A string of user data.
#[binread]
struct CountedText {
    #[br(temp)]
    length: u32,
    #[br(parse_with = fields::text, args(length.into()))]
    text: String,
}

impl FrameList {
    pub fn read(chunk: Chunk) -> Result<Self> {
        let start = chunk.fields("frame list")?;
        let fields: ListFields = start.peek()?;
        let mut extensions = chunk.children(id::EXTENSION);
        let mut list = Self::default();
        for (index, record) in fields.frames.into_iter().enumerate() {
            if let Some(parent) = record.parent
                && parent >= index
            {
                let detail = format!("frame {index} has frame {parent} as its parent");
                return Err(start.invalid(detail));
            }
            let mut frame = Frame {
                matrix: record.matrix,
                parent: record.parent,
                node_id: None,
                name: None,
            };
            if let Some(extension) = extensions.next() {
                frame.node_id = list.read_hierarchy(extension)?;
                frame.name = read_name(extension).filter(|name| !name.is_empty());
            }
            list.frames.push(frame);
        }
        Ok(list)
    }

    /// Returns the node id in a frame's extension, and keeps its node table if that is the longest
    /// so far. Props can carry small tables beside the skeleton's.
    fn read_hierarchy(&mut self, extension: Chunk) -> Result<Option<i32>> {
        let Some(chunk) = extension.child(id::HANIM) else {
            return Ok(None);
        };
        let mut reader = chunk.reader("node table");
        let header: HierarchyHeader = reader.read()?;
        if header.node_count > self.nodes.len() {
            let _run_time_hints: [u32; 2] = reader.read()?;
            self.nodes = reader.list(header.node_count, NODE_SIZE)?;
        }
        Ok(Some(header.node_id))
    }
}

/// Finds a frame's name in its extension. Names are only for display, so damage gives none.
fn read_name(extension: Chunk) -> Option<String> {
    if let Some(chunk) = extension.child(id::NODE_NAME) {
        return chunk.reader("name").text(LONGEST_NAME).ok();
    }
    let user_data = extension.child(id::USER_DATA)?;
    name_in_user_data(user_data.reader("user data")).unwrap_or(None)
}

/// Finds the first string of an array called `name`, and reads nothing after it.
fn name_in_user_data(mut reader: Reader) -> Result<Option<String>> {
    let array_count: u32 = reader.read()?;
    for _ in 0..array_count {
        let array: ArrayHeader = reader.read()?;
        if array.element_type != STRING_ELEMENTS {
            reader.take(NUMBER_SIZE * u64::from(array.element_count))?;
            continue;
        }
        for _ in 0..array.element_count {
            let element: CountedText = reader.read()?;
            if array.label.text == "name" {
                return Ok(Some(element.text));
            }
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::bytes;

    fn counted(text: &str) -> Vec<u8> {
        [bytes(&[text.len() as u32 + 1]), text.into(), vec![0]].concat()
    }

    #[test]
    fn a_name_is_found_after_other_user_data() {
        let numbers = [counted("mass"), bytes(&[2u32, 2, 0, 0])].concat();
        let one_string = bytes(&[STRING_ELEMENTS, 1]);
        let note = [counted("note"), one_string.clone(), counted("left")].concat();
        let name = [counted("name"), one_string, counted("Pelvis")].concat();
        let data = [bytes(&[3u32]), numbers, note, name].concat();
        assert_eq!(
            name_in_user_data(Reader::new(&data, 0, "user data")),
            Ok(Some("Pelvis".into()))
        );
    }
}
