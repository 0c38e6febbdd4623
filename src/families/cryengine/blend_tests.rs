//! Tests of blend spaces and additive clips, from their files to their poses.

use std::sync::Arc;

use crate::anim::blend_space::{Grid, GridParts, Weighting};
use crate::anim::{BoneIndex, Pose, PoseOptions};
use crate::fixtures::{Scratch, blending, entry, open, open_sound, sample};
use crate::formats::cryengine::blend_space::BlendFile;
use crate::library::{BaseChoice, Library};

const PHANTOM: &str =
    "cryengine/shapeintheglass+crispy-system/Animations/Characters/Aliens/Phantom";

/// The project of the fixtures, opened by its character.
struct Project {
    library: Library,
    _scratch: Scratch,
}

impl Project {
    /// `more` are the names and contents of files to put among its clips.
    fn with(more: &[(&str, &str)]) -> Self {
        let scratch = Scratch::new();
        for (name, content) in blending::project() {
            scratch.write(name, content);
        }
        for (name, content) in more {
            scratch.write(&format!("Animations/hero/{name}"), content);
        }
        let (library, _) = open(&[scratch.path().join(blending::CHARACTER)]);
        Self {
            library,
            _scratch: scratch,
        }
    }

    fn steer(&mut self, name: &str, value: f32) {
        let id = entry(&self.library, name).id;
        self.library
            .clip_choices_mut()
            .set_blend_values(id, vec![value]);
    }

    /// The heights of the hand and the foot, in millimetres.
    fn heights(&self, name: &str) -> [f32; 2] {
        let resolved = self.library.resolve(&entry(&self.library, name)).unwrap();
        let pose = Pose::of(&*resolved.bound, 0.1, &PoseOptions::default());
        [1, 2].map(|bone| (pose.bones[BoneIndex(bone)].translation.y * 1000.0).round())
    }

    fn failure(&self, name: &str) -> String {
        let resolved = self.library.resolve(&entry(&self.library, name));
        resolved.unwrap_err().to_string()
    }
}

fn combination(params: &str, part: &str) -> String {
    format!(
        "<CombinedBlendSpace><Dimensions>{params}</Dimensions><BlendSpaces>\
         <BlendSpace AName='animations/hero/{part}'/></BlendSpaces></CombinedBlendSpace>"
    )
}

#[test]
fn a_blend_space_plays_alone_and_a_missing_track_counts_as_the_rest_pose() {
    let mut project = Project::with(&[]);
    assert!(entry(&project.library, "move").is_blend_space);
    assert_eq!(project.heights("move"), [4000.0, 1000.0]);
    project.steer("move", 1.5);
    assert_eq!(project.heights("move"), [2500.0, 250.0]);
    project.steer("move", 4.0);
    assert_eq!(project.heights("move"), [5000.0, 1500.0]);
}

#[test]
fn only_the_listed_joints_move() {
    let list = "<JointList><Joint Name='Foot'/></JointList><Blendable>";
    let project = Project::with(&[("feet.bspace", &blending::MOVE.replace("<Blendable>", list))]);
    assert_eq!(project.heights("feet"), [1000.0, 1000.0]);
}

#[test]
fn segment_events_make_a_round_of_several_steps() {
    let events = "<anim_event_list><animation name='animations/hero/walk.caf'>\
        <event name='segment1' time='0.25'/></animation></anim_event_list>";
    let project = Project::with(&[("hero.animevents", events)]);
    let clip = project.library.clip(&entry(&project.library, "move"));
    // The run has one segment, and plays twice while the walk would play its two.
    assert!((clip.unwrap().timing.duration - 1.0).abs() < 1e-4);
}

#[test]
fn a_combined_space_scales_its_parameter() {
    let doubled = combination("<Param Name='MoveSpeed' ParaScale='2'/>", "move.bspace");
    let mut project = Project::with(&[("doubled.comb", &doubled)]);
    project.steer("doubled", 1.0);
    assert_eq!(project.heights("doubled"), [3000.0, 500.0]);
}

#[test]
fn cycles_and_missing_examples_end_with_a_message() {
    let project = Project::with(&[
        ("own.bspace", &blending::MOVE.replace("RUN", "own")),
        ("lacking.bspace", &blending::MOVE.replace("RUN", "sprint")),
        ("circle.comb", &combination("", "circle.comb")),
    ]);
    let says = |name: &str, text: &str| project.failure(name).contains(text);
    assert!(says("own", "its example own is a blend space"));
    assert!(says("lacking", "sprint is not among the clips of hero.chr"));
    assert!(says("circle", "circle.comb is a .comb too"));
}

#[test]
fn an_additive_clip_plays_over_its_partner_or_an_idle_or_what_is_chosen() {
    let mut project = Project::with(&[]);
    assert_eq!(project.heights("walk_add"), [2500.0, 0.0]);
    assert_eq!(project.heights("flinch"), [7500.0, 0.0]);

    let flinch = entry(&project.library, "flinch").id;
    let run = BaseChoice::Clip(entry(&project.library, "run").id);
    for (choice, heights) in [
        (run, [4500.0, 1000.0]),
        (BaseChoice::RestPose, [1500.0, 0.0]),
    ] {
        project.library.clip_choices_mut().set_base(flinch, choice);
        assert_eq!(project.heights("flinch"), heights);
    }
}

#[test]
#[ignore = "needs the samples"]
fn a_binary_blend_space_is_read() {
    let folder = "cryengine/parts/Zifkan+CryEnginePrototype/Assets/Animations/Ryse/human/medium";
    let path = sample(folder).join("romans/bspace/stand/romn_ready_run_bspace_02.bspace");
    let Ok(BlendFile::Single(group)) = BlendFile::parse(&std::fs::read(path).unwrap()) else {
        panic!("it is not read");
    };
    assert_eq!(
        [group.dimensions[0].min, group.dimensions[0].max],
        [2.5, 9.0]
    );
    assert_eq!(group.faces, [[0, 1], [1, 2]]);
}

/// Counts the points of a real blend space's stored grid whose weights the faces give too.
fn matching_grid_points(name: &str) -> usize {
    let library = open_sound(&[sample(&format!("{PHANTOM}/_Lmg/{name}.bspace"))]);
    let space = library.blend_space(&entry(&library, name)).unwrap();
    let stored = &space.grids[0];
    assert_eq!(stored.parts().stored.len(), 81);
    let measured_turn = stored.corners()[1].y.abs();
    assert!((measured_turn - std::f32::consts::FRAC_PI_2).abs() < 1e-3);

    let parts = GridParts {
        stored: Vec::new(),
        ..stored.parts().clone()
    };
    let computed = Grid::new(parts).unwrap();
    let mut matching = 0;
    for point in 0..81 {
        let mut differences = [0.0; 6];
        stored.add_grid_point([point % 9, point / 9, 0], 1.0, &mut differences);
        computed.add_grid_point([point % 9, point / 9, 0], -1.0, &mut differences);
        matching += usize::from(differences.iter().all(|each| each.abs() < 1e-4));
    }
    matching
}

#[test]
#[ignore = "needs the samples"]
fn computed_weights_match_the_grids_that_the_engine_wrote() {
    // On a quad's diagonal, rounding decides which of its triangles count.
    assert_eq!(matching_grid_points("2d-Bspace_Combat_StepRot_Left"), 81);
    assert!(matching_grid_points("2d-Bspace_Combat_StepRot_Right") >= 79);
}

#[test]
#[ignore = "needs the samples"]
fn a_real_combined_space_turns_as_far_as_it_is_told_to_either_side() {
    let name = "2d-Bspace_Combat_StepRot";
    let library = open_sound(&[sample(&format!("{PHANTOM}/_Lmg/{name}.comb"))]);
    let space = library.blend_space(&entry(&library, name)).unwrap();
    for turn in [-2.0, 0.8] {
        let clip = Weighting::new(Arc::clone(&space), vec![3.0, turn]).bake(None);
        let ahead = clip.root_at(clip.timing.duration).rotation * glam::Vec3::Z;
        assert!((ahead.x.atan2(ahead.z) - turn).abs() < 0.02, "{ahead}");
    }
}
