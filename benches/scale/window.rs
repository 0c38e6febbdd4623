//! What the window's user waits for. The frames are laid out, and not rasterised.

use std::path::PathBuf;

use ganiview::internals::Driver;

use crate::measure::{median, milliseconds};

const FRAMES: usize = 500;
const KEYSTROKES: usize = 40;
const SCROLLED_SCREENS: usize = 5;
/// The points that one frame of scrolling moves the gallery by, which is about a row.
const SCROLL_STEP: f32 = 200.0;
const FRAMES_PER_SCREEN: usize = 4;
const CLICKED_ARCHIVES: usize = 60;

/// Opens `paths` in the window, uses it, and prints the times.
pub fn measure(paths: Vec<PathBuf>, index_folder: Option<PathBuf>) {
    let mut driver = Driver::open(paths, index_folder);
    let until_first_clip = milliseconds(|| driver.run_until(Driver::is_playing));
    let until_idle = until_first_clip + milliseconds(|| driver.run_until(Driver::is_idle));
    println!(
        "window, {} clips and {} models",
        driver.clip_count(),
        driver.model_count()
    );
    println!("  until the first clip plays: {until_first_clip:.0} ms");
    println!("  until every clip is measured: {until_idle:.0} ms");

    let frames = (0..FRAMES).map(|_| milliseconds(|| driver.frame()));
    println!("  a frame: {:.2} ms", median(frames.collect()));
    measure_clicks(&mut driver);
    measure_gallery(&mut driver);
    measure_keystrokes(&mut driver);
    measure_stance_search(&mut driver);
}

/// Scrolls the gallery a screen at a time, and waits for each screen's tiles.
fn measure_gallery(driver: &mut Driver) {
    driver.click_and_wait(0, 0);
    driver.show_gallery();
    let mut tile_count = driver.wait_for_tiles();
    let mut frames = Vec::new();
    let mut waits = Vec::new();
    for _ in 0..SCROLLED_SCREENS {
        let wait = milliseconds(|| {
            for _ in 0..FRAMES_PER_SCREEN {
                frames.push(milliseconds(|| driver.scroll(SCROLL_STEP)));
            }
            tile_count = driver.wait_for_tiles();
        });
        waits.push(wait);
    }
    println!(
        "  a frame of the gallery, scrolling: {:.2} ms",
        median(frames)
    );
    println!(
        "  a new screen of {tile_count} tiles, built: {:.0} ms",
        median(waits)
    );
}

/// The first click in an archive has to choose a model. Later ones find that done.
fn measure_clicks(driver: &mut Driver) {
    let mut first_clicks = Vec::new();
    let mut later_clicks = Vec::new();
    // The first archive is playing already.
    for archive in 1..driver.archive_count().min(CLICKED_ARCHIVES) {
        first_clicks.push(milliseconds(|| driver.click_and_wait(archive, 0)));
        later_clicks.push(milliseconds(|| driver.click_and_wait(archive, 1)));
    }
    println!(
        "  the first click in an archive: {:.2} ms",
        median(first_clicks)
    );
    println!("  a later click: {:.2} ms", median(later_clicks));
}

fn measure_keystrokes(driver: &mut Driver) {
    let mut on_ui_thread = Vec::new();
    let mut until_listed = Vec::new();
    for stroke in 0..KEYSTROKES {
        let typing = milliseconds(|| driver.type_search(&format!("{:x}", stroke % 16)));
        on_ui_thread.push(typing);
        until_listed.push(typing + milliseconds(|| driver.wait_until_idle()));
    }
    println!(
        "  a keystroke, on the UI thread: {:.2} ms",
        median(on_ui_thread)
    );
    println!(
        "  a keystroke, until its rows: {:.1} ms",
        median(until_listed)
    );
}

fn measure_stance_search(driver: &mut Driver) {
    let until_listed = milliseconds(|| {
        driver.type_search("crouch walk");
        driver.wait_until_idle();
    });
    println!("  a search by stance and gait, until its rows: {until_listed:.1} ms");
}
