//! Works out from two rest poses how one skeleton is turned and scaled against the other.

use glam::{Mat3A, Quat, Vec3A};

use super::matching::{Matching, Pair};
use crate::anim::{BoneIndex, PerBone, Skeleton};

/// Skeletons whose offsets differ by less than this share of their length are of one build.
const BUILD_TOLERANCE: f32 = 0.005;
/// An angle, in radians, or a share of a size that is below this is rounding.
const ROUNDING: f32 = 1e-4;
/// Another build can seem to be turned by up to this many radians when it is not.
const LARGEST_LEAN: f32 = 0.35;
/// A bone counts as a limb from this share of the skeleton's size.
const SHORTEST_LIMB: f32 = 0.1;
const REFINEMENTS: usize = 100;

/// How the source's rest pose lies against the target's.
#[derive(Debug)]
pub struct Alignment {
    /// How many of the source's units make one of the target's.
    pub scale: f32,
    /// It takes the target's rest pose onto the source's.
    pub turn: Quat,
    /// The quarter turns nearest to `turn`: how the source's axes differ from the target's.
    pub axes: Quat,
    /// For each bone of the target, what takes it at rest onto its namesake at rest.
    pub turns: PerBone<Quat>,
    /// The limbs that point another way at rest, as the arms of an A pose do against a T pose.
    pub swung: Vec<BoneIndex>,
    /// How alike the two rest poses are in shape, up to 1.
    pub likeness: f32,
    /// Whether the bones differ in more than their unit of length.
    pub is_other_build: bool,
}

/// The way to a driven bone from the one above it, in both rest poses.
#[derive(Debug, Clone, Copy)]
struct Offset {
    /// The target's bone at which it starts.
    from: BoneIndex,
    source: Vec3A,
    target: Vec3A,
}

impl Alignment {
    pub fn new(source: &Skeleton, target: &Skeleton, matching: &Matching) -> Self {
        let offsets = offsets(source, target, matching);
        let scale = length_ratio(&offsets);
        let axes = best_axes(&offsets);
        let mut turn = refined(axes, &offsets);
        let is_exact = misfit(&offsets, scale, |_| turn) < BUILD_TOLERANCE;
        let tolerance = if is_exact { ROUNDING } else { LARGEST_LEAN };
        if angle_between(turn, axes) < tolerance {
            turn = axes;
        }
        let mut alignment = Self {
            scale,
            turn,
            axes,
            turns: vec![turn; target.len()].into(),
            swung: Vec::new(),
            likeness: likeness(&offsets, turn),
            is_other_build: false,
        };
        alignment.swing_limbs(target, &offsets);
        let misfit = misfit(&offsets, scale, |bone| alignment.turns[bone]);
        alignment.is_other_build = misfit >= BUILD_TOLERANCE;
        if alignment.is_other_build
            && let Some(ratio) = alignment.height_ratio(source, target, matching)
        {
            alignment.scale = ratio;
        }
        alignment
    }

    /// Turns each limb that points another way, with all below it, onto its namesake.
    fn swing_limbs(&mut self, target: &Skeleton, offsets: &[Offset]) {
        let shortest = SHORTEST_LIMB * size_of(target);
        for (index, bone) in target.parents_first() {
            if let Some(parent) = bone.parent {
                self.turns[index] = self.turns[parent];
            }
            let mut own = offsets.iter().filter(|offset| offset.from == index);
            if let (Some(only), None) = (own.next(), own.next())
                && only.target.length() > shortest
                && let Some(wanted) = only.source.try_normalize()
            {
                let current = (self.turns[index] * only.target).normalize();
                if current.angle_between(wanted) > LARGEST_LEAN {
                    let swing = Quat::from_rotation_arc(current.into(), wanted.into());
                    self.turns[index] = swing * self.turns[index];
                    self.swung.push(index);
                }
            }
        }
    }

    /// Compares how high the top bone stands above the lowest. At that scale the feet of another
    /// build stay on the ground.
    fn height_ratio(&self, source: &Skeleton, target: &Skeleton, pairs: &Matching) -> Option<f32> {
        let top = top_pair(target, pairs)?;
        let mut source_height: f32 = 0.0;
        let mut target_height: f32 = 0.0;
        for pair in pairs.driven_pairs() {
            let offset = Offset::between(top, pair, source, target);
            source_height = source_height.max(-(self.turn.inverse() * offset.source).y);
            target_height = target_height.max(-offset.target.y);
        }
        let shortest = SHORTEST_LIMB * size_of(target);
        if target_height > shortest && source_height > shortest * self.scale {
            Some(source_height / target_height)
        } else {
            None
        }
    }
}

impl Offset {
    fn between(from: Pair, to: Pair, source: &Skeleton, target: &Skeleton) -> Self {
        let at = |skeleton: &Skeleton, bone| skeleton.model_space(bone).translation;
        Self {
            from: from.target,
            source: at(source, to.source) - at(source, from.source),
            target: at(target, to.target) - at(target, from.target),
        }
    }
}

/// The highest driven bone that has a namesake: the waist.
pub fn top_pair(target: &Skeleton, matching: &Matching) -> Option<Pair> {
    let mut pairs = target
        .parents_first()
        .filter_map(|(bone, _)| matching.pair(bone));
    pairs.find(|pair| matching.is_driven[pair.target])
}

fn offsets(source: &Skeleton, target: &Skeleton, matching: &Matching) -> Vec<Offset> {
    let mut offsets = Vec::new();
    for pair in matching.driven_pairs() {
        if let Some(above) = matching.pair_above(pair.target) {
            offsets.push(Offset::between(above, pair, source, target));
        }
    }
    offsets
}

/// The longest side of the box round the bones at rest.
fn size_of(skeleton: &Skeleton) -> f32 {
    let mut least = Vec3A::INFINITY;
    let mut most = Vec3A::NEG_INFINITY;
    for bone in skeleton.rest_pose() {
        least = least.min(bone.translation);
        most = most.max(bone.translation);
    }
    (most - least).max_element()
}

fn length_ratio(offsets: &[Offset]) -> f32 {
    let source: f32 = offsets.iter().map(|offset| offset.source.length()).sum();
    let target: f32 = offsets.iter().map(|offset| offset.target.length()).sum();
    let ratio = source / target;
    if ratio.is_normal() && (ratio - 1.0).abs() > ROUNDING {
        ratio
    } else {
        1.0
    }
}

/// The cosine between the two lists of offsets, once the target's are turned.
fn likeness(offsets: &[Offset], turn: Quat) -> f32 {
    let mut product = 0.0;
    let mut source_squares = 0.0;
    let mut target_squares = 0.0;
    for offset in offsets {
        product += offset.source.dot(turn * offset.target);
        source_squares += offset.source.length_squared();
        target_squares += offset.target.length_squared();
    }
    if target_squares == 0.0 {
        return 1.0;
    }
    product / (source_squares.sqrt() * target_squares.sqrt()).max(f32::MIN_POSITIVE)
}

/// How far the offsets are apart, as a share of their length.
fn misfit(offsets: &[Offset], scale: f32, turn_of: impl Fn(BoneIndex) -> Quat) -> f32 {
    let mut gap = 0.0;
    let mut length = f32::MIN_POSITIVE;
    for offset in offsets {
        gap += (offset.source / scale).distance(turn_of(offset.from) * offset.target);
        length += offset.target.length();
    }
    gap / length
}

/// Tries each of the 24 ways to lay axes on axes. No turn at all wins a tie.
fn best_axes(offsets: &[Offset]) -> Quat {
    let directions = [
        Vec3A::Y,
        Vec3A::Z,
        Vec3A::X,
        -Vec3A::Y,
        -Vec3A::Z,
        -Vec3A::X,
    ];
    let mut best = Quat::IDENTITY;
    for up in directions {
        for front in directions {
            if up.dot(front) != 0.0 {
                continue;
            }
            let turn = Quat::from_mat3a(&Mat3A::from_cols(up.cross(front), up, front));
            if likeness(offsets, turn) > likeness(offsets, best) + ROUNDING {
                best = turn;
            }
        }
    }
    best
}

/// Turns `start` on until the target's offsets pull it no further towards the source's.
fn refined(start: Quat, offsets: &[Offset]) -> Quat {
    let mut turn = start;
    for _ in 0..REFINEMENTS {
        let mut torque = Vec3A::ZERO;
        let mut stiffness = f32::MIN_POSITIVE;
        for offset in offsets {
            torque += (turn * offset.target).cross(offset.source);
            stiffness += offset.target.length() * offset.source.length();
        }
        turn = (Quat::from_scaled_axis((torque / stiffness).into()) * turn).normalize();
    }
    turn
}

/// Unlike an arc cosine, this stays exact for the smallest angles.
pub fn angle_between(a: Quat, b: Quat) -> f32 {
    let difference = a.conjugate() * b;
    2.0 * difference.xyz().length().atan2(difference.w.abs())
}
