//! Samples a motion frame by frame into local transforms, which is what every posed format stores.

use super::{Options, Outcome};
use crate::anim::{Motion, Pose, PoseOptions, Transform};

/// About 1 GB.
const MOST_TRANSFORMS: usize = 32_000_000;

#[derive(Debug)]
pub struct Baked {
    pub frame_rate: f32,
    /// Where the range starts in the motion.
    pub start: f32,
    /// From the start of the range. Only the last can fall between two frames.
    pub times: Vec<f32>,
    /// A track is a transform per time. The root's comes first, then each bone's, then each motion point's.
    tracks: Vec<Transform>,
    bone_count: usize,
}

/// The bone that each motion point hangs from; else it hangs from the root.
pub fn point_parents(motion: &dyn Motion) -> Vec<Option<usize>> {
    let points = motion.take().into_iter().flat_map(|take| &take.clip.points);
    points.map(|point| motion.figure().skeleton.find(point.parent?)).collect()
}

impl Baked {
    pub fn new(motion: &dyn Motion, options: &Options, with_points: bool) -> Outcome<Self> {
        let (timing, skeleton) = (motion.timing(), &motion.figure().skeleton);
        let frame_rate = options.frame_rate.unwrap_or(timing.rate());
        let [start, end] = options.range.unwrap_or([0.0, timing.duration]);
        if start > timing.duration {
            return Err(format!("the range starts at {start} s, after its end at {:.3} s", timing.duration).into());
        }
        let length = (end.min(timing.duration) - start).max(0.0);
        let count = (length * frame_rate - 0.02).ceil() as usize + 1;
        let parents = if with_points { point_parents(motion) } else { Vec::new() };
        let size = count.saturating_mul(1 + skeleton.len() + parents.len());
        if size > MOST_TRANSFORMS {
            return Err(format!(
                "{count} frames are too many for one file. Export a shorter range, or at a lower rate"
            )
            .into());
        }

        let times: Vec<f32> = (0..count).map(|frame| (frame as f32 / frame_rate).min(length)).collect();
        let pose_options =
            PoseOptions { root: options.root, mirror: options.mirror, points: with_points, ..PoseOptions::default() };
        let (mut pose, mut tracks) = (Pose::default(), vec![Transform::IDENTITY; size]);
        for (frame, time) in times.iter().enumerate() {
            pose.solve(motion, start + time, &pose_options);
            let local = |own: &Transform, parent: Option<usize>| {
                parent.and_then(|parent| pose.bones.get(parent)).map_or(*own, |parent| own.relative_to(*parent))
            };
            let mut slots = tracks.chunks_exact_mut(count).filter_map(|track| track.get_mut(frame));
            let mut store = |local: Transform| {
                slots
                    .next()
                    .into_iter()
                    .for_each(|slot| *slot = Transform::new(local.rotation, local.translation * options.scale))
            };
            store(pose.root);
            pose.bones.iter().zip(skeleton.bones()).for_each(|(own, bone)| store(local(own, bone.parent)));
            pose.points.iter().zip(&parents).for_each(|(own, parent)| store(local(own, *parent)));
        }
        Ok(Self { frame_rate, start, times, tracks, bone_count: skeleton.len() })
    }

    pub fn tracks(&self) -> std::slice::ChunksExact<'_, Transform> {
        self.tracks.chunks_exact(self.times.len())
    }

    /// The track of a bone, or with none of the root.
    pub fn track(&self, bone: Option<usize>) -> &[Transform] {
        self.tracks().take(1 + self.bone_count).nth(bone.map_or(0, |bone| bone + 1)).unwrap_or_default()
    }
}
