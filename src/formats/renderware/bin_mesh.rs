//! The Bin Mesh: a geometry's triangles grouped by material, as the engine draws them.

use binrw::binread;

use crate::formats::Result;
use crate::formats::reader::Reader;

/// The flag of a Bin Mesh whose indices are strips. Without it, they are lists.
const STRIPS: u32 = 1;

/// A triangle, whose corners run anticlockwise seen from the front.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Triangle {
    /// Indices into the geometry's vertices.
    pub corners: [u32; 3],
    /// An index into the geometry's materials.
    pub material: usize,
}

/// The body of the chunk.
#[binread]
struct BinMesh {
    flags: u32,
    // The padding is the sum of the index counts, which is sometimes wrong.
    #[br(temp, pad_after = 4)]
    bin_count: u32,
    #[br(count = bin_count)]
    bins: Vec<Bin>,
}

/// The triangles of one material.
#[binread]
struct Bin {
    #[br(temp)]
    index_count: u32,
    material: u32,
    #[br(count = index_count)]
    indices: Vec<u32>,
}

/// Reads the triangles. Their corners and materials are not yet checked.
pub fn read(mut reader: Reader) -> Result<Vec<Triangle>> {
    let mesh: BinMesh = reader.read()?;
    let mut triangles = Vec::new();
    for bin in mesh.bins {
        let material = bin.material as usize;
        if mesh.flags & STRIPS != 0 {
            add_strip(&mut triangles, &bin.indices, material);
        } else {
            let (list, _leftover) = bin.indices.as_chunks();
            for &corners in list {
                triangles.push(Triangle { corners, material });
            }
        }
    }
    Ok(triangles)
}

fn add_strip(triangles: &mut Vec<Triangle>, strip: &[u32], material: usize) {
    for (place, &[a, b, c]) in strip.array_windows().enumerate() {
        // A repeated index only joins two strips.
        if a == b || b == c || a == c {
            continue;
        }
        // Every other triangle of a strip is stored facing backwards.
        let corners = if place % 2 == 0 { [a, b, c] } else { [a, c, b] };
        triangles.push(Triangle { corners, material });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::bytes;

    fn corners(flags: u32, indices: &[u32]) -> Vec<[u32; 3]> {
        let header = [flags, 1, 0, indices.len() as u32, 0];
        let data = [bytes(&header), bytes(indices)].concat();
        let triangles = read(Reader::new(&data, 0, "bin mesh")).unwrap();
        triangles.iter().map(|triangle| triangle.corners).collect()
    }

    #[test]
    fn a_list_is_read_in_threes() {
        assert_eq!(corners(0, &[0, 1, 2, 3, 4, 5, 6]), [[0, 1, 2], [3, 4, 5]]);
    }

    #[test]
    fn a_strip_keeps_its_winding_across_a_join() {
        assert_eq!(
            corners(STRIPS, &[0, 1, 2, 2, 3, 4, 5]),
            [[0, 1, 2], [2, 4, 3], [3, 4, 5]]
        );
    }
}
