//! The list of open models and rigs, under the clips.

use egui::{Align, ScrollArea, Ui, vec2};

use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::icons::Icon;
use crate::app::panels::widgets::{self, PADDING, RowLook, cut_left, cut_right, padded};
use crate::app::preview::Subject;
use crate::app::theme::{self, ROW_HEIGHT};
use crate::catalog::Asset;

/// With more assets than this, the list scrolls.
const MOST_ROWS: usize = 5;
const HEADING_HEIGHT: f32 = ROW_HEIGHT + 8.0;
const SUMMARY_WIDTH: f32 = 80.0;

pub fn height(asset_count: usize) -> f32 {
    HEADING_HEIGHT + ROW_HEIGHT * asset_count.min(MOST_ROWS) as f32
}

pub fn draw(ui: &mut Ui, cx: &mut Cx) {
    let assets = cx.state.library().assets();
    padded(ui, 0, |ui| widgets::heading(ui, "Models and rigs"));
    ui.add_space(4.0);
    ScrollArea::vertical()
        .id_salt("assets")
        .auto_shrink(false)
        .min_scrolled_height(0.0)
        .show_rows(ui, ROW_HEIGHT, assets.len(), |ui, visible| {
            for index in visible {
                row(ui, cx, &assets[index]);
            }
        });
}

fn row(ui: &mut Ui, cx: &mut Cx, asset: &Asset) {
    let tones = cx.tones;
    let viewer = &cx.state.viewer;
    let name = asset.name();
    let is_used = viewer
        .preview
        .as_ref()
        .is_some_and(|preview| preview.uses(asset.id));
    let look = RowLook {
        is_selected: viewer.subject() == Some(Subject::Model(asset.id)),
        is_current: is_used,
    };
    let response = widgets::row(ui, &name, look);

    let mut rest = response.rect.shrink2(vec2(PADDING, 0.0));
    if ui.rect_contains_pointer(response.rect) {
        if widgets::icon_at(ui, cut_right(&mut rest, 20.0), Icon::Close, "Close").clicked() {
            cx.emit(Action::CloseAsset(asset.id));
        }
    } else {
        let cell = cut_right(&mut rest, SUMMARY_WIDTH);
        widgets::text(
            ui,
            cell,
            Align::Max,
            &asset.summary,
            theme::small(),
            tones.dim,
        );
    }
    cut_left(&mut rest, 2.0);
    let colour = if is_used { tones.text } else { tones.dim };
    widgets::text(ui, rest, Align::Min, &name, theme::mono(), colour);

    if response.on_hover_text(asset.source.to_string()).clicked() && asset.can_be_shown() {
        cx.emit(Action::ShowModel(asset.id));
    }
}
