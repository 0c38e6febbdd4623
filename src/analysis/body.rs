//! Finds the head and the legs of a skeleton, which are what tells its stance.

use std::collections::BTreeMap;

use glam::Vec3A;

use crate::anim::{BoneIndex, Humanoid, Skeleton};

// These are shares of a skeleton's height at rest.
/// A joint that is nearer than this to the middle belongs to the trunk.
const TRUNK_WIDTH: f32 = 0.02;
/// A foot is no higher than this above the lowest joint.
const FOOT_HEIGHT: f32 = 0.15;
const SHORTEST_LEG: f32 = 0.35;
/// The head of a figure on two legs is at least this far above its hips.
const SHORTEST_BACK: f32 = 0.2;
/// A skeleton that is longer or wider than this lies on its side, or is no creature.
const GREATEST_LENGTH: f32 = 3.0;

/// A back is upright if it leans by no more than this for its height.
const MOST_LEAN: f32 = 0.5;
/// A leg has a hip, a knee and an ankle at least.
const FEWEST_LEG_JOINTS: usize = 3;

/// The joints that carry a person or an animal.
pub struct Body {
    /// A figure on four legs is judged without its head.
    pub head: Option<BoneIndex>,
    /// The joints of each leg, from the top.
    pub legs: Vec<Vec<BoneIndex>>,
}

impl Body {
    /// A prop, a vehicle and a face have no body.
    pub fn of(skeleton: &Skeleton) -> Option<Self> {
        if let Some(parts) = skeleton.humanoid()
            && let Some(body) = Self::of_person(skeleton, parts)
        {
            return Some(body);
        }
        Self::by_shape(skeleton)
    }

    fn of_person(skeleton: &Skeleton, parts: &Humanoid) -> Option<Self> {
        let mut legs = Vec::new();
        for leg in parts.legs {
            legs.push(vec![
                skeleton.find(leg.thigh)?,
                skeleton.find(leg.shin)?,
                skeleton.find(leg.foot)?,
            ]);
        }
        let head = Some(skeleton.find(parts.head)?);
        Some(Self { head, legs })
    }

    /// Looks for one or two pairs of limbs that reach from the trunk to the ground. It needs no
    /// names, so a dictionary changes nothing.
    fn by_shape(skeleton: &Skeleton) -> Option<Self> {
        let place = |bone: BoneIndex| skeleton.model_space(bone).translation;
        let least = skeleton.indices().map(place).reduce(Vec3A::min)?;
        let size = skeleton.indices().map(place).reduce(Vec3A::max)? - least;
        let height = size.y;
        if size.max_element() > GREATEST_LENGTH * height {
            return None;
        }
        let is_trunk = |bone: BoneIndex| place(bone).x.abs() <= TRUNK_WIDTH * height;

        // Each toe leads up to the same hip, and the last one found stands for them all.
        let mut legs_by_hip = BTreeMap::new();
        for (foot, _) in skeleton.parents_first() {
            if place(foot).y - least.y > FOOT_HEIGHT * height {
                continue;
            }
            let upwards = std::iter::successors(Some(foot), |bone| skeleton.parent(*bone));
            let mut joints: Vec<BoneIndex> = upwards.take_while(|bone| !is_trunk(*bone)).collect();
            joints.reverse();
            if joints.len() >= FEWEST_LEG_JOINTS
                && place(joints[0]).y - place(foot).y >= SHORTEST_LEG * height
            {
                legs_by_hip.insert(joints[0], joints);
            }
        }
        let legs: Vec<Vec<BoneIndex>> = legs_by_hip.into_values().collect();
        let left_count = legs.iter().filter(|leg| place(leg[0]).x > 0.0).count();
        match (left_count, legs.len() - left_count) {
            (1, 1) => {
                let trunk = skeleton.indices().filter(|bone| is_trunk(*bone));
                let head = trunk.max_by(|a, b| place(*a).y.total_cmp(&place(*b).y))?;
                // A bird is on two legs too, but how high it holds its head tells nothing.
                let back = place(head) - place(legs[0][0]);
                if back.y < SHORTEST_BACK * height || back.z.abs() > MOST_LEAN * back.y {
                    return None;
                }
                let head = Some(head);
                Some(Self { head, legs })
            }
            (2, 2) => Some(Self { head: None, legs }),
            _ => None,
        }
    }
}
