//! Turns one pose of the source into a pose of the target.

use glam::{Quat, Vec3A};

use super::alignment::Alignment;
use super::matching::{Matching, Pair};
use super::root::SourceRoot;
use crate::anim::{BoneIndex, PerBone, Pose, Skeleton, Transform};
use crate::edit::sampled::SampledPose;

/// A figure that is tilted by less than this, as a sine, stands upright.
const UPRIGHT_TOLERANCE: f32 = 0.005;

/// All that is known of the two skeletons.
pub struct Transfer<'a> {
    pub source: &'a Skeleton,
    pub target: &'a Skeleton,
    pub matching: Matching,
    pub alignment: Alignment,
    pub root: SourceRoot,
}

impl Transfer<'_> {
    pub fn pose(&self, pose: &Pose) -> SampledPose {
        let source_root = self.root.among_bones(self.source, pose);
        let to_target = self.source_to_target();
        let root = pose.root * source_root;
        let in_root_space = |bone: BoneIndex| {
            let own = pose.bones[bone].relative_to(source_root);
            let position = to_target * own.translation / self.alignment.scale;
            Transform::new(to_target * own.rotation, position)
        };

        let mut bones = PerBone::from(vec![Transform::IDENTITY; self.target.len()]);
        for (index, bone) in self.target.parents_first() {
            let mut placed = match bone.parent {
                Some(parent) => bones[parent] * bone.rest,
                None => bone.rest,
            };
            if let Some(pair) = self.matching.pair(index) {
                let posed = in_root_space(pair.source);
                placed.rotation = (posed.rotation * self.correction(pair)).normalize();
                match self.matching.pair_above(index) {
                    Some(above) => {
                        let unmoved = in_root_space(above.source).point(self.offset(above, pair));
                        placed.translation += posed.translation - unmoved;
                    }
                    None => placed.translation = posed.translation,
                }
            }
            bones[index] = placed;
        }
        SampledPose {
            root: Transform::new(
                (to_target * root.rotation * to_target.conjugate()).normalize(),
                to_target * root.translation / self.alignment.scale,
            ),
            bones,
            ..SampledPose::default()
        }
    }

    /// What takes the source's space to the target's.
    ///
    /// A figure that faces some odd way at rest faces along its root. Any other odd turn is more
    /// likely a pose of the waist, and says nothing of the space.
    fn source_to_target(&self) -> Quat {
        let Alignment { turn, axes, .. } = self.alignment;
        let is_upright = (turn * Vec3A::Y).distance(axes * Vec3A::Y) < UPRIGHT_TOLERANCE;
        if is_upright && self.root != SourceRoot::Missing {
            turn.conjugate()
        } else {
            axes.conjugate()
        }
    }

    /// The rotation of the target's bone in the space of its namesake.
    fn correction(&self, pair: Pair) -> Quat {
        self.source.model_space(pair.source).rotation.conjugate()
            * self.alignment.turns[pair.target]
            * self.target.model_space(pair.target).rotation
    }

    /// Where the source's bone of `pair` rests in the space of that `above`, in the target's units.
    fn offset(&self, above: Pair, pair: Pair) -> Vec3A {
        let from = self.source.model_space(above.source);
        let to = self.source.model_space(pair.source);
        from.rotation.conjugate() * (to.translation - from.translation) / self.alignment.scale
    }
}
