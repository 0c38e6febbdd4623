//! The models that stand for a figure's joints.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec3, EulerRot, Quat};

use super::objects::{Class, ObjectId, Objects};
use super::record::{Record, property};
use crate::anim::{ContinuousEuler, Transform};
use crate::export::channels::Property;
use crate::export::joints::{PointJoint, ROOT_JOINT, joint_of, root_name};
use crate::export::rest_pose::RestPose;

/// A child takes on its parent's scale as a product of matrices would give it.
const INHERITS_WHOLE_TRANSFORM: i32 = 1;

/// The models of one figure, which all of its takes share.
pub struct Armature {
    pub rest_pose: Arc<RestPose>,
    /// What the root and the meshes hang from.
    pub parent: Parent,
    /// The model of the added root, then that of each bone.
    pub joints: Vec<JointModel>,
    /// The models of the motion points that any take has had so far.
    points: HashMap<PointJoint, ObjectId>,
}

/// The model of the added root or of a bone.
pub struct JointModel {
    pub id: ObjectId,
    pub name: String,
}

/// The scene, or an empty model in it.
#[derive(Clone, Copy)]
pub struct Parent {
    pub id: ObjectId,
    pub place: Transform,
}

impl Parent {
    pub const SCENE: Self = Self {
        id: ObjectId::SCENE,
        place: Transform::IDENTITY,
    };

    /// Adds an empty model, of which importers make an object with its own names for bones.
    pub fn add(objects: &mut Objects, name: &str, place: Transform) -> Self {
        let id = add_empty(objects, name, place);
        objects.connect(id, ObjectId::SCENE);
        Self { id, place }
    }
}

impl Armature {
    pub fn add(objects: &mut Objects, rest_pose: &Arc<RestPose>, parent: Parent) -> Self {
        let skeleton = &rest_pose.figure.skeleton;
        let mut names = vec![root_name(skeleton, str::eq_ignore_ascii_case)];
        names.extend(skeleton.bones().iter().map(|bone| bone.name.clone()));
        let mut joints = Vec::new();
        for (name, rest) in names.into_iter().zip(rest_pose.locals(0)) {
            let id = add_bone(objects, &name, rest);
            joints.push(JointModel { id, name });
        }
        objects.connect(joints[ROOT_JOINT].id, parent.id);
        for (bone, joint) in skeleton.bones().iter().zip(&joints[1..]) {
            objects.connect(joint.id, joints[joint_of(bone.parent)].id);
        }
        Self {
            rest_pose: rest_pose.clone(),
            parent,
            joints,
            points: HashMap::new(),
        }
    }

    /// The model of each joint of a take with `points`. Points that are new get one.
    pub fn models_with(&mut self, objects: &mut Objects, points: &[PointJoint]) -> Vec<ObjectId> {
        let mut models: Vec<ObjectId> = self.joints.iter().map(|joint| joint.id).collect();
        for point in points {
            if !self.points.contains_key(point) {
                let model = add_empty(objects, &point.name, Transform::IDENTITY);
                objects.connect(model, self.joints[joint_of(point.parent)].id);
                self.points.insert(point.clone(), model);
            }
            models.push(self.points[point]);
        }
        models
    }
}

/// Turns one rotation after another into the format's angles: degrees about x, then y, then z.
pub struct Angles(ContinuousEuler);

impl Angles {
    pub fn new() -> Self {
        Self(ContinuousEuler::new(EulerRot::ZYX))
    }

    pub fn of(&mut self, rotation: Quat) -> DVec3 {
        let [about_z, about_y, about_x] = self.0.angles(rotation).to_array();
        DVec3::new(about_x, about_y, about_z).map(f64::to_degrees)
    }
}

/// The format's name for a part of a model's transform.
pub fn property_name(property: Property) -> &'static str {
    match property {
        Property::Translation => "Lcl Translation",
        Property::Rotation => "Lcl Rotation",
        Property::Scale => "Lcl Scaling",
    }
}

/// Completes the record of a model that is at `rest`.
///
/// The rest rotation is a pre-rotation, which Maya calls the joint's orientation. Curves then start
/// from zero, and stay clear of gimbal lock for longer.
pub fn model(record: Record, rest: Transform) -> Record {
    let local = |part: Property, vector: DVec3| property::local(property_name(part), vector);
    record
        .field("Version", 232)
        .properties([
            property::vector("PreRotation", Angles::new().of(rest.rotation)),
            property::switched_on("RotationActive"),
            property::choice("InheritType", INHERITS_WHOLE_TRANSFORM),
            property::integer("DefaultAttributeIndex", 0),
            local(Property::Translation, rest.translation.as_dvec3()),
            local(Property::Rotation, DVec3::ZERO),
            local(Property::Scale, DVec3::splat(rest.scale.into())),
        ])
        .field("Culling", "CullingOff")
}

fn add_bone(objects: &mut Objects, name: &str, rest: Transform) -> ObjectId {
    let bone = objects.add(Class::BONE, name, |record| model(record, rest));
    let attribute = objects.add(Class::BONE_ATTRIBUTE, name, |record| {
        record.field("TypeFlags", "Skeleton")
    });
    objects.connect(attribute, bone);
    bone
}

fn add_empty(objects: &mut Objects, name: &str, rest: Transform) -> ObjectId {
    let empty = objects.add(Class::EMPTY, name, |record| model(record, rest));
    let attribute = objects.add(Class::EMPTY_ATTRIBUTE, name, |record| {
        record.field("TypeFlags", "Null")
    });
    objects.connect(attribute, empty);
    empty
}
