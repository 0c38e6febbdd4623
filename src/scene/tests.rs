use std::sync::Arc;

use glam::Vec3A;

use super::actors::{Holder, NoSuchHolder, Socket};
use super::*;
use crate::anim::{BoneIndex, Motion, RootMode, Transform};
use crate::fixtures::{demo_clip, is_near};

const RIGHT_HAND: BoneIndex = BoneIndex(12);

/// The demo's clip of that name, on the stand-in, travelling from the origin.
fn actor(clip: &str) -> Actor {
    let bound = demo_clip(clip);
    let meshes = CharacterMeshes::new(Vec::new(), false, &bound.figure().skeleton);
    let mut actor = Actor::new(bound, Arc::new(meshes));
    actor.options.root = RootMode::Origin;
    actor
}

fn held_by(actor: ActorIndex, socket: Socket) -> Holder {
    Holder { actor, socket }
}

#[test]
fn a_held_actor_follows_a_bone_and_can_hold_another() {
    let mut runner = actor("demo_run_lp");
    runner.placement = Transform::at(Vec3A::X * 3.0);
    let mut carried = actor("demo_idle");
    carried.placement = Transform::at(Vec3A::Y);
    let hand = Socket::Bone(RIGHT_HAND);

    let mut scene = Scene::of(runner.clone());
    let second = scene.add_held(carried.clone(), held_by(ActorIndex::MAIN, hand));
    let second = second.unwrap();
    let third = scene.add_held(actor("demo_idle"), held_by(second, hand));
    let posed = ScenePose::of(&scene, 0.4);

    let first_hand = runner.placement * posed[ActorIndex::MAIN].pose.shown(RIGHT_HAND);
    assert!(first_hand.translation.z > 0.5);
    assert!(is_near(
        posed[second].origin,
        first_hand * carried.placement,
        1e-5
    ));
    let second_hand = posed[second].origin * posed[second].pose.shown(RIGHT_HAND);
    assert!(is_near(posed[third.unwrap()].origin, second_hand, 1e-5));
}

#[test]
fn a_held_actor_follows_a_motion_point() {
    let mut scene = Scene::of(actor("demo_wave"));
    let grip = held_by(ActorIndex::MAIN, Socket::MotionPoint(0));
    let held = scene.add_held(actor("demo_idle"), grip).unwrap();
    let posed = ScenePose::of(&scene, 1.4);
    let hand = posed[ActorIndex::MAIN].pose.shown(RIGHT_HAND);
    let from_hand = posed[held].origin.relative_to(hand).translation;
    assert!(from_hand.abs_diff_eq(Vec3A::new(-0.09, -0.03, 0.0), 1e-3));
}

#[test]
fn an_actor_cannot_be_held_by_what_is_not_there() {
    let mut scene = Scene::of(actor("demo_run_lp"));
    for holder in [
        held_by(ActorIndex(1), Socket::Bone(RIGHT_HAND)),
        held_by(ActorIndex::MAIN, Socket::Bone(BoneIndex(53))),
        held_by(ActorIndex::MAIN, Socket::MotionPoint(0)),
    ] {
        assert_eq!(
            scene.add_held(actor("demo_idle"), holder),
            Err(NoSuchHolder)
        );
    }
    assert_eq!(scene.actors().len(), 1);
}

#[test]
fn an_actor_beside_a_longer_one_goes_round_its_loop_and_keeps_travelling() {
    let main = actor("demo_idle");
    let runner = actor("demo_run_lp").beside(&main, true);
    let lap = runner.motion.timing().duration;
    let mut scene = Scene::of(main);
    let runner = scene.add(runner);
    let root_at = |time: f32| ScenePose::of(&scene, time)[runner].root().translation;
    assert!(root_at(0.0).x < -0.5);
    assert!((root_at(2.5 * lap).z - 2.5 * root_at(lap).z).abs() < 0.01);
}
