use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::Quat;

use super::*;
use crate::fixtures::is_near;

const ROOT: u32 = 0;
const MIDDLE: u32 = 1;

/// A figure of three bones, and a mix on it.
struct Mix {
    figure: Arc<Figure>,
    mixer: Mixer,
}

impl Mix {
    fn new() -> Self {
        let figure = Arc::new(Figure::new(three_bones(), None));
        let mut mixer = Mixer::default();
        mixer.begin_joints(&figure);
        Self { figure, mixer }
    }

    /// Adds a clip whose one curve moves the bone with that hash.
    fn add(&mut self, place: LayerPlace, bone: u32, blend: Blend, curve: Curve, weight: f32) {
        let bound = one_track(&self.figure, Target::Bone(bone), blend, vec![curve]);
        self.mixer.add_joints(&bound, 0.0, weight, place);
    }

    fn finish_layer(&mut self) {
        self.mixer.finish_joint_layer(&self.figure);
    }

    fn local(&self, bone: u32) -> Transform {
        let channels = self.figure.loose_channels(BoneIndex(bone as usize));
        self.mixer.mixed.transform(channels.unwrap())
    }
}

fn turn(angle: f32) -> Curve {
    constant(CurveKind::Rotation, Quat::from_rotation_z(angle))
}

fn place(x: f32) -> Curve {
    constant(CurveKind::Position, Vec4::X * x)
}

fn scale(factor: f32) -> Curve {
    constant(CurveKind::Scale, Vec4::X * factor)
}

#[test]
fn an_upper_layer_changes_only_what_it_has_a_track_for() {
    let mut mix = Mix::new();
    mix.add(LayerPlace::Base, MIDDLE, Blend::Replace, place(3.0), 1.0);
    mix.finish_layer();
    mix.add(LayerPlace::Upper, MIDDLE, Blend::Replace, scale(2.0), 1.0);
    mix.finish_layer();
    let quarter_turn = turn(FRAC_PI_2);
    mix.add(LayerPlace::Upper, MIDDLE, Blend::Replace, quarter_turn, 0.5);
    mix.finish_layer();
    let expected = Transform {
        scale: 2.0,
        ..Transform::new(Quat::from_rotation_z(FRAC_PI_4), Vec3A::X * 3.0)
    };
    assert!(is_near(mix.local(MIDDLE), expected, 1e-5));
}

#[test]
fn on_the_base_layer_a_missing_track_counts_as_the_rest_pose() {
    let mut mix = Mix::new();
    mix.add(LayerPlace::Base, MIDDLE, Blend::Replace, place(5.0), 0.25);
    mix.add(LayerPlace::Base, MIDDLE, Blend::Replace, turn(0.0), 0.75);
    mix.finish_layer();
    assert_at(mix.local(MIDDLE), [2.0, 0.0, 0.0]);
}

#[test]
fn only_the_base_layer_moves_the_root_joint() {
    let mut mix = Mix::new();
    mix.add(LayerPlace::Base, ROOT, Blend::Replace, place(2.0), 1.0);
    mix.finish_layer();
    mix.add(LayerPlace::Upper, ROOT, Blend::Replace, place(9.0), 1.0);
    mix.finish_layer();
    assert_at(mix.local(ROOT), [2.0, 0.0, 0.0]);
}

#[test]
fn a_lone_additive_acts_with_the_square_of_its_weight() {
    let mut mix = Mix::new();
    mix.add(LayerPlace::Upper, MIDDLE, Blend::Additive, place(4.0), 0.5);
    mix.finish_layer();
    assert_at(mix.local(MIDDLE), [2.0, 0.0, 0.0]);
    mix.add(LayerPlace::Upper, MIDDLE, Blend::Additive, scale(5.0), 0.5);
    mix.finish_layer();
    assert_eq!(mix.local(MIDDLE).scale, 2.0);
}

#[test]
fn an_additive_on_the_base_layer_goes_on_the_rest_pose() {
    let mut mix = Mix::new();
    mix.add(LayerPlace::Base, MIDDLE, Blend::Replace, place(7.0), 0.5);
    mix.add(LayerPlace::Base, MIDDLE, Blend::Additive, place(2.0), 0.5);
    mix.finish_layer();
    assert_at(mix.local(MIDDLE), [5.0, 0.0, 0.0]);
}

#[test]
fn runs_of_each_kind_are_applied_oldest_first() {
    let mut mix = Mix::new();
    mix.add(LayerPlace::Upper, MIDDLE, Blend::Additive, place(8.0), 0.5);
    mix.add(LayerPlace::Upper, MIDDLE, Blend::Replace, place(7.0), 0.5);
    mix.finish_layer();
    assert_at(mix.local(MIDDLE), [5.0, 0.0, 0.0]);
}

#[test]
fn a_negative_weight_turns_a_joint_the_other_way() {
    let mut mix = Mix::new();
    mix.add(LayerPlace::Base, MIDDLE, Blend::Replace, turn(0.1), -0.5);
    mix.finish_layer();
    let expected = Quat::from_rotation_z(-0.05);
    assert!(mix.local(MIDDLE).rotation.abs_diff_eq(expected, 1e-3));
}
