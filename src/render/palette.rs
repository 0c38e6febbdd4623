//! The colours of the two themes.

use glam::{Vec3, Vec4};

use crate::anim::Side;

/// Red, green and blue, in sRGB.
pub type Colour = [u8; 3];

/// The colours that mean the same in the viewport, the plot and the timeline.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Palette {
    pub sky: Colour,
    pub horizon: Colour,
    pub floor: Colour,
    pub grid: Colour,
    /// How much of the ground's brightness a shadow takes away.
    pub shadow: f32,
    /// The colour of a surface that has no texture.
    pub body: Colour,
    pub ink: Colour,
    pub accent: Colour,
    pub left: Colour,
    pub right: Colour,
    /// The colour of the clip that is pinned for comparison.
    pub companion: Colour,
    /// The colours of X, Y and Z.
    pub axes: [Colour; 3],
}

impl Palette {
    pub const DARK: Self = Self {
        sky: [20, 22, 27],
        horizon: [31, 34, 41],
        floor: [54, 59, 69],
        grid: [96, 104, 120],
        shadow: 0.5,
        body: [205, 208, 214],
        ink: [226, 229, 235],
        accent: [245, 172, 66],
        left: [74, 190, 205],
        right: [228, 122, 164],
        companion: [160, 140, 250],
        axes: [[238, 96, 92], [116, 202, 106], [92, 152, 248]],
    };

    pub const LIGHT: Self = Self {
        sky: [238, 240, 244],
        horizon: [224, 227, 233],
        floor: [206, 210, 218],
        grid: [146, 153, 167],
        shadow: 0.28,
        body: [214, 216, 221],
        ink: [36, 40, 48],
        accent: [204, 118, 8],
        left: [24, 152, 172],
        right: [208, 84, 138],
        companion: [116, 92, 224],
        axes: [[212, 56, 52], [48, 148, 52], [40, 104, 216]],
    };

    /// The colour of a left or a right limb.
    pub fn side(&self, side: Side) -> Option<Colour> {
        match side {
            Side::Left => Some(self.left),
            Side::Right => Some(self.right),
            Side::Centre => None,
        }
    }
}

/// `colour` with parts from 0 to 1, still in sRGB, and with `alpha` as its fourth.
pub fn with_alpha(colour: Colour, alpha: f32) -> Vec4 {
    (Vec3::from(colour.map(f32::from)) / 255.0).extend(alpha)
}

pub fn opaque(colour: Colour) -> Vec4 {
    with_alpha(colour, 1.0)
}
