//! Makes the outline of a setup.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::entries::{
    Binding, FragmentSlot, ListedClip, ListedFragment, ListedId, ListedTransition, Outline,
    TagGroup, with_tags,
};
use crate::formats::mannequin::database::Layers;
use crate::sequence::document::{Compiled, Sequence};
use crate::sequence::replay::effort::Effort;
use crate::sequence::replay::select::scopes_for;
use crate::sequence::setup::clip_finder::ClipFinder;
use crate::sequence::setup::database::{Database, Options};
use crate::sequence::setup::definitions::Definitions;
use crate::sequence::setup::resolved::Setup;
use crate::sequence::setup::tags::{Key, TagTable};

/// A database, and each way in which a context can come by it. There is at least one.
struct BoundDatabase<'a> {
    database: &'a Arc<Database>,
    bindings: Vec<Binding>,
}

/// The setup whose outline is being made.
struct Lister<'a> {
    setup: &'a Setup,
    definitions: &'a Definitions,
    clip_finder: &'a ClipFinder,
}

impl Sequence {
    /// Lists what the setup offers. One that Ganiview made up holds only what the timeline shows
    /// already, and has no outline.
    pub fn outline(&self, compiled: &Compiled) -> Option<Outline> {
        if self.files.controller().masks_replace_scopes {
            return None;
        }
        let setup = Setup::read(&self.files);
        let lister = Lister {
            setup: &setup,
            definitions: &setup.definitions,
            clip_finder: &compiled.clip_finder,
        };
        Some(Outline {
            tag_groups: tag_groups(&setup.definitions.tags),
            ids: lister.ids(),
            setup,
        })
    }
}

impl Lister<'_> {
    fn ids(&self) -> Vec<ListedId> {
        let databases = bound_databases(self.setup);
        let mut ids = Vec::new();
        for id in 0..self.definitions.ids.len() {
            ids.push(self.id(id, &databases));
        }
        for bound in &databases {
            self.add_transitions(bound, &mut ids);
        }
        ids.sort_by_cached_key(|id| id.name.to_lowercase());
        ids
    }

    fn id(&self, id: usize, databases: &[BoundDatabase]) -> ListedId {
        let mut fragments = Vec::new();
        for bound in databases {
            for options in bound.database.options_of(id) {
                self.add_options(id, options, bound, &mut fragments);
            }
        }
        let definition = &self.definitions.ids[id];
        let mut scopes = Vec::new();
        if let Some(default_rule) = definition.scope_rules.first() {
            for scope in default_rule.scopes.iter() {
                scopes.push(self.definitions.scopes[scope].name.clone());
            }
        }
        ListedId {
            name: definition.name.clone(),
            scopes,
            is_persistent: definition.persistent,
            incomplete_count: fragments.iter().filter(|each| each.lacks_clips()).count(),
            search_text: search_text(&definition.name, &fragments),
            fragments,
            transitions: Vec::new(),
        }
    }

    fn add_options(
        &self,
        id: usize,
        options: &Options,
        bound: &BoundDatabase,
        fragments: &mut Vec<ListedFragment>,
    ) {
        let slot = self.slot(id, &options.key, bound);
        let scope = match slot.scope {
            Some(scope) => self.definitions.scopes[scope].name.as_str(),
            None => "",
        };
        for (option, fragment) in options.fragments.iter().enumerate() {
            let procedurals = fragment.layers.procedural.iter().flatten();
            fragments.push(ListedFragment {
                tags: self.definitions.tags.names(&options.key.tags),
                fragtags: self.fragtag_names(Some(id), &options.key),
                option,
                option_count: options.fragments.len(),
                scope: scope.into(),
                clips: self.clips(&fragment.layers, slot.binding),
                procedurals: procedurals
                    .filter(|clip| !clip.kind.is_empty())
                    .map(|clip| clip.kind.clone())
                    .collect(),
                slot: slot.clone(),
            });
        }
    }

    /// Finds where a key plays. The best scope is one that its FragmentID takes anyway, and of
    /// those the one whose own tags account for most of the key.
    fn slot(&self, id: usize, key: &Key, bound: &BoundDatabase) -> FragmentSlot {
        let effort = Effort::default();
        let taken = scopes_for(self.definitions, id, &key.tags, &key.fragtags, &effort);
        let mut candidates = Vec::new();
        for &binding in &bound.bindings {
            for (position, scope) in self.definitions.scopes.iter().enumerate() {
                if scope.context == binding.context && scope.tags.is_subset(&key.tags) {
                    candidates.push((binding, position));
                }
            }
        }
        let best = candidates.into_iter().min_by_key(|&(binding, scope)| {
            let entry = &self.setup.contexts[binding.context][binding.entry];
            let own_tags = self.definitions.scopes[scope].tags.len();
            let is_switched_in = !entry.tags.is_empty() && entry.tags.is_subset(&key.tags);
            Reverse((
                taken.contains(scope),
                own_tags,
                is_switched_in,
                entry.enabled,
            ))
        });
        let (binding, scope) = match best {
            Some((binding, scope)) => (binding, Some(scope)),
            None => (bound.bindings[0], None),
        };
        FragmentSlot {
            id,
            key: key.clone(),
            binding,
            scope,
        }
    }

    fn clips(&self, layers: &Layers, binding: Binding) -> Vec<ListedClip> {
        let character = self.setup.contexts[binding.context][binding.entry].character;
        let mut clips = Vec::new();
        for slot in layers.animated.iter().flatten() {
            if let Some(animation) = &slot.animation
                && !animation.name.is_empty()
            {
                clips.push(ListedClip {
                    name: animation.name.clone(),
                    is_missing: self.clip_finder.find_for(character, animation).is_none(),
                });
            }
        }
        clips
    }

    /// Lists each transition under both of its FragmentIDs. `ids` is in the order of the setup.
    fn add_transitions(&self, bound: &BoundDatabase, ids: &mut [ListedId]) {
        let mut pairs: Vec<_> = bound.database.variants.iter().collect();
        pairs.sort_by_key(|(pair, _)| (pair.from, pair.to));
        for (pair, variants) in pairs {
            let ends: BTreeSet<usize> = pair.from.into_iter().chain(pair.to).collect();
            for variant in variants {
                for transition in &variant.transitions {
                    let first_layer = transition.layers.animated.first();
                    let closing = first_layer.and_then(|layer| layer.last());
                    let listed = ListedTransition {
                        from: self.side(pair.from, &variant.keys.from),
                        to: self.side(pair.to, &variant.keys.to),
                        clips: self.clips(&transition.layers, bound.bindings[0]),
                        fade: closing.map(|slot| slot.blend.duration),
                    };
                    for &id in &ends {
                        ids[id].transitions.push(listed.clone());
                    }
                }
            }
        }
    }

    fn side(&self, id: Option<usize>, key: &Key) -> String {
        let mut tags = self.definitions.tags.names(&key.tags);
        tags.extend(self.fragtag_names(id, key));
        match id {
            Some(id) => with_tags(&self.definitions.ids[id].name, &tags),
            None => with_tags("any", &tags),
        }
    }

    fn fragtag_names(&self, id: Option<usize>, key: &Key) -> Vec<String> {
        match id.and_then(|id| self.definitions.ids[id].fragtags.as_ref()) {
            Some(table) => table.names(&key.fragtags),
            None => Vec::new(),
        }
    }
}

/// Each database of the setup once, however many characters share it.
fn bound_databases(setup: &Setup) -> Vec<BoundDatabase<'_>> {
    let mut databases: Vec<BoundDatabase> = Vec::new();
    for (context, entries) in setup.contexts.iter().enumerate() {
        for (entry, stored) in entries.iter().enumerate() {
            let Some(database) = &stored.database else {
                continue;
            };
            let binding = Binding { context, entry };
            let mut known = databases.iter_mut();
            match known.find(|known| Arc::ptr_eq(known.database, database)) {
                Some(known) => known.bindings.push(binding),
                None => databases.push(BoundDatabase {
                    database,
                    bindings: vec![binding],
                }),
            }
        }
    }
    databases
}

fn tag_groups(table: &TagTable) -> Vec<TagGroup> {
    let mut groups: Vec<TagGroup> = Vec::new();
    let mut places = HashMap::new();
    for tag in table.tags() {
        let name = tag.group.as_deref().map(str::to_ascii_lowercase);
        let place = *places.entry(name).or_insert(groups.len());
        if place == groups.len() {
            groups.push(TagGroup {
                name: tag.group.clone(),
                tags: Vec::new(),
            });
        }
        groups[place].tags.push(tag.name.clone());
    }
    groups.sort_by_key(|group| group.name.is_none());
    groups
}

fn search_text(name: &str, fragments: &[ListedFragment]) -> String {
    let mut words = BTreeSet::from([name]);
    for fragment in fragments {
        let tags = fragment.tags.iter().chain(&fragment.fragtags);
        words.extend(tags.map(String::as_str));
        words.extend(fragment.clips.iter().map(|clip| clip.name.as_str()));
    }
    Vec::from_iter(words).join(" ").to_lowercase()
}
