//! Mirrors a clip across x = 0 before the solve, so that it blends with clips that are not.

use glam::Vec4;

use super::chain::Role;
use super::figure::Figure;
use super::index::{ChannelIndex, PerChain, PerChannel};

/// For each channel of a figure, its counterpart on the other side, or else itself.
///
/// It suits a skeleton whose bones are not turned at rest, as those of a rig never are.
#[derive(Debug, Clone)]
pub struct ChannelMirror {
    mates: PerChannel<ChannelIndex>,
}

impl ChannelMirror {
    /// Pairs the channels of each two chains whose bones are mates, if they have the same roles.
    pub fn new(figure: &Figure) -> Self {
        let mut channels_of = PerChain::from(vec![Vec::new(); figure.chains.len()]);
        for (index, channel) in figure.channels.iter_enumerated() {
            channels_of[channel.chain].push(index);
        }
        let role = |channel: &ChannelIndex| figure.channels[*channel].role;
        let mut mates: PerChannel<ChannelIndex> = figure.channels.keys().collect();
        for (chain, own) in figure.chains.iter().zip(&channels_of) {
            let Some(&bone) = chain.bones.first() else {
                continue;
            };
            let others = &channels_of[figure.chain_of(figure.mates()[bone])];
            if own.iter().map(role).eq(others.iter().map(role)) {
                for (channel, other) in own.iter().zip(others) {
                    mates[*channel] = *other;
                }
            }
        }
        Self { mates }
    }

    pub(super) fn mate(&self, channel: ChannelIndex) -> ChannelIndex {
        self.mates[channel]
    }
}

/// Reflects the value of a channel. An IK pole must be in the form that blends, a direction.
pub(super) fn reflected(value: Vec4, role: Role) -> Vec4 {
    if role == Role::Rotation {
        value * Vec4::new(1.0, -1.0, -1.0, 1.0)
    } else {
        value * Vec4::new(-1.0, 1.0, 1.0, 1.0)
    }
}
