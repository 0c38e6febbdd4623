//! CryEngine projects, from bytes to names, poses and meshes.

mod drawing;
mod naming;
mod playing;
mod project;
