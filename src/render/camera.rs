//! The orbiting camera, and how it is aimed at a figure.

use std::ops::Range;

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4Swizzles};
use three_d::Viewport;

use crate::scene::Bounds;

/// The vertical field of view, in radians.
const FIELD_OF_VIEW: f32 = 0.56;
// The nearest and the farthest that is drawn, as multiples of the distance to the target.
const NEAR_PLANE: f32 = 0.02;
const FAR_PLANE: f32 = 400.0;
/// A projection needs a viewport. Where there is none, one this high gives the aspect finely
/// enough.
const NOMINAL_HEIGHT: u32 = 4096;

/// The radians that a drag across the height of the viewport turns the camera by.
const ORBIT_SPEED: f32 = 4.0;
/// It is just short of straight down, where the camera would lose its way up.
const STEEPEST_PITCH: f32 = 1.53;
const NEAREST: f32 = 1e-3;
const FARTHEST: f32 = 1e9;

const FRAMING_MARGIN: f32 = 1.22;
/// Framing keeps at least this share of a box's size away from its centre.
const NEAREST_FRAMING: f32 = 0.7;
/// A box is in view if its centre is within this share of the way to the edge of the screen.
const IN_VIEW: f32 = 0.9;
/// A box can be made out from these multiples of the distance that frames it.
const LEGIBLE_DISTANCES: Range<f32> = 0.15..6.0;

/// A camera that orbits a point. Screen positions run from -1 to 1, with y up.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Camera {
    /// The point that it follows.
    pub anchor: Vec3,
    /// Where it looks, from the anchor.
    pub offset: Vec3,
    pub yaw: f32,
    pub pitch: f32,
    pub distance: f32,
    /// The width of the view over its height.
    pub aspect: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            anchor: Vec3::ZERO,
            offset: Vec3::Y * 0.9,
            yaw: 0.72,
            pitch: 0.17,
            distance: 4.2,
            aspect: 1.5,
        }
    }
}

impl Camera {
    /// The point that it looks at.
    pub fn target(&self) -> Vec3 {
        self.anchor + self.offset
    }

    /// Its right, up and backward directions.
    pub fn axes(&self) -> Mat3 {
        Mat3::from_rotation_y(self.yaw) * Mat3::from_rotation_x(-self.pitch)
    }

    /// Where it stands, from its target.
    pub(super) fn eye_from_target(&self) -> Vec3 {
        self.axes().z_axis * self.distance
    }

    /// Half the width and height of the view, one unit ahead.
    fn spread(&self) -> Vec2 {
        Vec2::new(self.aspect, 1.0) * (FIELD_OF_VIEW / 2.0).tan()
    }

    /// The matrix that takes a screen position, with z = 1, to the direction that it looks in.
    pub fn rays(&self) -> Mat3 {
        self.axes() * Mat3::from_diagonal(self.spread().extend(-1.0))
    }

    /// The same view for three-d, in a space whose origin is the target.
    ///
    /// In world space, a figure that has travelled far would leave too few digits to draw it with.
    pub(super) fn about_target(&self, viewport: Viewport) -> three_d::Camera {
        three_d::Camera::new_perspective(
            viewport,
            self.eye_from_target().to_array().into(),
            three_d::vec3(0.0, 0.0, 0.0),
            three_d::vec3(0.0, 1.0, 0.0),
            three_d::radians(FIELD_OF_VIEW),
            self.distance * NEAR_PLANE,
            self.distance * FAR_PLANE,
        )
    }

    /// The matrix from world space into clip space.
    pub fn view_projection(&self) -> Mat4 {
        let width = (self.aspect * NOMINAL_HEIGHT as f32) as u32;
        let camera = self.about_target(Viewport::new_at_origo(width.max(1), NOMINAL_HEIGHT));
        Mat4::from_cols_array_2d(&(camera.projection() * camera.view()).into())
            * Mat4::from_translation(-self.target())
    }

    /// The screen position of `point`, unless it is behind the camera.
    pub fn project(view_projection: &Mat4, point: Vec3) -> Option<Vec2> {
        let clip = *view_projection * point.extend(1.0);
        if clip.w > 0.0 {
            Some(clip.xy() / clip.w)
        } else {
            None
        }
    }

    /// Turns about the target. `drag` is in heights of the viewport, with y down.
    pub fn orbit(&mut self, drag: Vec2) {
        self.yaw -= drag.x * ORBIT_SPEED;
        self.pitch = (self.pitch + drag.y * ORBIT_SPEED).clamp(-STEEPEST_PITCH, STEEPEST_PITCH);
    }

    /// Moves the target with the pointer. `drag` is in heights of the viewport, with y down.
    pub fn pan(&mut self, drag: Vec2) {
        let view_height = 2.0 * self.spread().y * self.distance;
        self.offset += self.axes() * Vec3::new(-drag.x, drag.y, 0.0) * view_height;
    }

    pub fn zoom(&mut self, factor: f32) {
        self.distance = (self.distance / factor).clamp(NEAREST, FARTHEST);
    }

    /// Fills the view with `bounds`, from the direction that it already looks in.
    pub fn frame(&mut self, bounds: Bounds) {
        self.offset = bounds.centre() - self.anchor;
        self.distance = self.distance_for(bounds);
    }

    fn distance_for(&self, bounds: Bounds) -> f32 {
        let mut distance = bounds.size() * NEAREST_FRAMING;
        for corner in bounds.corners() {
            let seen = self.axes().transpose() * (corner - bounds.centre());
            let to_fit = (seen.truncate().abs() / self.spread()).max_element();
            // A figure does not fill the corners of its box, so their depth counts only by half.
            distance = distance.max(to_fit * FRAMING_MARGIN + seen.z * 0.5);
        }
        distance
    }

    /// Whether nothing is cut off the top, bottom or sides of `bounds`.
    pub fn holds(&self, bounds: Bounds) -> bool {
        let half = (bounds.max - bounds.min) / 2.0;
        Vec3::AXES.into_iter().all(|axis| {
            self.sees_within(bounds.centre() + axis * half, 1.0)
                && self.sees_within(bounds.centre() - axis * half, 1.0)
        })
    }

    /// Whether `bounds` are in view, and at a size that can be made out.
    pub fn shows(&self, bounds: Bounds) -> bool {
        self.sees_within(bounds.centre(), IN_VIEW)
            && LEGIBLE_DISTANCES.contains(&(self.distance / self.distance_for(bounds)))
    }

    /// Whether `point` is on screen, within `share` of the way from the centre to each edge.
    fn sees_within(&self, point: Vec3, share: f32) -> bool {
        Self::project(&self.view_projection(), point)
            .is_some_and(|seen| seen.abs().max_element() < share)
    }
}
