//! Samples an actor frame by frame into local transforms, which every posed format stores.

use std::sync::Arc;

use super::exporter::Item;
use super::frames::Frames;
use super::job::Job;
use super::joints::{PointJoint, point_joints};
use super::outcome::Outcome;
use super::rest_pose::RestPose;
use super::selection::Subject;
use crate::anim::{BoneIndex, Pose, Transform};
use crate::progress::Progress;
use crate::scene::{Actor, ActorIndex, CharacterMeshes, Scene, ScenePose};

/// The most frames times joints in one animation. At this limit a text file is about 2 GB.
const MOST_TRANSFORMS: usize = 32_000_000;
/// The same limit for a format that holds a whole animation in memory, where it takes 770 MB.
const MOST_HELD_TRANSFORMS: usize = 16_000_000;

/// Poses one frame at a time, so that a format which can stream holds no more than that.
pub struct Baker<'a> {
    pub frames: Frames,
    /// The joints that follow the bones. Only glTF and FBX have them.
    pub points: Vec<PointJoint>,
    pub rest_pose: Arc<RestPose>,
    scene: Scene,
    actor: ActorIndex,
    progress: &'a Progress,
    poses: ScenePose,
    locals: Vec<Transform>,
}

impl<'a> Baker<'a> {
    /// Bakes a motion that plays alone. It fails as [`Self::of_actor`] does.
    pub fn new(subject: &Subject, item: &mut Item<'a>) -> Outcome<Self> {
        let mut actor = Actor::new(subject.motion.clone(), CharacterMeshes::none());
        actor.options = item.job.options.pose_options();
        let rest_pose = item.rest_pose(subject.motion.figure(), &subject.resolved);
        Self::of_actor(Scene::of(actor), ActorIndex::MAIN, rest_pose, item.job)
    }

    /// Bakes one actor over the frames of the main one. Fails if the range is empty, or the
    /// animation would be too large.
    pub fn of_actor(
        scene: Scene,
        actor: ActorIndex,
        rest_pose: Arc<RestPose>,
        job: &Job<'a>,
    ) -> Outcome<Self> {
        let own = &scene.actors()[actor];
        let points = if own.options.points {
            point_joints(&*own.motion)
        } else {
            Vec::new()
        };
        let baker = Self {
            frames: Frames::new(&*scene.actors()[ActorIndex::MAIN].motion, job.options)?,
            points,
            rest_pose,
            scene,
            actor,
            progress: job.progress,
            poses: ScenePose::default(),
            locals: Vec::new(),
        };
        baker.require_at_most(MOST_TRANSFORMS)?;
        Ok(baker)
    }

    /// How many transforms the whole animation has.
    pub fn transform_count(&self) -> usize {
        self.frames.count.saturating_mul(self.joint_count())
    }

    /// Each joint relative to its parent, and the root in the scene, at `time` of the export. Fails
    /// after a cancel.
    pub fn locals_at(&mut self, time: f32) -> Outcome<&[Transform]> {
        if self.progress.is_cancelled() {
            return Err("the export was cancelled".into());
        }
        let motion_time = self.frames.motion_time(time);
        self.poses.solve(&self.scene, motion_time);

        let posed = &self.poses[self.actor];
        let pose = &posed.pose;
        let motion = &self.scene.actors()[self.actor].motion;
        let skeleton = &motion.figure().skeleton;
        let mut root = posed.root();
        // An animation cannot hide a node, so an actor that is not there has no size.
        if !motion.is_present(motion_time) {
            root.scale = 0.0;
        }
        self.locals.clear();
        let rest_pose = &self.rest_pose;
        self.locals.push(rest_pose.convert(root, None, None));
        for (index, bone) in skeleton.bones().iter_enumerated() {
            let local = local_space(pose.bones[index], bone.parent, pose);
            self.locals
                .push(rest_pose.convert(local, bone.parent, Some(index)));
        }
        for (point, placed) in self.points.iter().zip(&pose.points) {
            let local = local_space(*placed, point.parent, pose);
            self.locals
                .push(rest_pose.convert(local, point.parent, None));
        }
        Ok(&self.locals)
    }

    /// Poses every frame.
    pub fn bake(&mut self) -> Outcome<Baked> {
        self.require_at_most(MOST_HELD_TRANSFORMS)?;
        let frames = self.frames;
        let mut transforms = vec![Transform::IDENTITY; self.transform_count()];
        for (frame, time) in frames.times().enumerate() {
            for (joint, local) in self.locals_at(time)?.iter().enumerate() {
                transforms[joint * frames.count + frame] = *local;
            }
        }
        Ok(Baked { frames, transforms })
    }

    fn joint_count(&self) -> usize {
        let motion = &self.scene.actors()[self.actor].motion;
        1 + motion.figure().skeleton.len() + self.points.len()
    }

    fn require_at_most(&self, most_transforms: usize) -> Outcome<()> {
        if self.transform_count() <= most_transforms {
            return Ok(());
        }
        let frames = self.frames.count;
        let joints = self.joint_count();
        let message = format!(
            "{frames} frames of {joints} joints are past the limit of {most_transforms} for one \
             animation. Export a shorter range, or at a lower rate"
        );
        Err(message.into())
    }
}

/// Takes `placed` from root space to the space of its `parent` bone.
fn local_space(placed: Transform, parent: Option<BoneIndex>, pose: &Pose) -> Transform {
    match parent {
        Some(parent) => placed.relative_to(pose.bones[parent]),
        None => placed,
    }
}

/// A whole animation, joint by joint.
#[derive(Debug)]
pub struct Baked {
    pub frames: Frames,
    transforms: Vec<Transform>,
}

impl Baked {
    /// The transform of `joint` at each frame.
    pub fn track(&self, joint: usize) -> &[Transform] {
        let count = self.frames.count;
        &self.transforms[joint * count..][..count]
    }
}
