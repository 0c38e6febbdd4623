//! The one pose function. The viewport, the exporters, `check` and the command line all go through it.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{Affine2, Vec4};

use super::solve::{Goal, bone_or_root, run_help_bones, set};
use super::{BoundClip, Event, Figure, Mixer, Timing, Transform, mirror};

/// Something that gives a pose at a time: a clip, one clip over another, or a sequence.
pub trait Motion: Send + Sync {
    fn figure(&self) -> &Arc<Figure>;
    fn timing(&self) -> Timing;
    /// Where the root is in clip space.
    fn root_at(&self, time: f32) -> Transform;
    /// The clip that supplies events, motion points and UV matrices, if there is a main one.
    fn bound(&self) -> Option<&BoundClip>;
    /// Leaves the channels at `time` in `mixer`, and returns the root.
    fn mix(&self, time: f32, mixer: &mut Mixer) -> Transform;

    /// When there is nothing more to see. A timeline may run on past that, and an export should not.
    fn end(&self) -> f32 {
        self.timing().duration
    }

    /// Its events, on its own clock.
    fn events(&self) -> Cow<'_, [Event]> {
        self.bound()
            .map(|bound| Cow::Borrowed(bound.clip.events.as_slice()))
            .unwrap_or_default()
    }
}

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    clap::ValueEnum,
    serde::Serialize,
    serde::Deserialize,
)]
#[serde(rename_all = "kebab-case")]
pub enum RootMode {
    /// The figure stays at the origin
    #[default]
    InPlace,
    /// Where the clip was authored, so that paired clips line up
    Authored,
    /// Travelling, from the origin
    Origin,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct PoseOptions {
    pub root: RootMode,
    /// Whole loops already walked; counts only from the origin.
    pub laps: u32,
    pub mirror: bool,
    /// Whether to place motion points too.
    pub points: bool,
    /// How much of its motion each chain keeps. Empty keeps all.
    pub chain_weights: Vec<f32>,
}

/// A solved pose, and the buffers that solving needs. Reusing one allocates nothing.
#[derive(Debug, Clone, Default)]
pub struct Pose {
    /// Takes root space to the space that is shown.
    pub root: Transform,
    /// In root space, as are goals and points.
    pub bones: Vec<Transform>,
    pub goals: Vec<Goal>,
    pub points: Vec<Transform>,
    pub uv: [Affine2; 2],
    mixer: Mixer,
    unedited: Vec<Transform>,
}

impl PoseOptions {
    /// Where the root of `motion` is shown at `time`.
    pub fn root_at(&self, motion: &dyn Motion, time: f32) -> Transform {
        self.place(motion, motion.root_at(time))
    }

    fn place(&self, motion: &dyn Motion, authored: Transform) -> Transform {
        let shown = match self.root {
            RootMode::InPlace => return Transform::IDENTITY,
            RootMode::Authored => authored,
            RootMode::Origin if self.laps == 0 => authored.relative_to(motion.root_at(0.0)),
            RootMode::Origin => {
                let start = motion.root_at(0.0);
                motion
                    .root_at(motion.timing().duration)
                    .relative_to(start)
                    .repeated(self.laps)
                    * authored.relative_to(start)
            }
        };
        let shown = Transform::IDENTITY.blend(shown, self.weight(Some(0)));
        if self.mirror { shown.mirrored() } else { shown }
    }

    fn weight(&self, chain: Option<usize>) -> f32 {
        chain
            .and_then(|chain| self.chain_weights.get(chain))
            .copied()
            .unwrap_or(1.0)
    }
}

impl Pose {
    pub fn of(motion: &dyn Motion, time: f32, options: &PoseOptions) -> Self {
        let mut pose = Self::default();
        pose.solve(motion, time, options);
        pose
    }

    /// Samples, blends per rig unit, solves, and runs the help bones.
    pub fn solve(&mut self, motion: &dyn Motion, time: f32, options: &PoseOptions) {
        let figure = motion.figure();
        self.root = options.place(motion, motion.mix(time, &mut self.mixer));
        self.bones
            .resize(figure.skeleton.len(), Transform::IDENTITY);
        self.goals
            .resize(figure.solver.limbs.len(), Goal::default());
        figure
            .solver
            .solve(&self.mixer.mixed, &mut self.bones, &mut self.goals);
        if !options.chain_weights.is_empty() {
            self.mute(figure, options);
        }
        run_help_bones(&figure.helpers, &figure.skeleton, &mut self.bones);

        self.points.clear();
        self.uv = [Affine2::IDENTITY; 2];
        if let Some(bound) = motion.bound() {
            if options.points {
                self.points.extend(bound.points(time, &self.bones));
            }
            if bound.clip.uv.is_some() {
                self.uv = bound.clip.uv_at(time);
            }
        }
        if options.mirror {
            self.mirror(figure);
        }
    }

    /// Whether every bone has a finite place. One sum tells, as anything added to infinity or NaN is not finite.
    pub fn is_finite(&self) -> bool {
        let mut sum = Vec4::from(self.root.rotation) + self.root.translation.extend(0.0);
        for bone in &self.bones {
            sum += Vec4::from(bone.rotation) + bone.translation.extend(0.0);
        }
        sum.is_finite()
    }

    /// `bone` in the space that is shown.
    pub fn shown(&self, bone: usize) -> Transform {
        self.root * bone_or_root(&self.bones, Some(bone))
    }

    /// Eases chains back to rest, relative to their parents.
    fn mute(&mut self, figure: &Figure, options: &PoseOptions) {
        self.unedited.clone_from(&self.bones);
        for (index, bone) in figure.skeleton.parents_first() {
            let rest = if bone.parent.is_some() {
                bone.rest
            } else {
                Transform::at(figure.lift) * bone.rest
            };
            let local = rest.blend(
                figure.skeleton.local_space(&self.unedited, index),
                options.weight(figure.chain_of(index)),
            );
            let placed = bone_or_root(&self.bones, bone.parent) * local;
            set(&mut self.bones, index, placed);
        }
    }

    pub(super) fn mirror(&mut self, figure: &Figure) {
        self.unedited.clone_from(&self.bones);
        mirror::mirror(
            &figure.skeleton,
            figure.mates(),
            &self.unedited,
            &mut self.bones,
        );
        let reflected = |vector: glam::Vec3A| Transform::at(vector).mirrored().translation;
        for goal in &mut self.goals {
            let bone = figure.mates().get(goal.bone).copied().unwrap_or(goal.bone);
            *goal = Goal {
                bone,
                target: reflected(goal.target),
                pole: reflected(goal.pole),
                ..*goal
            };
        }
        self.points
            .iter_mut()
            .for_each(|point| *point = point.mirrored());
    }
}

/// A second clip over a first: an upper body through a mask, or a face.
#[derive(Debug)]
pub struct Layered {
    pub base: Arc<BoundClip>,
    /// On the same figure. It repeats if it is a loop, and else holds its end.
    pub overlay: BoundClip,
    pub mask: Option<Vec<f32>>,
}

impl Motion for Layered {
    fn figure(&self) -> &Arc<Figure> {
        &self.base.figure
    }

    fn timing(&self) -> Timing {
        self.base.timing()
    }

    fn root_at(&self, time: f32) -> Transform {
        self.base.root_at(time)
    }

    fn bound(&self) -> Option<&BoundClip> {
        Some(&self.base)
    }

    fn mix(&self, time: f32, mixer: &mut Mixer) -> Transform {
        let timing = self.overlay.timing();
        let overlay_time = if timing.loops && timing.duration > 0.0 {
            time % timing.duration
        } else {
            time
        };
        mixer.begin(self.figure());
        mixer.add(&self.base, time, 1.0, None);
        mixer.finish_layer(self.figure());
        mixer.add(&self.overlay, overlay_time, 1.0, self.mask.as_deref());
        mixer.finish_layer(self.figure());
        self.root_at(time)
    }
}
