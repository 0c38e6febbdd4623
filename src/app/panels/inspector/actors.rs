//! The list of actors, and the clips that are suggested to join them.

use egui::{Align, Rect, Response, Ui, vec2};

use super::{fold, model_picker, picker};
use crate::analysis::{Company, Suggestion};
use crate::app::action::Action;
use crate::app::commands::Command;
use crate::app::panels::context::Cx;
use crate::app::panels::icons::Icon;
use crate::app::panels::widgets::{self, RowLook, choice, cut_left, cut_right, field, hint};
use crate::app::preview::Preview;
use crate::app::settings::Fold;
use crate::app::state::actors::{ActorChange, ModelPurpose};
use crate::app::theme;
use crate::app::wording::sentence;
use crate::scene::{ActorId, ActorRequest, AddedActor, Role, SequenceActor};

const ICON_WIDTH: f32 = 22.0;
const ROLE_WIDTH: f32 = 48.0;
const PROP_INDENT: f32 = 12.0;

/// One line of the list.
struct ActorRow<'a> {
    id: ActorId,
    name: &'a str,
    role: &'static str,
    is_prop: bool,
    is_loaded: bool,
    /// The characters of a sequence belong to its setup, and can only be hidden.
    is_removable: bool,
}

pub fn draw(ui: &mut Ui, cx: &mut Cx, preview: &Preview) {
    let actors = &cx.state.actors;
    let has_others = actors.added.has_any();
    if !has_others && preview.bound().figure.skeleton.is_empty() {
        return;
    }
    if !fold::heading(ui, cx, Fold::Actors, "Actors") {
        return;
    }
    if has_others {
        ui.scope(|ui| list(ui, cx, preview));
    }
    if let Some(request) = actors.added.request(actors.selected) {
        details(ui, cx, preview, request);
    }
    let holder = match actors.added.request(actors.selected) {
        Some(request) => request.role.holder().unwrap_or(request.id),
        None => ActorId::MAIN,
    };
    let button = ui
        .button("Hold a model…")
        .on_hover_text("Put a weapon, or any other model, in the hand");
    model_picker::attach(cx, &button, ModelPurpose::PropOf(holder));
    ui.scope(|ui| suggestions(ui, cx));
}

fn list(ui: &mut Ui, cx: &mut Cx, preview: &Preview) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let actors = &cx.state.actors;
    let characters = &actors.added.characters;
    let name = match characters.main() {
        Some(main) if !characters.others().is_empty() => main.name(),
        _ => &preview.title,
    };
    let main = ActorRow {
        id: ActorId::MAIN,
        name,
        role: "main",
        is_prop: false,
        is_loaded: true,
        is_removable: actors.successor().is_some(),
    };
    actor_and_props(ui, cx, &main);
    for character in characters.others() {
        if character.holder.is_none() {
            actor_and_props(ui, cx, &row_of_character(character));
        }
    }
    for request in &cx.state.actors.added.requests {
        if request.role.holder().is_none() {
            actor_and_props(ui, cx, &row_of(cx, request));
        }
    }
}

fn actor_and_props(ui: &mut Ui, cx: &mut Cx, row: &ActorRow) {
    ui.push_id(row.id, |ui| actor_row(ui, cx, row));
    for character in cx.state.actors.added.characters.others() {
        if character
            .holder
            .as_ref()
            .is_some_and(|holder| holder.id == row.id)
        {
            actor_and_props(ui, cx, &row_of_character(character));
        }
    }
    for request in &cx.state.actors.added.requests {
        if request.role.holder() == Some(row.id) {
            actor_and_props(ui, cx, &row_of(cx, request));
        }
    }
}

fn row_of<'a>(cx: &Cx<'a>, request: &ActorRequest) -> ActorRow<'a> {
    let loaded = cx.state.actors.added.get(request.id);
    ActorRow {
        id: request.id,
        name: loaded.map_or(absence_of(request), |actor| &actor.name),
        role: match request.role {
            Role::Held { .. } => "held",
            Role::Partner => "partner",
            Role::Pinned { .. } => "pinned",
        },
        is_prop: request.role.holder().is_some(),
        is_loaded: loaded.is_some(),
        is_removable: true,
    }
}

fn row_of_character(character: &SequenceActor) -> ActorRow<'_> {
    ActorRow {
        id: character.id,
        name: character.name(),
        role: match character.holder {
            Some(_) => "attached",
            None => "",
        },
        is_prop: character.holder.is_some(),
        is_loaded: true,
        is_removable: false,
    }
}

/// Returns what stands in the list for an actor that has nothing to play just now.
fn absence_of(request: &ActorRequest) -> &'static str {
    match request.role {
        Role::Partner if request.goes_with.is_some() => "No partner for this clip",
        Role::Held { .. } => "Nothing held in this clip",
        Role::Partner | Role::Pinned { .. } => "Its clip is not open",
    }
}

fn actor_row(ui: &mut Ui, cx: &mut Cx, row: &ActorRow) {
    let actors = &cx.state.actors;
    let tones = cx.tones;
    let name = row.name;
    let look = RowLook {
        is_selected: actors.selected == row.id,
        is_current: false,
    };
    let response = widgets::row(ui, &format!("Actor {name}"), look);
    let mut rest = response.rect;
    if row.is_prop {
        cut_left(&mut rest, PROP_INDENT);
    }

    let is_hidden = actors.is_hidden(row.id);
    let (icon, verb) = if is_hidden {
        (Icon::EyeShut, "Show")
    } else {
        (Icon::Eye, "Hide")
    };
    if icon_for(ui, cut_left(&mut rest, ICON_WIDTH), icon, verb, name).clicked() {
        cx.emit(Action::Actors(ActorChange::ToggleHidden(row.id)));
    }
    let cell = cut_right(&mut rest, ICON_WIDTH);
    if row.is_removable && icon_for(ui, cell, Icon::Close, "Remove", name).clicked() {
        cx.emit(Action::Actors(ActorChange::Remove(row.id)));
    }

    if row.is_loaded {
        let cell = cut_right(&mut rest, ROLE_WIDTH);
        widgets::text(ui, cell, Align::Max, row.role, theme::small(), tones.dim);
        let colour = if is_hidden { tones.dim } else { tones.text };
        widgets::name(ui, rest, name, theme::mono(), colour);
    } else {
        widgets::text(ui, rest, Align::Min, name, theme::small(), tones.dim);
    }
    if response.on_hover_text(name).clicked() {
        cx.emit(Action::Actors(ActorChange::Select(row.id)));
    }
}

fn icon_for(ui: &mut Ui, cell: Rect, icon: Icon, verb: &str, name: &str) -> Response {
    widgets::icon_at(ui, cell, icon, &format!("{verb} {name}")).on_hover_text(verb)
}

/// Draws what can be set for the selected actor.
fn details(ui: &mut Ui, cx: &mut Cx, preview: &Preview, request: &ActorRequest) {
    let Some(actor) = cx.state.actors.added.get(request.id) else {
        match request.goes_with {
            Some(_) => hint(ui, "No open clip goes with the one that plays."),
            None => hint(ui, "Its clip is not open, or cannot be read."),
        }
        return;
    };
    let model = match &actor.resolved.character.skeleton {
        Some(skeleton) => skeleton.name(),
        None => "None".into(),
    };
    field(ui, "Model", |ui| {
        let button = picker::button(ui, cx, "Actor's model", &model);
        model_picker::attach(cx, &button, ModelPurpose::BodyOf(actor.id));
    });
    match request.role {
        Role::Held { .. } => field(ui, "Held at", |ui| socket(ui, cx, actor)),
        Role::Pinned { .. } => field(ui, "Shown as", |ui| {
            widgets::command_button(ui, cx, "A ghost", Command::Ghost);
        }),
        Role::Partner => {}
    }
    if let Some(need) = &actor.resolved.need {
        hint(ui, &sentence(need));
    }
    if let Some(borrowed) = &actor.socket.borrowed {
        let lender = &borrowed.clip_name;
        hint(
            ui,
            &format!("This clip has no motion point for it, so that of {lender} is used."),
        );
    } else if request.role.holder() == Some(ActorId::MAIN) && lacks_point(preview, actor) {
        hint(
            ui,
            "This clip has no motion point for it, so the grip is a guess.",
        );
    }
}

/// Whether `prop` follows a motion point that the clip of `holder` does not have.
fn lacks_point(holder: &Preview, prop: &AddedActor) -> bool {
    match (holder.actor.motion.bound(), prop.socket.point) {
        (Some(bound), Some(hash)) => bound.clip.points.iter().all(|point| point.hash != hash),
        _ => false,
    }
}

fn socket(ui: &mut Ui, cx: &mut Cx, actor: &AddedActor) {
    let current = actor.socket.name.as_str();
    let mut names: Vec<&str> = actor.sockets.iter().map(|each| &*each.name).collect();
    if !names.contains(&current) {
        names.insert(0, current);
    }
    let options = names.into_iter().map(|name| (name, name.to_owned()));
    if let Some(name) = choice(ui, "Held at", ui.available_width(), &current, options) {
        cx.emit(Action::Actors(ActorChange::HoldAt(actor.id, name.into())));
    }
}

fn suggestions(ui: &mut Ui, cx: &mut Cx) {
    let actors = &cx.state.actors;
    let mut offered: Vec<&Suggestion> = actors.suggestions.iter().collect();
    offered.retain(|suggestion| !actors.plays(suggestion.entry.id));
    let Some(best) = offered.first() else {
        return;
    };
    if best.is_by_name {
        hint(ui, "Of equal length and like name. Click to play with:");
    } else {
        hint(ui, "A guess from length and motion. Click to play with:");
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    for suggestion in offered {
        ui.push_id(suggestion.entry.id, |ui| suggestion_row(ui, cx, suggestion));
    }
}

fn suggestion_row(ui: &mut Ui, cx: &mut Cx, suggestion: &Suggestion) {
    let tones = cx.tones;
    let name = cx.state.library().name(&suggestion.entry);
    let response = widgets::row(ui, &format!("Play with {name}"), RowLook::default());
    let mut rest = response.rect.shrink2(vec2(4.0, 0.0));
    let role = match suggestion.company {
        Company::Prop => "held",
        Company::Partner => "partner",
    };
    let cell = cut_right(&mut rest, ROLE_WIDTH);
    widgets::text(ui, cell, Align::Max, role, theme::small(), tones.dim);
    widgets::name(ui, rest, &name, theme::mono(), tones.accent);
    let tooltip = format!("{name}, in {}", suggestion.entry.source.file_name());
    if response.on_hover_text(tooltip).clicked() {
        cx.emit(Action::Actors(ActorChange::Accept(suggestion.clone())));
    }
}
