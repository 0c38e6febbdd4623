//! What a Fox material and the flags of a mesh mean for how it is drawn.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3};

use crate::anim::{AlphaUse, Image, Layer, LayerBlend, Material, Texture, UvSet};
use crate::catalog::Names;
use crate::formats::fox::fmdl::{Blending, Name, StoredMaterial, StoredMesh};

/// A higher cut-off would thin out feathers and hair at the small levels.
const ALPHA_CUTOFF: f32 = 0.3;
/// Tangents count as following the second UV set if they fit it better by this much, out of 1.
const CLEARLY_BETTER_FIT: f32 = 0.1;

/// All that a material is made from, once it is known which of its textures can be had.
#[derive(Debug, Clone)]
pub struct MaterialSource {
    pub stored: Arc<StoredMaterial>,
    name: String,
    alpha: AlphaUse,
    is_two_sided: bool,
    normal_uv_set: UvSet,
    layer_blend: LayerBlend,
}

impl MaterialSource {
    /// Describes `stored` as `mesh` uses it.
    pub fn new(stored: Arc<StoredMaterial>, mesh: &StoredMesh, names: &Names) -> Self {
        let technique = text_of(&stored.technique, names).unwrap_or_default();
        let has_own_normal_uvs = technique.contains("NrmUV")
            || (technique.is_empty() && tangents_follow_second_set(mesh));
        let name = match text_of(&stored.name, names) {
            Some(name) => name.into(),
            None if stored.name == Name::default() => String::new(),
            None => names.word(stored.name.hash),
        };
        Self {
            name,
            alpha: match mesh.blending {
                Blending::Opaque => AlphaUse::Ignored,
                Blending::CutOut => AlphaUse::CutOut(ALPHA_CUTOFF),
                Blending::Blended => AlphaUse::Overlay,
                Blending::Added => AlphaUse::Glow,
            },
            is_two_sided: mesh.is_two_sided,
            normal_uv_set: if has_own_normal_uvs {
                UvSet::Second
            } else {
                UvSet::First
            },
            layer_blend: layer_blend(technique, &stored, mesh),
            stored,
        }
    }

    /// The material without textures. It shows both sides, as that hides nothing of the shape.
    pub fn plain(&self) -> Material {
        Material {
            name: self.name.clone(),
            alpha: self.alpha,
            ..Material::default()
        }
    }

    pub fn textured(&self, base: Arc<Image>) -> Material {
        Material {
            texture: Some(texture(base, UvSet::First)),
            is_one_sided: !self.is_two_sided,
            needs_lighting: true,
            ..self.plain()
        }
    }

    pub fn normal_map(&self, image: Arc<Image>) -> Texture {
        texture(image, self.normal_uv_set)
    }

    pub fn layer(&self, pattern: Arc<Image>, mask: Arc<Image>) -> Layer {
        let mask_uv_set = match self.layer_blend {
            LayerBlend::Multiply => UvSet::First,
            LayerBlend::Replace => UvSet::Third,
        };
        let repeat = Affine2::from_scale(self.stored.layer_repeat.into());
        Layer {
            pattern: texture(pattern, UvSet::Second),
            mask: texture(mask, mask_uv_set),
            uv_matrix: Affine2::from_translation(self.stored.layer_shift.into()) * repeat,
            blend: self.layer_blend,
        }
    }
}

fn text_of<'a>(name: &'a Name, names: &'a Names) -> Option<&'a str> {
    name.text.as_deref().or_else(|| names.known(name.hash))
}

fn texture(image: Arc<Image>, uv_set: UvSet) -> Texture {
    Texture {
        image: Some(image),
        uv_set,
        ..Texture::default()
    }
}

/// Where the shader's name does not tell, people and vehicles multiply, and scenery replaces.
fn layer_blend(technique: &str, stored: &StoredMaterial, mesh: &StoredMesh) -> LayerBlend {
    let is_skinned = mesh.vertices.iter().any(|vertex| vertex.weights != [0; 4]);
    if technique.contains("LayerBl") || technique.contains("LayerSRGBBl") {
        LayerBlend::Replace
    } else if technique.contains("LayerMul") || is_skinned || stored.has_dirt {
        LayerBlend::Multiply
    } else {
        LayerBlend::Replace
    }
}

/// Tangents are made for the coordinates of the normal map, so they show which set that uses.
fn tangents_follow_second_set(mesh: &StoredMesh) -> bool {
    let mut gain = 0.0;
    for triangle in &mesh.triangles {
        let corners = triangle.map(|corner| mesh.vertices.get(usize::from(corner)));
        let [Some(a), Some(b), Some(c)] = corners else {
            continue;
        };
        let [x, y, z, _] = a.tangent;
        let tangent = Vec3::new(x, y, z).normalize_or_zero();
        let positions = [a, b, c].map(|vertex| Vec3::from(vertex.position));
        let along_first = rising_u(positions, [a, b, c].map(|vertex| vertex.uvs[0].into()));
        let along_second = rising_u(positions, [a, b, c].map(|vertex| vertex.uvs[1].into()));
        gain += tangent.dot(along_second - along_first);
    }
    gain > CLEARLY_BETTER_FIT * mesh.triangles.len() as f32
}

/// The direction in a triangle in which u rises and v stays the same.
fn rising_u([a, b, c]: [Vec3; 3], [uv_a, uv_b, uv_c]: [Vec2; 3]) -> Vec3 {
    let to_b = uv_b - uv_a;
    let to_c = uv_c - uv_a;
    (((b - a) * to_c.y - (c - a) * to_b.y) / to_b.perp_dot(to_c)).normalize_or_zero()
}
