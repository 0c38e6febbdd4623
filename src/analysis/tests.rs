use std::path::Path;

use glam::Vec4;

use super::check::check_clip;
use super::*;
use crate::families::DEMO_ARCHIVE;
use crate::fixtures::fox::{ClipKind, UnitSpec, gani};
use crate::fixtures::scenes::{FRAMES, lid_clip, root_unit};
use crate::fixtures::{Scratch, demo_library, diff_of, entry, open_sound};
use crate::formats::fox::tracks::SegmentKind::RootRotation;
use crate::library::Library;
use crate::progress::Progress;

/// Returns the sorted names of the clips that match, without the demo's prefix.
fn hits(library: &Library, query: &str) -> String {
    let mut names = Vec::new();
    for entry in search(library, &query.parse().unwrap(), &Progress::default()) {
        names.push(library.name(&entry).replace("demo_", ""));
    }
    names.sort();
    names.join(" ")
}

#[test]
fn each_term_has_its_hits_and_misses() {
    let library = demo_library();
    for (query, expected) in [
        ("WALK _lp", "walk_lp"),
        ("walk -_lp", "walk_ed walk_st"),
        ("is:loop", "idle run_lp walk_lp"),
        ("-is:loop", "walk_ed walk_st wave"),
        ("is:forward", "run_lp walk_ed walk_lp walk_st"),
        ("duration>2", "idle wave"),
        ("duration<=0,9", "run_lp"),
        ("speed>1.5", "run_lp"),
        ("speed<0.1", "idle wave"),
        ("event:MTEV_AG_SYNC_L", "run_lp walk_lp"),
        ("event:3450f814", "run_lp walk_lp"),
        ("-event:foot", "idle wave"),
        ("point:rhand", "wave"),
        ("turn>45", ""),
        ("is:pose", ""),
        ("event:0x3450F814", "run_lp walk_lp"),
        ("walking", "walk_lp"),
        ("jog", "run_lp"),
        ("idling upright", "idle"),
        (
            "starts:standing ends:Standing -is:loop",
            "walk_ed walk_st wave",
        ),
        ("crouch", ""),
        ("fall", ""),
        ("frames>120", "idle wave"),
        ("in:DEMO.mtar is:loop", "idle run_lp walk_lp"),
        ("in:other", ""),
        ("0003_demo_wave.gani", "wave"),
        ("is:starred", ""),
    ] {
        assert_eq!(hits(&library, query), expected, "{query}");
    }
}

#[test]
fn position_and_key_find_one_clip() {
    let library = demo_library();
    let third = library.clips().nth(2).unwrap();
    let name = library.name(third).replace("demo_", "");
    let end_of_key = &third.key_text().unwrap().to_uppercase()[3..];
    assert_eq!(hits(&library, "#2"), name);
    assert_eq!(hits(&library, end_of_key), name);
}

#[test]
fn numbers_follow_the_data_and_positions_the_table() {
    // Swapping the first two rows of the table leaves the data where it is.
    let mut swapped = DEMO_ARCHIVE.to_vec();
    swapped[32..96].rotate_left(32);
    let library = open_sound(&[Scratch::new().write("a.mtar", swapped)]);
    let demo = demo_library();
    assert_eq!(hits(&library, "#0"), hits(&demo, "#1"));
    for number in 0..6 {
        let query = format!("n:{number}");
        assert_eq!(hits(&library, &query).split(' ').count(), 1);
        assert_eq!(hits(&library, &query), hits(&demo, &query));
    }
    assert_eq!(hits(&library, "n:0-5"), hits(&library, ""));
}

#[test]
fn a_word_of_some_name_finds_a_movement_only_where_that_is_asked_for() {
    let scratch = Scratch::new();
    let library = open_sound(&[
        scratch.write("a.mtar", DEMO_ARCHIVE),
        scratch.write("lid_jog.gani", crate::fixtures::scenes::lid_clip()),
    ]);
    let mut query: Query = "jog".parse().unwrap();
    let found = |query: &Query| {
        let clips = search(&library, query, &Progress::default());
        Vec::from_iter(clips.iter().map(|entry| library.name(entry).to_string()))
    };
    assert_eq!(found(&query), ["lid_jog"]);
    query.always_looks_at_movement = true;
    assert_eq!(found(&query), ["demo_run_lp", "lid_jog"]);
}

#[test]
fn a_mistyped_term_says_how_to_write_it() {
    for query in [
        "speed>fast",
        "is:nice",
        "#x",
        "height>2",
        "n:x",
        "n:3-1",
        "frames:many",
        "ends:flying",
    ] {
        assert!(query.parse::<Query>().unwrap_err().contains(query));
    }
}

#[test]
fn turn_and_pose_terms_find_their_clips() {
    let scratch = Scratch::new();
    let root = UnitSpec::ramp("RIG_ROOT", 1, &[(RootRotation, Vec4::W, Vec4::W)]);
    let library = open_sound(&[
        scratch.write("turning.gani", lid_clip()),
        scratch.write("still.gani", gani(&[root], 1, ClipKind::MgsvBones)),
    ]);
    assert_eq!(hits(&library, "turn>45"), "turning");
    assert_eq!(hits(&library, "turn>60"), "");
    assert_eq!(hits(&library, "is:pose"), "still");
}

#[test]
fn similar_motion_ranks_first() {
    let library = demo_library();
    let start = entry(&library, "demo_walk_st");
    let ranked = similar_clips(&library, &start, &Progress::default()).unwrap();
    assert_eq!(library.name(&ranked[0]), "demo_walk_st");
    assert_eq!(library.name(&ranked[1]), "demo_walk_ed");
    assert_eq!(library.name(&ranked[5]), "demo_run_lp");
}

#[test]
fn check_reports_a_pose_that_is_not_finite() {
    let library = demo_library();
    let entry = entry(&library, "demo_walk_lp");
    let mut clip = library.decode(&entry).unwrap();
    assert_eq!(check_clip(&library, &entry, clip.clone()).problems, []);

    *clip.curves[3].values.last_mut().unwrap() = Vec4::NAN;
    let problems = check_clip(&library, &entry, clip).problems;
    assert!(problems[0].is_error, "{problems:?}");
    assert!(
        problems[0].message.contains("is not finite"),
        "{problems:?}"
    );
}

fn hazard_kinds(diff: &Diff) -> Vec<&str> {
    diff.hazards.iter().map(|hazard| hazard.kind).collect()
}

#[test]
fn a_diff_flags_what_breaks_the_game() {
    // A row of the table holds the key at 0, the motion points at 14 and the events at 24.
    let row = |name: &str| 32 + 32 * entry(&demo_library(), name).index;
    let mut changed = DEMO_ARCHIVE.to_vec();
    changed[row("demo_idle")..][..8].fill(0);
    changed[row("demo_wave") + 14..][..4].fill(0);
    changed[row("demo_walk_lp") + 24..][..4].fill(0);

    let scratch = Scratch::new();
    let library = open_sound(&[
        scratch.write("old.mtar", DEMO_ARCHIVE),
        scratch.write("new.mtar", changed),
    ]);
    let diff = diff_of(&library, 0, 1);
    assert_eq!(diff.summary(), "1 added, 1 removed, 2 changed, 3 unchanged");
    let expected = ["unsorted", "sync-event", "sync-event", "motion-point"];
    assert_eq!(hazard_kinds(&diff), expected);
}

#[test]
fn a_diff_flags_a_loose_clip_whose_tracks_changed() {
    let scratch = Scratch::new();
    let library = open_sound(&[
        scratch.write("a.gani", lid_clip()),
        scratch.write("b.gani", gani(&[root_unit()], FRAMES, ClipKind::MgsvBones)),
    ]);
    assert_eq!(hazard_kinds(&diff_of(&library, 0, 1)), ["layout"]);
}

#[test]
fn the_only_archives_of_two_folders_are_paired_whatever_their_names() {
    let scratch = Scratch::new();
    scratch.write("old/player.mtar", DEMO_ARCHIVE);
    scratch.write("new/my_mod.mtar", DEMO_ARCHIVE);
    let folders = [scratch.path().join("old"), scratch.path().join("new")];
    let library = open_sound(&folders);
    let side = |position: usize| Side {
        path: Path::new(&folders[position]),
        archives: vec![library.archives()[position].clone()],
    };

    let pairs = pair_archives(&side(0), &side(1));
    let summary = diff(&library, &pairs, &Progress::default()).summary();
    assert_eq!(summary, "0 added, 0 removed, 0 changed, 6 unchanged");
}
