//! Text as editors save it.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Decodes UTF-8 or UTF-16, with or without a byte order mark; anything else is taken as Windows "ANSI" text.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let encoding = match bytes {
        _ if Encoding::for_bom(bytes).is_some() => UTF_8, // `decode` goes by the mark
        [1..=127, 0, ..] => UTF_16LE,
        [0, 1..=127, ..] => UTF_16BE,
        _ if std::str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    };
    encoding.decode(bytes).0
}

/// `text` cut to `length` characters. It keeps the start, and more of the end, where clip names differ most.
pub fn shortened(text: &str, length: usize) -> String {
    let count = text.chars().count();
    if count <= length {
        return text.into();
    }
    let head = length / 5;
    text.chars()
        .take(head)
        .chain(['…'])
        .chain(text.chars().skip(count + head + 1 - length.max(1)))
        .collect()
}

#[cfg(test)]
pub mod tests {
    use super::*;

    /// `text` in each way that people save it.
    pub fn as_saved(text: &str) -> Vec<Vec<u8>> {
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let little = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let ansi = WINDOWS_1252.encode(text).0.into_owned();
        vec![
            text.into(),
            marked.clone().into(),
            little(&marked),
            big(&marked),
            little(text),
            big(text),
            ansi,
        ]
    }

    #[test]
    fn every_encoding_gives_the_same_text() {
        for bytes in as_saved("café") {
            assert_eq!(decode(&bytes), "café");
        }
    }
}
