//! CryEngine Mannequin files. Names stay text here; `sequence` resolves them.

pub mod controller;
pub mod database;
pub mod extra;
pub mod history;
mod lists;
pub mod numbers;
pub mod preview;
pub mod tags;

pub use lists::names;
