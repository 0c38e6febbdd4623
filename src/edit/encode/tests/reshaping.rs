//! Clips that are mirrored, reversed, trimmed or retimed, and written again.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::support::{
    animate, assert_faithful, bone_named, chain, encoded, key_frames, playable, poses_of,
    written_faithfully,
};
use crate::anim::{BoundClip, Figure};
use crate::edit::encode::{Destination, encode};
use crate::edit::reshape::{FrameMap, Reshape, Trim};
use crate::edit::sampled::{SampledMotion, fox_frames};
use crate::families::DEMO_CLIPS;
use crate::fixtures::demo_clip;
use crate::progress::Progress;

fn reshaped(clip: &BoundClip, reshape: Reshape) -> SampledMotion {
    let map = FrameMap::new(fox_frames(clip), &reshape).unwrap();
    SampledMotion::of(clip, &map, &Progress::default()).unwrap()
}

#[test]
fn a_trimmed_and_reversed_walk_plays_those_frames_backwards() {
    let walk = demo_clip(DEMO_CLIPS[2]);
    let reshape = Reshape {
        reverse: true,
        trim: Some(Trim { first: 5, last: 25 }),
        ..Reshape::default()
    };
    let tracks = encoded(&reshaped(&walk, reshape)).tracks;
    let mut wanted = poses_of(&walk)[5..=25].to_vec();
    wanted.reverse();
    assert_faithful(&wanted, &poses_of(&playable(&tracks, &walk.figure)));
}

#[test]
fn a_mirrored_wave_is_made_with_the_other_hand() {
    let wave = demo_clip(DEMO_CLIPS[5]);
    let reshape = Reshape {
        mirror: true,
        ..Reshape::default()
    };
    let tracks = written_faithfully(&reshaped(&wave, reshape)).tracks;
    let mirrored = poses_of(&playable(&tracks, &wave.figure));
    let left = bone_named(&wave.figure.skeleton, "SKL_013_LHAND");
    let right = bone_named(&wave.figure.skeleton, "SKL_023_RHAND");
    for (pose, mirrored) in poses_of(&wave).iter().zip(mirrored) {
        let wanted = pose.bones[right].mirrored().translation;
        assert!(mirrored.bones[left].translation.distance(wanted) < 0.002);
    }
}

#[test]
fn a_curve_whose_bone_the_model_lacks_is_retimed_and_kept() {
    let whole = Arc::new(Figure::new(chain(&[Vec3::Y; 2]), None));
    let motion = animate(&whole, 20, |frame, posing| {
        posing.bone("bone1").rotation = Quat::from_rotation_x(0.1 * frame.min(5.0));
    });
    let tracks = encoded(&motion).tracks;
    let part = Arc::new(Figure::new(chain(&[Vec3::Y]), None));
    let map = FrameMap::retiming(20, 40).unwrap();
    let progress = Progress::default();
    let slowed = SampledMotion::of(&playable(&tracks, &part), &map, &progress).unwrap();
    let destination = Destination {
        figure: &part,
        tracks: &tracks,
        loops: false,
        reshaped_by: Some(&map),
        replaced: None,
    };
    let written = encode(&slowed, &destination, &progress).unwrap();
    assert_eq!(key_frames(&written.tracks, 2, 0), [0, 10, 40]);
}

#[test]
fn a_length_whose_poses_would_not_fit_in_memory_is_refused() {
    let figure = Arc::new(Figure::new(chain(&[Vec3::Y; 2000]), None));
    let clip = BoundClip::new(Arc::default(), figure);
    let map = FrameMap::retiming(1, 4001).unwrap();
    let error = SampledMotion::of(&clip, &map, &Progress::default()).unwrap_err();
    assert!(
        error
            .to_string()
            .ends_with("2000 bones: keep it to 4000 frames")
    );
}
