//! Makes a clip of a file's controllers.
//!
//! A file holds no names, and does not say which controller is the root's. Both come from the
//! skeleton that the clip is made for.

use glam::Vec4;

use super::compile;
use super::skeleton::ROOT;
use super::space::{TO_Y_UP, key_in_y_up};
use crate::anim::{Blend, Clip, Curve, CurveKind, Interpolation, Skeleton, Target, Timing};
use crate::formats::cryengine::bones::controller_of;
use crate::formats::cryengine::clip::{FRAME_RATE, Header};
use crate::formats::cryengine::keys::{Controller, Keys};

/// Without a skeleton, a controller of one of these names is taken for the root's.
const USUAL_ROOTS: [&str; 4] = ["Bip01", "root", "Root", "root_jnt"];
/// An exporter writes a scale for every joint. One that stays this near to 1 is left out.
const SCALE_NOISE: f32 = 1e-5;
/// A root that rests this near to the origin, and as little turned, is at the origin.
const REST_NOISE: f32 = 1e-6;

pub fn timing(header: &Header) -> Timing {
    Timing::of_frames(header.steps, FRAME_RATE, header.ends_match)
}

/// Does the compiler's work on the controllers of an `.i_caf`.
pub fn compile(controllers: &mut [Controller], header: &Header, skeleton: &Skeleton) {
    if let Some(root) = root_of(controllers, skeleton) {
        compile::rebase_root(controllers, root.id, skeleton);
    }
    for controller in controllers {
        if header.is_additive {
            compile::make_additive(controller);
        }
        let mut scales = controller.scales.values.iter();
        if scales.all(|scale| (scale.x - 1.0).abs() < SCALE_NOISE) {
            controller.scales = Keys::default();
        }
    }
}

/// Makes the clip for `skeleton`, which is empty if none is known.
pub fn clip(mut controllers: Vec<Controller>, header: &Header, skeleton: &Skeleton) -> Clip {
    let mut clip = Clip {
        timing: timing(header),
        ..Clip::default()
    };
    let blend = if header.is_additive {
        Blend::Additive
    } else {
        Blend::Replace
    };
    let mut root_id = None;
    if let Some(root) = root_of(&controllers, skeleton) {
        root_id = Some(root.id);
        add_root(&mut clip, root.clone(), header, skeleton, blend);
    }
    // Real clips have tracks for joints that the skeleton lacks. Those have no name, and go last.
    controllers.sort_by_key(|controller| skeleton.find(controller.id).is_none());
    for controller in controllers {
        if Some(controller.id) != root_id && controller.key_count() > 0 {
            let name = name_of(controller.id, skeleton);
            let target = Target::Bone(controller.id);
            clip.add_track(name, target, blend, curves(controller, header));
        }
    }
    clip
}

/// Tells whether [`clip`] would make the same of it for `skeleton`.
pub fn is_made_for(clip: &Clip, skeleton: &Skeleton) -> bool {
    skeleton.is_empty()
        || clip.tracks.iter().all(|track| match track.target {
            Target::Root => track.name == skeleton.name(ROOT),
            Target::Bone(id) => match skeleton.find(id) {
                Some(bone) => track.name == skeleton.name(bone),
                None => true,
            },
            _ => true,
        })
}

fn root_of<'a>(controllers: &'a [Controller], skeleton: &Skeleton) -> Option<&'a Controller> {
    let with_id = |id: u32| controllers.iter().find(|each| each.id == id);
    match skeleton.root_hash() {
        Some(id) => with_id(id),
        None => USUAL_ROOTS.map(controller_of).into_iter().find_map(with_id),
    }
}

fn name_of(id: u32, skeleton: &Skeleton) -> String {
    match skeleton.find(id) {
        Some(bone) => skeleton.name(bone).into(),
        None => format!("{id:08x}"),
    }
}

/// Adds the first joint's keys as root motion. The joint itself then has to stay at the origin of
/// root space, and keeps only its scale.
fn add_root(
    clip: &mut Clip,
    mut root: Controller,
    header: &Header,
    skeleton: &Skeleton,
    blend: Blend,
) {
    let mut joint = Controller {
        scales: std::mem::take(&mut root.scales),
        ..Controller::default()
    };
    if blend == Blend::Replace && !rests_at_origin(skeleton) {
        let constant = |value| Keys {
            frames: vec![header.first_frame as f32],
            values: vec![value],
        };
        joint.rotations = constant(Vec4::W);
        joint.positions = constant(Vec4::ZERO);
    }
    for key in (root.rotations.values.iter_mut()).chain(&mut root.positions.values) {
        *key = key_in_y_up(*key);
    }
    let name = name_of(root.id, skeleton);
    let target = Target::Bone(root.id);
    clip.add_track(name.clone(), Target::Root, blend, curves(root, header));
    if joint.key_count() > 0 {
        clip.add_track(name, target, blend, curves(joint, header));
    }
}

fn rests_at_origin(skeleton: &Skeleton) -> bool {
    skeleton.bones().first().is_none_or(|root| {
        let rest = root.rest.relative_to(TO_Y_UP);
        rest.translation.length() < REST_NOISE && rest.rotation.xyz().length() < REST_NOISE
    })
}

fn curves(controller: Controller, header: &Header) -> Vec<Curve> {
    let mut curves = Vec::new();
    for (kind, keys) in [
        (CurveKind::Rotation, controller.rotations),
        (CurveKind::Position, controller.positions),
        (CurveKind::Scale, controller.scales),
    ] {
        if !keys.values.is_empty() {
            curves.push(curve(kind, keys, header));
        }
    }
    curves
}

fn curve(kind: CurveKind, keys: Keys, header: &Header) -> Curve {
    let time_of = |frame: f32| (frame - header.first_frame as f32) / FRAME_RATE;
    let times = keys.frames.into_iter().map(time_of).collect();
    let mut curve = Curve::new(kind, times, keys.values);
    if kind == CurveKind::Rotation {
        curve.interpolation = Interpolation::Normalised;
    }
    // What lies before the first frame that is played becomes one key at that frame.
    if curve.times.first().is_some_and(|time| *time < 0.0) {
        let value = curve.sample(0.0);
        let early = curve.times.partition_point(|time| *time <= 0.0);
        curve.times.splice(..early, [0.0]);
        curve.values.splice(..early, [value]);
    }
    curve
}
