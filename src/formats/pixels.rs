//! The ways in which a texture stores its pixels.

const OPAQUE: u8 = u8::MAX;
/// The compressed formats store squares of this many pixels a side.
const BLOCK_SIDE: usize = 4;
const BLOCK_PIXELS: usize = BLOCK_SIDE * BLOCK_SIDE;

/// The formats that hold pictures. The others hold data for lighting.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum PixelFormat {
    Bgra,
    Rgba,
    Grey,
    Bc1,
    Bc2,
    Bc3,
    Bc4,
    Bc5,
    Bc7,
}

impl PixelFormat {
    /// Whether it has a whole channel for alpha.
    pub fn has_alpha(self) -> bool {
        matches!(
            self,
            Self::Bgra | Self::Rgba | Self::Bc2 | Self::Bc3 | Self::Bc7
        )
    }

    /// How many bytes a picture takes.
    pub(super) fn size_of(self, width: usize, height: usize) -> usize {
        match self {
            Self::Bgra | Self::Rgba | Self::Grey => width * height * self.unit_size(),
            _ => width.div_ceil(BLOCK_SIDE) * height.div_ceil(BLOCK_SIDE) * self.unit_size(),
        }
    }

    /// How many bytes a block takes, or a pixel if the format has no blocks.
    fn unit_size(self) -> usize {
        match self {
            Self::Grey => 1,
            Self::Bgra | Self::Rgba => 4,
            Self::Bc1 | Self::Bc4 => 8,
            Self::Bc2 | Self::Bc3 | Self::Bc5 | Self::Bc7 => 16,
        }
    }

    /// Decodes `data`, which has the length that `size_of` gives.
    pub(super) fn decode(self, data: &[u8], width: usize, height: usize) -> Vec<[u8; 4]> {
        let decode_block: fn(&[u8]) -> Block = match self {
            Self::Bgra => return data.as_chunks().0.iter().map(from_bgra).collect(),
            Self::Rgba => return data.as_chunks().0.to_vec(),
            Self::Grey => return data.iter().copied().map(grey).collect(),
            Self::Bc1 => |block| colour_block(bcdec_rs::bc1, block),
            Self::Bc2 => |block| colour_block(bcdec_rs::bc2, block),
            Self::Bc3 => |block| colour_block(bcdec_rs::bc3, block),
            Self::Bc7 => |block| colour_block(bcdec_rs::bc7, block),
            Self::Bc4 => one_channel_block,
            Self::Bc5 => two_channel_block,
        };
        let mut pixels = vec![[0; 4]; width * height];
        let block_rows = data.chunks_exact(self.size_of(width, BLOCK_SIDE));
        for (band, block_row) in pixels.chunks_mut(width * BLOCK_SIDE).zip(block_rows) {
            for (column, block) in block_row.chunks_exact(self.unit_size()).enumerate() {
                place(&decode_block(block), band, width, column * BLOCK_SIDE);
            }
        }
        pixels
    }
}

/// The pixels of one block, in rows.
type Block = [[u8; 4]; BLOCK_PIXELS];

/// Copies `block` into the rows of `band` from `left` on, as far as it lies within the picture.
fn place(block: &Block, band: &mut [[u8; 4]], width: usize, left: usize) {
    let count = BLOCK_SIDE.min(width - left);
    for (row, block_row) in band.chunks_mut(width).zip(block.chunks(BLOCK_SIDE)) {
        if let Some(target) = row.get_mut(left..left + count)
            && let Some(source) = block_row.get(..count)
        {
            target.copy_from_slice(source);
        }
    }
}

fn colour_block(decode: fn(&[u8], &mut [u8], usize), block: &[u8]) -> Block {
    let mut pixels = [[0; 4]; BLOCK_PIXELS];
    decode(block, pixels.as_flattened_mut(), 4 * BLOCK_SIDE);
    pixels
}

fn one_channel_block(block: &[u8]) -> Block {
    let mut values = [0; BLOCK_PIXELS];
    bcdec_rs::bc4(block, &mut values, BLOCK_SIDE, false);
    values.map(grey)
}

fn two_channel_block(block: &[u8]) -> Block {
    let mut pairs = [[0; 2]; BLOCK_PIXELS];
    bcdec_rs::bc5(block, pairs.as_flattened_mut(), 2 * BLOCK_SIDE, false);
    pairs.map(|[red, green]| [red, green, 0, OPAQUE])
}

fn grey(value: u8) -> [u8; 4] {
    [value, value, value, OPAQUE]
}

fn from_bgra(&[blue, green, red, alpha]: &[u8; 4]) -> [u8; 4] {
    [red, green, blue, alpha]
}
