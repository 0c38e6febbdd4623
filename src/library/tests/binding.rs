//! Clips finding their rigs, skeletons and meshes.

use super::*;
use crate::families::fox::built_in::{HUMAN, PES};
use crate::fixtures::fox::{bones_of, frig};
use crate::fixtures::renderware::{clump, dictionary, skeletal, uv};
use crate::fixtures::{is_near, sample};

pub(super) fn skeleton_name(library: &Library) -> String {
    first(library).character.skeleton.as_ref().unwrap().name()
}

/// Where the first vertex of the first mesh ends up.
pub(super) fn first_vertex(library: &Library) -> Vec3 {
    let (mesh, pose) = (
        library.load_meshes(&first(library)).0.remove(0),
        last_pose(library),
    );
    mesh.vertices[0].skinned(
        &mesh
            .joints
            .iter()
            .map(|joint| joint.skin_matrix(&pose.bones))
            .collect::<Vec<_>>(),
    )
}

#[test]
fn among_models_that_fit_a_named_one_wins_and_then_reach() {
    let scratch = Scratch::new();
    let archive = scratch.write("a.mtar", DEMO_ARCHIVE);
    let [child, adult] = [("child.fmdl", 0.7), ("adult.fmdl", 1.0)]
        .map(|(name, scale)| scratch.write(name, fmdl(&bones_of(&HUMAN.skeleton, scale))));
    assert_eq!(
        skeleton_name(&open_sound(std::slice::from_ref(&archive))),
        "adult.fmdl"
    );
    assert_eq!(
        skeleton_name(&open_sound(&[archive.clone(), child.clone()])),
        "child.fmdl"
    );
    assert_eq!(
        skeleton_name(&open_sound(&[adult, archive, child])),
        "adult.fmdl"
    );
}

#[test]
fn a_head_attaches_to_its_body_by_bone_name() {
    let scratch = Scratch::new();
    let head = fmdl(&[
        ("SKL_002_CHEST".into(), -1, Vec3::ZERO),
        ("SKL_003_NECK".into(), 0, Vec3::Y * 0.309),
        ("nose".into(), 1, Vec3::Z),
    ]);
    let library = open_sound(&[
        scratch.write("a.mtar", DEMO_ARCHIVE),
        scratch.write("head.fmdl", head),
    ]);
    assert!(
        first_vertex(&library).abs_diff_eq(
            last_pose(&library).bones[BoneIndex(3)]
                .point(Vec3A::Z)
                .into(),
            1e-5
        )
    );
}

#[test]
fn a_model_is_found_in_the_assets_tree_or_else_asked_for() {
    let scratch = Scratch::new();
    let clip = [scratch.write("Assets/motion/lid.gani", lid_clip())];
    assert!(first(&open_sound(&clip)).need.unwrap().contains(".fmdl"));
    scratch.write("Assets/props/box.fmdl", box_model());
    assert_eq!(skeleton_name(&open_sound(&clip)), "box.fmdl");
}

#[test]
fn an_animal_leg_reaches_and_an_unknown_unit_warns() {
    let (scratch, target) = (Scratch::new(), Vec4::new(0.0, -3.0, 0.5, 0.0));
    let leg = [
        bytes(&[1f32, 0.0, 0.0, 0.0, 0.0, 0.0]),
        bytes(&[0u16, 1, 2, 3, 4, 2, 3, 4, 5]),
    ]
    .concat();
    let names = ["top", "upper", "lower", "ankle", "hoof"];
    let rig = frig(
        &[
            (1, 2, 0, Vec::new()),
            (10, 4, 4, leg),
            (6, 0, 1, Vec::new()),
        ],
        &names.map(|name| (if name == "hoof" { 2 } else { 1 }, name)),
    );
    let bones: Vec<_> = names
        .iter()
        .zip(-1..)
        .map(|(name, parent)| {
            (
                name.to_string(),
                parent,
                if parent < 0 { Vec3::ZERO } else { Vec3::NEG_Y },
            )
        })
        .collect();
    let still = |kind, value| (kind, value, value);
    let pole = Quat::from_rotation_x(1.5).into();
    let units = [
        UnitSpec::ramp(
            "RIG_ROOT",
            10,
            &[
                still(RootRotation, Vec4::W),
                still(RootPosition, Vec4::ZERO),
            ],
        ),
        UnitSpec::ramp(
            "leg",
            10,
            &[
                still(Rotation, Vec4::W),
                still(Position, target),
                still(Rotation, pole),
                still(Rotation, Vec4::W),
            ],
        ),
        UnitSpec::ramp("other", 10, &[]),
    ];
    let library = open_sound(&[
        scratch.write("a.gani", gani(&units, 10, true, false)),
        scratch.write("a.frig", rig),
        scratch.write("a.fmdl", fmdl(&bones)),
    ]);
    let pose = last_pose(&library);
    assert!(
        pose.bones[BoneIndex(4)]
            .translation
            .abs_diff_eq(Vec3A::from_vec4(target), 1e-3)
            && pose.bones[BoneIndex(2)].translation.z > 0.5
    );
    assert!(first(&library).character.warnings[0].contains("type 6"));
}

pub(super) fn pes_clip() -> Vec<u8> {
    let unit = |(index, unit): (usize, &crate::anim::RigUnit)| {
        let is_rotation = |segment| {
            unit.drives
                .iter()
                .any(|drive| drive.rotation_segment() == Some(segment))
        };
        let segments: Vec<_> = unit
            .segments
            .clone()
            .map(|segment| {
                if is_rotation(segment) {
                    (Rotation, Vec4::W, Vec4::W)
                } else {
                    (Position, Vec4::ZERO, Vec4::Y * 0.25)
                }
            })
            .collect();
        if index == 0 {
            root_unit()
        } else {
            UnitSpec::ramp("RIG_sk_root_hip", 10, &segments)
        }
    };
    gani(
        &PES.rig
            .units
            .iter()
            .enumerate()
            .map(unit)
            .collect::<Vec<_>>(),
        10,
        true,
        true,
    )
}

#[test]
fn a_pes_clip_plays_alone_at_a_scale_that_can_be_overridden() {
    let scratch = Scratch::new();
    let mut library = open_sound(&[scratch.write("run.gani", pes_clip())]);
    let lift = |library: &Library| {
        ((last_pose(library).bones[BoneIndex(0)].translation.y - 1.09612) * 1e3).round()
    };
    assert_eq!(
        (lift(&library), first(&library).bound.clip.timing.frame_rate),
        (250.0, Some(30.0))
    );
    library.set_position_scale(PositionScale::Centimetres);
    assert_eq!(lift(&library), 320.0);
}

#[test]
fn a_pes_mesh_is_raised_from_its_a_pose() {
    let scratch = Scratch::new();
    let mesh = fmdl(&[
        ("sk_upperarm_l".into(), -1, Vec3::new(0.195, 1.467, 0.033)),
        ("dsk_deltoid_l".into(), 0, Vec3::new(0.1, -0.1, 0.0)),
    ]);
    let library = open_sound(&[
        scratch.write("run.gani", pes_clip()),
        scratch.write("shirt.fmdl", mesh),
    ]);
    assert!(
        first_vertex(&library).abs_diff_eq(Vec3::new(0.336, 1.717, 0.033), 0.006),
        "{}",
        first_vertex(&library)
    );
}

/// Found by fuzzing: a position that claimed the number of a rotation overflowed the pose.
#[test]
fn a_curve_cannot_feed_a_segment_of_another_kind() {
    let (scratch, mut data) = (Scratch::new(), pes_clip());
    let record = data
        .windows(4)
        .position(|bytes| bytes == [9, 0, 0x83, 16])
        .unwrap();
    data[record] = 4;
    assert!(
        last_pose(&open_sound(&[scratch.write("a.gani", data)]))
            .bones
            .iter()
            .all(|bone| bone.rotation.is_normalized())
    );
}

#[test]
fn renderware_keys_replace_the_rest_pose_under_a_scaled_frame() {
    let (scratch, key) = (Scratch::new(), [0.0, 0.0, 0.0, 1.0, 3.0, 0.0, 0.0]);
    let animation = scratch.write(
        "a.anm",
        skeletal(
            1.0,
            &[(0.0, key, -1), (0.0, key, -1), (1.0, key, 0), (1.0, key, 1)],
        ),
    );
    assert!(
        first(&open_sound(&[
            animation.clone(),
            scratch.write("b.dff", clump(3, 1.0, ""))
        ]))
        .need
        .unwrap()
        .contains("2 nodes, but the skeleton of b.dff has 3")
    );
    scratch.write("a.dff", clump(2, 2.0, ""));
    assert!(first_vertex(&open_sound(&[animation])).abs_diff_eq(Vec3::X * 12.0, 1e-4));
}

#[test]
fn a_uv_animation_takes_its_mesh_and_a_loose_image_or_else_a_square() {
    let scratch = Scratch::new();
    let path = [scratch.write(
        "a.uva",
        dictionary(&[uv(
            "Scroll",
            0x1C0,
            1.0,
            &[(0.0, [0.0; 6], -1), (1.0, [1.0; 6], 0)],
        )]),
    )];
    let dressed = || {
        Some(open_sound(&path))
            .map(|library| library.load_meshes(&first(&library)).0.remove(0))
            .map(|mesh| {
                (
                    mesh.vertices.len(),
                    mesh.materials[0].is_bound_to("Scroll"),
                    mesh.materials[0]
                        .texture
                        .clone()
                        .unwrap()
                        .image
                        .unwrap()
                        .width,
                )
            })
    };
    assert_eq!(dressed(), Some((4, true, 256)));
    scratch.write("a.dff", clump(1, 1.0, "scroll"));
    image::RgbaImage::new(2, 2)
        .save(scratch.path().join("bricks.png"))
        .unwrap();
    assert_eq!(dressed(), Some((3, true, 2)));
}

#[test]
#[ignore = "needs the samples"]
fn the_built_in_rigs_are_the_ones_in_the_files() {
    for (file, built_in) in [
        ("fox/human_finger.frig", &HUMAN),
        ("constructed/body_skel.frig", &PES),
    ] {
        let Content::Rig(rig) = open_sound(&[sample(file)]).assets()[0].content.clone() else {
            panic!("{file}")
        };
        assert_eq!(
            (&rig.units, &rig.joints),
            (&built_in.rig.units, &built_in.rig.joints)
        );
    }
}

#[test]
#[ignore = "needs the samples"]
fn a_compressed_renderware_clip_poses_like_its_twin() {
    let bound_clips = [
        "renderware/sdk_hanim4_type1.anm",
        "renderware/sdk_hanim4_type2.anm",
    ]
    .map(|file| first(&open_sound(&[sample(file)])).bound);
    for frame in 0..280 {
        let [plain, compressed] = bound_clips
            .each_ref()
            .map(|bound| Pose::of(&**bound, frame as f32 / 30.0, &PoseOptions::default()).bones);
        assert!(
            plain.len() == 56
                && plain
                    .iter()
                    .zip(compressed)
                    .all(|(a, b)| is_near(*a, b, 0.05)
                        && a.rotation.angle_between(b.rotation) < 0.005)
        );
    }
}
