//! The geometry chunk: vertices and triangles, with their materials and skin.

use binrw::{BinRead, binread};

use super::bin_mesh;
pub use super::bin_mesh::Triangle;
use super::chunk::{Chunk, id};
use super::material::{self, Material};
pub use super::skin::Skin;
use crate::formats::{Result, limits};

// These are flags of a geometry.
const ONE_UV_SET: u32 = 0x04;
const COLOURS: u32 = 0x08;
const SEVERAL_UV_SETS: u32 = 0x80;
const NATIVE: u32 = 0x0100_0000;

/// Before this version, three lighting factors follow the header.
const FIRST_VERSION_WITHOUT_LIGHTING: u32 = 0x34000;

/// A mesh. A list of vertex attributes has an item for every vertex, or is empty.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Geometry {
    /// Whether the vertices are in a console's own layout, which is not read.
    pub native: bool,
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub colours: Vec<[u8; 4]>,
    pub uv_sets: Vec<Vec<[f32; 2]>>,
    /// Their corners and materials are all in range.
    pub triangles: Vec<Triangle>,
    pub materials: Vec<Material>,
    pub skin: Option<Skin>,
}

/// The start of a geometry's fields.
#[derive(Clone, Copy, BinRead)]
struct Header {
    flags: u32,
    triangle_count: u32,
    vertex_count: u32,
    morph_target_count: u32,
}

/// The rest of a geometry's fields, up to the end of its first morph target.
#[binread]
#[br(import(header: Header, version: u32))]
struct Lists {
    #[br(temp, if(version < FIRST_VERSION_WITHOUT_LIGHTING))]
    _lighting: [f32; 3],
    #[br(if(header.flags & COLOURS != 0), count = header.vertex_count)]
    colours: Vec<[u8; 4]>,
    #[br(args {
        count: header.uv_set_count(),
        inner: binrw::args! { count: header.vertex_count as usize },
    })]
    uv_sets: Vec<Vec<[f32; 2]>>,
    #[br(count = header.triangle_count)]
    triangles: Vec<TriangleRecord>,
    // The padding is a bounding sphere.
    #[br(temp, pad_before = 16)]
    has_positions: u32,
    #[br(temp)]
    has_normals: u32,
    #[br(if(has_positions != 0), count = header.vertex_count)]
    positions: Vec<[f32; 3]>,
    #[br(if(has_normals != 0), count = header.vertex_count)]
    normals: Vec<[f32; 3]>,
}

/// A row of the plain table of triangles. The order of its fields is no mistake.
#[derive(BinRead)]
struct TriangleRecord {
    second: u16,
    first: u16,
    material: u16,
    third: u16,
}

impl Header {
    fn uv_set_count(&self) -> usize {
        let stated = (self.flags >> 16) & 0xFF;
        if stated > 0 {
            stated as usize
        } else if self.flags & SEVERAL_UV_SETS != 0 {
            2
        } else if self.flags & ONE_UV_SET != 0 {
            1
        } else {
            0
        }
    }
}

impl Geometry {
    /// Reads a geometry chunk. Of a native geometry, it reads only the materials.
    pub(super) fn read(chunk: Chunk) -> Result<Self> {
        let start = chunk.fields("geometry")?;
        let mut reader = start;
        let header: Header = reader.read()?;
        let mut geometry = Self {
            native: header.flags & NATIVE != 0,
            materials: material::read_list(chunk.require(id::MATERIAL_LIST, "geometry")?)?,
            ..Self::default()
        };
        if geometry.native || header.morph_target_count == 0 {
            return Ok(geometry);
        }

        let vertex_count = limits::VERTICES.check(header.vertex_count)?;
        let lists: Lists = reader.read_with((header, chunk.version))?;
        start.require_sane(lists.positions.as_flattened())?;
        geometry.positions = lists.positions;
        geometry.normals = lists.normals;
        geometry.colours = lists.colours;
        geometry.uv_sets = lists.uv_sets;

        // The engine draws the Bin Mesh, so exporters let the plain table go wrong.
        geometry.triangles = match geometry.sound_bin_mesh(chunk) {
            Some(triangles) => triangles,
            None => geometry.sound_rows(&lists.triangles),
        };
        if let Some(skin) = chunk.plugin(id::SKIN) {
            geometry.skin = Some(Skin::read(skin.reader("skin"), vertex_count)?);
        }
        Ok(geometry)
    }

    /// The triangles of the Bin Mesh, if it has some and they are all in range.
    fn sound_bin_mesh(&self, chunk: Chunk) -> Option<Vec<Triangle>> {
        let plugin = chunk.plugin(id::BIN_MESH)?;
        let triangles = bin_mesh::read(plugin.reader("bin mesh")).ok()?;
        if triangles.is_empty() || !triangles.iter().all(|triangle| self.is_in_range(triangle)) {
            return None;
        }
        Some(triangles)
    }

    /// The triangles of the plain table that are in range.
    fn sound_rows(&self, rows: &[TriangleRecord]) -> Vec<Triangle> {
        rows.iter()
            .map(|row| Triangle {
                corners: [row.first, row.second, row.third].map(u32::from),
                material: row.material.into(),
            })
            .filter(|triangle| self.is_in_range(triangle))
            .collect()
    }

    fn is_in_range(&self, triangle: &Triangle) -> bool {
        let is_vertex = |corner: u32| (corner as usize) < self.positions.len();
        triangle.material < self.materials.len() && triangle.corners.into_iter().all(is_vertex)
    }
}
