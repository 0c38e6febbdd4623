//! Clips on their rigs, skeletons and meshes.

use glam::{Quat, Vec3, Vec3A, Vec4};

use crate::anim::{BoneIndex, Pose, PoseOptions, RootMode};
use crate::families::DEMO_ARCHIVE;
use crate::families::fox::assets::read_rig;
use crate::families::fox::built_in::{HUMAN, PES};
use crate::fixtures::fox::{ClipKind, UnitSpec, fmdl, frig, gani, with_hidden_group};
use crate::fixtures::scenes::{FRAMES, box_model, first_clip, first_vertex, last_place};
use crate::fixtures::{Scratch, bytes, open_sound, sample};
use crate::formats::fox::fmdl::Fmdl;
use crate::formats::fox::tracks::SegmentKind::{
    self, Position, RootPosition, RootRotation, Rotation,
};
use crate::storage::Source;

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
    let nose = last_place(&library, 3).point(Vec3A::Z);
    assert!(first_vertex(&library).abs_diff_eq(nose.into(), 1e-5));
}

/// Makes a unit whose segments each hold one value throughout.
fn still_unit(name: &str, segments: &[(SegmentKind, Vec4)]) -> UnitSpec {
    let ramps: Vec<_> = segments
        .iter()
        .map(|&(kind, value)| (kind, value, value))
        .collect();
    UnitSpec::ramp(name, FRAMES, &ramps)
}

#[test]
fn an_animal_leg_reaches_and_an_unknown_unit_warns() {
    let hinge = bytes(&[1f32, 0.0, 0.0, 0.0, 0.0, 0.0]);
    let joints_and_segments = bytes(&[0u16, 1, 2, 3, 4, 2, 3, 4, 5]);
    let root_unit = (1, 2, 0, Vec::new());
    let leg_unit = (10, 4, 4, [hinge, joints_and_segments].concat());
    let unknown_unit = (6, 0, 1, Vec::new());
    let joints = [
        (1, "top"),
        (1, "upper"),
        (1, "lower"),
        (1, "ankle"),
        (2, "hoof"),
    ];
    let rig = frig(&[root_unit, leg_unit, unknown_unit], &joints);

    let model = fmdl(&[
        ("top".into(), -1, Vec3::ZERO),
        ("upper".into(), 0, Vec3::NEG_Y),
        ("lower".into(), 1, Vec3::NEG_Y),
        ("ankle".into(), 2, Vec3::NEG_Y),
        ("hoof".into(), 3, Vec3::NEG_Y),
    ]);

    let target = Vec3A::new(0.0, -3.0, 0.5);
    let leg = [
        (Rotation, Vec4::W),
        (Position, target.extend(0.0)),
        (Rotation, Quat::from_rotation_x(1.5).into()),
        (Rotation, Vec4::W),
    ];
    let units = [
        still_unit(
            "RIG_ROOT",
            &[(RootRotation, Vec4::W), (RootPosition, Vec4::ZERO)],
        ),
        still_unit("leg", &leg),
        still_unit("other", &[]),
    ];

    let scratch = Scratch::new();
    let library = open_sound(&[
        scratch.write("a.gani", gani(&units, FRAMES, ClipKind::MgsvRig)),
        scratch.write("a.frig", rig),
        scratch.write("a.fmdl", model),
    ]);
    assert!(
        last_place(&library, 4)
            .translation
            .abs_diff_eq(target, 1e-3)
    );
    assert!(last_place(&library, 2).translation.z > 0.5);
    assert!(first_clip(&library).character.warnings[0].contains("type 6"));
}

#[test]
fn a_model_whose_groups_are_all_hidden_is_shown() {
    let model = with_hidden_group(box_model());
    assert!(Fmdl::read(&model).unwrap().groups().unwrap()[0].hidden);

    let scratch = Scratch::new();
    let library = open_sound(&[scratch.write("a.fmdl", model)]);
    let loaded = library.load_meshes(&library.at_rest(&library.assets()[0]));
    let mesh = &loaded.meshes[0];
    assert!(!mesh.is_hidden(&mesh.surfaces[0]));
}

#[test]
fn a_one_frame_clip_is_its_frame_0_at_any_time() {
    let scratch = Scratch::new();
    let wild = Vec4::new(1794.0, 195.0, -1550.0, 0.0);
    let units = [
        UnitSpec::ramp("RIG_ROOT", 1, &[(RootPosition, Vec4::ZERO, wild)]),
        UnitSpec::ramp("lid", 1, &[(Position, Vec4::ZERO, wild)]),
    ];
    let library = open_sound(&[
        scratch.write("a.gani", gani(&units, 1, ClipKind::MgsvBones)),
        scratch.write("a.fmdl", box_model()),
    ]);
    let bound = first_clip(&library).bound;
    let options = PoseOptions {
        root: RootMode::Origin,
        ..PoseOptions::default()
    };
    let lid = Pose::of(&*bound, 1.0, &options).shown(BoneIndex(1));
    assert_eq!(lid.translation, Vec3A::Y);
    assert_eq!(bound.clip.root_at(1.0).translation, Vec3A::ZERO);
}

#[test]
#[ignore = "needs the samples"]
fn the_built_in_rigs_are_the_ones_in_the_files() {
    for (file, built_in) in [
        ("fox/human_finger.frig", &HUMAN),
        ("constructed/body_skel.frig", &PES),
    ] {
        let rig = read_rig(&Source::disk(&sample(file)).unwrap()).unwrap();
        assert_eq!(rig.units, built_in.rig.units, "{file}");
        assert_eq!(rig.joints, built_in.rig.joints, "{file}");
    }
}
