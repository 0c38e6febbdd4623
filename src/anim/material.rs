//! What a surface looks like.

use std::sync::Arc;

/// What a texture does outside the unit square.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}

/// Pixels with alpha, in sRGB if they are colours. The rows run from the top, where v = 0.
#[derive(Debug, Clone, PartialEq)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<[u8; 4]>,
}

/// An image that a material asks for by name.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Texture {
    pub name: String,
    /// The first is along u, and the second along v.
    pub wrap: [Wrap; 2],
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

/// The colour and textures of a surface.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Material {
    /// Without a colour, the viewer picks a neutral one.
    pub colour: Option<[u8; 4]>,
    /// The base colour.
    pub texture: Option<Texture>,
    /// Normals in tangent space, as in glTF: red is along the tangent, and green is up the image.
    pub normal_map: Option<Texture>,
    /// If it is set, texels whose alpha is below it are cut out, and the rest are opaque. Otherwise
    /// the alpha blends.
    pub alpha_cutoff: Option<f32>,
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
    /// Whether it has that UV binding, in any letter case.
    pub fn is_bound_to(&self, binding: &str) -> bool {
        self.uv_bindings
            .iter()
            .any(|own| own.eq_ignore_ascii_case(binding))
    }
}
