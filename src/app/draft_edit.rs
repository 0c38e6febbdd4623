//! An edit to an archive as the user asks for it, and how it is made off the UI thread.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::preview::OpenSequence;
use crate::analysis::graph_hazards;
use crate::catalog::{ArchiveId, ClipEntry};
use crate::edit::{Change, ClipSource, Draft, Reshape};
use crate::formats::text::counted;
use crate::library::{ArchiveOverlay, Library, ResolvedClip};
use crate::problem::Problem;
use crate::progress::Progress;
use crate::scene::{Actor, CharacterMeshes};
use crate::sequence::SequenceMotion;

/// The extensions of the files that an animator's tools write.
pub const GLTF_EXTENSIONS: [&str; 2] = ["glb", "gltf"];
/// The extensions of the files that can be dropped on a clip to replace it.
pub const CLIP_FILE_EXTENSIONS: [&str; 3] = ["glb", "gltf", "gani"];

/// What is put into an archive.
#[derive(Debug, Clone)]
pub enum NewMotion {
    Clip(Arc<ClipEntry>),
    /// The clip in a file, which is read without being opened in the window.
    File(PathBuf),
    /// The open sequence, as it is when the edit is made.
    Sequence,
}

/// One step of editing an archive, which is undone as one.
#[derive(Debug, Clone)]
pub struct DraftEdit {
    pub archive: ArchiveId,
    pub kind: EditKind,
}

/// What an edit does. Clips are named by their keys.
#[derive(Debug, Clone)]
pub enum EditKind {
    Replace {
        key: u64,
        motion: NewMotion,
    },
    Add {
        game_path: String,
        motion: NewMotion,
    },
    Remove {
        keys: Vec<u64>,
    },
    Reshape {
        key: u64,
        reshape: Reshape,
    },
    Revert {
        key: u64,
    },
}

impl DraftEdit {
    /// Makes the edit that replaces `entry`, unless that has no key.
    pub fn replacing(entry: &ClipEntry, motion: NewMotion) -> Option<Self> {
        let key = entry.key?;
        Some(Self {
            archive: entry.id.archive,
            kind: EditKind::Replace { key, motion },
        })
    }
}

/// An archive after some edits, with all that the window needs to show it.
pub struct DraftVersion {
    pub draft: Draft,
    /// There is none while the draft has no changes.
    pub overlay: Option<ArchiveOverlay>,
    /// What clips were converted from, by the keys of those clips.
    pub sources: HashMap<u64, Actor>,
}

/// An edit that has been made.
pub struct MadeEdit {
    pub archive: ArchiveId,
    pub before: Arc<DraftVersion>,
    pub after: Arc<DraftVersion>,
    /// The key of the clip to show.
    pub key: u64,
    /// What was done, such as "replaced walk with run".
    pub description: String,
}

/// All that it takes to make an edit on another thread.
pub struct EditJob {
    pub library: Arc<Library>,
    pub edit: DraftEdit,
    /// The archive's present version, unless this is its first edit.
    pub version: Option<Arc<DraftVersion>>,
    pub sequence: Option<OpenSequence>,
}

/// The draft that an edit leads to.
struct Edited {
    draft: Draft,
    /// The keys of the clips that the edit was to.
    keys: Vec<u64>,
    /// What the clip was converted from, if it was.
    source: Option<Actor>,
}

/// A new motion, ready to be put in.
struct FoundMotion {
    source: ClipSource,
    /// It has the character that the motion plays on.
    clip: ResolvedClip,
}

impl Edited {
    fn new(draft: Draft, keys: Vec<u64>) -> Self {
        Self {
            draft,
            keys,
            source: None,
        }
    }
}

impl EditJob {
    pub fn run(&self, progress: &Progress) -> Result<MadeEdit, Problem> {
        let before = match &self.version {
            Some(version) => version.clone(),
            None => Arc::new(DraftVersion {
                draft: Draft::open(&self.library, self.edit.archive)?,
                overlay: None,
                sources: HashMap::new(),
            }),
        };
        let Edited {
            draft,
            keys,
            source,
        } = self.apply(&before.draft, progress)?;
        let key = keys.last().copied().unwrap_or_default();
        let mut sources = before.sources.clone();
        sources.retain(|key, _| !keys.contains(key));
        if let Some(source) = source {
            sources.insert(key, source);
        }
        let after = DraftVersion {
            overlay: overlay_of(&draft)?,
            draft,
            sources,
        };
        Ok(MadeEdit {
            archive: self.edit.archive,
            description: self.description(&after.draft, key),
            before,
            after: Arc::new(after),
            key,
        })
    }

    fn apply(&self, draft: &Draft, progress: &Progress) -> Result<Edited, Problem> {
        // A file's clip joins only this copy of the library.
        let mut library = Library::clone(&self.library);
        let mut source_clip = None;
        let change = match self.edit.kind.clone() {
            EditKind::Replace { key, motion } => {
                let found = self.find(&mut library, motion, &self.clip_name(key), progress)?;
                let source = found.source;
                source_clip = Some(found.clip);
                Change::Replace { key, source }
            }
            EditKind::Add { game_path, motion } => {
                let found = self.find(&mut library, motion, last_part(&game_path), progress)?;
                let source = found.source;
                source_clip = Some(found.clip);
                Change::Add { game_path, source }
            }
            EditKind::Reshape { key, reshape } => Change::Reshape { key, reshape },
            EditKind::Remove { keys } => {
                return Ok(Edited::new(draft.without(&library, &keys)?, keys));
            }
            EditKind::Revert { key } => return Ok(Edited::new(draft.revert(key)?, vec![key])),
        };
        let applied = draft.apply(&library, &change, progress)?;
        let mut edited = Edited::new(applied.draft, vec![applied.key]);
        if let (Some(motion), Some(clip)) = (applied.source, source_clip) {
            // A source whose meshes cannot be read is still shown, by its skeleton.
            let (meshes, _) = CharacterMeshes::load(&library, &clip);
            edited.source = Some(Actor::new(motion, Arc::new(meshes)));
        }
        Ok(edited)
    }

    /// Finds the motion for the clip that is called `clip_name`.
    fn find(
        &self,
        library: &mut Library,
        motion: NewMotion,
        clip_name: &str,
        progress: &Progress,
    ) -> Result<FoundMotion, Problem> {
        let entry = match motion {
            NewMotion::Clip(entry) => entry,
            NewMotion::File(path) => clip_in_file(library, &path, clip_name, progress)?,
            NewMotion::Sequence => return self.find_sequence(),
        };
        Ok(FoundMotion {
            clip: library.resolve(&entry)?,
            source: ClipSource::Clip(entry),
        })
    }

    fn find_sequence(&self) -> Result<FoundMotion, Problem> {
        let empty = || Problem::error("The sequence", "it plays no clip. Add some first");
        let sequence = self.sequence.clone().ok_or_else(empty)?;
        // The sequence's preview has already reported the problems with its clips.
        let motion = SequenceMotion::new(sequence.compiled, &self.library, &mut Vec::new());
        let motion = motion.ok_or_else(empty)?;
        Ok(FoundMotion {
            clip: motion.lead.clone(),
            source: ClipSource::Motion {
                name: sequence.name,
                motion: Arc::new(motion),
            },
        })
    }

    fn clip_name(&self, key: u64) -> String {
        name_of_key(&self.library, self.edit.archive, key)
    }

    /// Warns at once of a clip that a motion graph needs. Other hazards wait for the save.
    fn removal_description(&self, keys: &[u64], last_name: &str) -> String {
        let mut text = match keys.len() {
            1 => format!("removed {last_name}"),
            count => format!("removed {}", counted(count, "clip")),
        };
        let is_needed =
            |key: &u64| !graph_hazards(&self.library, Some(*key), None, None).is_empty();
        if keys.iter().any(is_needed) {
            text += ", which would break a motion graph";
        }
        text
    }

    fn description(&self, after: &Draft, key: u64) -> String {
        let name = self.clip_name(key);
        match &self.edit.kind {
            EditKind::Replace { .. } => {
                match after.report(key).and_then(|it| it.source_name.as_ref()) {
                    Some(source) => format!("replaced {name} with {source}"),
                    None => format!("replaced {name}"),
                }
            }
            EditKind::Add { game_path, .. } => {
                let archive = &after.original().name;
                format!("added {} to {archive}", last_part(game_path))
            }
            EditKind::Remove { keys } => self.removal_description(keys, &name),
            EditKind::Reshape { reshape, .. } => format!("reshaped {name}: {reshape}"),
            EditKind::Revert { .. } => format!("reverted {name}"),
        }
    }
}

/// Finds the clip that has `key` in an archive as it is shown.
pub fn entry_of_key(library: &Library, archive: ArchiveId, key: u64) -> Option<&Arc<ClipEntry>> {
    let mut clips = library.archive(archive)?.clips.iter();
    clips.find(|entry| entry.key == Some(key))
}

/// Names the clip that has `key` in an archive, or that had it before it was removed.
pub fn name_of_key(library: &Library, archive: ArchiveId, key: u64) -> String {
    let removed = || {
        let mut clips = library.original_archive(archive)?.clips.iter();
        clips.find(|entry| entry.key == Some(key))
    };
    match entry_of_key(library, archive, key).or_else(removed) {
        Some(entry) => library.name(entry).into(),
        None => format!("{key:016x}"),
    }
}

fn last_part(game_path: &str) -> &str {
    game_path.rsplit('/').next().unwrap_or(game_path)
}

fn overlay_of(draft: &Draft) -> Result<Option<ArchiveOverlay>, Problem> {
    if !draft.is_changed() {
        return Ok(None);
    }
    let added_paths: Vec<String> = draft.added_paths().map(String::from).collect();
    ArchiveOverlay::new(draft.original(), draft.bytes().clone(), &added_paths).map(Some)
}

/// Opens a file in `library`, and returns its only clip, or else the one called `clip_name`.
fn clip_in_file(
    library: &mut Library,
    path: &Path,
    clip_name: &str,
    progress: &Progress,
) -> Result<Arc<ClipEntry>, Problem> {
    let opened = library.open_path(path, &Default::default(), progress);
    let archives = opened.archives.iter();
    let clips: Vec<_> = archives.flat_map(|each| each.clips.clone()).collect();
    if let [only] = clips.as_slice() {
        return Ok(only.clone());
    }
    if let Some(namesake) = clips.iter().find(|entry| library.name(entry) == clip_name) {
        return Ok(namesake.clone());
    }
    if clips.is_empty() {
        let error = opened.problems.into_iter().find(|problem| problem.is_error);
        return Err(error.unwrap_or(Problem::error(path.display(), "it holds no animation")));
    }
    let message = format!(
        "it holds {} and none is called {clip_name}. Open it, and drag the one that you want",
        counted(clips.len(), "clip")
    );
    Err(Problem::error(path.display(), message))
}
