//! The small menu that lists the masks of the figure's rig.

use egui::containers::menu::MenuButton;
use egui::{Button, RichText, Ui};

use crate::app::panels::context::Cx;
use crate::app::panels::labels::mask_options;
use crate::app::panels::widgets::PADDING;

/// This lines the button's text up with the names of the lanes.
pub const INDENT: f32 = PADDING - 8.0;
const HEIGHT: f32 = 16.0;

/// A button that fits in a low lane. What is added to `ui` after it is as low.
pub fn low_button<'a>(ui: &mut Ui, cx: &Cx, text: &str) -> Button<'a> {
    ui.spacing_mut().interact_size.y = HEIGHT;
    ui.spacing_mut().button_padding.y = 0.0;
    Button::new(RichText::new(text).small().color(cx.tones.dim))
        .frame_when_inactive(false)
        .truncate()
}

/// Shows the menu under a button with `text`, and returns the mask that was chosen. The entry
/// `no_mask` gives the empty name.
pub fn draw(ui: &mut Ui, cx: &Cx, text: &str, no_mask: &str) -> Option<String> {
    let button = low_button(ui, cx, text);
    let mut chosen = None;
    MenuButton::from_button(button).ui(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let Some(preview) = &cx.state.viewer.preview else {
            return;
        };
        for (mask, name) in mask_options(preview, no_mask) {
            if ui.button(name).clicked() {
                chosen = Some(mask);
            }
        }
    });
    chosen
}
