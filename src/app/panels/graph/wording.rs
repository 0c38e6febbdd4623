//! What the window says of edges, wherever it shows them.

use crate::anim::graph::{Edge, Leave, Moment};
use crate::formats::text::counted;

/// Tells what is read from a graph's file, and what is not.
pub const INFERRED: &str = "States, their clips and the ends of edges are stored in the file. \
    When an edge is taken, where it enters, how long it blends, and speeds are inferred: the game \
    was not run. Names are guessed from their hashes, and a state that has none goes by its clip.";

/// Leaves off the word that nearly every state's name starts with, for where room is short.
pub fn short_label(label: &str) -> &str {
    match label.strip_prefix("state") {
        Some(rest) if rest.starts_with(char::is_uppercase) => rest,
        _ => label,
    }
}

/// Sums up when an edge is taken and how long it blends, in a few words.
pub fn timing_of(edge: &Edge) -> String {
    let when = match &edge.leave {
        Leave::At(Moment::Event(_)) => "at an event".into(),
        other => other.to_string(),
    };
    format!("{when} · {}", counted(edge.blend_frames as usize, "frame"))
}

/// Says all that is known of an edge's timing, as a sentence.
pub fn details_of(edge: &Edge) -> String {
    format!(
        "Leaves {}, enters at {}, and blends for {}.",
        edge.leave,
        edge.enter,
        counted(edge.blend_frames as usize, "frame")
    )
}
