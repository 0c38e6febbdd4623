//! The worked examples of the replay rules, on invented data.

use super::example_setup::{compile, once, run};
use super::support::{history, xml};
use crate::fixtures::{bytes, demo_library};
use crate::formats::mannequin::history::{Action, History, RANDOM_OPTION};
use crate::formats::xml::Element;
use crate::sequence::Sequence;
use crate::sequence::replay::schedule::Schedule;

/// Every clip that starts, as `name@time`.
fn starts_in(schedule: &Schedule) -> String {
    let plays = schedule.main_layers().flat_map(|layer| layer.plays());
    let words: Vec<String> = plays
        .map(|play| format!("{}@{}", play.animation.name, play.start as f32))
        .collect();
    words.join(" ")
}

/// What plays at `time`, as `layer:name=weight`.
fn weights_in(schedule: &Schedule, time: f64) -> String {
    let mut words = Vec::new();
    for clip in schedule.playing_at(time) {
        let weight = (clip.weight * 1e4).round() / 1e4;
        words.push(format!("{}:{}={weight}", clip.layer, clip.clip));
    }
    words.join(" ")
}

fn starts(script: &str) -> String {
    starts_in(&run(script))
}

fn weights(script: &str, time: f64) -> String {
    weights_in(&run(script), time)
}

#[test]
fn example_01_kinds_and_origin() {
    let mut root = xml(r#"<History StartTime="3" EndTime="20">
        <Item Time="12" FragmentID="strike" TagState="HEAVY"/>
        <Item Time="13" TagState="hurt+bogus"/>
        <Item Time="1" ParamName="Lost"/>
        <Item Time="14" ParamName="TravelSpeed"><Value x="9" qx="2"/></Item>
        <Item Time="15" FragmentID="" TagState="wet"/>
        <Item Time="10" ScopeMask="Arms" OptionIdx="7" Trump="1"/>
    </History>"#);
    let read = History::read(&root);
    assert_eq!(read.items.len(), 5);
    assert_eq!(read.origin, 10.0);
    assert_eq!(read.items[0].action, Action::Inert);
    let request = read.requests().next().unwrap();
    assert_eq!(request.option, RANDOM_OPTION);
    assert!(!request.trump);

    let schedule = compile(root.clone(), "");
    assert_eq!(schedule.length, 10.0);
    assert_eq!(schedule.playing_at(2.5)[0].clip, "smash");
    assert_eq!(schedule.tags_at(6.0), ["hurt"]);
    assert_eq!(schedule.warnings.len(), 2);
    let parameters: Vec<_> = schedule.parameters_at(4.0).collect();
    assert_eq!(
        parameters,
        [("TravelSpeed", [9.0, 0.0, 0.0, 2.0, 0.0, 0.0, 1.0])]
    );

    root.unset("EndTime");
    assert_eq!(History::read(&root).items[1].time, 12.0);
}

#[test]
fn example_02_ranking() {
    assert_eq!(starts("{hurt}@0 Idle@0"), "idle@0");
    assert_eq!(starts("{crouch+hurt+wet}@0 Idle@0"), "idle_cold@0");
    assert_eq!(starts("{stand+hurt+wet}@0 Idle@0"), "idle_hurt@0");
    assert_eq!(starts("{stand+hurt+wet+bow}@0 Idle@0"), "idle_bow@0");
    assert_eq!(starts("{spear}@0 Idle@0"), "idle@0");
}

#[test]
fn example_03_fragtag_weight() {
    assert_eq!(starts("Strike@0,TagState=heavy"), "smash@0");
    assert_eq!(starts("{bow}@0 Strike@0,TagState=heavy"), "shoot@0");
}

#[test]
fn example_04_options() {
    assert_eq!(starts("Wave@0,OptionIdx=0"), "wave_a@0");
    assert_eq!(starts("Wave@0,OptionIdx=7"), "wave_b@0");
    assert_eq!(starts("Wave@0,OptionIdx=4000000001"), "wave_c@0");
    assert_eq!(starts("Wave@0,OptionIdx=4294967295"), "wave_a@0");

    let random = "Wave@0,OptionIdx=4294967294 Wave@5,OptionIdx=4294967294";
    assert_eq!(starts(random), "wave_c@0 wave_a@5");

    let sub_databases = r#"<SubADBs><SubADB File="sub" Tags="bow"/><SubADB File="db"/></SubADBs>"#;
    let schedule = compile(history("Wave@0 Wave@5,OptionIdx=3"), sub_databases);
    assert_eq!(starts_in(&schedule), "wave_x@0 wave_c@5");
}

#[test]
fn example_05_queue_or_interrupt() {
    assert_eq!(starts("Strike@0 Walk@0.3"), "jab@0 walk@1");
    assert_eq!(starts("Strike@0 Walk@0.3!"), "jab@0 walk@0.3");
    assert_eq!(starts("Walk@0 Strike@0.3"), "walk@0 jab@0.3");
    assert_eq!(weights("Strike@0 Walk@0.3", 1.2), "0:jab=0.5 0:walk=0.5");
    assert_eq!(weights("Walk@0 Strike@0.3", 1.3), "");
    assert_eq!(weights("Walk@0 Wave@0.3", 1.0), "0:walk=1 2:wave_a=1");
}

#[test]
fn example_06_cross_fade_weights() {
    let script = "Idle@0 Walk@1 Strike@1.2!";
    assert_eq!(weights(script, 1.1), "0:idle=0.75 0:walk=0.25");
    assert_eq!(
        weights(script, 1.25),
        "0:idle=0.1875 0:walk=0.3125 0:jab=0.5"
    );
    assert_eq!(weights(script, 1.3), "0:jab=1");

    let schedule = run(script);
    let playing = schedule.playing_at(1.25);
    let times: Vec<f32> = playing.iter().map(|clip| clip.time).collect();
    assert_eq!(times, [1.25, 0.25, 0.05]);
}

#[test]
fn example_07_layer_fade() {
    let script = "Walk@0 Wave@1";
    assert_eq!(weights(script, 1.0), "0:walk=1");
    assert_eq!(weights(script, 1.25), "0:walk=1 2:wave_a=0.5");
    assert_eq!(weights(script, 1.5), "0:walk=1 2:wave_a=1");
    assert_eq!(weights(script, 3.0), "0:walk=1 2:wave_a=1");
    assert_eq!(weights(script, 3.1), "0:walk=1 2:wave_a=0.5");
    assert_eq!(weights(script, 3.2), "0:walk=1");
}

#[test]
fn example_08_a_clip_chain() {
    assert_eq!(run("Sit@0").playing_at(0.25)[0].time, 1.0);
    assert_eq!(weights("Sit@0", 1.0), "0:sit_loop=1");
    assert_eq!(starts("Sit@0 Walk@0.3"), "sit_down@0 walk@0.75");
    assert_eq!(starts("Sit@0 Walk@2"), "sit_down@0 sit_loop@0.75 walk@2");
}

#[test]
fn example_09_several_scopes() {
    let script = "Walk@0 Wave@0.5 Cheer@1";
    assert_eq!(weights(script, 2.4), "0:walk=1 2:wave_a=1");
    assert_eq!(weights(script, 2.7), "0:cheer=1 3:smile=1");
    assert_eq!(weights(script, 4.6), "3:smile=0.5");
    assert_eq!(weights(script, 4.7), "");
}

#[test]
fn example_10_partial_overlap() {
    let script = "Cheer@0 Wave@0.5!";
    assert_eq!(weights(script, 0.6), "2:wave_a=0.2 3:smile=0.5");
    assert_eq!(weights(script, 0.7), "2:wave_a=0.4");
}

#[test]
fn example_11_overrides_and_scope_mask() {
    assert_eq!(
        weights("{crouch}@0 Walk@0 Strike@1", 1.5),
        "0:walk=1 2:jab=1"
    );
    assert_eq!(weights("Walk@0 Wave@1!,ScopeMask=Body", 1.5), "0:wave_a=1");
}

#[test]
fn example_12_tag_changes() {
    assert_eq!(
        starts("Idle@0 {bow}@1 {bow+wet}@2 {}@3"),
        "idle@0 idle_bow@1 idle@3"
    );
    assert_eq!(starts("Strike@0 {bow}@0.5"), "jab@0");
    assert_eq!(starts("Strike@0 Strike@0.2 {bow}@0.5"), "jab@0 shoot@1");
    assert_eq!(weights("Walk@0 Taunt@1", 1.0), "");
}

/// A database section with one transition, between the FragmentIDs in the attributes `pair`.
fn transition(pair: &str, attributes: &str, layer: &str) -> String {
    let fragment = format!("<Fragment {attributes}><AnimLayer>{layer}</AnimLayer></Fragment>");
    let blend = format!("<Blend {pair}><Variant>{fragment}</Variant></Blend>");
    format!("<FragmentBlendList>{blend}</FragmentBlendList>")
}

/// Checks which clips start, and that the last is half faded in at the time `half_faded`.
#[track_caller]
fn check_transition(transition: &str, script: &str, expected: &str, half_faded: f64) {
    let schedule = compile(history(script), transition);
    assert_eq!(starts_in(&schedule), expected);
    let weights = weights_in(&schedule, half_faded);
    assert!(weights.ends_with("=0.5"), "{weights}");
}

#[test]
fn example_13_transitions() {
    let layer = once("walk_stop", 0.1) + "<Blend ExitTime='-1' Duration='0.3'/>";
    let stop = transition("from='Walk' to='Idle'", "", &layer);
    check_transition(&stop, "Walk@0 Idle@2", "walk@0 walk_stop@2 idle@2.6", 2.75);

    let layer = "<Blend Duration='0.05'/>";
    let early = transition("from='Strike' to='Walk'", "startTime='-0.25'", layer);
    check_transition(&early, "Strike@0 Walk@0.3", "jab@0 walk@0.75", 0.775);
    check_transition(&early, "Strike@0 Walk@0.3!", "jab@0 walk@0.3", 0.325);

    let attributes = "flags='Cyclic+CycleLocked' startTime='0.5'";
    let locked = transition("from='Walk' to='Strike'", attributes, "<Blend/>");
    check_transition(&locked, "Walk@0 Strike@1.75", "walk@0 jab@2.5", 2.6);

    let layer = once("recover", 0.2) + "<Blend ExitTime='-1'/>";
    let outro = transition("from='Strike'", "", &layer);
    check_transition(&outro, "Strike@0 Walk@0.3", "jab@0 recover@1 walk@1.5", 1.6);
    check_transition(&outro, "Strike@0 Walk@0.3!", "jab@0 walk@0.3", 0.5);
}

#[test]
fn example_14_behind_a_waiting_request() {
    let expected = "jab@0 sit_down@1 sit_loop@1.75";
    assert_eq!(starts("Strike@0 Walk@0.2 Sit@0.4!"), expected);
    assert_eq!(starts("Strike@0 Walk@0.2 Sit@0.4"), expected);
}

#[test]
fn example_15_unsorted() {
    let schedule = run("Walk@0 Strike@2! {bow}@1");
    assert_eq!(starts_in(&schedule), "walk@0 shoot@2");
    assert_eq!(schedule.tags_at(1.0), ["bow"]);
}

/// A CryXmlB file of two nodes, whose root has the node at position `child` as its only child.
fn binary_xml(child: u32) -> Vec<u8> {
    const NO_PARENT: u32 = u32::MAX;
    const ONE_ATTRIBUTE_ONE_CHILD: u32 = 1 << 16 | 1;
    // The file's size, and the offset and count of the nodes, attributes, children and strings.
    let header = bytes(&[173u32, 44, 2, 104, 3, 100, 1, 128, 45]);
    let root = bytes(&[0, 8, ONE_ATTRIBUTE_ONE_CHILD, NO_PARENT, 0, 0, 0]);
    let item = bytes(&[19u32, 8, 2, 0, 1, 1, 0]);
    let children = bytes(&[child]);
    let attributes = bytes(&[9u32, 17, 24, 29, 31, 40]);
    let strings = [
        "History", "", "EndTime", "2", "Item", "Time", "1", "TagState", "hurt", "",
    ];
    let strings = strings.join("\0").into_bytes();
    let magic = b"CryXmlB\0".to_vec();
    [magic, header, root, item, children, attributes, strings].concat()
}

#[test]
fn example_16_binary_xml() {
    assert_eq!(
        Element::parse(&binary_xml(1)).unwrap(),
        xml(r#"<History EndTime="2"><Item Time="1" TagState="hurt"/></History>"#)
    );
    let its_own_child = Element::parse(&binary_xml(0)).unwrap_err();
    assert!(its_own_child.to_string().contains("reached twice"));
}

#[test]
fn a_request_on_a_setup_with_no_scopes_plays_nothing() {
    let preview = r#"<MannequinPreview><controllerDef filename="controller"/></MannequinPreview>"#;
    let controller = r#"<ControllerDef><Fragments filename="ids"/></ControllerDef>"#;
    let parts = vec![
        ("", xml(preview)),
        ("controller", xml(controller)),
        ("ids", xml("<TagDefinition><Go/></TagDefinition>")),
    ];
    let sequence = Sequence::from_parts(history("Go@0"), parts);
    let schedule = sequence.compile(&demo_library()).unwrap().schedule;
    assert!(schedule.lanes.is_empty());
    let [bar] = schedule.bars.as_slice() else {
        panic!("{:?}", schedule.bars);
    };
    assert!(!bar.plays && bar.reason.contains("no active scope"));
}
