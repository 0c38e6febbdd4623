//! The rows of clips. Only those in view cost anything.

use std::sync::Arc;

use egui::{Align, Rect, Response, Role, ScrollArea, Sense, Ui, vec2};

use super::icons::{self, Icon};
use super::widgets::{self, PADDING, cut_left, cut_right};
use super::{Cx, menu};
use crate::analysis::{Facts, Measure};
use crate::app::actions::Pick;
use crate::app::browser::{Order, Row};
use crate::app::preview::Overlay;
use crate::app::theme::{self, ROW_HEIGHT};
use crate::app::{Action, Command};
use crate::catalog::{Archive, ClipEntry};
use crate::formats::text::shortened;
use crate::sequence::Edit;

/// Narrower than this, the list leaves out speed and turn.
const WIDE: f32 = 300.0;

/// What is being dragged towards the timeline.
pub struct Dragged(pub Vec<Arc<ClipEntry>>);

struct Columns {
    position: Rect,
    name: Rect,
    mark: Rect,
    /// Length, speed and turn, as far as there is room.
    measures: Vec<(Measure, Rect)>,
}

impl Columns {
    fn of(row: Rect) -> Self {
        let mut rest = row.shrink2(vec2(PADDING, 0.0));
        let measures = [
            (Measure::Turn, 33.0),
            (Measure::Speed, 38.0),
            (Measure::Duration, 40.0),
        ]
        .into_iter()
        .skip(if row.width() < WIDE { 2 } else { 0 });
        let measures = measures
            .map(|(measure, width)| (measure, cut_right(&mut rest, width)))
            .collect();
        let (mark, position) = (cut_right(&mut rest, 14.0), cut_left(&mut rest, 25.0));
        cut_left(&mut rest, 8.0);
        Self {
            position,
            name: rest,
            mark,
            measures,
        }
    }
}

pub fn draw(ui: &mut Ui, cx: &mut Cx, reveal: bool) {
    let (state, rows) = (cx.state, &cx.state.browser.shown.rows);
    if rows.is_empty() {
        let text = if state.browser.shown.total > 0 {
            "No clip matches the search."
        } else {
            "Drop a .mtar, a .fpk, a RenderWare file or a whole folder here."
        };
        return widgets::placeholder(ui, text);
    }
    header(ui, cx);
    // The rows may still be on their way, so a request to reveal a clip lasts until it can be met.
    let wish = egui::Id::unique("reveal");
    let is_wished = reveal || ui.data(|data| data.get_temp(wish) == Some(true));
    let is_settled = state
        .tasks
        .find(crate::app::tasks::TaskKind::Search)
        .is_none();
    ui.data_mut(|data| data.insert_temp(wish, is_wished && !is_settled));
    let is_current =
        |row: &Row| matches!(row, Row::Clip(entry) if Some(entry.id) == state.current_clip());
    let revealed = (is_wished && is_settled)
        .then(|| rows.iter().position(is_current))
        .flatten();
    ScrollArea::vertical()
        .id_salt("clips")
        .auto_shrink(false)
        .animated(false)
        .min_scrolled_height(0.0)
        .show_rows(ui, ROW_HEIGHT, rows.len(), |ui, range| {
            if let Some(place) = revealed {
                let top = ui.cursor().top() + (place as f32 - range.start as f32) * ROW_HEIGHT;
                ui.scroll_to_rect(
                    Rect::from_x_y_ranges(
                        ui.max_rect().x_range(),
                        top - ROW_HEIGHT..=top + 2.0 * ROW_HEIGHT,
                    ),
                    // After a jump, as to a new archive, the clips that follow should show too.
                    (!(range.start.saturating_sub(1)..=range.end).contains(&place))
                        .then_some(Align::Min),
                );
            }
            for row in rows.get(range).unwrap_or_default() {
                match row {
                    Row::Archive {
                        archive,
                        heading,
                        matches,
                    } => ui.push_id(archive.id, |ui| {
                        archive_row(ui, cx, archive, heading, *matches)
                    }),
                    Row::Clip(entry) => ui.push_id(entry.id, |ui| clip_row(ui, cx, entry)),
                };
            }
        });
    if let Some(dragged) = egui::DragAndDrop::payload::<Dragged>(ui.ctx()) {
        let text = match dragged.0.as_slice() {
            [only] => state.library.name(only).into_owned(),
            many => crate::app::wording::count(many.len(), "clip"),
        };
        egui::Tooltip::always_open(
            ui.ctx().clone(),
            ui.layer_id(),
            egui::Id::unique("dragged"),
            egui::PopupAnchor::Pointer,
        )
        .gap(14.0)
        .show(|ui| ui.add(egui::Label::new(text).extend()));
    }
}

fn header(ui: &mut Ui, cx: &mut Cx) {
    let (listing, (_, rect)) = (
        &cx.state.browser.listing,
        ui.allocate_space(vec2(ui.available_width(), 20.0)),
    );
    let columns = Columns::of(rect);
    let measures = columns
        .measures
        .iter()
        .map(|&(measure, rect)| match measure {
            Measure::Duration => (Order::By(measure), rect, "s", "Sort by length"),
            Measure::Speed => (Order::By(measure), rect, "m/s", "Sort by speed"),
            Measure::Turn => (Order::By(measure), rect, "turn", "Sort by turn"),
        });
    for (order, cell, title, label) in [
        (Order::Position, columns.position, "#", "Sort by position"),
        (Order::Name, columns.name, "name", "Sort by name"),
    ]
    .into_iter()
    .chain(measures)
    {
        let response = ui
            .interact(cell, ui.scope_id().with(label), Sense::click())
            .on_hover_text(label);
        widgets::describe(&response, Role::Button, label);
        let colour = if listing.order == order {
            cx.tones.accent
        } else if response.hovered() || response.has_focus() {
            cx.tones.text
        } else {
            cx.tones.dim
        };
        widgets::text(
            ui,
            cell,
            if order == Order::Name {
                Align::Min
            } else {
                Align::Max
            },
            title,
            theme::small(),
            colour,
        );
        if listing.order == order {
            let x = if order == Order::Name {
                cell.left() + 38.0
            } else {
                cell.right() - 6.0 * title.len() as f32 - 7.0
            };
            icons::paint(
                ui.painter(),
                if listing.descending {
                    Icon::Expanded
                } else {
                    Icon::Ascending
                },
                egui::pos2(x, cell.center().y),
                colour,
            );
        }
        cx.emit_if(response.clicked(), || Action::Sort(order));
    }
    ui.painter()
        .hline(rect.x_range(), rect.bottom() - 0.5, (1.0, cx.tones.rule));
}

fn archive_row(ui: &mut Ui, cx: &mut Cx, archive: &Archive, heading: &str, matches: usize) {
    let response = widgets::row(ui, heading, widgets::RowLook::default());
    let rect = response.rect;
    let mut rest = rect.shrink2(vec2(PADDING, 0.0));
    let is_collapsed = cx.state.browser.listing.collapsed.contains(&archive.id);
    icons::paint(
        ui.painter(),
        if is_collapsed {
            Icon::Collapsed
        } else {
            Icon::Expanded
        },
        cut_left(&mut rest, 16.0).center() - vec2(3.0, 0.0),
        cx.tones.dim,
    );
    if ui.rect_contains_pointer(rect) {
        cx.emit_if(
            widgets::icon_at(ui, cut_right(&mut rest, 20.0), Icon::Close, "Close").clicked(),
            || Action::CloseArchive(archive.id),
        );
    } else {
        widgets::text(
            ui,
            cut_right(&mut rest, 40.0),
            Align::Max,
            &matches.to_string(),
            theme::mono(),
            cx.tones.dim,
        );
    }
    widgets::name(ui, rest, heading, theme::body(), cx.tones.text);
    cx.emit_if(response.on_hover_text(&archive.place).clicked(), || {
        Action::Collapse(archive.id)
    });
}

fn clip_row(ui: &mut Ui, cx: &mut Cx, entry: &Arc<ClipEntry>) {
    let (state, tones) = (cx.state, cx.tones);
    let (name, is_selected, is_current) = (
        state.library.name(entry),
        state.browser.selected.contains(&entry.id),
        state.current_clip() == Some(entry.id),
    );
    let response = widgets::row(
        ui,
        &name,
        widgets::RowLook {
            is_selected,
            is_current,
        },
    );
    let rect = response.rect;
    let columns = Columns::of(rect);
    let room = (columns.name.width()
        / ui.ctx()
            .fonts_mut(|fonts| fonts.glyph_width(&theme::mono(), '0'))) as usize;
    let colour = if entry.timing.is_err() {
        tones.error
    } else if is_current {
        tones.accent
    } else {
        tones.text
    };
    widgets::text(
        ui,
        columns.position.with_min_x(rect.left()),
        Align::Max,
        &entry.index.to_string(),
        theme::mono(),
        tones.dim,
    );
    widgets::text(
        ui,
        columns.name.expand2(vec2(1.0, 0.0)),
        Align::Min,
        &shortened(&name, room),
        theme::mono(),
        colour,
    );
    if state
        .view
        .pinned
        .as_ref()
        .and_then(|pinned| pinned.entry.as_ref())
        .is_some_and(|pinned| pinned.id == entry.id)
    {
        icons::paint(
            ui.painter(),
            Icon::Pin,
            columns.mark.center(),
            theme::colour(tones.palette.companion),
        );
    } else if entry.timing.as_ref().is_ok_and(|timing| timing.loops) {
        icons::paint(ui.painter(), Icon::Loop, columns.mark.center(), tones.dim);
    }
    for (measure, cell) in columns.measures {
        let text = match (
            measure,
            &entry.timing,
            Facts::known(&cx.state.library, entry),
        ) {
            (Measure::Duration, Ok(timing), _) if timing.is_pose() => "pose".into(),
            (Measure::Duration, Ok(timing), _) => {
                format!(
                    "{:.*}",
                    if timing.duration < 100.0 { 2 } else { 0 },
                    timing.duration
                )
            }
            (Measure::Speed, _, Some(facts)) if facts.speed >= 0.05 => {
                format!("{:.1}", facts.speed)
            }
            (Measure::Turn, _, Some(facts)) if facts.turn.abs() >= 1.0 => {
                format!("{:.0}°", facts.turn.abs())
            }
            _ => continue,
        };
        widgets::text(ui, cell, Align::Max, &text, theme::mono(), tones.dim);
    }
    if response.drag_started() {
        response.dnd_set_drag_payload(Dragged(if is_selected {
            state.browser.selection(&state.library)
        } else {
            vec![entry.clone()]
        }));
    }
    let pick = ui.input(|input| {
        if input.modifiers.shift {
            Pick::Range
        } else if input.modifiers.command {
            Pick::Toggle
        } else {
            Pick::Only
        }
    });
    cx.emit_if(response.clicked(), || Action::Pick(entry.id, pick));
    context_menu(&response, cx, entry);
    if name.chars().count() > room || entry.timing.is_err() {
        response.on_hover_text(entry.timing.as_ref().err().map_or(&*name, String::as_str));
    }
}

fn context_menu(response: &Response, cx: &mut Cx, entry: &Arc<ClipEntry>) {
    let (state, id) = (cx.state, entry.id);
    response.context_menu(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        let pick =
            || (!state.browser.selected.contains(&id)).then_some(Action::Pick(id, Pick::Only));
        let play = || Action::Pick(id, Pick::Only);
        let item = state.shown_editor().and_then(|editor| editor.selected);
        let choices: [(&str, bool, Vec<Action>); 7] = [
            (
                "Export…",
                true,
                pick()
                    .into_iter()
                    .chain([Action::Run(Command::Export)])
                    .collect(),
            ),
            (
                "Find similar motion",
                true,
                vec![play(), Action::Run(Command::FindSimilar)],
            ),
            ("Pin to compare", true, vec![Action::Pin(Some(id))]),
            (
                "Layer over the clip that plays",
                state.current_clip().is_some(),
                vec![Action::Layer(Some(Overlay {
                    clip: id,
                    mask: None,
                }))],
            ),
            (
                "Add to the sequence",
                true,
                pick()
                    .into_iter()
                    .chain([Action::Run(Command::Append)])
                    .collect(),
            ),
            (
                "Chain start, loop and stop",
                true,
                vec![play(), Action::Run(Command::ChainSiblings)],
            ),
            (
                "Assign to the selected item",
                item.is_some(),
                item.map(|item| {
                    Action::Edit(Edit::Assign {
                        item,
                        clip: entry.clone(),
                    })
                })
                .into_iter()
                .collect(),
            ),
        ];
        for (label, is_enabled, actions) in choices {
            if ui
                .add_enabled(is_enabled, egui::Button::new(menu::indented(ui, label)))
                .clicked()
            {
                actions.into_iter().for_each(|action| cx.emit(action));
            }
        }
        ui.separator();
        let name = state
            .library
            .game_path(entry)
            .map_or_else(|| state.library.name(entry).into_owned(), String::from);
        for (label, text) in [
            ("Copy the name", Some(name)),
            ("Copy the key", entry.key_text()),
        ] {
            if let Some(text) = text.filter(|_| ui.button(menu::indented(ui, label)).clicked()) {
                ui.ctx().copy_text(text);
            }
        }
    });
}
