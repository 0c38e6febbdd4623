mod binding;
mod companions;
mod fit;

use std::path::PathBuf;

use glam::{Quat, Vec3, Vec3A, Vec4};

use super::watch::Watchlist;
use super::*;
use crate::anim::{BoneIndex, Pose, PoseOptions};
use crate::families::DEMO_ARCHIVE;
use crate::fixtures::fox::{UnitSpec, fmdl, fpk, gani, wesys, zip};
use crate::fixtures::{Scratch, bytes, demo_library, entry, open, open_sound};
use crate::formats::fox::mtar::Mtar;
use crate::formats::fox::tracks::SegmentKind::{Position, RootPosition, RootRotation, Rotation};
use crate::progress::Progress;

fn root_unit() -> UnitSpec {
    UnitSpec::ramp(
        "RIG_ROOT",
        10,
        &[
            (RootRotation, Vec4::W, Quat::from_rotation_y(1.0).into()),
            (RootPosition, Vec4::ZERO, Vec4::Z),
        ],
    )
}

/// A lid that opens a quarter turn and lifts by a half.
fn lid_clip() -> Vec<u8> {
    let lid = UnitSpec::ramp(
        "lid",
        10,
        &[
            (
                Rotation,
                Vec4::W,
                Quat::from_rotation_z(90f32.to_radians()).into(),
            ),
            (Position, Vec4::ZERO, Vec4::Y * 0.5),
        ],
    );
    gani(&[root_unit(), lid], 10, false, false)
}

fn box_model() -> Vec<u8> {
    fmdl(&[
        ("box".into(), -1, Vec3::ZERO),
        ("lid".into(), 0, Vec3::Y),
        ("handle".into(), 1, Vec3::X),
    ])
}

fn first(library: &Library) -> ResolvedClip {
    library.resolve(library.clips().next().unwrap()).unwrap()
}

fn last_pose(library: &Library) -> Pose {
    Pose::of(&*first(library).bound, 99.0, &PoseOptions::default())
}

fn only_error(paths: &[PathBuf]) -> String {
    let (_, problems) = open(paths);
    assert!(
        matches!(problems.as_slice(), [only] if only.is_error),
        "{problems:?}"
    );
    problems[0].to_string()
}

#[test]
fn packages_wrappers_and_odd_names_all_give_the_same_pose() {
    let scratch = Scratch::new();
    let package = fpk(&[
        ("/Assets/a.gani", &wesys(&lid_clip())),
        ("/Assets/b.fcnp", b"other"),
        ("/Assets/box.fmdl", &box_model()),
    ]);
    scratch.write("Größe 日本/deep/BOX.FMDL", box_model());
    let loose = scratch.write("Größe 日本/deep/LID.GANI", lid_clip());
    for path in [
        scratch.write("p/a.fpk", &package),
        scratch.write(
            "m/a.mgsv",
            zip(&[("x/a.fpk", &package), ("readme.txt", b"hi there")]),
        ),
        loose,
        scratch.path().join("Größe 日本"),
    ] {
        // The position curve adds to the rest offset.
        assert!(
            last_pose(&open_sound(&[path])).bones[BoneIndex(2)]
                .translation
                .abs_diff_eq(Vec3A::Y * 2.5, 1e-4)
        );
    }
}

#[test]
fn one_damaged_clip_does_not_hide_the_others() {
    let (scratch, mut data) = (Scratch::new(), DEMO_ARCHIVE.to_vec());
    let body = Mtar::read(&data).unwrap().entries[1].0.offset as usize;
    data[body..body + 4].fill(0xFF);
    let (library, problems) = open(&[scratch.write("a.mtar", data)]);
    assert!(
        problems[0]
            .to_string()
            .contains("a.mtar: clip 1: the frame count is 4294967295")
    );
    assert_eq!(
        library
            .clips()
            .filter(|entry| library.decode(entry).is_ok())
            .count(),
        5
    );
}

#[test]
fn files_that_cannot_be_played_say_what_to_do() {
    let scratch = Scratch::new();
    for (name, content, advice) in [
        ("a.mtar", &b"\x0C\x01\x2B\x72"[..], "PC version"),
        ("a.mog", b"FOXMOTIONGRAPH\0", ".mtar of the same name"),
        ("chunk0.dat", b"SQAR", "GzsTool"),
        ("dt13.cpk", b"CPK ", "CPK tool"),
        ("a.anm", b"r3d2anmd", "other engines"),
        ("a.gani", &[9, 0, 0, 0, 0, 0, 0, 0], ".trk"),
        ("a.mtar", b"", "is empty"),
        ("names.txt", b"", "is empty"),
        (
            "notes.txt",
            b"not a list of names",
            "not a file that Ganiview reads",
        ),
        ("a.xml", b"<History>\n<Item></History>", "line 2"),
    ] {
        let message = only_error(&[scratch.write(name, content)]);
        assert!(
            message.contains(name) && message.contains(advice),
            "{message}"
        );
    }
}

#[test]
fn nesting_and_overlap_cannot_multiply_work() {
    let scratch = Scratch::new();
    assert!(
        only_error(&[scratch.write(
            "deep.fpk",
            (0..20).fold(lid_clip(), |inner, _| fpk(&[("a.fpk", &inner)]))
        )])
        .contains("past the limit")
    );
    let entries = bytes(&[[0u32, 0, 32, 16_000]; 1000]);
    assert!(
        only_error(&[scratch.write(
            "wide.mtar",
            [bytes(&[201_403_250u32, 1000, 0, 0, 0, 0, 0, 0]), entries].concat()
        )])
        .contains("overlap")
    );
}

#[cfg(unix)]
#[test]
fn a_folder_that_links_to_itself_is_walked_once() {
    let scratch = Scratch::new();
    scratch.write("in/a.mtar", DEMO_ARCHIVE);
    std::os::unix::fs::symlink(scratch.path(), scratch.path().join("in/loop")).unwrap();
    assert_eq!(open(&[scratch.path().into()]).0.clips().count(), 6);
}

#[test]
fn a_changed_file_reloads_under_the_same_ids() {
    let scratch = Scratch::new();
    let path = scratch.write("a.mtar", DEMO_ARCHIVE);
    let mut library = open_sound(std::slice::from_ref(&path));
    let (old, mut watchlist) = (entry(&library, "demo_wave"), Watchlist::of(&library));
    scratch.write("a.mtar", [DEMO_ARCHIVE, &[0; 16]].concat());
    assert!(old.source.stream().is_err());
    assert_eq!(
        [watchlist.poll(), watchlist.poll(), watchlist.poll()],
        [vec![], vec![Request::named(&path)], vec![]]
    );
    scan(
        &[Request::named(path)],
        &Progress::default(),
        &mut |found| assert_eq!(library.add(found), []),
    );
    assert_eq!(
        (
            library.clips().count(),
            library.entry(old.id).unwrap().source.stream().is_ok()
        ),
        (6, true)
    );
}

#[test]
fn turn_and_pose_terms_find_their_clips() {
    let scratch = Scratch::new();
    let still = gani(
        &[UnitSpec::ramp(
            "RIG_ROOT",
            1,
            &[(RootRotation, Vec4::W, Vec4::W)],
        )],
        1,
        false,
        false,
    );
    let library = open_sound(&[
        scratch.write("turning.gani", lid_clip()),
        scratch.write("still.gani", still),
    ]);
    let hits = |query: &str| {
        library
            .search(&query.parse().unwrap(), &Progress::default())
            .iter()
            .map(|entry| library.name(entry).into_owned())
            .collect::<String>()
    };
    assert_eq!(
        ["turn>45", "turn>60", "is:pose"].map(hits),
        ["turning", "", "still"]
    );
}

#[test]
fn similar_motion_ranks_first() {
    let library = demo_library();
    let ranked: Vec<_> = library
        .similar(&entry(&library, "demo_walk_st"), &Progress::default())
        .unwrap()
        .iter()
        .map(|(entry, _)| library.name(entry).into_owned())
        .collect();
    assert_eq!(
        [&ranked[0], &ranked[1], &ranked[5]],
        ["demo_walk_st", "demo_walk_ed", "demo_run_lp"]
    );
}

#[test]
fn a_diff_flags_what_breaks_the_game() {
    let (scratch, mut data) = (Scratch::new(), DEMO_ARCHIVE.to_vec());
    let row = |name: &str| 32 + 32 * entry(&demo_library(), name).index;
    data[row("demo_walk_lp") + 24..][..4].fill(0);
    data[row("demo_wave") + 14..][..4].fill(0);
    data[row("demo_idle")..][..8].fill(0);
    let library = open_sound(&[
        scratch.write("old.mtar", DEMO_ARCHIVE),
        scratch.write("new.mtar", data),
        scratch.write("a.gani", lid_clip()),
        scratch.write("b.gani", gani(&[root_unit()], 10, false, false)),
    ]);
    let diff = |old: usize| crate::fixtures::diff_of(&library, old, old + 1);
    assert_eq!(
        diff(0).summary(),
        "1 added, 1 removed, 2 changed, 3 unchanged"
    );
    assert_eq!(
        [0, 2].map(|old| diff(old)
            .hazards
            .iter()
            .map(|hazard| hazard.kind)
            .collect::<Vec<_>>()
            .join(" ")),
        ["unsorted sync-event sync-event motion-point", "layout"]
    );
}

#[test]
fn interface_tracks_are_passed_over_unless_named() {
    let scratch = Scratch::new();
    let track = crate::fixtures::fox::interface_track();
    let members: [(&str, &[u8]); 4] = [
        ("a.uia", &track),
        ("cut.uia", &track[..40]),
        ("camera.gani", &track),
        ("lid.gani", &lid_clip()),
    ];
    assert_eq!(
        open_sound(&[scratch.write("a.fpk", fpk(&members))])
            .clips()
            .count(),
        1
    );
    assert!(only_error(&[scratch.write("a.uia", &track)]).contains("no skeletal animation"));
    assert!(
        only_error(&[scratch.write("b.fpk", fpk(&[("cut.gani", &track[..40])]))])
            .contains("cut.gani")
    );
}

#[test]
fn a_model_whose_groups_are_all_hidden_is_shown() {
    let scratch = Scratch::new();
    let model = crate::fixtures::fox::with_hidden_group(box_model());
    assert!(
        crate::formats::fox::fmdl::Fmdl::read(&model)
            .unwrap()
            .groups()
            .unwrap()[0]
            .hidden
    );
    let library = open_sound(&[scratch.write("a.fmdl", model)]);
    let mesh = library
        .load_meshes(&library.still(&library.assets()[0]))
        .0
        .remove(0);
    assert!(!mesh.is_hidden(&mesh.surfaces[0]));
}

#[test]
fn a_one_frame_clip_is_its_frame_0_at_any_time() {
    let scratch = Scratch::new();
    let wild = Vec4::new(1794.0, 195.0, -1550.0, 0.0);
    let units = [
        UnitSpec::ramp("RIG_ROOT", 1, &[(RootPosition, Vec4::ZERO, wild)]),
        UnitSpec::ramp("lid", 1, &[(Position, Vec4::ZERO, wild)]),
    ];
    let library = open_sound(&[
        scratch.write("a.gani", gani(&units, 1, false, false)),
        scratch.write("a.fmdl", box_model()),
    ]);
    let bound = first(&library).bound;
    let options = PoseOptions {
        root: crate::anim::RootMode::Origin,
        ..PoseOptions::default()
    };
    assert_eq!(
        Pose::of(&*bound, 1.0, &options)
            .shown(BoneIndex(1))
            .translation,
        Vec3A::Y
    );
    assert_eq!(bound.clip.root_at(1.0).translation, Vec3A::ZERO);
}

#[test]
fn check_reports_a_pose_that_is_not_finite() {
    let library = demo_library();
    let entry = entry(&library, "demo_walk_lp");
    let mut clip = library.decode(&entry).unwrap();
    assert_eq!(library.check_decoded(&entry, clip.clone()).problems, []);
    *clip.curves[3].values.last_mut().unwrap() = Vec4::NAN;
    let problems = library.check_decoded(&entry, clip).problems;
    assert!(
        problems[0].is_error && problems[0].message.contains("is not finite"),
        "{problems:?}"
    );
}

fn reload(library: &mut Library, requests: &[Request]) -> Vec<Problem> {
    let mut problems = Vec::new();
    scan(requests, &Progress::default(), &mut |found| {
        problems.extend(library.add(found))
    });
    problems
}

/// The changes that a fresh watch of `library` reports.
fn changes(library: &Library) -> Vec<Request> {
    let mut watchlist = Watchlist::of(library);
    [watchlist.poll(), watchlist.poll()].concat()
}

#[test]
fn a_failed_reload_is_one_error_and_the_file_is_still_watched() {
    let scratch = Scratch::new();
    let mut library = open_sound(&[scratch.write("a.mtar", DEMO_ARCHIVE)]);
    scratch.write("a.mtar", &DEMO_ARCHIVE[..40]);
    let cut = changes(&library);
    assert_eq!(reload(&mut library, &cut).len(), 1);
    assert_eq!(library.clips().count(), 0);
    assert_eq!(changes(&library), []);

    scratch.write("a.mtar", DEMO_ARCHIVE);
    let mended = changes(&library);
    assert_eq!(reload(&mut library, &mended), []);
    assert_eq!(library.clips().count(), 6);
}

#[test]
fn members_that_left_a_package_are_no_longer_open() {
    let scratch = Scratch::new();
    let mut library = open_sound(&[scratch.write(
        "a.fpk",
        fpk(&[
            ("a.gani", &lid_clip()),
            ("b.mtar", DEMO_ARCHIVE),
            ("c.fmdl", &box_model()),
        ]),
    )]);
    scratch.write("a.fpk", fpk(&[("b.mtar", DEMO_ARCHIVE)]));
    let changed = changes(&library);
    assert_eq!(reload(&mut library, &changed), []);
    assert_eq!((library.archives().len(), library.assets().len()), (1, 0));
    assert!(library.entry(library.archives()[0].clips[0].id).is_some());
}

#[test]
fn a_dictionary_is_read_under_any_heading_and_says_when_it_names_nothing() {
    let scratch = Scratch::new();
    let mut archive = DEMO_ARCHIVE.to_vec();
    let key = crate::formats::fox::hash::KeyScheme::PhantomPain.key("/Assets/a/mine");
    archive[32..40].copy_from_slice(&key.to_le_bytes());
    let archive = scratch.write("a.mtar", archive);
    let heading = "The names that we have found so far\n".repeat(30);
    let useful = scratch.write(
        "useful.txt",
        format!("{heading}{key:x}\t/Assets/a/mine.GANI"),
    );
    let idle = scratch.write("idle.txt", "/Assets/a/other");
    let library = open_sound(&[archive.clone(), useful.clone()]);
    assert_eq!(library.name(library.clips().next().unwrap()), "mine");
    assert_eq!(library.idle_dictionary(&useful), None);
    assert!(
        open_sound(&[archive, idle.clone()])
            .idle_dictionary(&idle)
            .unwrap()
            .message
            .contains("names none")
    );
}
