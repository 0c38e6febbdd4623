//! Meshes and images on the GPU.

use glam::Vec4;
use three_d::{
    Context, ElementBuffer, Interpolation, Mipmap, Program, Texture2D, Vector2, Vector3, Vector4,
    VertexBuffer, Wrapping,
};

use super::instance::MeshInstance;
use crate::anim::{Mesh, Texture, Vertex, Wrap};

/// Models lit in advance can be nearly black, which is no use in a previewer.
const DARKEST_SHADE: u8 = 70;

pub struct GpuMesh {
    positions: VertexBuffer<Vector3<f32>>,
    normals: VertexBuffer<Vector3<f32>>,
    uvs: [VertexBuffer<Vector2<f32>>; 2],
    colours: VertexBuffer<Vector4<f32>>,
    joint_indices: VertexBuffer<Vector4<u16>>,
    weights: VertexBuffer<Vector4<f32>>,
    joints: Texture2D,
    pub surfaces: Vec<ElementBuffer<u32>>,
    /// For each material, its base and second image.
    pub images: Vec<[Option<Texture2D>; 2]>,
}

pub fn plain_texture<T: three_d::TextureDataType>(
    context: &Context,
    [width, height]: [u32; 2],
    filter: Interpolation,
    mipmap: Option<Mipmap>,
) -> Texture2D {
    Texture2D::new_empty::<T>(
        context,
        width,
        height,
        filter,
        filter,
        mipmap,
        Wrapping::ClampToEdge,
        Wrapping::ClampToEdge,
    )
}

fn upload_image(context: &Context, texture: &Texture) -> Option<Texture2D> {
    let image = texture.image.as_ref()?;
    let [wrap_u, wrap_v] = texture.wrap.map(|wrap| match wrap {
        Wrap::Repeat => Wrapping::Repeat,
        Wrap::Mirror => Wrapping::MirroredRepeat,
        Wrap::Clamp => Wrapping::ClampToEdge,
    });
    let uploaded = Texture2D::new_empty::<[u8; 4]>(
        context,
        image.width,
        image.height,
        Interpolation::Linear,
        Interpolation::Linear,
        Some(Mipmap::default()),
        wrap_u,
        wrap_v,
    );
    uploaded.fill(&image.pixels);
    Some(uploaded)
}

impl GpuMesh {
    pub fn new(context: &Context, mesh: &Mesh) -> Self {
        fn buffer<T: three_d::BufferDataType>(
            context: &Context,
            mesh: &Mesh,
            field: impl Fn(&Vertex) -> T,
        ) -> VertexBuffer<T> {
            VertexBuffer::new_with_data(
                context,
                &mesh.vertices.iter().map(field).collect::<Vec<_>>(),
            )
        }
        let images = mesh.materials.iter().map(|material| {
            [
                material.texture.as_ref(),
                material.second.as_ref().map(|second| &second.texture),
            ]
            .map(|texture| upload_image(context, texture?))
        });
        Self {
            positions: buffer(context, mesh, |vertex| vertex.position.to_array().into()),
            normals: buffer(context, mesh, |vertex| vertex.normal.to_array().into()),
            uvs: [
                buffer(context, mesh, |vertex| vertex.uvs[0].to_array().into()),
                buffer(context, mesh, |vertex| vertex.uvs[1].to_array().into()),
            ],
            colours: buffer(context, mesh, |vertex| {
                vertex
                    .colour
                    .map(|part| f32::from(part.max(DARKEST_SHADE)) / 255.0)
                    .into()
            }),
            joint_indices: buffer(context, mesh, |vertex| vertex.joints.into()),
            weights: buffer(context, mesh, |vertex| vertex.weights.into()),
            joints: plain_texture::<[f32; 4]>(
                context,
                [4 * mesh.joints.len().max(1) as u32, 1],
                Interpolation::Nearest,
                None,
            ),
            surfaces: mesh
                .surfaces
                .iter()
                .map(|surface| ElementBuffer::new_with_data(context, &surface.indices))
                .collect(),
            images: images.collect(),
        }
    }

    pub fn set_pose(&self, instance: &MeshInstance) {
        let texels = instance
            .posed
            .skin_matrices
            .iter()
            .map(|matrix| instance.posed.root.matrix() * *matrix)
            .zip(&instance.tints)
            .flat_map(|(matrix, tint)| [matrix.row(0), matrix.row(1), matrix.row(2), *tint]);
        let texels: Vec<[f32; 4]> = texels
            .chain(std::iter::repeat(Vec4::ZERO))
            .take(self.joints.width() as usize)
            .map(|texel| texel.to_array())
            .collect();
        self.joints.fill(&texels);
    }

    /// Sends only what `program` uses: three-d panics on anything that the shader compiler has dropped.
    pub fn bind(&self, program: &Program, second_uvs: bool) {
        fn send<T: three_d::BufferDataType>(
            program: &Program,
            name: &str,
            buffer: &VertexBuffer<T>,
        ) {
            if program.requires_attribute(name) {
                program.use_vertex_attribute(name, buffer);
            }
        }
        program.use_texture("joints", &self.joints);
        send(program, "position", &self.positions);
        send(program, "normal", &self.normals);
        send(
            program,
            "uv",
            if second_uvs {
                &self.uvs[1]
            } else {
                &self.uvs[0]
            },
        );
        send(program, "colour", &self.colours);
        send(program, "jointIndices", &self.joint_indices);
        send(program, "weights", &self.weights);
    }
}
