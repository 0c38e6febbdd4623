//! Draws poses, in the window or with none. A `DrawList` says what to draw, and a `Renderer` draws it.

mod camera;
mod draw_list;
mod guides;
pub mod headless;
mod marks;
mod meshes;
mod palette;
mod renderer;
mod stand_in;
mod upload;

pub use camera::{Bounds, Camera};
pub use draw_list::{Actor, Companion, DrawList, Look, Shot};
pub use meshes::CharacterMeshes;
pub use palette::{Colour, Palette};
pub use renderer::Renderer;

#[cfg(test)]
mod tests;
