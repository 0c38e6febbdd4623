//! The backdrop, and the ground with its grid and shadow.

use glam::{Vec3Swizzles, Vec4Swizzles};
use three_d::{Context, CoreError};

use super::convert::{mat3, mat4, vec2, vec3};
use super::screen::ScreenShader;
use super::shadow::ShadowMap;
use super::viewpoint::Viewpoint;
use crate::render::draw_list::DrawList;
use crate::render::palette::{Palette, opaque};

const FRAGMENT_SHADER: &str = include_str!("../../../shaders/ground.frag");
/// A cell of the grid is the power of ten that is nearest this share of the size of the figure.
const CELL_SHARE: f32 = 0.7;
// The ground reaches at least this many times the camera's distance, and the figure's size.
const EXTENT_IN_DISTANCES: f32 = 3.0;
const EXTENT_IN_FIGURES: f32 = 4.0;

/// What the ground is drawn with.
pub struct GroundPass(ScreenShader);

impl GroundPass {
    pub fn new(context: &Context) -> Result<Self, CoreError> {
        Ok(Self(ScreenShader::new(context, FRAGMENT_SHADER)?))
    }

    /// Fills the whole picture, so it has to come first.
    pub fn draw(&self, list: &DrawList, shadow: &ShadowMap, viewpoint: &Viewpoint) {
        let program = &self.0.program;
        let camera = &viewpoint.camera;
        program.use_uniform("eye", vec3(camera.eye_from_target()));
        program.use_uniform("rays", mat3(camera.rays()));

        let cell = 10f32.powf((list.scale * CELL_SHARE).log10().round());
        let extent = (camera.distance * EXTENT_IN_DISTANCES).max(list.scale * EXTENT_IN_FIGURES);
        let world_origin = -viewpoint.origin;
        program.use_uniform("groundHeight", world_origin.y + list.floor);
        program.use_uniform("worldOrigin", vec2(world_origin.xz()));
        program.use_uniform("gridOrigin", vec2(world_origin.xz() % cell));
        program.use_uniform("cell", cell);
        program.use_uniform("extent", extent);

        program.use_uniform("shadowStrength", list.palette.shadow);
        program.use_uniform("toShadowMap", mat4(shadow.to_map));
        program.use_texture("shadowMap", &shadow.texture);
        self.use_colours(&list.palette);
        self.0.fill(viewpoint.viewport);
    }

    fn use_colours(&self, palette: &Palette) {
        let [x_axis, _, z_axis] = palette.axes;
        for (uniform, colour) in [
            ("skyColour", palette.sky),
            ("horizonColour", palette.horizon),
            ("floorColour", palette.floor),
            ("lineColour", palette.grid),
            ("xColour", x_axis),
            ("zColour", z_axis),
        ] {
            self.0
                .program
                .use_uniform(uniform, vec3(opaque(colour).xyz()));
        }
    }
}
