//! A gun and its clip, for the demo's figure to hold.

use ganiview::internals::fixtures::SegmentKind;
use ganiview::internals::fixtures::fox::{ClipKind, UnitSpec, fmdl, gani};
use glam::{Vec3, Vec4};

pub fn gun_model() -> Vec<u8> {
    fmdl(&[
        ("grip".into(), -1, Vec3::ZERO),
        ("bolt".into(), 0, Vec3::Y * 0.1),
    ])
}

/// A clip in which the bolt of [`gun_model`] goes back by 0.2 m.
pub fn gun_clip(frames: u32) -> Vec<u8> {
    let root = [
        (SegmentKind::RootRotation, Vec4::W, Vec4::W),
        (SegmentKind::RootPosition, Vec4::ZERO, Vec4::ZERO),
    ];
    let bolt = [(SegmentKind::Position, Vec4::ZERO, Vec4::Z * -0.2)];
    let units = [
        UnitSpec::ramp("RIG_ROOT", frames, &root),
        UnitSpec::ramp("bolt", frames, &bolt),
    ];
    gani(&units, frames, ClipKind::MgsvBones)
}
