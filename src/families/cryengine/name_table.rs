//! A character's animations by name, with the files that hold each.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::asset_root::Folder;
use super::character_file::CharacterFile;
use super::files::Files;
use super::name_rules::{NameRules, Rule};
use super::stored_clip::{StoredClip, read_database};
use crate::formats::cryengine::database::Database;
use crate::formats::cryengine::path::{self, Pattern};
use crate::formats::{FormatError, limits};
use crate::problem::Problem;
use crate::storage::{ANY_DEPTH, Source};

/// The extensions of what a name can stand for, the preferred first. A `.chrparams` also lists
/// facial files and others.
pub const ANIMATION_EXTENSIONS: [&str; 4] = ["caf", "i_caf", "bspace", "comb"];

/// The animations of one skeleton. No two have the same name, in any letter case.
#[derive(Debug, Default)]
pub struct NameTable {
    pub animations: Vec<Animation>,
    pub rules: Arc<NameRules>,
    /// The paths that are named one by one, and are not there.
    pub missing: Vec<String>,
    pub problems: Vec<Problem>,
    /// What [`StoredClip::key`] gives for every copy of every animation.
    stored_keys: HashSet<u64>,
    /// Positions in `animations`, by name in lower case.
    positions: HashMap<String, usize>,
}

/// A clip or a blend space, as a character knows it.
#[derive(Debug)]
pub struct Animation {
    pub name: String,
    /// Its path from the asset root, in lower case. A clip's ends in `.caf`, wherever it is stored.
    pub path: String,
    /// The copy that is played.
    pub stored: StoredClip,
}

/// A name table in the making.
struct Builder<'a> {
    files: &'a Files<'a>,
    root: &'a Folder,
    databases: Vec<(Arc<Source>, Arc<Database>)>,
    /// The names so far, in lower case.
    names: HashSet<String>,
    table: NameTable,
}

impl NameTable {
    /// Returns the table of `character`, through the cache. Characters of one skeleton share it.
    pub fn of(files: &Files, character: &CharacterFile) -> Arc<Self> {
        let Some(params) = &character.params else {
            return Arc::default();
        };
        files.remember((params.version(), character.root.key()), || {
            let rules = NameRules::of(files, character);
            let mut builder = Builder {
                files,
                root: &character.root,
                databases: Vec::new(),
                names: HashSet::new(),
                table: Self {
                    missing: rules.missing.clone(),
                    problems: rules.problems.clone(),
                    rules: rules.clone(),
                    ..Self::default()
                },
            };
            if let Err(error) = builder.add_all(&rules) {
                builder.table.problems.push(Problem::error(params, error));
            }
            builder.table
        })
    }

    /// Returns the position in `animations` of the one that is called `name`, in any letter case.
    pub fn position_of(&self, name: &str) -> Option<usize> {
        self.positions.get(&name.to_ascii_lowercase()).copied()
    }

    pub fn find(&self, name: &str) -> Option<&Animation> {
        self.animations.get(self.position_of(name)?)
    }

    /// Tells whether `clip` is one of its animations, or another copy of one.
    pub fn lists(&self, clip: &StoredClip) -> bool {
        self.stored_keys.contains(&clip.key())
    }

    pub fn stored_keys(&self) -> &HashSet<u64> {
        &self.stored_keys
    }

    /// Tells whether the animation of this name is a table of directions for IK, and no motion.
    pub fn is_aim_pose(&self, name: &str) -> bool {
        let name = name.to_ascii_lowercase();
        let mut tokens = self.rules.aim_tokens.iter();
        tokens.any(|token| name.contains(token))
    }
}

impl Animation {
    pub fn is_blend_space(&self) -> bool {
        matches!(path::extension(&self.path), "bspace" | "comb")
    }
}

impl Builder<'_> {
    /// Adds the databases at `path`. Projects often name some that they lack, which is no fault.
    /// Follows the rules until a limit is passed. What was added by then stays.
    fn add_all(&mut self, rules: &NameRules) -> Result<(), FormatError> {
        let mut patterns = limits::NAME_PATTERNS.budget();
        let pattern_count = |path: &str| usize::from(Pattern::of(path).is_some());
        for path in &rules.databases {
            patterns.spend(pattern_count(path))?;
            self.add_databases(path);
        }
        for rule in &rules.rules {
            patterns.spend(pattern_count(&rule.path))?;
            self.add_rule(rule);
            limits::ANIMATIONS.check(self.names.len())?;
        }
        Ok(())
    }

    fn add_databases(&mut self, path: &str) {
        let mut sources = Vec::new();
        match Pattern::of(path) {
            Some(mut pattern) => {
                pattern.includes_subfolders = true;
                for (path, file) in self.root.files_in(self.files, &pattern.folder, ANY_DEPTH) {
                    if pattern.matches(&path) && path::extension(&path) == "dba" {
                        sources.extend(file.location.source());
                    }
                }
            }
            None => sources.extend(self.root.find(self.files, path)),
        }
        for source in sources {
            let mut known = self.databases.iter();
            if known.any(|(other, _)| other.identity() == source.identity()) {
                continue;
            }
            match read_database(self.files, &source) {
                Ok(database) => self.databases.push((source, database)),
                Err(error) => self.table.problems.push(Problem::error(&source, error)),
            }
        }
    }

    fn add_rule(&mut self, rule: &Rule) {
        let Some(pattern) = Pattern::of(&rule.path) else {
            let name = rule.name.replacen('*', path::stem(&rule.path), 1);
            return self.add(name, &path::key(&rule.path));
        };
        for (path, stem) in self.matches(&pattern) {
            self.add(rule.name.replacen('*', &stem, 1), &path);
        }
    }

    /// Lists the paths that `pattern` takes in, each with its stem in the best letter case known.
    fn matches(&self, pattern: &Pattern) -> BTreeMap<String, String> {
        let depth = if pattern.includes_subfolders {
            ANY_DEPTH
        } else {
            1
        };
        let mut stems = BTreeMap::new();
        for (path, file) in self.root.files_in(self.files, &pattern.folder, depth) {
            let compiled = compiled_path(&path);
            if pattern.matches(&compiled) || pattern.matches(&path) {
                stems.insert(compiled, path::stem(&file.name).into());
            }
        }
        for record in self.databases.iter().flat_map(|(_, each)| &each.clips) {
            if pattern.matches(&record.path) && !stems.contains_key(&record.path) {
                stems.insert(record.path.clone(), path::stem(&record.path).into());
            }
        }
        stems
    }

    fn add(&mut self, name: String, path: &str) {
        if !ANIMATION_EXTENSIONS.contains(&path::extension(path))
            || !self.names.insert(name.to_ascii_lowercase())
        {
            return;
        }
        let path = compiled_path(path);
        let copies = self.copies_of(&path);
        let table = &mut self.table;
        table.stored_keys.extend(copies.iter().map(StoredClip::key));
        match copies.into_iter().next() {
            Some(stored) => {
                let position = table.animations.len();
                table.positions.insert(name.to_ascii_lowercase(), position);
                table.animations.push(Animation { name, path, stored });
            }
            None => table.missing.push(path),
        }
    }

    /// Lists the places that hold the animation at `path`, in the order that the editor prefers.
    fn copies_of(&self, path: &str) -> Vec<StoredClip> {
        let loose = |path: &str| self.root.find(self.files, path).map(StoredClip::of_file);
        let mut copies = Vec::from_iter(loose(path));
        for (source, database) in &self.databases {
            if let Some(position) = database.position_of(path) {
                copies.push(StoredClip::in_database(source.clone(), position));
            }
        }
        if path::extension(path) == "caf" {
            copies.extend(loose(&path::with_extension(path, "i_caf")));
        }
        copies
    }
}

/// Returns the path by which the engine knows a file: an `.i_caf` goes by that of its `.caf`.
pub fn compiled_path(path: &str) -> String {
    if path::extension(path).eq_ignore_ascii_case("i_caf") {
        path::with_extension(path, "caf")
    } else {
        path.into()
    }
}
