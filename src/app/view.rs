//! How what is on stage is looked at: the camera, the selected chain, and what is muted, hidden or compared.

use std::collections::HashSet;

use glam::Vec3;

use super::State;
use super::show::{Overlay, Show};
use crate::anim::{PoseOptions, Target, Track};
use crate::render::{Bounds, Camera, Companion, Look, Shot, Stage};

#[derive(Debug, Clone, PartialEq)]
pub enum Focus {
    /// By name, so that it carries over from clip to clip.
    Track(String),
    Bone(usize),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Framing {
    Keep,
    /// Only if the figure would be out of view.
    IfLost,
    #[default]
    Now,
}

#[derive(Default)]
pub struct View {
    pub camera: Camera,
    pub framing: Framing,
    /// The camera's offset and distance when it was last framed. While they stand, the user has not aimed it.
    framed: (Vec3, f32),
    /// Of the viewport, in points.
    pub size: [f32; 2],
    pub z_up: bool,
    pub mirror: bool,
    pub focus: Option<Focus>,
    pub muted: HashSet<usize>,
    /// Only what this rig mask covers moves.
    pub mask: Option<String>,
    pub toggled_groups: HashSet<(usize, usize)>,
    pub overlay: Option<Overlay>,
    pub pinned: Option<Show>,
    pub pinned_as_ghost: bool,
}

impl View {
    /// Chains and bones are numbers, and mean nothing on another figure.
    pub fn forget_figure(&mut self) {
        self.focus.take_if(|focus| matches!(focus, Focus::Bone(_)));
        self.muted.clear();
        self.toggled_groups.clear();
    }

    pub fn chain(&self, show: &Show) -> Option<usize> {
        match self.focus.as_ref()? {
            Focus::Track(name) => {
                show.take().chain_of(show.take().clip.tracks.iter().find(|track| track.name == *name)?)
            }
            Focus::Bone(bone) => show.take().figure.chain_of(*bone),
        }
    }

    /// The selected bone, or the last of the selected chain.
    pub fn bone(&self, show: &Show) -> Option<usize> {
        if let Some(Focus::Bone(bone)) = self.focus {
            Some(bone)
        } else {
            show.take().figure.chains.get(self.chain(show)?)?.bones.last().copied()
        }
    }

    /// The track to plot: the selected one, or with no selection the first that moves.
    pub fn track<'a>(&self, show: &'a Show) -> Option<&'a Track> {
        let (take, mut tracks) = (show.take(), show.take().clip.tracks.iter());
        let moves = |track: &&Track| {
            track.target != Target::Root && take.clip.curves_of(track).iter().any(|curve| !curve.is_constant())
        };
        let usual = || take.clip.tracks.iter().find(moves).or(take.clip.tracks.first());
        match &self.focus {
            Some(Focus::Track(name)) => tracks.find(|track| track.name == *name).or_else(usual),
            Some(Focus::Bone(bone)) => tracks
                .find(|track| take.chain_of(track).is_some() && take.chain_of(track) == take.figure.chain_of(*bone)),
            None => usual(),
        }
    }

    pub fn focus_neighbour(&mut self, show: &Show, forward: bool) {
        let tracks = &show.take().clip.tracks;
        let current = self.track(show).and_then(|current| tracks.iter().position(|track| std::ptr::eq(track, current)));
        let next = current.map_or(0, |place| if forward { place + 1 } else { place.saturating_sub(1) });
        self.focus = tracks.get(next).map(|track| Focus::Track(track.name.clone())).or(self.focus.take());
    }

    fn chain_weights(&self, show: &Show) -> Vec<f32> {
        let figure = &show.take().figure;
        let masked = self.mask.as_ref().and_then(|mask| figure.mask(mask));
        let mut weights =
            masked.unwrap_or_else(|| vec![1.0; if self.muted.is_empty() { 0 } else { figure.chains.len() }]);
        weights
            .iter_mut()
            .enumerate()
            .filter(|(chain, _)| self.muted.contains(chain))
            .for_each(|(_, weight)| *weight = 0.0);
        weights
    }
}

impl State {
    /// Runs `use_shot` on what the viewport would show at `time`.
    fn with_shot<T>(&self, time: f32, laps: u32, use_shot: impl FnOnce(&Shot) -> T) -> Option<T> {
        let (show, view) = (self.show.as_ref()?, &self.view);
        let options = PoseOptions {
            root: self.settings.root,
            laps,
            mirror: view.mirror,
            points: self.settings.look.points,
            chain_weights: view.chain_weights(show),
        };
        Some(use_shot(&Shot {
            chain: view.chain(show),
            bone: view.bone(show),
            toggled_groups: Some(&view.toggled_groups),
            companion: view
                .pinned
                .as_ref()
                .map(|pinned| Companion { performer: &pinned.performer, is_ghost: view.pinned_as_ghost }),
            ..Shot::new(&show.performer, time, &options, Look { z_up: view.z_up, ..self.settings.look }, self.palette())
        }))
    }

    /// The stage at `time`, and the camera that would follow it there.
    pub fn stage_at(&self, time: f32, laps: u32) -> (Stage, Camera) {
        let mut stage = self.with_shot(time, laps, |shot| shot.stage()).unwrap_or_else(|| Stage::empty(self.palette()));
        for (name, place) in
            self.shown_editor().into_iter().flat_map(|editor| editor.compiled.schedule.locations_at(time.into()))
        {
            stage.add_location(place, name);
        }
        let camera = Camera {
            anchor: if self.settings.follow { stage.root } else { self.view.camera.anchor },
            ..self.view.camera
        };
        (stage, camera)
    }

    /// The stage for this frame. It also moves the camera.
    pub fn stage(&mut self) -> Stage {
        let (time, laps) = (self.playback.time, self.playback.laps);
        let (stage, camera) = self.stage_at(time, laps);
        self.view.camera = camera;
        if self.view.framing != Framing::Keep && self.view.size[1] > 0.0 && self.show.is_some() {
            let now = self.with_shot(time, laps, |shot| shot.interest(&stage)).unwrap_or(stage.bounds);
            let interest = self.with_room_to_move(now, &stage);
            let is_cut_off = self.view.framed == (camera.offset, camera.distance) && !camera.holds(interest);
            if self.view.framing == Framing::Now || is_cut_off || !camera.shows(now) {
                self.view.camera.frame(interest);
                self.view.framed = (self.view.camera.offset, self.view.camera.distance);
            }
            self.view.framing = Framing::Keep;
        }
        stage
    }

    /// The figure now, with room for how it moves, unless that would make it too small to see.
    fn with_room_to_move(&self, now: Bounds, stage: &Stage) -> Bounds {
        let timing = self.playback.timing;
        let at = |time: f32| {
            self.with_shot(time, self.playback.laps, |shot| {
                let then = shot.stage();
                shot.interest(&then).shifted(if self.settings.follow { stage.root - then.root } else { Vec3::ZERO })
            })
        };

        let later =
            [0.25, 0.5, 0.75].into_iter().filter(|_| !timing.is_pose()).filter_map(|phase| at(phase * timing.duration));
        later.fold(now, |all, bounds| {
            Some(all.union(bounds)).filter(|union| union.size() < 2.0 * now.size()).unwrap_or(all)
        })
    }
}
