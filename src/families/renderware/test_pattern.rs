//! Stand-ins for missing textures. They have no symmetry, so that any flip, turn or scroll shows.

use glam::{Vec2, Vec3};

use crate::anim::Image;

const SIZE: u32 = 256;

fn paint(colour_at: impl Fn(Vec2) -> [u8; 4]) -> Image {
    let centre =
        |pixel: u32| (Vec2::new((pixel % SIZE) as f32, (pixel / SIZE) as f32) + 0.5) / SIZE as f32;
    Image {
        width: SIZE,
        height: SIZE,
        pixels: (0..SIZE * SIZE)
            .map(|pixel| colour_at(centre(pixel)))
            .collect(),
    }
}

/// A letter F on a chequer that reddens along u and greens along v.
pub fn base() -> Image {
    paint(|uv| {
        let cell = (uv * 8.0).floor();
        let is_letter = matches!(
            (cell.x as u32, cell.y as u32),
            (2, 1..=6) | (3..=5, 1) | (3..=4, 3)
        );
        let shade = if (cell.x + cell.y) % 2.0 == 0.0 {
            1.0
        } else {
            0.78
        };
        let colour = if is_letter {
            Vec3::splat(245.0)
        } else {
            Vec3::new(
                50.0 + 24.0 * cell.x,
                70.0 + 18.0 * cell.y,
                190.0 - 14.0 * cell.x,
            ) * shade
        };
        [colour.x as u8, colour.y as u8, colour.z as u8, 255]
    })
}

/// An amber arrow on nothing, for the second texture of a material.
pub fn overlay() -> Image {
    paint(|uv| {
        let from_axis = (uv.y - 0.78).abs();
        let is_arrow = ((0.45..0.75).contains(&uv.x) && from_axis < 0.04)
            || (uv.x >= 0.75 && from_axis < (0.95 - uv.x) * 0.6);
        if is_arrow {
            [255, 190, 40, 255]
        } else {
            [0; 4]
        }
    })
}
