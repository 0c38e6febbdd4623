//! Draws a scene, in the window or with none.
//!
//! A [`DrawList`] says what one picture shows, and needs no GPU. A [`Renderer`] draws it through a
//! [`Camera`].

mod camera;
mod draw_list;
mod guides;
pub mod headless;
mod instance;
mod marks;
mod palette;
mod renderer;
mod root_path;
mod upload;
mod view_options;

pub use camera::Camera;
pub use draw_list::DrawList;
pub use palette::{Colour, Palette};
pub use renderer::Renderer;
pub use view_options::{ActorStyle, Look, Selection, ViewOptions};

#[cfg(test)]
mod tests;
