//! Compiles the input as a Mannequin sequence and the files of its setup.

#![no_main]

use ganiview::internals::exercise_sequence;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [history, preview, controller, tags, fragment_ids, database] = ganiview_fuzz::split(data);
    let setup = [
        ("preview.xml", preview),
        ("controller.xml", controller),
        ("tags.xml", tags),
        ("fragment_ids.xml", fragment_ids),
        ("clips.adb", database),
    ];
    exercise_sequence(history, &setup);
});
