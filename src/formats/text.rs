//! Text as editors save it.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// A shortened text keeps one part in this many of its length for its start.
const HEAD_SHARE: usize = 5;

/// Decodes UTF-8 or UTF-16, with or without a byte order mark. Anything else is taken as Windows
/// "ANSI" text.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (text, _, _) = encoding_of(bytes).decode(bytes);
    text
}

fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        return encoding;
    }
    match bytes {
        // These start with an ASCII character in two bytes.
        [1..=127, 0, ..] => UTF_16LE,
        [0, 1..=127, ..] => UTF_16BE,
        _ if std::str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}

/// Cuts `text` to `length` characters. It keeps the start, and more of the end, where clip names
/// differ most.
pub fn shortened(text: &str, length: usize) -> String {
    let count = text.chars().count();
    if count <= length {
        return text.into();
    }
    let head_length = length / HEAD_SHARE;
    let tail_length = length.saturating_sub(head_length + 1);
    let head: String = text.chars().take(head_length).collect();
    let tail: String = text.chars().skip(count - tail_length).collect();
    format!("{head}…{tail}")
}

/// A number with its noun, which takes an s unless there is one: "1 bone", "2 bones".
pub fn counted(number: usize, noun: &str) -> String {
    if number == 1 {
        format!("1 {noun}")
    } else {
        format!("{number} {noun}s")
    }
}

/// The first few of `names`, and how many more there are: "a, b, c and 2 more".
pub fn some_of(names: &[String]) -> String {
    const MOST_QUOTED: usize = 3;
    match names.split_at_checked(MOST_QUOTED) {
        Some((quoted, rest)) if !rest.is_empty() => {
            format!("{} and {} more", quoted.join(", "), rest.len())
        }
        _ => names.join(", "),
    }
}

/// `message` with a capital and a full stop. A message that starts with the name of a file or a
/// clip keeps that name as it is spelt.
pub fn sentence(message: &str) -> String {
    let mut sentence = message.trim().to_owned();
    let first_word = sentence.split(' ').next().unwrap_or_default();
    let starts_with_name = first_word.contains([':', '.', '_']);
    if !starts_with_name && let Some(initial) = sentence.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    if !sentence.ends_with(['.', '?', '!', '…']) {
        sentence.push('.');
    }
    sentence
}

#[cfg(test)]
pub mod tests {
    use super::*;

    /// Encodes `text` in each way that people save it.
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
    fn one_of_a_thing_is_singular() {
        assert_eq!(counted(0, "bone"), "0 bones");
        assert_eq!(counted(1, "bone"), "1 bone");
        assert_eq!(counted(2, "bone"), "2 bones");
    }

    #[test]
    fn a_long_text_keeps_its_start_and_more_of_its_end() {
        assert_eq!(shortened("0123456789", 10), "0123456789");
        assert_eq!(shortened("0123456789", 6), "0…6789");
        assert_eq!(shortened("0123456789", 0), "…");
    }

    #[test]
    fn every_encoding_gives_the_same_text() {
        for bytes in as_saved("café") {
            assert_eq!(decode(&bytes), "café");
        }
    }
}
