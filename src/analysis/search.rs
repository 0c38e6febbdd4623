//! Finds the clips that match a query, in the same way for the window and for `--filter`.

use std::cell::OnceCell;
use std::sync::Arc;

use super::every_clip::map_clips;
use super::facts::Facts;
use super::movement::{Movement, STANDING_SPEED};
use super::query::{Condition, Cost, Query, Term, Word};
use super::stance::Stances;
use crate::catalog::ClipEntry;
use crate::families::family;
use crate::library::Library;
use crate::progress::Progress;

/// A clip travels forward if it stays within this many degrees of the way that it faces.
const FORWARD_DEGREES: f32 = 25.0;

/// Returns the clips that match, in list order. After a cancel some are missing.
pub fn search(library: &Library, query: &Query, progress: &Progress) -> Vec<Arc<ClipEntry>> {
    let mut conditions = query.conditions.clone();
    if !query.always_looks_at_movement {
        keep_to_names(library, &mut conditions);
    }
    conditions.sort_by_key(|each| each.term.cost());
    let quick_count = conditions.partition_point(|each| each.term.cost() == Cost::Entry);
    let (quick, slow) = conditions.split_at(quick_count);
    let candidates: Vec<Arc<ClipEntry>> = library
        .clips()
        .filter(|entry| Subject::new(library, query, entry).meets(quick))
        .cloned()
        .collect();
    if slow.is_empty() {
        return candidates;
    }
    // A clip is decoded or posed for a condition only if it has met all the cheaper ones.
    let verdicts = map_clips(&candidates, progress, |entry| {
        if Subject::new(library, query, entry).meets(slow) {
            Some(entry.clone())
        } else {
            None
        }
    });
    verdicts.into_iter().flatten().collect()
}

/// Takes the movement from each word that is in some clip's name, unless that is a stance.
fn keep_to_names(library: &Library, conditions: &mut [Condition]) {
    for condition in conditions {
        let Term::Word(word) = &mut condition.term else {
            continue;
        };
        if matches!(word.movement, None | Some(Movement::In(_))) {
            continue;
        }
        let mut names = library.clips().map(|entry| library.name(entry));
        if names.any(|name| name.to_lowercase().contains(&word.text)) {
            word.movement = None;
        }
    }
}

/// A clip while it is being tested.
struct Subject<'a> {
    library: &'a Library,
    query: &'a Query,
    entry: &'a ClipEntry,
    /// What plain words are looked for in. It is made when the first word is tested.
    text: OnceCell<String>,
}

impl<'a> Subject<'a> {
    fn new(library: &'a Library, query: &'a Query, entry: &'a ClipEntry) -> Self {
        Self {
            library,
            query,
            entry,
            text: OnceCell::new(),
        }
    }

    fn meets(&self, conditions: &[Condition]) -> bool {
        conditions
            .iter()
            .all(|condition| self.satisfies(&condition.term) != condition.is_negated)
    }

    fn satisfies(&self, term: &Term) -> bool {
        let timing = self.entry.timing.as_ref();
        let facts = || Facts::gather(self.library, self.entry);
        let stances = || Stances::gather(self.library, self.entry);
        match term {
            Term::Word(word) => self.has_word(word),
            Term::Number(numbers) => self.entry.number.is_some_and(|own| numbers.contains(&own)),
            Term::In(part) => self.archive_path().contains(part),
            Term::Frames { sign, number } => {
                timing.is_ok_and(|timing| sign.holds(timing.last_frame() as f32, *number))
            }
            Term::Starred => self.library.is_starred(self.entry),
            Term::Noted => self.library.note(self.entry).is_some(),
            Term::Starts(stance) => stances().is_some_and(|own| own.start == Some(*stance)),
            Term::Ends(stance) => stances().is_some_and(|own| own.end == Some(*stance)),
            Term::Position(position) => self.entry.index == *position,
            Term::Loop => timing.is_ok_and(|timing| timing.loops),
            Term::Pose => timing.is_ok_and(|timing| timing.is_pose()),
            Term::Additive => self.entry.is_additive,
            Term::BlendSpace => self.entry.is_blend_space,
            Term::Forward => facts().is_some_and(|facts| {
                facts.speed > STANDING_SPEED && facts.heading.abs() < FORWARD_DEGREES
            }),
            Term::Compare {
                measure,
                sign,
                number,
            } => {
                let value = measure.of(self.library, self.entry);
                value.is_some_and(|value| sign.holds(value, *number))
            }
            Term::Event(name) => facts().is_some_and(|facts| {
                self.has_name(&facts.events, name) || self.has_name(&facts.event_strings, name)
            }),
            Term::State(text) => self.library.graphs().has_state_for(self.entry.key, text),
            Term::Point(name) => facts().is_some_and(|facts| self.has_name(&facts.points, name)),
        }
    }

    fn has_word(&self, word: &Word) -> bool {
        self.text().contains(&word.text)
            || word.file_name.names(self.library, self.entry)
            || self.has_in_game_path(&word.text)
            || word
                .movement
                .is_some_and(|movement| movement.is_in(self.library, self.entry))
    }

    /// Only a word with a slash in it is looked for in a dictionary's path, as the folders' names
    /// are common to most clips.
    fn has_in_game_path(&self, word: &str) -> bool {
        if !word.contains(['/', '\\']) {
            return false;
        }
        let path = self.library.game_path(self.entry).unwrap_or_default();
        path.to_lowercase().contains(&word.replace('\\', "/"))
    }

    /// Returns the path of the clip's archive, through any packages, as [`Term::In`] spells it.
    fn archive_path(&self) -> String {
        match self.library.archive(self.entry.id.archive) {
            Some(archive) => archive.place.to_lowercase().replace('\\', "/"),
            None => String::new(),
        }
    }

    /// Returns the clip's name, key and notes, and the paths that the query looks at, in lower case.
    fn text(&self) -> &str {
        self.text.get_or_init(|| {
            let entry = self.entry;
            let name = self.library.name(entry);
            let mut text = format!("{name} {}", entry.key_text().unwrap_or_default());
            let notes = [
                self.library.own_note(entry),
                self.library.published_note(entry),
            ];
            for note in notes.into_iter().flatten() {
                text.push(' ');
                text.push_str(note);
            }
            if self.query.looks_at_archives {
                text.push(' ');
                text.push_str(entry.source.game_file().unwrap_or(entry.source.stem()));
            }
            if self.query.looks_at_folders
                && let Some(path) = &entry.game_path
            {
                text.push(' ');
                text.push_str(path);
            }
            text.to_lowercase()
        })
    }

    /// Tells whether `typed` is the exact name of one of `hashes`, its hexadecimal digits, or a
    /// part of the name that it is shown by.
    fn has_name(&self, hashes: &[u32], typed: &str) -> bool {
        let exact = family(self.entry.family()).hash_of_word(typed);
        let typed = typed.to_lowercase();
        hashes.iter().any(|&hash| {
            Some(hash) == exact
                || format!("{hash:08x}") == typed.trim_start_matches("0x")
                || self
                    .library
                    .names()
                    .word(hash)
                    .to_lowercase()
                    .contains(&typed)
        })
    }
}
