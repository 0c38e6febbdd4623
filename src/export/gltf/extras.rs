//! What glTF has no place for goes into an animation's `extras`: rate, events and shader tracks.

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use crate::anim::{Clip, CurveKind, Event, Motion, Span, Target};
use crate::export::frames::Frames;
use crate::export::outcome::Outcome;

/// An event on the last frame can be this many seconds late, from rounding.
const END_TOLERANCE: f32 = 4e-6;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Extras<'a> {
    fps: f32,
    loops: bool,
    events: Vec<EventSpan<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    shader_tracks: Vec<ShaderTrack<'a>>,
}

/// One occurrence of an event, on the export's clock.
#[derive(Serialize)]
struct EventSpan<'a> {
    name: &'a str,
    category: &'a str,
    time: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    end: Option<f32>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    integers: &'a [u32],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    floats: &'a [f32],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    strings: &'a [String],
}

/// An animated value of a material.
#[derive(Serialize)]
struct ShaderTrack<'a> {
    name: &'a str,
    /// The value at each frame.
    values: Vec<f32>,
}

/// The `extras` of the animation that shows `frames` of `motion`.
pub fn extras(motion: &dyn Motion, frames: Frames) -> Outcome<Box<RawValue>> {
    let events = motion.events();
    let shader_tracks = match motion.bound() {
        Some(bound) => shader_tracks(&bound.clip, frames),
        None => Vec::new(),
    };
    Ok(to_raw_value(&Extras {
        fps: frames.rate,
        loops: motion.timing().loops,
        events: spans_within(&events, frames),
        shader_tracks,
    })?)
}

/// The spans of `events` that overlap `frames`, cut to fit.
fn spans_within(events: &[Event], frames: Frames) -> Vec<EventSpan<'_>> {
    let mut spans = Vec::new();
    for event in events {
        for span in &event.spans {
            let start = frames.export_time(span.start());
            let end = match *span {
                Span::Instant(_) => None,
                Span::Range(_, end) => Some(frames.export_time(end)),
            };
            if start <= frames.length + END_TOLERANCE && end.unwrap_or(start) >= 0.0 {
                spans.push(EventSpan {
                    name: &event.name,
                    category: &event.category,
                    time: start.clamp(0.0, frames.length),
                    end: end.map(|end| end.min(frames.length)),
                    integers: &event.integers,
                    floats: &event.floats,
                    strings: &event.strings,
                });
            }
        }
    }
    spans
}

fn shader_tracks(clip: &Clip, frames: Frames) -> Vec<ShaderTrack<'_>> {
    let mut tracks = Vec::new();
    for track in &clip.tracks {
        for curve in clip.curves_of(track) {
            if track.target != Target::Extra || curve.kind != CurveKind::Scalar {
                continue;
            }
            let values = frames
                .times()
                .map(|time| clip.timing.sample_time(frames.motion_time(time)))
                .map(|clip_time| curve.sample(clip_time).x)
                .collect();
            tracks.push(ShaderTrack {
                name: &track.name,
                values,
            });
        }
    }
    tracks
}
