//! `--hold` and `--with`, which add props and partners to the main actor.

use super::session::{Failure, Session};
use crate::analysis::{Company, company_of, is_made_for};
use crate::anim::Clip;
use crate::scene::{ActorId, ActorLoader, ActorRequest, AddedActors, Lead, Role};

#[derive(Debug, clap::Args)]
pub struct ActorFlags {
    /// Put a model in the right hand, or at PLACE: left, a connect point, a motion point or a bone
    #[arg(long, value_name = "MODEL[@PLACE]")]
    hold: Vec<String>,
    /// Play another clip too: a partner's where it was authored, or a weapon's in the hand
    #[arg(long, value_name = "CLIP")]
    with: Vec<String>,
}

impl ActorFlags {
    /// Finds the models and clips that the flags name. `main` is the clip that they join.
    pub fn requests(&self, session: &Session, main: &Clip) -> Result<AddedActors, Failure> {
        let library = &session.library;
        let mut requests = Vec::new();
        for wanted in &self.hold {
            requests.push(held_model(session, wanted, next_id(&requests))?);
        }
        for wanted in &self.with {
            let entry = session.find_clip(wanted)?;
            let plays_it = |prop: &&mut ActorRequest| match &prop.model {
                Some(model) => prop.clip.is_none() && is_made_for(library, &entry, model),
                None => false,
            };
            if let Some(prop) = requests.iter_mut().find(plays_it) {
                prop.clip = Some(entry.id);
                continue;
            }
            let role = match company_of(library, &entry, main) {
                Company::Prop => Role::held_by(ActorId::MAIN),
                Company::Partner => Role::Partner,
            };
            requests.push(ActorRequest {
                clip: Some(entry.id),
                ..ActorRequest::new(next_id(&requests), role)
            });
        }
        Ok(AddedActors {
            requests,
            ..AddedActors::default()
        })
    }

    /// Loads the actors that join `main`. It is an error if any of them cannot.
    pub fn load(
        &self,
        session: &mut Session,
        main: Lead,
        wants_meshes: bool,
    ) -> Result<AddedActors, Failure> {
        let wanted = self.requests(session, &main.resolved.bound.clip)?;
        let loader = ActorLoader {
            library: &session.library,
            main,
            wants_meshes,
        };
        let loaded = loader.load(&wanted);
        session.problems.extend(loaded.problems);
        match loaded.failures.into_iter().next() {
            Some(failure) => Err(failure.into()),
            None => Ok(loaded.actors),
        }
    }
}

fn next_id(requests: &[ActorRequest]) -> ActorId {
    ActorId(1 + requests.len() as u32)
}

/// Reads `MODEL[@PLACE]`. A model's path may itself hold an `@`, so the whole is tried first.
fn held_model(session: &Session, wanted: &str, id: ActorId) -> Result<ActorRequest, Failure> {
    let (model, socket) = match (session.find_model(wanted), wanted.rsplit_once('@')) {
        (Err(_), Some((model, place))) => (session.find_model(model)?, Some(place.into())),
        (whole, _) => (whole?, None),
    };
    let by = ActorId::MAIN;
    Ok(ActorRequest {
        model: Some(model),
        ..ActorRequest::new(id, Role::Held { by, socket })
    })
}
