//! Changes to a sequence, made on its XML so that what is saved is what was replayed.
//!
//! Blend time, looping and the clip belong to a fragment, not to a request. To change them for one item, it gets a
//! FragmentID of its own.

use std::sync::Arc;

use super::complete::simple_fragment;
use super::{Compiled, Sequence};
use crate::formats::mannequin::database::{self, DEFAULT_FADE};
use crate::formats::mannequin::history::History;
use crate::formats::mannequin::xml::{Element, valid_name};
use crate::formats::mannequin::{extra, names};
use crate::library::{ClipEntry, Library};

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

/// The `_st`, `_lp` and `_ed` clips that go with `entry`, in that order; empty unless there are at least two.
pub fn siblings(library: &Library, entry: &ClipEntry) -> Vec<Arc<ClipEntry>> {
    const STAGES: [&str; 3] = ["st", "lp", "ed"];
    let name = library.name(entry);
    let words: Vec<&str> = name.split('_').collect();
    let (before, after) = match words.iter().rposition(|word| STAGES.contains(word)) {
        Some(at) => (words.get(..at).unwrap_or_default(), words.get(at + 1..).unwrap_or_default()),
        None => (words.as_slice(), &[][..]),
    };
    let clips = library.archive(entry.id.archive).map(|archive| archive.clips.as_slice()).unwrap_or_default();
    let named = |words: &[&[&str]]| clips.iter().find(|clip| library.name(clip) == words.concat().join("_")).cloned();
    // Starts and stops often come per foot (`_st_l`) while the loop does not, and some loops have no `_lp`.
    let stage = |stage: &str| {
        named(&[before, &[stage], after])
            .or_else(|| named(&[before, &[stage]]))
            .or_else(|| named(&[before]).filter(|_| stage == "lp"))
    };
    Some(STAGES.into_iter().filter_map(stage).collect::<Vec<_>>()).filter(|found| found.len() > 1).unwrap_or_default()
}

fn seconds(time: f64) -> f64 {
    (time * 1e6).round() / 1e6
}

fn animation(library: &Library, clip: &ClipEntry) -> Element {
    let mut animation = Element::new("Animation").with("name", library.name(clip));
    set_loop(&mut animation, clip.timing.as_ref().is_ok_and(|timing| timing.loops));
    clip.key_text().into_iter().for_each(|key| animation.set(extra::KEY, key));
    // Saving writes the whole path; until then the name tells apart archives that share a clip.
    clip.source
        .file()
        .and_then(|(path, _)| path.file_name())
        .into_iter()
        .for_each(|file| animation.set(extra::ARCHIVE, file.to_string_lossy()));
    animation
}

pub(super) fn set_loop(element: &mut Element, on: bool) {
    let others = names(element.text_of("flags")).filter(|flag| !flag.eq_ignore_ascii_case("Loop"));
    match others.chain(on.then_some("Loop")).collect::<Vec<_>>().join("+") {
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
            Edit::Add { clips, lane, time } => self.add(&clips, lane, origin + time, compiled, library),
            Edit::Assign { item, clip } => self.redefine(item, None, true, compiled, |fragment| {
                let fade = fragment
                    .all()
                    .iter()
                    .find(|element| element.is("Blend"))
                    .map_or(DEFAULT_FADE, |blend| blend.number("Duration", DEFAULT_FADE));
                *fragment = simple_fragment(animation(library, &clip), fade);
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
                self.history.children.get_mut(item)?.set("Time", seconds(origin + time.max(0.0)));
                Some(item)
            }
            Edit::Delete { item } => {
                self.history.children.get(item)?;
                self.history.children.remove(item);
                None
            }
            Edit::Trump { item, on } => {
                self.history.children.get_mut(item)?.set("Trump", u8::from(on));
                Some(item)
            }
            Edit::Loop { item, on } => self.redefine(item, None, false, compiled, |fragment| {
                fragment.edit_child("AnimLayer", |layer| match layer.children.as_mut_slice() {
                    [.., blend, clip] => {
                        [(blend, false), (clip, on)].into_iter().for_each(|(element, on)| set_loop(element, on))
                    }
                    clips => clips.iter_mut().for_each(|clip| set_loop(clip, on)),
                });
            }),
            Edit::Blend { item, seconds: fade } => self.redefine(item, None, false, compiled, |fragment| {
                fragment.edit_child("AnimLayer", |layer| {
                    match layer.children.first_mut().filter(|first| first.is("Blend")) {
                        Some(blend) => blend.set("Duration", seconds(fade)),
                        None => layer.children.insert(0, Element::new("Blend").with("Duration", seconds(fade))),
                    }
                });
            }),
            Edit::Mask { lane, mask } => self
                .edit_scopes(|scopes| scopes.get_mut(lane).into_iter().for_each(|scope| scope.set(extra::MASK, &mask))),
            Edit::AddLane { mask } => self.add_lane(&mask),
        };
        // Replay starts at the earliest item, so one that does nothing keeps the others where they are.
        if History::read(&self.history).origin > origin {
            self.history.children.push(Element::new("Item").with("Time", origin));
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
        let (lane, first) = (compiled.schedule.lanes.get(lane)?, self.history.children.len());
        let are_siblings = clips.first().is_some_and(|clip| {
            siblings(library, clip).iter().map(|clip| clip.id).eq(clips.iter().map(|clip| clip.id))
        });
        for (index, clip) in clips.iter().enumerate() {
            let id = self.unused_id(&library.name(clip));
            // On the base lane a clip holds its last frame, where the engine would drop to the rest pose.
            let def = Element::new(&id).with("scopes", &lane.name);
            self.declare(if lane.is_base { def.with("flags", "Persistent") } else { def });
            self.define(
                &id,
                simple_fragment(
                    animation(library, clip),
                    if are_siblings && index > 0 { SIBLING_FADE } else { DEFAULT_FADE },
                ),
            );
            self.history.children.push(
                Element::new("Item")
                    .with("Time", seconds(time))
                    .with("ScopeMask", &lane.name)
                    .with("FragmentID", id)
                    .with("OptionIdx", 0),
            );
            time += clip
                .timing
                .as_ref()
                .map_or(0.0, |timing| f64::from(timing.duration) * if timing.loops { SHOWN_LOOPS } else { 1.0 });
        }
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
        let stored_id = self.history.children.get(item)?.get("FragmentID")?.to_owned();
        let scope = &compiled.schedule.lanes.get(lane.unwrap_or(bar.scope))?;
        let mut fragment = bar.fragment.clone().unwrap_or_else(|| Element::new("Fragment")).with("Tags", "");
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
        let id = if is_in_place { bar.label.clone() } else { self.unused_id(&stored_id) };
        let mut def = Element { name: id.clone(), ..old_def.clone().unwrap_or_default() };
        if lane.is_some() || old_def.is_none() {
            def = Element::new(&id)
                .with("scopes", &scope.name)
                .with("flags", if scope.is_base { "Persistent" } else { "" });
            self.history.children.get_mut(item)?.set("ScopeMask", &scope.name);
        }
        self.declare(def);
        self.define(&id, fragment);
        if !is_in_place {
            self.history.children.get_mut(item)?.set("FragmentID", id);
        }
        Some(item)
    }

    fn unused_id(&self, wish: &str) -> String {
        let defined = self.files.iter().filter(|(_, file)| file.is("TagDefinition")).flat_map(|(_, file)| file.all());
        let taken: std::collections::HashSet<String> =
            defined.flat_map(|tag| [tag.text_of("name"), &tag.name]).map(str::to_ascii_lowercase).collect();
        let base = valid_name(wish);
        let mut names = std::iter::once(base.clone()).chain((2..).map(|number: usize| format!("{base}_{number}")));
        names.find(|name| !taken.contains(&name.to_ascii_lowercase()) && name != "none").unwrap_or_default()
    }

    /// Enters a FragmentID in the controller definition and, if it is new there, in the FragmentID file.
    fn declare(&mut self, def: Element) {
        let (id, mut is_new) = (def.name.clone(), true);
        self.files.edit(&self.files.controller_file(), |root| {
            root.edit_child("FragmentDefs", |defs| match defs.children.iter_mut().find(|old| old.is(&id)) {
                Some(old) => (*old, is_new) = (def, false),
                None => defs.children.push(def),
            });
        });
        self.files.edit(&self.files.controller().fragment_id_file, |root| match root.unsigned("version", 1) {
            _ if !is_new => {}
            1 => root.children.push(Element::new(&id)),
            _ => root.edit_child("Tags", |tags| tags.children.push(Element::new("Tag").with("name", &id))),
        });
    }

    /// Makes `fragment` the only one of `id`.
    fn define(&mut self, id: &str, fragment: Element) {
        let holders =
            self.files.databases().filter(|(_, root)| root.section("FragmentList").iter().any(|listed| listed.is(id)));
        for reference in holders.map(|(reference, _)| reference.to_owned()).collect::<Vec<_>>() {
            self.files.edit(&reference, |root| {
                root.edit_child("FragmentList", |list| list.children.retain(|listed| !listed.is(id)))
            });
        }
        let listed = Element::new(id).holding([fragment]);
        self.files.edit(&self.files.main_database(), |root| {
            root.edit_child("FragmentList", |list| list.children.push(listed))
        });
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
                .map(|scope| scope.unsigned("layer", 0).saturating_add(scope.unsigned("numLayers", 0)))
                .max()
                .unwrap_or(0);
            let name = valid_name(if mask.is_empty() { "Layer" } else { mask });
            let name = if scopes.iter().any(|scope| scope.is(&name)) { format!("{name}{layer}") } else { name };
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
