use std::sync::Arc;

use glam::Vec3;

use super::*;
use crate::families::DEMO_ARCHIVE;
use crate::fixtures::fox::{fmdl, fpk};
use crate::fixtures::{Scratch, open_sound};
use crate::formats::fox::hash::str_code32;

fn model(bones: &[&str], length: f32) -> Vec<u8> {
    let mut chain = Vec::new();
    for (index, name) in bones.iter().enumerate() {
        chain.push((name.to_string(), index as i16 - 1, Vec3::Y * length));
    }
    fmdl(&chain)
}

fn names<'a>(assets: impl Iterator<Item = &'a Arc<Asset>>) -> Vec<String> {
    assets.map(|asset| asset.name()).collect()
}

#[test]
fn entries_can_be_stored_and_still_lead_to_their_bytes() {
    let scratch = Scratch::new();
    let package = fpk(&[("a.mtar", DEMO_ARCHIVE), ("b.fmdl", &model(&["hip"], 1.0))]);
    let library = open_sound(&[scratch.write("a.fpk", package)]);
    let entries = (&library.archives()[0], &library.assets()[0]);

    let stored = postcard::to_allocvec(&entries).unwrap();
    let (archive, asset): (Archive, Asset) = postcard::from_bytes(&stored).unwrap();
    let original = &library.archives()[0].clips[2];
    let restored = archive.clip(original.id).unwrap();
    assert_eq!(library.decode(restored), library.decode(original));
    assert_eq!(asset.bones, library.assets()[0].bones);
    assert_eq!(asset.source.read().unwrap(), model(&["hip"], 1.0));
}

#[test]
fn assets_are_found_by_place_name_and_bones() {
    let scratch = Scratch::new();
    let dog = model(&["hip", "tail"], 1.0);
    let pack = fpk(&[("Dog_b.fmdl", &dog), ("man.fmdl", &model(&["hip"], 1.0))]);
    scratch.write("dog_a.fmdl", &dog);
    scratch.write("dog_pup.fmdl", model(&["hip", "tail"], 0.5));
    scratch.write("pack.fpk", pack);
    let library = open_sound(&[scratch.path().into()]);
    let assets = library.catalog().assets();

    let man = assets.with_stem("MAN").next().unwrap();
    let packed = names(assets.in_place(man.source.place()));
    assert_eq!(packed, ["man.fmdl", "Dog_b.fmdl"]);
    let dogs = names(assets.with_prefix("dog_"));
    assert_eq!(dogs, ["dog_a.fmdl", "Dog_b.fmdl", "dog_pup.fmdl"]);

    let mut groups = Vec::new();
    for (group, count) in assets.groups_with_bones(&["hip", "tail"].map(str_code32)) {
        groups.push((names(group.assets.iter()).join(" "), count));
    }
    let expected = [
        ("man.fmdl", 1),
        ("dog_pup.fmdl", 2),
        ("dog_a.fmdl Dog_b.fmdl", 2),
    ];
    assert_eq!(groups, expected.map(|(names, count)| (names.into(), count)));
}

#[test]
fn opening_a_model_again_lists_it_once_and_as_the_latest() {
    let scratch = Scratch::new();
    let first = scratch.write("a.fmdl", model(&["hip"], 1.0));
    let second = scratch.write("b.fmdl", model(&["hip"], 1.0));
    let library = open_sound(&[first.clone(), second, first]);
    assert_eq!(
        names(library.catalog().assets().named()),
        ["a.fmdl", "b.fmdl"]
    );
}
