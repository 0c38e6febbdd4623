//! The fragments and transitions of the selected FragmentID. Only the rows in sight are drawn.

use egui::{Align, Color32, Label, Panel, Rect, RichText, Role, ScrollArea, Sense, Ui, vec2};

use super::dragging;
use crate::app::action::Action;
use crate::app::panels::context::Cx;
use crate::app::panels::icons::Icon;
use crate::app::panels::under_viewport::bar_frame;
use crate::app::panels::widgets::{
    self, PADDING, RowLook, cut_left, cut_right, left_aligned, right_aligned,
};
use crate::app::state::database::DatabaseAction;
use crate::app::state::editing::SequenceChange;
use crate::app::theme::{self, ROW_HEIGHT};
use crate::sequence::{
    FragmentPlace, ListedClip, ListedFragment, ListedId, ListedTransition, Outline,
};

/// The share of a row that its tags get, and the most that they may take from its clips.
const TAGS_SHARE: f32 = 0.36;
const GREATEST_TAGS_SHARE: f32 = 0.75;
const NARROWEST_TAG: f32 = 36.0;
const OPTION_WIDTH: f32 = 26.0;
const FADE_WIDTH: f32 = 48.0;
const GAP: f32 = 4.0;
const TAG_HEIGHT: f32 = 16.0;
const TAG_PADDING: f32 = 6.0;
/// A name that would get less room than this is left out.
const NARROWEST_NAME: f32 = 24.0;

pub fn draw(ui: &mut Ui, cx: &mut Cx, outline: &Outline) {
    let view = &cx.state.database;
    let (Some(id), Some(listed)) = (view.selected, view.selected_id()) else {
        widgets::placeholder(ui, "Click a FragmentID to play it.");
        return;
    };
    Panel::top("selected FragmentID")
        .frame(bar_frame())
        .show_separator_line(false)
        .show(ui, |ui| ui.horizontal(|ui| header(ui, cx, id, listed)));

    let fragment_count = listed.fragments.len();
    let row_count = match listed.transitions.len() {
        0 => fragment_count,
        // The transitions have a heading.
        count => fragment_count + 1 + count,
    };
    if row_count == 0 {
        widgets::placeholder(ui, "No open database has a fragment for it.");
        return;
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = ScrollArea::vertical()
        .id_salt(("fragments", id))
        .auto_shrink(false)
        .min_scrolled_height(0.0);
    area.show_rows(ui, ROW_HEIGHT, row_count, |ui, visible| {
        for row in visible {
            ui.push_id(row, |ui| {
                if row < fragment_count {
                    let place = FragmentPlace { id, fragment: row };
                    fragment_row(ui, cx, outline, place, &listed.fragments[row]);
                } else if row == fragment_count {
                    heading_row(ui, cx, "TRANSITIONS");
                } else {
                    transition_row(ui, cx, &listed.transitions[row - fragment_count - 1]);
                }
            });
        }
    });
}

fn header(ui: &mut Ui, cx: &mut Cx, id: usize, listed: &ListedId) {
    let shown = cx.state.viewer.current_fragment();
    let place = match shown {
        Some(place) if place.id == id => Some(place),
        _ => cx.state.database.first_fragment(id),
    };
    right_aligned(ui, |ui| {
        if let Some(place) = place {
            let advice = "Request it at the end of its lane, with the tags that select it";
            if ui.button("Add to sequence").on_hover_text(advice).clicked() {
                cx.change_sequence(SequenceChange::Request { place, time: None });
            }
        }
        left_aligned(ui, |ui| {
            let name = RichText::new(&listed.name).color(cx.tones.accent);
            ui.add(Label::new(name).truncate());
            let mut remarks = listed.scopes.join(" + ");
            if listed.is_persistent {
                remarks += " · persistent";
            }
            let remarks = RichText::new(remarks).small().color(cx.tones.dim);
            ui.add(Label::new(remarks).truncate());
        });
    });
}

fn fragment_row(
    ui: &mut Ui,
    cx: &mut Cx,
    outline: &Outline,
    place: FragmentPlace,
    fragment: &ListedFragment,
) {
    let title = outline.title(place).unwrap_or_default();
    let is_shown = cx.state.viewer.current_fragment() == Some(place);
    let look = RowLook {
        is_selected: is_shown,
        is_current: is_shown,
    };
    let response = widgets::row(ui, &format!("Fragment {title}"), look);
    let mut rest = response.rect.shrink2(vec2(PADDING, 0.0));
    let tags_width = rest.width() * TAGS_SHARE;

    let add_rect = cut_right(&mut rest, ROW_HEIGHT);
    let add = widgets::icon_at(ui, add_rect, Icon::Plus, &format!("Request {title}"));
    if add.on_hover_text("Add to the sequence").clicked() {
        cx.change_sequence(SequenceChange::Request { place, time: None });
    }
    // The clips start in one column, unless the tags need more room than that leaves them.
    let mut key_rect = rest.with_max_x(rest.left() + rest.width() * GREATEST_TAGS_SHARE);
    if fragment.option_count > 1 {
        let cell = cut_left(&mut key_rect, OPTION_WIDTH);
        let text = format!("#{}", fragment.option + 1);
        widgets::text(ui, cell, Align::Min, &text, theme::mono(), cx.tones.dim);
    }
    tags(ui, cx, &mut key_rect, fragment);
    let key_width = tags_width.max(key_rect.left() - rest.left());
    cut_left(&mut rest, key_width);
    cut_left(&mut rest, GAP);
    clips(ui, cx, &mut rest, &fragment.clips);
    let remark = if fragment.clips.is_empty() && fragment.procedurals.is_empty() {
        "plays nothing".into()
    } else {
        fragment.procedurals.join(", ")
    };
    if rest.width() > NARROWEST_NAME {
        widgets::text(ui, rest, Align::Min, &remark, theme::small(), cx.tones.dim);
    }

    if response.clicked() {
        cx.emit(Action::Database(DatabaseAction::Preview(place)));
    }
    dragging::offer(cx, &response, place);
    response.on_hover_ui(|ui| {
        ui.label(title);
        if !fragment.scope.is_empty() {
            widgets::hint(ui, &format!("It plays on {}.", fragment.scope));
        }
        clip_lines(ui, cx, &fragment.clips);
        if !remark.is_empty() {
            widgets::hint(ui, &remark);
        }
    });
}

/// Draws the global tags and then the fragtags, each kind in its colour, and takes their width off
/// `room`. Those that do not fit are counted.
fn tags(ui: &Ui, cx: &Cx, room: &mut Rect, fragment: &ListedFragment) {
    let tones = cx.tones;
    let names = fragment.tags.iter().chain(&fragment.fragtags);
    let count = fragment.tags.len() + fragment.fragtags.len();
    if count == 0 {
        widgets::text(ui, *room, Align::Min, "no tags", theme::small(), tones.dim);
    }
    for (index, name) in names.enumerate() {
        if room.width() < NARROWEST_TAG {
            let cell = cut_left(room, NARROWEST_NAME);
            let text = format!("+{}", count - index);
            widgets::text(ui, cell, Align::Min, &text, theme::small(), tones.dim);
            return;
        }
        let tint = if index < fragment.tags.len() {
            tones.palette.left
        } else {
            tones.palette.companion
        };
        tag(ui, cx, room, name, theme::colour(tint));
    }
}

fn tag(ui: &Ui, cx: &Cx, room: &mut Rect, name: &str, tint: Color32) {
    let colour = cx.tones.text;
    let painter = ui.painter();
    let galley = painter.layout_no_wrap(name.into(), theme::small(), colour);
    let width = (galley.size().x.ceil() + 2.0 * TAG_PADDING).min(room.width());
    let rect = cut_left(room, width).shrink2(vec2(0.0, (ROW_HEIGHT - TAG_HEIGHT) / 2.0));
    let fill = cx.tones.panel.lerp_to_gamma(tint, 0.28);
    painter.rect_filled(rect, TAG_HEIGHT / 2.0, fill);
    let inside = rect.shrink2(vec2(TAG_PADDING - 1.0, 0.0));
    widgets::text(ui, inside, Align::Center, name, theme::small(), colour);
    cut_left(room, GAP);
}

/// Writes the names of the clips as far as they fit, and takes their width off `room`.
fn clips(ui: &Ui, cx: &Cx, room: &mut Rect, clips: &[ListedClip]) {
    for clip in clips {
        if room.width() < NARROWEST_NAME {
            return;
        }
        let width = widgets::name(ui, *room, &clip.name, theme::mono(), colour_of(cx, clip));
        cut_left(room, width + 2.0 * GAP);
    }
}

/// Lists the clips in full, for a tooltip.
fn clip_lines(ui: &mut Ui, cx: &Cx, clips: &[ListedClip]) {
    for clip in clips {
        let mut text = clip.name.clone();
        if clip.is_missing {
            text += " is missing";
        }
        ui.label(RichText::new(text).monospace().color(colour_of(cx, clip)));
    }
}

fn colour_of(cx: &Cx, clip: &ListedClip) -> Color32 {
    if clip.is_missing {
        cx.tones.error
    } else {
        cx.tones.text
    }
}

fn heading_row(ui: &mut Ui, cx: &Cx, text: &str) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
    let rect = rect.shrink2(vec2(PADDING, 0.0)).translate(vec2(0.0, 3.0));
    widgets::text(ui, rect, Align::Min, text, theme::tick_font(), cx.tones.dim);
}

fn transition_row(ui: &mut Ui, cx: &Cx, transition: &ListedTransition) {
    let tones = cx.tones;
    let size = vec2(ui.available_width(), ROW_HEIGHT);
    let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
    let ends = format!("{} to {}", transition.from, transition.to);
    widgets::describe(&response, Role::Label, &format!("Transition {ends}"));

    let mut rest = rect.shrink2(vec2(PADDING, 0.0));
    let mut ends_width = rest.width() * TAGS_SHARE;
    if let Some(fade) = transition.fade {
        let cell = cut_right(&mut rest, FADE_WIDTH);
        let text = format!("{fade:.2} s");
        widgets::text(ui, cell, Align::Max, &text, theme::mono(), tones.dim);
    }
    if transition.clips.is_empty() {
        ends_width = rest.width();
    }
    let cell = cut_left(&mut rest, ends_width);
    widgets::text(ui, cell, Align::Min, &ends, theme::small(), tones.text);
    cut_left(&mut rest, GAP);
    clips(ui, cx, &mut rest, &transition.clips);
    response.on_hover_ui(|ui| {
        ui.label(ends);
        clip_lines(ui, cx, &transition.clips);
    });
}
