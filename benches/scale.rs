//! How time and memory grow, up to the size of a whole install. Run: `cargo bench --features unstable-internals`.
//!
//! The install is copies of one archive: that named by `GANIVIEW_BENCH_ARCHIVE`, else the demo.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use ganiview::internals::{self, Driver};
use peak_alloc::PeakAlloc;

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// A folder with at least `clips` clips.
fn install(scratch: &Path, clips: usize) -> Outcome<PathBuf> {
    let archive = std::env::var_os("GANIVIEW_BENCH_ARCHIVE").map_or_else(
        || Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/demo.mtar"),
        PathBuf::from,
    );
    let bytes = std::fs::read(archive)?;
    let count = u32::from_le_bytes(bytes.get(4..8).ok_or("not an archive")?.try_into()?) as usize;
    let folder = scratch.join(clips.to_string());
    std::fs::create_dir_all(&folder)?;
    (0..clips.div_ceil(count))
        .try_for_each(|copy| std::fs::write(folder.join(format!("{copy}.mtar")), &bytes))?;
    Ok(folder)
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples.get(samples.len() / 2).copied().unwrap_or_default()
}

fn run_until(driver: &mut Driver, is_done: fn(&Driver) -> bool) {
    driver.frame();
    while !is_done(driver) {
        std::thread::sleep(Duration::from_millis(2));
        driver.frame();
    }
}

fn window(folder: PathBuf) {
    let mut driver = Driver::open(vec![folder]);
    let first = milliseconds(|| run_until(&mut driver, Driver::is_playing));
    let open_by_then = driver.open_clips();
    let all = first + milliseconds(|| run_until(&mut driver, Driver::is_idle));
    let frame = median((0..500).map(|_| milliseconds(|| driver.frame())).collect());
    let keystrokes = (0..40).map(|key| {
        run_until(&mut driver, Driver::is_idle);
        milliseconds(|| driver.type_search(&format!("{:x}", key % 16)))
    });
    let keystroke = median(keystrokes.collect());
    println!(
        "window, {} clips: frame {frame:.3} ms, keystroke {keystroke:.3} ms, first clip after {first:.0} ms ({open_by_then} open), all measured after {all:.0} ms",
        driver.open_clips()
    );
}

/// Runs `work` at a size and at ten times that size.
fn growth(
    label: &str,
    size: usize,
    work: impl Fn(usize) -> Outcome<Box<dyn FnOnce()>>,
) -> Outcome<()> {
    let measure = |size: usize| -> Outcome<(f64, f64)> {
        let runs = (0..3).map(|_| {
            let (run, before) = (work(size)?, MEMORY.current_usage());
            MEMORY.reset_peak_usage();
            Ok((
                milliseconds(run),
                (MEMORY.peak_usage() - before) as f64 / 1e6,
            ))
        });
        Ok(runs
            .collect::<Outcome<Vec<_>>>()?
            .into_iter()
            .fold((f64::MAX, 0.0), |best, run| {
                (best.0.min(run.0), run.1.max(best.1))
            }))
    };
    let (small, large) = (measure(size)?, measure(10 * size)?);
    println!(
        "{label}, {size} to {}: {:.0} to {:.0} ms ({:.1} x), {:.1} to {:.1} MB ({:.1} x)",
        10 * size,
        small.0,
        large.0,
        large.0 / small.0,
        small.1,
        large.1,
        large.1 / small.1
    );
    Ok(())
}

fn sequence(items: usize) -> String {
    let clips = ["demo_walk_lp", "demo_run_lp", "demo_idle"]
        .into_iter()
        .cycle();
    let items: String = clips
        .zip(0..items)
        .map(|(clip, time)| format!(r#"<Item Time="{time}" FragmentID="{clip}" OptionIdx="0"/>"#))
        .collect();
    format!("<History>{items}</History>")
}

fn main() -> Outcome<()> {
    let scratch = tempfile::tempdir()?;
    window(install(scratch.path(), 100)?);
    window(install(scratch.path(), 25_000)?);
    growth("check, clips", 2_500, |clips| {
        let folder = install(scratch.path(), clips)?;
        Ok(Box::new(move || assert!(internals::check(folder) > 0)))
    })?;
    growth("export, clips", 500, |clips| {
        let (folder, out) = (
            install(scratch.path(), clips)?,
            tempfile::tempdir_in(scratch.path())?.keep(),
        );
        Ok(Box::new(move || {
            assert!(internals::export(folder, &out) >= clips)
        }))
    })?;
    growth("sequence, items", 2_000, |items| {
        let text = sequence(items);
        Ok(Box::new(move || {
            assert_eq!(
                internals::exercise_sequence(text.as_bytes(), &[]),
                Some(items)
            )
        }))
    })
}
