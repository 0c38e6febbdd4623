//! The card of the selected state, with a row for each of its clips.

use egui::{Align, Rect, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui, UiBuilder, vec2};

use super::wording::short_label;
use crate::anim::graph::{ClipUse, GraphState};
use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::widgets::{self, PADDING, cut_right};
use crate::app::state::graph::{GraphAction, is_open};
use crate::app::theme;
use crate::library::{OpenGraph, UseId};

const RADIUS: f32 = 8.0;
const HEADER_HEIGHT: f32 = 46.0;
const CLIP_HEIGHT: f32 = 20.0;
const BOTTOM_MARGIN: f32 = 7.0;

/// Returns the height that the card needs in order to show all the clips of its state.
pub fn height(cx: &Cx, used: UseId) -> f32 {
    match cx.state.graph.graphs.clips_of(used.state).len() {
        0 => HEADER_HEIGHT,
        count => HEADER_HEIGHT + count as f32 * CLIP_HEIGHT + BOTTOM_MARGIN,
    }
}

pub fn draw(ui: &mut Ui, cx: &mut Cx, open: &OpenGraph, used: UseId, card: Rect) {
    let tones = cx.tones;
    let stroke = Stroke::new(1.5, tones.accent);
    let painter = ui.painter();
    painter.rect_filled(
        card.expand(4.0),
        RADIUS + 4.0,
        tones.accent.gamma_multiply(0.1),
    );
    painter.rect(card, RADIUS, tones.wash(0.07), stroke, StrokeKind::Inside);

    let position = used.state.state;
    let clips = open.graph.clips_of(position);
    let (header, body) = card.split_top_bottom_at_y(card.top() + HEADER_HEIGHT);
    let header = header.shrink2(vec2(PADDING, 6.0));
    let (upper, lower) = header.split_top_bottom_at_fraction(0.55);
    widgets::name(
        ui,
        upper,
        short_label(&open.labels[position]),
        theme::body(),
        tones.accent,
    );
    let summary = summary(cx, &open.graph.states[position], clips.get(used.clip));
    widgets::text(ui, lower, Align::Min, &summary, theme::small(), tones.dim);

    let rows = body.shrink2(vec2(4.0, 0.0));
    let rows = rows.with_max_y(rows.top().max(rows.bottom() - BOTTOM_MARGIN));
    let mut ui = ui.new_child(UiBuilder::new().id_salt(used.state).max_rect(rows));
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = ScrollArea::vertical()
        .auto_shrink(false)
        .min_scrolled_height(0.0);
    area.show_rows(&mut ui, CLIP_HEIGHT, clips.len(), |ui, visible| {
        for clip in visible {
            clip_row(ui, cx, open, UseId { clip, ..used }, clip == used.clip);
        }
    });
}

/// Says what is worth knowing of the state, and of how it uses the `chosen` clip.
fn summary(cx: &Cx, state: &GraphState, chosen: Option<&ClipUse>) -> String {
    let mut parts = Vec::new();
    if let Some(clip) = chosen {
        if !is_open(clip, cx.state.library()) {
            parts.push("its archive is not open".into());
        }
        parts.extend(clip.remarks());
    }
    parts.extend(state.kind.remark().map(String::from));
    if state.name.text.is_none() {
        parts.push(format!("unnamed {}", state.name));
    }
    parts.extend(state.tags.iter().map(|tag| format!("tag {tag}")));
    if !parts.is_empty() {
        return parts.join(" · ");
    }
    match state.clips.len() {
        0 => "plays no clip".into(),
        1 => "plays one clip".into(),
        count => format!("picks among or mixes {count} clips"),
    }
}

fn clip_row(ui: &mut Ui, cx: &mut Cx, open: &OpenGraph, id: UseId, is_chosen: bool) {
    let tones = cx.tones;
    let library = cx.state.library();
    let clip = &open.graph.clips_of(id.state.state)[id.clip];
    let name = open.clip_name(library.names(), clip);
    let full_name = [vec![name.clone()], clip.remarks()].concat().join(", ");
    let size = vec2(ui.available_width(), CLIP_HEIGHT);
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    widgets::describe(&response, Role::Button, &format!("Variant {full_name}"));
    if is_chosen {
        ui.painter().rect_filled(rect, 4.0, tones.wash(0.24));
    } else if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, 4.0, tones.control);
    }

    let mut rest = rect.shrink2(vec2(PADDING - 4.0, 0.0));
    if let Some(mark) = mark_of(clip) {
        let galley = ui
            .painter()
            .layout_no_wrap(mark.into(), theme::small(), tones.dim);
        let cell = cut_right(&mut rest, galley.size().x + 5.0);
        widgets::text(ui, cell, Align::Max, mark, theme::small(), tones.dim);
    }
    let colour = if is_open(clip, library) {
        tones.text
    } else {
        tones.dim
    };
    widgets::name(ui, rest, &name, theme::mono(), colour);
    if response.on_hover_text(full_name).clicked() {
        cx.emit(Action::Graph(GraphAction::PlayClip(id)));
    }
}

/// Returns one word that tells a row from another of the same clip.
fn mark_of(clip: &ClipUse) -> Option<&'static str> {
    if !clip.is_body_motion() {
        Some("added")
    } else if clip.is_mirrored {
        Some("mirror")
    } else {
        None
    }
}
