//! A contact sheet: a grid of tiles, each with a line of text below it.

use ab_glyph::{Font, FontRef, OutlinedGlyph, ScaleFont};

use crate::anim::Image;
use crate::export::outcome::Outcome;
use crate::formats::text::shortened;
use crate::render::Palette;

const MOST_PIXELS: u64 = 150_000_000;
/// A sheet has about this many columns for each row.
const COLUMNS_PER_ROW: f32 = 1.5;
const LABEL_HEIGHT: u32 = 20;
const LABEL_MARGIN: f32 = 4.0;
const FONT_SIZE: f32 = 13.0;
/// The text stands on a line this far below its tile.
const BASELINE: f32 = FONT_SIZE + 1.0;

/// A contact sheet being filled.
pub struct Sheet {
    pub image: Image,
    tile_width: u32,
    tile_height: u32,
    columns: u32,
    ink: [u8; 3],
}

impl Sheet {
    /// An empty sheet for `count` tiles. Fails if it would be too large.
    pub fn new(count: usize, tile_size: [u32; 2], palette: &Palette) -> Outcome<Self> {
        let [tile_width, tile_height] = tile_size;
        let columns = (count as f32 * COLUMNS_PER_ROW).sqrt().ceil() as u32;
        let columns = columns.clamp(1, count.max(1) as u32);
        let rows = (count as u64).div_ceil(columns.into()).max(1);
        let width = u64::from(columns * tile_width);
        let height = rows * u64::from(tile_height + LABEL_HEIGHT);
        if width * height > MOST_PIXELS {
            let message = format!(
                "a sheet of {count} clips would be {width} x {height} pixels. \
                 Use --filter, or a smaller --size"
            );
            return Err(message.into());
        }
        let [red, green, blue] = palette.sky;
        Ok(Self {
            image: Image {
                width: width as u32,
                height: height as u32,
                pixels: vec![[red, green, blue, 255]; (width * height) as usize],
            },
            tile_width,
            tile_height,
            columns,
            ink: palette.ink,
        })
    }

    /// Draws the tile numbered `index`, counting along the rows, and its label.
    pub fn place(&mut self, index: usize, tile: &Image, label: &str) -> Outcome<()> {
        let column = index as u32 % self.columns;
        let row = index as u32 / self.columns;
        let left = column * self.tile_width;
        let top = row * (self.tile_height + LABEL_HEIGHT);
        self.draw_tile(tile, left, top);
        self.draw_label(label, left, top + self.tile_height)
    }

    fn draw_tile(&mut self, tile: &Image, left: u32, top: u32) {
        for y in 0..tile.height {
            // The last column stays empty, as a rule between tiles.
            for x in 0..tile.width.saturating_sub(1) {
                if let Some(pixel) = self.pixel(left + x, top + y) {
                    *pixel = tile.pixels[(y * tile.width + x) as usize];
                }
            }
        }
    }

    fn draw_label(&mut self, label: &str, left: u32, top: u32) -> Outcome<()> {
        let font = FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR)?;
        let font = font.into_scaled(FONT_SIZE);
        // Every character of this font has the same width.
        let advance = font.h_advance(font.glyph_id('0'));
        let room = (self.tile_width as f32 - 2.0 * LABEL_MARGIN) / advance;
        for (column, character) in shortened(label, room as usize).chars().enumerate() {
            let x = left as f32 + LABEL_MARGIN + column as f32 * advance;
            let pen = ab_glyph::point(x.round(), top as f32 + BASELINE);
            let glyph = font
                .glyph_id(character)
                .with_scale_and_position(FONT_SIZE, pen);
            if let Some(outline) = font.outline_glyph(glyph) {
                self.draw_glyph(&outline);
            }
        }
        Ok(())
    }

    fn draw_glyph(&mut self, glyph: &OutlinedGlyph) {
        let corner = glyph.px_bounds().min;
        let ink = self.ink;
        glyph.draw(|x, y, coverage| {
            if let Some(pixel) = self.pixel(corner.x as u32 + x, corner.y as u32 + y) {
                for (component, ink) in pixel.iter_mut().zip(ink) {
                    *component = mix(*component, ink, coverage.min(1.0));
                }
            }
        });
    }

    /// The pixel at `x` and `y`, unless that is past the sheet's end, as part of a glyph can be.
    fn pixel(&mut self, x: u32, y: u32) -> Option<&mut [u8; 4]> {
        let index = y as usize * self.image.width as usize + x as usize;
        self.image.pixels.get_mut(index)
    }
}

fn mix(from: u8, to: u8, share: f32) -> u8 {
    let from = f32::from(from);
    (from + (f32::from(to) - from) * share) as u8
}
