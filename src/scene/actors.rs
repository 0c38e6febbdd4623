//! The actors of a scene, and which of them holds which.

use typed_index_collections::{TiSlice, TiVec};

use super::actor::Actor;
use super::request::ActorId;
use crate::anim::{BoundSocket, RootMode, Socket, index_type};

index_type! {
    /// An actor of one scene.
    ActorIndex
}

impl ActorIndex {
    /// The first actor, which the camera follows and the ground is fitted to.
    pub const MAIN: Self = Self(0);
}

/// What an actor's origin moves with.
#[derive(Debug, Clone, PartialEq)]
pub enum Anchor {
    /// It stands by itself.
    Scene,
    /// It is held by an earlier actor.
    Socket {
        holder: ActorIndex,
        socket: BoundSocket,
    },
    /// It plays in the main actor's clip space, wherever the root mode has moved that.
    MainClipSpace,
}

/// The scene has no such actor, or the actor lacks the bone of the socket.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("there is no such actor or bone to attach to")]
pub struct NoSuchHolder;

/// Actors on one clock. Each comes after the one that holds it, so they can be posed in order.
#[derive(Clone, Default)]
pub struct Scene {
    actors: TiVec<ActorIndex, Actor>,
    anchors: TiVec<ActorIndex, Anchor>,
}

impl Scene {
    /// A scene of one actor.
    pub fn of(actor: Actor) -> Self {
        let mut scene = Self::default();
        scene.add(actor);
        scene
    }

    /// Adds an actor that stands by itself.
    pub fn add(&mut self, actor: Actor) -> ActorIndex {
        self.add_at(actor, Anchor::Scene)
    }

    /// Adds an actor that meets the main one as the two were authored, in any root mode.
    pub fn add_partner(&mut self, mut actor: Actor) -> ActorIndex {
        actor.options.root = RootMode::Authored;
        let Some(main) = self.actors.first() else {
            return self.add(actor);
        };
        actor.options.mirror = main.options.mirror;
        self.add_at(actor, Anchor::MainClipSpace)
    }

    /// Adds an actor that moves with a part of another, such as a weapon in a hand.
    pub fn add_held(
        &mut self,
        actor: Actor,
        holder: ActorIndex,
        socket: &Socket,
    ) -> Result<ActorIndex, NoSuchHolder> {
        let holding = self.actors.get(holder).ok_or(NoSuchHolder)?;
        let skeleton = &holding.motion.figure().skeleton;
        let socket = socket.bind(skeleton).ok_or(NoSuchHolder)?;
        Ok(self.add_at(actor, Anchor::Socket { holder, socket }))
    }

    fn add_at(&mut self, actor: Actor, anchor: Anchor) -> ActorIndex {
        self.anchors.push(anchor);
        self.actors.push_and_get_key(actor)
    }

    pub fn actors(&self) -> &TiSlice<ActorIndex, Actor> {
        &self.actors
    }

    /// The actor that holds `actor`, if that is a prop.
    pub fn holder_of(&self, actor: ActorIndex) -> Option<ActorIndex> {
        match self.anchor_of(actor) {
            Anchor::Socket { holder, .. } => Some(*holder),
            Anchor::Scene | Anchor::MainClipSpace => None,
        }
    }

    pub fn index_of(&self, id: ActorId) -> Option<ActorIndex> {
        self.actors.position(|actor| actor.id == id)
    }

    pub(super) fn anchor_of(&self, actor: ActorIndex) -> &Anchor {
        &self.anchors[actor]
    }
}
