//! Questions about the open clips: search, facts, similarity, check and diff.

mod body;
mod borrowing;
mod check;
mod diff;
mod every_clip;
mod facts;
mod fit;
mod graph_hazards;
mod meeting;
mod movement;
mod pairing;
mod partners;
mod query;
mod search;
mod similar;
mod stance;
mod walk;

pub use borrowing::borrow_point;
pub use check::{check, flaws};
pub use diff::{ClipChange, Diff, diff};
pub use every_clip::map_clips;
pub use facts::{Facts, Measure, gather_facts};
pub use fit::Fit;
pub use graph_hazards::graph_hazards;
pub use pairing::{ArchivePair, Side, pair_archives};
pub use partners::{Company, Suggestion, clip_of_prop, company_of, is_made_for, suggest};
pub use query::Query;
pub use search::search;
pub use similar::similar_clips;
pub use stance::{Stance, Stances};
pub use walk::{TimedStep, Walk};

#[cfg(test)]
mod tests;
