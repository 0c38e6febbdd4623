use glam::{Quat, Vec3};
use proptest::prelude::*;

use super::write::encode;
use super::*;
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

fn keys(deltas: &[u32], values: Vec<Vec4>) -> Keys {
    let frames = std::iter::once(&0).chain(deltas).scan(0, |frame, delta| {
        *frame += delta;
        Some(*frame)
    });
    Keys {
        frames: frames.take(values.len()).collect(),
        values,
        ..Keys::default()
    }
}

#[test]
fn rotation_fields_are_angle_x_y_and_signs() {
    // A half turn (angle all ones) about x (X all ones), negated.
    let decoded = decode(
        &[0xFF, 0xFF, 0xFF, 0x00, 0x10],
        encoding(ValueType::Rotation, 12, 0),
    );
    assert!(decoded.values[0].abs_diff_eq(Vec4::NEG_X, 1e-6) && decoded.values[0].w >= 0.0);
    assert_eq!(
        decode(&[0; 5], encoding(ValueType::Rotation, 12, 0)).values,
        [Vec4::W]
    );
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
        assert_eq!((decoded.values.len(), decoded.flaw), (count, Some(flaw)));
    }
    assert_eq!(
        decode(
            &f32::NAN.to_le_bytes(),
            encoding(ValueType::Vector(1), 32, 0)
        )
        .flaw,
        Some(Flaw::BadNumber)
    );
    assert_eq!(
        decode(&[0; 9], encoding(ValueType::Rotation, 25, 0)).flaw,
        Some(Flaw::BadBitCount(25))
    );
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
        deltas in prop::collection::vec(1u32..=255, 12),
        rotations in prop::collection::vec(any_rotation(), 1..12),
    ) {
        let stored = keys(&deltas, rotations.iter().map(|rotation| Vec4::from(*rotation)).collect());
        let encoding = encoding(ValueType::Rotation, bits, *stored.frames.last().unwrap());
        let decoded = decode(&encode(&stored, encoding), encoding);
        prop_assert_eq!((&decoded.frames, decoded.flaw), (&stored.frames, None));
        for (got, want) in decoded.values.iter().zip(rotations) {
            let (got, tolerance) = (Quat::from_vec4(*got), 4.0 / (1 << bits) as f32 + 1e-6);
            prop_assert!(got.abs_diff_eq(want, tolerance) || got.abs_diff_eq(-want, tolerance));
        }
    }

    #[test]
    fn vectors_round_trip(
        bits in prop::sample::select(vec![16u32, 32]),
        deltas in prop::collection::vec(1u32..=255, 12),
        vectors in prop::collection::vec(prop::array::uniform3(-100f32..100.0), 1..12),
    ) {
        let stored = keys(&deltas, vectors.iter().map(|vector| Vec3::from(*vector).extend(0.0)).collect());
        let encoding = encoding(ValueType::Vector(3), bits, *stored.frames.last().unwrap());
        let decoded = decode(&encode(&stored, encoding), encoding);
        prop_assert_eq!(&decoded.frames, &stored.frames);
        for (got, want) in decoded.values.iter().zip(&stored.values) {
            let tolerance = if bits == 32 { 0.0 } else { 0.04 };
            prop_assert!(got.abs_diff_eq(*want, tolerance));
        }
    }
}
