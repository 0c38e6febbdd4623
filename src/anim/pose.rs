//! The one pose function. The viewport, the exporters, `check` and the command line all call it.

use glam::{BVec4A, Vec4};

use super::figure::Figure;
use super::index::{BoneIndex, PerBone, PerChain};
use super::limb_step::Goal;
use super::mirror::{mirror, unturned};
use super::mixer::Mixer;
use super::motion::Motion;
use super::pose_options::PoseOptions;
use super::skeleton::bone_or_root;
use super::socket::{BoundSocket, PointMixer};
use super::transform::{Transform, mirror_vector};

/// A solved pose, and the buffers that solving needs. Reusing one allocates nothing.
#[derive(Debug, Clone, Default)]
pub struct Pose {
    /// It takes root space to the space that is shown.
    pub root: Transform,
    /// The bones, in root space.
    pub bones: PerBone<Transform>,
    /// What each IK limb was asked to do, in root space.
    pub goals: Vec<Goal>,
    /// The motion points of the main clip, in root space, if the options asked for them.
    pub points: Vec<Transform>,
    mixer: Mixer,
    /// A copy of the bones, for the steps that read one pose while they write another.
    unedited: PerBone<Transform>,
}

impl Pose {
    /// Solves one pose in new buffers. For many frames, keep a pose and call [`Self::solve`].
    pub fn of(motion: &dyn Motion, time: f32, options: &PoseOptions) -> Self {
        let mut pose = Self::default();
        pose.solve(motion, time, options);
        pose
    }

    /// Samples and blends the clips of `motion`, solves the rig, and runs the help bones.
    pub fn solve(&mut self, motion: &dyn Motion, time: f32, options: &PoseOptions) {
        let figure = motion.figure();
        let authored_root = motion.mix(time, &mut self.mixer);
        self.root = options.place_root(motion, authored_root);

        self.bones
            .resize(figure.skeleton.len(), Transform::IDENTITY);
        figure
            .solver
            .solve(&self.mixer.mixed, &mut self.bones, &mut self.goals);
        if figure.skeleton.scale_only_moves_bones() {
            for bone in &mut self.bones {
                bone.scale = 1.0;
            }
        }
        if !options.chain_weights.is_empty() {
            self.mute(figure, &options.chain_weights);
        }
        figure.help_bones.run(&mut self.bones);

        self.points.clear();
        if options.points
            && let Some(bound) = motion.bound()
        {
            for point in &bound.clip.points {
                self.points
                    .push(bound.place_point(point, time, &self.bones));
            }
        }
        if options.mirror {
            self.mirror(figure);
        }
    }

    /// Whether the root and every bone have a finite place.
    pub fn is_finite(&self) -> bool {
        let mut finite = finite_parts(&self.root);
        for bone in &self.bones {
            finite &= finite_parts(bone);
        }
        finite.all()
    }

    /// Where `bone` is in the space that is shown.
    pub fn shown(&self, bone: BoneIndex) -> Transform {
        self.root * self.bones[bone]
    }

    /// Where `socket` is in root space. The arguments must be those that this pose was solved with.
    ///
    /// In a mirrored pose it is on the other side: what the right hand held is in the left.
    pub fn socket(
        &self,
        motion: &dyn Motion,
        time: f32,
        options: &PoseOptions,
        socket: &BoundSocket,
    ) -> Transform {
        let figure = motion.figure();
        let unmirrored = if options.mirror {
            &self.unedited
        } else {
            &self.bones
        };
        let mut place = bone_or_root(unmirrored, socket.bone) * socket.offset_at(time);
        if let Some(point) = socket.point {
            let mut mixer = PointMixer::new(figure, unmirrored, point, socket.bone, place);
            motion.mix_point(time, &mut mixer);
            place = mixer.place;
        }
        if !options.mirror {
            return place;
        }
        let Some(bone) = socket.bone else {
            return place.mirrored();
        };
        // The two sides of a skeleton need not be alike, so the place is carried over by its bone.
        let skeleton = &figure.skeleton;
        let local = place.relative_to(unturned(skeleton, unmirrored, Some(bone)));
        unturned(skeleton, &self.bones, Some(figure.mates()[bone])) * local.mirrored()
    }

    /// Eases each chain back to rest, relative to its parent, as far as its weight is below 1.
    fn mute(&mut self, figure: &Figure, weights: &PerChain<f32>) {
        self.unedited.raw.clone_from(&self.bones.raw);
        for (index, bone) in figure.skeleton.parents_first() {
            let rest = match bone.parent {
                Some(_) => bone.rest,
                None => Transform::at(figure.lift) * bone.rest,
            };
            let animated = figure.skeleton.local_space(&self.unedited, index);
            let local = rest.blend(animated, weights[figure.chain_of(index)]);
            self.bones[index] = bone_or_root(&self.bones, bone.parent) * local;
        }
    }

    /// Reflects the bones, the goals and the points.
    pub(super) fn mirror(&mut self, figure: &Figure) {
        let mates = figure.mates();
        self.unedited.raw.clone_from(&self.bones.raw);
        mirror(&figure.skeleton, mates, &self.unedited, &mut self.bones);
        for goal in &mut self.goals {
            goal.bone = mates[goal.bone];
            goal.target = mirror_vector(goal.target);
            goal.pole = mirror_vector(goal.pole);
        }
        for point in &mut self.points {
            *point = point.mirrored();
        }
    }
}

/// One sum is enough to tell, as anything added to infinity or NaN is not finite.
#[inline]
fn finite_parts(transform: &Transform) -> BVec4A {
    let sum = Vec4::from(transform.rotation) + transform.translation.extend(transform.scale);
    sum.is_finite_mask()
}
