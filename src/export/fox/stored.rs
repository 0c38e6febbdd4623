//! A Fox clip's original bytes, and what is known of where they came from.

use super::header::{self, ArchiveKind};
use crate::export::outcome::Outcome;
use crate::formats::fox::hash::KeyScheme;
use crate::formats::fox::layout::Layout;
use crate::formats::fox::mtar::{Header, Mtar};
use crate::library::{ClipEntry, Location};

/// Whether the clip can be written as `.gani` or `.mtar`.
pub fn is_fox_clip(entry: &ClipEntry) -> bool {
    entry.is_fox()
}

/// A clip as the game stores it.
pub struct StoredClip<'a> {
    pub entry: &'a ClipEntry,
    pub body: Vec<u8>,
    /// The motion points of a headerless clip. A self-contained clip keeps them in its body.
    pub points: Vec<u8>,
    /// The events of a headerless clip. A self-contained clip keeps them in its body.
    pub events: Vec<u8>,
    /// The track layout that a headerless clip shares with the rest of its archive.
    pub layout: Option<&'a Layout>,
    /// The archive that holds the clip, unless it is a file of its own.
    pub archive: Option<&'a Mtar>,
}

impl<'a> StoredClip<'a> {
    /// Reads a clip for which `is_fox_clip` holds.
    pub fn read(entry: &'a ClipEntry) -> Outcome<Self> {
        let parts = entry.stored_parts()?;
        let [body, points, events] = parts.bytes();
        let archive = match &entry.location {
            Location::Packed { archive, .. } => Some(&**archive),
            _ => None,
        };
        Ok(Self {
            entry,
            body: body.into(),
            points: points.into(),
            events: events.into(),
            layout: entry.layout(),
            archive,
        })
    }

    pub fn byte_count(&self) -> usize {
        self.body.len() + self.points.len() + self.events.len()
    }

    pub fn point_count(&self) -> u16 {
        header::point_count(self.layout, &self.body, &self.points)
    }

    /// The kind of archive that the clip belongs in.
    pub fn kind(&self) -> ArchiveKind {
        let mut kind = ArchiveKind::of_body(&self.body);
        kind.has_shared_layout = Some(self.layout.is_some());
        if let Some(archive) = self.archive {
            kind.version = Some(archive.header.version);
        } else if let Some(key) = self.entry.key {
            kind.version = Some(header::version_of(KeyScheme::of(key)));
        }
        kind
    }

    /// The header of the clip's archive. For a loose clip, its counts and flags are worked out
    /// from the clip, and its version is 0.
    pub fn header(&self) -> Outcome<Header> {
        match self.archive {
            Some(archive) => Ok(archive.header.clone()),
            None => header::for_one_clip(self.layout, &self.body, &self.points),
        }
    }
}
