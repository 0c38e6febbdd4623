//! The "Plays on" picker: a button, and under it a list of bodies or parts that can be searched.

use egui::{
    Align, Button, Key, Margin, Popup, PopupCloseBehavior, Response, Role, ScrollArea, TextEdit,
    Ui, vec2,
};

use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::icons::{self, Icon};
use crate::app::panels::widgets::{self, RowLook, cut_left, cut_right, hint, tab};
use crate::app::state::picker::{Picker, PickerTab};
use crate::app::tasks::TaskKind;
use crate::app::theme::{self, ROW_HEIGHT};
use crate::families::{AssetRef, Choice};

const LIST_WIDTH: f32 = 320.0;
const LIST_HEIGHT: f32 = 9.0 * ROW_HEIGHT;
const SUMMARY_WIDTH: f32 = 64.0;
const NO_PARTS: &str = "No open model attaches to this body. \
                        Drop a head, an arm or hair on the window, or open the game.";

/// What the user did in a search field.
pub enum SearchInput {
    Nothing,
    Changed(String),
    /// Enter was pressed, for the first match.
    Confirmed,
}

/// Draws the button, which shows `current`, and the list if it is open.
pub fn draw(ui: &mut Ui, cx: &mut Cx, current: &str) {
    let button = button(ui, cx, "Plays on", current);
    let Some(picker) = &cx.state.picker else {
        if button.on_hover_text(current).clicked() {
            cx.emit(Action::OpenPicker(PickerTab::Bodies));
        }
        return;
    };
    if !popup(&button, |ui| contents(ui, cx, picker)) {
        cx.emit(Action::ClosePicker);
    }
}

/// Adds a button that looks like a drop-down list. The `label` is for screen readers.
pub fn button(ui: &mut Ui, cx: &Cx, label: &str, current: &str) -> Response {
    let button = ui.add(Button::new("").min_size(vec2(ui.available_width(), ROW_HEIGHT)));
    widgets::describe(&button, Role::ComboBox, label);
    let mut rest = button.rect.shrink2(vec2(8.0, 0.0));
    let arrow = cut_right(&mut rest, 14.0).center();
    icons::paint(ui.painter(), Icon::Expanded, arrow, cx.tones.text);
    widgets::text(ui, rest, Align::Min, current, theme::body(), cx.tones.text);
    button
}

/// Draws `contents` under `button`, and returns whether they are to stay open.
pub fn popup(button: &Response, contents: impl FnOnce(&mut Ui)) -> bool {
    let mut is_open = true;
    Popup::from_response(button)
        .open_bool(&mut is_open)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .gap(3.0)
        .width(LIST_WIDTH)
        .show(|ui| {
            ui.set_width(LIST_WIDTH);
            contents(ui);
        });
    is_open && !button.clicked()
}

fn contents(ui: &mut Ui, cx: &mut Cx, picker: &Picker) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (text, own) in [
            ("Body", PickerTab::Bodies),
            ("Heads, arms and hair", PickerTab::Parts),
        ] {
            if ui.add(tab(ui, text, picker.tab == own)).clicked() {
                cx.emit(Action::OpenPicker(own));
            }
        }
    });
    match (
        search_field(ui, cx, &picker.text),
        picker.options.as_deref(),
    ) {
        (SearchInput::Changed(text), _) => cx.emit(Action::SearchPicker(text)),
        (SearchInput::Confirmed, Some([first, ..])) => pick(cx, picker, first),
        _ => {}
    }
    list_area(ui, |ui| list(ui, cx, picker));
}

/// The list keeps its height, so that it does not jump about while the user types.
pub fn list_area(ui: &mut Ui, list: impl FnOnce(&mut Ui)) {
    ui.allocate_ui(vec2(LIST_WIDTH, LIST_HEIGHT), |ui| {
        ui.set_height(LIST_HEIGHT);
        ui.spacing_mut().item_spacing.y = 0.0;
        list(ui);
    });
}

/// Draws a field that holds `current`, and keeps the keyboard while its picker is open.
pub fn search_field(ui: &mut Ui, cx: &Cx, current: &str) -> SearchInput {
    let mut text = current.to_owned();
    let field = ui.add(
        TextEdit::singleline(&mut text)
            .hint_text("Search names and paths")
            .margin(Margin::symmetric(8, 5))
            .desired_width(f32::INFINITY),
    );
    widgets::describe(&field, Role::TextInput, "Search the picker");
    if !field.has_focus() {
        field.request_focus();
    }
    if text != current {
        SearchInput::Changed(text)
    } else if !text.is_empty()
        && ui.input(|input| input.key_pressed(Key::Enter))
        && !cx.state.tasks.is_running(TaskKind::Picker)
    {
        SearchInput::Confirmed
    } else {
        SearchInput::Nothing
    }
}

fn list(ui: &mut Ui, cx: &mut Cx, picker: &Picker) {
    if picker.tab == PickerTab::Bodies && picker.text.is_empty() {
        let archive = picker.entry.id.archive;
        let is_chosen = cx.state.library().preference(archive).choice == Choice::Automatic;
        if row(ui, cx, "Best fit", "automatic", is_chosen).clicked() {
            cx.emit(Action::Choose(archive, Choice::Automatic));
        }
    }
    let Some(options) = &picker.options else {
        return;
    };
    if options.is_empty() {
        ui.add_space(6.0);
        match picker.tab {
            _ if !picker.text.is_empty() => hint(ui, "Nothing matches the search."),
            PickerTab::Bodies => hint(ui, "No open model suits this clip."),
            PickerTab::Parts => hint(ui, NO_PARTS),
        }
        return;
    }
    ScrollArea::vertical().auto_shrink(false).show_rows(
        ui,
        ROW_HEIGHT,
        options.len(),
        |ui, visible| {
            for index in visible {
                ui.push_id(index, |ui| option_row(ui, cx, picker, &options[index]));
            }
        },
    );
}

fn option_row(ui: &mut Ui, cx: &mut Cx, picker: &Picker, option: &AssetRef) {
    let preference = cx.state.library().preference(picker.entry.id.archive);
    let is_chosen = match (picker.tab, option) {
        (PickerTab::Parts, AssetRef::File(part)) => preference.parts.contains(&part.id),
        _ => preference.choice == option.choice(),
    };
    let response = match option {
        AssetRef::BuiltIn(name) => row(ui, cx, name, "", is_chosen),
        AssetRef::File(asset) => row(ui, cx, &asset.name(), &asset.summary, is_chosen)
            .on_hover_text(asset.source.to_string()),
    };
    if response.clicked() {
        pick(cx, picker, option);
    }
}

pub fn row(ui: &mut Ui, cx: &Cx, name: &str, summary: &str, is_chosen: bool) -> Response {
    let tones = cx.tones;
    let look = RowLook {
        is_selected: is_chosen,
        is_current: false,
    };
    let response = widgets::row(ui, name, look);
    let mut rest = response.rect.shrink2(vec2(4.0, 0.0));
    let mark = cut_left(&mut rest, 16.0).center() - vec2(2.0, 0.0);
    if is_chosen {
        ui.painter().circle_filled(mark, 3.0, tones.accent);
    }
    let cell = cut_right(&mut rest, SUMMARY_WIDTH);
    widgets::text(ui, cell, Align::Max, summary, theme::small(), tones.dim);
    widgets::name(ui, rest, name, theme::mono(), tones.text);
    response
}

fn pick(cx: &mut Cx, picker: &Picker, option: &AssetRef) {
    let archive = picker.entry.id.archive;
    cx.emit(match (picker.tab, option) {
        (PickerTab::Parts, AssetRef::File(part)) => Action::TogglePart(archive, part.id),
        _ => Action::Choose(archive, option.choice()),
    });
}
