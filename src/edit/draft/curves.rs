//! Takes curves that are no part of a pose to other frames: motion points, shader tracks and the
//! path of the root.

use std::error::Error;

use glam::{Quat, Vec3A, Vec4};

use crate::anim::Transform;
use crate::edit::encode::SampledUnit;
use crate::edit::reshape::FrameMap;
use crate::formats::fox::streams::Tracks;
use crate::formats::fox::tracks::SegmentKind;

/// A result whose error reads on from the name of a clip.
pub type Outcome<T> = Result<T, Box<dyn Error>>;

/// Writes `tracks` again for the new frames of `map`. It does not mirror.
pub fn retime(tracks: &Tracks, map: &FrameMap) -> Outcome<Tracks> {
    let mut units = Vec::with_capacity(tracks.units.len());
    for unit in &tracks.units {
        units.push(SampledUnit::of(unit, tracks.frames, map).encode(tracks.loops())?);
    }
    Ok(Tracks {
        frames: map.new_frames(),
        units,
        ..*tracks
    })
}

/// Returns where the root of `body` is on each new frame of `map`.
pub fn root_path(body: &Tracks, map: &FrameMap) -> Vec<Transform> {
    match body.units.first() {
        Some(root) if root.is_root() => places(&SampledUnit::of(root, body.frames, map)),
        _ => vec![Transform::IDENTITY; map.new_frames() as usize + 1],
    }
}

/// Returns the rotation and position of `unit` on each frame.
pub fn places(unit: &SampledUnit) -> Vec<Transform> {
    let mut places = vec![Transform::IDENTITY; unit.frames as usize + 1];
    for segment in &unit.segments {
        for (place, value) in places.iter_mut().zip(&segment.values) {
            match segment.kind {
                SegmentKind::Rotation | SegmentKind::RootRotation => {
                    place.rotation = Quat::from_vec4(*value);
                }
                SegmentKind::Position | SegmentKind::RootPosition => {
                    place.translation = Vec3A::from_vec4(*value);
                }
                SegmentKind::Scalar | SegmentKind::Vector2 | SegmentKind::Vector4 => {}
            }
        }
    }
    places
}

/// Gives a motion point one of `places` on each frame.
pub fn set_places(unit: &mut SampledUnit, places: &[Transform]) {
    let rotation = |place: &Transform| Vec4::from(place.rotation);
    let position = |place: &Transform| place.translation.extend(0.0);
    for segment in &mut unit.segments {
        match segment.kind {
            SegmentKind::Rotation => segment.values = places.iter().map(rotation).collect(),
            SegmentKind::Position => segment.values = places.iter().map(position).collect(),
            _ => {}
        }
    }
}
