//! The header of a texture, and its table of levels.

use binrw::BinRead;

use super::level::Level;
use crate::formats::pixels::PixelFormat;
use crate::formats::reader::Reader;
use crate::formats::{FormatError, Result, limits};

pub const MAGIC: &[u8] = b"FTEX";
const LEVEL_SIZE: usize = 16;
/// Halving the longest side that a header can state reaches one pixel within this many levels.
const MOST_LEVELS: u8 = 16;

#[derive(BinRead)]
#[br(magic = b"FTEX")]
struct Header {
    #[br(pad_before = 4)]
    format: u16,
    #[br(try_map = |side: u16| limits::TEXTURE_SIDE.check(side))]
    width: usize,
    #[br(try_map = |side: u16| limits::TEXTURE_SIDE.check(side))]
    height: usize,
    depth: u16,
    #[br(pad_after = 47)]
    level_count: u8,
}

#[derive(BinRead)]
struct LevelRecord {
    offset: u32,
    #[br(pad_before = 4)]
    stored_size: u32,
    number: u8,
    stream: u8,
    chunk_count: u16,
}

/// What a texture's header says. Of a cube map, it has only the first face.
#[derive(Debug, Clone, PartialEq)]
pub struct Ftex {
    /// The levels in the order of the file, which is the largest first.
    pub levels: Vec<Level>,
}

impl Ftex {
    /// Reads the header. `data` may be only the start of the file.
    pub fn read(data: &[u8]) -> Result<Self> {
        let mut reader = Reader::new(data, 0, "texture header");
        let header: Header = reader.read()?;
        let format = pixel_format(header.format)?;
        if header.depth > 1 {
            return Err(FormatError::Unsupported("it is a volume texture".into()));
        }
        let mut table = reader.ahead(0, "level table");
        let records: Vec<LevelRecord> =
            table.list(header.level_count.min(MOST_LEVELS), LEVEL_SIZE)?;
        let mut levels = Vec::new();
        for record in records {
            let halvings = record.number.min(MOST_LEVELS);
            levels.push(Level {
                width: (header.width >> halvings).max(1),
                height: (header.height >> halvings).max(1),
                format,
                stream: record.stream,
                offset: record.offset.into(),
                stored_size: record.stored_size as usize,
                chunk_count: record.chunk_count.into(),
            });
        }
        Ok(Self { levels })
    }
}

fn pixel_format(id: u16) -> Result<PixelFormat> {
    Ok(match id {
        0 => PixelFormat::Bgra,
        1 => PixelFormat::Grey,
        2 => PixelFormat::Bc1,
        3 => PixelFormat::Bc2,
        4 => PixelFormat::Bc3,
        8 => PixelFormat::Bc4,
        9 => PixelFormat::Bc5,
        11 => PixelFormat::Bc7,
        _ => {
            let cause = format!("its pixels are in format {id}, which is not read");
            return Err(FormatError::Unsupported(cause));
        }
    })
}
