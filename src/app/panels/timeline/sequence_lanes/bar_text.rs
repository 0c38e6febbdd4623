//! Writes on a bar: its label, and under that the names of its clips, its speed and its weight.

use egui::{Align, Color32, FontId, Rect, Ui, vec2};

use crate::app::panels::axis::Axis;
use crate::app::panels::context::Cx;
use crate::app::panels::widgets;
use crate::app::theme;
use crate::sequence::Bar;

/// The space at each end of a bar, which leaves room for the handle of an edge.
const TEXT_MARGIN: f32 = 8.0;
/// A bar that is narrower than this has its text right beside those handles.
const NARROW_BAR: f32 = 80.0;
const NARROW_MARGIN: f32 = 5.0;
const NARROWEST_LABEL: f32 = 10.0;
const NARROWEST_CAPTION: f32 = 14.0;
const CAPTION_GAP: f32 = 4.0;
/// The label has this much of the bar's height, if there is a line under it.
const LABEL_SHARE: f32 = 0.55;
/// A caption is told from no more than this many clips of each bar nearby.
const MOST_CLIPS_COMPARED: usize = 8;

/// The name of a clip within a bar.
struct Caption<'a> {
    left: f32,
    text: &'a str,
}

/// Writes on the bar in `rect`. A name that is cut keeps what tells it from the `nearby` bars.
pub fn draw(ui: &Ui, cx: &Cx, axis: Axis, bar: &Bar, rect: Rect, nearby: &[Bar]) {
    let tones = cx.tones;
    let visible = rect.intersect(axis.area(rect.y_range()));
    let margin = if visible.width() < NARROW_BAR {
        NARROW_MARGIN
    } else {
        TEXT_MARGIN
    };
    let visible = visible.shrink2(vec2(margin, 1.0));
    if visible.width() <= NARROWEST_LABEL {
        return;
    }
    let (top, bottom) = visible.split_top_bottom_at_fraction(LABEL_SHARE);
    let captions = captions(axis, bar, bottom.left(), margin);
    let settings = settings_text(bar);

    let is_alone = captions.is_empty() && settings.is_empty();
    let room = if is_alone { visible } else { top };
    let colour = if bar.plays { tones.text } else { tones.dim };
    let labels: Vec<&str> = nearby.iter().map(|other| other.label.as_str()).collect();
    write_name(ui, room, &bar.label, &labels, theme::small(), colour);

    let rest = bottom.with_min_x(draw_captions(ui, cx, bottom, &captions, nearby));
    if !settings.is_empty() && rest.width() > NARROWEST_CAPTION {
        widgets::text(ui, rest, Align::Min, &settings, caption_font(), tones.text);
    }
}

/// Writes the captions on `line`, and returns the x from which that is still free.
fn draw_captions(ui: &Ui, cx: &Cx, line: Rect, captions: &[Caption], nearby: &[Bar]) -> f32 {
    let mut names = Vec::new();
    for bar in nearby {
        let clips = bar.clips.iter().take(MOST_CLIPS_COMPARED);
        names.extend(clips.map(|clip| clip.name.as_str()));
    }
    let mut free_from = line.left();
    for (index, caption) in captions.iter().enumerate() {
        // A caption ends before any later one that starts to its right.
        let mut right = line.right();
        for later in &captions[index + 1..] {
            if later.left >= caption.left {
                right = right.min(later.left - CAPTION_GAP);
            }
        }
        if right - caption.left > NARROWEST_CAPTION {
            let room = line.with_min_x(caption.left).with_max_x(right);
            let width = write_name(
                ui,
                room,
                caption.text,
                &names,
                caption_font(),
                cx.tones.text,
            );
            free_from = free_from.max(caption.left + width + TEXT_MARGIN);
        }
    }
    free_from
}

/// Writes a name, and returns the width that it took. With no other to differ from, it is cut at
/// its end.
fn write_name(
    ui: &Ui,
    room: Rect,
    name: &str,
    neighbours: &[&str],
    font: FontId,
    colour: Color32,
) -> f32 {
    if neighbours.iter().any(|other| *other != name) {
        return widgets::name_among(ui, room, name, neighbours, font, colour).width;
    }
    widgets::text(ui, room, Align::Min, name, font.clone(), colour);
    let whole = ui.painter().layout_no_wrap(name.into(), font, colour);
    whole.size().x.min(room.width())
}

fn caption_font() -> FontId {
    FontId::proportional(10.0)
}

/// The bar's speed and weight, as far as they are not 1.
fn settings_text(bar: &Bar) -> String {
    let mut parts = Vec::new();
    if let Some(excerpt) = bar.excerpt {
        if excerpt.speed != 1.0 {
            parts.push(format!("{}×", (excerpt.speed * 100.0).round() / 100.0));
        }
        if excerpt.weight != 1.0 {
            parts.push(format!("weight {:.0} %", excerpt.weight * 100.0));
        }
    }
    parts.join("  ")
}

/// The names of the bar's clips, but not that of a lone clip which the label gives already.
/// Procedural clips would crowd those out, so they are named only on a bar with nothing else.
fn captions(axis: Axis, bar: &Bar, leftmost: f32, margin: f32) -> Vec<Caption<'_>> {
    let left_of = |start: f64| (axis.x_of(start as f32) + margin).max(leftmost);
    let mut captions = Vec::new();
    if !bar.is_named_after_clip() {
        for clip in &bar.clips {
            captions.push(Caption {
                left: left_of(clip.start),
                text: &clip.name,
            });
        }
    }
    if bar.clips.is_empty() {
        for clip in &bar.procedurals {
            captions.push(Caption {
                left: left_of(clip.start),
                text: &clip.label,
            });
        }
    }
    captions
}
