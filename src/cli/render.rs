//! `render`: a picture of a clip, a sequence or a model, drawn with no window.

mod arguments;
mod pictures;
mod sheet;

use std::io::Write;
use std::sync::Arc;

pub use arguments::Arguments;
use clap::error::ErrorKind;

use super::session::{Failure, Session};
use crate::catalog::ClipEntry;
use crate::export::{Subject, picture};
use crate::problem::Problem;
use crate::render::headless;
use crate::scene::{Actor, CharacterMeshes, Lead, Scene, SequenceActors};
use crate::storage::atomic::{PendingFile, WriteError};

const STILL_SIZE: [u32; 2] = [800, 600];
const GIF_SIZE: [u32; 2] = [480, 480];

pub fn run(session: &mut Session, arguments: &Arguments) -> Result<(), Failure> {
    if arguments.sheet && arguments.wants_gif() {
        clap::Error::raw(ErrorKind::ArgumentConflict, "a sheet is a .png\n").exit();
    }
    let mut file =
        PendingFile::new(&arguments.out, arguments.force).map_err(|error| match error {
            WriteError::Exists(_) => format!("{error}. Use --force to replace it"),
            WriteError::Failed { .. } => error.to_string(),
        })?;
    let model = session.open_to_play(&arguments.inputs.paths, &arguments.model)?;
    if arguments.sheet {
        let image = sheet::draw(session, arguments)?;
        file.write_all(&picture::png(&image)?)?;
    } else {
        let wanted = arguments.clip.as_deref();
        let entry = wanted.map(|name| session.find_clip(name)).transpose()?;
        let mut characters = SequenceActors::default();
        let subject = match (&entry, &model) {
            (Some(entry), _) => clip_subject(session, entry)?,
            (None, Some(model)) if !arguments.sequence => Subject::at_rest(&session.library, model),
            (None, _) => {
                let replayed = super::sequence::replay(session)?;
                characters = replayed.characters;
                replayed.subject
            }
        };
        characters.load_meshes(
            &session.library,
            &SequenceActors::default(),
            &mut session.problems,
        );
        let actor = load_actor(session, &subject, &characters)?;
        let lead = Lead {
            entry: entry.as_deref(),
            resolved: &subject.resolved,
        };
        let mut added = arguments.actors.load(session, lead, true)?;
        added.characters = characters;
        write_picture(
            pictures::scene_of(actor, &added, arguments),
            arguments,
            &mut file,
        )?;
    }
    file.commit()?;

    let path = arguments.out.display().to_string();
    let output = serde_json::json!({ "written": [&path] });
    session.print(&output, || format!("wrote {path}\n"))
}

/// Gives `subject` its meshes, which `characters` have if it is a sequence. It is an error if it
/// has nothing to play on.
fn load_actor(
    session: &mut Session,
    subject: &Subject,
    characters: &SequenceActors,
) -> Result<Actor, Failure> {
    if let Some(need) = &subject.resolved.need {
        return Err(Problem::error(&subject.name, need).into());
    }
    for warning in subject.resolved.warnings() {
        session
            .problems
            .push(Problem::warning(&subject.name, warning));
    }
    if let Some(main) = characters.main() {
        return Ok(Actor::new(subject.motion.clone(), main.meshes.clone()));
    }
    let (meshes, problems) = CharacterMeshes::load(&session.library, &subject.resolved);
    session.problems.extend(problems);
    Ok(Actor::new(subject.motion.clone(), Arc::new(meshes)))
}

fn clip_subject(session: &Session, entry: &ClipEntry) -> Result<Subject, Failure> {
    let resolved = session.library.resolve(entry)?;
    Ok(Subject {
        name: entry.source.to_string(),
        motion: resolved.bound.clone(),
        resolved,
    })
}

fn write_picture(
    scene: Scene,
    arguments: &Arguments,
    file: &mut PendingFile,
) -> Result<(), Failure> {
    headless::with_renderer(|renderer| {
        if arguments.wants_gif() {
            let size = arguments.size.unwrap_or(GIF_SIZE);
            return pictures::write_gif(renderer, scene, arguments, size, file);
        }
        let size = arguments.size.unwrap_or(STILL_SIZE);
        let image = pictures::still(renderer, scene, arguments, size);
        file.write_all(&picture::png(&image)?)?;
        Ok(())
    })?
}
