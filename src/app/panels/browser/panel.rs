//! Arranges the left panel: its tabs, the search, the lists, and the way to export.

use egui::{Frame, Label, Margin, Panel, RichText, Ui};

use super::{assets, clip_list, disk, search};
use crate::app::action::Action;
use crate::app::commands::Command;
use crate::app::panels::context::Cx;
use crate::app::panels::widgets::{self, PADDING, hint, left_aligned, padded, right_aligned, tab};
use crate::formats::text::counted;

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
    let shows_disk = cx.state.browser.disk.is_some();
    if ui.add(tab(ui, "Open clips", !shows_disk)).clicked() {
        cx.emit(Action::ShowClips);
    }
    if ui.add(tab(ui, "Disk", shows_disk)).clicked() {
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
    let asset_count = cx.state.library().assets().len();
    if asset_count > 0 {
        Panel::bottom("assets")
            .frame(Frame::new())
            .resizable(false)
            .exact_size(assets::height(asset_count))
            .show(ui, |ui| assets::draw(ui, cx));
    }
    clip_list::draw(ui, cx);
}

fn footer(ui: &mut Ui, cx: &mut Cx) {
    let browser = &cx.state.browser;
    if browser.shown.lacks_names {
        hint(ui, "For names, drop MtarTool's mtar_dictionary.txt here.");
        ui.add_space(5.0);
    }
    let mut listed = counted(browser.shown.total, "clip");
    if browser.shown.matches != browser.shown.total {
        listed = format!("{} of {listed}", browser.shown.matches);
    }
    let summary = RichText::new(format!("{listed}, {} selected", browser.selected.len()));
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
