//! From an entry to its stored bytes, and to a clip.

use std::error::Error;
use std::ops::Range;
use std::sync::Arc;

use super::cache::lock;
use super::source::Bytes;
use super::{ClipEntry, Library, Location, Source};
use crate::anim::Clip;
use crate::families::fox::clip::{self as fox_clip, Parts};
use crate::families::renderware::clip as renderware_clip;
use crate::formats::fox::layout::Layout;
use crate::formats::fox::mtar;
use crate::formats::renderware::animation::Animation;
use crate::problem::Problem;

/// A clip's original bytes: its body, motion points and events.
#[derive(Debug, Clone, Default)]
pub struct StoredParts([(Bytes, Range<usize>); 3]);

impl StoredParts {
    /// Parts that the clip lacks, or keeps inside its body, are empty.
    pub fn bytes(&self) -> [&[u8]; 3] {
        self.0
            .each_ref()
            .map(|(data, range)| data.get(range.clone()).unwrap_or_default())
    }
}

impl ClipEntry {
    /// What a headerless clip must be read with.
    pub fn layout(&self) -> Option<&Layout> {
        match &self.location {
            Location::Packed { archive, .. } => archive.layout.as_ref(),
            Location::Headerless { layout, .. } => Some(layout),
            _ => None,
        }
    }

    pub fn is_fox(&self) -> bool {
        !matches!(self.location, Location::RenderWare { .. } | Location::Ska)
    }

    /// Whether it moves textures, and no bones.
    pub fn is_uv(&self) -> bool {
        matches!(self.location, Location::RenderWare { is_uv: true, .. })
    }

    pub fn stored_parts(&self) -> Result<StoredParts, Box<dyn Error>> {
        self.timing.as_ref().map_err(String::as_str)?;
        let data = self.source.read()?;
        let whole = |data: Bytes| (data.clone(), 0..data.len());
        let part = |range: Option<&Range<usize>>, what: &'static str| {
            let range = range.cloned().unwrap_or_default();
            mtar::slice(&data, &range, what).map(|_| (data.clone(), range))
        };
        let file = |source: &Option<Arc<Source>>| {
            source
                .as_ref()
                .map(|source| source.read())
                .transpose()
                .map(|data| whole(data.unwrap_or_default()))
        };
        Ok(StoredParts(match &self.location {
            Location::Packed { extents, .. } => [
                part(Some(&extents.body), "clip")?,
                part(extents.points.as_ref(), "motion point table")?,
                part(extents.events.as_ref(), "event set")?,
            ],
            Location::Headerless { points, events, .. } => {
                [whole(data.clone()), file(points)?, file(events)?]
            }
            Location::RenderWare { body, .. } => {
                [part(Some(body), "animation")?, file(&None)?, file(&None)?]
            }
            Location::Gani | Location::Ska | Location::Nowhere => {
                [whole(data.clone()), file(&None)?, file(&None)?]
            }
        }))
    }
}

impl Library {
    /// For work that passes over each clip once, and so should not fill the cache.
    pub fn decode(&self, entry: &ClipEntry) -> Result<Clip, Problem> {
        let stored = entry
            .stored_parts()
            .map_err(|error| self.problem(entry, error))?;
        let [body, points, events] = stored.bytes();
        let decoded = match (&entry.location, entry.layout()) {
            (Location::RenderWare { .. }, _) => {
                Animation::read(body).map(|animation| renderware_clip::clip(&animation))
            }
            (Location::Ska, _) => {
                Animation::read_ska(body).map(|animation| renderware_clip::clip(&animation))
            }
            (_, Some(layout)) => fox_clip::from_headerless(
                layout,
                Parts {
                    body,
                    points,
                    events,
                },
                &self.names,
                self.position_scale,
            ),
            (_, None) => fox_clip::from_gani(body, &self.names, self.position_scale),
        };
        decoded.map_err(|error| self.problem(entry, error))
    }

    pub fn clip(&self, entry: &Arc<ClipEntry>) -> Result<Arc<Clip>, Problem> {
        if let Some(clip) = lock(&self.caches.clips).get(entry) {
            return Ok(clip);
        }
        let clip = Arc::new(self.decode(entry)?);
        lock(&self.caches.clips).put(entry, &clip);
        Ok(clip)
    }
}
