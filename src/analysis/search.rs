//! Finds the clips that match a query, in the same way for the window and for `--filter`.

use std::cell::OnceCell;
use std::sync::Arc;

use super::facts::{Facts, gather_facts};
use super::query::{Condition, Query, Term};
use crate::catalog::ClipEntry;
use crate::families::family;
use crate::library::Library;
use crate::progress::Progress;

/// A clip that is slower than this many metres a second has no direction of travel.
const STANDING_SPEED: f32 = 0.1;
/// A clip travels forward if it stays within this many degrees of the way that it faces.
const FORWARD_DEGREES: f32 = 25.0;

/// Returns the clips that match, in list order.
pub fn search(library: &Library, query: &Query, progress: &Progress) -> Vec<Arc<ClipEntry>> {
    let conditions = query.conditions.iter();
    let (slow, quick): (Vec<_>, Vec<_>) = conditions.partition(|each| each.term.needs_facts());
    let mut hits: Vec<Arc<ClipEntry>> = library
        .clips()
        .filter(|entry| Subject::new(library, query, entry).meets(&quick))
        .cloned()
        .collect();
    // Only the clips that pass the quick conditions are decoded for the slow ones.
    if !slow.is_empty() {
        gather_facts(library, &hits, progress);
        hits.retain(|entry| {
            !progress.is_cancelled() && Subject::new(library, query, entry).meets(&slow)
        });
    }
    hits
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

    fn meets(&self, conditions: &[&Condition]) -> bool {
        conditions
            .iter()
            .all(|condition| self.satisfies(&condition.term) != condition.is_negated)
    }

    fn satisfies(&self, term: &Term) -> bool {
        let timing = self.entry.timing.as_ref();
        let facts = || Facts::gather(self.library, self.entry);
        match term {
            Term::Word(word) => self.text().contains(word),
            Term::Position(position) => self.entry.index == *position,
            Term::Loop => timing.is_ok_and(|timing| timing.loops),
            Term::Pose => timing.is_ok_and(|timing| timing.is_pose()),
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
            Term::Event(name) => facts().is_some_and(|facts| self.has_name(&facts.events, name)),
            Term::State(text) => self.library.graphs().has_state_for(self.entry.key, text),
            Term::Point(name) => facts().is_some_and(|facts| self.has_name(&facts.points, name)),
        }
    }

    /// Returns the clip's name and key, and the paths that the query looks at, in lower case.
    fn text(&self) -> &str {
        self.text.get_or_init(|| {
            let entry = self.entry;
            let name = self.library.name(entry);
            let mut text = format!("{name} {}", entry.key_text().unwrap_or_default());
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
                || format!("{hash:08x}") == typed
                || self
                    .library
                    .names()
                    .word(hash)
                    .to_lowercase()
                    .contains(&typed)
        })
    }
}
