//! The units of time and distance in Fox clips, which differ from game to game.

use crate::anim::Timing;
use crate::formats::fox::keys::{MGSV_BIAS, PES_BIAS};
use crate::formats::{Result, limits};

const PES_TICKS_PER_SECOND: f32 = 300.0;
const MGSV_TICKS_PER_SECOND: f32 = 300_000.0 / 1001.0;
const USUAL_TICKS_PER_FRAME: f32 = 5.0;
/// One exporter writes the frame rate where the ticks belong, which gives more than this.
const MOST_TICKS_PER_FRAME: i8 = 30;
/// The factor from a half float divided by 128 to one divided by 100.
const PES_TO_CENTIMETRES: f32 = 1.28;

/// The two branches of the engine.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Game {
    /// It includes Ground Zeroes, Survive and P.T.
    Mgsv,
    Pes,
}

/// How to read 16-bit positions. Sources disagree about PES, so the user can choose.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum PositionScale {
    /// Go by the clip's own header
    #[default]
    Auto,
    /// A half float times 128
    Mgsv,
    /// A half float divided by 128
    Pes,
    /// A half float in centimetres, as some PES tools have it
    Centimetres,
}

impl PositionScale {
    /// The bias of the exponent of a 16-bit position.
    pub(super) fn bias(self, game: Game) -> u32 {
        match self {
            Self::Pes | Self::Centimetres => PES_BIAS,
            Self::Auto if game == Game::Pes => PES_BIAS,
            Self::Auto | Self::Mgsv => MGSV_BIAS,
        }
    }

    /// What a 16-bit position is multiplied by after the bias, if anything.
    pub(super) fn factor(self) -> Option<f32> {
        match self {
            Self::Centimetres => Some(PES_TO_CENTIMETRES),
            Self::Auto | Self::Mgsv | Self::Pes => None,
        }
    }
}

pub fn timing(frames: u32, ticks_per_frame: i8, game: Game, loops: bool) -> Result<Timing> {
    limits::FRAMES.check(frames)?;
    let ticks_per_frame = match ticks_per_frame {
        1..=MOST_TICKS_PER_FRAME => f32::from(ticks_per_frame),
        _ => USUAL_TICKS_PER_FRAME,
    };
    let ticks_per_second = match game {
        Game::Mgsv => MGSV_TICKS_PER_SECOND,
        Game::Pes => PES_TICKS_PER_SECOND,
    };
    let frame_rate = ticks_per_second / ticks_per_frame;
    Ok(Timing::of_frames(frames, frame_rate, loops))
}
