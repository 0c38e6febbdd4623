//! Search by name and by content, the same in the window and in `--filter`.

use std::sync::Arc;

use super::{ClipEntry, Library, map_clips};
use crate::formats::fox::hash::str_code32;
use crate::progress::Progress;

/// Slower than this, a clip has no direction of travel.
const STANDING_SPEED: f32 = 0.1;
const FORWARD_DEGREES: f32 = 25.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    Duration,
    Speed,
    Turn,
}

#[derive(Debug, Clone, PartialEq)]
enum Term {
    Word(String),
    Position(usize),
    Loop,
    Pose,
    Forward,
    /// The orderings of the measure against the number that count as a hit.
    Compare(Measure, &'static [std::cmp::Ordering], f32),
    Event(Name),
    Point(Name),
}

/// Matches a hash by its exact name, or by a part of its known name or its hexadecimal digits.
#[derive(Debug, Clone, PartialEq)]
struct Name {
    hash: u32,
    lower_case: String,
}

/// Terms that must all hold, each perhaps negated.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Query(Vec<(Term, bool)>);

impl std::str::FromStr for Query {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let terms = text
            .split_whitespace()
            .filter(|word| *word != "-")
            .map(|word| match word.strip_prefix('-') {
                Some(rest) => Ok((Term::parse(rest)?, false)),
                None => Ok((Term::parse(word)?, true)),
            });
        terms.collect::<Result<_, String>>().map(Self)
    }
}

impl Term {
    fn parse(word: &str) -> Result<Self, String> {
        use std::cmp::Ordering::{Equal, Greater, Less};
        let lower = word.to_lowercase();
        let name = |text: &str| Name {
            hash: str_code32(text),
            lower_case: text.to_lowercase(),
        };
        if let Some((field, value)) = word.split_once(':') {
            return match (field.to_lowercase().as_str(), value.to_lowercase().as_str()) {
                ("is", "loop") => Ok(Self::Loop),
                ("is", "pose") => Ok(Self::Pose),
                ("is", "forward") => Ok(Self::Forward),
                ("is", _) => Err(format!(
                    "`{word}` is not known: use is:loop, is:pose or is:forward"
                )),
                ("event", _) => Ok(Self::Event(name(value))),
                ("point", _) => Ok(Self::Point(name(value))),
                _ => Ok(Self::Word(lower)),
            };
        }
        if let Some(position) = word.strip_prefix('#') {
            return position
                .parse()
                .map(Self::Position)
                .map_err(|_| format!("`{word}` needs a position, as in #12"));
        }
        let Some((field, rest)) = lower.find(['<', '>', '=']).map(|at| lower.split_at(at)) else {
            return Ok(Self::Word(lower));
        };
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
        let signs: [(&str, &'static [_]); 5] = [
            (">=", &[Greater, Equal]),
            ("<=", &[Less, Equal]),
            (">", &[Greater]),
            ("<", &[Less]),
            ("=", &[Equal]),
        ];
        let term = signs.iter().find_map(|(sign, hits)| {
            Some(Self::Compare(
                measure,
                hits,
                rest.strip_prefix(sign)?.replace(',', ".").parse().ok()?,
            ))
        });
        term.ok_or_else(|| format!("`{word}` needs a number, as in {field}>2"))
    }

    fn needs_facts(&self) -> bool {
        !matches!(
            self,
            Self::Word(_)
                | Self::Position(_)
                | Self::Loop
                | Self::Pose
                | Self::Compare(Measure::Duration, ..)
        )
    }

    /// `text` is the clip's name and key in lower case.
    fn holds(&self, library: &Library, entry: &ClipEntry, text: &str) -> bool {
        let any_is = |hashes: &[u32], name: &Name| {
            hashes.iter().any(|hash| {
                *hash == name.hash
                    || format!("{hash:08x}") == name.lower_case
                    || library
                        .names
                        .word(*hash)
                        .to_lowercase()
                        .contains(&name.lower_case)
            })
        };
        match self {
            Self::Word(word) => text.contains(word),
            Self::Position(position) => entry.index == *position,
            Self::Loop => entry.timing.as_ref().is_ok_and(|timing| timing.loops),
            Self::Pose => entry.timing.as_ref().is_ok_and(|timing| timing.is_pose()),
            Self::Forward => library.facts(entry).is_some_and(|facts| {
                facts.speed > STANDING_SPEED && facts.heading.abs() < FORWARD_DEGREES
            }),
            Self::Compare(measure, hits, number) => measure
                .of(library, entry)
                .and_then(|value| value.partial_cmp(number))
                .is_some_and(|order| hits.contains(&order)),
            Self::Event(name) => library
                .facts(entry)
                .is_some_and(|facts| any_is(&facts.events, name)),
            Self::Point(name) => library
                .facts(entry)
                .is_some_and(|facts| any_is(&facts.points, name)),
        }
    }
}

impl Measure {
    /// Seconds, metres a second, or degrees either way.
    pub fn of(self, library: &Library, entry: &ClipEntry) -> Option<f32> {
        match self {
            Self::Duration => entry.timing.as_ref().ok().map(|timing| timing.duration),
            Self::Speed => library.facts(entry).map(|facts| facts.speed),
            Self::Turn => library.facts(entry).map(|facts| facts.turn.abs()),
        }
    }
}

impl Library {
    /// The clips that match, in list order.
    pub fn search(&self, query: &Query, progress: &Progress) -> Vec<Arc<ClipEntry>> {
        let (slow, quick): (Vec<_>, Vec<_>) =
            query.0.iter().partition(|(term, _)| term.needs_facts());
        let has_words = quick.iter().any(|(term, _)| matches!(term, Term::Word(_)));
        let matches = |terms: &[&(Term, bool)], entry: &ClipEntry, text: &str| {
            terms
                .iter()
                .all(|(term, wanted)| term.holds(self, entry, text) == *wanted)
        };
        let text = |entry: &ClipEntry| {
            if has_words {
                format!(
                    "{} {}",
                    self.name(entry).to_lowercase(),
                    entry.key_text().unwrap_or_default()
                )
            } else {
                String::new()
            }
        };
        let mut hits: Vec<_> = self
            .clips()
            .filter(|entry| matches(&quick, entry, &text(entry)))
            .cloned()
            .collect();
        if !slow.is_empty() {
            let pending: Vec<_> = hits
                .iter()
                .filter(|entry| entry.facts.get().is_none())
                .cloned()
                .collect();
            map_clips(&pending, progress, |entry| self.facts(entry).is_some());
            hits.retain(|entry| !progress.is_cancelled() && matches(&slow, entry, ""));
        }
        hits
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hits(query: &str) -> String {
        let mut library = Library::default();
        library.add_demo();
        let mut names: Vec<_> = library
            .search(&query.parse().unwrap(), &Progress::default())
            .iter()
            .map(|entry| library.name(entry).replace("demo_", ""))
            .collect();
        names.sort();
        names.join(" ")
    }

    #[test]
    fn each_term_has_its_hits_and_misses() {
        for (query, expected) in [
            ("WALK _lp", "walk_lp"),
            ("walk -_lp", "walk_ed walk_st"),
            ("is:loop", "idle run_lp walk_lp"),
            ("-is:loop", "walk_ed walk_st wave"),
            ("is:forward", "run_lp walk_ed walk_lp walk_st"),
            ("duration>2", "idle wave"),
            ("duration<=0,9", "run_lp"),
            ("speed>1.5", "run_lp"),
            ("speed<0.1", "idle wave"),
            ("event:MTEV_AG_SYNC_L", "run_lp walk_lp"),
            ("event:3450f814", "run_lp walk_lp"),
            ("-event:foot", "idle wave"),
            ("point:rhand", "wave"),
            ("turn>45", ""),
            ("is:pose", ""),
        ] {
            assert_eq!(hits(query), expected, "{query}");
        }
    }

    #[test]
    fn position_and_key_find_one_clip() {
        let mut library = Library::default();
        library.add_demo();
        let third = library.clips().nth(2).unwrap();
        assert_eq!(format!("demo_{}", hits("#2")), library.name(third));
        assert_eq!(
            hits(&third.key_text().unwrap().to_uppercase()[3..]),
            hits("#2")
        );
    }

    #[test]
    fn a_mistyped_term_says_how_to_write_it() {
        for query in ["speed>fast", "is:nice", "#x", "height>2"] {
            assert!(query.parse::<Query>().unwrap_err().contains(query));
        }
    }
}
