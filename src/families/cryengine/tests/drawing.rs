//! Skins, attachments, materials and textures.

use std::path::PathBuf;

use glam::Vec3;

use super::project::{EVERY_CLIP, JOINTS, Project, pose, walk};
use crate::anim::Mesh;
use crate::families::LoadedMeshes;
use crate::fixtures::cryengine::{bones, file, texture_header, texture_level, triangle};
use crate::fixtures::{entry, open_sound};
use crate::library::Library;

const SKIN: &str = r#"<Attachment Type="CA_SKIN" AName="body" Binding="objects/body.skin"/>"#;
const RED: u16 = 0xF800;
const BLUE: u16 = 0x001F;

/// Makes a project with a clip that raises the hips by a metre, and a skin on a joint of its own.
fn project() -> Project {
    let project = Project::new(EVERY_CLIP);
    project.write("Animations/Hero/walk.caf", walk(2.0));
    let own = bones(&[JOINTS[0], ("HIPS", Vec3::Z), ("tail", Vec3::Z * 0.5)]);
    let skin = [triangle("cloth", Vec3::Y, 2), vec![own]].concat();
    project.write("Objects/body.skin", file(&skin));
    project
}

fn load(character: PathBuf) -> (Library, LoadedMeshes) {
    let library = open_sound(&[character]);
    let loaded = library.load_meshes(&library.resolve(&entry(&library, "walk")).unwrap());
    (library, loaded)
}

#[track_caller]
fn assert_second_corner_at(library: &Library, mesh: &Mesh, expected: [f32; 3]) {
    let bones = pose(library, "walk", 0.0).bones;
    let joints = mesh.joints.iter();
    let matrices: Vec<_> = joints.map(|joint| joint.skin_matrix(&bones)).collect();
    let corner = mesh.vertices[1].skinned(&matrices);
    assert!(corner.abs_diff_eq(expected.into(), 1e-4), "{corner}");
}

#[test]
fn a_skin_takes_its_nodes_translation_and_adds_the_joints_that_the_skeleton_lacks() {
    let project = project();
    let (library, loaded) = load(project.character("hero", SKIN));
    assert_eq!(pose(&library, "walk", 0.0).bones.len(), 4);
    assert_second_corner_at(&library, &loaded.meshes[0], [-1.0, 1.0, 1.0]);
}

#[test]
fn a_socket_in_model_space_or_on_its_joint_carries_its_model_and_is_offered_by_name() {
    let project = project();
    project.write("Objects/gun.cgf", file(&triangle("", Vec3::ZERO, 0)));
    let places = [
        r#"Position="1,0,3" Rotation="0.7071068,0,0,0.7071068""#,
        r#"Position="9,9,9" RelPosition="0,0,2" RelRotation="0.7071068,0,0,0.7071068""#,
    ];
    for place in places {
        let socket = format!(
            r#"<Attachment Type="CA_BONE" AName="weapon" BoneName="HAND" Flags="1"
            Binding="objects/gun.cgf" {place}/>"#
        );
        let (library, loaded) = load(project.character("hero", &socket));
        let gun = &loaded.meshes[0];
        assert!(gun.groups[0].hidden && gun.groups[0].name == "weapon");
        assert_second_corner_at(&library, gun, [-1.0, 4.0, 1.0]);

        let resolved = library.resolve(&entry(&library, "walk")).unwrap();
        let socket = library.sockets(&resolved, &mut Vec::new()).remove(0);
        assert_eq!(
            (&*socket.name, socket.bone.as_deref()),
            ("weapon", Some("hand"))
        );
        let held = pose(&library, "walk", 0.0).bones[super::project::HAND] * socket.offset;
        let corner = Vec3::from(held.point(-glam::Vec3A::X));
        assert!(corner.abs_diff_eq(Vec3::new(-1.0, 4.0, 1.0), 1e-4));
    }
}

#[test]
fn a_character_that_hangs_on_another_rides_at_rest_and_a_cycle_ends_with_a_message() {
    let project = project();
    let holding = |stem: &str| {
        format!(
            r#"<Attachment Type="CA_BONE" AName="pet" BoneName="hand"
            Binding="objects/hero/{stem}.cdf"/>"#
        )
    };
    project.character("pet", &format!("{SKIN}{}", holding("hero")));
    let (library, loaded) = load(project.character("hero", &holding("pet")));
    assert_eq!(loaded.meshes.len(), 1);
    assert_second_corner_at(&library, &loaded.meshes[0], [-2.0, 2.0, 1.0]);
    assert!(
        loaded.problems[0]
            .message
            .contains("hero.cdf, which leads back")
    );
}

#[test]
fn a_split_texture_gives_its_largest_level_and_what_is_missing_is_one_warning() {
    let project = project();
    let material = r#"<Material><SubMaterials><Material Diffuse="1,0.2158605,0"><Textures>
        <Texture Map="Diffuse" File="./maps/cloth.tif"/></Textures></Material></SubMaterials></Material>"#;
    project.write("Objects/Cloth.mtl", material);
    let gone = r#"<Attachment Type="CA_SKIN" Binding="objects/gone.skin"/>"#;
    let character = project.character("hero", &format!("{SKIN}{gone}"));
    let (_, loaded) = load(character.clone());
    assert_eq!(
        loaded.meshes[0].materials[0].colour,
        Some([255, 128, 0, 255])
    );
    let [problem] = &loaded.problems[..] else {
        panic!("{:?}", loaded.problems);
    };
    assert!(
        problem
            .message
            .ends_with("objects/gone.skin, objects/maps/cloth.dds")
    );

    let side_and_colour = || {
        let (_, loaded) = load(character.clone());
        let image = loaded.meshes[0].materials[0].base_image().unwrap().clone();
        (image.width, image.pixels[0])
    };
    let smallest = [texture_header(32, true), texture_level(4, BLUE)].concat();
    project.write("Objects/Maps/cloth.dds", smallest);
    assert_eq!(side_and_colour(), (4, [0, 0, 255, 255]));
    project.write("Objects/Maps/cloth.dds.1", texture_level(8, BLUE));
    project.write("Objects/Maps/cloth.dds.2", texture_level(16, RED));
    assert_eq!(side_and_colour(), (16, [255, 0, 0, 255]));
}

#[test]
fn without_a_dds_the_image_that_is_named_goes_before_others_of_its_stem() {
    let project = project();
    let material = r#"<Material><Textures>
        <Texture Map="Diffuse" File="objects/cloth.TGA"/></Textures></Material>"#;
    project.write("Objects/cloth.mtl", material);
    project.write("Objects/cloth.png", "damaged");
    project.write("Objects/cloth.tga", "damaged");
    let (_, loaded) = load(project.character("hero", SKIN));
    assert!(loaded.problems[0].to_string().contains("cloth.tga"));
}

#[test]
fn a_subset_whose_material_is_not_drawn_is_left_out() {
    let project = project();
    project.write("Objects/cloth.mtl", r#"<Material Shader="Nodraw"/>"#);
    let (_, loaded) = load(project.character("hero", SKIN));
    assert!(loaded.meshes.is_empty() && loaded.problems.is_empty());
}
