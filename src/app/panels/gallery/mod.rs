//! The listed clips as a grid of small moving figures.

mod card;
mod grid;
mod panel;
mod toolbar;

pub use panel::GalleryPanel;
