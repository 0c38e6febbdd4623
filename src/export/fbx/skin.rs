//! What ties a mesh to an armature: a cluster of vertices for each joint, and a bind pose.

use glam::{Mat3, Mat4};

use super::armature::Armature;
use super::objects::{Class, ObjectId, Objects};
use super::record::Record;
use crate::anim::{Mesh, Vertex};
use crate::export::joints::joint_of;
use crate::export::rest_pose::RestPose;

/// Joints agree on a vertex if they put it no more than this many metres apart.
const AGREEMENT: f32 = 1e-4;

/// A cluster for the added root, then one for each bone.
pub struct Skin {
    clusters: Vec<Cluster>,
}

/// The vertices that one joint moves.
struct Cluster {
    inverse_bind: Mat4,
    vertices: Vec<i32>,
    weights: Vec<f64>,
}

impl Skin {
    /// Ties `vertices`, which are some of those of `mesh`, to their joints, and moves them to where
    /// the file has them.
    pub fn bind(vertices: &mut [Vertex], mesh: &Mesh, rest_pose: &RestPose) -> Self {
        let inverse_binds = if pose_at_rest(vertices, mesh, rest_pose) {
            rest_pose.inverse_binds()
        } else {
            rest_pose.inverse_binds_of(mesh)
        };
        let mut clusters: Vec<Cluster> = inverse_binds.into_iter().map(Cluster::new).collect();
        for (position, vertex) in vertices.iter_mut().enumerate() {
            vertex.position = rest_pose.vertex(vertex.position);
            for (joint, weight) in influences(vertex) {
                let cluster = &mut clusters[joint_of(mesh.joints[joint].bone)];
                cluster.vertices.push(position as i32);
                cluster.weights.push(weight.into());
            }
        }
        Self { clusters }
    }

    /// Adds the skin, which the caller connects to its geometry, and the bind pose of `mesh_model`.
    pub fn add_to(
        self,
        objects: &mut Objects,
        armature: &Armature,
        mesh_model: ObjectId,
        name: &str,
    ) -> ObjectId {
        let skin = objects.add(Class::SKIN, name, |record| {
            let record = record.field("Version", 101);
            record.field("Link_DeformAcuracy", 50.0)
        });
        let place = armature.parent.place.matrix();
        let mut pose = vec![pose_entry(mesh_model, place)];
        if armature.parent.id != ObjectId::SCENE {
            pose.push(pose_entry(armature.parent.id, place));
        }
        for (cluster, joint) in self.clusters.into_iter().zip(&armature.joints) {
            let bind = cluster.inverse_bind.inverse();
            // A joint that was bound with no size has no place to state.
            let joint_place = if bind.is_finite() {
                place * bind
            } else {
                place
            };
            pose.push(pose_entry(joint.id, joint_place));
            let id = objects.add(Class::CLUSTER, &joint.name, |record| {
                cluster.fill(record).matrix("TransformLink", joint_place)
            });
            objects.connect(id, skin);
            objects.connect(joint.id, id);
        }
        objects.add(Class::BIND_POSE, name, |record| {
            record
                .field("Type", "BindPose")
                .field("Version", 100)
                .field("NbPoseNodes", pose.len() as i32)
                .children(pose)
        });
        skin
    }
}

impl Cluster {
    fn new(inverse_bind: Mat4) -> Self {
        Self {
            inverse_bind,
            vertices: Vec::new(),
            weights: Vec::new(),
        }
    }

    fn fill(self, record: Record) -> Record {
        let user_data = Record::new("UserData").value("").value("");
        let mut record = record.field("Version", 100).child(user_data);
        if !self.vertices.is_empty() {
            record = record.field("Indexes", self.vertices);
            record = record.field("Weights", self.weights);
        }
        record.matrix("Transform", self.inverse_bind)
    }
}

fn pose_entry(model: ObjectId, place: Mat4) -> Record {
    let entry = Record::new("PoseNode").field("Node", model.0);
    entry.matrix("Matrix", place)
}

/// The joints that move `vertex`, each with its weight.
fn influences(vertex: &Vertex) -> impl Iterator<Item = (usize, f32)> {
    let joints = vertex.joints.into_iter().map(usize::from);
    joints
        .zip(vertex.weights)
        .filter(|(_, weight)| *weight > 0.0)
}

/// Puts `vertices` where the rest pose has them, unless binding them there would change how they
/// move. Returns whether it did.
///
/// Importers keep one bind pose for a skeleton, but a rigid part or an attachment is modelled in a
/// space of its own.
fn pose_at_rest(vertices: &mut [Vertex], mesh: &Mesh, rest_pose: &RestPose) -> bool {
    let pose = rest_pose.figure.skeleton.rest_pose();
    let joints = mesh.joints.iter();
    let matrices: Vec<Mat4> = joints.map(|joint| joint.skin_matrix(pose)).collect();
    for vertex in vertices.iter() {
        let posed = vertex.skinned(&matrices);
        for (joint, _) in influences(vertex) {
            let own = matrices[joint].transform_point3(vertex.position);
            if !own.abs_diff_eq(posed, AGREEMENT * posed.length().max(1.0)) {
                return false;
            }
        }
    }
    for vertex in vertices {
        let turn = Mat3::from_mat4(matrices[usize::from(vertex.joints[0])]);
        vertex.normal = (turn * vertex.normal).normalize_or(vertex.normal);
        vertex.position = vertex.skinned(&matrices);
    }
    true
}
