//! The files that tests start from, and a place for those that they make.

use std::fs;
use std::path::{Path, PathBuf};

/// Six clips of a human, whose names the program knows.
pub const DEMO: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/demo.mtar");
/// A sequence of the demo's clips.
pub const STROLL: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/tests/data/sequence-v1/stroll.xml"
);

/// A file or folder among the real samples.
pub fn sample(name: &str) -> PathBuf {
    let samples = std::env::var_os("GANIVIEW_SAMPLES");
    PathBuf::from(samples.expect("set GANIVIEW_SAMPLES to the folder of samples")).join(name)
}

/// A temporary folder to put files in.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.path().join(name)
    }

    /// Writes the file `name`, with any folders that it needs, and returns its path.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.join(name)).unwrap()
    }

    #[track_caller]
    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// How many files have `extension`, at any depth.
    pub fn count(&self, extension: &str) -> usize {
        walkdir::WalkDir::new(self.path())
            .into_iter()
            .map(|entry| entry.unwrap().into_path())
            .filter(|path| path.extension().is_some_and(|own| own == extension))
            .count()
    }
}
