//! Motion graphs in the inspector and in the Graph tab.

use egui::{Key, Modifiers, Role};
use ganiview::internals::fixtures::fox::{NodeSpec, StateSpec, demo_mog, mog};

use crate::support::window::{ARCHIVE, USUAL_SIZE, Window};

fn window_with(graph: Vec<u8>) -> Window {
    let mut window = Window::with_archive();
    window.drop_new_file("mine.mog", graph);
    window
}

#[test]
fn the_inspector_follows_the_transitions_of_a_graph_that_lies_beside_the_archive() {
    let mut window = Window::new();
    assert!(!window.has_exact_label("Graph"));
    window.scratch.write("any.mog", demo_mog());
    window.drop_new_file("mine.mtar", ARCHIVE);
    window.play("demo_walk_st");
    assert!(window.has_exact_label("in stateWalkStart, any · Full"));
    assert!(window.has_label("timing is inferred") && window.has_label("States section"));
    let to_walk = "to stateWalk, at the end · 12 frames";
    window.click_with(Modifiers::NONE, Role::Link, to_walk);
    assert_eq!(window.title(), "demo_walk_lp");

    window.button("Show in the graph");
    assert!(window.has_exact_label("Viewport") && window.has_exact_label("Leads to stateWalkEnd"));
    window.button("Comes from stateWalkStart");
    assert_eq!(window.title(), "demo_walk_st");
    window.play("demo_run_lp");
    assert!(!window.has_label("States section"));

    window.ctrl(Key::W);
    assert!(!window.has_exact_label("Graph"));
}

#[test]
fn a_state_plays_mirrored_if_marked_and_leaves_other_clips_as_they_are() {
    let mut window = window_with(demo_mog());
    window.play("State stateHelp");
    assert_eq!(window.title(), "demo_wave");
    assert!(window.state().view.mirror);
    window.button("Variant demo_wave");
    assert!(!window.state().view.mirror);
    window.button("Variant demo_wave, mirrored");
    assert!(window.state().view.mirror);
    window.play("demo_idle");
    assert!(!window.state().view.mirror);

    window.key(Key::ArrowDown);
    assert_eq!(window.title(), "demo_walk_lp");
}

#[test]
fn a_dropped_graph_stays_shown_though_another_uses_the_clip_that_plays() {
    let mut window = window_with(demo_mog());
    window.play("demo_idle");
    let run = StateSpec::new("stateRun", vec![NodeSpec::demo_clip("demo_run_lp")]);
    window.drop_new_file("other.mog", mog(&[run], &[]));
    assert!(window.has_exact_label("State stateRun"));
    window.play("demo_wave");
    assert!(window.has_exact_label("State stateHelp"));
}

#[test]
fn choosing_a_model_leaves_the_selected_state_alone() {
    let idle = StateSpec::new("stateIdle", vec![NodeSpec::demo_clip("demo_idle")]);
    let mut window = window_with(mog(&[idle, StateSpec::new("stateNull", Vec::new())], &[]));
    window.play("State stateIdle");
    window.play("State stateNull");
    window.click_with(Modifiers::NONE, Role::ComboBox, "Plays on");
    window.click_with(Modifiers::NONE, Role::ListItem, "Best fit");
    assert_eq!(window.state().graph.selected().unwrap().state.state, 1);
}

#[test]
fn a_state_that_stands_for_another_is_found_by_the_clips_of_that() {
    let run = StateSpec::new("stateRun", vec![NodeSpec::demo_clip("demo_run_lp")]);
    let mut dash = StateSpec::new("stateDash", Vec::new());
    dash.stands_for = Some(0);
    let mut window = window_with(mog(&[run, dash], &[]));
    window.click_with(Modifiers::NONE, Role::TextInput, "Filter states");
    window.type_text("run_lp");
    assert!(window.has_exact_label("State stateDash"));
}

#[test]
fn a_held_pose_stops_at_its_frame() {
    let held = NodeSpec::demo_clip("demo_wave").holding(30);
    let mut window = window_with(mog(&[StateSpec::new("stateDead", vec![held])], &[]));
    window.play("State stateDead");
    let playback = &window.state().playback;
    assert!(!playback.playing && (playback.frame() - 30.0).abs() < 1e-3);
}

#[test]
fn a_long_list_is_filtered_and_only_its_rows_in_sight_are_made() {
    let state = |name: &str, clip: &str| StateSpec::new(name, vec![NodeSpec::demo_clip(clip)]);
    let mut states = vec![state("stateIdle", "demo_idle"); 2000];
    states.push(state("stateRun", "demo_run_lp"));
    let mut window = window_with(mog(&states, &[]));
    assert!(!window.has_exact_label("State stateRun"));
    window.click_with(Modifiers::NONE, Role::TextInput, "Filter states");
    window.type_text("RUN_lp");
    assert!(window.has_label("1 of 2001 states"));
    window.play("State stateRun");
    assert_eq!(window.title(), "demo_run_lp");
}

#[test]
fn a_walk_goes_to_the_timeline_with_its_unlisted_steps_marked() {
    let mut window = window_with(demo_mog());
    window.play("State stateIdle");
    window.button("Walk on to stateWalkStart");
    window.button("Walk on to stateWalk");
    assert!(!window.has_exact_label("not in graph"));
    window.play("State stateHelp");
    window.button("Add to walk");
    assert!(window.has_exact_label("not in graph"));

    window.button("Send to timeline");
    let labels: Vec<String> = window.bars().into_iter().map(|bar| bar.label).collect();
    let unlisted = "stateHelp_mirrored_not_in_graph";
    assert_eq!(
        labels,
        ["stateIdle", "stateWalkStart", "stateWalk", unlisted]
    );
    assert!(window.state().shown_editor().is_some() && !window.state().view.mirror);
    window.ctrl(Key::Z);
    assert_eq!(window.bars(), []);
}

#[test]
fn a_small_window_keeps_room_for_the_states_and_shows_only_whole_steps() {
    let mut window = window_with(demo_mog());
    window.play("State stateIdle");
    for state in ["WalkStart", "Walk", "WalkEnd", "Idle"] {
        window.button(&format!("Walk on to state{state}"));
    }
    window.button("Send to timeline");
    window.resize([1024.0, 640.0]);
    let list_top = window.rect("Viewport").bottom();
    assert!(window.rect("Add to walk").top() - list_top > 190.0);
    assert!(window.has_label(" earlier") && !window.has_exact_label("WalkStart"));
}

#[test]
fn the_viewport_over_a_graph_regains_its_height_with_the_window() {
    let mut window = window_with(demo_mog());
    let before = window.rect("Viewport");
    window.resize([1024.0, 640.0]);
    assert!(window.rect("Viewport").height() < before.height());
    window.resize(USUAL_SIZE);
    assert_eq!(window.rect("Viewport"), before);

    let mut window = Window::with_archive();
    window.resize([1024.0, 640.0]);
    window.drop_new_file("mine.mog", demo_mog());
    window.resize(USUAL_SIZE);
    assert_eq!(window.rect("Viewport"), before);
}

#[test]
fn a_state_says_when_the_clip_that_plays_is_not_its_own() {
    const REMARK: &str = "is not one of this state's";
    let mut window = window_with(demo_mog());
    window.play("demo_walk_lp");
    assert!(!window.has_label(REMARK));
    window.play("demo_run_lp");
    assert!(window.has_label(REMARK));
}
