//! The animation chunk, and the older `.ska`. Both hold the keys of all their nodes in one list.

use binrw::BinRead;

pub use super::key::Key;
use super::key::{self, LinkedKey};
use super::links::group_by_node;
use crate::formats::reader::Reader;
use crate::formats::{FormatError, Result, fields, limits};

// These are the standard types of key.
const SKELETAL: u32 = 1;
const COMPRESSED: u32 = 2;
const UV_LINEAR: u32 = 0x1C0;
const UV_PARAMETRIC: u32 = 0x1C1;

const NAME_SIZE: u64 = 32;
/// RenderWare has no frame rate. Wherever a frame is needed, this many make a second.
const NOMINAL_RATE: f32 = 30.0;

/// What an animation moves, which decides what the values of its keys mean.
#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    /// A key is a quaternion and a translation.
    Skeletal,
    /// A key is six numbers, which move texture coordinates.
    Uv {
        /// The name by which materials ask for it.
        name: String,
        /// The channel that each node drives. Entries past the last node may be junk.
        channels: [u32; 8],
        /// Whether the numbers are angle, scale u, scale v, skew, move u and move v. If not, they
        /// are a matrix.
        parametric: bool,
    },
}

/// An animation whose numbers are all usable.
#[derive(Debug, Clone, PartialEq)]
pub struct Animation {
    pub kind: Kind,
    /// Its length in seconds.
    pub duration: f32,
    /// The keys of each node, in order of time. Every node has at least one.
    pub nodes: Vec<Vec<Key>>,
    /// How many keys had a broken link and were placed by their time.
    pub guessed_keys: usize,
}

/// The start of the chunk's body. The magic is the version of the format.
#[derive(BinRead)]
#[br(magic = 0x100u32)]
struct Header {
    key_type: u32,
    #[br(try_map = |count: u32| limits::KEYS.check(count))]
    key_count: usize,
    #[br(pad_before = 4)]
    duration: f32,
}

/// What a UV animation has between the header and the keys.
#[derive(BinRead)]
struct UvHeader {
    #[br(pad_before = 4, parse_with = fields::text, args(NAME_SIZE))]
    name: String,
    channels: [u32; 8],
}

/// The start of a `.ska`.
#[derive(BinRead)]
struct SkaHeader {
    #[br(try_map = |count: u32| limits::KEYS.check(count))]
    key_count: usize,
    #[br(pad_before = 4)]
    duration: f32,
}

impl Animation {
    /// Reads the body of an animation chunk.
    pub fn read(body: &[u8]) -> Result<Self> {
        Self::read_from(&mut Reader::new(body, 0, "animation"))
    }

    /// Reads the body of an animation chunk, and leaves `reader` just past it.
    pub(super) fn read_from(reader: &mut Reader) -> Result<Self> {
        let start = *reader;
        let header: Header = reader.read()?;
        let mut kind = Kind::Skeletal;
        let keys = match header.key_type {
            SKELETAL => key::read_skeletal(reader, header.key_count)?,
            COMPRESSED => key::read_compressed(reader, header.key_count)?,
            UV_LINEAR | UV_PARAMETRIC => {
                let UvHeader { name, channels } = reader.read()?;
                kind = Kind::Uv {
                    name,
                    channels,
                    parametric: header.key_type == UV_PARAMETRIC,
                };
                key::read_uv(reader, header.key_count)?
            }
            _ => return Err(unsupported_key_type(&header)),
        };
        Self::from_keys(start, kind, header.duration, &keys)
    }

    /// Reads the chunkless `.ska` of older games.
    pub fn read_ska(data: &[u8]) -> Result<Self> {
        let start = Reader::new(data, 0, "animation");
        let mut reader = start;
        let header: SkaHeader = reader.read()?;
        let keys = key::read_ska(&mut reader, header.key_count)?;
        Self::from_keys(start, Kind::Skeletal, header.duration, &keys)
    }

    /// Checks the keys and gives them to their nodes. `start` is what an error blames.
    fn from_keys(
        start: Reader,
        kind: Kind,
        stated_duration: f32,
        keys: &[LinkedKey],
    ) -> Result<Self> {
        let mut last_time = 0.0;
        for LinkedKey { key, .. } in keys {
            start.require_sane(&key.values)?;
            start.require_sane(&[key.time])?;
            last_time = key.time.max(last_time);
        }
        let duration = if stated_duration > 0.0 {
            stated_duration
        } else {
            last_time
        };
        limits::FRAMES.check((duration * NOMINAL_RATE) as u64)?;

        let grouped = group_by_node(keys);
        limits::BONES.check(grouped.nodes.len())?;
        for node_keys in &grouped.nodes {
            if !node_keys.is_sorted_by_key(|key| key.time) {
                return Err(start.invalid("the keys of a node go back in time"));
            }
        }
        Ok(Self {
            kind,
            duration,
            nodes: grouped.nodes,
            guessed_keys: grouped.guessed_keys,
        })
    }
}

/// The error for a type of key that some studio added, which names the studio if it is known.
fn unsupported_key_type(header: &Header) -> FormatError {
    let Header {
        key_type,
        key_count,
        duration,
    } = header;
    let studio = match key_type {
        0x8 | 0x9 => "AKI's",
        0x64 | 0x100 => "TM Studios'",
        0x400 => "8ing's",
        0x1103 => "Climax's",
        _ => "a studio's",
    };
    FormatError::Unsupported(format!(
        "this RenderWare animation ({key_count} keys, {duration:.2} s) uses {studio} own key type \
         {key_type:#x}; only the standard types 1, 2, 0x1c0 and 0x1c1 can be played"
    ))
}
