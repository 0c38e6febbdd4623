//! A whole setup with its names resolved: the definitions, and the databases of each context.

use std::collections::HashMap;
use std::sync::Arc;

use super::database::Database;
use super::definitions::Definitions;
use super::files::SetupFiles;
use super::references::normalised;
use super::tags::TagSet;
use crate::formats::mannequin::preview::Preview;

/// A database that a context can be bound to.
#[derive(Debug, Clone)]
pub struct ContextEntry {
    pub database: Option<Arc<Database>>,
    pub tags: TagSet,
    pub enabled: bool,
    /// Its database and model: a change of these clears the context's scopes.
    pub character: (String, String),
}

#[derive(Debug, Clone, Default)]
pub struct Setup {
    pub definitions: Definitions,
    pub contexts: Vec<Vec<ContextEntry>>,
    pub main_context: usize,
}

impl Setup {
    pub fn read(files: &SetupFiles) -> Self {
        let mut setup = Self {
            definitions: Definitions::read(files),
            ..Self::default()
        };
        setup.read_contexts(files);
        setup
    }

    fn read_contexts(&mut self, files: &SetupFiles) {
        let context_names = self.definitions.context_names.clone();
        let find = |name: &str| {
            context_names
                .iter()
                .position(|known| known.eq_ignore_ascii_case(name))
        };
        self.main_context = find(&files.main_context()).unwrap_or(0);
        self.contexts = vec![Vec::new(); context_names.len()];
        let mut databases: HashMap<String, Arc<Database>> = HashMap::new();
        for entry in Preview::read(&files.preview).contexts {
            let file = normalised(&entry.database);
            let read = || {
                databases
                    .entry(file.clone())
                    .or_insert_with(|| {
                        Arc::new(Database::read(
                            files,
                            &entry.database,
                            &mut self.definitions,
                        ))
                    })
                    .clone()
            };
            let database = files.get_as(&file, "AnimDB").is_some().then(read);
            let tags = self.definitions.tags.parse(&entry.tags).set;
            if let Some(entries) =
                find(&entry.context).and_then(|context| self.contexts.get_mut(context))
            {
                entries.push(ContextEntry {
                    database,
                    tags,
                    enabled: entry.enabled,
                    character: (file, normalised(&entry.model)),
                });
            }
        }
    }
}
