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
use crate::anim::{AlphaUse, Layer, LayerBlend, UvSet};

const FRAGMENT_SHADER: &str = include_str!("../../../shaders/surface.frag");
/// three-d caches programs by id, and leaves the low numbers to its users.
const SURFACE: EffectMaterialId = EffectMaterialId(1);
/// The number of Blinn's model in three-d's lighting code.
const BLINN_LIGHTING: u32 = 2;
const GLOSSY: f32 = 0.24;
/// This share of its distance brings an overlay in front of the surface that it lies on.
const OVERLAY_LIFT: f32 = 0.001;

/// A layer, with its two images on the GPU.
#[derive(Clone, Copy)]
pub struct UploadedLayer<'a> {
    pub source: &'a Layer,
    pub pattern: &'a Texture2D,
    pub mask: &'a Texture2D,
}

/// How one pass over a surface is coloured.
#[derive(Clone, Copy)]
pub struct SurfaceMaterial<'a> {
    /// It is in sRGB, and multiplies the texture.
    pub colour: Vec4,
    pub texture: &'a Texture2D,
    pub uv_set: UvSet,
    pub normal_map: Option<&'a Texture2D>,
    pub normal_uv_set: UvSet,
    pub layer: Option<UploadedLayer<'a>>,
    /// It moves the texture and the normal map, with v running down.
    pub uv_matrix: Affine2,
    pub alpha: AlphaUse,
    pub roughness: f32,
    /// The factor on the light that the surface gives back.
    pub exposure: f32,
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
            uv_set: UvSet::First,
            normal_map: None,
            normal_uv_set: UvSet::First,
            layer: None,
            uv_matrix: Affine2::IDENTITY,
            alpha: AlphaUse::Blended,
            roughness: GLOSSY,
            exposure: 1.0,
            flatness: 0.0,
            states: states::SOLID,
        }
    }

    fn use_layer(&self, program: &Program) {
        let Some(UploadedLayer {
            source,
            pattern,
            mask,
        }) = self.layer
        else {
            program.use_uniform("hasLayer", 0);
            program.use_texture("layerPattern", self.texture);
            program.use_texture("layerMask", self.texture);
            return;
        };
        program.use_uniform("hasLayer", 1);
        program.use_texture("layerPattern", pattern);
        program.use_texture("layerMask", mask);
        program.use_uniform("patternUvSet", source.pattern.uv_set as i32);
        program.use_uniform("maskUvSet", source.mask.uv_set as i32);
        program.use_uniform("patternMatrix", flipped(source.uv_matrix));
        let multiplies = source.blend == LayerBlend::Multiply;
        program.use_uniform("layerMultiplies", i32::from(multiplies));
    }

    fn use_alpha(&self, program: &Program) {
        let cutoff = match self.alpha {
            AlphaUse::Ignored => 0.0,
            AlphaUse::CutOut(cutoff) => cutoff,
            AlphaUse::Blended | AlphaUse::Overlay | AlphaUse::Glow => -1.0,
        };
        program.use_uniform("alphaCutoff", cutoff);
        let lift = if self.alpha.is_solid() {
            0.0
        } else {
            OVERLAY_LIFT
        };
        program.use_uniform("lift", lift);
    }
}

/// Converts a matrix for coordinates whose v runs down into one for three-d's.
fn flipped(uv_matrix: Affine2) -> three_d::Mat3 {
    mat3((FLIP_V * uv_matrix * FLIP_V).into())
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
        program.use_uniform("uvMatrix", flipped(self.uv_matrix));
        program.use_uniform("colourUvSet", self.uv_set as i32);
        program.use_uniform("normalUvSet", self.normal_uv_set as i32);
        program.use_uniform("hasNormalMap", i32::from(self.normal_map.is_some()));
        // A sampler needs some texture, even if it is not read.
        program.use_texture("normalMap", self.normal_map.unwrap_or(self.texture));
        self.use_layer(program);
        self.use_alpha(program);
        program.use_uniform("surfaceRoughness", self.roughness);
        program.use_uniform("exposure", self.exposure);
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
