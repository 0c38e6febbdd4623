//! The scene that one animation of an export shows.

use std::sync::Arc;

use glam::Vec3;

use super::bake::Baker;
use super::exporter::{Content, Item};
use super::outcome::Outcome;
use super::rest_pose::RestPose;
use super::selection::Subject;
use crate::anim::{Figure, Transform};
use crate::library::ResolvedClip;
use crate::scene::{
    Actor, ActorId, ActorIndex, ActorLoader, CharacterMeshes, Lead, Scene, ScenePose,
};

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
    pub rest_pose: Arc<RestPose>,
    /// Its clip and character, from which `Item::meshes` loads the meshes to export.
    pub resolved: ResolvedClip,
}

/// What tells the skeletons of a file apart. Two actors that have the same figure still need one
/// each. Whoever keeps a key must keep its figure, so that no other gets that address.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SkeletonKey {
    actor: ActorId,
    figure: *const Figure,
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
            rest_pose: item.rest_pose(subject.motion.figure(), &subject.resolved),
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
                    rest_pose: added_rest_pose(item, &scene, index, &resolved),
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
                    rest_pose: added_rest_pose(item, &scene, index, &added.resolved),
                    resolved: added.resolved,
                });
            }
        }
        Ok(Self { scene, actors })
    }

    /// Makes a baker for each of `actors`. They all have the frames of the main one.
    pub fn bakers<'a>(&self, item: &Item<'a>) -> Outcome<Vec<Baker<'a>>> {
        let mut bakers = Vec::new();
        for actor in &self.actors {
            let scene = self.scene.clone();
            let rest_pose = actor.rest_pose.clone();
            bakers.push(Baker::of_actor(scene, actor.index, rest_pose, item.job)?);
        }
        Ok(bakers)
    }

    /// Where each of `actors` stands in a file that has no animation, in the file's lengths.
    pub fn places_at_rest(&self) -> Vec<Transform> {
        let poses = ScenePose::of(&self.scene, 0.0);
        let mut places = Vec::new();
        for actor in &self.actors {
            let lift = Transform::at(self.lift_of_holder(actor.index));
            let place = lift * poses[actor.index].root();
            places.push(actor.rest_pose.convert(place, None, None));
        }
        places
    }

    /// How far a prop rises with the actor that holds it, or that holds its holder.
    fn lift_of_holder(&self, mut held: ActorIndex) -> Vec3 {
        let mut lift = Vec3::ZERO;
        while let Some(holder) = self.scene.holder_of(held) {
            if let Some(actor) = self.actors.iter().find(|actor| actor.index == holder) {
                lift += actor.rest_pose.lift;
            }
            held = holder;
        }
        lift
    }
}

impl ExportedActor {
    pub fn skeleton_key(&self) -> SkeletonKey {
        SkeletonKey {
            actor: self.id,
            figure: Arc::as_ptr(&self.rest_pose.figure),
        }
    }
}

/// The rest pose of an actor other than the main one. A prop does not stand on the floor.
fn added_rest_pose(
    item: &mut Item,
    scene: &Scene,
    actor: ActorIndex,
    resolved: &ResolvedClip,
) -> Arc<RestPose> {
    let figure = &resolved.bound.figure;
    match scene.holder_of(actor) {
        Some(_) => Arc::new(RestPose::new(figure, Vec3::ZERO, item.job.options)),
        None => item.rest_pose(figure, resolved),
    }
}
