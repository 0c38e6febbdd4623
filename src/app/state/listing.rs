//! Turns a search and an order into the rows of the clip list.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::analysis::{Measure, Query, gather_facts, search, similar_clips};
use crate::app::wording::{NamedPath, distinct_names};
use crate::catalog::{Archive, ArchiveId, ClipEntry, ClipId};
use crate::library::Library;
use crate::problem::Problem;
use crate::progress::Progress;

/// Whether the clips have names is judged by about this many of them.
const NAME_SAMPLE_SIZE: usize = 100;

/// What the clips are sorted by.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    Position,
    Name,
    By(Measure),
    SimilarTo(ClipId),
}

/// Everything that decides the rows.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Listing {
    /// The text of the search field.
    pub text: String,
    pub order: Order,
    pub descending: bool,
    pub collapsed: HashSet<ArchiveId>,
}

/// A row of the clip list.
#[derive(Debug, Clone)]
pub enum Row {
    Heading(Heading),
    Clip(Arc<ClipEntry>),
}

/// The row above the clips of an archive.
#[derive(Debug, Clone)]
pub struct Heading {
    pub archive: Arc<Archive>,
    pub text: String,
    /// How many of the archive's clips match the search.
    pub matches: usize,
}

/// The rows that a listing gave, and what was learnt on the way.
#[derive(Debug, Default)]
pub struct Rows {
    pub rows: Vec<Row>,
    /// How many clips match the search, whether or not their archives are collapsed.
    pub matches: usize,
    /// How many clips are open.
    pub total: usize,
    /// Whether most clips have only a key for a name.
    pub lacks_names: bool,
    /// Why the search or the order could not be applied.
    pub complaint: Option<String>,
    /// Each archive's name, behind as many folders as it takes to tell it from the others.
    archive_names: HashMap<ArchiveId, String>,
}

impl Listing {
    /// Searches and sorts the library, which can take long. A search that does not parse lists all.
    pub fn rows(&self, library: &Library, progress: &Progress) -> Rows {
        let mut complaint = None;
        let query = match self.text.parse::<Query>() {
            Ok(query) => query,
            Err(message) => {
                complaint = Some(message);
                Query::default()
            }
        };
        let mut clips = search(library, &query, progress);
        if let Err(problem) = self.sort(library, &mut clips, progress) {
            complaint = Some(problem.message);
        }

        let archive_names = archive_names(library);
        let matches = clips.len();
        let rows = match self.order {
            Order::Position | Order::Name => self.under_headings(library, &clips, &archive_names),
            // These orders rank the clips of all archives together.
            Order::By(_) | Order::SimilarTo(_) => clips.into_iter().map(Row::Clip).collect(),
        };
        let total = library.clips().count();
        Rows {
            rows,
            matches,
            total,
            lacks_names: lacks_names(library, total),
            complaint,
            archive_names,
        }
    }

    fn under_headings(
        &self,
        library: &Library,
        clips: &[Arc<ClipEntry>],
        names: &HashMap<ArchiveId, String>,
    ) -> Vec<Row> {
        let mut rows = Vec::new();
        for run in clips.chunk_by(|a, b| a.id.archive == b.id.archive) {
            let id = run[0].id.archive;
            let Some(archive) = library.archive(id) else {
                continue;
            };
            rows.push(Row::Heading(Heading {
                archive: archive.clone(),
                text: names[&id].clone(),
                matches: run.len(),
            }));
            if !self.collapsed.contains(&id) {
                rows.extend(run.iter().cloned().map(Row::Clip));
            }
        }
        rows
    }

    fn sort(
        &self,
        library: &Library,
        clips: &mut Vec<Arc<ClipEntry>>,
        progress: &Progress,
    ) -> Result<(), Problem> {
        match self.order {
            Order::Position | Order::Name => self.sort_each_archive(library, clips),
            Order::By(measure) => self.sort_by_measure(library, clips, measure, progress),
            Order::SimilarTo(id) => sort_by_likeness(library, clips, id, progress)?,
        }
        Ok(())
    }

    fn sort_each_archive(&self, library: &Library, clips: &mut [Arc<ClipEntry>]) {
        for run in clips.chunk_by_mut(|a, b| a.id.archive == b.id.archive) {
            if self.order == Order::Name {
                run.sort_by_cached_key(|entry| library.name(entry).to_lowercase());
            }
            if self.descending {
                run.reverse();
            }
        }
    }

    /// Clips that cannot be measured come last, in either direction.
    fn sort_by_measure(
        &self,
        library: &Library,
        clips: &mut [Arc<ClipEntry>],
        measure: Measure,
        progress: &Progress,
    ) {
        if measure != Measure::Duration {
            gather_facts(library, &*clips, progress);
        }
        if progress.is_cancelled() {
            return;
        }
        // Measures are never negative, so their bits sort as they do.
        clips.sort_by_cached_key(|entry| match measure.of(library, entry) {
            Some(value) if self.descending => !value.to_bits(),
            Some(value) => value.to_bits(),
            None => u32::MAX,
        });
    }

    /// Choosing the same order again reverses it. Measures start with the largest.
    pub fn sort_by(&mut self, order: Order) {
        if self.order == order {
            self.descending = !self.descending;
        } else {
            self.order = order;
            self.descending = matches!(order, Order::By(_));
        }
    }

    pub fn has_term(&self, term: &str) -> bool {
        self.text
            .split_whitespace()
            .any(|word| word.eq_ignore_ascii_case(term))
    }

    /// Adds `term` to the search, or takes it out if it is there.
    pub fn toggle_term(&mut self, term: &str) {
        let mut words: Vec<&str> = self.text.split_whitespace().collect();
        if self.has_term(term) {
            words.retain(|word| !word.eq_ignore_ascii_case(term));
        } else {
            words.push(term);
        }
        self.text = words.join(" ");
    }

    pub fn toggle_collapsed(&mut self, archive: ArchiveId) {
        if !self.collapsed.remove(&archive) {
            self.collapsed.insert(archive);
        }
    }
}

fn sort_by_likeness(
    library: &Library,
    clips: &mut Vec<Arc<ClipEntry>>,
    to: ClipId,
    progress: &Progress,
) -> Result<(), Problem> {
    let Some(reference) = library.entry(to) else {
        return Ok(());
    };
    let listed: HashSet<ClipId> = clips.iter().map(|entry| entry.id).collect();
    let ranked = similar_clips(library, reference, progress)?;
    *clips = ranked
        .into_iter()
        .filter(|entry| listed.contains(&entry.id))
        .collect();
    Ok(())
}

fn archive_names(library: &Library) -> HashMap<ArchiveId, String> {
    let archives = library.archives();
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

/// Whether most of the library's `total` clips have only a key for a name.
fn lacks_names(library: &Library, total: usize) -> bool {
    let mut named = 0;
    let mut unnamed = 0;
    for entry in library.clips().step_by(total / NAME_SAMPLE_SIZE + 1) {
        if library.is_named(entry) {
            named += 1;
        } else {
            unnamed += 1;
        }
    }
    unnamed > named
}

impl Row {
    pub fn clip_id(&self) -> Option<ClipId> {
        match self {
            Self::Clip(entry) => Some(entry.id),
            Self::Heading(_) => None,
        }
    }
}

impl Rows {
    /// The clips that have a row, from the top.
    pub fn clips(&self) -> impl Iterator<Item = ClipId> {
        self.rows.iter().filter_map(Row::clip_id)
    }

    /// The name of the clip's file, behind any folders that tell its archive from another.
    pub fn file_name(&self, entry: &ClipEntry) -> String {
        let name = entry.source.file_name();
        if let Some(archive_name) = self.archive_names.get(&entry.id.archive)
            && let Some((folders, _)) = archive_name.rsplit_once('/')
        {
            return format!("{folders}/{name}");
        }
        name.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::demo_library;

    /// The text of each row that `listing` gives for the demo.
    fn texts(listing: &Listing) -> Vec<String> {
        let library = demo_library();
        let mut texts = Vec::new();
        for row in listing.rows(&library, &Progress::default()).rows {
            texts.push(match row {
                Row::Heading(heading) => format!("{} ({})", heading.text, heading.matches),
                Row::Clip(entry) => library.name(&entry).into(),
            });
        }
        texts
    }

    #[test]
    fn names_sort_under_a_heading_and_measures_across_headings() {
        let mut listing = Listing::default();
        listing.toggle_term("is:loop");
        listing.sort_by(Order::Name);
        assert_eq!(
            texts(&listing),
            ["Demo (3)", "demo_idle", "demo_run_lp", "demo_walk_lp"]
        );
        listing.sort_by(Order::By(Measure::Speed));
        assert_eq!(
            texts(&listing),
            ["demo_run_lp", "demo_walk_lp", "demo_idle"]
        );
        listing.sort_by(Order::By(Measure::Speed));
        assert_eq!(
            texts(&listing),
            ["demo_idle", "demo_walk_lp", "demo_run_lp"]
        );
    }

    #[test]
    fn a_collapsed_archive_keeps_its_heading() {
        let mut listing = Listing::default();
        listing.toggle_collapsed(demo_library().archives()[0].id);
        assert_eq!(texts(&listing), ["Demo (6)"]);
    }

    #[test]
    fn a_term_is_toggled_whatever_its_case() {
        let mut listing = Listing {
            text: "walk IS:LOOP".into(),
            ..Listing::default()
        };
        listing.toggle_term("is:loop");
        listing.toggle_term("turn>45");
        assert_eq!(listing.text, "walk turn>45");
    }
}
