//! A plot of a blend space along its first two dimensions: its examples, their weights, and the
//! present point, which can be dragged.

use egui::emath::{lerp, remap_clamp};
use egui::{Align2, CursorIcon, Painter, Pos2, Rangef, Rect, Role, Sense, Shape, Ui, pos2, vec2};
use glam::Vec3;

use crate::anim::blend_space::{BlendSpace, Grid, Weighting};
use crate::app::panels::labels::dimension_text;
use crate::app::panels::widgets;
use crate::app::theme::{self, Tones};

const LINE_PLOT_HEIGHT: f32 = 58.0;
const PLANE_PLOT_HEIGHT: f32 = 176.0;
/// The room round the plotted area, in points. The labels of the axes are below and to the left.
const MARGIN: f32 = 14.0;
const LABEL_HEIGHT: f32 = 12.0;
const LABEL_WIDTH: f32 = 30.0;
/// Two labels as long as `10.00 m/s` fit side by side in this width.
const TWO_LABELS_WIDTH: f32 = 116.0;
const DOT_RADIUS: f32 = 2.5;
/// An example's disc has this radius at a weight of 1, and its area follows the weight.
const FULL_RADIUS: f32 = 10.0;
const POINT_RADIUS: f32 = 5.0;
const HOVER_REACH: f32 = 9.0;

/// Where values lie on the screen. The first dimension runs to the right, and the second upwards.
struct Plot<'a> {
    space: &'a BlendSpace,
    area: Rect,
    /// For each plotted dimension, its range, widened to take in the examples.
    ranges: Vec<Rangef>,
}

/// An example on the screen.
struct Dot {
    example: usize,
    centre: Pos2,
}

/// Draws the plot. A click or a drag in it changes `values`.
pub fn draw(ui: &mut Ui, weighting: &Weighting, values: &mut [f32]) {
    let space = &*weighting.space;
    let height = match space.dimensions.len() {
        1 => LINE_PLOT_HEIGHT,
        _ => PLANE_PLOT_HEIGHT,
    };
    let size = vec2(ui.available_width(), height);
    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
    widgets::describe(&response, Role::Image, "Plot of the blend space");
    let plot = Plot::new(space, rect);
    let dots = plot.dots();

    let tones = Tones::of(ui);
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 5.0, tones.well);
    plot.paint_axes(&painter, tones);
    plot.paint_faces(&painter, tones);
    paint_weights(&painter, tones, weighting, &dots, plot.position(values));

    if let Some(pointer) = response.interact_pointer_pos() {
        // A click on an example goes exactly there.
        match dot_at(&dots, pointer) {
            Some(dot) if response.clicked() => plot.set_values(dot.centre, values),
            _ => plot.set_values(pointer, values),
        }
    } else if let Some(pointer) = response.hover_pos() {
        ui.set_cursor_icon(CursorIcon::Crosshair);
        if let Some(dot) = dot_at(&dots, pointer) {
            let example = &space.examples[dot.example];
            let text = format!("{} at {}× speed", example.name, example.playback_scale);
            response.on_hover_text_at_pointer(text);
        }
    }
}

impl<'a> Plot<'a> {
    fn new(space: &'a BlendSpace, rect: Rect) -> Self {
        let mut ranges = Vec::new();
        for (index, dimension) in space.dimensions.iter().enumerate().take(2) {
            let mut range = Rangef::new(dimension.min, dimension.max);
            // An example that lies far out would leave no room to drag in.
            let widest = range.expand(range.span() / 2.0);
            for grid in &space.grids {
                for corner in grid.corners() {
                    let value = widest.clamp(values_at(space, grid, *corner)[index]);
                    range = Rangef::new(range.min.min(value), range.max.max(value));
                }
            }
            ranges.push(range);
        }
        let mut area = rect.shrink(MARGIN);
        area.max.y -= LABEL_HEIGHT;
        if ranges.len() > 1 {
            area.min.x += LABEL_WIDTH;
        }
        Self {
            space,
            area,
            ranges,
        }
    }

    fn position(&self, values: &[f32]) -> Pos2 {
        let mut shares = [0.5; 2];
        for (index, range) in self.ranges.iter().enumerate() {
            if range.span() > 0.0 {
                shares[index] = remap_clamp(values[index], *range, 0.0..=1.0);
            }
        }
        self.area.lerp_inside([shares[0], 1.0 - shares[1]])
    }

    fn set_values(&self, position: Pos2, values: &mut [f32]) {
        let offset = (position - self.area.min) / self.area.size();
        let shares = [offset.x, 1.0 - offset.y];
        for (index, range) in self.ranges.iter().enumerate() {
            let dimension = &self.space.dimensions[index];
            values[index] = lerp(*range, shares[index]).clamp(dimension.min, dimension.max);
        }
    }

    fn corner_position(&self, grid: &Grid, corner: usize) -> Pos2 {
        self.position(&values_at(self.space, grid, grid.corners()[corner]))
    }

    fn dots(&self) -> Vec<Dot> {
        let mut dots = Vec::new();
        for grid in &self.space.grids {
            for corner in 0..grid.parts().places.len() {
                dots.push(Dot {
                    example: grid.parts().first_example + corner,
                    centre: self.corner_position(grid, corner),
                });
            }
        }
        dots
    }

    /// Tints the range that can be reached, and writes its ends beside it.
    fn paint_axes(&self, painter: &Painter, tones: Tones) {
        let dimensions = &self.space.dimensions;
        let least: Vec<f32> = dimensions.iter().map(|dimension| dimension.min).collect();
        let most: Vec<f32> = dimensions.iter().map(|dimension| dimension.max).collect();
        let reach = Rect::from_two_pos(self.position(&least), self.position(&most));
        painter.rect_filled(reach.expand(3.0), 3.0, tones.control.gamma_multiply(0.5));

        let label = |place: Pos2, anchor: Align2, index: usize, value: f32| {
            let text = dimension_text(&dimensions[index], value);
            painter.text(place, anchor, text, theme::tick_font(), tones.dim);
        };
        let below = self.area.bottom() + MARGIN - 4.0;
        let ends = spread(reach.x_range(), self.area.x_range());
        label(pos2(ends.min, below), Align2::LEFT_TOP, 0, least[0]);
        label(pos2(ends.max, below), Align2::RIGHT_TOP, 0, most[0]);
        if self.ranges.len() > 1 {
            let left = self.area.left() - 8.0;
            label(
                pos2(left, reach.bottom()),
                Align2::RIGHT_CENTER,
                1,
                least[1],
            );
            label(pos2(left, reach.top()), Align2::RIGHT_CENTER, 1, most[1]);
        }
    }

    fn paint_faces(&self, painter: &Painter, tones: Tones) {
        for grid in &self.space.grids {
            for face in &grid.parts().faces {
                let corners = face
                    .iter()
                    .map(|corner| self.corner_position(grid, *corner));
                let corners: Vec<Pos2> = corners.collect();
                for (index, from) in corners.iter().enumerate() {
                    let to = corners[(index + 1) % corners.len()];
                    painter.line_segment([*from, to], (1.0, tones.hover));
                }
            }
            for pseudo in grid.parts().places.len()..grid.corners().len() {
                let centre = self.corner_position(grid, pseudo);
                painter.circle(centre, DOT_RADIUS, tones.well, (1.0, tones.dim));
            }
        }
    }
}

/// Draws each example, with a disc as large as its weight or a ring for a negative one, and ties
/// those that count to the present `point`.
fn paint_weights(
    painter: &Painter,
    tones: Tones,
    weighting: &Weighting,
    dots: &[Dot],
    point: Pos2,
) {
    for dot in dots {
        let mut weights = weighting.weights.iter();
        let Some(one) = weights.find(|one| one.example == dot.example) else {
            painter.circle_filled(dot.centre, DOT_RADIUS, tones.dim);
            continue;
        };
        let strength = one.weight.abs().min(1.0);
        let radius = DOT_RADIUS + (FULL_RADIUS - DOT_RADIUS) * strength.sqrt();
        let tie = tones.accent.gamma_multiply(0.15 + 0.6 * strength);
        painter.line_segment([dot.centre, point], (1.0, tie));
        painter.add(if one.weight > 0.0 {
            Shape::circle_filled(dot.centre, radius, tones.accent.gamma_multiply(0.3))
        } else {
            Shape::circle_stroke(dot.centre, radius, (1.0, tones.accent))
        });
        painter.circle_filled(dot.centre, DOT_RADIUS, tones.accent);
    }
    painter.circle(point, POINT_RADIUS, tones.text, (1.5, tones.well));
}

fn dot_at(dots: &[Dot], pointer: Pos2) -> Option<&Dot> {
    let distance = |dot: &Dot| dot.centre.distance(pointer);
    let near = dots.iter().filter(|dot| distance(dot) <= HOVER_REACH);
    near.min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

/// The values that reach `place` on `grid`. A dimension that the grid lacks is at its middle.
fn values_at(space: &BlendSpace, grid: &Grid, place: Vec3) -> Vec<f32> {
    let dimensions = space.dimensions.iter();
    let mut values: Vec<f32> = dimensions.map(|one| one.min.midpoint(one.max)).collect();
    for (index, axis) in grid.parts().axes.iter().enumerate() {
        let scale = space.dimensions[axis.dimension].scale;
        if scale != 0.0 {
            values[axis.dimension] = place[index] / scale;
        }
    }
    values
}

/// Widens `range` until there is room for a label at each end, without leaving `bounds`.
fn spread(range: Rangef, bounds: Rangef) -> Rangef {
    let width = range.span().max(TWO_LABELS_WIDTH).min(bounds.span());
    let left = range.center() - width / 2.0;
    let left = left.min(bounds.max - width).max(bounds.min);
    Rangef::new(left, left + width)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_labels_of_a_narrow_range_move_apart_within_the_plot() {
        let bounds = Rangef::new(0.0, 200.0);
        let spread = |left, right| spread(Rangef::new(left, right), bounds);
        assert_eq!(spread(20.0, 180.0), Rangef::new(20.0, 180.0));
        assert_eq!(spread(90.0, 110.0), Rangef::new(42.0, 158.0));
        assert_eq!(spread(0.0, 40.0), Rangef::new(0.0, 116.0));
        assert_eq!(spread(190.0, 200.0), Rangef::new(84.0, 200.0));
    }
}
