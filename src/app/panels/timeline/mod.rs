//! The bottom panel: the transport, the ruler, and the lanes of a clip or a sequence.

mod clip_lanes;
mod event_labels;
mod fragment_lane;
mod lane;
mod panel;
mod sequence_lanes;
mod transport;

pub use panel::{draw, height};
