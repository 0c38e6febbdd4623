//! Finds and reads a sequence's setup: its controller definition, tags and animation databases.
//!
//! `finding` lists the setups that may be meant, `choosing` takes one, `loading` reads it into
//! `files::SetupFiles`, `complete` makes up what that lacks, and `resolved` turns its names into
//! numbers for the replay.

pub mod characters;
pub mod choosing;
pub mod clip_finder;
pub mod complete;
pub mod database;
pub mod definitions;
pub mod embedded;
pub mod files;
pub mod finding;
pub mod known_files;
pub mod loading;
pub mod project;
pub mod references;
pub mod resolved;
pub mod scope_set;
pub mod sequence_folder;
pub mod side_files;
pub mod stored_paths;
pub mod tags;
