//! The columns of the clip list, and the header that sorts by them.

use egui::{Align, Popup, Rect, Role, Sense, Ui, pos2, vec2};

use super::tree_view;
use crate::analysis::Measure;
use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::icons::{self, Icon};
use crate::app::panels::widgets::{self, PADDING, cut_left, cut_right};
use crate::app::state::browser::Browser;
use crate::app::state::listing::Order;
use crate::app::theme;

const HEADER_HEIGHT: f32 = 20.0;
const MARK_WIDTH: f32 = 14.0;
const GAP_BEFORE_NAME: f32 = 8.0;
/// The width of a character of a name, in points.
const CHARACTER_WIDTH: f32 = 7.0;
/// Names get room for this many characters at least, as a note may take the place of one.
const FEWEST_CHARACTERS: usize = 12;

/// A column of numbers.
#[derive(Clone, Copy)]
pub struct Column {
    /// What it shows, and sorts by.
    pub order: Order,
    title: &'static str,
    action: &'static str,
    width: f32,
}

const fn column(order: Order, title: &'static str, action: &'static str, width: f32) -> Column {
    Column {
        order,
        title,
        action,
        width,
    }
}

const POSITION: Column = column(Order::Position, "#", "Sort by position", 25.0);
const NUMBER: Column = column(Order::Number, "n", "Sort by MtarTool's number", 32.0);
const NAME: Column = column(Order::Name, "name", "Sort by name", 0.0);
const LENGTH: Column = column(Order::By(Measure::Duration), "s", "Sort by length", 40.0);
const SPEED: Column = column(Order::By(Measure::Speed), "m/s", "Sort by speed", 38.0);
const TURN: Column = column(Order::By(Measure::Turn), "turn", "Sort by turn", 33.0);

/// The columns of numbers that the list has room for, once its names have theirs.
pub struct Columns {
    shown: Vec<Order>,
}

/// The cells of one row.
pub struct Cells {
    pub name: Rect,
    /// The place for the icon of a loop or a pin.
    pub mark: Rect,
    pub numbers: Vec<NumberCell>,
}

/// The cell for one of a clip's numbers.
pub struct NumberCell {
    pub column: Column,
    pub rect: Rect,
}

impl Columns {
    /// Chooses the columns for a list of this `width`. A measure that it is sorted by always shows.
    pub fn fitting(width: f32, browser: &Browser) -> Self {
        let rows = &browser.shown;
        let characters = rows.longest_name.max(FEWEST_CHARACTERS);
        let names = indent(rows.greatest_depth) + CHARACTER_WIDTH * characters as f32;
        let mut room = width - 2.0 * PADDING - MARK_WIDTH - GAP_BEFORE_NAME - names;
        let mut shown = Vec::new();
        for column in [NUMBER, LENGTH, SPEED, TURN, POSITION] {
            if column.order == Order::Number && !rows.has_numbers {
                continue;
            }
            room -= column.width;
            let is_sorted_by = column.order == browser.listing.order;
            if room >= 0.0 || (is_sorted_by && column.order != Order::default()) {
                shown.push(column.order);
            }
        }
        Self { shown }
    }

    pub fn cells(&self, row: Rect, depth: usize) -> Cells {
        let mut rest = row.shrink2(vec2(PADDING, 0.0));
        let mut numbers = Vec::new();
        for column in [TURN, SPEED, LENGTH] {
            if self.shown.contains(&column.order) {
                let rect = cut_right(&mut rest, column.width);
                numbers.push(NumberCell { column, rect });
            }
        }
        let mark = cut_right(&mut rest, MARK_WIDTH);
        cut_left(&mut rest, indent(depth));
        for column in [POSITION, NUMBER] {
            if self.shown.contains(&column.order) {
                let rect = cut_left(&mut rest, column.width);
                numbers.push(NumberCell { column, rect });
            }
        }
        cut_left(&mut rest, GAP_BEFORE_NAME);
        Cells {
            name: rest,
            mark,
            numbers,
        }
    }
}

/// What stands before the name counts as the first level of indentation.
fn indent(depth: usize) -> f32 {
    tree_view::indent(depth.saturating_sub(1))
}

pub fn header(ui: &mut Ui, cx: &mut Cx, columns: &Columns) {
    let (_, row) = ui.allocate_space(vec2(ui.available_width(), HEADER_HEIGHT));
    let cells = columns.cells(row, cx.state.browser.shown.greatest_depth);
    title(ui, cx, cells.name, NAME);
    for NumberCell { column, rect } in cells.numbers {
        title(ui, cx, rect, column);
    }
    let button = widgets::icon_at(ui, cells.mark, Icon::Sort, "Sort").on_hover_text("Sort");
    Popup::menu(&button).show(|ui| orders(ui, cx));
    ui.painter()
        .hline(row.x_range(), row.bottom() - 0.5, (1.0, cx.tones.rule));
}

/// Offers every order, as the list may have no room for its column.
fn orders(ui: &mut Ui, cx: &mut Cx) {
    let browser = &cx.state.browser;
    for column in [POSITION, NUMBER, NAME, LENGTH, SPEED, TURN] {
        if column.order == Order::Number && !browser.shown.has_numbers {
            continue;
        }
        let is_current = column.order == browser.listing.order;
        if ui.selectable_label(is_current, column.action).clicked() {
            cx.emit(Action::Sort(column.order));
            ui.close();
        }
    }
}

/// Draws the title of a column, which sorts by it when it is clicked.
fn title(ui: &mut Ui, cx: &mut Cx, cell: Rect, column: Column) {
    let Column {
        order,
        title: text,
        action: tooltip,
        ..
    } = column;
    let listing = &cx.state.browser.listing;
    let id = ui.scope_id().with(tooltip);
    let response = ui.interact(cell, id, Sense::click()).on_hover_text(tooltip);
    widgets::describe(&response, Role::Button, tooltip);
    if response.clicked() {
        cx.emit(Action::Sort(order));
    }

    let colour = if listing.order == order {
        cx.tones.accent
    } else if response.hovered() || response.has_focus() {
        cx.tones.text
    } else {
        cx.tones.dim
    };
    let align = if order == Order::Name {
        Align::Min
    } else {
        Align::Max
    };
    widgets::text(ui, cell, align, text, theme::small(), colour);

    if listing.order == order {
        // The arrow goes on the free side of the title.
        let x = match align {
            Align::Min => cell.left() + 38.0,
            _ => cell.right() - 6.0 * text.len() as f32 - 7.0,
        };
        let arrow = if listing.descending {
            Icon::Expanded
        } else {
            Icon::Ascending
        };
        icons::paint(ui.painter(), arrow, pos2(x, cell.center().y), colour);
    }
}
