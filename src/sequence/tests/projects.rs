//! Browsing a project's setup, and writing a sequence on it from nothing.

use std::fs;

use super::support::{edit, frozen, open, save};
use crate::anim::Motion;
use crate::fixtures::mannequin::{FOLDER, write_project};
use crate::fixtures::{Scratch, demo_clip, demo_library};
use crate::sequence::{Edit, FragmentPlace, Outline, Sequence};

// The FragmentIDs, in the order of their names.
const GREET: usize = 0;
const IDLE: usize = 1;
const MOVE: usize = 2;

fn new_sequence(scratch: &Scratch) -> Sequence {
    let preview = write_project(scratch.path());
    Sequence::open_on(None, Some(&preview), &[]).unwrap().0
}

fn outline(sequence: &Sequence) -> Outline {
    let compiled = sequence.compile(&demo_library()).unwrap();
    sequence.outline(&compiled).unwrap()
}

fn request(sequence: &mut Sequence, id: usize, fragment: usize, time: f64) {
    let library = demo_library();
    let schedule = sequence.compile(&library).unwrap().schedule;
    let place = FragmentPlace { id, fragment };
    let request = outline(sequence)
        .request(place, schedule.tags_at(time))
        .unwrap();
    edit(sequence, Edit::Request { request, time }, &library);
}

fn set_tags(sequence: &mut Sequence, list: &str, time: f64) {
    let tags = list.split('+').map(String::from).collect();
    edit(sequence, Edit::Tags { tags, time }, &demo_library());
}

fn newest_clip_at(sequence: &Sequence, time: f64) -> String {
    let schedule = sequence.compile(&demo_library()).unwrap().schedule;
    schedule.playing_at(time).last().unwrap().clip.into()
}

#[test]
fn the_outline_lists_tags_options_transitions_and_missing_clips() {
    let scratch = Scratch::new();
    let outline = outline(&new_sequence(&scratch));
    assert_eq!(outline.tag_groups[0].tags, ["slow", "fast"]);
    assert_eq!(outline.tag_groups[1].tags, ["tired", "onArms", "outdoors"]);

    let names: Vec<&str> = outline.ids.iter().map(|id| id.name.as_str()).collect();
    assert_eq!(names, ["Greet", "Idle", "Move", "Swim"]);
    let title = |id, fragment| outline.title(FragmentPlace { id, fragment }).unwrap();
    assert_eq!(title(MOVE, 1), "Move (slow), option 2");
    assert_eq!(title(GREET, 0), "Greet (onArms+warm)");
    assert_eq!(outline.ids[GREET].fragments[0].scope, "Arms");

    let moving = &outline.ids[MOVE];
    assert_eq!(moving.incomplete_count, 1);
    assert!(moving.fragments[3].lacks_clips());
    assert_eq!(moving.transitions[0].from, "Move (slow)");
    assert_eq!(moving.transitions[0].fade, Some(0.3));
    assert_eq!(outline.ids[IDLE].transitions, moving.transitions);
}

#[test]
fn each_fragment_plays_alone_as_it_is_listed() {
    let scratch = Scratch::new();
    let sequence = new_sequence(&scratch);
    let compiled = sequence.compile(&demo_library()).unwrap();
    let outline = outline(&sequence);
    for (id, listed) in outline.ids.iter().enumerate() {
        for (fragment, stored) in listed.fragments.iter().enumerate() {
            let alone = outline.replay_alone(FragmentPlace { id, fragment }, &compiled);
            let schedule = alone.unwrap().schedule;
            let playing = schedule.playing_at(0.3);
            if stored.lacks_clips() {
                assert_eq!(playing, []);
            } else {
                assert_eq!(playing[0].clip, stored.clips[0].name);
            }
        }
    }
}

#[test]
fn a_looping_fragment_plays_alone_for_whole_loops() {
    let scratch = Scratch::new();
    let sequence = new_sequence(&scratch);
    let compiled = sequence.compile(&demo_library()).unwrap();
    let place = FragmentPlace {
        id: MOVE,
        fragment: 0,
    };
    let schedule = outline(&sequence)
        .replay_alone(place, &compiled)
        .unwrap()
        .schedule;
    let two_loops = 2.0 * f64::from(demo_clip("demo_walk_lp").timing().duration);
    assert!((schedule.length - two_loops).abs() < 1e-4);
    assert_eq!(schedule.playing_at(two_loops - 0.01)[0].weight, 1.0);
}

#[test]
fn a_request_sets_only_the_tags_that_it_must_and_leaves_later_requests_alone() {
    let scratch = Scratch::new();
    let mut sequence = new_sequence(&scratch);
    set_tags(&mut sequence, "slow+tired+outdoors", 0.0);
    request(&mut sequence, MOVE, 2, 20.0);
    request(&mut sequence, MOVE, 1, 5.0);

    let schedule = sequence.compile(&demo_library()).unwrap().schedule;
    assert_eq!(schedule.tags_at(5.0), ["slow", "outdoors"]);
    assert_eq!(newest_clip_at(&sequence, 5.1), "demo_walk_st");
    assert_eq!(newest_clip_at(&sequence, 20.1), "demo_idle");
}

#[test]
fn a_loop_gets_room_for_two_rounds() {
    let scratch = Scratch::new();
    let mut sequence = new_sequence(&scratch);
    let rounds = 2.0 * f64::from(demo_clip("demo_walk_lp").timing().duration);
    request(&mut sequence, MOVE, 0, 3.0);
    assert!((sequence.history.number("EndTime", 0.0) - 3.0 - rounds).abs() < 1e-5);
}

#[test]
fn switching_a_tag_on_clears_the_rest_of_its_group() {
    let scratch = Scratch::new();
    let outline = outline(&new_sequence(&scratch));
    let set = ["tired".to_owned(), "slow".to_owned()];
    assert_eq!(outline.toggled(&set, "fast"), ["tired", "fast"]);
    assert_eq!(outline.toggled(&set, "tired"), ["slow"]);
}

#[test]
fn a_sequence_is_saved_as_one_file_and_comes_back_on_its_setup() {
    let scratch = Scratch::new();
    let library = demo_library();
    let mut sequence = new_sequence(&scratch);
    request(&mut sequence, IDLE, 0, 1.0);
    for speed in [1.0, 2.5] {
        let parameter = Edit::Parameter {
            name: "TravelSpeed".into(),
            value: [0.0, 0.0, 0.0, speed, 0.0, 0.0, 1.0],
            time: 0.5,
        };
        edit(&mut sequence, parameter, &library);
    }
    let folder = sequence.project_folder().unwrap();
    assert_eq!(
        folder,
        scratch.path().join(FOLDER).join("FragmentSequences")
    );
    let path = folder.join("mine.xml");
    save(&mut sequence, &path, &library);

    assert_eq!(folder.read_dir().unwrap().count(), 1);
    let text = fs::read_to_string(&path).unwrap();
    assert!(text.contains(r#"<Item Time="1" ScopeMask="Body" FragmentID="Idle" OptionIdx="0"/>"#));
    assert!(text.contains(r#"<Value x="0" y="0" z="0" qx="2.5" qy="0" qz="0" qw="1"/>"#));
    assert_eq!(text.matches("ParamName").count(), 1);

    let mut reopened = open(&path);
    assert_eq!(newest_clip_at(&reopened, 1.5), "demo_idle");
    set_tags(&mut reopened, "tired", 0.0);
    let compiled = reopened.compile(&library).unwrap();
    let plan = reopened.plan_save(&path, &compiled, None).unwrap();
    assert!(plan.conflicts.is_empty() && !plan.has_setup);
}

#[test]
fn an_edit_of_the_setup_is_saved_in_a_copy() {
    let scratch = Scratch::new();
    let library = demo_library();
    let mut sequence = new_sequence(&scratch);
    let database = scratch.path().join(FOLDER).join("ADB/Hero.adb");
    let original = fs::read(&database).unwrap();
    request(&mut sequence, IDLE, 0, 0.0);
    edit(&mut sequence, Edit::Loop { item: 0, on: true }, &library);
    assert_eq!(sequence.shared_setup(), None);

    let path = sequence.project_folder().unwrap().join("mine.xml");
    save(&mut sequence, &path, &library);
    assert_eq!(fs::read(&database).unwrap(), original);
    assert_eq!(newest_clip_at(&open(&path), 100.0), "demo_idle");
}

#[test]
fn a_sequence_saved_alone_by_version_1_opens_on_its_setup() {
    let scratch = Scratch::new();
    write_project(scratch.path());
    let stored = fs::read(frozen("sequence-alone-v1/rest.xml")).unwrap();
    let path = scratch.write(&format!("{FOLDER}/FragmentSequences/rest.xml"), stored);
    assert_eq!(newest_clip_at(&open(&path), 0.5), "demo_idle");
}

/// Each tag change, as its tags and its time.
fn tag_changes(sequence: &Sequence) -> Vec<String> {
    let schedule = sequence.compile(&demo_library()).unwrap().schedule;
    let changes = schedule.tag_changes.iter();
    changes
        .map(|change| format!("{}@{}", change.value.join("+"), change.time))
        .collect()
}

fn item_at(sequence: &Sequence, time: f64) -> usize {
    let bars = sequence.compile(&demo_library()).unwrap().schedule.bars;
    bars.iter().find(|bar| bar.requested == time).unwrap().item
}

fn move_request(sequence: &mut Sequence, from: f64, time: f64) {
    let item = item_at(sequence, from);
    let lane = None;
    edit(sequence, Edit::Move { item, time, lane }, &demo_library());
}

#[test]
fn a_request_takes_its_tag_change_along_when_it_is_moved_or_deleted() {
    let scratch = Scratch::new();
    let mut sequence = new_sequence(&scratch);
    request(&mut sequence, IDLE, 0, 0.0);
    request(&mut sequence, IDLE, 0, 10.0);
    request(&mut sequence, MOVE, 0, 5.0);
    assert_eq!(tag_changes(&sequence), ["slow@5", "@10"]);

    move_request(&mut sequence, 5.0, 3.0);
    assert_eq!(tag_changes(&sequence), ["slow@3", "@10"]);
    assert_eq!(newest_clip_at(&sequence, 4.5), "demo_walk_lp");
    move_request(&mut sequence, 3.0, 12.0);
    assert_eq!(tag_changes(&sequence), ["slow@12"]);
    move_request(&mut sequence, 12.0, 4.0);
    assert_eq!(tag_changes(&sequence), ["slow@4", "@10"]);

    let item = item_at(&sequence, 4.0);
    edit(&mut sequence, Edit::Delete { item }, &demo_library());
    assert!(tag_changes(&sequence).is_empty());
}

#[test]
fn a_request_that_relied_on_the_tag_change_of_a_deleted_one_keeps_its_tags() {
    let scratch = Scratch::new();
    let mut sequence = new_sequence(&scratch);
    request(&mut sequence, MOVE, 0, 1.0);
    request(&mut sequence, MOVE, 0, 5.0);
    let item = item_at(&sequence, 1.0);
    edit(&mut sequence, Edit::Delete { item }, &demo_library());
    assert_eq!(tag_changes(&sequence), ["slow@5"]);
}

#[test]
fn on_a_projects_setup_an_item_ends_by_the_next_taking_over() {
    let scratch = Scratch::new();
    let library = demo_library();
    let mut sequence = new_sequence(&scratch);
    request(&mut sequence, IDLE, 0, 0.0);
    request(&mut sequence, MOVE, 0, 1.0);
    let schedule = sequence.compile(&library).unwrap().schedule;
    assert_eq!(sequence.start_limits(&schedule.bars[0], &schedule), None);

    let item = item_at(&sequence, 0.0);
    edit(&mut sequence, Edit::TrimEnd { item, time: 0.5 }, &library);
    assert_eq!(newest_clip_at(&sequence, 0.6), "demo_walk_lp");
    assert_eq!(tag_changes(&sequence), ["slow@0.5"]);
    assert!(sequence.shared_setup().is_some());
}

fn end(sequence: &Sequence) -> f64 {
    sequence.compile(&demo_library()).unwrap().schedule.end
}

/// Three loops, from 0, 4 and 6 s to 9 s.
fn three_loops(scratch: &Scratch) -> Sequence {
    let mut sequence = new_sequence(scratch);
    for time in [0.0, 4.0, 6.0] {
        request(&mut sequence, MOVE, 0, time);
    }
    edit(&mut sequence, Edit::End { time: 9.0 }, &demo_library());
    sequence
}

#[test]
fn the_end_of_a_last_loop_is_that_of_the_sequence() {
    let scratch = Scratch::new();
    let library = demo_library();
    let mut sequence = three_loops(&scratch);
    let item = item_at(&sequence, 6.0);
    for (time, expected) in [(20.0, 20.0), (6.5, 6.5), (1.0, 6.02)] {
        edit(&mut sequence, Edit::TrimEnd { item, time }, &library);
        assert_eq!(end(&sequence), expected);
    }
    assert!(sequence.shared_setup().is_some());
}

#[test]
fn an_edit_shortens_the_sequence_and_stretches_no_other_item() {
    let scratch = Scratch::new();
    let built = three_loops(&scratch);
    let [first, second, last] = [0.0, 4.0, 6.0].map(|time| item_at(&built, time));
    let edits = [
        (Edit::DeleteWithGap { item: first }, 5.0),
        (Edit::DeleteWithGap { item: last }, 6.0),
        (Edit::Delete { item: last }, 6.0),
        (Edit::Delete { item: second }, 9.0),
        (
            Edit::TrimEnd {
                item: first,
                time: 1.0,
            },
            6.0,
        ),
    ];
    for (change, expected) in edits {
        let mut sequence = built.clone();
        edit(&mut sequence, change.clone(), &demo_library());
        assert_eq!(end(&sequence), expected, "{change:?}");
        assert_eq!(tag_changes(&sequence), ["slow@0"], "{change:?}");
    }
}
