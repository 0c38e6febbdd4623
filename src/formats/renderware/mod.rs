//! RenderWare 3.x: animations, and the models they play on.

pub mod animation;
mod chunk;
pub mod clump;
pub mod geometry;
pub mod material;

use std::ops::Range;

use animation::Animation;
use chunk::{Chunk, id};
use clump::Clump;

use super::{FormatError, Result};

/// What a file holds, in file order.
#[derive(Debug, Default)]
pub struct Contents<'a> {
    pub animations: Vec<Placed>,
    clumps: Vec<Chunk<'a>>,
}

/// An animation and where it lies. One that cannot be read does not hide the rest.
#[derive(Debug)]
pub struct Placed {
    pub clumps_before: usize,
    pub body: Range<usize>,
    pub animation: Result<Animation>,
}

/// There is no magic: go by a known first chunk with a likely version stamp.
pub fn recognises(head: &[u8]) -> bool {
    let known = [
        id::CLUMP,
        id::ANIMATION,
        id::UV_DICTIONARY,
        id::VECTOR_ANIMATION,
        0x0B,
        0x16,
        0x23,
        0x24,
        0x29,
    ];
    Chunk::at(head, 0, head.len()).is_some_and(|chunk| {
        known.contains(&chunk.id) && (0x30000..0x38000).contains(&chunk.version)
    })
}

impl<'a> Contents<'a> {
    pub fn read(data: &'a [u8]) -> Result<Self> {
        let mut contents = Self::default();
        let mut offset = 0;
        while let Some(mut chunk) = Chunk::at(data, offset, data.len()) {
            offset = match chunk.id {
                id::VECTOR_ANIMATION if offset == 0 => {
                    return Err(FormatError::Unsupported(
                        "this is a RenderWare 2D vector animation, which has no skeleton or mesh to show".into(),
                    ));
                }
                id::ANIMATION => contents.add_animation(chunk),
                id::UV_DICTIONARY => contents.add_dictionary(chunk)?,
                id::CLUMP => {
                    if chunk.declared_size == 0 {
                        chunk.end = data.len();
                    }
                    contents.clumps.push(chunk);
                    chunk.next_offset()
                }
                _ if offset == 0 && chunk.is_cut() => {
                    return Err(chunk
                        .reader("first chunk")
                        .invalid("it is longer than the file"));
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

    pub fn clump(&self, index: usize) -> Result<Clump> {
        Clump::read(
            *self
                .clumps
                .get(index)
                .ok_or_else(|| FormatError::invalid("model", 0, "it is missing"))?,
        )
    }

    /// Returns where the next chunk starts: writers misstate the size, so that of the keys counts.
    fn add_animation(&mut self, chunk: Chunk) -> usize {
        let mut reader = chunk.unbounded("animation");
        let start = reader.offset;
        let animation = Animation::read_from(&mut reader);
        let end = if animation.is_ok() {
            reader.offset
        } else {
            chunk.end.max(reader.offset)
        };
        self.animations.push(Placed {
            clumps_before: self.clumps.len(),
            body: start..end,
            animation,
        });
        end
    }

    fn add_dictionary(&mut self, chunk: Chunk) -> Result<usize> {
        let mut reader = chunk.unbounded("UV animation dictionary");
        let [_, _, _, count]: [u32; 4] = reader.read()?;
        for _ in 0..count {
            match chunk
                .sibling_at(reader.offset)
                .filter(|next| next.id == id::ANIMATION)
            {
                Some(next) => reader.offset = self.add_animation(next),
                None => {
                    let animation =
                        Err(reader
                            .invalid(format_args!("it holds fewer than its {count} animations")));
                    self.animations.push(Placed {
                        clumps_before: self.clumps.len(),
                        body: 0..0,
                        animation,
                    });
                    return Ok(chunk.end.max(reader.offset));
                }
            }
        }
        // The declared end may leave room for padding, or be as wrong as the sizes inside.
        let follows = |offset: usize| {
            chunk
                .sibling_at(offset)
                .is_some_and(|next| next.version == chunk.version)
        };
        Ok(if follows(reader.offset) {
            reader.offset
        } else {
            chunk.end.max(reader.offset)
        })
    }
}

#[cfg(test)]
mod tests;
