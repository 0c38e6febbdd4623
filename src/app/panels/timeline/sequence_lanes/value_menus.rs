//! The menus that switch tags and add parameters at the playhead.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Key, PopupCloseBehavior, Role, ScrollArea, TextEdit, Ui};

use super::mask_menu::low_button;
use crate::app::commands::Command;
use crate::app::panels::context::Cx;
use crate::app::panels::tag_chips;
use crate::app::panels::values::{NUMBER, UNSET};
use crate::app::panels::widgets::{self, hint};
use crate::sequence::{Edit, Outline, Schedule};

const TAG_MENU_WIDTH: f32 = 300.0;
const TALLEST_MENU: f32 = 340.0;
const NAME_WIDTH: f32 = 150.0;
/// An item that is added at the playhead lands on one of this many steps in a second.
const STEPS_PER_SECOND: f64 = 100.0;

/// The parameters that are offered by name, with what each one means.
const OFFERED: [(&str, &str); 11] = [
    ("TravelSpeed", "How fast the character moves"),
    ("TravelAngle", "Which way it moves; 90° is to its left"),
    ("TurnSpeed", "How fast it turns to its left"),
    ("TurnAngle", "How far it turns to its left"),
    ("TravelSlope", "How steeply it climbs"),
    ("TravelDist", "How far it moves"),
    ("StopLeg", "Which foot it stops on"),
    (
        "BlendWeight",
        "A value that a blend space gives its own meaning",
    ),
    ("TargetPos", "A place to align with"),
    ("AimTarget", "A place to aim at"),
    ("LookTarget", "A place to look at"),
];

/// Shows the setup's tags under a button, to be switched at the playhead.
pub fn tags(ui: &mut Ui, cx: &mut Cx, outline: &Outline, schedule: &Schedule) {
    menu(ui, cx, "Set tags…", |ui, cx| {
        let time = playhead(cx);
        // The style of a menu would leave the tags without their frames.
        ui.reset_style();
        ui.set_width(TAG_MENU_WIDTH);
        ui.spacing_mut().item_spacing.y = 4.0;
        ui.label(format!("Tags from {time:.2} s"));
        tag_chips::draw(ui, cx, outline, schedule.tags_at(time), time);
    });
}

/// Shows the names of parameters under a button. The chosen one gets an item at the playhead.
pub fn parameters(ui: &mut Ui, cx: &mut Cx, schedule: &Schedule) {
    menu(ui, cx, "Add a parameter", |ui, cx| {
        let mut chosen = None;
        for (name, meaning) in OFFERED {
            if ui.button(name).on_hover_text(meaning).clicked() {
                chosen = Some(name.to_owned());
            }
        }
        ui.separator();
        if let Some(name) = chosen.or(typed_name(ui)) {
            add_value(cx, schedule, &name, playhead(cx));
            ui.close();
        }
    });
}

/// Adds an item for a parameter, which starts with the value that it has at that time. If it has
/// none, it gets one that suits the blend space which it steers.
pub fn add_value(cx: &mut Cx, schedule: &Schedule, name: &str, time: f64) {
    let mut value = UNSET;
    if let Some(number) = schedule.starting_value(name, time) {
        value[NUMBER] = number;
    }
    for (set_name, set_value) in schedule.parameters_at(time) {
        if set_name.eq_ignore_ascii_case(name) {
            value = set_value;
        }
    }
    let name = name.into();
    cx.edit(Edit::Parameter { name, value, time });
}

/// The playhead's time, on the step at or before it, so that what is set there holds at once.
pub fn playhead(cx: &Cx) -> f64 {
    on_step(cx.state.playback.time)
}

/// The step at or before `time`.
pub fn on_step(time: f32) -> f64 {
    // The playhead is an `f32`, and may fall just short of the step that it was put on.
    const SLACK: f64 = 0.01;
    (f64::from(time.max(0.0)) * STEPS_PER_SECOND + SLACK).floor() / STEPS_PER_SECOND
}

/// Adds a field for any other name, and returns that once Enter is pressed.
fn typed_name(ui: &mut Ui) -> Option<String> {
    let id = ui.scope_id().with("typed parameter");
    let mut text: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    hint(ui, "Or type a name, and press Enter:");
    let field = ui.add(TextEdit::singleline(&mut text).desired_width(NAME_WIDTH));
    widgets::describe(&field, Role::TextInput, "Parameter name");
    let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    let mut name = None;
    if is_entered && !text.trim().is_empty() {
        name = Some(text.trim().to_owned());
        text.clear();
    }
    ui.data_mut(|data| data.insert_temp(id, text));
    name
}

/// Adds a menu that stays open while it is used. Opening it stops the playhead.
fn menu(ui: &mut Ui, cx: &mut Cx, text: &str, contents: impl FnOnce(&mut Ui, &mut Cx)) {
    let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let button = MenuButton::from_button(low_button(ui, cx, text)).config(config);
    let (response, _) = button.ui(ui, |ui| {
        let area = ScrollArea::vertical().max_height(TALLEST_MENU);
        area.show(ui, |ui| contents(ui, cx));
    });
    if response.clicked() && cx.state.playback.playing {
        cx.run(Command::Play);
    }
}
