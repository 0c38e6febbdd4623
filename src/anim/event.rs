//! Marks on a clip's timeline.

use super::side::Side;

/// When an event happens, in seconds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Span {
    Instant(f32),
    /// The start and the end.
    Range(f32, f32),
}

/// Something that a clip tells the game, such as a footstep or a sound.
#[derive(Debug, Clone, PartialEq)]
pub struct Event {
    pub name: String,
    /// The hash that the file stores in place of the name.
    pub hash: u32,
    /// The group that the file puts it in, by the engine's own name.
    pub category: String,
    /// What to call the category, where the engine's name would tell a user little.
    pub category_label: Option<&'static str>,
    /// The side of the body that it concerns. It is the centre if it concerns neither.
    pub side: Side,
    /// A range that wraps round the loop is two ranges.
    pub spans: Vec<Span>,
    /// The foot that comes down, if that is what the event marks.
    pub footfall: Option<Side>,
    pub integers: Vec<u32>,
    pub floats: Vec<f32>,
    pub strings: Vec<String>,
    /// The hash that the file stores in place of each string.
    pub string_hashes: Vec<u32>,
}

/// An argument from this value up is a hash, such as that of a sound, and no count or flag.
const SMALLEST_HASH_ARGUMENT: u32 = 1 << 20;

impl Event {
    /// Tells whether it has more than its hash for a name.
    pub fn is_named(&self) -> bool {
        !is_hash(&self.name)
    }

    /// Returns what to call it: its name or hash, and the first of its strings that is known.
    pub fn label(&self) -> String {
        let name = marked(&self.name);
        match self.strings.iter().find(|text| !is_hash(text)) {
            Some(text) if !text.eq_ignore_ascii_case(&name) => format!("{name} ({text})"),
            _ => name,
        }
    }

    /// Returns what to call its category.
    pub fn category_title(&self) -> String {
        marked(self.category_label.unwrap_or(&self.category))
    }

    /// Spells out its arguments for people to read.
    pub fn arguments(&self) -> Vec<String> {
        let mut texts = Vec::new();
        for &integer in &self.integers {
            texts.push(if integer < SMALLEST_HASH_ARGUMENT {
                integer.to_string()
            } else {
                format!("{integer:#010x}")
            });
        }
        texts.extend(self.floats.iter().map(|number| format!("{number:?}")));
        texts.extend(self.strings.iter().map(|text| marked(text)));
        texts
    }
}

/// Tells whether `text` is the digits of a hash, which stand in for a name that is not known.
fn is_hash(text: &str) -> bool {
    const FEWEST_DIGITS: usize = 8;
    text.len() >= FEWEST_DIGITS && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// Puts `0x` before a hash, as one that happens to have no letters would pass for a decimal number.
fn marked(text: &str) -> String {
    if is_hash(text) {
        format!("0x{text}")
    } else {
        text.into()
    }
}

impl Span {
    pub fn start(self) -> f32 {
        match self {
            Self::Instant(start) | Self::Range(start, _) => start,
        }
    }
}
