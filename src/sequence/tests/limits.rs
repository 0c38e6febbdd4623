//! Large input is either quick or quickly refused.

use std::time::{Duration, Instant};

use super::support::{edit, xml};
use crate::fixtures::{demo_library, entry};
use crate::sequence::{Edit, Sequence};

/// This is generous for an unoptimised build. Work that grows with the square of these sizes takes
/// minutes.
const PATIENCE: Duration = Duration::from_secs(20);

const PREVIEW: &str = r#"<MannequinPreview>
    <controllerDef filename="controller"/>
    <contexts><contextData enabled="1" context="c" database="db"/></contexts>
</MannequinPreview>"#;

const CONTROLLER: &str = r#"<ControllerDef>
    <Tags filename="tags"/>
    <FragmentDefs><Go scopes="Body"/></FragmentDefs>
    <ScopeDefs><Body numLayers="1" context="c"/></ScopeDefs>
</ControllerDef>"#;

/// The text for each number below `count`, joined together.
fn numbered(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

/// A sequence whose setup has one scope, and one FragmentID: `Go`.
fn sequence_of(items: &str, tags: &str, fragments: &str) -> Sequence {
    let tags = format!("<TagDefinition>{tags}</TagDefinition>");
    let database = format!("<AnimDB><FragmentList><Go>{fragments}</Go></FragmentList></AnimDB>");
    let parts = vec![
        ("", xml(PREVIEW)),
        ("controller", xml(CONTROLLER)),
        ("tags", xml(&tags)),
        ("db", xml(&database)),
    ];
    Sequence::from_parts(xml(&format!("<History>{items}</History>")), parts)
}

#[test]
fn adding_ten_thousand_clips_is_quick() {
    let started = Instant::now();
    let library = demo_library();
    let add = Edit::Add {
        clips: vec![entry(&library, "demo_wave"); 10_000],
        lane: 0,
        time: 0.0,
    };
    let mut sequence = Sequence::default();
    edit(&mut sequence, add, &library);
    let bars = sequence.compile(&library).unwrap().schedule.bars;
    assert_eq!(bars.iter().filter(|bar| bar.plays).count(), 10_000);
    assert!(started.elapsed() < PATIENCE);
}

#[test]
fn thirty_thousand_groups_of_tags_are_quick() {
    const COUNT: usize = 30_000;
    let started = Instant::now();
    let all_tags = numbered(COUNT, |tag| format!("t{tag}+"));
    let items =
        format!(r#"<Item Time="0" TagState="{all_tags}"/><Item Time="0" FragmentID="Go"/>"#);
    let groups = numbered(COUNT, |tag| format!("<g{tag}><t{tag}/></g{tag}>"));
    let fragments = numbered(COUNT, |tag| format!(r#"<Fragment Tags="t{tag}"/>"#));

    let sequence = sequence_of(&items, &groups, &fragments);
    let schedule = sequence.compile(&demo_library()).unwrap().schedule;
    assert_eq!(schedule.tags_at(0.0).len(), COUNT);
    assert!(started.elapsed() < PATIENCE);
}

#[test]
fn many_requests_of_a_fragment_of_many_clips_are_refused() {
    let items = numbered(3000, |time| {
        format!(r#"<Item Time="{time}" FragmentID="Go" Trump="1"/>"#)
    });
    let clips = r#"<Animation name="demo_wave"/>"#.repeat(3000);
    let fragment = format!("<Fragment><AnimLayer>{clips}</AnimLayer></Fragment>");

    let sequence = sequence_of(&items, "", &fragment);
    let problem = sequence.compile(&demo_library()).unwrap_err();
    assert!(
        problem.message.contains("past the limit of 1000000"),
        "{problem}"
    );
}
