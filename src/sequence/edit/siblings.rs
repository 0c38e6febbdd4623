//! Finds the start, the loop and the stop that make up one movement, by their names.

use std::sync::Arc;

use crate::catalog::ClipEntry;
use crate::library::Library;

/// The part that a clip plays in a movement.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Part {
    Start,
    Loop,
    Stop,
}

/// These words always mark a part. `idl` does not: it is an ordinary word in `x_idl_st`.
const CERTAIN_MARKS: [&str; 3] = ["st", "lp", "ed"];

impl Part {
    const IN_ORDER: [Self; 3] = [Self::Start, Self::Loop, Self::Stop];

    /// The words that mark it in a name, the commonest first. The empty word is no mark at all.
    fn marks(self) -> &'static [&'static str] {
        match self {
            Self::Start => &["st"],
            Self::Loop => &["lp", "idl", ""],
            Self::Stop => &["ed"],
        }
    }

    fn marked_by(word: &str) -> Option<Self> {
        Self::IN_ORDER
            .into_iter()
            .find(|part| part.marks().contains(&word))
    }
}

/// A clip, with its name split into words.
struct NamedClip<'a> {
    entry: &'a Arc<ClipEntry>,
    words: Vec<String>,
}

/// One way to read a name: the words before its mark, and those after it, such as a direction or a
/// foot.
struct Reading<'a> {
    part: Part,
    before: &'a [String],
    after: &'a [String],
}

/// A clip that could play some part beside another.
struct Candidate<'a> {
    clip: &'a NamedClip<'a>,
    /// How many more or fewer words it has after its mark than the other.
    distance: usize,
    /// The position of its mark in `Part::marks`.
    mark_rank: usize,
}

/// The start, loop and stop clips that go with `entry`, in that order. The list is empty unless
/// there are at least two.
pub fn siblings(library: &Library, entry: &ClipEntry) -> Vec<Arc<ClipEntry>> {
    let Some(archive) = library.archive(entry.id.archive) else {
        return Vec::new();
    };
    let mut others: Vec<NamedClip> = archive
        .clips
        .iter()
        .map(|entry| NamedClip {
            entry,
            words: library.name(entry).split('_').map(String::from).collect(),
        })
        .collect();
    let Some(position) = others.iter().position(|clip| clip.entry.id == entry.id) else {
        return Vec::new();
    };
    let own = others.remove(position);

    let mut longest = Vec::new();
    for reading in readings(&own.words) {
        let mut chain = Vec::new();
        for part in Part::IN_ORDER {
            if part == reading.part {
                chain.push(own.entry.clone());
            } else if let Some(sibling) = closest(&others, part, &reading) {
                chain.push(sibling.entry.clone());
            }
        }
        if chain.len() >= 2 && chain.len() > longest.len() {
            longest = chain;
        }
    }
    longest
}

/// The ways to read a name, the likeliest first: at the last word that marks a part, or else as a
/// loop that has no such word.
fn readings(words: &[String]) -> Vec<Reading<'_>> {
    let mut marked = Vec::new();
    let mut unmarked = Vec::new();
    for place in (1..=words.len()).rev() {
        let (before, rest) = words.split_at(place);
        unmarked.push(Reading {
            part: Part::Loop,
            before,
            after: rest,
        });
        if let Some((word, after)) = rest.split_first()
            && let Some(part) = Part::marked_by(word)
        {
            marked.push(Reading {
                part,
                before,
                after,
            });
        }
    }
    let has_certain_mark = words
        .iter()
        .any(|word| CERTAIN_MARKS.contains(&word.as_str()));
    if has_certain_mark {
        return marked;
    }
    unmarked.append(&mut marked);
    unmarked
}

/// The clip that has a mark of `part` in place of the reading's own. Starts and stops often come
/// once for each foot while the loop does not, so its last words may go on further than the
/// reading's, or stop short of them.
fn closest<'a>(
    clips: &'a [NamedClip<'a>],
    part: Part,
    reading: &Reading,
) -> Option<&'a NamedClip<'a>> {
    let mut candidates = Vec::new();
    for clip in clips {
        let Some(rest) = clip.words.strip_prefix(reading.before) else {
            continue;
        };
        for (mark_rank, mark) in part.marks().iter().enumerate() {
            let Some(after) = strip_mark(rest, mark) else {
                continue;
            };
            // Without a mark, further words would make it some other clip altogether.
            let goes_further = !mark.is_empty() && after.starts_with(reading.after);
            if goes_further || reading.after.starts_with(after) {
                candidates.push(Candidate {
                    clip,
                    distance: after.len().abs_diff(reading.after.len()),
                    mark_rank,
                });
            }
        }
    }
    let best = candidates
        .into_iter()
        .min_by_key(|found| (found.distance, found.mark_rank, &found.clip.words))?;
    Some(best.clip)
}

/// The words after `mark`, if they start with it.
fn strip_mark<'a>(words: &'a [String], mark: &str) -> Option<&'a [String]> {
    if mark.is_empty() {
        return Some(words);
    }
    match words.split_first() {
        Some((first, after)) if first == mark => Some(after),
        _ => None,
    }
}
