//! Finds a motion point for a clip that lacks it, in a clip that makes the same movement.
//!
//! An action is often stored once for each stance, and a retail archive can leave the point out of
//! one of them.

use crate::anim::{BoneIndex, BorrowedPoint, BoundClip, Pose, PoseOptions, Socket};
use crate::catalog::ClipEntry;
use crate::library::Library;

/// No more clips than this are decoded in the search.
const MOST_TRIED: usize = 16;
/// Two clips are compared at this many moments, from the first frame to the last.
const MOMENTS: u32 = 9;
/// Two clips make the same movement if the socket's bone is turned alike to within this many
/// degrees, on average.
const LIKE_DEGREES: f32 = 35.0;

/// Looks in the archive of `entry` for a clip of the same length that has the point of `socket`.
/// Returns `None` if `bound` has that point itself, or if no other clip moves the bone as it does.
pub fn borrow_point(
    library: &Library,
    entry: &ClipEntry,
    bound: &BoundClip,
    socket: &Socket,
) -> Option<BorrowedPoint> {
    let hash = socket.point?;
    if bound.clip.points.iter().any(|point| point.hash == hash) {
        return None;
    }
    let skeleton = &bound.figure.skeleton;
    let bone = socket.bind(skeleton)?.bone()?;
    let archive = library.archive(entry.id.archive)?;
    let others = archive.clips.iter();
    let as_long = others.filter(|other| other.id != entry.id && other.timing == entry.timing);

    let mut best = None;
    let mut least_degrees = f32::INFINITY;
    for other in as_long.take(MOST_TRIED) {
        let Ok(clip) = library.clip(other) else {
            continue;
        };
        let Some(point) = clip.points.iter().find(|point| point.hash == hash) else {
            continue;
        };
        if point.parent.and_then(|parent| skeleton.find(parent)) != Some(bone) {
            continue;
        }
        let lender = BoundClip::new(clip.clone(), bound.figure.clone());
        // Of the like clips, the one that starts and ends most alike has the same grip at rest.
        let at_ends =
            degrees_apart(bound, &lender, bone, 0.0) + degrees_apart(bound, &lender, bone, 1.0);
        if at_ends < least_degrees && mean_degrees_apart(bound, &lender, bone) < LIKE_DEGREES {
            least_degrees = at_ends;
            best = Some(BorrowedPoint {
                clip_name: library.name(other).into(),
                track: point.track,
                clip,
            });
        }
    }
    best
}

fn mean_degrees_apart(first: &BoundClip, second: &BoundClip, bone: BoneIndex) -> f32 {
    let shares = (0..MOMENTS).map(|moment| moment as f32 / (MOMENTS - 1) as f32);
    let sum: f32 = shares
        .map(|share| degrees_apart(first, second, bone, share))
        .sum();
    sum / MOMENTS as f32
}

/// How differently two clips turn `bone`, when `share` of each has played.
fn degrees_apart(first: &BoundClip, second: &BoundClip, bone: BoneIndex, share: f32) -> f32 {
    let rotation = |bound: &BoundClip| {
        let time = share * bound.clip.timing.duration;
        Pose::of(bound, time, &PoseOptions::default()).bones[bone].rotation
    };
    rotation(first).angle_between(rotation(second)).to_degrees()
}
