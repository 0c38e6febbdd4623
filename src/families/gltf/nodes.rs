//! The nodes of a glTF file, checked to form trees.

use glam::{Mat4, Quat, Vec3, Vec4};
use gltf::json::{self, Index, Root};

use crate::anim::Transform;
use crate::formats::gltf::{damaged, item};
use crate::formats::{Result, limits};

/// The three factors of a scale count as one if they differ by less than this share.
const SCALE_TOLERANCE: f32 = 2e-3;
/// A scale of zero would have no inverse, so a node is never smaller than this.
pub const SMALLEST_SCALE: f32 = 1e-4;

/// One node, with what the rest of the file does with it.
#[derive(Debug, Clone)]
pub struct Node {
    /// Its position in the file.
    pub index: usize,
    pub name: String,
    /// The position of its parent in the file.
    pub parent: Option<usize>,
    pub local: Mat4,
    /// The parts of `local`, which a scale of zero would hide in the matrix.
    pub parts: Parts,
    pub is_joint: bool,
    /// Whether any animation of the file has a channel for it.
    pub is_animated: bool,
    /// Whether it holds a mesh or a camera.
    pub is_object: bool,
    /// Whether it holds a mesh that has no skin.
    pub has_rigid_mesh: bool,
    /// Whether it belongs to the scene that the file opens with.
    pub is_shown: bool,
}

/// A transform as glTF has it, with a scale for each axis.
#[derive(Debug, Clone, Copy)]
pub struct Parts {
    pub scale: Vec3,
    pub rotation: Quat,
    pub translation: Vec3,
}

impl Parts {
    pub fn of_matrix(matrix: Mat4) -> Self {
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        Self {
            scale: if scale.is_finite() { scale } else { Vec3::ZERO },
            rotation: unit_rotation(rotation.into()),
            translation,
        }
    }

    fn of_node(node: &json::Node) -> Self {
        match node.matrix {
            Some(matrix) => Self::of_matrix(Mat4::from_cols_array(&matrix)),
            None => Self {
                scale: node.scale.unwrap_or([1.0; 3]).into(),
                rotation: unit_rotation(node.rotation.unwrap_or_default().0.into()),
                translation: node.translation.unwrap_or_default().into(),
            },
        }
    }

    /// Returns the nearest transform that has one scale for all axes.
    pub fn transform(self) -> Transform {
        Transform {
            rotation: self.rotation,
            translation: self.translation.into(),
            scale: mean_scale(self.scale),
        }
    }
}

pub fn unit_rotation(components: Vec4) -> Quat {
    Quat::from_vec4(components.normalize_or(Vec4::W))
}

pub fn mean_scale(scale: Vec3) -> f32 {
    (scale.abs().element_sum() / 3.0).max(SMALLEST_SCALE)
}

/// Tells whether `scale` neither stretches nor mirrors.
pub fn is_uniform(scale: Vec3) -> bool {
    let mean = scale.abs().element_sum() / 3.0;
    scale.abs_diff_eq(Vec3::splat(mean), SCALE_TOLERANCE * mean)
}

/// Lists every node of the file, depth first.
pub fn depth_first(root: &Root) -> Result<Vec<Node>> {
    let mut unvisited = describe(root)?;
    let scene = match root.scene {
        Some(index) => Some(item(&root.scenes, index, "scene")?),
        None => root.scenes.first(),
    };
    for top in scene.iter().flat_map(|scene| &scene.nodes) {
        node_mut(&mut unvisited, *top)?.is_shown = true;
    }
    let tops = unvisited.iter().filter(|node| node.parent.is_none());
    let mut waiting: Vec<Node> = tops.rev().cloned().collect();
    let mut ordered = Vec::with_capacity(unvisited.len());
    while let Some(mut node) = waiting.pop() {
        node.is_shown |= scene.is_none();
        let stored = root.nodes.get(node.index);
        for child in stored.iter().flat_map(|own| &own.children).flatten().rev() {
            let child = node_mut(&mut unvisited, *child)?;
            child.is_shown |= node.is_shown;
            waiting.push(child.clone());
        }
        ordered.push(node);
    }
    if ordered.len() < unvisited.len() {
        return Err(damaged("a node is its own ancestor"));
    }
    Ok(ordered)
}

/// Lists the nodes in the file's order. None has two parents.
fn describe(root: &Root) -> Result<Vec<Node>> {
    let mut nodes = Vec::with_capacity(root.nodes.len());
    for (index, stored) in root.nodes.iter().enumerate() {
        nodes.push(describe_node(index, stored)?);
    }
    for (index, stored) in root.nodes.iter().enumerate() {
        for &child in stored.children.iter().flatten() {
            if node_mut(&mut nodes, child)?.parent.replace(index).is_some() {
                return Err(damaged(format!("node {child} has two parents")));
            }
        }
    }
    for &joint in root.skins.iter().flat_map(|skin| &skin.joints) {
        node_mut(&mut nodes, joint)?.is_joint = true;
    }
    for channel in root.animations.iter().flat_map(|each| &each.channels) {
        node_mut(&mut nodes, channel.target.node)?.is_animated = true;
    }
    Ok(nodes)
}

fn describe_node(index: usize, stored: &json::Node) -> Result<Node> {
    let parts = Parts::of_node(stored);
    let local = match stored.matrix {
        Some(matrix) => Mat4::from_cols_array(&matrix),
        None => {
            Mat4::from_scale_rotation_translation(parts.scale, parts.rotation, parts.translation)
        }
    };
    require_sane(local)?;
    let name = match stored.name.as_deref() {
        None | Some("") => format!("node {index}"),
        Some(name) => {
            limits::PATH_BYTES.check(name.len())?;
            name.into()
        }
    };
    Ok(Node {
        index,
        name,
        parent: None,
        local,
        parts,
        is_joint: false,
        is_animated: false,
        is_object: stored.mesh.is_some() || stored.camera.is_some(),
        has_rigid_mesh: stored.mesh.is_some() && stored.skin.is_none(),
        is_shown: false,
    })
}

pub fn require_sane(matrix: Mat4) -> Result<()> {
    if matrix.to_cols_array().into_iter().all(limits::is_sane) {
        Ok(())
    } else {
        Err(damaged("a node is far too large or too far away"))
    }
}

fn node_mut(nodes: &mut [Node], index: Index<json::Node>) -> Result<&mut Node> {
    let count = nodes.len();
    let missing = || damaged(format!("it uses node {index}, and there are only {count}"));
    nodes.get_mut(index.value()).ok_or_else(missing)
}
