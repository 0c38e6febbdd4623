use std::sync::Arc;

use proptest::prelude::*;

use crate::analysis::{check, graph_hazards, search};
use crate::anim::graph::{FrameUse, Leave, Mix, Moment};
use crate::anim::{MotionPoint, Timing};
use crate::families::DEMO_ARCHIVE;
use crate::fixtures::fox::{NodeSpec, StateSpec, demo_mog, edge, fpk, mog};
use crate::fixtures::{Scratch, bytes, demo_library, entry, open, open_sound, sample, seeded};
use crate::formats::FormatError;
use crate::formats::fox::hash::str_code32;
use crate::formats::fox::mog::{self, Trigger};
use crate::library::{Library, OpenGraph};
use crate::progress::Progress;

const KEY: u64 = 0xFC50_0000_0000_0001;

fn demo_with(graph: Vec<u8>) -> Library {
    let mut library = demo_library();
    assert_eq!(library.add_bytes("Demo.mog", graph.into()), []);
    library
}

fn graph_of(states: &[StateSpec]) -> Arc<OpenGraph> {
    demo_with(mog(states, &[])).graphs().all()[0].clone()
}

fn remarks_of(nodes: Vec<NodeSpec>) -> Vec<String> {
    let open = graph_of(&[StateSpec::new("stateIdle", nodes)]);
    let clips = open.graph.clips_of(0).iter();
    clips.map(|clip| clip.remarks().join(", ")).collect()
}

#[test]
fn states_and_edges_are_read_with_their_names() {
    let graphs = demo_with(demo_mog()).graphs();
    let open = &graphs.all()[0];
    assert_eq!(open.graph.name.to_string(), "Full");
    assert_eq!(
        open.labels[..3],
        ["stateIdle", "stateWalkStart", "stateWalk"]
    );
    let idle = &open.graph.states[0];
    assert!(idle.is_initial && idle.tags[0].to_string() == "init");
    assert_eq!(
        (&idle.edges_out[..], &idle.edges_in[..]),
        (&[0][..], &[3][..])
    );

    let edges = &open.graph.edges;
    assert_eq!(
        (edges[1].from, edges[1].to, edges[1].blend_frames),
        (1, 2, 12)
    );
    assert_eq!(edges[1].leave, Leave::AtEnd);
    assert_eq!(edges[1].enter.to_string(), "MTEV_AG_SYNC_R");
    assert_eq!(edges[2].leave.to_string(), "at MTEV_AG_SYNC_R");
    assert_eq!(edges[3].leave, Leave::At(Moment::Frame(20)));
}

#[test]
fn a_clip_is_mirrored_by_its_modifier_or_by_its_flag() {
    let mut flagged = NodeSpec::clip(KEY + 1);
    flagged.has_mirror_flag = true;
    flagged.speed = Some(1.5);
    let plain = NodeSpec::clip(KEY);
    let select = NodeSpec::parent(4, &[1, 2, 3]);
    assert_eq!(
        remarks_of(vec![select, plain.clone(), plain.mirrored(), flagged]),
        ["", "mirrored", "mirrored, speed 1.5"]
    );
}

#[test]
fn the_body_comes_before_grids_and_differences() {
    let mut grid = NodeSpec::parent(3, &[3]);
    grid.grid = [5, 3];
    let nodes = vec![
        NodeSpec::parent(6, &[1, 5]),
        NodeSpec::parent(7, &[2, 4]),
        grid,
        NodeSpec::clip(KEY),
        NodeSpec::clip(KEY).holding(7),
        NodeSpec::clip(KEY + 1),
    ];
    let expected = [
        "",
        "5×3 pose grid, as a difference",
        "holds frame 7, as a difference",
    ];
    assert_eq!(remarks_of(nodes), expected);
}

#[test]
fn a_cycle_and_nodes_that_are_shared_at_every_depth_give_each_clip_once() {
    let mut nodes: Vec<NodeSpec> = (1..200)
        .map(|next| NodeSpec::parent(1, &[next, next, 0]))
        .collect();
    nodes.push(NodeSpec::clip(KEY));
    assert_eq!(remarks_of(nodes), [""]);
}

#[test]
fn states_that_share_their_nodes_cannot_multiply_the_work() {
    let mut states = vec![StateSpec::default(); 200];
    states[0].nodes = vec![NodeSpec::parent(1, &[0; 2000])];
    let mut data = mog(&states, &[]);
    let field = |data: &[u8], offset: usize| {
        let distance = i32::from_le_bytes(data[offset..offset + 4].try_into().unwrap());
        offset.wrapping_add_signed(distance as isize)
    };
    let first_state = field(&data, field(&data, 0x20) + 12);
    let nodes = field(&data, first_state + 12);
    for state in 1..states.len() {
        let list = first_state + state * 0x48 + 8;
        let shared = bytes(&[1, (nodes - (list + 4)) as u32]);
        data[list..list + 8].copy_from_slice(&shared);
    }
    assert!(matches!(
        mog::read(&data),
        Err(FormatError::OverLimit { .. })
    ));
}

#[test]
fn an_edge_to_no_state_is_left_out_with_a_warning() {
    let states = [StateSpec::new("stateIdle", Vec::new())];
    let edges = [edge(0, 9, Trigger::End), edge(0, 0, Trigger::Unknown)];
    let graphs = demo_with(mog(&states, &edges)).graphs();
    assert_eq!(graphs.all()[0].graph.edges.len(), 1);
    assert!(graphs.problems[0].message.contains("1 edge with an end"));
    assert!(!graphs.problems[0].is_error);
}

#[test]
fn long_names_are_found_from_short_ones_and_the_rest_go_by_their_clips() {
    let wave = || vec![NodeSpec::demo_clip("demo_wave")];
    let mut states = [
        "stateRunTurnLeft",
        "stateRunTurnLeft90",
        "stateRunTurnRight90",
        "Demo",
        "statedemo_wave",
        "no such words",
    ]
    .map(|name| StateSpec::new(name, wave()));
    states[3].nodes.clear();
    states[3].stands_for = Some(0);
    let open = graph_of(&states);
    for (label, state) in open.labels.iter().zip(&states[..5]) {
        assert_eq!(*label, state.name);
    }
    assert_eq!(open.graph.states[5].name.text, None);
    assert_eq!(open.labels[5], "demo_wave");
    assert_eq!(open.graph.clips_of(3), open.graph.clips_of(0));
}

#[test]
fn a_graph_is_found_in_a_package_and_near_an_archive_whose_clips_it_uses() {
    let scratch = Scratch::new();
    let graph = demo_mog();
    let other = mog(&[StateSpec::new("Idle", vec![NodeSpec::clip(KEY)])], &[]);
    scratch.write("beside/other.mog", other);
    scratch.write("beside/cut.mog", &graph[..100]);
    scratch.write("beside/any.mog", &graph);
    scratch.write("motion/motion_graph/demo/any.mog", &graph);
    for path in [
        scratch.write("beside/a.mtar", DEMO_ARCHIVE),
        scratch.write("motion/mtar/demo/a.mtar", DEMO_ARCHIVE),
        scratch.write("a.fpk", fpk(&[("/Assets/any.mog", &graph)])),
    ] {
        let graphs = open_sound(&[path]).graphs();
        let stems: Vec<&str> = graphs.all().iter().map(|open| open.source.stem()).collect();
        assert_eq!(stems, ["any"]);
        assert_eq!(graphs.problems, []);
    }
    let (_, problems) = open(&[scratch.path().join("beside/cut.mog")]);
    assert!(problems[0].is_error && problems[0].message.contains("cut short"));
}

#[test]
fn clips_are_searched_by_their_states() {
    let library = demo_with(demo_mog());
    let found = |text: &str| -> Vec<String> {
        let hits = search(&library, &text.parse().unwrap(), &Progress::default());
        hits.iter().map(|hit| library.name(hit).into()).collect()
    };
    assert_eq!(found("state:HELP"), ["demo_wave"]);
    assert_eq!(found("state:walk").len(), 3);
    assert_eq!(found("-state:"), ["demo_run_lp"]);
}

/// Lists the hazards of changing the demo's clip `name` by `change`.
fn hazards(library: &Library, name: &str, change: fn(&mut crate::anim::Clip)) -> Vec<String> {
    let entry = entry(library, name);
    let mut old = library.decode(&entry).unwrap();
    old.points.push(MotionPoint {
        hash: str_code32("MTP_GLOBAL_A"),
        track: 0,
        parent: None,
    });
    let mut new = old.clone();
    change(&mut new);
    let hazards = graph_hazards(library, entry.key, Some(&old), Some(&new));
    hazards.into_iter().map(|hazard| hazard.message).collect()
}

#[test]
fn a_change_that_a_transition_cannot_bear_is_a_hazard() {
    let library = demo_with(demo_mog());
    assert_eq!(hazards(&library, "demo_walk_lp", |_| ()), [""; 0]);
    assert_eq!(
        hazards(&library, "demo_walk_lp", |clip| clip.events.clear()),
        [
            "it lost the event MTEV_AG_SYNC_R, which times a transition, \
          for the state stateWalk of Demo.mog"
        ]
    );
    let shortened = hazards(&library, "demo_walk_ed", |clip| {
        clip.timing = Timing::of_frames(19, 60.0, false)
    });
    assert!(shortened[0].starts_with("it ends at frame 19, but a transition is at frame 20"));

    let removed = |name: &str| graph_hazards(&library, entry(&library, name).key, None, None);
    assert!(removed("demo_wave")[0].message.starts_with("it is gone"));
    assert!(removed("demo_run_lp").is_empty());
}

#[test]
fn a_grid_a_held_frame_and_an_anchor_need_their_clips_as_they_are() {
    let mut anchored = NodeSpec::demo_clip("demo_idle");
    anchored.adjusted_point = Some("MTP_GLOBAL_A");
    let mut grid = NodeSpec::parent(3, &[1]);
    grid.grid = [3, 3];
    let held = NodeSpec::demo_clip("demo_run_lp").holding(9000);
    let states = [
        StateSpec::new("stateIdle", vec![anchored]),
        StateSpec::new("stateAim", vec![grid, NodeSpec::demo_clip("demo_wave")]),
        StateSpec::new("stateDead", vec![held]),
    ];
    let library = demo_with(mog(&states, &[]));
    let lost = hazards(&library, "demo_idle", |clip| clip.points.clear());
    assert!(lost[0].starts_with("it lost the motion point MTP_GLOBAL_A"));

    let problems = check(&library, &Progress::default()).problems;
    let advises = |text: &str| {
        let mut advice = problems.iter().filter(|problem| !problem.is_error);
        advice.any(|problem| problem.message.contains(text))
    };
    assert!(advises(
        "must end at 8 to be a 3×3 pose grid, for the state stateAim"
    ));
    assert!(advises("frame 9000 is held, for the state stateDead"));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn damage_never_panics(changes: Vec<(prop::sample::Index, u8)>) {
        let mut data = demo_mog();
        for (place, byte) in changes.into_iter().take(6) {
            *place.get_mut(&mut data) = byte;
        }
        super::read(&crate::storage::Source::memory("a.mog", data.into())).ok();
    }
}

#[test]
#[ignore = "needs the samples"]
fn retail_graphs_suit_their_archives() {
    for name in ["BuddyPuppy", "Hostage2", "Parasite2"] {
        let graph = sample(&format!("graphs/{name}_layers.mog"));
        let library = open_sound(&[graph, sample(&format!("fox/{name}_layers.mtar"))]);
        let graphs = library.graphs();
        for entry in library.clips() {
            assert!(!graphs.uses_of(entry.key).is_empty());
            let clip = library.decode(entry).unwrap();
            assert!(graph_hazards(&library, entry.key, None, Some(&clip)).is_empty());
        }
    }
    let graphs = open_sound(&[sample("fox/Goat_layers.mtar")]).graphs();
    assert_eq!(graphs.all()[0].labels[14], "stateStandTurnRight180");
    let mut states = graphs.all()[1].graph.states.iter();
    let overlay = states.find_map(|state| state.clips.first()).unwrap();
    assert_eq!(overlay.mix, Mix::Difference);
    assert!(matches!(overlay.frames, FrameUse::Grid { columns: 5, .. }));
}
