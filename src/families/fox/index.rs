//! Lists what each kind of Fox file holds.

use std::sync::Arc;

use super::names::StoredPath;
use super::stored_clip::{file_range, read_table};
use super::{assets, clip, graph, model, tags, textures, unpacked};
use crate::anim::Timing;
use crate::catalog::{Archive, Asset, BoneLayout, ClipEntry, Format, Names, Rank, Role};
use crate::families::indexing::{IndexRequest, Indexed};
use crate::formats::fox::gani::Gani;
use crate::formats::fox::mtar::Mtar;
use crate::formats::fox::{fpk, wesys};
use crate::formats::text::counted;
use crate::storage::{Member, Members, RangeReader, ReadError, Source};

pub fn index(request: &IndexRequest) -> Result<Indexed, ReadError> {
    let source = request.source;
    match request.format {
        tags::FPK => package(source, request.names),
        tags::WESYS => wrapper(source),
        tags::MTAR => Ok(archive(source, request.rank)?.into()),
        tags::GANI if !request.is_named() && !holds_skeletal_clip(source)? => {
            Ok(Indexed::default())
        }
        tags::GANI | tags::HEADERLESS_GANI => Ok(unpacked::loose_clip(request)?.into()),
        // A sidecar is read with the clip that it belongs to.
        tags::SIDECAR => Ok(Indexed::default()),
        format => Ok(asset(source, format, request.rank)?.into()),
    }
}

/// Lists the members of an `.fpk`.
pub fn package(source: &Arc<Source>, names: &Names) -> Result<Indexed, ReadError> {
    let reader = source.open()?;
    let table = reader.parse_start(|data| fpk::read_start(data, reader.length() as usize))?;
    let mut members = Members::new(source);
    for member in table {
        let extent = member.extent.clone();
        let path = StoredPath::of_member(member).resolved(names);
        match extent {
            Ok(extent) => members.add(Member::plain(path, file_range(&extent))),
            Err(error) => members.add_damaged(&path, error),
        }
    }
    Ok(Indexed {
        members: members.into_list(),
        ..Indexed::default()
    })
}

fn wrapper(source: &Arc<Source>) -> Result<Indexed, ReadError> {
    let length = source.open()?.parse_start(wesys::inflated_length)?;
    Ok(Indexed {
        members: vec![Ok(source.unwrapped(length as u64))],
        ..Indexed::default()
    })
}

fn archive(source: &Arc<Source>, rank: Rank) -> Result<Archive, ReadError> {
    let reader = source.open()?;
    let table = read_table(&reader)?;
    let mut entries = Vec::with_capacity(table.entries.len());
    for (row, extents) in table.entries.iter().zip(table.extents()) {
        let body = file_range(&extents.body);
        let timing = match reader.part(body.clone(), "clip") {
            Ok(body) => read_timing(&table, &body),
            Err(error) => Err(error.into()),
        };
        entries.push(ClipEntry {
            key: Some(row.entry.key),
            body,
            ..ClipEntry::new(source, tags::MTAR, timing)
        });
    }
    Ok(Archive::of_file(source, rank, entries))
}

fn read_timing(table: &Mtar, body: &RangeReader) -> Result<Timing, ReadError> {
    match &table.layout {
        Some(layout) => body.parse_start(|start| clip::peek_headerless(layout, start)),
        // The nodes of a self-contained clip can lie anywhere in it.
        None => Ok(clip::peek_gani(&body.read_all()?)?),
    }
}

/// Tells a clip from the camera and interface tracks that share its signature.
fn holds_skeletal_clip(source: &Source) -> Result<bool, ReadError> {
    match Gani::read(&source.read()?) {
        Ok(gani) => Ok(gani.has_body()),
        // Damage is reported only for a file that claims to be a clip.
        Err(_) => Ok(source.extension() == "gani"),
    }
}

/// Reads an asset once, so that damage shows on opening, and keeps only what tells what it suits.
fn asset(source: &Arc<Source>, format: Format, rank: Rank) -> Result<Asset, ReadError> {
    let describe = |role: Role, summary: &str| Asset::new(source, format, role, rank, summary);
    match format {
        tags::FRIG => {
            let chains = counted(assets::read_rig(source)?.units.len(), "chain");
            Ok(describe(Role::Rig, &format!("rig, {chains}")))
        }
        tags::FRDV => {
            assets::read_help_rules(source)?;
            Ok(describe(Role::Companion, "help bones"))
        }
        tags::MOG => Ok(describe(
            Role::Graph,
            &graph::summary(&graph::read(source)?),
        )),
        tags::FTEX => Ok(describe(Role::Companion, "texture")),
        tags::FTEXS => Ok(describe(Role::Companion, "texture stream")),
        tags::PFTXS => {
            let count = textures::count_packed_textures(source)?;
            Ok(describe(Role::Companion, &counted(count, "texture")))
        }
        tags::SKL => {
            assets::read_mesh_pose(source)?;
            Ok(describe(Role::Companion, "mesh pose"))
        }
        _ => {
            let skeleton = assets::read_skeleton(source, format)?;
            if format == tags::FMDL && model::is_pes_mesh(&skeleton) {
                let summary = "PES mesh";
                return Ok(Asset::new(
                    source,
                    tags::PES_MESH,
                    Role::Model,
                    rank,
                    summary,
                ));
            }
            let role = match format {
                tags::ASK => Role::Skeleton,
                _ => Role::Model,
            };
            Ok(describe(role, "").with_bones(Arc::new(BoneLayout::of(&skeleton))))
        }
    }
}
