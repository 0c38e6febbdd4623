//! The texture (`.dds`). In a split one, the largest levels lie in numbered files beside it.

use std::ops::Range;

use binrw::BinRead;

use crate::formats::pixels::PixelFormat;
use crate::formats::reader::Reader;
use crate::formats::{FormatError, Result, limits};

const IS_SPLIT: u32 = 0x20_0000;
const RED_FIRST: u32 = 0xFF;

#[derive(BinRead)]
#[br(magic = b"DDS ")]
struct Header {
    #[br(pad_before = 8)]
    height: u32,
    width: u32,
    #[br(pad_before = 8)]
    level_count: u32,
    #[br(pad_before = 4)]
    engine_flags: u32,
    #[br(pad_before = 44)]
    four_letters: [u8; 4],
    bits_per_pixel: u32,
    #[br(pad_after = 32)]
    red_mask: u32,
    #[br(if(&four_letters == b"DX10"), pad_size_to = if &four_letters == b"DX10" { 20 } else { 0 })]
    dxgi_format: u32,
}

/// What a texture's own file says.
#[derive(Debug)]
pub struct Dds {
    /// Its levels, the largest first.
    pub levels: Vec<Level>,
    pub is_split: bool,
}

/// One size of a texture.
#[derive(Debug, Clone)]
pub struct Level {
    pub width: usize,
    pub height: usize,
    format: PixelFormat,
    /// Where it lies in the texture's own file, if it does.
    pub bytes: Option<Range<usize>>,
}

impl Dds {
    pub fn read(data: &[u8]) -> Result<Self> {
        let mut reader = Reader::new(data, 0, "texture's header");
        let header: Header = reader.read()?;
        let format = header.format()?;
        let width = limits::TEXTURE_SIDE.check(header.width)?;
        let height = limits::TEXTURE_SIDE.check(header.height)?;
        if width == 0 || height == 0 {
            return Err(reader.invalid("it has no pixels"));
        }
        let mut levels = Vec::new();
        for number in 0..header.level_count.clamp(1, width.max(height).ilog2() + 1) {
            levels.push(Level {
                width: (width >> number).max(1),
                height: (height >> number).max(1),
                format,
                bytes: None,
            });
        }

        let is_split = header.engine_flags & IS_SPLIT != 0;
        let mut start = reader.offset;
        let mut remaining: usize = levels.iter().map(Level::byte_count).sum();
        for level in &mut levels {
            let end = start + level.byte_count();
            // A split file has only the last levels, which end with it.
            let is_elsewhere = is_split && start + remaining > data.len();
            remaining -= level.byte_count();
            if !is_elsewhere {
                if end <= data.len() {
                    level.bytes = Some(start..end);
                }
                start = end;
            }
        }
        Ok(Self { levels, is_split })
    }
}

impl Header {
    fn format(&self) -> Result<PixelFormat> {
        let is_plain = self.four_letters == [0; 4] && self.bits_per_pixel == 32;
        Ok(match (&self.four_letters, self.dxgi_format) {
            (b"DXT1", _) | (_, 70..=72) => PixelFormat::Bc1,
            (b"DXT3", _) | (_, 73..=75) => PixelFormat::Bc2,
            (b"DXT5", _) | (_, 76..=78) => PixelFormat::Bc3,
            (b"ATI1", _) | (_, 79 | 80) => PixelFormat::Bc4,
            (_, 97..=99) => PixelFormat::Bc7,
            (_, 27..=29) => PixelFormat::Rgba,
            (_, 87 | 88 | 90..=93) => PixelFormat::Bgra,
            _ if is_plain && self.red_mask == RED_FIRST => PixelFormat::Rgba,
            _ if is_plain => PixelFormat::Bgra,
            _ => {
                let cause = "its pixels are in a format that is not read";
                return Err(FormatError::Unsupported(cause.into()));
            }
        })
    }
}

impl Level {
    pub fn byte_count(&self) -> usize {
        self.format.size_of(self.width, self.height)
    }

    pub fn longest_side(&self) -> usize {
        self.width.max(self.height)
    }

    /// Decodes the level from the start of `data`.
    pub fn decode(&self, data: &[u8]) -> Result<Vec<[u8; 4]>> {
        limits::DECODED_SIDE.check(self.longest_side())?;
        let bytes = Reader::new(data, 0, "texture's level").take(self.byte_count())?;
        Ok(self.format.decode(bytes, self.width, self.height))
    }
}
