//! Which clips are listed, under which names.

use glam::Vec3;

use super::project::{
    EVERY_CLIP, JOINTS, Project, assert_hand_at, definition, names, params, walk,
};
use crate::fixtures::cryengine::{Keys, bones, database, exported_clip, file, triangle};
use crate::fixtures::fox::zip;
use crate::fixtures::{entry, open, open_sound, sample};
use crate::formats::cryengine::path::Pattern;

#[test]
fn a_pattern_searches_subfolders_unless_its_file_name_starts_with_the_first_wildcard() {
    let matches = |pattern: &str, path: &str| Pattern::of(pattern).unwrap().matches(path);
    assert!(matches("A/*.caf", "a/x.caf") && !matches("A/*.caf", "a/b/x.caf"));
    assert!(matches("a/*/*.caf", "a/x.caf") && matches("a/*/ignored/*.caf", "a/b/c/x.caf"));
    assert!(matches("a/x?_*.caf", "a/b/x1_run.caf") && !matches("a/x?_*.caf", "a/x_run.caf"));
    assert!(!matches("a/*/*.caf", "ab/x.caf") && !matches("a/*.caf", "a/x.caf.bak"));
}

#[test]
fn a_plain_name_wins_over_a_pattern_and_a_later_include_over_an_earlier() {
    let project = Project::new(&format!(
        r#"{EVERY_CLIP}<Animation name="WALK" path="../other/low.caf"/>
        <Animation name="$Include" path="a.chrparams"/>
        <Animation name="$Include" path="b.chrparams"/>"#
    ));
    for (stem, clip) in [("a", "walk"), ("b", "../other/low")] {
        let line = format!(r#"<Animation name="shared" path="{clip}.caf"/>"#);
        project.write(&format!("{stem}.chrparams"), params(&line));
    }
    project.write("Animations/Hero/walk.caf", walk(1.0));
    project.write("Animations/Hero/Fast/Run.caf", walk(2.0));
    project.write("Animations/Other/low.caf", walk(0.5));

    let library = open_sound(&[project.character("hero", "")]);
    assert_eq!(names(&library), ["WALK", "Run", "shared"]);
    assert_hand_at(&library, "WALK", 0.0, [-1.0, 0.5, 0.0]);
    assert_hand_at(&library, "shared", 0.0, [-1.0, 0.5, 0.0]);
}

#[test]
fn a_cycle_of_includes_ends_with_a_message_and_what_is_missing_is_one_more() {
    let mut list = format!(r#"{EVERY_CLIP}<Animation name="$Include" path="a.chrparams"/>"#);
    for number in 0..5 {
        list += &format!(r#"<Animation name="gone{number}" path="{number}.caf"/>"#);
    }
    let project = Project::new(&list);
    let back = r#"<Animation name="$Include" path="objects/hero/hero.chrparams"/>"#;
    project.write("a.chrparams", params(back));
    project.write("Animations/Hero/walk.caf", walk(1.0));

    let (library, problems) = open(&[project.character("hero", "")]);
    assert_eq!(names(&library), ["walk"]);
    let [cycle, missing] = &problems[..] else {
        panic!("{problems:?}");
    };
    assert!(cycle.message.contains("hero.chrparams, which leads back"));
    assert!(missing.message.contains("lacks 5 files") && missing.message.ends_with("2 more"));
}

#[test]
fn too_many_patterns_end_with_a_message_and_the_first_still_list() {
    let mut list = EVERY_CLIP.to_string();
    for number in 0..3_000 {
        list += &format!(r#"<Animation name="*" path="none{number}_*.caf"/>"#);
    }
    let project = Project::new(&list);
    project.write("Animations/Hero/walk.caf", walk(1.0));
    let (library, problems) = open(&[project.character("hero", "")]);
    assert_eq!(names(&library), ["walk"]);
    assert!(problems[0].message.contains("paths with wildcards"));
}

#[test]
fn a_loose_clip_wins_over_a_database_and_that_over_an_export() {
    for is_in_place in [false, true] {
        let line = r#"<Animation name="$TracksDatabase" path="animations/*.dba"/>"#;
        let project = Project::new(&format!("{line}{EVERY_CLIP}"));
        let character = [project.character("hero", "")];
        let exported = exported_clip(&[Keys::moving("hips", &[Vec3::Z * 7.0])]);
        project.write("Animations/Hero/Walk.i_caf", exported);
        assert_hand_at(&open_sound(&character), "Walk", 0.0, [-1.0, 7.0, 0.0]);

        let ends = [Vec3::Z * 2.0, Vec3::Z * 4.0];
        let stored = database("animations/hero/walk.caf", "hips", ends, is_in_place);
        project.write("Animations/Packed/all.dba", stored);
        assert_hand_at(&open_sound(&character), "Walk", 5.0, [-1.0, 2.5, 0.0]);

        project.write("Animations/Hero/Walk.caf", walk(1.0));
        assert_hand_at(&open_sound(&character), "Walk", 0.0, [-1.0, 1.0, 0.0]);
        assert_eq!(names(&open_sound(&[project.folder()])), ["Walk"]);
    }
}

#[test]
fn a_pattern_for_exports_lists_them() {
    let project = Project::new(&EVERY_CLIP.replace(".caf", ".i_caf"));
    let exported = exported_clip(&[Keys::moving("hips", &[Vec3::Z])]);
    project.write("Animations/Hero/Walk.i_caf", exported);
    project.write("Animations/Hero/Run.caf", walk(1.0));
    assert_eq!(
        names(&open_sound(&[project.character("hero", "")])),
        ["Walk"]
    );
}

#[test]
fn a_folder_lists_a_skeletons_clips_once_under_its_fullest_character() {
    let project = Project::new(EVERY_CLIP);
    project.character("arms", "");
    project.character(
        "whole",
        r#"<Attachment Type="CA_SKIN" Binding="objects/body.skin"/>"#,
    );
    let skin = [triangle("", Vec3::ZERO, 0), vec![bones(&JOINTS)]].concat();
    project.write("Objects/body.skin", file(&skin));
    project.write("Animations/Hero/walk.caf", walk(1.0));
    project.write("Animations/Unused/spare.caf", walk(1.0));

    let library = open_sound(&[project.folder()]);
    assert_eq!(names(&library), ["spare", "walk"]);
    assert_eq!(library.archives()[1].name, "whole");

    let only_clips = open_sound(&[project.folder().join("Animations")]);
    assert_eq!(names(&only_clips), ["walk", "spare"]);
    let character = only_clips
        .resolve(&entry(&only_clips, "walk"))
        .unwrap()
        .character;
    assert_eq!(character.models[0].name(), "whole.cdf");
}

#[test]
fn packed_files_count_as_lying_beside_their_package_and_loose_ones_win() {
    let project = Project(crate::fixtures::Scratch::new());
    let objects = zip(&[
        ("Objects/Hero/hero.cdf", definition("").as_bytes()),
        ("Objects/Hero/hero.chr", &file(&[bones(&JOINTS)])),
        ("Objects/Hero/hero.chrparams", params(EVERY_CLIP).as_bytes()),
    ]);
    let clips = zip(&[
        ("Animations/Hero/run.caf", &walk(2.0)),
        ("Animations/Hero/walk.caf", &walk(2.0)),
    ]);
    let objects = project.write("Objects.pak", objects);
    let clips = project.write("Animations.pak", clips);
    assert_eq!(names(&open_sound(&[project.folder()])), ["run", "walk"]);
    assert_hand_at(&open_sound(&[clips]), "run", 0.0, [-1.0, 2.0, 0.0]);

    project.write("animations/hero/walk.caf", walk(1.0));
    let library = open_sound(&[objects]);
    assert_hand_at(&library, "run", 0.0, [-1.0, 2.0, 0.0]);
    assert_hand_at(&library, "walk", 0.0, [-1.0, 1.0, 0.0]);
}

#[test]
#[ignore = "needs the samples"]
fn the_template_lists_each_name_once_and_marks_its_aim_pose() {
    let library = open_sound(&[sample("cryengine/Tiger6201+fps-test-project")]);
    let [archive] = library.archives() else {
        panic!("{:?}", names(&library));
    };
    assert_eq!(archive.name, "thirdperson");
    let clips = archive.clips.iter();
    assert_eq!(clips.filter(|entry| !entry.is_blend_space).count(), 54);
    assert!(entry(&library, "aimpose_01").is_aim_pose);
    assert!(!entry(&library, "rifleaim_idle_3p").is_aim_pose);
}
