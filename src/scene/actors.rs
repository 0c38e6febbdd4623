//! The actors of a scene, and which of them holds which.

use typed_index_collections::{TiSlice, TiVec};

use super::actor::Actor;
use crate::anim::{BoneIndex, index_type};

index_type! {
    /// An actor of one scene.
    ActorIndex
}

impl ActorIndex {
    /// The first actor, which the camera follows and the ground is fitted to.
    pub const MAIN: Self = Self(0);
}

/// A place on an actor that can hold another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(
    not(any(test, feature = "unstable-internals")),
    expect(dead_code, reason = "the window cannot attach an actor yet")
)]
pub enum Socket {
    Bone(BoneIndex),
    /// A motion point of its main clip, by its position among them.
    MotionPoint(usize),
}

/// What an actor is held by.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Holder {
    pub actor: ActorIndex,
    pub socket: Socket,
}

/// The scene has no such actor, or the actor has no such socket.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("there is no such bone or motion point to attach to")]
pub struct NoSuchHolder;

/// Actors on one clock. Each comes after the one that holds it, so they can be posed in order.
#[derive(Clone, Default)]
pub struct Scene {
    actors: TiVec<ActorIndex, Actor>,
    holders: TiVec<ActorIndex, Option<Holder>>,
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
        self.holders.push(None);
        self.actors.push_and_get_key(actor)
    }

    /// Adds an actor that moves with a part of another, such as a weapon in a hand.
    #[cfg_attr(
        not(any(test, feature = "unstable-internals")),
        expect(dead_code, reason = "the window cannot attach an actor yet")
    )]
    pub fn add_held(&mut self, actor: Actor, holder: Holder) -> Result<ActorIndex, NoSuchHolder> {
        let holding = self.actors.get_mut(holder.actor).ok_or(NoSuchHolder)?;
        let has_socket = match holder.socket {
            Socket::Bone(bone) => bone.0 < holding.motion.figure().skeleton.len(),
            Socket::MotionPoint(point) => {
                let bound = holding.motion.bound();
                bound.is_some_and(|bound| point < bound.clip.points.len())
            }
        };
        if !has_socket {
            return Err(NoSuchHolder);
        }
        if let Socket::MotionPoint(_) = holder.socket {
            holding.options.points = true;
        }
        self.holders.push(Some(holder));
        Ok(self.actors.push_and_get_key(actor))
    }

    pub fn actors(&self) -> &TiSlice<ActorIndex, Actor> {
        &self.actors
    }

    pub fn holder_of(&self, actor: ActorIndex) -> Option<Holder> {
        self.holders[actor]
    }
}
