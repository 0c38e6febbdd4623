//! Pictures: PNG, looping GIF, and the labelled contact sheet.

mod gif;
mod png;
mod sheet;

pub use self::gif::{GIF_FRAMES_AT_A_TIME, GifWriter, gif, gif_times, palette_samples};
pub use self::png::png;
pub use self::sheet::Sheet;
