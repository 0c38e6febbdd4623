//! The units of time and distance in Fox clips, which differ from game to game.

use crate::anim::Timing;
use crate::families::context::PositionScale;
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

/// The bias of the exponent of a 16-bit position.
pub fn position_bias(scale: PositionScale, game: Game) -> u32 {
    match scale {
        PositionScale::Pes | PositionScale::Centimetres => PES_BIAS,
        PositionScale::Auto if game == Game::Pes => PES_BIAS,
        PositionScale::Auto | PositionScale::Mgsv => MGSV_BIAS,
    }
}

/// What a 16-bit position is multiplied by after the bias, if anything.
pub fn position_factor(scale: PositionScale) -> Option<f32> {
    match scale {
        PositionScale::Centimetres => Some(PES_TO_CENTIMETRES),
        _ => None,
    }
}

pub fn timing(frames: u32, ticks_per_frame: i8, game: Game, loops: bool) -> Result<Timing> {
    limits::FRAMES.check(frames)?;
    let ticks_per_second = match game {
        Game::Mgsv => MGSV_TICKS_PER_SECOND,
        Game::Pes => PES_TICKS_PER_SECOND,
    };
    let frame_rate = ticks_per_second / usable_ticks(ticks_per_frame);
    Ok(Timing::of_frames(frames, frame_rate, loops))
}

/// The frames a second of an MGSV clip whose table has this many ticks to a frame.
pub fn mgsv_frame_rate(ticks_per_frame: i8) -> f32 {
    MGSV_TICKS_PER_SECOND / usable_ticks(ticks_per_frame)
}

fn usable_ticks(ticks_per_frame: i8) -> f32 {
    match ticks_per_frame {
        1..=MOST_TICKS_PER_FRAME => f32::from(ticks_per_frame),
        _ => USUAL_TICKS_PER_FRAME,
    }
}
