//! How time and memory grow, up to the size of a whole game.
//!
//! Run it with `cargo bench --features unstable-internals`. Add `-- window` or `-- growth` to run
//! only that part. `docs/performance.md` has the figures.

mod files;
mod growth;
mod measure;
mod window;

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
            window::measure(vec![files::write_folder(scratch.path(), size)?]);
        }
    }
    if is_wanted("growth") {
        growth::measure_all(scratch.path(), &MEMORY)?;
    }
    Ok(())
}
