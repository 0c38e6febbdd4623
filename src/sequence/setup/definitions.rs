//! A controller definition with its names resolved: tags, scopes, contexts, and the rules of each
//! FragmentID.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use super::files::SetupFiles;
use super::references::normalised;
use super::scope_set::ScopeSet;
use super::tags::{Key, TagSet, TagTable};
use crate::formats::mannequin::controller::{Controller, FragmentDef, MOST_SCOPES};
use crate::formats::mannequin::names;
use crate::formats::mannequin::tags::{Tag, TagFile};
use crate::formats::xml::valid_name;

/// A scope has at most as many layers as a character.
const MOST_LAYERS: u32 = 32;
/// No scope starts above this layer, which leaves room for a layer for each.
const HIGHEST_FIRST_LAYER: u32 = MOST_SCOPES as u32;
/// Imports and sub-databases are followed this deep.
pub const DEEPEST_NESTING: usize = 32;

/// The names of a setup. The replay knows tags, FragmentIDs, scopes and contexts by their
/// positions here.
#[derive(Debug, Clone, Default)]
pub struct Definitions {
    pub tags: TagTable,
    /// This finds a position in `ids` by name.
    id_table: TagTable,
    pub ids: Vec<FragmentId>,
    pub scopes: Vec<Scope>,
    pub context_names: Vec<String>,
    /// Whether a request's `ScopeMask` replaces its scopes, and does not add to them.
    pub masks_replace_scopes: bool,
    /// What was skipped in reading the setup, and why.
    pub warnings: Vec<String>,
}

/// A run of one character's animation layers, which plays one fragment at a time.
#[derive(Debug, Clone)]
pub struct Scope {
    pub name: String,
    pub layers: Range<u32>,
    pub context: usize,
    /// The tags that a fragment must have to play on it.
    pub tags: TagSet,
    /// The name of the rig mask that it plays through, if the rig has one.
    pub mask: String,
}

/// Something that a sequence can ask for, such as `Walk`. The tags choose among its fragments.
#[derive(Debug, Clone, Default)]
pub struct FragmentId {
    pub name: String,
    pub fragtags: Option<Arc<TagTable>>,
    /// The default rule comes first. With no rule at all, it takes every scope.
    pub scope_rules: Vec<ScopeRule>,
    /// Whether it keeps its scopes once it has played out.
    pub persistent: bool,
    /// Whether it chooses its fragment again when the tags change.
    pub auto_reinstall: bool,
}

/// The scopes that a FragmentID takes under one key.
#[derive(Debug, Clone)]
pub struct ScopeRule {
    pub key: Key,
    pub scopes: ScopeSet,
}

impl Definitions {
    /// Reads the controller definition and its tag files. What is wrong with them is skipped, and
    /// listed in `warnings`.
    pub fn read(files: &SetupFiles) -> Self {
        let controller = files.controller();
        let mut warnings = Vec::new();
        let tags = read_tag_table(files, &controller.tag_file, &mut warnings);
        let id_table = read_tag_table(files, &controller.fragment_id_file, &mut warnings);
        let ids = read_ids(files, &id_table, &mut warnings);
        let mut definitions = Self {
            tags,
            id_table,
            ids,
            scopes: Vec::new(),
            context_names: Vec::new(),
            masks_replace_scopes: controller.masks_replace_scopes,
            warnings,
        };
        definitions.add_scopes(&controller);
        for def in &controller.fragments {
            definitions.add_fragment_def(def);
        }
        definitions
    }

    /// Adds the scopes, and the contexts that they name.
    fn add_scopes(&mut self, controller: &Controller) {
        if controller.has_too_many_scopes {
            self.warnings.push(format!(
                "the controller definition has more than {MOST_SCOPES} scopes; the rest are left \
                 out"
            ));
        }
        for scope in &controller.scopes {
            let context = match self.find_context(&scope.context) {
                Some(context) => context,
                None => {
                    self.context_names.push(scope.context.clone());
                    self.context_names.len() - 1
                }
            };
            let first_layer = scope.layer.min(HIGHEST_FIRST_LAYER);
            let own_tags = self.tags.parse(&scope.tags).set;
            let context_tags = self.tags.parse(&scope.context_tags).set;
            self.scopes.push(Scope {
                name: scope.name.clone(),
                layers: first_layer..first_layer + scope.layer_count.min(MOST_LAYERS),
                context,
                tags: self.tags.merge(&own_tags, &context_tags),
                mask: scope.mask.as_ref().unwrap_or(&scope.name).clone(),
            });
        }
    }

    fn add_fragment_def(&mut self, def: &FragmentDef) {
        match self.find_id(&def.name) {
            Some(id) if self.ids[id].scope_rules.is_empty() => {
                self.ids[id].scope_rules = self.scope_rules(id, def);
                self.ids[id].persistent = def.persistent;
                self.ids[id].auto_reinstall = def.auto_reinstall;
            }
            _ => self.warnings.push(format!(
                "the controller definition's entry for {} is unknown or repeated, and skipped",
                def.name
            )),
        }
    }

    /// The default rule, and one for each override whose names are all known. Of two with the same
    /// key, the later counts.
    fn scope_rules(&self, id: usize, def: &FragmentDef) -> Vec<ScopeRule> {
        let mut rules = vec![ScopeRule {
            key: Key::default(),
            scopes: self.scope_set(&def.scopes),
        }];
        let mut places = HashMap::from([(Key::default(), 0)]);
        for stored in &def.overrides {
            if names(&stored.scopes).any(|name| self.find_scope(name).is_none()) {
                continue;
            }
            let Some(key) = self.key(Some(id), &stored.tags, &stored.fragtags) else {
                continue;
            };
            let scopes = self.scope_set(&stored.scopes);
            if let Some(&place) = places.get(&key) {
                rules[place].scopes = scopes;
            } else {
                places.insert(key.clone(), rules.len());
                rules.push(ScopeRule { key, scopes });
            }
        }
        rules
    }

    /// Finds a FragmentID. A name that XML does not allow for an element is also found under the
    /// one that a made-up setup gives it.
    pub fn find_id(&self, name: &str) -> Option<usize> {
        match self.id_table.find(name) {
            None if !name.is_empty() => self.id_table.find(&valid_name(name)),
            found => found,
        }
    }

    pub fn find_context(&self, name: &str) -> Option<usize> {
        self.context_names
            .iter()
            .position(|known| known.eq_ignore_ascii_case(name))
    }

    fn find_scope(&self, name: &str) -> Option<usize> {
        let made_up_name = valid_name(name);
        self.scopes.iter().position(|scope| {
            scope.name.eq_ignore_ascii_case(name) || scope.name.eq_ignore_ascii_case(&made_up_name)
        })
    }

    /// Reads a list of scopes, skipping the names that it does not know.
    pub fn scope_set(&self, list: &str) -> ScopeSet {
        let mut set = ScopeSet::EMPTY;
        for name in names(list) {
            if let Some(scope) = self.find_scope(name) {
                set.insert(scope);
            }
        }
        set
    }

    /// Reads a list of a FragmentID's fragtags, skipping the names that it does not know.
    pub fn fragtag_set(&self, id: usize, list: &str) -> TagSet {
        match &self.ids[id].fragtags {
            Some(table) => table.parse(list).set,
            None => TagSet::new(),
        }
    }

    /// Reads a key, unless one of its names is unknown. Fragtags count only for a FragmentID that
    /// has any.
    pub fn key(&self, id: Option<usize>, tags: &str, fragtags: &str) -> Option<Key> {
        let mut key = Key {
            tags: self.tags.parse_strictly(tags)?,
            fragtags: TagSet::new(),
        };
        if let Some(table) = self.fragtag_table(id) {
            key.fragtags = table.parse_strictly(fragtags)?;
        }
        Some(key)
    }

    /// The score of a key of that FragmentID: its tags' and its fragtags' together.
    pub fn score(&self, id: Option<usize>, key: &Key) -> u64 {
        let score = self.tags.score(&key.tags);
        match self.fragtag_table(id) {
            Some(table) => score.saturating_add(table.score(&key.fragtags)),
            None => score,
        }
    }

    fn fragtag_table(&self, id: Option<usize>) -> Option<&TagTable> {
        self.ids[id?].fragtags.as_deref()
    }
}

/// The FragmentIDs with their fragtags. Many share a fragtag file, which is read once.
fn read_ids(files: &SetupFiles, table: &TagTable, warnings: &mut Vec<String>) -> Vec<FragmentId> {
    let mut tables: HashMap<String, Arc<TagTable>> = HashMap::new();
    let mut ids = Vec::new();
    for tag in table.tags() {
        let mut id = FragmentId {
            name: tag.name.clone(),
            ..FragmentId::default()
        };
        let file = &tag.fragtag_file;
        if files.get(file).is_some() {
            let fragtags = tables
                .entry(normalised(file))
                .or_insert_with(|| Arc::new(read_tag_table(files, file, warnings)));
            id.fragtags = Some(fragtags.clone());
        }
        ids.push(id);
    }
    ids
}

fn read_tag_table(files: &SetupFiles, reference: &str, warnings: &mut Vec<String>) -> TagTable {
    let mut importer = TagImporter {
        files,
        warnings,
        seen: HashSet::new(),
        tags: Vec::new(),
    };
    importer.import(reference, 0);
    let table = TagTable::new(importer.tags);
    for name in &table.repeated_names {
        warnings.push(format!(
            "{reference} defines {name} twice; the first one counts"
        ));
    }
    table
}

/// The tags of a file and its imports, while they are being gathered.
struct TagImporter<'a> {
    files: &'a SetupFiles,
    warnings: &'a mut Vec<String>,
    seen: HashSet<String>,
    tags: Vec<Tag>,
}

impl TagImporter<'_> {
    /// Adds the tags of a file, after those of the files that it imports.
    fn import(&mut self, reference: &str, depth: usize) {
        if depth > DEEPEST_NESTING || !self.seen.insert(normalised(reference)) {
            let warning = format!("{reference} is imported again, and skipped");
            self.warnings.push(warning);
            return;
        }
        let Some(root) = self.files.get_as(reference, "TagDefinition") else {
            return;
        };
        match TagFile::read(root) {
            Ok(file) => {
                for import in &file.imports {
                    self.import(import, depth + 1);
                }
                self.tags.extend(file.tags);
            }
            Err(error) => {
                let warning = format!("{reference} is skipped: {error}");
                self.warnings.push(warning);
            }
        }
    }
}
