//! Lines and dots that lie in world space, and whose size is in points on the screen.

use glam::{Vec3, Vec4};

/// The hole of a ring, as a share of its radius.
const RING_HOLE: f32 = 0.7;

/// What a mark looks like, and where it is.
#[derive(Debug, Clone, Copy)]
pub enum Shape {
    Line {
        from: Vec3,
        to: Vec3,
    },
    Dot {
        centre: Vec3,
        /// The share of its radius that is empty.
        hole: f32,
    },
}

/// One line, dot or ring.
#[derive(Debug, Clone, Copy)]
pub struct Mark {
    pub shape: Shape,
    /// For a line, this is half its width.
    pub radius: f32,
    pub colour: Vec4,
}

/// Marks in the order that they are drawn.
#[derive(Debug, Clone, Default)]
pub struct Marks(Vec<Mark>);

impl Marks {
    pub fn line(&mut self, from: Vec3, to: Vec3, width: f32, colour: Vec4) {
        self.add(Shape::Line { from, to }, width / 2.0, colour);
    }

    /// Adds a line from each of `points` to the next.
    pub fn path(&mut self, points: &[Vec3], width: f32, colour: Vec4) {
        for [from, to] in points.array_windows() {
            self.line(*from, *to, width, colour);
        }
    }

    pub fn dot(&mut self, centre: Vec3, radius: f32, colour: Vec4) {
        self.add(Shape::Dot { centre, hole: 0.0 }, radius, colour);
    }

    pub fn ring(&mut self, centre: Vec3, radius: f32, colour: Vec4) {
        let hole = RING_HOLE;
        self.add(Shape::Dot { centre, hole }, radius, colour);
    }

    pub fn iter(&self) -> impl Iterator<Item = &Mark> {
        self.0.iter()
    }

    fn add(&mut self, shape: Shape, radius: f32, colour: Vec4) {
        self.0.push(Mark {
            shape,
            radius,
            colour,
        });
    }
}
