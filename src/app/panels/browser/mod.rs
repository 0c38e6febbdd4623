//! The left panel: the search, the open clips and models, and the tree of the disk.

mod clip_list;
mod clip_menu;
mod clip_row;
mod columns;
mod disk;
mod model_list;
mod panel;
mod search;
mod tree_view;
mod welcome;

pub use clip_row::respond_to_clip;
pub use panel::BrowserPanel;
