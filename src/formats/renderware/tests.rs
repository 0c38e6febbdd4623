use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Mat4, Vec3};

use super::animation::{Animation, small_float};
use super::*;
use crate::families::renderware::clip as renderware_clip;
use crate::fixtures::bytes;
use crate::fixtures::renderware::{ClumpSpec, chunk, clump, dictionary, skeletal, uv};

const STILL: [f32; 7] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0];

fn first(data: &[u8]) -> Result<Animation> {
    Contents::read(data)?.animations.remove(0).animation
}

fn uv_matrix(key_type: u32, from: [f32; 6], to: [f32; 6]) -> [f32; 6] {
    let animation = first(&dictionary(&[uv(
        "a",
        key_type,
        1.0,
        &[(0.0, from, -953_397), (1.0, to, 0)],
    )]))
    .unwrap();
    renderware_clip::clip(&animation).uv_at(0.5)[0]
        .to_cols_array()
        .map(|part| (part * 1e4).round() / 1e4)
}

#[test]
fn uv_parameters_use_every_term_and_turn_the_short_way() {
    let values = [FRAC_PI_2, 2.0, 3.0, 0.5, 0.1, 0.2];
    assert_eq!(
        uv_matrix(0x1C1, values, values),
        [-0.5, 2.0, -3.0, 0.0, 0.8, 0.1]
    );
    assert_eq!(
        uv_matrix(
            0x1C1,
            [0.0, 1.0, 1.0, 0.0, 0.0, 0.0],
            [TAU, 1.0, 1.0, 0.0, 0.0, 0.0]
        ),
        [1.0, 0.0, 0.0, 1.0, 0.0, 0.0]
    );
    assert_eq!(
        uv_matrix(0x1C0, [0.0; 6], [8.0, 2.0, 4.0, 6.0, 1.0, 3.0]),
        [4.0, 1.0, 2.0, 3.0, 0.5, 1.5]
    );
}

#[test]
fn small_floats_have_four_exponent_bits() {
    assert_eq!(
        [0x8000, 0x7800, 0xF800, 0x7400, 0x3C00, 0x7FFF].map(small_float),
        [0.0, 1.0, -1.0, 0.75, 3.0 / 512.0, 4095.0 / 2048.0]
    );
}

#[test]
fn keys_go_to_nodes_by_their_links_or_else_by_time() {
    for (last_link, guessed) in [(2, 0), (77, 1)] {
        let animation = first(&skeletal(
            1.0,
            &[(0.0, -7), (0.0, 5), (0.4, 0), (1.0, 1), (1.0, last_link)]
                .map(|(time, link)| (time, STILL, link)),
        ))
        .unwrap();
        assert_eq!(
            (
                animation.nodes.iter().map(Vec::len).collect::<Vec<_>>(),
                animation.guessed_keys
            ),
            (vec![3, 2], guessed)
        );
    }
}

#[test]
fn wrong_sizes_padding_and_junk_are_passed_over() {
    let (mut animation, mut model) = (
        skeletal(1.0, &[(0.0, STILL, -1), (1.0, STILL, 0)]),
        clump(2, 1.0, "a"),
    );
    animation[4] -= 8;
    model[4..8].fill(0);
    let data = [animation, model, vec![0xCD; 40]].concat();
    let contents = Contents::read(&data).unwrap();
    assert_eq!(
        (
            contents.animations[0].animation.is_ok(),
            contents.clump(0).unwrap().nodes.len()
        ),
        (true, 2)
    );
}

#[test]
fn a_ska_stores_its_rotations_conjugated() {
    let data = [
        bytes(&[1u32, 0]),
        bytes(&[1f32, 0.6, 0.0, 0.0, 0.8, 1.0, 2.0, 3.0, 0.0, 0.0]),
    ]
    .concat();
    assert_eq!(
        Animation::read_ska(&data).unwrap().nodes[0][0].values,
        [-0.6, 0.0, 0.0, 0.8, 1.0, 2.0, 3.0]
    );
}

#[test]
fn what_cannot_be_played_is_named() {
    assert!(
        first(&chunk(0x1B, &[bytes(&[0x100u32, 0x1103, 0, 0, 0])]))
            .unwrap_err()
            .to_string()
            .contains("Climax")
    );
    assert!(
        first(&chunk(0x1B1, &[]))
            .unwrap_err()
            .to_string()
            .contains("2D vector")
    );
}

fn skinned(inverse_binds: [Mat4; 2]) -> Vec<u8> {
    ClumpSpec {
        inverse_binds: inverse_binds.into(),
        ..ClumpSpec::chain(&[Vec3::Y; 2])
    }
    .bytes()
}

#[test]
fn a_child_is_whole_although_its_parent_understates_its_size() {
    let sound = [
        skinned([Mat4::IDENTITY; 2]),
        skeletal(1.0, &[(0.0, STILL, -1)]),
    ]
    .concat();
    let expected = Contents::read(&sound).unwrap().clump(0).unwrap();
    // The clump, the geometry list, the geometry and the frame list.
    for id in [0x10u32, 0x1A, 0x0F, 0x0E] {
        let is_header =
            |window: &[u8]| window[..4] == bytes(&[id]) && window[8..] == bytes(&[0x1803_FFFFu32]);
        let size_field = sound.windows(12).position(is_header).unwrap() + 4;
        let mut data = sound.clone();
        let size = u32::from_le_bytes(data[size_field..][..4].try_into().unwrap());
        data[size_field..][..4].copy_from_slice(&bytes(&[size - 12]));
        let contents = Contents::read(&data).unwrap();
        assert_eq!(contents.clump(0).unwrap(), expected, "{id:#x}");
        assert_eq!(contents.animations.len(), 1, "{id:#x}");
    }
}

#[test]
fn junk_in_a_bind_matrix_matters_only_if_the_bone_has_weights() {
    assert!(
        Contents::read(&skinned([Mat4::NAN, Mat4::IDENTITY]))
            .unwrap()
            .clump(0)
            .is_ok()
    );
    assert!(
        Contents::read(&skinned([Mat4::IDENTITY, Mat4::NAN]))
            .unwrap()
            .clump(0)
            .is_err()
    );
}
