//! Turns a search into the rows of the Models tab, which has rigs and other companions too.

use std::sync::Arc;

use super::branch::{Expansion, steps_to_file};
use super::tree::{NodeIndex, OpenByDefault, Outline, Tree};
use crate::catalog::Asset;
use crate::library::Library;

/// With no more files than this, every folder starts open.
const FEW_FILES: usize = 30;

/// Everything that decides the rows.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ModelListing {
    /// The text of the search field.
    pub text: String,
    pub expansion: Expansion,
}

/// The rows that a listing gave.
#[derive(Debug, Default)]
pub struct ModelRows {
    pub outline: Outline<Arc<Asset>>,
    /// How many of the models match the search. Rigs and other companions are not counted.
    pub matches: usize,
    /// How many models are open.
    pub total: usize,
}

impl ModelListing {
    pub fn search(&mut self, text: String) {
        self.expansion.follow_search(&text);
        self.text = text;
    }

    /// Searches and sorts every asset, which can take long.
    pub fn rows(&self, library: &Library) -> ModelRows {
        let search = WordSearch::new(&self.text);
        let mut assets: Vec<&Arc<Asset>> = library.assets().iter().collect();
        assets.sort_by_cached_key(|asset| (asset.source.file_name().to_lowercase(), asset.part));

        let mut rows = ModelRows::default();
        let mut tree = Tree::new();
        for asset in assets {
            let place = asset.source.to_string();
            let steps = steps_to_file(library, &asset.source, &place);
            let node = tree.descend(NodeIndex::ROOT, &steps);
            tree.mark_occupied(node);
            rows.total += usize::from(asset.can_be_shown());
            if search.matches_asset(asset) {
                tree.add(node, asset.clone());
                rows.matches += usize::from(asset.can_be_shown());
            }
        }
        let open_by_default = OpenByDefault {
            folders: library.assets().len() <= FEW_FILES,
            archives: false,
        };
        rows.outline = tree.flatten(&self.expansion, open_by_default);
        rows
    }
}

/// A search for texts that hold all of some words, in any letter case.
pub struct WordSearch {
    words: Vec<String>,
}

impl WordSearch {
    pub fn new(text: &str) -> Self {
        Self {
            words: text.split_whitespace().map(str::to_lowercase).collect(),
        }
    }

    pub fn matches(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        self.words.iter().all(|word| text.contains(word))
    }

    /// Looks at the asset's path in its game, or else at its name.
    pub fn matches_asset(&self, asset: &Asset) -> bool {
        let source = &asset.source;
        self.matches(source.game_file().unwrap_or(source.file_name()))
    }
}
