//! `edit`: changes clips of Fox archives, and saves an archive, a package or a mod.

mod arguments;
mod output;
mod steps;

pub use arguments::Arguments;
use output::{ChangeOutput, Output};
use steps::Step;

use super::progress_bar::with_progress;
use super::session::{Failure, Session};
use crate::edit::Draft;
use crate::edit::save::{SaveFormat, SaveOptions, SaveRequest, hazards, save};
use crate::families::Depth;
use crate::library::Library;
use crate::problem::Problem;

pub fn run(session: &mut Session, arguments: &Arguments) -> Result<(), Failure> {
    if !arguments.force && arguments.out.symlink_metadata().is_ok() {
        let path = arguments.out.display();
        return Err(format!("{path} already exists. Add --force to replace it").into());
    }
    for path in &arguments.inputs.paths {
        // Without one of the inputs, a position in the list would mean another clip.
        if let Err(cause) = path.metadata() {
            return Err(Problem::error(path.display(), cause).into());
        }
    }
    session.open(&arguments.inputs.paths, Depth::Bones);
    let steps = steps::steps(session, arguments)?;

    let library = &session.library;
    let mut drafts = Vec::new();
    let mut changes = Vec::new();
    for step in &steps {
        changes.push(apply(library, &mut drafts, step)?);
    }

    let request = request_for(&SaveOptions::of(library, &drafts), arguments)?;
    let mut all_hazards = Vec::new();
    for draft in &drafts {
        let found = with_progress("Comparing", |progress| hazards(library, draft, progress));
        all_hazards.extend(found);
    }
    let saved = save(library, &drafts, &request)?;

    session.problems.extend_from_slice(&saved.warnings);
    let output = Output::new(&saved, changes, all_hazards);
    session.print(&output, || output.describe())
}

/// Makes one change, to the draft of its archive. The first change to an archive starts that draft.
fn apply(library: &Library, drafts: &mut Vec<Draft>, step: &Step) -> Result<ChangeOutput, Failure> {
    let is_for_step = |draft: &Draft| draft.original().id == step.archive;
    let position = drafts.iter().position(is_for_step).unwrap_or(drafts.len());
    if position == drafts.len() {
        drafts.push(Draft::open(library, step.archive)?);
    }
    let applied = with_progress("Editing", |progress| {
        drafts[position].apply(library, &step.change, progress)
    })?;
    let output = ChangeOutput::new(library, &step.change, &applied);
    drafts[position] = applied.draft;
    Ok(output)
}

/// Says which flag is missing, if a mod needs a path that the files do not tell.
fn request_for(options: &SaveOptions, arguments: &Arguments) -> Result<SaveRequest, Failure> {
    let is_mod = SaveFormat::of_path(&arguments.out) == Some(SaveFormat::Mod);
    if is_mod && options.obstacle(SaveFormat::Mod).is_none() {
        let mut missing = Vec::new();
        if options.needs_package_path() && arguments.package_path.is_none() {
            missing.push("--package-path");
        }
        if options.needs_archive_path() && arguments.archive_path.is_none() {
            missing.push("--archive-path");
        }
        if !missing.is_empty() {
            return Err(format!(
                "{}: the files do not tell where the archive belongs in the game. Give {}, or \
                 name the installed game in place of the archive",
                arguments.out.display(),
                missing.join(" and ")
            )
            .into());
        }
    }
    Ok(SaveRequest {
        path: arguments.out.clone(),
        package_path: arguments.package_path.clone(),
        archive_path: arguments.archive_path.clone(),
        details: arguments.mod_details(options.details.clone()),
        overwrite: arguments.force,
    })
}
