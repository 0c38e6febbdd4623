//! Turns a search and an order into the rows of the clip list.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::branch::{Expansion, steps_to_archive, steps_within_archive};
use super::tree::{NodeIndex, OpenByDefault, Outline, Row, Tree};
use crate::analysis::{Measure, Query, gather_facts, search, similar_clips};
use crate::app::wording::{NamedPath, distinct_names};
use crate::catalog::{Archive, ArchiveId, ClipEntry, ClipId};
use crate::library::Library;
use crate::problem::Problem;
use crate::progress::Progress;

/// Whether the clips have names is judged by about this many of them.
const NAME_SAMPLE_SIZE: usize = 100;
/// With no more archives than this, each starts open.
const FEW_ARCHIVES: usize = 3;
/// With no more archives and unpacked clips than this, every folder starts open.
const FEW_FILES: usize = 30;

/// What the clips are sorted by.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    Position,
    /// By the number that modders know a clip by.
    Number,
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
    pub expansion: Expansion,
}

/// The rows that a listing gave, and what was learnt on the way.
#[derive(Debug, Default)]
pub struct Rows {
    pub outline: Outline<Arc<ClipEntry>>,
    /// The clips that match the search, in open and closed branches alike.
    pub matching: Vec<ClipId>,
    /// How many clips are open.
    pub total: usize,
    /// Whether most clips have only a key for a name.
    pub lacks_names: bool,
    /// Whether any clip that matches has a number among modders.
    pub has_numbers: bool,
    /// The most characters of a name, and the greatest depth, among the clips that have a row.
    pub longest_name: usize,
    pub greatest_depth: usize,
    /// Why the search or the order could not be applied.
    pub complaint: Option<String>,
    /// Each archive's name, behind as many folders as it takes to tell it from the others.
    archive_names: HashMap<ArchiveId, String>,
}

impl Listing {
    /// Searches and sorts the library, which can take long. A search that does not parse lists all.
    pub fn rows(&self, library: &Library, progress: &Progress) -> Rows {
        let mut complaint = None;
        let mut query = match self.text.parse::<Query>() {
            Ok(query) => query,
            Err(message) => {
                complaint = Some(message);
                Query::default()
            }
        };
        // The name of the only archive would match all of its clips or none.
        query.looks_at_archives = library.archives().len() > 1;
        query.looks_at_folders = true;
        query.always_looks_at_movement = true;
        let mut clips = search(library, &query, progress);
        if let Err(problem) = self.sort(library, &mut clips, progress) {
            complaint = Some(problem.message);
        }

        let matching = clips.iter().map(|entry| entry.id).collect();
        let has_numbers = clips.iter().any(|entry| modders_number(entry).is_some());
        let outline = match self.order {
            Order::Position | Order::Number | Order::Name => self.as_tree(library, &clips),
            // These orders rank the clips of all archives together.
            Order::By(_) | Order::SimilarTo(_) => Outline::flat(clips),
        };
        let total = library.clips().count();
        let mut longest_name = 0;
        let mut greatest_depth = 0;
        for row in &outline.rows {
            if let Row::Leaf { item, depth } = row {
                longest_name = longest_name.max(library.name(item).chars().count());
                greatest_depth = greatest_depth.max(*depth);
            }
        }
        Rows {
            has_numbers,
            longest_name,
            greatest_depth,
            outline,
            matching,
            total,
            lacks_names: lacks_names(library, total),
            complaint,
            archive_names: archive_names(library),
        }
    }

    /// Puts `clips`, which are those that match, under their games, folders and archives.
    fn as_tree(&self, library: &Library, clips: &[Arc<ClipEntry>]) -> Outline<Arc<ClipEntry>> {
        let runs = clips.chunk_by(|a, b| a.id.archive == b.id.archive);
        let matching: HashMap<_, _> = runs.map(|run| (run[0].id.archive, run)).collect();
        // Files that are one clip each share a branch, where they appear in this order.
        let mut archives: Vec<&Arc<Archive>> = library.archives().iter().collect();
        archives.sort_by_cached_key(|archive| archive.name.to_lowercase());
        if self.descending {
            archives.reverse();
        }

        let mut tree = Tree::new();
        let mut file_count = archives.len();
        for archive in archives {
            let top = tree.descend(NodeIndex::ROOT, &steps_to_archive(library, archive));
            for entry in &archive.clips {
                let node = tree.descend(top, &steps_within_archive(entry));
                tree.mark_occupied(node);
                file_count += usize::from(entry.game_path.is_some());
            }
            for entry in matching.get(&archive.id).copied().unwrap_or_default() {
                let node = tree.descend(top, &steps_within_archive(entry));
                tree.add(node, entry.clone());
            }
        }
        let open_by_default = OpenByDefault {
            folders: file_count <= FEW_FILES,
            // A game's first few archives would close again as the rest arrive.
            archives: library.archives().len() <= FEW_ARCHIVES
                && library.catalog().installs().is_empty(),
        };
        tree.flatten(&self.expansion, open_by_default)
    }

    fn sort(
        &self,
        library: &Library,
        clips: &mut Vec<Arc<ClipEntry>>,
        progress: &Progress,
    ) -> Result<(), Problem> {
        match self.order {
            Order::Position | Order::Number | Order::Name => self.sort_each_archive(library, clips),
            Order::By(measure) => self.sort_by_measure(library, clips, measure, progress),
            Order::SimilarTo(id) => sort_by_likeness(library, clips, id, progress)?,
        }
        Ok(())
    }

    fn sort_each_archive(&self, library: &Library, clips: &mut [Arc<ClipEntry>]) {
        for run in clips.chunk_by_mut(|a, b| a.id.archive == b.id.archive) {
            match self.order {
                Order::Name => run.sort_by_cached_key(|entry| library.name(entry).to_lowercase()),
                Order::Number => run.sort_by_key(|entry| entry.number),
                _ => {}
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

    pub fn reset_search_and_order(&mut self) {
        self.search(String::new());
        self.order = Order::default();
        self.descending = false;
    }

    pub fn has_term(&self, term: &str) -> bool {
        self.text
            .split_whitespace()
            .any(|word| word.eq_ignore_ascii_case(term))
    }

    /// Adds `term` to the search, or takes it out if it is there. A stance takes the place of any
    /// other for the same end of the clip, as no clip could match both.
    pub fn toggle_term(&mut self, term: &str) {
        let mut words: Vec<&str> = self.text.split_whitespace().collect();
        if self.has_term(term) {
            words.retain(|word| !word.eq_ignore_ascii_case(term));
        } else {
            for field in ["starts:", "ends:"] {
                if term.starts_with(field) {
                    words.retain(|word| !word.starts_with(field));
                }
            }
            words.push(term);
        }
        self.search(words.join(" "));
    }

    pub fn search(&mut self, text: String) {
        self.expansion.follow_search(&text);
        self.text = text;
    }
}

/// The number that modders know a Fox Engine clip by. Other engines' clips go by their names alone.
pub fn modders_number(entry: &ClipEntry) -> Option<usize> {
    let number = entry.number?;
    if entry.key.is_some() || entry.source.extension() == "gani" {
        Some(number)
    } else {
        None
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

impl Rows {
    /// The clips that the keys pass through, from the top.
    pub fn clips(&self) -> impl Iterator<Item = ClipId> {
        self.outline.reachable.iter().map(|entry| entry.id)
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
    use crate::app::state::branch::BranchKey;
    use crate::fixtures::demo_library;

    /// The text of each row that `listing` gives for the demo.
    fn texts(listing: &Listing) -> Vec<String> {
        let library = demo_library();
        let mut texts = Vec::new();
        for row in listing.rows(&library, &Progress::default()).outline.rows {
            texts.push(match row {
                Row::Branch(branch) => format!("{} ({})", branch.label(), branch.matches),
                Row::Leaf { item, .. } => library.name(&item).into(),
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
        let library = demo_library();
        let keys = BranchKey::above_clip(&library, &library.archives()[0].clips[0]);
        listing.expansion.set_open(keys[0], false);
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

    #[test]
    fn a_stance_replaces_the_one_before() {
        let mut listing = Listing::default();
        for term in ["starts:lying", "ends:lying", "starts:standing"] {
            listing.toggle_term(term);
        }
        assert_eq!(listing.text, "ends:lying starts:standing");
    }
}
