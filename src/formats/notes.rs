//! The lists in which modders describe an archive's clips by number.
//!
//! A line is such as `0015 -- walks`, `15: walks` or `13-14 - steps`. Any other line is a heading
//! or a remark, and is passed over.

use std::fmt::Write;
use std::ops::RangeInclusive;

use super::{dictionary, text};

/// A longer number is a hash, as in a dictionary.
const MOST_DIGITS: usize = 5;
/// MtarTool pads its numbers to this many digits.
const PADDED_DIGITS: usize = 4;
/// A list has at most this many lines of prose for each note.
const MOST_PROSE_PER_NOTE: usize = 5;

const DASHES: [char; 4] = ['-', '–', '—', '~'];
/// What stands between the numbers of one line.
const CONJUNCTIONS: [char; 4] = [',', '&', '/', '+'];
/// What stands between the numbers and their note, and seldom after a number in prose.
const SEPARATORS: [char; 10] = ['-', '–', '—', ':', '=', '>', '|', ',', ';', '\t'];
/// The same, but common in prose too.
const WEAK_SEPARATORS: [char; 4] = ['.', ')', ']', ' '];
/// What can stand before the first number.
const BULLETS: [char; 7] = ['*', '-', '•', '#', '[', '|', ' '];

/// What one line says.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Note {
    /// The numbers of the clips that it describes.
    pub numbers: Vec<RangeInclusive<usize>>,
    pub text: String,
}

/// How surely a line is a note.
enum Line {
    /// It has a separator, or a number that is padded as MtarTool pads it.
    Sure(Note),
    /// It could also be a sentence that starts with a number.
    Doubtful(Note),
    /// It is a number that nobody has described yet.
    Blank,
    Other,
}

/// Whether a file that starts with `head` could hold notes. Only its whole text can tell.
pub fn could_be(head: &[u8]) -> bool {
    let text = text::decode(head);
    !text.contains('\0') && lines(&text).any(|line| matches!(parse(line), Line::Sure(_)))
}

/// The notes in `text`; none if it is a dictionary or prose.
pub fn read(text: &str) -> Option<Vec<Note>> {
    let mut sure = Vec::new();
    let mut doubtful = Vec::new();
    let mut name_count = 0;
    let mut prose_count = 0;
    for line in lines(text) {
        match parse(line) {
            // A dictionary can number its lines.
            Line::Sure(note) | Line::Doubtful(note) if is_only_a_game_path(&note.text) => {
                name_count += 1;
            }
            Line::Sure(note) => sure.push(note),
            Line::Doubtful(note) => doubtful.push(note),
            Line::Blank => {}
            Line::Other if is_like_a_name(line) => name_count += 1,
            Line::Other => prose_count += 1,
        }
    }
    let is_loosely_written = doubtful.len() > sure.len() && doubtful.len() > prose_count;
    let mut notes = sure;
    if is_loosely_written {
        notes.append(&mut doubtful);
    }
    if notes.is_empty()
        || notes.len() < name_count
        || notes.len() * MOST_PROSE_PER_NOTE < prose_count
    {
        return None;
    }
    Some(notes)
}

/// Writes a list for the file `archive`, from each clip's number and note.
pub fn write<'a>(archive: &str, notes: impl IntoIterator<Item = (usize, &'a str)>) -> String {
    let archive = on_one_line(archive);
    let mut list = format!("Notes on {archive}, numbered as by MtarTool -n\r\n\r\n");
    for (number, note) in notes {
        // Writing to a string cannot fail.
        let _ = write!(list, "{number:04} -- {}\r\n", on_one_line(note));
    }
    list
}

/// Turns line breaks, other control characters and every kind of space into plain spaces.
pub fn on_one_line(text: &str) -> String {
    text.replace(
        |letter: char| letter.is_control() || letter.is_whitespace(),
        " ",
    )
}

/// The trimmed lines of `text` that have a letter or a digit.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    // Files that have been joined have a byte order mark inside.
    let is_padding = |letter: char| letter.is_whitespace() || letter == '\u{feff}';
    text.split(['\n', '\r'])
        .map(move |line| line.trim_matches(is_padding))
        .filter(|line| line.contains(char::is_alphanumeric))
}

/// Tells a dictionary's line from a heading, which is made of plain words.
fn is_like_a_name(line: &str) -> bool {
    line.split_whitespace().count() <= 2 && line.contains(['_', '/', '\\'])
}

fn is_only_a_game_path(text: &str) -> bool {
    !text.contains(' ') && dictionary::game_path(text).is_some()
}

fn parse(line: &str) -> Line {
    let line = line.trim_start_matches(BULLETS).trim_start_matches('"');
    let Some((first, mut rest)) = number(line) else {
        return Line::Other;
    };
    let is_padded = line.starts_with('0') && line.len() - rest.len() == PADDED_DIGITS;
    if rest.starts_with('_') {
        // The whole name of the clip's file is given. With no more than that, it is a name.
        let Some(end) = rest.find(|letter| letter == ' ' || SEPARATORS.contains(&letter)) else {
            return Line::Other;
        };
        rest = rest.split_at(end).1;
    }
    let (numbers, rest) = further_numbers(first, rest);
    let rest = rest.trim_start_matches('"');
    let spaced = rest.trim_start_matches([' ', '\u{a0}', ']']);
    let has_separator = spaced.starts_with(SEPARATORS);
    let text = if has_separator {
        spaced.trim_start_matches(SEPARATORS)
    } else if rest.is_empty() || rest.starts_with(WEAK_SEPARATORS) {
        rest.trim_start_matches(WEAK_SEPARATORS)
    } else {
        return Line::Other;
    };
    let text = on_one_line(&unquoted(text.trim()));
    if text.is_empty() {
        Line::Blank
    } else if has_separator || is_padded {
        Line::Sure(Note { numbers, text })
    } else {
        Line::Doubtful(Note { numbers, text })
    }
}

/// Splits a number off the start of `text`.
fn number(text: &str) -> Option<(usize, &str)> {
    let count = text.bytes().take_while(u8::is_ascii_digit).count();
    if count > MOST_DIGITS {
        return None;
    }
    let (digits, rest) = text.split_at(count);
    Some((digits.parse().ok()?, rest))
}

/// Reads the rest of a range or a list that starts with `first`, and returns the text after it.
fn further_numbers(first: usize, mut rest: &str) -> (Vec<RangeInclusive<usize>>, &str) {
    let mut numbers = Vec::new();
    let mut range = first..=first;
    loop {
        if let Some((last, after)) = joined_number(rest, &DASHES)
            && last > *range.end()
        {
            range = *range.start()..=last;
            rest = after;
        } else if let Some((next, after)) = joined_number(rest, &CONJUNCTIONS) {
            numbers.push(range);
            range = next..=next;
            rest = after;
        } else {
            numbers.push(range);
            return (numbers, rest);
        }
    }
}

/// Splits one of `marks` and a number off the start of `text`, unless that number starts the note,
/// as it does in `15 - 90 degree turn` and `15 - 90-degree turn`.
fn joined_number<'a>(text: &'a str, marks: &[char]) -> Option<(usize, &'a str)> {
    let after_mark = text.trim_start_matches(' ').strip_prefix(marks)?;
    let (value, rest) = number(after_mark.trim_start_matches(' '))?;
    let is_hyphenated = rest
        .strip_prefix('-')
        .is_some_and(|word| word.starts_with(char::is_alphabetic));
    let next = rest.trim_start_matches([' ', '"']);
    let has_separator = next.starts_with(SEPARATORS) || next.starts_with(CONJUNCTIONS);
    let is_tight_range = text.starts_with(DASHES)
        && !after_mark.starts_with(' ')
        && rest.starts_with(WEAK_SEPARATORS);
    if (has_separator && !is_hyphenated) || is_tight_range {
        Some((value, rest))
    } else {
        None
    }
}

/// Takes off the quotation marks that a spreadsheet puts round a cell.
fn unquoted(text: &str) -> String {
    let inner = text
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    match inner {
        Some(inner) if !inner.replace("\"\"", "").contains('"') => inner.replace("\"\"", "\""),
        _ => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::text::{decode, tests::as_saved};

    /// Each note of `text` as its numbers and its words.
    fn summary(text: &str) -> Option<String> {
        let mut lines = Vec::new();
        for note in read(text)? {
            let numbers: Vec<usize> = note.numbers.into_iter().flatten().collect();
            lines.push(format!("{numbers:?} {}", note.text));
        }
        Some(lines.join("\n"))
    }

    #[test]
    fn a_note_is_read_in_every_form() {
        for (line, expected) in [
            ("0015 -- walks", "[15] walks"),
            ("15: walks, loops", "[15] walks, loops"),
            ("13-14 - steps", "[13, 14] steps"),
            ("7 - 8: leaps", "[7, 8] leaps"),
            ("0007–0008 leaps", "[7, 8] leaps"),
            ("1, 3-4 & 9 = kicks", "[1, 3, 4, 9] kicks"),
            ("15 - 90 degree turn", "[15] 90 degree turn"),
            ("15 - 90-degree turn", "[15] 90-degree turn"),
            ("0015 -- -90 - left", "[15] -90 - left"),
            ("* 15\twalks", "[15] walks"),
            ("15,\"walks, \"\"fast\"\"\"", "[15] walks, \"fast\""),
            ("0015_2a2fe53d3f4c2.gani - walks", "[15] walks"),
            ("15. walks", "[15] walks"),
            ("15\u{a0}-\u{a0}walks\u{a0}on", "[15] walks on"),
            ("306 clips in all\n0002 --\n0003 -- sits", "[3] sits"),
        ] {
            assert_eq!(summary(line).as_deref(), Some(expected), "{line}");
        }
    }

    #[test]
    fn notes_read_the_same_however_they_were_saved() {
        for bytes in as_saved("Notes\n-----\n\n0000 -- café\r1: bows\n") {
            assert_eq!(summary(&decode(&bytes)).unwrap(), "[0] café\n[1] bows");
        }
    }

    #[test]
    fn dictionaries_and_prose_are_no_notes() {
        for text in [
            "/Assets/tpp/a/walk\n/Assets/tpp/a/run",
            "123456789=run_2_0",
            "1,/Assets/tpp/a/walk\n2,/Assets/tpp/a/run",
            "0001 /Assets/tpp/a/walk.gani",
            "0007_walk\n0008_run",
            "run_2_0\nrun_3_0\n1: a remark",
            "Install with SnakeBite.\n2 files are changed.\nThanks",
            "",
        ] {
            assert_eq!(summary(text), None, "{text}");
        }
    }

    #[test]
    fn what_is_written_is_read_again() {
        let list = write("01-a.mtar", [(4, "20 - steps"), (12, "two\nlines")]);
        assert!(list.ends_with("0004 -- 20 - steps\r\n0012 -- two lines\r\n"));
        assert_eq!(summary(&list).unwrap(), "[4] 20 - steps\n[12] two lines");
    }
}
