//! Icons drawn as shapes, so that they are sharp at any scale and need no font.

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};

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
    Eye,
    EyeShut,
    Pin,
    Frame,
    Folder,
    File,
    Search,
}

pub fn paint(painter: &Painter, icon: Icon, centre: Pos2, colour: Color32) {
    let points = |points: &[[f32; 2]]| {
        points
            .iter()
            .map(|point| centre + Vec2::from(*point))
            .collect::<Vec<_>>()
    };
    let stroke = Stroke::new(1.3, colour);
    let line = |corners: &[[f32; 2]]| {
        painter.line(points(corners), stroke);
    };
    let solid = |corners: &[[f32; 2]]| {
        painter.add(Shape::convex_polygon(points(corners), colour, Stroke::NONE));
    };
    let bar = |x: f32, size: Vec2| {
        painter.rect_filled(
            Rect::from_center_size(centre + vec2(x, 0.0), size),
            0.5,
            colour,
        );
    };
    let arc = |radius: f32, from: f32, to: f32| {
        (0..=12)
            .map(|step| (Vec2::angled(from + (to - from) * step as f32 / 12.0) * radius).into())
            .collect::<Vec<[f32; 2]>>()
    };
    match icon {
        Icon::Play => solid(&[[-4.0, -6.0], [6.0, 0.0], [-4.0, 6.0]]),
        Icon::Pause => [-3.0, 3.0]
            .into_iter()
            .for_each(|x| bar(x, vec2(3.0, 11.0))),
        Icon::First | Icon::Last => {
            let way = if icon == Icon::Last { 1.0 } else { -1.0 };
            solid(&[
                [-4.0 * way, -4.5 * way],
                [3.0 * way, 0.0],
                [-4.0 * way, 4.5 * way],
            ]);
            bar(4.0 * way, vec2(2.0, 9.0));
        }
        Icon::Back => line(&[[2.0, -4.5], [-2.5, 0.0], [2.0, 4.5]]),
        Icon::On => line(&[[-2.0, -4.5], [2.5, 0.0], [-2.0, 4.5]]),
        Icon::Loop => {
            line(&arc(4.3, 0.35, 5.2));
            solid(&[[0.6, -1.0], [3.4, -6.2], [5.4, -1.2]]);
        }
        Icon::Collapsed => line(&[[-1.5, -3.5], [2.0, 0.0], [-1.5, 3.5]]),
        Icon::Expanded => line(&[[-3.5, -1.5], [0.0, 2.0], [3.5, -1.5]]),
        Icon::Ascending => line(&[[-3.5, 2.0], [0.0, -1.5], [3.5, 2.0]]),
        Icon::Close => [1.0, -1.0]
            .into_iter()
            .for_each(|way| line(&[[-3.5, -3.5 * way], [3.5, 3.5 * way]])),
        Icon::Eye | Icon::EyeShut => {
            line(&[
                [-6.0, 0.0],
                [-3.0, -3.0],
                [0.0, -3.7],
                [3.0, -3.0],
                [6.0, 0.0],
                [3.0, 3.0],
                [0.0, 3.7],
                [-3.0, 3.0],
                [-6.0, 0.0],
            ]);
            if icon == Icon::Eye {
                painter.circle_filled(centre, 1.7, colour);
            } else {
                line(&[[-5.0, 5.0], [5.0, -5.0]])
            }
        }
        Icon::Pin => {
            painter.circle_filled(centre - vec2(0.0, 2.0), 3.2, colour);
            line(&[[0.0, 0.0], [0.0, 6.0]]);
        }
        Icon::Frame => [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]]
            .into_iter()
            .for_each(|[x, y]| line(&[[2.0 * x, 5.5 * y], [5.5 * x, 5.5 * y], [5.5 * x, 2.0 * y]])),
        Icon::Folder => line(&[
            [-6.0, -4.5],
            [-2.0, -4.5],
            [-0.5, -2.5],
            [6.0, -2.5],
            [6.0, 4.5],
            [-6.0, 4.5],
            [-6.0, -4.5],
        ]),
        Icon::File => line(&[
            [-4.0, -5.5],
            [1.0, -5.5],
            [4.0, -2.5],
            [4.0, 5.5],
            [-4.0, 5.5],
            [-4.0, -5.5],
        ]),
        Icon::Search => {
            painter.circle_stroke(centre - vec2(1.0, 1.0), 3.8, stroke);
            line(&[[2.0, 2.0], [5.5, 5.5]]);
        }
    }
}
