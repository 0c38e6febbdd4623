//! What BVH and SMD files hold.

use ganiview::internals::fixtures::SegmentKind;
use ganiview::internals::fixtures::fox::{ClipKind, UnitSpec, fmdl, gani};
use ganiview::internals::fixtures::renderware::{ClumpSpec, holding};
use glam::{Affine3A, Quat, Vec3, Vec4};
use serde_json::{Value, from_value};

use super::common::exported_text;
use crate::support::cli::cli;
use crate::support::files::{DEMO, Scratch};
use crate::support::text_formats::{PlacedJoint, bvh_frames, numbers, smd_frame_count, smd_pose};

#[test]
fn rate_range_and_scale_apply() {
    let flags = "--clip demo_idle --fps 10 --from 1 --to 2 --scale 100";
    let text = exported_text(&[DEMO], flags, "bvh");
    assert!(text.contains("Frames: 11\nFrame Time: 0.10000000"));
    assert!(text.contains("OFFSET 25.500000"));
}

#[test]
fn resampled_frames_are_evenly_spaced() {
    // The walk covers 1.36 m in 1.068 s, at a steady pace.
    for (rate, count) in [(24, 27), (30, 33), (60, 65)] {
        let text = exported_text(&[DEMO], &format!("--clip demo_walk_lp --fps {rate}"), "bvh");
        let travel: Vec<f32> = bvh_frames(&text).iter().map(|frame| frame[2]).collect();
        assert_eq!(travel.len(), count);
        let step = 1.36 / (count - 1) as f32;
        for [from, to] in travel.array_windows() {
            assert!((to - from - step).abs() < 1e-3, "{travel:?}");
        }
    }
}

#[test]
fn a_motion_shorter_than_a_frame_is_stretched_to_one() {
    let text = exported_text(&[DEMO], "--clip demo_idle --to 0.1 --fps 1", "bvh");
    assert!(text.contains("Frames: 2\nFrame Time: 1.00000000"));
}

#[test]
fn bvh_offsets_are_the_rest_pose_of_bones_that_have_rest_rotations() {
    let scratch = Scratch::new();
    let quarter_turn = Quat::from_rotation_z(90f32.to_radians());
    let mut model = ClumpSpec::chain(&[Vec3::X; 2]);
    model.bones[0].1 = Affine3A::from_rotation_translation(quarter_turn, Vec3::X);
    let inputs = [
        scratch.write("a.anm", holding(&[Vec3::X; 2])),
        scratch.write("a.dff", model.bytes()),
    ];

    let text = exported_text(&inputs, "--all", "bvh");
    let mut offsets = text.lines().filter(|line| line.contains("OFFSET"));
    let second_bone = Vec3::from_slice(&numbers(offsets.nth(2).unwrap()));
    assert!(second_bone.abs_diff_eq(Vec3::Y, 1e-5));
    // The clip has the first bone unturned, which is a quarter turn back from its rest.
    let last_frame = bvh_frames(&text).pop().unwrap();
    assert_eq!(last_frame[6..], [-90.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
}

/// A bone as `pose` prints it.
fn printed_joint(bone: &Value) -> PlacedJoint {
    PlacedJoint {
        name: bone["name"].as_str().unwrap().into(),
        position: Vec3::from_array(from_value(bone["position"].clone()).unwrap()),
        rotation: Quat::from_array(from_value(bone["rotation"].clone()).unwrap()),
    }
}

#[test]
fn smd_reads_back_as_the_pose() {
    let text = exported_text(&[DEMO], "--clip demo_run_lp", "smd");
    assert!(text.ends_with("end\n"));
    assert!(text.contains("time 44\n"));
    assert_eq!(smd_frame_count(&text), 45);

    let joints = smd_pose(&text, 20);
    assert_eq!(joints.len(), 54);
    let flags = "--clip demo_run_lp --frame 20 --root origin";
    let pose = cli("pose", &[DEMO]).flags(flags).run();
    for expected in pose.list("bones").iter().map(printed_joint) {
        let joint = joints.iter().find(|joint| joint.name == expected.name);
        assert!(joint.unwrap().is_near(&expected, 1e-4), "{expected:?}");
    }
}

#[test]
fn a_bone_named_root_keeps_its_name() {
    let scratch = Scratch::new();
    let unit = UnitSpec::ramp("Root", 10, &[(SegmentKind::Rotation, Vec4::W, Vec4::W)]);
    let inputs = [
        scratch.write("a.gani", gani(&[unit], 10, ClipKind::MgsvBones)),
        scratch.write("a.fmdl", fmdl(&[("Root".into(), -1, Vec3::ZERO)])),
    ];
    let smd = exported_text(&inputs, "--all", "smd");
    assert!(smd.contains("0 \"RootMotion\" -1\n1 \"Root\" 0\n"));
    let bvh = exported_text(&inputs, "--all", "bvh");
    assert!(bvh.contains("ROOT RootMotion\n"));
    assert!(bvh.contains("JOINT Root\n"));
}
