//! Lets the bytes of an edited archive stand in for its file, until they are saved or given up.

use std::sync::Arc;

use super::snapshot::Library;
use crate::cache::AnyCache;
use crate::catalog::{Archive, ArchiveId, ClipEntry, ClipId};
use crate::families::{self, IndexRequest, family};
use crate::problem::Problem;
use crate::storage::Bytes;

/// Only one file is indexed, so its family has little to share.
const CACHED_VALUES: usize = 4;

/// An archive as it would be if its file held other bytes. A clone is cheap.
#[derive(Debug, Clone)]
pub struct ArchiveOverlay {
    /// It has the original's id and place, and the clips that both hold have their ids and numbers.
    pub archive: Arc<Archive>,
    added_paths: Arc<[String]>,
}

impl ArchiveOverlay {
    /// Lists the clips in `bytes`, which can take some milliseconds. `added_paths` name the clips
    /// that `original` lacks.
    pub fn new(original: &Archive, bytes: Bytes, added_paths: &[String]) -> Result<Self, Problem> {
        let refusal = |cause: &str| Problem::error(&original.place, cause);
        let first = match original.clips.first() {
            Some(first) if !original.is_folder && original.lister.is_none() => first,
            _ => return Err(refusal("its clips are not in one file")),
        };
        let request = IndexRequest {
            source: &first.source.edited(bytes),
            format: first.format,
            rank: original.rank,
            named_paths: &[],
            names: &Default::default(),
            cache: &AnyCache::new(CACHED_VALUES),
        };
        let indexed = family(first.family()).index(&request);
        let indexed = indexed.map_err(|error| Problem::error(&original.place, error))?;
        match indexed.archive {
            Some(archive) if !archive.clips.is_empty() => Ok(Self {
                archive: Arc::new(archive.in_place_of(original)),
                added_paths: added_paths.into(),
            }),
            _ => Err(refusal("an archive must keep at least one clip")),
        }
    }
}

impl Library {
    /// Lists and plays `overlay` in place of its archive, if that is open.
    ///
    /// It stays when its file is opened again or changes: only the original is then brought up to
    /// date. It goes with [`Self::remove_overlay`], or when the archive is closed.
    pub fn show_overlay(&mut self, overlay: &ArchiveOverlay) {
        let catalog = self.catalog_mut();
        catalog.lay_over(overlay.archive.clone());
        if !overlay.added_paths.is_empty() {
            catalog.add_names(&families::names_of(&overlay.added_paths));
        }
    }

    /// Gives the archive its file's clips back. It is closed if its file no longer holds it.
    pub fn remove_overlay(&mut self, id: ArchiveId) {
        self.catalog_mut().remove_overlay(id);
    }

    /// Returns the archive as its file was last read, whether or not it has an overlay.
    pub fn original_archive(&self, id: ArchiveId) -> Option<&Arc<Archive>> {
        self.catalog().original_under(id).or(self.archive(id))
    }

    /// Returns the clip as its file was last read, even if an overlay has changed or removed it.
    pub fn original_entry(&self, id: ClipId) -> Option<&Arc<ClipEntry>> {
        self.original_archive(id.archive)?.clip(id)
    }

    pub fn has_overlay(&self, id: ArchiveId) -> bool {
        self.catalog().original_under(id).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::families::DEMO_ARCHIVE;
    use crate::fixtures::fox::fpk;
    use crate::fixtures::scenes::{human_model, skeleton_name};
    use crate::fixtures::{Scratch, open_sound};
    use crate::formats::fox::hash::KeyScheme;
    use crate::library::{Request, scan};
    use crate::progress::Progress;

    const ADDED: &str = "/Assets/tpp/motion/mine/hop";

    /// Lays the demo's bytes over the only archive, with its last clip under another path.
    fn rename_last_clip(library: &mut Library) -> ArchiveOverlay {
        let original = library.archives()[0].clone();
        let old_key = original.clips.last().unwrap().key.unwrap().to_le_bytes();
        let mut bytes = DEMO_ARCHIVE.to_vec();
        let at = bytes.windows(8).position(|each| each == old_key).unwrap();
        bytes[at..at + 8].copy_from_slice(&KeyScheme::PhantomPain.key(ADDED).to_le_bytes());
        let overlay = ArchiveOverlay::new(&original, bytes.into(), &[ADDED.into()]).unwrap();
        library.show_overlay(&overlay);
        overlay
    }

    fn last_name(library: &Library) -> String {
        library.name(library.clips().last().unwrap()).into()
    }

    #[test]
    fn an_overlay_keeps_the_ids_the_place_and_the_model() {
        let scratch = Scratch::new();
        let package = fpk(&[
            ("/Assets/tpp/a.mtar", DEMO_ARCHIVE),
            ("/Assets/tpp/body.fmdl", &human_model(1.0)),
        ]);
        let mut library = open_sound(&[scratch.write("a.fpk", package)]);
        let original = library.archives()[0].clone();
        let skeleton = skeleton_name(&library);
        let old_name = last_name(&library);
        rename_last_clip(&mut library);

        let edited = library.archive(original.id).unwrap();
        assert_eq!(edited.place, original.place);
        assert_eq!(edited.clips[0].id, original.clips[0].id);
        assert_eq!(edited.clips[0].number, original.clips[0].number);
        assert_ne!(edited.clips[0].version(), original.clips[0].version());
        assert_eq!(edited.clips[5].number, Some(6));
        let source = edited.source().unwrap();
        assert_eq!(source.game_file(), Some("/Assets/tpp/a.mtar"));
        assert_eq!(skeleton_name(&library), skeleton);
        assert_eq!(last_name(&library), "hop");

        library.remove_overlay(original.id);
        assert_eq!(last_name(&library), old_name);
    }

    #[test]
    fn an_overlay_outlasts_a_change_of_its_file() {
        let scratch = Scratch::new();
        let path = scratch.write("a.mtar", DEMO_ARCHIVE);
        let mut library = open_sound(std::slice::from_ref(&path));
        let id = rename_last_clip(&mut library).archive.id;

        scratch.write("a.mtar", b"no archive");
        let requests = [Request::named(path)];
        let progress = Progress::default();
        scan(&requests, &Default::default(), &progress, &mut |found| {
            library.add(found);
        });
        assert_eq!(last_name(&library), "hop");
        assert!(library.decode(library.clips().last().unwrap()).is_ok());

        library.remove_overlay(id);
        assert!(library.archives().is_empty());
    }
}
