//! Changes the clips of a Fox Engine archive, and saves the result as an archive, a package or a
//! mod.

#![allow(dead_code, unused_imports)]

mod encode;
mod reshape;
mod retarget;
mod sampled;
