//! The nodes that stand for a figure's joints.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Quat, Vec3A};
use gltf_json::scene::UnitQuaternion;
use gltf_json::{Index, Node};

use super::builder::Builder;
use crate::anim::Transform;
use crate::export::joints::{PointJoint, ROOT_JOINT, joint_of, root_name};
use crate::export::rest_pose::RestPose;

/// The nodes of one figure, which all of its animations share.
pub struct Armature {
    pub rest_pose: Arc<RestPose>,
    /// The node of the added root, then that of each bone.
    pub skeleton_nodes: Vec<Index<Node>>,
    /// The nodes of the motion points that any animation has had so far.
    point_nodes: HashMap<PointJoint, Index<Node>>,
}

impl Armature {
    /// Adds the skeleton of `rest_pose` to the scene.
    pub fn add(builder: &mut Builder, rest_pose: &Arc<RestPose>) -> Self {
        let skeleton = &rest_pose.figure.skeleton;
        let root_name = root_name(skeleton, str::eq);
        let mut nodes = vec![add_node(builder, &root_name, Transform::IDENTITY)];
        for (bone, rest) in skeleton.bones().iter().zip(&rest_pose.locals(0)[1..]) {
            nodes.push(add_node(builder, &bone.name, *rest));
        }
        for (bone, node) in skeleton.bones().iter().zip(&nodes[1..]) {
            builder.add_child(nodes[joint_of(bone.parent)], *node);
        }
        builder.top_nodes.push(nodes[ROOT_JOINT]);
        Self {
            rest_pose: rest_pose.clone(),
            skeleton_nodes: nodes,
            point_nodes: HashMap::new(),
        }
    }

    /// The node of `joint` in an animation with `points`, unless it is a point that is new.
    pub fn find_node(&self, joint: usize, points: &[PointJoint]) -> Option<Index<Node>> {
        match joint.checked_sub(self.skeleton_nodes.len()) {
            Some(point) => self.point_nodes.get(&points[point]).copied(),
            None => Some(self.skeleton_nodes[joint]),
        }
    }

    /// The node of each joint of an animation with `points`. Points that are new get one.
    pub fn nodes_with(&mut self, builder: &mut Builder, points: &[PointJoint]) -> Vec<Index<Node>> {
        let mut nodes = self.skeleton_nodes.clone();
        for point in points {
            if !self.point_nodes.contains_key(point) {
                let node = add_node(builder, &point.name, Transform::IDENTITY);
                builder.add_child(self.skeleton_nodes[joint_of(point.parent)], node);
                self.point_nodes.insert(point.clone(), node);
            }
            nodes.push(self.point_nodes[point]);
        }
        nodes
    }
}

/// Puts the top nodes from position `first` on under a new one, which stands at `place`.
///
/// Importers then make an object of each actor, and its bones keep names that another's have too.
pub fn group_top_nodes(builder: &mut Builder, first: usize, name: &str, place: Transform) {
    let group = add_node(builder, name, place);
    for child in builder.top_nodes.split_off(first) {
        builder.add_child(group, child);
    }
    builder.top_nodes.push(group);
}

/// Adds a node, and leaves out the parts of `rest` that are glTF's defaults.
fn add_node(builder: &mut Builder, name: &str, rest: Transform) -> Index<Node> {
    let mut node = Node {
        name: Some(name.into()),
        ..Node::default()
    };
    if rest.translation != Vec3A::ZERO {
        node.translation = Some(rest.translation.to_array());
    }
    if rest.rotation != Quat::IDENTITY {
        node.rotation = Some(UnitQuaternion(rest.rotation.normalize().to_array()));
    }
    if rest.scale != 1.0 {
        node.scale = Some([rest.scale; 3]);
    }
    builder.root.push(node)
}
