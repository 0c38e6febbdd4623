//! A character with a motion.

use std::collections::HashSet;
use std::sync::Arc;

use super::bounds::Bounds;
use super::meshes::CharacterMeshes;
use super::posed_mesh::PosedMesh;
use super::request::ActorId;
use crate::anim::{Mesh, Motion, Pose, PoseOptions, RootMode, Transform};

/// How far apart two actors stand to be compared, as a share of the first one's size.
const COMPARISON_GAP: f32 = 0.55;

/// One figure of a scene. It is cheap to clone, as its motion and meshes are shared.
#[derive(Clone)]
pub struct Actor {
    pub id: ActorId,
    /// A hidden actor is still posed, so what it holds stays in its place.
    pub is_hidden: bool,
    pub motion: Arc<dyn Motion>,
    /// They must be for the skeleton of the motion's figure.
    pub meshes: Arc<CharacterMeshes>,
    pub options: PoseOptions,
    /// Where its own origin is: in the scene, or relative to its anchor.
    pub placement: Transform,
    /// Whether a looping motion goes round again when the scene outlasts it. Otherwise it holds its
    /// end.
    pub repeats: bool,
    /// The groups that are hidden though they start shown, or the reverse. Each is the position of
    /// a mesh, and of the group in it.
    pub toggled_groups: HashSet<(usize, usize)>,
}

/// A moment on an actor's own clock.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ActorTime {
    pub time: f32,
    /// How many times its motion has already played through.
    pub laps: u32,
}

impl Actor {
    /// An actor that plays in place at the origin.
    pub fn new(motion: Arc<dyn Motion>, meshes: Arc<CharacterMeshes>) -> Self {
        Self {
            id: ActorId::MAIN,
            is_hidden: false,
            motion,
            meshes,
            options: PoseOptions::default(),
            placement: Transform::IDENTITY,
            repeats: false,
            toggled_groups: HashSet::new(),
        }
    }

    /// This actor, set up to be compared with `main` in the same place.
    ///
    /// Each of the main actor's laps starts the two level, or they would drift out of sight of each
    /// other.
    pub fn level_with(&self, main: &Self) -> Self {
        let mut actor = Self::new(self.motion.clone(), self.meshes.clone());
        actor.options.root = main.options.root;
        actor.repeats = true;
        if main.options.root == RootMode::Origin {
            actor.placement = main.options.root_at(&*main.motion, 0.0);
        }
        actor
    }

    /// This actor, set up to be compared with `main` side by side.
    ///
    /// Paired clips were authored to meet, so where both play as authored they are not moved apart.
    pub fn beside(&self, main: &Self, wants_models: bool) -> Self {
        let mut actor = self.level_with(main);
        if main.options.root != RootMode::Authored {
            let size = main
                .bounds_at_start(Transform::IDENTITY, wants_models)
                .size();
            actor.placement.translation.x -= COMPARISON_GAP * size;
        }
        actor
    }

    /// Whether it is drawn when the scene is at `scene_time`.
    pub fn is_shown_at(&self, scene_time: f32) -> bool {
        !self.is_hidden && self.motion.is_present(scene_time)
    }

    /// Where its motion has got to when the scene is at `scene_time`.
    pub fn time_at(&self, scene_time: f32) -> ActorTime {
        let timing = self.motion.timing();
        if self.repeats && timing.loops && !timing.is_pose() && scene_time > timing.duration {
            return ActorTime {
                time: scene_time % timing.duration,
                laps: (scene_time / timing.duration) as u32,
            };
        }
        ActorTime {
            time: scene_time,
            laps: 0,
        }
    }

    /// The meshes that are drawn of it in `pose`, with its origin at `origin`.
    ///
    /// Unless it `wants_models`, the stand-in takes their place. A mesh whose pose has overflowed
    /// is left out.
    pub fn posed_meshes(
        &self,
        pose: &Pose,
        origin: Transform,
        wants_models: bool,
    ) -> Vec<PosedMesh> {
        let mut posed = Vec::new();
        if self.meshes.shows_models(wants_models) {
            for (position, mesh) in self.meshes.meshes.iter().enumerate() {
                let mut model = posed_mesh(mesh, pose, origin);
                for (group, is_shown) in model.shown_groups.iter_mut().enumerate() {
                    *is_shown ^= self.toggled_groups.contains(&(position, group));
                }
                posed.push(model);
            }
        }
        if self.meshes.shows_stand_in(wants_models) {
            posed.push(PosedMesh {
                is_stand_in: true,
                ..posed_mesh(&self.meshes.stand_in, pose, origin)
            });
        }
        posed.retain(|posed| !posed.mesh.surfaces.is_empty() && posed.is_finite());
        posed
    }

    /// The box round its first frame, played in place at `origin`.
    pub fn bounds_at_start(&self, origin: Transform, wants_models: bool) -> Bounds {
        let pose = Pose::of(&*self.motion, 0.0, &PoseOptions::default());
        self.posed_meshes(&pose, origin, wants_models)
            .iter()
            .filter_map(PosedMesh::bounds)
            .reduce(Bounds::union)
            .unwrap_or(Bounds::HUMAN)
    }
}

fn posed_mesh(mesh: &Arc<Mesh>, pose: &Pose, origin: Transform) -> PosedMesh {
    let joints = mesh.joints.iter();
    PosedMesh {
        mesh: mesh.clone(),
        is_stand_in: false,
        root: origin * pose.root,
        skin_matrices: joints.map(|joint| joint.skin_matrix(&pose.bones)).collect(),
        shown_groups: mesh.groups.iter().map(|group| !group.hidden).collect(),
    }
}
