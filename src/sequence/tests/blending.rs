//! Blend spaces that a sequence's parameter items steer.

use std::sync::Arc;

use crate::anim::{BoneIndex, Motion, Pose, PoseOptions};
use crate::fixtures::{Scratch, blending, open_sound};
use crate::sequence::{Sequence, SequenceMotion};

const HAND: BoneIndex = BoneIndex(1);
const FOOT: BoneIndex = BoneIndex(2);

fn request(id: &str, time: f32) -> String {
    format!(r#"<Item Time="{time}" FragmentID="{id}" OptionIdx="0"/>"#)
}

fn speed(value: f32, time: f32) -> String {
    format!(r#"<Item Time="{time}" ParamName="TravelSpeed"><Value qx="{value}"/></Item>"#)
}

/// Plays `items` on the project, whose blend space is replaced by `space`.
fn motion(space: &str, items: &[String]) -> SequenceMotion {
    let scratch = Scratch::new();
    for (name, content) in blending::project() {
        scratch.write(name, content);
    }
    scratch.write("Animations/hero/move.bspace", space);
    let history = format!(r#"<History EndTime="20">{}</History>"#, items.concat());
    let path = scratch.write("Animations/Mannequin/FragmentSequences/a.xml", history);
    let library = open_sound(&[scratch.path().into()]);
    let (sequence, _) = Sequence::open(&path, library.documents()).unwrap();
    let compiled = Arc::new(sequence.compile(&library).unwrap());
    SequenceMotion::new(compiled, &library, &mut Vec::new()).unwrap()
}

fn height(motion: &SequenceMotion, bone: BoneIndex, time: f32) -> f32 {
    Pose::of(motion, time, &PoseOptions::default()).bones[bone]
        .translation
        .y
}

#[track_caller]
fn assert_near(value: f32, expected: f32) {
    assert!((value - expected).abs() < 2e-3, "{value} is not {expected}");
}

#[test]
fn parameters_set_the_weights_and_travel_adds_up_through_their_changes() {
    let items = [request("Move", 0.0), speed(2.0, 2.5), speed(4.0, 7.0)];
    let motion = motion(blending::MOVE, &items);
    // A parameter that has not been set is 0, which is held to the range.
    assert_near(height(&motion, HAND, 1.0), 2.0);
    assert_near(height(&motion, HAND, 3.0), 3.0);
    assert_near(height(&motion, FOOT, 3.0), 0.5);
    assert_near(height(&motion, HAND, 8.0), 5.0);
    assert_near(motion.root_at(10.0).translation.z, 2.5 + 9.0 + 12.0);
    assert_near(motion.root_at(3.0).translation.z, 3.5);
}

#[test]
fn a_blend_space_that_fades_out_keeps_its_values() {
    let items = [
        request("Move", 0.0),
        speed(3.0, 2.0),
        request("Idle", 2.0),
        speed(5.0, 2.25),
    ];
    let motion = motion(blending::MOVE, &items);
    assert_near(height(&motion, HAND, 2.5), (2.0 + 7.0) / 2.0);
    assert_near(motion.root_at(9.0).translation.z, 2.5);
}

#[test]
fn a_locked_dimension_waits_for_the_loop_to_come_round() {
    let locked = blending::MOVE.replace("Cells", r#"Locked="1" Cells"#);
    let motion = motion(&locked, &[request("Move", 0.0), speed(3.0, 1.25)]);
    assert_near(height(&motion, HAND, 1.9), 2.0);
    assert_near(height(&motion, HAND, 2.1), 4.0);
    assert_near(motion.root_at(3.0).translation.z, 5.0);
}

#[test]
fn an_item_says_what_a_missing_or_wild_parameter_does_to_it() {
    let reason = |items: &[String]| {
        let motion = motion(blending::MOVE, items);
        motion.compiled.schedule.bars[0].reason.clone()
    };
    assert_eq!(
        reason(&[request("Move", 0.0)]),
        "It starts on time.\n\
         TravelSpeed is not set when it starts, so it moves at its slowest, 1.00 m/s."
    );
    assert_eq!(
        reason(&[request("Move", 0.0), speed(9.0, 0.0)]),
        "It starts on time.\n\
         TravelSpeed is outside the range of its blend space, so it moves at 5.00 m/s."
    );
    assert_eq!(
        reason(&[request("Move", 0.0), speed(2.0, 0.0)]),
        "It starts on time."
    );
}

#[test]
fn a_new_item_and_a_new_parameter_go_by_the_middle_of_the_range() {
    let motion = motion(
        blending::MOVE,
        &[request("Move", 0.0), request("Idle", 5.0)],
    );
    let schedule = &motion.compiled.schedule;
    assert_eq!(schedule.starting_value("TravelSpeed", 7.0), Some(3.0));
    assert_eq!(schedule.starting_value("TurnAngle", 1.0), None);
    // A round takes 1 s at the slowest, and 0.5 s at 3 m/s.
    assert_near(schedule.bars[0].natural_end() as f32, 2.0);
    assert_near(schedule.end_of_new(&schedule.bars[0]) as f32, 1.0);
}
