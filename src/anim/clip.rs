//! An animation as it was stored, not yet tied to any skeleton.

use glam::{Affine2, Quat, Vec3A};

use super::curve::{Curve, CurveKind};
use super::event::Event;
use super::material::Material;
use super::timing::Timing;
use super::track::{Blend, Target, Track, UvTarget};
use super::transform::Transform;

/// An animated attachment point: a held weapon, a partner, a ledge.
#[derive(Debug, Clone, PartialEq)]
pub struct MotionPoint {
    pub hash: u32,
    /// The position of its track in the clip.
    pub track: usize,
    /// The hash of the bone that it is local to. Without such a bone, it is in clip space.
    pub parent: Option<u32>,
}

/// A decoded animation: its curves, grouped into tracks, and its events.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Clip {
    pub timing: Timing,
    pub tracks: Vec<Track>,
    pub curves: Vec<Curve>,
    /// The kind of each segment, with or without data, if the clip needs a rig.
    pub rig_segments: Option<Vec<CurveKind>>,
    pub points: Vec<MotionPoint>,
    pub events: Vec<Event>,
    /// What could not be read. The rest still plays.
    pub damage: Vec<String>,
    /// Oddities of the file that lose nothing.
    pub notes: Vec<String>,
}

impl Clip {
    pub fn add_track(
        &mut self,
        name: String,
        target: Target,
        blend: Blend,
        curves: impl IntoIterator<Item = Curve>,
    ) {
        let first = self.curves.len();
        self.curves.extend(curves);
        self.tracks.push(Track {
            name,
            target,
            blend,
            curves: first..self.curves.len(),
        });
    }

    /// The curves of `track`, which must be one of this clip's.
    pub fn curves_of(&self, track: &Track) -> &[Curve] {
        &self.curves[track.curves.clone()]
    }

    /// The tracks of the root, the rig and the bones.
    pub fn body_tracks(&self) -> impl Iterator<Item = &Track> {
        self.tracks
            .iter()
            .filter(|track| !matches!(track.target, Target::Extra | Target::Uv(_)))
    }

    /// The keys of `track` at `time`, as stored.
    pub fn track_at(&self, track: &Track, time: f32) -> Transform {
        let time = self.timing.sample_time(time);
        let mut transform = Transform::IDENTITY;
        for curve in self.curves_of(track) {
            match curve.kind {
                CurveKind::Rotation => transform.rotation = Quat::from_vec4(curve.sample(time)),
                CurveKind::Position => transform.translation = Vec3A::from_vec4(curve.sample(time)),
                CurveKind::Scale => transform.scale = curve.sample(time).x,
                _ => {}
            }
        }
        transform
    }

    /// Where the root is in clip space. The root never scales.
    pub fn root_at(&self, time: f32) -> Transform {
        match self.tracks.first() {
            Some(track) if track.target == Target::Root => Transform {
                scale: 1.0,
                ..self.track_at(track, time)
            },
            _ => Transform::IDENTITY,
        }
    }

    /// The targets of the tracks that move texture coordinates.
    pub fn uv_targets(&self) -> impl Iterator<Item = &UvTarget> {
        self.tracks.iter().filter_map(|track| match &track.target {
            Target::Uv(target) => Some(target),
            _ => None,
        })
    }

    /// The name that materials know the clip by, if it moves texture coordinates.
    pub fn uv_binding(&self) -> Option<&str> {
        self.uv_targets().next().map(|target| &*target.binding)
    }

    /// The UV binding by which the clip moves `material`, if it does.
    pub fn binding_of(&self, material: &Material) -> Option<&str> {
        let mut bindings = self.uv_targets().map(|target| &*target.binding);
        bindings.find(|binding| material.is_bound_to(binding))
    }

    /// The matrices of the base texture and of the second pass, from the tracks of one `binding`.
    pub fn uv_at(&self, binding: &str, time: f32) -> [Affine2; 2] {
        let time = self.timing.sample_time(time);
        let mut matrices = [Affine2::IDENTITY; 2];
        for track in &self.tracks {
            if let Target::Uv(target) = &track.target
                && *target.binding == *binding
                && let [curve] = self.curves_of(track)
                && let Some(matrix) = matrices.get_mut(target.channel as usize)
            {
                *matrix *= curve.uv_matrix(time);
            }
        }
        matrices
    }

    pub fn key_count(&self) -> usize {
        self.curves.iter().map(|curve| curve.times.len()).sum()
    }
}
