//! `render --sheet`: a labelled still of every clip, in one picture.

use std::sync::Arc;

use super::arguments::Arguments;
use super::pictures::{scene_of, still};
use crate::analysis::search;
use crate::anim::Image;
use crate::catalog::ClipEntry;
use crate::cli::progress_bar::with_progress;
use crate::cli::session::{Failure, Session};
use crate::export::picture::Sheet;
use crate::library::{Library, ResolvedClip};
use crate::problem::Problem;
use crate::render::headless;
use crate::scene::{Actor, ActorLoader, AddedActors, CharacterMeshes, Lead, Scene};

const TILE_SIZE: [u32; 2] = [220, 240];
/// The tile of a clip that cannot be read.
const EMPTY_TILE: Image = Image {
    width: 0,
    height: 0,
    pixels: Vec::new(),
};

/// Makes a scene of one clip after another.
struct SceneLoader<'a> {
    arguments: &'a Arguments,
    added: AddedActors,
    library: &'a Library,
    /// The clip before, whose meshes the next one nearly always shares.
    previous: Option<(ResolvedClip, Arc<CharacterMeshes>)>,
    problems: Vec<Problem>,
}

pub fn draw(session: &mut Session, arguments: &Arguments) -> Result<Image, Failure> {
    let library = &session.library;
    let filter = arguments.filter.clone().unwrap_or_default();
    let entries = with_progress("Searching", |progress| search(library, &filter, progress));
    if entries.is_empty() {
        return Err("there is no clip to draw".into());
    }
    let size = arguments.size.unwrap_or(TILE_SIZE);
    let mut sheet = Sheet::new(entries.len(), size, &arguments.palette())?;
    let first_clip = library.clip(&entries[0]).unwrap_or_default();
    let mut loader = SceneLoader {
        arguments,
        added: arguments.actors.requests(session, &first_clip)?,
        library,
        previous: None,
        problems: Vec::new(),
    };
    with_progress("Drawing", |progress| {
        progress.start(entries.len());
        headless::with_renderer(|renderer| -> Result<(), Failure> {
            for (position, entry) in entries.iter().enumerate() {
                progress.advance();
                let tile = match loader.load(entry) {
                    Some(scene) => still(renderer, scene, arguments, size),
                    None => EMPTY_TILE,
                };
                let label = format!("{} {}", entry.index, library.name(entry));
                sheet.place(position, &tile, &label)?;
            }
            Ok(())
        })?
    })?;
    let mut problems = loader.problems;
    problems.dedup();
    session.problems.extend(problems);
    Ok(sheet.image)
}

impl SceneLoader<'_> {
    /// Returns `None` if the clip cannot be read.
    fn load(&mut self, entry: &Arc<ClipEntry>) -> Option<Scene> {
        let resolved = match self.library.resolve(entry) {
            Ok(resolved) => resolved,
            Err(problem) => {
                self.problems.push(problem);
                return None;
            }
        };
        for message in resolved.need.iter().chain(resolved.warnings()) {
            self.problems.push(Problem::warning(&entry.source, message));
        }
        let meshes = self.meshes_for(&resolved);
        let actor = Actor::new(resolved.bound.clone(), meshes.clone());
        let loader = ActorLoader {
            library: self.library,
            main: Lead {
                entry: Some(entry),
                resolved: &resolved,
            },
            wants_meshes: true,
        };
        let loaded = loader.load(&self.added);
        self.added = loaded.actors;
        self.problems.extend(loaded.failures);
        self.problems.extend(loaded.problems);
        self.previous = Some((resolved, meshes));
        Some(scene_of(actor, &self.added, self.arguments))
    }

    fn meshes_for(&mut self, resolved: &ResolvedClip) -> Arc<CharacterMeshes> {
        // Meshes that are of no more use are dropped here, before the next ones are loaded.
        if let Some((previous, meshes)) = self.previous.take()
            && previous.has_same_meshes(resolved)
        {
            return meshes;
        }
        let (meshes, problems) = CharacterMeshes::load(self.library, resolved);
        self.problems.extend(problems);
        Arc::new(meshes)
    }
}
