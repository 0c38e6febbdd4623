//! The texture (`.ftex`). Its header lists levels, whose pixels lie in numbered streams (`.ftexs`).

mod header;
mod level;
mod pixels;

pub use header::{Ftex, MAGIC};
pub use level::Level;
pub use pixels::PixelFormat;
