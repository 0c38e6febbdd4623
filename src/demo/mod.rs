//! Generates `assets/demo.mtar`.
//!
//! After a change here, run the tests once with `GANIVIEW_WRITE_DEMO=1` to rewrite it.

mod body;
mod easing;
mod footsteps;
mod gait;
mod pack;
mod standing;
mod style;

use self::gait::Gait;
use crate::families::{DEMO_ARCHIVE, DEMO_CLIPS};

fn generate() -> Vec<u8> {
    let clips = [
        standing::idle(),
        Gait::walk_start().clip(),
        Gait::walk().clip(),
        Gait::walk_stop().clip(),
        Gait::run().clip(),
        standing::wave(),
    ];
    pack::archive(DEMO_CLIPS.into_iter().zip(clips))
}

#[test]
fn the_embedded_archive_is_what_the_generator_makes() {
    let generated = generate();
    if std::env::var_os("GANIVIEW_WRITE_DEMO").is_some() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/demo.mtar");
        std::fs::write(path, &generated).unwrap();
    }
    assert!(
        generated == DEMO_ARCHIVE,
        "assets/demo.mtar differs from the generator's output"
    );
}
