//! What each Fox writer writes is read back, and retail files are written again as they were.

use glam::Vec4;

use super::clip_content::{CLIP_SPACE, ClipContent, Point, Shader, ShaderValue};
use super::events::{self, Category, SYNC_LEFT, SYNC_RIGHT, Section, StoredEvent};
use super::events_write::{self, ClipLength};
use super::gani::{Gani, SpelledName};
use super::hash::str_code32;
use super::layout::{Layout, Parameter, Parts};
use super::mtar::Mtar;
use super::mtar_write::{ArchiveType, PackedClip};
use super::streams::{Stream, Tracks};
use super::tracks::{SegmentKind, TrackTable};
use super::{gani_write, tracks_write};
use crate::fixtures::fox::{ClipKind, UnitSpec, track_table};
use crate::fixtures::{bytes, sample};
use crate::storage::{ANY_DEPTH, files_with_extension};

const LOOP_OF_50: ClipLength = ClipLength {
    frames: 50,
    loops: true,
};

fn tracks(names: &[&str]) -> Tracks {
    let ramps = [
        (SegmentKind::Rotation, Vec4::W, Vec4::Y),
        (SegmentKind::Position, Vec4::ZERO, Vec4::X),
    ];
    let ramp = |name: &&str| UnitSpec::ramp(name, 9, &ramps);
    let units: Vec<UnitSpec> = names.iter().map(ramp).collect();
    let data = track_table(&units, 9, ClipKind::MgsvBones);
    Tracks::read(&TrackTable::read(&data, 0).unwrap(), &data).unwrap()
}

fn event(name: u32, sections: &[[i32; 2]]) -> StoredEvent {
    let section = |&[start, end]: &[i32; 2]| Section { start, end };
    StoredEvent {
        category: str_code32("ag"),
        name,
        sections: sections.iter().map(section).collect(),
        ..StoredEvent::default()
    }
}

fn graph_category(events: Vec<StoredEvent>) -> Category {
    let name = str_code32("ag");
    Category { name, events }
}

/// A clip that has every part that a clip can have.
fn full_clip() -> ClipContent {
    let mut body = tracks(&["lid", "latch"]);
    body.units[1].streams[0] = Stream::empty(SegmentKind::Rotation);
    ClipContent {
        body,
        parameters: vec![Parameter {
            name: str_code32("SLOPE_DIR"),
            value: 90.0,
        }],
        points: vec![Point {
            unit: tracks(&["MTP_GLOBAL_A"]).units.remove(0),
            parent: CLIP_SPACE,
        }],
        point_frames: 9,
        events: Some(vec![graph_category(vec![event(7, &[[3, -1]])])]),
        shaders: vec![Shader {
            target: Some(11),
            values: vec![ShaderValue {
                name: 12,
                tracks: tracks(&["TensionController"]),
            }],
        }],
        spelled_names: vec![SpelledName {
            hash: str_code32("latch"),
            text: "latch".into(),
        }],
        unknown_nodes: 0,
    }
}

#[test]
fn a_self_contained_clip_reads_back_with_all_its_parts() {
    let clip = full_clip();
    let parts = Parts {
        body: &gani_write::write(&clip).unwrap(),
        ..Parts::default()
    };
    assert_eq!(ClipContent::read(None, parts).unwrap(), clip);
    let keys = clip.body.units[0].streams[1].keys(0, 9);
    assert_eq!(keys.values, [Vec4::ZERO, Vec4::X]);
}

#[test]
fn a_headerless_body_reads_back_with_its_parameters() {
    let clip = full_clip();
    let layout = Layout {
        table: TrackTable::read(&tracks_write::table(&clip.body), 0).unwrap(),
        point_parents: Vec::new(),
        nodes: Vec::new(),
    };
    let parts = Parts {
        body: &tracks_write::headerless_body(&clip.body, &clip.parameters),
        ..Parts::default()
    };
    let read = ClipContent::read(Some(&layout), parts).unwrap();
    assert_eq!((read.body, read.parameters), (clip.body, clip.parameters));
    assert!(layout.fits(parts.body));
}

#[test]
fn a_body_that_no_table_row_can_state_is_refused() {
    let mut clip = full_clip();
    clip.body.units[0].streams[0].bytes = vec![0; 1 << 20];
    let refusal = PackedClip::from_content(1, &clip, ArchiveType::Type2, 0).unwrap_err();
    assert!(refusal.to_string().contains("past the limit of 1048560"));
    assert!(PackedClip::from_content(1, &clip, ArchiveType::Type1, 0).is_ok());
}

#[test]
fn events_of_every_form_read_back() {
    let mut with_arguments = event(1, &[[3, -1]]);
    with_arguments.integers = vec![5];
    with_arguments.floats = vec![0.5];
    with_arguments.strings = vec![1 << 40];
    let categories = [
        Category::default(),
        graph_category(vec![with_arguments, event(2, &[[0, i32::MAX]])]),
        graph_category(vec![event(3, &[[-3, 300]]), event(4, &[])]),
        graph_category(vec![event(5, &[[5, 40_000]])]),
    ];
    let data = events_write::write(&categories, LOOP_OF_50).unwrap();
    assert_eq!(events::read_categories(&data).unwrap(), categories);

    let too_often = graph_category(vec![event(1, &[[3, -1]; 64])]);
    assert!(events_write::write(&[too_often], LOOP_OF_50).is_err());
}

#[test]
fn the_cache_lists_the_steps_from_a_left_one() {
    let steps = [graph_category(vec![
        event(SYNC_LEFT, &[[11, 18], [36, 43]]),
        event(SYNC_RIGHT, &[[43, 11], [18, 36]]),
    ])];
    let data = events_write::write(&steps, LOOP_OF_50).unwrap();
    assert!(data.ends_with(&bytes(&[24, 5, -11, 3, 0, 0, 0, 7, 25, 32, 50])));

    let stop = [graph_category(vec![
        event(SYNC_LEFT, &[[20, 45]]),
        event(SYNC_RIGHT, &[[2, 20]]),
    ])];
    let once = ClipLength {
        loops: false,
        ..LOOP_OF_50
    };
    let data = events_write::write(&stop, once).unwrap();
    assert!(data.ends_with(&bytes(&[24, 3, 0, 0, 0, 0, 2, 20, 45])));
}

/// Whether `stored` is `written`, but for the zeros that end either.
fn is_same_but_for_padding(stored: &[u8], written: &[u8]) -> bool {
    let length = |data: &[u8]| data.iter().rposition(|byte| *byte != 0).unwrap();
    stored[..=length(stored)] == written[..=length(written)]
}

fn contains(data: &[u8], part: &[u8]) -> bool {
    data.windows(part.len()).any(|window| window == part)
}

fn assert_rebuilt(layout: Option<&Layout>, parts: Parts, clip: &str) {
    let content = ClipContent::read(layout, parts).unwrap();
    let event_set = content.event_bytes().unwrap();
    if layout.is_some() {
        let body = tracks_write::headerless_body(&content.body, &content.parameters);
        assert!(is_same_but_for_padding(parts.body, &body), "{clip}: body");
        let points = content.point_tracks().as_ref().map(tracks_write::table);
        assert_eq!(parts.points, points.unwrap_or_default(), "{clip}: points");
        assert!(parts.events.starts_with(&event_set), "{clip}: events");
        return;
    }
    let values = content.shaders.iter().flat_map(|shader| &shader.values);
    for tracks in values.map(|value| &value.tracks).chain([&content.body]) {
        let table = tracks_write::table(tracks);
        assert!(contains(parts.body, &table), "{clip}: table");
    }
    let stored_events = Gani::read(parts.body).unwrap().events().unwrap_or_default();
    assert!(stored_events.starts_with(&event_set), "{clip}: events");
    let rewritten = Parts {
        body: &gani_write::write(&content).unwrap(),
        ..Parts::default()
    };
    assert_eq!(ClipContent::read(None, rewritten).unwrap(), content);
}

#[test]
#[ignore = "needs GANIVIEW_SAMPLES"]
fn retail_bodies_tables_and_event_sets_are_rebuilt_byte_for_byte() {
    let mut clip_count = 0;
    for path in files_with_extension(&sample("fox"), ANY_DEPTH, &["mtar"]) {
        let data = std::fs::read(&path).unwrap();
        let archive = Mtar::read(&data).unwrap();
        for (index, extents) in archive.extents().enumerate() {
            let parts = Parts {
                body: &data[extents.body],
                points: &data[extents.points.unwrap_or_default()],
                events: &data[extents.events.unwrap_or_default()],
            };
            let clip = format!("{} #{index}", path.display());
            assert_rebuilt(archive.layout.as_ref(), parts, &clip);
            clip_count += 1;
        }
    }
    assert!(clip_count > 650, "{clip_count} clips");
}

#[test]
#[ignore = "needs GANIVIEW_SAMPLES"]
fn a_retail_self_contained_clip_is_rebuilt_byte_for_byte() {
    for name in ["mtbs_door006_door002_ev", "bu_east_hw03_s_fre_rld"] {
        let data = std::fs::read(sample(&format!("fox/{name}.mtar"))).unwrap();
        let extents = Mtar::read(&data).unwrap().extents().next().unwrap();
        let parts = Parts {
            body: &data[extents.body],
            ..Parts::default()
        };
        let content = ClipContent::read(None, parts).unwrap();
        assert_eq!(gani_write::write(&content).unwrap(), parts.body, "{name}");
    }
}
