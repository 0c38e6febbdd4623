//! A mesh in a pose.

use std::sync::Arc;

use glam::{Mat4, Vec3};

use super::bounds::Bounds;
use crate::anim::{Mesh, Surface, Transform};

/// Bounds are measured on about this many vertices of each mesh.
const SAMPLED_VERTICES: usize = 300;

/// One mesh of an actor at one time.
#[derive(Debug, Clone)]
pub struct PosedMesh {
    pub mesh: Arc<Mesh>,
    pub is_stand_in: bool,
    /// Where the actor's root is. Apart from the joints, it costs them no precision when it is far
    /// off.
    pub root: Transform,
    /// For each joint, the matrix that takes its vertices into root space.
    pub skin_matrices: Vec<Mat4>,
    /// For each group of the mesh, whether it is shown.
    pub shown_groups: Vec<bool>,
}

impl PosedMesh {
    /// Whether no matrix has overflowed.
    pub fn is_finite(&self) -> bool {
        self.root.matrix().is_finite() && self.skin_matrices.iter().all(Mat4::is_finite)
    }

    pub fn shows(&self, surface: &Surface) -> bool {
        self.shown_groups[surface.group]
    }

    /// A close estimate of the box round what is shown.
    pub fn bounds(&self) -> Option<Bounds> {
        self.bounds_of(|_| true)
    }

    /// A close estimate of the box round the surfaces that are shown and that `is_wanted`.
    pub fn bounds_of(&self, is_wanted: impl Fn(&Surface) -> bool) -> Option<Bounds> {
        let surfaces: Vec<&Surface> = self
            .mesh
            .surfaces
            .iter()
            .filter(|surface| self.shows(surface) && is_wanted(surface))
            .collect();
        let index_count: usize = surfaces.iter().map(|surface| surface.indices.len()).sum();
        let step = index_count / SAMPLED_VERTICES + 1;
        let sampled = surfaces
            .iter()
            .flat_map(|surface| surface.indices.iter().step_by(step));
        Bounds::of(sampled.map(|index| self.position_of(*index)))
    }

    pub fn position_of(&self, vertex: u32) -> Vec3 {
        let in_root_space = self.mesh.vertices[vertex as usize].skinned(&self.skin_matrices);
        self.root.point(in_root_space.into()).into()
    }
}
