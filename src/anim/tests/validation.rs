use glam::Vec3;

use super::*;

#[test]
fn a_skeleton_refuses_cycles_and_missing_parents() {
    let cycle = vec![bone(0, Some(1), 0.0), bone(1, Some(0), 0.0)];
    assert_eq!(Skeleton::new(cycle), Err(SkeletonError::Cycle(0)));
    assert_eq!(
        Skeleton::new(vec![bone(0, Some(5), 0.0)]),
        Err(SkeletonError::NoSuchParent {
            bone: 0,
            parent: 5,
            count: 1
        })
    );
}

/// A rig of four joints and three segments, with one animal leg.
fn leg_rig(tip: usize, hoof: usize, ankle: usize) -> RigParts {
    let leg = Drive::Limb(LimbDrive {
        kind: LimbKind::AnimalLeg { hoof, ankle },
        joints: [0, 1, tip],
        target: 0,
        pole: 1,
        hinge: Vec3A::X,
    });
    RigParts {
        units: vec![RigUnit {
            segments: 0..3,
            drives: vec![leg],
            label: None,
        }],
        joints: vec![0, 1, 2, 3],
        segment_count: 3,
        ..RigParts::default()
    }
}

#[test]
fn a_rig_refuses_joints_segments_and_units_that_it_lacks() {
    let sound = leg_rig(2, 3, 2);
    assert!(Rig::new(sound.clone()).is_ok());
    for damaged in [leg_rig(4, 3, 2), leg_rig(2, 4, 2), leg_rig(2, 3, 3)] {
        assert_eq!(Rig::new(damaged), Err(RigError::Unit(0)));
    }

    let mut long_unit = sound.clone();
    long_unit.units[0].segments = 0..4;
    assert_eq!(Rig::new(long_unit), Err(RigError::Unit(0)));

    let mut short_mask = sound.clone();
    short_mask.masks.push(Mask {
        name: "Legs".into(),
        weights: Vec::new(),
    });
    assert_eq!(Rig::new(short_mask), Err(RigError::Mask("Legs".into())));

    let mut lone_side = sound;
    lone_side
        .mirror_pairs
        .push(MirrorPair { left: 0, right: 1 });
    assert_eq!(Rig::new(lone_side), Err(RigError::MirrorPair));
}

#[test]
fn a_figure_refuses_help_bones_of_another_skeleton() {
    let mut figure = Figure::new(three_bones(), None);
    let help_bones = [mirror_help_bone(2), mirror_help_bone(3)];
    assert!(figure.add_help_bones(&help_bones).is_err());
    assert_eq!(figure.help_bone_count(), 0);
}

fn triangle() -> MeshParts {
    let corners = [Vec3::ZERO, Vec3::X, Vec3::Y];
    MeshParts {
        vertices: corners.map(|at| Vertex::rigid(at, Vec3::ZERO, 0)).into(),
        surfaces: vec![Surface {
            indices: vec![0, 1, 2],
            group: 0,
            material: 0,
        }],
        groups: vec![MeshGroup {
            name: String::new(),
            hidden: false,
        }],
        materials: vec![Material::default()],
        joints: vec![Joint::ON_ROOT],
        ..MeshParts::default()
    }
}

#[test]
fn a_mesh_refuses_indices_out_of_range() {
    let lacking = |damage: fn(&mut MeshParts)| {
        let mut parts = triangle();
        damage(&mut parts);
        Mesh::new(parts, &three_bones()).unwrap_err().what
    };
    assert_eq!(lacking(|mesh| mesh.surfaces[0].indices[2] = 3), "vertex");
    assert_eq!(lacking(|mesh| mesh.surfaces[0].group = 1), "group");
    assert_eq!(lacking(|mesh| mesh.surfaces[0].material = 1), "material");
    assert_eq!(
        lacking(|mesh| mesh.joints[0].bone = Some(BoneIndex(3))),
        "bone"
    );
}

#[test]
fn a_mesh_repairs_its_normals_and_weights() {
    let mut parts = triangle();
    parts.joints.push(Joint::ON_ROOT);
    parts.vertices[0].joints = [1, 0, 9, 0];
    parts.vertices[0].weights = [3.0, 1.0, 1.0, f32::NAN];
    let mesh = Mesh::new(parts, &three_bones()).unwrap();
    assert_eq!(mesh.vertices[0], Vertex::rigid(Vec3::ZERO, Vec3::Z, 0));
}
