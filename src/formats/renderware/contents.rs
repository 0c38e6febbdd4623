//! Walks the top-level chunks of a file.

use std::ops::Range;

use binrw::BinRead;

use super::animation::Animation;
use super::chunk::{Chunk, id};
use super::clump::Clump;
use crate::formats::{FormatError, Result};

/// The chunks that real files start with.
const FIRST_CHUNKS: [u32; 9] = [
    id::CLUMP,
    id::ANIMATION,
    id::UV_DICTIONARY,
    id::VECTOR_ANIMATION,
    id::WORLD,
    id::TEXTURE_DICTIONARY,
    id::PORTABLE_TEXTURE_DICTIONARY,
    id::TABLE_OF_CONTENTS,
    id::GROUP_START,
];
/// These are the versions from 3.0 to 3.7.
const VERSIONS: Range<u32> = 0x30000..0x38000;
const NO_SKELETON_IN_2D: &str =
    "this is a RenderWare 2D vector animation, which has no skeleton or mesh to show";

/// What a file holds, in file order. Its models are read when they are asked for.
#[derive(Debug, Default)]
pub struct Contents<'a> {
    pub animations: Vec<AnimationEntry>,
    clumps: Vec<Chunk<'a>>,
}

/// An animation and where it lies. One that cannot be read does not hide the rest.
#[derive(Debug)]
pub struct AnimationEntry {
    /// How many models come before it in the file.
    pub clumps_before: usize,
    /// The bytes from which `Animation::read` reads it again.
    pub body: Range<usize>,
    pub animation: Result<Animation>,
}

/// The start of a UV animation dictionary.
#[derive(BinRead)]
struct DictionaryHeader {
    // The padding is the header of a struct chunk, whose size some writers get wrong.
    #[br(pad_before = 12)]
    animation_count: u32,
}

/// Whether a file that starts with `head` is RenderWare's. There is no magic, so it goes by a known
/// first chunk with a likely version.
pub fn recognises(head: &[u8]) -> bool {
    let Some(chunk) = Chunk::at(head, 0, head.len()) else {
        return false;
    };
    FIRST_CHUNKS.contains(&chunk.id) && VERSIONS.contains(&chunk.version)
}

impl<'a> Contents<'a> {
    /// Reads the animations of a whole file, and finds its models.
    pub fn read(data: &'a [u8]) -> Result<Self> {
        let mut contents = Self::default();
        let mut offset = 0;
        while let Some(mut chunk) = Chunk::at(data, offset, data.len()) {
            let is_first = offset == 0;
            offset = match chunk.id {
                id::VECTOR_ANIMATION if is_first => {
                    return Err(FormatError::Unsupported(NO_SKELETON_IN_2D.into()));
                }
                id::ANIMATION => contents.add_animation(chunk),
                id::UV_DICTIONARY => contents.add_dictionary(chunk)?,
                id::CLUMP => {
                    // Some writers leave the size out, and mean the rest of the file.
                    if chunk.declared_size == 0 {
                        chunk.end = data.len();
                    }
                    contents.clumps.push(chunk);
                    chunk.next_offset()
                }
                _ if is_first && chunk.is_cut() => {
                    return Err(chunk.reader("first chunk").truncated());
                }
                // Files taken from an archive end in zeros or leftovers.
                _ if chunk.id == 0 || chunk.is_cut() => break,
                _ => chunk.end,
            };
        }
        Ok(contents)
    }

    pub fn clump_count(&self) -> usize {
        self.clumps.len()
    }

    /// Reads one of the models.
    pub fn clump(&self, index: usize) -> Result<Clump> {
        match self.clumps.get(index) {
            Some(chunk) => Clump::read(*chunk),
            None => Err(FormatError::invalid("model", 0, "it is missing")),
        }
    }

    /// Adds an animation, and returns where the next chunk starts. Writers misstate the size, so it
    /// is the end of the keys that counts.
    fn add_animation(&mut self, chunk: Chunk) -> usize {
        let mut reader = chunk.unbounded("animation");
        let start = reader.offset;
        let animation = Animation::read_from(&mut reader);
        let end = if animation.is_ok() {
            reader.offset
        } else {
            chunk.end.max(reader.offset)
        };
        self.push(start..end, animation);
        end
    }

    /// Adds the animations of a UV dictionary, and returns where the next chunk starts.
    fn add_dictionary(&mut self, chunk: Chunk) -> Result<usize> {
        let mut reader = chunk.unbounded("UV animation dictionary");
        let header: DictionaryHeader = reader.read()?;
        let count = header.animation_count;
        for _ in 0..count {
            if let Some(next) = chunk.sibling_at(reader.offset)
                && next.id == id::ANIMATION
            {
                reader.offset = self.add_animation(next);
            } else {
                let detail = format!("it holds fewer than its {count} animations");
                self.push(0..0, Err(reader.invalid(detail)));
                return Ok(chunk.end.max(reader.offset));
            }
        }
        // The declared end may leave room for padding, or be as wrong as the sizes inside.
        if chunk.has_sibling_at(reader.offset) {
            Ok(reader.offset)
        } else {
            Ok(chunk.end.max(reader.offset))
        }
    }

    fn push(&mut self, body: Range<usize>, animation: Result<Animation>) {
        self.animations.push(AnimationEntry {
            clumps_before: self.clumps.len(),
            body,
            animation,
        });
    }
}
