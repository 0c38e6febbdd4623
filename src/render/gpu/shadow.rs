//! The shadow that the actors cast on the ground.
//!
//! It is their silhouette as the sun sees it. Unlike one of three-d's depth maps, that can be
//! blurred cheaply, and needs no new texture for each frame.

use std::convert::Infallible;

use glam::{Mat4, Vec3};
use three_d::{
    ClearState, ColorMaterial, Context, CoreError, Geometry, Interpolation, Mipmap, Texture2D,
    Viewport, Wrapping,
};

use super::convert::vec3;
use super::geometry::{Model, SkinnedSurface};
use super::states;
use crate::scene::Bounds;

const SIZE: u32 = 512;
/// `ground.frag` reads up to level 3.
const MIP_LEVELS: u32 = 4;
/// The sun is high, so that the shadow stays by the feet.
const TOWARDS_SUN: Vec3 = Vec3::new(-0.3, 0.9, 0.32);
/// The width of the map, as a multiple of the size of the actors' bounds.
const COVERAGE: f32 = 1.24;
/// How far the map reaches towards the sun and away, as such a multiple.
const DEPTH: f32 = 2.5;

/// A texture whose alpha is 1 where the sun is hidden.
pub struct ShadowMap {
    pub texture: Texture2D,
    /// It takes the space that is drawn into the map, where x and y run from -1 to 1.
    pub to_map: Mat4,
    material: ColorMaterial,
}

impl ShadowMap {
    pub fn new(context: &Context) -> Result<Self, CoreError> {
        let material = ColorMaterial {
            render_states: states::REPLACE,
            ..ColorMaterial::default()
        };
        SkinnedSurface::check_material(context, &material, &[])?;
        let mipmap = Mipmap {
            max_levels: MIP_LEVELS,
            ..Mipmap::default()
        };
        let texture = Texture2D::new_empty::<[u8; 4]>(
            context,
            SIZE,
            SIZE,
            Interpolation::Linear,
            Interpolation::Linear,
            Some(mipmap),
            Wrapping::ClampToEdge,
            Wrapping::ClampToEdge,
        );
        Ok(Self {
            texture,
            to_map: Mat4::IDENTITY,
            material,
        })
    }

    /// Draws the silhouette of `models`, which lie within `bounds` in the space that is drawn.
    pub fn draw(&mut self, models: &[Model], bounds: Bounds) {
        let sun = sun_camera(bounds);
        self.to_map = Mat4::from_cols_array_2d(&(sun.projection() * sun.view()).into());
        let target = self.texture.as_color_target(None);
        target.clear(ClearState::color(0.0, 0.0, 0.0, 0.0));
        let Ok(_) = target.write::<Infallible>(|| {
            for model in models {
                for surface in model.pose() {
                    if surface.alpha().is_solid() {
                        surface.render_with_material(&self.material, &sun, &[]);
                    }
                }
            }
            Ok(())
        });
    }
}

/// A camera that looks at `bounds` from the sun, and stands as far from them as they are large.
fn sun_camera(bounds: Bounds) -> three_d::Camera {
    let distance = bounds.size();
    let mut camera = three_d::Camera::new_orthographic(
        Viewport::new_at_origo(SIZE, SIZE),
        vec3(bounds.centre() + TOWARDS_SUN.normalize() * distance),
        vec3(bounds.centre()),
        vec3(Vec3::X),
        // three-d multiplies this by the distance.
        COVERAGE,
        distance * (1.0 - DEPTH),
        distance * (1.0 + DEPTH),
    );
    camera.disable_tone_and_color_mapping();
    camera
}
