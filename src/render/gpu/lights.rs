//! Studio lights that turn with the camera, so that a figure reads well from every side.

use glam::Vec3;
use three_d::{AmbientLight, Context, DirectionalLight, Light, Srgba};

use super::convert::vec3;
use crate::render::camera::Camera;

/// The ways towards the lights that turn, as the camera sees them: x is right, y up and z back.
const TOWARDS_KEY: Vec3 = Vec3::new(-0.5, 0.62, 0.6);
const TOWARDS_FILL: Vec3 = Vec3::new(0.1, 0.0, 1.0);

const WARM: Srgba = Srgba::new_opaque(255, 251, 246);
const COOL: Srgba = Srgba::new_opaque(205, 224, 255);

// three-d spreads a directional light over pi, so about 3.3 of it makes a white surface white.
const KEY_INTENSITY: f32 = 2.8;
const FILL_INTENSITY: f32 = 0.45;
const SKY_INTENSITY: f32 = 0.45;
const AMBIENT_INTENSITY: f32 = 0.09;

/// The lights of every picture.
pub struct Lights {
    /// It gives a figure its form.
    key: DirectionalLight,
    /// It keeps the side that the camera sees out of the dark.
    fill: DirectionalLight,
    /// It always shines straight down.
    sky: DirectionalLight,
    ambient: AmbientLight,
}

impl Lights {
    pub fn new(context: &Context) -> Self {
        let down = vec3(Vec3::NEG_Y);
        Self {
            key: DirectionalLight::new(context, KEY_INTENSITY, WARM, down),
            fill: DirectionalLight::new(context, FILL_INTENSITY, Srgba::WHITE, down),
            sky: DirectionalLight::new(context, SKY_INTENSITY, COOL, down),
            ambient: AmbientLight::new(context, AMBIENT_INTENSITY, Srgba::WHITE),
        }
    }

    pub fn turn_with(&mut self, camera: &Camera) {
        self.key.direction = vec3(camera.axes() * -TOWARDS_KEY);
        self.fill.direction = vec3(camera.axes() * -TOWARDS_FILL);
    }

    pub fn all(&self) -> [&dyn Light; 4] {
        [&self.key, &self.fill, &self.sky, &self.ambient]
    }
}
