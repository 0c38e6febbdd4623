//! Meshes on the GPU.

use std::sync::Arc;

use glam::Vec3;
use three_d::{BufferDataType, Context, ElementBuffer, Program, Texture2D, Vector4, VertexBuffer};

use super::convert::{vec2, vec3};
use super::texture::{FLIP_V, Uploads, unfiltered};
use crate::anim::{Mesh, Texture, Vertex};
use crate::render::instance::MeshInstance;

/// Models that were lit in advance can be nearly black, which is no use in a previewer.
const DARKEST_SHADE: u8 = 70;
/// A joint is three rows of its matrix, and a tint.
const TEXELS_PER_JOINT: u32 = 4;

/// The images of one material.
pub struct MaterialTextures {
    pub colour: Option<Arc<Texture2D>>,
    pub normal_map: Option<Arc<Texture2D>>,
    pub layer: Option<Arc<Texture2D>>,
    pub layer_mask: Option<Arc<Texture2D>>,
    pub second: Option<Arc<Texture2D>>,
}

/// The buffers and textures of one mesh, in the pose that it was last given.
pub struct GpuMesh {
    /// The triangles of each surface.
    pub surfaces: Vec<ElementBuffer<u32>>,
    /// The images of each material.
    pub textures: Vec<MaterialTextures>,
    positions: VertexBuffer<three_d::Vec3>,
    normals: VertexBuffer<three_d::Vec3>,
    tangents: VertexBuffer<three_d::Vec4>,
    uv_sets: [VertexBuffer<three_d::Vec2>; 3],
    colours: VertexBuffer<three_d::Vec3>,
    joint_indices: VertexBuffer<Vector4<u16>>,
    weights: VertexBuffer<three_d::Vec4>,
    /// A texture holds the joints, as uniforms would run out at a few hundred.
    joints: Texture2D,
}

impl GpuMesh {
    fn new(context: &Context, mesh: &Mesh, uploads: &mut Uploads) -> Self {
        let surfaces = mesh.surfaces.iter();
        let uv = |vertex: &Vertex, set: usize| vec2(FLIP_V.transform_point2(vertex.uvs[set]));
        let joint_texels = TEXELS_PER_JOINT * mesh.joints.len() as u32;
        Self {
            surfaces: surfaces
                .map(|surface| ElementBuffer::new_with_data(context, &surface.indices))
                .collect(),
            textures: upload_textures(context, mesh, uploads),
            positions: attribute(context, mesh, |vertex| vec3(vertex.position)),
            normals: attribute(context, mesh, |vertex| vec3(vertex.normal)),
            tangents: attribute(context, mesh, |vertex| vertex.tangent.into()),
            uv_sets: [0, 1, 2].map(|set| attribute(context, mesh, |vertex| uv(vertex, set))),
            colours: attribute(context, mesh, |vertex| vec3(shade(vertex))),
            joint_indices: attribute(context, mesh, |vertex| vertex.joints.into()),
            weights: attribute(context, mesh, |vertex| vertex.weights.into()),
            joints: unfiltered::<[f32; 4]>(context, joint_texels, 1),
        }
    }

    /// Takes the joints of `instance`, which must be one of this mesh.
    pub fn set_pose(&self, instance: &MeshInstance) {
        let mut texels = Vec::with_capacity(self.joints.width() as usize);
        for (matrix, tint) in instance.posed.skin_matrices.iter().zip(&instance.tints) {
            let joint = [matrix.row(0), matrix.row(1), matrix.row(2), *tint];
            texels.extend(joint.map(|texel| texel.to_array()));
        }
        self.joints.fill(&texels);
    }

    /// Gives `program` the inputs of `skin.vert`.
    pub fn bind(&self, program: &Program) {
        program.use_texture("joints", &self.joints);
        bind_if_used(program, "position", &self.positions);
        bind_if_used(program, "normal", &self.normals);
        bind_if_used(program, "tangent", &self.tangents);
        for (name, uvs) in ["firstUv", "secondUv", "thirdUv"].iter().zip(&self.uv_sets) {
            bind_if_used(program, name, uvs);
        }
        bind_if_used(program, "colour", &self.colours);
        bind_if_used(program, "jointIndices", &self.joint_indices);
        bind_if_used(program, "weights", &self.weights);
    }
}

fn attribute<T: BufferDataType>(
    context: &Context,
    mesh: &Mesh,
    value_of: impl Fn(&Vertex) -> T,
) -> VertexBuffer<T> {
    let values: Vec<T> = mesh.vertices.iter().map(value_of).collect();
    VertexBuffer::new_with_data(context, &values)
}

/// The colour of `vertex`. Its alpha is left out, as games use that for other things.
fn shade(vertex: &Vertex) -> Vec3 {
    let [red, green, blue, _] = vertex.colour.map(|part| f32::from(part.max(DARKEST_SHADE)));
    Vec3::new(red, green, blue) / 255.0
}

fn upload_textures(context: &Context, mesh: &Mesh, uploads: &mut Uploads) -> Vec<MaterialTextures> {
    let mut upload = |texture: Option<&Texture>| uploads.get_or_upload(context, texture?);
    let mut textures = Vec::with_capacity(mesh.materials.len());
    for material in &mesh.materials {
        let layer = material.layer.as_ref();
        textures.push(MaterialTextures {
            colour: upload(material.texture.as_ref()),
            normal_map: upload(material.normal_map.as_ref()),
            layer: upload(layer.map(|layer| &layer.pattern)),
            layer_mask: upload(layer.map(|layer| &layer.mask)),
            second: upload(material.second.as_ref().map(|pass| &pass.texture)),
        });
    }
    textures
}

/// The shader compiler drops inputs that a material does not need, and three-d panics on those.
fn bind_if_used<T: BufferDataType>(program: &Program, name: &str, buffer: &VertexBuffer<T>) {
    if program.requires_attribute(name) {
        program.use_vertex_attribute(name, buffer);
    }
}

/// The meshes that have been uploaded. Each stays until nothing else holds it.
#[derive(Default)]
pub struct MeshCache {
    meshes: Vec<CachedMesh>,
    uploads: Uploads,
}

struct CachedMesh {
    source: Arc<Mesh>,
    uploaded: Arc<GpuMesh>,
}

impl MeshCache {
    /// Frees the meshes that only this cache still holds, which cannot be drawn again.
    pub fn drop_unused(&mut self) {
        self.meshes
            .retain(|cached| Arc::strong_count(&cached.source) > 1);
        self.uploads.drop_unused();
    }

    pub fn get_or_upload(&mut self, context: &Context, mesh: &Arc<Mesh>) -> Arc<GpuMesh> {
        for cached in &self.meshes {
            if Arc::ptr_eq(&cached.source, mesh) {
                return cached.uploaded.clone();
            }
        }
        let uploaded = Arc::new(GpuMesh::new(context, mesh, &mut self.uploads));
        self.meshes.push(CachedMesh {
            source: mesh.clone(),
            uploaded: uploaded.clone(),
        });
        uploaded
    }
}
