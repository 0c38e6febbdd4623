//! Icons drawn as shapes, so that they are sharp at any scale and need no font.

use std::ops::RangeInclusive;

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};

/// A symbol about twelve points across.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Icon {
    Play,
    Pause,
    First,
    Last,
    Back,
    On,
    Loop,
    Collapsed,
    Expanded,
    Ascending,
    Close,
    Plus,
    Eye,
    EyeShut,
    Pin,
    Frame,
    Folder,
    File,
    Search,
    Star,
    EmptyStar,
    Note,
    Additive,
    Changed,
    Sort,
}

impl Icon {
    /// The arrow beside something that can be expanded.
    pub fn arrow(is_expanded: bool) -> Self {
        if is_expanded {
            Self::Expanded
        } else {
            Self::Collapsed
        }
    }
}

const LINE_WIDTH: f32 = 1.3;

#[rustfmt::skip]
const EYE: [[f32; 2]; 9] = [
    [-6.0, 0.0], [-3.0, -3.0], [0.0, -3.7], [3.0, -3.0],
    [6.0, 0.0], [3.0, 3.0], [0.0, 3.7], [-3.0, 3.0], [-6.0, 0.0],
];
#[rustfmt::skip]
const FOLDER: [[f32; 2]; 7] = [
    [-6.0, -4.5], [-2.0, -4.5], [-0.5, -2.5], [6.0, -2.5], [6.0, 4.5], [-6.0, 4.5], [-6.0, -4.5],
];
#[rustfmt::skip]
const FILE: [[f32; 2]; 6] = [
    [-4.0, -5.5], [1.0, -5.5], [4.0, -2.5], [4.0, 5.5], [-4.0, 5.5], [-4.0, -5.5],
];

pub fn paint(painter: &Painter, icon: Icon, centre: Pos2, colour: Color32) {
    let pen = Pen {
        painter,
        centre,
        colour,
    };
    match icon {
        Icon::Play => pen.polygon(&[[-4.0, -6.0], [6.0, 0.0], [-4.0, 6.0]]),
        Icon::Pause => {
            pen.bar(-3.0, vec2(3.0, 11.0));
            pen.bar(3.0, vec2(3.0, 11.0));
        }
        Icon::First => {
            pen.polygon(&[[4.0, 4.5], [-3.0, 0.0], [4.0, -4.5]]);
            pen.bar(-4.0, vec2(2.0, 9.0));
        }
        Icon::Last => {
            pen.polygon(&[[-4.0, -4.5], [3.0, 0.0], [-4.0, 4.5]]);
            pen.bar(4.0, vec2(2.0, 9.0));
        }
        Icon::Back => pen.line(&[[2.0, -4.5], [-2.5, 0.0], [2.0, 4.5]]),
        Icon::On => pen.line(&[[-2.0, -4.5], [2.5, 0.0], [-2.0, 4.5]]),
        Icon::Loop => {
            pen.arc(4.3, 0.35..=5.2);
            pen.polygon(&[[0.6, -1.0], [3.4, -6.2], [5.4, -1.2]]);
        }
        Icon::Collapsed => pen.line(&[[-1.5, -3.5], [2.0, 0.0], [-1.5, 3.5]]),
        Icon::Expanded => pen.line(&[[-3.5, -1.5], [0.0, 2.0], [3.5, -1.5]]),
        Icon::Ascending => pen.line(&[[-3.5, 2.0], [0.0, -1.5], [3.5, 2.0]]),
        Icon::Close => {
            pen.line(&[[-3.5, -3.5], [3.5, 3.5]]);
            pen.line(&[[-3.5, 3.5], [3.5, -3.5]]);
        }
        Icon::Plus => {
            pen.line(&[[-4.0, 0.0], [4.0, 0.0]]);
            pen.line(&[[0.0, -4.0], [0.0, 4.0]]);
        }
        Icon::Eye => {
            pen.line(&EYE);
            painter.circle_filled(centre, 1.7, colour);
        }
        Icon::EyeShut => {
            pen.line(&EYE);
            pen.line(&[[-5.0, 5.0], [5.0, -5.0]]);
        }
        Icon::Pin => {
            painter.circle_filled(centre - vec2(0.0, 2.0), 3.2, colour);
            pen.line(&[[0.0, 0.0], [0.0, 6.0]]);
        }
        Icon::Frame => {
            for [x, y] in [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]] {
                pen.line(&[[2.0 * x, 5.5 * y], [5.5 * x, 5.5 * y], [5.5 * x, 2.0 * y]]);
            }
        }
        Icon::Star => {
            // A star is not convex, so it is filled point by point.
            let corners = star_corners();
            for tip in (0..corners.len()).step_by(2) {
                let before = (tip + corners.len() - 1) % corners.len();
                pen.polygon(&[[0.0, 0.0], corners[before], corners[tip], corners[tip + 1]]);
            }
            pen.outline(&corners);
        }
        Icon::EmptyStar => pen.outline(&star_corners()),
        Icon::Note => {
            for [y, end] in [[-3.0, 4.0], [0.0, 4.0], [3.0, 1.0]] {
                pen.line(&[[-4.0, y], [end, y]]);
            }
        }
        Icon::Additive => {
            painter.circle_stroke(centre, 5.0, (1.0, colour));
            pen.line(&[[-2.7, 0.0], [2.7, 0.0]]);
            pen.line(&[[0.0, -2.7], [0.0, 2.7]]);
        }
        Icon::Changed => {
            pen.polygon(&[[-2.9, 0.7], [2.6, -4.8], [4.8, -2.6], [-0.7, 2.9]]);
            pen.polygon(&[[-3.7, 1.6], [-1.6, 3.7], [-4.8, 4.8]]);
        }
        Icon::Sort => {
            pen.line(&[[-3.0, -1.5], [0.0, -4.5], [3.0, -1.5]]);
            pen.line(&[[-3.0, 1.5], [0.0, 4.5], [3.0, 1.5]]);
        }
        Icon::Folder => pen.line(&FOLDER),
        Icon::File => pen.line(&FILE),
        Icon::Search => {
            painter.circle_stroke(centre - vec2(1.0, 1.0), 3.8, (LINE_WIDTH, colour));
            pen.line(&[[2.0, 2.0], [5.5, 5.5]]);
        }
    }
}

/// The tips of a star and the corners between them, in turn, from the top.
fn star_corners() -> [[f32; 2]; 10] {
    std::array::from_fn(|index| {
        let radius = if index % 2 == 0 { 5.2 } else { 2.4 };
        let angle = (36.0 * index as f32 - 90.0).to_radians();
        (Vec2::angled(angle) * radius).into()
    })
}

/// Draws in one colour, at offsets in points from the centre of an icon.
struct Pen<'a> {
    painter: &'a Painter,
    centre: Pos2,
    colour: Color32,
}

impl Pen<'_> {
    fn points(&self, offsets: &[[f32; 2]]) -> Vec<Pos2> {
        offsets
            .iter()
            .map(|offset| self.centre + Vec2::from(*offset))
            .collect()
    }

    fn line(&self, corners: &[[f32; 2]]) {
        let stroke = Stroke::new(LINE_WIDTH, self.colour);
        self.painter.line(self.points(corners), stroke);
    }

    fn outline(&self, corners: &[[f32; 2]]) {
        let stroke = Stroke::new(1.0, self.colour);
        self.painter
            .add(Shape::closed_line(self.points(corners), stroke));
    }

    fn polygon(&self, corners: &[[f32; 2]]) {
        let shape = Shape::convex_polygon(self.points(corners), self.colour, Stroke::NONE);
        self.painter.add(shape);
    }

    /// Draws an upright bar whose middle is `x` to the right of the centre.
    fn bar(&self, x: f32, size: Vec2) {
        let rect = Rect::from_center_size(self.centre + vec2(x, 0.0), size);
        self.painter.rect_filled(rect, 0.5, self.colour);
    }

    /// Draws the part of a circle between two `angles`, in radians.
    fn arc(&self, radius: f32, angles: RangeInclusive<f32>) {
        const SEGMENTS: u8 = 12;
        let mut corners: Vec<[f32; 2]> = Vec::new();
        for step in 0..=SEGMENTS {
            let angle = egui::lerp(angles.clone(), f32::from(step) / f32::from(SEGMENTS));
            corners.push((Vec2::angled(angle) * radius).into());
        }
        self.line(&corners);
    }
}
