//! Ranks clips by how close their motion is to another's.
//!
//! A clip's *signature* is the mean and the spread of each channel, with its speed, heading and
//! turn. None of those depend on where a loop starts, or much on its length.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::every_clip::map_clips;
use super::facts::Facts;
use crate::anim::{BoundClip, ChainIndex, Clip, Figure};
use crate::catalog::ClipEntry;
use crate::library::Library;
use crate::problem::Problem;
use crate::progress::Progress;

const SAMPLES: usize = 16;
/// What 1 m/s, 1 degree and 1 m of spread count for, against 1 m of a limb's mean position.
const VELOCITY_WEIGHT: f32 = 0.6;
const TURN_WEIGHT: f32 = 0.005;
const SPREAD_WEIGHT: f32 = 2.0;
/// A rotation is compared by where it takes these points, since a quaternion can flip its sign.
const LEVERS: [Vec3; 2] = [Vec3::new(0.3, 0.0, 0.0), Vec3::new(0.0, 0.0, 0.3)];

/// Lists the clips that can play on the figure of `entry`: itself first, then the closest.
pub fn similar_clips(
    library: &Library,
    entry: &ClipEntry,
    progress: &Progress,
) -> Result<Vec<Arc<ClipEntry>>, Problem> {
    let resolved = library.resolve(entry)?;
    let clip = &resolved.bound.clip;
    let figure = &resolved.character.figure;
    let Some(wanted) = signature(clip.clone(), figure) else {
        let message =
            "motion can only be compared on a rig or skeleton. Drop the clip's model first";
        return Err(library.problem(entry, message).into_warning());
    };

    let others: Vec<Arc<ClipEntry>> = library
        .clips()
        .filter(|other| other.family() == entry.family())
        .cloned()
        .collect();
    let measured = map_clips(&others, progress, |other| {
        let other_clip = library.decode(other).ok()?;
        if other_clip.rig_segments != clip.rig_segments {
            return None;
        }
        Some(Match {
            entry: other.clone(),
            distance: distance(&wanted, &signature(Arc::new(other_clip), figure)?),
        })
    });
    let mut matches: Vec<Match> = measured.into_iter().flatten().collect();
    matches.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    // A copy of the clip is as close as the clip itself.
    matches.sort_by_key(|found| found.entry.id != entry.id);
    Ok(matches.into_iter().map(|found| found.entry).collect())
}

struct Match {
    entry: Arc<ClipEntry>,
    distance: f32,
}

fn distance(a: &[Vec3], b: &[Vec3]) -> f32 {
    let squares = a.iter().zip(b).map(|(a, b)| a.distance_squared(*b));
    squares.sum::<f32>().sqrt()
}

/// Sums up the clip as it plays on `figure`. It returns `None` if no bone of that moves.
fn signature(clip: Arc<Clip>, figure: &Arc<Figure>) -> Option<Vec<Vec3>> {
    let facts = Facts::of(&clip);
    let duration = clip.timing.duration;
    let bound = BoundClip::new(clip, figure.clone());
    let mut chains = bound
        .clip
        .tracks
        .iter()
        .filter_map(|track| bound.chain_of(track));
    chains.find(|chain| *chain != ChainIndex::ROOT)?;

    let (sine, cosine) = facts.heading.to_radians().sin_cos();
    let speed = facts.speed * VELOCITY_WEIGHT;
    let mut signature = vec![Vec3::new(
        speed * sine,
        speed * cosine,
        facts.turn * TURN_WEIGHT,
    )];

    let times = (0..SAMPLES).map(|step| duration * step as f32 / SAMPLES as f32);
    let samples: Vec<_> = times.map(|time| bound.channel_values(time)).collect();
    for (index, channel) in figure.channels.iter_enumerated() {
        if channel.chain == ChainIndex::ROOT {
            continue;
        }
        // Sixteen finger curves together count as much as one other.
        let weight = 1.0 / figure.chains[channel.chain].channel_count.max(1) as f32;
        let values = samples.iter().map(|sample| sample[index]);
        if channel.is_rotation() {
            for lever in LEVERS {
                let points = values.clone().map(|value| Quat::from_vec4(value) * lever);
                signature.extend(mean_and_spread(points, weight));
            }
        } else {
            signature.extend(mean_and_spread(
                values.map(|value| value.truncate()),
                weight,
            ));
        }
    }
    Some(signature)
}

fn mean_and_spread(points: impl Iterator<Item = Vec3> + Clone, weight: f32) -> [Vec3; 2] {
    let mean = points.clone().sum::<Vec3>() / SAMPLES as f32;
    let spread = points.map(|point| (point - mean).abs()).sum::<Vec3>() / SAMPLES as f32;
    [mean * weight, spread * weight * SPREAD_WEIGHT]
}
