//! Finds and reads a sequence's setup: its controller definition, tags and animation databases.
//!
//! `finding` chooses the files, `loading` reads them into `files::SetupFiles`, `complete` makes up
//! what they lack, and `resolved` turns their names into numbers for the replay.

pub mod characters;
pub mod clip_finder;
pub mod complete;
pub mod database;
pub mod definitions;
pub mod files;
pub mod finding;
pub mod known_files;
pub mod loading;
pub mod project;
pub mod references;
pub mod resolved;
pub mod scope_set;
pub mod stored_paths;
pub mod tags;
