//! Gathers the meshes of a model into one surface for each group and material.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::material::MaterialSource;
use crate::anim::{MeshParts, Surface, Vertex};
use crate::catalog::Names;
use crate::formats::fox::fmdl::{Blending, StoredMaterial, StoredMesh};

/// The flags are a mesh's own, so one stored material can become several.
#[derive(PartialEq, Eq, Hash)]
struct MaterialKey {
    stored: Option<usize>,
    blending: Blending,
    is_two_sided: bool,
}

/// A mesh under construction.
pub struct Surfaces<'a> {
    pub parts: MeshParts,
    /// What each of the materials of `parts` is made from.
    pub sources: Vec<MaterialSource>,
    stored_materials: Vec<Arc<StoredMaterial>>,
    names: &'a Names,
    material_positions: HashMap<MaterialKey, usize>,
    /// The position of each surface, by its group and its material.
    surface_positions: HashMap<[usize; 2], usize>,
}

impl<'a> Surfaces<'a> {
    pub fn new(parts: MeshParts, materials: Vec<StoredMaterial>, names: &'a Names) -> Self {
        Self {
            parts,
            sources: Vec::new(),
            stored_materials: materials.into_iter().map(Arc::new).collect(),
            names,
            material_positions: HashMap::new(),
            surface_positions: HashMap::new(),
        }
    }

    /// Adds `stored` to `group`. Its vertices are relative to `origin`.
    pub fn add(&mut self, stored: &StoredMesh, group: usize, origin: Vec3) {
        let first = self.parts.vertices.len() as u32;
        for vertex in &stored.vertices {
            let position = origin + Vec3::from(vertex.position);
            self.parts.vertices.push(Vertex {
                tangent: vertex.tangent,
                uvs: vertex.uvs.map(Vec2::from),
                joints: vertex.bones,
                weights: vertex.weights.map(f32::from),
                ..Vertex::rigid(position, vertex.normal.into(), 0)
            });
        }
        let mut indices = Vec::with_capacity(3 * stored.triangles.len());
        for &[a, b, c] in &stored.triangles {
            // The engine's front faces wind clockwise.
            indices.extend([a, c, b].map(|corner| first + u32::from(corner)));
        }

        let material = self.material_of(stored);
        let surfaces = &mut self.parts.surfaces;
        let slot = self.surface_positions.entry([group, material]);
        let position = *slot.or_insert(surfaces.len());
        match surfaces.get_mut(position) {
            Some(surface) => surface.indices.extend(indices),
            None => surfaces.push(Surface {
                indices,
                group,
                material,
            }),
        }
    }

    /// Returns the position of the material of `mesh`, which it adds if that is new.
    fn material_of(&mut self, mesh: &StoredMesh) -> usize {
        let stored = self.stored_materials.get(mesh.material);
        let key = MaterialKey {
            stored: stored.and(Some(mesh.material)),
            blending: mesh.blending,
            is_two_sided: mesh.is_two_sided,
        };
        *self.material_positions.entry(key).or_insert_with(|| {
            let source = MaterialSource::new(stored.cloned().unwrap_or_default(), mesh, self.names);
            self.parts.materials.push(source.plain());
            self.sources.push(source);
            self.sources.len() - 1
        })
    }
}
