//! What is said of a motion that the rig cannot hold, and what is refused.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::support::{Posing, animate, chain, empty_tracks, encoded, human, rigged, try_encode};
use crate::anim::{BoneIndex, Drive, Figure, Skeleton};
use crate::edit::encode::{Accuracy, Destination, EncodeError, encode};
use crate::edit::sampled::Cancelled;
use crate::fixtures::mirror_rule;
use crate::progress::Progress;

fn accuracy_of(figure: &Arc<Figure>, pose: impl Fn(f32, &mut Posing)) -> Accuracy {
    encoded(&animate(figure, 10, pose)).accuracy
}

fn only_loss(accuracy: &Accuracy) -> &str {
    assert_eq!(accuracy.losses.len(), 1, "{:?}", accuracy.losses);
    &accuracy.losses[0]
}

#[test]
fn a_twisted_forearm_is_measured_and_named() {
    let accuracy = accuracy_of(&human(), |frame, posing| {
        posing.bone("SKL_022_RFARM").rotation = Quat::from_rotation_x((4.0 * frame).to_radians());
    });
    assert!(!accuracy.is_faithful());
    assert!(
        accuracy
            .to_string()
            .ends_with(" and 40.00° (SKL_022_RFARM, frame 10)")
    );
    assert!(only_loss(&accuracy).contains("twist or other bend of SKL_022_RFARM is lost"));
}

#[test]
fn a_moved_bone_without_a_vector_is_named_and_its_children_are_not() {
    let accuracy = accuracy_of(&human(), |frame, posing| {
        posing.bone("SKL_003_NECK").translation.y += 0.003 * frame;
    });
    assert!((accuracy.distance.amount - 0.03).abs() < 1e-4);
    assert!(only_loss(&accuracy).starts_with("The rig keeps SKL_003_NECK at a fixed place"));
}

#[test]
fn a_scaled_bone_is_named_and_its_children_are_not() {
    let accuracy = accuracy_of(&human(), |_, posing| {
        posing.bone("SKL_013_LHAND").scale = 1.5
    });
    assert!(only_loss(&accuracy).ends_with("the scale of SKL_013_LHAND is lost."));
}

#[test]
fn bones_outside_the_rig_are_listed_and_help_bones_are_told_apart() {
    let drive = Drive::absolute_rotation(0, 2);
    let plain = rigged(chain(&[Vec3::Y; 7]), vec![(1, vec![drive])]);
    let mut figure = Figure::new(plain.skeleton.clone(), plain.rig.clone());
    let help_bone = mirror_rule(BoneIndex(6), BoneIndex(5), BoneIndex(0));
    figure.add_help_bones(&[help_bone]).unwrap();
    let accuracy = accuracy_of(&Arc::new(figure), |_, posing| {
        for local in posing.locals.iter_mut().skip(1) {
            local.rotation = Quat::from_rotation_x(0.2);
        }
    });
    assert!(accuracy.is_faithful());
    assert!(accuracy.losses[0].contains("no curve for bone1, bone2, bone3 and 2 more,"));
    assert!(accuracy.losses[1].contains("the motion given to bone6 is ignored"));
}

#[test]
fn without_the_rules_of_help_bones_a_bone_outside_the_rig_may_be_one() {
    let drive = Drive::absolute_rotation(0, 2);
    let figure = rigged(chain(&[Vec3::Y; 2]), vec![(1, vec![drive])]);
    let mut motion = animate(&figure, 10, |_, posing| {
        posing.bone("bone1").rotation = Quat::from_rotation_x(0.2);
    });
    let accuracy = encoded(&motion).accuracy;
    assert!(only_loss(&accuracy).starts_with("The rig does not drive bone1,"));
    motion.rest_loose_bones();
    assert_eq!(encoded(&motion).accuracy.losses, [""; 0]);
}

#[test]
fn travel_is_lost_where_clips_have_no_root() {
    let figure = Arc::new(Figure::new(chain(&[Vec3::Y]), None));
    let mut tracks = empty_tracks(&figure);
    tracks.units.remove(0);
    let motion = animate(&figure, 10, |frame, posing| {
        posing.root.translation.z = frame
    });
    let accuracy = try_encode(&motion, &tracks, false).unwrap().accuracy;
    assert_eq!(accuracy.root_distance, 10.0);
    assert!(only_loss(&accuracy).contains("the travel is lost"));
}

#[test]
fn a_unit_with_no_known_solve_is_refused_by_its_number() {
    let refusal = |segment_count, drive| {
        let figure = rigged(chain(&[Vec3::Y]), vec![(segment_count, vec![drive])]);
        let motion = animate(&figure, 2, |_, _| {});
        let error = try_encode(&motion, &empty_tracks(&figure), false).unwrap_err();
        error.to_string()
    };
    let unsolved = Drive::Unsolved {
        joint: 0,
        unit_type: 6,
    };
    assert!(refusal(2, unsolved).contains("unit 1 of the rig has type 6"));
    assert!(refusal(2, Drive::local_rotation(0, 2)).contains("curve 3 of unit 1"));
}

#[test]
fn a_missing_rig_skeleton_or_limb_is_refused() {
    let human = human();
    let tracks = empty_tracks(&human);
    let refusal = |skeleton: Skeleton, rig| {
        let motion = animate(&Arc::new(Figure::new(skeleton, rig)), 2, |_, _| {});
        try_encode(&motion, &tracks, false).unwrap_err()
    };
    let trunk = Skeleton::new(human.skeleton.bones().raw[..5].to_vec()).unwrap();
    assert_eq!(refusal(human.skeleton.clone(), None), EncodeError::NoRig);
    assert_eq!(
        refusal(Skeleton::default(), human.rig.clone()),
        EncodeError::NoSkeleton
    );
    assert_eq!(
        refusal(trunk, human.rig.clone()),
        EncodeError::MissingLimb { unit: 6 }
    );
}

#[test]
fn another_frame_rate_or_a_bad_number_is_refused() {
    let figure = human();
    let mut tracks = empty_tracks(&figure);
    let mut motion = animate(&figure, 5, |_, _| {});
    motion.frames[3].bones[BoneIndex(0)].translation.x = f32::NAN;
    let bad_number = EncodeError::BadNumber { frame: 3 };
    assert_eq!(try_encode(&motion, &tracks, false), Err(bad_number));
    tracks.ticks_per_frame = 10;
    assert_eq!(
        try_encode(&motion, &tracks, false),
        Err(EncodeError::FrameRate(10))
    );
}

#[test]
fn it_stops_when_cancelled() {
    let figure = human();
    let destination = Destination {
        figure: &figure,
        tracks: &empty_tracks(&figure),
        loops: false,
        reshaped_by: None,
        replaced: None,
    };
    let progress = Progress::default();
    progress.cancel();
    let result = encode(&animate(&figure, 5, |_, _| {}), &destination, &progress);
    assert_eq!(result, Err(EncodeError::Cancelled(Cancelled)));
}
