//! How each pass writes into the picture.

use three_d::{
    Blend, BlendEquationType, BlendMultiplierType, Cull, DepthTest, RenderStates, WriteMask,
};

use crate::anim::{BlendFactor, BlendFactors};

/// It replaces the colour, whatever is there.
pub const REPLACE: RenderStates = RenderStates {
    write_mask: WriteMask::COLOR,
    depth_test: DepthTest::Always,
    blend: Blend::Disabled,
    cull: Cull::None,
};

/// It blends over everything.
pub const ON_TOP: RenderStates = RenderStates {
    blend: Blend::STANDARD_TRANSPARENCY,
    ..REPLACE
};

/// It blends over what is behind it, and hides nothing that is drawn later.
pub const OVER: RenderStates = RenderStates {
    depth_test: DepthTest::LessOrEqual,
    ..ON_TOP
};

/// It blends over what is behind it, and hides whatever is drawn behind it later.
pub const SOLID: RenderStates = RenderStates {
    write_mask: WriteMask::COLOR_AND_DEPTH,
    ..OVER
};

/// It adds its colour, as far as it is opaque, and hides nothing that is drawn later.
pub fn adding() -> RenderStates {
    second_pass(BlendFactors {
        source: BlendFactor::SourceAlpha,
        destination: BlendFactor::One,
    })
}

/// The states of a second pass over a surface that has just been drawn.
pub fn second_pass(factors: BlendFactors) -> RenderStates {
    let blend = Blend::Enabled {
        source_rgb_multiplier: multiplier(factors.source),
        destination_rgb_multiplier: multiplier(factors.destination),
        source_alpha_multiplier: BlendMultiplierType::Zero,
        destination_alpha_multiplier: BlendMultiplierType::One,
        rgb_equation: BlendEquationType::Add,
        alpha_equation: BlendEquationType::Add,
    };
    RenderStates { blend, ..OVER }
}

/// What lies below a second pass counts as opaque, so its alpha is 1.
fn multiplier(factor: BlendFactor) -> BlendMultiplierType {
    match factor {
        BlendFactor::Zero | BlendFactor::OneMinusDestinationAlpha => BlendMultiplierType::Zero,
        BlendFactor::One | BlendFactor::DestinationAlpha => BlendMultiplierType::One,
        BlendFactor::SourceColour => BlendMultiplierType::SrcColor,
        BlendFactor::OneMinusSourceColour => BlendMultiplierType::OneMinusSrcColor,
        BlendFactor::SourceAlpha => BlendMultiplierType::SrcAlpha,
        BlendFactor::OneMinusSourceAlpha => BlendMultiplierType::OneMinusSrcAlpha,
        BlendFactor::DestinationColour => BlendMultiplierType::DstColor,
        BlendFactor::OneMinusDestinationColour => BlendMultiplierType::OneMinusDstColor,
    }
}
