//! What the user is told about each item.

use super::example_setup::run;
use super::support::{add_clip, edit};
use crate::fixtures::{demo_library, entry};
use crate::sequence::{Bar, Edit, Sequence};

/// The bar of a script's last item.
fn last_bar(script: &str) -> Bar {
    let item = script.split(' ').count() - 1;
    run(script).bar_of(item).unwrap().clone()
}

#[test]
fn a_plain_chain_of_clips_is_explained_without_the_words_of_the_engine() {
    let library = demo_library();
    let mut sequence = Sequence::default();
    add_clip(&mut sequence, "demo_walk_lp", 0.0, &library);
    add_clip(&mut sequence, "demo_wave", 2.0, &library);
    let bars = sequence.compile(&library).unwrap().schedule.bars;
    assert_eq!(bars[0].reason, "It starts on time.");
    assert_eq!(bars[1].reason, "It plays next, after demo_walk_lp.");
    assert!(bars.iter().all(|bar| bar.details.is_none()));
}

#[test]
fn an_item_goes_by_the_name_of_its_clip_when_that_is_added_twice_or_swapped() {
    let library = demo_library();
    let mut sequence = Sequence::default();
    for time in [0.0, 5.0, 10.0] {
        add_clip(&mut sequence, "demo_idle", time, &library);
    }
    let item = 1;
    edit(&mut sequence, Edit::Blend { item, seconds: 0.7 }, &library);
    let bars = sequence.compile(&library).unwrap().schedule.bars;
    assert!(bars.iter().all(|bar| bar.label == "demo_idle"));
    assert_eq!(bars[2].reason, "It plays next, after demo_idle.");
    assert_eq!([bars[0].clips[0].fade, bars[1].clips[0].fade], [0.2, 0.7]);

    let clip = entry(&library, "demo_wave");
    edit(&mut sequence, Edit::Assign { item, clip }, &library);
    let bars = sequence.compile(&library).unwrap().schedule.bars;
    let labels: Vec<&str> = bars.iter().map(|bar| bar.label.as_str()).collect();
    assert_eq!(labels, ["demo_idle", "demo_wave", "demo_idle"]);
}

#[test]
fn an_item_that_waits_names_what_it_waits_for() {
    let reason = |script: &str| last_bar(script).reason;
    assert_eq!(reason("Strike@0 Walk@0.3"), "It waits 0.70 s for Strike.");
    assert_eq!(
        reason("Strike@0 Walk@0.3!"),
        "It starts on time, without waiting for Strike."
    );
    // Walk holds the lane that Cheer plays on, but makes way at once.
    assert_eq!(
        reason("Walk@0 Wave@0.5 Cheer@1"),
        "It waits 1.50 s for Wave."
    );
}

#[test]
fn the_details_say_how_a_real_choice_was_made() {
    let details = |script: &str| last_bar(script).details;
    assert_eq!(details("{bow}@0 Walk@0"), None);
    assert_eq!(
        details("{bow}@0 Idle@0").unwrap(),
        "The tags are bow. The fragment tagged bow matches best (score 6), ahead of the untagged \
         one (0)."
    );
    assert_eq!(
        details("Idle@0").unwrap(),
        "No tags are set. Only the untagged fragment matches."
    );
    assert_eq!(
        details("Wave@0,OptionIdx=1").unwrap(),
        "It is option 2 of 3."
    );

    let unmatched = last_bar("{bow}@0 Taunt@0");
    assert!(unmatched.reason.starts_with("It plays nothing"));
    assert_eq!(
        unmatched.details.unwrap(),
        "The tags are bow. No fragment matches."
    );
}
