//! The left panel: search, the clips or the disk, the open models, and the way to export.

use egui::text::{CCursor, CCursorRange};
use egui::{
    Align, Button, Frame, Key, Margin, Panel, Response, RichText, Role, ScrollArea, TextEdit, Ui,
    vec2,
};

use super::icons::{self, Icon};
use super::widgets::{self, PADDING, cut_left, cut_right, hint, padded, right_aligned, tab};
use super::{Cx, clip_list, folders};
use crate::analysis::Facts;
use crate::app::browser::Order;
use crate::app::preview::Subject;
use crate::app::theme::{self, ROW_HEIGHT};
use crate::app::wording::count;
use crate::app::{Action, Command};

/// A label, and the search term that it stands for.
const CHIPS: [(&str, &str); 6] = [
    ("Loops", "is:loop"),
    ("Forward", "is:forward"),
    ("Fast", "speed>1.5"),
    ("Turns", "turn>45"),
    ("Long", "duration>2"),
    ("Poses", "is:pose"),
];
const MOST_ASSET_ROWS: usize = 5;

/// What the panel last saw of the state, so that it notices a change.
#[derive(Default)]
pub struct BrowserPanel {
    search_requests: u32,
    reveals: u32,
    disk_cursor: Option<usize>,
}

impl BrowserPanel {
    pub fn draw(&mut self, ui: &mut Ui, cx: &mut Cx) {
        draw(ui, cx, self);
    }
}

fn draw(ui: &mut Ui, cx: &mut Cx, scratch: &mut BrowserPanel) {
    let (state, edge) = (
        cx.state,
        Frame::new().inner_margin(Margin::symmetric(PADDING as i8, 7)),
    );
    ui.spacing_mut().item_spacing.y = 0.0;
    padded(ui, 6, |ui| {
        ui.horizontal(|ui| {
            for (text, is_disk) in [("Open clips", false), ("Disk", true)] {
                cx.emit_if(
                    ui.add(tab(ui, text, state.folders.is_some() == is_disk))
                        .clicked(),
                    || Action::ShowDisk(is_disk),
                );
            }
            right_aligned(ui, |ui| {
                widgets::command_button(ui, cx, "Open…", Command::Open)
            });
        });
    });
    if let Some(tree) = &state.folders {
        let has_cursor_moved =
            std::mem::replace(&mut scratch.disk_cursor, tree.cursor) != tree.cursor;
        return folders::draw(ui, cx, tree, has_cursor_moved);
    }
    padded(ui, 2, |ui| search(ui, cx, scratch));
    Panel::bottom("selection")
        .frame(edge)
        .resizable(false)
        .show(ui, |ui| footer(ui, cx));
    if !state.library.assets().is_empty() {
        let height =
            ROW_HEIGHT * (1 + state.library.assets().len().min(MOST_ASSET_ROWS)) as f32 + 8.0;
        Panel::bottom("assets")
            .frame(Frame::new())
            .resizable(false)
            .exact_size(height)
            .show(ui, |ui| assets(ui, cx));
    }
    clip_list::draw(
        ui,
        cx,
        std::mem::replace(&mut scratch.reveals, state.browser.reveals) != state.browser.reveals,
    );
}

fn search(ui: &mut Ui, cx: &mut Cx, scratch: &mut BrowserPanel) {
    let (state, listing) = (cx.state, &cx.state.browser.listing);
    ui.spacing_mut().item_spacing = vec2(4.0, 5.0);
    let mut text = listing.text.clone();
    let margin = Margin {
        left: 26,
        right: 26,
        top: 5,
        bottom: 5,
    };
    let field = ui.add(
        TextEdit::singleline(&mut text)
            .id_salt("search")
            .hint_text("Search names, keys and content")
            .margin(margin)
            .desired_width(f32::INFINITY),
    );
    widgets::describe(&field, Role::TextInput, "Search");
    icons::paint(
        ui.painter(),
        Icon::Search,
        field.rect.left_center() + vec2(13.0, 0.0),
        cx.tones.dim,
    );
    if !text.is_empty()
        && widgets::icon_at(
            ui,
            cut_right(&mut field.rect.shrink(2.0), 22.0),
            Icon::Close,
            "Clear the search",
        )
        .clicked()
    {
        text.clear();
    }
    let is_asked_for = std::mem::replace(&mut scratch.search_requests, state.search_requests)
        != state.search_requests;
    // No shortcut reaches the state while a text field has the keyboard.
    let is_asked_again =
        field.has_focus() && crate::app::shortcuts::take(ui.ctx(), Command::Search);
    if is_asked_for || is_asked_again {
        field.request_focus();
        select_all(ui, &field, &text);
    }
    let goes_to_list = (field.has_focus() || field.lost_focus())
        && ui.input(|input| input.key_pressed(Key::Enter) || input.key_pressed(Key::ArrowDown));
    if let Some(first) = state.browser.neighbour(None, true).filter(|_| goes_to_list) {
        field.surrender_focus();
        cx.emit(Action::Pick(first, crate::app::actions::Pick::Only));
    }
    cx.emit_if(text != listing.text, || Action::Search(text));

    ui.horizontal_wrapped(|ui| {
        (
            ui.spacing_mut().button_padding,
            ui.spacing_mut().interact_size.y,
        ) = (vec2(7.0, 1.0), 18.0);
        let chip = |label: &str, is_on: bool| {
            Button::new(RichText::new(label).small())
                .selected(is_on)
                .corner_radius(9)
        };
        for (label, term) in CHIPS {
            cx.emit_if(
                ui.add(chip(label, listing.has_term(term)))
                    .on_hover_text(term)
                    .clicked(),
                || Action::ToggleTerm(term.into()),
            );
        }
        egui::containers::menu::MenuButton::from_button(chip("Has…", false))
            .ui(ui, |ui| content_terms(ui, cx));
        if let Order::SimilarTo(id) = listing.order {
            let name = state
                .library
                .entry(id)
                .map(|entry| state.library.name(entry))
                .unwrap_or_default();
            cx.emit_if(
                ui.add(chip(&format!("Like {name}  ×"), true).truncate())
                    .clicked(),
                || Action::Sort(Order::Position),
            );
        }
    });
    if let Some(complaint) = &state.browser.shown.complaint {
        ui.label(RichText::new(complaint).small().color(cx.tones.error));
    }
    ui.add_space(3.0);
}

/// Selects the field's text, so that typing starts a new search.
fn select_all(ui: &Ui, field: &Response, text: &str) {
    let mut state = TextEdit::load_state(ui.ctx(), field.id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(
        CCursor::new(0),
        CCursor::new(text.chars().count()),
    )));
    state.store(ui.ctx(), field.id);
}

/// The events and motion points that the open clips have.
fn content_terms(ui: &mut Ui, cx: &mut Cx) {
    const MOST_CLIPS_LOOKED_AT: usize = 3000;
    let (library, listing) = (&cx.state.library, &cx.state.browser.listing);
    let facts = || {
        library
            .clips()
            .take(MOST_CLIPS_LOOKED_AT)
            .filter_map(|entry| Facts::known(library, entry))
    };
    let terms = |field: &str, hashes: std::collections::HashSet<u32>| {
        hashes
            .into_iter()
            .map(|hash| {
                (
                    library.names().known(hash).is_none(),
                    format!("{field}:{}", library.names().word(hash)),
                )
            })
            .collect::<Vec<_>>()
    };
    let mut terms = [
        terms(
            "event",
            facts().flat_map(|facts| facts.events.to_vec()).collect(),
        ),
        terms(
            "point",
            facts().flat_map(|facts| facts.points.to_vec()).collect(),
        ),
    ]
    .concat();
    terms.sort();
    if terms.is_empty() {
        ui.label("No open clip has events or motion points.");
    }
    ScrollArea::vertical().max_height(380.0).show(ui, |ui| {
        for (_, term) in terms {
            cx.emit_if(
                ui.add(
                    Button::selectable(listing.has_term(&term), &term)
                        .wrap_mode(egui::TextWrapMode::Extend),
                )
                .clicked(),
                || Action::ToggleTerm(term),
            );
        }
    });
}

fn assets(ui: &mut Ui, cx: &mut Cx) {
    let (state, assets) = (cx.state, cx.state.library.assets());
    padded(ui, 0, |ui| widgets::heading(ui, "Models and rigs"));
    ui.add_space(4.0);
    ScrollArea::vertical()
        .id_salt("assets")
        .auto_shrink(false)
        .min_scrolled_height(0.0)
        .show_rows(ui, ROW_HEIGHT, assets.len(), |ui, range| {
            for asset in assets.get(range).unwrap_or_default() {
                let is_used = state
                    .preview
                    .as_ref()
                    .is_some_and(|preview| preview.uses(asset.id));
                let response = widgets::row(
                    ui,
                    &asset.name(),
                    widgets::RowLook {
                        is_selected: state.subject == Some(Subject::Model(asset.id)),
                        is_current: is_used,
                    },
                );
                let rect = response.rect;
                let mut rest = rect.shrink2(vec2(PADDING, 0.0));
                if ui.rect_contains_pointer(rect) {
                    cx.emit_if(
                        widgets::icon_at(ui, cut_right(&mut rest, 20.0), Icon::Close, "Close")
                            .clicked(),
                        || Action::CloseAsset(asset.id),
                    );
                } else {
                    widgets::text(
                        ui,
                        cut_right(&mut rest, 80.0),
                        Align::Max,
                        &asset.summary,
                        theme::small(),
                        cx.tones.dim,
                    );
                }
                cut_left(&mut rest, 2.0);
                widgets::text(
                    ui,
                    rest,
                    Align::Min,
                    &asset.name(),
                    theme::mono(),
                    if is_used { cx.tones.text } else { cx.tones.dim },
                );
                cx.emit_if(
                    response.on_hover_text(asset.source.to_string()).clicked()
                        && asset.can_be_shown(),
                    || Action::ShowModel(asset.id),
                );
            }
        });
}

fn footer(ui: &mut Ui, cx: &mut Cx) {
    let (shown, selected) = (&cx.state.browser.shown, cx.state.browser.selected.len());
    if shown.lacks_names {
        hint(ui, "For names, drop MtarTool's mtar_dictionary.txt here.");
        ui.add_space(5.0);
    }
    ui.horizontal(|ui| {
        right_aligned(ui, |ui| {
            let button = ui.add_enabled(
                cx.state.can(Command::Export),
                widgets::primary(ui, "Export…"),
            );
            cx.run_if(
                button
                    .on_hover_text(Command::Export.tooltip(ui.ctx()))
                    .clicked(),
                Command::Export,
            );
            let listed = if shown.matches == shown.total {
                count(shown.total, "clip")
            } else {
                format!("{} of {}", shown.matches, count(shown.total, "clip"))
            };
            ui.with_layout(egui::Layout::left_to_right(Align::Center), |ui| {
                ui.add(
                    egui::Label::new(
                        RichText::new(format!("{listed}, {selected} selected")).color(cx.tones.dim),
                    )
                    .truncate(),
                )
            });
        });
    });
}
