//! The mask that limits what moves, and the clip that is layered over the one that plays.

use egui::{Label, RichText, Ui};

use super::fold;
use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::icons::Icon;
use crate::app::panels::labels::mask_options;
use crate::app::panels::widgets::{
    self, choice, field, heading, hint, left_aligned, right_aligned,
};
use crate::app::preview::{Overlay, Preview};
use crate::app::settings::Fold;

const TITLE: &str = "Masks and layers";

pub fn draw(ui: &mut Ui, cx: &mut Cx, preview: &Preview) {
    let has_masks = preview.bound().figure.mask_names().next().is_some();
    if !has_masks && preview.overlay.is_none() {
        return;
    }
    // What changes the motion stays in sight.
    if preview.overlay.is_some() || cx.state.view.mask.is_some() {
        heading(ui, TITLE);
    } else if !fold::heading(ui, cx, Fold::Layers, TITLE) {
        return;
    }
    if has_masks {
        field(ui, "Move only", |ui| mask(ui, cx, preview));
    }
    if let Some(applied) = &preview.overlay
        && let Some(overlay) = &cx.state.view.overlay
    {
        field(ui, "Layered", |ui| layered_clip(ui, cx, &applied.clip_name));
        field(ui, "Through", |ui| {
            let options = mask_options(preview, "All that it moves");
            if let Some(picked) = choice(
                ui,
                "Layer mask",
                ui.available_width(),
                &applied.mask,
                options,
            ) {
                cx.emit(Action::Layer(Some(Overlay {
                    clip: overlay.clip,
                    mask: Some(picked),
                })));
            }
        });
    } else {
        hint(ui, "Right-click another clip to layer it over this one.");
    }
}

fn mask(ui: &mut Ui, cx: &mut Cx, preview: &Preview) {
    let current = cx.state.view.mask.clone().unwrap_or_default();
    let options = mask_options(preview, "Everything");
    match choice(ui, "Mask", ui.available_width(), &current, options) {
        Some(mask) if mask.is_empty() => cx.emit(Action::Mask(None)),
        Some(mask) => cx.emit(Action::Mask(Some(mask))),
        None => {}
    }
}

fn layered_clip(ui: &mut Ui, cx: &mut Cx, name: &str) {
    right_aligned(ui, |ui| {
        if widgets::icon_button(ui, Icon::Close, "Remove the layer").clicked() {
            cx.emit(Action::Layer(None));
        }
        left_aligned(ui, |ui| {
            ui.add(Label::new(RichText::new(name).monospace()).truncate())
        });
    });
}
