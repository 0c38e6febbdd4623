//! The clump, which is a model: a tree of frames, and atomics that put geometry on them.

use binrw::BinRead;

use super::chunk::{Chunk, id};
use super::frames::FrameList;
pub use super::frames::{Frame, Node};
use super::geometry::Geometry;
use super::skin::AtomicSkin;
use crate::formats::{Damage, Result, limits};

/// The flag of an atomic that is drawn.
const DRAWN: u32 = 4;

/// One geometry on one frame. Both indices are in range.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Atomic {
    pub frame: usize,
    pub geometry: usize,
    pub drawn: bool,
}

/// A model.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Clump {
    pub frames: Vec<Frame>,
    /// Row i is driven by node i of an animation.
    pub nodes: Vec<Node>,
    pub geometries: Vec<Geometry>,
    pub atomics: Vec<Atomic>,
}

/// The fields of an atomic.
#[derive(BinRead)]
#[br(import(holds_geometry: bool))]
struct AtomicFields {
    frame: u32,
    /// Before version 3.0.4 an atomic holds its own geometry, and has no index into a list.
    #[br(if(!holds_geometry))]
    geometry: Option<u32>,
    flags: u32,
}

impl Clump {
    /// Reads a clump chunk and everything in it.
    pub(super) fn read(chunk: Chunk) -> Result<Self> {
        let frame_list = FrameList::read(chunk.require(id::FRAME_LIST, "model")?)?;
        let mut clump = Self {
            frames: frame_list.frames,
            nodes: frame_list.nodes,
            ..Self::default()
        };
        if let Some(list) = chunk.child(id::GEOMETRY_LIST) {
            for geometry in list.children(id::GEOMETRY) {
                clump.geometries.push(Geometry::read(geometry)?);
            }
        }

        // Many atomics can share one geometry, and each is drawn in full.
        let mut vertex_budget = limits::VERTICES.budget();
        let mut corner_budget = limits::INDICES.budget();
        for atomic in chunk.children(id::ATOMIC) {
            let geometry = clump.add_atomic(atomic)?;
            vertex_budget.spend(geometry.positions.len() + geometry.materials.len())?;
            corner_budget.spend(3 * geometry.triangles.len())?;
            limits::BONES.check(clump.atomics.len())?;
        }
        if clump.atomics.is_empty() && chunk.is_cut() {
            return Err(chunk.reader("model").truncated());
        }
        Ok(clump)
    }

    /// Adds an atomic with whatever it holds itself, and returns its geometry.
    fn add_atomic(&mut self, chunk: Chunk) -> Result<&Geometry> {
        let start = chunk.fields("atomic")?;
        let own_geometry = chunk.child(id::GEOMETRY);
        let mut reader = start;
        let fields: AtomicFields = reader.read_with((own_geometry.is_some(),))?;
        let atomic = Atomic {
            frame: fields.frame as usize,
            geometry: match fields.geometry {
                Some(index) => index as usize,
                None => self.geometries.len(),
            },
            drawn: fields.flags & DRAWN != 0,
        };
        if let Some(own_geometry) = own_geometry {
            self.geometries.push(Geometry::read(own_geometry)?);
        }

        let bad_index = |item, index, count| start.damaged(Damage::BadIndex { item, index, count });
        if atomic.frame >= self.frames.len() {
            return Err(bad_index("frame", atomic.frame, self.frames.len()));
        }
        let geometry_count = self.geometries.len();
        let Some(geometry) = self.geometries.get_mut(atomic.geometry) else {
            return Err(bad_index("geometry", atomic.geometry, geometry_count));
        };

        if geometry.skin.is_none()
            && !geometry.native
            && let Some(plugin) = chunk.plugin(id::SKIN)
        {
            let AtomicSkin { skin, nodes } = AtomicSkin::read(plugin.reader("skin"))?;
            geometry.skin = Some(skin);
            if self.nodes.is_empty() {
                self.nodes = nodes;
            }
        }
        self.atomics.push(atomic);
        Ok(geometry)
    }
}
