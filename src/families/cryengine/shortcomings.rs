//! Collects what is missing or damaged while a character's meshes are loaded.

use std::collections::BTreeMap;

use crate::formats::cryengine::path;
use crate::formats::text::{counted, some_of};
use crate::problem::Problem;
use crate::storage::Source;

/// The files under these come with the engine, so no project is expected to have them.
const ENGINE_FOLDERS: [&str; 3] = ["%engine%", "engineassets", "textures/defaults"];

/// What could not be loaded.
#[derive(Debug, Default)]
pub struct Shortcomings {
    /// The paths that lead nowhere, as they are written, by their keys.
    missing: BTreeMap<String, String>,
    problems: Vec<Problem>,
}

impl Shortcomings {
    pub fn add_missing(&mut self, path: &str) {
        let key = path::key(path);
        if !ENGINE_FOLDERS.iter().any(|folder| key.starts_with(folder)) {
            self.missing.insert(key, path.into());
        }
    }

    pub fn add(&mut self, problem: Problem) {
        if !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    /// Lists the problems of `character`. All that is missing makes one of them.
    pub fn into_problems(mut self, character: &Source) -> Vec<Problem> {
        if !self.missing.is_empty() {
            let paths: Vec<String> = self.missing.into_values().collect();
            let message = format!(
                "it is drawn without {} that the project lacks: {}",
                counted(paths.len(), "file"),
                some_of(&paths)
            );
            self.problems.push(Problem::warning(character, message));
        }
        self.problems
    }
}
