//! The choices that change how a motion is posed.

use serde::{Deserialize, Serialize};

use super::index::{ChainIndex, PerChain};
use super::motion::Motion;
use super::transform::Transform;

/// What to do with root motion. The comments on the variants are the command line's help.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RootMode {
    /// The figure stays at the origin
    #[default]
    InPlace,
    /// Where the clip was authored, so that paired clips line up
    Authored,
    /// Travelling, from the origin
    Origin,
}

/// How to pose a motion. The default is in place, unmirrored, with every chain moving.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct PoseOptions {
    pub root: RootMode,
    /// How many whole loops have already been travelled. It counts only for [`RootMode::Origin`].
    pub laps: u32,
    pub mirror: bool,
    /// Whether to place motion points too.
    pub points: bool,
    /// How much of its motion each chain of the figure keeps. If it is empty, they all keep all.
    pub chain_weights: PerChain<f32>,
}

impl PoseOptions {
    /// A count of laps starts again here, as a figure that walked on for ever would lose precision.
    pub const MOST_LAPS: u32 = 500;

    /// Makes this a copy of `other`, in the buffer that it already has.
    pub fn copy_from(&mut self, other: &Self) {
        let mut chain_weights = std::mem::take(&mut self.chain_weights);
        chain_weights.raw.clone_from(&other.chain_weights.raw);
        *self = Self {
            chain_weights,
            ..*other
        };
    }

    /// Where the root of `motion` is shown at `time`.
    pub fn root_at(&self, motion: &dyn Motion, time: f32) -> Transform {
        self.place_root(motion, motion.root_at(time))
    }

    /// Where a root is shown that is at `authored` in clip space.
    pub(super) fn place_root(&self, motion: &dyn Motion, authored: Transform) -> Transform {
        let moved = match self.root {
            RootMode::InPlace => return Transform::IDENTITY,
            RootMode::Authored => authored,
            RootMode::Origin => self.travelled(motion, authored),
        };
        let weighted = Transform::IDENTITY.blend(moved, self.weight(ChainIndex::ROOT));
        if self.mirror {
            weighted.mirrored()
        } else {
            weighted
        }
    }

    /// The root as seen from where it was at the start of the first lap.
    fn travelled(&self, motion: &dyn Motion, authored: Transform) -> Transform {
        let start = motion.root_at(0.0);
        let in_this_lap = authored.relative_to(start);
        if self.laps == 0 {
            return in_this_lap;
        }
        let lap = motion.root_at(motion.timing().duration).relative_to(start);
        lap.repeated(self.laps) * in_this_lap
    }

    fn weight(&self, chain: ChainIndex) -> f32 {
        if self.chain_weights.is_empty() {
            1.0
        } else {
            self.chain_weights[chain]
        }
    }
}
