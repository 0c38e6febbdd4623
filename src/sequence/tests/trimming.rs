//! Trimming items, changing their speed and weight, and closing gaps.

use super::support::{add_clip, edit, history, open, save};
use crate::anim::Motion;
use crate::fixtures::{Scratch, demo_clip, demo_library, entry};
use crate::sequence::{Edit, Schedule, Sequence};

const WAVE: &str = "demo_wave";
const WALK: &str = "demo_walk_lp";

fn duration(name: &str) -> f64 {
    demo_clip(name).timing().duration.into()
}

/// The clips of these names, end to end on a lane.
fn chain(names: &[&str], lane: usize) -> Sequence {
    let library = demo_library();
    let clips = names.iter().map(|name| entry(&library, name)).collect();
    let time = 0.0;
    edited(Sequence::default(), Edit::Add { clips, lane, time })
}

fn edited(mut sequence: Sequence, change: Edit) -> Sequence {
    edit(&mut sequence, change, &demo_library());
    sequence
}

fn schedule(sequence: &Sequence) -> Schedule {
    sequence.compile(&demo_library()).unwrap().schedule
}

fn start_of(sequence: &Sequence, item: usize) -> f64 {
    schedule(sequence).bar_of(item).unwrap().start
}

/// The time within the newest clip that plays at `time`.
fn clip_time(sequence: &Sequence, time: f64) -> f64 {
    let schedule = schedule(sequence);
    schedule.playing_at(time).last().unwrap().time.into()
}

#[track_caller]
fn assert_near(actual: f64, expected: f64) {
    assert!(
        (actual - expected).abs() < 1e-4,
        "{actual} is not {expected}"
    );
}

#[test]
fn trimming_an_end_brings_the_chain_along_and_can_be_drawn_out_again() {
    let whole = chain(&[WAVE, WAVE, WALK], 0);
    let trimmed = edited(whole.clone(), Edit::TrimEnd { item: 0, time: 0.5 });
    assert_near(start_of(&trimmed, 1), 0.5);
    assert_near(start_of(&trimmed, 2), 0.5 + duration(WAVE));
    assert_near(
        schedule(&trimmed).end,
        schedule(&whole).end - duration(WAVE) + 0.5,
    );
    // The trimmed clip moves on while the next one fades in.
    assert_near(schedule(&trimmed).playing_at(0.6)[0].time.into(), 0.6);

    let restored = edited(
        trimmed,
        Edit::TrimEnd {
            item: 0,
            time: 99.0,
        },
    );
    assert_near(start_of(&restored, 1), duration(WAVE));
    assert_eq!(schedule(&restored).bars[0].excerpt.unwrap().cut_after, None);
}

#[test]
fn a_trimmed_clip_holds_its_frame_through_a_gap_and_pushes_only_what_it_reaches() {
    let mut sequence = chain(&[WAVE], 0);
    sequence = edited(sequence, Edit::TrimEnd { item: 0, time: 0.5 });
    add_clip(&mut sequence, WALK, 1.0, &demo_library());
    assert_near(clip_time(&sequence, 0.9), 0.5);
    sequence = edited(sequence, Edit::TrimEnd { item: 0, time: 0.8 });
    assert_near(start_of(&sequence, 1), 1.0);
    sequence = edited(
        sequence,
        Edit::TrimEnd {
            item: 0,
            time: 1.25,
        },
    );
    assert_near(schedule(&sequence).bars[1].requested, 1.25);
}

#[test]
fn trimming_a_start_leaves_each_frame_at_its_time() {
    let sequence = edited(
        chain(&[WAVE, WALK], 0),
        Edit::TrimStart { item: 0, time: 0.4 },
    );
    assert_near(start_of(&sequence, 0), 0.4);
    assert_near(clip_time(&sequence, 0.7), 0.7);
    assert_near(start_of(&sequence, 1), duration(WAVE));

    let closed = edited(sequence, Edit::CloseGap { item: 0 });
    assert_near(clip_time(&closed, 0.0), 0.4);
    assert_near(start_of(&closed, 1), duration(WAVE) - 0.4);
}

#[test]
fn a_loop_is_lengthened_whether_or_not_an_item_follows_it() {
    let time = 4.5 * duration(WALK);
    let followed = edited(chain(&[WALK, WAVE], 0), Edit::TrimEnd { item: 0, time });
    assert_near(start_of(&followed, 1), time);

    let last = edited(chain(&[WALK], 0), Edit::TrimEnd { item: 0, time });
    assert_near(schedule(&last).end, time);
    let compiled = last.compile(&demo_library()).unwrap();
    assert_near(last.end_of_lane(0, &compiled), time);
    assert_near(clip_time(&last, time - 0.1), duration(WALK) / 2.0 - 0.1);
    assert_near(clip_time(&last, time + 0.5), duration(WALK) / 2.0);
}

#[test]
fn a_speed_plays_the_same_part_in_less_time() {
    let trimmed = edited(
        chain(&[WAVE, WALK], 0),
        Edit::TrimEnd { item: 0, time: 1.0 },
    );
    let fast = edited(
        trimmed,
        Edit::Speed {
            item: 0,
            speed: 2.0,
        },
    );
    assert_near(clip_time(&fast, 0.25), 0.5);
    assert_near(start_of(&fast, 1), 0.5);
}

#[test]
fn deleting_an_item_leaves_its_gap_or_closes_it() {
    let sequence = chain(&[WAVE, WAVE, WAVE], 0);
    let open_gap = edited(sequence.clone(), Edit::Delete { item: 1 });
    assert_near(start_of(&open_gap, 1), 2.0 * duration(WAVE));
    let closed = edited(sequence, Edit::DeleteWithGap { item: 1 });
    assert_near(start_of(&closed, 1), duration(WAVE));
    assert_near(schedule(&closed).end, 2.0 * duration(WAVE));
}

#[test]
fn no_edit_changes_another_request_for_the_same_fragment() {
    let item = 0;
    let clip = entry(&demo_library(), WALK);
    let edits = [
        Edit::TrimStart { item, time: 0.3 },
        Edit::TrimEnd { item, time: 0.5 },
        Edit::Speed { item, speed: 2.0 },
        Edit::Weight { item, weight: 0.5 },
        Edit::Blend { item, seconds: 0.7 },
        Edit::Loop { item, on: true },
        Edit::Assign { item, clip },
    ];
    let twice = Sequence::from_parts(history("demo_wave@0 demo_wave@20"), Vec::new());
    let look = |sequence: &Sequence, item: usize| {
        let bar = schedule(sequence).bar_of(item).unwrap().clone();
        (bar.excerpt.unwrap(), bar.clips[0].fade)
    };
    for change in edits {
        let after = edited(twice.clone(), change.clone());
        assert_ne!(look(&after, 0), look(&twice, 0), "{change:?}");
        assert_eq!(look(&after, 1), look(&twice, 1), "{change:?}");
    }
}

#[test]
fn every_edit_is_still_there_when_the_sequence_is_reopened() {
    let item = 0;
    let edits = [
        Edit::TrimStart { item, time: 0.2 },
        Edit::TrimEnd { item, time: 1.2 },
        Edit::Speed { item, speed: 0.5 },
        Edit::Weight { item, weight: 0.4 },
        Edit::Blend { item, seconds: 0.5 },
    ];
    let mut sequence = chain(&[WAVE], 1);
    for change in edits {
        sequence = edited(sequence, change);
    }
    let scratch = Scratch::new();
    let path = scratch.path().join("trimmed.xml");
    save(&mut sequence, &path, &demo_library());

    let reopened = schedule(&open(&path));
    assert_near(reopened.bars[0].end, 2.2);
    assert_near(reopened.playing_at(0.45)[0].weight.into(), 0.2);
    assert_near(reopened.playing_at(1.2)[0].weight.into(), 0.4);
    assert_near(reopened.playing_at(1.2)[0].time.into(), 0.7);
    assert_eq!(reopened.playing_at(2.5), []);
}
