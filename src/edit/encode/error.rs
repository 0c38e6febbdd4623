//! Why a motion cannot be written.

use crate::edit::sampled::Cancelled;

/// Why a motion cannot be written. Each message reads on from the name of the clip.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum EncodeError {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error("it cannot be written without the archive's rig: open that .frig file and its model")]
    NoRig,
    #[error("it cannot be written without the archive's skeleton: open that model")]
    NoSkeleton,
    #[error("it was made for another skeleton than the archive's: open the same model for both")]
    OtherSkeleton,
    #[error(
        "it cannot be written, since the model lacks the limb of unit {unit} of the rig: open a \
         model of the whole body"
    )]
    MissingLimb { unit: usize },
    #[error(
        "it cannot be written, since unit {unit} of the rig has type {unit_type}, and nobody has \
         published how the game solves that. Clips for this rig can only be copied"
    )]
    UnsolvedUnit { unit: usize, unit_type: u32 },
    #[error(
        "it cannot be written, since curve {segment} of unit {unit} of the rig has no known \
         meaning. Clips for this rig can only be copied"
    )]
    UnknownSegment { unit: usize, segment: usize },
    #[error(
        "it cannot be written, since the archive's clips have {0} ticks to a frame, and MGSV's \
         have 5. Clips for this archive can only be copied"
    )]
    FrameRate(i8),
    #[error("its pose on frame {frame} holds a value that is not a usable number")]
    BadNumber { frame: usize },
}
