//! Turns egui's rectangles into OpenGL's, for the panels that the renderer draws into.

use egui::epaint::ViewportInPixels;
use egui::{PaintCallbackInfo, Rect};
use three_d::Viewport;

/// The pixels that `rect` covers, counted from the bottom left. They may lie outside the window.
pub fn of_rect(rect: Rect, info: &PaintCallbackInfo) -> Viewport {
    let pixels = rect * info.pixels_per_point;
    let [_, window_height] = info.screen_size_px;
    Viewport {
        x: pixels.left().round() as i32,
        y: window_height as i32 - pixels.bottom().round() as i32,
        width: pixels.width().round().max(1.0) as u32,
        height: pixels.height().round().max(1.0) as u32,
    }
}

pub fn of_pixels(pixels: ViewportInPixels) -> Viewport {
    Viewport {
        x: pixels.left_px,
        y: pixels.from_bottom_px,
        width: pixels.width_px.max(1) as u32,
        height: pixels.height_px.max(1) as u32,
    }
}
