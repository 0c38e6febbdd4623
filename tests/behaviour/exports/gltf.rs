//! What a `.glb` holds.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ganiview::internals::fixtures::fox::{ftex, pftxs, textured_fmdl};
use ganiview::internals::fixtures::renderware::{ClumpSpec, dictionary, holding, uv};
use glam::Vec3;
use serde_json::Value;

use super::common::{exported, exported_text};
use crate::support::cli::{cli, export, float, items};
use crate::support::files::{DEMO, Scratch};
use crate::support::glb::json_of;
use crate::support::text_formats::{smd_frame_count, smd_pose};

#[track_caller]
fn exported_json(inputs: &[impl AsRef<Path>], flags: &str) -> Value {
    json_of(&exported(inputs, flags, "glb"))
}

fn targets(animation: &Value) -> BTreeSet<String> {
    let channels = items(&animation["channels"]).iter();
    channels
        .map(|channel| channel["target"].to_string())
        .collect()
}

/// A file of `count` UV animations.
fn uv_clips(count: usize) -> Vec<u8> {
    let clips: Vec<Vec<u8>> = (0..count)
        .map(|number| uv(&format!("clip{number}"), 0x1C0, 1.0, &[(0.0, [0.0; 6], -1)]))
        .collect();
    dictionary(&clips)
}

#[test]
fn there_is_one_root_and_constant_channels_have_one_key() {
    let json = exported_json(&[DEMO], "--clip demo_wave");
    assert_eq!(items(&json["scenes"][0]["nodes"]).len(), 1);
    let accessors = items(&json["accessors"]);
    assert!(accessors.iter().any(|accessor| accessor["count"] == 1));
    assert!(accessors.iter().any(|accessor| accessor["count"] == 169));
}

#[test]
fn motion_points_and_events_are_kept() {
    let wave = exported_json(&[DEMO], "--clip demo_wave");
    let nodes = items(&wave["nodes"]);
    assert!(nodes.iter().any(|node| node["name"] == "MTP_RHAND_A"));

    let run = exported_json(&[DEMO], "--clip demo_run_lp");
    let events = items(&run["animations"][0]["extras"]["events"]);
    assert!(
        events
            .iter()
            .any(|event| event["name"] == "left_foot_ground")
    );
}

#[test]
fn every_animation_keys_every_channel_that_any_uses() {
    let all = exported_json(&[DEMO], "--all");
    let distinct: BTreeSet<_> = items(&all["animations"]).iter().map(targets).collect();
    assert_eq!(distinct.len(), 1);

    let idle = exported_json(&[DEMO], "--clip demo_idle");
    assert!(targets(&idle["animations"][0]).len() < targets(&all["animations"][0]).len());
}

#[test]
fn a_uv_clip_has_no_more_channels_among_many_than_alone() {
    let scratch = Scratch::new();
    let inputs = [scratch.write("a.uva", uv_clips(20))];
    let alone = exported_json(&inputs, "--clip 0");
    let all = exported_json(&inputs, "--all");
    assert_eq!(items(&all["animations"]).len(), 20);
    for animation in items(&all["animations"]) {
        assert_eq!(
            targets(animation).len(),
            targets(&alone["animations"][0]).len()
        );
    }
}

#[test]
fn the_clip_that_would_pass_the_limit_of_channels_is_refused() {
    // The last clip moves 2,000 bones, which each of the 501 animations would then have to key.
    let scratch = Scratch::new();
    let offsets = [Vec3::Y; 2000];
    let stretched = offsets.map(|offset| 1.05 * offset);
    let inputs = [
        scratch.write("small/a.anm", holding(&[Vec3::Y]).repeat(500)),
        scratch.write("small/a.dff", ClumpSpec::chain(&[Vec3::Y]).bytes()),
        scratch.write("large/b.anm", holding(&stretched)),
        scratch.write("large/b.dff", ClumpSpec::chain(&offsets).bytes()),
    ];
    let run = export(&inputs, "--all --fps 1", scratch.join("all.glb"));
    assert_eq!(run.list("skipped").len(), 1, "{}", run.errors);
    assert!(run.first_reason().contains("at most 1000000 channels"));
    let json = json_of(&scratch.read("all.glb"));
    assert_eq!(items(&json["animations"]).len(), 500);
    assert!(items(&json["nodes"]).len() < 10);
}

#[test]
fn a_material_always_has_a_name() {
    let scratch = Scratch::new();
    let json = exported_json(&[scratch.write("a.uva", uv_clips(1))], "--all");
    assert_eq!(json["materials"][0]["name"], "square material 1");
}

#[test]
fn texture_alpha_and_vertex_colours_are_kept() {
    let scratch = Scratch::new();
    let model = ClumpSpec {
        vertex_colour: Some([255, 0, 0, 255]),
        ..ClumpSpec::chain(&[Vec3::Y])
    };
    let inputs = [
        scratch.write("a.anm", holding(&[Vec3::Y])),
        scratch.write("a.dff", model.bytes()),
    ];
    for (alpha, mode) in [(255, "OPAQUE"), (0, "MASK"), (128, "BLEND")] {
        let texture = image::RgbaImage::from_pixel(1, 1, [9, 9, 9, alpha].into());
        texture.save(scratch.join("bricks.png")).unwrap();
        let json = exported_json(&inputs, "--all");
        assert_eq!(json["materials"][0]["alphaMode"], mode);
        assert!(json["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"].is_number());
    }
}

/// A sequence that sets off, takes three strides while it waves, and stops.
struct Walk {
    inputs: [PathBuf; 2],
    /// How long each clip lasts.
    start: f32,
    stride: f32,
    stop: f32,
}

impl Walk {
    fn write(scratch: &Scratch) -> Self {
        let duration = |name: &str| {
            let run = cli("list", &[DEMO]).flags("--filter").flags(name).run();
            float(&run.list("clips")[0]["duration"])
        };
        let start = duration("demo_walk_st");
        let stride = duration("demo_walk_lp");
        let stopping = start + 3.0 * stride;
        let history = format!(
            r#"<History>
                <Item Time="0" FragmentID="demo_walk_st"/>
                <Item Time="{start}" FragmentID="demo_walk_lp"/>
                <Item Time="1" FragmentID="demo_wave" ScopeMask="Upper"/>
                <Item Time="{stopping}" FragmentID="demo_walk_ed"/>
            </History>"#
        );
        Self {
            inputs: [DEMO.into(), scratch.write("walk.xml", history)],
            start,
            stride,
            stop: duration("demo_walk_ed"),
        }
    }
}

/// The time of the last key of the first animation.
fn length_of(json: &Value) -> f32 {
    let times = json["animations"][0]["samplers"][0]["input"]
        .as_u64()
        .unwrap();
    float(&json["accessors"][times as usize]["max"][0])
}

#[test]
fn a_sequence_has_its_own_length_and_its_clips_events() {
    let scratch = Scratch::new();
    let walk = Walk::write(&scratch);
    let json = exported_json(&walk.inputs, "--sequence");
    let length = walk.start + 3.0 * walk.stride + walk.stop;
    assert!((length_of(&json) - length).abs() < 1e-3);

    let landings: Vec<f32> = items(&json["animations"][0]["extras"]["events"])
        .iter()
        .filter(|event| event["name"] == "right_foot_ground")
        .map(|event| float(&event["time"]))
        .collect();
    assert_eq!(landings.len(), 5);
    for (landing, strides) in landings.iter().zip([-0.5, 0.5, 1.5, 2.5, 3.5]) {
        let expected = walk.start + strides * walk.stride;
        assert!((landing - expected).abs() < 1e-3, "{landings:?}");
    }
}

#[test]
fn a_sequence_lasts_until_the_end_that_it_states() {
    let scratch = Scratch::new();
    let history = r#"<History EndTime="9"><Item Time="0" FragmentID="demo_wave"/></History>"#;
    let inputs = [DEMO.into(), scratch.write("wave.xml", history)];
    let json = exported_json(&inputs, "--sequence --fps 2");
    assert!((length_of(&json) - 9.0).abs() < 1e-3);
}

#[test]
fn the_last_frame_of_a_sequence_shows_its_last_clip_and_not_the_rest_pose() {
    let scratch = Scratch::new();
    let walk = Walk::write(&scratch);
    let last_hand = |flags: &str| {
        let text = exported_text(&walk.inputs, &format!("{flags} --root in-place"), "smd");
        let pose = smd_pose(&text, smd_frame_count(&text) - 1);
        let hand = pose.into_iter().find(|joint| joint.name == "SKL_013_LHAND");
        hand.unwrap()
    };
    assert!(last_hand("--sequence").is_near(&last_hand("--clip demo_walk_ed"), 1e-2));
}

#[test]
fn a_model_alone_is_written_at_rest_with_its_textures() {
    const CUT_OUT: u32 = 0x80;
    let slots = ["Base_Tex_SRGB", "NormalMap_Tex_NRM"].map(|role| [role, "/Assets/coat.tga"]);
    let model = textured_fmdl(&[("root".into(), -1, Vec3::ZERO)], CUT_OUT, &slots);
    let scratch = Scratch::new();
    scratch.write("a.pftxs", pftxs("/Assets/coat", &ftex([9; 4])));
    let inputs = [scratch.write("a.fmdl", model)];

    let json = exported_json(&inputs, "--model a");
    assert!(json["animations"].is_null());
    assert_eq!(items(&json["images"]).len(), 2);
    let material = &json["materials"][0];
    assert_eq!(material["name"], "paint");
    assert_eq!(material["alphaMode"], "MASK");
    assert_eq!(material["doubleSided"], false);
    assert!(material["normalTexture"].is_object());
    assert!(json["meshes"][0]["primitives"][0]["attributes"]["TANGENT"].is_number());

    let smd = exported_text(&inputs, "--model a", "smd");
    assert_eq!(smd_frame_count(&smd), 1);
}
