//! Works out everything that one picture shows, without touching the GPU.

use std::collections::HashSet;
use std::sync::Arc;

use glam::{Affine2, Mat4, Quat, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::marks::Marks;
use super::palette::with_alpha;
use super::{Bounds, CharacterMeshes, Palette};
use crate::anim::{Mesh, Motion, Pose, PoseOptions, RootMode, Transform};

/// Bounds come from about this many vertices of each mesh.
const SAMPLED_VERTICES: usize = 300;
const ONION_STEPS: [f32; 4] = [-2.0, -1.0, 1.0, 2.0];
const ONION_SECONDS: f32 = 0.1;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Look {
    pub mesh: bool,
    pub bones: bool,
    pub ik: bool,
    /// The root's path, and foot contacts.
    pub path: bool,
    pub points: bool,
    pub onion: bool,
    pub trail: bool,
    #[serde(skip)]
    pub z_up: bool,
}

#[derive(Clone)]
pub struct Actor {
    pub motion: Arc<dyn Motion>,
    pub meshes: Arc<CharacterMeshes>,
}

/// A second performer on the same clock.
#[derive(Clone, Copy)]
pub struct Companion<'a> {
    pub actor: &'a Actor,
    /// In the same place and see-through, and not beside the first.
    pub is_ghost: bool,
}

/// What to take a picture of.
#[derive(Clone, Copy)]
pub struct Shot<'a> {
    pub actor: &'a Actor,
    pub time: f32,
    pub options: &'a PoseOptions,
    pub look: Look,
    pub palette: Palette,
    pub chain: Option<usize>,
    /// The bone that leaves a trail.
    pub bone: Option<usize>,
    /// Mesh groups that are not shown as they are by default: the mesh, and the group in it.
    pub toggled_groups: Option<&'a HashSet<(usize, usize)>>,
    pub companion: Option<Companion<'a>>,
}

/// A mesh in a pose.
#[derive(Debug, Clone)]
pub struct MeshInstance {
    pub mesh: Arc<Mesh>,
    /// For each joint: its skin matrix in world space, and a colour to mix in.
    pub joints: Vec<(Mat4, Vec4)>,
    pub shown: Vec<bool>,
    pub uv: [Affine2; 2],
    /// One see-through colour for all of it.
    pub ghost: Option<Vec4>,
}

#[derive(Debug, Clone)]
pub struct DrawList {
    pub instances: Vec<MeshInstance>,
    /// Hidden by the figure.
    pub ground_marks: Marks,
    /// Drawn over it.
    pub top_marks: Marks,
    pub labels: Vec<(Vec3, String)>,
    /// Where each bone and the root are.
    pub bones: Vec<Vec3>,
    pub root: Vec3,
    pub bounds: Bounds,
    pub floor: f32,
    /// How big the figure is at the start, which sets the size of the grid and the guides.
    pub scale: f32,
    pub palette: Palette,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            mesh: true,
            bones: false,
            ik: false,
            path: true,
            points: false,
            onion: false,
            trail: false,
            z_up: false,
        }
    }
}

impl Look {
    /// Takes what is shown to world space, where y is up.
    pub(super) fn upright(self) -> Transform {
        Transform::new(
            if self.z_up {
                Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2)
            } else {
                Quat::IDENTITY
            },
            glam::Vec3A::ZERO,
        )
    }
}

impl MeshInstance {
    fn bounds(&self) -> Option<Bounds> {
        self.bounds_of(|_| true)
    }

    /// Of the surfaces whose texture the clip moves.
    fn animated_bounds(&self) -> Option<Bounds> {
        self.bounds_of(|material| {
            self.mesh
                .materials
                .get(material)
                .is_some_and(|material| material.animated)
        })
    }

    fn bounds_of(&self, takes_material: impl Fn(usize) -> bool) -> Option<Bounds> {
        let matrices: Vec<Mat4> = self.joints.iter().map(|joint| joint.0).collect();
        let surfaces = self
            .mesh
            .surfaces
            .iter()
            .zip(&self.shown)
            .filter(|(surface, shown)| **shown && takes_material(surface.material))
            .map(|(surface, _)| &surface.indices);
        let step = surfaces.clone().map(Vec::len).sum::<usize>() / SAMPLED_VERTICES + 1;
        let vertices = surfaces
            .flat_map(|indices| indices.iter().step_by(step))
            .filter_map(|index| self.mesh.vertices.get(*index as usize));
        Bounds::of(vertices.map(|vertex| Mesh::skinned(vertex, &matrices)))
    }
}

impl DrawList {
    pub fn empty(palette: Palette) -> Self {
        let (marks, bounds) = (Marks::default(), Bounds::HUMAN);
        Self {
            instances: Vec::new(),
            ground_marks: marks.clone(),
            top_marks: marks,
            labels: Vec::new(),
            bones: Vec::new(),
            root: Vec3::ZERO,
            bounds,
            floor: 0.0,
            scale: bounds.size(),
            palette,
        }
    }
}

impl<'a> Shot<'a> {
    pub fn new(
        actor: &'a Actor,
        time: f32,
        options: &'a PoseOptions,
        look: Look,
        palette: Palette,
    ) -> Self {
        Self {
            actor,
            time,
            options,
            look,
            palette,
            chain: None,
            bone: None,
            toggled_groups: None,
            companion: None,
        }
    }

    pub(super) fn pose_at(&self, time: f32) -> Pose {
        Pose::of(&*self.actor.motion, time, self.options)
    }

    pub fn draw_list(&self) -> DrawList {
        let mut draw_list = DrawList::empty(self.palette);
        let (pose, upright) = (self.pose_at(self.time), self.look.upright());
        draw_list.root = upright.point(pose.root.translation).into();
        draw_list.bones = (0..pose.bones.len())
            .map(|bone| upright.point(pose.shown(bone).translation).into())
            .collect();
        draw_list.instances = self.instances(&pose, upright, None);
        let start = self.bounds_at_start();
        draw_list.scale = start.size();
        // Rig-driven clips stand on y = 0. Anything else is put on the ground by its lowest point.
        draw_list.floor = if self.actor.motion.figure().rig.is_some() {
            0.0
        } else {
            start.min.y.min(0.0)
        };
        if let Some(companion) = self.companion {
            draw_list
                .instances
                .extend(self.companion_props(companion, upright, draw_list.scale));
        }
        draw_list.bounds = draw_list
            .instances
            .iter()
            .filter_map(MeshInstance::bounds)
            .reduce(Bounds::union)
            .unwrap_or(Bounds::HUMAN.shifted(draw_list.root));
        let duration = self.actor.motion.timing().duration;
        for step in ONION_STEPS.into_iter().filter(|step| {
            self.look.onion && (0.0..=duration).contains(&(self.time + step * ONION_SECONDS))
        }) {
            let colour = with_alpha(
                if step < 0.0 {
                    self.palette.companion
                } else {
                    self.palette.accent
                },
                0.26 / step.abs(),
            );
            draw_list.instances.extend(self.instances(
                &self.pose_at(self.time + step * ONION_SECONDS),
                upright,
                Some(colour),
            ));
        }
        self.draw_guides(&pose, &mut draw_list);
        draw_list
    }

    fn bounds_at_start(&self) -> Bounds {
        let pose = Pose::of(&*self.actor.motion, 0.0, &PoseOptions::default());
        self.instances(&pose, self.look.upright(), None)
            .iter()
            .filter_map(MeshInstance::bounds)
            .reduce(Bounds::union)
            .unwrap_or(Bounds::HUMAN)
    }

    /// What the camera should take in: the figure; or, of a clip that moves only a small part such as a face, that part.
    pub fn interest(&self, draw_list: &DrawList) -> Bounds {
        if let Some(surfaces) = draw_list
            .instances
            .iter()
            .filter_map(MeshInstance::animated_bounds)
            .reduce(Bounds::union)
        {
            return surfaces;
        }
        let bound = self
            .actor
            .motion
            .bound()
            .filter(|bound| bound.figure.rig.is_none() && bound.figure.skeleton.len() > 40);
        let moved = bound.and_then(|bound| {
            Bounds::of(
                bound
                    .driven_bones()
                    .filter_map(|bone| draw_list.bones.get(bone).copied()),
            )
        });
        let is_small_part =
            |part: &Bounds| (0.02..0.3).contains(&(part.size() / draw_list.bounds.size()));
        moved
            .filter(is_small_part)
            .map_or(draw_list.bounds, |part| Bounds {
                min: part.min - part.size() * 0.25,
                max: part.max + part.size() * 0.25,
            })
    }

    /// Each lap starts the two level, or they would drift out of each other's sight.
    fn companion_props(
        &self,
        companion: Companion,
        upright: Transform,
        scale: f32,
    ) -> Vec<MeshInstance> {
        let timing = companion.actor.motion.timing();
        let (laps, time) = match timing.loops {
            true if self.time > timing.duration && !timing.is_pose() => (
                (self.time / timing.duration) as u32,
                self.time % timing.duration,
            ),
            _ => (0, self.time),
        };
        let options = PoseOptions {
            root: self.options.root,
            laps,
            ..PoseOptions::default()
        };
        let shot = Shot::new(companion.actor, time, &options, self.look, self.palette);
        let lap_start = if self.options.root == RootMode::Origin {
            self.options.root_at(&*self.actor.motion, 0.0)
        } else {
            Transform::IDENTITY
        };
        // Paired clips were authored to meet, so there the two must not be moved apart.
        let shares_place = companion.is_ghost || self.options.root == RootMode::Authored;
        let aside = Transform::at(Vec3::X * if shares_place { 0.0 } else { scale * -0.55 });
        let mut instances = shot.instances(
            &shot.pose_at(time),
            aside * upright * lap_start,
            companion
                .is_ghost
                .then(|| with_alpha(self.palette.companion, 0.45)),
        );
        instances
            .iter_mut()
            .flat_map(|instance| &mut instance.joints)
            .for_each(|joint| joint.1 = with_alpha(self.palette.companion, 0.75));
        instances
    }

    fn instances(
        &self,
        pose: &Pose,
        placement: Transform,
        ghost: Option<Vec4>,
    ) -> Vec<MeshInstance> {
        let (figure, world) = (self.actor.motion.figure(), (placement * pose.root).matrix());
        let instances = self.actor.meshes.worn(self.look.mesh).map(|(index, mesh)| {
            let tint = |bone: usize| match self.palette.side(figure.side(bone)) {
                _ if ghost.is_some() => Vec4::ZERO,
                _ if self.chain.is_some() && figure.chain_of(bone) == self.chain => with_alpha(
                    self.palette.accent,
                    if index.is_some() { 0.75 } else { 1.0 },
                ),
                Some(side) if index.is_none() => with_alpha(side, 0.8),
                _ => with_alpha(self.palette.accent, 0.0),
            };
            let is_toggled = |group: usize| {
                index
                    .zip(self.toggled_groups)
                    .is_some_and(|(mesh, toggled)| toggled.contains(&(mesh, group)))
            };
            MeshInstance {
                joints: mesh
                    .joints
                    .iter()
                    .map(|joint| {
                        (
                            world * joint.skin_matrix(&pose.bones),
                            joint.bone.map_or(Vec4::ZERO, tint),
                        )
                    })
                    .collect(),
                shown: mesh
                    .surfaces
                    .iter()
                    .map(|surface| mesh.is_hidden(surface) == is_toggled(surface.group))
                    .collect(),
                mesh: mesh.clone(),
                uv: pose.uv,
                ghost,
            }
        });
        // A matrix that has overflowed must not reach the GPU.
        instances
            .filter(|instance| instance.joints.iter().all(|joint| joint.0.is_finite()))
            .collect()
    }
}
