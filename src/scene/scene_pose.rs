//! A scene at one time.

use std::ops::Index;

use typed_index_collections::TiVec;

use super::actors::{ActorIndex, Anchor, Scene};
use crate::anim::{Pose, PoseOptions, Transform};

/// One actor at one time.
#[derive(Debug, Clone, Default)]
pub struct ActorPose {
    pub pose: Pose,
    /// Where the actor's own origin is in the scene. The pose's root is relative to this.
    pub origin: Transform,
    /// The time on the actor's own clock.
    pub time: f32,
    /// The actor's options, with the laps that it has repeated added in.
    options: PoseOptions,
}

/// The pose of every actor of a scene. Reusing one allocates nothing.
#[derive(Debug, Clone, Default)]
pub struct ScenePose(TiVec<ActorIndex, ActorPose>);

impl ActorPose {
    /// Where the actor's root is in the scene.
    pub fn root(&self) -> Transform {
        self.origin * self.pose.root
    }
}

impl ScenePose {
    /// Poses `scene` in new buffers. For many frames, keep one and call [`Self::solve`].
    pub fn of(scene: &Scene, time: f32) -> Self {
        let mut pose = Self::default();
        pose.solve(scene, time);
        pose
    }

    pub fn solve(&mut self, scene: &Scene, time: f32) {
        self.0.resize_with(scene.actors().len(), ActorPose::default);
        for (index, actor) in scene.actors().iter_enumerated() {
            let origin = self.place_anchor(scene, scene.anchor_of(index)) * actor.placement;
            let own_time = actor.time_at(time);
            let posed = &mut self.0[index];
            posed.origin = origin;
            posed.time = own_time.time;
            posed.options.copy_from(&actor.options);
            posed.options.laps = actor.options.laps.saturating_add(own_time.laps);
            posed.pose.solve(&*actor.motion, posed.time, &posed.options);
        }
    }

    /// Where an anchor is in the scene. The actor that it is on has already been posed.
    fn place_anchor(&self, scene: &Scene, anchor: &Anchor) -> Transform {
        match anchor {
            Anchor::Scene => Transform::IDENTITY,
            Anchor::Socket { holder, socket } => {
                let motion = &*scene.actors()[*holder].motion;
                let posed = &self.0[*holder];
                posed.root()
                    * posed
                        .pose
                        .socket(motion, posed.time, &posed.options, socket)
            }
            Anchor::MainClipSpace => {
                let posed = &self.0[ActorIndex::MAIN];
                let mut authored = scene.actors()[ActorIndex::MAIN].motion.root_at(posed.time);
                if posed.options.mirror {
                    authored = authored.mirrored();
                }
                posed.root() * authored.inverse()
            }
        }
    }
}

impl Index<ActorIndex> for ScenePose {
    type Output = ActorPose;

    fn index(&self, actor: ActorIndex) -> &ActorPose {
        &self.0[actor]
    }
}
