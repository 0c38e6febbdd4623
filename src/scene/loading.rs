//! Finds the clip, the model and the socket of each actor that joins the main one.

use std::sync::Arc;

use super::added::{AddedActor, AddedActors};
use super::meshes::CharacterMeshes;
use super::request::{ActorId, ActorRequest, Role};
use crate::analysis::{Company, borrow_point, clip_of_prop, suggest};
use crate::anim::Socket;
use crate::catalog::{Asset, ClipEntry};
use crate::library::{Library, ResolvedClip};
use crate::problem::Problem;

/// So many names of sockets are quoted to a user who gave a wrong one.
const MOST_SOCKETS_QUOTED: usize = 8;

/// An actor that others join.
#[derive(Clone, Copy)]
pub struct Lead<'a> {
    /// Its clip, unless it is a sequence or a model at rest.
    pub entry: Option<&'a ClipEntry>,
    pub resolved: &'a ResolvedClip,
}

/// Loads the actors that are wanted with one main actor.
pub struct ActorLoader<'a> {
    pub library: &'a Library,
    pub main: Lead<'a>,
    /// Whether the actors are to be drawn. If not, they get no meshes.
    pub wants_meshes: bool,
}

/// The outcome of loading. An actor that failed is left out, and the others are whole.
#[derive(Default)]
pub struct LoadedActors {
    pub actors: AddedActors,
    /// Why actors were left out.
    pub failures: Vec<Problem>,
    /// What else the user should know.
    pub problems: Vec<Problem>,
}

impl ActorLoader<'_> {
    /// Loads the requests of `wanted`. What that has loaded before is used again where it can be.
    pub fn load(&self, wanted: &AddedActors) -> LoadedActors {
        let mut outcome = LoadedActors::default();
        outcome.actors.requests = wanted.requests.clone();
        outcome.actors.characters = wanted.characters.clone();
        for request in &wanted.requests {
            let before = wanted.get(request.id);
            match self.load_one(request, before, &outcome.actors, &mut outcome.problems) {
                Ok(actor) => outcome.actors.loaded.extend(actor),
                Err(failure) => outcome.failures.push(failure),
            }
        }
        outcome
    }

    /// Returns `None` if there is nothing for the actor to play, or nothing to hold it.
    fn load_one(
        &self,
        request: &ActorRequest,
        before: Option<&AddedActor>,
        earlier: &AddedActors,
        problems: &mut Vec<Problem>,
    ) -> Result<Option<AddedActor>, Problem> {
        if let Some(before) = before
            && stays_as_it_is(request, before)
        {
            return Ok(Some(before.clone()));
        }
        let Some(lead) = self.lead_of(request, earlier) else {
            return Ok(None);
        };
        let model = self.model_of(request, before);
        let entry = self.entry_of(request, lead, model.as_ref());
        let (name, resolved) = match (&entry, &model) {
            (Some(entry), _) => {
                let resolved = self.library.resolve_on(entry, model.as_ref())?;
                let mut name = self.library.name(entry).into_owned();
                if request.is_original {
                    name += " (original)";
                }
                (name, resolved)
            }
            (None, Some(model)) if request.role.holder().is_some() => {
                let resolved = self.library.on_bare_model(Arc::default(), model);
                (model.source.stem().to_owned(), resolved)
            }
            (None, _) => return Ok(None),
        };
        for message in resolved.need.iter().chain(resolved.warnings()) {
            problems.push(Problem::warning(&name, message));
        }
        let mut actor = AddedActor {
            id: request.id,
            name,
            entry,
            chosen_model: request.model.as_ref().map(|model| model.id),
            meshes: self.meshes_for(&resolved, before, problems),
            resolved,
            socket: Socket::default(),
            sockets: Arc::default(),
        };
        if let Role::Held { socket, .. } = &request.role {
            let sockets = self.library.sockets(lead.resolved, problems);
            actor.socket = choose_socket(&sockets, socket.as_deref(), before, lead)
                .map_err(|message| Problem::error(&actor.name, message))?;
            actor.socket.borrowed = lead.entry.and_then(|entry| {
                borrow_point(self.library, entry, &lead.resolved.bound, &actor.socket)
            });
            actor.sockets = sockets.into();
        }
        Ok(Some(actor))
    }

    /// The actor that holds the requested one, or else the main actor.
    fn lead_of<'b>(&'b self, request: &ActorRequest, earlier: &'b AddedActors) -> Option<Lead<'b>> {
        match request.role.holder() {
            None | Some(ActorId::MAIN) => Some(self.main),
            Some(id) => earlier.get(id).map(|holder| Lead {
                entry: holder.entry.as_deref(),
                resolved: &holder.resolved,
            }),
        }
    }

    /// The model that was asked for, as its file is now. A prop keeps the model that its suggested
    /// clip brought, so that it stays in the hand when that clip no longer applies.
    fn model_of(&self, request: &ActorRequest, before: Option<&AddedActor>) -> Option<Arc<Asset>> {
        let mut model = request.model.as_ref();
        if model.is_none() && request.role.holder().is_some() {
            model = before?.resolved.character.models.first();
        }
        let model = model?;
        Some(self.library.asset(model.id).unwrap_or(model).clone())
    }

    fn entry_of(
        &self,
        request: &ActorRequest,
        lead: Lead,
        model: Option<&Arc<Asset>>,
    ) -> Option<Arc<ClipEntry>> {
        let lead_clip = lead.entry.map(|entry| entry.id);
        if let Some(clip) = request.clip
            && (request.goes_with.is_none() || request.goes_with == lead_clip)
        {
            if request.is_original {
                return self.library.original_entry(clip).cloned();
            }
            return self.library.entry(clip).cloned();
        }
        match request.role {
            Role::Held { .. } => clip_of_prop(self.library, lead.entry?, model?).cloned(),
            Role::Partner => {
                let mut suggestions = suggest(self.library, lead.entry?, lead.resolved).into_iter();
                // A guess without names is too often wrong to be played unasked.
                let best =
                    suggestions.find(|each| each.company == Company::Partner && each.is_by_name)?;
                Some(best.entry)
            }
            Role::Pinned { .. } => None,
        }
    }

    fn meshes_for(
        &self,
        resolved: &ResolvedClip,
        before: Option<&AddedActor>,
        problems: &mut Vec<Problem>,
    ) -> Arc<CharacterMeshes> {
        if !self.wants_meshes {
            return CharacterMeshes::none();
        }
        let earlier = before.map(|actor| (&actor.resolved, &actor.meshes));
        CharacterMeshes::reuse_or_load(self.library, resolved, earlier, problems)
    }
}

/// A pinned clip stays as it was pinned, so that it can be compared with a later version of its
/// file, or with itself on another body.
fn stays_as_it_is(request: &ActorRequest, before: &AddedActor) -> bool {
    request.role.is_pinned()
        && request.clip == before.entry.as_ref().map(|entry| entry.id)
        && request.model.as_ref().map(|model| model.id) == before.chosen_model
}

/// Finds the socket that is `wanted`. A prop that was held before is never dropped: it keeps a
/// socket that this clip does not list, or else goes to the likeliest.
fn choose_socket(
    sockets: &[Socket],
    wanted: Option<&str>,
    before: Option<&AddedActor>,
    holder: Lead,
) -> Result<Socket, String> {
    let likeliest = sockets.first().cloned().unwrap_or_default();
    let Some(wanted) = wanted else {
        return Ok(likeliest);
    };
    let has_name = |socket: &&Socket| socket.name.eq_ignore_ascii_case(wanted);
    let has_first_word = |socket: &&Socket| {
        let words = socket.name.split_once(' ');
        words.is_some_and(|(first, _)| first.eq_ignore_ascii_case(wanted))
    };
    let by_name = sockets.iter().find(has_name);
    if let Some(socket) = by_name.or_else(|| sockets.iter().find(has_first_word)) {
        return Ok(socket.clone());
    }
    let skeleton = &holder.resolved.character.figure.skeleton;
    match before {
        Some(before) if before.socket.bind(skeleton).is_some() => Ok(before.socket.clone()),
        Some(_) => Ok(likeliest),
        None => {
            let quoted = sockets.iter().take(MOST_SOCKETS_QUOTED);
            let names: Vec<&str> = quoted.map(|socket| socket.name.as_str()).collect();
            Err(format!(
                "there is no place {wanted} to hold it. Give a hand, a connect point, a motion \
                 point or a bone, such as: {}",
                names.join(", ")
            ))
        }
    }
}
