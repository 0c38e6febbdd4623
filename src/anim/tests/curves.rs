use glam::{Affine2, Quat, Vec2};

use super::*;

#[test]
fn equal_key_times_jump_and_hermite_keys_use_their_tangents() {
    let times = vec![0.0, 1.0, 1.0, 2.0];
    let values = [0.0, 1.0, 5.0, 7.0].map(Vec4::splat);
    let mut curve = Curve::new(CurveKind::Scalar, times, values.into());
    assert_eq!(
        [-1.0, 0.5, 1.0, 1.5, 9.0].map(|time| curve.sample(time).x),
        [0.0, 0.5, 5.0, 6.0, 7.0]
    );
    curve.interpolation = Interpolation::Hermite([4.0, 0.0, 0.0, 0.0].map(Vec4::splat).into());
    assert_eq!(curve.sample(0.5).x, 1.0);
}

#[test]
fn rotations_turn_at_an_even_speed_along_the_short_arc() {
    for angle in [0.01, 0.3, 0.63, 2.0] {
        let keys = vec![Vec4::W, -Vec4::from(Quat::from_rotation_x(angle))];
        let curve = Curve::new(CurveKind::Rotation, vec![0.0, 1.0], keys);
        let expected = Quat::from_rotation_x(0.2 * angle).into();
        assert!(curve.sample(0.2).abs_diff_eq(expected, 1e-5), "{angle}");
    }
}

#[test]
fn a_uv_track_moves_only_the_materials_that_are_bound_to_it() {
    let target = Target::Uv(UvTarget {
        binding: "Water".into(),
        node: 0,
        channel: 1,
    });
    let rows = vec![Vec4::new(1.0, 0.0, 0.0, 1.0), Vec4::X * 0.25];
    let curve = Curve::new(CurveKind::UvMatrix, vec![0.0], rows);
    let mut clip = Clip::default();
    clip.add_track(String::new(), target, Blend::Replace, [curve]);
    let bound_to = |name: &str| Material {
        uv_bindings: vec![name.into()],
        ..Material::default()
    };

    let moved = Affine2::from_translation(Vec2::X * 0.25);
    assert_eq!(clip.binding_of(&bound_to("water")), Some("Water"));
    assert_eq!(clip.uv_at("Water", 0.0), [Affine2::IDENTITY, moved]);
    assert_eq!(clip.binding_of(&bound_to("lava")), None);
    assert_eq!(clip.uv_at("lava", 0.0), [Affine2::IDENTITY; 2]);
}
