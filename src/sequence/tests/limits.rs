//! Large input is either quick or quickly refused.

use std::time::{Duration, Instant};

use super::xml;
use crate::fixtures::{demo_library, entry};
use crate::sequence::{Edit, Sequence};

/// Generous for an unoptimised build. Work that grew with the square of these sizes took minutes.
const PATIENCE: Duration = Duration::from_secs(20);

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

fn sequence_of(items: &str, tags: &str, fragments: &str) -> Sequence {
    let preview = r#"<MannequinPreview><controllerDef filename="controller"/>
        <contexts><contextData enabled="1" context="c" database="db"/></contexts></MannequinPreview>"#;
    let controller = r#"<ControllerDef><Tags filename="tags"/><FragmentDefs><Go scopes="Body"/></FragmentDefs>
        <ScopeDefs><Body numLayers="1" context="c"/></ScopeDefs></ControllerDef>"#;
    let parts = vec![
        ("", xml(preview)),
        ("controller", xml(controller)),
        (
            "tags",
            xml(&format!("<TagDefinition>{tags}</TagDefinition>")),
        ),
        (
            "db",
            xml(&format!(
                "<AnimDB><FragmentList><Go>{fragments}</Go></FragmentList></AnimDB>"
            )),
        ),
    ];
    Sequence::from_parts(xml(&format!("<History>{items}</History>")), parts)
}

#[test]
fn adding_ten_thousand_clips_is_quick() {
    let started = Instant::now();
    let library = demo_library();
    let mut sequence = Sequence::default();
    let clips = vec![entry(&library, "demo_wave"); 10_000];
    sequence.apply(
        Edit::Add {
            clips,
            lane: 0,
            time: 0.0,
        },
        &sequence.compile(&library).unwrap(),
        &library,
    );
    let bars = sequence.compile(&library).unwrap().schedule.bars;
    assert_eq!(bars.iter().filter(|bar| bar.plays).count(), 10_000);
    assert!(started.elapsed() < PATIENCE);
}

#[test]
fn thirty_thousand_groups_of_tags_are_quick() {
    let started = Instant::now();
    let all_tags = numbered(30_000, |tag| format!("t{tag}+"));
    let sequence = sequence_of(
        &format!(r#"<Item Time="0" TagState="{all_tags}"/><Item Time="0" FragmentID="Go"/>"#),
        &numbered(30_000, |tag| format!("<g{tag}><t{tag}/></g{tag}>")),
        &numbered(30_000, |tag| format!(r#"<Fragment Tags="t{tag}"/>"#)),
    );
    assert_eq!(
        sequence
            .compile(&demo_library())
            .unwrap()
            .schedule
            .tags_at(0.0)
            .len(),
        30_000
    );
    assert!(started.elapsed() < PATIENCE);
}

#[test]
fn many_requests_of_a_fragment_of_many_clips_are_refused() {
    let sequence = sequence_of(
        &numbered(3000, |time| {
            format!(r#"<Item Time="{time}" FragmentID="Go" Trump="1"/>"#)
        }),
        "",
        &format!(
            "<Fragment><AnimLayer>{}</AnimLayer></Fragment>",
            r#"<Animation name="demo_wave"/>"#.repeat(3000)
        ),
    );
    let problem = sequence.compile(&demo_library()).unwrap_err();
    assert!(
        problem.message.contains("past the limit of 1000000"),
        "{problem}"
    );
}
