//! What the behaviour suites share: ways to run the command line and the window, files to give
//! them, and readers for the files that they write. The readers share no code with the program.

pub mod cli;
pub mod fbx;
pub mod files;
pub mod glb;
pub mod mtar;
pub mod project;
pub mod props;
pub mod text_formats;
#[cfg(feature = "gui")]
pub mod window;
