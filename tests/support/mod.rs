//! What the behaviour suites share: a way to run the command line, files to give it, and readers
//! for the files that it writes. The readers share no code with the program.

pub mod cli;
pub mod files;
pub mod glb;
pub mod mtar;
pub mod text_formats;
