#![allow(clippy::indexing_slicing)]

use std::f32::consts::FRAC_PI_2;

use base64::Engine;
use glam::{Mat4, Quat, Vec3};
use serde_json::{Value, json};

use crate::anim::{AlphaUse, Pose, PoseOptions, RootMode};
use crate::fixtures::gltf::GltfBuilder;
use crate::fixtures::{self, Scratch, bytes, open, open_sound};
use crate::library::{Library, ResolvedClip};
use crate::problem::Problem;

const HIPS: usize = 1;
const HAND: usize = 2;
const TRIANGLE: [[f32; 3]; 3] = [[0.0, 1.0, 0.0], [0.5, 1.0, 0.0], [0.5, 1.5, 0.0]];

/// Two bones in centimetres under a node of scale 0.01. A skinned triangle follows the hand, which
/// also holds a stretched copy of it.
fn arm() -> GltfBuilder {
    let mut file = GltfBuilder::of_nodes(json!([
        {"name": "Armature", "scale": [0.01, 0.01, 0.01], "children": [1, 3]},
        {"name": "Hips", "translation": [0, 100, 0], "children": [2]},
        {"name": "Hand", "translation": [50, 0, 0], "children": [4]},
        {"name": "Body", "mesh": 0, "skin": 0},
        {"name": "Sword", "mesh": 0, "scale": [100, 200, 100]},
    ]));
    let binds = [Vec3::Y, Vec3::new(0.5, 1.0, 0.0)].map(|at| {
        let bound = Mat4::from_translation(at) * Mat4::from_scale(Vec3::splat(0.01));
        bound.inverse().to_cols_array()
    });
    let binds = file.floats(&binds);
    file.json["skins"] = json!([{"joints": [HIPS, HAND], "inverseBindMatrices": binds}]);
    let attributes = json!({
        "POSITION": file.floats(&TRIANGLE),
        "JOINTS_0": file.floats(&[[1.0, 0.0, 0.0, 0.0]; 3]),
        "WEIGHTS_0": file.floats(&[[1.0, 0.0, 0.0, 0.0]; 3]),
    });
    file.json["meshes"] = json!([{"primitives": [{"attributes": attributes}]}]);
    file
}

/// The arm, which turns a quarter about Z in a second that starts at 2 s.
fn waving_arm() -> GltfBuilder {
    let mut file = arm();
    file.animation("wave");
    let keys = [Quat::IDENTITY, Quat::from_rotation_z(FRAC_PI_2)];
    let keys = file.floats(&keys.map(|key| key.to_array()));
    file.channel(HIPS, "rotation", &[2.0, 3.0], keys);
    file
}

fn add(file: &GltfBuilder) -> (Library, Vec<Problem>) {
    let mut library = Library::default();
    let problems = library.add_bytes("a.glb", file.glb().into());
    (library, problems)
}

fn first_clip(library: &Library) -> ResolvedClip {
    library.resolve(library.clips().next().unwrap()).unwrap()
}

fn pose(resolved: &ResolvedClip, time: f32) -> Pose {
    let options = PoseOptions {
        root: RootMode::Authored,
        ..PoseOptions::default()
    };
    Pose::of(&*resolved.bound, time, &options)
}

#[track_caller]
fn assert_at(resolved: &ResolvedClip, bone: &str, time: f32, expected: [f32; 3]) {
    let skeleton = &resolved.character.figure.skeleton;
    let index = skeleton.indices().find(|own| skeleton.name(*own) == bone);
    let found = pose(resolved, time).shown(index.unwrap()).translation;
    assert!(found.abs_diff_eq(expected.into(), 2e-4), "{found}");
}

/// Where the last vertex of each mesh is at `time`.
fn mesh_tips(library: &Library, resolved: &ResolvedClip, time: f32) -> Vec<[f32; 3]> {
    let pose = pose(resolved, time);
    let mut tips = Vec::new();
    for mesh in library.load_meshes(resolved).meshes {
        let joints = mesh.joints.iter();
        let matrices: Vec<Mat4> = joints.map(|joint| joint.skin_matrix(&pose.bones)).collect();
        let tip = pose.root.point(mesh.vertices[2].skinned(&matrices).into());
        tips.push(((tip * 1000.0).round() / 1000.0).into());
    }
    tips
}

#[test]
fn a_scaled_armature_plays_in_metres_with_its_skin_and_what_it_holds() {
    let (library, problems) = add(&waving_arm());
    assert_eq!(problems, []);
    let resolved = first_clip(&library);
    assert_eq!(library.name(library.clips().next().unwrap()), "wave");
    assert_eq!(resolved.bound.clip.timing.duration, 1.0);
    assert_at(&resolved, "Hand", 0.0, [0.5, 1.0, 0.0]);
    assert_at(&resolved, "Hand", 1.0, [0.0, 1.5, 0.0]);
    let tips = mesh_tips(&library, &resolved, 1.0);
    assert_eq!(tips, [[-3.0, 2.0, 0.0], [-0.5, 1.5, 0.0]]);
    assert_eq!(resolved.character.warnings, Vec::<String>::new());
}

#[test]
fn a_model_with_no_animation_is_shown_at_rest() {
    let (library, _) = add(&arm());
    assert_eq!(library.clips().count(), 0);
    let resolved = library.at_rest(&library.assets()[0]);
    let tips = mesh_tips(&library, &resolved, 0.0);
    assert_eq!(tips, [[1.0, 4.0, 0.0], [0.5, 1.5, 0.0]]);
}

#[test]
fn steps_hold_and_splines_follow_their_tangents() {
    let mut file = arm();
    file.animation("move");
    let steps = file.floats(&[[0.0, 100.0, 0.0], [0.0, 200.0, 0.0]]);
    file.channel(HIPS, "translation", &[0.0, 1.0], steps)["interpolation"] = json!("STEP");
    let zero = [0.0; 3];
    let spline = file.floats(&[zero, zero, [100.0, 0.0, 0.0], zero, zero, zero]);
    file.channel(HAND, "translation", &[0.0, 2.0], spline)["interpolation"] = json!("CUBICSPLINE");
    let resolved = first_clip(&add(&file).0);
    assert_at(&resolved, "Hand", 0.5, [0.28125, 1.0, 0.0]);
    assert_at(&resolved, "Hand", 1.0, [0.25, 2.0, 0.0]);
}

#[test]
fn sparse_and_normalised_accessors_are_read() {
    let mut file = arm();
    file.animation("move");
    let view = file.view(&bytes(&[0, 0, 23170, 23170i16]));
    let turn = file.accessor(json!({
        "bufferView": view, "componentType": 5122, "normalized": true, "type": "VEC4", "count": 1,
    }));
    file.channel(HIPS, "rotation", &[0.0], turn);
    let sparse = json!({
        "count": 1,
        "indices": {"bufferView": file.view(&[1]), "componentType": 5121},
        "values": {"bufferView": file.view(&bytes(&[0.0, 0.0, 300f32]))},
    });
    let moves =
        file.accessor(json!({"componentType": 5126, "type": "VEC3", "count": 2, "sparse": sparse}));
    file.channel(HIPS, "translation", &[0.0, 1.0], moves);
    let resolved = first_clip(&add(&file).0);
    assert_at(&resolved, "Hand", 0.0, [0.0, 0.5, 0.0]);
    assert_at(&resolved, "Hand", 1.0, [0.0, 0.5, 3.0]);
}

#[test]
fn a_joint_called_root_carries_the_root_motion_and_the_scenery_stays() {
    let turned = Quat::from_rotation_x(-FRAC_PI_2).to_array();
    let mut file = arm();
    file.json["nodes"] = json!([
        {"name": "Root", "rotation": turned, "children": [1]},
        {"name": "Hips", "translation": [0, 0, 1]},
        {"name": "Floor", "mesh": 0},
    ]);
    file.json["skins"] = json!([{"joints": [0, 1]}]);
    file.animation("walk");
    let way = file.floats(&[[0.0, 0.0, 0.0], [0.0, 0.0, 2.0], [0.0, 0.0, 4.0]]);
    file.channel(0, "translation", &[0.0, 0.04, 0.08], way);
    let (library, _) = add(&file);
    let resolved = first_clip(&library);
    assert_eq!(resolved.bound.clip.timing.frames(), Some(2));
    let root = pose(&resolved, 0.08).root;
    assert_eq!(root.translation.z, 4.0);
    assert!(root.rotation.is_near_identity());
    assert_at(&resolved, "Hips", 0.08, [0.0, 1.0, 4.0]);
    assert_eq!(mesh_tips(&library, &resolved, 0.06), [[0.5, 1.5, 0.0]]);
}

#[test]
fn nodes_that_stand_in_a_pose_get_their_rest_from_the_skin() {
    let mut file = waving_arm();
    let bent = Quat::from_rotation_y(1.0);
    file.json["nodes"][HAND]["rotation"] = json!(bent.to_array());
    let resolved = first_clip(&add(&file).0);
    let skeleton = &resolved.character.figure.skeleton;
    assert!(skeleton.bones().raw[1].rest.rotation.is_near_identity());
    assert!(
        pose(&resolved, 0.0).bones.raw[1]
            .rotation
            .abs_diff_eq(bent, 1e-5)
    );
}

#[test]
fn each_of_several_skins_moves_its_own_mesh_and_gives_its_joints_their_rest() {
    const TAIL: usize = 5;
    const TIP: usize = 6;
    let mut file = waving_arm();
    let bent = Quat::from_rotation_z(FRAC_PI_2).to_array();
    file.json["nodes"].as_array_mut().unwrap().extend([
        json!({"name": "Tail", "translation": [0, 0, 2], "children": [TIP]}),
        json!({"name": "Tip", "translation": [0, 1, 0], "rotation": bent}),
        json!({"name": "Fur", "mesh": 0, "skin": 1}),
    ]);
    file.json["scenes"] = json!([{"nodes": [0, TAIL, 7]}]);
    let binds = [Vec3::ZERO, Vec3::Y].map(|at| Mat4::from_translation(-at).to_cols_array());
    let skin = json!({"joints": [TAIL, TIP], "inverseBindMatrices": file.floats(&binds)});
    file.json["skins"].as_array_mut().unwrap().push(skin);
    file.json["nodes"][HAND]["rotation"] = json!(bent);

    let (library, problems) = add(&file);
    assert_eq!(problems, []);
    let resolved = first_clip(&library);
    let tips = mesh_tips(&library, &resolved, 0.0);
    assert_eq!(tips[1..], [[0.0, 1.0, 0.0], [-0.5, 1.5, 2.0]]);
    let bones = resolved.character.figure.skeleton.bones();
    assert_eq!(bones.len(), 4);
    for bone in bones {
        assert!(bone.rest.rotation.is_near_identity(), "{}", bone.name);
    }
}

#[test]
fn buffers_come_from_data_uris_side_files_and_zip_files() {
    let file = waving_arm();
    let scratch = Scratch::new();
    let encoded = base64::engine::general_purpose::STANDARD.encode(&file.binary);
    let beside = file.text("my%20keys.bin");
    scratch.write("my keys.bin", &file.binary);
    let members = [
        ("a/b.gltf", beside.as_bytes()),
        ("a/my keys.bin", &file.binary),
    ];
    for path in [
        scratch.write("a.gltf", file.text(&format!("data:;base64,{encoded}"))),
        scratch.write("b.gltf", &beside),
        scratch.write("c.zip", fixtures::fox::zip(&members)),
    ] {
        let resolved = first_clip(&open_sound(&[path]));
        assert_at(&resolved, "Hand", 1.0, [0.0, 1.5, 0.0]);
    }
    for (uri, cause) in [
        ("lost.bin", "it needs the file lost.bin"),
        ("../my keys.bin", "outside its folder"),
    ] {
        let (_, problems) = open(&[scratch.write("d/e.gltf", file.text(uri))]);
        assert!(problems[0].message.contains(cause), "{problems:?}");
    }
}

#[test]
fn a_folder_lists_its_gltf_files_only_if_it_has_no_game_files() {
    let scratch = Scratch::new();
    scratch.write("exports/a.glb", waving_arm().glb());
    let folder = [scratch.path().to_path_buf()];
    assert_eq!(open_sound(&folder).archives()[0].name, "a");
    scratch.write("game/Demo.mtar", crate::families::DEMO_ARCHIVE);
    let library = open_sound(&folder);
    assert_eq!(library.archives().len(), 1);
    assert_eq!(library.archives()[0].name, "Demo");
}

#[test]
fn materials_get_their_colour_and_texture_and_what_is_left_out_is_said() {
    let mut png = std::io::Cursor::new(Vec::new());
    let picture = image::RgbaImage::from_pixel(2, 2, [10, 20, 30, 255].into());
    picture.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let mut file = waving_arm();
    let view = file.view(png.get_ref());
    file.json["images"] = json!([{"bufferView": view}, {"uri": "lost.png"}]);
    file.json["textures"] = json!([{"source": 0}, {"source": 1}]);
    file.json["materials"] = json!([{
        "alphaMode": "MASK",
        "normalTexture": {"index": 1},
        "pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0, 1], "baseColorTexture": {"index": 0}},
    }]);
    let primitive = &mut file.json["meshes"][0]["primitives"][0];
    primitive["material"] = json!(0);
    primitive["targets"] = json!([{"POSITION": 1}]);
    file.json["nodes"][HAND]["scale"] = json!([1, 2, 1]);
    let pointer = json!({"sampler": 0, "target": {"path": "pointer"}});
    let channels = file.json["animations"][0]["channels"].as_array_mut();
    channels.unwrap().push(pointer);

    let (library, _) = add(&file);
    let resolved = first_clip(&library);
    let loaded = library.load_meshes(&resolved);
    let material = &loaded.meshes[0].materials[0];
    assert_eq!(material.colour, Some([255, 188, 0, 255]));
    assert_eq!(material.alpha, AlphaUse::CutOut(0.5));
    assert_eq!(material.base_image().unwrap().pixels[0], [10, 20, 30, 255]);
    assert!(loaded.problems[0].message.contains("lost.png"));
    let warnings = resolved.character.warnings.join("; ");
    for words in ["its mean: Hand", "morph targets", "animation of materials"] {
        assert!(warnings.contains(words), "{warnings}");
    }

    file.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    let (library, _) = add(&file);
    let loaded = library.load_meshes(&first_clip(&library));
    assert!(loaded.problems[0].message.contains("Draco"));
}

/// Lists a JSON pointer to every number in `value`.
fn number_pointers(value: &Value, own: &str, pointers: &mut Vec<String>) {
    match value {
        Value::Number(_) => pointers.push(own.into()),
        Value::Array(items) => {
            for (position, item) in items.iter().enumerate() {
                number_pointers(item, &format!("{own}/{position}"), pointers);
            }
        }
        Value::Object(fields) => {
            for (name, field) in fields {
                number_pointers(field, &format!("{own}/{name}"), pointers);
            }
        }
        _ => {}
    }
}

#[test]
fn no_wrong_number_and_no_cut_makes_it_panic() {
    let sound = waving_arm();
    let mut pointers = Vec::new();
    number_pointers(&sound.json, "", &mut pointers);
    let wrong = json!([0, 1, 2, 3, 99, -1, 1e9, 1e30, 1e-30, u32::MAX, u64::MAX]);
    for pointer in pointers {
        for number in wrong.as_array().unwrap() {
            let mut file = sound.clone();
            *file.json.pointer_mut(&pointer).unwrap() = number.clone();
            crate::internals::exercise_files(&[("a.glb", &file.glb())]);
        }
    }
    let whole = sound.glb();
    for length in (0..whole.len()).step_by(7) {
        let mut cut = whole[..length].to_vec();
        assert_eq!(
            Library::default()
                .add_bytes("a.glb", cut.clone().into())
                .len(),
            1
        );
        if let Some(stated) = cut.get_mut(8..12) {
            stated.copy_from_slice(&(length as u32 - 7).to_le_bytes());
        }
        crate::internals::exercise_files(&[("a.glb", &cut)]);
    }
}

#[test]
fn the_root_is_the_main_actors_even_where_a_partner_comes_first() {
    let mut file = GltfBuilder::of_nodes(json!([
        {"name": "Armature", "children": [1, 4]},
        {"name": "partner", "children": [2]},
        {"name": "Root", "children": [3]},
        {"name": "Hips", "translation": [0, 1, 0]},
        {"name": "Root", "children": [5]},
        {"name": "Hips", "translation": [0, 1, 0]},
    ]));
    file.json["skins"] = json!([{"joints": [2, 3]}, {"joints": [4, 5]}]);
    file.animation("meet");
    for (root, travel) in [(2, -1.0), (4, 2.0)] {
        let keys = file.floats(&[[0.0; 3], [0.0, 0.0, travel]]);
        file.channel(root, "translation", &[0.0, 1.0], keys);
    }
    let (library, _) = add(&file);
    assert_eq!(pose(&first_clip(&library), 1.0).root.translation.z, 2.0);
}
