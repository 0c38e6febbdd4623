//! What the mouse does in the 3D view: it moves the camera, and selects actors and bones.

use std::collections::HashSet;

use egui::{PointerButton, Pos2, Rect, Response, Ui};
use glam::Vec2;

use super::projection::Projection;
use crate::anim::{BoneIndex, BoundClip, PerBone};
use crate::app::action::Action;
use crate::app::commands::Command;
use crate::app::drawing;
use crate::app::panels::context::Cx;
use crate::app::state::State;
use crate::app::state::actors::ActorChange;
use crate::app::state::view::Focus;
use crate::render::DrawList;
use crate::scene::ActorId;

/// How near a click must be to a bone, in points.
const PICK_RADIUS: f32 = 22.0;
/// The logarithm of the zoom for one point of scrolling.
const ZOOM_PER_POINT: f32 = 0.0025;

pub fn move_camera(ui: &Ui, cx: &mut Cx, response: &Response) {
    let delta = response.drag_delta() / response.rect.height();
    let drag = Vec2::new(delta.x, delta.y);
    if drag != Vec2::ZERO {
        let is_shift_down = ui.input(|input| input.modifiers.shift);
        if is_shift_down || response.dragged_by(PointerButton::Secondary) {
            cx.emit(Action::Pan(drag));
        } else {
            cx.emit(Action::Orbit(drag));
        }
    }
    let wheel = ui.input(|input| input.smooth_scroll_delta.y);
    let pinch = ui.input(|input| input.zoom_delta());
    let zoom = (wheel * ZOOM_PER_POINT).exp() * pinch;
    if response.hovered() && zoom != 1.0 {
        cx.emit(Action::Zoom(zoom));
    }
    if response.double_clicked() {
        cx.run(Command::Frame);
    }
}

/// Selects the actor that is clicked, or a bone of the main actor once that is selected. A click on
/// nothing clears the selection.
pub fn select_bone(
    cx: &mut Cx,
    response: &Response,
    draw_list: &DrawList,
    projection: &Projection,
) {
    if response.clicked()
        && let Some(pointer) = response.interact_pointer_pos()
        && let Some(preview) = &cx.state.viewer.preview
    {
        let actor = actor_at(cx.state, pointer, response.rect);
        if actor != ActorId::MAIN || cx.state.actors.selected != ActorId::MAIN {
            cx.emit(Action::Actors(ActorChange::Select(actor)));
            return;
        }
        let joints: PerBone<Option<Pos2>> = draw_list
            .bones
            .iter()
            .map(|joint| projection.on_screen(*joint))
            .collect();
        let bone = bone_at(pointer, preview.bound(), &joints);
        cx.emit(Action::Focus(bone.map(Focus::Bone)));
    }
}

/// The actor under `pointer`. Where there is none, it is the main one.
fn actor_at(state: &State, pointer: Pos2, viewport: Rect) -> ActorId {
    if !state.actors.added.has_any() {
        return ActorId::MAIN;
    }
    let offset = (pointer - viewport.center()) * 2.0 / viewport.size();
    let snapshot = drawing::snapshot(state, state.playback.laps);
    let actor = snapshot.actor_at(state.playback.time, Vec2::new(offset.x, -offset.y));
    match actor {
        None | Some(drawing::SOURCE_ACTOR) => ActorId::MAIN,
        Some(actor) => actor,
    }
}

/// The bone nearest to `pointer`, given where each joint is on screen. A bone is its joint and the
/// lines to its children. One that the clip drives is preferred to any that it does not.
fn bone_at(pointer: Pos2, bound: &BoundClip, joints: &PerBone<Option<Pos2>>) -> Option<BoneIndex> {
    let skeleton = &bound.figure.skeleton;
    let driven: HashSet<BoneIndex> = bound.driven_bones().collect();
    let mut nearest = None;
    let mut least_cost = f32::INFINITY;
    let mut consider = |bone: BoneIndex, distance: f32| {
        let penalty = if driven.contains(&bone) {
            0.0
        } else {
            PICK_RADIUS
        };
        if distance < PICK_RADIUS && distance + penalty < least_cost {
            nearest = Some(bone);
            least_cost = distance + penalty;
        }
    };
    for (bone, joint) in joints.iter_enumerated() {
        let Some(joint) = *joint else {
            continue;
        };
        consider(bone, pointer.distance(joint));
        if let Some(parent) = skeleton.parent(bone)
            && let Some(parent_joint) = joints[parent]
        {
            consider(parent, distance_to_segment(pointer, parent_joint, joint));
        }
    }
    nearest
}

fn distance_to_segment(point: Pos2, from: Pos2, to: Pos2) -> f32 {
    let segment = to - from;
    let along = (point - from).dot(segment) / segment.length_sq().max(1e-6);
    point.distance(from + segment * along.clamp(0.0, 1.0))
}
