//! Changes to a sequence, made on its XML so that what is saved is what was replayed.
//!
//! Blend time, looping and the clip belong to a fragment, not to a request. To change them for one item, it gets a
//! FragmentID of its own.

use std::sync::Arc;

use super::fresh_ids::FreshIds;
use super::siblings::siblings;
use crate::formats::mannequin::database::{self, DEFAULT_FADE};
use crate::formats::mannequin::history::History;
use crate::formats::mannequin::{extra, names};
use crate::formats::xml::{Element, valid_name};
use crate::library::{ClipEntry, Library};
use crate::sequence::document::{Compiled, Sequence};
use crate::sequence::setup::clip_finder::record_clip;
use crate::sequence::setup::complete::simple_fragment;

/// Start, loop and stop clips are made to meet, and need hardly any fade.
const SIBLING_FADE: f64 = 0.05;
const SHOWN_LOOPS: f64 = 2.0;

/// Items are positions in the file, lanes are scopes, and times count from the origin.
#[derive(Debug, Clone)]
pub enum Edit {
    /// Adds the clips one after another.
    Add {
        clips: Vec<Arc<ClipEntry>>,
        lane: usize,
        time: f64,
    },
    /// Makes the item's FragmentID play this clip.
    Assign {
        item: usize,
        clip: Arc<ClipEntry>,
    },
    Move {
        item: usize,
        time: f64,
        lane: Option<usize>,
    },
    Delete {
        item: usize,
    },
    Trump {
        item: usize,
        on: bool,
    },
    Loop {
        item: usize,
        on: bool,
    },
    Blend {
        item: usize,
        seconds: f64,
    },
    /// An empty name is the whole body.
    Mask {
        lane: usize,
        mask: String,
    },
    AddLane {
        mask: String,
    },
}

fn seconds(time: f64) -> f64 {
    (time * 1e6).round() / 1e6
}

fn animation(library: &Library, clip: &ClipEntry) -> Element {
    let mut animation = Element::new("Animation").with("name", library.name(clip));
    set_loop(
        &mut animation,
        clip.timing.as_ref().is_ok_and(|timing| timing.loops),
    );
    record_clip(&mut animation, clip);
    animation
}

pub(super) fn set_loop(element: &mut Element, on: bool) {
    let others = names(element.text_of("flags")).filter(|flag| !flag.eq_ignore_ascii_case("Loop"));
    match others
        .chain(on.then_some("Loop"))
        .collect::<Vec<_>>()
        .join("+")
    {
        flags if flags.is_empty() => element.unset("flags"),
        flags => element.set("flags", flags),
    }
    element.unset(extra::AUTO_LOOP);
}

impl Sequence {
    /// `compiled` is the state before the edit. Returns the item that the edit leaves to be selected.
    pub fn apply(&mut self, edit: Edit, compiled: &Compiled, library: &Library) -> Option<usize> {
        let origin = History::read(&self.history).origin;
        let selected = match edit {
            Edit::Add { clips, lane, time } => {
                self.add(&clips, lane, origin + time, compiled, library)
            }
            Edit::Assign { item, clip } => self.redefine(item, None, true, compiled, |fragment| {
                let fade = fragment
                    .all()
                    .iter()
                    .find(|element| element.is("Blend"))
                    .map_or(DEFAULT_FADE, |blend| blend.number("Duration", DEFAULT_FADE));
                fragment.replace_with(simple_fragment(animation(library, &clip), fade));
            }),
            Edit::Move { item, time, lane } => {
                if lane.is_some() && lane != compiled.schedule.bar_of(item).map(|bar| bar.scope) {
                    self.redefine(item, lane, false, compiled, |_| ());
                }
                self.extend_to(
                    origin
                        + time
                        + compiled
                            .schedule
                            .bar_of(item)
                            .and_then(|bar| bar.last_clip)
                            .map_or(0.0, |(duration, _)| duration),
                );
                self.history
                    .children
                    .get_mut(item)?
                    .set("Time", seconds(origin + time.max(0.0)));
                Some(item)
            }
            Edit::Delete { item } => {
                self.history.remove_child(item);
                None
            }
            Edit::Trump { item, on } => {
                self.history
                    .children
                    .get_mut(item)?
                    .set("Trump", u8::from(on));
                Some(item)
            }
            Edit::Loop { item, on } => self.redefine(item, None, false, compiled, |fragment| {
                fragment.edit_child("AnimLayer", |layer| match layer.children.as_mut_slice() {
                    [.., blend, clip] => [(blend, false), (clip, on)]
                        .into_iter()
                        .for_each(|(element, on)| set_loop(element, on)),
                    clips => clips.iter_mut().for_each(|clip| set_loop(clip, on)),
                });
            }),
            Edit::Blend {
                item,
                seconds: fade,
            } => self.redefine(item, None, false, compiled, |fragment| {
                fragment.edit_child("AnimLayer", |layer| {
                    match layer.children.first_mut().filter(|first| first.is("Blend")) {
                        Some(blend) => blend.set("Duration", seconds(fade)),
                        None => layer
                            .children
                            .insert(0, Element::new("Blend").with("Duration", seconds(fade))),
                    }
                });
            }),
            Edit::Mask { lane, mask } => self.edit_scopes(|scopes| {
                scopes
                    .get_mut(lane)
                    .into_iter()
                    .for_each(|scope| scope.set(extra::MASK, &mask))
            }),
            Edit::AddLane { mask } => self.add_lane(&mask),
        };
        // Replay starts at the earliest item, so one that does nothing keeps the others where they are.
        if History::read(&self.history).origin > origin {
            self.history
                .children
                .push(Element::new("Item").with("Time", origin));
        }
        selected
    }

    fn add(
        &mut self,
        clips: &[Arc<ClipEntry>],
        lane: usize,
        mut time: f64,
        compiled: &Compiled,
        library: &Library,
    ) -> Option<usize> {
        let (lane, first) = (
            compiled.schedule.lanes.get(lane)?,
            self.history.children.len(),
        );
        let are_siblings = clips.first().is_some_and(|clip| {
            siblings(library, clip)
                .iter()
                .map(|clip| clip.id)
                .eq(clips.iter().map(|clip| clip.id))
        });
        // The setup's files are gone through once, however many clips there are.
        let mut fresh_ids = FreshIds::new(&self.files);
        let mut defs = Vec::new();
        let mut listings = Vec::new();
        for (index, clip) in clips.iter().enumerate() {
            let id = fresh_ids.claim(&library.name(clip));
            // On the base lane a clip holds its last frame, where the engine would drop to the rest pose.
            let def = Element::new(&id).with("scopes", &lane.name);
            defs.push(if lane.is_base {
                def.with("flags", "Persistent")
            } else {
                def
            });
            let fade = if are_siblings && index > 0 {
                SIBLING_FADE
            } else {
                DEFAULT_FADE
            };
            listings
                .push(Element::new(&id).holding([simple_fragment(animation(library, clip), fade)]));
            self.history.children.push(
                Element::new("Item")
                    .with("Time", seconds(time))
                    .with("ScopeMask", &lane.name)
                    .with("FragmentID", id)
                    .with("OptionIdx", 0),
            );
            time += clip.timing.as_ref().map_or(0.0, |timing| {
                f64::from(timing.duration) * if timing.loops { SHOWN_LOOPS } else { 1.0 }
            });
        }
        self.declare_new(defs);
        self.list_fragments(listings);
        self.extend_to(time);
        (!clips.is_empty()).then_some(first)
    }

    fn extend_to(&mut self, time: f64) {
        if time > self.history.number("EndTime", 0.0) {
            self.history.set("EndTime", seconds(time));
        }
    }

    /// Changes the fragment that `item` plays: in place if that affects nothing else, or `for_all` its requests.
    fn redefine(
        &mut self,
        item: usize,
        lane: Option<usize>,
        for_all: bool,
        compiled: &Compiled,
        change: impl FnOnce(&mut Element),
    ) -> Option<usize> {
        let bar = compiled.schedule.bar_of(item)?;
        let stored_id = self
            .history
            .children
            .get(item)?
            .get("FragmentID")?
            .to_owned();
        let scope = &compiled.schedule.lanes.get(lane.unwrap_or(bar.scope))?;
        let mut fragment = bar
            .fragment
            .as_deref()
            .cloned()
            .unwrap_or_else(|| Element::new("Fragment"))
            .with("Tags", "");
        fragment.unset("FragTags");
        change(&mut fragment);

        let old_def = self
            .files
            .get(&self.files.controller_file())
            .and_then(|root| root.child("FragmentDefs")?.child(&bar.label))
            .cloned();
        let requests = self
            .history
            .children
            .iter()
            .filter(|other| other.text_of("FragmentID").eq_ignore_ascii_case(&stored_id))
            .count();
        let fragments = self
            .files
            .databases()
            .flat_map(|(_, root)| database::fragments(root))
            .filter(|(id, _)| id.eq_ignore_ascii_case(&bar.label))
            .count();
        let is_in_place = old_def.is_some() && fragments <= 1 && (requests == 1 || for_all);
        let id = if is_in_place {
            bar.label.clone()
        } else {
            FreshIds::new(&self.files).claim(&stored_id)
        };
        let mut def = Element {
            name: id.clone(),
            ..old_def.clone().unwrap_or_default()
        };
        if lane.is_some() || old_def.is_none() {
            def = Element::new(&id)
                .with("scopes", &scope.name)
                .with("flags", if scope.is_base { "Persistent" } else { "" });
            self.history
                .children
                .get_mut(item)?
                .set("ScopeMask", &scope.name);
        }
        let listing = Element::new(&id).holding([fragment]);
        if is_in_place {
            self.replace_definition(def, listing);
        } else {
            self.declare_new(vec![def]);
            self.list_fragments(vec![listing]);
            self.history.children.get_mut(item)?.set("FragmentID", id);
        }
        Some(item)
    }

    /// Enters new FragmentIDs in the FragmentID file and the controller definition.
    fn declare_new(&mut self, defs: Vec<Element>) {
        let ids = defs.iter().map(|def| &def.name);
        self.files
            .edit(&self.files.controller().fragment_id_file, |root| {
                if root.unsigned("version", 1) == 1 {
                    root.children.extend(ids.map(|id| Element::new(id)));
                } else {
                    root.edit_child("Tags", |tags| {
                        tags.children
                            .extend(ids.map(|id| Element::new("Tag").with("name", id)))
                    });
                }
            });
        self.files.edit(&self.files.controller_file(), |root| {
            root.edit_child("FragmentDefs", |list| list.children.extend(defs))
        });
    }

    /// Adds to the main database. A listing is an element named after a FragmentID, which holds its fragments.
    fn list_fragments(&mut self, listings: Vec<Element>) {
        self.files.edit(&self.files.main_database(), |root| {
            root.edit_child("FragmentList", |list| list.children.extend(listings))
        });
    }

    /// Gives a FragmentID that has at most one fragment another entry in the controller definition, and another listing.
    fn replace_definition(&mut self, def: Element, listing: Element) {
        let id = def.name.clone();
        let replace_in = |list: &mut Element, new: Element| {
            if let Some(old) = list
                .children
                .iter_mut()
                .filter(|old| old.is(&id))
                .min_by_key(|old| old.children.is_empty())
            {
                old.replace_with(new);
            }
        };
        self.files.edit(&self.files.controller_file(), |root| {
            root.edit_child("FragmentDefs", |list| replace_in(list, def))
        });
        let holder = self.files.databases().find(|(_, root)| {
            database::fragments(root).any(|(listed, _)| listed.eq_ignore_ascii_case(&id))
        });
        match holder.map(|(reference, _)| reference.to_owned()) {
            Some(reference) => self.files.edit(&reference, |root| {
                root.edit_child("FragmentList", |list| replace_in(list, listing))
            }),
            None => self.list_fragments(vec![listing]),
        }
    }

    fn edit_scopes(&mut self, edit: impl FnOnce(&mut Vec<Element>)) -> Option<usize> {
        self.files.edit(&self.files.controller_file(), |root| {
            root.edit_child("ScopeDefs", |scopes| edit(&mut scopes.children))
        });
        None
    }

    fn add_lane(&mut self, mask: &str) -> Option<usize> {
        let context = self.files.main_context();
        self.edit_scopes(|scopes| {
            let layer = scopes
                .iter()
                .map(|scope| {
                    scope
                        .unsigned("layer", 0)
                        .saturating_add(scope.unsigned("numLayers", 0))
                })
                .max()
                .unwrap_or(0);
            let name = valid_name(if mask.is_empty() { "Layer" } else { mask });
            let name = if scopes.iter().any(|scope| scope.is(&name)) {
                format!("{name}{layer}")
            } else {
                name
            };
            scopes.push(
                Element::new(&name)
                    .with("layer", layer)
                    .with("numLayers", 1)
                    .with("context", context)
                    .with(extra::MASK, mask),
            );
        })
    }
}
