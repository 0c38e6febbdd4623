//! Opens the input as a Fox texture, and as its first stream.

#![no_main]

use ganiview::internals::exercise_textures;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    exercise_textures(&[("a.ftex", data), ("a.1.ftexs", data)]);
});
