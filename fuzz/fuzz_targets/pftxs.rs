//! Opens the input as a Fox texture pack.

#![no_main]

use ganiview::internals::exercise_textures;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    exercise_textures(&[("a.pftxs", data)]);
});
