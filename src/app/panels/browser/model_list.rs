//! The tree of the open models, with their rigs and other companions.

use egui::{Align, Ui, vec2};

use super::tree_view;
use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::icons::Icon;
use crate::app::panels::widgets::{self, PADDING, RowLook, cut_left, cut_right};
use crate::app::preview::Subject;
use crate::app::state::branch::BranchKey;
use crate::app::state::tree::Row;
use crate::app::tasks::TaskKind;
use crate::app::theme;
use crate::catalog::Asset;

const SUMMARY_WIDTH: f32 = 64.0;
const COMPANION_SUMMARY_WIDTH: f32 = 84.0;
const NO_MODELS: &str =
    "Drop a game's folder, a .dat, .g0s or .cpk, a package or a model here to see its models.";

pub fn draw(ui: &mut Ui, cx: &mut Cx) {
    let state = cx.state;
    let rows = &state.browser.shown_models.outline.rows;
    let is_listing = state.tasks.is_running(TaskKind::ModelSearch);
    if rows.is_empty() {
        if state.library().assets().is_empty() {
            widgets::placeholder(ui, NO_MODELS);
        } else if !is_listing {
            widgets::placeholder(ui, "No model matches the search.");
        }
        return;
    }
    let mut above_current = Vec::new();
    if let Some(asset) = state
        .viewer
        .current_model()
        .and_then(|id| state.library().asset(id))
    {
        above_current = BranchKey::above_asset(state.library(), asset);
    }
    tree_view::scrolled(ui, "models", rows.len(), |ui, visible| {
        if let Some(id) = state.browser.model_to_reveal
            && !is_listing
        {
            cx.emit(Action::ModelRevealed);
            let mut items = rows.iter().map(Row::item);
            if let Some(index) = items.position(|item| item.is_some_and(|asset| asset.id == id)) {
                tree_view::scroll_to(ui, index, &visible);
            }
        }
        let near = &rows[widgets::with_neighbours(&visible, rows.len())];
        let assets = near.iter().filter_map(Row::item);
        let names: Vec<_> = assets.map(|asset| asset.name()).collect();
        let branch_names = tree_view::branch_names(near);
        for row in &rows[visible] {
            match row {
                Row::Branch(branch) => ui.push_id(branch.key, |ui| {
                    tree_view::branch_row(
                        ui,
                        cx,
                        branch,
                        &branch_names,
                        above_current.contains(&branch.key),
                    );
                }),
                Row::Leaf { item, depth } => {
                    ui.push_id(item.id, |ui| leaf(ui, cx, item, *depth, &names))
                }
            };
        }
    });
}

fn leaf(ui: &mut Ui, cx: &mut Cx, asset: &Asset, depth: usize, neighbours: &[String]) {
    let tones = cx.tones;
    let viewer = &cx.state.viewer;
    let name = asset.name();
    let preview = viewer.preview.as_ref();
    let look = RowLook {
        is_selected: viewer.subject() == Some(Subject::Model(asset.id)),
        is_current: preview.is_some_and(|preview| preview.uses(asset.id)),
    };
    let response = widgets::row(ui, &name, look);

    let mut rest = response.rect.shrink2(vec2(PADDING, 0.0));
    cut_left(&mut rest, tree_view::indent(depth) + 4.0);
    let summary_width = if asset.can_be_shown() {
        SUMMARY_WIDTH
    } else {
        COMPANION_SUMMARY_WIDTH
    };
    let mut cell = cut_right(&mut rest, summary_width);
    if !ui.rect_contains_pointer(response.rect) {
        widgets::text(
            ui,
            cell,
            Align::Max,
            &asset.summary,
            theme::small(),
            tones.dim,
        );
    } else if widgets::icon_at(ui, cut_right(&mut cell, 20.0), Icon::Close, "Close").clicked() {
        cx.emit(Action::CloseAsset(asset.id));
    }
    let colour = if look.is_current {
        tones.accent
    } else if asset.can_be_shown() {
        tones.text
    } else {
        tones.dim
    };
    widgets::name_among(ui, rest, &name, neighbours, theme::mono(), colour);

    let response = response.on_hover_ui(|ui| {
        ui.label(asset.source.to_string());
    });
    if response.clicked() && asset.can_be_shown() {
        cx.emit(Action::ShowModel(asset.id));
    }
}
