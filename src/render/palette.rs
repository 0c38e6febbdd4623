use crate::anim::Side;

/// sRGB.
pub type Colour = [u8; 3];

/// The colours that mean the same in the viewport, the plot and the timeline.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Palette {
    pub sky: Colour,
    pub horizon: Colour,
    pub floor: Colour,
    pub grid: Colour,
    pub shadow: f32,
    pub body: Colour,
    pub ink: Colour,
    pub accent: Colour,
    pub left: Colour,
    pub right: Colour,
    /// The clip that is pinned for comparison.
    pub companion: Colour,
    /// X, Y and Z.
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

    pub fn side(&self, side: Side) -> Option<Colour> {
        match side {
            Side::Left => Some(self.left),
            Side::Right => Some(self.right),
            Side::Centre => None,
        }
    }
}

pub fn with_alpha(colour: Colour, alpha: f32) -> glam::Vec4 {
    glam::Vec3::from(colour.map(|part| f32::from(part) / 255.0)).extend(alpha)
}
