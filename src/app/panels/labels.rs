//! What the panels call things, where more than one of them names the same thing.

use crate::anim::blend_space::{Dimension, Quantity};
use crate::anim::{BoundClip, ChainIndex, Figure, RootMode, Target, Track};
use crate::app::preview::Preview;

/// A clip that is slower than this, in metres a second, is said not to travel.
pub const LEAST_SPEED: f32 = 0.05;
/// A clip that turns less than this, in degrees, is said not to turn.
pub const LEAST_TURN: f32 = 1.0;

/// The root motion modes, in the order that they are offered in.
pub const ROOT_MODES: [RootMode; 3] = [RootMode::InPlace, RootMode::Origin, RootMode::Authored];

/// The label of a root motion mode.
pub fn root_mode(mode: RootMode) -> &'static str {
    match mode {
        RootMode::InPlace => "In place",
        RootMode::Origin => "From the origin",
        RootMode::Authored => "As authored",
    }
}

/// The choices of a mask menu, each as a mask's name and the label to show for it. The first is no
/// mask, whose name is empty; the rest are the masks of the figure's rig.
pub fn mask_options(preview: &Preview, label_for_none: &str) -> Vec<(String, String)> {
    let mut options = vec![(String::new(), label_for_none.into())];
    for name in preview.bound().figure.mask_names() {
        options.push((name.into(), name.into()));
    }
    options
}

/// A track is called after the chain that it moves, if it moves any bones.
pub fn track_title(bound: &BoundClip, track: &Track) -> String {
    if let Some(index) = bound.chain_of(track)
        && let Some(title) = chain_title(&bound.figure, index)
    {
        title
    } else if track.target == Target::Root {
        "Root".into()
    } else {
        track.name.clone()
    }
}

/// A chain is called as the rig labels it, or else after its first bone. With no bones it has no
/// title.
fn chain_title(figure: &Figure, index: ChainIndex) -> Option<String> {
    let chain = &figure.chains[index];
    let bone_name = figure.skeleton.name(*chain.bones.first()?);
    let name = chain.label.as_deref().unwrap_or(bone_name);
    match chain.limb {
        Some(_) => Some(format!("{name} (IK)")),
        None => Some(name.into()),
    }
}

/// A value of a blend space's dimension, in the unit that people think in.
pub fn dimension_text(dimension: &Dimension, value: f32) -> String {
    let degrees = value.to_degrees().round() as i32;
    match dimension.quantity {
        Quantity::Speed => format!("{value:.2} m/s"),
        Quantity::Distance => format!("{value:.2} m"),
        Quantity::TravelAngle | Quantity::TurnAngle | Quantity::Slope => format!("{degrees}°"),
        Quantity::TurnSpeed => format!("{degrees}°/s"),
        Quantity::Other => format!("{value:.2}"),
    }
}
