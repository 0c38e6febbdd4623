//! Draws poses, in the window or with none. A `Stage` says what to draw, and a `Renderer` draws it.

mod camera;
mod costume;
mod guides;
pub mod headless;
mod marks;
mod palette;
mod renderer;
mod stage;
mod stand_in;
mod upload;

pub use camera::{Bounds, Camera};
pub use costume::Costume;
pub use palette::{Colour, Palette};
pub use renderer::Renderer;
pub use stage::{Companion, Look, Performer, Shot, Stage};

#[cfg(test)]
mod tests;
