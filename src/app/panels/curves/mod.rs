//! The curves of the selected chain, a strip for each, on the timeline's axis.

mod hover;
mod legend;
mod panel;
mod plot;
mod series;
mod strip;
mod value_axis;
mod value_zoom;

pub use panel::CurvePanel;
