//! Stand-ins for missing textures. They have no symmetry, so that any flip, turn or scroll shows.

use glam::{UVec2, Vec2, Vec3};

use crate::anim::Image;

const SIZE: u32 = 256;
/// How many cells the chequer has along each side.
const CELLS: f32 = 8.0;
const DARK_CELL_SHADE: f32 = 0.78;
const LETTER_COLOUR: [u8; 4] = [245, 245, 245, 255];
const ARROW_COLOUR: [u8; 4] = [255, 190, 40, 255];
const CLEAR: [u8; 4] = [0; 4];

/// A letter F on a chequer that reddens along u and greens along v.
pub fn base() -> Image {
    paint(|uv| {
        let cell = (uv * CELLS).as_uvec2();
        if is_in_letter(cell) {
            LETTER_COLOUR
        } else {
            chequer_colour(cell)
        }
    })
}

/// An amber arrow on nothing, for the second texture of a material.
pub fn overlay() -> Image {
    paint(|uv| if is_in_arrow(uv) { ARROW_COLOUR } else { CLEAR })
}

fn paint(colour_at: impl Fn(Vec2) -> [u8; 4]) -> Image {
    let mut pixels = Vec::new();
    for row in 0..SIZE {
        for column in 0..SIZE {
            let centre = UVec2::new(column, row).as_vec2() + 0.5;
            pixels.push(colour_at(centre / SIZE as f32));
        }
    }
    Image {
        width: SIZE,
        height: SIZE,
        pixels,
    }
}

fn is_in_letter(cell: UVec2) -> bool {
    let is_stem = cell.x == 2 && (1..=6).contains(&cell.y);
    let is_top_bar = cell.y == 1 && (3..=5).contains(&cell.x);
    let is_middle_bar = cell.y == 3 && (3..=4).contains(&cell.x);
    is_stem || is_top_bar || is_middle_bar
}

fn chequer_colour(cell: UVec2) -> [u8; 4] {
    let Vec2 { x, y } = cell.as_vec2();
    let mut colour = Vec3::new(50.0 + 24.0 * x, 70.0 + 18.0 * y, 190.0 - 14.0 * x);
    if (cell.x + cell.y) % 2 == 1 {
        colour *= DARK_CELL_SHADE;
    }
    [colour.x as u8, colour.y as u8, colour.z as u8, u8::MAX]
}

/// The arrow points along u, near the bottom of the image.
fn is_in_arrow(uv: Vec2) -> bool {
    let from_axis = (uv.y - 0.78).abs();
    let is_shaft = (0.45..0.75).contains(&uv.x) && from_axis < 0.04;
    let is_head = uv.x >= 0.75 && from_axis < (0.95 - uv.x) * 0.6;
    is_shaft || is_head
}
