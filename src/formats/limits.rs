//! Bounds on what a file may ask for, each well above any real file. `docs/formats.md` lists them
//! for users.

use super::error::{FormatError, Result};

/// The most that a file may have of something.
#[derive(Debug, Clone, Copy)]
pub struct Limit {
    /// The name of the quantity in error messages.
    what: &'static str,
    pub most: usize,
}

pub const FILE_BYTES: Limit = Limit {
    what: "size in bytes",
    most: 1 << 30,
};
pub const INFLATED_BYTES: Limit = Limit {
    what: "unpacked size in bytes",
    most: 512 << 20,
};
pub const TEXT_BYTES: Limit = Limit {
    what: "size of the text in bytes",
    most: 64 << 20,
};
pub const PACKAGE_DEPTH: Limit = Limit {
    what: "depth of packages inside packages",
    most: 6,
};
pub const ARCHIVE_ENTRIES: Limit = Limit {
    what: "count of entries",
    most: 1_000_000,
};
pub const ENTITY_FIELDS: Limit = Limit {
    what: "count of entities, properties and letters",
    most: 1_000_000,
};
pub const FRAMES: Limit = Limit {
    what: "frame count",
    most: 65_535,
};
pub const KEYS: Limit = Limit {
    what: "key count",
    most: 4_000_000,
};
pub const CURVES: Limit = Limit {
    what: "curve count",
    most: 8_192,
};
pub const EVENT_FIELDS: Limit = Limit {
    what: "count of event fields",
    most: 200_000,
};
pub const GRAPH_RECORDS: Limit = Limit {
    what: "count of states, edges and other records of the graphs",
    most: 1_000_000,
};
pub const BONES: Limit = Limit {
    what: "bone count",
    most: 2_047,
};
pub const CONNECT_POINTS: Limit = Limit {
    what: "count of connect points",
    most: 2_048,
};
pub const VERTICES: Limit = Limit {
    what: "vertex count",
    most: 4_000_000,
};
pub const INDICES: Limit = Limit {
    what: "count of triangle corners",
    most: 24_000_000,
};
pub const MATERIALS: Limit = Limit {
    what: "material count",
    most: 2_048,
};
pub const MATERIAL_SLOTS: Limit = Limit {
    what: "count of the materials' textures and values",
    most: 100_000,
};
pub const TEXTURE_SIDE: Limit = Limit {
    what: "side of the texture in pixels",
    most: 16_384,
};
pub const DECODED_SIDE: Limit = Limit {
    what: "side of the level in pixels",
    most: 4_096,
};
pub const PACKED_TEXTURES: Limit = Limit {
    what: "count of textures in the pack",
    most: 65_535,
};
pub const ATTACHMENTS: Limit = Limit {
    what: "count of attachments",
    most: 1_024,
};
pub const ATTACHMENT_DEPTH: Limit = Limit {
    what: "depth of characters that hang on characters",
    most: 8,
};
pub const INCLUDED_FILES: Limit = Limit {
    what: "count of included files",
    most: 256,
};
pub const NAME_RULES: Limit = Limit {
    what: "count of lines in the lists of animations",
    most: 100_000,
};
/// Each pattern is matched against every file of its folder.
pub const NAME_PATTERNS: Limit = Limit {
    what: "count of paths with wildcards",
    most: 2_048,
};
pub const ANIMATIONS: Limit = Limit {
    what: "count of animations",
    most: 200_000,
};
pub const PATH_BYTES: Limit = Limit {
    what: "length of a path or a name",
    most: 1_024,
};
pub const SETTINGS_BYTES: Limit = Limit {
    what: "size of the settings in bytes",
    most: 1 << 20,
};
pub const BLEND_DIMENSIONS: Limit = Limit {
    what: "count of the blend space's dimensions",
    most: 8,
};
pub const BLEND_EXAMPLES: Limit = Limit {
    what: "count of the blend space's examples",
    most: 256,
};
pub const BLEND_FACES: Limit = Limit {
    what: "count of the blend space's faces",
    most: 512,
};
pub const BLEND_GRID_SIDE: Limit = Limit {
    what: "count of grid points along a dimension",
    most: 1_024,
};
pub const COMBINED_SPACES: Limit = Limit {
    what: "count of combined blend spaces",
    most: 32,
};
pub const XML_DEPTH: Limit = Limit {
    what: "depth of XML nesting",
    most: 64,
};
pub const XML_ELEMENTS: Limit = Limit {
    what: "count of XML elements and comments",
    most: 1_000_000,
};
pub const XML_ATTRIBUTES: Limit = Limit {
    what: "count of XML attributes",
    most: 4_000_000,
};
pub const JSON_OBJECTS: Limit = Limit {
    what: "count of JSON objects",
    most: 2_000_000,
};
pub const JSON_VALUES: Limit = Limit {
    what: "count of JSON values",
    most: 16_000_000,
};
pub const NODES: Limit = Limit {
    what: "count of nodes",
    most: 100_000,
};
pub const PRIMITIVES: Limit = Limit {
    what: "count of the meshes' parts",
    most: 16_384,
};
pub const BUFFER_BYTES: Limit = Limit {
    what: "summed size of its accessors and images",
    most: 1 << 30,
};
pub const CONTAINER_PATHS: Limit = Limit {
    what: "summed length of the paths in its table",
    most: 256 << 20,
};
pub const SETUP_ELEMENTS: Limit = Limit {
    what: "count of XML elements in the whole setup",
    most: 2_000_000,
};
pub const SEQUENCE_CLIPS: Limit = Limit {
    what: "count of clips that its requests line up",
    most: 1_000_000,
};
pub const SEQUENCE_COMPARISONS: Limit = Limit {
    what: "count of tags and fragments that its requests compare",
    most: 50_000_000,
};
pub const SEQUENCE_KEYS: Limit = Limit {
    what: "summed key count of the sequence's clips",
    most: 50_000_000,
};

/// No coordinate, key or time in a real file comes near this. Below it, sums and squares stay
/// finite.
const LARGEST_NUMBER: f32 = 1e9;

/// Whether `number` is finite, and small enough to compute with.
pub fn is_sane(number: f32) -> bool {
    number.abs() <= LARGEST_NUMBER
}

/// How many times over the entries of a table may cover their file.
const MOST_OVERLAP: usize = 8;
/// A package may unpack to this many times its size, plus the allowance.
const MOST_COMPRESSION: usize = 200;
const UNPACKED_ALLOWANCE: usize = 128 << 20;

impl Limit {
    /// Passes `value` on if it is within the limit.
    pub fn check(self, value: impl TryInto<u64>) -> Result<usize> {
        let value = value.try_into().unwrap_or(u64::MAX);
        match usize::try_from(value) {
            Ok(value) if value <= self.most => Ok(value),
            _ => Err(FormatError::OverLimit {
                what: self.what,
                value,
                limit: self.most as u64,
            }),
        }
    }

    /// The same limit, lowered to what data of some size can hold. Overlapping offsets then cannot
    /// multiply work.
    pub fn at_most(self, most: usize) -> Self {
        Self {
            most: self.most.min(most),
            ..self
        }
    }

    /// The limit for a table whose entries point at data: all together they may cover the file a
    /// few times, and no more.
    pub fn overlap(file_length: usize) -> Self {
        Self {
            what: "summed size of the entries, which overlap,",
            most: file_length.saturating_mul(MOST_OVERLAP),
        }
    }

    /// The limit for all the members of a package together, at every depth.
    pub fn unpacked(file_length: u64) -> Self {
        let most = usize::try_from(file_length)
            .unwrap_or(usize::MAX)
            .saturating_mul(MOST_COMPRESSION)
            .saturating_add(UNPACKED_ALLOWANCE);
        Self {
            what: "summed size of its unpacked members",
            most,
        }
    }

    /// Starts a running total, at zero, that must stay within this limit.
    pub fn budget(self) -> Budget {
        Budget {
            limit: self,
            spent: 0,
        }
    }
}

/// A running total held under a limit.
#[derive(Debug)]
pub struct Budget {
    limit: Limit,
    spent: usize,
}

impl Budget {
    /// Adds `amount` to the total, unless that would pass the limit.
    pub fn spend(&mut self, amount: usize) -> Result<()> {
        self.spent = self.limit.check(self.spent.saturating_add(amount))?;
        Ok(())
    }
}
