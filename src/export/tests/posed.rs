//! What glTF, BVH and SMD files hold.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::{Affine3A, EulerRot, Quat, Vec3, Vec3A, Vec4};
use serde_json::Value;

use super::*;
use crate::anim::{BoundClip, Figure, Mixer, Pose, PoseOptions, Timing, Transform};
use crate::fixtures::fox::{UnitSpec, fmdl, gani};
use crate::fixtures::renderware::{ClumpSpec, dictionary, holding, uv};
use crate::fixtures::{demo_clip, is_near};
use crate::formats::fox::tracks::SegmentKind;
use crate::formats::xml::Element;
use crate::sequence::{Sequence, SequenceMotion};

/// Every clip of `library` in one file.
fn all_in_one(library: &Library, format: Format) -> Vec<u8> {
    let scratch = Scratch::new();
    let report = export_all(
        library,
        &scratch
            .path()
            .join("all")
            .with_extension(format.extension()),
        &as_format(format),
    );
    assert_eq!(report.skipped, []);
    std::fs::read(&report.written[0]).unwrap()
}

fn numbers(line: &str) -> Vec<f32> {
    line.split_whitespace()
        .filter_map(|word| word.parse().ok())
        .collect()
}

#[test]
fn resampled_frames_are_evenly_spaced() {
    // The walk lasts 1.068 s and keeps a steady pace.
    for (rate, count) in [(24.0, 27), (30.0, 33), (60.0, 65)] {
        let bvh = exported(
            "demo_walk_lp",
            &Options {
                frame_rate: Some(rate),
                ..as_format(Format::Bvh)
            },
        );
        let text = String::from_utf8(bvh).unwrap();
        let frames = text
            .lines()
            .skip_while(|line| !line.starts_with("Frame Time"))
            .skip(1);
        let travel: Vec<f32> = frames.map(|line| numbers(line)[2]).collect();
        assert_eq!(travel.len(), count);
        let step = 1.36 / (count - 1) as f32;
        assert!(
            travel
                .array_windows()
                .all(|[from, to]| (to - from - step).abs() < 1e-3),
            "{travel:?}"
        );
    }
}

#[test]
fn every_animation_keys_every_channel_that_any_uses() {
    let json = gltf_json(&all_in_one(&demo_library(), Format::Glb));
    let targets = |animation: &Value| -> BTreeSet<String> {
        animation["channels"]
            .as_array()
            .unwrap()
            .iter()
            .map(|channel| channel["target"].to_string())
            .collect()
    };
    let sets: BTreeSet<_> = json["animations"]
        .as_array()
        .unwrap()
        .iter()
        .map(targets)
        .collect();
    assert_eq!(sets.len(), 1);
    let idle_alone = gltf_json(&exported("demo_idle", &Options::default()));
    assert!(targets(&idle_alone["animations"][0]).len() < targets(&json["animations"][0]).len());
}

#[test]
fn a_material_always_has_a_name() {
    let scratch = Scratch::new();
    let library = open_sound(&[scratch.write(
        "a.uva",
        dictionary(&[uv("a", 0x1C0, 1.0, &[(0.0, [0.0; 6], -1)])]),
    )]);
    assert_eq!(
        gltf_json(&all_in_one(&library, Format::Glb))["materials"][0]["name"],
        "square material 1"
    );
}

#[test]
fn texture_alpha_and_vertex_colours_are_kept() {
    let scratch = Scratch::new();
    let model = ClumpSpec {
        vertex_colour: Some([255, 0, 0, 255]),
        ..ClumpSpec::chain(&[Vec3::Y])
    };
    let files = [
        scratch.write("a.anm", holding(&[Vec3::Y])),
        scratch.write("a.dff", model.bytes()),
    ];
    for (alpha, mode) in [(255, "OPAQUE"), (0, "MASK"), (128, "BLEND")] {
        image::RgbaImage::from_pixel(1, 1, [9, 9, 9, alpha].into())
            .save(scratch.path().join("bricks.png"))
            .unwrap();
        let json = gltf_json(&all_in_one(&open_sound(&files), Format::Glb));
        assert_eq!(json["materials"][0]["alphaMode"], mode);
        assert!(json["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"].is_number());
    }
}

#[test]
fn bvh_offsets_are_the_rest_pose_of_bones_that_have_rest_rotations() {
    let scratch = Scratch::new();
    let mut model = ClumpSpec::chain(&[Vec3::X; 2]);
    model.bones[0].1 =
        Affine3A::from_rotation_translation(Quat::from_rotation_z(90f32.to_radians()), Vec3::X);
    let library = open_sound(&[
        scratch.write("a.anm", holding(&[Vec3::X; 2])),
        scratch.write("a.dff", model.bytes()),
    ]);
    let text = String::from_utf8(all_in_one(&library, Format::Bvh)).unwrap();
    let second_bone_offset = numbers(
        text.lines()
            .filter(|line| line.contains("OFFSET"))
            .nth(2)
            .unwrap(),
    );
    assert!(Vec3::from_slice(&second_bone_offset).abs_diff_eq(Vec3::Y, 1e-5));
    // The clip has the first bone unturned, which is a quarter turn back from its rest.
    assert_eq!(
        numbers(text.lines().last().unwrap())[6..],
        [-90.0, 0.0, 0.0, 0.0, 0.0, 0.0]
    );
}

#[test]
fn smd_reads_back_as_the_pose() {
    let bound = demo_clip("demo_run_lp");
    let text = String::from_utf8(exported("demo_run_lp", &as_format(Format::Smd))).unwrap();
    let nodes = text.lines().skip(2).take_while(|line| *line != "end");
    let rows = text.lines().skip_while(|line| *line != "time 20").skip(1);
    let options = PoseOptions {
        root: RootMode::Origin,
        ..PoseOptions::default()
    };
    let pose = Pose::of(&*bound, bound.clip.timing.time_of(20.0), &options);
    let mut placed: Vec<Transform> = Vec::new();
    for (node, row) in nodes.zip(rows) {
        let [_, x, y, z, about_x, about_y, about_z] = numbers(row)[..] else {
            panic!("{row}")
        };
        let local = Transform::new(
            Quat::from_euler(EulerRot::ZYX, about_z, about_y, about_x),
            Vec3A::new(x, y, z),
        );
        let parent = numbers(node)[1];
        placed.push(if parent < 0.0 {
            local
        } else {
            placed[parent as usize] * local
        });
        if let Some(bone) = bound
            .figure
            .skeleton
            .bones()
            .iter()
            .position(|bone| node.contains(&bone.name))
        {
            assert!(
                is_near(*placed.last().unwrap(), pose.shown(bone), 1e-4),
                "{node}"
            );
        }
    }
    assert_eq!(placed.len(), 54);
    assert!(text.ends_with("end\n") && text.contains("time 44\n") && !text.contains("time 45\n"));
}

#[test]
fn a_bone_named_root_keeps_its_name() {
    let scratch = Scratch::new();
    let unit = UnitSpec::ramp("Root", 10, &[(SegmentKind::Rotation, Vec4::W, Vec4::W)]);
    let library = open_sound(&[
        scratch.write("a.gani", gani(&[unit], 10, false, false)),
        scratch.write("a.fmdl", fmdl(&[("Root".into(), -1, Vec3::ZERO)])),
    ]);
    let text = |format| String::from_utf8(all_in_one(&library, format)).unwrap();
    assert!(text(Format::Smd).contains("0 \"RootMotion\" -1\n1 \"Root\" 0\n"));
    assert!(
        text(Format::Bvh).contains("ROOT RootMotion\n")
            && text(Format::Bvh).contains("JOINT Root\n")
    );
}

fn sequence_selection(items: &str, library: &Library) -> Selection {
    let history = Element::parse(format!("<History>{items}</History>").as_bytes()).unwrap();
    let compiled = Sequence::from_parts(history, Vec::new())
        .compile(library)
        .unwrap();
    let motion = SequenceMotion::new(Arc::new(compiled), library, &mut Vec::new()).unwrap();
    Selection::Motion(Subject {
        name: "sequence".into(),
        resolved: motion.lead.clone(),
        motion: Arc::new(motion),
    })
}

#[test]
fn a_sequence_has_its_own_length_and_its_clips_events() {
    let scratch = Scratch::new();
    let library = demo_library();
    let [start, stride, stop] = ["demo_walk_st", "demo_walk_lp", "demo_walk_ed"]
        .map(|name| demo_clip(name).clip.timing.duration);
    let stopping = start + 3.0 * stride;
    let items = format!(
        r#"<Item Time="0" FragmentID="demo_walk_st"/><Item Time="{start}" FragmentID="demo_walk_lp"/>
        <Item Time="1" FragmentID="demo_wave" ScopeMask="Upper"/><Item Time="{stopping}" FragmentID="demo_walk_ed"/>"#
    );
    let selection = sequence_selection(&items, &library);
    let report = export(
        &library,
        &selection,
        scratch.path(),
        &Options::default(),
        &Progress::default(),
    );
    let json = gltf_json(&std::fs::read(&report.written[0]).unwrap());
    let animation = &json["animations"][0];
    let length =
        json["accessors"][animation["samplers"][0]["input"].as_u64().unwrap() as usize]["max"][0]
            .as_f64()
            .unwrap();
    assert!((length as f32 - stopping - stop).abs() < 1e-3, "{length}");

    let events = animation["extras"]["events"].as_array().unwrap().iter();
    let landings: Vec<f32> = events
        .filter(|event| event["name"] == "right_foot_ground")
        .map(|event| event["time"].as_f64().unwrap() as f32)
        .collect();
    assert_eq!(landings.len(), 5);
    for (landing, strides) in landings.iter().zip([-0.5, 0.5, 1.5, 2.5, 3.5]) {
        assert!(
            (landing - start - strides * stride).abs() < 1e-3,
            "{landings:?}"
        );
    }
    // The last frame still shows the stop, and not the rest pose that follows it.
    let Selection::Motion(Subject { motion, .. }) = &selection else {
        panic!()
    };
    let hand =
        |motion: &dyn Motion| Pose::of(motion, motion.end(), &PoseOptions::default()).bones[8];
    assert!(is_near(
        hand(&**motion),
        hand(&*demo_clip("demo_walk_ed")),
        1e-2
    ));
}

#[test]
fn an_animation_past_the_limit_is_refused_before_it_is_baked() {
    let scratch = Scratch::new();
    let library = demo_library();
    let selection = sequence_selection(
        r#"<Item Time="0" FragmentID="demo_idle"/><Item Time="80000"/>"#,
        &library,
    );
    for format in [Format::Glb, Format::Smd, Format::Bvh] {
        let report = export(
            &library,
            &selection,
            scratch.path(),
            &as_format(format),
            &Progress::default(),
        );
        assert!(report.skipped[0].reason.contains("past the limit"));
    }
    assert_eq!(scratch.path().read_dir().unwrap().count(), 0);
}

/// A clip that cancels the export when some of its frames have been posed.
struct Cancelling {
    bound: Arc<BoundClip>,
    progress: Arc<Progress>,
    poses: AtomicUsize,
}

const POSES_BEFORE_CANCEL: usize = 300;

impl Motion for Cancelling {
    fn figure(&self) -> &Arc<Figure> {
        &self.bound.figure
    }

    fn timing(&self) -> Timing {
        Timing {
            duration: 4.0,
            ..self.bound.timing()
        }
    }

    fn root_at(&self, time: f32) -> Transform {
        self.bound.root_at(time)
    }

    fn bound(&self) -> Option<&BoundClip> {
        None
    }

    fn mix(&self, time: f32, mixer: &mut Mixer) -> Transform {
        if self.poses.fetch_add(1, Ordering::Relaxed) + 1 == POSES_BEFORE_CANCEL {
            self.progress.cancel();
        }
        self.bound.mix(time, mixer)
    }
}

#[test]
fn a_cancel_in_the_middle_stops_at_once_and_leaves_the_old_file() {
    let library = demo_library();
    let resolved = library.resolve(&entry(&library, "demo_idle")).unwrap();
    for (format, rate) in [
        (Format::Glb, 100.0),
        (Format::Smd, 100.0),
        (Format::Bvh, 60.0),
    ] {
        let scratch = Scratch::new();
        let path = scratch.write(&format!("a.{}", format.extension()), "old");
        let motion = Arc::new(Cancelling {
            bound: resolved.bound.clone(),
            progress: Arc::default(),
            poses: 0.into(),
        });
        let selection = Selection::Motion(Subject {
            name: "a".into(),
            motion: motion.clone(),
            resolved: resolved.clone(),
        });
        let options = Options {
            force: true,
            frame_rate: Some(rate),
            ..as_format(format)
        };
        let report = export(&library, &selection, &path, &options, &motion.progress);
        assert!(report.cancelled && report.written.is_empty() && report.skipped.is_empty());
        assert_eq!(motion.poses.load(Ordering::Relaxed), POSES_BEFORE_CANCEL);
        assert_eq!(std::fs::read(path).unwrap(), b"old");
        assert_eq!(scratch.path().read_dir().unwrap().count(), 1);
    }
}
