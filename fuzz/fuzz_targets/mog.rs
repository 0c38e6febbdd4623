//! Opens the input as a motion graph, beside the demo's clips.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    ganiview::internals::exercise_graph(data);
});
