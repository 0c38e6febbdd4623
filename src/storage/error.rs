use std::io;

use crate::formats::FormatError;

/// Why a file, or a part of one, cannot be read. The caller adds the file's name.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Format(#[from] FormatError),
    /// A cause that is already in the user's words.
    #[error("{0}")]
    Explained(String),
}

impl ReadError {
    pub fn explained(cause: impl Into<String>) -> Self {
        Self::Explained(cause.into())
    }
}
