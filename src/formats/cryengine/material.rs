//! The material file (`.mtl`), as far as it sets the base colour.

use crate::formats::xml::Element;
use crate::formats::{Result, limits};

const TWO_SIDED: u32 = 0x2;
const NOT_DRAWN: u32 = 0x400;

/// A material for all the subsets of a mesh, or one for each.
#[derive(Debug, Clone, PartialEq)]
pub enum MaterialFile {
    Single(Material),
    Multiple(Vec<Material>),
}

/// What one subset looks like.
#[derive(Debug, Clone, PartialEq)]
pub struct Material {
    pub name: String,
    pub is_drawn: bool,
    pub is_two_sided: bool,
    /// The linear colour that multiplies the texture.
    pub diffuse: [f32; 3],
    pub opacity: f32,
    /// Texels whose alpha is below this are cut out.
    pub alpha_test: f32,
    /// The path of the base colour as it is written, which is empty if there is none.
    pub texture: String,
    /// How often the texture repeats along u and v.
    pub tiling: [f32; 2],
}

impl MaterialFile {
    pub fn read(data: &[u8]) -> Result<Self> {
        let root = Element::parse_with_root(data, "Material")?;
        let children = root.section("SubMaterials");
        if children.is_empty() {
            return Ok(Self::Single(material(&root)));
        }
        limits::MATERIALS.check(children.len())?;
        Ok(Self::Multiple(children.iter().map(material).collect()))
    }

    /// Returns the material of a subset that asks for `number`.
    pub fn get(&self, number: usize) -> Option<&Material> {
        match self {
            Self::Single(material) => Some(material),
            Self::Multiple(materials) => materials.get(number),
        }
    }
}

fn material(element: &Element) -> Material {
    let flags = element.unsigned("MtlFlags", 0);
    let has_no_shader = element.text_of("Shader").eq_ignore_ascii_case("nodraw");
    let mut material = Material {
        name: element.text_of("Name").into(),
        is_drawn: !has_no_shader && flags & NOT_DRAWN == 0,
        is_two_sided: flags & TWO_SIDED != 0,
        diffuse: element.numbers("Diffuse").unwrap_or([1.0; 3]),
        opacity: element.number("Opacity", 1.0).clamp(0.0, 1.0) as f32,
        alpha_test: element.number("AlphaTest", 0.0).clamp(0.0, 1.0) as f32,
        texture: String::new(),
        tiling: [1.0; 2],
    };
    let is_base = |texture: &&Element| texture.text_of("Map").eq_ignore_ascii_case("diffuse");
    if let Some(texture) = element.section("Textures").iter().find(is_base) {
        material.texture = texture.text_of("File").trim().into();
        if let Some(modifier) = texture.child("TexMod") {
            material.tiling = ["TileU", "TileV"].map(|name| modifier.number(name, 1.0) as f32);
        }
    }
    material
}
