//! The menu that a right click on a clip opens.

use std::sync::Arc;

use egui::{Button, TextWrapMode, Ui};

use crate::app::action::Action;
use crate::app::commands::{CLIP_EDITS, Command};
use crate::app::panels::context::Cx;
use crate::app::panels::menu::indented;
use crate::app::preview::Overlay;
use crate::app::state::actors::ActorChange;
use crate::catalog::{ClipEntry, ClipId};
use crate::library::{BaseChoice, Library};
use crate::scene::{ActorId, Role};
use crate::sequence::Edit;

pub fn draw(ui: &mut Ui, cx: &mut Cx, entry: &Arc<ClipEntry>) {
    let state = cx.state;
    let id = entry.id;
    ui.spacing_mut().item_spacing.y = 1.0;
    let is_starred = state.library().is_starred(entry);
    if item(ui, if is_starred { "Unstar" } else { "Star" }) {
        cx.emit(Action::ToggleSelectedStars(id));
    }
    if item(ui, "Write a note") {
        cx.emit(Action::EditNote(id));
    }
    ui.separator();
    if item(ui, "Export…") {
        run_on_selection(cx, id, Command::Export);
    }
    if item(ui, "Find similar motion") {
        cx.emit(Action::Play(id));
        cx.run(Command::FindSimilar);
    }
    if item(ui, "Pin to compare") {
        cx.emit(Action::Pin(id));
    }
    let is_shown = state.viewer.preview.is_some();
    if item_if(is_shown, ui, "Play as a partner") {
        cx.emit(Action::Actors(ActorChange::AddClip(id, Role::Partner)));
    }
    if item_if(is_shown, ui, "Play in the hand") {
        let role = Role::held_by(ActorId::MAIN);
        cx.emit(Action::Actors(ActorChange::AddClip(id, role)));
    }
    let plays_clip = state.viewer.current_clip().is_some();
    if item_if(plays_clip, ui, "Layer over the clip that plays") {
        cx.emit(Action::Layer(Some(Overlay {
            clip: id,
            mask: None,
        })));
    }
    let shown = state.viewer.current_clip();
    let shown = shown.and_then(|id| state.library().entry(id));
    if shown.is_some_and(|shown| shown.is_additive)
        && item_if(entry.can_be_base(), ui, "Use as the additive clip's base")
    {
        cx.emit(Action::ChooseBase(BaseChoice::Clip(id)));
    }
    if item(ui, "Add to the sequence") {
        run_on_selection(cx, id, Command::Append);
    }
    if item(ui, "Chain start, loop and stop") {
        cx.emit(Action::Play(id));
        cx.run(Command::ChainSiblings);
    }
    let selected = state.shown_editor().and_then(|editor| editor.selected);
    if item_if(selected.is_some(), ui, "Assign to the selected item")
        && let Some(item) = selected
    {
        let clip = entry.clone();
        cx.edit(Edit::Assign { item, clip });
    }
    ui.separator();
    ui.menu_button(indented(ui, "Edit the archive"), |ui| {
        edit_items(ui, cx, entry)
    });
    copy_items(ui, state.library(), entry);
}

/// Offers the commands that change archives, as they would be if the clip were playing.
fn edit_items(ui: &mut Ui, cx: &mut Cx, entry: &ClipEntry) {
    let selected = &cx.state.browser.selected;
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
    for command in CLIP_EDITS {
        if !item_if(cx.state.can_on(command, entry), ui, command.label()) {
            continue;
        }
        cx.emit(Action::Play(entry.id));
        if command == Command::RemoveClips && selected.contains(&entry.id) {
            // Playing the clip selects it alone.
            for other in selected.iter().filter(|other| **other != entry.id) {
                cx.emit(Action::ToggleSelected(*other));
            }
        }
        cx.run(command);
    }
}

/// Runs `command` on the whole selection if the clip is part of it, and else on the clip alone.
fn run_on_selection(cx: &mut Cx, clip: ClipId, command: Command) {
    if !cx.state.browser.selected.contains(&clip) {
        cx.emit(Action::Play(clip));
    }
    cx.run(command);
}

fn copy_items(ui: &mut Ui, library: &Library, entry: &ClipEntry) {
    if item(ui, "Copy the name") {
        let name = match library.game_path(entry) {
            Some(path) => path.into(),
            None => library.name(entry).into_owned(),
        };
        ui.ctx().copy_text(name);
    }
    if let Some(key) = entry.key_text()
        && item(ui, "Copy the key")
    {
        ui.ctx().copy_text(key);
    }
}

/// Adds an item, and returns whether it was clicked.
fn item(ui: &mut Ui, label: &str) -> bool {
    item_if(true, ui, label)
}

/// Like `item`, but greyed out unless it `is_enabled`.
fn item_if(is_enabled: bool, ui: &mut Ui, label: &str) -> bool {
    ui.add_enabled(is_enabled, Button::new(indented(ui, label)))
        .clicked()
}
