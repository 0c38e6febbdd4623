//! Reads the vertices and the triangles of one primitive.

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use gltf::json::accessor::Type;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;

use super::buffers::Buffers;
use super::curve::padded;
use super::materials::{Mapping, srgb};
use crate::anim::Vertex;
use crate::formats::gltf::accessor::Layout;
use crate::formats::gltf::damaged;
use crate::formats::limits::{self, Budget};
use crate::storage::ReadError;

/// How many sets of four joints are read. A vertex keeps the four that weigh most.
const JOINT_SETS: u32 = 3;

/// Reads the primitives of one file, within the limits for all of them together.
pub struct VertexReader<'a> {
    pub buffers: Buffers<'a>,
    pub vertex_budget: Budget,
    index_budget: Budget,
}

impl<'a> VertexReader<'a> {
    pub fn new(buffers: Buffers<'a>) -> Self {
        Self {
            buffers,
            vertex_budget: limits::VERTICES.budget(),
            index_budget: limits::INDICES.budget(),
        }
    }

    /// The first UV set of a vertex is that of the base colour, and the second that of the normal
    /// map.
    pub fn vertices(
        &mut self,
        primitive: &Primitive,
        mapping: Mapping,
    ) -> Result<Vec<Vertex>, ReadError> {
        let Some(&accessor) = primitive.attributes.get(&Valid(Semantic::Positions)) else {
            return Ok(Vec::new());
        };
        let layout = self.buffers.layout(accessor, Type::Vec3)?;
        let count = layout.count;
        self.vertex_budget.spend(count)?;
        let positions = self.buffers.sane_numbers(&layout)?;
        let mut vertices = Vec::with_capacity(count);
        for &position in positions.as_chunks::<3>().0 {
            vertices.push(Vertex::rigid(position.into(), Vec3::ZERO, 0));
        }
        let normals = self.attribute(primitive, Semantic::Normals, count)?;
        for (vertex, normal) in vertices.iter_mut().zip(normals) {
            vertex.normal = normal.truncate();
        }
        let colours = self.attribute(primitive, Semantic::Colors(0), count)?;
        for (vertex, colour) in vertices.iter_mut().zip(colours) {
            vertex.colour = srgb(colour.into());
        }
        let uvs = self.attribute(primitive, Semantic::TexCoords(mapping.base_set), count)?;
        for (vertex, uv) in vertices.iter_mut().zip(uvs) {
            vertex.uvs[0] = mapping.base_matrix.transform_point2(Vec2::new(uv.x, uv.y));
        }
        if let Some(set) = mapping.normal_set {
            let uvs = self.attribute(primitive, Semantic::TexCoords(set), count)?;
            for (vertex, uv) in vertices.iter_mut().zip(uvs) {
                vertex.uvs[1] = Vec2::new(uv.x, uv.y);
            }
            let tangents = self.attribute(primitive, Semantic::Tangents, count)?;
            for (vertex, tangent) in vertices.iter_mut().zip(tangents) {
                vertex.tangent = tangent.into();
            }
        }
        Ok(vertices)
    }

    /// Ties the `vertices` of `primitive` to the joints of its skin.
    pub fn add_weights(
        &mut self,
        primitive: &Primitive,
        vertices: &mut [Vertex],
    ) -> Result<(), ReadError> {
        for set in 0..JOINT_SETS {
            let joints = self.attribute(primitive, Semantic::Joints(set), vertices.len())?;
            let weights = self.attribute(primitive, Semantic::Weights(set), vertices.len())?;
            for (vertex, (joints, weights)) in vertices.iter_mut().zip(joints.iter().zip(weights)) {
                if set == 0 {
                    vertex.weights = [0.0; 4];
                }
                for (joint, weight) in joints.to_array().into_iter().zip(weights.to_array()) {
                    add_weight(vertex, joint as u16, weight);
                }
            }
        }
        Ok(())
    }

    /// Lists three positions among its `count` vertices for each triangle of `primitive`.
    pub fn triangles(
        &mut self,
        primitive: &Primitive,
        count: usize,
    ) -> Result<Vec<[u32; 3]>, ReadError> {
        let corners: Vec<u32> = if let Some(accessor) = primitive.indices {
            let layout = self.buffers.layout(accessor, Type::Scalar)?;
            self.index_budget.spend(layout.count)?;
            let numbers = self.buffers.numbers(&layout)?;
            numbers.into_iter().map(|number| number as u32).collect()
        } else {
            self.index_budget.spend(count)?;
            (0..count as u32).collect()
        };
        if let Some(corner) = corners.iter().find(|corner| **corner as usize >= count) {
            let cause = format!("it uses vertex {corner}, and there are only {count}");
            return Err(damaged(cause).into());
        }
        if primitive.mode == Valid(Mode::Triangles) {
            return Ok(corners.as_chunks().0.to_vec());
        }
        self.index_budget.spend(2 * corners.len())?;
        let first = corners.first().copied().unwrap_or_default();
        let mut triangles = Vec::new();
        for (position, &[a, b, c]) in corners.array_windows().enumerate() {
            triangles.push(match primitive.mode {
                Valid(Mode::TriangleFan) => [first, b, c],
                _ if position % 2 == 0 => [a, b, c],
                _ => [a, c, b],
            });
        }
        Ok(triangles)
    }

    /// Reads a value for each of `count` vertices, or none if the primitive lacks the attribute.
    ///
    /// Exporters leave NaN where they have no normal or tangent, so such a value becomes zero.
    fn attribute(
        &mut self,
        primitive: &Primitive,
        semantic: Semantic,
        count: usize,
    ) -> Result<Vec<Vec4>, ReadError> {
        let Some(&accessor) = primitive.attributes.get(&Valid(semantic)) else {
            return Ok(Vec::new());
        };
        let shapes = [Type::Vec2, Type::Vec3, Type::Vec4];
        let layout = Layout::of(self.buffers.root, accessor, &shapes)?;
        if layout.count != count {
            return Err(damaged("the attributes of a mesh differ in length").into());
        }
        let mut values = Vec::with_capacity(count);
        for components in self.buffers.numbers(&layout)?.chunks_exact(layout.width) {
            let mut value = Vec4::ZERO;
            if components.iter().copied().all(limits::is_sane) {
                value = padded(components);
            }
            // A colour that has no alpha is opaque.
            if layout.width < 4 {
                value.w = 1.0;
            }
            values.push(value);
        }
        Ok(values)
    }
}

/// Puts the joint in place of the lightest that `vertex` has, if it weighs more.
fn add_weight(vertex: &mut Vertex, joint: u16, weight: f32) {
    let slots = vertex.joints.iter_mut().zip(&mut vertex.weights);
    if let Some((own_joint, own_weight)) = slots.min_by(|a, b| a.1.total_cmp(b.1))
        && weight > *own_weight
    {
        *own_joint = joint;
        *own_weight = weight;
    }
}

/// Moves `vertices` by `matrix`, which may stretch or mirror them.
pub fn transform(vertices: &mut [Vertex], matrix: Mat4) {
    let linear = Mat3::from_mat4(matrix);
    let for_normals = linear.inverse().transpose();
    let handedness = linear.determinant().signum();
    for vertex in vertices {
        vertex.position = matrix.transform_point3(vertex.position);
        vertex.normal = (for_normals * vertex.normal).normalize_or_zero();
        let stored = Vec4::from(vertex.tangent);
        let tangent = (linear * stored.truncate()).normalize_or_zero();
        vertex.tangent = tangent.extend(stored.w * handedness).into();
    }
}

/// Gives each corner of `triangles` that has no tangent one from its triangle, for a normal map.
pub fn complete_tangents(vertices: &mut [Vertex], triangles: &[[u32; 3]]) {
    for corners in triangles {
        let Ok([a, b, c]) = vertices.get_disjoint_mut(corners.map(|corner| corner as usize)) else {
            continue;
        };
        let edges = [b.position - a.position, c.position - a.position];
        let steps = [b.uvs[1] - a.uvs[1], c.uvs[1] - a.uvs[1]];
        let area = steps[0].perp_dot(steps[1]);
        let along_u = (edges[0] * steps[1].y - edges[1] * steps[0].y) / area;
        // Green is up the image, where v falls.
        let up_image = (edges[0] * steps[1].x - edges[1] * steps[0].x) / area;
        for vertex in [a, b, c] {
            let normal = vertex.normal.normalize_or(edges[0].cross(edges[1]));
            if Vec4::from(vertex.tangent).truncate() == Vec3::ZERO
                && let Some(tangent) = along_u.reject_from(normal).try_normalize()
            {
                let sign = normal.cross(tangent).dot(up_image).signum();
                vertex.tangent = tangent.extend(sign).into();
            }
        }
    }
}
