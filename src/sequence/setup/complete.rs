//! Makes up whichever files a setup lacks from the names that the sequence uses, so that any
//! sequence replays.
//!
//! With no setup at all, each scope that is named gets a lane and each FragmentID plays the clip of
//! its name.

use std::collections::HashSet;

use super::files::{DEFAULT_CONTEXT, SetupFiles};
use crate::formats::mannequin::database::{self, DEFAULT_FADE};
use crate::formats::mannequin::history::{Action, History, NO_FRAGMENT_ID};
use crate::formats::mannequin::{extra, names};
use crate::formats::xml::{Element, valid_name};

const BASE_SCOPE: &str = "FullBody";
/// An empty sequence gets this scope too, so that it has a lane for the upper body.
const UPPER_SCOPE: &str = "Upper";
const MADE_UP_CONTROLLER: &str = "ganiview/controller.xml";
const MADE_UP_DATABASE: &str = "ganiview/clips.adb";

/// Sees to it that `files` has a controller definition, a tag file, a FragmentID file and a
/// database for the main context. `database` is one that came with no preview setup to bind it.
pub fn complete(files: &mut SetupFiles, history: &History, database: Option<&str>) {
    files.preview_mut().name = "MannequinPreview".into();
    let controller_file = files.controller_file();
    if files.get_as(&controller_file, "ControllerDef").is_none() {
        let controller = made_up_controller(files, history);
        files.set_controller(MADE_UP_CONTROLLER, controller);
    }
    name_unnamed_contexts(files);

    if files.get_as(&files.main_database(), "AnimDB").is_none() {
        let reference = database.unwrap_or(MADE_UP_DATABASE);
        if files.get(reference).is_none() {
            files.insert(reference, made_up_database(history));
        }
        bind_main_database(files, reference);
    }

    let controller = files.controller();
    let tags = used_tags(files, history);
    let fragment_ids = used_fragment_ids(files);
    supply_tag_file(files, "Tags", &controller.tag_file, &tags);
    supply_tag_file(
        files,
        "Fragments",
        &controller.fragment_id_file,
        &fragment_ids,
    );
    link_database_to_tag_files(files);
}

/// A fragment of one clip, which fades in over `fade` seconds.
pub fn simple_fragment(animation: Element, fade: f64) -> Element {
    let blend = Element::new("Blend")
        .with("ExitTime", 0)
        .with("StartTime", 0)
        .with("Duration", fade);
    let layer = Element::new("AnimLayer").holding([blend, animation]);
    Element::new("Fragment").with("Tags", "").holding([layer])
}

/// A controller definition with one layer for each scope that the sequence names.
fn made_up_controller(files: &SetupFiles, history: &History) -> Element {
    let scopes = scope_names(history);
    let context = files.main_context();
    let mut scope_defs = Element::new("ScopeDefs");
    for (layer, name) in scopes.iter().enumerate() {
        let def = Element::new(&valid_name(name))
            .with("layer", layer)
            .with("numLayers", 1)
            .with("context", &context);
        scope_defs.children.push(def);
    }

    // Each FragmentID takes the first scope of its first request.
    let mut fragment_defs = Element::new("FragmentDefs");
    let mut seen = HashSet::new();
    for request in history.requests() {
        let id = &request.fragment_id;
        if is_playable(id) && seen.insert(id.to_ascii_lowercase()) {
            let scope = names(&request.scope_mask).next().unwrap_or(scopes[0]);
            let def = Element::new(&valid_name(id)).with("scopes", valid_name(scope));
            fragment_defs.children.push(def);
        }
    }

    // A database that came without its controller definition still says where its tags are.
    let named_by_database = |attribute: &str| {
        let reference = files.databases().find_map(|(_, root)| root.get(attribute));
        reference.unwrap_or_default()
    };
    Element::new("ControllerDef")
        .with(extra::LANES, 1)
        .holding([
            Element::new("Tags").with("filename", named_by_database("TagDef")),
            Element::new("Fragments").with("filename", named_by_database("FragDef")),
            fragment_defs,
            scope_defs,
        ])
}

/// The scopes for a made-up controller definition. There is always a first, for the whole body.
fn scope_names(history: &History) -> Vec<&str> {
    let masks = history.requests().map(|request| &request.scope_mask);
    let mut scopes = distinct(masks.flat_map(|mask| names(mask)));
    let base = base_scope(&scopes, history);
    scopes.retain(|scope| *scope != base);
    scopes.insert(0, base);
    if history.requests().next().is_none() {
        scopes.push(UPPER_SCOPE);
    }
    scopes
}

/// Chooses the scope for layer 0: one that is named for the whole body; else the first, unless some
/// request names no scope and so needs one of its own.
fn base_scope<'a>(scopes: &[&'a str], history: &History) -> &'a str {
    for scope in scopes {
        if scope.eq_ignore_ascii_case("Body") || scope.to_ascii_lowercase().contains("fullbody") {
            return scope;
        }
    }
    let all_name_a_scope = history
        .requests()
        .all(|request| !request.scope_mask.is_empty());
    match scopes.first() {
        Some(first) if all_name_a_scope => first,
        _ => BASE_SCOPE,
    }
}

/// Names the main context if it has no name, as a preview setup could not bind it.
fn name_unnamed_contexts(files: &mut SetupFiles) {
    if files.main_context().is_empty()
        && let Some(controller) = files.controller_mut()
    {
        for scope in &mut controller.child_or_insert("ScopeDefs").children {
            if scope.text_of("context").is_empty() {
                scope.set("context", DEFAULT_CONTEXT);
            }
        }
    }
}

/// A database in which each FragmentID plays the clip of its name.
fn made_up_database(history: &History) -> Element {
    let requested = history
        .requests()
        .map(|request| request.fragment_id.as_str());
    let mut list = Element::new("FragmentList");
    for id in distinct(requested) {
        if is_playable(id) {
            let animation = Element::new("Animation")
                .with("name", id)
                .with(extra::AUTO_LOOP, 1);
            let fragment = simple_fragment(animation, DEFAULT_FADE);
            let listing = Element::new(&valid_name(id)).holding([fragment]);
            list.children.push(listing);
        }
    }
    Element::new("AnimDB").holding([list])
}

/// Makes the preview setup give the main context the database at `reference`.
fn bind_main_database(files: &mut SetupFiles, reference: &str) {
    let context = files.main_context();
    let entries = &mut files.preview_mut().child_or_insert("contexts").children;
    for entry in entries.iter_mut() {
        if entry.flag("enabled") && entry.text_of("context").eq_ignore_ascii_case(&context) {
            entry.set("database", reference);
            return;
        }
    }
    let entry = Element::new("contextData")
        .with("name", &context)
        .with("enabled", 1)
        .with("database", reference)
        .with("context", &context);
    entries.insert(0, entry);
}

/// If the tag file that the controller definition names in `section` is missing, makes one up that
/// defines the names in `used`.
fn supply_tag_file(files: &mut SetupFiles, section: &str, reference: &str, used: &[String]) {
    if files.get_as(reference, "TagDefinition").is_some() {
        return;
    }
    let reference = if reference.is_empty() {
        format!("ganiview/{section}.xml")
    } else {
        reference.to_owned()
    };
    let tags = distinct(used.iter().map(String::as_str))
        .into_iter()
        .map(|name| Element::new("Tag").with("name", name));
    let file = Element::new("TagDefinition")
        .with("version", 2)
        .holding([Element::new("Tags").holding(tags)]);
    files.insert(&reference, file);
    if let Some(controller) = files.controller_mut() {
        let link = controller.child_or_insert(section);
        link.set("filename", reference);
    }
}

/// Makes the main database name its tag files, which the engine needs to load it.
fn link_database_to_tag_files(files: &mut SetupFiles) {
    let controller = files.controller();
    if let Some(database) = files.get_mut(&files.main_database())
        && !database.has("Def")
        && !database.has("FragDef")
    {
        database.set("FragDef", controller.fragment_id_file);
        database.set("TagDef", controller.tag_file);
    }
}

/// Every tag that the sequence sets or its setup asks for, with repeats.
fn used_tags(files: &SetupFiles, history: &History) -> Vec<String> {
    let mut elements = Vec::new();
    for (_, file) in files.iter() {
        elements.extend(file.all());
    }
    elements.extend(files.preview.all());

    let mut lists = Vec::new();
    for item in &history.items {
        if let Action::Tags(list) = &item.action {
            lists.push(list.as_str());
        }
    }
    lists.extend(elements.iter().map(|element| element.text_of("Tags")));
    for variant in elements.iter().filter(|element| element.is("Variant")) {
        lists.push(variant.text_of("from"));
        lists.push(variant.text_of("to"));
    }
    lists
        .into_iter()
        .flat_map(names)
        .map(String::from)
        .collect()
}

/// Every FragmentID in the controller definition and the databases, with repeats.
fn used_fragment_ids(files: &SetupFiles) -> Vec<String> {
    let defs = files.controller().fragments;
    let mut ids: Vec<String> = defs.into_iter().map(|def| def.name).collect();
    for (_, root) in files.databases() {
        ids.extend(database::fragments(root).map(|(id, _)| id.to_owned()));
    }
    ids
}

/// The names in order of first use, without empty ones or repeats in any letter case.
fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = HashSet::new();
    names
        .filter(|name| !name.is_empty() && seen.insert(name.to_ascii_lowercase()))
        .collect()
}

fn is_playable(fragment_id: &str) -> bool {
    !fragment_id.is_empty() && !fragment_id.eq_ignore_ascii_case(NO_FRAGMENT_ID)
}
