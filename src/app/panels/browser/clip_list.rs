//! The list of clips under their archives. Only the rows in view cost anything.

use std::ops::Range;

use egui::{Align, DragAndDrop, Id, Label, PopupAnchor, ScrollArea, Tooltip, Ui, vec2};

use super::clip_row::{self, DraggedClips};
use super::columns;
use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::icons::{self, Icon};
use crate::app::panels::widgets::{self, PADDING, RowLook, cut_left, cut_right};
use crate::app::state::listing::{Heading, Row};
use crate::app::tasks::TaskKind;
use crate::app::theme::{self, ROW_HEIGHT};
use crate::formats::text::counted;

pub fn draw(ui: &mut Ui, cx: &mut Cx) {
    let shown = &cx.state.browser.shown;
    if shown.rows.is_empty() {
        let text = if shown.total > 0 {
            "No clip matches the search."
        } else {
            "Drop a .mtar, a .fpk, a RenderWare file or a whole folder here."
        };
        widgets::placeholder(ui, text);
        return;
    }
    columns::header(ui, cx);
    ScrollArea::vertical()
        .id_salt("clips")
        .auto_shrink(false)
        .animated(false)
        .min_scrolled_height(0.0)
        .show_rows(ui, ROW_HEIGHT, shown.rows.len(), |ui, visible| {
            reveal(ui, cx, &visible);
            for index in visible {
                match &shown.rows[index] {
                    Row::Heading(heading) => {
                        ui.push_id(heading.archive.id, |ui| heading_row(ui, cx, heading))
                    }
                    Row::Clip(entry) => ui.push_id(entry.id, |ui| clip_row::draw(ui, cx, entry)),
                };
            }
        });
    dragged_clips_label(ui, cx);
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
    let rows = &browser.shown.rows;
    let Some(index) = rows.iter().position(|row| row.clip_id() == Some(clip)) else {
        return;
    };
    let with_neighbours =
        widgets::row_rect(ui, index, visible.start).expand2(vec2(0.0, ROW_HEIGHT));
    let is_near = index + 1 >= visible.start && index <= visible.end;
    // After a jump, as to a new archive, the clips that follow should show too.
    let align = if is_near { None } else { Some(Align::Min) };
    ui.scroll_to_rect(with_neighbours, align);
}

fn heading_row(ui: &mut Ui, cx: &mut Cx, heading: &Heading) {
    let tones = cx.tones;
    let archive = &heading.archive;
    let response = widgets::row(ui, &heading.text, RowLook::default());
    let mut rest = response.rect.shrink2(vec2(PADDING, 0.0));

    let is_expanded = !cx.state.browser.listing.collapsed.contains(&archive.id);
    let arrow = cut_left(&mut rest, 16.0).center() - vec2(3.0, 0.0);
    icons::paint(ui.painter(), Icon::arrow(is_expanded), arrow, tones.dim);
    if ui.rect_contains_pointer(response.rect) {
        if widgets::icon_at(ui, cut_right(&mut rest, 20.0), Icon::Close, "Close").clicked() {
            cx.emit(Action::CloseArchive(archive.id));
        }
    } else {
        let cell = cut_right(&mut rest, 40.0);
        let matches = heading.matches.to_string();
        widgets::text(ui, cell, Align::Max, &matches, theme::mono(), tones.dim);
    }
    widgets::name(ui, rest, &heading.text, theme::body(), tones.text);

    if response.on_hover_text(&archive.place).clicked() {
        cx.emit(Action::ToggleCollapsed(archive.id));
    }
}

/// Says beside the pointer what is being dragged.
fn dragged_clips_label(ui: &Ui, cx: &Cx) {
    let Some(dragged) = DragAndDrop::payload::<DraggedClips>(ui.ctx()) else {
        return;
    };
    let text = match dragged.clips.as_slice() {
        [only] => cx.state.library().name(only).into_owned(),
        many => counted(many.len(), "clip"),
    };
    let id = Id::unique("dragged");
    Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), id, PopupAnchor::Pointer)
        .gap(14.0)
        .show(|ui| ui.add(Label::new(text).extend()));
}
