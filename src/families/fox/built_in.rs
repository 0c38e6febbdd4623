//! The rigs and skeletons that let an MGSV human or a PES player play with no other file.

// All that is indexed here is built from constants.
#![allow(clippy::indexing_slicing)]

mod builder;
mod human;
mod pes;

use std::sync::{Arc, LazyLock};

pub use builder::BuiltIn;
pub use pes::{body_bone_for, mesh_to_clip_rotation};

use crate::anim::{BoneIndex, Clip, Humanoid, Skeleton, Target};
use crate::formats::fox::hash::str_code32;

pub static HUMAN: LazyLock<BuiltIn> = LazyLock::new(human::build);
pub static PES: LazyLock<BuiltIn> = LazyLock::new(|| pes::build(pes::Legs::WithoutPole));
static PES_2017: LazyLock<BuiltIn> = LazyLock::new(|| pes::build(pes::Legs::WithPole));

/// The built-in figure that `clip` was made for.
///
/// Counts alone could match some creature's rig, so the name of the first unit must agree too.
pub fn for_clip(clip: &Clip) -> Option<&'static BuiltIn> {
    let segments = clip.rig_segments.as_ref()?;
    let first_unit = &clip.tracks.get(1)?.target;
    for built_in in [&HUMAN, &PES, &PES_2017] {
        let name = format!("RIG_{}", built_in.skeleton.name(BoneIndex(0)));
        if *first_unit == Target::RigUnit(str_code32(&name))
            && built_in.rig.fits(clip.body_tracks().count(), segments)
        {
            return Some(built_in);
        }
    }
    None
}

/// The body parts of the built-in figure that has its pelvis in common with `skeleton`.
pub fn humanoid_for(skeleton: &Skeleton) -> Option<Arc<Humanoid>> {
    [&HUMAN, &PES]
        .into_iter()
        .filter_map(|built_in| built_in.skeleton.humanoid())
        .find(|humanoid| skeleton.find(humanoid.pelvis).is_some())
        .cloned()
}

/// The names of the bones of all the built-in skeletons.
pub fn bone_names() -> impl Iterator<Item = String> {
    [&HUMAN, &PES]
        .into_iter()
        .flat_map(|built_in| built_in.skeleton.bones())
        .map(|bone| bone.name.clone())
}
