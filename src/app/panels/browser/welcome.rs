//! Says what to drop and what to try, under the demo's clips, until the user has opened something.

use egui::{Button, Frame, Margin, RichText, Role, Ui, vec2};

use crate::app::action::Action;
use crate::app::commands::Command;
use crate::app::panels::context::Cx;
use crate::app::panels::icons::{self, Icon};
use crate::app::panels::widgets::{describe, heading, hint};
use crate::app::state::State;
use crate::app::state::centre::CentreTab;
use crate::app::tasks::TaskKind;

const BUTTON_HEIGHT: f32 = 26.0;
/// The room to the left of a game's title, for the icon.
const ICON_MARGIN: f32 = 28.0;

/// Whether the window has nothing of the user's in it, nor on its way.
pub fn is_due(state: &State) -> bool {
    let library = state.library();
    library.archives().iter().all(|archive| archive.is_demo())
        && library.assets().is_empty()
        && library.catalog().installs().is_empty()
        && !state.editing.is_users_own()
        && (has_demo(state) || !state.tasks.is_running(TaskKind::Open))
}

/// Whether the demo is open, given that no other archive is.
fn has_demo(state: &State) -> bool {
    !state.library().archives().is_empty()
}

pub fn draw(ui: &mut Ui, cx: &mut Cx) {
    ui.spacing_mut().item_spacing = vec2(6.0, 4.0);
    if has_demo(cx.state) {
        heading(ui, "Try the demo");
        ui.columns_const(|[left, right]| {
            gallery_button(left, cx);
            sequence_button(right, cx);
        });
    }
    if !cx.state.installed_games.is_empty() {
        ui.scope(|ui| installed_games(ui, cx));
    }
    ui.add_space(4.0);
    what_to_drop(ui, cx);
    ui.add_space(6.0);
}

fn what_to_drop(ui: &mut Ui, cx: &Cx) {
    let frame = Frame::new()
        .stroke((1.0, cx.tones.accent))
        .corner_radius(6)
        .inner_margin(Margin::same(8));
    frame.show(ui, |ui| {
        ui.vertical_centered(|ui| {
            ui.label(RichText::new("Drop a .mtar or a game's folder").strong());
            hint(ui, "CryEngine projects and RenderWare files open too.");
        });
    });
}

fn gallery_button(ui: &mut Ui, cx: &mut Cx) {
    let tip = "Shows all the listed clips side by side";
    if is_clicked(ui, "See the gallery", tip) {
        // The sequence's lanes would take the gallery's room.
        if cx.state.shown_editor().is_some() {
            cx.run(Command::ShowSequence);
        }
        cx.run(Command::ShowGallery);
    }
}

fn sequence_button(ui: &mut Ui, cx: &mut Cx) {
    let editor = cx.state.editing.editor();
    if editor.is_none_or(|editor| editor.compiled.schedule.bars.is_empty()) {
        ui.disable();
    }
    let tip = "Plays these clips one after another on the timeline, where you can edit them";
    if is_clicked(ui, "Play a sequence", tip) {
        if cx.state.shown_editor().is_none() {
            cx.run(Command::ShowSequence);
        }
        if cx.state.centre != CentreTab::Viewport {
            cx.run(Command::ShowViewport);
        }
        if !cx.state.playback.playing {
            cx.run(Command::Play);
        }
    }
}

/// Adds a button as wide as its column, and returns whether it was clicked.
fn is_clicked(ui: &mut Ui, label: &str, tip: &str) -> bool {
    let size = vec2(ui.available_width(), BUTTON_HEIGHT);
    let response = ui.add_sized(size, Button::new(label).truncate());
    response.on_hover_text(tip).clicked()
}

fn installed_games(ui: &mut Ui, cx: &mut Cx) {
    ui.spacing_mut().button_padding.x = ICON_MARGIN;
    heading(ui, "Installed games");
    for game in &cx.state.installed_games {
        let button = Button::new(&game.title)
            .right_text("")
            .truncate()
            .min_size(vec2(ui.available_width(), BUTTON_HEIGHT));
        let response = ui.add(button);
        describe(&response, Role::Button, &game.title);
        let centre = response.rect.left_center() + vec2(ICON_MARGIN / 2.0, 0.0);
        icons::paint(ui.painter(), Icon::Folder, centre, cx.tones.accent);
        if response
            .on_hover_text(game.path.display().to_string())
            .clicked()
        {
            cx.emit(Action::Open(vec![game.path.clone()]));
        }
    }
    hint(
        ui,
        "Nothing is unpacked, and no file of the game is changed.",
    );
}
