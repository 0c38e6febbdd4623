//! Posed meshes, with the colours and texture matrices that they are drawn with.

use glam::{Affine2, Vec4};

use super::palette::with_alpha;
use super::view_options::{ActorStyle, ViewOptions};
use crate::anim::{BoneIndex, Figure, Material};
use crate::scene::{Actor, ActorIndex, ActorPose, Bounds, PosedMesh};

// How much of a tint is mixed into the colour of a surface.
const SELECTED_MODEL_TINT: f32 = 0.75;
const SELECTED_STAND_IN_TINT: f32 = 1.0;
const SIDE_TINT: f32 = 0.8;
const SELECTED_ACTOR_TINT: f32 = 0.25;
const COMPANION_TINT: f32 = 0.75;

const GHOST_OPACITY: f32 = 0.45;
/// The clay of an added actor is cooler, so that two bodies do not merge into one shape.
const ADDED_CLAY_SHADE: Vec4 = Vec4::new(0.72, 0.84, 0.98, 1.0);

/// A mesh as it is drawn in one picture.
#[derive(Debug, Clone)]
pub struct MeshInstance {
    /// Its root is in world space.
    pub posed: PosedMesh,
    /// For each joint, a colour to mix in. Its alpha says how much.
    pub tints: Vec<Vec4>,
    /// For each material that the motion moves, the matrices of its base texture and second pass.
    pub uv_matrices: Vec<Option<[Affine2; 2]>>,
    /// One see-through colour for all of it.
    pub ghost: Option<Vec4>,
    /// Whether it is drawn with its textures, and not as clay.
    pub has_textures: bool,
    /// What the colour of a surface that has no texture is multiplied by.
    pub clay_shade: Vec4,
}

impl MeshInstance {
    /// The meshes of one actor, in its style. `index` is its place in the scene.
    pub fn all_of(
        index: ActorIndex,
        actor: &Actor,
        pose: &ActorPose,
        view: &ViewOptions,
    ) -> Vec<Self> {
        let style = view.style_of(index);
        let is_picked_out = index == view.selection.actor && index != ActorIndex::MAIN;
        let mut instances = Self::untinted(actor, pose, view);
        for instance in &mut instances {
            if index != ActorIndex::MAIN {
                instance.clay_shade = ADDED_CLAY_SHADE;
            }
            if style == ActorStyle::Plain && is_picked_out {
                let tint = with_alpha(view.palette.accent, SELECTED_ACTOR_TINT);
                instance.tints.fill(tint);
            } else if style == ActorStyle::Plain {
                instance.tint_bones(index, actor.motion.figure(), view);
            } else {
                let tint = with_alpha(view.palette.companion, COMPANION_TINT);
                instance.tints.fill(tint);
            }
            if style == ActorStyle::Ghost {
                instance.ghost = Some(with_alpha(view.palette.companion, GHOST_OPACITY));
            }
        }
        instances
    }

    /// The meshes of one actor, in their own colours.
    pub fn untinted(actor: &Actor, pose: &ActorPose, view: &ViewOptions) -> Vec<Self> {
        let origin = view.look.upright() * pose.origin;
        let mut instances = Vec::new();
        for posed in actor.posed_meshes(&pose.pose, origin, view.look.mesh) {
            let materials = posed.mesh.materials.iter();
            instances.push(Self {
                tints: vec![Vec4::ZERO; posed.mesh.joints.len()],
                uv_matrices: materials
                    .map(|material| uv_matrices(actor, material, pose.time))
                    .collect(),
                ghost: None,
                has_textures: view.look.textures,
                clay_shade: Vec4::ONE,
                posed,
            });
        }
        instances
    }

    /// The box round the surfaces whose texture moves.
    pub fn moving_texture_bounds(&self) -> Option<Bounds> {
        self.posed
            .bounds_of(|surface| self.uv_matrices[surface.material].is_some())
    }

    /// Picks out the selected chain, and on a stand-in the two sides.
    fn tint_bones(&mut self, actor: ActorIndex, figure: &Figure, view: &ViewOptions) {
        let is_stand_in = self.posed.is_stand_in;
        let tint_of = |bone: BoneIndex| {
            let selection = view.selection;
            let is_selected =
                selection.actor == actor && selection.chain == Some(figure.chain_of(bone));
            if is_selected && is_stand_in {
                with_alpha(view.palette.accent, SELECTED_STAND_IN_TINT)
            } else if is_selected {
                with_alpha(view.palette.accent, SELECTED_MODEL_TINT)
            } else if is_stand_in && let Some(colour) = view.palette.side(figure.side(bone)) {
                with_alpha(colour, SIDE_TINT)
            } else {
                // Tints blend across a joint, so a selection fades out in its own colour.
                with_alpha(view.palette.accent, 0.0)
            }
        };
        for (tint, joint) in self.tints.iter_mut().zip(&self.posed.mesh.joints) {
            if let Some(bone) = joint.bone {
                *tint = tint_of(bone);
            }
        }
    }
}

fn uv_matrices(actor: &Actor, material: &Material, time: f32) -> Option<[Affine2; 2]> {
    let clip = &actor.motion.bound()?.clip;
    let mut matrices = clip.uv_at(clip.binding_of(material)?, time);
    for matrix in &mut matrices {
        if !matrix.is_finite() {
            *matrix = Affine2::IDENTITY;
        }
    }
    Some(matrices)
}
