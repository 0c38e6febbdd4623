//! What the URI of a buffer or an image points at.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use super::document::damaged;
use crate::formats::text::shortened;
use crate::formats::{FormatError, Result, limits};

/// How much of a URI an error shows.
const SHOWN_LETTERS: usize = 60;

/// The only two kinds of URI that are followed.
#[derive(Debug, PartialEq, Eq)]
pub enum Uri {
    /// The bytes that the URI itself holds.
    Data(Vec<u8>),
    /// A path from the folder of the glTF file, with `/` between its parts.
    Relative(String),
}

impl Uri {
    /// Refuses a URL or an absolute path, either of which could reach another computer.
    pub fn read(text: &str) -> Result<Self> {
        if let Some(rest) = text.strip_prefix("data:") {
            return Self::of_data(rest);
        }
        limits::PATH_BYTES.check(text.len())?;
        let decoded = percent_decode_str(text).decode_utf8_lossy();
        let path = decoded.replace('\\', "/");
        if path.starts_with('/') || path.contains(':') {
            return Err(FormatError::Unsupported(format!(
                "it refers to {}, and only files beside it are read. Export it as a .glb",
                shortened(text, SHOWN_LETTERS)
            )));
        }
        Ok(Self::Relative(path))
    }

    fn of_data(text: &str) -> Result<Self> {
        let Some((media_type, content)) = text.split_once(',') else {
            return Err(damaged("a data URI has no data"));
        };
        if !media_type.ends_with(";base64") {
            return Ok(Self::Data(percent_decode_str(content).collect()));
        }
        match STANDARD_NO_PAD.decode(content.trim_end_matches('=')) {
            Ok(bytes) => Ok(Self::Data(bytes)),
            Err(_) => Err(damaged("a data URI is not valid Base64")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_data_and_relative_paths_are_followed() {
        let data = Uri::read("data:application/octet-stream;base64,AQI=");
        assert_eq!(data, Ok(Uri::Data(vec![1, 2])));
        let path = Uri::read("my%20maps\\caf%C3%A9.png");
        assert_eq!(path, Ok(Uri::Relative("my maps/café.png".into())));
        for text in ["https://example.invalid/a", "/a", "%2Fa", "C:a", "\\\\a\\b"] {
            let error = Uri::read(text).unwrap_err().to_string();
            assert!(error.contains("only files beside it"), "{error}");
        }
    }
}
