//! Reduces the blend nodes of a state to a list of its clips, and of how each is used.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use crate::anim::graph::{ClipUse, FrameUse, Mix};
use crate::formats::fox::mog::{BlendNode, NodeKind, StoredState};

/// A stored speed outside this range is taken for no speed at all.
const SPEEDS: RangeInclusive<f32> = 0.01..=100.0;

/// A node, with what the nodes above it have decided.
#[derive(Clone, Copy)]
struct Visit {
    node: usize,
    frames: FrameUse,
    mix: Mix,
    speed: f32,
    anchor: Option<u32>,
}

impl Visit {
    fn from_top(node: usize) -> Self {
        Self {
            node,
            frames: FrameUse::All,
            mix: Mix::Body,
            speed: 1.0,
            anchor: None,
        }
    }

    /// Adds what `node` decides for itself and for all below it.
    fn through(mut self, node: &BlendNode) -> Self {
        if SPEEDS.contains(&(self.speed * node.speed)) {
            self.speed *= node.speed;
        }
        if let Some(point) = node.adjusted_point {
            self.anchor = Some(point as u32);
        }
        match node.kind {
            // Below a grid, it is the grid that picks the frame.
            NodeKind::SinglePose { frame, .. } if self.frames == FrameUse::All => {
                self.frames = FrameUse::Held(frame);
            }
            NodeKind::PoseGrid { columns, rows } => self.frames = FrameUse::Grid { columns, rows },
            NodeKind::Subtract => self.mix = Mix::Difference,
            NodeKind::Layers if self.mix == Mix::Body => self.mix = Mix::Overlay,
            _ => {}
        }
        self
    }
}

/// Lists the state's clips from the top node down, first children first. Those that are a motion of
/// the body come before the rest.
pub fn clip_uses(state: &StoredState) -> Vec<ClipUse> {
    let mut uses = Vec::new();
    let mut listed = HashSet::new();
    // Nodes are shared and may form a cycle, so each is entered once for each of a few contexts.
    let mut entered = HashSet::new();
    let mut waiting = vec![Visit::from_top(state.top_node)];
    while let Some(visit) = waiting.pop() {
        let Some(node) = state.nodes.get(visit.node) else {
            continue;
        };
        if !entered.insert((visit.node, visit.mix, visit.frames == FrameUse::All)) {
            continue;
        }
        let visit = visit.through(node);
        if let NodeKind::Clip { key } | NodeKind::SinglePose { key, .. } = node.kind
            && listed.insert((key, node.is_mirrored, visit.frames, visit.mix))
        {
            uses.push(ClipUse {
                key,
                is_mirrored: node.is_mirrored,
                speed: visit.speed,
                frames: visit.frames,
                mix: visit.mix,
                anchor: visit.anchor,
            });
        }
        for node in children_in_order(node).into_iter().rev() {
            waiting.push(Visit { node, ..visit });
        }
    }
    uses.sort_by_key(|clip| !clip.is_body_motion());
    uses
}

/// Returns the children of a node, starting with the one that shows it best.
fn children_in_order(node: &BlendNode) -> Vec<usize> {
    match (node.kind, node.children.as_slice()) {
        (NodeKind::LeftMiddleRight, &[left, middle, right]) => vec![middle, left, right],
        _ => node.children.clone(),
    }
}
