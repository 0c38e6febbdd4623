//! An animation database with its sub-databases merged in and its names resolved.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::definitions::{DEEPEST_NESTING, Definitions};
use super::files::SetupFiles;
use super::references::normalised;
use super::tags::Key;
use crate::formats::mannequin::database::{self, Layers, Side, StoredVariant, Transition};
use crate::formats::xml::Element;

/// Everything that one character can play. Each list is in load order, which breaks ties.
#[derive(Debug, Clone, Default)]
pub struct Database {
    /// The fragments of each FragmentID.
    pub fragments: HashMap<usize, Vec<Options>>,
    pub variants: HashMap<IdPair, Vec<Variant>>,
}

/// The fragments of one FragmentID that share a key. There is at least one.
#[derive(Debug, Clone)]
pub struct Options {
    pub key: Key,
    pub score: u64,
    pub fragments: Vec<Fragment>,
}

/// What one request plays on one scope.
#[derive(Debug, Clone)]
pub struct Fragment {
    pub layers: Layers,
    /// The fragment as it is stored, for edits to start from.
    pub element: Arc<Element>,
}

/// The FragmentIDs that a transition leads from and to, where `None` means any.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct IdPair {
    pub from: Option<usize>,
    pub to: Option<usize>,
}

/// The keys that the old and the new request must match for a transition to play.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct KeyPair {
    pub from: Key,
    pub to: Key,
}

/// The transitions between two FragmentIDs that share their keys.
#[derive(Debug, Clone)]
pub struct Variant {
    pub keys: KeyPair,
    pub score: u64,
    /// These are sorted by their select time.
    pub transitions: Vec<Transition>,
}

impl Database {
    /// Reads the database at `reference`. What it skips is added to the definitions' warnings.
    pub fn read(files: &SetupFiles, reference: &str, definitions: &mut Definitions) -> Self {
        let mut builder = Builder {
            files,
            definitions,
            database: Self::default(),
            seen_files: HashSet::new(),
            option_places: HashMap::new(),
            variant_places: HashMap::new(),
        };
        builder.add_file(reference, 0);

        let mut database = builder.database;
        for variant in database.variants.values_mut().flatten() {
            let transitions = &mut variant.transitions;
            transitions.sort_by(|a, b| a.select_time.total_cmp(&b.select_time));
        }
        database
    }

    /// The fragments of a FragmentID, grouped by key.
    pub fn options_of(&self, id: usize) -> &[Options] {
        match self.fragments.get(&id) {
            Some(options) => options,
            None => &[],
        }
    }
}

/// A database while its files are being read.
struct Builder<'a> {
    files: &'a SetupFiles,
    definitions: &'a mut Definitions,
    database: Database,
    seen_files: HashSet<String>,
    /// These two say where in the database's lists each key is, so that loading need not search.
    option_places: HashMap<(usize, Key), usize>,
    variant_places: HashMap<(IdPair, KeyPair), usize>,
}

/// One side of a variant, with its names resolved.
struct ResolvedSide {
    id: Option<usize>,
    key: Key,
    score: u64,
}

impl Builder<'_> {
    /// Adds a file's sub-databases and then its own content, which is the engine's load order.
    fn add_file(&mut self, reference: &str, depth: usize) {
        if depth > DEEPEST_NESTING || !self.seen_files.insert(normalised(reference)) {
            self.warn(format!(
                "{reference} is listed as a sub-database again, and skipped"
            ));
            return;
        }
        let Some(root) = self.files.get_as(reference, "AnimDB") else {
            return;
        };
        for sub_database in root.section("SubADBs") {
            let file = sub_database.text_of("File");
            let tags = sub_database.text_of("Tags");
            if self.definitions.tags.parse_strictly(tags).is_some() {
                self.add_file(file, depth + 1);
            } else {
                self.warn(format!(
                    "{file} is skipped: {reference} lists it under an unknown tag"
                ));
            }
        }

        let mut skipped = 0;
        for (id, fragment) in database::fragments(root) {
            if self.add_fragment(id, fragment).is_none() {
                skipped += 1;
            }
        }
        for variant in database::variants(root) {
            if self.add_variant(variant).is_none() {
                skipped += 1;
            }
        }
        if skipped > 0 {
            self.warn(format!(
                "{reference}: {skipped} fragments or transitions use an unknown FragmentID or tag, \
                 and are skipped"
            ));
        }
    }

    /// Adds a fragment, or returns `None` if it uses an unknown name.
    fn add_fragment(&mut self, id: &str, element: &Element) -> Option<()> {
        let id = self.definitions.find_id(id)?;
        let tags = element.text_of("Tags");
        let fragtags = element.text_of("FragTags");
        let key = self.definitions.key(Some(id), tags, fragtags)?;
        let fragment = Fragment {
            layers: Layers::read(element)?,
            element: Arc::new(element.clone()),
        };

        let list = self.database.fragments.entry(id).or_default();
        let place = self.option_places.entry((id, key.clone()));
        let place = *place.or_insert(list.len());
        if place == list.len() {
            list.push(Options {
                score: self.definitions.score(Some(id), &key),
                key,
                fragments: Vec::new(),
            });
        }
        list[place].fragments.push(fragment);
        Some(())
    }

    /// Adds a variant's transitions, or returns `None` if it uses an unknown name.
    fn add_variant(&mut self, stored: StoredVariant) -> Option<()> {
        let from = self.resolve(stored.from)?;
        let to = self.resolve(stored.to)?;
        let ids = IdPair {
            from: from.id,
            to: to.id,
        };
        let keys = KeyPair {
            from: from.key,
            to: to.key,
        };

        let list = self.database.variants.entry(ids).or_default();
        let place = self.variant_places.entry((ids, keys.clone()));
        let place = *place.or_insert(list.len());
        if place == list.len() {
            list.push(Variant {
                keys,
                score: from.score.saturating_add(to.score),
                transitions: Vec::new(),
            });
        }
        list[place].transitions.extend(stored.transitions);
        Some(())
    }

    fn resolve(&self, side: Side) -> Option<ResolvedSide> {
        let id = match side.fragment_id {
            "" => None,
            name => Some(self.definitions.find_id(name)?),
        };
        let key = self.definitions.key(id, side.tags, side.fragtags)?;
        let score = self.definitions.score(id, &key);
        Some(ResolvedSide { id, key, score })
    }

    fn warn(&mut self, warning: String) {
        self.definitions.warnings.push(warning);
    }
}
