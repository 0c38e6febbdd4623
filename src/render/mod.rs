//! Draws a scene, in the window or with none.
//!
//! A [`DrawList`] says what one picture shows, and needs no GPU. A [`Renderer`] draws it through a
//! [`Camera`].

mod camera;
mod draw_list;
mod gpu;
mod guides;
mod instance;
mod marks;
mod palette;
mod picking;
mod root_path;
mod thumbnail;
mod view_options;

pub use camera::Camera;
pub use draw_list::DrawList;
pub use gpu::{Renderer, TileKey, headless};
pub use palette::{Colour, Palette};
pub use picking::actor_at;
pub use thumbnail::Thumbnail;
pub use view_options::{ActorStyle, Look, Selection, ViewOptions};

#[cfg(test)]
mod tests;
