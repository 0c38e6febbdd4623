//! Finds and reads a sequence's setup: its controller definition, tags and animation databases.

pub mod clip_finder;
pub mod complete;
pub mod database;
pub mod definitions;
pub mod files;
pub mod finding;
pub mod known_files;
pub mod resolved;
pub mod stored_paths;
pub mod tags;
