//! The list of clips: what it shows, in what order, and which are selected.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::wording::{NamedPath, distinct_names};
use crate::analysis::{Measure, Query, gather_facts, search, similar_clips};
use crate::catalog::{Archive, ArchiveId, ClipEntry, ClipId};
use crate::library::Library;
use crate::problem::Problem;
use crate::progress::Progress;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    Position,
    Name,
    By(Measure),
    SimilarTo(ClipId),
}

#[derive(Debug, Clone)]
pub enum Row {
    Archive {
        archive: Arc<Archive>,
        heading: String,
        /// How many of its clips match.
        matches: usize,
    },
    Clip(Arc<ClipEntry>),
}

/// Everything that decides the rows.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Listing {
    pub text: String,
    pub order: Order,
    pub descending: bool,
    pub collapsed: HashSet<ArchiveId>,
}

#[derive(Debug, Default)]
pub struct Rows {
    pub rows: Vec<Row>,
    pub matches: usize,
    pub total: usize,
    /// Whether most clips have only a key for a name.
    pub lacks_names: bool,
    /// Why the query or the order could not be applied.
    pub complaint: Option<String>,
    headings: HashMap<ArchiveId, String>,
}

impl Rows {
    /// The name of the clip's file, behind any folders that it takes to tell its archive from others.
    pub fn file_name(&self, entry: &ClipEntry) -> String {
        let name = entry.source.file_name();
        let heading = self.headings.get(&entry.id.archive);
        match heading.and_then(|heading| heading.rsplit_once('/')) {
            Some((folders, _)) => format!("{folders}/{name}"),
            None => name.to_string(),
        }
    }
}

#[derive(Debug, Default)]
pub struct Browser {
    pub listing: Listing,
    pub shown: Rows,
    pub selected: HashSet<ClipId>,
    /// Where a range selection starts.
    anchor: Option<ClipId>,
    /// Rises whenever the list should scroll to the clip that plays.
    pub reveals: u32,
}

/// Each archive's name, behind as many of its folders as it takes to tell it from the others.
fn headings(archives: &[Arc<Archive>]) -> HashMap<ArchiveId, String> {
    let files: Vec<NamedPath> = archives
        .iter()
        .map(|archive| NamedPath {
            name: &archive.name,
            path: &archive.place,
        })
        .collect();
    let ids = archives.iter().map(|archive| archive.id);
    ids.zip(distinct_names(&files)).collect()
}

impl Listing {
    pub fn rows(&self, library: &Library, progress: &Progress) -> Rows {
        let query = self.text.parse::<Query>();
        let mut complaint = query.as_ref().err().cloned();
        let mut hits = search(library, &query.unwrap_or_default(), progress);
        if let Err(problem) = self.sort(library, &mut hits, progress) {
            complaint = Some(problem.message);
        }
        let (total, matches) = (library.clips().count(), hits.len());
        let headings = headings(library.archives());
        // Ranking is across archives; the other orders keep each under its own heading.
        let rows = if matches!(self.order, Order::Position | Order::Name) {
            let runs = hits
                .chunk_by(|a, b| a.id.archive == b.id.archive)
                .filter_map(|run| Some((library.archive(run.first()?.id.archive)?, run)));
            let section = |(archive, run): (&Arc<Archive>, &[Arc<ClipEntry>])| {
                let clips = run
                    .iter()
                    .filter(|_| !self.collapsed.contains(&archive.id))
                    .cloned()
                    .map(Row::Clip);
                let heading = headings.get(&archive.id).unwrap_or(&archive.name).clone();
                std::iter::once(Row::Archive {
                    archive: archive.clone(),
                    heading,
                    matches: run.len(),
                })
                .chain(clips)
                .collect::<Vec<_>>()
            };
            runs.flat_map(section).collect()
        } else {
            hits.into_iter().map(Row::Clip).collect()
        };
        let sampled = || library.clips().step_by(total / 100 + 1);
        Rows {
            rows,
            matches,
            total,
            lacks_names: sampled().filter(|entry| !library.is_named(entry)).count() * 2
                > sampled().count(),
            complaint,
            headings,
        }
    }

    fn sort(
        &self,
        library: &Library,
        hits: &mut Vec<Arc<ClipEntry>>,
        progress: &Progress,
    ) -> Result<(), Problem> {
        match self.order {
            Order::Position | Order::Name => {
                for run in hits.chunk_by_mut(|a, b| a.id.archive == b.id.archive) {
                    if self.order == Order::Name {
                        run.sort_by_cached_key(|entry| library.name(entry).to_lowercase());
                    }
                    if self.descending {
                        run.reverse();
                    }
                }
            }
            Order::By(measure) => {
                if measure != Measure::Duration {
                    gather_facts(library, &*hits, progress);
                }
                // Measures are never negative, so their bits sort as they do.
                let bits = |entry: &ClipEntry| {
                    measure.of(library, entry).map(|value| {
                        if self.descending {
                            !value.to_bits()
                        } else {
                            value.to_bits()
                        }
                    })
                };
                if !progress.is_cancelled() {
                    hits.sort_by_cached_key(|entry| bits(entry).unwrap_or(u32::MAX));
                }
            }
            Order::SimilarTo(id) => {
                let Some(entry) = library.entry(id) else {
                    return Ok(());
                };
                let matching: HashSet<ClipId> = hits.iter().map(|entry| entry.id).collect();
                *hits = similar_clips(library, entry, progress)?
                    .into_iter()
                    .filter(|entry| matching.contains(&entry.id))
                    .collect();
            }
        }
        Ok(())
    }

    /// Choosing the same order again reverses it. Measures start with the largest.
    pub fn sort_by(&mut self, order: Order) {
        self.descending = if self.order == order {
            !self.descending
        } else {
            matches!(order, Order::By(_))
        };
        self.order = order;
    }

    pub fn has_term(&self, term: &str) -> bool {
        self.text
            .split_whitespace()
            .any(|word| word.eq_ignore_ascii_case(term))
    }

    pub fn toggle_term(&mut self, term: &str) {
        let others = self
            .text
            .split_whitespace()
            .filter(|word| !word.eq_ignore_ascii_case(term));
        self.text = others
            .chain((!self.has_term(term)).then_some(term))
            .collect::<Vec<_>>()
            .join(" ");
    }
}

impl Browser {
    pub fn clips(&self) -> impl DoubleEndedIterator<Item = &Arc<ClipEntry>> {
        self.shown.rows.iter().filter_map(|row| {
            if let Row::Clip(entry) = row {
                Some(entry)
            } else {
                None
            }
        })
    }

    pub fn select_only(&mut self, id: ClipId) {
        (self.selected, self.anchor) = (HashSet::from([id]), Some(id));
    }

    pub fn toggle(&mut self, id: ClipId) {
        if !self.selected.remove(&id) {
            self.selected.insert(id);
        }
        self.anchor = Some(id);
    }

    pub fn select_up_to(&mut self, id: ClipId) {
        let ids: Vec<ClipId> = self.clips().map(|entry| entry.id).collect();
        let [from, to] =
            [self.anchor, Some(id)].map(|end| ids.iter().position(|other| Some(*other) == end));
        match from
            .zip(to)
            .and_then(|(from, to)| ids.get(from.min(to)..=from.max(to)))
        {
            Some(range) => self.selected = range.iter().copied().collect(),
            None => self.select_only(id),
        }
    }

    pub fn select_all(&mut self) {
        self.selected = self.clips().map(|entry| entry.id).collect();
    }

    /// The clip after or before `current`; the first, if `current` is not listed.
    pub fn neighbour(&self, current: Option<ClipId>, forward: bool) -> Option<ClipId> {
        let ids = self.clips().map(|entry| entry.id);
        match self.clips().position(|entry| Some(entry.id) == current) {
            Some(place) => ids.into_iter().nth(if forward {
                place + 1
            } else {
                place.checked_sub(1)?
            }),
            None => ids.into_iter().next(),
        }
    }

    /// In the order opened, whether or not the search shows them.
    pub fn selection(&self, library: &Library) -> Vec<Arc<ClipEntry>> {
        library
            .clips()
            .filter(|entry| self.selected.contains(&entry.id))
            .cloned()
            .collect()
    }
}
