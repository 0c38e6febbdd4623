//! Makes up whichever files a setup lacks from the names that the sequence uses, so that any sequence replays.
//!
//! With no setup at all, each scope that is named gets a lane and each FragmentID plays the clip of its name.

use std::collections::HashSet;
use std::sync::Arc;

use super::files::SetupFiles;
use crate::formats::mannequin::controller::Controller;
use crate::formats::mannequin::database::{self, DEFAULT_FADE};
use crate::formats::mannequin::history::{Action, History};
use crate::formats::mannequin::preview::Preview;
use crate::formats::mannequin::{extra, names};
use crate::formats::xml::{Element, valid_name};

const BASE_SCOPE: &str = "FullBody";
const DEFAULT_CONTEXT: &str = "Character";

/// In order of first use, ignoring case.
fn distinct<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = HashSet::new();
    names
        .into_iter()
        .filter(|name| !name.is_empty() && seen.insert(name.to_ascii_lowercase()))
        .collect()
}

/// A fragment of one clip.
pub fn simple_fragment(animation: Element, fade: f64) -> Element {
    let blend = Element::new("Blend")
        .with("ExitTime", 0)
        .with("StartTime", 0)
        .with("Duration", fade);
    Element::new("Fragment")
        .with("Tags", "")
        .holding([Element::new("AnimLayer").holding([blend, animation])])
}

impl SetupFiles {
    pub fn controller_file(&self) -> String {
        Preview::read(&self.preview).controller_file
    }

    pub fn controller(&self) -> Controller {
        self.get(&self.controller_file())
            .map(Controller::read)
            .unwrap_or_default()
    }

    /// The context of the character that is shown.
    pub fn main_context(&self) -> String {
        let (scopes, contexts) = (
            self.controller().scopes,
            Preview::read(&self.preview).contexts,
        );
        let has_scopes = |context: &str| {
            scopes.is_empty()
                || scopes
                    .iter()
                    .any(|scope| scope.context.eq_ignore_ascii_case(context))
        };
        let bound = contexts
            .into_iter()
            .find(|entry| entry.enabled && has_scopes(&entry.context))
            .map(|entry| entry.context);
        let lowest = scopes
            .iter()
            .min_by_key(|scope| (scope.layer_count == 0, scope.layer))
            .map(|scope| scope.context.clone());
        bound.or(lowest).unwrap_or_else(|| DEFAULT_CONTEXT.into())
    }

    pub fn main_database(&self) -> String {
        let context = self.main_context();
        let entry = Preview::read(&self.preview)
            .contexts
            .into_iter()
            .find(|entry| entry.enabled && entry.context.eq_ignore_ascii_case(&context));
        entry.map(|entry| entry.database).unwrap_or_default()
    }

    /// `database` is one that the user supplied with no preview setup to bind it.
    pub fn complete(&mut self, history: &History, database: Option<&str>) {
        Arc::make_mut(&mut self.preview).name = "MannequinPreview".into();
        if self
            .get_as(&self.controller_file(), "ControllerDef")
            .is_none()
        {
            self.add_controller(history);
        }
        self.name_unnamed_contexts();
        if self.get_as(&self.main_database(), "AnimDB").is_none() {
            self.bind_database(database.unwrap_or("ganiview/clips.adb"), history);
        }
        let (controller, file) = (self.controller(), self.controller_file());
        let ids = self
            .databases()
            .flat_map(|(_, root)| database::fragments(root))
            .map(|(id, _)| id.to_owned());
        let ids: Vec<String> = controller
            .fragments
            .iter()
            .map(|def| def.name.clone())
            .chain(ids)
            .collect();
        for (section, reference, used) in [
            ("Tags", controller.tag_file, self.used_tags(history)),
            ("Fragments", controller.fragment_id_file, ids),
        ] {
            if self.get_as(&reference, "TagDefinition").is_none() {
                let reference = if reference.is_empty() {
                    format!("ganiview/{section}.xml")
                } else {
                    reference
                };
                let tags = distinct(used.iter().map(String::as_str))
                    .into_iter()
                    .map(|name| Element::new("Tag").with("name", name));
                self.insert(
                    &reference,
                    Element::new("TagDefinition")
                        .with("version", 2)
                        .holding([Element::new("Tags").holding(tags)]),
                );
                self.edit(&file, |root| {
                    root.edit_child(section, |child| child.set("filename", &reference))
                });
            }
        }
        let controller = self.controller();
        self.edit(&self.main_database(), |root| {
            if !root.has("Def") && !root.has("FragDef") {
                root.set("FragDef", controller.fragment_id_file);
                root.set("TagDef", controller.tag_file);
            }
        });
    }

    fn add_controller(&mut self, history: &History) {
        let context = self.main_context();
        let mut scopes = distinct(
            history
                .requests()
                .flat_map(|request| names(&request.scope_mask)),
        );
        let is_whole_body = |scope: &&str| {
            scope.eq_ignore_ascii_case("Body") || scope.to_ascii_lowercase().contains("fullbody")
        };
        let needs_base = scopes.is_empty()
            || history
                .requests()
                .any(|request| request.scope_mask.is_empty());
        let base = scopes
            .iter()
            .copied()
            .find(is_whole_body)
            .or(scopes.first().copied().filter(|_| !needs_base))
            .unwrap_or(BASE_SCOPE);
        scopes.retain(|scope| *scope != base);
        if history.requests().next().is_none() {
            scopes.push("Upper");
        }
        let scope = |(name, layer): (&str, usize)| {
            Element::new(&valid_name(name))
                .with("layer", layer)
                .with("numLayers", 1)
                .with("context", &context)
        };
        let mut seen = HashSet::new();
        let first_uses = history.requests().filter(|request| {
            is_playable(&request.fragment_id)
                && seen.insert(request.fragment_id.to_ascii_lowercase())
        });
        let defs = first_uses.map(|request| {
            Element::new(&valid_name(&request.fragment_id)).with(
                "scopes",
                valid_name(names(&request.scope_mask).next().unwrap_or(base)),
            )
        });
        // A database that came without its controller definition still says where its tags are.
        let file = |attribute: &str| {
            self.databases()
                .find_map(|(_, root)| root.get(attribute))
                .unwrap_or_default()
                .to_owned()
        };
        let controller = Element::new("ControllerDef")
            .with(extra::LANES, 1)
            .holding([
                Element::new("Tags").with("filename", file("TagDef")),
                Element::new("Fragments").with("filename", file("FragDef")),
                Element::new("FragmentDefs").holding(defs),
                Element::new("ScopeDefs")
                    .holding(std::iter::once(base).chain(scopes).zip(0..).map(scope)),
            ]);
        self.insert("ganiview/controller.xml", controller);
        Arc::make_mut(&mut self.preview).edit_child("controllerDef", |child| {
            child.set("filename", "ganiview/controller.xml")
        });
    }

    /// A preview setup cannot bind a context that has no name.
    fn name_unnamed_contexts(&mut self) {
        if self.main_context().is_empty() {
            let name = |scopes: &mut Element| {
                scopes
                    .children
                    .iter_mut()
                    .filter(|scope| scope.text_of("context").is_empty())
                    .for_each(|scope| scope.set("context", DEFAULT_CONTEXT))
            };
            self.edit(&self.controller_file(), |root| {
                root.edit_child("ScopeDefs", name)
            });
        }
    }

    fn bind_database(&mut self, reference: &str, history: &History) {
        if self.get(reference).is_none() {
            let ids = distinct(
                history
                    .requests()
                    .map(|request| request.fragment_id.as_str()),
            )
            .into_iter()
            .filter(|id| is_playable(id));
            let own_clip = |id: &str| {
                simple_fragment(
                    Element::new("Animation")
                        .with("name", id)
                        .with(extra::AUTO_LOOP, 1),
                    DEFAULT_FADE,
                )
            };
            let list = Element::new("FragmentList")
                .holding(ids.map(|id| Element::new(&valid_name(id)).holding([own_clip(id)])));
            self.insert(reference, Element::new("AnimDB").holding([list]));
        }
        let context = self.main_context();
        Arc::make_mut(&mut self.preview).edit_child("contexts", |contexts| {
            match contexts.children.iter_mut().find(|entry| {
                entry.flag("enabled") && entry.text_of("context").eq_ignore_ascii_case(&context)
            }) {
                Some(entry) => entry.set("database", reference),
                None => {
                    let entry = Element::new("contextData")
                        .with("name", &context)
                        .with("enabled", 1)
                        .with("database", reference)
                        .with("context", &context);
                    contexts.children.insert(0, entry);
                }
            }
        });
    }

    fn used_tags(&self, history: &History) -> Vec<String> {
        let changes = history.items.iter().filter_map(|item| {
            if let Action::Tags(tags) = &item.action {
                Some(tags.as_str())
            } else {
                None
            }
        });
        let elements: Vec<&Element> = self
            .iter()
            .flat_map(|(_, file)| file.all())
            .chain(self.preview.all())
            .collect();
        let variants = elements
            .iter()
            .filter(|element| element.is("Variant"))
            .flat_map(|variant| [variant.text_of("from"), variant.text_of("to")]);
        changes
            .chain(elements.iter().map(|element| element.text_of("Tags")))
            .chain(variants)
            .flat_map(names)
            .map(String::from)
            .collect()
    }
}

/// The editor writes `none` for a request that has no FragmentID.
fn is_playable(fragment_id: &str) -> bool {
    !fragment_id.is_empty() && !fragment_id.eq_ignore_ascii_case("none")
}
