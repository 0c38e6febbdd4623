//! The cards in the top corner of the 3D view: an alert, progress, an offer, a remark, and what
//! plays beside the clip.

use egui::{Align, Color32, Frame, Label, Layout, Margin, RichText, Ui};

use super::game_progress;
use crate::app::action::Action;
use crate::app::commands::Command;
use crate::app::draft_edit::{DraftEdit, NewMotion};
use crate::app::panels::context::Cx;
use crate::app::panels::icons::Icon;
use crate::app::panels::widgets::{command_button, icon_button, primary, tab};
use crate::app::state::State;
use crate::app::state::drafts::DraftAction;
use crate::app::theme::{self, Tones};
use crate::app::wording::sentence;
use crate::catalog::ClipEntry;

const WIDEST_CARD: f32 = 620.0;

/// Draws the cards that every tab shows: an alert, the progress of opening a game, and an offer.
pub fn notices(ui: &mut Ui, cx: &mut Cx) {
    let state = cx.state;
    let tones = cx.tones;
    ui.set_max_width(ui.available_width().min(WIDEST_CARD));
    if let Some(alert) = alert(state) {
        card(tones, tones.error).show(ui, |ui| alert_contents(ui, cx, &alert));
    }
    if let Some((title, task)) = state.game_being_opened() {
        card(tones, tones.rule).show(ui, |ui| game_progress::draw(ui, cx, title, task));
    }
    if let Some(target) = state.offered_target() {
        card(tones, tones.accent).show(ui, |ui| offer_contents(ui, cx, target));
    }
}

pub fn draw(ui: &mut Ui, cx: &mut Cx) {
    let state = cx.state;
    let tones = cx.tones;
    notices(ui, cx);
    if let Some(remark) = remark(state)
        && Some(&remark) != alert(state).as_ref()
    {
        card(tones, tones.rule).show(ui, |ui| ui.add(Label::new(remark).wrap()));
    }
    if let Some(pinned) = state.actors.pinned() {
        card(tones, tones.rule).show(ui, |ui| pinned_contents(ui, cx, &pinned.name));
    }
    if state.shown_source().is_some() {
        card(tones, tones.rule).show(ui, |ui| source_contents(ui, cx));
    }
}

fn card(tones: Tones, outline: Color32) -> Frame {
    Frame::new()
        .fill(tones.panel.gamma_multiply(0.94))
        .stroke((1.0, outline))
        .corner_radius(6)
        .inner_margin(Margin::symmetric(10, 6))
}

fn alert(state: &State) -> Option<String> {
    let preview = state.viewer.preview.as_ref();
    let failure = preview.and_then(|preview| preview.failure.as_ref());
    let problem = state.messages.alert_beside(failure)?;
    Some(sentence(&problem.brief()))
}

/// Why there is less to see than there might be.
fn remark(state: &State) -> Option<String> {
    match &state.viewer.preview {
        Some(preview) => preview.remark.as_deref().map(sentence),
        None if state.awaits_preview() => None,
        None if state.browser.shown.total > 0 => {
            Some("Click a clip in the list to play it.".into())
        }
        None => Some("Drop a game's folder, a .dat, .g0s or .cpk, or a .mtar here.".into()),
    }
}

fn alert_contents(ui: &mut Ui, cx: &mut Cx, text: &str) {
    ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
        if icon_button(ui, Icon::Close, "Dismiss").clicked() {
            cx.emit(Action::DismissAlert);
        }
        ui.vertical(|ui| ui.add(Label::new(text).wrap()));
    });
}

/// Offers to replace `target` with the clip that is shown.
fn offer_contents(ui: &mut Ui, cx: &mut Cx, target: &ClipEntry) {
    ui.horizontal(|ui| {
        let label = format!("Replace {} with it", cx.state.library().name(target));
        if ui.add(primary(ui, &label)).clicked()
            && let Some(shown) = cx.state.current_entry()
            && let Some(edit) = DraftEdit::replacing(target, NewMotion::Clip(shown.clone()))
        {
            cx.draft(DraftAction::Edit(edit));
        }
        if icon_button(ui, Icon::Close, "Decline").clicked() {
            cx.draft(DraftAction::DismissOffer);
        }
    });
}

fn source_contents(ui: &mut Ui, cx: &mut Cx) {
    ui.horizontal(|ui| {
        let colour = theme::colour(cx.tones.palette.companion);
        ui.label(RichText::new("Source of the conversion").color(colour));
        let ghost = tab(ui, "Ghost", cx.state.drafts.source_is_ghost);
        if ui.add(ghost).clicked() {
            cx.draft(DraftAction::ToggleSourceGhost);
        }
        if icon_button(ui, Icon::Close, "Hide the source").clicked() {
            cx.draft(DraftAction::ToggleSource);
        }
    });
}

fn pinned_contents(ui: &mut Ui, cx: &mut Cx, title: &str) {
    ui.horizontal(|ui| {
        let colour = theme::colour(cx.tones.palette.companion);
        ui.label(RichText::new(title).monospace().color(colour));
        command_button(ui, cx, "Ghost", Command::Ghost);
        if icon_button(ui, Icon::Close, "Unpin")
            .on_hover_text("Unpin")
            .clicked()
        {
            cx.emit(Action::Unpin);
        }
    });
}
