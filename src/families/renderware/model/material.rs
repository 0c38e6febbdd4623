//! RenderWare materials.

use crate::anim::{BlendFactor, BlendFactors, Material, SecondPass, Texture, Wrap};
use crate::formats::renderware::material as stored;

pub fn material(stored: &stored::Material) -> Material {
    Material {
        colour: Some(stored.colour),
        texture: stored.texture.as_ref().map(texture),
        second: stored.dual.as_ref().map(second_pass),
        uv_bindings: stored.uv_animations.clone(),
        ..Material::default()
    }
}

fn texture(stored: &stored::Texture) -> Texture {
    Texture {
        name: stored.name.clone(),
        wrap: stored.addressing.map(wrap),
        ..Texture::default()
    }
}

fn wrap(addressing: u32) -> Wrap {
    match addressing {
        2 => Wrap::Mirror,
        3 | 4 => Wrap::Clamp,
        _ => Wrap::Repeat,
    }
}

fn second_pass(stored: &stored::DualPass) -> SecondPass {
    let [source, destination] = stored.blend.map(blend_factor);
    SecondPass {
        texture: stored.texture.as_ref().map(texture).unwrap_or_default(),
        blend: BlendFactors {
            source,
            destination,
        },
    }
}

/// The engine numbers its factors as Direct3D does. An unknown one is taken for the commonest.
fn blend_factor(number: u32) -> BlendFactor {
    match number {
        1 => BlendFactor::Zero,
        2 => BlendFactor::One,
        3 => BlendFactor::SourceColour,
        4 => BlendFactor::OneMinusSourceColour,
        6 => BlendFactor::OneMinusSourceAlpha,
        7 => BlendFactor::DestinationAlpha,
        8 => BlendFactor::OneMinusDestinationAlpha,
        9 => BlendFactor::DestinationColour,
        10 => BlendFactor::OneMinusDestinationColour,
        _ => BlendFactor::SourceAlpha,
    }
}
