//! The rest pose that an export gives a figure, which may differ from the figure's own.
//!
//! Its bones may be turned to point along their limbs, it may be lifted onto the floor, and its
//! lengths are scaled. Keys, vertices and bind matrices all go through it, so that nothing moves.

use std::sync::Arc;

use glam::{Mat4, Quat, Vec3};

use super::joints::joint_of;
use super::options::{Format, Options};
use super::orientation::turns_along_limbs;
use crate::anim::{BoneIndex, Figure, Mesh, PerBone, Skeleton, Surface, Transform};

// Blender's FBX importer joins a bone to its parent if that points exactly at it, and then ignores
// its translation keys: hips would neither sway nor bob. So in FBX each parent narrowly misses.
/// How many radians an oriented bone is tilted by.
const FBX_TILT: f32 = 5e-5;
/// How many metres the top bones rest from straight above the added root.
const FBX_SHIFT: Vec3 = Vec3::new(0.0, 0.0, 1e-5);

/// A figure's joints at rest, in the lengths and the bone frames of the file.
pub struct RestPose {
    pub figure: Arc<Figure>,
    /// The factor on every length.
    pub scale: f32,
    /// How far the bones and the meshes are raised, before scaling.
    pub lift: Vec3,
    /// What each bone's frame is turned by, if the bones are oriented.
    turns: Option<PerBone<Quat>>,
}

impl RestPose {
    pub fn new(figure: &Arc<Figure>, mut lift: Vec3, options: &Options) -> Self {
        let mut turns = None;
        if options.orient_bones && options.format.has_bone_frames() {
            turns = Some(turns_along_limbs(figure));
        }
        if options.format == Format::Fbx {
            lift += FBX_SHIFT;
            for turn in turns.iter_mut().flatten() {
                *turn *= Quat::from_rotation_x(FBX_TILT);
            }
        }
        Self {
            figure: figure.clone(),
            scale: options.length_factor(),
            lift,
            turns,
        }
    }

    /// Converts `local`, which is relative to `parent`, to the file's lengths and frames. It is the
    /// transform of `bone`, or with none of a joint that keeps its own frame.
    pub fn convert(
        &self,
        mut local: Transform,
        parent: Option<BoneIndex>,
        bone: Option<BoneIndex>,
    ) -> Transform {
        if let Some(turns) = &self.turns {
            if let Some(parent) = parent {
                local = Transform::turned(turns[parent].conjugate()) * local;
            }
            if let Some(bone) = bone {
                local.rotation *= turns[bone];
            }
        }
        local.translation *= self.scale;
        local
    }

    /// The added root, each bone, and then `point_count` motion points, relative to their parents.
    pub fn locals(&self, point_count: usize) -> Vec<Transform> {
        let mut locals = vec![Transform::IDENTITY];
        for (index, bone) in self.figure.skeleton.bones().iter_enumerated() {
            let mut rest = bone.rest;
            if bone.parent.is_none() {
                rest = Transform::at(self.lift) * rest;
            }
            locals.push(self.convert(rest, bone.parent, Some(index)).normalised());
        }
        locals.resize(locals.len() + point_count, Transform::IDENTITY);
        locals
    }

    /// Where the file has the vertex that was modelled at `position`.
    pub fn vertex(&self, position: Vec3) -> Vec3 {
        (position + self.lift) * self.scale
    }

    /// For the added root and each bone, the inverse of its rest transform in model space.
    pub fn inverse_binds(&self) -> Vec<Mat4> {
        let mut inverse_binds = vec![Mat4::IDENTITY];
        for (bone, rest) in self.figure.skeleton.rest_pose().iter_enumerated() {
            inverse_binds.push(self.convert_inverse_bind(rest.inverse().matrix(), Some(bone)));
        }
        inverse_binds
    }

    /// For each joint, the inverse bind matrix that `mesh` states, or else that of the rest pose.
    pub fn inverse_binds_of(&self, mesh: &Mesh) -> Vec<Mat4> {
        let mut inverse_binds = self.inverse_binds();
        // Where a mesh lists a bone twice, its vertices use the first entry.
        for joint in mesh.joints.iter().rev() {
            inverse_binds[joint_of(joint.bone)] =
                self.convert_inverse_bind(joint.inverse_bind, joint.bone);
        }
        inverse_binds
    }

    fn convert_inverse_bind(&self, inverse_bind: Mat4, bone: Option<BoneIndex>) -> Mat4 {
        let mut matrix = inverse_bind * Mat4::from_translation(-self.lift);
        if let Some(turns) = &self.turns
            && let Some(bone) = bone
        {
            matrix = Mat4::from_quat(turns[bone].conjugate()) * matrix;
        }
        matrix.w_axis = (matrix.w_axis.truncate() * self.scale).extend(1.0);
        matrix
    }
}

/// The surfaces of `mesh` that an export holds.
pub fn exported_surfaces(mesh: &Mesh) -> Vec<&Surface> {
    let drawn = mesh.drawn_surfaces(|surface| !mesh.is_hidden(surface), true);
    drawn.iter().map(|at| &mesh.surfaces[*at]).collect()
}

/// What raises `skeleton` at rest until the lowest point of its `meshes`, or else its lowest bone,
/// is on the floor. A figure that is above the floor stays there.
pub fn lift_to_floor(skeleton: &Skeleton, meshes: &[Mesh]) -> Vec3 {
    if skeleton.is_empty() {
        return Vec3::ZERO;
    }
    let pose = skeleton.rest_pose();
    let mut heights = Vec::new();
    for mesh in meshes {
        let joints = mesh.joints.iter();
        let skin_matrices: Vec<Mat4> = joints.map(|joint| joint.skin_matrix(pose)).collect();
        for surface in exported_surfaces(mesh) {
            for &index in &surface.indices {
                heights.push(mesh.vertices[index as usize].skinned(&skin_matrices).y);
            }
        }
    }
    if heights.is_empty() {
        heights.extend(pose.iter().map(|bone| bone.translation.y));
    }
    let lowest = heights.into_iter().fold(0.0, f32::min);
    Vec3::new(0.0, lowest.abs(), 0.0)
}
