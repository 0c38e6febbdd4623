//! The ways in which reading can fail.

use std::fmt::Display;

pub type Result<T> = std::result::Result<T, FormatError>;

/// Why some bytes cannot be read. The caller adds the file's name.
///
/// In each variant, `what` names the record or the quantity in the user's words.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum FormatError {
    /// A record, or something that it points at, lies outside the `length` bytes that were given.
    /// This is the only error that more bytes of the same file can cure.
    #[error(
        "the {what} at offset {offset:#x} runs past the end of the data ({length} bytes): it is \
         cut short or damaged"
    )]
    Truncated {
        what: &'static str,
        offset: usize,
        length: usize,
    },
    /// The bytes are there, and cannot be right.
    #[error("the {what} at offset {offset:#x} is damaged: {damage}")]
    Invalid {
        what: &'static str,
        offset: usize,
        damage: Damage,
    },
    /// The file asks for more than one of the bounds in `limits`.
    #[error("the {what} is {value}, past the limit of {limit}")]
    OverLimit {
        what: &'static str,
        value: u64,
        limit: u64,
    },
    /// The text is not well-formed XML.
    #[error("line {line}: {cause}")]
    Xml { line: usize, cause: String },
    /// The file may be sound, but holds something that cannot be shown.
    #[error("{0}")]
    Unsupported(String),
}

/// What is wrong with a record. A binrw declaration fails with one of these, and the reader adds
/// the name and the offset.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Damage {
    /// The signature is not that of the format. `found` is its first four bytes.
    #[error("it starts with {found:#010x}")]
    WrongMagic { found: u32 },
    /// A list is longer than the format allows.
    #[error("it claims {count} {items}, and can have {most} at most")]
    BadCount {
        items: &'static str,
        count: u32,
        most: u32,
    },
    /// A field holds none of the values that the format defines.
    #[error("its {field} is {value}, not {expected}")]
    BadValue {
        field: &'static str,
        value: u32,
        expected: &'static str,
    },
    /// An index lies outside the list that it refers to.
    #[error("it asks for {item} {index} of {count}")]
    BadIndex {
        item: &'static str,
        index: usize,
        count: usize,
    },
    /// A coordinate, weight or time is not finite, or is far too large.
    #[error("it holds the number {0:e}")]
    BadNumber(f32),
    /// The records do not fit together, in the way that the text says.
    #[error("{0}")]
    Other(String),
}

impl FormatError {
    /// Reports damage that only a sentence can describe.
    pub fn invalid(what: &'static str, offset: usize, detail: impl Display) -> Self {
        Self::Invalid {
            what,
            offset,
            damage: Damage::Other(detail.to_string()),
        }
    }
}
