//! Finds where a point of the scene lies on screen.

use egui::{Pos2, Rect, vec2};
use glam::{Mat4, Vec3};

use crate::render::Camera;

/// A camera's view, as it fills the viewport.
pub struct Projection {
    view_projection: Mat4,
    viewport: Rect,
}

impl Projection {
    pub fn new(camera: &Camera, viewport: Rect) -> Self {
        Self {
            view_projection: camera.view_projection(),
            viewport,
        }
    }

    /// The position of `point` on screen, unless it is behind the camera.
    pub fn on_screen(&self, point: Vec3) -> Option<Pos2> {
        let projected = Camera::project(&self.view_projection, point)?;
        let offset = vec2(projected.x, -projected.y) * self.viewport.size() / 2.0;
        Some(self.viewport.center() + offset)
    }
}
