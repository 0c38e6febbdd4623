//! What the window's user waits for when the 3D views are drawn too. That is mostly the work of
//! the OpenGL driver.

use std::path::PathBuf;
use std::time::Instant;

use ganiview::internals::{Driver, Screen};

use crate::measure::{Outcome, median, milliseconds};

const FRAMES: usize = 60;

/// Starts the window on `paths`, shows the viewport and then the gallery, and prints the times.
pub fn measure(paths: Vec<PathBuf>, index_folder: Option<PathBuf>) -> Outcome<()> {
    let start = Instant::now();
    Screen::open(|screen| {
        let mut driver = Driver::open(paths, index_folder);
        driver.run_until(Driver::is_playing);
        driver.draw_frame(screen);
        let until_first_picture = start.elapsed().as_millis();
        driver.wait_until_idle();
        println!("pictures, {} clips", driver.clip_count());
        println!("  from the start to the first picture: {until_first_picture} ms");
        let time = frame_time(&mut driver, screen);
        println!("  a frame of the viewport, drawn: {time:.1} ms");

        driver.show_gallery_of_models();
        let tile_count = driver.wait_for_tiles();
        let until_filled = milliseconds(|| while driver.draw_frame(screen) {});
        println!("  a gallery of {tile_count} models, drawn: {until_filled:.0} ms");
        let time = frame_time(&mut driver, screen);
        println!("  a frame of that gallery, drawn: {time:.1} ms");
    })
}

fn frame_time(driver: &mut Driver, screen: &mut Screen) -> f64 {
    let mut times = Vec::with_capacity(FRAMES);
    for _ in 0..FRAMES {
        times.push(milliseconds(|| {
            driver.draw_frame(screen);
        }));
    }
    median(times)
}
