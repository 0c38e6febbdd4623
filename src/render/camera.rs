use glam::{Mat3, Mat4, Vec2, Vec3, Vec4Swizzles};

const FIELD_OF_VIEW: f32 = 0.56;
const STEEPEST_PITCH: f32 = 1.53;
const FRAMING_MARGIN: f32 = 1.22;
const SMALLEST_SIZE: f32 = 1e-3;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

/// Orbits a point. Screen positions run from -1 to 1, with y up.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Camera {
    /// What it follows. It looks at `offset` from here.
    pub anchor: Vec3,
    pub offset: Vec3,
    pub yaw: f32,
    pub pitch: f32,
    pub distance: f32,
    /// Width over height.
    pub aspect: f32,
}

impl Bounds {
    pub const HUMAN: Self = Self {
        min: Vec3::new(-0.4, 0.0, -0.4),
        max: Vec3::new(0.4, 1.8, 0.4),
    };

    /// None if no point is finite.
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points
            .into_iter()
            .filter(|point| point.is_finite())
            .map(|point| Self {
                min: point,
                max: point,
            })
            .reduce(Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    pub fn shifted(self, by: Vec3) -> Self {
        Self {
            min: self.min + by,
            max: self.max + by,
        }
    }

    pub fn centre(self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    pub fn size(self) -> f32 {
        (self.max - self.min).length().max(SMALLEST_SIZE)
    }

    fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|corner| {
            Vec3::select(
                glam::BVec3::new(corner & 1 == 0, corner & 2 == 0, corner & 4 == 0),
                self.min,
                self.max,
            )
        })
    }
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
    pub fn target(&self) -> Vec3 {
        self.anchor + self.offset
    }

    /// Its right, up and backward directions.
    pub fn axes(&self) -> Mat3 {
        Mat3::from_rotation_y(self.yaw) * Mat3::from_rotation_x(-self.pitch)
    }

    pub fn eye(&self) -> Vec3 {
        self.target() + self.axes().z_axis * self.distance
    }

    /// Half the width and height of the view, one unit ahead.
    fn spread(&self) -> Vec2 {
        Vec2::new(self.aspect, 1.0) * (FIELD_OF_VIEW / 2.0).tan()
    }

    /// Takes a screen position, with z = 1, to the direction that it looks in.
    pub fn rays(&self) -> Mat3 {
        self.axes() * Mat3::from_diagonal(self.spread().extend(-1.0))
    }

    pub fn view_projection(&self) -> Mat4 {
        let viewport =
            three_d::Viewport::new_at_origo(((self.aspect * 4096.0) as u32).max(1), 4096);
        // Relative to the target, or a far-travelled figure would lose the digits that aim the camera.
        let (eye, origin) = (
            (self.axes().z_axis * self.distance).to_array().into(),
            three_d::vec3(0.0, 0.0, 0.0),
        );
        let camera = three_d::Camera::new_perspective(
            viewport,
            eye,
            origin,
            three_d::vec3(0.0, 1.0, 0.0),
            three_d::radians(FIELD_OF_VIEW),
            self.distance * 0.02,
            self.distance * 400.0,
        );
        Mat4::from_cols_array_2d(&(camera.projection() * camera.view()).into())
            * Mat4::from_translation(-self.target())
    }

    /// None for a point behind the camera.
    pub fn project(view_projection: &Mat4, point: Vec3) -> Option<Vec2> {
        Some(*view_projection * point.extend(1.0))
            .filter(|clip| clip.w > 0.0)
            .map(|clip| clip.xy() / clip.w)
    }

    /// `drag` is in heights of the viewport, with y down; as it is for `pan`.
    pub fn orbit(&mut self, drag: Vec2) {
        self.yaw -= drag.x * 4.0;
        self.pitch = (self.pitch + drag.y * 4.0).clamp(-STEEPEST_PITCH, STEEPEST_PITCH);
    }

    pub fn pan(&mut self, drag: Vec2) {
        self.offset +=
            self.axes() * Vec3::new(-drag.x, drag.y, 0.0) * 2.0 * self.spread().y * self.distance;
    }

    pub fn zoom(&mut self, factor: f32) {
        self.distance = (self.distance / factor).clamp(SMALLEST_SIZE, 1e9);
    }

    /// Keeps the direction.
    pub fn frame(&mut self, bounds: Bounds) {
        self.offset = bounds.centre() - self.anchor;
        self.distance = self.distance_for(bounds);
    }

    fn distance_for(&self, bounds: Bounds) -> f32 {
        let needed = bounds.corners().map(|corner| {
            let seen = self.axes().transpose() * (corner - bounds.centre());
            (seen.truncate().abs() / self.spread()).max_element() * FRAMING_MARGIN + seen.z * 0.5
        });
        needed.into_iter().fold(bounds.size() * 0.7, f32::max)
    }

    /// Whether nothing is cut off the top, bottom or sides of `bounds`.
    pub fn holds(&self, bounds: Bounds) -> bool {
        let (view_projection, half) = (self.view_projection(), (bounds.max - bounds.min) / 2.0);
        let mut sides = Vec3::AXES
            .into_iter()
            .flat_map(|axis| [axis, -axis])
            .map(|way| bounds.centre() + way * half);
        sides.all(|side| {
            Self::project(&view_projection, side).is_some_and(|seen| seen.abs().max_element() < 1.0)
        })
    }

    /// Whether `bounds` are in view, and at a size that can be made out.
    pub fn shows(&self, bounds: Bounds) -> bool {
        let is_on_screen = Self::project(&self.view_projection(), bounds.centre())
            .is_some_and(|centre| centre.abs().max_element() < 0.9);
        is_on_screen && (0.15..6.0).contains(&(self.distance / self.distance_for(bounds)))
    }
}
