#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [drivers, model] = ganiview_fuzz::split(data);
    ganiview::internals::exercise_files(&[("a.frdv", drivers), ("a.fmdl", model)]);
});
