//! Tells apart the figures of a file that has several, such as a clip with its partner.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use gltf::json::Animation;

use super::armature::Armature;
use super::bind_pose::bind_rotations;
use super::clip::clip;
use super::file::GltfFile;
use super::nodes::Node;
use crate::anim::{Bone, BoundClip, Figure};
use crate::families::character::FigureClip;
use crate::storage::ReadError;

/// The joints that hang from one node, with all below them.
struct FigureNodes {
    /// That node, unless they are at the top of the file.
    holder: Option<usize>,
    /// Whether one of those joints is a root. A second root is another figure's.
    has_root: bool,
    members: HashSet<usize>,
}

/// Returns what each figure does in `animation`, or nothing if the file has only one.
pub fn figure_clips(file: &GltfFile, animation: &Animation) -> Result<Vec<FigureClip>, ReadError> {
    let figures = find_figures(&file.nodes);
    let mut clips = Vec::new();
    if figures.len() < 2 {
        return Ok(clips);
    }
    let by_index: HashMap<usize, &Node> =
        file.nodes.iter().map(|node| (node.index, node)).collect();
    let rotations = bind_rotations(&mut file.buffers(), &file.nodes);
    for mut figure in figures {
        let holder = figure.holder.and_then(|index| by_index.get(&index));
        let mut above = holder;
        while let Some(node) = above {
            figure.members.insert(node.index);
            above = node.parent.and_then(|index| by_index.get(&index));
        }
        let is_member = |node: &&Node| figure.members.contains(&node.index);
        let nodes: Vec<Node> = file.nodes.iter().filter(is_member).cloned().collect();
        let Some(named_after) = holder.copied().or(nodes.first()) else {
            continue;
        };
        let armature = Armature::new(&nodes, &rotations)?;
        let own_clip = Arc::new(clip(file, &armature, animation)?);
        let alone = Arc::new(Figure::new(armature.skeleton, None));
        clips.push(FigureClip {
            name: named_after.name.clone(),
            bound: Arc::new(BoundClip::new(own_clip, alone)),
        });
    }
    Ok(clips)
}

/// `nodes` are depth first.
fn find_figures(nodes: &[Node]) -> Vec<FigureNodes> {
    let mut figures: Vec<FigureNodes> = Vec::new();
    let mut figure_of_node: HashMap<usize, usize> = HashMap::new();
    for node in nodes {
        let of_parent = node.parent.and_then(|parent| figure_of_node.get(&parent));
        let position = match of_parent {
            Some(position) => *position,
            None if node.is_joint => place_top_joint(node, &mut figures),
            None => continue,
        };
        figure_of_node.insert(node.index, position);
        if let Some(figure) = figures.get_mut(position) {
            figure.members.insert(node.index);
        }
    }
    figures
}

/// Returns the position of the figure of a joint that has none above it, which may be a new one.
fn place_top_joint(joint: &Node, figures: &mut Vec<FigureNodes>) -> usize {
    let is_root = Bone::is_root_name(&joint.name);
    for (position, figure) in figures.iter_mut().enumerate() {
        if figure.holder == joint.parent && !(is_root && figure.has_root) {
            figure.has_root |= is_root;
            return position;
        }
    }
    figures.push(FigureNodes {
        holder: joint.parent,
        has_root: is_root,
        members: HashSet::new(),
    });
    figures.len() - 1
}
