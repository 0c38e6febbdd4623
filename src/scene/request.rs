//! The user's wishes for the actors that join the main one.

use std::sync::Arc;

use crate::catalog::{Asset, ClipId};

/// Stands for an actor for as long as the user keeps it, whichever others come and go.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ActorId(pub u32);

impl ActorId {
    pub const MAIN: Self = Self(0);
}

/// How an actor joins the scene.
#[derive(Debug, Clone, PartialEq)]
pub enum Role {
    /// It is a prop of an earlier actor.
    Held {
        by: ActorId,
        /// The name of the socket, or its first word. With none, the likeliest is taken.
        socket: Option<String>,
    },
    /// It stands to the main actor as the two were authored.
    Partner,
    /// It is compared with the main actor: beside it, or over it as a ghost.
    Pinned { as_ghost: bool },
}

/// An actor that is wanted. It needs a clip or a model, and whichever it lacks is found for it.
#[derive(Debug, Clone)]
pub struct ActorRequest {
    pub id: ActorId,
    pub role: Role,
    pub clip: Option<ClipId>,
    /// Whether `clip` plays as its file holds it, without the edits that are in memory.
    pub is_original: bool,
    /// The clip that `clip` was suggested for. With any other, it plays what goes with that one.
    pub goes_with: Option<ClipId>,
    pub model: Option<Arc<Asset>>,
    pub is_hidden: bool,
}

impl Role {
    /// The role of a prop in the likeliest place, which for a person is the right hand.
    pub fn held_by(by: ActorId) -> Self {
        Self::Held { by, socket: None }
    }

    pub fn is_pinned(&self) -> bool {
        matches!(self, Self::Pinned { .. })
    }

    pub fn holder(&self) -> Option<ActorId> {
        match self {
            Self::Held { by, .. } => Some(*by),
            _ => None,
        }
    }
}

impl ActorRequest {
    /// A request that still lacks its clip or its model.
    pub fn new(id: ActorId, role: Role) -> Self {
        Self {
            id,
            role,
            clip: None,
            is_original: false,
            goes_with: None,
            model: None,
            is_hidden: false,
        }
    }
}
