//! The row of controls above the gallery.

use egui::{Label, RichText, Slider, Ui};

use crate::app::action::Action;
use crate::app::commands::Command;
use crate::app::panels::context::Cx;
use crate::app::panels::widgets::{self, command_button, left_aligned, right_aligned};
use crate::app::settings::TILE_WIDTHS;
use crate::formats::text::counted;

const SLIDER_WIDTH: f32 = 80.0;

pub fn draw(ui: &mut Ui, cx: &mut Cx) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 7.0;
        command_button(ui, cx, "Move all", Command::MoveAllTiles);
        command_button(ui, cx, "Models", Command::ModelsOnTiles);
        right_aligned(ui, |ui| {
            size_slider(ui, cx);
            ui.add_space(10.0);
            left_aligned(ui, |ui| {
                ui.add_space(10.0);
                summary(ui, cx);
            });
        });
    });
}

fn size_slider(ui: &mut Ui, cx: &mut Cx) {
    let mut width = cx.state.settings.gallery.tile_width;
    ui.spacing_mut().slider_width = SLIDER_WIDTH;
    ui.spacing_mut().interact_size.y = 16.0;
    let slider = ui.add(Slider::new(&mut width, TILE_WIDTHS).show_value(false));
    widgets::describe(&slider, egui::Role::Slider, "Size of the tiles");
    if let Some(width) = widgets::quick_click(&slider, TILE_WIDTHS) {
        cx.emit(Action::ResizeTiles(width));
    }
    if slider
        .on_hover_text("Size of the tiles  (Ctrl + wheel)")
        .changed()
    {
        cx.emit(Action::ResizeTiles(width));
    }
}

fn summary(ui: &mut Ui, cx: &Cx) {
    let count = counted(cx.state.browser.shown.outline.reachable.len(), "clip");
    let text = format!("{count}. Double-click one to see it large.");
    ui.add(Label::new(RichText::new(text).color(cx.tones.dim)).truncate());
}
