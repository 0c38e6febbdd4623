//! The layout of a tab that shares the centre with the viewport.

use egui::{Button, CentralPanel, Frame, Margin, Rangef, RichText, Role, TextEdit, Ui};

use super::context::Cx;
use super::resizable::{Edge, ResizablePanel};
use super::widgets;

/// The share of the window's height that the viewport has until its edge is dragged.
const VIEWPORT_SHARE: f32 = 0.38;
/// The most of the tab's height that the viewport may take.
const GREATEST_VIEWPORT_SHARE: f32 = 0.7;
const SHORTEST_VIEWPORT: f32 = 110.0;
/// The viewport gives way before the rest gets shorter than two bars and seven rows.
const SHORTEST_CONTENTS: f32 = 230.0;

/// Draws the viewport, and the `contents` of the tab under it.
///
/// It is the viewport that keeps its height. The timeline's changes with what is shown, and a row
/// must not move from under the pointer.
pub fn draw(
    ui: &mut Ui,
    cx: &mut Cx,
    name: &'static str,
    viewport: impl FnOnce(&mut Ui, &mut Cx),
    contents: impl FnOnce(&mut Ui, &mut Cx),
) {
    let room = ui.available_height();
    let spare = (room * GREATEST_VIEWPORT_SHARE).min(room - SHORTEST_CONTENTS);
    let tallest = SHORTEST_VIEWPORT.max(spare);
    let id = ui.scope_id().with(("wanted height", name));
    let dragged_to = ui.data(|data| data.get_temp(id));
    let wanted = dragged_to.unwrap_or(ui.ctx().content_rect().height() * VIEWPORT_SHARE);
    let mut height = wanted;
    let panel = ResizablePanel {
        name,
        edge: Edge::Top,
        sizes: Rangef::new(SHORTEST_VIEWPORT, tallest),
    };
    panel.show(ui, &mut height, |ui| viewport(ui, cx));
    if height != wanted {
        ui.data_mut(|data| data.insert_temp(id, height));
    }
    CentralPanel::default()
        .frame(Frame::new().fill(cx.tones.panel))
        .show(ui, |ui| contents(ui, cx));
}

/// The frame of a bar along the top or the bottom of the contents.
pub fn bar_frame() -> Frame {
    Frame::new().inner_margin(Margin::symmetric(8, 5))
}

/// Adds the field that filters a list of this width. Returns its text if that has changed.
pub fn filter_field(ui: &mut Ui, label: &str, filter: &str, list_width: f32) -> Option<String> {
    let mut text = filter.to_owned();
    let field = TextEdit::singleline(&mut text)
        .id_salt(label)
        .hint_text(label)
        .margin(Margin::symmetric(6, 3))
        .desired_width(list_width - 14.0);
    widgets::describe(&ui.add(field), Role::TextInput, label);
    if text == filter { None } else { Some(text) }
}

/// A small round button, which is lit while it `is_on`.
pub fn chip<'a>(text: &str, is_on: bool) -> Button<'a> {
    Button::new(RichText::new(text).small())
        .corner_radius(11)
        .selected(is_on)
}
