//! Decides who lists which clips when whole folders or packages are opened, so that each shows once.
//!
//! Of the characters that share a skeleton, one lists its clips and the others are models to play
//! them on. A clip's own file lists it only if no character does.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::character_file::{CharacterFile, EXTENSIONS};
use super::files::Files;
use super::name_table::NameTable;
use super::stored_clip::StoredClip;
use crate::storage::{ANY_DEPTH, Source, has_extension};

const PACKAGE_EXTENSIONS: [&str; 2] = ["pak", "zip"];

/// What the characters among the opened paths list.
#[derive(Debug, Default)]
pub struct Survey {
    /// The identities of the characters that leave their clips to another.
    silent: HashSet<u64>,
    /// What [`StoredClip::key`] gives for each clip that a character lists.
    listed: HashSet<u64>,
}

/// The reasons to let a character list its skeleton's clips. They compare from the top.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    is_named: bool,
    skin_bytes: u64,
    is_definition: bool,
}

/// The character that has the best claim on one `.chrparams` so far.
struct Lister {
    character: Arc<CharacterFile>,
    claim: Claim,
}

impl Survey {
    /// Surveys the paths of one scan, the first time that the scan asks.
    pub fn of(files: &Files, paths: &[PathBuf]) -> Arc<Self> {
        files.remember((), || {
            let mut survey = Self::default();
            let mut listers = HashMap::new();
            for path in paths {
                for source in characters_at(files, path) {
                    let is_named = source.own_path() == Some(path);
                    survey.consider(files, &source, is_named, &mut listers);
                }
            }
            for lister in listers.values() {
                survey.silent.remove(&lister.character.source.identity());
                let table = NameTable::of(files, &lister.character);
                survey.listed.extend(table.stored_keys());
            }
            survey
        })
    }

    fn consider(
        &mut self,
        files: &Files,
        source: &Arc<Source>,
        is_named: bool,
        listers: &mut HashMap<u64, Lister>,
    ) {
        let Ok(character) = CharacterFile::open(files, source) else {
            return;
        };
        let Some(params) = character.params.as_ref().map(|params| params.identity()) else {
            return;
        };
        if character.skeleton(files).is_err() {
            return;
        }
        self.silent.insert(source.identity());
        let claim = Claim {
            is_named,
            skin_bytes: character.skin_bytes(files),
            is_definition: character.is_definition(),
        };
        if listers.get(&params).is_none_or(|best| claim > best.claim) {
            listers.insert(params, Lister { character, claim });
        }
    }

    /// Tells whether another character lists the clips of the one in `source`.
    pub fn leaves_clips_to_another(&self, source: &Source) -> bool {
        self.silent.contains(&source.identity())
    }

    pub fn is_listed(&self, clip: &StoredClip) -> bool {
        self.listed.contains(&clip.key())
    }
}

/// Lists the characters' files that opening `path` comes to.
fn characters_at(files: &Files, path: &Path) -> Vec<Arc<Source>> {
    let paths = if path.is_dir() {
        files.walk(path, ANY_DEPTH)
    } else {
        Arc::new(vec![path.into()])
    };
    let mut characters = Vec::new();
    for path in paths.iter() {
        if has_extension(path, &EXTENSIONS) {
            characters.extend(Source::disk(path));
        } else if has_extension(path, &PACKAGE_EXTENSIONS)
            && let Ok(package) = Source::disk(path)
        {
            for member in files.members(&package).values() {
                if EXTENSIONS.contains(&member.extension().as_str()) {
                    characters.push(member.clone());
                }
            }
        }
    }
    characters
}
