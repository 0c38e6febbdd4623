//! The actors in the viewport: which are wanted, which is selected, and which could be added.

use std::sync::Arc;

use crate::analysis::Suggestion;
use crate::catalog::{Asset, ClipId};
use crate::scene::{ActorId, ActorRequest, AddedActor, AddedActors, Role, SequenceActors};

/// What the user can do to the actors.
#[derive(Debug, Clone)]
pub enum ActorChange {
    Select(ActorId),
    ToggleHidden(ActorId),
    Remove(ActorId),
    /// Adds a clip that keeps playing whichever the main one is.
    AddClip(ClipId, Role),
    /// Pins a clip as its file holds it, without the edits that are in memory.
    PinOriginal(ClipId),
    /// Adds a suggested clip, in place of the one that was taken up before.
    Accept(Suggestion),
    /// Moves a prop to the socket of this name.
    HoldAt(ActorId, String),
    OpenPicker(ModelPurpose),
    SearchPicker(String),
    ClosePicker,
    PickModel(ModelPurpose, Arc<Asset>),
}

/// What a model is being picked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ModelPurpose {
    /// It is to be a new prop of this actor.
    PropOf(ActorId),
    /// This actor is to be shown with it.
    BodyOf(ActorId),
}

/// The list of models for an actor, while it is open.
#[derive(Debug)]
pub struct ModelPicker {
    pub purpose: ModelPurpose,
    /// The text of the search field.
    pub text: String,
    /// What matches the search, once that has been listed in the background.
    pub options: Option<Vec<Arc<Asset>>>,
}

/// All that the window knows of its actors, apart from the main one's preview.
#[derive(Debug, Default)]
pub struct Actors {
    pub added: AddedActors,
    pub selected: ActorId,
    pub is_main_hidden: bool,
    /// The clips that may go with the one that plays.
    pub suggestions: Vec<Suggestion>,
    pub picker: Option<ModelPicker>,
    last_id: ActorId,
}

impl Actors {
    /// Adds a request, which the caller is to give a clip or a model.
    pub fn add(&mut self, role: Role) -> &mut ActorRequest {
        self.last_id.0 += 1;
        let requests = &mut self.added.requests;
        let position = requests.len();
        requests.push(ActorRequest::new(self.last_id, role));
        &mut requests[position]
    }

    pub fn request_mut(&mut self, id: ActorId) -> Option<&mut ActorRequest> {
        let mut requests = self.added.requests.iter_mut();
        requests.find(|request| request.id == id)
    }

    /// Removes an actor, with all that it holds.
    pub fn remove(&mut self, id: ActorId) {
        let mut removed = vec![id];
        for request in &self.added.requests {
            if request
                .role
                .holder()
                .is_some_and(|by| removed.contains(&by))
            {
                removed.push(request.id);
            }
        }
        let added = &mut self.added;
        added.requests.retain(|each| !removed.contains(&each.id));
        added.loaded.retain(|each| !removed.contains(&each.id));
        if removed.contains(&self.selected) {
            self.selected = ActorId::MAIN;
        }
        // The list goes with its last added actor, and with it the switch that shows the main one.
        self.is_main_hidden &= added.has_any();
        self.picker = None;
    }

    /// Takes in the characters of what is shown now. Those that were there before stay as hidden
    /// or shown as they were.
    pub fn set_characters(&mut self, mut characters: SequenceActors) {
        characters.keep_hidden_as(&self.added.characters);
        let old = std::mem::replace(&mut self.added.characters, characters);
        if old.get(self.selected).is_some() && self.added.characters.get(self.selected).is_none() {
            self.selected = ActorId::MAIN;
        }
        self.is_main_hidden &= self.added.has_any();
    }

    pub fn remove_all(&mut self) {
        *self = Self {
            last_id: self.last_id,
            ..Self::default()
        };
    }

    /// The added actors, each tied to the clip that it plays now.
    pub fn as_they_play(&self) -> AddedActors {
        let mut added = self.added.clone();
        added.requests.retain_mut(|request| {
            let Some(actor) = self.added.get(request.id) else {
                return false;
            };
            request.clip = actor.entry.as_ref().map(|entry| entry.id);
            request.goes_with = None;
            true
        });
        added
    }

    pub fn is_hidden(&self, id: ActorId) -> bool {
        if id == ActorId::MAIN {
            self.is_main_hidden
        } else if let Some(request) = self.added.request(id) {
            request.is_hidden
        } else {
            self.added
                .characters
                .get(id)
                .is_some_and(|character| character.is_hidden)
        }
    }

    pub fn toggle_hidden(&mut self, id: ActorId) {
        if id == ActorId::MAIN {
            self.is_main_hidden ^= true;
        } else if let Some(request) = self.request_mut(id) {
            request.is_hidden ^= true;
        } else if let Some(character) = self.added.characters.get_mut(id) {
            character.is_hidden ^= true;
        }
    }

    /// The request of the clip that is pinned for comparison. There is at most one.
    pub fn pin(&self) -> Option<&ActorRequest> {
        let mut requests = self.added.requests.iter();
        requests.find(|request| request.role.is_pinned())
    }

    pub fn pinned_clip(&self) -> Option<ClipId> {
        self.pin()?.clip
    }

    /// The pinned clip, once it has been loaded.
    pub fn pinned(&self) -> Option<&AddedActor> {
        self.added.get(self.pin()?.id)
    }

    pub fn has_ghost(&self) -> bool {
        let ghost = Role::Pinned { as_ghost: true };
        self.pin().is_some_and(|pin| pin.role == ghost)
    }

    /// The actor that would take the main one's place: the first other body that has a clip.
    pub fn successor(&self) -> Option<&AddedActor> {
        let requests = self.added.requests.iter();
        let mut bodies = requests.filter(|request| request.role.holder().is_none());
        bodies.find_map(|request| self.added.get(request.id))
    }

    /// Whether some added actor plays `clip`.
    pub fn plays(&self, clip: ClipId) -> bool {
        let mut entries = self.added.loaded.iter().flat_map(|actor| &actor.entry);
        entries.any(|entry| entry.id == clip)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_actor_is_removed_with_what_it_holds() {
        let mut actors = Actors::default();
        let partner = actors.add(Role::Partner).id;
        let rifle = actors.add(Role::held_by(partner)).id;
        actors.selected = actors.add(Role::held_by(rifle)).id;
        let knife = actors.add(Role::held_by(ActorId::MAIN)).id;
        actors.toggle_hidden(ActorId::MAIN);

        actors.remove(partner);
        let left: Vec<_> = actors.added.requests.iter().map(|each| each.id).collect();
        assert_eq!(left, [knife]);
        assert_eq!(actors.selected, ActorId::MAIN);
        assert!(actors.is_hidden(ActorId::MAIN));
        actors.remove(knife);
        assert!(!actors.is_hidden(ActorId::MAIN));
    }
}
