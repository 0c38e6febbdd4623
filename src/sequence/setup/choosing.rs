//! Chooses among preview setups, by how much of a sequence each of them resolves.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::definitions::Definitions;
use super::finding::{Candidate, Search, SetupSource, Standing};
use super::loading::load_quietly;
use super::references::resolve;
use crate::formats::mannequin::history::{Action, History};
use crate::formats::mannequin::preview::Preview;
use crate::formats::mannequin::{database, names};
use crate::formats::xml::Element;
use crate::storage::{identity_of, read_file};

/// The databases of at most this many setups are read, to tell those apart that define as much.
const MOST_READ_IN_FULL: usize = 8;

/// The preview setups that a sequence could be replayed with.
#[derive(Debug, Clone, Default)]
pub struct SetupOptions {
    /// The one that it is replayed with.
    pub current: Option<PathBuf>,
    /// Whether the user picked that one, so that it is kept when the files are read again.
    pub is_picked: bool,
    /// All that were found, the likeliest first.
    pub all: Vec<PathBuf>,
    /// How many of the first suit the sequence equally well.
    pub equally_likely: usize,
}

/// The names that a sequence uses, each once and in lower case.
#[derive(Default)]
struct UsedNames {
    fragment_ids: BTreeSet<String>,
    scopes: BTreeSet<String>,
    tags: BTreeSet<String>,
}

/// A candidate, and how well it suits the sequence.
struct Judged {
    candidate: Candidate,
    /// How many of the sequence's FragmentIDs, scopes and tags it defines.
    defined: usize,
    /// How many of the sequence's FragmentIDs its databases have a fragment for.
    provided: usize,
}

impl Judged {
    /// The order of likelihood, in which the greatest is the likeliest.
    fn rank(&self) -> (bool, usize, usize) {
        let is_named = self.candidate.standing == Standing::Named;
        (is_named, self.defined, self.provided)
    }

    /// Parts that the user named count for more than a preview setup that is merely at hand, and
    /// one that only lies in the project must have something to do with the sequence.
    fn is_taken_unasked(&self, search: &Search) -> bool {
        match self.candidate.standing {
            Standing::Named => true,
            _ if search.has_named_parts() => false,
            Standing::AtHand => true,
            Standing::InProject => self.defined > 0,
        }
    }
}

/// Chooses the setup for `history`: the sequence's own; else the one that was `picked`; else one
/// that the user named; else the one that resolves the most, and of those the nearest.
pub fn choose_setup(
    search: &Search,
    history: &History,
    picked: Option<&Path>,
) -> (SetupSource, SetupOptions) {
    let mut options = SetupOptions::default();
    if let Some(own) = search.own_setup() {
        options.current = Some(own.clone());
        return (SetupSource::Preview(own), options);
    }
    let judged = judge(search.candidates(), &UsedNames::of(history));
    options.all = judged
        .iter()
        .map(|each| each.candidate.path.clone())
        .collect();
    if let Some(picked) = picked {
        let is_picked = |path: &&PathBuf| identity_of(path) == identity_of(picked);
        let listed = options.all.iter().find(is_picked).cloned();
        options.current = Some(listed.unwrap_or_else(|| picked.into()));
        options.is_picked = true;
    } else if let Some(best) = judged.first()
        && best.is_taken_unasked(search)
    {
        options.current = Some(best.candidate.path.clone());
        options.equally_likely = judged
            .iter()
            .filter(|each| each.rank() == best.rank())
            .count();
    }
    match &options.current {
        Some(preview) => (SetupSource::Preview(preview.clone()), options),
        None => (search.parts(), options),
    }
}

/// Sorts `candidates`, the likeliest first. Those that suit equally well keep their order.
fn judge(candidates: Vec<Candidate>, used: &UsedNames) -> Vec<Judged> {
    // Many setups of a game share one controller definition.
    let mut by_controller = HashMap::new();
    let mut judged = Vec::new();
    for candidate in candidates {
        let mut defined = 0;
        if let Some(root) = read(&candidate.path) {
            let controller = resolve(&Preview::read(&root).controller_file, &candidate.path);
            let count = || used.count_defined(root, &candidate.path);
            defined = *by_controller.entry(controller).or_insert_with(count);
        }
        judged.push(Judged {
            candidate,
            defined,
            provided: 0,
        });
    }
    judged.sort_by_key(|each| std::cmp::Reverse(each.rank()));

    let tied = match judged.first() {
        Some(best) => judged
            .iter()
            .filter(|each| each.rank() == best.rank())
            .count(),
        None => 0,
    };
    if tied > 1 && !used.fragment_ids.is_empty() {
        for each in judged.iter_mut().take(tied.min(MOST_READ_IN_FULL)) {
            each.provided = used.count_provided(&each.candidate.path);
        }
        judged.sort_by_key(|each| std::cmp::Reverse(each.rank()));
    }
    judged
}

/// Reads a candidate. If it is damaged, that is reported only once it is chosen.
fn read(path: &Path) -> Option<Element> {
    Element::parse(&read_file(path).ok()?).ok()
}

impl UsedNames {
    fn of(history: &History) -> Self {
        let mut used = Self::default();
        for item in &history.items {
            match &item.action {
                Action::Request(request) => {
                    used.fragment_ids
                        .insert(request.fragment_id.to_ascii_lowercase());
                    used.scopes
                        .extend(names(&request.scope_mask).map(str::to_ascii_lowercase));
                }
                Action::Tags(list) => used.tags.extend(names(list).map(str::to_ascii_lowercase)),
                Action::Parameter { .. } | Action::Inert => {}
            }
        }
        used
    }

    /// Counts the names that the preview setup `root`, the file at `path`, has a definition of.
    fn count_defined(&self, mut root: Element, path: &Path) -> usize {
        root.children.retain(|child| child.is("controllerDef"));
        let definitions = Definitions::read(&load_quietly(root, path));
        let ids = self
            .fragment_ids
            .iter()
            .filter(|id| definitions.find_id(id).is_some());
        let scopes = self
            .scopes
            .iter()
            .filter(|scope| !definitions.scope_set(scope).is_empty());
        let tags = self
            .tags
            .iter()
            .filter(|tag| definitions.tags.find(tag).is_some());
        ids.count() + scopes.count() + tags.count()
    }

    /// Counts the FragmentIDs that the databases of the setup at `path` have a fragment for.
    fn count_provided(&self, path: &Path) -> usize {
        let Some(root) = read(path) else {
            return 0;
        };
        let mut provided = HashSet::new();
        for (_, file) in load_quietly(root, path).databases() {
            provided.extend(database::fragments(file).map(|(id, _)| id.to_ascii_lowercase()));
        }
        self.fragment_ids
            .iter()
            .filter(|id| provided.contains(*id))
            .count()
    }
}
