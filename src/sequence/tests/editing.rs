//! Chaining clips, and deleting items.

use super::support::{add_clip, edit, history, open, save, xml};
use crate::anim::Motion;
use crate::fixtures::fox::{ClipKind, gani};
use crate::fixtures::{Scratch, demo_clip, demo_library, entry, open_sound};
use crate::sequence::{Edit, Sequence, siblings};

fn end_time(sequence: &Sequence) -> f64 {
    sequence.history.number("EndTime", f64::NAN)
}

#[test]
fn a_start_a_loop_and_a_stop_are_found_from_any_of_them() {
    let movements: [&[&str]; 4] = [
        &["wlk_st_f", "wlk_lp_f", "wlk_ed_f_l"],
        &["chk_ver1_st", "chk_ver1_idl", "chk_ver1_ed"],
        &["sit_idl_st", "sit_idl", "sit_idl_ed"],
        &["run_st_r", "run_lp"],
    ];
    let others = ["wlk_ed_f_r", "wlk_ed_b", "chk_p", "chk_idl_q2s", "alone_st"];
    let scratch = Scratch::new();
    for name in movements.concat().into_iter().chain(others) {
        scratch.write(&format!("{name}.gani"), gani(&[], 10, ClipKind::MgsvBones));
    }
    let library = open_sound(&[scratch.path().into()]);
    let chain = |name: &str| -> Vec<String> {
        let clips = siblings(&library, &entry(&library, name));
        clips.iter().map(|clip| library.name(clip).into()).collect()
    };
    for movement in movements {
        for name in movement {
            assert_eq!(chain(name), movement, "{name}");
        }
    }
    assert_eq!(chain("wlk_ed_f_r"), ["wlk_st_f", "wlk_lp_f", "wlk_ed_f_r"]);
    assert!(chain("alone_st").is_empty());
}

#[test]
fn deleting_the_last_item_shortens_a_sequence_that_was_built_here() {
    let scratch = Scratch::new();
    let library = demo_library();
    let wave = f64::from(demo_clip("demo_wave").timing().duration);
    let mut sequence = Sequence::default();
    for time in [0.0, 10.0, 20.0, 30.0] {
        add_clip(&mut sequence, "demo_wave", time, &library);
    }

    edit(&mut sequence, Edit::Delete { item: 1 }, &library);
    assert!((end_time(&sequence) - 30.0 - wave).abs() < 1e-5);
    edit(&mut sequence, Edit::Delete { item: 2 }, &library);
    assert!((end_time(&sequence) - 20.0 - wave).abs() < 1e-5);

    let path = scratch.path().join("mine.xml");
    save(&mut sequence, &path, &library);
    let mut reopened = open(&path);
    edit(&mut reopened, Edit::Delete { item: 1 }, &library);
    assert!((end_time(&reopened) - wave).abs() < 1e-5);
    edit(&mut reopened, Edit::Delete { item: 0 }, &library);
    assert_eq!(end_time(&reopened), 0.0);
}

#[test]
fn a_sequence_from_elsewhere_keeps_the_end_that_its_author_gave_it() {
    let scratch = Scratch::new();
    let theirs = history("demo_wave@0 demo_wave@10").with("EndTime", 60);
    let mut sequence = open(&scratch.write("theirs.xml", theirs.to_bytes().unwrap()));
    edit(&mut sequence, Edit::Delete { item: 1 }, &demo_library());
    assert_eq!(end_time(&sequence), 60.0);
}

#[test]
fn an_edit_of_an_item_that_is_gone_changes_nothing() {
    let mut sequence = Sequence::default();
    let late_drop = Edit::Move {
        item: 3,
        time: 5.0,
        lane: Some(1),
    };
    edit(&mut sequence, late_drop, &demo_library());
    assert!(sequence.has_same_content(&Sequence::default()));
}

#[test]
fn a_character_with_no_layer_0_is_not_in_its_rest_pose_before_or_after_an_added_clip() {
    let preview = r#"<MannequinPreview><controllerDef filename="body.xml"/></MannequinPreview>"#;
    let controller = r#"<ControllerDef><ScopeDefs>
        <Body layer="1" numLayers="1" context="Hero"/>
    </ScopeDefs></ControllerDef>"#;
    let parts = vec![("", xml(preview)), ("body.xml", xml(controller))];
    let mut sequence = Sequence::from_parts(xml("<History/>"), parts);
    let library = demo_library();
    add_clip(&mut sequence, "demo_wave", 0.0, &library);

    let schedule = sequence.compile(&library).unwrap().schedule;
    for time in [0.0, 60.0] {
        let playing = &schedule.playing_at(time)[0];
        assert_eq!((playing.layer, playing.weight), (1, 1.0));
    }
}
