//! Props and partners on the command line.

use std::path::PathBuf;

use glam::{Quat, Vec3};
use serde_json::Value;

use crate::support::cli::{Run, cli, export, float, items};
use crate::support::files::{DEMO, Scratch, sample};
use crate::support::glb::Glb;
use crate::support::props::{gun_clip, gun_model};

const WAVE_FRAMES: u32 = 168;
const RIGHT_HAND: &str = "SKL_023_RHAND";

/// The demo, a gun, and a clip of the gun that is as long as the wave.
fn armed(scratch: &Scratch) -> [PathBuf; 3] {
    [
        DEMO.into(),
        scratch.write("gun.fmdl", gun_model()),
        scratch.write("gun_wave.gani", gun_clip(WAVE_FRAMES)),
    ]
}

fn position(placed: &Value) -> Vec3 {
    Vec3::from_array([0, 1, 2].map(|axis| float(&placed["position"][axis])))
}

fn rotation(placed: &Value) -> Quat {
    Quat::from_array([0, 1, 2, 3].map(|axis| float(&placed["rotation"][axis])))
}

fn bone<'a>(pose: &'a Run, name: &str) -> &'a Value {
    let mut bones = pose.list("bones").iter();
    bones.find(|bone| bone["name"] == name).unwrap()
}

/// Where the first prop is, as seen from a bone.
fn prop_from(pose: &Run, bone_name: &str) -> Vec3 {
    let bone = bone(pose, bone_name);
    rotation(bone).inverse() * (position(&pose.list("props")[0]) - position(bone))
}

#[track_caller]
fn assert_near(found: Vec3, expected: impl Into<Vec3>) {
    let expected = expected.into();
    assert!(found.distance(expected) < 1e-3, "{found} is not {expected}");
}

#[test]
fn a_prop_follows_the_motion_point_or_else_the_typical_grip() {
    let scratch = Scratch::new();
    let inputs = armed(&scratch);
    let pose = |flags: &str| cli("pose", &inputs).flags(flags).run().succeeded();

    let wave = pose("--clip demo_wave --time 1.4 --hold gun");
    assert_eq!(wave.list("props")[0]["name"], "gun");
    assert_near(prop_from(&wave, RIGHT_HAND), [-0.09, -0.03, 0.0]);
    let run = pose("--clip demo_run_lp --time 0.3 --root origin --hold gun");
    assert_near(prop_from(&run, RIGHT_HAND), [-0.15, -0.02, 0.03]);
    for flags in ["--hold gun@left", "--hold gun --mirror"] {
        let left = pose(&format!("--clip demo_run_lp --time 0.3 {flags}"));
        assert_near(prop_from(&left, "SKL_013_LHAND"), [0.15, -0.02, 0.03]);
    }
    let hat = pose("--clip demo_wave --time 1 --hold gun@skl_004_head");
    assert_near(prop_from(&hat, "SKL_004_HEAD"), Vec3::ZERO);
}

#[test]
fn a_wrong_model_or_place_is_an_error_that_says_what_to_give() {
    let scratch = Scratch::new();
    for (wanted, advice) in [("sword", "as `models` prints"), ("gun@tail", "Right hand")] {
        let flags = format!("--clip 0 --frame 0 --hold {wanted}");
        let run = cli("pose", &armed(&scratch)).flags(&flags).run();
        assert_eq!(run.status, 1);
        assert!(run.errors.contains(advice), "{}", run.errors);
    }
}

#[test]
fn gltf_has_the_prop_in_the_hand_playing_its_own_clip() {
    let scratch = Scratch::new();
    let inputs = armed(&scratch);
    let flags = format!("--clip demo_wave --root origin --hold gun --frame {WAVE_FRAMES}");
    let pose = cli("pose", &inputs).flags(&flags).run();
    let prop = &pose.list("props")[0];
    for flags in [
        "--hold gun",
        "--with gun_wave",
        "--hold gun --with gun_wave",
    ] {
        let flags = format!("--clip demo_wave --force {flags}");
        export(&inputs, &flags, scratch.join("a.glb")).succeeded();
        let glb = Glb::new(&scratch.read("a.glb"));
        assert_eq!(items(&glb.json["skins"]).len(), 2);
        let frame = WAVE_FRAMES as usize;
        assert_near(glb.position("gun_wave", "grip", frame), position(prop));
        let bolt = position(prop) + rotation(prop) * Vec3::new(0.0, 0.1, -0.2);
        assert_near(glb.position("gun_wave", "bolt", frame), bolt);
    }
}

#[test]
fn gltf_has_the_partner_where_it_was_authored() {
    let scratch = Scratch::new();
    let flags = "--clip demo_run_lp --with demo_walk_lp --root authored";
    export(&[DEMO], flags, scratch.join("a.glb")).succeeded();
    let glb = Glb::new(&scratch.read("a.glb"));
    let flags = "--clip demo_walk_lp --frame 20 --root authored";
    let walk = cli("pose", &[DEMO]).flags(flags).run();
    let hand = glb.position("demo_walk_lp", RIGHT_HAND, 20);
    assert_near(hand, position(bone(&walk, RIGHT_HAND)));
}

#[test]
fn a_format_of_one_skeleton_writes_the_main_actor_and_says_so() {
    let scratch = Scratch::new();
    export(&[DEMO], "--clip demo_wave", scratch.join("alone.bvh")).succeeded();
    let flags = "--clip demo_wave --with demo_idle";
    let run = export(&[DEMO], flags, scratch.join("pair.bvh")).succeeded();
    assert!(run.errors.contains("holds only the main actor"));
    assert_eq!(scratch.read("pair.bvh"), scratch.read("alone.bvh"));
}

#[test]
#[ignore = "needs GANIVIEW_SAMPLES"]
fn quiet_aims_her_rifle_ahead_with_her_left_hand_under_it() {
    let inputs = [
        "fox/BossQuiet2_layers.mtar",
        "fox/sr02_main1_aw0.fmdl",
        "dictionaries/mtar_dictionary.txt",
    ];
    let flags = "--clip qui0non_q_rdy_fre --frame 0 --hold sr02_main1_aw0";
    let pose = cli("pose", &inputs.map(sample)).flags(flags).run();
    let rifle = &pose.list("props")[0];
    let barrel = rotation(rifle) * Vec3::Z;
    assert!(barrel.z > 0.999);
    let wrist = bone(&pose, "SKL_013_LHAND");
    let palm = position(wrist) + rotation(wrist) * Vec3::X * 0.08;
    assert!(((palm - position(rifle)).dot(barrel) - 0.21).abs() < 0.01);
}

#[test]
#[ignore = "needs GANIVIEW_SAMPLES"]
fn a_reload_that_lacks_the_hands_point_borrows_it_and_keeps_the_rifle_level() {
    let inputs = [
        "fox/BossQuiet2_layers.mtar",
        "fox/sr02_main1_aw0.fmdl",
        "dictionaries/mtar_dictionary.txt",
    ];
    // At frame 40 her hand has left the grip to work the bolt.
    for frame in [0, 40] {
        let flags = format!("--clip qui0non_q_rdy_rld --frame {frame} --hold sr02_main1_aw0");
        let pose = cli("pose", &inputs.map(sample)).flags(&flags).run();
        let barrel = rotation(&pose.list("props")[0]) * Vec3::Z;
        assert!(barrel.z > 0.97, "{barrel} at frame {frame}");
    }
}
