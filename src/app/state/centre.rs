//! The tabs of the middle of the window.

/// What the middle of the window shows.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum CentreTab {
    #[default]
    Viewport,
    Gallery,
    /// The viewport, over a motion graph.
    Graph,
    /// The viewport, over the contents of a Mannequin setup.
    Database,
}
