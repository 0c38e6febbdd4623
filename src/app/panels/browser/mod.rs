//! The left panel: the search, the open clips and models, and the tree of the disk.

mod assets;
mod clip_list;
mod clip_menu;
mod clip_row;
mod columns;
mod disk;
mod panel;
mod search;

pub use clip_row::DraggedClips;
pub use panel::BrowserPanel;
