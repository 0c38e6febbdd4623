//! Opens the input as a `.bspace` and a `.comb`, in a project that has clips for them to name.

#![no_main]

use ganiview::internals::exercise_blend_spaces;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [space, combination] = ganiview_fuzz::split(data);
    exercise_blend_spaces(space, combination);
});
