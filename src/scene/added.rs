//! The actors that join the main one, and how they are put into a scene with it.

use std::sync::Arc;

use super::actor::Actor;
use super::actors::{ActorIndex, Scene};
use super::meshes::CharacterMeshes;
use super::request::{ActorId, ActorRequest, Role};
use super::sequence_actors::SequenceActors;
use crate::anim::Socket;
use crate::catalog::{AssetId, ClipEntry};
use crate::library::ResolvedClip;

/// What was found for an [`ActorRequest`].
#[derive(Debug, Clone)]
pub struct AddedActor {
    pub id: ActorId,
    /// The name of its clip, or else of its model.
    pub name: String,
    pub entry: Option<Arc<ClipEntry>>,
    /// The model that was asked for, if one was.
    pub chosen_model: Option<AssetId>,
    pub resolved: ResolvedClip,
    pub meshes: Arc<CharacterMeshes>,
    /// Where it is held, if it is a prop.
    pub socket: Socket,
    /// All the places where its holder could hold it.
    pub sockets: Arc<[Socket]>,
}

/// The actors that are wanted besides the main one, and those of them that have been loaded.
#[derive(Debug, Clone, Default)]
pub struct AddedActors {
    /// A prop comes after the actor that holds it.
    pub requests: Vec<ActorRequest>,
    pub loaded: Vec<AddedActor>,
    /// The characters of the sequence that the main actor plays, if it plays one.
    pub characters: SequenceActors,
}

impl AddedActors {
    pub fn request(&self, id: ActorId) -> Option<&ActorRequest> {
        self.requests.iter().find(|request| request.id == id)
    }

    pub fn get(&self, id: ActorId) -> Option<&AddedActor> {
        self.loaded.iter().find(|actor| actor.id == id)
    }

    /// Whether the main actor has any company, hidden or not.
    pub fn has_any(&self) -> bool {
        !self.requests.is_empty() || !self.characters.others().is_empty()
    }

    /// How many of the requests and other characters are not hidden.
    pub fn shown_count(&self) -> usize {
        let requests = self.requests.iter().filter(|each| !each.is_hidden);
        let characters = self
            .characters
            .others()
            .iter()
            .filter(|each| !each.is_hidden);
        requests.count() + characters.count()
    }

    /// Makes the scene of `main` and of all that have been loaded.
    ///
    /// `wants_models` says how the main actor is drawn, which decides how far off a pinned one is.
    pub fn scene_with(&self, main: Actor, wants_models: bool) -> Scene {
        let mut scene = self.characters.scene_with(main);
        for request in &self.requests {
            if let Some(added) = self.get(request.id) {
                add_to(&mut scene, request, added, wants_models);
            }
        }
        scene
    }
}

fn add_to(scene: &mut Scene, request: &ActorRequest, added: &AddedActor, wants_models: bool) {
    let main = &scene.actors()[ActorIndex::MAIN];
    let mut actor = Actor::new(added.resolved.bound.clone(), added.meshes.clone());
    match request.role {
        Role::Pinned { as_ghost: true } => actor = actor.level_with(main),
        Role::Pinned { as_ghost: false } => actor = actor.beside(main, wants_models),
        Role::Held { .. } => actor.repeats = true,
        Role::Partner => {}
    }
    actor.id = request.id;
    actor.is_hidden = request.is_hidden;
    actor.options.points = main.options.points;
    match request.role {
        Role::Pinned { .. } => {
            scene.add(actor);
        }
        Role::Partner => {
            scene.add_partner(actor);
        }
        Role::Held { by, .. } => {
            // A prop that has nothing to hold it is left out.
            if let Some(holder) = scene.index_of(by) {
                scene.add_held(actor, holder, &added.socket).ok();
            }
        }
    }
}
