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
        sky: [246, 247, 250],
        horizon: [236, 238, 242],
        floor: [222, 225, 231],
        grid: [160, 166, 179],
        shadow: 0.22,
        body: [120, 125, 134],
        ink: [36, 40, 48],
        accent: [150, 70, 0],
        left: [0, 128, 148],
        right: [196, 64, 122],
        companion: [102, 76, 212],
        axes: [[196, 40, 38], [26, 120, 34], [32, 94, 204]],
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
