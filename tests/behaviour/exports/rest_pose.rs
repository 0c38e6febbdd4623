//! Bones along limbs, and a rest pose on the floor.

use ganiview::internals::fixtures::fox::textured_fmdl;
use glam::{Mat4, Vec3};

use super::common::{exported, exported_text};
use crate::support::files::{DEMO, Scratch};
use crate::support::glb::Glb;

const BOTH: &str = "--orient-bones --rest-on-floor";

#[test]
fn oriented_bones_point_along_limbs_and_nothing_moves() {
    const FRAME: Option<usize> = Some(80);
    let wave = |flags: &str| Glb::new(&exported(&[DEMO], flags, "glb"));
    let plain = wave("--clip demo_wave");
    let changed = wave(&format!("--clip demo_wave {BOTH}"));
    let place = |glb: &Glb, name: &str| glb.matrix(name, FRAME).transform_point3(Vec3::ZERO);
    for name in ["SKL_004_HEAD", "SKL_023_RHAND", "MTP_RHAND_A"] {
        assert!(place(&changed, name).distance(place(&plain, name)) < 1e-4);
    }
    let point = |glb: &Glb| glb.matrix("MTP_RHAND_A", FRAME);
    assert!(point(&changed).abs_diff_eq(point(&plain), 1e-4));
    for (bone, child) in [
        ("SKL_002_CHEST", "SKL_003_NECK"),
        ("SKL_021_RUARM", "SKL_022_RFARM"),
        ("SKL_031_LLEG", "SKL_032_LFOOT"),
    ] {
        let limb = (place(&changed, child) - place(&changed, bone)).normalize();
        let axis = changed.matrix(bone, FRAME).transform_vector3(Vec3::Y);
        assert!(axis.distance(limb) < 1e-3, "{bone} points along {axis}");
    }
}

#[test]
fn the_mesh_rises_with_its_bones_until_it_stands_on_the_floor() {
    let bones = [
        ("hip".into(), -1, Vec3::new(0.0, -2.0, 0.0)),
        ("knee".into(), 0, Vec3::new(0.0, -0.5, 0.1)),
    ];
    let scratch = Scratch::new();
    let inputs = [scratch.write("a.fmdl", textured_fmdl(&bones, 0, &[]))];
    let at_rest = |flags: &str| Glb::new(&exported(&inputs, &format!("--model a {flags}"), "glb"));
    let plain = at_rest("");
    let changed = at_rest(BOTH);
    let lowest = |glb: &Glb| glb.json["accessors"][0]["min"][1].as_f64().unwrap() as f32;
    let lift = -lowest(&plain).min(0.0);
    assert_eq!(lowest(&changed), 0.0);

    let height = |glb: &Glb| glb.matrix("hip", None).w_axis.y;
    assert_eq!(height(&changed), lift - 2.0);
    assert_eq!(height(&at_rest("--rest-on-floor --no-mesh")), lift - 2.0);
    for (joint, name) in [(1, "hip"), (2, "knee")] {
        let skin_matrix = changed.matrix(name, None) * changed.inverse_bind(joint);
        assert!(skin_matrix.abs_diff_eq(Mat4::IDENTITY, 1e-5));
    }
}

#[test]
fn a_skeleton_with_no_mesh_stands_on_its_lowest_bone() {
    let glb = Glb::new(&exported(
        &[DEMO],
        "--clip demo_wave --rest-on-floor",
        "glb",
    ));
    assert!(glb.matrix("SKL_033_LTOE", None).w_axis.y.abs() < 1e-5);
    let waist = glb.matrix("SKL_000_WAIST", None).w_axis.y;
    assert!(waist > 0.8);
    let bvh = exported_text(&[DEMO], "--clip demo_wave --rest-on-floor", "bvh");
    assert!(bvh.contains(&format!("OFFSET 0.000000 {waist:.6} 0.000000")));
}
