//! Sequences on a project whose characters have their own models.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec3;

use super::SequenceActors;
use crate::fixtures::cryengine::{Keys, bones, compiled_clip, file};
use crate::fixtures::{Scratch, open_sound};
use crate::library::Library;
use crate::sequence::{Compiled, Edit, FragmentPlace, Sequence};

const CONTROLLER: &str = r#"<ControllerDef>
    <Tags filename="Animations/Mannequin/tags.xml"/>
    <Fragments filename="Animations/Mannequin/ids.xml"/>
    <ScopeDefs>
        <Hero layer="0" numLayers="1" context="hero"/><Dog layer="0" numLayers="1" context="dog"/>
    </ScopeDefs>
    <FragmentDefs><Rest scopes="Hero+Dog"/></FragmentDefs>
</ControllerDef>"#;

const DATABASE: &str = r#"<AnimDB><FragmentList><Rest><Fragment Tags="calm">
    <AnimLayer><Blend/><Animation name="idle" flags="Loop"/></AnimLayer>
</Fragment></Rest></FragmentList></AnimDB>"#;

const HERO: &str = r#"context="hero" enabled="1" model="Objects/hero.chr""#;
const DOG: &str = r#"context="dog" enabled="1" model="Objects/dog.chr""#;

/// Writes a hero and a dog who each have a clip named `idle`, a setup with a `contextData` for each
/// of `entries`, and a sequence that requests that clip. Returns the sequence's path.
fn write_project(scratch: &Scratch, entries: &[&str]) -> PathBuf {
    for name in ["hero", "dog"] {
        let joints = [("base", Vec3::ZERO), ("hips", Vec3::Z)];
        scratch.write(&format!("Objects/{name}.chr"), file(&[bones(&joints)]));
        let line = format!(r#"<Animation name="idle" path="{name}/idle.caf"/>"#);
        let list = format!("<Params><AnimationList>{line}</AnimationList></Params>");
        scratch.write(&format!("Objects/{name}.chrparams"), list);
        let clip = compiled_clip(0, &[Keys::moving("hips", &[Vec3::Z, Vec3::Y])]);
        scratch.write(&format!("Animations/{name}/idle.caf"), clip);
    }
    let write =
        |name: &str, text: &str| scratch.write(&format!("Animations/Mannequin/{name}"), text);
    write("controller.xml", CONTROLLER);
    write("tags.xml", "<TagDefinition><calm/><armed/></TagDefinition>");
    write("ids.xml", "<TagDefinition><Rest/></TagDefinition>");
    write("all.adb", DATABASE);
    let mut preview = String::from(
        r#"<MannequinPreview><controllerDef filename="Animations/Mannequin/controller.xml"/>
        <contexts>"#,
    );
    for entry in entries {
        preview += &format!(r#"<contextData database="Animations/Mannequin/all.adb" {entry}/>"#);
    }
    write("setup.xml", &(preview + "</contexts></MannequinPreview>"));
    write(
        "FragmentSequences/rest.xml",
        r#"<History StartTime="0" EndTime="4"><Item Time="0" TagState="calm+armed"/>
        <Item Time="0" ScopeMask="Hero+Dog" FragmentID="Rest" OptionIdx="0"/>
        <Item Time="1" TagState=""/><Item Time="2" TagState="armed"/></History>"#,
    )
}

fn open(path: &Path) -> (Sequence, Library, Arc<Compiled>) {
    let (sequence, _) = Sequence::open(path, &[]).unwrap();
    let (files, _) = sequence.files_to_open(&Library::default());
    let library = open_sound(&files);
    let compiled = Arc::new(sequence.compile(&library).unwrap());
    (sequence, library, compiled)
}

#[test]
fn a_name_still_means_each_characters_own_clip_in_a_saved_copy_of_the_setup() {
    let scratch = Scratch::new();
    let path = write_project(&scratch, &[HERO, DOG]);
    let (mut sequence, library, compiled) = open(&path);
    let mask = String::new();
    sequence.apply(Edit::AddLane { mask }, &compiled, &library);
    let copy = path.with_file_name("copy.xml");
    let plan = sequence.plan_save(&copy, &compiled, None).unwrap();
    assert!(plan.has_setup);
    plan.write().unwrap();
    sequence.mark_saved(plan);
    assert_eq!(*sequence.home.neighbours, [path, copy.clone()]);

    let (_, library, compiled) = open(&copy);
    let actors = SequenceActors::new(&compiled, &library, &mut Vec::new());
    let [hero, dog] = actors.all() else {
        panic!("{actors:?}");
    };
    let clips = [hero, dog].map(|actor| &actor.motion.lead.bound.clip);
    assert!(clips.iter().all(|clip| clip.key_count() > 0));
    assert!(!Arc::ptr_eq(clips[0], clips[1]));
}

#[test]
fn the_main_character_holds_for_another_entry_that_has_its_model() {
    let scratch = Scratch::new();
    let armed_hero = r#"context="hero" tags="armed" model="Objects/hero.chr""#;
    let held_dog = format!(r#"{DOG} attachment="arm" attachmentContext="hero""#);
    let (_, _, compiled) = open(&write_project(&scratch, &[HERO, armed_hero, &held_dog]));
    assert_eq!(compiled.other_characters(), [2]);
    assert_eq!(compiled.holder_of(2), Some(0));
}

#[test]
fn too_many_characters_are_left_out_with_a_warning() {
    let scratch = Scratch::new();
    let mut entries = vec![HERO];
    entries.extend([r#"enabled="1" model="Objects/dog.chr""#; 100]);
    let (_, library, compiled) = open(&write_project(&scratch, &entries));
    let mut problems = Vec::new();
    let actors = SequenceActors::new(&compiled, &library, &mut problems);
    assert_eq!(actors.all().len(), 64);
    assert!(problems[0].message.contains("at most 64"));
}

#[test]
fn a_request_just_before_a_tag_change_plays_its_fragment() {
    let scratch = Scratch::new();
    let (mut sequence, library, compiled) = open(&write_project(&scratch, &[HERO]));
    let place = FragmentPlace { id: 0, fragment: 0 };
    let outline = sequence.outline(&compiled).unwrap();
    let request = outline.request(place, &[]).unwrap();
    let time = 1.997;
    let applied = sequence.apply(Edit::Request { request, time }, &compiled, &library);
    let item = applied.selected;
    let schedule = sequence.compile(&library).unwrap().schedule;
    assert!(schedule.bar_of(item.unwrap()).unwrap().last_clip.is_some());
}
