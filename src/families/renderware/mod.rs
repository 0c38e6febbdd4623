//! RenderWare 3.x.

pub mod clip;
pub mod model;
pub mod test_pattern;
