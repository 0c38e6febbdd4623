//! Adds clips to an unpacked folder, and keeps its manifest and its track layout true of them.

use std::collections::HashMap;
use std::path::PathBuf;

use super::files::{self, POINTS_EXTENSION};
use super::manifest::Manifest;
use super::original::OriginalClip;
use super::survey::{FoundClip, UnpackedPaths, bytes_or_empty};
use crate::export::destination::Destination;
use crate::export::outcome::Outcome;
use crate::formats::fox::clip_name;
use crate::formats::fox::hash::KeyScheme;
use crate::formats::fox::header::{self, ArchiveKind};
use crate::formats::fox::layout::Layout;
use crate::formats::fox::mtar::Header;
use crate::storage::atomic::FileSet;

const KEY_SCHEMES: [KeyScheme; 3] = [
    KeyScheme::PhantomPain,
    KeyScheme::GroundZeroes,
    KeyScheme::Pes,
];

/// An unpacked archive, new or not. Clips that it already holds stay in it.
pub struct UnpackedFolder {
    pub paths: UnpackedPaths,
    kind: ArchiveKind,
    manifest: Option<Manifest>,
    layout: Option<Layout>,
    /// Whether the layout differs from the `.trk` and `.chnk` on disk.
    has_new_layout: bool,
    old_clips: Vec<FoundClip>,
    /// The places of the clips that were there or were listed before, by key.
    old_places: HashMap<u64, String>,
    added_clips: Vec<ListedClip>,
    /// The header of the first archive that a clip came from, which a new manifest starts from.
    archive_header: Option<Header>,
}

/// What the manifest needs to know of a clip.
struct ListedClip {
    place: String,
    /// The counts that the clip needs in the header, unless they cannot be read.
    counts: Option<Header>,
}

impl UnpackedFolder {
    /// Reads what the folder holds. Fails if its manifest or its layout is damaged.
    pub fn open(paths: UnpackedPaths) -> Outcome<Self> {
        let manifest = Manifest::read(&paths.manifest)?;
        let old_clips = paths.clips();

        let mut kind = ArchiveKind::default();
        let mut places: Vec<String> = old_clips.iter().map(|clip| clip.place.clone()).collect();
        if let Some(manifest) = &manifest {
            kind = manifest.kind();
            places.extend(manifest.places());
        }
        if let Some(clip) = old_clips.first() {
            kind.learn_from(ArchiveKind::of_body(&bytes_or_empty(&clip.path)));
        }
        let layout = match kind.has_shared_layout {
            Some(false) => None,
            _ => paths.read_layout()?,
        };
        if layout.is_some() {
            kind.has_shared_layout = Some(true);
        }
        Ok(Self {
            paths,
            kind,
            manifest,
            layout,
            has_new_layout: false,
            old_clips,
            old_places: by_key(&places),
            added_clips: Vec::new(),
            archive_header: None,
        })
    }

    /// Where the clip with `key` lay before this export.
    pub fn old_place(&self, key: u64) -> Option<&str> {
        self.old_places.get(&key).map(String::as_str)
    }

    /// Writes `clip` at `place`, and returns the paths of its files. `finish` lists it.
    pub fn add(
        &mut self,
        clip: &OriginalClip,
        place: &str,
        destination: &Destination,
    ) -> Outcome<Vec<PathBuf>> {
        self.require_compatible(clip)?;
        let mut clip_files = FileSet::default();
        files::add_clip(&mut clip_files, clip, &self.paths.folder.join(place));
        let written = destination.write_all(&clip_files)?;

        self.kind.learn_from(clip.kind());
        if let Some(layout) = clip.stored.layout() {
            self.adopt_layout(layout);
        }
        if let Some(archive) = &clip.stored.table {
            self.archive_header
                .get_or_insert_with(|| archive.header.clone());
        }
        let mut counts = clip.header().ok();
        if let Some(counts) = &mut counts {
            counts.most_motion_points = counts.most_motion_points.max(clip.point_count());
        }
        self.added_clips.push(ListedClip {
            place: place.into(),
            counts,
        });
        Ok(written)
    }

    fn require_compatible(&self, clip: &OriginalClip) -> Outcome<()> {
        if !self.kind.agrees_with(clip.kind()) {
            let folder = self.paths.folder.display();
            let message = format!(
                "{folder} holds another kind of archive, or one of another game. \
                 Export to another folder"
            );
            return Err(message.into());
        }
        if let Some(own) = &self.layout
            && let Some(other) = clip.stored.layout()
            && !own.table.same_shape(&other.table)
        {
            return Err(self.paths.wrong_layout_message().into());
        }
        Ok(())
    }

    /// Takes `other` as the folder's layout, or else adds the motion points that only it knows.
    fn adopt_layout(&mut self, other: &Layout) {
        let Some(own) = &mut self.layout else {
            self.layout = Some(other.clone());
            self.has_new_layout = true;
            return;
        };
        let points_before = own.point_parents.len();
        own.adopt_points(&other.point_parents);
        if own.point_parents.len() > points_before {
            self.has_new_layout = true;
        }
    }

    /// Brings the layout and the manifest up to date, and returns the paths of those that changed.
    /// They only ever gain entries, so they are replaced without being asked for.
    pub fn finish(mut self) -> Outcome<Vec<PathBuf>> {
        if self.added_clips.is_empty() {
            return Ok(Vec::new());
        }
        let mut shared_files = FileSet::default();
        if let Some(layout) = &self.layout
            && self.has_new_layout
        {
            files::add_layout(&mut shared_files, layout, &self.paths.layout_stem());
        }
        if let Some(mut manifest) = self.manifest.take().or_else(|| self.new_manifest()) {
            for clip in &self.added_clips {
                list_clip(&mut manifest, clip);
            }
            if let Some(layout) = &self.layout {
                manifest.list_layout(layout, &self.paths.name);
            }
            shared_files.write(self.paths.manifest, manifest.to_bytes()?);
        }
        shared_files.skip_unchanged();
        shared_files.commit(true)?;
        Ok(shared_files.written_paths())
    }

    /// A manifest of the clips that were there before. There is none if every added clip is loose,
    /// because only an archive has the header to start from.
    fn new_manifest(&self) -> Option<Manifest> {
        let mut manifest = Manifest::new(self.archive_header.as_ref()?, &self.paths.name);
        for found in &self.old_clips {
            let body = bytes_or_empty(&found.path);
            let points = bytes_or_empty(&found.path.with_extension(POINTS_EXTENSION));
            let clip = ListedClip {
                place: found.place.clone(),
                counts: header::for_one_clip(self.layout.as_ref(), &body, &points).ok(),
            };
            list_clip(&mut manifest, &clip);
        }
        Some(manifest)
    }
}

/// Lists `clip`, and raises the manifest's counts as far as the clip needs.
fn list_clip(manifest: &mut Manifest, clip: &ListedClip) {
    manifest.list_clip(&clip.place);
    if let Some(needed) = &clip.counts {
        let mut counts = manifest.counts();
        header::raise_track_counts(&mut counts, needed);
        header::raise_point_count(&mut counts, needed.most_motion_points);
        manifest.set_counts(&counts);
    }
}

/// Each place under the key that each game would make of it. No two games share a key.
fn by_key(places: &[String]) -> HashMap<u64, String> {
    let mut places_by_key = HashMap::new();
    for place in places {
        for scheme in KEY_SCHEMES {
            if let Some(key) = clip_name::key(place, scheme) {
                places_by_key.insert(key, place.clone());
            }
        }
    }
    places_by_key
}
