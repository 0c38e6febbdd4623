//! The help sheet.

use egui::{Align, Ui, vec2};

use super::Cx;
use super::dialogs::{buttons, list};
use super::widgets::{self, cut_right, heading};
use crate::app::commands::{Menu, TABLE};
use crate::app::theme;

const MOUSE: [(&str, &str); 11] = [
    ("Orbit", "left or middle drag"),
    ("Pan", "right drag"),
    ("Zoom", "wheel"),
    ("Select a chain", "click a bone"),
    ("Select many clips", "Ctrl or Shift + click"),
    ("Scrub", "drag the ruler or plot"),
    ("Set a loop range", "Shift + drag there"),
    ("Zoom time", "Ctrl + wheel"),
    ("Pan time", "Shift + wheel"),
    ("Chain clips", "drag them to a lane"),
    ("Swap an item's clip", "Alt + drop on it"),
];
const TERMS: [(&str, &str); 10] = [
    ("Words of the name or key", "wk lp"),
    ("Loops; single poses", "is:loop is:pose"),
    ("Travels straight ahead", "is:forward"),
    ("Seconds long", "duration>2"),
    ("Metres a second", "speed>1.5"),
    ("Degrees turned", "turn>45"),
    ("Has an event", "event:foot"),
    ("Has a motion point", "point:RHAND"),
    ("Position in its archive", "#12"),
    ("Not", "-is:loop"),
];

pub fn draw(ui: &mut Ui, cx: &mut Cx) {
    list(ui, 170.0, |ui| {
        ui.spacing_mut().item_spacing = vec2(28.0, 2.0);
        ui.columns_const(|[first, second, third]| {
            section(
                first,
                cx,
                "Mouse",
                MOUSE.map(|(what, how)| (what, how.into())),
            );
            section(
                first,
                cx,
                "Search",
                TERMS.map(|(what, how)| (what, how.into())),
            );
            let columns = [
                (first, &[Menu::File, Menu::Help][..]),
                (second, &[Menu::Playback, Menu::Clips, Menu::Camera]),
                (third, &[Menu::View, Menu::Sequence]),
            ];
            for (column, menus) in columns {
                for menu in menus {
                    let entries = TABLE
                        .iter()
                        .filter(|entry| entry.menu == *menu && entry.shortcut.is_some());
                    let rows: Vec<_> = entries
                        .map(|entry| {
                            (
                                entry.label.trim_end_matches('…'),
                                entry.command.keys(column.ctx()),
                            )
                        })
                        .collect();
                    section(column, cx, &format!("{menu:?}"), rows);
                }
            }
        });
    });
    buttons(ui, cx, "Close", |_, _| ());
}

fn section<'a>(
    ui: &mut Ui,
    cx: &Cx,
    title: &str,
    rows: impl IntoIterator<Item = (&'a str, String)>,
) {
    heading(ui, title);
    for (what, how) in rows {
        let (_, mut rect) = ui.allocate_space(vec2(ui.available_width(), 16.0));
        widgets::text(
            ui,
            cut_right(&mut rect, 7.0 * how.chars().count() as f32 + 6.0),
            Align::Max,
            &how,
            theme::mono(),
            cx.tones.accent,
        );
        widgets::text(ui, rect, Align::Min, what, theme::body(), cx.tones.text);
    }
}
