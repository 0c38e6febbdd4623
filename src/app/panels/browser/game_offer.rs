//! Offers the installed games under the demo's clips, until the user has opened something.

use egui::{Button, Role, Ui, vec2};

use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::icons::{self, Icon};
use crate::app::panels::widgets::{describe, heading, hint};
use crate::app::state::State;

const BUTTON_HEIGHT: f32 = 26.0;
/// The room to the left of a title, for the icon.
const ICON_MARGIN: f32 = 28.0;

/// Whether the window is as it starts, with nothing of the user's in it, and has games to offer.
pub fn is_due(state: &State) -> bool {
    let library = state.library();
    !state.installed_games.is_empty()
        && library.archives().iter().all(|archive| archive.is_demo())
        && library.assets().is_empty()
        && library.catalog().installs().is_empty()
        && !state.editing.is_users_own()
}

pub fn draw(ui: &mut Ui, cx: &mut Cx) {
    ui.spacing_mut().item_spacing.y = 4.0;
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
    ui.add_space(6.0);
}
