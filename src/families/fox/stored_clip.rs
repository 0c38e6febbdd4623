//! Reads a Fox clip's bytes as they are stored, for decoding and for the exporters that copy them.

use std::ops::Range;
use std::sync::Arc;

use super::clip;
use super::{tags, unpacked};
use crate::anim::Clip;
use crate::catalog::ClipEntry;
use crate::families::context::Context;
use crate::formats::fox::gani::Gani;
use crate::formats::fox::layout::{Layout, Parts};
use crate::formats::fox::mtar::Mtar;
use crate::storage::{Bytes, RangeReader, ReadError};

/// A clip's original bytes, and the tables that they must be read with.
#[derive(Debug, Clone, Default)]
pub struct StoredClip {
    pub body: Bytes,
    /// The motion points. They are empty if the clip has none, or keeps them in its body.
    pub points: Bytes,
    /// The events, likewise.
    pub events: Bytes,
    /// The table of the `.mtar` that holds the clip, if one does.
    pub table: Option<Arc<Mtar>>,
    /// The layout from the `.trk` of a clip that MtarTool unpacked.
    unpacked_layout: Option<Arc<Layout>>,
}

impl StoredClip {
    /// Tells whether `entry` is a Fox clip, and so can be read.
    pub fn can_read(entry: &ClipEntry) -> bool {
        entry.family() == tags::FOX
    }

    pub fn read(context: &Context, entry: &ClipEntry) -> Result<Self, ReadError> {
        if let Err(cause) = &entry.timing {
            return Err(ReadError::explained(cause));
        }
        let reader = entry.source.open()?;
        let mut stored = Self {
            body: reader.read_range(entry.body.clone(), "clip")?,
            ..Self::default()
        };
        match entry.format {
            tags::MTAR => stored.add_parts_in_archive(context, entry, &reader)?,
            tags::HEADERLESS_GANI => stored.add_sidecars(context, entry)?,
            _ => {}
        }
        Ok(stored)
    }

    fn add_parts_in_archive(
        &mut self,
        context: &Context,
        entry: &ClipEntry,
        archive: &RangeReader,
    ) -> Result<(), ReadError> {
        let version = entry.source.version();
        let table = context
            .parsed
            .get_or_read(version, || read_table(archive))?;
        let Some(row) = table.entries.get(entry.index) else {
            return Err(ReadError::explained("it is no longer in its archive"));
        };
        let extents = table.extents_of(row);
        if let Some(points) = &extents.points {
            self.points = archive.read_range(file_range(points), "motion point table")?;
        }
        if let Some(events) = &extents.events {
            self.events = archive.read_range(file_range(events), "event set")?;
        }
        self.table = Some(table);
        Ok(())
    }

    fn add_sidecars(&mut self, context: &Context, entry: &ClipEntry) -> Result<(), ReadError> {
        if let Some(points) = unpacked::sidecar(entry, &unpacked::POINT_EXTENSIONS) {
            self.points = points.read()?;
        }
        if let Some(events) = unpacked::sidecar(entry, &unpacked::EVENT_EXTENSIONS) {
            self.events = events.read()?;
        }
        self.unpacked_layout = Some(unpacked::layout_of(context.parsed, entry)?);
        Ok(())
    }

    /// Returns the track layout that the clip shares with its archive, if it has none of its own.
    pub fn layout(&self) -> Option<&Layout> {
        match &self.table {
            Some(table) => table.layout.as_ref(),
            None => self.unpacked_layout.as_deref(),
        }
    }

    pub fn parts(&self) -> Parts<'_> {
        Parts {
            body: &self.body,
            points: &self.points,
            events: &self.events,
        }
    }

    pub fn is_pes(&self) -> bool {
        self.layout().is_none() && Gani::read(&self.body).is_ok_and(|gani| gani.is_pes())
    }

    pub fn decode(&self, context: &Context) -> Result<Clip, ReadError> {
        let names = context.names();
        let scale = context.position_scale;
        Ok(match self.layout() {
            Some(layout) => clip::from_headerless(layout, self.parts(), names, scale)?,
            None => clip::from_gani(&self.body, names, scale)?,
        })
    }
}

/// Reads the table at the start of a `.mtar`.
pub fn read_table(archive: &RangeReader) -> Result<Mtar, ReadError> {
    archive.parse_start(|data| Mtar::read_start(data, archive.length() as usize))
}

/// Widens a range from a format's table to the offsets that storage uses.
pub fn file_range(range: &Range<usize>) -> Range<u64> {
    range.start as u64..range.end as u64
}
