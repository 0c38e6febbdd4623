//! What the name of a clip's file tells about the clip.

/// The parts of a file name or a path that the user has typed.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct FileNaming {
    /// The file's name without its folders and its extension.
    pub stem: String,
    /// The clip's own name, if the text has more round it, such as a number or an extension.
    pub name: Option<String>,
    pub game_path: Option<String>,
    /// The keys that it could stand for.
    pub keys: Vec<KeyBits>,
}

/// The part of a key that a name gives.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct KeyBits {
    pub value: u64,
    /// The bits of `value` that count.
    pub mask: u64,
}

impl KeyBits {
    pub fn are_in(self, key: u64) -> bool {
        key & self.mask == self.value & self.mask
    }
}
