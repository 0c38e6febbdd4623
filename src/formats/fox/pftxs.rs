//! The texture pack (`.pftxs`), which holds the small levels of what one package draws.
//!
//! Neither kind has one table of its files, so a pack is listed by reading a little of each texture.

use std::ops::Range;

use binrw::BinRead;

use super::file_key::FileKeys;
use crate::formats::reader::{Plain, Reader};
use crate::formats::{FormatError, fields, limits};

pub const MAGIC: &[u8] = b"PFTX";
/// Ground Zeroes has version 1.0, and the later games have this one.
const KEYED_VERSION: f32 = 2.0;
/// A texture has its `.ftex` and up to six streams.
const MOST_FILES: u32 = 7;
const LONGEST_PATH: u64 = 512;
const ALIGNMENT: u64 = 16;

/// How a pack names a texture.
#[derive(Debug, Clone, PartialEq)]
pub enum TextureName {
    /// The key of its `.ftex`.
    Key(u64),
    /// Its path in the game, without an extension.
    Path(String),
}

/// One `.ftex` or `.ftexs` in a pack.
#[derive(Debug, Clone, PartialEq)]
pub struct PackedFile {
    pub texture: TextureName,
    /// The number of the stream, or 0 for the `.ftex`.
    pub stream: u8,
    /// Where it lies in the pack, which is not yet checked.
    pub extent: Range<u64>,
}

/// The bytes of a pack, wherever they are.
pub trait PackBytes {
    type Error: From<FormatError>;

    /// Reads `count` bytes at `offset`, or fewer if the pack ends first.
    fn read_at(&self, offset: u64, count: u64) -> Result<Vec<u8>, Self::Error>;
}

/// A record with the number of bytes that it takes.
trait Record: Plain {
    const SIZE: u64;
}

#[derive(BinRead)]
#[br(magic = b"PFTX")]
struct Signature {
    version: f32,
}

impl Record for Signature {
    const SIZE: u64 = 8;
}

#[derive(BinRead)]
struct KeyedHeader {
    #[br(pad_before = 24, try_map = |count: u32| limits::PACKED_TEXTURES.check(count))]
    texture_count: usize,
}

impl Record for KeyedHeader {
    const SIZE: u64 = 32;
}

/// The start of one texture in a keyed pack. Its files' records follow.
#[derive(BinRead)]
#[br(magic = b"FTEX")]
struct Group {
    size: u32,
    key: u64,
    #[br(try_map = |count| fields::at_most(MOST_FILES, "files", count))]
    file_count: u32,
}

impl Record for Group {
    const SIZE: u64 = 32;
}

#[derive(BinRead)]
struct GroupFile {
    key: u64,
    /// It counts from the start of the group.
    offset: u32,
    size: u32,
}

impl Record for GroupFile {
    const SIZE: u64 = 16;
}

#[derive(BinRead)]
struct NamedHeader {
    #[br(pad_before = 12, try_map = |count: u32| limits::PACKED_TEXTURES.check(count))]
    texture_count: usize,
    data_offset: u32,
}

impl Record for NamedHeader {
    const SIZE: u64 = 20;
}

/// The name of a texture or the place of a stream, with the size of its file.
#[derive(BinRead)]
struct OffsetAndSize {
    offset: u32,
    size: u32,
}

impl Record for OffsetAndSize {
    const SIZE: u64 = 8;
}

/// What follows each `.ftex` in a named pack. Its streams' records follow, then the streams.
#[derive(BinRead)]
#[br(magic = b"PSUB")]
struct StreamList {
    #[br(try_map = |count| fields::at_most(MOST_FILES - 1, "streams", count))]
    count: u32,
}

impl Record for StreamList {
    const SIZE: u64 = 8;
}

/// Adds the files of `pack` to `files`. After an error, that has those before the damage.
pub fn list<P: PackBytes>(pack: &P, files: &mut Vec<PackedFile>) -> Result<(), P::Error> {
    let signature: Signature = read_record(pack, &mut 0)?;
    if signature.version == KEYED_VERSION {
        list_keyed(pack, files)
    } else {
        list_named(pack, files)
    }
}

/// Reads the record at `position`, and moves that past it.
fn read_record<T: Record, P: PackBytes>(pack: &P, position: &mut u64) -> Result<T, P::Error> {
    let bytes = pack.read_at(*position, T::SIZE)?;
    let record = match Reader::new(&bytes, 0, "texture pack").read() {
        Ok(record) => record,
        Err(error @ FormatError::OverLimit { .. }) => return Err(error.into()),
        // The reader's own message would count from the start of the record.
        Err(_) => {
            let cause = "a record is wrong or cut short";
            return Err(FormatError::invalid("texture pack", *position as usize, cause).into());
        }
    };
    *position += T::SIZE;
    Ok(record)
}

fn list_keyed<P: PackBytes>(pack: &P, files: &mut Vec<PackedFile>) -> Result<(), P::Error> {
    let mut group_start = 0;
    let header: KeyedHeader = read_record(pack, &mut group_start)?;
    for _ in 0..header.texture_count {
        let mut position = group_start;
        let group: Group = read_record(pack, &mut position)?;
        for _ in 0..group.file_count {
            let file: GroupFile = read_record(pack, &mut position)?;
            let extension = FileKeys::PhantomPain.extension_of(file.key);
            if let Some(stream) = extension.and_then(stream_of_extension) {
                let start = group_start + u64::from(file.offset);
                files.push(PackedFile {
                    texture: TextureName::Key(group.key),
                    stream,
                    extent: start..start + u64::from(file.size),
                });
            }
        }
        group_start = position.max(group_start + u64::from(group.size));
    }
    Ok(())
}

fn list_named<P: PackBytes>(pack: &P, files: &mut Vec<PackedFile>) -> Result<(), P::Error> {
    let mut table_position = 0;
    let header: NamedHeader = read_record(pack, &mut table_position)?;
    let mut position = u64::from(header.data_offset);
    let mut folder = String::new();
    for _ in 0..header.texture_count {
        let row: OffsetAndSize = read_record(pack, &mut table_position)?;
        let name = fields::terminated_text(&pack.read_at(row.offset.into(), LONGEST_PATH)?);
        let texture = TextureName::Path(whole_path(name, &mut folder));
        let mut add = |stream: u8, position: &mut u64, size: u32| {
            let start = *position;
            *position += u64::from(size);
            files.push(PackedFile {
                texture: texture.clone(),
                stream,
                extent: start..*position,
            });
        };
        add(0, &mut position, row.size);

        let list: StreamList = read_record(pack, &mut position)?;
        let mut streams: Vec<OffsetAndSize> = Vec::new();
        for _ in 0..list.count {
            streams.push(read_record(pack, &mut position)?);
        }
        for (number, stream) in (1..).zip(streams) {
            position = position.next_multiple_of(ALIGNMENT);
            add(number, &mut position, stream.size);
        }
        position = position.next_multiple_of(ALIGNMENT);
    }
    Ok(())
}

/// Completes a name that starts with `@` by `folder`, which any other name sets.
fn whole_path(name: String, folder: &mut String) -> String {
    if let Some(file_name) = name.strip_prefix('@') {
        return format!("{folder}/{file_name}");
    }
    if let Some((own_folder, _)) = name.rsplit_once('/') {
        *folder = own_folder.into();
    }
    name
}

/// Returns the number of the stream whose file ends in `extension`, such as 2 for `2.ftexs`.
pub fn stream_of_extension(extension: &str) -> Option<u8> {
    match extension {
        "ftex" => Some(0),
        _ => extension.strip_suffix(".ftexs")?.parse().ok(),
    }
}

/// Returns the extension of the file that holds `stream`.
pub fn extension_of_stream(stream: u8) -> String {
    match stream {
        0 => "ftex".into(),
        _ => format!("{stream}.ftexs"),
    }
}
