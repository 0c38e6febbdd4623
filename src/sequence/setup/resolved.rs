//! A whole setup with its names resolved: the definitions, and the databases of each context.

use std::collections::HashMap;
use std::sync::Arc;

use super::characters::SetupCharacter;
use super::database::Database;
use super::definitions::Definitions;
use super::files::SetupFiles;
use super::references::normalised;
use super::tags::TagSet;
use crate::formats::mannequin::preview::Preview;

/// All that a replay needs to know besides the sequence and the clips.
#[derive(Debug, Clone, Default)]
pub struct Setup {
    pub definitions: Definitions,
    /// The entries that each context can be bound to.
    pub contexts: Vec<Vec<ContextEntry>>,
    pub characters: Vec<SetupCharacter>,
    /// The position in `characters` of the one that the others join.
    pub main_character: usize,
}

/// A database that a context can be bound to.
#[derive(Debug, Clone)]
pub struct ContextEntry {
    /// There is none if its file is missing.
    pub database: Option<Arc<Database>>,
    /// The global tags that switch it in.
    pub tags: TagSet,
    /// Whether the context is bound to it from the start.
    pub enabled: bool,
    /// Its position in `Setup::characters`.
    pub character: usize,
    pub files: CharacterFiles,
}

/// The files that tell one character from another. A change of character clears a context's scopes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CharacterFiles {
    database: String,
    model: String,
}

impl Setup {
    pub fn read(files: &SetupFiles) -> Self {
        let mut definitions = Definitions::read(files);
        let mut contexts = vec![Vec::new(); definitions.context_names.len()];
        // Several entries can share a database, which is read once.
        let mut databases: HashMap<String, Arc<Database>> = HashMap::new();
        let mut characters = Vec::new();
        for (position, entry) in Preview::entries(&files.preview).enumerate() {
            let character = SetupCharacter::new(&entry, position, &definitions);
            let file = normalised(&entry.database);
            if files.get_as(&file, "AnimDB").is_some() && !databases.contains_key(&file) {
                let database = Database::read(files, &entry.database, &mut definitions);
                databases.insert(file.clone(), Arc::new(database));
            }
            if let Some(context) = character.context {
                contexts[context].push(ContextEntry {
                    database: databases.get(&file).cloned(),
                    tags: definitions.tags.parse(&entry.tags).set,
                    enabled: entry.enabled,
                    character: position,
                    files: CharacterFiles {
                        database: file,
                        model: normalised(&entry.model),
                    },
                });
            }
            characters.push(character);
        }
        let main_context = definitions.find_context(&files.main_context());
        let is_main = |each: &SetupCharacter| each.enabled && each.context == main_context;
        Self {
            definitions,
            contexts,
            main_character: characters.iter().position(is_main).unwrap_or(0),
            characters,
        }
    }
}
