//! Recovers the rest pose of a file whose nodes stand in a frame of some animation.
//!
//! Many converters write such files. The pose that the skin was bound in is then the true rest.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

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
    let count = skin.joints.len();
    // One of the joints may be the root, which is no bone.
    limits::BONES.check(count.saturating_sub(1))?;
    let Some(accessor) = skin.inverse_bind_matrices else {
        return Ok(vec![Mat4::IDENTITY; count]);
    };
    let layout = buffers.layout(accessor, Type::Mat4)?;
    if layout.count < count {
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
/// Where skins share a joint, the one with the most joints decides. A file with no animation is
/// left as it stands. A skin that cannot be read is reported with its mesh.
pub fn bind_rotations(buffers: &mut Buffers, nodes: &[Node]) -> HashMap<usize, Quat> {
    let root = buffers.root;
    let mut rotations = HashMap::new();
    if root.animations.is_empty() {
        return rotations;
    }
    let nodes: HashMap<usize, &Node> = nodes.iter().map(|node| (node.index, node)).collect();
    let mut skins: Vec<&Skin> = root.skins.iter().collect();
    skins.retain(|skin| skin.inverse_bind_matrices.is_some());
    skins.sort_by_key(|skin| Reverse(skin.joints.len()));
    let mut decided = HashSet::new();
    for skin in skins {
        let Ok(matrices) = inverse_binds(buffers, skin) else {
            continue;
        };
        let joints = skin.joints.iter().map(|joint| joint.value());
        let by_node: HashMap<usize, Mat4> = joints.zip(matrices).collect();
        for (node, rotation) in rotations_in_skin(&by_node, &nodes) {
            if decided.insert(node.index) && !is_same_rotation(rotation, node.parts.rotation) {
                rotations.insert(node.index, rotation);
            }
        }
    }
    rotations
}

/// Lists the rotation that one skin binds each joint in, for those whose parents it has too. Both
/// maps go by position in the file.
fn rotations_in_skin<'a>(
    inverse_binds: &HashMap<usize, Mat4>,
    nodes: &HashMap<usize, &'a Node>,
) -> Vec<(&'a Node, Quat)> {
    let mut rotations = Vec::new();
    let mut moved_count = 0;
    for (index, own) in inverse_binds {
        let Some(&node) = nodes.get(index) else {
            continue;
        };
        let Some(parent) = node.parent.and_then(|parent| inverse_binds.get(&parent)) else {
            continue;
        };
        let bound = Parts::of_matrix(*parent * own.inverse());
        let offset = node.parts.translation;
        let tolerance = OFFSET_TOLERANCE * offset.length().max(OFFSET_TOLERANCE);
        if !bound.translation.abs_diff_eq(offset, tolerance) {
            moved_count += 1;
        }
        rotations.push((node, bound.rotation));
    }
    // A pose moves the pelvis and little else. Matrices that move more are of another skeleton.
    if moved_count > inverse_binds.len() / 10 + 1 {
        rotations.clear();
    }
    rotations
}

fn is_same_rotation(a: Quat, b: Quat) -> bool {
    a.abs_diff_eq(b, ROTATION_TOLERANCE) || a.abs_diff_eq(-b, ROTATION_TOLERANCE)
}
