//! The worked examples of the replay rules, on invented data.

mod editing;
mod limits;
mod posing;
mod saving;
mod support;

use support::{history, xml};

use super::replay::schedule::Schedule;
use super::setup::resolved::Setup;
use super::{Sequence, replay};
use crate::anim::Timing;
use crate::fixtures::bytes;
use crate::formats::mannequin::history::{Action, History, RANDOM_OPTION};
use crate::formats::xml::Element;

const TAGS: &str = r#"<TagDefinition version="2"><Tags>
    <Group name="Stance"><Tag name="stand"/><Tag name="crouch"/></Group>
    <Group name="Weapon"><Tag name="bow" priority="1"/><Tag name="spear" priority="1"/></Group>
    <Tag name="hurt"/><Tag name="wet"/><Tag name="onFace"/></Tags></TagDefinition>"#;
const IDS: &str = r#"<TagDefinition version="2"><Tags><Tag name="Strike" subTagDef="strike"/>
    <Tag name="Idle"/><Tag name="Walk"/><Tag name="Wave"/><Tag name="Cheer"/><Tag name="Sit"/><Tag name="Taunt"/></Tags></TagDefinition>"#;
const CONTROLLER: &str = r#"<ControllerDef><Tags filename="tags"/><Fragments filename="ids"/>
    <ScopeDefs><Body layer="0" numLayers="2" context="Hero"/><Arms layer="2" numLayers="1" context="Hero"/>
      <Face layer="3" numLayers="1" context="Hero" Tags="onFace"/></ScopeDefs>
    <FragmentDefs><Idle scopes="Body" flags="Persistent+AutoReinstall"/><Walk scopes="Body"/><Sit scopes="Body"/>
      <Taunt scopes="Body"/><Wave scopes="Arms"/><Cheer scopes="Body+Arms+Face"/>
      <Strike scopes="Body+Arms"><Override tags="crouch" scopes="Arms"/></Strike></FragmentDefs></ControllerDef>"#;
const PREVIEW: &str = r#"<MannequinPreview><controllerDef filename="controller"/>
    <contexts><contextData enabled="1" context="Hero" database="db"/></contexts></MannequinPreview>"#;

fn clip(name: &str, fade: f64, flags: &str) -> String {
    format!(r#"<Blend Duration="{fade}"/><Animation name="{name}" flags="{flags}"/>"#)
}

fn fragment(id: &str, key: &str, layer: &str) -> String {
    format!("<{id}><Fragment {key}><AnimLayer>{layer}</AnimLayer></Fragment></{id}>")
}

fn database(extra: &str) -> String {
    let sit = r#"<Blend StartTime="0.5"/><Animation name="sit_down" speed="2"/><Blend ExitTime="-1" Duration="0.25"/><Animation name="sit_loop" flags="Loop"/>"#;
    let rows = [
        ("Idle", "", "idle", 0.2),
        ("Idle", "Tags='stand+hurt'", "idle_hurt", 0.2),
        ("Idle", "Tags='hurt+wet'", "idle_cold", 0.2),
        ("Idle", "Tags='bow'", "idle_bow", 0.2),
        ("Walk", "", "walk", 0.4),
        ("Strike", "", "jab", 0.1),
        ("Strike", "FragTags='heavy'", "smash", 0.1),
        ("Strike", "Tags='bow'", "shoot", 0.1),
        ("Wave", "", "wave_a", 0.5),
        ("Wave", "", "wave_b", 0.5),
        ("Wave", "", "wave_c", 0.5),
        ("Cheer", "", "cheer", 0.2),
        ("Cheer", "Tags='onFace'", "smile", 0.2),
        ("Taunt", "Tags='spear'", "taunt", 0.2),
    ];
    let list = rows
        .map(|(id, key, name, fade)| {
            fragment(
                id,
                key,
                &clip(
                    name,
                    fade,
                    if matches!(id, "Idle" | "Walk") {
                        "Loop"
                    } else {
                        ""
                    },
                ),
            )
        })
        .concat();
    format!(
        "<AnimDB><FragmentList>{list}{}</FragmentList>{extra}</AnimDB>",
        fragment("Sit", "", sit)
    )
}

fn compile(history: Element, extra: &str) -> Schedule {
    let sub = format!(
        "<AnimDB><FragmentList>{}</FragmentList></AnimDB>",
        fragment("Wave", "", &clip("wave_x", 0.5, ""))
    );
    let fragtags = r#"<TagDefinition><heavy priority="9"/></TagDefinition>"#;
    let parts = [
        ("", PREVIEW),
        ("controller", CONTROLLER),
        ("tags", TAGS),
        ("ids", IDS),
        ("strike", fragtags),
        ("sub", &sub),
        ("db", &database(extra)),
    ];
    let sequence =
        Sequence::from_parts(history, parts.map(|(name, text)| (name, xml(text))).into());
    let duration = |name: &str| match name {
        "walk" | "jab" | "shoot" | "smile" | "taunt" => 1.0,
        "smash" => 1.5,
        "walk_stop" => 0.6,
        "recover" => 0.5,
        "sit_loop" => 3.0,
        _ => 2.0,
    };
    replay::compile(
        &History::read(&sequence.history),
        &Setup::read(&sequence.files),
        &|animation| {
            Some(super::setup::clip_finder::FoundClip {
                index: 0,
                timing: Timing {
                    duration: duration(&animation.name),
                    ..Timing::default()
                },
            })
        },
    )
    .unwrap()
}

/// Every clip that starts, as `name@time`.
fn starts(script: &str, extra: &str) -> String {
    let schedule = compile(history(script), extra);
    let plays = schedule
        .main_layers()
        .flat_map(|layer| layer.plays())
        .map(|play| format!("{}@{}", play.animation.name, play.start as f32));
    plays.collect::<Vec<_>>().join(" ")
}

/// What plays, as `layer:name=weight`.
fn weights(script: &str, extra: &str, time: f64) -> String {
    let schedule = compile(history(script), extra);
    schedule
        .playing_at(time)
        .iter()
        .map(|clip| {
            format!(
                "{}:{}={}",
                clip.layer,
                clip.clip,
                (clip.weight * 1e4).round() / 1e4
            )
        })
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn example_01_kinds_and_origin() {
    let mut root = xml(
        r#"<History StartTime="3" EndTime="20"><Item Time="12" FragmentID="strike" TagState="HEAVY"/>
        <Item Time="13" TagState="hurt+bogus"/><Item Time="1" ParamName="Lost"/><Item Time="14" ParamName="TravelSpeed"><Value x="9" qx="2"/></Item>
        <Item Time="15" FragmentID="" TagState="wet"/><Item Time="10" ScopeMask="Arms" OptionIdx="7" Trump="1"/></History>"#,
    );
    let (read, schedule) = (History::read(&root), compile(root.clone(), ""));
    assert_eq!(
        (
            read.items.len(),
            read.origin,
            schedule.length,
            &read.items[0].action
        ),
        (5, 10.0, 10.0, &Action::Inert)
    );
    assert_eq!(
        read.requests()
            .next()
            .map(|request| (request.option, request.trump)),
        Some((RANDOM_OPTION, false))
    );
    assert_eq!(
        (
            schedule.playing_at(2.5)[0].clip,
            schedule.tags_at(6.0),
            schedule.warnings.len()
        ),
        ("smash", &["hurt".to_owned()][..], 2)
    );
    assert_eq!(
        schedule.parameters_at(4.0).collect::<Vec<_>>(),
        [("TravelSpeed", [9.0, 0.0, 0.0, 2.0, 0.0, 0.0, 1.0])]
    );
    root.unset("EndTime");
    assert_eq!(History::read(&root).items[1].time, 12.0);
}

#[test]
fn example_02_ranking() {
    for (tags, clip) in [
        ("hurt", "idle"),
        ("crouch+hurt+wet", "idle_cold"),
        ("stand+hurt+wet", "idle_hurt"),
        ("stand+hurt+wet+bow", "idle_bow"),
        ("spear", "idle"),
    ] {
        assert_eq!(
            starts(&format!("{{{tags}}}@0 Idle@0"), ""),
            format!("{clip}@0")
        );
    }
}

#[test]
fn example_03_fragtag_weight() {
    assert_eq!(
        ["Strike@0,TagState=heavy", "{bow}@0 Strike@0,TagState=heavy"]
            .map(|script| starts(script, "")),
        ["smash@0", "shoot@0"]
    );
}

#[test]
fn example_04_options() {
    assert_eq!(
        [0, 7, 4000000001, u32::MAX]
            .map(|option| starts(&format!("Wave@0,OptionIdx={option}"), "")),
        ["wave_a@0", "wave_b@0", "wave_c@0", "wave_a@0"]
    );
    assert_eq!(
        starts(
            "Wave@0,OptionIdx=4294967294 Wave@5,OptionIdx=4294967294",
            ""
        ),
        "wave_c@0 wave_a@5"
    );
    assert_eq!(
        starts(
            "Wave@0 Wave@5,OptionIdx=3",
            r#"<SubADBs><SubADB File="sub" Tags="bow"/><SubADB File="db"/></SubADBs>"#
        ),
        "wave_x@0 wave_c@5"
    );
}

#[test]
fn example_05_queue_or_interrupt() {
    assert_eq!(
        [
            "Strike@0 Walk@0.3",
            "Strike@0 Walk@0.3!",
            "Walk@0 Strike@0.3"
        ]
        .map(|script| starts(script, "")),
        ["jab@0 walk@1", "jab@0 walk@0.3", "walk@0 jab@0.3"]
    );
    assert_eq!(
        weights("Strike@0 Walk@0.3", "", 1.2),
        "0:jab=0.5 0:walk=0.5"
    );
    assert_eq!(
        [
            weights("Walk@0 Strike@0.3", "", 1.3),
            weights("Walk@0 Wave@0.3", "", 1.0)
        ],
        ["", "0:walk=1 2:wave_a=1"]
    );
}

#[test]
fn example_06_cross_fade_weights() {
    let script = "Idle@0 Walk@1 Strike@1.2!";
    assert_eq!(
        [1.1, 1.25, 1.3].map(|time| weights(script, "", time)),
        [
            "0:idle=0.75 0:walk=0.25",
            "0:idle=0.1875 0:walk=0.3125 0:jab=0.5",
            "0:jab=1"
        ]
    );
    assert_eq!(
        compile(history(script), "")
            .playing_at(1.25)
            .iter()
            .map(|clip| clip.time)
            .collect::<Vec<_>>(),
        [1.25, 0.25, 0.05]
    );
}

#[test]
fn example_07_layer_fade() {
    let wave = [1.0, 1.25, 1.5, 3.0, 3.1, 3.2]
        .map(|time| weights("Walk@0 Wave@1", "", time).replace("0:walk=1", ""));
    assert_eq!(
        wave,
        [
            "",
            " 2:wave_a=0.5",
            " 2:wave_a=1",
            " 2:wave_a=1",
            " 2:wave_a=0.5",
            ""
        ]
    );
}

#[test]
fn example_08_a_clip_chain() {
    assert_eq!(
        (
            compile(history("Sit@0"), "").playing_at(0.25)[0].time,
            weights("Sit@0", "", 1.0)
        ),
        (1.0, "0:sit_loop=1".into())
    );
    assert_eq!(
        ["Sit@0 Walk@0.3", "Sit@0 Walk@2"].map(|script| starts(script, "")),
        ["sit_down@0 walk@0.75", "sit_down@0 sit_loop@0.75 walk@2"]
    );
}

#[test]
fn example_09_several_scopes() {
    let states = [2.4, 2.7, 4.6, 4.7].map(|time| weights("Walk@0 Wave@0.5 Cheer@1", "", time));
    assert_eq!(
        states,
        [
            "0:walk=1 2:wave_a=1",
            "0:cheer=1 3:smile=1",
            "3:smile=0.5",
            ""
        ]
    );
}

#[test]
fn example_10_partial_overlap() {
    assert_eq!(
        [0.6, 0.7].map(|time| weights("Cheer@0 Wave@0.5!", "", time)),
        ["2:wave_a=0.2 3:smile=0.5", "2:wave_a=0.4"]
    );
}

#[test]
fn example_11_overrides_and_scope_mask() {
    assert_eq!(
        [
            "{crouch}@0 Walk@0 Strike@1",
            "Walk@0 Wave@1!,ScopeMask=Body"
        ]
        .map(|script| weights(script, "", 1.5)),
        ["0:walk=1 2:jab=1", "0:wave_a=1"]
    );
}

#[test]
fn example_12_tag_changes() {
    let scripts = [
        "Idle@0 {bow}@1 {bow+wet}@2 {}@3",
        "Strike@0 {bow}@0.5",
        "Strike@0 Strike@0.2 {bow}@0.5",
    ];
    assert_eq!(
        scripts.map(|script| starts(script, "")),
        ["idle@0 idle_bow@1 idle@3", "jab@0", "jab@0 shoot@1"]
    );
    assert_eq!(weights("Walk@0 Taunt@1", "", 1.0), "");
}

#[test]
fn example_13_transitions() {
    let blend = |pair: &str, attributes: &str, layer: &str| {
        format!(
            "<FragmentBlendList><Blend {pair}><Variant><Fragment {attributes}><AnimLayer>{layer}</AnimLayer></Fragment></Variant></Blend></FragmentBlendList>"
        )
    };
    let stop = blend(
        "from='Walk' to='Idle'",
        "",
        &(clip("walk_stop", 0.1, "") + "<Blend ExitTime='-1' Duration='0.3'/>"),
    );
    let early = blend(
        "from='Strike' to='Walk'",
        "startTime='-0.25'",
        "<Blend Duration='0.05'/>",
    );
    let locked = blend(
        "from='Walk' to='Strike'",
        "flags='Cyclic+CycleLocked' startTime='0.5'",
        "<Blend/>",
    );
    let recover = blend(
        "from='Strike'",
        "",
        &(clip("recover", 0.2, "") + "<Blend ExitTime='-1'/>"),
    );
    for (transition, script, expected, half_faded) in [
        (&stop, "Walk@0 Idle@2", "walk@0 walk_stop@2 idle@2.6", 2.75),
        (&early, "Strike@0 Walk@0.3", "jab@0 walk@0.75", 0.775),
        (&early, "Strike@0 Walk@0.3!", "jab@0 walk@0.3", 0.325),
        (&locked, "Walk@0 Strike@1.75", "walk@0 jab@2.5", 2.6),
        (
            &recover,
            "Strike@0 Walk@0.3",
            "jab@0 recover@1 walk@1.5",
            1.6,
        ),
        (&recover, "Strike@0 Walk@0.3!", "jab@0 walk@0.3", 0.5),
    ] {
        assert_eq!(starts(script, transition), expected);
        assert!(
            weights(script, transition, half_faded).ends_with("=0.5"),
            "{script}"
        );
    }
}

#[test]
fn example_14_behind_a_waiting_request() {
    assert_eq!(
        ["Strike@0 Walk@0.2 Sit@0.4!", "Strike@0 Walk@0.2 Sit@0.4"]
            .map(|script| starts(script, "")),
        ["jab@0 sit_down@1 sit_loop@1.75"; 2]
    );
}

#[test]
fn example_15_unsorted() {
    let script = "Walk@0 Strike@2! {bow}@1";
    assert_eq!(
        (
            starts(script, ""),
            compile(history(script), "").tags_at(1.0).join("")
        ),
        ("walk@0 shoot@2".into(), "bow".into())
    );
}

#[test]
fn example_16_binary_xml() {
    let tables = |last_child: u32| {
        bytes(&[
            173,
            44,
            2,
            104,
            3,
            100,
            1,
            128,
            45,
            0,
            8,
            1 << 16 | 1,
            u32::MAX,
            0,
            0,
            0,
            19,
            8,
            2,
            0,
            1,
            1,
            0,
            last_child,
            9,
            17,
            24,
            29,
            31,
            40,
        ])
    };
    let strings = [
        "History", "", "EndTime", "2", "Item", "Time", "1", "TagState", "hurt", "",
    ]
    .join("\0");
    let parse =
        |child: u32| Element::parse(&[b"CryXmlB\0", &*tables(child), strings.as_bytes()].concat());
    assert_eq!(
        parse(1).unwrap(),
        xml(r#"<History EndTime="2"><Item Time="1" TagState="hurt"/></History>"#)
    );
    assert!(parse(0).unwrap_err().to_string().contains("reached twice"));
}
