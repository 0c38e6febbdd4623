//! Encodes the body of a clip, as finely as it needs.

use std::sync::Arc;

use glam::Vec4;

use super::accuracy::Accuracy;
use super::difference::Difference;
use super::error::EncodeError;
use super::losses::{loop_warning, losses};
use super::plain::resample;
use super::plan::{Plan, Subject};
use super::reduce::{FINE_ROTATION_BITS, Precision, USUAL_TOLERANCE};
use super::table::{ReducedCurve, decode_body, write_unit};
use crate::anim::{BoneIndex, BoundClip, CurveKind, Figure, Motion, Skeleton};
use crate::edit::reshape::FrameMap;
use crate::edit::sampled::{Cancelled, FOX_RATE, SampledMotion, SampledPose};
use crate::families::fox::clip::{curve_kind, mgsv_frame_rate};
use crate::formats::fox::streams::{Stream, Tracks, UnitStreams};
use crate::progress::Progress;

/// Retail rotations have this many bits in clips with a rig, and in those without.
const RIG_ROTATION_BITS: u8 = 12;
const RIGLESS_ROTATION_BITS: u8 = 13;
/// The root carries the whole body, so its errors add to those of every bone.
const ROOT_TOLERANCE: Difference = Difference {
    distance: 0.00025,
    angle: 0.02,
};
/// Errors add up along a chain and grow with its length. A clip that misses its aim is written
/// again, with each of these shares of the usual tolerance in turn.
const FINER_SHARES: [f32; 4] = [0.6, 0.3, 0.12, 0.04];
/// The aim is this share of the promised accuracy, which leaves room for the root's error.
const AIM: f32 = 0.8;
/// If a finer clip keeps more than this share of the error, the rig is the cause, and not the keys.
const LEAST_GAIN: f32 = 0.97;
/// A rotation or an offset that is this near to none is none.
const NEUTRAL_WITHIN: f32 = 1e-5;

/// What a clip is written for.
#[derive(Debug, Clone, Copy)]
pub struct Destination<'a> {
    /// The figure that the archive's clips play on. It has the same bones as the motion's.
    pub figure: &'a Arc<Figure>,
    /// The units and segments to fill: those of the replaced clip, or of the archive's layout. In
    /// a rigless table, a segment with no keys gets none unless its bone leaves its rest.
    pub tracks: &'a Tracks,
    pub loops: bool,
    /// How the motion was made from `tracks`, if they are its own clip, which is being reshaped.
    /// Curves whose bones the model lacks are then resampled, and not lost.
    pub reshaped_by: Option<&'a FrameMap>,
    /// The clip whose place it takes, on `figure`. A flaw that this has too is not warned of.
    pub replaced: Option<&'a BoundClip>,
}

/// The body of a written clip, and what to tell the user about it.
#[derive(Debug, Clone, PartialEq)]
pub struct EncodedClip {
    pub tracks: Tracks,
    pub accuracy: Accuracy,
    /// What may play badly although it was written as given, each as a sentence.
    pub warnings: Vec<String>,
}

/// The streams of one try, and the poses that they give.
struct Attempt {
    tracks: Tracks,
    poses: Vec<SampledPose>,
    accuracy: Accuracy,
}

/// All that stays the same from one try to the next.
struct Encoder<'a> {
    motion: &'a SampledMotion,
    destination: Destination<'a>,
    plan: Plan,
    progress: &'a Progress,
}

/// Writes `motion` as the curves of `destination`. Of `progress` it uses only the cancelling.
pub fn encode(
    motion: &SampledMotion,
    destination: &Destination,
    progress: &Progress,
) -> Result<EncodedClip, EncodeError> {
    let encoder = Encoder {
        motion,
        destination: *destination,
        plan: Plan::new(destination.tracks, destination.figure)?,
        progress,
    };
    encoder.check()?;
    let best = encoder.best_attempt()?;

    let mut accuracy = best.accuracy;
    let bones = encoder.animated_bones();
    accuracy.losses = losses(
        &motion.frames,
        &best.poses,
        &bones,
        &encoder.plan,
        destination.figure,
    );
    if accuracy.loses_root() && !encoder.plan.subjects.contains(&Subject::Root) {
        let loss = "The archive's clips have no root, so the travel is lost.";
        accuracy.losses.push(loss.into());
    }
    Ok(EncodedClip {
        tracks: best.tracks,
        accuracy,
        warnings: encoder.warnings()?,
    })
}

impl Encoder<'_> {
    fn skeleton(&self) -> &Skeleton {
        &self.destination.figure.skeleton
    }

    /// Refuses what no try could write.
    fn check(&self) -> Result<(), EncodeError> {
        let ticks_per_frame = self.destination.tracks.ticks_per_frame;
        if mgsv_frame_rate(ticks_per_frame) != FOX_RATE {
            return Err(EncodeError::FrameRate(ticks_per_frame));
        }
        let own_bones = self.motion.figure.skeleton.bones().iter();
        let bones = self.skeleton().bones().iter();
        if !own_bones
            .map(|bone| bone.hash)
            .eq(bones.map(|bone| bone.hash))
        {
            return Err(EncodeError::OtherSkeleton);
        }
        if self.destination.reshaped_by.is_some() && !self.mirrors_original() {
            return Ok(());
        }
        if self.plan.subjects.contains(&Subject::Absent) && !self.plan.drives_any_bone() {
            return Err(EncodeError::NoSkeleton);
        }
        match self.plan.missing_limb {
            Some(unit) => Err(EncodeError::MissingLimb { unit }),
            None => Ok(()),
        }
    }

    fn mirrors_original(&self) -> bool {
        self.destination.reshaped_by.is_some_and(FrameMap::mirrors)
    }

    /// Writes the clip as retail clips are written, and then finer for as long as that is of use.
    fn best_attempt(&self) -> Result<Attempt, EncodeError> {
        let rotation_bits = if self.destination.tracks.rig_driven {
            RIG_ROTATION_BITS
        } else {
            RIGLESS_ROTATION_BITS
        };
        let mut best = self.attempt(Precision {
            tolerance: USUAL_TOLERANCE,
            rotation_bits,
        })?;
        for share in FINER_SHARES {
            let error = best.accuracy.share_of_promise();
            if error <= AIM {
                break;
            }
            let finer = self.attempt(Precision {
                tolerance: USUAL_TOLERANCE.scaled(share),
                rotation_bits: FINE_ROTATION_BITS,
            })?;
            if finer.accuracy.share_of_promise() < error * LEAST_GAIN {
                best = finer;
            }
        }
        Ok(best)
    }

    /// Encodes the limbs last, since each must start from where the written curves put it.
    fn attempt(&self, precision: Precision) -> Result<Attempt, EncodeError> {
        let mut curves = Vec::with_capacity(self.plan.subjects.len());
        for unit in &self.destination.tracks.units {
            for segment in &unit.streams {
                if self.progress.is_cancelled() {
                    return Err(Cancelled.into());
                }
                let subject = self.plan.subjects[curves.len()];
                curves.push(self.curve(unit, segment, subject, precision)?);
            }
        }
        let source = self.motion.frames.as_slice();
        for limbs in self.plan.limbs_by_depth(self.skeleton()) {
            let written = self.solve(&self.tracks_of(&curves))?;
            for limb in limbs {
                curves[limb.target_segment] = limb.target_curve(source, &written, precision)?;
                curves[limb.pole_segment] = limb.pole_curve(source, precision)?;
            }
        }
        let tracks = self.tracks_of(&curves);
        let poses = self.solve(&tracks)?;
        Ok(Attempt {
            accuracy: Accuracy::measure(source, &poses, &self.plan, self.skeleton()),
            tracks,
            poses,
        })
    }

    /// Encodes one segment of `unit`. Those of limbs are left without data for now.
    fn curve(
        &self,
        unit: &UnitStreams,
        segment: &Stream,
        subject: Subject,
        mut precision: Precision,
    ) -> Result<ReducedCurve, EncodeError> {
        let mut values = Vec::new();
        match subject {
            Subject::Limb => {}
            Subject::Absent => values = self.values_without_bone(unit, segment),
            Subject::Root | Subject::Absolute(_) | Subject::Local(_) => {
                for pose in &self.motion.frames {
                    values.push(subject.value_in(pose, segment.kind, self.skeleton()));
                }
            }
        }
        if subject == Subject::Root {
            precision = Precision {
                tolerance: ROOT_TOLERANCE,
                rotation_bits: FINE_ROTATION_BITS,
            };
        } else if !self.destination.tracks.rig_driven
            && !segment.has_keys()
            && values.iter().all(|value| is_neutral(*value, segment))
        {
            values.clear();
        }
        precision.reduce(segment.kind, &values)
    }

    /// The values of a segment that no pose speaks of: its own in a reshaped clip, or else the rest.
    fn values_without_bone(&self, unit: &UnitStreams, segment: &Stream) -> Vec<Vec4> {
        match self.destination.reshaped_by {
            Some(map) => {
                let keys = segment.keys(unit.flags, self.destination.tracks.frames);
                resample(segment.kind, keys, map)
            }
            None => vec![neutral_value(segment); self.motion.frames.len()],
        }
    }

    /// Groups the curves of all segments into the destination's units, and writes their streams.
    fn tracks_of(&self, curves: &[ReducedCurve]) -> Tracks {
        let Destination { tracks, loops, .. } = self.destination;
        let frames = self.motion.last_frame();
        let mut units = Vec::with_capacity(tracks.units.len());
        let mut rest = curves;
        for unit in &tracks.units {
            let (own, later) = rest.split_at(unit.streams.len());
            units.push(write_unit(unit.name, own, frames, loops));
            rest = later;
        }
        Tracks {
            frames,
            units,
            ..*tracks
        }
    }

    /// Decodes the streams of `tracks`, and poses them on every frame.
    fn solve(&self, tracks: &Tracks) -> Result<Vec<SampledPose>, Cancelled> {
        let mut clip = decode_body(tracks);
        // A clip of one frame plays as a still, which would hide its second key.
        clip.timing.duration += 1.0 / FOX_RATE;
        let bound = BoundClip::new(Arc::new(clip), self.destination.figure.clone());
        let times = (0..=tracks.frames).map(|frame| frame as f32 / FOX_RATE);
        Ok(SampledMotion::at_times(&bound, times, self.progress)?.frames)
    }

    /// The bones that someone may have animated. In a reshaped clip, help bones follow their rules.
    fn animated_bones(&self) -> Vec<BoneIndex> {
        let mut bones: Vec<BoneIndex> = self.skeleton().indices().collect();
        if self.destination.reshaped_by.is_some() {
            bones.retain(|bone| !self.destination.figure.is_help_bone(*bone));
        }
        bones
    }

    /// The first and the last pose of the clip that is replaced, if one is.
    fn replaced_ends(&self) -> Result<Vec<SampledPose>, Cancelled> {
        let Some(clip) = self.destination.replaced else {
            return Ok(Vec::new());
        };
        let times = [0.0, clip.end()].into_iter();
        Ok(SampledMotion::at_times(clip, times, self.progress)?.frames)
    }

    fn warnings(&self) -> Result<Vec<String>, Cancelled> {
        let mut warnings = Vec::new();
        if self.destination.loops {
            let poses = &self.motion.frames;
            let replaced = self.replaced_ends()?;
            warnings.extend(loop_warning(poses, &replaced, &self.plan, self.skeleton()));
        }
        let mut segments = self.destination.tracks.streams().zip(&self.plan.subjects);
        let has_curves_without_bones =
            segments.any(|(segment, subject)| *subject == Subject::Absent && segment.has_keys());
        if has_curves_without_bones && self.mirrors_original() {
            warnings.push("Curves whose bones the model lacks were not mirrored.".into());
        }
        Ok(warnings)
    }
}

/// The value of `segment` that neither turns nor moves its bone.
fn neutral_value(segment: &Stream) -> Vec4 {
    match curve_kind(segment.kind) {
        CurveKind::Rotation => Vec4::W,
        _ => Vec4::ZERO,
    }
}

fn is_neutral(value: Vec4, segment: &Stream) -> bool {
    value
        .abs()
        .abs_diff_eq(neutral_value(segment), NEUTRAL_WITHIN)
}
