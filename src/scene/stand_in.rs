//! A solid figure made from a skeleton, for clips that have no model.

mod lathe;
mod person;

use glam::Vec3;

pub use self::lathe::Fineness;
use self::lathe::{Lathe, MUSCLE, Shape};
use super::bounds::Bounds;
use crate::anim::{Mesh, Skeleton};

/// The radius of a rod, as a share of its length.
const ROD_RADIUS: f32 = 0.16;
// Limits on radii, as shares of the size of the whole skeleton.
const THINNEST_ROD: f32 = 0.004;
const THICKEST_ROD: f32 = 0.022;
const SMALLEST_JOINT: f32 = 0.006;
/// The radius of a joint, as a share of that of its thickest rod.
const JOINT_RADIUS: f32 = 0.85;

/// Builds a person if the skeleton is known to be one's, and otherwise rods and balls.
pub fn build(skeleton: &Skeleton, fineness: Fineness) -> Mesh {
    let mut lathe = Lathe::new(skeleton, fineness);
    match person::Person::find(skeleton) {
        Some(person) => person.add_to(&mut lathe),
        None => add_rods_and_balls(&mut lathe, skeleton),
    }
    lathe.finish()
}

pub fn is_person(skeleton: &Skeleton) -> bool {
    person::Person::find(skeleton).is_some()
}

/// Adds a ball at each bone, and a rod from there to each of its children.
fn add_rods_and_balls(lathe: &mut Lathe, skeleton: &Skeleton) {
    let size = match Bounds::of(skeleton.indices().map(|bone| lathe.at(bone))) {
        Some(bounds) if bounds.min != bounds.max => bounds.size(),
        _ => 1.0,
    };
    for bone in skeleton.indices() {
        let start = lathe.at(bone);
        let tips: Vec<Vec3> = skeleton
            .children(bone)
            .map(|child| lathe.at(child))
            .collect();
        let radius_to = |tip: Vec3| {
            (tip.distance(start) * ROD_RADIUS).clamp(size * THINNEST_ROD, size * THICKEST_ROD)
        };
        let mut thickest = size * SMALLEST_JOINT;
        for &tip in &tips {
            thickest = thickest.max(radius_to(tip));
        }
        lathe.add_ball(bone, thickest * JOINT_RADIUS);
        for tip in tips {
            let radius = radius_to(tip);
            lathe.add(bone, start, tip, Shape::new(MUSCLE, radius, radius));
        }
    }
}
