//! The facts of the clip that plays.

use egui::{Label, RichText, Ui};

use super::{base_clip, blend_space, note};
use crate::analysis::{Stance, Stances};
use crate::app::panels::context::Cx;
use crate::app::panels::labels::{LEAST_SPEED, LEAST_TURN};
use crate::app::panels::widgets::{heading, worded_fact};
use crate::app::preview::Preview;
use crate::catalog::ClipEntry;

pub fn draw(ui: &mut Ui, cx: &mut Cx, preview: &Preview, entry: &ClipEntry) {
    let timing = preview.bound().clip.timing;
    let facts = &preview.facts;
    file(ui, cx, entry);
    note::draw(ui, cx, entry);
    if let Some(weighting) = &preview.resolved.weighting {
        blend_space::draw(ui, cx, weighting);
    }
    if entry.is_additive {
        base_clip::draw(ui, cx, preview, entry);
    }
    heading(ui, "Clip");

    let looping = if timing.loops { ", loop" } else { "" };
    worded_fact(ui, "Length", format!("{:.2} s{looping}", timing.duration));
    if let Some(text) = preview.stances.and_then(stance_text) {
        worded_fact(ui, "Stance", text);
    }
    if facts.speed >= LEAST_SPEED {
        let direction = direction(facts.heading);
        worded_fact(ui, "Travel", format!("{:.2} m/s {direction}", facts.speed));
    }
    if facts.turn.abs() >= LEAST_TURN {
        let side = if facts.turn > 0.0 { "left" } else { "right" };
        worded_fact(ui, "Turn", format!("{:.0}° {side}", facts.turn.abs()));
    }
}

fn stance_text(stances: Stances) -> Option<String> {
    let start = stances.start.map(Stance::word);
    let end = stances.end.map(Stance::word);
    Some(match (start, end) {
        (Some(start), Some(end)) if start == end => start.into(),
        (Some(start), Some(end)) => format!("{start} to {end}"),
        (Some(start), None) => format!("starts {start}"),
        (None, Some(end)) => format!("ends {end}"),
        (None, None) => return None,
    })
}

fn file(ui: &mut Ui, cx: &Cx, entry: &ClipEntry) {
    let name = RichText::new(cx.state.browser.shown.file_name(entry));
    let path = match cx.state.library().game_path(entry) {
        Some(path) => path.into(),
        None => entry.source.to_string(),
    };
    ui.add(Label::new(name.small().color(cx.tones.dim)).truncate())
        .on_hover_text(path);
}

/// The word for a heading, which is in degrees to the left of straight ahead.
fn direction(heading: f32) -> &'static str {
    if heading.abs() < 25.0 {
        "forward"
    } else if heading.abs() > 135.0 {
        "backward"
    } else if heading > 0.0 {
        "left"
    } else {
        "right"
    }
}
