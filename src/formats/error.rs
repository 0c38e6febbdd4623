use std::fmt::Display;

pub type Result<T> = std::result::Result<T, FormatError>;

/// Why some bytes cannot be read. The caller adds the file's name.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum FormatError {
    #[error(
        "the {what} at offset {offset:#x} runs past the end of the data ({length} bytes): it is cut short or damaged"
    )]
    Truncated {
        what: &'static str,
        offset: usize,
        length: usize,
    },
    #[error("the {what} at offset {offset:#x} is damaged: {detail}")]
    Invalid {
        what: &'static str,
        offset: usize,
        detail: String,
    },
    #[error("the {what} is {value}, past the limit of {limit}")]
    OverLimit {
        what: &'static str,
        value: u64,
        limit: u64,
    },
    #[error("line {line}: {cause}")]
    Xml { line: usize, cause: String },
    #[error("{0}")]
    Unsupported(String),
}

impl FormatError {
    pub fn invalid(what: &'static str, offset: usize, detail: impl Display) -> Self {
        Self::Invalid {
            what,
            offset,
            detail: detail.to_string(),
        }
    }
}
