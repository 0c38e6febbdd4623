//! Under the ruler of a sequence: a lane per scope, and lanes for tags and parameters.

use egui::{
    Align, Rangef, Rect, Response, RichText, Role, Sense, Shape, Stroke, StrokeKind, Ui, pos2, vec2,
};

use super::Cx;
use super::axis::Axis;
use super::clip_list::Dragged;
use super::inspector::mask_options;
use super::item::parameter_text;
use super::lane::{diamond, label, lane};
use super::widgets::{self, PADDING};
use crate::app::editor::Editor;
use crate::app::{Action, theme};

use crate::sequence::{Bar, BarClip, Change, Edit, Lane};

const SCOPE_HEIGHT: f32 = 36.0;
const VALUE_HEIGHT: f32 = 20.0;
const NARROWEST_BAR: f32 = 9.0;
/// A dragged item snaps to the end of another from this near, in points.
const SNAP: f32 = 7.0;

/// An item being dragged, and how far into it the pointer took hold, in seconds.
struct Held(usize, f32);

/// Real setups have dozens of scopes; of those, only the ones in use get a lane.
fn shown_lanes(editor: &Editor) -> impl Iterator<Item = (usize, &Lane)> {
    let lanes = &editor.compiled.schedule.lanes;
    lanes.iter().enumerate().filter(move |(index, lane)| {
        lanes.len() <= 6 || !lane.bars.is_empty() || *index == 0 || index + 1 == lanes.len()
    })
}

pub fn height(editor: &Editor) -> f32 {
    let schedule = &editor.compiled.schedule;
    SCOPE_HEIGHT * shown_lanes(editor).count() as f32
        + VALUE_HEIGHT
            * (1 + usize::from(!schedule.tag_changes.is_empty()) + schedule.parameters.len()) as f32
        + 4.0
}

pub fn draw(ui: &mut Ui, cx: &mut Cx, axis: Axis, editor: &Editor) {
    let schedule = &editor.compiled.schedule;
    shown_lanes(editor).for_each(|(index, scope)| {
        drop(ui.push_id(index, |ui| scope_lane(ui, cx, axis, editor, index, scope)))
    });
    if !schedule.tag_changes.is_empty() {
        value_lane(ui, cx, axis, "tags", &schedule.tag_changes, |tags| {
            if tags.is_empty() {
                "none".into()
            } else {
                tags.join("+")
            }
        });
    }
    for parameter in schedule.parameters.values() {
        let name = &parameter.name;
        value_lane(ui, cx, axis, name, &parameter.changes, |value| {
            parameter_text(name, *value)
        });
    }
    ui.horizontal(|ui| {
        ui.add_space(PADDING - 8.0);
        mask_menu(ui, cx, "Add a lane", "Whole body", |mask| Edit::AddLane {
            mask,
        });
    });
}

fn mask_menu(ui: &mut Ui, cx: &mut Cx, text: &str, whole: &str, edit: impl Fn(String) -> Edit) {
    (
        ui.spacing_mut().interact_size.y,
        ui.spacing_mut().button_padding.y,
    ) = (16.0, 0.0);
    let button = egui::Button::new(RichText::new(text).small().color(cx.tones.dim))
        .frame_when_inactive(false)
        .truncate();
    egui::containers::menu::MenuButton::from_button(button).ui(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (mask, name) in cx
            .state
            .preview
            .iter()
            .flat_map(|preview| mask_options(preview, whole))
        {
            cx.emit_if(ui.button(name).clicked(), || Action::Edit(edit(mask)));
        }
    });
}

fn scope_lane(ui: &mut Ui, cx: &mut Cx, axis: Axis, editor: &Editor, index: usize, scope: &Lane) {
    let (row, response) = lane(ui, cx, axis, SCOPE_HEIGHT, &scope.name);
    let (upper, lower) = row
        .with_max_x(axis.x.min - 4.0)
        .split_top_bottom_at_fraction(0.5);
    widgets::text(
        ui,
        upper
            .translate(vec2(PADDING, 2.0))
            .with_max_x(upper.right()),
        Align::Min,
        &scope.name,
        theme::body(),
        cx.tones.text,
    );
    if scope.is_base {
        label(ui, lower, axis, "whole body", cx.tones.dim);
    } else {
        let has_mask = cx
            .state
            .preview
            .as_ref()
            .is_some_and(|preview| preview.bound().figure.mask(&scope.mask).is_some());
        let text = format!("mask: {}…", if has_mask { &scope.mask } else { "none" });
        mask_menu(
            &mut ui.new_child(
                egui::UiBuilder::new().max_rect(lower.translate(vec2(PADDING - 8.0, 1.0))),
            ),
            cx,
            &text,
            "No mask",
            |mask| Edit::Mask { lane: index, mask },
        );
    }

    let bars = || {
        scope
            .bars
            .iter()
            .filter_map(|bar| editor.compiled.schedule.bars.get(*bar))
    };
    let (mut last_column, mut is_over_item) = (f32::MIN, false);
    for (number, bar) in bars()
        .enumerate()
        .take_while(|(_, bar)| bar.requested as f32 <= axis.window[1])
        .filter(|(_, bar)| bar.end as f32 >= axis.window[0])
    {
        let next = scope
            .bars
            .get(number + 1)
            .and_then(|next| editor.compiled.schedule.bars.get(*next));
        // Of items too close to tell apart, one stands for all.
        let rect = extent(axis, bar, next.filter(|_| !bar.plays), row.y_range());
        if rect.right() - last_column >= 2.0 || editor.selected == Some(bar.item) {
            last_column = rect.right();
            is_over_item |= ui
                .push_id(number, |ui| {
                    draw_bar(ui, cx, axis, bar, rect, editor.selected == Some(bar.item))
                })
                .inner;
        }
    }
    cx.emit_if(response.clicked(), || Action::SelectItem(None));
    let landing = |grip: f32, moved: Option<usize>| {
        let time = (axis.time_at(ui.ctx().pointer_interact_pos()?.x) - grip).max(0.0);
        let ends = bars()
            .filter(|bar| Some(bar.item) != moved)
            .map(|bar| bar.natural_end())
            .chain([0.0]);
        Some(
            ends.into_iter()
                .find(|end| (axis.x_of(*end as f32) - axis.x_of(time)).abs() < SNAP)
                .unwrap_or((f64::from(time) * 100.0).round() / 100.0),
        )
    };
    let held = response
        .dnd_hover_payload::<Held>()
        .and_then(|held| Some((held.0, landing(held.1, Some(held.0))?)));
    let dragged = response
        .dnd_hover_payload::<Dragged>()
        .filter(|_| !is_over_item)
        .and_then(|dragged| Some((dragged, landing(0.0, None)?)));
    if let Some(time) = held
        .map(|held| held.1)
        .or(dragged.as_ref().map(|dragged| dragged.1))
    {
        ui.painter()
            .vline(axis.x_of(time as f32), row.y_range(), (2.5, cx.tones.text));
    }
    if ui.input(|input| input.pointer.any_released()) {
        held.into_iter().for_each(|(item, time)| {
            cx.emit(Action::Edit(Edit::Move {
                item,
                time,
                lane: Some(index),
            }))
        });
        dragged.into_iter().for_each(|(dragged, time)| {
            cx.emit(Action::Edit(Edit::Add {
                clips: dragged.0.clone(),
                lane: index,
                time,
            }))
        });
    }
}

/// An item that plays nothing has no length, so it gets room for its label, up to the `next`.
fn extent(axis: Axis, bar: &Bar, next: Option<&Bar>, rows: Rangef) -> Rect {
    let rect = axis.span(
        bar.start as f32,
        bar.end as f32,
        Rangef::new(rows.min + 3.0, rows.max - 6.0),
    );
    let room = next.map_or(f32::MAX, |next| axis.x_of(next.start as f32) - rect.left());
    rect.with_max_x(rect.right().max(
        rect.left()
            + if bar.plays {
                NARROWEST_BAR
            } else {
                room.clamp(NARROWEST_BAR, 120.0)
            },
    ))
}

/// Returns whether a dragged clip would be assigned to it.
fn draw_bar(
    ui: &mut Ui,
    cx: &mut Cx,
    axis: Axis,
    bar: &Bar,
    rect: Rect,
    is_selected: bool,
) -> bool {
    let (tones, painter) = (
        cx.tones,
        ui.painter_at(axis.area(rect.y_range().expand(6.0))),
    );
    // Past this part, a bar only holds the last frame of its clip.
    let own_part = if bar.plays {
        rect.with_max_x(
            rect.right()
                .min(axis.x_of(bar.moves_until() as f32))
                .max(rect.left() + NARROWEST_BAR),
        )
    } else {
        rect
    };
    let response = item_response(ui, cx, axis, bar.item, bar.requested, rect, &bar.label);
    let takes_clip = response.dnd_hover_payload::<Dragged>().is_some()
        && (!bar.plays || ui.input(|input| input.modifiers.alt));
    let tint = if is_selected || takes_clip {
        tones.accent
    } else if bar.plays {
        theme::colour(tones.palette.left)
    } else {
        tones.dim
    };
    let fill = |strength: f32| {
        tones
            .well
            .lerp_to_gamma(tint, strength * if response.hovered() { 1.25 } else { 1.0 })
    };
    painter.rect(
        rect.shrink2(vec2(0.5, 0.0)),
        4.0,
        fill(0.14),
        (1.0, fill(0.45)),
        StrokeKind::Inside,
    );
    if bar.plays {
        painter.rect(
            own_part.shrink2(vec2(0.5, 0.0)),
            4.0,
            fill(0.3),
            (1.0, fill(0.7)),
            StrokeKind::Inside,
        );
    }
    for BarClip { start, fade, .. } in &bar.clips {
        let ramp = axis.span(
            *start as f32,
            (start + fade).min(bar.end) as f32,
            rect.y_range().shrink(1.0),
        );
        painter.add(Shape::convex_polygon(
            vec![ramp.left_top(), ramp.right_top(), ramp.left_bottom()],
            tones.well.gamma_multiply(0.7),
            Stroke::NONE,
        ));
    }
    let wait = axis.span(bar.requested as f32, bar.start as f32, rect.y_range());
    if wait.width() > 1.0 {
        painter.extend(Shape::dashed_line(
            &[
                wait.left_bottom() + vec2(0.0, 3.0),
                wait.right_bottom() + vec2(0.0, 3.0),
            ],
            (1.2, tint),
            3.0,
            3.0,
        ));
        painter.add(diamond(wait.left_bottom() + vec2(0.0, 3.0), 3.0, tint));
    }
    let visible = rect
        .intersect(axis.area(rect.y_range()))
        .shrink2(vec2(6.0, 1.0));
    let (top, bottom) = visible.split_top_bottom_at_fraction(0.55);
    let details = bar
        .clips
        .iter()
        .map(|clip| (clip.start, &clip.name))
        .filter(|clip| bar.clips.len() > 1 || !bar.label.starts_with(clip.1.as_str()))
        .chain(bar.procedurals.iter().map(|span| (span.start, &span.label)));
    let details: Vec<(f32, &String)> = details
        .map(|(start, text)| ((axis.x_of(start as f32) + 6.0).max(bottom.left()), text))
        .collect();
    if visible.width() > 10.0 {
        widgets::name(
            ui,
            if details.is_empty() { visible } else { top },
            &bar.label,
            theme::small(),
            if bar.plays { tones.text } else { tones.dim },
        );
    }
    for (place, (left, text)) in details.iter().enumerate() {
        let right = details
            .iter()
            .skip(place + 1)
            .map(|next| next.0 - 4.0)
            .filter(|next| next + 4.0 >= *left)
            .fold(bottom.right(), f32::min);
        if right - left > 14.0 {
            widgets::name(
                ui,
                Rect::from_x_y_ranges(*left..=right, bottom.y_range()),
                text,
                egui::FontId::proportional(10.0),
                tones.dim.lerp_to_gamma(tones.text, 0.4),
            );
        }
    }
    for span in &bar.procedurals {
        let y = rect.bottom() - 1.5 - 2.0 * span.layer as f32;
        painter.line_segment(
            [span.start, span.end].map(|time| pos2(axis.x.clamp(axis.x_of(time as f32)), y)),
            (1.5, theme::colour(tones.palette.companion)),
        );
    }
    if let Some(clip) = response
        .dnd_hover_payload::<Dragged>()
        .and_then(|dragged| dragged.0.first().cloned())
        .filter(|_| takes_clip)
    {
        cx.emit_if(ui.input(|input| input.pointer.any_released()), || {
            Action::Edit(Edit::Assign {
                item: bar.item,
                clip,
            })
        });
    }
    response.on_hover_text(format!("{}\n{}", bar.label, bar.reason));
    takes_clip
}

fn item_response(
    ui: &mut Ui,
    cx: &mut Cx,
    axis: Axis,
    item: usize,
    time: f64,
    rect: Rect,
    name: &str,
) -> Response {
    let response = ui.interact(
        rect.intersect(axis.area(rect.y_range()).expand(5.0)),
        ui.scope_id().with(("item", item)),
        Sense::CLICK | Sense::DRAG,
    );
    widgets::describe(&response, Role::Button, &format!("Item {name}"));
    if let Some(origin) = ui
        .input(|input| input.pointer.press_origin())
        .filter(|_| response.drag_started())
    {
        response.dnd_set_drag_payload(Held(item, axis.time_at(origin.x) - time as f32));
    }
    cx.emit_if(response.clicked() || response.drag_started(), || {
        Action::SelectItem(Some(item))
    });
    response
}

fn value_lane<T>(
    ui: &mut Ui,
    cx: &mut Cx,
    axis: Axis,
    name: &str,
    changes: &[Change<T>],
    text: impl Fn(&T) -> String,
) {
    let (row, response) = lane(ui, cx, axis, VALUE_HEIGHT, name);
    label(ui, row, axis, name, cx.tones.dim);
    let selected = cx.state.editor.as_ref().and_then(|editor| editor.selected);
    let ends = changes
        .iter()
        .skip(1)
        .map(|next| next.time as f32)
        .chain([f32::MAX]);
    for (change, end) in changes
        .iter()
        .zip(ends)
        .filter(|(change, end)| *end >= axis.window[0] && change.time as f32 <= axis.window[1])
    {
        let span = axis.span(change.time as f32, end.min(axis.window[1]), row.y_range());
        if span.left() >= axis.x.min - 1.0 {
            item_response(
                ui,
                cx,
                axis,
                change.item,
                change.time,
                Rect::from_center_size(span.left_center(), vec2(12.0, VALUE_HEIGHT)),
                name,
            );
            ui.painter().add(diamond(
                span.left_center(),
                4.5,
                if selected == Some(change.item) {
                    cx.tones.accent
                } else {
                    cx.tones.dim
                },
            ));
        }
        let room = span
            .with_min_x(span.left().max(axis.x.min) + 9.0)
            .with_max_x(span.right() - 6.0);
        if room.width() > 14.0 {
            widgets::text(
                ui,
                room,
                Align::Min,
                &text(&change.value),
                theme::mono(),
                cx.tones.text,
            );
        }
    }
    let held = response
        .dnd_hover_payload::<Held>()
        .filter(|held| changes.iter().any(|change| change.item == held.0));
    if let Some((held, pointer)) = held.zip(ui.ctx().pointer_interact_pos()) {
        ui.painter()
            .vline(pointer.x, row.y_range(), (2.5, cx.tones.text));
        cx.emit_if(ui.input(|input| input.pointer.any_released()), || {
            Action::Edit(Edit::Move {
                item: held.0,
                time: (axis.time_at(pointer.x) - held.1).into(),
                lane: None,
            })
        });
    }
}
