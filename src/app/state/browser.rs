//! The browser: which clips and models are listed and selected, or else the tree of the disk.

use std::collections::HashSet;
use std::sync::Arc;

use super::disk_tree::DiskTree;
use super::listing::{Listing, Rows};
use super::model_listing::{ModelListing, ModelRows};
use crate::catalog::{AssetId, ClipEntry, ClipId};
use crate::library::Library;

/// One of the two trees of what is open.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Tab {
    #[default]
    Clips,
    Models,
}

/// The state of the left panel.
#[derive(Debug, Default)]
pub struct Browser {
    pub tab: Tab,
    pub listing: Listing,
    /// The rows are made in the background, so for a moment they may be of the listing before.
    pub shown: Rows,
    pub model_listing: ModelListing,
    pub shown_models: ModelRows,
    pub selected: HashSet<ClipId>,
    /// The clip that a range selection starts from.
    anchor: Option<ClipId>,
    /// The tree is there while the Disk tab is shown in place of `tab`.
    pub disk: Option<DiskTree>,
    /// A clip that the list should scroll to. The panel reports when it has.
    pub clip_to_reveal: Option<ClipId>,
    pub model_to_reveal: Option<AssetId>,
    /// Whether the search field should take the keyboard. The panel reports when it has.
    pub wants_search_focus: bool,
}

impl Browser {
    pub fn shows(&self, tab: Tab) -> bool {
        self.disk.is_none() && self.tab == tab
    }

    /// The text in the search field of the tab.
    pub fn search_text(&self) -> &str {
        match self.tab {
            Tab::Clips => &self.listing.text,
            Tab::Models => &self.model_listing.text,
        }
    }

    pub fn select_only(&mut self, id: ClipId) {
        self.selected = HashSet::from([id]);
        self.anchor = Some(id);
    }

    /// Adds a clip to the selection, or takes it out.
    pub fn toggle(&mut self, id: ClipId) {
        if !self.selected.remove(&id) {
            self.selected.insert(id);
        }
        self.anchor = Some(id);
    }

    /// Selects the rows from the clip that was last clicked to this one.
    pub fn select_up_to(&mut self, id: ClipId) {
        let visible = self.shown.outline.visible();
        let mut clips: Vec<ClipId> = visible.map(|entry| entry.id).collect();
        // The keys can lead into a branch that has yet to open.
        if !clips.contains(&id) || self.anchor.is_some_and(|anchor| !clips.contains(&anchor)) {
            clips = self.shown.clips().collect();
        }
        if let Some(from) = clips.iter().position(|clip| Some(*clip) == self.anchor)
            && let Some(to) = clips.iter().position(|clip| *clip == id)
        {
            self.selected = clips[from.min(to)..=from.max(to)].iter().copied().collect();
        } else {
            self.select_only(id);
        }
    }

    pub fn select_all(&mut self) {
        self.selected = self.shown.matching.iter().copied().collect();
    }

    /// The clip that is `rows` below `current`, or above it if that is negative. If `current` is
    /// not listed, it is the first clip.
    pub fn neighbour(&self, current: Option<ClipId>, rows: isize) -> Option<ClipId> {
        let outline = &self.shown.outline;
        let entry = outline.neighbour(|entry| Some(entry.id) == current, rows)?;
        Some(entry.id)
    }

    /// The selected clips in the order that they were opened, whether or not the search lists them.
    pub fn selection(&self, library: &Library) -> Vec<Arc<ClipEntry>> {
        library
            .clips()
            .filter(|entry| self.selected.contains(&entry.id))
            .cloned()
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::demo_library;
    use crate::progress::Progress;

    /// A browser that lists the demo, and its clips from the top.
    fn demo_browser() -> (Browser, Vec<ClipId>) {
        let shown = Listing::default().rows(&demo_library(), &Progress::default());
        let clips = shown.clips().collect();
        (
            Browser {
                shown,
                ..Browser::default()
            },
            clips,
        )
    }

    #[test]
    fn a_range_runs_either_way_from_the_last_click() {
        let (mut browser, clips) = demo_browser();
        browser.select_only(clips[3]);
        browser.select_up_to(clips[4]);
        assert_eq!(browser.selected, HashSet::from([clips[3], clips[4]]));
        browser.select_up_to(clips[2]);
        assert_eq!(browser.selected, HashSet::from([clips[2], clips[3]]));
    }

    #[test]
    fn stepping_starts_at_the_top_and_stops_at_both_ends() {
        let (browser, clips) = demo_browser();
        assert_eq!(browser.neighbour(None, -1), Some(clips[0]));
        assert_eq!(browser.neighbour(Some(clips[0]), 1), Some(clips[1]));
        assert_eq!(browser.neighbour(Some(clips[0]), -1), None);
        assert_eq!(browser.neighbour(Some(clips[5]), 1), None);
    }
}
