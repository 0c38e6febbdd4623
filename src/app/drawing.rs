//! Puts the preview and the added actors into a scene, and keeps the camera on it.

use std::ops::Range;

use super::state::State;
use super::state::centre::CentreTab;
use super::state::snapshot::Snapshot;
use super::state::view::Framing;
use crate::anim::{PoseOptions, Transform};
use crate::render::{ActorStyle, Camera, DrawList, Look, Selection, ViewOptions};
use crate::scene::{Actor, ActorId, ActorIndex, Bounds, Role, Scene};

/// Framing makes room for the figure at these shares of its motion, as well as for how it is now.
const FRAMED_PHASES: [f32; 3] = [0.25, 0.5, 0.75];
/// That room makes the framed box at most this many times the size of the figure.
const MOST_ROOM: f32 = 2.0;
/// A source whose size is further from its result's has another unit, and is drawn at their size.
const SAME_UNIT: Range<f32> = 0.5..2.0;
/// The actor that plays what a clip was converted from. No added actor gets this far.
pub const SOURCE_ACTOR: ActorId = ActorId(u32::MAX);

/// What the viewport shows after `laps` whole loops, and how it is drawn.
fn scene(state: &State, laps: u32) -> (Scene, ViewOptions) {
    let view = &state.view;
    let look = Look {
        z_up: view.z_up,
        ..state.settings.look
    };
    let mut options = ViewOptions::new(look, state.settings.palette());
    let Some(preview) = &state.viewer.preview else {
        return (Scene::default(), options);
    };
    options.selection = Selection {
        actor: ActorIndex::MAIN,
        chain: view.chain(preview),
        bone: view.bone(preview),
    };

    let mut main = preview.actor.clone();
    main.is_hidden = state.actors.is_main_hidden;
    main.toggled_groups = view.toggled_groups.clone();
    main.options = PoseOptions {
        root: state.settings.root,
        laps,
        mirror: view.mirror,
        points: look.points,
        chain_weights: view.chain_weights(main.motion.figure()),
    };
    let mut scene = state.actors.added.scene_with(main, look.mesh);
    add_source(state, &mut scene, &mut options);
    for (index, actor) in scene.actors().iter_enumerated() {
        if let Some(request) = state.actors.added.request(actor.id) {
            let style = match request.role {
                Role::Pinned { as_ghost: true } => ActorStyle::Ghost,
                Role::Pinned { as_ghost: false } => ActorStyle::Tinted,
                Role::Held { .. } | Role::Partner => ActorStyle::Plain,
            };
            options.styles.insert(index, style);
        }
        if actor.id == state.actors.selected && index != ActorIndex::MAIN {
            options.selection = Selection {
                actor: index,
                ..Selection::default()
            };
        }
    }
    (scene, options)
}

/// Adds what the main actor's clip was converted from, beside it or over it as a ghost.
fn add_source(state: &State, scene: &mut Scene, options: &mut ViewOptions) {
    let Some(source) = state.shown_source() else {
        return;
    };
    let main = &scene.actors()[ActorIndex::MAIN];
    let (mut actor, style) = if state.drafts.source_is_ghost {
        (source.level_with(main), ActorStyle::Ghost)
    } else {
        let wants_models = state.settings.look.mesh;
        (source.beside(main, wants_models), ActorStyle::Tinted)
    };
    actor.id = SOURCE_ACTOR;
    let size = |actor: &Actor| actor.bounds_at_start(Transform::IDENTITY, false).size();
    let scale = size(main) / size(source);
    if scale.is_normal() && !SAME_UNIT.contains(&scale) {
        actor.placement.scale = scale;
    }
    options.styles.insert(scene.add(actor), style);
}

/// The viewport as it is now, after `laps` whole loops.
pub fn snapshot(state: &State, laps: u32) -> Snapshot {
    let (scene, options) = scene(state, laps);
    Snapshot {
        scene,
        options,
        sequence: state.shown_editor().map(|editor| editor.compiled.clone()),
        camera: state.view.camera,
        follows: state.settings.follow,
    }
}

/// The picture at `time`, and the camera that would follow the figure there.
pub fn draw_list_at(state: &State, time: f32, laps: u32) -> (DrawList, Camera) {
    snapshot(state, laps).draw_list_at(time)
}

/// The picture for this frame. It also moves the camera.
pub fn draw_list(state: &mut State) -> DrawList {
    // The gallery hides the viewport, so nothing is posed, unless the camera has yet to be aimed:
    // the user may save a picture from here.
    if state.centre == CentreTab::Gallery && state.view.framing == Framing::Keep {
        return DrawList::empty(state.settings.palette());
    }
    let (draw_list, camera) = draw_list_at(state, state.playback.time, state.playback.laps);
    state.view.camera = camera;
    let [_, height] = state.view.size;
    if state.view.framing != Framing::Keep && height > 0.0 && state.viewer.preview.is_some() {
        let reach = with_room_to_move(state, &draw_list);
        state.view.apply_framing(draw_list.interest, reach);
    }
    draw_list
}

/// The figure as it is `now`, with room for how it moves, unless that makes it too small to see.
fn with_room_to_move(state: &State, now: &DrawList) -> Bounds {
    let timing = state.playback.timing;
    let mut reach = now.interest;
    if timing.is_pose() {
        return reach;
    }
    let (scene, options) = scene(state, state.playback.laps);
    for phase in FRAMED_PHASES {
        let then = DrawList::new(&scene, phase * timing.duration, &options);
        let mut interest = then.interest;
        if state.settings.follow {
            interest = interest.shifted(now.root - then.root);
        }
        let wider = reach.union(interest);
        if wider.size() < MOST_ROOM * now.interest.size() {
            reach = wider;
        }
    }
    reach
}
