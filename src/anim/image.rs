//! Pictures in memory.

use glam::Vec2;

/// Pixels with alpha, in sRGB if they are colours. The rows run from the top, where v = 0.
#[derive(Debug, Clone, PartialEq)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<[u8; 4]>,
}

impl Image {
    pub fn longest_side(&self) -> u32 {
        self.width.max(self.height)
    }

    pub fn byte_count(&self) -> usize {
        size_of_val(self.pixels.as_slice())
    }

    /// The pixel that `uv` falls on, where the image repeats.
    pub fn at(&self, uv: Vec2) -> [u8; 4] {
        let within = uv.fract_gl() * Vec2::new(self.width as f32, self.height as f32);
        self.pixel(within.x as u32, within.y as u32)
    }

    /// A copy of half the width and height, with the mean of each four pixels.
    pub fn halved(&self) -> Self {
        let width = self.width.div_ceil(2);
        let height = self.height.div_ceil(2);
        let mut pixels = Vec::with_capacity(width as usize * height as usize);
        for y in 0..height {
            for x in 0..width {
                let mut sums = [0; 4];
                for [right, down] in [[0, 0], [1, 0], [0, 1], [1, 1]] {
                    let pixel = self.pixel(2 * x + right, 2 * y + down);
                    for (sum, part) in sums.iter_mut().zip(pixel) {
                        *sum += u16::from(part);
                    }
                }
                pixels.push(sums.map(|sum| (sum / 4) as u8));
            }
        }
        Self {
            width,
            height,
            pixels,
        }
    }

    /// A place past the edge gives the pixel at the edge.
    fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        let row = y.min(self.height - 1) as usize;
        self.pixels[row * self.width as usize + x.min(self.width - 1) as usize]
    }
}
