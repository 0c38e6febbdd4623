//! Samples a motion frame by frame into local transforms, which is what every posed format stores.

use super::{Format, Options, Outcome};
use crate::anim::{Motion, Pose, PoseOptions, Skeleton, Transform};
use crate::progress::Progress;

/// Frames times joints, in one animation. At this limit a text file is about 2 GB.
const MOST_TRANSFORMS: usize = 32_000_000;
/// The same for glTF, which has to hold an animation in memory: about 500 MB.
const MOST_HELD_TRANSFORMS: usize = 16_000_000;
/// A length this close to a whole number of frames is one.
const WHOLE_FRAME_TOLERANCE: f32 = 0.02;

/// The frames of an export, and the moment of the motion that each shows.
#[derive(Debug, Clone, Copy)]
pub struct Frames {
    pub rate: f32,
    pub count: usize,
    /// The seconds that the export lasts.
    pub length: f32,
    /// Where the range starts in the motion.
    start: f32,
    /// Seconds of the motion for each second of the export.
    speed: f32,
}

impl Frames {
    pub fn new(motion: &dyn Motion, options: &Options) -> Outcome<Self> {
        let duration = motion.timing().duration;
        let rate = options.frame_rate.unwrap_or(motion.timing().rate());
        let [start, mut end] = options.range.unwrap_or([0.0, f32::MAX]);
        if end > duration {
            end = motion.end();
        }
        if start > end {
            return Err(
                format!("the range starts at {start} s, after its end at {end:.3} s").into(),
            );
        }
        let length = end - start;
        let steps = length * rate;
        let is_whole = (steps - steps.round()).abs() <= WHOLE_FRAME_TOLERANCE;
        // Only glTF can put its last key between two frames, and a rate that was asked for is wanted throughout.
        let may_end_between_frames = options.format == Format::Glb && options.frame_rate.is_none();
        if is_whole || may_end_between_frames {
            let count = (steps - WHOLE_FRAME_TOLERANCE).ceil() as usize + 1;
            return Ok(Self {
                rate,
                count,
                length,
                start,
                speed: 1.0,
            });
        }
        // A short last step would make a loop hitch, so the motion is fitted to the nearest whole number of frames.
        let whole_steps = steps.round().max(1.0);
        Ok(Self {
            rate,
            count: whole_steps as usize + 1,
            length: whole_steps / rate,
            start,
            speed: steps / whole_steps,
        })
    }

    /// The time of each frame in the export.
    pub fn times(self) -> impl Iterator<Item = f32> {
        (0..self.count).map(move |frame| (frame as f32 / self.rate).min(self.length))
    }

    /// The moment of the motion that shows at `time` of the export.
    pub fn motion_time(self, time: f32) -> f32 {
        self.start + time * self.speed
    }

    /// When the export shows the motion's `motion_time`.
    pub fn export_time(self, motion_time: f32) -> f32 {
        (motion_time - self.start) / self.speed
    }

    fn require_at_most(self, joints: usize, most_transforms: usize) -> Outcome<()> {
        if self.count.saturating_mul(joints) > most_transforms {
            return Err(format!(
                "{} frames of {joints} joints are past the limit of {most_transforms} for one animation. Export a shorter range, or at a lower rate",
                self.count
            ).into());
        }
        Ok(())
    }
}

/// The bone that each motion point hangs from; else it hangs from the root.
pub fn point_parents(motion: &dyn Motion) -> Vec<Option<usize>> {
    let points = motion
        .bound()
        .into_iter()
        .flat_map(|bound| &bound.clip.points);
    points
        .map(|point| motion.figure().skeleton.find(point.parent?))
        .collect()
}

/// The name of the joint that is added to carry the root motion. It gives way to any bone that `is_same` name.
pub fn root_name(skeleton: &Skeleton, is_same: fn(&str, &str) -> bool) -> String {
    let mut name = String::from("Root");
    while skeleton
        .bones()
        .iter()
        .any(|bone| is_same(&bone.name, &name))
    {
        name += "Motion";
    }
    name
}

/// Poses one frame at a time, so that a format which can stream holds no more than that.
pub struct Baker<'a> {
    pub frames: Frames,
    motion: &'a dyn Motion,
    progress: &'a Progress,
    pose_options: PoseOptions,
    scale: f32,
    point_parents: Vec<Option<usize>>,
    pose: Pose,
    locals: Vec<Transform>,
}

impl<'a> Baker<'a> {
    pub fn new(motion: &'a dyn Motion, options: &Options, progress: &'a Progress) -> Outcome<Self> {
        let with_points = options.format == Format::Glb;
        let baker = Self {
            frames: Frames::new(motion, options)?,
            motion,
            progress,
            pose_options: PoseOptions {
                root: options.root,
                mirror: options.mirror,
                points: with_points,
                ..PoseOptions::default()
            },
            scale: options.scale,
            point_parents: if with_points {
                point_parents(motion)
            } else {
                Vec::new()
            },
            pose: Pose::default(),
            locals: Vec::new(),
        };
        baker
            .frames
            .require_at_most(baker.joint_count(), MOST_TRANSFORMS)?;
        Ok(baker)
    }

    pub fn joint_count(&self) -> usize {
        1 + self.motion.figure().skeleton.len() + self.point_parents.len()
    }

    /// Each joint relative to its parent at `time` of the export: the root, then the bones, then any motion points.
    pub fn locals_at(&mut self, time: f32) -> Outcome<&[Transform]> {
        if self.progress.is_cancelled() {
            return Err("the export was cancelled".into());
        }
        self.pose.solve(
            self.motion,
            self.frames.motion_time(time),
            &self.pose_options,
        );
        let pose = &self.pose;
        let scaled =
            |local: Transform| Transform::new(local.rotation, local.translation * self.scale);
        let local = |own: &Transform, parent: Option<usize>| match parent
            .and_then(|parent| pose.bones.get(parent))
        {
            Some(parent) => scaled(own.relative_to(*parent)),
            None => scaled(*own),
        };
        let bones = pose.bones.iter().zip(self.motion.figure().skeleton.bones());
        self.locals.clear();
        self.locals.push(scaled(pose.root));
        self.locals
            .extend(bones.map(|(own, bone)| local(own, bone.parent)));
        self.locals.extend(
            pose.points
                .iter()
                .zip(&self.point_parents)
                .map(|(own, parent)| local(own, *parent)),
        );
        Ok(&self.locals)
    }

    /// Every frame at once.
    pub fn bake(mut self) -> Outcome<Baked> {
        let frames = self.frames;
        frames.require_at_most(self.joint_count(), MOST_HELD_TRANSFORMS)?;
        let mut tracks = vec![Transform::IDENTITY; frames.count * self.joint_count()];
        for (frame, time) in frames.times().enumerate() {
            let slots = tracks.iter_mut().skip(frame).step_by(frames.count);
            for (slot, local) in slots.zip(self.locals_at(time)?) {
                *slot = *local;
            }
        }
        Ok(Baked {
            frames,
            times: frames.times().collect(),
            tracks,
        })
    }
}

/// A whole animation, joint by joint.
#[derive(Debug)]
pub struct Baked {
    pub frames: Frames,
    pub times: Vec<f32>,
    tracks: Vec<Transform>,
}

impl Baked {
    /// A transform for each time: the root's track, then each bone's, then each motion point's.
    pub fn tracks(&self) -> std::slice::ChunksExact<'_, Transform> {
        self.tracks.chunks_exact(self.times.len())
    }
}
