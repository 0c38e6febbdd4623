//! What every format that fills one file has in common.

use std::io::Write;
use std::sync::{Arc, Mutex, PoisonError};

use super::{Options, Outcome, Subject};
use crate::anim::Mesh;
use crate::library::{Character, ClipEntry, Library, ResolvedClip};
use crate::problem::Problem;
use crate::progress::Progress;

/// Writes animations into one file of some format.
pub trait Exporter {
    /// Adds an animation. After an error the file is as it was, and others can still be added.
    fn add(&mut self, item: &mut Item, file: &mut dyn Write) -> Outcome<()>;

    /// Writes what had to wait for the last animation.
    fn finish(self: Box<Self>, _file: &mut dyn Write) -> Outcome<()> {
        Ok(())
    }
}

/// What the files of one export share.
pub struct Job<'a> {
    pub library: &'a Library,
    pub options: &'a Options,
    pub progress: &'a Progress,
    /// Neighbouring clips nearly always share their meshes.
    last_meshes: Mutex<Option<LoadedMeshes>>,
}

struct LoadedMeshes {
    character: Arc<Character>,
    meshes: Arc<[Mesh]>,
}

/// One clip, or one ready-made motion.
#[derive(Clone, Copy)]
pub enum Content<'a> {
    Clip(&'a ClipEntry),
    Motion(&'a Subject),
}

/// One animation on its way into a file.
pub struct Item<'a> {
    pub job: &'a Job<'a>,
    /// No other animation in the file has this name.
    pub name: &'a str,
    pub content: Content<'a>,
    pub warnings: &'a mut Vec<Problem>,
}

impl<'a> Job<'a> {
    pub fn new(library: &'a Library, options: &'a Options, progress: &'a Progress) -> Self {
        Self {
            library,
            options,
            progress,
            last_meshes: Mutex::default(),
        }
    }
}

impl<'a> Content<'a> {
    /// The clip, for a format that needs its stored keys.
    pub fn stored_clip(self, options: &Options) -> Outcome<&'a ClipEntry> {
        match self {
            Self::Clip(entry) => Ok(entry),
            Self::Motion(_) => Err(format!(
                "it has no stored keys for a .{} file. Use glb, bvh or smd",
                options.format.extension()
            )
            .into()),
        }
    }
}

impl Item<'_> {
    /// Decodes and binds it, whether or not there is a skeleton to play on.
    pub fn subject(&mut self) -> Outcome<Subject> {
        let entry = match self.content {
            Content::Clip(entry) => entry,
            Content::Motion(subject) => return Ok(subject.clone()),
        };
        let library = self.job.library;
        let clip = library
            .decode(entry)
            .map_err(|problem| format!("{}: {}", problem.source, problem.message))?;
        if let Some(damage) = clip.damage.first() {
            return Err(format!("{}: it is damaged: {damage}", entry.source).into());
        }
        let resolved = library.bind(entry, Arc::new(clip));
        self.warnings.extend(
            resolved
                .warnings()
                .map(|warning| Problem::warning(&entry.source, warning)),
        );
        Ok(Subject {
            name: self.name.into(),
            motion: resolved.bound.clone(),
            resolved,
        })
    }

    /// Like `subject`, but it must have the skeleton that it needs.
    pub fn posable(&mut self) -> Outcome<Subject> {
        let subject = self.subject()?;
        match (&subject.resolved.need, self.content) {
            (Some(need), Content::Clip(entry)) => {
                Err(format!("{}: {need}", entry.source.file_name()).into())
            }
            (Some(need), Content::Motion(_)) => Err(need.as_str().into()),
            (None, _) => Ok(subject),
        }
    }

    /// Like `posable`, for a format that holds nothing but bones.
    pub fn skeletal(&mut self) -> Outcome<Subject> {
        let subject = self.posable()?;
        if subject.resolved.bound.clip.uv.is_some() {
            let extension = self.job.options.format.extension();
            return Err(
                format!("a .{extension} file cannot hold a UV animation. Use glb or csv").into(),
            );
        }
        Ok(subject)
    }

    /// The meshes to export `resolved` with.
    pub fn meshes(&mut self, resolved: &ResolvedClip) -> Arc<[Mesh]> {
        // A UV animation is nothing without its mesh, and marks the materials that it moves.
        if resolved.bound.clip.uv.is_some() {
            return self.load_meshes(resolved);
        }
        if !self.job.options.mesh {
            return Arc::default();
        }
        let mut last = self
            .job
            .last_meshes
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if let Some(loaded) = &*last
            && Arc::ptr_eq(&loaded.character, &resolved.character)
        {
            return loaded.meshes.clone();
        }
        let meshes = self.load_meshes(resolved);
        *last = Some(LoadedMeshes {
            character: resolved.character.clone(),
            meshes: meshes.clone(),
        });
        meshes
    }

    fn load_meshes(&mut self, resolved: &ResolvedClip) -> Arc<[Mesh]> {
        let (meshes, problems) = self.job.library.load_meshes(resolved);
        self.warnings.extend(problems);
        meshes.into()
    }
}
