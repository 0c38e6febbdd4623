//! The parts that dialogs are made of.

use egui::{Key, Label, RichText, ScrollArea, Ui, vec2};

use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::widgets::right_aligned;
use crate::app::theme::ROW_HEIGHT;
use crate::app::wording::sentence;

const SCROLL_BAR_WIDTH: f32 = 14.0;
const SHORTEST_LIST: f32 = 60.0;

/// Adds the row of buttons at the foot, from right to left: `others`, and then one with the label
/// `close` that closes the dialog.
pub fn buttons(ui: &mut Ui, cx: &mut Cx, close: &str, others: impl FnOnce(&mut Ui, &mut Cx)) {
    ui.add_space(10.0);
    ui.horizontal(|ui| {
        right_aligned(ui, |ui| {
            others(ui, cx);
            if ui.button(close).clicked() {
                cx.emit(Action::CloseDialog);
            }
        });
    });
}

/// Adds a sentence that says what is wrong.
pub fn error_text(ui: &mut Ui, cx: &Cx, message: &str) {
    let text = RichText::new(sentence(message)).color(cx.tones.error);
    ui.add(Label::new(text).wrap());
}

/// Adds a list that scrolls once it would leave less than `surround_height` of the window for the
/// rest of its dialog.
pub fn list(ui: &mut Ui, surround_height: f32, contents: impl FnOnce(&mut Ui)) {
    let height = (ui.ctx().content_rect().height() - surround_height).max(SHORTEST_LIST);
    // The bar stays in sight, as nothing else shows that there is more.
    ui.spacing_mut().scroll.dormant_handle_opacity = 0.6;
    ScrollArea::vertical()
        .max_height(height)
        .min_scrolled_height(height)
        .auto_shrink([false, true])
        .show(ui, |ui| {
            ui.set_max_width(ui.available_width() - SCROLL_BAR_WIDTH);
            scroll_by_keys(ui, height);
            contents(ui);
        });
}

/// Scrolls a list that is `height` high, unless a widget has the keyboard.
fn scroll_by_keys(ui: &Ui, height: f32) {
    if ui.memory(|memory| memory.focused().is_some()) {
        return;
    }
    for (key, downwards) in [
        (Key::ArrowDown, ROW_HEIGHT),
        (Key::ArrowUp, -ROW_HEIGHT),
        (Key::PageDown, height),
        (Key::PageUp, -height),
    ] {
        if ui.input(|input| input.key_pressed(key)) {
            ui.scroll_with_delta(vec2(0.0, -downwards));
        }
    }
}
