//! Does to an `.i_caf` what the engine's compiler would, short of compressing it.

use glam::{Quat, Vec3A, Vec4};

use super::skeleton::ROOT;
use crate::anim::{Curve, CurveKind, Skeleton, Transform};
use crate::formats::cryengine::bones::controller_of;
use crate::formats::cryengine::keys::{Controller, Keys};

/// Animators who move this joint mean it, and not the root, to carry the character.
const LOCATOR: &str = "Locator_Locomotion";

/// A copy of a controller's keys that can be sampled at any frame.
struct Path {
    rotations: Curve,
    positions: Curve,
}

impl Path {
    fn of(controller: &Controller) -> Self {
        let curve = |kind, keys: &Keys| Curve::new(kind, keys.frames.clone(), keys.values.clone());
        Self {
            rotations: curve(CurveKind::Rotation, &controller.rotations),
            positions: curve(CurveKind::Position, &controller.positions),
        }
    }

    fn at(&self, frame: f32) -> Transform {
        let rotation = Quat::from_vec4(self.rotations.sample(frame).normalize_or(Vec4::W));
        Transform::new(rotation, Vec3A::from_vec4(self.positions.sample(frame)))
    }
}

/// Gives `controller` a rotation and a position at each of `frames`.
fn set_keys(controller: &mut Controller, frames: &[f32], place_at: impl Fn(f32) -> Transform) {
    let places: Vec<Transform> = frames.iter().map(|frame| place_at(*frame)).collect();
    controller.rotations = Keys {
        frames: frames.into(),
        values: places.iter().map(|key| key.rotation.into()).collect(),
    };
    controller.positions = Keys {
        frames: frames.into(),
        values: places
            .iter()
            .map(|key| key.translation.extend(0.0))
            .collect(),
    };
}

/// Makes the root, whose controller is `root`, start at the origin and face forward.
pub fn rebase_root(controllers: &mut [Controller], root: u32, skeleton: &Skeleton) {
    let path_of = |id: u32| Some(Path::of(controllers.iter().find(|each| each.id == id)?));
    let Some(old_root) = path_of(root) else {
        return;
    };
    let locator_id = controller_of(LOCATOR);
    let locator = path_of(locator_id);
    let carrier = locator.as_ref().unwrap_or(&old_root);
    let start = carrier.at(0.0);
    let mut is_root_done = false;
    for controller in controllers {
        let bone = skeleton.find(controller.id);
        let is_child = bone.is_some_and(|bone| skeleton.parent(bone) == Some(ROOT));
        if controller.id == root && !is_root_done {
            is_root_done = true;
            let frames = &carrier.rotations.times;
            set_keys(controller, frames, |at| carrier.at(at).relative_to(start));
        } else if is_child && controller.id == locator_id {
            set_keys(controller, &[0.0], |_| Transform::IDENTITY);
        } else if is_child && locator.is_some() {
            let own = Path::of(controller);
            set_keys(controller, &own.rotations.times, |at| {
                (old_root.at(at) * own.at(at)).relative_to(carrier.at(at))
            });
        }
    }
}

/// Turns each key into its difference from the first.
pub fn make_additive(controller: &mut Controller) {
    if let Some(&first) = controller.rotations.values.first() {
        let undo = Quat::from_vec4(first.normalize_or(Vec4::W)).conjugate();
        for value in &mut controller.rotations.values {
            *value = (Quat::from_vec4(*value) * undo).into();
        }
    }
    if let Some(&first) = controller.positions.values.first() {
        for value in &mut controller.positions.values {
            *value -= first;
        }
    }
    if let Some(&first) = controller.scales.values.first()
        && first.x > f32::EPSILON
    {
        for value in &mut controller.scales.values {
            *value /= first.x;
        }
    }
}
