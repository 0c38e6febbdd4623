//! Replacing with a Fox clip, adding one and removing one.

use glam::Vec4;
use proptest::prelude::*;
use proptest::sample::Index;

use super::support::*;
use crate::edit::change::{Change, Mark};
use crate::edit::draft::Draft;
use crate::families::DEMO_ARCHIVE;
use crate::fixtures::fox::{ClipKind, UnitSpec, gani};
use crate::fixtures::{Scratch, demo_library, entry, open_sound, seeded};
use crate::formats::fox::clip_content::{CLIP_SPACE, ClipContent};
use crate::formats::fox::hash::{KeyScheme, str_code32};
use crate::formats::fox::layout::Parts;
use crate::formats::fox::tracks::SegmentKind;

const GZ_KEY: u64 = 0x00B0_0000_0000_0001;

/// Builds a clip without a rig, which slides each of `bones`.
fn loose_clip(bones: &[&str], kind: ClipKind) -> Vec<u8> {
    let slide = [(SegmentKind::Position, Vec4::ZERO, Vec4::X)];
    let ramp = |bone: &&str| UnitSpec::ramp(bone, 9, &slide);
    let units: Vec<UnitSpec> = bones.iter().map(ramp).collect();
    gani(&units, 9, kind)
}

fn prop_clip(bones: &[&str]) -> ClipContent {
    let parts = Parts {
        body: &loose_clip(bones, ClipKind::MgsvBones),
        ..Parts::default()
    };
    ClipContent::read(None, parts).unwrap()
}

#[test]
fn a_replaced_clip_has_the_new_streams_and_its_own_events() {
    let library = demo_library();
    let before = draft_of(&library, 0);
    let key = key_of(&library, "demo_walk_lp");
    let old = content(&before, key);
    let wave = content(&before, key_of(&library, "demo_wave"));
    let applied = apply(
        &library,
        &before,
        replace(key, &entry(&library, "demo_wave")),
    );

    let new = content(&applied.draft, key);
    assert!(new.body.streams().eq(wave.body.streams()));
    assert!(new.body.loops() && new.points.is_empty());
    let starts = |clip: &ClipContent| -> Vec<i32> {
        let events = clip.events.iter().flatten().flat_map(|each| &each.events);
        events.map(|event| event.sections[0].start).collect()
    };
    let factor = wave.body.frames as f32 / old.body.frames as f32;
    let scaled = |start: &i32| (*start as f32 * factor).round() as i32;
    assert_eq!(
        starts(&new),
        Vec::from_iter(starts(&old).iter().map(scaled))
    );
    let retimed = format!(
        "retimed from {} frames to {}",
        old.body.frames, wave.body.frames
    );
    assert!(applied.report.notes.concat().contains(&retimed));

    assert_eq!(applied.draft.mark(key), Some(Mark::Replaced));
    assert_eq!(applied.report.accuracy, None);
    let others = other_clips(applied.draft.bytes(), key);
    assert_eq!(others, other_clips(DEMO_ARCHIVE, key));
    assert_eq!(before.bytes(), DEMO_ARCHIVE);
}

#[test]
fn a_replaced_clip_keeps_its_number_and_its_motion_points() {
    let mut library = demo_library();
    let wave = entry(&library, "demo_wave");
    let idle = entry(&library, "demo_idle");
    let run = entry(&library, "demo_run_lp");
    let mut draft = draft_of(&library, 0);
    let grip = content(&draft, wave.key.unwrap()).points.remove(0);
    for target in [&wave, &idle] {
        draft = apply(&library, &draft, replace(target.key.unwrap(), &run)).draft;
    }
    assert_eq!(
        reopen(&mut library, &draft, idle.key.unwrap()).number,
        Some(0)
    );

    let new = content(&draft, wave.key.unwrap());
    let [point] = &new.points[..] else { panic!() };
    assert_eq!(new.point_frames, new.body.frames);
    assert_eq!(
        (point.unit.name, point.parent),
        (grip.unit.name, grip.parent)
    );
    let position = point.unit.streams[1].keys(point.unit.flags, new.point_frames);
    assert!(position.values[0].abs_diff_eq(Vec4::new(-0.09, -0.03, 0.0, 0.0), 1e-3));
}

#[test]
fn a_point_in_clip_space_follows_the_new_root() {
    let mut library = demo_library();
    let mut wave = content(&draft_of(&library, 0), key_of(&library, "demo_wave"));
    wave.points[0].parent = CLIP_SPACE;
    open_type_1(&mut library, GZ_KEY, &wave);
    let run = replace(GZ_KEY, &entry(&library, "demo_run_lp"));
    let draft = apply(&library, &draft_of(&library, 1), run).draft;

    let saved = reopen(&mut library, &draft, GZ_KEY);
    let clip = library.decode(&saved).unwrap();
    let end = clip.timing.duration;
    let point = clip.track_at(&clip.tracks[clip.points[0].track], end);
    assert!(point.translation.length() > 1.0);
    let on_root = point.relative_to(clip.root_at(end)).translation;
    assert!(on_root.abs_diff_eq([-0.09, -0.03, 0.0].into(), 2e-3));
}

#[test]
fn an_added_clip_brings_all_that_it_has_through_both_types() {
    let mut library = demo_library();
    let demo = draft_of(&library, 0);
    let mut wave = content(&demo, key_of(&library, "demo_wave"));
    wave.events = content(&demo, key_of(&library, "demo_walk_lp")).events;
    let mut second_point = wave.points[0].clone();
    second_point.unit.name = str_code32("MTP_GLOBAL_A");
    second_point.parent = CLIP_SPACE;
    wave.points.push(second_point);
    let source = open_type_1(&mut library, GZ_KEY, &wave);

    let added = apply(&library, &demo, add(NEW_PATH, &source));
    assert_eq!(added.key, KeyScheme::PhantomPain.key(NEW_PATH));
    assert_eq!(content(&added.draft, added.key), wave);
    assert_eq!(header(&added.draft).most_motion_points, 2);
    assert_eq!(Vec::from_iter(added.draft.added_paths()), [NEW_PATH]);
    let others = other_clips(added.draft.bytes(), added.key);
    assert_eq!(others, other_clips(DEMO_ARCHIVE, added.key));
    let saved = reopen(&mut library, &added.draft, added.key);
    assert_eq!(saved.number, Some(6));

    let back = apply(&library, &draft_of(&library, 1), add(NEW_PATH, &saved));
    assert_eq!(back.key, KeyScheme::GroundZeroes.key(NEW_PATH));
    assert_eq!(content(&back.draft, back.key), wave);
    let header = header(&back.draft);
    assert_eq!((header.unit_count, header.segment_count), (18, 56));
}

#[test]
fn a_path_is_taken_once_and_removing_its_clip_gives_the_original() {
    let library = demo_library();
    let idle = entry(&library, "demo_idle");
    let added = apply(&library, &draft_of(&library, 0), add(NEW_PATH, &idle));
    let again = try_apply(&library, &added.draft, add(NEW_PATH, &idle));
    assert!(
        again
            .unwrap_err()
            .message
            .contains("has a clip with that path")
    );

    let key = added.key;
    let replaced = apply(&library, &added.draft, replace(key, &idle)).draft;
    assert_eq!(replaced.mark(key), Some(Mark::Added));
    assert_eq!(replaced.added_paths().count(), 1);
    let removed = apply(&library, &replaced, Change::Remove { key }).draft;
    assert!(!removed.is_changed());
    assert_eq!(removed.bytes(), DEMO_ARCHIVE);
}

#[test]
fn any_clip_but_the_last_can_be_removed() {
    let library = demo_library();
    let keys: Vec<u64> = library.clips().map(|entry| entry.key.unwrap()).collect();
    let mut draft = draft_of(&library, 0);
    for &key in &keys[1..] {
        let after = apply(&library, &draft, Change::Remove { key }).draft;
        assert_eq!(
            other_clips(after.bytes(), 0),
            other_clips(draft.bytes(), key)
        );
        assert_eq!(after.mark(key), Some(Mark::Removed));
        draft = after;
    }
    let refusal = |key| try_apply(&library, &draft, Change::Remove { key }).unwrap_err();
    assert!(refusal(keys[0]).message.contains("at least one clip"));
    assert!(refusal(keys[1]).message.contains("no longer holds it"));
}

#[test]
fn removing_clips_together_gives_the_bytes_of_removing_them_in_turn() {
    let library = demo_library();
    let keys: Vec<u64> = library.clips().map(|entry| entry.key.unwrap()).collect();
    let original = draft_of(&library, 0);
    let in_turn = |keys: &[u64]| {
        let mut draft = original.clone();
        for &key in keys {
            draft = apply(&library, &draft, Change::Remove { key }).draft;
        }
        draft
    };
    let together = original.without(&library, &keys[2..]).unwrap();
    assert_eq!(together.bytes(), in_turn(&keys[2..]).bytes());
    assert!(together.marks().eq(in_turn(&keys[2..]).marks()));
    let reverted = together.revert(keys[2]).unwrap();
    assert_eq!(reverted.bytes(), in_turn(&keys[3..]).bytes());
    let refusal = original.without(&library, &keys).unwrap_err();
    assert!(refusal.message.contains("at least one clip"));
}

#[test]
fn a_clip_that_cannot_suit_is_refused_by_name() {
    let mut library = demo_library();
    let key = key_of(&library, "demo_idle");
    let mut armless = content(&draft_of(&library, 0), key);
    armless.body.units.pop();
    let door = open_type_1(&mut library, GZ_KEY, &prop_clip(&["door", "handle"]));
    let chest = open_type_1(&mut library, GZ_KEY, &prop_clip(&["lid", "handle"]));
    let armless = open_type_1(&mut library, GZ_KEY, &armless);
    let refusal = |position, change| {
        let refused = try_apply(&library, &draft_of(&library, position), change);
        refused.unwrap_err().to_string()
    };
    assert_eq!(
        refusal(0, replace(key, &armless)),
        "built3.mtar: clip 00b0000000000001: it cannot go into Demo: it is made for another kind of \
         body, whose rig has 17 parts where the archive's has 18"
    );
    assert!(refusal(0, replace(key, &door)).contains("without a rig"));
    assert!(refusal(1, replace(GZ_KEY, &armless)).contains("made for a rig"));
    assert!(refusal(1, add(NEW_PATH, &chest)).contains("another skeleton"));
}

#[test]
fn a_damaged_clip_can_be_replaced_and_cannot_be_copied() {
    let mut library = demo_library();
    let walk = entry(&library, "demo_walk_lp");
    let mut bytes = DEMO_ARCHIVE.to_vec();
    bytes[walk.body.start as usize + 400..walk.body.end as usize].fill(0);
    library.add_bytes("damaged.mtar", bytes.into());
    let damaged = library.archives()[1].clips[walk.index].clone();
    let key = walk.key.unwrap();

    let copied = try_apply(&library, &draft_of(&library, 0), replace(key, &damaged));
    assert!(copied.unwrap_err().message.contains("damaged"));
    let mended = apply(&library, &draft_of(&library, 1), replace(key, &walk));
    assert_eq!(
        content(&mended.draft, key),
        content(&draft_of(&library, 0), key)
    );
    assert!(mended.report.losses[0].contains("cannot be read"));
}

#[test]
fn loose_clips_and_pes_are_refused() {
    let scratch = Scratch::new();
    let loose = scratch.write("kick.gani", loose_clip(&["ball"], ClipKind::PesBones));
    let mut library = open_sound(&[loose]);
    library.add_demo();
    open_type_1(&mut library, 0x6657_7224_4C1C, &prop_clip(&["ball"]));
    let refusal = |position: usize| Draft::open(&library, library.archives()[position].id);
    assert!(
        refusal(0)
            .unwrap_err()
            .message
            .contains("files of their own")
    );
    assert!(refusal(2).unwrap_err().message.contains("PES"));

    let kick = add(NEW_PATH, &entry(&library, "kick"));
    let added = try_apply(&library, &draft_of(&library, 1), kick);
    assert!(added.unwrap_err().message.contains("a clip of PES"));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_archive_is_changed_or_refused(place in any::<Index>(), byte in any::<u8>()) {
        let mut library = demo_library();
        let key = key_of(&library, "demo_walk_lp");
        let mut walk = content(&draft_of(&library, 0), key);
        walk.body.units.truncate(2);
        walk.body.rig_driven = false;
        let sound = open_type_1(&mut library, GZ_KEY, &walk);
        let mut bytes = sound.source.read().unwrap().to_vec();
        *place.get_mut(&mut bytes) = byte;
        library.add_bytes("damaged.mtar", bytes.into());

        if let Some(archive) = library.archives().get(2)
            && let Ok(draft) = Draft::open(&library, archive.id)
        {
            let damaged = &archive.clips[0];
            let key = damaged.key.unwrap();
            for change in [replace(key, &sound), add(NEW_PATH, damaged)] {
                if let Ok(applied) = try_apply(&library, &draft, change) {
                    prop_assert!(content(&applied.draft, applied.key).body.streams().count() > 0);
                }
            }
        }
    }
}

#[test]
fn reverting_one_clip_gives_the_bytes_of_the_other_changes_alone() {
    let library = demo_library();
    let original = draft_of(&library, 0);
    let walk = key_of(&library, "demo_walk_lp");
    let idle = key_of(&library, "demo_idle");
    let wave = entry(&library, "demo_wave");
    let replaced = apply(&library, &original, replace(walk, &wave)).draft;
    let both = apply(&library, &replaced, Change::Remove { key: idle }).draft;

    let reverted = both.revert(idle).unwrap();
    assert_eq!(reverted.bytes(), replaced.bytes());
    assert_eq!(Vec::from_iter(reverted.marks()), [(walk, Mark::Replaced)]);
    assert_eq!(reverted.revert(walk).unwrap().bytes(), DEMO_ARCHIVE);
}

#[test]
fn the_only_clip_that_is_left_cannot_be_reverted_away() {
    let library = demo_library();
    let walk = entry(&library, "demo_walk_lp");
    let added = apply(&library, &draft_of(&library, 0), add(NEW_PATH, &walk));
    let mut draft = added.draft;
    for key in library.clips().filter_map(|entry| entry.key) {
        draft = apply(&library, &draft, Change::Remove { key }).draft;
    }
    let message = draft.revert(added.key).unwrap_err().to_string();
    assert!(message.contains("must keep at least one clip"), "{message}");
}
