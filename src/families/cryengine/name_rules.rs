//! Gathers what a `.chrparams` and the files that it includes say, in the order in which it counts.

use std::collections::HashSet;
use std::sync::Arc;

use super::character_file::CharacterFile;
use super::files::Files;
use crate::formats::cryengine::params::{Entry, Params};
use crate::formats::cryengine::path::{self, Pattern};
use crate::formats::limits;
use crate::problem::Problem;
use crate::storage::{ReadError, Source};

/// All that a character's `.chrparams` files say. Paths start at the asset root.
#[derive(Debug, Default)]
pub struct NameRules {
    /// Of two rules that give one name, the earlier wins.
    pub rules: Vec<Rule>,
    /// The paths of the clip databases, or patterns for them.
    pub databases: Vec<String>,
    pub events: Option<Arc<Source>>,
    /// A clip whose name has one of these in it is an aim or a look pose.
    pub aim_tokens: Vec<String>,
    /// The `.chrparams` files themselves.
    pub sources: Vec<Arc<Source>>,
    /// The included files that are not there.
    pub missing: Vec<String>,
    pub problems: Vec<Problem>,
}

/// The name of one animation, or of all that a pattern matches.
#[derive(Debug)]
pub struct Rule {
    /// In a pattern's, `*` stands for the stem of each file.
    pub name: String,
    pub path: String,
}

/// An included file, and the folder that its list starts in.
#[derive(PartialEq, Eq, Hash)]
struct Include {
    path: String,
    folder: String,
}

/// The reading of one character's files.
struct Gathering<'a> {
    files: &'a Files<'a>,
    character: &'a CharacterFile,
    gathered: NameRules,
    /// The identities of the files that are being read, each of which includes the next.
    open: Vec<u64>,
    done: HashSet<Include>,
    entry_count: usize,
}

impl NameRules {
    /// Returns the rules of `character`, through the cache.
    pub fn of(files: &Files, character: &CharacterFile) -> Arc<Self> {
        let Some(params) = &character.params else {
            return Arc::default();
        };
        files.remember((params.version(), character.root.key()), || {
            let mut gathering = Gathering {
                files,
                character,
                gathered: Self::default(),
                open: Vec::new(),
                done: HashSet::new(),
                entry_count: 0,
            };
            gathering.add_file(params, &first_folder(character, params));
            gathering.gathered
        })
    }
}

/// Returns the folder that holds before any `#filepath`: `animations`, three steps up from the file.
fn first_folder(character: &CharacterFile, params: &Source) -> String {
    let own = character.root.path_of(params).unwrap_or_default();
    path::join(&own, "../../../animations")
}

impl Gathering<'_> {
    fn add_file(&mut self, source: &Arc<Source>, folder: &str) {
        self.gathered.sources.push(source.clone());
        self.open.push(source.identity());
        match self.add_own_entries(source, folder) {
            Ok(includes) => {
                for include in includes.into_iter().rev() {
                    self.add_include(source, include);
                }
            }
            Err(error) => self.gathered.problems.push(Problem::error(source, error)),
        }
        self.open.pop();
    }

    /// Adds what one file says itself, and returns what it includes.
    fn add_own_entries(
        &mut self,
        source: &Source,
        folder: &str,
    ) -> Result<Vec<Include>, ReadError> {
        limits::INCLUDED_FILES.check(self.gathered.sources.len())?;
        let params = self.files.parse(source, Params::read)?;
        self.entry_count = limits::NAME_RULES.check(self.entry_count + params.entries.len())?;
        let gathered = &mut self.gathered;
        gathered.aim_tokens.extend_from_slice(&params.aim_tokens);
        let mut folder = folder;
        let mut patterns = Vec::new();
        let mut includes = Vec::new();
        for entry in &params.entries {
            match entry {
                Entry::Folder(path) => folder = path,
                Entry::Database(path) => gathered.databases.push(path.clone()),
                Entry::Include(path) => includes.push(Include {
                    path: path::key(path),
                    folder: path::key(folder),
                }),
                Entry::Events(path) if gathered.events.is_none() => {
                    gathered.events = self.character.find(self.files, path);
                }
                Entry::Events(_) => {}
                Entry::Animation { name, path } => {
                    let rule = Rule {
                        name: name.clone(),
                        path: path::join(folder, path),
                    };
                    match Pattern::of(&rule.path) {
                        Some(_) => patterns.push(rule),
                        None => gathered.rules.push(rule),
                    }
                }
            }
        }
        gathered.rules.extend(patterns);
        Ok(includes)
    }

    fn add_include(&mut self, includer: &Source, include: Include) {
        let Some(source) = self.character.root.find(self.files, &include.path) else {
            self.gathered.missing.push(include.path);
            return;
        };
        if self.open.contains(&source.identity()) {
            let message = format!(
                "it includes {}, which leads back to it. Remove one of the $Include lines",
                source.file_name()
            );
            let problem = Problem::warning(includer, message);
            self.gathered.problems.push(problem);
            return;
        }
        let folder = include.folder.clone();
        let is_past_limit = self.gathered.sources.len() > limits::INCLUDED_FILES.most;
        if !is_past_limit && self.done.insert(include) {
            self.add_file(&source, &folder);
        }
    }
}
