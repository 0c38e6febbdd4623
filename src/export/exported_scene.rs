//! The scene that one animation of an export shows.

use std::sync::Arc;

use super::bake::Baker;
use super::exporter::{Content, Item};
use super::outcome::Outcome;
use super::selection::Subject;
use crate::anim::Figure;
use crate::library::ResolvedClip;
use crate::scene::{Actor, ActorId, ActorIndex, ActorLoader, CharacterMeshes, Lead, Scene};

/// A scene, with what a format needs to write each of its actors.
pub struct ExportedScene {
    pub scene: Scene,
    /// The main actor, then the others that are not hidden.
    pub actors: Vec<ExportedActor>,
}

/// One actor of an [`ExportedScene`].
pub struct ExportedActor {
    pub id: ActorId,
    pub index: ActorIndex,
    pub name: String,
    pub figure: Arc<Figure>,
    /// Its clip and character, from which `Item::meshes` loads the meshes to export.
    pub resolved: ResolvedClip,
}

impl ExportedScene {
    /// Puts `subject`, which is that of `item`, together with the job's added actors.
    pub fn of(item: &mut Item, subject: &Subject) -> Outcome<Self> {
        let job = item.job;
        let entry = match item.content {
            Content::Clip(entry) => Some(entry),
            Content::Motion(_) | Content::AtRest(_) => None,
        };
        let loader = ActorLoader {
            library: job.library,
            main: Lead {
                entry,
                resolved: &subject.resolved,
            },
            wants_meshes: false,
        };
        let loaded = loader.load(job.added);
        if let Some(failure) = loaded.failures.into_iter().next() {
            return Err(failure.into());
        }
        item.warnings.extend(loaded.problems);

        let mut main = Actor::new(subject.motion.clone(), CharacterMeshes::none());
        main.options = job.options.pose_options();
        if job.added.requests.iter().any(|each| each.role.is_pinned()) {
            // A pinned actor stands off by the size of the main one's meshes.
            main.meshes = Arc::new(CharacterMeshes::load(job.library, &subject.resolved).0);
        }
        let scene = loaded.actors.scene_with(main, job.options.mesh);

        let mut actors = vec![ExportedActor {
            id: ActorId::MAIN,
            index: ActorIndex::MAIN,
            name: subject.name.clone(),
            figure: subject.motion.figure().clone(),
            resolved: subject.resolved.clone(),
        }];
        for character in loaded.actors.characters.others() {
            if let Some(index) = scene.index_of(character.id)
                && !character.is_hidden
            {
                let resolved = character.motion.lead.clone();
                actors.push(ExportedActor {
                    id: character.id,
                    index,
                    name: character.name().into(),
                    figure: resolved.bound.figure.clone(),
                    resolved,
                });
            }
        }
        for added in loaded.actors.loaded {
            if let Some(index) = scene.index_of(added.id)
                && !scene.actors()[index].is_hidden
            {
                actors.push(ExportedActor {
                    id: added.id,
                    index,
                    name: added.name,
                    figure: added.resolved.bound.figure.clone(),
                    resolved: added.resolved,
                });
            }
        }
        Ok(Self { scene, actors })
    }

    /// Makes a baker for each of `actors`. They all have the frames of the main one.
    pub fn bakers<'a>(&self, item: &Item<'a>) -> Outcome<Vec<Baker<'a>>> {
        let actors = self.actors.iter();
        actors
            .map(|actor| Baker::of_actor(self.scene.clone(), actor.index, item.job))
            .collect()
    }
}
