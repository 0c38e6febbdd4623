//! From the values of a figure's channels to its bones in root space.

use std::collections::BTreeMap;

use glam::{Mat3A, Vec3A};

use super::channels::{Channels, LooseChannels};
use super::index::{BoneIndex, BoneSlice, ChannelIndex, PerBone};
use super::limb_step::{Goal, LimbStep};
use super::skeleton::{Skeleton, bone_or_root};
use super::transform::Transform;

/// How one bone is set from the channels.
#[derive(Debug, Clone, Copy)]
pub enum Action {
    /// The bone is outside the rig, and the channels hold its whole local transform.
    Loose(LooseChannels),
    /// The rotation, and the position if there is one, are in root space.
    Absolute {
        rotation: ChannelIndex,
        position: Option<ChannelIndex>,
    },
    /// The rotation is relative to the parent, and the position adds to the rest offset.
    Local {
        rotation: ChannelIndex,
        position: Option<ChannelIndex>,
    },
    /// The solver's limb of this number sets the bone, and the next one down too.
    Limb(usize),
}

/// A bone's action, with all that it needs from the skeleton.
#[derive(Debug, Clone, Copy)]
struct Step {
    bone: BoneIndex,
    parent: Option<BoneIndex>,
    offset: Vec3A,
    action: Action,
}

/// A loose bone that no bone of the rig hangs from. Unless it is animated, it only rides along.
#[derive(Debug, Clone, Copy)]
struct Rider {
    bone: BoneIndex,
    /// Where it is at rest, from its carrier.
    offset: Vec3A,
}

/// The riders below one bone of the rig, or below the root.
#[derive(Debug, Clone)]
struct RiderGroup {
    carrier: Option<BoneIndex>,
    riders: Vec<Rider>,
}

/// A figure's bones as a list of steps, parents first.
#[derive(Debug, Clone)]
pub struct Solver {
    steps: Vec<Step>,
    /// How many of the steps lead to a bone of the rig. They come first, and the rest are riders.
    rigged_steps: usize,
    rider_groups: Vec<RiderGroup>,
    limbs: Vec<LimbStep>,
}

impl Solver {
    /// Orders the `actions`. The lower bone of a limb has none, as its upper bone's sets it.
    pub fn new(
        skeleton: &Skeleton,
        actions: &BoneSlice<Option<Action>>,
        limbs: Vec<LimbStep>,
    ) -> Self {
        let mut steps = Vec::with_capacity(skeleton.len());
        for (index, bone) in skeleton.parents_first() {
            if let Some(action) = actions[index] {
                steps.push(Step {
                    bone: index,
                    parent: bone.parent,
                    offset: bone.rest.translation,
                    action,
                });
            }
        }
        let is_rigged = bones_leading_to_rig(skeleton, &steps, &limbs);
        // A bone waits for its parent, but bones of one depth do not wait for each other. Taken
        // level by level, the processor works on several at once.
        let depths = depths_of(skeleton);
        steps.sort_by_key(|step| (!is_rigged[step.bone], depths[step.bone]));
        let rigged_steps = steps.partition_point(|step| is_rigged[step.bone]);
        Self {
            rider_groups: group_riders(skeleton, &steps[rigged_steps..], &is_rigged),
            steps,
            rigged_steps,
            limbs,
        }
    }

    /// Sets `bones`, in root space, and fills `goals` with one for each limb.
    pub fn solve(
        &self,
        channels: &Channels,
        bones: &mut BoneSlice<Transform>,
        goals: &mut Vec<Goal>,
    ) {
        goals.clear();
        goals.resize(self.limbs.len(), Goal::default());
        if channels.loose_bones_move {
            self.run(&self.steps, channels, bones, goals);
        } else {
            self.run(&self.steps[..self.rigged_steps], channels, bones, goals);
            self.place_riders(bones);
        }
    }

    /// Makes IK targets relative, so that a limb taken from one clip stays with the body of
    /// another.
    ///
    /// `bones` and `goals` are only room to work in.
    pub fn make_targets_relative(
        &self,
        channels: &mut Channels,
        bones: &mut BoneSlice<Transform>,
        goals: &mut Vec<Goal>,
    ) {
        if !self.limbs.is_empty() {
            self.solve(channels, bones, goals);
        }
        for limb in &self.limbs {
            limb.make_relative(channels, bones);
        }
        channels.targets_are_relative = true;
    }

    fn run(
        &self,
        steps: &[Step],
        channels: &Channels,
        bones: &mut BoneSlice<Transform>,
        goals: &mut [Goal],
    ) {
        for step in steps {
            let parent = bone_or_root(bones, step.parent);
            bones[step.bone] = match step.action {
                Action::Loose(loose) if channels.loose_bones_move => {
                    parent * channels.transform(loose)
                }
                Action::Loose(_) => following(parent, step.offset),
                Action::Absolute { rotation, position } => Transform {
                    rotation: channels.rotation(rotation),
                    translation: match position {
                        Some(position) => channels.vector(position),
                        None => parent.point(step.offset),
                    },
                    scale: parent.scale,
                },
                Action::Local { rotation, position } => {
                    let offset = match position {
                        Some(position) => step.offset + channels.vector(position),
                        None => step.offset,
                    };
                    parent * Transform::new(channels.rotation(rotation), offset)
                }
                Action::Limb(limb) => {
                    let start = following(parent, step.offset);
                    let rotation = self.limbs[limb].solve(start, channels, bones, &mut goals[limb]);
                    Transform { rotation, ..start }
                }
            };
        }
    }

    /// Over half of a character's bones only ride along, and one matrix places all that share a
    /// carrier. Nothing is scaled here, as only a loose bone that moves can bring in a scale.
    fn place_riders(&self, bones: &mut BoneSlice<Transform>) {
        for group in &self.rider_groups {
            let carrier = bone_or_root(bones, group.carrier);
            let matrix = Mat3A::from_quat(carrier.rotation);
            for rider in &group.riders {
                let translation = carrier.translation + matrix * rider.offset;
                bones[rider.bone] = Transform::new(carrier.rotation, translation);
            }
        }
    }
}

/// A bone at `offset` from `parent`, with no rotation or scale of its own.
#[inline]
fn following(parent: Transform, offset: Vec3A) -> Transform {
    Transform {
        translation: parent.point(offset),
        ..parent
    }
}

/// For each bone, how many are above it.
fn depths_of(skeleton: &Skeleton) -> PerBone<usize> {
    let mut depths = PerBone::from(vec![0; skeleton.len()]);
    for (index, bone) in skeleton.parents_first() {
        if let Some(parent) = bone.parent {
            depths[index] = depths[parent] + 1;
        }
    }
    depths
}

/// For each bone, whether the rig sets it or a bone below it.
fn bones_leading_to_rig(skeleton: &Skeleton, steps: &[Step], limbs: &[LimbStep]) -> PerBone<bool> {
    let mut is_rigged = PerBone::from(vec![false; skeleton.len()]);
    for limb in limbs {
        is_rigged[limb.lower] = true;
    }
    for step in steps.iter().rev() {
        if is_rigged[step.bone] || !matches!(step.action, Action::Loose(_)) {
            is_rigged[step.bone] = true;
            if let Some(parent) = step.parent {
                is_rigged[parent] = true;
            }
        }
    }
    is_rigged
}

/// Groups the bones of `steps` by the nearest rigged bone above them.
fn group_riders(
    skeleton: &Skeleton,
    steps: &[Step],
    is_rigged: &BoneSlice<bool>,
) -> Vec<RiderGroup> {
    let mut by_carrier: BTreeMap<Option<BoneIndex>, Vec<Rider>> = BTreeMap::new();
    for step in steps {
        let mut ancestors = std::iter::successors(step.parent, |bone| skeleton.parent(*bone));
        let carrier = ancestors.find(|bone| is_rigged[*bone]);
        let carrier_at_rest = bone_or_root(skeleton.rest_pose(), carrier);
        by_carrier.entry(carrier).or_default().push(Rider {
            bone: step.bone,
            offset: skeleton.model_space(step.bone).translation - carrier_at_rest.translation,
        });
    }
    by_carrier
        .into_iter()
        .map(|(carrier, riders)| RiderGroup { carrier, riders })
        .collect()
}
