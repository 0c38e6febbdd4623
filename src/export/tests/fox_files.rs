//! Archives, and the folders that they are unpacked into.

use std::fs;

use glam::Vec4;

use super::*;
use crate::fixtures::fox::{UnitSpec, gani};
use crate::formats::fox::mtar::{GROUND_ZEROES_VERSION, Header, Mtar};
use crate::formats::fox::mtar_write::{self, Frame, PackedClip};
use crate::formats::fox::tracks::SegmentKind;

fn export_named(library: &Library, names: &[&str], out: &Path, options: &Options) -> Report {
    let clips = names.iter().map(|name| entry(library, name)).collect();
    export(
        library,
        &Selection::Clips(clips),
        out,
        options,
        &Progress::default(),
    )
}

fn keys_of(path: &Path) -> Vec<Option<u64>> {
    open_sound(&[path.into()])
        .clips()
        .map(|entry| entry.key)
        .collect()
}

#[test]
fn a_merged_archive_is_laid_out_like_a_retail_one() {
    let scratch = Scratch::new();
    let [first, second, merged] =
        ["first", "second", "merged"].map(|name| scratch.path().join(format!("{name}.mtar")));
    export_named(
        &demo_library(),
        &["demo_walk_lp", "demo_idle"],
        &first,
        &as_format(Format::Mtar),
    );
    export_named(
        &demo_library(),
        &["demo_run_lp", "demo_wave"],
        &second,
        &as_format(Format::Mtar),
    );
    // The wave gets three motion points, and the header of its archive says 0, as some retail ones do.
    let mut data = fs::read(&second).unwrap();
    let points = Mtar::read(&data)
        .unwrap()
        .extents()
        .find_map(|clip| clip.points.filter(|_| clip.events.is_none()))
        .unwrap();
    data[points.start] = 3;
    data[points.start + 20..][..12].fill(0);
    data[0x10] = 0;
    fs::write(&second, data).unwrap();

    export_all(
        &open_sound(&[first, second]),
        &merged,
        &as_format(Format::Mtar),
    );
    let data = fs::read(merged).unwrap();
    let archive = Mtar::read(&data).unwrap();
    let last_body = archive.extents().map(|clip| clip.body.start).max().unwrap();
    let event_sets: Vec<usize> = archive
        .extents()
        .filter_map(|clip| Some(clip.events?.start))
        .collect();
    assert!(
        event_sets.len() == 2
            && event_sets
                .iter()
                .all(|start| *start > last_body && start % 16 == 0)
    );
    assert!(archive.is_sorted() && data.len().is_multiple_of(16));
    assert_eq!(archive.header.most_motion_points, 3);
}

#[test]
fn a_clip_exported_into_an_unpacked_folder_joins_its_manifest() {
    let scratch = Scratch::new();
    let library = demo_library();
    let manifest = scratch.path().join("Demo.mtar.xml");
    export_named(
        &library,
        &["demo_idle", "demo_wave"],
        scratch.path(),
        &as_format(Format::Gani),
    );
    scratch.write(
        "Demo.mtar.xml",
        fs::read_to_string(&manifest)
            .unwrap()
            .replace("<Entries>", "<Entries><!-- mine -->"),
    );
    export_named(
        &library,
        &["demo_run_lp"],
        scratch.path(),
        &as_format(Format::Gani),
    );
    export_named(
        &library,
        &["demo_wave"],
        scratch.path(),
        &Options {
            force: true,
            ..as_format(Format::Gani)
        },
    );
    let text = fs::read_to_string(manifest).unwrap();
    assert!(
        text.matches("<Gani ").count() == 3
            && text.contains("demo_run_lp")
            && text.contains("<!-- mine -->")
    );
}

#[test]
fn a_folder_that_holds_something_else_is_left_alone() {
    for (name, content) in [
        ("Demo.mtar.xml", "<ArchiveFile"),
        ("Demo.mtar.xml", "<ArchiveFile/>"),
        ("Demo_mtar/Demo.trk", "other"),
    ] {
        let scratch = Scratch::new();
        let path = scratch.write(name, content);
        let report = export_all(
            &demo_library(),
            scratch.path(),
            &Options {
                force: true,
                ..as_format(Format::Gani)
            },
        );
        assert!(
            report.written.is_empty() && report.skipped[0].reason.contains("another folder"),
            "{report:?}"
        );
        assert_eq!(fs::read_to_string(path).unwrap(), content);
    }
}

#[test]
fn keys_without_names_survive_unpacking_and_packing() {
    for (is_pes, keys) in [
        (true, [0x0000_0012_3456_789A, 0x0000_6657_7224_4C1C]),
        (false, [0x00B0_0012_3456_789A, 0x00B0_A96A_DC14_A984]),
    ] {
        let scratch = Scratch::new();
        let body = gani(
            &[UnitSpec::ramp(
                "RIG_ROOT",
                10,
                &[(SegmentKind::RootRotation, Vec4::W, Vec4::W)],
            )],
            10,
            false,
            is_pes,
        );
        let clips: Vec<_> = keys
            .iter()
            .enumerate()
            .map(|(source, key)| {
                PackedClip::from_parts(*key, [&body, &[], &[]], false, source).unwrap()
            })
            .collect();
        let frame = Frame::new(
            Header {
                version: GROUND_ZEROES_VERSION,
                ..Header::default()
            },
            Vec::new(),
        );
        let original = scratch.write("a.mtar", mtar_write::write(&frame, &clips).unwrap());
        export_all(
            &open_sound(&[original]),
            scratch.path(),
            &as_format(Format::Gani),
        );
        assert!(
            fs::read_to_string(scratch.path().join("a.mtar.xml"))
                .unwrap()
                .contains(r#""00123456789a.gani""#)
        );

        let repacked = scratch.path().join("b.mtar");
        export_all(
            &open_sound(&[scratch.path().join("a_mtar")]),
            &repacked,
            &as_format(Format::Mtar),
        );
        assert_eq!(keys_of(&repacked), keys.map(Some));
    }
}
