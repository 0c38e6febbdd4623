//! Recovers the rest pose of a file whose nodes stand in a frame of some animation.
//!
//! Many converters write such files. The pose that the skin was bound in is then the true rest.

use std::collections::HashMap;

use glam::{Mat4, Quat};
use gltf::json::Skin;
use gltf::json::accessor::Type;

use super::buffers::Buffers;
use super::nodes::{Node, Parts};
use crate::formats::gltf::damaged;
use crate::formats::limits;
use crate::storage::ReadError;

/// A joint counts as posed if a component of its rotation is this far from that of its bind pose.
const ROTATION_TOLERANCE: f32 = 1e-3;
/// The share by which a joint's offset may differ in the bind pose, for that to be believed.
const OFFSET_TOLERANCE: f32 = 0.01;

/// Reads a matrix for each joint of `skin`.
pub fn inverse_binds(buffers: &mut Buffers, skin: &Skin) -> Result<Vec<Mat4>, ReadError> {
    let count = limits::BONES.check(skin.joints.len().saturating_sub(1))? + 1;
    let Some(accessor) = skin.inverse_bind_matrices else {
        return Ok(vec![Mat4::IDENTITY; count]);
    };
    let layout = buffers.layout(accessor, Type::Mat4)?;
    if layout.count < skin.joints.len() {
        return Err(damaged("a skin has more joints than matrices").into());
    }
    let numbers = buffers.sane_numbers(&layout)?;
    let (matrices, _) = numbers.as_chunks();
    Ok(matrices
        .iter()
        .take(count)
        .map(Mat4::from_cols_array)
        .collect())
}

/// Returns the rotation that each posed joint has in the bind pose, by its position in the file.
///
/// A file with no animation is left as it stands. A skin that cannot be read is reported with its
/// mesh.
pub fn bind_rotations(buffers: &mut Buffers, nodes: &[Node]) -> HashMap<usize, Quat> {
    let root = buffers.root;
    let mut rotations = HashMap::new();
    if root.animations.is_empty() {
        return rotations;
    }
    let Some(skin) = root.skins.iter().max_by_key(|skin| skin.joints.len()) else {
        return rotations;
    };
    let Ok(matrices) = inverse_binds(buffers, skin) else {
        return rotations;
    };
    let joints = skin.joints.iter().map(|joint| joint.value());
    let by_node: HashMap<usize, Mat4> = joints.zip(matrices).collect();
    let mut moved_count = 0;
    for node in nodes {
        let Some(own) = by_node.get(&node.index) else {
            continue;
        };
        let Some(parent) = node.parent.and_then(|parent| by_node.get(&parent)) else {
            continue;
        };
        let bound = Parts::of_matrix(*parent * own.inverse());
        let offset = node.parts.translation;
        let tolerance = OFFSET_TOLERANCE * offset.length().max(OFFSET_TOLERANCE);
        if !bound.translation.abs_diff_eq(offset, tolerance) {
            moved_count += 1;
        }
        if !is_same_rotation(bound.rotation, node.parts.rotation) {
            rotations.insert(node.index, bound.rotation);
        }
    }
    // A pose moves the pelvis and little else. Matrices that move more are of another skeleton.
    if moved_count > by_node.len() / 10 + 1 {
        rotations.clear();
    }
    rotations
}

fn is_same_rotation(a: Quat, b: Quat) -> bool {
    a.abs_diff_eq(b, ROTATION_TOLERANCE) || a.abs_diff_eq(-b, ROTATION_TOLERANCE)
}
