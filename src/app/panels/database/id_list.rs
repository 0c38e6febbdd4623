//! The list of a setup's FragmentIDs. Only the rows in sight are drawn.

use egui::{Align, ScrollArea, Ui, vec2};

use super::dragging;
use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::widgets::{self, PADDING, RowLook, cut_right};
use crate::app::state::database::DatabaseAction;
use crate::app::theme::{self, ROW_HEIGHT};
use crate::formats::text::counted;
use crate::sequence::ListedId;

const COUNT_WIDTH: f32 = 24.0;
const MARK_WIDTH: f32 = 10.0;
const MARK_RADIUS: f32 = 3.0;

pub fn draw(ui: &mut Ui, cx: &mut Cx) {
    let view = &cx.state.database;
    if view.rows.is_empty() {
        widgets::placeholder(ui, "No FragmentID matches.");
        return;
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = ScrollArea::vertical()
        .id_salt("FragmentIDs")
        .auto_shrink(false)
        .animated(false)
        .min_scrolled_height(0.0);
    area.show_rows(ui, ROW_HEIGHT, view.rows.len(), |ui, visible| {
        if view.wants_reveal {
            cx.emit(Action::Database(DatabaseAction::Revealed));
            let index = view.rows.iter().position(|id| Some(*id) == view.selected);
            let rect = widgets::row_rect(ui, index.unwrap_or(0), visible.start);
            ui.scroll_to_rect(rect.expand2(vec2(0.0, ROW_HEIGHT)), None);
        }
        for &id in &view.rows[visible] {
            ui.push_id(id, |ui| row(ui, cx, id, &view.ids()[id]));
        }
    });
}

fn row(ui: &mut Ui, cx: &mut Cx, id: usize, listed: &ListedId) {
    let tones = cx.tones;
    let shown = cx.state.viewer.current_fragment();
    let look = RowLook {
        is_selected: cx.state.database.selected == Some(id),
        is_current: shown.is_some_and(|place| place.id == id),
    };
    let response = widgets::row(ui, &format!("FragmentID {}", listed.name), look);
    let mut rest = response.rect.shrink2(vec2(PADDING, 0.0));

    let count = listed.fragments.len();
    if count > 0 {
        let cell = cut_right(&mut rest, COUNT_WIDTH);
        let text = count.to_string();
        widgets::text(ui, cell, Align::Max, &text, theme::mono(), tones.dim);
    }
    // A ring marks a FragmentID that lacks some of its clips, and a dot one that has none whole.
    if listed.incomplete_count > 0 {
        let centre = cut_right(&mut rest, MARK_WIDTH).center();
        let painter = ui.painter();
        painter.circle_stroke(centre, MARK_RADIUS, (1.2, tones.error));
        if listed.incomplete_count == count {
            painter.circle_filled(centre, MARK_RADIUS, tones.error);
        }
    }
    let colour = if look.is_selected {
        tones.accent
    } else if listed.incomplete_count < count {
        tones.text
    } else {
        tones.dim
    };
    widgets::name(ui, rest, &listed.name, theme::mono(), colour);

    if response.clicked() {
        cx.emit(Action::Database(DatabaseAction::Select(id)));
    }
    if response.drag_started()
        && let Some(place) = cx.state.database.first_fragment(id)
    {
        dragging::offer(cx, &response, place);
    }
    response.on_hover_ui(|ui| {
        ui.label(summary(listed));
    });
}

fn summary(listed: &ListedId) -> String {
    let fragments = counted(listed.fragments.len(), "fragment");
    match listed.incomplete_count {
        0 => format!("{}: {fragments}", listed.name),
        count => format!("{}: {fragments}, {count} with missing clips", listed.name),
    }
}
