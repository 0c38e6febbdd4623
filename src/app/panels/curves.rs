//! The curves of the selected chain, a strip each, on the timeline's axis.

mod series;

use egui::{Align, Color32, Rect, RichText, Role, ScrollArea, Sense, Ui, UiBuilder, vec2};
use egui_plot::{Line, LineStyle, Plot, PlotBounds, Points};
pub use series::Cache;
use series::{Series, Strip};

use super::axis::{Axis, GUTTER};
use super::widgets::{self, PADDING, padded, right_aligned, tab};
use super::{Cx, chains};
use crate::anim::CurveKind;
use crate::app::{Command, theme};

const SHORTEST_STRIP: f32 = 50.0;
const LINE_HEIGHT: f32 = 14.0;

pub fn draw(ui: &mut Ui, cx: &mut Cx, cache: &mut Cache) {
    let state = cx.state;
    ui.take_available_space();
    let Some((preview, track)) = state
        .preview
        .as_ref()
        .and_then(|preview| Some((preview, state.view.track(preview)?)))
    else {
        let has_curves = state
            .preview
            .as_ref()
            .is_some_and(|preview| !preview.bound().clip.curves.is_empty());
        return widgets::placeholder(
            ui,
            if has_curves {
                "No curve of this clip moves that bone."
            } else {
                "Drop an animation to see its curves."
            },
        );
    };
    ui.spacing_mut().item_spacing.y = 0.0;
    padded(ui, 4, |ui| {
        ui.horizontal(|ui| {
            ui.label(chains::title(preview.bound(), track));
            let moves_bones = preview.bound().driven_bones().next().is_some();
            if state.view.focus.is_none() && moves_bones && ui.available_width() > 420.0 {
                ui.label(
                    RichText::new("Click a bone to see its curves")
                        .small()
                        .color(cx.tones.dim),
                );
            }
            right_aligned(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 1.0;
                for (text, is_on) in [
                    ("Euler", state.settings.euler),
                    ("Quaternion", !state.settings.euler),
                ]
                .into_iter()
                .filter(|_| preview.bound().clip.uv.is_none())
                {
                    cx.run_if(
                        ui.add(tab(ui, text, is_on))
                            .on_hover_text(Command::Euler.tooltip(ui.ctx()))
                            .clicked()
                            && !is_on,
                        Command::Euler,
                    );
                }
                ui.add_space(10.0);
                widgets::command_button(ui, cx, "Centred", Command::CentreCurves);
            });
        });
    });
    let (body, axis) = (
        ui.available_rect_before_wrap(),
        Axis::new(ui.max_rect(), cx),
    );
    let strips = cache.strips(
        preview,
        track,
        state.view.pinned.as_ref(),
        state.settings.euler,
    );
    let height = ((body.height() - 3.0) / strips.len().max(1) as f32).max(SHORTEST_STRIP);
    axis.wheel(ui, cx, body);
    ScrollArea::vertical()
        .id_salt("strips")
        .auto_shrink(false)
        .min_scrolled_height(0.0)
        .show_rows(ui, height, strips.len(), |ui, range| {
            for (index, strip) in range.clone().zip(strips.get(range).unwrap_or_default()) {
                let (_, row) = ui.allocate_space(vec2(ui.available_width(), height));
                ui.push_id(index, |ui| {
                    draw_strip(ui, cx, axis, row.shrink2(vec2(0.0, 1.0)), strip)
                });
            }
        });
}

fn colour(cx: &Cx, strip: &Strip, component: usize) -> Color32 {
    let palette = cx.tones.palette;
    let [x, y, z] = palette.axes.map(theme::colour);
    let colours = match strip.kind {
        CurveKind::Scalar => [cx.tones.accent; 6],
        // Moving along u and v is x and y.
        CurveKind::UvMatrix | CurveKind::UvParameters => [
            z,
            theme::colour(palette.right),
            theme::colour(palette.left),
            cx.tones.dim,
            x,
            y,
        ],
        _ => [x, y, z, cx.tones.dim, x, y],
    };
    colours.get(component).copied().unwrap_or(x)
}

fn draw_strip(ui: &mut Ui, cx: &mut Cx, axis: Axis, row: Rect, strip: &Strip) {
    let (tones, area) = (cx.tones, axis.area(row.y_range()));
    ui.painter().rect_filled(area, 2.0, tones.well);
    for (time, _) in axis.ticks(cx) {
        ui.painter().vline(
            axis.x_of(time),
            area.y_range(),
            (1.0, tones.rule.gamma_multiply(0.6)),
        );
    }
    let centred = cx.state.settings.centre_curves;
    let [low, high] = strip.range(centred);
    let shifted = |mut points: Vec<[f64; 2]>, component: usize| {
        points.iter_mut().for_each(|point| {
            point[1] -= if centred {
                strip.middle(component)
            } else {
                0.0
            }
        });
        points
    };
    let margin = (high - low) * 6.0 / f64::from(area.height() - 12.0);
    let plot = Plot::new("plot")
        .width(area.width())
        .height(area.height())
        .min_size(vec2(1.0, 1.0))
        .sense(Sense::hover());
    let plot = plot
        .show_axes(false)
        .show_grid(false)
        .show_background(false)
        .show_x(false)
        .show_y(false)
        .show_crosshair(false);
    let plot = plot
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_double_click_reset(false);
    let colours: Vec<Color32> = (0..strip.own.components.len())
        .map(|component| colour(cx, strip, component))
        .collect();
    plot.show(&mut ui.new_child(UiBuilder::new().max_rect(area)), |plot| {
        plot.set_plot_bounds(PlotBounds::from_min_max(
            [axis.window[0].into(), low - margin],
            [axis.window[1].into(), high + margin],
        ));
        plot.hline(
            egui_plot::HLine::new("", 0.0)
                .color(tones.rule)
                .allow_hover(false),
        );
        let line = |series: &Series, component: usize| {
            Line::new(
                "",
                shifted(series.line(component, axis.window, area.width()), component),
            )
            .allow_hover(false)
        };
        for (component, colour) in colours.iter().enumerate().rev() {
            strip.pinned.iter().for_each(|pinned| {
                plot.line(
                    line(pinned, component)
                        .color(colour.gamma_multiply(0.7))
                        .style(LineStyle::dashed_dense()),
                )
            });
            plot.line(line(&strip.own, component).color(*colour).width(1.3));
            plot.points(
                Points::new(
                    "",
                    shifted(
                        strip.own.keys(component, axis.window, area.width()),
                        component,
                    ),
                )
                .color(*colour)
                .radius(1.9)
                .allow_hover(false),
            );
        }
    });
    let scale = if centred {
        format!("± {}", strip.number(high))
    } else {
        format!("{} to {}", strip.number(low), strip.number(high))
    };
    widgets::text(
        ui,
        Rect::from_min_size(
            row.min + vec2(PADDING, 2.0),
            vec2(GUTTER - PADDING - 16.0, LINE_HEIGHT),
        )
        .with_min_x(row.left() + PADDING + 6.2 * strip.title.len() as f32),
        Align::Max,
        &scale,
        egui::FontId::proportional(10.0),
        tones.dim,
    );

    let response = ui.interact(
        area,
        ui.scope_id().with("scrub"),
        Sense::CLICK | Sense::DRAG,
    );
    widgets::describe(&response, Role::Canvas, &format!("Plot of {}", strip.title));
    axis.scrub(ui, cx, &response);
    axis.playhead(ui, cx, row.y_range().expand(1.0));
    legend(
        ui,
        cx,
        Rect::from_x_y_ranges(row.left() + PADDING..=area.left() - 8.0, row.y_range()),
        strip,
    );
    if let Some(pointer) = response
        .hover_pos()
        .filter(|_| !response.is_pointer_button_down_on())
    {
        let (time, timing) = (axis.time_at(pointer.x), cx.state.playback.timing);
        ui.painter()
            .vline(pointer.x, area.y_range(), (1.0, tones.dim));
        egui::Tooltip::always_open(
            ui.ctx().clone(),
            ui.layer_id(),
            response.id,
            egui::PopupAnchor::Pointer,
        )
        .gap(14.0)
        .show(|ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.label(
                RichText::new(format!("frame {:.1}, {time:.3} s", time * timing.rate()))
                    .small()
                    .color(tones.dim),
            );
            for (component, name) in strip.names.iter().enumerate() {
                ui.label(
                    RichText::new(format!(
                        "{name:<w$} {:>9.4}",
                        strip.own.at(component, time),
                        w = if strip.kind.is_uv() { 7 } else { 1 }
                    ))
                    .monospace()
                    .color(colour(cx, strip, component)),
                );
            }
        });
    }
}

/// The strip's name, and its values at the playhead.
fn legend(ui: &Ui, cx: &Cx, rect: Rect, strip: &Strip) {
    let line = |number: usize| {
        Rect::from_min_size(
            rect.min + vec2(0.0, 2.0 + LINE_HEIGHT * number as f32),
            vec2(rect.width(), LINE_HEIGHT),
        )
    };
    widgets::text(
        ui,
        line(0),
        Align::Min,
        &strip.title,
        theme::small(),
        cx.tones.text,
    );
    let columns = if strip.kind.is_uv() && rect.height() > 7.0 * LINE_HEIGHT {
        1
    } else {
        2
    };
    for (component, name) in strip.names.iter().enumerate() {
        let (left, right) =
            line(1 + component / columns).split_left_right_at_fraction(1.0 / columns as f32);
        let cell = if component % columns == 0 {
            left
        } else {
            right
        };
        let cell = cell.with_max_x(cell.right() - 8.0);
        widgets::text(
            ui,
            cell,
            Align::Min,
            name,
            egui::FontId::monospace(10.5),
            colour(cx, strip, component),
        );
        if columns == 1 || !strip.kind.is_uv() {
            widgets::text(
                ui,
                cell,
                Align::Max,
                &strip.number(strip.own.at(component, cx.state.playback.time)),
                egui::FontId::monospace(10.5),
                cx.tones.dim,
            );
        }
    }
}
