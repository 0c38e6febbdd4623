//! The container and the JSON of a glTF file.

use std::fmt::Display;
use std::ops::Range;

use gltf::json::{Index, Root};
use serde_json::Value;

use crate::formats::{FormatError, Result, limits};

pub const BINARY_SIGNATURE: &[u8] = b"glTF";
const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";
const FILE_HEADER_BYTES: usize = 12;
const CHUNK_HEADER_BYTES: usize = 8;
const VERSION: u32 = 2;

/// What a glTF file says, apart from the bytes of its buffers.
#[derive(Debug)]
pub struct Document {
    /// The JSON. None of its indices has been checked.
    pub root: Root,
    /// Where the binary chunk of a `.glb` lies in the file.
    pub binary: Option<Range<u64>>,
    /// Whether channels were left out that move no node, but a material or a light.
    pub has_pointer_channels: bool,
}

/// Tells whether `head` starts as a JSON object does.
pub fn looks_like_json(head: &[u8]) -> bool {
    without_mark(head).trim_ascii_start().starts_with(b"{")
}

/// Looks `index` up in `items`, which are called `what`.
pub fn item<'a, T>(items: &'a [T], index: Index<T>, what: &str) -> Result<&'a T> {
    items.get(index.value()).ok_or_else(|| {
        let count = items.len();
        damaged(format!(
            "it uses {what} {index}, and there are only {count}"
        ))
    })
}

/// Reports damage, which in JSON has no offset.
pub fn damaged(cause: impl Display) -> FormatError {
    FormatError::Unsupported(format!("it is damaged: {cause}"))
}

impl Document {
    /// Reads a whole file of either form.
    pub fn read(data: &[u8]) -> Result<Self> {
        if !data.starts_with(BINARY_SIGNATURE) {
            return Self::of_json(without_mark(data));
        }
        let (words, _) = data.as_chunks::<4>();
        let &[_, version, length, ..] = words else {
            return Err(damaged("its header is cut short"));
        };
        require_version(u32::from_le_bytes(version))?;
        let length = u32::from_le_bytes(length) as usize;
        let content = data.get(..length).unwrap_or_default();
        if content.len() < FILE_HEADER_BYTES {
            let found = data.len();
            return Err(damaged(format!(
                "it claims {length} bytes, and has {found}"
            )));
        }
        let chunks = gltf::Glb::from_slice(content).map_err(damaged)?;
        let mut document = Self::of_json(&chunks.json)?;
        if let Some(binary) = chunks.bin {
            let start = FILE_HEADER_BYTES + 2 * CHUNK_HEADER_BYTES + chunks.json.len();
            document.binary = Some(start as u64..(start + binary.len()) as u64);
        }
        Ok(document)
    }

    fn of_json(text: &[u8]) -> Result<Self> {
        // A few bytes of JSON can stand for a large struct, so the size of the text bounds little.
        let count = |sign: u8| text.iter().filter(|byte| **byte == sign).count();
        limits::JSON_OBJECTS.check(count(b'{'))?;
        limits::JSON_VALUES.check(count(b',') + count(b'['))?;

        let mut has_pointer_channels = false;
        let root: Root = match serde_json::from_slice(text) {
            Ok(root) => root,
            Err(_) => {
                let mut value: Value = serde_json::from_slice(text).map_err(damaged)?;
                if let Some(version) = value.pointer("/asset/version").and_then(Value::as_str) {
                    require_version(major_of(version))?;
                }
                has_pointer_channels = remove_pointer_channels(&mut value);
                complete_empty_scenes(&mut value);
                serde_json::from_value(value).map_err(damaged)?
            }
        };
        require_version(major_of(&root.asset.version))?;
        limits::NODES.check(root.nodes.len())?;
        limits::ANIMATIONS.check(root.animations.len())?;
        Ok(Self {
            root,
            binary: None,
            has_pointer_channels,
        })
    }

    /// Tells whether the file cannot be read in full without the extension of this name.
    pub fn requires(&self, extension: &str) -> bool {
        let required = &self.root.extensions_required;
        required.iter().any(|name| name == extension)
    }
}

fn without_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text)
}

fn major_of(version: &str) -> u32 {
    let major = version.split('.').next().unwrap_or_default();
    major.parse().unwrap_or_default()
}

fn require_version(version: u32) -> Result<()> {
    if version == VERSION {
        return Ok(());
    }
    Err(FormatError::Unsupported(format!(
        "it is glTF {version}, and only glTF {VERSION} can be read. Export it again as that"
    )))
}

/// Removes the channels that have no node, which the crate refuses. Tells whether there were any.
fn remove_pointer_channels(root: &mut Value) -> bool {
    let Some(Value::Array(animations)) = root.get_mut("animations") else {
        return false;
    };
    let mut has_removed = false;
    for animation in animations {
        if let Some(Value::Array(channels)) = animation.get_mut("channels") {
            let count = channels.len();
            channels.retain(|channel| channel.pointer("/target/node").is_some());
            has_removed |= channels.len() < count;
        }
    }
    has_removed
}

/// Gives each scene a list of nodes, which the crate demands and glTF does not.
fn complete_empty_scenes(root: &mut Value) {
    let Some(Value::Array(scenes)) = root.get_mut("scenes") else {
        return;
    };
    for scene in scenes.iter_mut().filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
}
