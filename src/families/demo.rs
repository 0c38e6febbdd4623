//! The archive that plays when nothing else is open.

/// Our own procedural motion on the human rig. `src/demo` generates it.
pub const DEMO_ARCHIVE: &[u8] = include_bytes!("../../assets/demo.mtar");

/// The folder in the game path that each of the demo's keys is hashed from.
pub const DEMO_FOLDER: &str = "/Assets/ganiview/demo/";

pub const DEMO_CLIPS: [&str; 6] = [
    "demo_idle",
    "demo_walk_st",
    "demo_walk_lp",
    "demo_walk_ed",
    "demo_run_lp",
    "demo_wave",
];
