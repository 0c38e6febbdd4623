//! Draws a draw list with three-d.
//!
//! Models go through three-d's camera, lights and traits for geometry and materials. The GLSL in
//! `shaders/` adds what it lacks: skinning, a surface with tints and cut-outs, the ground, and
//! lines of a fixed width.
//!
//! Everything is drawn relative to the camera's target. In world space, a figure that has travelled
//! far would leave too few digits to draw it with.

mod canvas;
mod convert;
mod geometry;
mod ground;
pub mod headless;
mod lights;
mod marks;
mod material;
mod mesh;
mod models;
mod renderer;
mod screen;
mod shadow;
mod states;
mod texture;
mod tiles;
mod viewpoint;

pub use renderer::Renderer;
pub use tiles::TileKey;
