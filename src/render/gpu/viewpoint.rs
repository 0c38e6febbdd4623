//! Where one picture is drawn from.

use glam::{Mat4, Vec3};
use three_d::Viewport;

use crate::render::camera::Camera;

/// The camera of one picture, in the forms that its passes need.
pub struct Viewpoint {
    /// Its aspect is that of the viewport.
    pub camera: Camera,
    /// The same camera for three-d, relative to `origin`.
    pub viewer: three_d::Camera,
    /// The point of world space that everything is drawn relative to.
    pub origin: Vec3,
    pub viewport: Viewport,
}

impl Viewpoint {
    pub fn new(camera: &Camera, viewport: Viewport) -> Self {
        Self {
            camera: Camera {
                aspect: viewport.aspect(),
                ..*camera
            },
            viewer: camera.about_target(viewport),
            origin: camera.target(),
            viewport,
        }
    }

    /// The matrix into clip space, for points that are relative to the origin.
    pub fn view_projection(&self) -> Mat4 {
        Mat4::from_cols_array_2d(&(self.viewer.projection() * self.viewer.view()).into())
    }
}
