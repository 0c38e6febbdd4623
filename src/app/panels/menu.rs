//! The menu bar.

mod keys;

use std::path::PathBuf;

use egui::text::LayoutJob;
use egui::{Button, MenuBar, RichText, TextFormat, TextWrapMode, Ui, vec2};

use self::keys::MenuKeys;
use super::context::Cx;
use crate::app::action::Action;
use crate::app::commands::{Command, MENUS, Menu};
use crate::app::{theme, wording};

const MENU_WIDTH: f32 = 260.0;
/// The room to the left of a label, for the dot of a switch that is on.
const INDENT: f32 = 16.0;

/// Draws the menus, and returns the x at which they end.
pub fn draw(ui: &mut Ui, cx: &mut Cx) -> f32 {
    let bar = MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 8.0;
        ui.spacing_mut().item_spacing.x = 0.0;
        let id = ui.scope_id().with("keys");
        let mut keys: MenuKeys = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        let mut titles = Vec::new();
        for menu in MENUS {
            let title = ui.menu_button(menu.title, |ui| {
                contents(ui, cx, menu);
                keys.in_menu(ui);
            });
            titles.push(title.response);
        }
        if cx.state.dialogs.open.is_none() {
            keys.after_bar(ui, &titles);
        }
        ui.data_mut(|data| data.insert_temp(id, keys));
        ui.cursor().left()
    });
    bar.inner
}

fn contents(ui: &mut Ui, cx: &mut Cx, menu: &Menu) {
    ui.set_min_width(MENU_WIDTH);
    ui.spacing_mut().item_spacing.y = 1.0;
    for (index, group) in menu.groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for entry in *group {
            item(ui, cx, entry.command);
            if entry.command == Command::BrowseDisk {
                remembered_paths(ui, cx);
                installed_games(ui, cx);
            }
        }
    }
    if !menu.submenus.is_empty() {
        ui.separator();
    }
    for submenu in menu.submenus {
        ui.menu_button(indented(ui, submenu.title), |ui| contents(ui, cx, submenu));
    }
}

fn item(ui: &mut Ui, cx: &mut Cx, command: Command) {
    let keys = RichText::new(command.keys(ui.ctx())).color(cx.tones.dim);
    let button = Button::new(indented(ui, command.label())).shortcut_text(keys);
    let response = ui.add_enabled(cx.state.can(command), button);
    if cx.state.is_on(command) == Some(true) {
        let centre = response.rect.left_center() + vec2(9.0, 0.0);
        ui.painter().circle_filled(centre, 3.0, cx.tones.accent);
    }
    if response.clicked() {
        cx.run(command);
        // A menu closes by itself for the mouse, but not for Enter.
        ui.close();
    }
}

/// `label`, set in line with the items of a menu.
pub fn indented(ui: &Ui, label: &str) -> LayoutJob {
    let format = TextFormat::simple(theme::body(), ui.visuals().text_color());
    let mut job = LayoutJob::default();
    job.append(label, INDENT, format);
    job
}

fn installed_games(ui: &mut Ui, cx: &mut Cx) {
    let games = &cx.state.installed_games;
    if !games.is_empty() {
        ui.separator();
    }
    for game in games {
        let label = indented(ui, &format!("Open {}", game.title));
        let button = Button::new(label).wrap_mode(TextWrapMode::Extend);
        let path = game.path.display().to_string();
        if ui.add(button).on_hover_text(path).clicked() {
            cx.emit(Action::Open(vec![game.path.clone()]));
            ui.close();
        }
    }
}

fn remembered_paths(ui: &mut Ui, cx: &mut Cx) {
    let settings = &cx.state.settings;
    if let Some(path) = path_menu(ui, "Open recent", &settings.recent) {
        cx.emit(Action::Open(vec![path]));
    }
    if let Some(path) = path_menu(ui, "Forget a dictionary", &settings.dictionaries) {
        cx.emit(Action::ForgetDictionary(path));
    }
}

/// Adds a submenu of `paths`, and returns the one that was clicked in this frame.
fn path_menu(ui: &mut Ui, title: &str, paths: &[PathBuf]) -> Option<PathBuf> {
    let mut clicked = None;
    ui.add_enabled_ui(!paths.is_empty(), |ui| {
        ui.menu_button(indented(ui, title), |ui| {
            let texts: Vec<String> = paths
                .iter()
                .map(|path| path.display().to_string())
                .collect();
            for (index, name) in wording::distinct_file_names(&texts).iter().enumerate() {
                let button = Button::new(name).wrap_mode(TextWrapMode::Extend);
                if ui.add(button).on_hover_text(&texts[index]).clicked() {
                    clicked = Some(paths[index].clone());
                    ui.close();
                }
            }
        });
    });
    clicked
}
