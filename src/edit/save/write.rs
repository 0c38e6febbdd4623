//! Writes the file that a request asks for, whole or not at all.

use super::home::unnamed_note;
use super::options::SaveOptions;
use super::repack::repack;
use super::request::{SaveFormat, SaveRequest, Saved};
use super::snakebite::make_mod;
use crate::edit::Draft;
use crate::library::Library;
use crate::problem::Problem;
use crate::storage::atomic::{self, WriteError};

/// Saves `drafts` as one file. Only a package or a mod can hold more than one archive.
pub fn save(library: &Library, drafts: &[Draft], request: &SaveRequest) -> Result<Saved, Problem> {
    let fail = |cause: &dyn ToString| Problem::error(request.path.display(), cause.to_string());
    let Some(format) = SaveFormat::of_path(&request.path) else {
        return Err(fail(&"its name must end in .mtar, .fpk or .mgsv"));
    };
    let options = SaveOptions::of(library, drafts);
    if let Some(obstacle) = options.obstacle(format) {
        return Err(fail(&format!("it cannot be written: {obstacle}")));
    }

    let mut saved = Saved {
        path: request.path.clone(),
        packages: Vec::new(),
        warnings: Vec::new(),
    };
    let bytes = match (format, options.common_package()) {
        (SaveFormat::Mod, _) => {
            if request.details.name.trim().is_empty() {
                return Err(fail(&"the mod needs a name"));
            }
            let edited = make_mod(drafts, options.homes(), request)?;
            if let Some(note) = unnamed_note(edited.packages.iter()) {
                saved.warnings.push(fail(&note).into_warning());
            }
            for package in edited.packages {
                saved.packages.push(package.path);
            }
            edited.content.write().map_err(|error| fail(&error))?
        }
        (SaveFormat::Package, Some(package)) => repack(package, drafts)?,
        // With no obstacle, this is one archive by itself.
        _ => drafts[0].bytes().to_vec(),
    };

    match atomic::write(&request.path, &bytes, request.overwrite) {
        Ok(()) => Ok(saved),
        Err(WriteError::Exists(_)) => Err(fail(&"it already exists")),
        Err(WriteError::Failed { cause, .. }) => {
            Err(fail(&format!("it cannot be written: {cause}")))
        }
    }
}
