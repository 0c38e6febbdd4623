//! A model: a tree of frames, the skeleton's node table, and atomics that put geometry on frames.

use binrw::BinRead;

use super::chunk::{Chunk, id};
use super::geometry::{Geometry, Skin};
use crate::formats::reader::{Reader, terminated_text};
use crate::formats::{Result, limits};

#[derive(Debug, Clone, PartialEq)]
pub struct Frame {
    /// Right, up, at and position: the columns of its transform, relative to the parent.
    pub matrix: [f32; 12],
    /// Always an earlier frame.
    pub parent: Option<usize>,
    pub node_id: Option<i32>,
    pub name: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, BinRead)]
pub struct Node {
    pub id: i32,
    #[br(pad_before = 4)]
    pub flags: u32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Atomic {
    pub frame: usize,
    pub geometry: usize,
    pub drawn: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Clump {
    pub frames: Vec<Frame>,
    /// Row i is driven by node i of an animation.
    pub nodes: Vec<Node>,
    pub geometries: Vec<Geometry>,
    pub atomics: Vec<Atomic>,
}

impl Clump {
    pub(super) fn read(chunk: Chunk) -> Result<Self> {
        let mut clump = Self::default();
        clump.read_frames(chunk.require(id::FRAME_LIST, "model")?)?;
        for geometry in chunk
            .child(id::GEOMETRY_LIST)
            .into_iter()
            .flat_map(|list| list.children(id::GEOMETRY))
        {
            clump.geometries.push(Geometry::read(geometry)?);
        }
        let (mut vertices, mut corners) = (limits::VERTICES.budget(), limits::INDICES.budget());
        for atomic in chunk.children(id::ATOMIC) {
            let geometry = clump.read_atomic(atomic)?;
            vertices.spend(geometry.positions.len() + geometry.materials.len())?;
            corners.spend(3 * geometry.triangles.len())?;
            limits::BONES.check(clump.atomics.len())?;
        }
        if clump.atomics.is_empty() && chunk.is_cut() {
            return Err(chunk.reader("model").invalid("it is cut short"));
        }
        Ok(clump)
    }

    fn read_frames(&mut self, list: Chunk) -> Result<()> {
        let at = list.fields("frame list")?;
        let records: Vec<([f32; 12], i32)> = { at }.counted_list(56)?;
        limits::BONES.check(records.len())?;
        let mut extensions = list.children(id::EXTENSION);
        for (index, (matrix, parent)) in records.into_iter().enumerate() {
            at.require_sane(&matrix)?;
            let mut frame = Frame {
                matrix,
                parent: parent.try_into().ok(),
                node_id: None,
                name: None,
            };
            if frame.parent.is_some_and(|parent| parent >= index) {
                return Err(at.invalid(format_args!(
                    "frame {index} has frame {parent} as its parent"
                )));
            }
            let extension = extensions.next();
            let plugin = |id: u32, what: &'static str| Some(extension?.child(id)?.reader(what));
            if let Some(mut hierarchy) = plugin(id::HANIM, "node table") {
                let (_, node_id, count): (u32, i32, u32) = hierarchy.read()?;
                frame.node_id = Some(node_id);
                // Props can carry small tables beside the skeleton's.
                if limits::BONES.check(count)? > self.nodes.len() {
                    self.nodes = hierarchy.ahead(8, "node table").list(count, 12)?;
                }
            }
            let name = plugin(id::NODE_NAME, "name").and_then(|name| name.text(128).ok());
            frame.name = name
                .or_else(|| name_in_user_data(plugin(id::USER_DATA, "user data")?).ok()?)
                .filter(|name| !name.is_empty());
            self.frames.push(frame);
        }
        Ok(())
    }

    fn read_atomic(&mut self, chunk: Chunk) -> Result<&Geometry> {
        let mut fields = chunk.fields("atomic")?;
        let [frame, second, third]: [u32; 3] = fields.read()?;
        // Before version 3.0.4 an atomic holds its own geometry.
        let (index, flags) = match chunk.child(id::GEOMETRY) {
            Some(own) => {
                self.geometries.push(Geometry::read(own)?);
                (self.geometries.len() - 1, second)
            }
            None => (second as usize, third),
        };
        let Some(geometry) = self
            .geometries
            .get_mut(index)
            .filter(|_| (frame as usize) < self.frames.len())
        else {
            return Err(fields.invalid(format_args!(
                "it asks for frame {frame} and geometry {index}"
            )));
        };
        if let Some(skin) = chunk
            .plugin(id::SKIN)
            .filter(|_| geometry.skin.is_none() && !geometry.native)
        {
            let (skin, nodes) = Skin::read_from_atomic(skin.reader("skin"))?;
            geometry.skin = Some(skin);
            if self.nodes.is_empty() {
                self.nodes = nodes;
            }
        }
        self.atomics.push(Atomic {
            frame: frame as usize,
            geometry: index,
            drawn: flags & 4 != 0,
        });
        Ok(geometry)
    }
}

fn name_in_user_data(mut reader: Reader) -> Result<Option<String>> {
    let text = |reader: &mut Reader| {
        reader
            .read::<u32>()
            .and_then(|length| reader.take(length))
            .map(terminated_text)
    };
    for _ in 0..reader.read::<u32>()? {
        let label = text(&mut reader)?;
        let [element_type, count]: [u32; 2] = reader.read()?;
        for _ in 0..count {
            match element_type {
                3 if label == "name" => return text(&mut reader).map(Some),
                3 => drop(text(&mut reader)?),
                _ => drop(reader.take(4)?),
            }
        }
    }
    Ok(None)
}
