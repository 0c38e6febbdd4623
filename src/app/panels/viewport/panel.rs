//! Arranges the viewport, and has the renderer draw into it.

use std::sync::{Arc, Mutex};

use eframe::egui_glow::CallbackFn;
use egui::{PaintCallback, Rect, Role, Sense, Ui, UiBuilder};

use super::projection::Projection;
use super::{axes, captions, mouse, overlay, toolbar};
use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::gl_viewport;
use crate::app::panels::widgets::{self, PADDING};
use crate::app::theme;
use crate::cache::lock;
use crate::render::{Camera, DrawList, Renderer};

pub fn draw(
    ui: &mut Ui,
    cx: &mut Cx,
    draw_list: DrawList,
    renderer: Option<&Arc<Mutex<Renderer>>>,
) {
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
    axes::draw(ui, cx, &camera, rect);
    mouse::move_camera(ui, cx, &response);
    mouse::select_bone(cx, &response, &draw_list, &projection);
    toolbar::draw(ui, cx, rect.shrink(PADDING));
    let mut inside = ui.new_child(UiBuilder::new().max_rect(rect.shrink(PADDING)));
    captions::draw(&mut inside, cx);
}

/// The shape that has the renderer draw the scene in `rect`, when egui paints the frame.
fn scene_callback(
    rect: Rect,
    draw_list: Arc<DrawList>,
    camera: Camera,
    renderer: Arc<Mutex<Renderer>>,
) -> PaintCallback {
    let callback = CallbackFn::new(move |info, _| {
        let viewport = gl_viewport::of_pixels(info.viewport_in_pixels());
        let visible = viewport.intersection(gl_viewport::of_pixels(info.clip_rect_in_pixels()));
        let mut renderer = lock(&renderer);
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
