use std::f64::consts::{PI, TAU};

use glam::{DQuat, DVec3, EulerRot, Quat};

/// Euler angles in radians for each of `rotations`, choosing among equivalent ones those nearest the frame before.
pub fn continuous_euler(rotations: impl Iterator<Item = Quat>, order: EulerRot) -> Vec<DVec3> {
    let angles = rotations.scan(DVec3::ZERO, |previous, rotation| {
        // In doubles, for accuracy near gimbal lock.
        let (a, b, c) = DQuat::normalize(rotation.as_dquat()).to_euler(order);
        let [plain, flipped] = [DVec3::new(a, b, c), DVec3::new(a + PI, PI - b, c + PI)]
            .map(|angles| angles + ((*previous - angles) / TAU).round() * TAU);
        *previous = if flipped.distance(*previous) < plain.distance(*previous) { flipped } else { plain };
        Some(*previous)
    });
    angles.collect()
}
