//! Walks through a motion graph, as sequences.

use std::sync::Arc;

use super::support::{edit, frozen, open, save};
use crate::analysis::Walk;
use crate::anim::{Motion, Pose, PoseOptions, RootMode, Side, Socket};
use crate::fixtures::fox::{NodeSpec, StateSpec, demo_mog, mog};
use crate::fixtures::{Scratch, demo_clip, demo_library, entry, open_sound, sample};
use crate::library::{Library, UseId};
use crate::sequence::{Edit, Sequence, SequenceMotion};

fn demo_with(graph: Vec<u8>) -> Library {
    let mut library = demo_library();
    library.add_bytes("Demo.mog", graph.into());
    library
}

/// Makes a walk through the first graph, by the first clip of each of `states`.
fn walk(library: &Library, states: &[usize]) -> Walk {
    let graph = library.graphs().all()[0].clone();
    let first_use = |state: &usize| UseId {
        state: graph.state_id(*state),
        clip: 0,
    };
    let steps = states.iter().map(first_use).collect();
    Walk { graph, steps }
}

fn sequence_of(library: &Library, states: &[usize]) -> Sequence {
    let add = Edit::AddWalk {
        steps: walk(library, states).timed(library).unwrap(),
        lane: 0,
        time: 0.0,
    };
    let mut sequence = Sequence::default();
    edit(&mut sequence, add, library);
    sequence
}

fn motion_of(sequence: &Sequence, library: &Library) -> SequenceMotion {
    let compiled = Arc::new(sequence.compile(library).unwrap());
    SequenceMotion::new(compiled, library, &mut Vec::new()).unwrap()
}

/// Returns the greatest distance between the same bone of two poses, in metres.
fn gap(a: &Pose, b: &Pose) -> f32 {
    let distance = |bone| {
        a.shown(bone)
            .translation
            .distance(b.shown(bone).translation)
    };
    a.bones.keys().map(distance).fold(0.0, f32::max)
}

/// Returns how far `motion` is at `time` from the mirror image of `clip`, which it should be.
fn gap_to_mirror_image(motion: &dyn Motion, clip: &dyn Motion, time: f32) -> f32 {
    let mut options = PoseOptions {
        root: RootMode::Origin,
        ..PoseOptions::default()
    };
    let played = Pose::of(motion, time, &options);
    assert!(gap(&played, &Pose::of(clip, time, &options)) > 0.05);
    options.mirror = true;
    gap(&played, &Pose::of(clip, time, &options))
}

#[test]
fn each_step_leaves_and_enters_where_its_edge_says() {
    let library = demo_with(demo_mog());
    let steps = walk(&library, &[0, 1, 2, 3, 0, 4]).timed(&library).unwrap();
    let cycle = demo_clip("demo_walk_lp");
    let timing = cycle.timing();
    let mut events = cycle.clip.events.iter();
    let right_foot = events.find(|event| event.name == "MTEV_AG_SYNC_R").unwrap();

    assert_eq!(steps[0].duration, demo_clip("demo_idle").timing().duration);
    assert_eq!(steps[2].offset, right_foot.spans[0].start());
    assert!((steps[2].duration - timing.duration).abs() < 1e-5);
    assert_eq!(steps[2].fade, timing.time_of(12.0));
    assert_eq!(steps[3].duration, timing.time_of(20.0));
    assert!(steps[4].is_listed && !steps[5].is_listed);
    assert_eq!(steps[5].fade, timing.time_of(8.0));

    let sequence = sequence_of(&library, &[0, 1, 2, 3, 0, 4]);
    let schedule = sequence.compile(&library).unwrap().schedule;
    let mut start = 0.0;
    for (bar, step) in schedule.bars.iter().zip(&steps) {
        assert!((bar.start - start).abs() < 1e-4);
        start += f64::from(step.duration);
    }
    assert_eq!(schedule.bars[5].label, "stateHelp_mirrored_not_in_graph");
    let walking = schedule.playing_at(schedule.bars[2].start + 0.3);
    assert!((walking[0].time - steps[2].offset - 0.3).abs() < 1e-4);
}

#[test]
fn a_step_plays_at_its_speed_or_holds_its_frame() {
    let mut fast = NodeSpec::demo_clip("demo_wave");
    fast.speed = Some(2.0);
    let held = NodeSpec::demo_clip("demo_wave").holding(30);
    let states = [fast, held].map(|node| StateSpec::new("stateIdle", vec![node]));
    let library = demo_with(mog(&states, &[]));
    let sequence = sequence_of(&library, &[0, 1]);
    let schedule = sequence.compile(&library).unwrap().schedule;
    let timing = demo_clip("demo_wave").timing();

    let second_start = schedule.bars[1].start;
    assert!((second_start - f64::from(timing.duration) / 2.0).abs() < 1e-4);
    assert!((schedule.playing_at(0.5)[0].time - 1.0).abs() < 1e-4);
    let held_time = schedule.playing_at(second_start + 0.8)[0].time;
    assert!((held_time - timing.time_of(30.0)).abs() < 1e-4);
}

#[test]
fn a_mirrored_step_is_the_mirror_image_with_its_feet_swapped() {
    let node = NodeSpec::demo_clip("demo_walk_st").mirrored();
    let library = demo_with(mog(&[StateSpec::new("stateIdle", vec![node])], &[]));
    let motion = motion_of(&sequence_of(&library, &[0]), &library);
    let clip = demo_clip("demo_walk_st");
    assert!(gap_to_mirror_image(&motion, &*clip, 0.5) < 1e-3);

    let first_foot = |motion: &dyn Motion| motion.events().iter().find_map(|event| event.footfall);
    assert_eq!(first_foot(&motion), first_foot(&*clip).map(Side::opposite));
}

#[test]
fn a_mirrored_step_holds_a_prop_by_the_fixed_grip_and_not_by_its_motion_point() {
    let wave = NodeSpec::demo_clip("demo_wave");
    let states =
        [wave.clone(), wave.mirrored()].map(|node| StateSpec::new("stateIdle", vec![node]));
    let library = demo_with(mog(&states, &[]));
    let resolved = library.resolve(&entry(&library, "demo_wave")).unwrap();
    let hand = library.sockets(&resolved, &mut Vec::new()).remove(0);
    let grip = Socket {
        point: None,
        ..hand.clone()
    };
    let distance_from_grip = |state: usize| {
        let motion = motion_of(&sequence_of(&library, &[state]), &library);
        let options = PoseOptions::default();
        let pose = Pose::of(&motion, 1.0, &options);
        let place = |socket: &Socket| {
            let socket = socket.bind(&motion.figure().skeleton).unwrap();
            pose.socket(&motion, 1.0, &options, &socket).translation
        };
        place(&hand).distance(place(&grip))
    };
    assert!(distance_from_grip(0) > 0.05);
    assert!(distance_from_grip(1) < 1e-5);
}

#[test]
fn a_walk_whose_clip_is_not_open_says_which() {
    let states = [StateSpec::new("stateIdle", vec![NodeSpec::clip(1 << 60)])];
    let library = demo_with(mog(&states, &[]));
    let problem = walk(&library, &[0]).timed(&library).unwrap_err();
    assert!(problem.message.contains("stateIdle plays 1000000000000000"));
}

#[test]
fn a_mirrored_step_is_saved_as_version_3_saved_it() {
    let library = demo_with(demo_mog());
    let scratch = Scratch::new();
    let path = scratch.path().join("walk.xml");
    save(&mut sequence_of(&library, &[4]), &path, &library);
    for path in [path, frozen("sequence-v3/walk.xml")] {
        let motion = motion_of(&open(&path), &library);
        assert!(gap_to_mirror_image(&motion, &*demo_clip("demo_wave"), 1.0) < 1e-3);
    }
}

#[test]
#[ignore = "needs the samples"]
fn a_retail_start_joins_its_loop_on_the_same_foot_and_a_turn_is_mirrored() {
    let library = open_sound(&[
        sample("graphs/BuddyPuppy_layers.mog"),
        sample("fox/BuddyPuppy_layers.mtar"),
    ]);
    let steps = walk(&library, &[9, 8]).timed(&library).unwrap();
    let [start, cycle] = [0, 1].map(|step| library.resolve(&steps[step].entry).unwrap().bound);
    assert_eq!(start.timing().frame_at(steps[0].duration), 60.0);
    let options = PoseOptions::default();
    let left = Pose::of(&*start, steps[0].duration, &options);
    assert!(gap(&left, &Pose::of(&*cycle, steps[1].offset, &options)) < 0.05);

    let library = open_sound(&[sample("fox/Goat_layers.mtar")]);
    let turn = walk(&library, &[14]).timed(&library).unwrap();
    let clip = library.resolve(&turn[0].entry).unwrap().bound;
    let motion = motion_of(&sequence_of(&library, &[14]), &library);
    assert!(gap_to_mirror_image(&motion, &*clip, 0.8) < 5e-3);
}
