//! The 3D view, with its toolbar and what is written over it.

use std::sync::{Arc, Mutex, PoisonError};

use egui::{
    Align, Align2, Area, Frame, Label, Margin, Panel, PointerButton, Pos2, Rect, Response,
    RichText, Role, Sense, Ui, UiBuilder, vec2,
};
use glam::{Vec2, Vec3};

use super::Cx;
use super::icons::Icon;
use super::widgets::{self, PADDING, command_button, command_icon, right_aligned};
use crate::anim::{BoneIndex, RootMode};
use crate::app::theme;
use crate::app::view::Focus;
use crate::app::wording::sentence;
use crate::app::{Action, Command};
use crate::render::{Camera, DrawList, Renderer};

/// How near a click must be to a bone, in points.
const PICK_RADIUS: f32 = 22.0;

pub const ROOT_MODES: [(RootMode, &str); 3] = [
    (RootMode::InPlace, "In place"),
    (RootMode::Origin, "From the origin"),
    (RootMode::Authored, "As authored"),
];
const SWITCHES: [(&str, Command); 9] = [
    ("Mesh", Command::Mesh),
    ("Bones", Command::Bones),
    ("IK", Command::Ik),
    ("Path", Command::Path),
    ("Points", Command::Points),
    ("Onion", Command::Onion),
    ("Trail", Command::Trail),
    ("Mirror", Command::Mirror),
    ("Follow", Command::Follow),
];

pub fn draw(
    ui: &mut Ui,
    cx: &mut Cx,
    draw_list: DrawList,
    renderer: Option<&Arc<Mutex<Renderer>>>,
) {
    let bar = Frame::new()
        .fill(cx.tones.panel)
        .inner_margin(Margin::symmetric(PADDING as i8, 6));
    Panel::top("toolbar")
        .frame(bar)
        .resizable(false)
        .show(ui, |ui| toolbar(ui, cx));
    let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
    // The panels can take the whole window.
    if rect.size().min_elem() < 1.0 {
        return;
    }

    widgets::describe(&response, Role::Canvas, "Viewport");
    cx.emit_if(rect.size() != cx.state.view.size.into(), || {
        Action::ResizeViewport(rect.size().into())
    });
    let (camera, draw_list) = (
        Camera {
            aspect: rect.aspect_ratio(),
            ..cx.state.view.camera
        },
        Arc::new(draw_list),
    );
    match renderer {
        Some(renderer) => paint_scene(ui, rect, draw_list.clone(), camera, renderer.clone()),
        None => {
            ui.painter()
                .rect_filled(rect, 0.0, theme::colour(draw_list.palette.horizon));
        }
    }

    let (view_projection, painter) = (camera.view_projection(), ui.painter_at(rect));
    let on_screen = |point: Vec3| {
        Camera::project(&view_projection, point)
            .map(|at| rect.center() + vec2(at.x, -at.y) * rect.size() / 2.0)
    };
    let mut taken: Vec<Rect> = Vec::new();
    for (at, label) in draw_list
        .labels
        .iter()
        .filter_map(|(place, label)| Some((on_screen(*place)?, label)))
    {
        // Points often coincide, so their labels stack.
        let at = taken.iter().fold(at + vec2(8.0, -8.0), |at, other| {
            if other.expand(4.0).contains(at) {
                at + vec2(0.0, 14.0)
            } else {
                at
            }
        });
        taken.push(painter.text(
            at,
            Align2::LEFT_CENTER,
            label,
            theme::small(),
            cx.tones.text,
        ));
    }
    axes(
        &painter,
        cx,
        &camera,
        rect.left_bottom() + vec2(30.0, -30.0),
    );
    steer(ui, cx, &response);
    pick(
        cx,
        &response,
        &draw_list
            .bones
            .iter()
            .map(|bone| on_screen(*bone))
            .collect::<Vec<_>>(),
    );
    captions(
        &mut ui.new_child(UiBuilder::new().max_rect(rect.shrink(PADDING))),
        cx,
    );
    drop_target(ui, cx);
}

fn toolbar(ui: &mut Ui, cx: &mut Cx) {
    let is_renderware = cx.state.preview.as_ref().is_some_and(|preview| {
        preview.bound().figure.skeleton.root_hash().is_none()
            && !preview.actor.meshes.meshes.is_empty()
    });
    let is_narrow = ui.available_width() < 640.0;
    ui.horizontal(|ui| {
        (
            ui.spacing_mut().item_spacing.x,
            ui.spacing_mut().button_padding.x,
        ) = (2.0, if is_narrow { 4.0 } else { 7.0 });
        if is_renderware {
            command_button(ui, cx, "Z is up", Command::ZUp);
        } else {
            let modes = ROOT_MODES.map(|(mode, text)| {
                (
                    mode,
                    if is_narrow {
                        text.replace("From the o", "O")
                    } else {
                        format!("Root: {}", text.to_lowercase())
                    },
                )
            });
            widgets::choice(
                ui,
                "Root motion",
                if is_narrow { 76.0 } else { 168.0 },
                &cx.state.settings.root,
                modes,
            )
            .into_iter()
            .for_each(|mode| cx.emit(Action::Root(mode)));
        }
        ui.add_space(6.0);
        let room = ((ui.available_width() - 28.0) / if is_narrow { 42.0 } else { 48.0 }) as usize;
        SWITCHES
            .into_iter()
            .take(room)
            .for_each(|(text, command)| command_button(ui, cx, text, command));
        right_aligned(ui, |ui| command_icon(ui, cx, Icon::Frame, Command::Frame));
    });
}

fn paint_scene(
    ui: &Ui,
    rect: Rect,
    draw_list: Arc<DrawList>,
    camera: Camera,
    renderer: Arc<Mutex<Renderer>>,
) {
    let callback = eframe::egui_glow::CallbackFn::new(move |info, _| {
        let [view, clip] = [info.viewport_in_pixels(), info.clip_rect_in_pixels()].map(|pixels| {
            three_d::Viewport {
                x: pixels.left_px,
                y: pixels.from_bottom_px,
                width: pixels.width_px.max(1) as u32,
                height: pixels.height_px.max(1) as u32,
            }
        });
        renderer
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .paint(
                &draw_list,
                &camera,
                view,
                view.intersection(clip).into(),
                info.pixels_per_point,
            );
    });
    ui.painter().add(egui::PaintCallback {
        rect,
        callback: Arc::new(callback),
    });
}

fn axes(painter: &egui::Painter, cx: &Cx, camera: &Camera, centre: Pos2) {
    let directions = if cx.state.view.z_up {
        [Vec3::X, Vec3::NEG_Z, Vec3::Y]
    } else {
        Vec3::AXES
    };
    for ((direction, colour), name) in directions
        .into_iter()
        .zip(cx.tones.palette.axes)
        .zip(["x", "y", "z"])
    {
        let seen = camera.axes().transpose() * direction;
        painter.line_segment(
            [centre, centre + vec2(seen.x, -seen.y) * 15.0],
            (1.5, theme::colour(colour)),
        );
        painter.text(
            centre + vec2(seen.x, -seen.y) * 22.0,
            Align2::CENTER_CENTER,
            name,
            theme::small(),
            theme::colour(colour),
        );
    }
}

fn steer(ui: &Ui, cx: &mut Cx, response: &Response) {
    let drag = Vec2::new(response.drag_delta().x, response.drag_delta().y) / response.rect.height();
    let pans =
        response.dragged_by(PointerButton::Secondary) || ui.input(|input| input.modifiers.shift);
    cx.emit_if(drag != Vec2::ZERO, || {
        if pans {
            Action::Pan(drag)
        } else {
            Action::Orbit(drag)
        }
    });
    let zoom = ui.input(|input| (input.smooth_scroll_delta.y * 0.0025).exp() * input.zoom_delta());
    cx.emit_if(response.hovered() && zoom != 1.0, || Action::Zoom(zoom));
    cx.run_if(response.double_clicked(), Command::Frame);
}

/// A bone is the line from its joint to each of its children. Bones that the clip drives are preferred.
fn pick(cx: &mut Cx, response: &Response, joints: &[Option<Pos2>]) {
    let (Some(preview), Some(pointer)) = (
        &cx.state.preview,
        response
            .interact_pointer_pos()
            .filter(|_| response.clicked()),
    ) else {
        return;
    };
    let (skeleton, driven) = (
        &preview.bound().figure.skeleton,
        preview
            .bound()
            .driven_bones()
            .collect::<std::collections::HashSet<_>>(),
    );
    let distance = |(from, to): (Pos2, Pos2)| {
        pointer.distance(
            from + (to - from)
                * ((pointer - from).dot(to - from) / (to - from).length_sq().max(1e-6))
                    .clamp(0.0, 1.0),
        )
    };
    let joint = |bone: BoneIndex| joints.get(bone.0).copied().flatten();
    let lines = skeleton
        .indices()
        .flat_map(|bone| [(Some(bone), bone), (skeleton.parent(bone), bone)]);
    let lines =
        lines.filter_map(|(owner, tip)| Some((owner?, distance((joint(owner?)?, joint(tip)?)))));
    let cost = |&(bone, distance): &(BoneIndex, f32)| {
        distance
            + if driven.contains(&bone) {
                0.0
            } else {
                PICK_RADIUS
            }
    };
    cx.emit(Action::Focus(
        lines
            .filter(|line| line.1 < PICK_RADIUS)
            .min_by(|a, b| cost(a).total_cmp(&cost(b)))
            .map(|(bone, _)| Focus::Bone(bone)),
    ));
}

fn card(ui: &mut Ui, outline: egui::Color32, contents: impl FnOnce(&mut Ui)) {
    let tones = theme::Tones::of(ui);
    Frame::new()
        .fill(tones.panel.gamma_multiply(0.94))
        .stroke((1.0, outline))
        .corner_radius(6)
        .inner_margin(Margin::symmetric(10, 6))
        .show(ui, contents);
}

/// Why there is less to see than there might be, unless the alert says so already.
fn remark(cx: &Cx) -> Option<String> {
    let state = cx.state;
    let remark = match &state.preview {
        Some(preview) => sentence(preview.remark.as_ref()?),
        None if state.browser.shown.total > 0 => "Click a clip in the list to play it.".into(),
        None => "Drop a .mtar here to see its clips.".into(),
    };
    match &state.alert {
        Some(alert) if sentence(&alert.brief()) == remark => None,
        _ => Some(remark),
    }
}

fn captions(ui: &mut Ui, cx: &mut Cx) {
    let (state, tones) = (cx.state, cx.tones);
    ui.set_max_width(ui.available_width().min(620.0));
    if let Some(alert) = &state.alert {
        card(ui, tones.error, |ui| {
            ui.with_layout(egui::Layout::right_to_left(Align::Min), |ui| {
                cx.emit_if(
                    widgets::icon_button(ui, Icon::Close, "Dismiss").clicked(),
                    || Action::DismissAlert,
                );
                ui.vertical(|ui| ui.add(Label::new(sentence(&alert.brief())).wrap()));
            });
        });
    }
    if let Some(remark) = remark(cx) {
        card(ui, tones.rule, |ui| drop(ui.add(Label::new(remark).wrap())));
    }
    if let Some(pinned) = &state.view.pinned {
        card(ui, tones.rule, |ui| {
            ui.horizontal(|ui| {
                ui.label(
                    RichText::new(&pinned.title)
                        .monospace()
                        .color(theme::colour(tones.palette.companion)),
                );
                command_button(ui, cx, "Ghost", Command::Ghost);
                cx.emit_if(
                    widgets::icon_button(ui, Icon::Close, "Unpin")
                        .on_hover_text("Unpin")
                        .clicked(),
                    || Action::Pin(None),
                );
            });
        });
    }
}

fn drop_target(ui: &Ui, cx: &Cx) {
    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        let (window, painter) = (
            ui.ctx().content_rect(),
            ui.ctx().layer_painter(
                Area::new(egui::Id::unique("drop"))
                    .order(egui::Order::Foreground)
                    .layer(),
            ),
        );
        painter.rect(
            window.shrink(6.0),
            8.0,
            cx.tones.frame.gamma_multiply(0.8),
            (2.0, cx.tones.accent),
            egui::StrokeKind::Inside,
        );
        painter.text(
            window.center(),
            Align2::CENTER_CENTER,
            "Drop to open",
            egui::FontId::proportional(24.0),
            cx.tones.text,
        );
    }
}
