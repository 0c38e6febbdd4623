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
}

impl Span {
    pub fn start(self) -> f32 {
        match self {
            Self::Instant(start) | Self::Range(start, _) => start,
        }
    }
}
