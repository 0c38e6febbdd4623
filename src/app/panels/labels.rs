//! What the panels call things, where more than one of them names the same thing.

use crate::anim::{BoundClip, RootMode, Target, Track};
use crate::app::preview::Preview;
use crate::sequence::{ParameterValue, is_motion_parameter};

/// A clip that is slower than this, in metres a second, is said not to travel.
pub const LEAST_SPEED: f32 = 0.05;
/// A clip that turns less than this, in degrees, is said not to turn.
pub const LEAST_TURN: f32 = 1.0;

/// The root motion modes, in the order that they are offered in.
pub const ROOT_MODES: [RootMode; 3] = [RootMode::InPlace, RootMode::Origin, RootMode::Authored];

pub fn root_mode(mode: RootMode) -> &'static str {
    match mode {
        RootMode::InPlace => "In place",
        RootMode::Origin => "From the origin",
        RootMode::Authored => "As authored",
    }
}

/// The masks of the figure's rig, each with its label, after the empty name for no mask.
pub fn mask_options(preview: &Preview, label_for_none: &str) -> Vec<(String, String)> {
    let mut options = vec![(String::new(), label_for_none.into())];
    for name in preview.bound().figure.mask_names() {
        options.push((name.into(), name.into()));
    }
    options
}

/// What to call a track: as the rig labels its chain, or else by its first bone.
pub fn track_title(bound: &BoundClip, track: &Track) -> String {
    if let Some(index) = bound.chain_of(track)
        && let chain = &bound.figure.chains[index]
        && let Some(&bone) = chain.bones.first()
    {
        let bone_name = bound.figure.skeleton.name(bone);
        let name = chain.label.as_deref().unwrap_or(bone_name);
        match chain.limb {
            Some(_) => format!("{name} (IK)"),
            None => name.into(),
        }
    } else if track.target == Target::Root {
        "Root".into()
    } else {
        track.name.clone()
    }
}

/// A parameter as the number, the vector or the location that it seems to be.
pub fn parameter_text(name: &str, value: ParameterValue) -> String {
    let [x, y, z, qx, qy, qz, _] = value;
    let has_position = [x, y, z] != [0.0; 3];
    let is_vector = [qy, qz] != [0.0; 2];
    if is_motion_parameter(name) {
        qx.to_string()
    } else if has_position {
        format!("at {x}, {y}, {z}")
    } else if is_vector {
        format!("{qx}, {qy}, {qz}")
    } else {
        qx.to_string()
    }
}
