//! Opens the input as a CryEngine clip database, in a sound project.

#![no_main]

use ganiview::internals::exercise_in_project;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    exercise_in_project("Animations/a.dba", data);
});
