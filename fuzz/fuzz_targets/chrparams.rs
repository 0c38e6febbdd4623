//! Opens the input as the list of a CryEngine character's animations, in a sound project.

#![no_main]

use ganiview::internals::exercise_in_project;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    exercise_in_project("Objects/a.chrparams", data);
});
