//! Motion graphs (`.mog`): a character's states, the clips that each plays, and some transitions.
//!
//! Records point at each other, and any number of them may point at one. Every list that is read
//! therefore counts against one budget for the file.

mod blend_node;
mod graph;
mod pointers;

pub use blend_node::{BlendNode, NodeKind};
pub use graph::{StoredEdge, StoredState, Trigger, read};

pub const MAGIC: &[u8] = b"FOXMOTIONGRAPH\0";
