//! Draws models: picks the passes and the material for each of their surfaces.

use glam::{Affine2, Vec4};
use three_d::{Context, CoreError, Cull, Geometry, RenderStates, Texture2D, WriteMask};

use super::geometry::{Model, SkinnedSurface};
use super::lights::Lights;
use super::material::SurfaceMaterial;
use super::mesh::UvSet;
use super::viewpoint::Viewpoint;
use super::{states, texture};
use crate::anim::Material;
use crate::render::palette::{Palette, opaque, with_alpha};

/// A texture is there to be studied, so light and shade alter it less than a plain colour.
const TEXTURED_FLATNESS: f32 = 0.6;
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

    /// Draws a model in its own materials.
    pub fn draw_solid(&self, model: &Model, palette: &Palette, viewpoint: &Viewpoint) {
        let lights = self.lights.all();
        for mut surface in model.pose() {
            let base = self.base_material(model, surface.material(), palette);
            surface.render_with_material(&base, &viewpoint.viewer, &lights);
            if let Some(second) = second_material(model, surface.material()) {
                surface.uv_set = UvSet::Second;
                surface.render_with_material(&second, &viewpoint.viewer, &lights);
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
        let surfaces = model.pose();
        // Its depth goes down first, so that only its nearest skin shows.
        for write_mask in [WriteMask::DEPTH, WriteMask::COLOR_AND_DEPTH] {
            for surface in &surfaces {
                let mut material = self.base_material(model, surface.material(), palette);
                material.colour = colour;
                material.states.write_mask = write_mask;
                surface.render_with_material(&material, &viewpoint.viewer, &lights);
            }
        }
    }

    /// The first pass of the model's material at that `position`.
    fn base_material<'a>(
        &'a self,
        model: &'a Model,
        position: usize,
        palette: &Palette,
    ) -> SurfaceMaterial<'a> {
        let source = &model.instance.posed.mesh.materials[position];
        let textures = &model.mesh.textures[position];
        let [uv_matrix, _] = uv_matrices(model, position);
        let mut material = SurfaceMaterial {
            colour: stated_colour(source),
            normal_map: textures.normal_map.as_deref(),
            uv_matrix,
            alpha_cutoff: source.alpha_cutoff,
            states: sided(states::SOLID, source),
            ..SurfaceMaterial::new(&self.white)
        };
        match &textures.colour {
            Some(texture) => {
                material.texture = texture;
                material.flatness = TEXTURED_FLATNESS;
            }
            None => material.colour *= opaque(palette.body),
        }
        if material.normal_map.is_some() {
            // A normal map shows only in light and shade.
            material.flatness = 0.0;
        }
        material
    }
}

/// The second pass of the model's material at that `position`, if it has one and its image.
fn second_material<'a>(model: &'a Model, position: usize) -> Option<SurfaceMaterial<'a>> {
    let source = &model.instance.posed.mesh.materials[position];
    let pass = source.second.as_ref()?;
    let texture = model.mesh.textures[position].second.as_ref()?;
    let [_, uv_matrix] = uv_matrices(model, position);
    Some(SurfaceMaterial {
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
