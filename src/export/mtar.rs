//! A Fox archive of the chosen clips, as they are stored. All the clips of one archive give back that archive.

use std::collections::HashSet;

use super::Outcome;
use crate::formats::fox::gani::Gani;
use crate::formats::fox::hash::KeyScheme;
use crate::formats::fox::layout::{Layout, SKELETON_NODE};
use crate::formats::fox::mtar::{GROUND_ZEROES_VERSION, HAS_SKELETON_LIST, Header, PHANTOM_PAIN_VERSION, TYPE_2};
use crate::formats::fox::mtar_write::{self, Frame, PackedClip};
use crate::formats::fox::tracks::TrackTable;
use crate::library::{ArchiveId, ClipEntry, Location};

#[derive(Default)]
pub struct Packer {
    frame: Option<Frame>,
    layout: Option<Layout>,
    /// The archives that clips came from; a loose clip counts as one.
    sources: Vec<Option<ArchiveId>>,
    keys: HashSet<u64>,
    /// With their source and their position in it.
    clips: Vec<((usize, usize), PackedClip<'static>)>,
}

impl Packer {
    pub fn add(&mut self, entry: &ClipEntry) -> Outcome<()> {
        if !entry.is_fox() {
            return Err("only Fox Engine clips can go into a .mtar".into());
        }
        let stored = entry.stored_parts()?;
        let id = matches!(entry.location, Location::Packed { .. }).then_some(entry.id.archive);
        let known = self.sources.iter().position(|source| id.is_some() && *source == id);
        let source = known.unwrap_or(self.sources.len());
        let (clip, frame) = match &entry.location {
            Location::Packed { archive, .. } => {
                let data = entry.source.read()?;
                (
                    PackedClip::from_archive(archive, &data, entry.index, source)?.into_owned(),
                    Frame::of(archive, &data)?,
                )
            }
            _ => loose(entry, stored.bytes(), source)?,
        };
        if known.is_none() {
            self.require_compatible(entry, &frame)?;
        }
        if !self.keys.insert(clip.entry.key)
            && self.clips.iter().any(|((other, _), kept)| *other != source && kept.entry.key == clip.entry.key)
        {
            return Err("a clip with the same key is already in the archive".into());
        }
        if known.is_none() {
            self.sources.push(id);
            self.merge(frame, entry.layout());
        }
        self.clips.push(((source, entry.index), clip));
        Ok(())
    }

    fn require_compatible(&self, entry: &ClipEntry, frame: &Frame) -> Outcome<()> {
        let Some(first) = &self.frame else { return Ok(()) };
        let shares_layout = self
            .layout
            .as_ref()
            .zip(entry.layout())
            .map_or(self.layout.is_none() && entry.layout().is_none(), |(a, b)| a.table.same_shape(&b.table));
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
        header.most_motion_points = header.most_motion_points.max(frame.header.most_motion_points);
        self.layout.iter_mut().zip(layout).for_each(|(own, other)| own.adopt_points(other));
        self.frame = Some(Frame::new(header, self.layout.iter().flat_map(Layout::node_bytes).flatten().collect()));
    }

    pub fn finish(mut self) -> Outcome<Vec<u8>> {
        // One source keeps the order of its own table; the game needs a mixture sorted by key.
        let is_mixture = self.sources.len() > 1;
        self.clips.sort_by_key(|(place, clip)| (is_mixture.then_some(clip.entry.key), *place));
        let clips: Vec<PackedClip> = self.clips.into_iter().map(|(_, clip)| clip).collect();
        Ok(mtar_write::write(&self.frame.ok_or("there is no clip to write")?, &clips)?)
    }
}

/// Packs a clip that is a file of its own, and makes up the header of an archive for it.
fn loose(entry: &ClipEntry, parts: [&[u8]; 3], source: usize) -> Outcome<(PackedClip<'static>, Frame)> {
    let [body, points, _] = parts;
    let gani = entry.layout().is_none().then(|| Gani::read(body)).transpose()?;
    let pes_key = gani.as_ref().filter(|gani| gani.is_pes()).map(|_| KeyScheme::Pes.key(entry.source.stem()));
    let key = pes_key
        .or(entry.key)
        .ok_or("its key is not known. Open it inside the folder that MtarTool made, or from its archive")?;
    let (table, points, shader_tracks) = match (entry.layout(), &gani) {
        (Some(layout), _) => {
            (layout.table.clone(), (!points.is_empty()).then(|| TrackTable::read(points, 0)).transpose()?, 0)
        }
        (None, Some(gani)) => (gani.body()?, gani.points()?, gani.shader_tracks().count()),
        (None, None) => return Err("it cannot be read".into()),
    };
    let flags = |layout: &Layout| {
        TYPE_2 | if layout.nodes.iter().any(|node| node.0 == SKELETON_NODE) { HAS_SKELETON_LIST } else { 0 }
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
        most_motion_points: points.map_or(0, |points| points.units.len() as u16),
        flags: entry.layout().map_or(0, flags),
        ..Header::default()
    };
    let frame = Frame::new(header, entry.layout().into_iter().flat_map(Layout::node_bytes).flatten().collect());
    Ok((PackedClip::from_parts(key, parts, entry.layout().is_some(), source)?, frame))
}
