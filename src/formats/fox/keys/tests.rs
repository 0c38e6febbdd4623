use glam::{Quat, Vec3, Vec4};
use proptest::array::uniform3;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::encoding::{Encoding, Flaw, Keys, MGSV_BIAS, PES_BIAS, ValueType};
use super::read::{decode, small_float};
use super::write::{encode, quantised};
use crate::fixtures::{any_rotation, seeded};

fn encoding(value: ValueType, bits: u32, last_frame: u32) -> Encoding {
    Encoding {
        value,
        bits,
        last_frame,
        hermite: false,
        bias: MGSV_BIAS,
    }
}

/// Puts the first value on frame 0, and each later one a delta further on.
fn keys(deltas: &[u32], values: Vec<Vec4>) -> Keys {
    let mut frames = vec![0];
    for index in 1..values.len() {
        frames.push(frames[index - 1] + deltas[index - 1]);
    }
    Keys {
        frames,
        values,
        ..Keys::default()
    }
}

fn round_trip(stored: &Keys, value: ValueType, bits: u32) -> Keys {
    let encoding = encoding(value, bits, *stored.frames.last().unwrap());
    decode(&encode(stored, encoding), encoding)
}

#[test]
fn rotation_fields_are_angle_x_y_and_signs() {
    let one_rotation = encoding(ValueType::Rotation, 12, 0);
    // This is a half turn (angle all ones) about x (X all ones), negated.
    let bytes = [0xFF, 0xFF, 0xFF, 0x00, 0x10];
    let half_turn = decode(&bytes, one_rotation).values[0];
    assert!(half_turn.abs_diff_eq(Vec4::NEG_X, 1e-6));
    assert!(half_turn.w >= 0.0);
    assert_eq!(encode(&keys(&[], vec![Vec4::NEG_X]), one_rotation), bytes);

    assert_eq!(decode(&[0; 5], one_rotation).values, [Vec4::W]);
    assert_eq!(encode(&keys(&[], vec![Vec4::W]), one_rotation), [0; 5]);
}

#[test]
fn a_turn_too_small_to_store_is_all_zeros() {
    let slight = Quat::from_axis_angle(Vec3::NEG_Y, 1e-5);
    let one_rotation = encoding(ValueType::Rotation, 12, 0);
    assert_eq!(
        encode(&keys(&[], vec![slight.into()]), one_rotation),
        [0; 5]
    );
}

#[test]
fn shares_that_both_round_up_still_sum_to_one() {
    let diagonal = Vec4::new(0.5, 0.5, 0.0, 0.5f32.sqrt());
    let stored = quantised(diagonal, encoding(ValueType::Rotation, 12, 0));
    assert!(stored.z.abs() < 1e-6);
    assert!(stored.abs_diff_eq(diagonal, 3e-4));
}

#[test]
fn a_delta_lies_between_two_values() {
    let scalar = encoding(ValueType::Vector(1), 16, 9);
    let stored = keys(&[9], vec![Vec4::X, Vec4::X * 128.0]);
    let bytes = [0x00, 0x20, 9, 0x00, 0x3C];
    assert_eq!(decode(&bytes, scalar), stored);
    assert_eq!(encode(&stored, scalar), bytes);
}

#[test]
fn sixteen_bit_components_follow_the_bias_of_the_game() {
    assert_eq!(
        [0x8000, 0x2000, 0x3C00, 0xD800].map(|field| small_float(field, MGSV_BIAS)),
        [0.0, 1.0, 128.0, -16384.0]
    );
    assert_eq!(small_float(0x5800, PES_BIAS), 1.0);
}

#[test]
fn a_flawed_stream_keeps_the_keys_before_the_flaw() {
    let scalar = encoding(ValueType::Vector(1), 16, 9);
    for (data, count, flaw) in [
        (&[0, 0x20, 4, 0, 0x20, 5, 0][..], 2, Flaw::EndsEarly),
        (&[0, 0x20, 0, 0, 0x20], 1, Flaw::ZeroDelta),
        (&[0, 0x20, 200, 0, 0x20], 2, Flaw::Overshoots),
    ] {
        let decoded = decode(data, scalar);
        assert_eq!(decoded.values.len(), count);
        assert_eq!(decoded.flaw, Some(flaw));
    }

    let one_float = encoding(ValueType::Vector(1), 32, 0);
    let not_a_number = decode(&f32::NAN.to_le_bytes(), one_float);
    assert_eq!(not_a_number.flaw, Some(Flaw::BadNumber));

    let too_wide = decode(&[0; 9], encoding(ValueType::Rotation, 25, 0));
    assert_eq!(too_wide.flaw, Some(Flaw::BadBitCount(25)));
}

#[test]
fn the_first_hermite_key_borrows_the_second_tangent() {
    let stored = Keys {
        tangents: vec![Vec4::X * 3.0; 2],
        ..keys(&[6], vec![Vec4::ZERO, Vec4::X])
    };
    let hermite = Encoding {
        hermite: true,
        ..encoding(ValueType::Vector(3), 32, 6)
    };
    assert_eq!(decode(&encode(&stored, hermite), hermite), stored);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn rotations_round_trip(
        bits in 8u32..=24,
        deltas in vec(1u32..=255, 12),
        rotations in vec(any_rotation(), 1..12),
    ) {
        let values = rotations.iter().map(|rotation| Vec4::from(*rotation));
        let stored = keys(&deltas, values.collect());
        let decoded = round_trip(&stored, ValueType::Rotation, bits);
        prop_assert_eq!(&decoded.frames, &stored.frames);
        prop_assert_eq!(decoded.flaw, None);

        let tolerance = 4.0 / (1 << bits) as f32 + 1e-6;
        for (got, want) in decoded.values.iter().zip(rotations) {
            let got = Quat::from_vec4(*got);
            prop_assert!(got.abs_diff_eq(want, tolerance) || got.abs_diff_eq(-want, tolerance));
        }
    }

    #[test]
    fn vectors_round_trip(
        bits in select(vec![16u32, 32]),
        deltas in vec(1u32..=255, 12),
        vectors in vec(uniform3(-100f32..100.0), 1..12),
    ) {
        let values = vectors.iter().map(|vector| Vec3::from(*vector).extend(0.0));
        let stored = keys(&deltas, values.collect());
        let decoded = round_trip(&stored, ValueType::Vector(3), bits);
        prop_assert_eq!(&decoded.frames, &stored.frames);

        let tolerance = if bits == 32 { 0.0 } else { 0.04 };
        for (got, want) in decoded.values.iter().zip(&stored.values) {
            prop_assert!(got.abs_diff_eq(*want, tolerance));
        }
    }
}
