//! Ranks clips by how close their motion is to another's.
//!
//! A clip is summed up by the mean and the spread of each channel, its speed, heading and turn. None of those depend
//! on where a loop starts, or much on its length.

use std::sync::Arc;

use glam::{Vec3, Vec4};

use super::facts::Facts;
use super::{ClipEntry, Library, map_clips};
use crate::anim::{BoundClip, ChainIndex, Clip, Figure};
use crate::problem::Problem;
use crate::progress::Progress;

const SAMPLES: usize = 16;
/// What 1 m/s and 1 degree count for, against 1 m of mean limb position.
const VELOCITY_WEIGHT: f32 = 0.6;
const TURN_WEIGHT: f32 = 0.005;
const SPREAD_WEIGHT: f32 = 2.0;

fn signature(clip: Arc<Clip>, figure: &Arc<Figure>) -> Option<Vec<f32>> {
    let facts = Facts::of(&clip);
    let duration = clip.timing.duration;
    let bound = BoundClip::new(clip, figure.clone());
    let samples: Vec<_> = (0..SAMPLES)
        .map(|step| bound.channel_values(duration * step as f32 / SAMPLES as f32))
        .collect();
    let (sine, cosine) = facts.heading.to_radians().sin_cos();
    let mut signature = vec![
        facts.speed * sine * VELOCITY_WEIGHT,
        facts.speed * cosine * VELOCITY_WEIGHT,
        facts.turn * TURN_WEIGHT,
    ];
    for (index, channel) in figure
        .channels
        .iter_enumerated()
        .filter(|(_, channel)| channel.chain != ChainIndex::ROOT)
    {
        // Sixteen finger curves together count as much as one other.
        let weight = 1.0 / figure.chains.get(channel.chain)?.channel_count.max(1) as f32;
        // A rotation is compared by where it takes two axes, which has no sign to flip.
        for axis in if channel.is_rotation() {
            &[Vec3::X, Vec3::Z][..]
        } else {
            &[Vec3::ZERO]
        } {
            let point = |value: &Vec4| {
                if channel.is_rotation() {
                    glam::Quat::from_vec4(*value) * *axis * 0.3
                } else {
                    value.truncate()
                }
            };
            let points = samples
                .iter()
                .filter_map(|values| values.get(index))
                .map(point);
            let mean = points.clone().sum::<Vec3>() / SAMPLES as f32;
            let spread = points.map(|point| (point - mean).abs()).sum::<Vec3>() / SAMPLES as f32;
            signature.extend(
                [mean * weight, spread * weight * SPREAD_WEIGHT]
                    .iter()
                    .flat_map(Vec3::to_array),
            );
        }
    }
    bound
        .clip
        .tracks
        .iter()
        .any(|track| {
            bound
                .chain_of(track)
                .is_some_and(|chain| chain != ChainIndex::ROOT)
        })
        .then_some(signature)
}

impl Library {
    /// The clips that can play on the figure of `entry`, the closest first, with their distance.
    pub fn similar(
        &self,
        entry: &Arc<ClipEntry>,
        progress: &Progress,
    ) -> Result<Vec<(Arc<ClipEntry>, f32)>, Problem> {
        let resolved = self.resolve(entry)?;
        let figure = &resolved.character.figure;
        let wanted = signature(resolved.bound.clip.clone(), figure);
        let wanted = wanted.ok_or_else(|| {
            self.problem(
                entry,
                "motion can only be compared on a rig or skeleton. Drop the clip's model first",
            )
            .into_warning()
        })?;
        let entries: Vec<_> = self
            .clips()
            .filter(|other| other.is_fox() == entry.is_fox())
            .cloned()
            .collect();
        let distances = map_clips(&entries, progress, |other| {
            let clip = self
                .decode(other)
                .ok()
                .filter(|clip| clip.rig_segments == resolved.bound.clip.rig_segments)?;
            let squares: f32 = signature(Arc::new(clip), figure)?
                .iter()
                .zip(&wanted)
                .map(|(a, b)| (a - b) * (a - b))
                .sum();
            Some((other.clone(), squares.sqrt()))
        });
        let mut ranked: Vec<_> = distances.into_iter().flatten().collect();
        ranked.sort_by(|a, b| {
            a.1.total_cmp(&b.1)
                .then((a.0.id != entry.id).cmp(&(b.0.id != entry.id)))
        });
        Ok(ranked)
    }
}
