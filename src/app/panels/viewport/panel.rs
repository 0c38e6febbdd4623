//! Arranges the viewport, and has the renderer draw into it.

use std::sync::{Arc, Mutex, PoisonError};

use eframe::egui_glow::CallbackFn;
use egui::epaint::ViewportInPixels;
use egui::{Frame, Margin, PaintCallback, Panel, Rect, Role, Sense, Ui, UiBuilder};

use super::projection::Projection;
use super::{captions, mouse, overlay, toolbar};
use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::widgets::{self, PADDING};
use crate::app::theme;
use crate::render::{Camera, DrawList, Renderer};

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
        .show(ui, |ui| toolbar::draw(ui, cx));

    let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
    // The other panels can take the whole window.
    if rect.size().min_elem() < 1.0 {
        return;
    }
    widgets::describe(&response, Role::Canvas, "Viewport");
    if rect.size() != cx.state.view.size.into() {
        cx.emit(Action::ResizeViewport(rect.size().into()));
    }

    let camera = Camera {
        aspect: rect.aspect_ratio(),
        ..cx.state.view.camera
    };
    let draw_list = Arc::new(draw_list);
    if let Some(renderer) = renderer {
        ui.painter().add(scene_callback(
            rect,
            draw_list.clone(),
            camera,
            renderer.clone(),
        ));
    } else {
        ui.painter()
            .rect_filled(rect, 0.0, theme::colour(cx.tones.palette.horizon));
    }

    let projection = Projection::new(&camera, rect);
    let painter = ui.painter_at(rect);
    overlay::labels(&painter, cx, &draw_list, &projection);
    overlay::axes(&painter, cx, &camera, rect);
    mouse::move_camera(ui, cx, &response);
    mouse::select_bone(cx, &response, &draw_list, &projection);
    let mut inside = ui.new_child(UiBuilder::new().max_rect(rect.shrink(PADDING)));
    captions::draw(&mut inside, cx);
    overlay::drop_target(ui, cx);
}

/// The shape that has the renderer draw the scene in `rect`, when egui paints the frame.
fn scene_callback(
    rect: Rect,
    draw_list: Arc<DrawList>,
    camera: Camera,
    renderer: Arc<Mutex<Renderer>>,
) -> PaintCallback {
    let callback = CallbackFn::new(move |info, _| {
        let viewport = to_three_d(info.viewport_in_pixels());
        let visible = viewport.intersection(to_three_d(info.clip_rect_in_pixels()));
        let mut renderer = renderer.lock().unwrap_or_else(PoisonError::into_inner);
        renderer.paint(
            &draw_list,
            &camera,
            viewport,
            visible.into(),
            info.pixels_per_point,
        );
    });
    PaintCallback {
        rect,
        callback: Arc::new(callback),
    }
}

fn to_three_d(pixels: ViewportInPixels) -> three_d::Viewport {
    three_d::Viewport {
        x: pixels.left_px,
        y: pixels.from_bottom_px,
        width: pixels.width_px.max(1) as u32,
        height: pixels.height_px.max(1) as u32,
    }
}
