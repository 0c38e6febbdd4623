//! Arranges the left panel: its tabs, the search, the lists, and the way to export.

use egui::{Frame, Label, Margin, Panel, RichText, Role, Ui};

use super::{clip_list, disk, model_list, search, welcome};
use crate::app::action::Action;
use crate::app::commands::Command;
use crate::app::panels::context::Cx;
use crate::app::panels::widgets::{self, PADDING, hint, left_aligned, padded, right_aligned, tab};
use crate::app::state::browser::{Browser, Tab};
use crate::formats::text::counted;

const DICTIONARY_PAGE: &str = "https://github.com/TinManTex/mgsv-lookup-strings";

/// The left panel.
#[derive(Default)]
pub struct BrowserPanel {
    /// Where the cursor of the disk tree was in the last frame. The tree scrolls when it moves.
    disk_cursor: Option<usize>,
}

impl BrowserPanel {
    pub fn draw(&mut self, ui: &mut Ui, cx: &mut Cx) {
        ui.spacing_mut().item_spacing.y = 0.0;
        padded(ui, 6, |ui| ui.horizontal(|ui| tabs(ui, cx)));
        match &cx.state.browser.disk {
            Some(tree) => {
                disk::draw(ui, cx, tree, tree.cursor != self.disk_cursor);
                self.disk_cursor = tree.cursor;
            }
            None => open_files(ui, cx),
        }
    }
}

fn tabs(ui: &mut Ui, cx: &mut Cx) {
    let browser = &cx.state.browser;
    ui.spacing_mut().item_spacing.x = 2.0;
    ui.spacing_mut().button_padding.x = 7.0;
    // For a screen reader, the first tab must differ from the Clips menu.
    for (text, label, own) in [
        ("Clips", "Open clips", Tab::Clips),
        ("Models", "Open models", Tab::Models),
    ] {
        let response = ui.add(tab(ui, text, browser.shows(own)));
        widgets::describe(&response, Role::Button, label);
        if response.clicked() {
            cx.emit(Action::ShowTab(own));
        }
    }
    if ui.add(tab(ui, "Disk", browser.disk.is_some())).clicked() {
        cx.emit(Action::ShowDisk);
    }
    right_aligned(ui, |ui| {
        widgets::command_button(ui, cx, "Open…", Command::Open)
    });
}

fn open_files(ui: &mut Ui, cx: &mut Cx) {
    padded(ui, 2, |ui| search::draw(ui, cx));
    Panel::bottom("selection")
        .frame(Frame::new().inner_margin(Margin::symmetric(PADDING as i8, 7)))
        .resizable(false)
        .show(ui, |ui| footer(ui, cx));
    if welcome::is_due(cx.state) {
        Panel::bottom("welcome")
            .frame(Frame::new().inner_margin(Margin::symmetric(PADDING as i8, 2)))
            .resizable(false)
            .show(ui, |ui| welcome::draw(ui, cx));
    }
    match cx.state.browser.tab {
        Tab::Clips => clip_list::draw(ui, cx),
        Tab::Models => model_list::draw(ui, cx),
    }
}

/// Says where the community's dictionary is, which gives the clips their names.
fn dictionary_hint(ui: &mut Ui) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.spacing_mut().interact_size.y = 14.0;
        hint(ui, "For names, drop ");
        ui.hyperlink_to(
            RichText::new("mtar_dictionary.txt").small(),
            DICTIONARY_PAGE,
        )
        .on_hover_text(format!("Modders keep it at {DICTIONARY_PAGE}"));
        hint(ui, " here.");
    });
    ui.add_space(5.0);
}

/// Says how much the tab lists.
fn summary(browser: &Browser) -> String {
    let share = |matches: usize, total: usize, noun: &str| {
        if matches == total {
            counted(total, noun)
        } else {
            format!("{matches} of {}", counted(total, noun))
        }
    };
    match browser.tab {
        Tab::Clips => {
            let listed = share(browser.shown.matching.len(), browser.shown.total, "clip");
            match browser.selected.len() {
                0 | 1 => listed,
                selected => format!("{listed}, {selected} selected"),
            }
        }
        Tab::Models => share(
            browser.shown_models.matches,
            browser.shown_models.total,
            "model",
        ),
    }
}

fn footer(ui: &mut Ui, cx: &mut Cx) {
    let browser = &cx.state.browser;
    if browser.tab == Tab::Clips && browser.shown.lacks_names {
        dictionary_hint(ui);
    }
    let summary = RichText::new(summary(browser));
    ui.horizontal(|ui| {
        right_aligned(ui, |ui| {
            let button = widgets::primary(ui, "Export…");
            let response = ui.add_enabled(cx.state.can(Command::Export), button);
            widgets::run_on_click(cx, response, Command::Export);
            left_aligned(ui, |ui| {
                ui.add(Label::new(summary.color(cx.tones.dim)).truncate())
            });
        });
    });
}
