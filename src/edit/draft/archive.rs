//! The bytes of an archive, and the same archive with clips put in or taken out.

use crate::anim::Clip;
use crate::catalog::Names;
use crate::families::PositionScale;
use crate::families::fox::clip;
use crate::formats::fox::clip_content::ClipContent;
use crate::formats::fox::gani::Gani;
use crate::formats::fox::header;
use crate::formats::fox::layout::{Layout, Parts};
use crate::formats::fox::mtar::{Extents, Header, Mtar, Row, slice};
use crate::formats::fox::mtar_write::{self, ArchiveHead, ArchiveType, PackedClip};
use crate::formats::fox::tracks::TrackTable;
use crate::formats::{Result, limits};
use crate::storage::Bytes;

/// The number that all the clips have as their source, so that they keep their order in the file.
const OWN_SOURCE: usize = 0;

/// A `.mtar` in memory.
#[derive(Debug)]
pub struct ArchiveBytes {
    pub bytes: Bytes,
    table: Mtar,
}

impl ArchiveBytes {
    pub fn read(bytes: Bytes) -> Result<Self> {
        let table = Mtar::read_start(&bytes, bytes.len())?;
        Ok(Self { bytes, table })
    }

    pub fn rows(&self) -> &[Row] {
        &self.table.entries
    }

    /// Finds the first row with `key`.
    pub fn row(&self, key: u64) -> Option<&Row> {
        self.rows().iter().find(|row| row.entry.key == key)
    }

    pub fn layout(&self) -> Option<&Layout> {
        self.table.layout.as_ref()
    }

    fn parts(&self, row: &Row) -> Result<Parts<'_>> {
        let extents = self.table.extents_of(row);
        let points = extents.points.unwrap_or_default();
        let events = extents.events.unwrap_or_default();
        Ok(Parts {
            body: slice(&self.bytes, &extents.body, "clip")?,
            points: slice(&self.bytes, &points, "motion point table")?,
            events: slice(&self.bytes, &events, "event set")?,
        })
    }

    pub fn content(&self, row: &Row) -> Result<ClipContent> {
        ClipContent::read(self.layout(), self.parts(row)?)
    }

    /// Reads the units and segments of a clip's body, and none of its keys.
    pub fn track_table(&self, row: &Row) -> Result<TrackTable> {
        let body = self.parts(row)?.body;
        match self.layout() {
            Some(layout) => layout.table_of(body),
            None => Gani::read(body)?.body(),
        }
    }

    pub fn decode(&self, row: &Row, names: &Names) -> Result<Clip> {
        let parts = self.parts(row)?;
        match self.layout() {
            Some(layout) => clip::from_headerless(layout, parts, names, PositionScale::Mgsv),
            None => clip::from_gani(parts.body, names, PositionScale::Mgsv),
        }
    }

    /// Makes the archive without the clips that have `keys`.
    pub fn without(&self, keys: &[u64]) -> Result<Self> {
        let head = ArchiveHead::of(&self.table, &self.bytes)?;
        write(&head, self.clips_other_than(keys)?)
    }

    /// Writes `content` for this type of archive. In type 2, its units must be the layout's.
    pub fn pack(&self, key: u64, content: &ClipContent) -> Result<PackedClip<'static>> {
        let archive_type = match self.layout() {
            Some(_) => ArchiveType::Type2,
            None => ArchiveType::Type1,
        };
        PackedClip::from_content(key, content, archive_type, OWN_SOURCE)
    }

    /// Makes the archive with `clip`, which was packed from `content`, as its one clip of that key.
    ///
    /// Modders number clips by where they lie, so it takes the place of the clip that it replaces,
    /// or else comes last.
    pub fn with(&self, mut clip: PackedClip<'static>, content: &ClipContent) -> Result<Self> {
        let key = clip.entry.key;
        let mut body_offset = self.last_body_offset();
        let mut events_offset = self.bytes.len();
        if let Some(row) = self.row(key) {
            let Extents { body, events, .. } = self.table.extents_of(row);
            body_offset = body.start;
            if let Some(events) = events {
                events_offset = events.start;
            }
        }
        clip.place_at(OWN_SOURCE, body_offset, events_offset);

        let head = self.head_for(content, &clip)?;
        let mut clips = self.clips_other_than(&[key])?;
        clips.push(clip);
        write(&head, clips)
    }

    /// Makes the archive with the clip that `other` has at `row`.
    pub fn with_clip_of(&self, other: &Self, row: &Row) -> Result<Self> {
        let content = other.content(row)?;
        self.with(self.pack(row.entry.key, &content)?, &content)
    }

    fn last_body_offset(&self) -> usize {
        let offsets = self.rows().iter().map(|row| row.entry.offset as usize);
        offsets.max().unwrap_or(0)
    }

    fn clips_other_than(&self, keys: &[u64]) -> Result<Vec<PackedClip<'_>>> {
        let mut clips = Vec::with_capacity(self.rows().len() + 1);
        for (index, row) in self.rows().iter().enumerate() {
            if !keys.contains(&row.entry.key) {
                let clip = PackedClip::from_archive(&self.table, &self.bytes, index, OWN_SOURCE)?;
                clips.push(clip);
            }
        }
        Ok(clips)
    }

    /// Makes a head whose counts, and whose list of motion points, cover one more clip.
    fn head_for(&self, content: &ClipContent, clip: &PackedClip) -> Result<ArchiveHead> {
        let mut head = ArchiveHead::of(&self.table, &self.bytes)?;
        self.raise_point_count(&mut head.header, content.points.len() as u16);
        let Some(layout) = self.layout() else {
            let needed = header::for_one_clip(None, &clip.body.bytes, &[])?;
            header::raise_track_counts(&mut head.header, &needed);
            return Ok(head);
        };
        let mut new_layout = layout.clone();
        new_layout.adopt_points(&content.point_parents());
        if new_layout == *layout {
            return Ok(head);
        }
        let common_info = new_layout.node_bytes().concat();
        Ok(ArchiveHead::new(head.header, common_info))
    }

    fn raise_point_count(&self, header: &mut Header, count: u16) {
        if header.most_motion_points == 0 && count > 0 && !self.has_points() {
            header.most_motion_points = count;
        }
        header::raise_point_count(header, count);
    }

    fn has_points(&self) -> bool {
        let mut all_parts = self.rows().iter().flat_map(|row| self.parts(row));
        all_parts.any(|parts| header::point_count(self.layout(), parts.body, parts.points) > 0)
    }
}

/// The game finds a clip by binary search, so the table is sorted by key.
fn write(head: &ArchiveHead, mut clips: Vec<PackedClip>) -> Result<ArchiveBytes> {
    clips.sort_by_key(|clip| clip.entry.key);
    let bytes = mtar_write::write(head, &clips)?;
    limits::FILE_BYTES.check(bytes.len())?;
    ArchiveBytes::read(bytes.into())
}
