//! What the Database tab lists, and which FragmentID it shows.

use std::sync::Arc;

use crate::sequence::{FragmentPlace, ListedId, Outline};

/// Something that the user does in the Database tab.
#[derive(Debug, Clone)]
pub enum DatabaseAction {
    Filter(String),
    ToggleOnlyIncomplete,
    /// Selects a FragmentID, and previews the first of its fragments that has its clips.
    Select(usize),
    Preview(FragmentPlace),
    /// The list has scrolled to the selected FragmentID.
    Revealed,
}

/// The state of the Database tab. FragmentIDs are known by their positions in the outline.
#[derive(Debug, Default)]
pub struct DatabaseView {
    /// There is none unless the sequence has a real setup.
    pub outline: Option<Arc<Outline>>,
    pub filter: String,
    /// Whether to list only the FragmentIDs that lack a clip.
    pub only_incomplete: bool,
    /// The FragmentIDs that pass the filter.
    pub rows: Vec<usize>,
    /// How many FragmentIDs lack a clip, listed or not.
    pub incomplete_count: usize,
    pub selected: Option<usize>,
    pub wants_reveal: bool,
}

impl DatabaseView {
    /// Whether this very outline is the one that is listed.
    pub fn shows(&self, outline: Option<&Arc<Outline>>) -> bool {
        self.outline.as_ref().map(Arc::as_ptr) == outline.map(Arc::as_ptr)
    }

    /// Lists another outline. The selected FragmentID stays selected if that has one of its name.
    pub fn replace(&mut self, outline: Option<Arc<Outline>>) {
        let name = self.selected_id().map(|id| id.name.clone());
        self.outline = outline;
        let ids = self.ids();
        let same = ids.iter().position(|id| Some(&id.name) == name.as_ref());
        let first_to_play = ids.iter().position(|id| !id.fragments.is_empty());
        self.incomplete_count = ids.iter().filter(|id| id.incomplete_count > 0).count();
        self.selected = same.or(first_to_play);
        self.wants_reveal |= same.is_none();
        self.only_incomplete &= self.incomplete_count > 0;
        self.list();
    }

    /// Lists the FragmentIDs that have each word of the filter in a name, a tag or a clip.
    pub fn list(&mut self) {
        let filter = self.filter.to_lowercase();
        let mut rows = Vec::new();
        for (position, id) in self.ids().iter().enumerate() {
            let mut words = filter.split_whitespace();
            if words.all(|word| id.search_text.contains(word))
                && (id.incomplete_count > 0 || !self.only_incomplete)
            {
                rows.push(position);
            }
        }
        self.rows = rows;
    }

    pub fn ids(&self) -> &[ListedId] {
        match &self.outline {
            Some(outline) => &outline.ids,
            None => &[],
        }
    }

    pub fn selected_id(&self) -> Option<&ListedId> {
        self.ids().get(self.selected?)
    }

    /// The fragment that stands for a FragmentID: the one that needs the fewest tags, of those
    /// that have clips and lack none if there are any.
    pub fn first_fragment(&self, id: usize) -> Option<FragmentPlace> {
        let fragments = self.ids().get(id)?.fragments.iter().enumerate();
        let (fragment, _) = fragments.min_by_key(|(_, each)| {
            let is_incomplete = each.clips.is_empty() || each.lacks_clips();
            (is_incomplete, each.tags.len() + each.fragtags.len())
        })?;
        Some(FragmentPlace { id, fragment })
    }

    /// The FragmentID that is `distance` rows from the selected one, or else the first.
    pub fn neighbour(&self, distance: isize) -> Option<usize> {
        let row = match self.rows.iter().position(|id| Some(*id) == self.selected) {
            Some(row) => row.saturating_add_signed(distance),
            None => 0,
        };
        self.rows.get(row).copied()
    }
}
