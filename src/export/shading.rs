//! A material as the formats that hold meshes describe it.

use crate::anim::{AlphaUse, Material, Mesh};

const OPAQUE: u8 = 255;
const WHITE: [u8; 4] = [255; 4];
/// The colour of a material that has neither a colour nor a texture.
const NEUTRAL: [u8; 4] = [200, 200, 200, OPAQUE];

/// What a file says of a material, besides its textures.
pub struct Shading {
    /// It is never empty: Blender cannot animate a nameless material.
    pub name: String,
    pub colour: [u8; 4],
    pub opacity: Opacity,
}

/// How a surface covers what is behind it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Opacity {
    Opaque,
    /// Each texel is opaque or invisible, so the surface needs no sorting.
    CutOut,
    Blended,
}

impl Shading {
    /// Describes the material at `position` among those of `mesh`.
    pub fn of(mesh: &Mesh, position: usize) -> Self {
        let material = &mesh.materials[position];
        let colour = match material.colour {
            Some(colour) => colour,
            None if material.base_image().is_some() => WHITE,
            None => NEUTRAL,
        };
        Self {
            name: name(mesh, position),
            colour,
            opacity: opacity(material),
        }
    }
}

/// The material's own name, or else that of its texture, or else one made of its place in `mesh`.
fn name(mesh: &Mesh, position: usize) -> String {
    let material = &mesh.materials[position];
    if !material.name.is_empty() {
        return material.name.clone();
    }
    match &material.texture {
        Some(texture) if !texture.name.is_empty() => texture.name.clone(),
        _ => format!("{} material {}", mesh.name, position + 1),
    }
}

fn opacity(material: &Material) -> Opacity {
    if let Some([.., alpha]) = material.colour
        && alpha < OPAQUE
    {
        return Opacity::Blended;
    }
    let Some(image) = material.base_image() else {
        return Opacity::Opaque;
    };
    match material.alpha {
        AlphaUse::Ignored => Opacity::Opaque,
        AlphaUse::CutOut(_) => Opacity::CutOut,
        AlphaUse::Overlay | AlphaUse::Glow => Opacity::Blended,
        AlphaUse::Blended => opacity_of_pixels(&image.pixels),
    }
}

fn opacity_of_pixels(pixels: &[[u8; 4]]) -> Opacity {
    let mut opacity = Opacity::Opaque;
    for [.., alpha] in pixels {
        match *alpha {
            OPAQUE => {}
            0 => opacity = Opacity::CutOut,
            _ => return Opacity::Blended,
        }
    }
    opacity
}
