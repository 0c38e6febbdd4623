//! Writes the files that are measured.
//!
//! The clips are copies of one archive: that named by `GANIVIEW_BENCH_ARCHIVE`, or else the demo.

use std::fs;
use std::path::{Path, PathBuf};

use ganiview::internals;

use crate::measure::Outcome;

/// The models come in this many different proportions.
const SKELETONS: usize = 1_000;

/// How much a folder holds.
#[derive(Debug, Clone, Copy)]
pub struct Size {
    pub clips: usize,
    pub models: usize,
}

/// Writes a folder in `scratch` with at least so many clips and models.
///
/// Every model is a human that the clips could play on, which is the most work for binding.
pub fn write_folder(scratch: &Path, size: Size) -> Outcome<PathBuf> {
    let folder = scratch.join(format!("{}-{}", size.clips, size.models));
    fs::create_dir_all(&folder)?;

    let archive = read_archive()?;
    let count_field = archive.get(4..8).ok_or("that is not an archive")?;
    let clips_per_archive = u32::from_le_bytes(count_field.try_into()?) as usize;
    for copy in 0..size.clips.div_ceil(clips_per_archive) {
        fs::write(folder.join(format!("clips{copy}.mtar")), &archive)?;
    }
    for number in 0..size.models {
        let scale = 0.8 + 0.2 * (number % SKELETONS) as f32 / SKELETONS as f32;
        let path = folder.join(format!("model{number}.fmdl"));
        fs::write(path, internals::human_model(scale))?;
    }
    Ok(folder)
}

fn read_archive() -> Outcome<Vec<u8>> {
    let path = match std::env::var_os("GANIVIEW_BENCH_ARCHIVE") {
        Some(path) => PathBuf::from(path),
        None => Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/demo.mtar"),
    };
    Ok(fs::read(path)?)
}

/// Makes a Mannequin sequence that asks for one of the demo's clips every second.
pub fn sequence(items: usize) -> String {
    let clips = ["demo_walk_lp", "demo_run_lp", "demo_idle"];
    let mut text = String::from("<History>");
    for (time, clip) in (0..items).zip(clips.iter().cycle()) {
        text += &format!(r#"<Item Time="{time}" FragmentID="{clip}" OptionIdx="0"/>"#);
    }
    text + "</History>"
}
