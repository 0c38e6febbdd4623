//! What an `.fbx` holds.

use std::path::Path;

use ganiview::internals::fixtures::fox::{ftex, pftxs, textured_fmdl};
use glam::{DVec3, Mat4, Vec3};

use super::common::exported;
use crate::support::cli::export;
use crate::support::fbx::Record;
use crate::support::files::{DEMO, Scratch};
use crate::support::glb::Glb;
use crate::support::props::{gun_clip, gun_model};

const TICKS_PER_SECOND: f64 = 46_186_158_000.0;

#[track_caller]
fn exported_fbx(inputs: &[impl AsRef<Path>], flags: &str) -> Record {
    Record::of_file(&exported(inputs, flags, "fbx"))
}

fn in_metres(mut place: Mat4) -> Mat4 {
    place.w_axis = (place.w_axis.truncate() / 100.0).extend(1.0);
    place
}

#[test]
fn joints_and_props_move_as_in_gltf_but_in_centimetres() {
    let scratch = Scratch::new();
    let inputs = [
        DEMO.into(),
        scratch.write("gun.fmdl", gun_model()),
        scratch.write("gun_wave.gani", gun_clip(168)),
    ];
    for rest_pose in ["", "--orient-bones --rest-on-floor"] {
        let flags = format!("--clip demo_wave --hold gun --with gun_wave {rest_pose}");
        let fbx = exported_fbx(&inputs, &flags);
        let glb = Glb::new(&exported(&inputs, &flags, "glb"));
        let settings = fbx.child("GlobalSettings");
        assert_eq!(settings.property("UnitScaleFactor"), [1.0]);
        for name in ["SKL_023_RHAND", "SKL_033_LTOE", "MTP_RHAND_A", "bolt"] {
            for key in [None, Some(90)] {
                let found = in_metres(fbx.place(fbx.model(name), key));
                let wanted = glb.matrix(name, key);
                assert!(found.abs_diff_eq(wanted, 1e-4), "{name} at {key:?}");
            }
        }
    }
}

#[test]
fn each_clip_is_a_take_that_keys_every_bone_at_the_stated_rate() {
    let fbx = exported_fbx(&[DEMO], "--clip demo_wave demo_idle --fps 30");
    let takes = fbx.objects("AnimationStack");
    let names: Vec<&str> = takes.iter().map(|take| take.label()).collect();
    assert_eq!(names, ["demo_wave", "demo_idle"]);
    assert_eq!(
        takes[0].property("LocalStop"),
        [84.0 * TICKS_PER_SECOND / 30.0]
    );
    assert_eq!(fbx.child("GlobalSettings").property("TimeMode"), [6.0]);
    for model in fbx.objects("Model") {
        if model.label().starts_with("SKL_") {
            assert_eq!(fbx.drivers(model, "Lcl Rotation").len(), 2);
        }
    }
    for listed in &fbx.child("Definitions").children[3..] {
        let count = fbx.objects(listed.label()).len();
        assert_eq!(listed.child("Count").numbers, [count as f64]);
    }
}

#[test]
fn a_model_alone_is_bound_at_rest_with_its_textures() {
    const CUT_OUT: u32 = 0x80;
    let slots = ["Base_Tex_SRGB", "NormalMap_Tex_NRM"].map(|role| [role, "/Assets/coat.tga"]);
    let bones = [("hip".into(), -1, Vec3::new(0.5, -2.0, 0.0))];
    let scratch = Scratch::new();
    scratch.write("a.pftxs", pftxs("/Assets/coat", &ftex([9; 4])));
    let inputs = [scratch.write("a.fmdl", textured_fmdl(&bones, CUT_OUT, &slots))];

    let fbx = exported_fbx(&inputs, "--model a --preset unity");
    assert!(fbx.objects("AnimationStack").is_empty());
    let material = fbx.objects("Material")[0];
    assert_eq!(material.label(), "paint");
    for property in ["DiffuseColor", "TransparentColor", "NormalMap"] {
        assert_eq!(fbx.drivers(material, property).len(), 1, "{property}");
    }
    let images = fbx.objects("Video");
    assert_eq!(images[0].label(), "paint_colour");
    assert_eq!(images[1].label(), "paint_normals");
    let path = &images[0].child("Properties70").children[0];
    assert_eq!(path.texts.last().unwrap(), b"paint_colour.png");
    assert!(images[0].child("Content").texts[0].starts_with(b"\x89PNG"));

    let geometry = fbx.objects("Geometry")[0];
    assert_eq!(
        geometry.child("PolygonVertexIndex").numbers,
        [0.0, 1.0, -3.0]
    );
    let vertices = geometry.child("Vertices").numbers.chunks(3);
    let lowest = vertices.map(DVec3::from_slice).reduce(DVec3::min).unwrap();
    assert_eq!(lowest.y, 0.0);

    let mut deformers = fbx.objects("Deformer").into_iter();
    let cluster = deformers.find(|each| each.label() == "hip").unwrap();
    assert_eq!(cluster.child("Weights").numbers, [1.0; 3]);
    let hip = fbx.place(fbx.model("hip"), None);
    assert!(cluster.matrix_field("TransformLink").abs_diff_eq(hip, 1e-3));
    assert!((hip * cluster.matrix_field("Transform")).abs_diff_eq(Mat4::IDENTITY, 1e-3));
}

#[test]
fn no_bone_is_exactly_on_its_parents_axis_where_blender_would_pin_it() {
    let fbx = exported_fbx(&[DEMO], "--clip demo_walk_lp --preset unity");
    for name in ["SKL_000_WAIST", "SKL_032_LFOOT"] {
        let offset = DVec3::from_slice(fbx.model(name).property("Lcl Translation"));
        let miss = offset.with_y(0.0).length();
        assert!((5e-4..5e-3).contains(&miss), "{name} is at {offset}");
    }
}

#[test]
fn a_preset_sets_what_no_flag_does() {
    let scratch = Scratch::new();
    let flags = "--clip demo_wave --preset unreal";
    export(&[DEMO], flags, scratch.join("clips")).succeeded();
    let spelt_out = "--clip demo_wave --fps 30 --orient-bones --rest-on-floor";
    assert!(scratch.read("clips/demo_wave.fbx") == exported(&[DEMO], spelt_out, "fbx"));

    let overridden = exported(&[DEMO], "--clip demo_wave --preset sfm --fps 24", "smd");
    assert!(overridden == exported(&[DEMO], "--clip demo_wave --scale 39.37 --fps 24", "smd"));
}
