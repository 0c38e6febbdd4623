//! Clips packed into a `.mtar`.

use std::fs;

use super::common::{Game, exported};
use crate::support::cli::export;
use crate::support::files::{DEMO, Scratch, sample};
use crate::support::mtar::{MOST_POINTS_OFFSET, number, rows};

#[test]
fn a_merged_archive_is_laid_out_like_a_retail_one() {
    let scratch = Scratch::new();
    let first = exported(&[DEMO], "--clip demo_walk_lp demo_idle", "mtar");
    let mut second = exported(&[DEMO], "--clip demo_run_lp demo_wave", "mtar");
    // The wave gets three motion points, and its archive's header says 0, as some retail ones do.
    let wave = rows(&second).into_iter().find(|row| row.events.is_none());
    let points = wave.unwrap().points.unwrap();
    second[points] = 3;
    second[points + 20..][..12].fill(0);
    second[MOST_POINTS_OFFSET] = 0;
    let inputs = [
        scratch.write("first.mtar", first),
        scratch.write("second.mtar", second),
    ];

    let merged = exported(&inputs, "--all", "mtar");
    let table = rows(&merged);
    let last_body = table.iter().map(|row| row.body).max().unwrap();
    let event_sets: Vec<usize> = table.iter().filter_map(|row| row.events).collect();
    assert_eq!(event_sets.len(), 2);
    for start in event_sets {
        assert!(start > last_body);
        assert!(start.is_multiple_of(16));
    }
    assert!(table.is_sorted_by_key(|row| row.key));
    assert!(merged.len().is_multiple_of(16));
    assert_eq!(number(&merged[MOST_POINTS_OFFSET..][..2]), 3);
}

#[test]
fn only_clips_of_one_game_share_an_archive() {
    for first in Game::ALL {
        for second in Game::ALL {
            let scratch = Scratch::new();
            let inputs = [
                scratch.write("a.mtar", first.archive(1, &[first.key(1)])),
                scratch.write("b.mtar", second.archive(1, &[second.key(2)])),
            ];
            let run = export(&inputs, "--all", scratch.join("both.mtar"));
            let is_merged = run.list("skipped").is_empty();
            assert_eq!(is_merged, first == second, "{first:?} and {second:?}");
        }
    }
}

#[test]
#[ignore = "needs the samples"]
fn every_sample_archive_round_trips_byte_for_byte() {
    let mut count = 0;
    for folder in ["fox", "constructed"] {
        for entry in sample(folder).read_dir().unwrap() {
            let path = entry.unwrap().path();
            if path.extension().is_some_and(|own| own == "mtar") {
                let is_same = exported(&[&path], "--all", "mtar") == fs::read(&path).unwrap();
                assert!(is_same, "{}", path.display());
                count += 1;
            }
        }
    }
    assert!(count > 20);
}
