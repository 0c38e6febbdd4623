use std::sync::Arc;

use rayon::prelude::*;

use crate::catalog::ClipEntry;
use crate::progress::Progress;

/// Clips go to the cores in runs of this many. Neighbours share a file, so a packed one is unpacked
/// once, and only a few are in memory at a time.
const RUN_LENGTH: usize = 512;

/// Runs `work` for each clip on every core, and returns the results in order.
///
/// After a cancel there are fewer results than clips.
pub fn map_clips<T: Send>(
    entries: &[Arc<ClipEntry>],
    progress: &Progress,
    work: impl Fn(&Arc<ClipEntry>) -> T + Sync,
) -> Vec<T> {
    progress.start(entries.len());
    let work_unless_cancelled = |entry: &Arc<ClipEntry>| {
        if progress.is_cancelled() {
            return None;
        }
        let result = work(entry);
        progress.advance();
        Some(result)
    };
    let mut results = Vec::with_capacity(entries.len());
    for run in entries.chunks(RUN_LENGTH) {
        results.par_extend(run.par_iter().filter_map(work_unless_cancelled));
    }
    results
}
