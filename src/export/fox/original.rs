//! A Fox clip's original bytes, and what is known of where they came from.

use crate::catalog::ClipEntry;
use crate::export::outcome::Outcome;
use crate::families::fox::StoredClip;
use crate::formats::fox::hash::KeyScheme;
use crate::formats::fox::header::{self, ArchiveKind};
use crate::formats::fox::layout::Parts;
use crate::formats::fox::mtar::Header;
use crate::library::Library;

/// Whether the clip can be written as `.gani` or `.mtar`.
pub fn is_fox_clip(entry: &ClipEntry) -> bool {
    StoredClip::can_read(entry)
}

/// A clip that is copied as the game stores it.
pub struct OriginalClip<'a> {
    pub entry: &'a ClipEntry,
    pub stored: StoredClip,
}

impl<'a> OriginalClip<'a> {
    /// Reads a clip for which `is_fox_clip` holds.
    pub fn read(library: &Library, entry: &'a ClipEntry) -> Outcome<Self> {
        let stored = StoredClip::read(&library.context(), entry)?;
        Ok(Self { entry, stored })
    }

    pub fn byte_count(&self) -> usize {
        self.stored.body.len() + self.stored.points.len() + self.stored.events.len()
    }

    pub fn point_count(&self) -> u16 {
        header::point_count(self.stored.layout(), &self.stored.body, &self.stored.points)
    }

    /// The kind of archive that the clip belongs in.
    pub fn kind(&self) -> ArchiveKind {
        let mut kind = ArchiveKind::of_body(&self.stored.body);
        kind.has_shared_layout = Some(self.stored.layout().is_some());
        if let Some(archive) = &self.stored.table {
            kind.version = Some(archive.header.version);
        } else if let Some(key) = self.entry.key {
            kind.version = Some(header::version_of(KeyScheme::of(key)));
        }
        kind
    }

    /// The header of the clip's archive. For a loose clip, its counts and flags are worked out
    /// from the clip, and its version is 0.
    pub fn header(&self) -> Outcome<Header> {
        match &self.stored.table {
            Some(archive) => Ok(archive.header.clone()),
            None => {
                let Parts { body, points, .. } = self.stored.parts();
                Ok(header::for_one_clip(self.stored.layout(), body, points)?)
            }
        }
    }
}
