//! The curve panel: a header, and a list of strips that scrolls.

use std::sync::Arc;

use egui::{Rect, RichText, ScrollArea, Ui, vec2};

use super::strip::{Selection, Strip};
use super::{legend, plot, value_axis};
use crate::anim::Track;
use crate::app::commands::Command;
use crate::app::panels::axis::Axis;
use crate::app::panels::context::Cx;
use crate::app::panels::labels::track_title;
use crate::app::panels::widgets::{self, PADDING, command_tab, padded, right_aligned};
use crate::app::preview::Preview;

const NO_CLIP: &str = "Drop an animation, or a game (.dat, .g0s, .cpk), to see curves.";

const SHORTEST_STRIP: f32 = 50.0;
const BOTTOM_MARGIN: f32 = 3.0;
/// The room that the header needs to show its hint as well as its buttons.
const WIDTH_FOR_HINT: f32 = 420.0;

/// The panel keeps its strips until the selection changes, as sampling them is too slow to repeat
/// on every frame.
#[derive(Default)]
pub struct CurvePanel {
    selection: Option<Selection>,
    strips: Vec<Strip>,
}

impl CurvePanel {
    pub fn draw(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let state = cx.state;
        ui.take_available_space();
        let Some(preview) = &state.viewer.preview else {
            if !state.awaits_preview() {
                widgets::placeholder(ui, NO_CLIP);
            }
            return;
        };
        let Some(track) = state.view.track(preview) else {
            widgets::placeholder(ui, why_no_curves(preview));
            return;
        };

        let pinned = state.actors.pinned();
        self.select(Selection {
            bound: Arc::clone(&preview.resolved.bound),
            pinned: pinned.map(|pinned| Arc::clone(&pinned.resolved.bound)),
            track: track.clone(),
            euler: state.settings.euler,
            centred: state.settings.centre_curves,
        });
        ui.spacing_mut().item_spacing.y = 0.0;
        padded(ui, 4, |ui| {
            ui.horizontal(|ui| header(ui, cx, preview, track))
        });
        self.draw_strips(ui, cx);
    }

    fn select(&mut self, selection: Selection) {
        if self.selection.as_ref() != Some(&selection) {
            self.strips = selection.strips();
            self.selection = Some(selection);
        }
    }

    fn draw_strips(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let body = ui.available_rect_before_wrap();
        let axis = Axis::new(ui.max_rect(), cx);
        axis.wheel(ui, cx, axis.area(body.y_range()));

        let share = (body.height() - BOTTOM_MARGIN) / self.strips.len().max(1) as f32;
        let height = share.max(SHORTEST_STRIP);
        ScrollArea::vertical()
            .id_salt("strips")
            .auto_shrink(false)
            .min_scrolled_height(0.0)
            .show_rows(ui, height, self.strips.len(), |ui, visible| {
                for index in visible {
                    let (_, row) = ui.allocate_space(vec2(ui.available_width(), height));
                    let inner = row.shrink2(vec2(0.0, 1.0));
                    let strip = &mut self.strips[index];
                    plot::draw(ui, cx, axis, inner.y_range(), strip, index);
                    axis.playhead(ui, cx, row.y_range());

                    let gutter = row.left() + PADDING..=axis.x.min - value_axis::WIDTH;
                    legend::draw(
                        ui,
                        cx,
                        Rect::from_x_y_ranges(gutter, inner.y_range()),
                        strip,
                    );
                }
            });
    }
}

fn why_no_curves(preview: &Preview) -> &'static str {
    if preview.failure.is_some() {
        "This clip cannot be read, so it has no curves to show."
    } else if !preview.bound().clip.curves.is_empty() {
        "No curve of this clip moves that bone."
    } else if preview.entry.is_some() {
        "This clip has no curves."
    } else {
        NO_CLIP
    }
}

fn header(ui: &mut Ui, cx: &mut Cx, preview: &Preview, track: &Track) {
    let bound = preview.bound();
    ui.label(track_title(bound, track));
    let moves_bones = bound.driven_bones().next().is_some();
    if cx.state.view.focus.is_none() && moves_bones && ui.available_width() > WIDTH_FOR_HINT {
        let hint = RichText::new("Click a bone to see its curves");
        ui.label(hint.small().color(cx.tones.dim));
    }
    right_aligned(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        if bound.clip.uv_binding().is_none() {
            let euler = cx.state.settings.euler;
            command_tab(ui, cx, "Euler", euler, Command::Euler);
            command_tab(ui, cx, "Quaternion", !euler, Command::Euler);
        }
        ui.add_space(10.0);
        widgets::command_button(ui, cx, "Centred", Command::CentreCurves);
    });
}
