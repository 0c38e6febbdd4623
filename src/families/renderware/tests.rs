//! RenderWare clips finding their models, from bytes to a pose.

use glam::Vec3;

use crate::analysis::check;
use crate::anim::{BoneIndex, Pose, PoseOptions};
use crate::fixtures::renderware::{ClumpSpec, clump, dictionary, holding, skeletal, uv};
use crate::fixtures::scenes::{first_clip, first_mesh, first_vertex, skeleton_name};
use crate::fixtures::{Scratch, is_near, open_sound, sample};
use crate::progress::Progress;

/// The chunk id of a UV animation that stores matrices.
const LINEAR_UV: u32 = 0x1C0;

#[test]
fn keys_replace_the_rest_pose_under_a_scaled_frame() {
    let scratch = Scratch::new();
    let key = [0.0, 0.0, 0.0, 1.0, 3.0, 0.0, 0.0];
    let keys = [(0.0, key, -1), (0.0, key, -1), (1.0, key, 0), (1.0, key, 1)];
    let animation = scratch.write("a.anm", skeletal(1.0, &keys));

    let too_large = scratch.write("b.dff", clump(3, 1.0, ""));
    let need = first_clip(&open_sound(&[animation.clone(), too_large])).need;
    assert!(
        need.unwrap()
            .contains("2 nodes, but the skeleton of b.dff has 3")
    );

    scratch.write("a.dff", clump(2, 2.0, ""));
    assert!(first_vertex(&open_sound(&[animation])).abs_diff_eq(Vec3::X * 12.0, 1e-4));
}

#[test]
fn a_uv_animation_takes_its_mesh_and_a_loose_image_or_else_a_square() {
    let scratch = Scratch::new();
    let keys = [(0.0, [0.0; 6], -1), (1.0, [1.0; 6], 0)];
    let animation = [scratch.write("a.uva", dictionary(&[uv("Scroll", LINEAR_UV, 1.0, &keys)]))];
    let assert_shown_on = |vertex_count: usize, image_width: u32| {
        let library = open_sound(&animation);
        let mesh = first_mesh(&library);
        let material = &mesh.materials[0];
        let image = material.texture.clone().unwrap().image.unwrap();
        assert!(
            first_clip(&library)
                .bound
                .clip
                .binding_of(material)
                .is_some()
        );
        assert_eq!(mesh.vertices.len(), vertex_count);
        assert_eq!(image.width, image_width);
    };
    assert_shown_on(4, 256);

    scratch.write("a.dff", clump(1, 1.0, "scroll"));
    let bricks = image::RgbaImage::new(2, 2);
    bricks.save(scratch.path().join("bricks.png")).unwrap();
    assert_shown_on(3, 2);
}

#[test]
fn a_uv_animation_that_no_material_uses_and_a_missing_texture_are_named() {
    let scratch = Scratch::new();
    let model_with_animation = |name: &str| {
        let animation = uv(name, LINEAR_UV, 1.0, &[(0.0, [0.0; 6], -1)]);
        [dictionary(&[animation]), clump(1, 1.0, "scroll")].concat()
    };
    let library = open_sound(&[scratch.write("a.dff", model_with_animation("spin"))]);
    assert_eq!(
        check(&library, &Progress::default()).problems[0].message,
        "no material of a.dff uses the UV animation \"spin\", so it plays on a square. \
         Its materials ask for \"scroll\""
    );

    let library = open_sound(&[scratch.write("b.dff", model_with_animation("scroll"))]);
    let problems = library.load_meshes(&first_clip(&library)).problems;
    assert!(!problems[0].is_error);
    assert!(problems[0].message.contains("the texture \"Bricks\""));
}

#[test]
fn each_animation_of_a_file_plays_on_its_own_model() {
    let scratch = Scratch::new();
    let models_of = |parts: [Vec<u8>; 4]| {
        let library = open_sound(&[scratch.write("a.rws", parts.concat())]);
        let mut names = Vec::new();
        for entry in library.clips() {
            let character = library.resolve(entry).unwrap().character;
            names.push(character.skeleton.as_ref().unwrap().name());
        }
        names
    };
    let short = [Vec3::Y; 2];
    let long = [Vec3::Y * 1.1; 2];
    let model = |offsets: &[Vec3]| ClumpSpec::chain(offsets).bytes();

    let told_by_order = [
        model(&short),
        holding(&short),
        model(&short),
        holding(&short),
    ];
    assert_eq!(models_of(told_by_order), ["a.rws", "a.rws (model 2)"]);
    let told_by_length = [model(&short), model(&long), holding(&short), holding(&long)];
    assert_eq!(models_of(told_by_length), ["a.rws", "a.rws (model 2)"]);
}

#[test]
fn a_model_of_other_proportions_loses_or_else_warns() {
    let scratch = Scratch::new();
    let giant = scratch.write("giant.dff", ClumpSpec::chain(&[Vec3::Y * 5.0; 2]).bytes());
    let named = [scratch.write("a.anm", holding(&[Vec3::Y; 2])), giant];
    let warning = first_clip(&open_sound(&named)).mismatch.unwrap();
    assert!(warning.contains("giant.dff is a poor fit"), "{warning}");

    scratch.write("man.dff", clump(2, 1.0, ""));
    assert_eq!(skeleton_name(&open_sound(&named)), "man.dff");
}

#[test]
fn the_model_of_the_right_size_is_found_among_many() {
    let scratch = Scratch::new();
    scratch.write("walk.anm", holding(&[Vec3::Y * 7.0; 2]));
    for size in 1..100 {
        let model = ClumpSpec::chain(&[Vec3::Y * size as f32; 2]).bytes();
        scratch.write(&format!("size{size}.dff"), model);
    }
    let library = open_sound(&[scratch.path().into()]);
    assert_eq!(skeleton_name(&library), "size7.dff");
}

#[test]
fn an_animation_of_one_limb_plays_on_the_branch_whose_offsets_match() {
    let scratch = Scratch::new();
    let hips = [
        (None, Vec3::Y),
        (Some(0), Vec3::X),
        (Some(1), Vec3::NEG_Y),
        (Some(0), Vec3::NEG_X),
        (Some(3), Vec3::NEG_Y),
    ];
    let model = scratch.write("hips.dff", ClumpSpec::tree(&hips).bytes());
    let clip_holding = |offsets: &[Vec3]| {
        let animation = scratch.write("leg.anm", holding(offsets));
        first_clip(&open_sound(&[animation, model.clone()]))
    };

    let right_leg = clip_holding(&[Vec3::NEG_X, Vec3::NEG_Y]);
    let driven: Vec<BoneIndex> = right_leg.bound.driven_bones().collect();
    assert_eq!(driven, [BoneIndex(3), BoneIndex(4)]);
    assert!(
        clip_holding(&[Vec3::Z, Vec3::Z])
            .need
            .unwrap()
            .contains("2 nodes")
    );
}

#[test]
#[ignore = "needs the samples"]
fn a_compressed_clip_poses_like_its_twin() {
    let bound_clip = |file: &str| first_clip(&open_sound(&[sample(file)])).bound;
    let plain = bound_clip("renderware/sdk_hanim4_type1.anm");
    let compressed = bound_clip("renderware/sdk_hanim4_type2.anm");
    for frame in 0..280 {
        let time = frame as f32 / 30.0;
        let expected = Pose::of(&*plain, time, &PoseOptions::default()).bones;
        let actual = Pose::of(&*compressed, time, &PoseOptions::default()).bones;
        assert_eq!(expected.len(), 56);
        for (expected, actual) in expected.iter().zip(&actual) {
            assert!(is_near(*expected, *actual, 0.05), "frame {frame}");
            assert!(expected.rotation.angle_between(actual.rotation) < 0.005);
        }
    }
}
