//! A Fox archive of the chosen clips, as they are stored. All the clips of one archive give back that archive.

use std::collections::{HashMap, HashSet};
use std::io::Write;

use super::Outcome;
use super::exporter::{Exporter, Item};
use crate::formats::fox::clip_name;
use crate::formats::fox::gani::Gani;
use crate::formats::fox::hash::KeyScheme;
use crate::formats::fox::layout::{Layout, SKELETON_NODE};
use crate::formats::fox::mtar::{
    GROUND_ZEROES_VERSION, HAS_SKELETON_LIST, Header, PHANTOM_PAIN_VERSION, TYPE_2,
};
use crate::formats::fox::mtar_write::{self, Frame, PackedClip};
use crate::formats::fox::tracks::TrackTable;
use crate::formats::limits;
use crate::library::{ArchiveId, ClipEntry, Location};

#[derive(Default)]
pub struct Packer {
    frame: Option<Frame>,
    layout: Option<Layout>,
    /// The number of each archive that clips came from. A loose clip takes a number too.
    archive_numbers: HashMap<ArchiveId, usize>,
    source_count: usize,
    /// The source of the first clip with each key.
    source_of_key: HashMap<u64, usize>,
    clips: Vec<ChosenClip>,
    byte_count: usize,
    /// The most motion points that any of the clips has.
    most_points: u16,
}

struct ChosenClip {
    /// Its position in the table that it came from.
    position: usize,
    packed: PackedClip<'static>,
}

impl Exporter for Packer {
    fn add(&mut self, item: &mut Item, _: &mut dyn Write) -> Outcome<()> {
        let entry = item.content.stored_clip(item.job.options)?;
        if !entry.is_fox() {
            return Err("only Fox Engine clips can go into a .mtar".into());
        }
        let stored = entry.stored_parts()?;
        let known_source = self.archive_numbers.get(&entry.id.archive).copied();
        let source = known_source.unwrap_or(self.source_count);
        let (packed, frame) = match &entry.location {
            Location::Packed { archive, .. } => {
                let data = entry.source.read()?;
                let packed = PackedClip::from_archive(archive, &data, entry.index, source)?;
                (packed.into_owned(), Frame::of(archive, &data)?)
            }
            _ => loose(entry, stored.bytes(), source)?,
        };
        if known_source.is_none() {
            self.require_compatible(entry, &frame)?;
        }
        if self
            .source_of_key
            .get(&packed.entry.key)
            .is_some_and(|other| *other != source)
        {
            return Err("a clip with the same key is already in the archive".into());
        }
        let size: usize = stored.bytes().iter().map(|part| part.len()).sum();
        self.byte_count = limits::FILE_BYTES.check(self.byte_count + size)?;

        if known_source.is_none() {
            if matches!(entry.location, Location::Packed { .. }) {
                self.archive_numbers.insert(entry.id.archive, source);
            }
            self.source_count += 1;
            self.merge(frame, entry.layout());
        }
        self.source_of_key.insert(packed.entry.key, source);
        self.most_points = self.most_points.max(point_count(entry, stored.bytes()));
        self.clips.push(ChosenClip {
            position: entry.index,
            packed,
        });
        Ok(())
    }

    fn finish(mut self: Box<Self>, file: &mut dyn Write) -> Outcome<()> {
        let mut frame = self.frame.ok_or("there is no clip to write")?;
        // The game sizes a buffer by this count. Some retail archives have 0 there although their clips have points.
        if frame.header.most_motion_points > 0 {
            frame.header.most_motion_points = frame.header.most_motion_points.max(self.most_points);
        }
        self.clips.sort_by_key(|clip| clip.position);
        let mut clips: Vec<PackedClip> = self.clips.into_iter().map(|clip| clip.packed).collect();
        let bytes = if self.source_count == 1 {
            mtar_write::write(&frame, &clips)?
        } else {
            // The game finds a clip by binary search, so it would only ever play one of two with the same key.
            let mut keys = HashSet::new();
            clips.retain(|clip| keys.insert(clip.entry.key));
            mtar_write::write_merged(&frame, clips)?
        };
        Ok(file.write_all(&bytes)?)
    }
}

/// How many motion points the clip has; 0 if they cannot be read.
fn point_count(entry: &ClipEntry, [body, points, _]: [&[u8]; 3]) -> u16 {
    let table = match entry.layout() {
        Some(_) => TrackTable::read(points, 0).ok(),
        None => Gani::read(body)
            .and_then(|gani| gani.points())
            .ok()
            .flatten(),
    };
    table.map_or(0, |table| table.units.len() as u16)
}

impl Packer {
    fn require_compatible(&self, entry: &ClipEntry, frame: &Frame) -> Outcome<()> {
        let Some(first) = &self.frame else {
            return Ok(());
        };
        let shares_layout = self.layout.as_ref().zip(entry.layout()).map_or(
            self.layout.is_none() && entry.layout().is_none(),
            |(a, b)| a.table.same_shape(&b.table),
        );
        if shares_layout && first.header.version == frame.header.version {
            Ok(())
        } else {
            Err("it has another track layout, or is from another game, than the first clip, so they cannot share an archive".into())
        }
    }

    fn merge(&mut self, frame: Frame, layout: Option<&Layout>) {
        let Some(Frame { mut header, .. }) = self.frame.take() else {
            (self.frame, self.layout) = (Some(frame), layout.cloned());
            return;
        };
        header.unit_count = header.unit_count.max(frame.header.unit_count);
        header.segment_count = header.segment_count.max(frame.header.segment_count);
        header.shader_node_count = header.shader_node_count.max(frame.header.shader_node_count);
        header.shader_unit_count = header.shader_unit_count.max(frame.header.shader_unit_count);
        header.most_motion_points = header
            .most_motion_points
            .max(frame.header.most_motion_points);
        self.layout
            .iter_mut()
            .zip(layout)
            .for_each(|(own, other)| own.adopt_points(other));
        self.frame = Some(Frame::new(
            header,
            self.layout
                .iter()
                .flat_map(Layout::node_bytes)
                .flatten()
                .collect(),
        ));
    }
}

/// Packs a clip that is a file of its own, and makes up the header of an archive for it.
fn loose(
    entry: &ClipEntry,
    parts: [&[u8]; 3],
    source: usize,
) -> Outcome<(PackedClip<'static>, Frame)> {
    let [body, ..] = parts;
    let gani = entry
        .layout()
        .is_none()
        .then(|| Gani::read(body))
        .transpose()?;
    let pes_key = gani
        .as_ref()
        .filter(|gani| gani.is_pes())
        .and_then(|_| clip_name::key(entry.source.stem(), KeyScheme::Pes));
    let key = entry.key.or(pes_key).ok_or(
        "its key is not known. Open it inside the folder that MtarTool made, or from its archive",
    )?;
    let (table, shader_tracks) = match (entry.layout(), &gani) {
        (Some(layout), _) => (layout.table.clone(), 0),
        (None, Some(gani)) => (gani.body()?, gani.shader_tracks().count()),
        (None, None) => return Err("it cannot be read".into()),
    };
    let flags = |layout: &Layout| {
        TYPE_2
            | if layout.nodes.iter().any(|node| node.0 == SKELETON_NODE) {
                HAS_SKELETON_LIST
            } else {
                0
            }
    };
    let header = Header {
        version: if KeyScheme::of(key) == KeyScheme::PhantomPain {
            PHANTOM_PAIN_VERSION
        } else {
            GROUND_ZEROES_VERSION
        },
        unit_count: table.units.len() as u16,
        segment_count: table.segments().count() as u16,
        shader_node_count: shader_tracks as u16,
        shader_unit_count: u16::from(shader_tracks > 0),
        most_motion_points: point_count(entry, parts),
        flags: entry.layout().map_or(0, flags),
        ..Header::default()
    };
    let frame = Frame::new(
        header,
        entry
            .layout()
            .into_iter()
            .flat_map(Layout::node_bytes)
            .flatten()
            .collect(),
    );
    Ok((
        PackedClip::from_parts(key, parts, entry.layout().is_some(), source)?,
        frame,
    ))
}
