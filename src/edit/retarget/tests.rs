use std::f32::consts::FRAC_PI_2;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{Quat, Vec3, Vec3A, Vec4};

use super::alignment::angle_between;
use super::conversion::{Retargeted, retarget};
use crate::anim::{
    Blend, Bone, BoneIndex, BoundClip, Clip, Curve, CurveKind, Figure, Motion, Pose, PoseOptions,
    RootMode, Skeleton, Target, Transform,
};
use crate::catalog::ClipEntry;
use crate::edit::sampled::{FOX_RATE, fox_frames};
use crate::export::{Options, Selection, export};
use crate::fixtures::{Scratch, demo_clip, demo_library, entry, open, open_sound, sample};
use crate::library::Library;
use crate::progress::Progress;

const WALK: &str = "demo_walk_lp";
const METRES: f32 = 1e-4;
const RADIANS: f32 = 2e-4;

fn pose_on(motion: &dyn Motion, frame: usize, mirror: bool) -> Pose {
    let options = PoseOptions {
        root: RootMode::Authored,
        mirror,
        ..PoseOptions::default()
    };
    Pose::of(motion, frame as f32 / FOX_RATE, &options)
}

#[track_caller]
fn assert_near(found: Transform, wanted: Transform) {
    let distance = found.translation.distance(wanted.translation);
    let angle = angle_between(found.rotation, wanted.rotation);
    assert!(
        distance < METRES && angle < RADIANS,
        "{distance} m, {angle} rad"
    );
}

#[track_caller]
fn assert_same_motion(found: &Retargeted, wanted: &dyn Motion, mirror: bool) {
    assert_eq!(found.sampled.last_frame(), fox_frames(wanted));
    for (number, frame) in found.sampled.frames.iter().enumerate() {
        let pose = pose_on(wanted, number, mirror);
        assert_near(frame.root, pose.root);
        for (bone, expected) in frame.bones.iter().zip(&pose.bones) {
            assert_near(*bone, *expected);
        }
    }
}

/// How another tool might hold a Fox clip.
struct Tool {
    /// It takes the game's space to the tool's.
    space: Transform,
    name: fn(&str) -> String,
    has_root: bool,
    /// What is done to each bone's transform at rest, relative to its parent.
    rest: fn(&str, Transform) -> Transform,
}

impl Tool {
    const PLAIN: Self = Self {
        space: Transform::IDENTITY,
        name: |name| name.into(),
        has_root: true,
        rest: |_, rest| rest,
    };

    /// Returns `clip` on a skeleton with no rig, whose every bone has axes of its own.
    fn rebuild(&self, clip: &BoundClip) -> BoundClip {
        let skeleton = &clip.figure.skeleton;
        let mut at_rest = skeleton.rest_pose().to_vec();
        for (index, bone) in skeleton.parents_first() {
            let above = match bone.parent {
                Some(parent) => at_rest[parent],
                None => Transform::at(Vec3::Y),
            };
            at_rest[index] = above * (self.rest)(&bone.name, bone.rest);
        }
        let mut poses = vec![self.locals(skeleton, Transform::IDENTITY, &at_rest.raw)];
        let mut times = Vec::new();
        for frame in 0..=fox_frames(clip) as usize {
            let pose = pose_on(clip, frame, false);
            poses.push(self.locals(skeleton, pose.root, &pose.bones.raw));
            times.push(frame as f32 / FOX_RATE);
        }

        let top_name = if self.has_root { "Root" } else { "Armature" };
        let mut bones = vec![Bone::new((self.name)(top_name), Some(0), None, poses[0][0])];
        for (bone, rest) in skeleton.bones().iter().zip(&poses[0][1..]) {
            let parent = BoneIndex(bone.parent.map_or(0, |parent| parent.0 + 1));
            let hash = Some(bones.len() as u32);
            bones.push(Bone::new(
                (self.name)(&bone.name),
                hash,
                Some(parent),
                *rest,
            ));
        }
        let mut keys = Clip {
            timing: clip.timing(),
            ..Clip::default()
        };
        for joint in 0..bones.len() {
            let locals = poses[1..].iter().map(|pose| pose[joint]);
            let rotations = locals.clone().map(|key| Vec4::from(key.rotation)).collect();
            let positions = locals.map(|key| key.translation.extend(0.0)).collect();
            let curves = [
                Curve::new(CurveKind::Rotation, times.clone(), rotations),
                Curve::new(CurveKind::Position, times.clone(), positions),
            ];
            keys.add_track(
                String::new(),
                Target::Bone(joint as u32),
                Blend::Replace,
                curves,
            );
        }
        let figure = Figure::new(Skeleton::new(bones).unwrap(), None);
        BoundClip::new(Arc::new(keys), Arc::new(figure))
    }

    /// Each joint relative to its parent, the root first.
    fn locals(&self, skeleton: &Skeleton, root: Transform, bones: &[Transform]) -> Vec<Transform> {
        let place = |joint: usize, placed: Transform| {
            let axes = Quat::from_scaled_axis(Vec3::new(1.0, joint as f32, 2.0));
            let moved = self.space * root * placed;
            Transform::new(moved.rotation * axes, moved.translation)
        };
        let mut locals = vec![place(0, Transform::IDENTITY)];
        for (index, bone) in skeleton.bones().iter().enumerate() {
            let above = match bone.parent {
                Some(parent) => place(parent.0 + 1, bones[parent.0]),
                None => locals[0],
            };
            locals.push(place(index + 1, bones[index]).relative_to(above));
        }
        locals
    }
}

fn bone(figure: &Figure, name: &str) -> BoneIndex {
    let mut bones = figure.skeleton.indices();
    bones
        .find(|bone| figure.skeleton.name(*bone) == name)
        .unwrap()
}

#[test]
fn names_axes_units_and_up_axis_make_no_difference() {
    let walk = demo_clip(WALK);
    let inches_with_z_up = Tool {
        space: Transform {
            scale: 39.37,
            ..Transform::turned(Quat::from_rotation_x(FRAC_PI_2))
        },
        name: |name| format!("Armature|{}.001", name.to_lowercase()),
        ..Tool::PLAIN
    };
    let hashes_facing_askew = Tool {
        space: Transform::turned(Quat::from_rotation_y(2.5)),
        name: |name| match name {
            "Root" => name.into(),
            _ => format!("{:08x}", crate::formats::fox::hash::str_code32(name)),
        },
        ..Tool::PLAIN
    };
    for tool in [Tool::PLAIN, inches_with_z_up, hashes_facing_askew] {
        let found = retarget(&tool.rebuild(&walk), &walk.figure).unwrap();
        assert_same_motion(&found, &*walk, false);
        assert_eq!(found.losses, Vec::<String>::new());
    }
}

#[test]
fn with_no_root_one_is_put_under_the_waist() {
    let walk = demo_clip(WALK);
    let tool = Tool {
        has_root: false,
        ..Tool::PLAIN
    };
    let found = retarget(&tool.rebuild(&walk), &walk.figure).unwrap();
    assert!(found.losses[0].contains("under the waist"));
    let waist = bone(&walk.figure, "SKL_000_WAIST");
    for (number, frame) in found.sampled.frames.iter().enumerate() {
        let wanted = pose_on(&*walk, number, false).shown(waist);
        assert_near(frame.root * frame.bones[waist], wanted);
        assert_near(frame.root, Transform::at(wanted.translation.with_y(0.0)));
    }
}

#[test]
fn arms_that_rest_in_an_a_pose_still_reach_the_same_places() {
    let walk = demo_clip(WALK);
    let tool = Tool {
        rest: |name, rest| match name {
            "SKL_011_LUARM" => rest * Transform::turned(Quat::from_rotation_z(-0.8)),
            "SKL_021_RUARM" => rest * Transform::turned(Quat::from_rotation_z(0.8)),
            _ => rest,
        },
        ..Tool::PLAIN
    };
    let found = retarget(&tool.rebuild(&walk), &walk.figure).unwrap();
    assert!(
        found.losses[0].ends_with("SKL_011_LUARM, SKL_021_RUARM"),
        "{:?}",
        found.losses
    );
    let hand = bone(&walk.figure, "SKL_013_LHAND");
    let wanted = pose_on(&*walk, 9, false).bones[hand].translation;
    assert!(
        found.sampled.frames[9].bones[hand]
            .translation
            .distance(wanted)
            < 0.005
    );
}

#[test]
fn another_build_takes_the_rotations_and_keeps_its_lengths() {
    let walk = demo_clip(WALK);
    let mut bones = walk.figure.skeleton.bones().raw.to_vec();
    for bone in &mut bones {
        let is_arm = bone.name.contains("FARM") || bone.name.contains("HAND");
        bone.rest.translation *= if is_arm { 0.6 } else { 0.8 };
    }
    let small = Arc::new(Figure::new(
        Skeleton::new(bones).unwrap(),
        walk.figure.rig.clone(),
    ));
    let found = retarget(&*walk, &small).unwrap();
    assert!(found.losses[0].contains("another build"));

    let frame = &found.sampled.frames[20];
    let wanted = pose_on(&*walk, 20, false);
    let [hand, elbow, foot] =
        ["SKL_013_LHAND", "SKL_012_LFARM", "SKL_032_LFOOT"].map(|name| bone(&small, name));
    assert!(angle_between(frame.bones[hand].rotation, wanted.bones[hand].rotation) < RADIANS);
    let forearm = frame.bones[hand]
        .relative_to(frame.bones[elbow])
        .translation;
    assert!(forearm.distance(small.skeleton.bones()[hand].rest.translation) < METRES);
    let found_foot = (frame.root * frame.bones[foot]).translation;
    assert!(found_foot.distance(wanted.shown(foot).translation * 0.8) < METRES);
}

#[test]
fn what_is_lost_is_named_and_too_few_bones_are_refused() {
    let walk = demo_clip(WALK);
    let tool = Tool {
        name: |name| {
            name.replace("SKL_012_LFARM", "Elbow")
                .replace("SKL_033_LTOE", "Toe")
        },
        ..Tool::PLAIN
    };
    let mut source = tool.rebuild(&walk);
    let head = bone(&source.figure, "SKL_004_HEAD");
    let mut clip = Clip::clone(&source.clip);
    let swelling = Curve::new(
        CurveKind::Scale,
        vec![0.0, 1.0],
        vec![Vec4::X, Vec4::X * 2.0],
    );
    clip.add_track(
        String::new(),
        Target::Bone(head.0 as u32),
        Blend::Replace,
        [swelling],
    );
    source = BoundClip::new(Arc::new(clip), source.figure);
    let losses = retarget(&source, &walk.figure).unwrap().losses.join("; ");
    for words in [
        "lacks 2 bones of the rig, left at rest: SKL_012_LFARM",
        "lost: SKL_004_HEAD",
    ] {
        assert!(losses.contains(words), "{losses}");
    }

    let without_fingers = Tool {
        name: |name| name.replace("SKL_1", "left").replace("SKL_2", "right"),
        ..Tool::PLAIN
    };
    let found = retarget(&without_fingers.rebuild(&walk), &walk.figure).unwrap();
    assert!(found.losses[0].starts_with("it lacks 32 bones"));

    let strange = Tool {
        name: |name| name.replace("SKL", "joint"),
        ..Tool::PLAIN
    };
    let error = retarget(&strange.rebuild(&walk), &walk.figure)
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("only 0 of") && error.contains("lacks SKL_000_WAIST"),
        "{error}"
    );
}

fn clip_of_file(path: PathBuf) -> Arc<BoundClip> {
    let library = open_sound(&[path]);
    library
        .resolve(library.clips().next().unwrap())
        .unwrap()
        .bound
}

fn exported(library: &Library, entry: &Arc<ClipEntry>, options: &Options) -> Arc<BoundClip> {
    let scratch = Scratch::new();
    let path = scratch.path().join("clip.glb");
    let selection = Selection::Clips(vec![entry.clone()]);
    export(library, &selection, &path, options, &Progress::default());
    clip_of_file(path)
}

fn assert_exports_return(library: &Library, entry: &Arc<ClipEntry>) {
    let original = library.resolve(entry).unwrap().bound;
    let plain = Options {
        root: RootMode::Authored,
        ..Options::default()
    };
    let mirrored = Options {
        mirror: true,
        ..plain.clone()
    };
    let for_animators = Options {
        orient_bones: true,
        rest_on_floor: true,
        scale: 100.0,
        ..plain.clone()
    };
    for options in [plain, mirrored, for_animators] {
        let source = exported(library, entry, &options);
        assert_eq!(source.timing().loops, original.timing().loops);
        assert_eq!(source.clip.tracks[0].target, Target::Root);
        let found = retarget(&*source, &original.figure).unwrap();
        assert_same_motion(&found, &*original, options.mirror);
        assert_eq!(found.losses, Vec::<String>::new());
    }
}

#[test]
fn an_export_comes_back_as_it_left() {
    let library = demo_library();
    assert_exports_return(&library, &entry(&library, WALK));
}

const HUMAN: &[&str] = &["fox/Hostage2_layers.mtar"];
const GOAT: &[&str] = &[
    "fox/Goat_layers.mtar",
    "fox/tpp_goat.frig",
    "fox/kkl0_main0_def.fmdl",
];
const RAT: &[&str] = &["fox/TppRat_layers.mtar", "fox/san0_main0_def.fmdl"];

fn open_samples(names: &[&str]) -> Library {
    open(&Vec::from_iter(names.iter().map(|name| sample(name)))).0
}

#[test]
#[ignore = "needs the samples"]
fn real_clips_come_back_from_their_exports_and_only_to_their_own_kind() {
    let mut clips = Vec::new();
    for (files, position) in [(HUMAN, 14), (GOAT, 7), (RAT, 2)] {
        let library = open_samples(files);
        let entry = library.clips().nth(position).unwrap();
        assert_exports_return(&library, entry);
        clips.push(library.resolve(entry).unwrap().bound);
    }
    for source in &clips {
        for target in &clips {
            let outcome = retarget(&**source, &target.figure);
            assert_eq!(outcome.is_ok(), Arc::ptr_eq(source, target));
        }
    }
}

#[test]
#[ignore = "needs the samples"]
fn a_clip_that_was_changed_in_blender_has_its_joints_where_blender_had_them() {
    let expected = std::fs::read(sample("expected/round_trip.json")).unwrap();
    let expected: serde_json::Value = serde_json::from_slice(&expected).unwrap();
    let library = open_samples(HUMAN);
    let figure = &library
        .resolve(library.clips().nth(14).unwrap())
        .unwrap()
        .bound
        .figure;
    let found = retarget(&*clip_of_file(sample("edits/arm_raised.glb")), figure).unwrap();
    assert_eq!(found.losses, Vec::<String>::new());
    let frames = &found.sampled.frames;
    for pose in expected["from_blender"][0]["poses"].as_array().unwrap() {
        let place = pose["share"].as_f64().unwrap() as f32 * found.sampled.last_frame() as f32;
        for (name, at) in pose["joints"].as_object().unwrap() {
            let [before, after] = [place.floor(), place.ceil()].map(|number| {
                let frame = &frames[number as usize];
                (frame.root * frame.bones[bone(figure, name)]).translation
            });
            let wanted: [f32; 3] = serde_json::from_value(at.clone()).unwrap();
            let distance = before
                .lerp(after, place.fract())
                .distance(Vec3A::from(wanted));
            assert!(distance < 0.001, "{name}: {distance}");
        }
    }
}

#[test]
fn a_motion_whose_poses_would_not_fit_in_memory_is_refused() {
    let bone = |hash| Bone::new(String::new(), Some(hash), None, Transform::IDENTITY);
    let skeleton = Skeleton::new((0..2000).map(bone).collect()).unwrap();
    let figure = Arc::new(Figure::new(skeleton, None));
    let mut clip = Clip {
        timing: demo_clip(WALK).timing(),
        ..Clip::default()
    };
    clip.timing.duration = 100.0;
    let source = BoundClip::new(Arc::new(clip), figure.clone());
    let message = retarget(&source, &figure).unwrap_err().to_string();
    assert!(message.ends_with("2000 bones: keep it to 4000 frames"));
}
