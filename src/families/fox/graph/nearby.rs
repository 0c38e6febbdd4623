//! Finds the graphs that lie near an archive on disk.

use std::path::{Path, PathBuf};

use crate::storage::files_with_extension;

/// Lists the graphs in `folder`, and in its counterpart in an unpacked package, where the graphs of
/// `motion/mtar/goat` are in `motion/motion_graph/goat`.
pub fn paths_near(folder: &Path) -> Vec<PathBuf> {
    let mut paths = files_with_extension(folder, 1, &["mog"]);
    if let Some(archives) = folder.ancestors().find(|outer| outer.ends_with("mtar"))
        && let Ok(below) = folder.strip_prefix(archives)
    {
        let counterpart = archives.with_file_name("motion_graph").join(below);
        paths.extend(files_with_extension(&counterpart, 1, &["mog"]));
    }
    paths
}
