//! The search field, and the chips under it that type the common terms.

use std::collections::HashSet;

use egui::containers::menu::MenuButton;
use egui::text::{CCursor, CCursorRange};
use egui::{
    Button, Key, Margin, Response, RichText, Role, ScrollArea, TextEdit, TextWrapMode, Ui, vec2,
};

use crate::analysis::{Facts, Stance};
use crate::app::action::Action;
use crate::app::commands::Command;
use crate::app::panels::context::Cx;
use crate::app::panels::icons::{self, Icon};
use crate::app::panels::widgets::{self, cut_right};
use crate::app::settings::Fold;
use crate::app::shortcuts;
use crate::app::state::browser::{Browser, Tab};
use crate::app::state::listing::Order;
use crate::library::Library;

/// The label of each chip, and the search term that it stands for.
const CHIPS: [(&str, &str); 11] = [
    ("Standing", "starts:standing"),
    ("Crouching", "starts:crouching"),
    ("Lying", "starts:lying"),
    ("Falls", "fall"),
    ("Loops", "is:loop"),
    ("Forward", "is:forward"),
    ("Fast", "speed>1.5"),
    ("Turns", "turn>45"),
    ("Long", "duration>2"),
    ("Poses", "is:pose"),
    ("Starred", "is:starred"),
];

const STANCES: [Stance; 3] = [Stance::Standing, Stance::Crouching, Stance::Lying];

/// The room at each end of the field, for an icon.
const ICON_MARGIN: i8 = 26;
/// The menu of events and motion points is made on every frame, so it looks at only so many clips,
/// spread over all that are open.
const MOST_CLIPS_LOOKED_AT: usize = 3000;
const FIELD_HEIGHT: f32 = 25.0;
const TALLEST_MENU: f32 = 380.0;

pub fn draw(ui: &mut Ui, cx: &mut Cx) {
    ui.spacing_mut().item_spacing = vec2(4.0, 5.0);
    if cx.state.browser.tab == Tab::Models {
        field(ui, cx);
        ui.add_space(3.0);
        return;
    }
    let shows_chips = cx.state.settings.folds.is_open(Fold::Filters);
    ui.horizontal(|ui| {
        ui.set_min_height(FIELD_HEIGHT);
        widgets::right_aligned(ui, |ui| {
            if ui.add(widgets::tab(ui, "Filters", shows_chips)).clicked() {
                cx.emit(Action::ToggleFold(Fold::Filters));
            }
            field(ui, cx);
        });
    });
    if shows_chips {
        ui.horizontal_wrapped(|ui| chips(ui, cx));
    }
    likeness(ui, cx);
    if let Some(complaint) = &cx.state.browser.shown.complaint {
        ui.label(RichText::new(complaint).small().color(cx.tones.error));
    }
    ui.add_space(3.0);
}

fn field(ui: &mut Ui, cx: &mut Cx) {
    let browser = &cx.state.browser;
    let mut text = browser.search_text().to_owned();
    let hint = match browser.tab {
        Tab::Clips => "Search: crouch walk",
        Tab::Models => "Search names and paths",
    };
    let field = ui.add(
        TextEdit::singleline(&mut text)
            .id_salt("search")
            .hint_text(hint)
            .margin(Margin::symmetric(ICON_MARGIN, 5))
            .desired_width(f32::INFINITY),
    );
    widgets::describe(&field, Role::TextInput, "Search");
    let icon_centre = field.rect.left_center() + vec2(f32::from(ICON_MARGIN) / 2.0, 0.0);
    icons::paint(ui.painter(), Icon::Search, icon_centre, cx.tones.dim);
    if !text.is_empty() {
        let rect = cut_right(&mut field.rect.shrink(2.0), 22.0);
        if widgets::icon_at(ui, rect, Icon::Close, "Clear the search").clicked() {
            text.clear();
        }
    }

    // The shortcut does not become a command while the field has the keyboard.
    let is_asked_for_again = field.has_focus() && shortcuts::take(ui.ctx(), Command::Search);
    if browser.wants_search_focus || is_asked_for_again {
        field.request_focus();
        select_all(ui, &field, &text);
        cx.emit(Action::SearchFocused);
    }
    if is_left_for_the_list(ui, &field)
        && let Some(action) = show_first_match(browser)
    {
        field.surrender_focus();
        cx.emit(action);
    }
    if text != browser.search_text() {
        cx.emit(Action::Search(text));
    }
}

fn show_first_match(browser: &Browser) -> Option<Action> {
    match browser.tab {
        Tab::Clips => Some(Action::Play(browser.shown.clips().next()?)),
        Tab::Models => {
            let mut assets = browser.shown_models.outline.reachable.iter();
            let model = assets.find(|asset| asset.can_be_shown())?;
            Some(Action::ShowModel(model.id))
        }
    }
}

/// Selects the field's text, so that typing starts a new search.
fn select_all(ui: &Ui, field: &Response, text: &str) {
    let all = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
    let mut state = TextEdit::load_state(ui.ctx(), field.id).unwrap_or_default();
    state.cursor.set_char_range(Some(all));
    state.store(ui.ctx(), field.id);
}

/// Whether Enter or Down was pressed in the field.
fn is_left_for_the_list(ui: &Ui, field: &Response) -> bool {
    let had_keyboard = field.has_focus() || field.lost_focus();
    had_keyboard
        && ui.input(|input| input.key_pressed(Key::Enter) || input.key_pressed(Key::ArrowDown))
}

fn chips(ui: &mut Ui, cx: &mut Cx) {
    let listing = &cx.state.browser.listing;
    ui.spacing_mut().button_padding = vec2(7.0, 1.0);
    ui.spacing_mut().interact_size.y = 18.0;
    for (label, term) in CHIPS {
        let button = chip(label).selected(listing.has_term(term));
        if ui.add(button).on_hover_text(term).clicked() {
            cx.emit(Action::ToggleTerm(term.into()));
        }
    }
    let has_end = STANCES
        .iter()
        .any(|stance| listing.has_term(&end_term(*stance)));
    MenuButton::from_button(chip("Ends…").selected(has_end)).ui(ui, |ui| end_menu(ui, cx));
    MenuButton::from_button(chip("Has…").selected(false)).ui(ui, |ui| content_menu(ui, cx));
}

/// Names the clip that the list is ranked by, on a chip that ends that order.
fn likeness(ui: &mut Ui, cx: &mut Cx) {
    if let Order::SimilarTo(id) = cx.state.browser.listing.order {
        let library = cx.state.library();
        let name = library.entry(id).map(|entry| library.name(entry));
        let button = chip(&format!("Like {}  ×", name.unwrap_or_default()));
        if ui.add(button.selected(true).truncate()).clicked() {
            cx.emit(Action::Sort(Order::Position));
        }
    }
}

fn chip<'a>(label: &str) -> Button<'a> {
    Button::new(RichText::new(label).small()).corner_radius(9)
}

fn end_term(stance: Stance) -> String {
    format!("ends:{}", stance.word())
}

fn end_menu(ui: &mut Ui, cx: &mut Cx) {
    for term in STANCES.map(end_term) {
        term_item(ui, cx, term);
    }
}

/// Adds an item to a menu, which puts `term` in the search or takes it out.
fn term_item(ui: &mut Ui, cx: &mut Cx, term: String) {
    let is_on = cx.state.browser.listing.has_term(&term);
    let button = Button::selectable(is_on, &term).wrap_mode(TextWrapMode::Extend);
    if ui.add(button).clicked() {
        cx.emit(Action::ToggleTerm(term));
    }
}

fn content_menu(ui: &mut Ui, cx: &mut Cx) {
    let terms = content_terms(cx.state.library());
    if terms.is_empty() {
        ui.label("No events or motion points were found.");
    }
    ScrollArea::vertical()
        .max_height(TALLEST_MENU)
        .show(ui, |ui| {
            for term in terms {
                term_item(ui, cx, term);
            }
        });
}

/// A search term for each event and motion point of the open clips. Those with names come first.
fn content_terms(library: &Library) -> Vec<String> {
    let mut events: HashSet<u32> = HashSet::new();
    let mut points: HashSet<u32> = HashSet::new();
    let stride = library.clips().count() / MOST_CLIPS_LOOKED_AT + 1;
    for entry in library.clips().step_by(stride) {
        if let Some(facts) = Facts::known(library, entry) {
            events.extend(&facts.events);
            points.extend(&facts.points);
        }
    }
    let names = library.names();
    let mut named = Vec::new();
    let mut unnamed = Vec::new();
    for (prefix, hashes) in [("event", events), ("point", points)] {
        for hash in hashes {
            match names.known(hash) {
                Some(name) => named.push(format!("{prefix}:{name}")),
                None => unnamed.push(format!("{prefix}:{hash:#010x}")),
            }
        }
    }
    named.sort();
    unnamed.sort();
    [named, unnamed].concat()
}
