//! The texture (`.ftex`). Its header lists levels, whose pixels lie in numbered streams (`.ftexs`).

mod header;
mod level;

pub use crate::formats::pixels::PixelFormat;
pub use header::{Ftex, MAGIC};
pub use level::Level;
