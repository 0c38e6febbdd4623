//! The tree of the open clips.

use std::ops::Range;
use std::sync::Arc;

use egui::{Frame, Ui};

use super::columns::{self, Columns};
use super::{clip_row, tree_view};
use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::widgets;
use crate::app::state::branch::{BranchKey, BranchKind};
use crate::app::state::tree::{Branch, Row};
use crate::app::tasks::TaskKind;
use crate::catalog::ClipEntry;
use crate::families::engine_names;

const WHAT_TO_TRY: &str = "A clip must match every word, by its name, its note or what it does. \
                           Under Filters, the Has… menu lists events and motion points.";
const WITHOUT_DICTIONARY: &str = "Most clips of a Fox game have a name only with a dictionary.";
const NO_MATCH_MARGIN: i8 = 20;

pub fn draw(ui: &mut Ui, cx: &mut Cx) {
    let state = cx.state;
    let rows = &state.browser.shown.outline.rows;
    if rows.is_empty() {
        if state.browser.shown.total > 0 {
            no_match(ui, cx);
        } else {
            let text = format!(
                "Drop a game's or a project's folder here. \
                 The clips, models and packages of {} open one by one too.",
                engine_names()
            );
            widgets::placeholder(ui, &text);
        }
        return;
    }
    let mut above_current = Vec::new();
    if let Some(entry) = state
        .viewer
        .current_clip()
        .and_then(|id| state.library().entry(id))
    {
        above_current = BranchKey::above_clip(state.library(), entry);
    }
    let columns = Columns::fitting(ui.available_width(), &state.browser);
    columns::header(ui, cx, &columns);
    tree_view::scrolled(ui, "clips", rows.len(), |ui, visible| {
        reveal(ui, cx, &visible);
        let near = &rows[widgets::with_neighbours(&visible, rows.len())];
        let clips = near.iter().filter_map(Row::item);
        let names: Vec<_> = clips.map(|entry| state.library().name(entry)).collect();
        let branch_names = tree_view::branch_names(near);
        for row in &rows[visible] {
            match row {
                Row::Branch(branch) => ui.push_id(branch.key, |ui| {
                    branch_row(
                        ui,
                        cx,
                        branch,
                        &branch_names,
                        above_current.contains(&branch.key),
                    );
                }),
                Row::Leaf { item, depth } => ui.push_id(item.id, |ui| {
                    clip_row::draw(ui, cx, item, *depth, &columns, &names)
                }),
            };
        }
    });
}

/// Says what else to try, and offers to look for a single word among the events.
fn no_match(ui: &mut Ui, cx: &mut Cx) {
    let word = cx.state.browser.listing.text.trim();
    let is_plain = |letter: char| letter.is_alphanumeric() || letter == '_';
    Frame::new().inner_margin(NO_MATCH_MARGIN).show(ui, |ui| {
        ui.label("No clip matches the search.");
        widgets::hint(ui, WHAT_TO_TRY);
        if cx.state.settings.dictionaries.is_empty() {
            widgets::hint(ui, WITHOUT_DICTIONARY);
        }
        if !word.is_empty() && word.chars().all(is_plain) {
            ui.add_space(widgets::PADDING);
            if ui.button("Look in events").clicked() {
                cx.emit(Action::Search(format!("event:{word}")));
            }
        }
    });
}

/// Scrolls to the clip that should be revealed, once the rows are up to date.
fn reveal(ui: &Ui, cx: &mut Cx, visible: &Range<usize>) {
    let browser = &cx.state.browser;
    let Some(clip) = browser.clip_to_reveal else {
        return;
    };
    if cx.state.tasks.is_running(TaskKind::Search) {
        return;
    }
    cx.emit(Action::ClipRevealed);
    let mut items = browser.shown.outline.rows.iter().map(Row::item);
    if let Some(index) = items.position(|item| item.is_some_and(|entry| entry.id == clip)) {
        tree_view::scroll_to(ui, index, visible);
    }
}

/// Draws a branch. Opening an archive by its name plays its first clip, unless that would replace
/// one of its own or the sequence.
fn branch_row(
    ui: &mut Ui,
    cx: &mut Cx,
    branch: &Branch<Arc<ClipEntry>>,
    neighbours: &[&str],
    holds_current: bool,
) {
    let is_clicked = tree_view::branch_row(ui, cx, branch, neighbours, holds_current);
    let is_closed_archive = !branch.is_open && matches!(branch.kind, BranchKind::Archive(_));
    if is_clicked
        && is_closed_archive
        && !holds_current
        && cx.state.shown_editor().is_none()
        && let Some(first) = &branch.first_item
    {
        cx.emit(Action::Play(first.id));
    }
}
