//! One clip's row in the list.

use std::borrow::Cow;
use std::sync::Arc;

use egui::{Align, Color32, Rect, Response, Ui};

use super::clip_menu;
use super::columns::{Columns, NumberCell};
use crate::analysis::{Facts, Measure};
use crate::app::action::Action;
use crate::app::panels::clip_drop::{self, DraggedClips};
use crate::app::panels::context::Cx;
use crate::app::panels::icons::{self, Icon};
use crate::app::panels::labels::{LEAST_SPEED, LEAST_TURN};
use crate::app::panels::star;
use crate::app::panels::widgets::{self, RowLook, cut_right};
use crate::app::state::branch::is_clip_file_of_game;
use crate::app::state::listing::{Order, modders_number};
use crate::app::theme;
use crate::catalog::ClipEntry;
use crate::library::Library;

const ICON_WIDTH: f32 = 15.0;

/// Draws the row, with a name that differs from those of its `neighbours`.
pub fn draw(
    ui: &mut Ui,
    cx: &mut Cx,
    entry: &Arc<ClipEntry>,
    depth: usize,
    columns: &Columns,
    neighbours: &[Cow<str>],
) {
    let state = cx.state;
    let tones = cx.tones;
    let name = state.library().name(entry);
    let look = RowLook {
        is_selected: state.browser.selected.contains(&entry.id),
        is_current: state.viewer.current_clip() == Some(entry.id),
    };
    let response = widgets::row(ui, &name, look);
    let cells = columns.cells(response.rect, depth);

    let mut name_cell = cells.name;
    if state.library().is_starred(entry) || response.contains_pointer() {
        let cell = cut_right(&mut name_cell, ICON_WIDTH);
        star::button(ui, cx, cell, entry, "Star");
    }
    if state.drafts.mark(entry).is_some() {
        let centre = cut_right(&mut name_cell, ICON_WIDTH).center();
        icons::paint(ui.painter(), Icon::Changed, centre, tones.accent);
    }
    let colour = if entry.timing.is_err() {
        tones.error
    } else if look.is_current {
        tones.accent
    } else {
        tones.text
    };
    let is_whole = name_and_note(ui, cx, name_cell, entry, neighbours, colour);

    mark(ui, cx, cells.mark, entry);
    for NumberCell { column, rect } in cells.numbers {
        if let Some(text) = number_text(state.library(), entry, column.order) {
            // A long number may run into the margin.
            let cell = rect.with_min_x(response.rect.left());
            widgets::text(ui, cell, Align::Max, &text, theme::mono(), tones.dim);
        }
    }

    respond_to_clip(ui, cx, &response, entry);
    if let Err(damage) = &entry.timing {
        response.on_hover_text(damage);
    } else if let Some(mark) = state.drafts.mark(entry) {
        response.on_hover_text(format!("{name}: {}", mark.label()));
    } else if let Some(note) = state.library().note(entry) {
        response.on_hover_text(format!("{name}\n{note}"));
    } else if entry.is_additive {
        response.on_hover_text(format!("{name}\nAdditive: it plays over another clip"));
    } else if !is_whole {
        response.on_hover_text(name);
    }
}

/// Writes the clip's name and marks its note, and returns whether the whole name is there. A note
/// says more than a key, and takes its place.
fn name_and_note(
    ui: &Ui,
    cx: &Cx,
    mut cell: Rect,
    entry: &ClipEntry,
    neighbours: &[Cow<str>],
    colour: Color32,
) -> bool {
    let library = cx.state.library();
    if let Some(note) = library.note(entry) {
        if !library.is_named(entry) {
            widgets::text(ui, cell, Align::Min, note, theme::body(), colour);
            return false;
        }
        let centre = cut_right(&mut cell, ICON_WIDTH).center();
        icons::paint(ui.painter(), Icon::Note, centre, cx.tones.dim);
    }
    let name = library.name(entry);
    widgets::name_among(ui, cell, &name, neighbours, theme::mono(), colour).is_whole
}

/// Marks a clip that is pinned, or else one that is additive, or else one that loops.
fn mark(ui: &Ui, cx: &Cx, cell: Rect, entry: &ClipEntry) {
    if cx.state.actors.pinned_clip() == Some(entry.id) {
        let colour = theme::colour(cx.tones.palette.companion);
        icons::paint(ui.painter(), Icon::Pin, cell.center(), colour);
    } else if entry.is_additive {
        icons::paint(ui.painter(), Icon::Additive, cell.center(), cx.tones.dim);
    } else if entry.timing.as_ref().is_ok_and(|timing| timing.loops) {
        icons::paint(ui.painter(), Icon::Loop, cell.center(), cx.tones.dim);
    }
}

/// The text in the column that sorts by `order`.
fn number_text(library: &Library, entry: &ClipEntry, order: Order) -> Option<String> {
    match order {
        Order::By(measure) => measure_text(library, entry, measure),
        _ if is_clip_file_of_game(library, library.archive(entry.id.archive)?) => None,
        Order::Number => Some(modders_number(entry)?.to_string()),
        _ => Some(entry.index.to_string()),
    }
}

/// The text of a measure. It is empty until the clip has been measured, or if it has next to none.
fn measure_text(library: &Library, entry: &ClipEntry, measure: Measure) -> Option<String> {
    match measure {
        Measure::Duration => {
            let timing = entry.timing.as_ref().ok()?;
            if entry.is_blend_space {
                return Some("blend".into());
            }
            if timing.is_pose() {
                return Some("pose".into());
            }
            let decimals = if timing.duration < 100.0 { 2 } else { 0 };
            Some(format!("{:.decimals$}", timing.duration))
        }
        Measure::Speed => match Facts::known(library, entry)?.speed {
            speed if speed >= LEAST_SPEED => Some(format!("{speed:.1}")),
            _ => None,
        },
        Measure::Turn => match Facts::known(library, entry)?.turn.abs() {
            turn if turn >= LEAST_TURN => Some(format!("{turn:.0}°")),
            _ => None,
        },
    }
}

/// Makes a widget that stands for a clip play, select and drag it, take drops, and open its menu.
pub fn respond_to_clip(ui: &Ui, cx: &mut Cx, response: &Response, entry: &Arc<ClipEntry>) {
    let browser = &cx.state.browser;
    if response.drag_started() {
        let clips = if browser.selected.contains(&entry.id) {
            browser.selection(cx.state.library())
        } else {
            vec![entry.clone()]
        };
        response.dnd_set_drag_payload(DraggedClips { clips });
    }
    if response.clicked() {
        let modifiers = ui.input(|input| input.modifiers);
        if modifiers.shift {
            cx.emit(Action::SelectUpTo(entry.id));
        } else if modifiers.command {
            cx.emit(Action::ToggleSelected(entry.id));
        } else {
            cx.emit(Action::Play(entry.id));
        }
    }
    clip_drop::accept(ui, cx, response, entry);
    response.context_menu(|ui| clip_menu::draw(ui, cx, entry));
}
