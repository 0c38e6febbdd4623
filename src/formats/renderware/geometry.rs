//! Vertices, triangles and skin weights.

use std::collections::HashSet;

use super::chunk::{Chunk, id};
use super::clump::Node;
use super::material::{self, Material};
use crate::formats::reader::Reader;
use crate::formats::{Result, limits};

const ONE_UV_SET: u32 = 0x04;
const COLOURS: u32 = 0x08;
const SEVERAL_UV_SETS: u32 = 0x80;
const NATIVE: u32 = 0x0100_0000;
const IDENTITY_MATRIX: [f32; 12] = [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0];

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Triangle {
    pub corners: [u32; 3],
    pub material: usize,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Geometry {
    /// The vertices are in a console's own layout, which is not read.
    pub native: bool,
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub colours: Vec<[u8; 4]>,
    pub uv_sets: Vec<Vec<[f32; 2]>>,
    pub triangles: Vec<Triangle>,
    pub materials: Vec<Material>,
    pub skin: Option<Skin>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Skin {
    /// Rows of the node table.
    pub bones: Vec<[u8; 4]>,
    pub weights: Vec<[f32; 4]>,
    pub inverse_binds: Vec<[f32; 12]>,
}

impl Geometry {
    pub(super) fn read(chunk: Chunk) -> Result<Self> {
        let mut reader = chunk.fields("geometry")?;
        let [flags, triangle_count, vertex_count, morph_count]: [u32; 4] = reader.read()?;
        let materials = material::read_list(chunk.require(id::MATERIAL_LIST, "geometry")?)?;
        let mut geometry = Self {
            native: flags & NATIVE != 0,
            materials,
            ..Self::default()
        };
        if geometry.native || morph_count == 0 {
            return Ok(geometry);
        }
        let count = limits::VERTICES.check(vertex_count)?;
        let count_if = |present: bool| if present { count } else { 0 };
        reader.take(if chunk.version < 0x34000 { 12 } else { 0 })?;
        geometry.colours = reader.list(count_if(flags & COLOURS != 0), 4)?;
        let uv_set_count = match (flags >> 16) & 0xFF {
            0 if flags & SEVERAL_UV_SETS != 0 => 2,
            0 => u32::from(flags & ONE_UV_SET != 0),
            stated => stated,
        };
        geometry.uv_sets = (0..uv_set_count)
            .map(|_| reader.list(count, 8))
            .collect::<Result<_>>()?;
        let table: Vec<[u16; 4]> = reader.list(triangle_count, 8)?;
        let (_, has_positions, has_normals): ([f32; 4], u32, u32) = reader.read()?;
        geometry.positions = reader.list(count_if(has_positions != 0), 12)?;
        geometry.normals = reader.list(count_if(has_normals != 0), 12)?;
        reader.require_sane(geometry.positions.as_flattened())?;

        // The engine draws the Bin Mesh, so exporters let the plain table go wrong.
        let in_range = |triangle: &Triangle| {
            triangle.material < geometry.materials.len()
                && triangle
                    .corners
                    .iter()
                    .all(|corner| (*corner as usize) < geometry.positions.len())
        };
        let binned = chunk
            .plugin(id::BIN_MESH)
            .and_then(|bins| read_bin_mesh(bins.reader("bin mesh")).ok());
        let triangles = binned
            .filter(|triangles| !triangles.is_empty() && triangles.iter().all(in_range))
            .unwrap_or_else(|| {
                let row = |[second, first, material, third]: [u16; 4]| Triangle {
                    corners: [first, second, third].map(u32::from),
                    material: material.into(),
                };
                table.into_iter().map(row).filter(in_range).collect()
            });
        geometry.triangles = triangles;
        geometry.skin = chunk
            .plugin(id::SKIN)
            .map(|skin| Skin::read(skin.reader("skin"), count))
            .transpose()?;
        Ok(geometry)
    }
}

fn read_bin_mesh(mut reader: Reader) -> Result<Vec<Triangle>> {
    let [strips, mesh_count, _]: [u32; 3] = reader.read()?;
    let mut triangles = Vec::new();
    for _ in 0..mesh_count {
        let [count, material]: [u32; 2] = reader.read()?;
        let indices: Vec<u32> = reader.list(count, 4)?;
        let corners = indices
            .array_windows()
            .enumerate()
            .filter_map(|(place, &[a, b, c])| match strips & 1 {
                0 => (place % 3 == 0).then_some([a, b, c]),
                _ => (a != b && b != c && a != c).then_some(if place % 2 == 0 {
                    [a, b, c]
                } else {
                    [a, c, b]
                }),
            });
        triangles.extend(corners.map(|corners| Triangle {
            corners,
            material: material as usize,
        }));
    }
    Ok(triangles)
}

impl Skin {
    fn read(mut reader: Reader, vertex_count: usize) -> Result<Self> {
        let [bone_count, used_count, _, _]: [u8; 4] = reader.read()?;
        reader.take(used_count)?;
        let mut skin = Self::read_weights(&mut reader, vertex_count)?;
        for _ in 0..bone_count {
            // The old layout, which lists no used bones, puts a marker before each matrix.
            reader.take(if used_count == 0 { 4 } else { 0 })?;
            skin.inverse_binds.push(read_matrix(&mut reader)?);
        }
        skin.settle_matrices(&reader)?;
        Ok(skin)
    }

    /// The oldest files keep the skin, with the node table, on the atomic.
    pub(super) fn read_from_atomic(mut reader: Reader) -> Result<(Self, Vec<Node>)> {
        let [bone_count, vertex_count]: [u32; 2] = reader.read()?;
        let mut skin = Self::read_weights(&mut reader, vertex_count as usize)?;
        let mut nodes = Vec::new();
        for _ in 0..limits::BONES.check(bone_count)? {
            nodes.push(reader.read()?);
            skin.inverse_binds.push(read_matrix(&mut reader)?);
        }
        skin.settle_matrices(&reader)?;
        Ok((skin, nodes))
    }

    /// Exporters leave junk in the matrix of a bone that moves no vertex, so only the other matrices must be sound.
    fn settle_matrices(&mut self, reader: &Reader) -> Result<()> {
        let mut weighted_bones = HashSet::new();
        for (bone, weight) in self
            .bones
            .as_flattened()
            .iter()
            .zip(self.weights.as_flattened())
        {
            if *weight > 0.0 {
                weighted_bones.insert(usize::from(*bone));
            }
        }
        for (bone, matrix) in self.inverse_binds.iter_mut().enumerate() {
            if weighted_bones.contains(&bone) {
                reader.require_sane(&*matrix)?;
            } else if !matrix.iter().all(|number| limits::is_sane(*number)) {
                *matrix = IDENTITY_MATRIX;
            }
        }
        Ok(())
    }

    fn read_weights(reader: &mut Reader, count: usize) -> Result<Self> {
        let skin = Self {
            bones: reader.list(count, 4)?,
            weights: reader.list(count, 16)?,
            inverse_binds: Vec::new(),
        };
        reader.require_sane(skin.weights.as_flattened())?;
        Ok(skin)
    }
}

/// The fourth number of each column is junk.
fn read_matrix(reader: &mut Reader) -> Result<[f32; 12]> {
    let [a, b, c, _, d, e, f, _, g, h, i, _, x, y, z, _]: [f32; 16] = reader.read()?;
    Ok([a, b, c, d, e, f, g, h, i, x, y, z])
}
