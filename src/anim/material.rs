//! What a surface looks like.

use std::sync::Arc;

use glam::Affine2;

use super::image::Image;

/// What a texture does outside the unit square.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}

/// One of the three pairs of texture coordinates that a vertex has.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum UvSet {
    #[default]
    First,
    Second,
    Third,
}

/// An image that a material asks for by name.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Texture {
    pub name: String,
    /// The first is along u, and the second along v.
    pub wrap: [Wrap; 2],
    /// The coordinates of a normal map or a layer. A base colour always has the first set, and a
    /// second pass the second.
    pub uv_set: UvSet,
    /// Models hold no pixels, so whoever has the files fills this in.
    pub image: Option<Arc<Image>>,
}

/// What a colour is multiplied by when a pass is drawn over another.
///
/// The source is the pass being drawn, and the destination is what is already there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BlendFactor {
    Zero,
    One,
    SourceColour,
    OneMinusSourceColour,
    SourceAlpha,
    OneMinusSourceAlpha,
    DestinationColour,
    OneMinusDestinationColour,
    DestinationAlpha,
    OneMinusDestinationAlpha,
}

/// The factors of the two colours that a blend adds together.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BlendFactors {
    pub source: BlendFactor,
    pub destination: BlendFactor,
}

/// A texture drawn over the first, with the second UV set and matrix.
#[derive(Debug, Clone, PartialEq)]
pub struct SecondPass {
    pub texture: Texture,
    pub blend: BlendFactors,
}

/// How a layer changes the base colour where its mask is full.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum LayerBlend {
    Multiply,
    Replace,
}

/// Paint or camouflage over the base colour.
#[derive(Debug, Clone, PartialEq)]
pub struct Layer {
    pub pattern: Texture,
    /// Its red says how much of the pattern shows.
    pub mask: Texture,
    /// It moves the coordinates of the pattern.
    pub uv_matrix: Affine2,
    pub blend: LayerBlend,
}

/// What the alpha of a material's base colour does.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum AlphaUse {
    /// The surface is solid, and covers what is behind it as far as it is opaque.
    #[default]
    Blended,
    /// The surface is opaque.
    Ignored,
    /// Texels whose alpha is below this are cut out, and the rest are opaque.
    CutOut(f32),
    /// The surface is blended over the solid ones, as glass and decals are.
    Overlay,
    /// The surface adds its colour to the solid ones, as the light of a lamp does.
    Glow,
}

impl AlphaUse {
    pub fn is_solid(self) -> bool {
        !matches!(self, Self::Overlay | Self::Glow)
    }
}

/// The colour and textures of a surface.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Material {
    /// It is empty if the model gives none.
    pub name: String,
    /// Without a colour, the viewer picks a neutral one.
    pub colour: Option<[u8; 4]>,
    /// The base colour.
    pub texture: Option<Texture>,
    /// Normals in tangent space, as in glTF: red is along the tangent, and green is up the image.
    pub normal_map: Option<Texture>,
    pub layer: Option<Layer>,
    pub alpha: AlphaUse,
    /// Whether its texture is made to be lit, and has no light and shade painted in.
    pub needs_lighting: bool,
    /// Whether its triangles are invisible from behind.
    pub is_one_sided: bool,
    pub second: Option<SecondPass>,
    /// The names by which the tracks of a clip can move its texture coordinates.
    pub uv_bindings: Vec<String>,
}

impl BlendFactors {
    /// The source covers the destination as far as it is opaque.
    pub const ALPHA: Self = Self {
        source: BlendFactor::SourceAlpha,
        destination: BlendFactor::OneMinusSourceAlpha,
    };
}

impl Material {
    /// The image of its base colour, if it has one and that was found.
    pub fn base_image(&self) -> Option<&Arc<Image>> {
        self.texture.as_ref()?.image.as_ref()
    }

    /// Whether it has that UV binding, in any letter case.
    pub fn is_bound_to(&self, binding: &str) -> bool {
        self.uv_bindings
            .iter()
            .any(|own| own.eq_ignore_ascii_case(binding))
    }
}
