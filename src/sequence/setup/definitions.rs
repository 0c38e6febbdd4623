//! A setup with its names resolved: scopes, contexts, and the rules of each FragmentID.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::files::SetupFiles;
use super::references::normalised;
use super::tags::{Key, TagSet, TagTable};
use crate::formats::mannequin::controller::{Controller, FragmentDef, MOST_SCOPES};
use crate::formats::mannequin::names;
use crate::formats::mannequin::tags::{Tag, TagFile};
use crate::formats::xml::valid_name;

/// A bit per scope.
pub type Scopes = u64;

/// As many as a character has.
const MOST_LAYERS: u32 = 32;
/// Of imports, and of sub-databases.
pub const DEEPEST_NESTING: usize = 32;

#[derive(Debug, Clone)]
pub struct Scope {
    pub name: String,
    pub layers: std::ops::Range<u32>,
    pub context: usize,
    pub tags: TagSet,
    /// The name of the rig mask that it plays through, if the rig has one.
    pub mask: String,
}

#[derive(Debug, Clone, Default)]
pub struct FragmentId {
    pub name: String,
    pub fragtags: Option<Arc<TagTable>>,
    /// The scopes under each key, the default first. With none at all it takes every scope.
    pub scopes: Vec<(Key, Scopes)>,
    pub persistent: bool,
    pub auto_reinstall: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Definitions {
    pub tags: TagTable,
    id_table: TagTable,
    pub ids: Vec<FragmentId>,
    pub scopes: Vec<Scope>,
    pub context_names: Vec<String>,
    pub masks_replace_scopes: bool,
    pub warnings: Vec<String>,
}

pub fn each(scopes: Scopes) -> impl Iterator<Item = usize> {
    (0..(Scopes::BITS - scopes.leading_zeros()) as usize)
        .filter(move |scope| scopes >> scope & 1 == 1)
}

impl Definitions {
    pub fn read(files: &SetupFiles) -> Self {
        let controller = files.controller();
        let mut setup = Self {
            masks_replace_scopes: controller.masks_replace_scopes,
            ..Self::default()
        };
        setup.tags = setup.read_tags(files, &controller.tag_file);
        setup.id_table = setup.read_tags(files, &controller.fragment_id_file);
        let mut tables: HashMap<String, Arc<TagTable>> = HashMap::new();
        for Tag {
            name, fragtag_file, ..
        } in setup.id_table.tags().to_vec()
        {
            let table = || {
                tables
                    .entry(normalised(&fragtag_file))
                    .or_insert_with(|| Arc::new(setup.read_tags(files, &fragtag_file)))
                    .clone()
            };
            let fragtags = files.get(&fragtag_file).is_some().then(table);
            setup.ids.push(FragmentId {
                name,
                fragtags,
                ..FragmentId::default()
            });
        }
        setup.context_names = setup.read_scopes(&controller);
        controller
            .fragments
            .iter()
            .for_each(|def| setup.read_fragment_def(def));
        setup
    }

    fn read_tags(&mut self, files: &SetupFiles, reference: &str) -> TagTable {
        let mut tags = Vec::new();
        self.import_tags(files, reference, &mut HashSet::new(), 0, &mut tags);
        let (table, repeated) = TagTable::new(tags);
        self.warnings.extend(
            repeated
                .iter()
                .map(|name| format!("{reference} defines {name} twice; the first one counts")),
        );
        table
    }

    fn import_tags(
        &mut self,
        files: &SetupFiles,
        reference: &str,
        seen: &mut HashSet<String>,
        depth: usize,
        tags: &mut Vec<Tag>,
    ) {
        if depth > DEEPEST_NESTING || !seen.insert(normalised(reference)) {
            return self
                .warnings
                .push(format!("{reference} is imported again, and skipped"));
        }
        match files.get_as(reference, "TagDefinition").map(TagFile::read) {
            Some(Ok(file)) => {
                file.imports
                    .iter()
                    .for_each(|import| self.import_tags(files, import, seen, depth + 1, tags));
                tags.extend(file.tags);
            }
            Some(Err(error)) => self
                .warnings
                .push(format!("{reference} is skipped: {error}")),
            None => {}
        }
    }

    /// Returns the names of the contexts.
    fn read_scopes(&mut self, controller: &Controller) -> Vec<String> {
        if controller.has_too_many_scopes {
            self.warnings
                .push(format!("the controller definition has more than {MOST_SCOPES} scopes; the rest are left out"));
        }
        let mut contexts: Vec<String> = Vec::new();
        for scope in &controller.scopes {
            let context = contexts
                .iter()
                .position(|name| name.eq_ignore_ascii_case(&scope.context))
                .unwrap_or_else(|| {
                    contexts.push(scope.context.clone());
                    contexts.len() - 1
                });
            self.scopes.push(Scope {
                name: scope.name.clone(),
                layers: scope.layer.min(MOST_SCOPES as u32)
                    ..scope.layer.min(MOST_SCOPES as u32) + scope.layer_count.min(MOST_LAYERS),
                context,
                tags: self.tags.merge(
                    &self.tags.parse(&scope.tags).set,
                    &self.tags.parse(&scope.context_tags).set,
                ),
                mask: scope.mask.clone().unwrap_or_else(|| scope.name.clone()),
            });
        }
        contexts
    }

    fn read_fragment_def(&mut self, def: &FragmentDef) {
        let Some(id) = self
            .find_id(&def.name)
            .filter(|id| self.ids.get(*id).is_some_and(|id| id.scopes.is_empty()))
        else {
            return self.warnings.push(format!(
                "the controller definition's entry for {} is unknown or repeated, and skipped",
                def.name
            ));
        };
        let mut scopes = vec![(Key::default(), self.scope_set(&def.scopes))];
        let mut places = HashMap::from([(Key::default(), 0)]);
        for rule in def
            .overrides
            .iter()
            .filter(|rule| names(&rule.scopes).all(|name| self.scope_set(name) != 0))
        {
            let Some(key) = self.key(Some(id), &rule.tags, &rule.fragtags) else {
                continue;
            };
            let place = *places.entry(key.clone()).or_insert(scopes.len());
            match scopes.get_mut(place) {
                Some((_, old)) => *old = self.scope_set(&rule.scopes),
                None => scopes.push((key, self.scope_set(&rule.scopes))),
            }
        }

        if let Some(id) = self.ids.get_mut(id) {
            (id.scopes, id.persistent, id.auto_reinstall) =
                (scopes, def.persistent, def.auto_reinstall);
        }
    }

    /// A name that XML does not allow for an element is found under the one that a made-up setup gives it.
    pub fn find_id(&self, name: &str) -> Option<usize> {
        self.id_table.find(name).or_else(|| {
            self.id_table
                .find(&valid_name(name))
                .filter(|_| !name.is_empty())
        })
    }

    /// Unknown names are skipped.
    pub fn scope_set(&self, list: &str) -> Scopes {
        let find = |name: &str| {
            self.scopes.iter().position(|scope| {
                scope.name.eq_ignore_ascii_case(name)
                    || scope.name.eq_ignore_ascii_case(&valid_name(name))
            })
        };
        names(list)
            .filter_map(find)
            .fold(0, |set, scope| set | 1 << scope)
    }

    pub fn fragtags(&self, id: Option<usize>) -> Option<&TagTable> {
        self.ids.get(id?)?.fragtags.as_deref()
    }

    /// None if a name is unknown. Fragtags count only for a FragmentID that has any.
    pub fn key(&self, id: Option<usize>, tags: &str, fragtags: &str) -> Option<Key> {
        let fragtags = self
            .fragtags(id)
            .map_or(Some(TagSet::new()), |table| table.parse_strictly(fragtags))?;
        Some(Key {
            tags: self.tags.parse_strictly(tags)?,
            fragtags,
        })
    }

    pub fn score(&self, id: Option<usize>, key: &Key) -> u64 {
        self.tags.score(&key.tags).saturating_add(
            self.fragtags(id)
                .map_or(0, |table| table.score(&key.fragtags)),
        )
    }
}
