//! Each Fox reader on a few bytes: whole, cut short and damaged.

use std::fmt::Debug;

use glam::{Vec3, Vec4};

use super::fmdl::Fmdl;
use super::frdv::Driver;
use super::frig::{Fields, Frig, Joint, Mask};
use super::gani::Gani;
use super::hash::str_code32;
use super::layout::{
    BodySummary, LAYOUT_NODE, Layout, LayoutNode, POINT_PARENTS_NODE, Parts, PointParent,
};
use super::mtar::{Header, Mtar, TYPE_2};
use super::mtar_write::{self, ArchiveHead, ArchiveType, PackedClip};
use super::tracks::{SegmentKind, TrackTable};
use super::{ask, events, fpk, frdv, skl, wesys};
use crate::fixtures::bytes;
use crate::fixtures::fox::{self as build, ClipKind, UnitSpec};
use crate::formats::{Damage, FormatError, Result};

/// Finds how few bytes of `data` are enough for `read`. Each shorter start must fail as truncated,
/// and each longer one must give what the whole file gives.
fn bytes_needed<T: Debug + PartialEq>(data: &[u8], read: impl Fn(&[u8]) -> Result<T>) -> usize {
    let whole = read(data).unwrap();
    let mut needed = 0;
    while let Err(FormatError::Truncated { .. }) = read(&data[..needed]) {
        needed += 1;
    }
    for length in needed..data.len() {
        assert_eq!(read(&data[..length]).as_ref(), Ok(&whole), "{length} bytes");
    }
    needed
}

fn damage<T>(outcome: Result<T>) -> Damage {
    match outcome {
        Err(FormatError::Invalid { damage, .. }) => damage,
        other => panic!("expected damage, and got {:?}", other.err()),
    }
}

fn units() -> [UnitSpec; 1] {
    let slide = (SegmentKind::Position, Vec4::ZERO, Vec4::X);
    [UnitSpec::ramp("lid", 9, &[slide])]
}

/// A layout whose motion points all hang from bone 1.
fn layout(points: &[u32]) -> Layout {
    let table = build::track_table(&units(), 9, ClipKind::MgsvBones);
    let mut point_parents = Vec::new();
    let mut list = bytes(&[points.len() as u32]);
    for &point in points {
        point_parents.push(PointParent { point, parent: 1 });
        list.extend(bytes(&[point, 1]));
    }
    Layout {
        table: TrackTable::read(&table, 0).unwrap(),
        point_parents,
        nodes: vec![
            LayoutNode {
                name: LAYOUT_NODE,
                payload: table,
            },
            LayoutNode {
                name: POINT_PARENTS_NODE,
                payload: list,
            },
        ],
    }
}

fn model() -> Vec<u8> {
    build::fmdl(&[("hip".into(), -1, Vec3::Y), ("knee".into(), 0, Vec3::X)])
}

#[test]
fn a_type_1_table_is_written_as_it_is_read() {
    let header = [5, 1, 0, 0, 0, 0, 0, 0];
    let row = [0x11, 0x22, 48, 3];
    let body = [0x0009_0807, 0, 0, 0];
    let data = bytes::<u32>(&[&header[..], &row, &body].concat());

    let archive = Mtar::read(&data).unwrap();
    assert_eq!(archive.extents().next().unwrap().body, 48..51);
    let parts = Parts {
        body: &[7, 8, 9],
        ..Parts::default()
    };
    let clip = PackedClip::from_parts(0x22_0000_0011, parts, ArchiveType::Type1, 0).unwrap();
    let head = ArchiveHead::new(archive.header, Vec::new());
    assert_eq!(mtar_write::write(&head, &[clip]).unwrap(), data);
    assert_eq!(
        bytes_needed(&data, |start| Mtar::read_start(start, data.len())),
        48
    );
}

#[test]
fn a_type_2_archive_is_listed_without_its_clips() {
    let header = Header {
        flags: TYPE_2,
        ..Header::default()
    };
    let head = ArchiveHead::new(header, layout(&[7]).node_bytes().concat());
    let parts = Parts {
        body: &[1; 20],
        points: &[2; 5],
        events: &[3; 16],
    };
    let clip = PackedClip::from_parts(1, parts, ArchiveType::Type2, 0).unwrap();
    let data = mtar_write::write(&head, &[clip]).unwrap();

    let archive = Mtar::read(&data).unwrap();
    assert_eq!(archive.layout, Some(layout(&[7])));
    let extents = archive.extents().next().unwrap();
    let start = extents.body.start;
    assert_eq!(extents.body, start..start + 32);
    assert_eq!(extents.points, Some(start + 32..start + 48));
    assert_eq!(extents.events, Some(start + 48..data.len()));
    assert!(bytes_needed(&data, |head| Mtar::read_start(head, data.len())) <= start);
}

#[test]
fn common_info_is_written_as_it_is_read() {
    let mut merged = layout(&[7]);
    merged.adopt_points(&layout(&[8, 7]).point_parents);
    assert_eq!(merged, layout(&[7, 8]));

    let nodes = merged.node_bytes();
    assert_eq!(
        nodes[1],
        bytes(&[POINT_PARENTS_NODE, 20, 0, 0, 2, 7, 1, 8, 1, 0, 0, 0])
    );
    assert_eq!(Layout::read(&nodes.concat(), 0).unwrap(), merged);
    assert_eq!(Layout::read_unpacked(&nodes[0], &nodes[1]).unwrap(), merged);
}

#[test]
fn a_headerless_body_is_read_past_its_parameters() {
    let layout = layout(&[]);
    let one_parameter = 1 << 8;
    let looping = 1;
    let segment_word = 20 << 8 | 16;
    let body = bytes(&[9u32, one_parameter, 0xAAAA, 0xBBBB, looping, segment_word]);

    assert_eq!(
        layout.peek(&body).unwrap(),
        BodySummary {
            frames: 9,
            loops: true
        }
    );
    let segment = layout.table_of(&body).unwrap().units[0].segments[0];
    assert_eq!(segment.bits, 16);
    assert_eq!(segment.stream, Some(40));
    assert!(layout.fits(&body));
}

#[test]
fn a_package_is_listed_without_its_last_member() {
    let data = build::fpk(&[("/a.frig", b"12345")]);
    let members = fpk::read_start(&data, data.len()).unwrap();
    assert_eq!(members[0].path, "/a.frig");
    assert_eq!(&data[members[0].extent.clone().unwrap()], b"12345");
    assert_eq!(
        bytes_needed(&data, |start| fpk::read_start(start, data.len())),
        data.len() - 5
    );
}

#[test]
fn a_model_gives_its_bones_and_triangles() {
    let data = model();
    let bones = Fmdl::read(&data).unwrap().bones().unwrap();
    assert_eq!(bones[1].name.as_deref(), Some("knee"));
    assert_eq!(bones[1].parent, Some(0));
    assert_eq!(bones[1].position, [1.0, 1.0, 0.0]);
    bytes_needed(&data, |start| Fmdl::read(start)?.bones());

    let meshes = Fmdl::read(&data).unwrap().meshes().unwrap();
    assert_eq!(meshes[0].triangles, [[0, 1, 2]]);
    assert_eq!(meshes[0].vertices[0].bones[0], 1);
}

#[test]
fn bones_with_hashed_names_need_only_the_tables() {
    let mut data = model();
    // The ninth entry of the directory is the string table. This makes it the table of hashes.
    data[64 + 8 * 8] = 22;
    let blob_area = u32::from_le_bytes(data[0x30..0x34].try_into().unwrap());
    assert!(bytes_needed(&data, |start| Fmdl::read(start)?.bones()) <= blob_area as usize);
}

#[test]
fn a_rig_gives_its_units_joints_and_masks() {
    let unit = (5, 2, 1, bytes(&[0u16, 2, 3]));
    let mut data = build::frig(&[unit], &[(0, "hip")]);
    let masks_offset = data.len() as u32;
    data[0x1C..0x20].copy_from_slice(&masks_offset.to_le_bytes());
    data.extend(bytes(&[1u32, 1, 12, 0]));
    data.extend(b"Upper\0\xFE\xFE\xFE\xFE\xFE\xFE");
    data.extend(0.5f32.to_le_bytes());

    let rig = Frig::read(&data).unwrap();
    let expected = Fields::Bone {
        joint: 0,
        rotation: 2,
        position: 3,
    };
    assert_eq!(rig.units[0].fields, expected);
    assert_eq!(
        rig.joints,
        [Joint {
            unit: 0,
            bone_hash: str_code32("hip")
        }]
    );
    assert_eq!(
        rig.masks,
        [Mask {
            name: "Upper".into(),
            weights: vec![0.5]
        }]
    );
    for length in 0..data.len() {
        let cut = Frig::read(&data[..length]);
        assert!(matches!(cut, Err(FormatError::Truncated { .. })));
    }
}

#[test]
fn a_rig_unit_that_runs_off_the_end_is_truncated() {
    let mut data = build::frig(&[(1, 2, 0, Vec::new())], &[]);
    let leg_offset = data.len() as u32;
    data[0x20..0x24].copy_from_slice(&leg_offset.to_le_bytes());
    data.extend(bytes(&[3u32, 0, 0, 0, 0]));
    assert!(matches!(
        Frig::read(&data),
        Err(FormatError::Truncated { .. })
    ));
}

#[test]
fn help_bones_and_pes_skeletons_read_back() {
    let drivers = [Driver {
        operation: 7,
        weight: 0.5,
        across: [0.0, 0.0, 1.0],
        ..Driver::default()
    }];
    assert_eq!(frdv::read(&build::frdv(&drivers)).unwrap(), drivers);
    bytes_needed(&build::frdv(&drivers), frdv::read);

    let specs = [("hip".into(), -1, Vec3::Y), ("knee".into(), 0, Vec3::X)];
    let expected = Fmdl::read(&model()).unwrap().bones().unwrap();
    for version in [1, 2] {
        assert_eq!(ask::read(&build::ask(version, &specs)).unwrap(), expected);
    }
    assert_eq!(
        skl::read(&build::skl(&[("hip", Vec3::Y)])).unwrap(),
        [skl::RestBone {
            hash: str_code32("hip"),
            position: [0.0, 1.0, 0.0]
        }]
    );
}

#[test]
fn a_wrong_magic_is_reported_with_what_is_there() {
    let data = [0x11; 256];
    let expected = Damage::WrongMagic { found: 0x1111_1111 };
    assert_eq!(damage(Gani::read(&data)), expected);
    assert_eq!(damage(events::read(&data)), expected);
    assert_eq!(damage(Fmdl::read(&data)), expected);
    assert_eq!(damage(frdv::read(&data)), expected);
    assert_eq!(damage(fpk::read_start(&data, data.len())), expected);
    assert_eq!(damage(wesys::inflate(&data)), expected);
}

#[test]
fn a_bad_count_is_reported_with_its_offset() {
    let mut data = model();
    data[0x20] = 65;
    assert_eq!(
        Fmdl::read(&data).err().unwrap().to_string(),
        "the model header at offset 0x20 is damaged: it claims 65 tables, and can have 64 at most"
    );
}

#[test]
fn a_bad_value_is_reported_with_its_offset() {
    let mut table = build::track_table(&units(), 9, ClipKind::MgsvBones);
    table[0x36] = 0x89;
    assert_eq!(
        TrackTable::read(&table, 0).unwrap_err().to_string(),
        "the unit at offset 0x36 is damaged: its segment type is 9, not 0 to 6"
    );
}

#[test]
fn nodes_that_form_a_loop_are_refused() {
    let mut data = build::gani(&units(), 9, ClipKind::PesBones);
    assert_eq!(Gani::read(&data).unwrap().body().unwrap().frames, 9);
    // This makes the first node the next sibling of the second.
    data[0x70..0x74].copy_from_slice(&(-0x30i32).to_le_bytes());
    assert_eq!(
        damage(Gani::read(&data)),
        Damage::Other("the nodes form a loop".into())
    );
}
