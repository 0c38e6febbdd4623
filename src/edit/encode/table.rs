//! From the keys that were kept to streams, and from streams back to a clip that can be posed.

use crate::anim::{Blend, Clip, Curve, Target, Timing};
use crate::edit::sampled::FOX_RATE;
use crate::families::fox::clip::curve_kind;
use crate::formats::fox::keys::{self, Encoding, Keys, MGSV_BIAS};
use crate::formats::fox::streams::{STREAM_ALIGNMENT, Stream, Tracks, UnitStreams};
use crate::formats::fox::tracks::{LOOPS, STATIC, Segment, SegmentKind};

/// The keys that are kept of one curve.
#[derive(Debug, Clone)]
pub struct ReducedCurve {
    pub kind: SegmentKind,
    pub bits: u8,
    /// Their values are not yet quantised.
    pub keys: Keys,
    /// Whether its first key serves for all frames.
    pub is_constant: bool,
}

impl ReducedCurve {
    pub fn without_data(kind: SegmentKind) -> Self {
        Self {
            kind,
            bits: 0,
            keys: Keys::default(),
            is_constant: true,
        }
    }
}

/// Writes `curves` as a unit, with one key each if they are all constant.
pub fn write_unit(name: u32, curves: &[ReducedCurve], frames: u32, loops: bool) -> UnitStreams {
    let mut flags = if loops { LOOPS } else { 0 };
    if curves.iter().all(|curve| curve.is_constant) {
        flags |= STATIC;
    }
    let mut streams = Vec::with_capacity(curves.len());
    for curve in curves {
        let encoding = encoding(curve.kind, curve.bits, flags, frames);
        let mut bytes = keys::write::encode(&curve.keys, encoding);
        bytes.resize(bytes.len().next_multiple_of(STREAM_ALIGNMENT), 0);
        streams.push(Stream {
            kind: curve.kind,
            bits: curve.bits,
            bytes,
        });
    }
    UnitStreams {
        name,
        flags,
        streams,
    }
}

/// Decodes `tracks`, which were written here, as the body of a clip.
pub fn decode_body(tracks: &Tracks) -> Clip {
    let mut clip = Clip {
        timing: Timing::of_frames(tracks.frames, FOX_RATE, tracks.loops()),
        ..Clip::default()
    };
    if tracks.rig_driven {
        let kinds = tracks.streams().map(|stream| curve_kind(stream.kind));
        clip.rig_segments = Some(kinds.collect());
    }
    let mut segment = 0;
    for (position, unit) in tracks.units.iter().enumerate() {
        let target = if position == 0 && unit.is_root() {
            Target::Root
        } else if tracks.rig_driven {
            Target::RigUnit(unit.name)
        } else {
            Target::Bone(unit.name)
        };
        let mut curves = Vec::new();
        for stream in &unit.streams {
            if stream.has_keys() {
                let keys = stream.keys(unit.flags, tracks.frames);
                let times = keys.frames.iter().map(|frame| *frame as f32 / FOX_RATE);
                curves.push(Curve {
                    segment: Some(segment),
                    ..Curve::new(curve_kind(stream.kind), times.collect(), keys.values)
                });
            }
            segment += 1;
        }
        clip.add_track(String::new(), target, Blend::AddToRest, curves);
    }
    clip
}

/// How MGSV stores a segment of a unit with these flags.
pub fn encoding(kind: SegmentKind, bits: u8, unit_flags: u8, frames: u32) -> Encoding {
    let segment = Segment {
        stream: None,
        index: 0,
        kind,
        bits,
    };
    segment.encoding(unit_flags, frames, MGSV_BIAS)
}
