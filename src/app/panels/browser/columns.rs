//! The columns of the clip list, and the header that sorts by them.

use egui::{Align, Rect, Role, Sense, Ui, pos2, vec2};

use crate::analysis::Measure;
use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::icons::{self, Icon};
use crate::app::panels::widgets::{self, PADDING, cut_left, cut_right};
use crate::app::state::listing::Order;
use crate::app::theme;

/// Narrower than this, the list leaves out speed and turn.
const FULL_WIDTH: f32 = 300.0;
const HEADER_HEIGHT: f32 = 20.0;

/// The cells of one row.
pub struct Columns {
    pub position: Rect,
    /// The number that modders know the clip by.
    pub number: Rect,
    pub name: Rect,
    /// The place for the icon of a loop or a pin.
    pub mark: Rect,
    /// The cells for turn, speed and length, as far as there is room for them.
    pub measures: Vec<MeasureCell>,
}

/// The cell for one of a clip's numbers.
pub struct MeasureCell {
    pub measure: Measure,
    pub rect: Rect,
}

impl Columns {
    pub fn of(row: Rect, indent: f32) -> Self {
        let mut rest = row.shrink2(vec2(PADDING, 0.0));
        let mut measures = Vec::new();
        let mut add_measure = |measure: Measure, width: f32| {
            let rect = cut_right(&mut rest, width);
            measures.push(MeasureCell { measure, rect });
        };
        if row.width() >= FULL_WIDTH {
            add_measure(Measure::Turn, 33.0);
            add_measure(Measure::Speed, 38.0);
        }
        add_measure(Measure::Duration, 40.0);

        let mark = cut_right(&mut rest, 14.0);
        cut_left(&mut rest, indent);
        let position = cut_left(&mut rest, 25.0);
        let number = cut_left(&mut rest, 32.0);
        cut_left(&mut rest, 8.0);
        Self {
            position,
            number,
            name: rest,
            mark,
            measures,
        }
    }
}

pub fn header(ui: &mut Ui, cx: &mut Cx) {
    let (_, row) = ui.allocate_space(vec2(ui.available_width(), HEADER_HEIGHT));
    let columns = Columns::of(row, 0.0);
    title(
        ui,
        cx,
        columns.position,
        Order::Position,
        "#",
        "Sort by position",
    );
    let tooltip = "Sort by MtarTool's number";
    title(ui, cx, columns.number, Order::Number, "n", tooltip);
    title(ui, cx, columns.name, Order::Name, "name", "Sort by name");
    for MeasureCell { measure, rect } in columns.measures {
        let order = Order::By(measure);
        match measure {
            Measure::Duration => title(ui, cx, rect, order, "s", "Sort by length"),
            Measure::Speed => title(ui, cx, rect, order, "m/s", "Sort by speed"),
            Measure::Turn => title(ui, cx, rect, order, "turn", "Sort by turn"),
        }
    }
    ui.painter()
        .hline(row.x_range(), row.bottom() - 0.5, (1.0, cx.tones.rule));
}

/// Draws the title of a column, which sorts by `order` when it is clicked.
fn title(ui: &mut Ui, cx: &mut Cx, cell: Rect, order: Order, text: &str, tooltip: &str) {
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
