//! The language of the search field and of `--filter`.

use std::ops::RangeInclusive;
use std::str::FromStr;

use super::facts::Measure;
use super::movement::Movement;
use super::stance::Stance;
use crate::library::TypedName;

/// Conditions that a clip must all meet.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Query {
    /// Whether words are also looked for in the name of a clip's file, or its path in the game.
    pub looks_at_archives: bool,
    /// Whether words are also looked for in the folders of an unpacked clip.
    pub looks_at_folders: bool,
    /// Whether a word such as `run` finds clips by what they do even if others have it in their
    /// names. A script that picks clips by name must not get more than those.
    pub always_looks_at_movement: bool,
    pub(super) conditions: Vec<Condition>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Condition {
    pub term: Term,
    /// Whether the term was written with a `-` in front, and so must not hold.
    pub is_negated: bool,
}

/// One word of a query.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Term {
    Word(Word),
    /// The clip's position in its archive.
    Position(usize),
    /// The number that modders know the clip by.
    Number(RangeInclusive<usize>),
    /// A part of the path of the clip's archive, in lower case and with `/` between folders.
    In(String),
    Frames {
        sign: Sign,
        number: f32,
    },
    Starred,
    Noted,
    Starts(Stance),
    Ends(Stance),
    Loop,
    Pose,
    Additive,
    BlendSpace,
    Forward,
    Compare {
        measure: Measure,
        sign: Sign,
        number: f32,
    },
    /// The name of an event or a part of it, as typed.
    Event(String),
    /// The name of a motion point or a part of it, as typed.
    Point(String),
    /// A part of the name of a state that uses the clip, in lower case.
    State(String),
}

/// A plain word, with each thing that it could mean.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Word {
    /// A part of the clip's name, key or note, in lower case.
    pub text: String,
    pub file_name: TypedName,
    pub movement: Option<Movement>,
}

impl Word {
    fn new(typed: &str) -> Self {
        let text = typed.to_lowercase();
        Self {
            file_name: TypedName::new(typed),
            movement: Movement::named(&text),
            text,
        }
    }
}

/// What it takes to test a term, from the least to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cost {
    Entry,
    Decoding,
    /// Only the clips that loop have to be posed.
    PosingLoops,
    Posing,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Sign {
    Less,
    AtMost,
    Equal,
    AtLeast,
    Greater,
}

/// The signs as they are typed. Each comes before any that it starts with.
const SIGNS: [(&str, Sign); 5] = [
    ("<=", Sign::AtMost),
    (">=", Sign::AtLeast),
    ("<", Sign::Less),
    (">", Sign::Greater),
    ("=", Sign::Equal),
];

impl Sign {
    pub fn holds(self, value: f32, number: f32) -> bool {
        match self {
            Self::Less => value < number,
            Self::AtMost => value <= number,
            Self::Equal => value == number,
            Self::AtLeast => value >= number,
            Self::Greater => value > number,
        }
    }
}

impl FromStr for Query {
    /// A message that says how to write the term.
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut conditions = Vec::new();
        for word in text.split_whitespace() {
            let term = word.strip_prefix('-').unwrap_or(word);
            // A lone `-` is a negation that is still being typed.
            if !term.is_empty() {
                conditions.push(Condition {
                    term: Term::parse(term)?,
                    is_negated: word.starts_with('-'),
                });
            }
        }
        Ok(Self {
            conditions,
            ..Self::default()
        })
    }
}

impl Term {
    fn parse(word: &str) -> Result<Self, String> {
        if let Some((field, value)) = word.split_once(':') {
            Self::parse_field(word, field, value)
        } else if let Some(position) = word.strip_prefix('#') {
            match position.parse() {
                Ok(position) => Ok(Self::Position(position)),
                Err(_) => Err(format!("`{word}` needs a position, as in #12")),
            }
        } else if let Some(sign_start) = word.find(['<', '>', '=']) {
            let (field, comparison) = word.split_at(sign_start);
            Self::parse_comparison(word, &field.to_lowercase(), comparison)
        } else {
            Ok(Self::Word(Word::new(word)))
        }
    }

    fn parse_field(word: &str, field: &str, value: &str) -> Result<Self, String> {
        match field.to_lowercase().as_str() {
            "is" => match value.to_lowercase().as_str() {
                "loop" => Ok(Self::Loop),
                "pose" => Ok(Self::Pose),
                "additive" => Ok(Self::Additive),
                "blend" => Ok(Self::BlendSpace),
                "forward" => Ok(Self::Forward),
                "starred" => Ok(Self::Starred),
                "noted" => Ok(Self::Noted),
                _ => Err(format!(
                    "`{word}` is not known: use is:loop, is:pose, is:additive, is:blend, \
                     is:forward, is:starred or is:noted"
                )),
            },
            "n" => Self::parse_numbers(word, value),
            "in" => Ok(Self::In(value.to_lowercase().replace('\\', "/"))),
            "frames" if value.starts_with(['<', '>', '=']) => {
                Self::parse_comparison(word, "frames", value)
            }
            "frames" => Self::parse_comparison(word, "frames", &format!("={value}")),
            "starts" => parse_stance(word, value).map(Self::Starts),
            "ends" => parse_stance(word, value).map(Self::Ends),
            "event" => Ok(Self::Event(value.into())),
            "state" => Ok(Self::State(value.to_lowercase())),
            "point" => Ok(Self::Point(value.into())),
            _ => Ok(Self::Word(Word::new(word))),
        }
    }

    fn parse_numbers(word: &str, value: &str) -> Result<Self, String> {
        let (first, last) = value.split_once('-').unwrap_or((value, value));
        match (first.parse(), last.parse()) {
            (Ok(first), Ok(last)) if first <= last => Ok(Self::Number(first..=last)),
            _ => Err(format!("`{word}` needs a number, as in n:15 or n:13-20")),
        }
    }

    fn parse_comparison(word: &str, field: &str, comparison: &str) -> Result<Self, String> {
        let measure = match field {
            "duration" | "length" => Some(Measure::Duration),
            "speed" => Some(Measure::Speed),
            "turn" => Some(Measure::Turn),
            "frames" => None,
            _ => {
                return Err(format!(
                    "`{word}` is not known: compare duration, frames, speed or turn"
                ));
            }
        };
        for (text, sign) in SIGNS {
            if let Some(number) = comparison.strip_prefix(text)
                && let Ok(number) = number.replace(',', ".").parse()
            {
                return Ok(match measure {
                    Some(measure) => Self::Compare {
                        measure,
                        sign,
                        number,
                    },
                    None => Self::Frames { sign, number },
                });
            }
        }
        Err(format!("`{word}` needs a number, as in {field}>2"))
    }

    pub fn cost(&self) -> Cost {
        match self {
            Self::Word(word) => match word.movement {
                None => Cost::Entry,
                Some(Movement::Throw) => Cost::Decoding,
                Some(Movement::Loop(_)) => Cost::PosingLoops,
                Some(Movement::In(_) | Movement::Fall) => Cost::Posing,
            },
            Self::Position(_)
            | Self::Number(_)
            | Self::In(_)
            | Self::Frames { .. }
            | Self::Starred
            | Self::Noted
            | Self::Loop
            | Self::Pose
            | Self::Additive
            | Self::BlendSpace
            | Self::State(_)
            | Self::Compare {
                measure: Measure::Duration,
                ..
            } => Cost::Entry,
            Self::Compare { .. } | Self::Forward | Self::Event(_) | Self::Point(_) => {
                Cost::Decoding
            }
            Self::Starts(_) | Self::Ends(_) => Cost::Posing,
        }
    }
}

fn parse_stance(word: &str, value: &str) -> Result<Stance, String> {
    Stance::named(&value.to_lowercase())
        .ok_or_else(|| format!("`{word}` needs a stance: standing, crouching or lying"))
}
