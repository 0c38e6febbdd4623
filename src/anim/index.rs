//! Positions in a figure's lists, as distinct types so that one cannot be used for another.

use typed_index_collections::{TiSlice, TiVec};

/// Declares a position in one kind of list, for use with `TiVec`.
macro_rules! index_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub usize);

        impl From<usize> for $name {
            #[inline(always)]
            fn from(position: usize) -> Self {
                Self(position)
            }
        }

        impl From<$name> for usize {
            #[inline(always)]
            fn from(index: $name) -> Self {
                index.0
            }
        }
    };
}
pub(crate) use index_type;

index_type! {
    /// A bone of one skeleton. It means nothing on another.
    BoneIndex
}

index_type! {
    /// A chain of one figure. The units of its rig come first, in order.
    ChainIndex
}

index_type! {
    /// A channel of one figure. The segments of its rig come first, in order.
    ChannelIndex
}

impl ChainIndex {
    /// The chain of the root motion.
    pub const ROOT: Self = Self(0);
}

impl ChannelIndex {
    pub const ROOT_ROTATION: Self = Self(0);
    pub const ROOT_POSITION: Self = Self(1);
}

/// A value for each bone of a skeleton.
pub type PerBone<T> = TiVec<BoneIndex, T>;
/// A borrowed [`PerBone`].
pub type BoneSlice<T> = TiSlice<BoneIndex, T>;
/// A value for each chain of a figure.
pub type PerChain<T> = TiVec<ChainIndex, T>;
/// A value for each channel of a figure.
pub type PerChannel<T> = TiVec<ChannelIndex, T>;
