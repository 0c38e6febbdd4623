//! Lines and dots whose size is in pixels.

use glam::{Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

#[derive(Debug, Clone, Copy)]
enum Shape {
    Line(Vec3, Vec3),
    /// With the share of its radius that is a hole.
    Dot(Vec3, f32),
}

#[derive(Debug, Clone, Default)]
pub struct Marks(Vec<(Shape, f32, Vec4)>);

/// Triangle corners for `marks.vert`.
#[derive(Debug, Default)]
pub struct Corners {
    pub positions: Vec<[f32; 4]>,
    pub colours: Vec<[f32; 4]>,
    pub shapes: Vec<[f32; 3]>,
}

impl Marks {
    pub fn line(&mut self, from: Vec3, to: Vec3, width: f32, colour: Vec4) {
        self.0.push((Shape::Line(from, to), width / 2.0, colour));
    }

    pub fn path(&mut self, points: &[Vec3], width: f32, colour: Vec4) {
        points
            .array_windows()
            .for_each(|[from, to]| self.line(*from, *to, width, colour));
    }

    pub fn dot(&mut self, at: Vec3, radius: f32, colour: Vec4) {
        self.0.push((Shape::Dot(at, 0.0), radius, colour));
    }

    pub fn ring(&mut self, at: Vec3, radius: f32, colour: Vec4) {
        self.0.push((Shape::Dot(at, 0.7), radius, colour));
    }

    /// `size` is the viewport's, in pixels, of which `scale` make a point.
    pub fn corners(&self, view_projection: Mat4, size: Vec2, scale: f32) -> Corners {
        let clip = |point: Vec3| {
            Some(view_projection * point.extend(1.0))
                .filter(|clip| clip.is_finite() && clip.w > 0.0)
        };
        let mut corners = Corners::default();
        for &(shape, radius, colour) in &self.0 {
            let (from, to, hole) = match shape {
                Shape::Line(from, to) => (from, to, 0.0),
                Shape::Dot(at, hole) => (at, at, hole),
            };
            let (Some(from), Some(to)) = (clip(from), clip(to)) else {
                continue;
            };
            let along = ((to.xy() / to.w - from.xy() / from.w) * size).normalize_or(Vec2::X);
            let reach = f32::from(matches!(shape, Shape::Dot(..)));
            for (end, x, y) in [
                (from, -1.0, -1.0),
                (to, 1.0, -1.0),
                (to, 1.0, 1.0),
                (from, -1.0, -1.0),
                (to, 1.0, 1.0),
                (from, -1.0, 1.0),
            ] {
                // Half a pixel more, which the soft edge takes back.
                let shift =
                    (along * x * reach + along.perp() * y) * (radius * scale + 0.5) * 2.0 / size;
                corners
                    .positions
                    .push((end + (shift * end.w).extend(0.0).extend(0.0)).to_array());
                corners.colours.push(colour.to_array());
                corners.shapes.push([x * reach, y, hole]);
            }
        }
        corners
    }
}
