//! Motion graphs on the command line.

use ganiview::internals::fixtures::fox::{ClipKind, NodeSpec, StateSpec, demo_mog, gani, mog};
use serde_json::json;

use crate::support::cli::cli;
use crate::support::files::{DEMO, Scratch};
use crate::support::mtar::{PHANTOM_PAIN_VERSION, self_contained};

#[test]
fn a_graph_is_printed_for_scripts_and_for_people() {
    let scratch = Scratch::new();
    let inputs = [scratch.write("a.mog", demo_mog()), DEMO.into()];
    let run = cli("graph", &inputs).run().succeeded_quietly();
    let graph = &run.list("graphs")[0];
    let wave = &graph["states"][4];
    assert_eq!(wave["name"], "stateHelp");
    assert_eq!(wave["clips"][0]["name"], "demo_wave");
    assert_eq!(wave["clips"][0]["mirrored"], true);
    let edge =
        json!({"from": 3, "to": 0, "blend": 12, "when": "at frame 20", "enters_at": "frame 0"});
    assert_eq!(graph["edges"][3], edge);

    let text = cli("graph", &inputs).text();
    assert!(text.contains("5 states, 4 edges, 5 clips of which 5 open"));
    assert!(text.contains("are inferred"));
    assert!(cli("graph", &[DEMO]).text().starts_with("No motion graph"));
}

#[test]
fn a_diff_warns_of_a_removed_clip_only_while_a_graph_needs_it() {
    let keys = [0xFC50_0000_0000_0001, 0xFC50_0000_0000_0002];
    let clip = gani(&[], 10, ClipKind::MgsvBones);
    let archive = |keys: &[u64]| self_contained(PHANTOM_PAIN_VERSION, 0, keys, &clip);
    let graph = |key| {
        mog(
            &[StateSpec::new("stateIdle", vec![NodeSpec::clip(key)])],
            &[],
        )
    };
    let scratch = Scratch::new();
    let old = scratch.write("old/a.mtar", archive(&keys));
    let new = scratch.write("new/a.mtar", archive(&keys[..1]));
    let diff = || cli("diff", &[&old, &new]).flags("--strict").run();
    diff().succeeded();

    scratch.write("old/a.mog", graph(keys[1]));
    let run = diff();
    let hazard = json!({
        "kind": "graph",
        "clip": "fc50000000000002",
        "message": "it is gone, but a motion graph needs it, for the state stateIdle of a.mog",
    });
    assert_eq!((run.status, run.list("hazards")), (1, &[hazard][..]));

    scratch.write("new/a.mog", graph(keys[0]));
    diff().succeeded();
}
