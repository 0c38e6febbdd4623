//! The three-d material that models are drawn with.
//!
//! three-d's `PhysicalMaterial` cannot cut out or tint a surface, and takes its side from the
//! winding, which game models do not keep to. This one uses the same lights and colour mapping.

use glam::{Affine2, Vec4};
use three_d::{
    ColorMapping, EffectMaterialId, Light, Material, MaterialType, Program, RenderStates,
    Texture2D, Viewer, lights_shader_source,
};

use super::convert::{mat3, vec4};
use super::states;
use super::texture::FLIP_V;

const FRAGMENT_SHADER: &str = include_str!("../../../shaders/surface.frag");
/// three-d caches programs by id, and leaves the low numbers to its users.
const SURFACE: EffectMaterialId = EffectMaterialId(1);
/// The number of Blinn's model in three-d's lighting code.
const BLINN_LIGHTING: u32 = 2;

/// How one pass over a surface is coloured.
#[derive(Clone, Copy)]
pub struct SurfaceMaterial<'a> {
    /// It is in sRGB, and multiplies the texture.
    pub colour: Vec4,
    pub texture: &'a Texture2D,
    pub normal_map: Option<&'a Texture2D>,
    /// It moves both textures, with v running down.
    pub uv_matrix: Affine2,
    /// Texels whose alpha is below this are cut out, and the rest are opaque.
    pub alpha_cutoff: Option<f32>,
    /// At 0 the surface is fully lit, and at 1 it shows its colour as it is.
    pub flatness: f32,
    pub states: RenderStates,
}

impl<'a> SurfaceMaterial<'a> {
    /// A solid, fully lit surface in the colours of `texture`.
    pub fn new(texture: &'a Texture2D) -> Self {
        Self {
            colour: Vec4::ONE,
            texture,
            normal_map: None,
            uv_matrix: Affine2::IDENTITY,
            alpha_cutoff: None,
            flatness: 0.0,
            states: states::SOLID,
        }
    }
}

impl Material for SurfaceMaterial<'_> {
    fn id(&self) -> EffectMaterialId {
        SURFACE
    }

    fn fragment_shader_source(&self, lights: &[&dyn Light]) -> String {
        lights_shader_source(lights) + ColorMapping::fragment_shader_source() + FRAGMENT_SHADER
    }

    fn use_uniforms(&self, program: &Program, viewer: &dyn Viewer, lights: &[&dyn Light]) {
        for (number, light) in lights.iter().enumerate() {
            light.use_uniforms(program, number as u32);
        }
        program.use_uniform("lightingModel", BLINN_LIGHTING);
        program.use_uniform("cameraPosition", viewer.position());
        viewer.color_mapping().use_uniforms(program);

        program.use_uniform("baseColour", vec4(self.colour));
        program.use_texture("colourTexture", self.texture);
        program.use_uniform("uvMatrix", mat3((FLIP_V * self.uv_matrix * FLIP_V).into()));
        program.use_uniform("hasNormalMap", i32::from(self.normal_map.is_some()));
        // A sampler needs some texture, even if it is not read.
        program.use_texture("normalMap", self.normal_map.unwrap_or(self.texture));
        program.use_uniform("alphaCutoff", self.alpha_cutoff.unwrap_or(0.0));
        program.use_uniform("flatness", self.flatness);
    }

    fn render_states(&self) -> RenderStates {
        self.states
    }

    fn material_type(&self) -> MaterialType {
        if self.states.write_mask.depth {
            MaterialType::Opaque
        } else {
            MaterialType::Transparent
        }
    }
}
