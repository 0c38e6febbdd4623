//! PES clips, skeletons and meshes.

use glam::Vec3;

use crate::anim::BoneIndex;
use crate::families::PositionScale;
use crate::families::fox::built_in::PES;
use crate::fixtures::fox::{ask, bones_of, fmdl, skl};
use crate::fixtures::scenes::{
    first_clip, first_vertex, last_place, last_pose, only_error, pes_clip, skeleton_name,
};
use crate::fixtures::{Scratch, demo_library, open_sound};
use crate::library::Library;

/// Heights on the built-in skeleton at rest, in metres.
const HIP_HEIGHT: f32 = 1.09612;
const HEAD_HEIGHT: f32 = 1.640056;
const HEAD_BONE: usize = 11;

#[test]
fn a_pes_clip_plays_alone_at_a_scale_that_can_be_overridden() {
    let lift_in_millimetres = |library: &Library| {
        let lift = last_place(library, 0).translation.y - HIP_HEIGHT;
        (lift * 1000.0).round()
    };
    let scratch = Scratch::new();
    let mut library = open_sound(&[scratch.write("run.gani", pes_clip())]);
    assert_eq!(lift_in_millimetres(&library), 250.0);
    assert_eq!(
        first_clip(&library).bound.clip.timing.frame_rate,
        Some(30.0)
    );

    library.set_position_scale(PositionScale::Centimetres);
    assert_eq!(lift_in_millimetres(&library), 320.0);
}

#[test]
fn only_a_pes_clip_offers_a_choice_of_scale() {
    let offers = |library: Library| library.offers_position_scale(library.clips().next().unwrap());
    let scratch = Scratch::new();
    assert!(offers(open_sound(&[scratch.write("run.gani", pes_clip())])));
    assert!(!offers(demo_library()));
}

#[test]
fn a_pes_mesh_is_raised_from_its_a_pose() {
    let scratch = Scratch::new();
    let mesh = fmdl(&[
        ("sk_upperarm_l".into(), -1, Vec3::new(0.195, 1.467, 0.033)),
        ("dsk_deltoid_l".into(), 0, Vec3::new(0.1, -0.1, 0.0)),
    ]);
    let vertex = first_vertex(&open_sound(&[
        scratch.write("run.gani", pes_clip()),
        scratch.write("shirt.fmdl", mesh),
    ]));
    let expected = Vec3::new(0.336, 1.717, 0.033);
    assert!(vertex.abs_diff_eq(expected, 0.006), "{vertex}");
}

/// A position that claimed the number of a rotation would overflow the pose.
#[test]
fn a_curve_cannot_feed_a_segment_of_another_kind() {
    let mut data = pes_clip();
    let record_of_segment_9 = data.windows(4).position(|bytes| bytes == [9, 0, 0x83, 16]);
    data[record_of_segment_9.unwrap()] = 4;

    let scratch = Scratch::new();
    let pose = last_pose(&open_sound(&[scratch.write("a.gani", data)]));
    assert!(pose.bones.iter().all(|bone| bone.rotation.is_normalized()));
}

#[test]
fn a_pes_clip_plays_on_an_ask_of_either_version() {
    let scratch = Scratch::new();
    let clip = scratch.write("run.gani", pes_clip());
    for version in [1, 2] {
        let tall = scratch.write("tall.ask", ask(version, &bones_of(&PES.skeleton, 2.0)));
        let library = open_sound(&[clip.clone(), tall]);
        assert_eq!(skeleton_name(&library), "tall.ask");

        let figure = &first_clip(&library).character.figure;
        assert_eq!(figure.skeleton.name(BoneIndex(HEAD_BONE)), "sk_head");
        let height = last_place(&library, HEAD_BONE).translation.y;
        assert!((height - (2.0 * HEAD_HEIGHT + 0.25)).abs() < 1e-3);
    }
    let message = only_error(scratch.write("new.ask", ask(3, &[])));
    assert!(message.contains("version is 3"), "{message}");
}

#[test]
fn a_skl_says_where_the_bones_are_in_a_pes_mesh() {
    let scratch = Scratch::new();
    let head = Vec3::new(0.0, 1.64, 0.05);
    let files = [
        scratch.write("run.gani", pes_clip()),
        scratch.write("hat.fmdl", fmdl(&[("sk_head".into(), -1, head)])),
    ];
    let without = first_vertex(&open_sound(&files));
    scratch.write("hat.skl", skl(&[("sk_head", head - Vec3::Y * 0.1)]));
    let with = first_vertex(&open_sound(&files));
    assert!(with.abs_diff_eq(without + Vec3::Y * 0.1, 1e-4));

    let cut = &skl(&[("sk_head", head)])[..30];
    assert!(only_error(scratch.write("cut.skl", cut)).contains("cut short"));
}
