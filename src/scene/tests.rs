use std::sync::Arc;

use glam::Vec3A;

use super::actors::NoSuchHolder;
use super::*;
use crate::anim::{BoneIndex, Motion, RootMode, Socket, Transform};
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

fn right_hand() -> Socket {
    Socket::of_bone(demo_clip("demo_idle").figure.skeleton.name(RIGHT_HAND))
}

/// The wave's motion point, on the right hand.
fn grip() -> Socket {
    Socket::of_points(&demo_clip("demo_wave")).remove(0)
}

#[test]
fn a_held_actor_follows_a_bone_and_can_hold_another() {
    let mut runner = actor("demo_run_lp");
    runner.placement = Transform::at(Vec3A::X * 3.0);
    let mut carried = actor("demo_idle");
    carried.placement = Transform::at(Vec3A::Y);
    let hand = right_hand();

    let mut scene = Scene::of(runner.clone());
    let second = scene.add_held(carried.clone(), ActorIndex::MAIN, &hand);
    let second = second.unwrap();
    let third = scene.add_held(actor("demo_idle"), second, &hand);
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
    let grip = Socket {
        offset: Transform::IDENTITY,
        ..grip()
    };
    let held = scene
        .add_held(actor("demo_idle"), ActorIndex::MAIN, &grip)
        .unwrap();
    let posed = ScenePose::of(&scene, 1.4);
    let hand = posed[ActorIndex::MAIN].pose.shown(RIGHT_HAND);
    let from_hand = posed[held].origin.relative_to(hand).translation;
    assert!(from_hand.abs_diff_eq(Vec3A::new(-0.09, -0.03, 0.0), 1e-3));
}

#[test]
fn an_actor_cannot_be_held_by_what_is_not_there() {
    let mut scene = Scene::of(actor("demo_run_lp"));
    for (holder, socket) in [
        (ActorIndex(1), right_hand()),
        (ActorIndex::MAIN, Socket::of_bone("tail")),
    ] {
        assert_eq!(
            scene.add_held(actor("demo_idle"), holder, &socket),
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

/// Where `holder` has a prop at `socket`, at `time`.
fn prop_place(holder: Actor, socket: &Socket, time: f32) -> Transform {
    let mut scene = Scene::of(holder);
    let prop = scene.add_held(actor("demo_idle"), ActorIndex::MAIN, socket);
    ScenePose::of(&scene, time)[prop.unwrap()].origin
}

#[test]
fn a_clip_without_the_motion_point_holds_at_the_offset() {
    let socket = Socket {
        offset: Transform::at(Vec3A::Y),
        ..grip()
    };
    let hand = prop_place(actor("demo_run_lp"), &right_hand(), 0.3);
    let place = prop_place(actor("demo_run_lp"), &socket, 0.3);
    assert!(is_near(place, hand * socket.offset, 1e-5));
}

#[test]
fn a_layered_clip_brings_its_motion_point() {
    let base = demo_clip("demo_idle");
    let wave = demo_clip("demo_wave").clip.clone();
    let mut layered = actor("demo_idle");
    layered.motion = Arc::new(crate::anim::Layered {
        overlay: crate::anim::BoundClip::new(wave, base.figure.clone()),
        base,
        mask: None,
    });
    let socket = Socket {
        offset: Transform::IDENTITY,
        ..grip()
    };
    let hand = prop_place(layered.clone(), &right_hand(), 1.4);
    let from_hand = prop_place(layered, &socket, 1.4).relative_to(hand);
    let expected = Vec3A::new(-0.09, -0.03, 0.0);
    assert!(from_hand.translation.abs_diff_eq(expected, 1e-3));
}

#[test]
fn a_mirrored_actor_holds_in_the_other_hand() {
    let mut mirrored = actor("demo_wave");
    mirrored.options.mirror = true;
    let plain = prop_place(actor("demo_wave"), &grip(), 1.4);
    assert!(plain.translation.x < -0.1);
    let place = prop_place(mirrored, &grip(), 1.4);
    assert!(is_near(place, plain.mirrored(), 1e-3));
}

#[test]
fn a_partner_stands_to_the_main_actor_as_authored_in_every_root_mode() {
    const TIME: f32 = 0.4;
    let run = demo_clip("demo_run_lp").root_at(TIME);
    let authored = demo_clip("demo_walk_lp").root_at(TIME).relative_to(run);
    assert!(authored.translation.length() > 0.3);
    for root in [RootMode::InPlace, RootMode::Origin, RootMode::Authored] {
        let mut main = actor("demo_run_lp");
        main.options.root = root;
        main.options.laps = 2;
        let mut scene = Scene::of(main);
        let partner = scene.add_partner(actor("demo_walk_lp"));
        let posed = ScenePose::of(&scene, TIME);
        let main_root = posed[ActorIndex::MAIN].root();
        let shown = posed[partner].root().relative_to(main_root);
        assert!(is_near(shown, authored, 1e-4));
    }
}
