//! Adds, changes and removes the actors that join the main one.

use std::sync::Arc;

use super::previewing;
use crate::analysis::{Company, Suggestion};
use crate::app::state::State;
use crate::app::state::actors::{ActorChange, ModelPicker, ModelPurpose};
use crate::app::state::model_listing::WordSearch;
use crate::app::state::view::Framing;
use crate::app::tasks::TaskKind;
use crate::catalog::{Asset, ClipId};
use crate::families::AssetRef;
use crate::library::Library;
use crate::scene::{ActorId, ActorRequest, AddedActor, Role};

pub fn change(state: &mut State, change: ActorChange) {
    match change {
        ActorChange::Select(id) => state.actors.selected = id,
        ActorChange::ToggleHidden(id) => state.actors.toggle_hidden(id),
        ActorChange::Remove(ActorId::MAIN) => remove_main(state),
        ActorChange::Remove(id) => remove(state, id),
        ActorChange::AddClip(clip, role) => {
            state.actors.add(role).clip = Some(clip);
            previewing::rebuild(state);
        }
        ActorChange::PinOriginal(clip) => {
            new_pin(state, clip).is_original = true;
            previewing::rebuild(state);
        }
        ActorChange::Accept(suggestion) => accept(state, &suggestion),
        ActorChange::HoldAt(id, name) => {
            if let Some(request) = state.actors.request_mut(id)
                && let Role::Held { socket, .. } = &mut request.role
            {
                *socket = Some(name);
                previewing::rebuild(state);
            }
        }
        ActorChange::OpenPicker(purpose) => {
            state.picker = None;
            state.actors.picker = Some(ModelPicker {
                purpose,
                text: String::new(),
                options: None,
            });
            list_models(state);
        }
        ActorChange::SearchPicker(text) => {
            if let Some(picker) = &mut state.actors.picker {
                picker.text = text;
                list_models(state);
            }
        }
        ActorChange::ClosePicker => state.actors.picker = None,
        ActorChange::PickModel(purpose, model) => pick_model(state, purpose, model),
    }
}

/// Keeps a clip in the viewport beside whatever plays, in place of the one that was pinned.
pub fn pin(state: &mut State, clip: ClipId) {
    new_pin(state, clip);
    previewing::rebuild(state);
}

fn new_pin(state: &mut State, clip: ClipId) -> &mut ActorRequest {
    let as_ghost = state.actors.has_ghost();
    unpin(state);
    let request = state.actors.add(Role::Pinned { as_ghost });
    request.clip = Some(clip);
    request
}

pub fn unpin(state: &mut State) {
    if let Some(pin) = state.actors.pin() {
        remove(state, pin.id);
    }
}

pub fn toggle_ghost(state: &mut State) {
    for request in &mut state.actors.added.requests {
        if let Role::Pinned { as_ghost } = &mut request.role {
            *as_ghost ^= true;
        }
    }
    state.view.framing = Framing::Now;
}

fn remove(state: &mut State, id: ActorId) {
    let request = state.actors.added.request(id);
    if request.is_some_and(|request| request.role.holder().is_none()) {
        state.view.framing = Framing::Now;
    }
    state.actors.remove(id);
}

/// Removes the main actor and its props. The clip of the next body becomes the one that plays.
fn remove_main(state: &mut State) {
    let Some(successor) = state.actors.successor().cloned() else {
        return;
    };
    let Some(entry) = successor.entry else {
        return;
    };
    state.actors.remove(ActorId::MAIN);
    for request in &mut state.actors.added.requests {
        if let Role::Held { by, .. } = &mut request.role
            && *by == successor.id
        {
            *by = ActorId::MAIN;
        }
    }
    remove(state, successor.id);
    state.actors.is_main_hidden = false;
    previewing::play(state, entry.id);
}

/// Plays a suggested clip: on the actor that took up the last such suggestion, or on a new one.
fn accept(state: &mut State, suggestion: &Suggestion) {
    let role = match suggestion.company {
        Company::Prop => Role::held_by(ActorId::MAIN),
        Company::Partner => Role::Partner,
    };
    let goes_with = state.viewer.current_clip();
    let is_replaced = |request: &&mut ActorRequest| {
        request.goes_with.is_some() && request.role.holder() == role.holder()
    };
    let actors = &mut state.actors;
    let id = match actors.added.requests.iter_mut().find(is_replaced) {
        Some(request) => request.id,
        None => actors.add(role).id,
    };
    if suggestion.company == Company::Prop {
        // The prop would otherwise keep its model, which the new clip may not suit.
        actors.added.loaded.retain(|actor| actor.id != id);
    }
    if let Some(request) = actors.request_mut(id) {
        request.clip = Some(suggestion.entry.id);
        request.goes_with = goes_with;
        request.is_hidden = false;
    }
    previewing::rebuild(state);
}

fn pick_model(state: &mut State, purpose: ModelPurpose, model: Arc<Asset>) {
    let actors = &mut state.actors;
    actors.picker = None;
    match purpose {
        ModelPurpose::PropOf(holder) => actors.add(Role::held_by(holder)).model = Some(model),
        ModelPurpose::BodyOf(id) => {
            if let Some(request) = actors.request_mut(id) {
                request.model = Some(model);
            }
        }
    }
    previewing::rebuild(state);
}

/// Lists what the open picker offers, in the background.
fn list_models(state: &mut State) {
    let Some(picker) = &state.actors.picker else {
        return;
    };
    let added = &state.actors.added;
    let mut body = None;
    if let ModelPurpose::BodyOf(id) = picker.purpose
        && added
            .request(id)
            .is_some_and(|it| it.role.holder().is_none())
    {
        body = added.get(id).cloned();
    }
    let library = state.library().clone();
    let main_clip = state.viewer.current_clip();
    let search = WordSearch::new(&picker.text);
    let list = move |_: &_| {
        let mut models = match body {
            Some(body) => bodies_for(&library, &body),
            None => {
                library.models_near(main_clip.and_then(|id| library.entry(id)).map(Arc::as_ref))
            }
        };
        models.retain(|model| search.matches_asset(model));
        models
    };
    state
        .tasks
        .replace(TaskKind::Picker, list, |state, models| {
            if let Some(picker) = &mut state.actors.picker {
                picker.options = Some(models);
            }
        });
}

/// Lists the models that the clip of `actor` suits.
fn bodies_for(library: &Library, actor: &AddedActor) -> Vec<Arc<Asset>> {
    let Some(entry) = &actor.entry else {
        return Vec::new();
    };
    let alternatives = library.alternatives(entry, &actor.resolved.bound.clip);
    let files = alternatives.iter().filter_map(AssetRef::asset);
    files.cloned().collect()
}
