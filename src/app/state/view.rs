//! How the preview is looked at: the camera, the selected chain, and what is muted or hidden.

use std::collections::HashSet;

use glam::Vec3;

use crate::anim::{BoneIndex, ChainIndex, Clip, Figure, PerChain, Target, Track};
use crate::app::preview::{Overlay, Preview};
use crate::render::Camera;
use crate::scene::Bounds;

/// What the user has selected of the figure.
#[derive(Debug, Clone, PartialEq)]
pub enum Focus {
    /// A track is held by name, so that it carries over from clip to clip.
    Track(String),
    Bone(BoneIndex),
}

/// Whether the camera is to be aimed at the figure on the next frame.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Framing {
    Keep,
    /// It is aimed only if the figure would be out of view.
    IfLost,
    #[default]
    Now,
}

/// Where framing left the camera. While it stays there, the user has not aimed it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
struct FramedAim {
    offset: Vec3,
    distance: f32,
}

/// The state of the viewport that is not kept in the settings.
#[derive(Default)]
pub struct View {
    pub camera: Camera,
    pub framing: Framing,
    framed: FramedAim,
    /// The size of the viewport, in points.
    pub size: [f32; 2],
    pub z_up: bool,
    pub mirror: bool,
    pub focus: Option<Focus>,
    pub muted: HashSet<ChainIndex>,
    /// The name of a rig mask. Only what it covers moves.
    pub mask: Option<String>,
    /// The mesh groups that are not shown as they start: the position of a mesh, and of the group
    /// in it.
    pub toggled_groups: HashSet<(usize, usize)>,
    pub overlay: Option<Overlay>,
}

impl FramedAim {
    fn of(camera: &Camera) -> Self {
        Self {
            offset: camera.offset,
            distance: camera.distance,
        }
    }
}

impl View {
    /// Takes note of the size of the viewport, in points.
    pub fn resize(&mut self, [width, height]: [f32; 2]) {
        self.size = [width, height];
        self.camera.aspect = width.max(1.0) / height.max(1.0);
    }

    /// Has the camera aimed again if the figure is out of view, unless it is to be aimed anyway.
    pub fn frame_if_lost(&mut self) {
        if self.framing == Framing::Keep {
            self.framing = Framing::IfLost;
        }
    }

    pub fn toggle_muted(&mut self, chain: ChainIndex) {
        if !self.muted.remove(&chain) {
            self.muted.insert(chain);
        }
    }

    pub fn toggle_mesh_group(&mut self, mesh: usize, group: usize) {
        if !self.toggled_groups.remove(&(mesh, group)) {
            self.toggled_groups.insert((mesh, group));
        }
    }

    /// Drops what refers to chains, bones and groups by number, which mean nothing on another
    /// figure.
    pub fn forget_figure(&mut self) {
        if let Some(Focus::Bone(_)) = self.focus {
            self.focus = None;
        }
        self.muted.clear();
        self.toggled_groups.clear();
    }

    /// The selected chain.
    pub fn chain(&self, preview: &Preview) -> Option<ChainIndex> {
        let bound = preview.bound();
        match self.focus.as_ref()? {
            Focus::Track(name) => bound.chain_of(track_named(&bound.clip, name)?),
            Focus::Bone(_) => Some(bound.figure.chain_of(self.focused_bone(preview)?)),
        }
    }

    /// The selected bone, or else the last of the selected chain.
    pub fn bone(&self, preview: &Preview) -> Option<BoneIndex> {
        if let Some(bone) = self.focused_bone(preview) {
            return Some(bone);
        }
        let chain = &preview.bound().figure.chains[self.chain(preview)?];
        chain.bones.last().copied()
    }

    /// A click is acted on after its frame, so it can name a bone of a figure that has just gone.
    fn focused_bone(&self, preview: &Preview) -> Option<BoneIndex> {
        match self.focus {
            Some(Focus::Bone(bone)) if bone.0 < preview.bound().figure.skeleton.len() => Some(bone),
            _ => None,
        }
    }

    /// The track to plot: the selected one, or with no selection the first that moves.
    pub fn track<'a>(&self, preview: &'a Preview) -> Option<&'a Track> {
        let bound = preview.bound();
        let clip = &bound.clip;
        match &self.focus {
            Some(Focus::Track(name)) => track_named(clip, name).or_else(|| usual_track(clip)),
            Some(Focus::Bone(_)) => {
                let chain = self.chain(preview)?;
                let mut tracks = clip.tracks.iter();
                tracks.find(|track| bound.chain_of(track) == Some(chain))
            }
            None => usual_track(clip),
        }
    }

    /// Selects the track that is `rows` below the plotted one, or above it if that is negative.
    pub fn focus_neighbour(&mut self, preview: &Preview, rows: isize) {
        let tracks = &preview.bound().clip.tracks;
        let current = self.track(preview);
        let is_current =
            |track: &Track| current.is_some_and(|current| std::ptr::eq(track, current));
        let next = match tracks.iter().position(is_current) {
            Some(position) => position.saturating_add_signed(rows),
            None => 0,
        };
        if let Some(track) = tracks.get(next) {
            self.focus = Some(Focus::Track(track.name.clone()));
        }
    }

    /// How much of its motion each chain keeps. It is empty if nothing is masked or muted.
    pub fn chain_weights(&self, figure: &Figure) -> PerChain<f32> {
        let mut weights = match self.mask.as_ref().and_then(|mask| figure.mask(mask)) {
            Some(weights) => weights,
            None if self.muted.is_empty() => return PerChain::new(),
            None => vec![1.0; figure.chains.len()].into(),
        };
        for (chain, weight) in weights.iter_mut_enumerated() {
            if self.muted.contains(&chain) {
                *weight = 0.0;
            }
        }
        weights
    }

    /// Aims the camera as `framing` asks. The figure is `now` there, and moves within `reach`.
    pub fn apply_framing(&mut self, now: Bounds, reach: Bounds) {
        let is_as_framed = self.framed == FramedAim::of(&self.camera);
        let is_cut_off = is_as_framed && !self.camera.holds(reach);
        if self.framing == Framing::Now || is_cut_off || !self.camera.shows(now) {
            self.camera.frame(reach);
            self.framed = FramedAim::of(&self.camera);
        }
        self.framing = Framing::Keep;
    }
}

fn track_named<'a>(clip: &'a Clip, name: &str) -> Option<&'a Track> {
    clip.tracks.iter().find(|track| track.name == name)
}

/// The first track that moves, other than the root's; or else the first of all.
fn usual_track(clip: &Clip) -> Option<&Track> {
    let moves = |track: &&Track| {
        let mut curves = clip.curves_of(track).iter();
        track.target != Target::Root && curves.any(|curve| !curve.is_constant())
    };
    clip.tracks.iter().find(moves).or(clip.tracks.first())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::demo_clip;

    #[test]
    fn a_muted_chain_has_no_weight_until_the_figure_changes() {
        let figure = &demo_clip("demo_wave").figure;
        let mut view = View::default();
        view.toggle_muted(ChainIndex(2));
        let weights = view.chain_weights(figure);
        assert_eq!(weights[ChainIndex(1)], 1.0);
        assert_eq!(weights[ChainIndex(2)], 0.0);
        view.forget_figure();
        assert!(view.chain_weights(figure).is_empty());
    }
}
