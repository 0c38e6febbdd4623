use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Mat4, Vec3};

use super::animation::Animation;
use super::chunk::id;
use super::contents::Contents;
use super::key::small_float;
use crate::families::renderware::clip as renderware_clip;
use crate::fixtures::bytes;
use crate::fixtures::renderware::{ClumpSpec, chunk, clump, dictionary, skeletal, uv};
use crate::formats::{Damage, FormatError, Result};

/// The version stamp that the fixtures write.
const STAMP: u32 = 0x1803_FFFF;
const STILL: [f32; 7] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0];

/// Reads the first animation of a file.
fn first(data: &[u8]) -> Result<Animation> {
    Contents::read(data)?.animations.remove(0).animation
}

/// The matrix halfway between two UV keys, rounded to four places.
fn uv_matrix(key_type: u32, from: [f32; 6], to: [f32; 6]) -> [f32; 6] {
    let keys = [(0.0, from, -953_397), (1.0, to, 0)];
    let animation = first(&dictionary(&[uv("a", key_type, 1.0, &keys)])).unwrap();
    renderware_clip::clip(&animation).uv_at("a", 0.5)[0]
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
        let keys = [
            (0.0, STILL, -7),
            (0.0, STILL, 5),
            (0.4, STILL, 0),
            (1.0, STILL, 1),
            (1.0, STILL, last_link),
        ];
        let animation = first(&skeletal(1.0, &keys)).unwrap();
        let key_counts: Vec<usize> = animation.nodes.iter().map(Vec::len).collect();
        assert_eq!(key_counts, [3, 2]);
        assert_eq!(animation.guessed_keys, guessed);
    }
}

#[test]
fn wrong_sizes_padding_and_junk_are_passed_over() {
    let mut animation = skeletal(1.0, &[(0.0, STILL, -1), (1.0, STILL, 0)]);
    animation[4] -= 8;
    let mut model = clump(2, 1.0, "a");
    model[4..8].fill(0);
    let data = [animation, model, vec![0xCD; 40]].concat();
    let contents = Contents::read(&data).unwrap();
    assert!(contents.animations[0].animation.is_ok());
    assert_eq!(contents.clump(0).unwrap().nodes.len(), 2);
}

#[test]
fn a_compressed_translation_is_scaled_and_offset() {
    let one = 0x7800u16;
    let body = [
        bytes(&[0x100u32, 2, 1, 0, 0]),
        bytes(&[0, 0, 0, 0, 0, one, one, one, 0, 0, 0]),
        bytes(&[10f32, 20.0, 30.0, 1.0, 2.0, 3.0]),
    ]
    .concat();
    assert_eq!(
        Animation::read(&body).unwrap().nodes[0][0].values,
        [0.0, 0.0, 0.0, 1.0, 11.0, 22.0, 30.0]
    );
    for length in 0..body.len() {
        let cut = Animation::read(&body[..length]);
        assert!(matches!(cut, Err(FormatError::Truncated { .. })));
    }
}

#[test]
fn another_format_version_is_a_wrong_magic() {
    assert_eq!(
        Animation::read(&bytes(&[0x200u32, 1, 0, 0, 0])),
        Err(FormatError::Invalid {
            what: "animation",
            offset: 0,
            damage: Damage::WrongMagic { found: 0x200 },
        })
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
    let studio_keys = chunk(id::ANIMATION, &[bytes(&[0x100u32, 0x1103, 0, 0, 0])]);
    let message = first(&studio_keys).unwrap_err().to_string();
    assert!(message.contains("Climax"));

    let vector_animation = chunk(id::VECTOR_ANIMATION, &[]);
    let message = first(&vector_animation).unwrap_err().to_string();
    assert!(message.contains("2D vector"));
}

/// A model of two bones, whose triangle is skinned to the second.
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
    for id in [id::CLUMP, id::GEOMETRY_LIST, id::GEOMETRY, id::FRAME_LIST] {
        let is_header =
            |window: &[u8]| window[..4] == bytes(&[id]) && window[8..] == bytes(&[STAMP]);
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
    let unweighted_junk = skinned([Mat4::NAN, Mat4::IDENTITY]);
    assert!(Contents::read(&unweighted_junk).unwrap().clump(0).is_ok());
    let weighted_junk = skinned([Mat4::IDENTITY, Mat4::NAN]);
    assert!(Contents::read(&weighted_junk).unwrap().clump(0).is_err());
}
