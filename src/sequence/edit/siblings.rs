//! Finds the start, the loop and the stop that make up one movement, by their names.

use std::sync::Arc;

use crate::library::{ClipEntry, Library};

/// For each stage in turn, the words that mark it, the commonest first. The empty word is no mark at all.
const STAGE_WORDS: [&[&str]; 3] = [&["st"], &["lp", "idl", ""], &["ed"]];

/// A clip, with its name split into words.
struct Named<'a> {
    entry: &'a Arc<ClipEntry>,
    words: Vec<String>,
}

/// One way to read a name: the words before its stage word, and those after it, such as a direction or a foot.
struct Reading<'a> {
    stage: usize,
    before: &'a [String],
    after: &'a [String],
}

/// The start, loop and stop clips that go with `entry`, in that order; empty unless there are at least two.
pub fn siblings(library: &Library, entry: &ClipEntry) -> Vec<Arc<ClipEntry>> {
    let clips = library
        .archive(entry.id.archive)
        .map(|archive| archive.clips.as_slice())
        .unwrap_or_default();
    let named: Vec<Named> = clips
        .iter()
        .map(|entry| Named {
            entry,
            words: library.name(entry).split('_').map(String::from).collect(),
        })
        .collect();
    let Some(own) = named.iter().find(|clip| clip.entry.id == entry.id) else {
        return Vec::new();
    };
    let mut longest = Vec::new();
    for reading in readings(&own.words) {
        let mut chain = Vec::new();
        for (stage, words) in STAGE_WORDS.into_iter().enumerate() {
            let clip = if stage == reading.stage {
                Some(own)
            } else {
                closest(&named, words, &reading, own)
            };
            chain.extend(clip.map(|clip| clip.entry.clone()));
        }
        if chain.len() > longest.len().max(1) {
            longest = chain;
        }
    }
    longest
}

/// The likeliest first: at the last word that marks a stage, or else as a loop that has no such word.
fn readings(words: &[String]) -> Vec<Reading<'_>> {
    const LOOP: usize = 1;
    let mut marked = Vec::new();
    let mut unmarked = Vec::new();
    for place in (1..=words.len()).rev() {
        let (before, rest) = words.split_at(place);
        unmarked.push(Reading {
            stage: LOOP,
            before,
            after: rest,
        });
        if let Some((word, after)) = rest.split_first()
            && let Some(stage) = STAGE_WORDS
                .iter()
                .position(|marks| marks.contains(&word.as_str()))
        {
            marked.push(Reading {
                stage,
                before,
                after,
            });
        }
    }
    // `idl` is also an ordinary word, as in the loop `x_idl` between `x_idl_st` and `x_idl_ed`.
    if !words
        .iter()
        .any(|word| ["st", "lp", "ed"].contains(&word.as_str()))
    {
        unmarked.append(&mut marked);
        return unmarked;
    }
    marked
}

/// The clip that has one of `marks` in place of the reading's stage word. Starts and stops often come once for each
/// foot while the loop does not, so its last words may go on further than the reading's, or stop short of them.
fn closest<'a>(
    clips: &'a [Named<'a>],
    marks: &[&str],
    reading: &Reading,
    own: &Named,
) -> Option<&'a Named<'a>> {
    let mut candidates = Vec::new();
    for clip in clips.iter().filter(|clip| clip.entry.id != own.entry.id) {
        let Some(rest) = clip.words.strip_prefix(reading.before) else {
            continue;
        };
        for (rank, mark) in marks.iter().enumerate() {
            let after = match rest.split_first() {
                _ if mark.is_empty() => rest,
                Some((word, after)) if word == mark => after,
                _ => continue,
            };
            // Without a mark, further words would make it some other clip altogether.
            let goes_further = !mark.is_empty() && after.starts_with(reading.after);
            if goes_further || reading.after.starts_with(after) {
                candidates.push((after.len().abs_diff(reading.after.len()), rank, clip));
            }
        }
    }
    candidates
        .into_iter()
        .min_by_key(|(distance, rank, clip)| (*distance, *rank, &clip.words))
        .map(|(.., clip)| clip)
}
