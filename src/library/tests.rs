//! Opening files, and opening them again when they change.

use glam::Vec3A;

use super::*;
use crate::families::DEMO_ARCHIVE;
use crate::fixtures::fox::{fpk, interface_track, wesys, zip};
use crate::fixtures::scenes::{box_model, last_place, lid_clip, only_error};
use crate::fixtures::{Scratch, bytes, entry, open, open_sound};
use crate::formats::fox::hash::KeyScheme;
use crate::formats::fox::mtar::{Mtar, PHANTOM_PAIN_VERSION};
use crate::problem::Problem;
use crate::progress::Progress;

#[test]
fn packages_wrappers_and_odd_names_all_give_the_same_pose() {
    let scratch = Scratch::new();
    let package = fpk(&[
        ("/Assets/a.gani", &wesys(&lid_clip())),
        ("/Assets/b.fcnp", b"other"),
        ("/Assets/box.fmdl", &box_model()),
    ]);
    let snakebite_mod = zip(&[("x/a.fpk", &package), ("readme.txt", b"hi there")]);
    scratch.write("Größe 日本/deep/BOX.FMDL", box_model());
    for path in [
        scratch.write("p/a.fpk", &package),
        scratch.write("m/a.mgsv", snakebite_mod),
        scratch.write("Größe 日本/deep/LID.GANI", lid_clip()),
        scratch.path().join("Größe 日本"),
    ] {
        // The position curve adds to the rest offset.
        let handle = last_place(&open_sound(&[path]), 2).translation;
        assert!(handle.abs_diff_eq(Vec3A::Y * 2.5, 1e-4), "{handle}");
    }
}

#[test]
fn one_damaged_clip_does_not_hide_the_others() {
    let scratch = Scratch::new();
    let mut data = DEMO_ARCHIVE.to_vec();
    let body = Mtar::read(&data).unwrap().extents().nth(1).unwrap().body;
    data[body][..4].fill(0xFF);

    let (library, problems) = open(&[scratch.write("a.mtar", data)]);
    let message = problems[0].to_string();
    assert!(message.contains("a.mtar: clip 1: the frame count is 4294967295"));
    let sound = library
        .clips()
        .filter(|entry| library.decode(entry).is_ok());
    assert_eq!(sound.count(), 5);
}

#[test]
fn files_that_cannot_be_played_say_what_to_do() {
    let scratch = Scratch::new();
    let cases: [(&str, &[u8], &str); 10] = [
        ("a.mtar", b"\x0C\x01\x2B\x72", "PC version"),
        ("a.mog", b"FOXMOTIONGRAPH\0", "cut short"),
        ("chunk0.dat", b"SQAR", "cut short"),
        ("e2f.dat", b"\x30\x26\xB2\x75", "a movie"),
        ("a.anm", b"r3d2anmd", "other engines"),
        ("a.gani", &[9, 0, 0, 0, 0, 0, 0, 0], ".trk"),
        ("a.mtar", b"", "is empty"),
        ("names.txt", b"", "is empty"),
        ("notes.txt", b"not a list of names", "not a file that"),
        ("a.xml", b"<History>\n<Item></History>", "line 2"),
    ];
    for (name, content, advice) in cases {
        let message = only_error(scratch.write(name, content));
        assert!(message.contains(name), "{message}");
        assert!(message.contains(advice), "{message}");
    }
}

#[test]
fn nesting_cannot_multiply_work() {
    let mut package = lid_clip();
    for _ in 0..20 {
        package = fpk(&[("a.fpk", &package)]);
    }
    let scratch = Scratch::new();
    assert!(only_error(scratch.write("deep.fpk", package)).contains("past the limit"));
}

#[test]
fn overlapping_clips_cannot_multiply_work() {
    let header = bytes(&[PHANTOM_PAIN_VERSION, 1000, 0, 0, 0, 0, 0, 0]);
    let rows = bytes(&[[0u32, 0, 32, 16_000]; 1000]);
    let scratch = Scratch::new();
    assert!(only_error(scratch.write("wide.mtar", [header, rows].concat())).contains("overlap"));
}

#[cfg(unix)]
#[test]
fn a_folder_that_links_to_itself_is_walked_once() {
    let scratch = Scratch::new();
    scratch.write("in/a.mtar", DEMO_ARCHIVE);
    std::os::unix::fs::symlink(scratch.path(), scratch.path().join("in/loop")).unwrap();
    let (library, _) = open(&[scratch.path().into()]);
    assert_eq!(library.clips().count(), 6);
}

#[test]
fn interface_tracks_are_passed_over_unless_named() {
    let scratch = Scratch::new();
    let track = interface_track();
    let package = fpk(&[
        ("a.uia", &track),
        ("cut.uia", &track[..40]),
        ("camera.gani", &track),
        ("lid.gani", &lid_clip()),
    ]);
    let library = open_sound(&[scratch.write("a.fpk", package)]);
    assert_eq!(library.clips().count(), 1);

    assert!(only_error(scratch.write("a.uia", &track)).contains("no skeletal animation"));
    let cut_clip = fpk(&[("cut.gani", &track[..40])]);
    assert!(only_error(scratch.write("b.fpk", cut_clip)).contains("cut.gani"));
}

/// Returns the changes that a fresh watch of `library` reports.
fn changes(library: &Library) -> Vec<Request> {
    let mut watchlist = watchlist_of(library.catalog());
    [watchlist.poll(), watchlist.poll()].concat()
}

/// Opens again whatever has changed, and returns the problems.
fn reload(library: &mut Library) -> Vec<Problem> {
    let mut problems = Vec::new();
    scan(
        &changes(library),
        &Default::default(),
        &Progress::default(),
        &mut |found| {
            problems.extend(library.add(found));
        },
    );
    problems
}

#[test]
fn a_changed_file_reloads_under_the_same_ids() {
    let scratch = Scratch::new();
    let path = scratch.write("a.mtar", DEMO_ARCHIVE);
    let mut library = open_sound(std::slice::from_ref(&path));
    let old = entry(&library, "demo_wave");
    scratch.write("a.mtar", [DEMO_ARCHIVE, &[0; 16]].concat());
    assert!(library.decode(&old).is_err());
    assert_eq!(changes(&library), [Request::named(&path)]);

    assert_eq!(reload(&mut library), []);
    assert_eq!(library.clips().count(), 6);
    assert!(library.decode(library.entry(old.id).unwrap()).is_ok());
}

#[test]
fn a_failed_reload_is_one_error_and_the_file_is_still_watched() {
    let scratch = Scratch::new();
    let mut library = open_sound(&[scratch.write("a.mtar", DEMO_ARCHIVE)]);
    scratch.write("a.mtar", &DEMO_ARCHIVE[..40]);
    assert_eq!(reload(&mut library).len(), 1);
    assert_eq!(library.clips().count(), 0);
    assert_eq!(changes(&library), []);

    scratch.write("a.mtar", DEMO_ARCHIVE);
    assert_eq!(reload(&mut library), []);
    assert_eq!(library.clips().count(), 6);
}

#[test]
fn members_that_left_a_package_are_no_longer_open() {
    let scratch = Scratch::new();
    let package = fpk(&[
        ("a.gani", &lid_clip()),
        ("b.mtar", DEMO_ARCHIVE),
        ("c.fmdl", &box_model()),
    ]);
    let mut library = open_sound(&[scratch.write("a.fpk", package)]);
    scratch.write("a.fpk", fpk(&[("b.mtar", DEMO_ARCHIVE)]));

    assert_eq!(reload(&mut library), []);
    assert_eq!(library.archives().len(), 1);
    assert_eq!(library.assets().len(), 0);
    assert!(library.entry(library.archives()[0].clips[0].id).is_some());
}

#[test]
fn a_dictionary_is_read_under_any_heading_and_says_when_it_names_nothing() {
    let scratch = Scratch::new();
    let key = KeyScheme::PhantomPain.key("/Assets/a/mine");
    let mut archive = DEMO_ARCHIVE.to_vec();
    archive[32..40].copy_from_slice(&key.to_le_bytes());
    let archive = scratch.write("a.mtar", archive);

    let heading = "The names that we have found so far\n".repeat(30);
    let text = format!("{heading}{key:x}\t/Assets/a/mine.GANI");
    let useful = scratch.write("useful.txt", text);
    let library = open_sound(&[archive.clone(), useful.clone()]);
    assert_eq!(library.name(library.clips().next().unwrap()), "mine");
    assert_eq!(library.unused_dictionary(&useful), None);

    let idle = scratch.write("idle.txt", "/Assets/a/other");
    let warning = open_sound(&[archive, idle.clone()]).unused_dictionary(&idle);
    assert!(warning.unwrap().message.contains("names none"));
}
