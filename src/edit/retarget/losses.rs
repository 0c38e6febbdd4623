//! Says in plain words what a retargeted motion has lost.

use super::alignment::angle_between;
use super::poses::Transfer;
use super::root::SourceRoot;
use crate::anim::{PerBone, Pose, Skeleton, Transform};
use crate::formats::text::{counted, some_of};

/// A change of less than this many radians, or this share of a size, is not worth a word.
const NOTICEABLE: f32 = 0.01;
/// Motion points are exported under names that start so. A replaced clip keeps its own.
const MOTION_POINT_PREFIX: &str = "MTP_";

/// What the bones of the source have done so far.
#[derive(Debug)]
pub struct Activity {
    /// Each bone relative to its parent, in the first pose.
    first: PerBone<Transform>,
    moves: PerBone<bool>,
    scales: PerBone<bool>,
}

impl Activity {
    pub fn new(source: &Skeleton) -> Self {
        Self {
            first: PerBone::new(),
            moves: vec![false; source.len()].into(),
            scales: vec![false; source.len()].into(),
        }
    }

    pub fn add(&mut self, source: &Skeleton, pose: &Pose) {
        for (index, bone) in source.bones().iter_enumerated() {
            let local = source.local_space(&pose.bones, index);
            if self.first.len() < source.len() {
                self.first.push(local);
            }
            let first = self.first[index];
            let length = first.translation.length().max(NOTICEABLE);
            self.moves[index] |= angle_between(local.rotation, first.rotation) > NOTICEABLE
                || local.translation.distance(first.translation) > NOTICEABLE * length;
            self.scales[index] |= (local.scale / bone.rest.scale - 1.0).abs() > NOTICEABLE;
        }
    }
}

/// Each loss is a sentence with no capital and no full stop.
pub fn losses(transfer: &Transfer, activity: &Activity) -> Vec<String> {
    let mut losses = Vec::new();
    let missing = transfer.matching.missing(transfer.target);
    if !missing.is_empty() {
        let count = counted(missing.len(), "bone");
        let names = some_of(&missing);
        losses.push(format!(
            "it lacks {count} of the rig, left at rest: {names}"
        ));
    }
    losses.extend(extra_bones_loss(transfer, activity));
    losses.extend(scale_loss(transfer, activity));

    let alignment = &transfer.alignment;
    if !alignment.swung.is_empty() {
        let swung = alignment.swung.iter();
        let names = Vec::from_iter(swung.map(|bone| transfer.target.name(*bone).to_string()));
        losses.push(format!(
            "its rest pose is not the game's, so the twist of these bones is a guess: {}",
            some_of(&names)
        ));
    }
    if alignment.is_other_build {
        let loss = "its skeleton is of another build. Rotations are carried over, so hands and \
            feet may land elsewhere";
        losses.push(loss.into());
    }
    if transfer.root == SourceRoot::Missing {
        let loss = "it has no bone called Root, so the root was put on the ground under the waist";
        losses.push(loss.into());
    }
    losses
}

/// For each bone of the source, whether it or a bone below it has a namesake in the target.
fn used_bones(transfer: &Transfer) -> PerBone<bool> {
    let mut is_used = PerBone::from(vec![false; transfer.source.len()]);
    for pair in transfer.matching.pairs() {
        is_used[pair.source] = true;
    }
    for (index, bone) in transfer.source.parents_first().rev() {
        if let Some(parent) = bone.parent {
            is_used[parent] |= is_used[index];
        }
    }
    is_used
}

/// Says which bones move although the target lacks them.
pub fn extra_bones_loss(transfer: &Transfer, activity: &Activity) -> Option<String> {
    let is_used = used_bones(transfer);
    let mut unused = Vec::new();
    for (index, bone) in transfer.source.bones().iter_enumerated() {
        if !is_used[index] && activity.moves[index] && !bone.name.starts_with(MOTION_POINT_PREFIX) {
            unused.push(bone.name.clone());
        }
    }
    if unused.is_empty() {
        return None;
    }
    let count = counted(unused.len(), "bone");
    let names = some_of(&unused);
    Some(format!(
        "the motion of {count} that the skeleton lacks is left out: {names}"
    ))
}

/// Says which bones scale.
fn scale_loss(transfer: &Transfer, activity: &Activity) -> Option<String> {
    let is_used = used_bones(transfer);
    let mut scaled = Vec::new();
    for (index, bone) in transfer.source.bones().iter_enumerated() {
        if is_used[index] && activity.scales[index] {
            scaled.push(bone.name.clone());
        }
    }
    if scaled.is_empty() {
        return None;
    }
    let names = some_of(&scaled);
    Some(format!(
        "a clip cannot hold scale, so that of these bones is lost: {names}"
    ))
}
