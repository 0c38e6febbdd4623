//! Reads the input as the files that MtarTool unpacks for one clip.

#![no_main]

use ganiview::internals::exercise_unpacked;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    exercise_unpacked(ganiview_fuzz::split(data));
});
