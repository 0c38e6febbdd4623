//! The orbiting camera, and how it is aimed at a figure.

use std::f32::consts::FRAC_PI_2;
use std::ops::Range;

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4Swizzles};
use three_d::Viewport;

use crate::scene::Bounds;

/// The vertical field of view, in radians.
const FIELD_OF_VIEW: f32 = 0.56;
/// A flat view is from this many times as far, through a lens as many times as long. That leaves
/// too little perspective to notice, and enough for the ground to be more than a line.
const LONG_LENS: f32 = 10.0;
// The nearest and the farthest that is drawn, as multiples of the distance to the target.
const NEAR_PLANE: f32 = 0.02;
const FAR_PLANE: f32 = 400.0;
/// A projection needs a viewport. Where there is none, one this high gives the aspect finely
/// enough.
const NOMINAL_HEIGHT: u32 = 4096;

/// The radians that a drag across the height of the viewport turns the camera by.
const ORBIT_SPEED: f32 = 4.0;
/// Two directions are the same if the cosine between them is above this.
const SAME_DIRECTION: f32 = 0.9999;
const NEAREST: f32 = 1e-3;
const FARTHEST: f32 = 1e9;

const FRAMING_MARGIN: f32 = 1.22;
/// The margin for the ends of a long model, which come near to the camera.
const END_MARGIN: f32 = 1.08;
/// Of a box that is more than this many times as long as it is thick, such as that of a cable, only
/// the middle is framed. The whole would be too thin to see.
const MOST_SLENDER: f32 = 16.0;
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
    /// Whether it looks along an axis, with next to no perspective. Orbiting ends that.
    pub is_flat: bool,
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
            is_flat: false,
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
        self.axes().z_axis * self.distance * self.lens()
    }

    /// How many times as far as `distance` it stands, and how many times as much it magnifies.
    fn lens(&self) -> f32 {
        if self.is_flat { LONG_LENS } else { 1.0 }
    }

    /// Half the width and height of the view at the target, for each unit of `distance`.
    fn spread(&self) -> Vec2 {
        Vec2::new(self.aspect, 1.0) * (FIELD_OF_VIEW / 2.0).tan()
    }

    /// The matrix that takes a screen position, with z = 1, to the direction that it looks in.
    pub fn rays(&self) -> Mat3 {
        self.axes() * Mat3::from_diagonal(self.spread().extend(-self.lens()))
    }

    /// The same view for three-d, in a space whose origin is the target.
    ///
    /// In world space, a figure that has travelled far would leave too few digits to draw it with.
    pub(super) fn about_target(&self, viewport: Viewport) -> three_d::Camera {
        three_d::Camera::new_perspective(
            viewport,
            self.eye_from_target().to_array().into(),
            three_d::vec3(0.0, 0.0, 0.0),
            self.axes().y_axis.to_array().into(),
            three_d::radians(2.0 * (self.spread().y / self.lens()).atan()),
            self.distance * self.lens() * NEAR_PLANE,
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
        self.is_flat = false;
        self.yaw -= drag.x * ORBIT_SPEED;
        self.pitch = (self.pitch + drag.y * ORBIT_SPEED).clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    /// Looks flatly from `direction`, which is along an axis, or from the opposite one if it does so
    /// already.
    pub fn look_from(&mut self, mut direction: Vec3) {
        if self.is_flat && self.axes().z_axis.dot(direction) > SAME_DIRECTION {
            direction = -direction;
        }
        self.is_flat = true;
        self.pitch = direction.y.clamp(-1.0, 1.0).asin();
        self.yaw = if direction.y.abs() > SAME_DIRECTION {
            0.0
        } else {
            direction.x.atan2(direction.z)
        };
    }

    /// Looks from the front, a little to the side and above, as it does at the start.
    pub fn look_as_usual(&mut self) {
        let usual = Self::default();
        self.yaw = usual.yaw;
        self.pitch = usual.pitch;
        self.is_flat = false;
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
        let bounds = bounds.no_longer_than(MOST_SLENDER);
        let distance_to_see = |point: Vec3, margin: f32, depth_share: f32| {
            let seen = self.axes().transpose() * (point - bounds.centre());
            let to_fit = (seen.truncate().abs() / self.spread()).max_element();
            to_fit * margin + seen.z * depth_share / self.lens()
        };
        let mut distance = bounds.size() * NEAREST_FRAMING;
        // A figure does not fill the corners of its box, so their depth counts only by half.
        for corner in bounds.corners() {
            distance = distance.max(distance_to_see(corner, FRAMING_MARGIN, 0.5));
        }
        for end in bounds.face_centres() {
            distance = distance.max(distance_to_see(end, END_MARGIN, 1.0));
        }
        distance
    }

    /// Whether nothing is cut off the top, bottom or sides of what framing takes in of `bounds`.
    pub fn holds(&self, bounds: Bounds) -> bool {
        let mut ends = bounds.no_longer_than(MOST_SLENDER).face_centres();
        ends.all(|end| self.sees_within(end, 1.0))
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

#[cfg(test)]
mod tests {
    use super::*;

    fn on_screen(camera: &Camera, point: Vec3) -> Vec2 {
        Camera::project(&camera.view_projection(), point).unwrap()
    }

    /// A box about the origin, 0.2 wide and high.
    fn rod(length: f32) -> Bounds {
        let max = Vec3::new(0.1, 0.1, length / 2.0);
        Bounds { min: -max, max }
    }

    #[test]
    fn a_view_along_an_axis_is_flat_and_turns_round_when_asked_for_again() {
        for direction in [Vec3::X, Vec3::Y, Vec3::Z] {
            let mut camera = Camera::default();
            camera.look_from(direction);
            let beside = camera.target() + camera.axes().x_axis;
            let near = on_screen(&camera, beside + direction * 0.3);
            let far = on_screen(&camera, beside - direction * 0.3);
            assert!(near.x > 0.5 && near.distance(far) < 0.01, "{direction}");

            camera.look_from(direction);
            assert!(camera.axes().z_axis.abs_diff_eq(-direction, 1e-5));
            camera.orbit(Vec2::ZERO);
            assert!(!camera.is_flat);
        }
    }

    #[test]
    fn a_long_model_is_framed_whole_unless_it_would_be_too_thin_to_see() {
        let mut camera = Camera::default();
        camera.frame(rod(3.0));
        let near_end = on_screen(&camera, Vec3::Z * 1.5);
        assert!((0.8..1.0).contains(&near_end.x.abs()), "{near_end}");

        camera.frame(rod(100.0));
        assert!(on_screen(&camera, Vec3::Y * 0.1).y > 0.05);
        assert!(camera.holds(rod(100.0)) && camera.shows(rod(100.0)));
    }
}
