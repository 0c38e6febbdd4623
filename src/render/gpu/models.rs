//! Draws models: picks the passes and the material for each of their surfaces.

use glam::{Affine2, Vec4};
use three_d::{Context, CoreError, Cull, Geometry, RenderStates, Texture2D, WriteMask};

use super::geometry::{Model, SkinnedSurface};
use super::lights::Lights;
use super::material::{SurfaceMaterial, UploadedLayer};
use super::viewpoint::Viewpoint;
use super::{states, texture};
use crate::anim::{AlphaUse, Material, UvSet};
use crate::render::palette::{Palette, opaque, with_alpha};

/// A texture is there to be studied, so light and shade alter it less than a plain colour.
const TEXTURED_FLATNESS: f32 = 0.6;
/// A texture that is made to be lit keeps this much of its colour, so that no shade is black.
const LIT_FLATNESS: f32 = 0.22;
/// The lights are set for pale clay, and such a texture is mostly much darker.
const LIT_EXPOSURE: f32 = 1.5;
/// Most of what such a texture shows is cloth, fur or paint, which a gloss would make plastic.
const MATT: f32 = 0.6;
/// A material that is black or invisible is no use in a previewer, so no part of it is below this.
const FAINTEST_COLOUR: f32 = 0.3;

/// What models are drawn with.
pub struct ModelPass {
    pub lights: Lights,
    white: Texture2D,
}

impl ModelPass {
    pub fn new(context: &Context) -> Result<Self, CoreError> {
        let lights = Lights::new(context);
        let white = texture::white(context);
        SkinnedSurface::check_material(context, &SurfaceMaterial::new(&white), &lights.all())?;
        Ok(Self { lights, white })
    }

    /// Draws the solid surfaces of a model in their own materials.
    pub fn draw_solid(&self, model: &Model, palette: &Palette, viewpoint: &Viewpoint) {
        let lights = self.lights.all();
        for surface in model.pose() {
            if !surface.alpha().is_solid() {
                continue;
            }
            let base = self.base_material(model, &surface, palette);
            surface.render_with_material(&base, &viewpoint.viewer, &lights);
            if let Some(second) = second_material(model, surface.material()) {
                surface.render_with_material(&second, &viewpoint.viewer, &lights);
            }
        }
    }

    /// Draws the glass, decals and glows of a model. All that is solid must have been drawn.
    pub fn draw_overlays(&self, model: &Model, palette: &Palette, viewpoint: &Viewpoint) {
        let materials = &model.instance.posed.mesh.materials;
        if materials.iter().all(|material| material.alpha.is_solid()) {
            return;
        }
        let lights = self.lights.all();
        for surface in model.pose() {
            if !surface.alpha().is_solid() {
                let material = self.base_material(model, &surface, palette);
                surface.render_with_material(&material, &viewpoint.viewer, &lights);
            }
        }
    }

    /// Draws a model in one see-through `colour`.
    pub fn draw_ghost(
        &self,
        model: &Model,
        colour: Vec4,
        palette: &Palette,
        viewpoint: &Viewpoint,
    ) {
        let lights = self.lights.all();
        let mut surfaces = model.pose();
        surfaces.retain(|surface| surface.alpha().is_solid());
        // Its depth goes down first, so that only its nearest skin shows.
        for write_mask in [WriteMask::DEPTH, WriteMask::COLOR_AND_DEPTH] {
            for surface in &surfaces {
                let mut material = self.base_material(model, surface, palette);
                material.colour = colour;
                material.states.write_mask = write_mask;
                surface.render_with_material(&material, &viewpoint.viewer, &lights);
            }
        }
    }

    /// The first pass over `surface`.
    fn base_material<'a>(
        &'a self,
        model: &'a Model,
        surface: &SkinnedSurface,
        palette: &Palette,
    ) -> SurfaceMaterial<'a> {
        let position = surface.material();
        let source = &model.instance.posed.mesh.materials[position];
        let mut material = SurfaceMaterial {
            colour: stated_colour(source) * opaque(palette.body) * model.instance.clay_shade,
            ..SurfaceMaterial::new(&self.white)
        };
        if !model.is_textured(position) {
            return material;
        }

        let textures = &model.mesh.textures[position];
        [material.uv_matrix, _] = uv_matrices(model, position);
        material.alpha = surface.alpha();
        material.states = sided(states_of(material.alpha), source);
        if let Some(texture) = &textures.colour {
            material.texture = texture;
            material.colour = stated_colour(source);
            material.flatness = flatness_of(source);
        }
        if source.needs_lighting {
            material.roughness = MATT;
            material.exposure = LIT_EXPOSURE;
        }
        if let Some(normal_map) = &source.normal_map {
            material.normal_map = textures.normal_map.as_deref();
            material.normal_uv_set = normal_map.uv_set;
        }
        if let Some(source) = &source.layer
            && let Some(pattern) = &textures.layer
            && let Some(mask) = &textures.layer_mask
        {
            material.layer = Some(UploadedLayer {
                source,
                pattern,
                mask,
            });
        }
        material
    }
}

fn states_of(alpha: AlphaUse) -> RenderStates {
    match alpha {
        AlphaUse::Blended | AlphaUse::Ignored | AlphaUse::CutOut(_) => states::SOLID,
        AlphaUse::Overlay => states::OVER,
        AlphaUse::Glow => states::adding(),
    }
}

/// How little light and shade alter the texture of `material`.
fn flatness_of(material: &Material) -> f32 {
    if material.alpha == AlphaUse::Glow {
        1.0
    } else if material.needs_lighting {
        LIT_FLATNESS
    } else {
        TEXTURED_FLATNESS
    }
}

/// The second pass of the model's material at that `position`, if it has one and its image.
fn second_material<'a>(model: &'a Model, position: usize) -> Option<SurfaceMaterial<'a>> {
    if !model.is_textured(position) {
        return None;
    }
    let source = &model.instance.posed.mesh.materials[position];
    let pass = source.second.as_ref()?;
    let texture = model.mesh.textures[position].second.as_ref()?;
    let [_, uv_matrix] = uv_matrices(model, position);
    Some(SurfaceMaterial {
        uv_set: UvSet::Second,
        uv_matrix,
        flatness: TEXTURED_FLATNESS,
        states: sided(states::second_pass(pass.blend), source),
        ..SurfaceMaterial::new(texture)
    })
}

fn uv_matrices(model: &Model, material: usize) -> [Affine2; 2] {
    model.instance.uv_matrices[material].unwrap_or([Affine2::IDENTITY; 2])
}

fn stated_colour(material: &Material) -> Vec4 {
    let Some([red, green, blue, alpha]) = material.colour else {
        return Vec4::ONE;
    };
    with_alpha([red, green, blue], f32::from(alpha) / 255.0).max(Vec4::splat(FAINTEST_COLOUR))
}

/// Adds to `states` whether `material` can be seen from behind.
fn sided(states: RenderStates, material: &Material) -> RenderStates {
    let cull = if material.is_one_sided {
        Cull::Back
    } else {
        Cull::None
    };
    RenderStates { cull, ..states }
}
