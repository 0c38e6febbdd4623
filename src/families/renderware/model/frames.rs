//! The frames of a clump in world space, and which of them are bones.

use glam::{Affine3A, Mat4};

use crate::anim::BoneIndex;
use crate::formats::limits::is_sane;
use crate::formats::renderware::clump::{Clump, Frame};
use crate::formats::{FormatError, Result};

/// A clump's frames, matched to the rows of its node table.
pub struct Frames<'a> {
    frames: &'a [Frame],
    world: Vec<Mat4>,
    /// For each row of the node table, the position of its frame, if one has its id.
    frame_of_node: Vec<Option<usize>>,
}

impl<'a> Frames<'a> {
    pub fn new(clump: &'a Clump) -> Result<Self> {
        let mut frames = Self {
            frames: &clump.frames,
            world: Vec::with_capacity(clump.frames.len()),
            frame_of_node: Vec::with_capacity(clump.nodes.len()),
        };
        for (position, frame) in clump.frames.iter().enumerate() {
            let local = Mat4::from(Affine3A::from_cols_array(&frame.matrix));
            let world = frames.world_of(frame.parent) * local;
            if !world.to_cols_array().into_iter().all(is_sane) {
                return Err(FormatError::Unsupported(format!(
                    "frame {position} of the model is damaged: its scale is out of all range"
                )));
            }
            frames.world.push(world);
        }
        for node in &clump.nodes {
            let frame = frames.first_free_with_id(node.id);
            frames.frame_of_node.push(frame);
        }
        Ok(frames)
    }

    /// Ids can repeat, and then each node takes the next frame that has its id.
    fn first_free_with_id(&self, id: i32) -> Option<usize> {
        for (position, frame) in self.frames.iter().enumerate() {
            if frame.node_id == Some(id) && !self.frame_of_node.contains(&Some(position)) {
                return Some(position);
            }
        }
        None
    }

    /// The world matrix of the frame at that position. With no frame it is the world itself.
    pub fn world_of(&self, frame: Option<usize>) -> Mat4 {
        match frame.and_then(|frame| self.world.get(frame)) {
            Some(world) => *world,
            None => Mat4::IDENTITY,
        }
    }

    /// The frame of the node in that `row` of the table.
    pub fn of_node(&self, row: usize) -> Option<&Frame> {
        self.frames.get(self.position_of_node(row)?)
    }

    pub fn world_of_node(&self, row: usize) -> Mat4 {
        self.world_of(self.position_of_node(row))
    }

    fn position_of_node(&self, row: usize) -> Option<usize> {
        *self.frame_of_node.get(row)?
    }

    /// The bone that carries `frame`: its own, or else that of the nearest frame above it with one.
    pub fn carrier(&self, mut frame: usize) -> Option<BoneIndex> {
        loop {
            let mut nodes = self.frame_of_node.iter();
            if let Some(row) = nodes.position(|own| *own == Some(frame)) {
                return Some(BoneIndex(row));
            }
            // A parent is always an earlier frame, so this ends.
            frame = self.frames.get(frame)?.parent?;
        }
    }
}
