//! An invented setup for the worked examples, over clips that are no more than a length.

use super::support::{history, xml};
use crate::anim::Timing;
use crate::formats::mannequin::database::Animation;
use crate::formats::mannequin::history::History;
use crate::formats::xml::Element;
use crate::sequence::replay::schedule::Schedule;
use crate::sequence::setup::clip_finder::FoundClip;
use crate::sequence::setup::resolved::Setup;
use crate::sequence::{Sequence, replay};

const PREVIEW: &str = r#"<MannequinPreview>
    <controllerDef filename="controller"/>
    <contexts><contextData enabled="1" context="Hero" database="db"/></contexts>
</MannequinPreview>"#;

const CONTROLLER: &str = r#"<ControllerDef>
    <Tags filename="tags"/>
    <Fragments filename="ids"/>
    <ScopeDefs>
        <Body layer="0" numLayers="2" context="Hero"/>
        <Arms layer="2" numLayers="1" context="Hero"/>
        <Face layer="3" numLayers="1" context="Hero" Tags="onFace"/>
    </ScopeDefs>
    <FragmentDefs>
        <Idle scopes="Body" flags="Persistent+AutoReinstall"/>
        <Walk scopes="Body"/>
        <Sit scopes="Body"/>
        <Taunt scopes="Body"/>
        <Wave scopes="Arms"/>
        <Cheer scopes="Body+Arms+Face"/>
        <Strike scopes="Body+Arms"><Override tags="crouch" scopes="Arms"/></Strike>
    </FragmentDefs>
</ControllerDef>"#;

const TAGS: &str = r#"<TagDefinition version="2"><Tags>
    <Group name="Stance"><Tag name="stand"/><Tag name="crouch"/></Group>
    <Group name="Weapon"><Tag name="bow" priority="1"/><Tag name="spear" priority="1"/></Group>
    <Tag name="hurt"/><Tag name="wet"/><Tag name="onFace"/>
</Tags></TagDefinition>"#;

const IDS: &str = r#"<TagDefinition version="2"><Tags>
    <Tag name="Strike" subTagDef="strike"/><Tag name="Idle"/><Tag name="Walk"/><Tag name="Wave"/>
    <Tag name="Cheer"/><Tag name="Sit"/><Tag name="Taunt"/>
</Tags></TagDefinition>"#;

const STRIKE_FRAGTAGS: &str = r#"<TagDefinition><heavy priority="9"/></TagDefinition>"#;

const SIT_LAYER: &str = r#"
    <Blend StartTime="0.5"/><Animation name="sit_down" speed="2"/>
    <Blend ExitTime="-1" Duration="0.25"/><Animation name="sit_loop" flags="Loop"/>"#;

/// A blend and the clip that it leads into.
pub fn once(name: &str, fade: f64) -> String {
    format!(r#"<Blend Duration="{fade}"/><Animation name="{name}"/>"#)
}

fn looping(name: &str, fade: f64) -> String {
    format!(r#"<Blend Duration="{fade}"/><Animation name="{name}" flags="Loop"/>"#)
}

fn fragment(id: &str, key: &str, layer: &str) -> String {
    format!("<{id}><Fragment {key}><AnimLayer>{layer}</AnimLayer></Fragment></{id}>")
}

fn main_database(more_sections: &str) -> String {
    let list = [
        fragment("Idle", "", &looping("idle", 0.2)),
        fragment("Idle", "Tags='stand+hurt'", &looping("idle_hurt", 0.2)),
        fragment("Idle", "Tags='hurt+wet'", &looping("idle_cold", 0.2)),
        fragment("Idle", "Tags='bow'", &looping("idle_bow", 0.2)),
        fragment("Walk", "", &looping("walk", 0.4)),
        fragment("Strike", "", &once("jab", 0.1)),
        fragment("Strike", "FragTags='heavy'", &once("smash", 0.1)),
        fragment("Strike", "Tags='bow'", &once("shoot", 0.1)),
        fragment("Wave", "", &once("wave_a", 0.5)),
        fragment("Wave", "", &once("wave_b", 0.5)),
        fragment("Wave", "", &once("wave_c", 0.5)),
        fragment("Cheer", "", &once("cheer", 0.2)),
        fragment("Cheer", "Tags='onFace'", &once("smile", 0.2)),
        fragment("Taunt", "Tags='spear'", &once("taunt", 0.2)),
        fragment("Sit", "", SIT_LAYER),
    ]
    .concat();
    format!("<AnimDB><FragmentList>{list}</FragmentList>{more_sections}</AnimDB>")
}

/// A database that counts only where an example lists it as a sub-database.
fn sub_database() -> String {
    let wave = fragment("Wave", "", &once("wave_x", 0.5));
    format!("<AnimDB><FragmentList>{wave}</FragmentList></AnimDB>")
}

fn find_clip(_character: usize, animation: &Animation) -> Option<FoundClip> {
    let duration = match animation.name.as_str() {
        "walk" | "jab" | "shoot" | "smile" | "taunt" => 1.0,
        "smash" => 1.5,
        "walk_stop" => 0.6,
        "recover" => 0.5,
        "sit_loop" => 3.0,
        _ => 2.0,
    };
    let timing = Timing {
        duration,
        ..Timing::default()
    };
    Some(FoundClip { index: 0, timing })
}

/// Replays a sequence under this setup, with `more_sections` added to its database.
pub fn compile(history: Element, more_sections: &str) -> Schedule {
    let parts = vec![
        ("", xml(PREVIEW)),
        ("controller", xml(CONTROLLER)),
        ("tags", xml(TAGS)),
        ("ids", xml(IDS)),
        ("strike", xml(STRIKE_FRAGTAGS)),
        ("sub", xml(&sub_database())),
        ("db", xml(&main_database(more_sections))),
    ];
    let sequence = Sequence::from_parts(history, parts);
    let setup = Setup::read(&sequence.files);
    replay::compile(
        &History::read(&sequence.history),
        &setup,
        &find_clip,
        &|_| None,
    )
    .unwrap()
}

/// Replays a script under this setup as it is.
pub fn run(script: &str) -> Schedule {
    compile(history(script), "")
}
