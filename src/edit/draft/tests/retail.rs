//! Changes to real archives.

use super::support::*;
use crate::edit::change::{Change, ClipSource};
use crate::edit::reshape::Reshape;
use crate::fixtures::{diff_of, open, open_sound, sample};
use crate::library::Library;

fn open_samples(names: &[&str]) -> Library {
    let mut library = Library::default();
    for name in names {
        let bytes = std::fs::read(sample(&format!("{name}.mtar"))).unwrap();
        library.add_bytes(name, bytes.into());
    }
    library
}

#[test]
#[ignore = "needs GANIVIEW_SAMPLES"]
fn a_clip_that_replaces_itself_changes_nothing() {
    for name in [
        "player2_pipe",
        "TppRat_layers",
        "TppRaven_layers",
        "Huey2_facial",
    ] {
        let library = open_sound(&[sample(&format!("fox/{name}.mtar"))]);
        let before = draft_of(&library, 0);
        for entry in library.clips() {
            let key = entry.key.unwrap();
            let after = apply(&library, &before, replace(key, entry)).draft;
            assert_eq!(content(&after, key), content(&before, key), "{name}");
            assert_eq!(
                other_clips(after.bytes(), key),
                other_clips(before.bytes(), key)
            );
            assert_eq!(header(&after), header(&before));
        }
    }
}

#[test]
#[ignore = "needs GANIVIEW_SAMPLES"]
fn clips_move_only_between_archives_of_one_kind_of_body() {
    let bodies = [
        ("fox/Hostage2_layers", "human"),
        ("fox/player2_online", "human"),
        ("constructed/gz_human", "human"),
        ("fox/Goat_layers", "goat"),
        ("fox/BuddyPuppy_layers", "dog"),
        ("fox/TppRat_layers", "rat"),
        ("fox/TppRaven_layers", "raven"),
        ("fox/TppHeliEast_layers", "helicopter"),
        ("fox/mtbs_door006_door002_ev", "door"),
    ];
    let library = open_samples(&bodies.map(|(name, _)| name));
    for (position, (name, body)) in bodies.iter().enumerate() {
        let draft = draft_of(&library, position);
        for (archive, (other_name, other_body)) in library.archives().iter().zip(&bodies) {
            let added = try_apply(&library, &draft, add(NEW_PATH, &archive.clips[0]));
            assert_eq!(
                added.is_ok(),
                body == other_body,
                "{other_name} into {name}"
            );
        }
    }
}

#[test]
#[ignore = "needs GANIVIEW_SAMPLES"]
fn replacing_every_clip_raises_no_hazard() {
    let mut library = open_samples(&["fox/Hostage2_layers", "constructed/gz_human"]);
    let mut draft = draft_of(&library, 0);
    let sources = library.archives()[1].clips.iter().cycle();
    for (entry, source) in library.archives()[0].clips.iter().zip(sources) {
        draft = apply(&library, &draft, replace(entry.key.unwrap(), source)).draft;
    }
    assert_eq!(library.add_bytes("saved", draft.bytes().clone()), []);
    for entry in &library.archives()[2].clips {
        assert_eq!(library.decode(entry).unwrap().damage, [""; 0]);
    }
    assert!(diff_of(&library, 0, 2).hazards.is_empty());
}

#[test]
#[ignore = "needs GANIVIEW_SAMPLES"]
fn clips_are_retimed_without_their_rig_or_model() {
    for name in [
        "Goat_layers",
        "TppRaven_layers",
        "Huey2_facial",
        "mtbs_door006_door002_ev",
    ] {
        let library = open_samples(&[&format!("fox/{name}")]);
        let before = draft_of(&library, 0);
        let key = library.clips().next().unwrap().key.unwrap();
        let old = content(&before, key);
        let reshape = Reshape {
            frames: Some(2 * old.body.frames),
            ..Reshape::default()
        };
        let after = apply(&library, &before, Change::Reshape { key, reshape }).draft;
        let new = content(&after, key);
        assert_eq!(new.body.frames, 2 * old.body.frames, "{name}");
        assert_eq!(
            new.body.streams().count(),
            old.body.streams().count(),
            "{name}"
        );
        assert_eq!(new.event_count(), old.event_count(), "{name}");
        assert_eq!(new.shaders.len(), old.shaders.len(), "{name}");
        assert_eq!(new.spelled_names, old.spelled_names, "{name}");
    }
}

#[test]
#[ignore = "needs GANIVIEW_SAMPLES"]
fn an_untouched_clip_is_warned_of_nothing_that_is_the_games_own() {
    let archive = sample("fox/Hostage2_layers.mtar");
    let with_help_bones = open(&[archive.clone(), sample("fox/dds0_main0_def.fmdl")]).0;
    let entry = with_help_bones.clips().nth(14).unwrap();
    let source = ClipSource::Motion {
        name: "untouched".into(),
        motion: with_help_bones.resolve(entry).unwrap().bound,
    };
    let with_another_model = open(&[archive, sample("fox/ddr0_main0_def.fmdl")]).0;
    let with_no_model = open_samples(&["fox/Hostage2_layers"]);
    let notes_in = |library| {
        let change = Change::Replace {
            key: entry.key.unwrap(),
            source: source.clone(),
        };
        let report = apply(library, &draft_of(library, 0), change).report;
        assert_eq!(report.losses, [""; 0]);
        report.notes
    };
    assert_eq!(notes_in(&with_help_bones), ["It keeps its 12 events."]);
    // Without the rules of help bones, their motion cannot be told from an animator's.
    for library in [&with_another_model, &with_no_model] {
        let mut notes = notes_in(library);
        assert_eq!(notes.pop().unwrap(), "It keeps its 12 events.");
        assert!(!notes.is_empty());
        for note in notes {
            assert!(note.contains("no harm to help bones"), "{note}");
        }
    }
}
