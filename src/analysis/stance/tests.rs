use glam::{Quat, Vec3A};

use super::*;
use crate::anim::{
    Blend, Bone, Clip, Curve, CurveKind, Figure, Skeleton, Target, Timing, Transform,
};
use crate::fixtures::{demo_clip, open_sound, sample};

/// Makes a figure with no rig and no names, whose hips are `size` metres up.
fn person(size: f32, hip_width: f32) -> Arc<Figure> {
    let mut bones = Vec::new();
    for (parent, offset) in [
        (None, Vec3A::Y),
        (Some(0), Vec3A::Y * 0.6),
        (Some(0), Vec3A::X * hip_width),
        (Some(2), Vec3A::Y * -0.5),
        (Some(3), Vec3A::Y * -0.5),
        (Some(0), Vec3A::X * -hip_width),
        (Some(5), Vec3A::Y * -0.5),
        (Some(6), Vec3A::Y * -0.5),
    ] {
        let rest = Transform::at(offset * size);
        bones.push(Bone::new(String::new(), None, parent.map(BoneIndex), rest));
    }
    Arc::new(Figure::new(Skeleton::new(bones).unwrap(), None))
}

/// A pose, as the height of the hips and the degrees that joints are turned by.
#[derive(Default)]
struct Bend {
    height: f32,
    pelvis: f32,
    thighs: f32,
    knees: f32,
}

/// The stances of a clip that goes from standing upright to `bend`.
fn stances(size: f32, hip_width: f32, bend: &Bend) -> Option<Stances> {
    let mut clip = Clip {
        timing: Timing::of_frames(30, 30.0, false),
        ..Clip::default()
    };
    let keys = |kind, values: [glam::Vec4; 2]| Curve::new(kind, vec![0.0, 1.0], values.into());
    for node in 0..8 {
        let degrees = match node {
            0 => bend.pelvis,
            2 | 5 => bend.thighs,
            3 | 6 => bend.knees,
            _ => 0.0,
        };
        let turns = [Quat::IDENTITY, Quat::from_rotation_x(degrees.to_radians())];
        let mut curves = vec![keys(CurveKind::Rotation, turns.map(Into::into))];
        if node == 0 {
            let drop = glam::Vec4::Y * (bend.height - 1.0) * size;
            curves.push(keys(CurveKind::Position, [glam::Vec4::ZERO, drop]));
        }
        clip.add_track(String::new(), Target::Node(node), Blend::AddToRest, curves);
    }
    Stances::of(&BoundClip::new(Arc::new(clip), person(size, hip_width)))
}

#[test]
fn a_stance_is_the_same_at_any_size() {
    let bend = |height, pelvis, thighs, knees| Bend {
        height,
        pelvis,
        thighs,
        knees,
    };
    for (pose, expected) in [
        (bend(0.9, 0.0, -25.0, 50.0), Some(Stance::Standing)),
        (bend(0.35, 0.0, -70.0, 140.0), Some(Stance::Crouching)),
        (bend(0.05, 50.0, -140.0, 0.0), Some(Stance::Crouching)),
        (bend(0.1, 70.0, 20.0, 0.0), Some(Stance::Lying)),
        (bend(0.1, 90.0, 0.0, 0.0), Some(Stance::Lying)),
        (bend(1.4, 90.0, 0.0, 0.0), None),
        (bend(0.6, 179.0, 0.0, 0.0), None),
    ] {
        for size in [0.4, 1.0, 100.0] {
            let found = stances(size, 0.1, &pose).unwrap();
            assert_eq!(found.start, Some(Stance::Standing));
            assert_eq!(found.end, expected, "{} at {size}", pose.height);
        }
    }
}

#[test]
fn a_post_has_no_stance() {
    assert_eq!(stances(1.0, 0.0, &Bend::default()), None);
}

#[test]
fn a_rigged_person_stands() {
    let found = Stances::of(&demo_clip("demo_run_lp")).unwrap();
    assert_eq!([found.start, found.end], [Some(Stance::Standing); 2]);
    assert!((0.8..1.0).contains(&found.leg_length));
}

/// The names of the clips of a retail archive that `query` finds when it has no dictionary.
fn found_in(archive: &str, query: &str) -> Vec<String> {
    let archive = sample(&format!("fox/{archive}.mtar"));
    let nameless = open_sound(std::slice::from_ref(&archive));
    let named = open_sound(&[archive, sample("dictionaries/mtar_dictionary.txt")]);
    let hits = crate::analysis::search(&nameless, &query.parse().unwrap(), &Default::default());
    hits.iter().map(|entry| named.name(entry).into()).collect()
}

#[test]
#[ignore = "needs GANIVIEW_SAMPLES"]
fn retail_clips_are_found_by_what_they_do() {
    let walks = found_in("player2_online", "crouch walk");
    assert_eq!(walks.len(), 5, "{walks:?}");
    assert!(
        walks
            .iter()
            .all(|name| name.contains("_q_chk") && name.contains("_wk_"))
    );

    let throws = found_in("player2_online", "throw");
    let named_so = throws.iter().filter(|name| name.contains("_thw"));
    assert_eq!((throws.len(), named_so.count()), (17, 11), "{throws:?}");

    for archive in ["TppHeliEast_layers", "TppRaven_layers"] {
        assert_eq!(
            found_in(archive, "-standing -crouching -lying"),
            found_in(archive, "")
        );
    }
    assert!(found_in("Goat_layers", "fall").contains(&"bor0_s_dam_dwn".into()));
    assert!(found_in("Hostage2_layers", "starts:crouching").contains(&"prs0non_psh_qid".into()));
    let sitting = found_in("BuddyPuppy_layers", "starts:crouching");
    assert_eq!(sitting.len(), 3, "{sitting:?}");
    assert!(sitting.iter().all(|name| name.contains("_q_")));
}
