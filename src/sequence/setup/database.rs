//! An animation database with its sub-databases poured in and its names resolved.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::definitions::{DEEPEST_NESTING, Definitions};
use super::files::SetupFiles;
use super::references::normalised;
use super::tags::Key;
use crate::formats::mannequin::database::{self, Layers, Side, Transition};
use crate::formats::xml::Element;

#[derive(Debug, Clone)]
pub struct Fragment {
    pub layers: Layers,
    /// As stored, for edits to start from.
    pub element: Arc<Element>,
}

/// The fragments of one FragmentID that share a key, in load order.
#[derive(Debug, Clone)]
pub struct Options {
    pub key: Key,
    pub score: u64,
    pub fragments: Vec<Fragment>,
}

#[derive(Debug, Clone)]
pub struct Variant {
    pub keys: [Key; 2],
    pub score: u64,
    /// By rising select time.
    pub transitions: Vec<Transition>,
}

#[derive(Debug, Clone, Default)]
pub struct Database {
    pub fragments: HashMap<usize, Vec<Options>>,
    /// By the FragmentIDs that they lead from and to, where none means any.
    pub variants: HashMap<[Option<usize>; 2], Vec<Variant>>,
    /// Where in those lists each key is, so that loading need not search them.
    option_places: HashMap<(usize, Key), usize>,
    variant_places: HashMap<([Option<usize>; 2], [Key; 2]), usize>,
}

impl Database {
    pub fn read(files: &SetupFiles, reference: &str, setup: &mut Definitions) -> Self {
        let mut database = Self::default();
        database.pour(files, reference, setup, &mut HashSet::new(), 0);
        let variants = database.variants.values_mut().flatten();
        variants.for_each(|variant| {
            variant
                .transitions
                .sort_by(|a, b| a.select_time.total_cmp(&b.select_time))
        });
        database
    }

    /// Sub-databases come first: load order numbers the options and breaks ties.
    fn pour(
        &mut self,
        files: &SetupFiles,
        reference: &str,
        setup: &mut Definitions,
        seen: &mut HashSet<String>,
        depth: usize,
    ) {
        if depth > DEEPEST_NESTING || !seen.insert(normalised(reference)) {
            return setup.warnings.push(format!(
                "{reference} is listed as a sub-database again, and skipped"
            ));
        }
        let Some(root) = files.get_as(reference, "AnimDB") else {
            return;
        };
        for sub in root.section("SubADBs") {
            match setup.tags.parse_strictly(sub.text_of("Tags")) {
                Some(_) => self.pour(files, sub.text_of("File"), setup, seen, depth + 1),
                None => setup.warnings.push(format!(
                    "{} is skipped: {reference} lists it under an unknown tag",
                    sub.text_of("File")
                )),
            }
        }
        let skipped = database::fragments(root)
            .filter(|(id, fragment)| self.add_fragment(id, fragment, setup).is_none())
            .count()
            + database::variants(root)
                .filter_map(|(sides, transitions)| {
                    self.add_variant(sides, transitions, setup)
                        .map_or(Some(()), |()| None)
                })
                .count();
        if skipped > 0 {
            setup.warnings.push(format!(
                "{reference}: {skipped} fragments or transitions use an unknown FragmentID or tag, and are skipped"
            ));
        }
    }

    fn add_fragment(&mut self, id: &str, element: &Element, setup: &Definitions) -> Option<()> {
        let id = setup.find_id(id)?;
        let key = setup.key(
            Some(id),
            element.text_of("Tags"),
            element.text_of("FragTags"),
        )?;
        let fragment = Fragment {
            layers: Layers::read(element)?,
            element: Arc::new(element.clone()),
        };
        let keyed = self.fragments.entry(id).or_default();
        let place = *self
            .option_places
            .entry((id, key.clone()))
            .or_insert(keyed.len());
        match keyed.get_mut(place) {
            Some(options) => options.fragments.push(fragment),
            None => keyed.push(Options {
                score: setup.score(Some(id), &key),
                key,
                fragments: vec![fragment],
            }),
        }
        Some(())
    }

    fn add_variant(
        &mut self,
        sides: [Side; 2],
        transitions: Vec<Transition>,
        setup: &Definitions,
    ) -> Option<()> {
        let resolve = |side: Side| {
            let id = if side.fragment_id.is_empty() {
                None
            } else {
                Some(setup.find_id(side.fragment_id)?)
            };
            Some((id, setup.key(id, side.tags, side.fragtags)?))
        };
        let [from, to] = [resolve(sides[0])?, resolve(sides[1])?];
        let score = setup
            .score(from.0, &from.1)
            .saturating_add(setup.score(to.0, &to.1));
        let (variants, keys) = (
            self.variants.entry([from.0, to.0]).or_default(),
            [from.1, to.1],
        );
        let place = *self
            .variant_places
            .entry(([from.0, to.0], keys.clone()))
            .or_insert(variants.len());
        match variants.get_mut(place) {
            Some(variant) => variant.transitions.extend(transitions),
            None => variants.push(Variant {
                keys,
                score,
                transitions,
            }),
        }
        Some(())
    }
}
