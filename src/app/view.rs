//! How what is on stage is looked at: the camera, the selected chain, and what is muted, hidden or compared.

use std::collections::HashSet;

use glam::Vec3;

use super::State;
use super::preview::{Overlay, Preview};
use crate::anim::{PoseOptions, Target, Track};
use crate::render::{Bounds, Camera, Companion, DrawList, Look, Shot};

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
    pub pinned: Option<Preview>,
    pub pinned_as_ghost: bool,
}

impl View {
    /// Chains and bones are numbers, and mean nothing on another figure.
    pub fn forget_figure(&mut self) {
        self.focus.take_if(|focus| matches!(focus, Focus::Bone(_)));
        self.muted.clear();
        self.toggled_groups.clear();
    }

    pub fn chain(&self, preview: &Preview) -> Option<usize> {
        match self.focus.as_ref()? {
            Focus::Track(name) => preview.bound().chain_of(
                preview
                    .bound()
                    .clip
                    .tracks
                    .iter()
                    .find(|track| track.name == *name)?,
            ),
            Focus::Bone(bone) => preview.bound().figure.chain_of(*bone),
        }
    }

    /// The selected bone, or the last of the selected chain.
    pub fn bone(&self, preview: &Preview) -> Option<usize> {
        if let Some(Focus::Bone(bone)) = self.focus {
            Some(bone)
        } else {
            preview
                .bound()
                .figure
                .chains
                .get(self.chain(preview)?)?
                .bones
                .last()
                .copied()
        }
    }

    /// The track to plot: the selected one, or with no selection the first that moves.
    pub fn track<'a>(&self, preview: &'a Preview) -> Option<&'a Track> {
        let (bound, mut tracks) = (preview.bound(), preview.bound().clip.tracks.iter());
        let moves = |track: &&Track| {
            track.target != Target::Root
                && bound
                    .clip
                    .curves_of(track)
                    .iter()
                    .any(|curve| !curve.is_constant())
        };
        let usual = || {
            bound
                .clip
                .tracks
                .iter()
                .find(moves)
                .or(bound.clip.tracks.first())
        };
        match &self.focus {
            Some(Focus::Track(name)) => tracks.find(|track| track.name == *name).or_else(usual),
            Some(Focus::Bone(bone)) => tracks.find(|track| {
                bound.chain_of(track).is_some()
                    && bound.chain_of(track) == bound.figure.chain_of(*bone)
            }),
            None => usual(),
        }
    }

    pub fn focus_neighbour(&mut self, preview: &Preview, forward: bool) {
        let tracks = &preview.bound().clip.tracks;
        let current = self
            .track(preview)
            .and_then(|current| tracks.iter().position(|track| std::ptr::eq(track, current)));
        let next = current.map_or(0, |place| {
            if forward {
                place + 1
            } else {
                place.saturating_sub(1)
            }
        });
        self.focus = tracks
            .get(next)
            .map(|track| Focus::Track(track.name.clone()))
            .or(self.focus.take());
    }

    fn chain_weights(&self, preview: &Preview) -> Vec<f32> {
        let figure = &preview.bound().figure;
        let masked = self.mask.as_ref().and_then(|mask| figure.mask(mask));
        let mut weights = masked.unwrap_or_else(|| {
            vec![
                1.0;
                if self.muted.is_empty() {
                    0
                } else {
                    figure.chains.len()
                }
            ]
        });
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
        let (preview, view) = (self.preview.as_ref()?, &self.view);
        let options = PoseOptions {
            root: self.settings.root,
            laps,
            mirror: view.mirror,
            points: self.settings.look.points,
            chain_weights: view.chain_weights(preview),
        };
        Some(use_shot(&Shot {
            chain: view.chain(preview),
            bone: view.bone(preview),
            toggled_groups: Some(&view.toggled_groups),
            companion: view.pinned.as_ref().map(|pinned| Companion {
                actor: &pinned.actor,
                is_ghost: view.pinned_as_ghost,
            }),
            ..Shot::new(
                &preview.actor,
                time,
                &options,
                Look {
                    z_up: view.z_up,
                    ..self.settings.look
                },
                self.palette(),
            )
        }))
    }

    /// The stage at `time`, and the camera that would follow it there.
    pub fn draw_list_at(&self, time: f32, laps: u32) -> (DrawList, Camera) {
        let mut draw_list = self
            .with_shot(time, laps, |shot| shot.draw_list())
            .unwrap_or_else(|| DrawList::empty(self.palette()));
        for (name, place) in self
            .shown_editor()
            .into_iter()
            .flat_map(|editor| editor.compiled.schedule.locations_at(time.into()))
        {
            draw_list.add_location(place, name);
        }
        let camera = Camera {
            anchor: if self.settings.follow {
                draw_list.root
            } else {
                self.view.camera.anchor
            },
            ..self.view.camera
        };
        (draw_list, camera)
    }

    /// The stage for this frame. It also moves the camera.
    pub fn draw_list(&mut self) -> DrawList {
        let (time, laps) = (self.playback.time, self.playback.laps);
        let (draw_list, camera) = self.draw_list_at(time, laps);
        self.view.camera = camera;
        if self.view.framing != Framing::Keep && self.view.size[1] > 0.0 && self.preview.is_some() {
            let now = self
                .with_shot(time, laps, |shot| shot.interest(&draw_list))
                .unwrap_or(draw_list.bounds);
            let interest = self.with_room_to_move(now, &draw_list);
            let is_cut_off =
                self.view.framed == (camera.offset, camera.distance) && !camera.holds(interest);
            if self.view.framing == Framing::Now || is_cut_off || !camera.shows(now) {
                self.view.camera.frame(interest);
                self.view.framed = (self.view.camera.offset, self.view.camera.distance);
            }
            self.view.framing = Framing::Keep;
        }
        draw_list
    }

    /// The figure now, with room for how it moves, unless that would make it too small to see.
    fn with_room_to_move(&self, now: Bounds, draw_list: &DrawList) -> Bounds {
        let timing = self.playback.timing;
        let at = |time: f32| {
            self.with_shot(time, self.playback.laps, |shot| {
                let then = shot.draw_list();
                shot.interest(&then).shifted(if self.settings.follow {
                    draw_list.root - then.root
                } else {
                    Vec3::ZERO
                })
            })
        };

        let later = [0.25, 0.5, 0.75]
            .into_iter()
            .filter(|_| !timing.is_pose())
            .filter_map(|phase| at(phase * timing.duration));
        later.fold(now, |all, bounds| {
            Some(all.union(bounds))
                .filter(|union| union.size() < 2.0 * now.size())
                .unwrap_or(all)
        })
    }
}
