//! Which keys, flags and bit counts are written.

use std::sync::Arc;

use glam::{Quat, Vec3, Vec4};

use super::support::{
    animate, chain, empty_tracks, encoded, human, key_frames, try_encode, written_faithfully,
};
use crate::anim::Figure;
use crate::edit::encode::plain::{SampledSegment, SampledUnit};
use crate::edit::reshape::{FrameMap, Reshape};
use crate::formats::fox::tracks::{LOOPS, STATIC, SegmentKind};

const WAIST: usize = 1;
const HEAD: usize = 5;

#[test]
fn a_long_still_has_one_key_in_each_static_unit() {
    let tracks = written_faithfully(&animate(&human(), 700, |_, _| {})).tracks;
    assert_eq!(tracks.frames, 700);
    assert!(tracks.units.iter().all(|unit| unit.flags == STATIC));
    let waist = &tracks.units[WAIST].streams;
    assert_eq!((waist[0].bits, waist[0].bytes.len()), (12, 6));
    assert_eq!((waist[1].bits, waist[1].bytes.len()), (32, 12));
}

#[test]
fn a_gap_over_255_frames_is_halved_until_it_fits() {
    let figure = Arc::new(Figure::new(chain(&[Vec3::Y]), None));
    let travelling = |frames| {
        let motion = animate(&figure, frames, |frame, posing| {
            posing.root.translation.z = 0.01 * frame;
        });
        written_faithfully(&motion).tracks
    };
    assert_eq!(key_frames(&travelling(255), 0, 1), [0, 255]);
    assert_eq!(key_frames(&travelling(256), 0, 1), [0, 128, 256]);
    // The root's rotation is constant, but its unit is not static.
    assert_eq!(
        key_frames(&travelling(1000), 0, 0),
        [0, 250, 500, 750, 1000]
    );
}

#[test]
fn keys_are_kept_where_the_motion_changes() {
    let motion = animate(&human(), 100, |frame, posing| {
        let nod = 0.02 * (frame - 30.0).clamp(0.0, 40.0);
        posing.bone("SKL_004_HEAD").rotation = Quat::from_rotation_x(nod);
    });
    let tracks = written_faithfully(&motion).tracks;
    assert_eq!(key_frames(&tracks, HEAD, 0), [0, 30, 70, 100]);
    assert_eq!(tracks.units[HEAD].flags, 0);
}

#[test]
fn a_clip_of_one_frame_has_keys_on_0_and_1() {
    let motion = animate(&human(), 1, |frame, posing| {
        posing.bone("SKL_004_HEAD").rotation = Quat::from_rotation_x(frame);
    });
    let clip = encoded(&motion);
    assert_eq!(key_frames(&clip.tracks, HEAD, 0), [0, 1]);
    assert!(clip.accuracy.angle.amount < 0.1);
}

#[test]
fn a_loop_flags_every_unit_and_is_warned_of_if_its_ends_differ() {
    let figure = human();
    let nodding = |frames| {
        let motion = animate(&figure, frames, |frame, posing| {
            let nod = 0.5 * (frame * 9.0).to_radians().sin();
            posing.root.translation.z = 0.02 * frame;
            posing.bone("SKL_004_HEAD").rotation = Quat::from_rotation_x(nod);
        });
        try_encode(&motion, &empty_tracks(&figure), true).unwrap()
    };
    let whole = nodding(40);
    assert!(
        whole
            .tracks
            .units
            .iter()
            .all(|unit| unit.flags & LOOPS != 0)
    );
    assert_eq!(whole.warnings, [""; 0]);
    assert!(nodding(30).warnings[0].contains("SKL_004_HEAD jumps by 0 mm and 28.6°"));
}

#[test]
fn a_rigless_bone_at_rest_gets_no_data_and_a_moved_one_does() {
    let figure = Arc::new(Figure::new(chain(&[Vec3::Y; 2]), None));
    let motion = animate(&figure, 10, |frame, posing| {
        posing.bone("bone1").translation.x = 0.0003 * frame;
    });
    let tracks = written_faithfully(&motion).tracks;
    let bits: Vec<u8> = tracks.streams().map(|stream| stream.bits).collect();
    assert_eq!(bits, [15, 32, 0, 0, 0, 32]);
}

#[test]
fn a_plain_curve_is_resampled_for_a_new_length() {
    let rising = (0..=100).map(|frame| Vec4::X * frame.min(20) as f32);
    let segment = |kind, values| SampledSegment { kind, values };
    let point = SampledUnit {
        name: 7,
        frames: 100,
        segments: vec![
            segment(SegmentKind::Rotation, Vec::new()),
            segment(SegmentKind::Scalar, rising.collect()),
        ],
    };
    let reshape = Reshape {
        reverse: true,
        frames: Some(200),
        ..Reshape::default()
    };
    let map = FrameMap::new(100, &reshape).unwrap();
    let sampled = SampledUnit::of(&point.encode(false).unwrap(), 100, &map);
    let unit = sampled.encode(true).unwrap();

    assert_eq!((unit.name, unit.flags), (7, LOOPS));
    assert!(!unit.streams[0].has_keys());
    let keys = unit.streams[1].keys(unit.flags, 200);
    assert_eq!(keys.frames, [0, 160, 200]);
    assert_eq!(keys.values, [Vec4::X * 20.0, Vec4::X * 20.0, Vec4::ZERO]);
}
