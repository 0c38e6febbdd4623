#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [history, setup @ ..] = ganiview_fuzz::split::<6>(data);
    let names = [
        "preview.xml",
        "controller.xml",
        "tags.xml",
        "fragment_ids.xml",
        "clips.adb",
    ];
    ganiview::internals::exercise_sequence(
        history,
        &names.into_iter().zip(setup).collect::<Vec<_>>(),
    );
});
