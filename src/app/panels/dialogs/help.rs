//! The help sheet.

use egui::{Align, Ui, vec2};

use super::parts::{buttons, list};
use crate::app::commands::{self, Menu};
use crate::app::panels::context::Cx;
use crate::app::panels::widgets::{self, cut_right, heading};
use crate::app::theme::{self, Tones};

/// The height of the dialog around its list.
const SURROUND_HEIGHT: f32 = 170.0;
const LINE_HEIGHT: f32 = 16.0;
/// The width of a character in the monospace font.
const CHARACTER_WIDTH: f32 = 7.0;

/// What can be done with the mouse, and how.
const MOUSE: [(&str, &str); 20] = [
    ("Orbit", "left or middle drag"),
    ("Pan", "right drag"),
    ("Zoom", "wheel"),
    ("Look along an axis", "click its tip"),
    ("Size the tiles", "Ctrl + wheel"),
    ("Select an actor or a chain", "click it, or a bone"),
    ("Select many clips", "Ctrl or Shift + click"),
    ("Scrub", "drag the ruler or plot"),
    ("Set a loop range", "Shift + drag there"),
    ("Zoom time", "Ctrl + wheel"),
    ("Pan time", "Shift + wheel"),
    ("Zoom values", "drag the plot's axis"),
    ("Pan values", "right drag the plot"),
    ("Fit values", "double-click the plot"),
    ("Chain clips", "drag them to a lane"),
    ("Trim an item, lengthen a loop", "drag its edge"),
    ("Set an item's blend", "drag its dot"),
    ("Do not snap; give up a drag", "Ctrl; Escape"),
    ("Swap an item's clip", "Alt + drop on it"),
    ("Replace a clip", "drop another on it"),
];

/// What can be searched for, and an example of each.
const SEARCH_TERMS: [(&str, &str); 23] = [
    ("Words of name, key or note", "wk lp"),
    ("A stance", "stand crouch prone"),
    ("A loop's gait", "idle walk run"),
    ("Goes down; is a throw", "fall throw"),
    ("First stance", "starts:standing"),
    ("Last stance", "ends:lying"),
    ("Has a star; a note", "is:starred is:noted"),
    ("Loops; single poses", "is:loop is:pose"),
    ("Additive clips", "is:additive"),
    ("Blend spaces", "is:blend"),
    ("Travels straight ahead", "is:forward"),
    ("Seconds long", "duration>2"),
    ("Frames long", "frames:90"),
    ("Metres a second", "speed>1.5"),
    ("Degrees turned", "turn>45"),
    ("Has an event", "event:foot"),
    ("Has a motion point", "point:RHAND"),
    ("Used by a graph's state", "state:walk"),
    ("In an archive", "in:player2"),
    ("Position in its archive", "#12"),
    ("MtarTool's number", "n:15"),
    ("A file's name or path", "0015_2a2f….gani"),
    ("Not", "-is:loop"),
];

pub fn draw(ui: &mut Ui, cx: &mut Cx) {
    list(ui, SURROUND_HEIGHT, |ui| {
        ui.spacing_mut().item_spacing = vec2(28.0, 2.0);
        ui.columns_const(|[first, second, third]| {
            section(first, "Mouse", &MOUSE);
            section(first, "Search", &SEARCH_TERMS);
            shortcuts(first, &commands::FILE);

            shortcuts(second, &commands::PLAYBACK);
            shortcuts(second, &commands::CLIPS);
            shortcuts(second, &commands::EDIT);
            shortcuts(second, &commands::CAMERA);

            shortcuts(third, &commands::VIEW);
            shortcuts(third, &commands::GALLERY);
            shortcuts(third, &commands::SEQUENCE);
            shortcuts(third, &commands::HELP);
            line(third, "Open a menu", "F10, Alt + its initial");
        });
    });
    buttons(ui, cx, "Close", |_, _| ());
}

fn section(ui: &mut Ui, title: &str, lines: &[(&str, &str)]) {
    heading(ui, title);
    for (what, how) in lines {
        line(ui, what, how);
    }
}

/// Lists the commands of `menu` that have a shortcut.
fn shortcuts(ui: &mut Ui, menu: &Menu) {
    heading(ui, menu.title);
    for entry in menu.entries() {
        if entry.shortcut.is_some() {
            let keys = entry.command.keys(ui.ctx());
            line(ui, entry.label.trim_end_matches('…'), &keys);
        }
    }
}

fn line(ui: &mut Ui, what: &str, how: &str) {
    let tones = Tones::of(ui);
    let (_, mut rest) = ui.allocate_space(vec2(ui.available_width(), LINE_HEIGHT));
    let right = cut_right(
        &mut rest,
        CHARACTER_WIDTH * how.chars().count() as f32 + 6.0,
    );
    widgets::text(ui, right, Align::Max, how, theme::mono(), tones.accent);
    widgets::text(ui, rest, Align::Min, what, theme::body(), tones.text);
}
