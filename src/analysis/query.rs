//! The language of the search field and of `--filter`.

use std::str::FromStr;

use super::facts::Measure;

/// Conditions that a clip must all meet.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Query {
    /// Whether words are also looked for in the name of a clip's file, or its path in the game.
    pub looks_at_archives: bool,
    /// Whether words are also looked for in the folders of an unpacked clip.
    pub looks_at_folders: bool,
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
    /// A part of the clip's name or key, in lower case.
    Word(String),
    /// The clip's position in its archive.
    Position(usize),
    Loop,
    Pose,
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
            Ok(Self::Word(word.to_lowercase()))
        }
    }

    fn parse_field(word: &str, field: &str, value: &str) -> Result<Self, String> {
        match field.to_lowercase().as_str() {
            "is" => match value.to_lowercase().as_str() {
                "loop" => Ok(Self::Loop),
                "pose" => Ok(Self::Pose),
                "forward" => Ok(Self::Forward),
                _ => Err(format!(
                    "`{word}` is not known: use is:loop, is:pose or is:forward"
                )),
            },
            "event" => Ok(Self::Event(value.into())),
            "state" => Ok(Self::State(value.to_lowercase())),
            "point" => Ok(Self::Point(value.into())),
            _ => Ok(Self::Word(word.to_lowercase())),
        }
    }

    fn parse_comparison(word: &str, field: &str, comparison: &str) -> Result<Self, String> {
        let measure = match field {
            "duration" | "length" => Measure::Duration,
            "speed" => Measure::Speed,
            "turn" => Measure::Turn,
            _ => {
                return Err(format!(
                    "`{word}` is not known: compare duration, speed or turn"
                ));
            }
        };
        for (text, sign) in SIGNS {
            if let Some(number) = comparison.strip_prefix(text)
                && let Ok(number) = number.replace(',', ".").parse()
            {
                return Ok(Self::Compare {
                    measure,
                    sign,
                    number,
                });
            }
        }
        Err(format!("`{word}` needs a number, as in {field}>2"))
    }

    /// Tells whether a clip must be decoded to test the term.
    pub fn needs_facts(&self) -> bool {
        match self {
            Self::Word(_) | Self::Position(_) | Self::Loop | Self::Pose | Self::State(_) => false,
            Self::Compare { measure, .. } => *measure != Measure::Duration,
            Self::Forward | Self::Event(_) | Self::Point(_) => true,
        }
    }
}
