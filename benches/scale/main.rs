//! How time and memory grow, up to the size of a whole game.
//!
//! Run it with `cargo bench --features unstable-internals`. Add `-- window`, `-- game`,
//! `-- pictures` or `-- growth` to run only that part. The game is the folder in
//! `GANIVIEW_BENCH_GAME`, if any. The pictures are of that game, or else of the demo.
//! `docs/performance.md` has the figures.

mod files;
mod growth;
mod measure;
mod pictures;
mod window;

use std::path::PathBuf;

use peak_alloc::PeakAlloc;

use files::Size;
use measure::Outcome;

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

const SMALL: Size = Size {
    clips: 100,
    models: 10,
};
const FEW_MODELS: Size = Size {
    clips: 25_000,
    models: 10,
};
const WHOLE_GAME: Size = Size {
    clips: 25_000,
    models: 10_000,
};

fn main() -> Outcome<()> {
    let only_part = std::env::args().skip(1).find(|word| !word.starts_with('-'));
    let is_wanted = |part: &str| only_part.as_ref().is_none_or(|only| only == part);
    let scratch = tempfile::tempdir()?;
    if is_wanted("window") {
        for size in [SMALL, FEW_MODELS, WHOLE_GAME] {
            window::measure(vec![files::write_folder(scratch.path(), size)?], None);
        }
    }
    if is_wanted("game")
        && let Some(folder) = std::env::var_os("GANIVIEW_BENCH_GAME")
    {
        // The first start builds the index, and the second reads it.
        for _ in 0..2 {
            window::measure(
                vec![folder.clone().into()],
                Some(scratch.path().join("index")),
            );
        }
    }
    if is_wanted("pictures") {
        let game = std::env::var_os("GANIVIEW_BENCH_GAME").map(PathBuf::from);
        let index_folder = scratch.path().join("index for pictures");
        for _ in 0..2 {
            pictures::measure(Vec::from_iter(game.clone()), Some(index_folder.clone()))?;
        }
    }
    if is_wanted("growth") {
        growth::measure_all(scratch.path(), &MEMORY)?;
    }
    Ok(())
}
