//! CryEngine's characters and clips, from CryEngine 3.5 to 5.7 and Lumberyard.
//!
//! Everything is in the engine's space, z up and y forward, and is given out in metres.

pub mod blend_space;
pub mod bones;
pub mod chunk;
pub mod clip;
pub mod database;
pub mod dds;
pub mod definition;
pub mod events;
pub mod geometry;
pub mod keys;
pub mod material;
pub mod model;
pub mod params;
pub mod path;
pub mod settings;
