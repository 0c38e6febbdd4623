//! RenderWare models. The bones are the rows of the node table; other frames, and all scale, go into the meshes.

use glam::{Affine3A, Mat4, Vec2, Vec3};

use crate::anim::{
    Bone, Joint, Material, Mesh, MeshGroup, SecondPass, Skeleton, Surface, Texture, Transform,
    Vertex, Wrap,
};
use crate::formats::renderware::clump::{Atomic, Clump};
use crate::formats::renderware::geometry::Geometry;
use crate::formats::renderware::material;
use crate::formats::{FormatError, Result};

const POP: u32 = 1;
const PUSH: u32 = 2;

/// A clump's frames in world space, and the frame of each node.
struct Scene<'a> {
    clump: &'a Clump,
    world: Vec<Mat4>,
    frame_of_node: Vec<Option<usize>>,
}

impl<'a> Scene<'a> {
    fn new(clump: &'a Clump) -> Result<Self> {
        let mut scene = Self {
            clump,
            world: Vec::new(),
            frame_of_node: Vec::new(),
        };
        for frame in &clump.frames {
            let world =
                scene.world_of(frame.parent) * Mat4::from(Affine3A::from_cols_array(&frame.matrix));
            if !world
                .to_cols_array()
                .into_iter()
                .all(crate::formats::limits::is_sane)
            {
                return Err(FormatError::Unsupported(format!(
                    "frame {} of the model is damaged: its scale is out of all range",
                    scene.world.len()
                )));
            }
            scene.world.push(world);
        }
        for node in &clump.nodes {
            let is_free = |index: &usize| !scene.frame_of_node.contains(&Some(*index));
            let frame = clump
                .frames
                .iter()
                .enumerate()
                .filter(|(_, frame)| frame.node_id == Some(node.id))
                .map(|(index, _)| index)
                .find(is_free);
            scene.frame_of_node.push(frame);
        }
        Ok(scene)
    }

    fn world_of(&self, frame: Option<usize>) -> Mat4 {
        frame
            .and_then(|frame| self.world.get(frame))
            .copied()
            .unwrap_or_default()
    }

    fn node_world(&self, node: usize) -> Mat4 {
        self.world_of(self.frame_of_node.get(node).copied().flatten())
    }

    /// The node that carries `frame`.
    fn carrier(&self, frame: usize) -> Option<usize> {
        let mut upwards =
            std::iter::successors(Some(frame), |frame| self.clump.frames.get(*frame)?.parent);
        upwards.find_map(|frame| {
            self.frame_of_node
                .iter()
                .position(|own| *own == Some(frame))
        })
    }
}

/// The rigid part of `matrix`, and its mean scale.
fn split_scale(matrix: Mat4) -> (Transform, f32) {
    let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
    let rotation = glam::Vec4::from(rotation).normalize_or(glam::Vec4::W);
    (
        Transform::new(glam::Quat::from_vec4(rotation), translation.into()),
        scale.abs().element_sum() / 3.0,
    )
}

pub fn skeleton(clump: &Clump) -> Result<Skeleton> {
    let scene = Scene::new(clump)?;
    let (mut bones, mut stack, mut current) = (Vec::new(), Vec::new(), None);
    for (row, (node, frame)) in clump.nodes.iter().zip(&scene.frame_of_node).enumerate() {
        let frame = frame.and_then(|frame| clump.frames.get(frame));
        let name = frame
            .and_then(|frame| frame.name.clone())
            .unwrap_or_else(|| format!("node_{row}_id_{}", node.id));
        let (world, _) = split_scale(scene.node_world(row));
        let (above, key_scale) = split_scale(current.map_or_else(
            || scene.world_of(frame.and_then(|frame| frame.parent)),
            |parent| scene.node_world(parent),
        ));
        let (rest, anchor) = if current.is_some() {
            (world.relative_to(above), Transform::IDENTITY)
        } else {
            (world, above)
        };
        bones.push(Bone {
            anchor,
            key_scale,
            ..Bone::new(name, None, current, rest)
        });
        if node.flags & PUSH != 0 {
            stack.push(current);
        }
        current = if node.flags & POP != 0 {
            stack.pop().flatten()
        } else {
            Some(row)
        };
    }
    Ok(Skeleton::new(bones)?)
}

/// A mesh for each atomic.
pub fn meshes(clump: &Clump, skeleton: &Skeleton) -> Result<Vec<Mesh>> {
    let scene = Scene::new(clump)?;
    let any_drawn = clump.atomics.iter().any(|atomic| atomic.drawn);
    let meshes = clump
        .atomics
        .iter()
        .enumerate()
        .filter_map(|(index, atomic)| {
            let name = clump
                .frames
                .get(atomic.frame)?
                .name
                .clone()
                .unwrap_or_else(|| format!("atomic {index}"));
            let mut mesh = mesh(
                &scene,
                skeleton,
                atomic,
                clump.geometries.get(atomic.geometry)?,
            );
            mesh.groups.push(MeshGroup {
                name: name.clone(),
                hidden: any_drawn && !atomic.drawn,
            });
            (!mesh.surfaces.is_empty()).then_some(Mesh { name, ..mesh })
        });
    Ok(meshes.collect())
}

fn mesh(scene: &Scene, skeleton: &Skeleton, atomic: &Atomic, geometry: &Geometry) -> Mesh {
    let skin = geometry.skin.as_ref().filter(|_| !skeleton.is_empty());
    let mut mesh = Mesh {
        materials: geometry.materials.iter().map(material).collect(),
        ..Mesh::default()
    };
    // A skin's matrices lead to world space by themselves; any other atomic is placed by its frame.
    let placement = if skin.is_some() {
        Mat4::IDENTITY
    } else {
        scene.world_of(Some(atomic.frame))
    };
    mesh.joints = match skin {
        Some(skin) => {
            let joint = |(row, (matrix, bone)): (usize, (&[f32; 12], &Bone))| Joint {
                bone: Some(row),
                inverse_bind: Mat4::from_scale(Vec3::splat(bone.key_scale))
                    * Mat4::from(Affine3A::from_cols_array(matrix)),
            };
            skin.inverse_binds
                .iter()
                .zip(skeleton.bones())
                .enumerate()
                .map(joint)
                .collect()
        }
        None => {
            let bone = scene.carrier(atomic.frame);
            vec![Joint {
                bone,
                inverse_bind: bone.map_or(Mat4::IDENTITY, |bone| {
                    skeleton.model_space(bone).inverse().matrix()
                }),
            }]
        }
    };
    for (index, position) in geometry.positions.iter().enumerate() {
        let normal = geometry.normals.get(index).map_or(Vec3::ZERO, |normal| {
            placement.transform_vector3((*normal).into())
        });
        let uv = |set: usize| Some(Vec2::from(*geometry.uv_sets.get(set)?.get(index)?));
        let mut vertex = Vertex::rigid(placement.transform_point3((*position).into()), normal, 0);
        vertex.uvs = [
            uv(0).unwrap_or_default(),
            uv(1).or(uv(0)).unwrap_or_default(),
        ];
        vertex.colour = geometry
            .colours
            .get(index)
            .copied()
            .unwrap_or(vertex.colour);
        if let Some((bones, weights)) =
            skin.and_then(|skin| skin.bones.get(index).zip(skin.weights.get(index)))
        {
            (vertex.joints, vertex.weights) = (bones.map(u16::from), *weights);
        }
        mesh.vertices.push(vertex);
    }
    mesh.surfaces = (0..mesh.materials.len())
        .map(|material| Surface {
            indices: Vec::new(),
            group: 0,
            material,
        })
        .collect();
    for triangle in &geometry.triangles {
        mesh.surfaces
            .get_mut(triangle.material)
            .into_iter()
            .for_each(|surface| surface.indices.extend(triangle.corners));
    }
    mesh.settle();
    mesh
}

fn material(stored: &material::Material) -> Material {
    let wrap = |addressing: u32| match addressing {
        2 => Wrap::Mirror,
        3 | 4 => Wrap::Clamp,
        _ => Wrap::Repeat,
    };
    let texture = |stored: &material::Texture| Texture {
        name: stored.name.clone(),
        wrap: stored.addressing.map(wrap),
        image: None,
    };
    Material {
        colour: Some(stored.colour),
        texture: stored.texture.as_ref().map(texture),
        second: stored.dual.as_ref().map(|dual| SecondPass {
            texture: dual.texture.as_ref().map(texture).unwrap_or_default(),
            blend: dual.blend,
        }),
        uv_animations: stored.uv_animations.clone(),
        animated: false,
    }
}

/// A square to show a UV animation on when it has no mesh.
pub fn uv_square(animation: &str, both_channels: bool) -> Mesh {
    let corner = |[u, v]: [f32; 2]| Vertex {
        uvs: [Vec2::new(u, v); 2],
        ..Vertex::rigid(Vec3::new(u - 0.5, 1.1 - v, 0.0), Vec3::Z, 0)
    };

    let second = both_channels.then(|| SecondPass {
        texture: Texture::default(),
        blend: SecondPass::ALPHA_BLEND,
    });
    Mesh {
        name: "square".into(),
        vertices: [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]]
            .map(corner)
            .into(),
        surfaces: vec![Surface {
            indices: vec![0, 1, 2, 0, 2, 3],
            group: 0,
            material: 0,
        }],
        groups: vec![MeshGroup {
            name: "square".into(),
            hidden: false,
        }],
        materials: vec![Material {
            second,
            uv_animations: vec![animation.into()],
            ..Material::default()
        }],
        joints: vec![Joint {
            bone: None,
            inverse_bind: Mat4::IDENTITY,
        }],
    }
}
