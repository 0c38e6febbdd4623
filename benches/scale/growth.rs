//! Whether ten times the work takes ten times the time, and how memory follows.

use std::path::Path;

use ganiview::internals;
use peak_alloc::PeakAlloc;

use crate::files::{self, Size};
use crate::measure::{Outcome, milliseconds};

const RUNS: usize = 3;

/// Work that has been prepared, and is yet to be timed.
type Job = Box<dyn FnOnce()>;

/// The best time and the highest peak of the heap among some runs.
struct Cost {
    milliseconds: f64,
    megabytes: f64,
}

pub fn measure_all(scratch: &Path, memory: &PeakAlloc) -> Outcome<()> {
    let folder_of = |clips: usize| files::write_folder(scratch, Size { clips, models: 0 });
    compare(memory, "check, clips", 2_500, |clips| {
        let folder = folder_of(clips)?;
        Ok(Box::new(move || assert!(internals::check(folder) > 0)))
    })?;
    compare(memory, "export, clips", 500, |clips| {
        let folder = folder_of(clips)?;
        let out = tempfile::tempdir_in(scratch)?.keep();
        Ok(Box::new(move || {
            assert!(internals::export(folder, &out) >= clips);
        }))
    })?;
    compare(memory, "sequence, items", 2_000, |items| {
        let text = files::sequence(items);
        Ok(Box::new(move || {
            let bars = internals::exercise_sequence(text.as_bytes(), &[]);
            assert_eq!(bars, Some(items));
        }))
    })
}

/// Runs the job that `prepare` makes at `size` and at ten times that, and prints both costs.
fn compare(
    memory: &PeakAlloc,
    label: &str,
    size: usize,
    prepare: impl Fn(usize) -> Outcome<Job>,
) -> Outcome<()> {
    println!("{label}");
    for size in [size, 10 * size] {
        let cost = cost_of(memory, || prepare(size))?;
        println!(
            "  {size}: {:.0} ms, {:.1} MB",
            cost.milliseconds, cost.megabytes
        );
    }
    Ok(())
}

fn cost_of(memory: &PeakAlloc, prepare: impl Fn() -> Outcome<Job>) -> Outcome<Cost> {
    let mut cost = Cost {
        milliseconds: f64::MAX,
        megabytes: 0.0,
    };
    for _ in 0..RUNS {
        let job = prepare()?;
        let before = memory.current_usage();
        memory.reset_peak_usage();
        cost.milliseconds = cost.milliseconds.min(milliseconds(job));
        let megabytes = (memory.peak_usage() - before) as f64 / 1e6;
        cost.megabytes = cost.megabytes.max(megabytes);
    }
    Ok(cost)
}
