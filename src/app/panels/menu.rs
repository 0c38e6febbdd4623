use std::path::PathBuf;

use egui::{Button, MenuBar, RichText, Ui};

use super::Cx;
use crate::app::commands::{Entry, Menu, TABLE};
use crate::app::{Action, Command};

pub fn draw(ui: &mut Ui, cx: &mut Cx) {
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 8.0;
        ui.spacing_mut().item_spacing.x = 0.0;
        for menu in [
            Menu::File,
            Menu::Clips,
            Menu::Sequence,
            Menu::View,
            Menu::Playback,
            Menu::Help,
        ] {
            ui.menu_button(format!("{menu:?}"), |ui| {
                ui.set_min_width(260.0);
                ui.spacing_mut().item_spacing.y = 1.0;
                TABLE
                    .iter()
                    .filter(|entry| entry.menu == menu)
                    .for_each(|entry| draw_entry(ui, cx, entry));
            });
        }
    });
}

fn draw_entry(ui: &mut Ui, cx: &mut Cx, entry: &Entry) {
    if entry.starts_group {
        ui.separator();
    }
    item(ui, cx, entry.command);
    if entry.command == Command::BrowseDisk {
        let settings = &cx.state.settings;
        paths(ui, cx, "Open recent", &settings.recent, |path| {
            Action::Open(vec![path])
        });
        paths(
            ui,
            cx,
            "Forget a dictionary",
            &settings.dictionaries,
            Action::ForgetDictionary,
        );
    }
}

pub fn item(ui: &mut Ui, cx: &mut Cx, command: Command) {
    let is_on = cx.state.is_on(command) == Some(true);
    let response = ui.add_enabled(
        cx.state.can(command),
        Button::new(indented(ui, command.label()))
            .shortcut_text(RichText::new(command.keys(ui.ctx())).color(cx.tones.dim)),
    );
    if is_on {
        ui.painter().circle_filled(
            response.rect.left_center() + egui::vec2(9.0, 0.0),
            3.0,
            cx.tones.accent,
        );
    }
    cx.run_if(response.clicked(), command);
}

/// Leaves room for the dot of a switch.
pub fn indented(ui: &Ui, label: &str) -> egui::text::LayoutJob {
    let mut job = egui::text::LayoutJob::default();
    job.append(
        label,
        16.0,
        egui::TextFormat::simple(crate::app::theme::body(), ui.visuals().text_color()),
    );
    job
}

fn paths(ui: &mut Ui, cx: &mut Cx, title: &str, paths: &[PathBuf], action: fn(PathBuf) -> Action) {
    ui.add_enabled_ui(!paths.is_empty(), |ui| {
        ui.menu_button(indented(ui, title), |ui| {
            for path in paths {
                let button = Button::new(
                    path.file_name()
                        .unwrap_or(path.as_os_str())
                        .to_string_lossy(),
                )
                .wrap_mode(egui::TextWrapMode::Extend);
                cx.emit_if(
                    ui.add(button)
                        .on_hover_text(path.display().to_string())
                        .clicked(),
                    || action(path.clone()),
                );
            }
        });
    });
}
