//! Opens the input as the events of a CryEngine character, in a sound project.

#![no_main]

use ganiview::internals::exercise_in_project;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    exercise_in_project("Animations/a.animevents", data);
});
