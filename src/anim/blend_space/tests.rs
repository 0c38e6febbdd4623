//! Tests on blend spaces of clips whose root walks or turns evenly.

use std::f32::consts::{FRAC_PI_2, PI};
use std::sync::Arc;

use glam::{Quat, Vec3, Vec3A, Vec4};

use super::*;
use crate::anim::{Blend, Clip, Curve, CurveKind, Target, Timing};

/// A clip of `frames` whose root ends at `travel`, turned left by `turn`.
fn walk(frames: u32, travel: Vec3, turn: f32) -> Arc<Clip> {
    let mut clip = Clip {
        timing: Timing::of_frames(frames, 30.0, true),
        ..Clip::default()
    };
    let times = vec![0.0, clip.timing.duration];
    let rotations = vec![Vec4::W, Quat::from_rotation_y(turn).into()];
    let positions = vec![Vec4::ZERO, travel.extend(0.0)];
    let curves = [
        Curve::new(CurveKind::Rotation, times.clone(), rotations),
        Curve::new(CurveKind::Position, times, positions),
    ];
    clip.add_track("root".into(), Target::Root, Blend::Replace, curves);
    Arc::new(clip)
}

fn example(clip: Arc<Clip>) -> Example {
    Example::new(String::new(), clip, 1.0, &[])
}

fn dimension(quantity: Quantity, min: f32, max: f32) -> Dimension {
    Dimension {
        name: String::new(),
        parameter: String::new(),
        quantity,
        min,
        max,
        is_locked: false,
        scale: 1.0,
        chooses_grid: false,
    }
}

fn axis(dimension: usize, min: f32, max: f32) -> Axis {
    Axis {
        dimension,
        min,
        max,
        point_count: 5,
    }
}

fn weight(example: usize, weight: f32) -> Weight {
    Weight { example, weight }
}

/// A line from `min` to `max`, with one segment between two examples at `ends`.
fn line(min: f32, max: f32, ends: [f32; 2]) -> GridParts {
    GridParts {
        axes: vec![axis(0, min, max)],
        places: ends.map(|end| Vec3::X * end).to_vec(),
        faces: vec![vec![0, 1]],
        ..GridParts::default()
    }
}

/// A space of one grid, whose examples all stand still.
fn space_of(parts: GridParts) -> BlendSpace {
    let axes = parts.axes.iter();
    BlendSpace {
        dimensions: axes
            .map(|axis| dimension(Quantity::Speed, axis.min, axis.max))
            .collect(),
        examples: vec![example(walk(30, Vec3::ZERO, 0.0)); parts.places.len()],
        grids: vec![Grid::new(parts).unwrap()],
    }
}

/// A walk of 1 m in 1 s at the value 1, and a run of 1.5 m in 0.5 s at the value 3.
fn walk_to_run() -> BlendSpace {
    BlendSpace {
        examples: vec![
            example(walk(30, Vec3::Z, 0.0)),
            example(walk(15, Vec3::Z * 1.5, 0.0)),
        ],
        ..space_of(line(1.0, 5.0, [1.0, 3.0]))
    }
}

fn at(space: &BlendSpace, values: &[f32]) -> Weighting {
    Weighting::new(Arc::new(space.clone()), values.to_vec())
}

#[track_caller]
fn assert_weights(space: &BlendSpace, values: &[f32], expected: &[f32]) {
    let mut weights = vec![0.0; expected.len()];
    for one in at(space, values).weights {
        weights[one.example] = one.weight;
    }
    let mut pairs = weights.iter().zip(expected);
    assert!(pairs.all(|(a, b)| (a - b).abs() < 1e-3), "{weights:?}");
}

#[track_caller]
fn assert_near(value: impl Into<f64>, expected: impl Into<f64>) {
    let value = value.into();
    let expected = expected.into();
    assert!((value - expected).abs() < 1e-3, "{value} is not {expected}");
}

#[test]
fn the_root_tells_speed_direction_turn_distance_and_slope() {
    let strafe = Example::new(String::new(), walk(60, Vec3::X * 3.0, 0.0), 2.0, &[]);
    assert_near(strafe.measure(Quantity::Speed, 0.5..=1.0), 3.0);
    assert_near(strafe.measure(Quantity::TravelAngle, 0.0..=1.0), FRAC_PI_2);
    assert_near(strafe.measure(Quantity::Distance, 0.0..=1.0), 3.0);

    let turn = example(walk(60, Vec3::ZERO, -2.0));
    assert_near(turn.measure(Quantity::TurnAngle, 0.0..=0.5), -1.0);
    assert_near(turn.measure(Quantity::TurnSpeed, 0.0..=1.0), -1.0);
    assert_near(turn.measure(Quantity::TravelAngle, 0.0..=1.0), 0.0);

    let climb = example(walk(30, Vec3::new(0.0, 1.0, 1.0), 0.0));
    assert_near(climb.measure(Quantity::Slope, 0.0..=1.0), PI / 4.0);
}

#[test]
fn a_line_is_extrapolated_to_the_end_of_its_range_and_no_further() {
    let space = walk_to_run();
    assert_weights(&space, &[1.5], &[0.75, 0.25]);
    assert_weights(&space, &[4.0], &[-0.5, 1.5]);
    assert_weights(&space, &[90.0], &[-1.0, 2.0]);
    assert_weights(&space, &[-90.0], &[1.0, 0.0]);
}

#[test]
fn a_pseudo_example_passes_its_weight_on() {
    let space = space_of(GridParts {
        pseudo_examples: vec![PseudoExample([weight(0, -2.0), weight(1, 4.0)])],
        faces: vec![vec![0, 1], vec![1, 2]],
        ..line(0.0, 2.0, [0.0, 1.0])
    });
    assert_eq!(space.grids[0].corners()[2].x, 2.0);
    assert_weights(&space, &[1.5], &[-0.5, 1.5]);
}

#[test]
fn triangles_and_quads_share_a_place_among_their_corners() {
    let plane = |face: &[usize]| {
        space_of(GridParts {
            axes: vec![axis(0, 0.0, 1.0), axis(1, 0.0, 1.0)],
            places: vec![Vec3::ZERO, Vec3::X, Vec3::X + Vec3::Y, Vec3::Y],
            faces: vec![face.to_vec()],
            ..GridParts::default()
        })
    };
    let place = [0.25, 0.5];
    assert_weights(&plane(&[0, 1, 3]), &place, &[0.25, 0.25, 0.0, 0.5]);
    assert_weights(&plane(&[0, 1, 2, 3]), &place, &[0.375, 0.125, 0.125, 0.375]);
}

#[test]
fn three_dimensions_need_a_stored_grid_of_the_right_size_or_play_the_nearest_example() {
    let solid = |stored_points: usize| {
        // The weight of the second example rises along the third axis alone.
        let stored = (0..stored_points).map(|point| (point / 25) as f32 / 4.0);
        space_of(GridParts {
            axes: (0..3).map(|index| axis(index, 0.0, 1.0)).collect(),
            places: vec![Vec3::ZERO, Vec3::Z],
            stored: stored
                .map(|share| vec![weight(0, 1.0 - share), weight(1, share)])
                .collect(),
            ..GridParts::default()
        })
    };
    assert_weights(&solid(125), &[0.3, 0.9, 0.6], &[0.4, 0.6]);
    assert_weights(&solid(124), &[0.3, 0.9, 0.6], &[0.0, 1.0]);
}

#[test]
fn a_face_cannot_name_an_example_that_is_not_there() {
    let parts = GridParts {
        faces: vec![vec![0, 2]],
        ..line(0.0, 1.0, [0.0, 1.0])
    };
    let message = Grid::new(parts).unwrap_err().to_string();
    assert_eq!(message, "a face of it asks for example 2 of 2");
}

#[test]
fn a_combined_space_chooses_one_grid_or_else_averages_them() {
    let right = GridParts {
        first_example: 2,
        ..line(-2.0, 0.0, [-2.0, 0.0])
    };
    let mut space = space_of(line(0.0, 2.0, [0.0, 2.0]));
    space.examples.extend(space.examples.clone());
    space.grids.push(Grid::new(right).unwrap());
    space.dimensions[0] = dimension(Quantity::TurnAngle, -2.0, 2.0);
    assert_weights(&space, &[1.0], &[0.25, 0.25, 0.0, 0.5]);

    space.dimensions[0].chooses_grid = true;
    assert_weights(&space, &[1.0], &[0.5, 0.5, 0.0, 0.0]);
    assert_weights(&space, &[-1.5], &[0.0, 0.0, 0.75, 0.25]);
    space.dimensions[0].scale = 2.0;
    assert_weights(&space, &[0.25], &[0.75, 0.25, 0.0, 0.0]);
}

#[test]
fn a_blend_travels_at_the_weighted_speed_through_any_number_of_rounds() {
    let halfway = at(&walk_to_run(), &[2.0]);
    assert_near(halfway.duration(), 0.625);
    let step = halfway.root_step(halfway.phase_at(0.3), halfway.phase_at(10.3));
    assert!(step.translation.abs_diff_eq(Vec3A::Z * 20.0, 1e-3));

    let baked = halfway.bake(None);
    assert_near(baked.root_at(0.5).translation.z, 1.0);
}

#[test]
fn each_segment_has_its_own_pace() {
    let mut space = walk_to_run();
    let cut = Example::new(String::new(), walk(30, Vec3::Z, 0.0), 1.0, &[0.25, 7.0]);
    space.examples[0] = cut;
    let walking = at(&space, &[1.0]);
    assert_near(walking.phase_at(0.25), 1.0);
    assert_near(walking.phase_at(1.625), 3.5);
    assert_near(walking.seconds_to(3.5), 1.625);

    let halfway = at(&space, &[2.0]);
    let times: Vec<f32> = halfway.samples(1.5).map(|sample| sample.time).collect();
    assert_eq!(times, [0.625, 0.25]);
}

#[test]
fn the_phase_is_the_integral_of_the_rate_until_steering_ends() {
    let mut steering = Steering::new(at(&walk_to_run(), &[1.0]), 10.0, 0.0, 1.0);
    steering.steer(10.5, vec![3.0], true);
    assert_near(steering.phase_at(11.5, f64::INFINITY), 2.5);
    assert_near(steering.phase_at(11.5, 10.4), 1.5);
}

#[test]
fn a_locked_dimension_takes_its_newest_value_when_the_phase_wraps() {
    let mut space = walk_to_run();
    space.dimensions[0].is_locked = true;
    let mut steering = Steering::new(at(&space, &[1.0]), 0.0, 0.0, 1.0);
    steering.steer(0.25, vec![2.0], true);
    steering.steer(0.5, vec![3.0], true);
    assert_eq!(steering.weighting_at(0.99).values, [1.0]);
    assert_eq!(steering.weighting_at(1.01).values, [3.0]);
    assert_near(steering.phase_at(1.5, f64::INFINITY), 2.0);
}

#[test]
fn the_default_values_show_movement() {
    let mut space = walk_to_run();
    space.dimensions = vec![
        dimension(Quantity::Speed, 0.0, 3.0),
        dimension(Quantity::TravelAngle, -PI, PI),
        dimension(Quantity::TurnAngle, -2.0, 0.0),
    ];
    assert_eq!(space.default_values(), [1.5, 0.0, -1.0]);
}
