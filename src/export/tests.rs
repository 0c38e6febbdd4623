mod fox_files;
mod posed;

use std::path::Path;

use super::*;
use crate::families::DEMO_ARCHIVE;
use crate::fixtures::{Scratch, demo_library, entry, open_sound, sample};
use crate::library::Library;
use crate::progress::Progress;

fn export_all(library: &Library, out: &Path, options: &Options) -> Report {
    export(
        library,
        &Selection::Clips(library.clips().cloned().collect()),
        out,
        options,
        &Progress::default(),
    )
}

fn as_format(format: Format) -> Options {
    Options {
        format,
        ..Options::default()
    }
}

fn exported(name: &str, options: &Options) -> Vec<u8> {
    let (scratch, library) = (Scratch::new(), demo_library());
    std::fs::read(
        &export(
            &library,
            &Selection::Clips(vec![entry(&library, name)]),
            scratch.path(),
            options,
            &Progress::default(),
        )
        .written[0],
    )
    .unwrap()
}

fn gltf_json(glb: &[u8]) -> serde_json::Value {
    serde_json::from_slice(
        &glb[20..][..u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize],
    )
    .unwrap()
}

#[test]
fn gltf_has_one_root_collapsed_channels_points_and_events() {
    let json = gltf_json(&exported("demo_wave", &Options::default()));
    let counts: Vec<_> = json["accessors"]
        .as_array()
        .unwrap()
        .iter()
        .map(|accessor| accessor["count"].as_u64().unwrap())
        .collect();
    assert!(
        json["scenes"][0]["nodes"].as_array().unwrap().len() == 1
            && counts.contains(&1)
            && counts.contains(&169)
    );
    assert!(
        json["nodes"]
            .as_array()
            .unwrap()
            .iter()
            .any(|node| node["name"] == "MTP_RHAND_A")
    );
    assert!(
        gltf_json(&exported("demo_run_lp", &Options::default()))["animations"][0]["extras"]["events"]
            .to_string()
            .contains("left_foot_ground")
    );
}

#[test]
fn rate_range_and_scale_apply() {
    let options = Options {
        frame_rate: Some(10.0),
        range: Some([1.0, 2.0]),
        scale: 100.0,
        ..as_format(Format::Bvh)
    };
    let text = String::from_utf8(exported("demo_idle", &options)).unwrap();
    assert!(
        text.contains("Frames: 11\nFrame Time: 0.10000000") && text.contains("OFFSET 25.500000")
    );
}

#[test]
fn nothing_is_replaced_unasked_and_an_input_never() {
    let scratch = Scratch::new();
    let library = open_sound(&[
        scratch.write("a.mtar", DEMO_ARCHIVE),
        scratch.write("b.mtar", DEMO_ARCHIVE),
    ]);
    let old = scratch.write("out/demo_idle.csv", "mine");
    let report = export_all(&library, old.parent().unwrap(), &as_format(Format::Csv));
    assert_eq!(
        (
            report.written.len(),
            report.skipped[0].exists,
            std::fs::read(&old).unwrap()
        ),
        (11, true, b"mine".to_vec())
    );
    assert_eq!(
        export_all(
            &library,
            old.parent().unwrap(),
            &Options {
                force: true,
                ..as_format(Format::Csv)
            }
        )
        .written
        .len(),
        12
    );
    assert_eq!(
        export_all(
            &library,
            &scratch.path().join("a.mtar"),
            &Options {
                force: true,
                ..as_format(Format::Mtar)
            }
        )
        .written
        .len(),
        0
    );
}

#[test]
fn a_cancelled_export_leaves_no_file() {
    let (scratch, library, progress) = (Scratch::new(), demo_library(), Progress::default());
    progress.cancel();
    let report = export(
        &library,
        &Selection::Clips(library.clips().cloned().collect()),
        &scratch.path().join("a.glb"),
        &Options::default(),
        &progress,
    );
    assert_eq!(
        (report.cancelled, scratch.path().read_dir().unwrap().count()),
        (true, 0)
    );
}

#[test]
fn unpacked_clips_open_alone_and_pack_again() {
    let (scratch, demo) = (Scratch::new(), demo_library());
    export_all(&demo, scratch.path(), &as_format(Format::Gani));
    let alone = open_sound(&[scratch
        .path()
        .join("Demo_mtar/Assets/ganiview/demo/demo_wave.gani")]);
    assert_eq!(
        alone.decode(&entry(&alone, "demo_wave")),
        demo.decode(&entry(&demo, "demo_wave"))
    );
    let packed = export_all(
        &open_sound(&[scratch.path().join("Demo_mtar")]),
        &scratch.path().join("new.mtar"),
        &as_format(Format::Mtar),
    );
    let both = open_sound(&[
        scratch.write("old.mtar", DEMO_ARCHIVE),
        packed.written[0].clone(),
    ]);
    let diff = crate::fixtures::diff_of(&both, 0, 1);
    assert_eq!((diff.unchanged, diff.hazards.len()), (6, 0));
}

#[test]
#[ignore = "needs the samples"]
fn every_sample_archive_round_trips_byte_for_byte() {
    let files = ["fox", "constructed"]
        .into_iter()
        .flat_map(|folder| sample(folder).read_dir().unwrap())
        .map(|entry| entry.unwrap().path());
    let archives: Vec<_> = files
        .filter(|path| Format::of_path(path) == Some(Format::Mtar))
        .collect();
    assert!(archives.len() > 20);
    for path in archives {
        let scratch = Scratch::new();
        let report = export_all(
            &open_sound(std::slice::from_ref(&path)),
            &scratch.path().join("a.mtar"),
            &as_format(Format::Mtar),
        );
        assert!(
            std::fs::read(&report.written[0]).unwrap() == std::fs::read(&path).unwrap(),
            "{}",
            path.display()
        );
    }
}

#[test]
#[ignore = "needs the samples"]
fn unpacking_gives_the_clips_that_mtartool_does() {
    for stem in ["TppRat_layers", "Hostage2Mob_layers", "Huey2_facial"] {
        let (scratch, library) = (
            Scratch::new(),
            open_sound(&[
                sample(&format!("fox/{stem}.mtar")),
                sample("dictionaries/mtar_dictionary.txt"),
            ]),
        );
        let written = export_all(&library, scratch.path(), &as_format(Format::Gani)).written;
        assert!(written.len() > library.clips().count());
        for path in written {
            let theirs =
                std::fs::read(sample("unpacked").join(path.strip_prefix(scratch.path()).unwrap()))
                    .unwrap();
            assert!(
                path.extension()
                    .is_some_and(|extension| extension == "xml" || extension == "chnk")
                    || theirs == std::fs::read(&path).unwrap(),
                "{}",
                path.display()
            );
        }
    }
}
