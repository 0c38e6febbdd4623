//! Any motion that a rig can hold is written to within the promise.

use std::sync::Arc;

use glam::{Quat, Vec3, Vec3A};
use proptest::array::uniform3;
use proptest::collection::vec;
use proptest::prelude::*;

use super::support::{animal_leg, animate, chain, human, written_faithfully};
use crate::anim::{BoneIndex, Drive, Figure, Transform};
use crate::edit::sampled::SampledMotion;
use crate::fixtures::{any_rotation, seeded};

/// There are this many for the root and the bones of the largest figure.
const SWAYS: usize = 54;
/// A knee or an elbow bends by up to this many radians.
const MOST_BEND: f32 = 2.4;

/// A swing back and forth about one pose.
#[derive(Debug, Clone, Copy)]
struct Sway {
    middle: Quat,
    /// The scaled axis of the swing at its widest.
    swing: Vec3,
    radians_per_frame: f32,
    phase: f32,
}

impl Sway {
    fn wave(self, frame: f32) -> f32 {
        (self.phase + self.radians_per_frame * frame).sin()
    }

    fn rotation(self, frame: f32) -> Quat {
        self.middle * Quat::from_scaled_axis(self.swing * self.wave(frame))
    }
}

fn any_sway() -> impl Strategy<Value = Sway> {
    let parts = (any_rotation(), uniform3(-1f32..1.0), 0f32..0.2, 0f32..6.3);
    parts.prop_map(|(middle, swing, radians_per_frame, phase)| Sway {
        middle,
        swing: swing.into(),
        radians_per_frame,
        phase,
    })
}

/// The axis that `bone` bends about, if it is a knee or an elbow.
fn hinge_of(figure: &Figure, bone: BoneIndex) -> Option<Vec3A> {
    let rig = figure.rig.as_ref()?;
    rig.drives().find_map(|drive| match drive {
        Drive::Limb(limb) if figure.skeleton.find(rig.joints[limb.joints[1]]) == Some(bone) => {
            Some(limb.hinge)
        }
        _ => None,
    })
}

/// Sways every bone while the root walks and turns. Limbs are straight for half of the time.
fn swaying(figure: &Arc<Figure>, frames: u32, sways: &[Sway]) -> SampledMotion {
    animate(figure, frames, |frame, posing| {
        let root = sways[SWAYS - 1];
        posing.root = Transform::new(
            Quat::from_rotation_y(root.phase + root.wave(frame)),
            Vec3A::from(root.swing) * (3.0 + 0.05 * frame),
        );
        for (bone, sway) in figure.skeleton.indices().zip(sways) {
            posing.locals[bone].rotation = match hinge_of(figure, bone) {
                Some(hinge) => {
                    let bend = MOST_BEND * sway.wave(frame).max(0.0).powi(2);
                    Quat::from_axis_angle(hinge.into(), bend)
                }
                None => sway.rotation(frame),
            };
        }
        let waist = Vec3::Y + 0.2 * sways[0].swing * sways[1].wave(frame);
        posing.locals[BoneIndex(0)].translation = waist.into();
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, max_shrink_iters: 20, ..seeded() })]

    #[test]
    fn any_human_motion_is_written_faithfully(frames in 2u32..60, sways in vec(any_sway(), SWAYS)) {
        written_faithfully(&swaying(&human(), frames, &sways));
    }

    #[test]
    fn any_motion_of_an_animal_leg_is_written_faithfully(
        frames in 2u32..120,
        sways in vec(any_sway(), SWAYS),
    ) {
        written_faithfully(&swaying(&animal_leg(), frames, &sways));
    }

    #[test]
    fn any_motion_of_a_long_rigless_chain_is_written_faithfully(
        frames in 2u32..120,
        length in 0.05f32..0.6,
        sways in vec(any_sway(), SWAYS),
    ) {
        let figure = Arc::new(Figure::new(chain(&[Vec3::Z * length; 10]), None));
        written_faithfully(&swaying(&figure, frames, &sways));
    }
}
