//! Fox Engine: MGSV, Survive, P.T. and PES.

pub mod built_in;
pub mod clip;
pub mod model;
pub mod rig;
