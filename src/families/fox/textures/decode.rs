//! Decodes the best level of a texture that can be had.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use super::finder::{Finder, Reach};
use crate::anim::Image;
use crate::cache::key_of;
use crate::families::texture_cache::TextureCache;
use crate::formats::fox::fmdl::TextureReference;
use crate::formats::fox::ftex::{Ftex, Level, PixelFormat};
use crate::formats::fox::wesys;
use crate::storage::{ReadError, Source};

/// What the pixels of a texture mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Content {
    Colours,
    Normals,
}

/// A texture that a material needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Request<'a> {
    pub reference: &'a TextureReference,
    pub content: Content,
}

/// Why a texture has no image.
#[derive(Debug, Clone)]
pub enum Failure {
    Missing,
    /// The text names the file and the cause.
    Unreadable(String),
}

impl Failure {
    fn of(file: &Source, error: ReadError) -> Self {
        Self::Unreadable(format!("{}: {error}", file.file_name()))
    }
}

/// Decodes the textures of one model.
pub struct Decoder<'a> {
    pub finder: &'a Finder<'a>,
    pub cache: &'a TextureCache,
    /// No image has a longer side than this.
    pub longest_side: usize,
}

impl Decoder<'_> {
    pub fn image(&self, request: Request) -> Result<Arc<Image>, Failure> {
        match self.image_within(request, Reach::Usual) {
            Err(Failure::Missing) => self.image_within(request, Reach::EveryPack),
            outcome => outcome,
        }
    }

    /// A mod may replace only some files of a texture, so a level that fails gives way to the next.
    fn image_within(&self, request: Request, reach: Reach) -> Result<Arc<Image>, Failure> {
        let find = |stream: u8| self.finder.find(request.reference, stream, reach);
        let file = unwrapped(find(0).ok_or(Failure::Missing)?);
        let header = read_header(&file).map_err(|error| Failure::of(&file, error))?;
        let mut streams = HashMap::from([(0, Some(file))]);
        let mut failure = Failure::Missing;
        for level in self.best_first(header.levels) {
            let stream = streams.entry(level.stream);
            let Some(stream) = stream.or_insert_with(|| find(level.stream).map(unwrapped)) else {
                continue;
            };
            let key = key_of((
                stream.version(),
                level,
                request.content,
                self.side_of(&level),
            ));
            let decode = || self.decode(stream, &level, request.content);
            match self.cache.get_or_decode(key, decode) {
                Ok(image) => return Ok(image),
                Err(error) => failure = Failure::of(stream, error),
            }
        }
        Err(failure)
    }

    /// Puts the levels that fit first, from the largest down, and then the others from the least.
    fn best_first(&self, mut levels: Vec<Level>) -> Vec<Level> {
        levels.sort_by_key(|level| {
            let excess = level.longest_side().saturating_sub(self.longest_side);
            (excess, Reverse(level.longest_side()))
        });
        levels
    }

    fn side_of(&self, level: &Level) -> usize {
        level.longest_side().min(self.longest_side)
    }

    fn decode(&self, stream: &Source, level: &Level, content: Content) -> Result<Image, ReadError> {
        let reader = stream.open()?;
        let stored = reader.read_range(level.extent(reader.length()), "texture level")?;
        let mut image = Image {
            width: level.width as u32,
            height: level.height as u32,
            pixels: level.decode(&stored)?,
        };
        while image.longest_side() as usize > self.longest_side {
            image = image.halved();
        }
        if content == Content::Normals {
            for pixel in &mut image.pixels {
                *pixel = unpack_normal(*pixel, level.format);
            }
        }
        Ok(image)
    }
}

fn read_header(file: &Source) -> Result<Ftex, ReadError> {
    file.open()?.parse_start(Ftex::read)
}

/// Steps into PES's wrapper, if `file` has one.
fn unwrapped(file: Arc<Source>) -> Arc<Source> {
    const WRAPPER_HEADER_SIZE: u64 = 16;
    if let Ok(head) = file.read_head(WRAPPER_HEADER_SIZE)
        && let Ok(length) = wesys::inflated_length(&head)
    {
        return file.unwrapped(length as u64);
    }
    file
}

/// The engine stores only x and y, with x in alpha, where block compression keeps it best.
fn unpack_normal([red, green, _, alpha]: [u8; 4], format: PixelFormat) -> [u8; 4] {
    const HALF: f32 = 127.5;
    let stored_x = if format.has_alpha() { alpha } else { red };
    let x = f32::from(stored_x) / HALF - 1.0;
    let y = f32::from(green) / HALF - 1.0;
    let z = (1.0 - x * x - y * y).max(0.0).sqrt();
    [stored_x, green, ((z + 1.0) * HALF).round() as u8, u8::MAX]
}
