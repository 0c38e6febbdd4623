use std::ops::Range;

use glam::{Affine2, Quat, Vec3A};

use super::{Curve, CurveKind, Side, Transform};

/// Frames a second for clips that have no frame rate.
const NOMINAL_RATE: f32 = 30.0;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Timing {
    pub duration: f32,
    pub frame_rate: Option<f32>,
    pub loops: bool,
}

impl Timing {
    pub fn of_frames(frames: u32, frame_rate: f32, loops: bool) -> Self {
        Self {
            duration: frames as f32 / frame_rate,
            frame_rate: Some(frame_rate),
            loops,
        }
    }

    pub fn rate(self) -> f32 {
        self.frame_rate.unwrap_or(NOMINAL_RATE)
    }

    /// The last whole frame.
    pub fn last_frame(self) -> u32 {
        (self.duration * self.rate() + 0.02) as u32
    }

    /// The frame count, for formats that store one.
    pub fn frames(self) -> Option<u32> {
        self.frame_rate.map(|_| self.last_frame())
    }

    pub fn time_of(self, frame: f32) -> f32 {
        frame / self.rate()
    }

    /// For the time of a key: a whole number, if the format stores frames.
    pub fn frame_at(self, time: f32) -> f32 {
        self.frame_rate
            .map_or(time * NOMINAL_RATE, |rate| (time * rate).round())
    }

    /// Whether the clip is a still: one frame long, or less.
    pub fn is_pose(self) -> bool {
        self.last_frame() <= 1
    }

    /// The time at which curves are sampled for `time`. A still is its frame 0 throughout, as its second key can be wild.
    pub fn sample_time(self, time: f32) -> f32 {
        if self.is_pose() { 0.0 } else { time }
    }
}

/// What a track moves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Target {
    Root,
    /// A unit of a rig, by the hash of its name. The rig says what its curves mean.
    RigUnit(u32),
    /// A bone, by the hash of its name. The curves add to its rest pose.
    Bone(u32),
    /// A bone, by its position in the skeleton. The curves replace its rest pose.
    Node(usize),
    /// A texture matrix: the position of the node, and the channel that it drives.
    Uv(usize, u32),
    /// A motion point or a material value: no part of the pose.
    Extra,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Track {
    pub name: String,
    pub target: Target,
    /// Into the clip's curves. A curve without data is left out.
    pub curves: Range<usize>,
}

/// An animated attachment point: a held weapon, a partner, a ledge.
#[derive(Debug, Clone, PartialEq)]
pub struct MotionPoint {
    pub hash: u32,
    pub track: usize,
    /// The bone that it is local to. If the skeleton has none of that name, it is in clip space.
    pub parent: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Span {
    Instant(f32),
    Range(f32, f32),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Event {
    pub name: String,
    pub hash: u32,
    pub category: String,
    /// A range that wraps round the loop is two ranges.
    pub spans: Vec<Span>,
    pub integers: Vec<u32>,
    pub floats: Vec<f32>,
    pub strings: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct UvAnimation {
    /// Materials ask for it by this name.
    pub name: String,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Clip {
    pub timing: Timing,
    pub tracks: Vec<Track>,
    pub curves: Vec<Curve>,
    /// The kind of each segment, with or without data, if the clip needs a rig.
    pub rig_segments: Option<Vec<CurveKind>>,
    pub uv: Option<UvAnimation>,
    pub points: Vec<MotionPoint>,
    pub events: Vec<Event>,
    /// What could not be read. The rest still plays.
    pub damage: Vec<String>,
    /// Oddities that cost nothing.
    pub notes: Vec<String>,
}

impl Event {
    /// The foot that comes down, if that is what the event marks.
    pub fn grounded_foot(&self) -> Option<Side> {
        match self.name.as_str() {
            "left_foot_ground" | "MTEV_FOOT_STOP_L" => Some(Side::Left),
            "right_foot_ground" | "MTEV_FOOT_STOP_R" => Some(Side::Right),
            _ => None,
        }
    }
}

impl Span {
    pub fn start(self) -> f32 {
        let (Self::Instant(start) | Self::Range(start, _)) = self;
        start
    }
}

impl Clip {
    pub fn add_track(
        &mut self,
        name: String,
        target: Target,
        curves: impl IntoIterator<Item = Curve>,
    ) {
        let first = self.curves.len();
        self.curves.extend(curves);
        self.tracks.push(Track {
            name,
            target,
            curves: first..self.curves.len(),
        });
    }

    pub fn curves_of(&self, track: &Track) -> &[Curve] {
        self.curves.get(track.curves.clone()).unwrap_or_default()
    }

    /// The tracks of the root, the rig and the bones.
    pub fn body_tracks(&self) -> impl Iterator<Item = &Track> {
        self.tracks
            .iter()
            .filter(|track| !matches!(track.target, Target::Extra | Target::Uv(..)))
    }

    pub fn track_at(&self, track: &Track, time: f32) -> Transform {
        let time = self.timing.sample_time(time);
        self.curves_of(track)
            .iter()
            .fold(Transform::IDENTITY, |transform, curve| match curve.kind {
                CurveKind::Rotation => Transform {
                    rotation: Quat::from_vec4(curve.sample(time)),
                    ..transform
                },
                CurveKind::Position => Transform {
                    translation: Vec3A::from_vec4(curve.sample(time)),
                    ..transform
                },
                _ => transform,
            })
    }

    /// Where the root is in clip space.
    pub fn root_at(&self, time: f32) -> Transform {
        self.tracks
            .first()
            .filter(|track| track.target == Target::Root)
            .map_or(Transform::IDENTITY, |root| self.track_at(root, time))
    }

    /// The matrices of the base texture and of the second one.
    pub fn uv_at(&self, time: f32) -> [Affine2; 2] {
        let time = self.timing.sample_time(time);
        let mut channels = [Affine2::IDENTITY; 2];
        for track in &self.tracks {
            if let (Target::Uv(_, channel), [curve]) = (track.target, self.curves_of(track))
                && let Some(matrix) = channels.get_mut(channel as usize)
            {
                *matrix *= curve.uv_matrix(time);
            }
        }
        channels
    }

    pub fn key_count(&self) -> usize {
        self.curves.iter().map(|curve| curve.times.len()).sum()
    }
}
