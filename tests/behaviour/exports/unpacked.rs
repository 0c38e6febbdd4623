//! Clips as `.gani` files, alone and in the folders that MtarTool unpacks archives into.

use std::fs;
use std::path::{Path, PathBuf};

use super::common::{Game, exported};
use crate::support::cli::{Run, cli, export};
use crate::support::files::{DEMO, Scratch, sample};
use crate::support::mtar::MOST_POINTS_OFFSET;

/// Where the demo's clips lie once it is unpacked.
const DEMO_CLIPS: &str = "demo_mtar/Assets/ganiview/demo";
const DEMO_MANIFEST: &str = "demo.mtar.xml";

fn unpack(input: impl AsRef<Path>, flags: &str, out: impl AsRef<Path>) -> Run {
    export(&[input], &format!("{flags} --format gani"), out)
}

/// A folder in which the demo's `clips` are unpacked.
fn unpacked_demo(clips: &str) -> Scratch {
    let scratch = Scratch::new();
    unpack(DEMO, &format!("--clip {clips}"), scratch.path()).succeeded_quietly();
    scratch
}

fn demo_clip(scratch: &Scratch, file_name: &str) -> PathBuf {
    scratch.join(DEMO_CLIPS).join(file_name)
}

fn listed_count(scratch: &Scratch) -> usize {
    scratch.text(DEMO_MANIFEST).matches("<Gani ").count()
}

#[test]
fn unpacked_clips_open_alone_and_pack_again() {
    let scratch = unpacked_demo("0 1 2 3 4 5");
    let wave = demo_clip(&scratch, "demo_wave.gani");
    for format in ["csv", "glb"] {
        assert!(
            exported(&[&wave], "--all", format) == exported(&[DEMO], "--clip demo_wave", format)
        );
    }

    let packed = scratch.join("new.mtar");
    export(&[scratch.join("demo_mtar")], "--all", &packed).succeeded_quietly();
    let diff = cli("diff", &[DEMO.into(), packed])
        .run()
        .succeeded_quietly();
    assert_eq!(diff.json["unchanged"], 6);
    assert!(diff.list("hazards").is_empty());
}

#[test]
fn a_clip_exported_beside_an_unpacked_folder_joins_its_manifest() {
    let scratch = unpacked_demo("demo_idle demo_wave");
    let manifest = scratch.text(DEMO_MANIFEST);
    let with_comment = manifest.replace("<Entries>", "<Entries><!-- mine -->");
    scratch.write(DEMO_MANIFEST, with_comment);

    unpack(DEMO, "--clip demo_run_lp", scratch.path()).succeeded();
    unpack(DEMO, "--clip demo_wave --force", scratch.path()).succeeded();
    assert_eq!(listed_count(&scratch), 3);
    let manifest = scratch.text(DEMO_MANIFEST);
    assert!(manifest.contains("demo_run_lp"));
    assert!(manifest.contains("<!-- mine -->"));
}

#[test]
fn a_clip_exported_anywhere_in_an_unpacked_folder_joins_its_manifest() {
    let file = format!("{DEMO_CLIPS}/demo_run_lp.gani");
    for out in [
        "demo_mtar",
        "demo_mtar/Assets",
        "demo_mtar/Assets/..",
        &file,
    ] {
        let scratch = unpacked_demo("demo_idle");
        unpack(DEMO, "--clip demo_run_lp", scratch.join(out)).succeeded_quietly();
        assert!(scratch.join(&file).is_file(), "{out}");
        assert_eq!(listed_count(&scratch), 2, "{out}");
        assert_eq!(scratch.count("xml"), 1, "{out}");
        assert_eq!(scratch.count("trk"), 1, "{out}");
    }
}

#[test]
fn an_unpacked_folder_is_recognised_from_within() {
    let scratch = unpacked_demo("demo_idle");
    let command = cli("export", &[DEMO]).flags("--clip demo_run_lp --format gani");
    let command = command.out(".").in_folder(scratch.join("demo_mtar"));
    command.run().succeeded_quietly();
    assert_eq!(listed_count(&scratch), 2);
}

#[test]
fn a_folder_that_is_only_named_like_an_unpacked_one_is_an_ordinary_folder() {
    let scratch = Scratch::new();
    for clip in ["--clip 0", "--clip 1"] {
        unpack(DEMO, clip, scratch.join("my_mtar")).succeeded_quietly();
    }
    let manifest = scratch.text("my_mtar/demo.mtar.xml");
    assert_eq!(manifest.matches("<Gani ").count(), 2);
}

#[test]
fn a_new_manifest_lists_the_clips_that_were_there_and_none_is_written_twice() {
    let scratch = unpacked_demo("demo_idle demo_wave");
    fs::remove_file(scratch.join(DEMO_MANIFEST)).unwrap();
    // MtarTool can put a clip's position in front of its name.
    let numbered = demo_clip(&scratch, "0002_demo_idle.gani");
    fs::rename(demo_clip(&scratch, "demo_idle.gani"), numbered).unwrap();

    unpack(DEMO, "--clip demo_idle --force", scratch.path()).succeeded_quietly();
    assert_eq!(scratch.count("gani"), 2);
    assert_eq!(listed_count(&scratch), 2);

    let run = unpack(
        DEMO,
        "--clip demo_idle",
        demo_clip(&scratch, "demo_idle.gani"),
    );
    assert!(run.first_reason().contains("0002_demo_idle.gani"));
}

#[test]
fn a_file_name_that_loses_the_key_is_warned_of() {
    let scratch = unpacked_demo("demo_idle");
    let run = unpack(
        DEMO,
        "--clip demo_wave",
        scratch.join("demo_mtar/hello.gani"),
    )
    .succeeded();
    assert!(run.errors.contains("another key"));
    assert_eq!(listed_count(&scratch), 2);
}

#[test]
fn a_replaced_clip_leaves_no_side_files_behind() {
    // The run has events, the wave has motion points, and the idle has neither.
    let scratch = unpacked_demo("demo_run_lp demo_wave");
    fs::write(demo_clip(&scratch, "demo_wave.mtp"), "points").unwrap();
    let side_files = || ["enchnk", "exchnk", "mtp"].map(|extension| scratch.count(extension));
    assert_eq!(side_files(), [1, 1, 1]);
    for name in ["demo_run_lp.gani", "demo_wave.gani"] {
        unpack(DEMO, "--clip demo_idle --force", demo_clip(&scratch, name)).succeeded_quietly();
    }
    assert_eq!(side_files(), [0, 0, 0]);
}

#[test]
fn a_stray_side_file_is_removed_only_with_force() {
    let scratch = Scratch::new();
    let stray = scratch.write("a.enchnk", "events");
    let run = unpack(DEMO, "--clip demo_idle", scratch.join("a.gani"));
    assert!(run.first_reason().contains("a.enchnk already exists"));
    assert!(stray.exists());

    unpack(DEMO, "--clip demo_idle --force", scratch.join("a.gani")).succeeded_quietly();
    assert!(!stray.exists());
}

#[test]
fn a_folder_that_holds_something_else_is_left_alone() {
    for (name, content) in [
        (DEMO_MANIFEST, "<ArchiveFile"),
        (DEMO_MANIFEST, "<ArchiveFile/>"),
        ("demo_mtar/demo.trk", "other"),
    ] {
        let scratch = Scratch::new();
        scratch.write(name, content);
        let run = unpack(DEMO, "--all --force", scratch.path());
        assert!(run.written().is_empty(), "{run:?}");
        assert!(run.first_reason().contains("another folder"), "{run:?}");
        assert_eq!(scratch.text(name), content);
    }
}

#[test]
fn only_clips_of_one_game_share_a_folder() {
    for first in Game::ALL {
        for second in Game::ALL {
            let scratch = Scratch::new();
            let old = scratch.write("old/a.mtar", first.archive(1, &[first.key(1)]));
            let new = scratch.write("new/a.mtar", second.archive(1, &[second.key(2)]));
            unpack(old, "--all", scratch.path()).succeeded();

            let run = unpack(new, "--all", scratch.path());
            let has_joined = !run.written().is_empty();
            assert_eq!(has_joined, first == second, "{first:?} and {second:?}");
        }
    }
}

#[test]
fn a_manifest_gets_the_counts_of_its_largest_clip() {
    let scratch = Scratch::new();
    let game = Game::PhantomPain;
    // `BoneGroups` holds the counts of units and segments, and `BoneGroups2` that of motion points.
    let add = |unit_count: u16, point_count: u8| {
        let mut archive = game.archive(unit_count, &[game.key(unit_count.into())]);
        archive[MOST_POINTS_OFFSET] = point_count;
        unpack(scratch.write("a.mtar", archive), "--all", scratch.path()).succeeded();
        scratch.text("a.mtar.xml")
    };
    let counts = |units: u64, points: u64| {
        let groups = units << 16 | units;
        format!(r#"BoneGroups="{groups}" BoneGroups2="{points}""#)
    };
    assert!(add(2, 1).contains(&counts(2, 1)));
    assert!(add(5, 4).contains(&counts(5, 4)));
    assert!(add(3, 2).contains(&counts(5, 4)));
}

#[test]
fn keys_without_names_survive_unpacking_and_packing() {
    for game in [Game::Pes, Game::GroundZeroes] {
        let scratch = Scratch::new();
        let keys = [0x0012_3456_789A, 0xA96A_DC14_A984].map(|bits| game.key(bits));
        let original = scratch.write("a.mtar", game.archive(1, &keys));
        unpack(original, "--all", scratch.path()).succeeded_quietly();
        assert!(
            scratch
                .text("a.mtar.xml")
                .contains(r#""00123456789a.gani""#)
        );

        let repacked = scratch.join("b.mtar");
        export(&[scratch.join("a_mtar")], "--all", &repacked).succeeded_quietly();
        let list = cli("list", &[repacked]).run().succeeded_quietly();
        let clips = list.list("clips").iter();
        let listed_keys: Vec<&str> = clips.map(|clip| clip["key"].as_str().unwrap()).collect();
        assert_eq!(listed_keys, keys.map(|key| format!("{key:016x}")));
    }
}

#[test]
#[ignore = "needs the samples"]
fn unpacking_gives_the_clips_that_mtartool_does() {
    for stem in ["TppRat_layers", "Hostage2Mob_layers", "Huey2_facial"] {
        let scratch = Scratch::new();
        let inputs = [
            sample(&format!("fox/{stem}.mtar")),
            sample("dictionaries/mtar_dictionary.txt"),
        ];
        let run = export(&inputs, "--all --format gani", scratch.path()).succeeded_quietly();
        let clip_count = cli("list", &inputs).run().list("clips").len();
        assert!(run.written().len() > clip_count);

        for ours in run.written() {
            let name = ours.strip_prefix(scratch.path()).unwrap();
            let theirs = fs::read(sample("unpacked").join(name)).unwrap();
            // MtarTool spaces its XML otherwise, and guesses the length of a `.chnk`.
            let extension = name.extension().unwrap();
            if extension != "xml" && extension != "chnk" {
                assert!(fs::read(&ours).unwrap() == theirs, "{}", name.display());
            }
        }
    }
}
