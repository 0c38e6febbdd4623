//! The skin: which bones move each vertex, and by how much.

use std::collections::HashSet;

use binrw::{BinRead, binread};

use super::frames::Node;
use crate::formats::reader::Reader;
use crate::formats::{Result, limits};

const IDENTITY_MATRIX: [f32; 12] = [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0];

/// The weights and bind pose of a geometry. Bone i is row i of the model's node table.
#[derive(Debug, Clone, PartialEq)]
pub struct Skin {
    /// The four bones of each vertex, which are not yet checked against the node table.
    pub bones: Vec<[u8; 4]>,
    pub weights: Vec<[f32; 4]>,
    /// The matrix of each bone, by columns.
    pub inverse_binds: Vec<[f32; 12]>,
}

/// What the oldest files keep on an atomic in place of the geometry's skin and the node table.
pub struct AtomicSkin {
    pub skin: Skin,
    pub nodes: Vec<Node>,
}

/// The body of a geometry's skin chunk.
#[binread]
#[br(import(vertex_count: usize))]
struct GeometrySkinRecord {
    #[br(temp)]
    bone_count: u8,
    #[br(temp, pad_after = 2)]
    used_bone_count: u8,
    // The padding lists the bones that are used.
    #[br(pad_before = used_bone_count, count = vertex_count)]
    bones: Vec<[u8; 4]>,
    #[br(count = vertex_count)]
    weights: Vec<[f32; 4]>,
    // The old layout, which lists no used bones, puts a marker before each matrix.
    #[br(args { count: bone_count.into(), inner: (used_bone_count == 0,) })]
    matrices: Vec<Matrix>,
}

/// The body of an atomic's skin chunk.
#[binread]
struct AtomicSkinRecord {
    #[br(temp, try_map = |count: u32| limits::BONES.check(count))]
    bone_count: usize,
    #[br(temp)]
    vertex_count: u32,
    #[br(count = vertex_count)]
    bones: Vec<[u8; 4]>,
    #[br(count = vertex_count)]
    weights: Vec<[f32; 4]>,
    #[br(count = bone_count)]
    rows: Vec<AtomicSkinRow>,
}

/// One bone of an atomic's skin.
#[derive(BinRead)]
struct AtomicSkinRow {
    node: Node,
    #[br(args(false))]
    matrix: Matrix,
}

/// An inverse bind matrix as stored. The fourth number of each column is junk.
#[derive(BinRead)]
#[br(import(has_marker: bool))]
struct Matrix {
    #[br(pad_before = if has_marker { 4 } else { 0 })]
    columns: [[f32; 4]; 4],
}

impl Matrix {
    fn without_junk(&self) -> [f32; 12] {
        let columns = self.columns.map(|[x, y, z, _]| [x, y, z]);
        bytemuck::cast(columns)
    }
}

impl Skin {
    /// Reads the skin chunk of a geometry with `vertex_count` vertices.
    pub(super) fn read(start: Reader, vertex_count: usize) -> Result<Self> {
        let mut reader = start;
        let record: GeometrySkinRecord = reader.read_with((vertex_count,))?;
        let skin = Self {
            bones: record.bones,
            weights: record.weights,
            inverse_binds: record.matrices.iter().map(Matrix::without_junk).collect(),
        };
        skin.checked(start)
    }

    /// Checks the numbers, and blames `start` for a bad one.
    ///
    /// Exporters leave junk in the matrix of a bone that moves no vertex, so that one is replaced.
    fn checked(mut self, start: Reader) -> Result<Self> {
        let weights = self.weights.as_flattened();
        start.require_sane(weights)?;
        let mut weighted_bones = HashSet::new();
        for (&bone, &weight) in self.bones.as_flattened().iter().zip(weights) {
            if weight > 0.0 {
                weighted_bones.insert(usize::from(bone));
            }
        }
        for (bone, matrix) in self.inverse_binds.iter_mut().enumerate() {
            if let Err(error) = start.require_sane(matrix) {
                if weighted_bones.contains(&bone) {
                    return Err(error);
                }
                *matrix = IDENTITY_MATRIX;
            }
        }
        Ok(self)
    }
}

impl AtomicSkin {
    /// Reads the skin chunk of an atomic.
    pub fn read(start: Reader) -> Result<Self> {
        let record: AtomicSkinRecord = start.peek()?;
        let matrices = record.rows.iter().map(|row| row.matrix.without_junk());
        let skin = Skin {
            bones: record.bones,
            weights: record.weights,
            inverse_binds: matrices.collect(),
        };
        Ok(Self {
            skin: skin.checked(start)?,
            nodes: record.rows.iter().map(|row| row.node).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use glam::Mat4;

    use super::*;
    use crate::fixtures::bytes;

    #[test]
    fn all_three_layouts_give_the_same_skin() {
        let expected = Skin {
            bones: vec![[0; 4]],
            weights: vec![[1.0, 0.0, 0.0, 0.0]],
            inverse_binds: vec![IDENTITY_MATRIX],
        };
        let vertex = [bytes(&expected.bones), bytes(&expected.weights)].concat();
        let matrix = bytes(&[Mat4::IDENTITY]);

        let new_layout = [&[1, 1, 1, 0, 0], &vertex[..], &matrix].concat();
        let old_layout = [&[1, 0, 0, 0], &vertex[..], &[0xAD; 4], &matrix].concat();
        for data in [new_layout, old_layout] {
            let skin = Skin::read(Reader::new(&data, 0, "skin"), 1);
            assert_eq!(skin.unwrap(), expected);
        }

        let on_atomic = [bytes(&[1u32, 1]), vertex, bytes(&[7u32, 0, 3]), matrix].concat();
        let read = AtomicSkin::read(Reader::new(&on_atomic, 0, "skin")).unwrap();
        assert_eq!(read.skin, expected);
        assert_eq!(read.nodes, [Node { id: 7, flags: 3 }]);
    }
}
