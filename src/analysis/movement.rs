//! The everyday words that find clips by what they do, whatever they are called.

use super::facts::Facts;
use super::stance::{Stance, Stances};
use crate::catalog::ClipEntry;
use crate::library::Library;

/// A clip that is slower than this many metres a second stays in its place.
pub const STANDING_SPEED: f32 = 0.1;
/// People and animals break into a run where the square of their speed, over gravity and the length
/// of their legs, reaches this. It is the Froude number, and gives 2.1 m/s for a person.
const RUNNING_FROUDE: f32 = 0.5;
const GRAVITY: f32 = 9.81;

/// Something that a figure does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Movement {
    /// It starts or ends in this stance.
    In(Stance),
    Loop(Gait),
    /// It starts on its feet and ends lying.
    Fall,
    /// The game's own events call it a throw.
    Throw,
}

/// How fast a loop travels, for the size of its figure.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gait {
    Idle,
    Walk,
    Run,
}

impl Movement {
    /// Returns what people mean by `word`, which is in lower case.
    pub fn named(word: &str) -> Option<Self> {
        match word {
            "idle" | "idles" | "idling" => Some(Self::Loop(Gait::Idle)),
            "walk" | "walks" | "walking" => Some(Self::Loop(Gait::Walk)),
            "run" | "runs" | "running" | "jog" | "sprint" => Some(Self::Loop(Gait::Run)),
            "fall" | "falls" | "falling" | "knockdown" => Some(Self::Fall),
            "throw" | "throws" | "thrown" | "throwing" => Some(Self::Throw),
            _ => Stance::named(word).map(Self::In),
        }
    }

    /// Tells whether the clip does this. It may have to be decoded and posed for that.
    pub fn is_in(self, library: &Library, entry: &ClipEntry) -> bool {
        let stances = || Stances::gather(library, entry);
        match self {
            Self::In(stance) => stances().is_some_and(|stances| stances.has(stance)),
            Self::Loop(gait) => Gait::of(library, entry) == Some(gait),
            Self::Fall => stances().is_some_and(|stances| {
                matches!(stances.start, Some(Stance::Standing | Stance::Crouching))
                    && stances.end == Some(Stance::Lying)
            }),
            Self::Throw => is_throw(library, entry),
        }
    }
}

impl Gait {
    /// Only a loop on a figure with legs has a gait.
    fn of(library: &Library, entry: &ClipEntry) -> Option<Self> {
        let timing = entry.timing.as_ref().ok()?;
        if !timing.loops || timing.is_pose() {
            return None;
        }
        let leg_length = Stances::gather(library, entry)?.leg_length;
        let speed = Facts::gather(library, entry)?.speed;
        Some(if speed < STANDING_SPEED {
            Self::Idle
        } else if speed * speed < RUNNING_FROUDE * GRAVITY * leg_length {
            Self::Walk
        } else {
            Self::Run
        })
    }
}

fn is_throw(library: &Library, entry: &ClipEntry) -> bool {
    let Some(facts) = Facts::gather(library, entry) else {
        return false;
    };
    let hashes = facts.events.iter().chain(&facts.event_strings);
    let mut names = hashes.filter_map(|hash| library.names().known(*hash));
    names.any(|name| name.to_lowercase().contains("throw"))
}
