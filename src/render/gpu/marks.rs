//! Draws marks. Each is a rectangle on the screen, which the shader rounds off.

use glam::{Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};
use three_d::{Context, CoreError, Program, RenderStates, VertexBuffer};

use super::viewpoint::Viewpoint;
use crate::render::marks::{Mark, Marks, Shape};

const VERTEX_SHADER: &str = include_str!("../../../shaders/marks.vert");
const FRAGMENT_SHADER: &str = include_str!("../../../shaders/marks.frag");

/// The two triangles of a rectangle. Along x it runs from the start of a mark to its end.
const RECTANGLE: [Vec2; 6] = [
    Vec2::new(-1.0, -1.0),
    Vec2::new(1.0, -1.0),
    Vec2::new(1.0, 1.0),
    Vec2::new(-1.0, -1.0),
    Vec2::new(1.0, 1.0),
    Vec2::new(-1.0, 1.0),
];
/// A mark is made this many pixels wider, which its soft edge takes back.
const SOFT_EDGE: f32 = 0.5;

/// What marks are drawn with.
pub struct MarkPass {
    context: Context,
    program: Program,
}

/// The inputs of `marks.vert`, for each corner of each triangle.
#[derive(Default)]
struct Corners {
    positions: Vec<[f32; 4]>,
    colours: Vec<[f32; 4]>,
    shapes: Vec<[f32; 3]>,
}

/// Where marks land in one picture.
struct Projection {
    view_projection: Mat4,
    origin: Vec3,
    /// The size of the picture, in pixels.
    size: Vec2,
    pixels_per_point: f32,
}

impl MarkPass {
    pub fn new(context: &Context) -> Result<Self, CoreError> {
        Ok(Self {
            context: context.clone(),
            program: Program::from_source(context, VERTEX_SHADER, FRAGMENT_SHADER)?,
        })
    }

    pub fn draw(
        &self,
        marks: &Marks,
        states: RenderStates,
        viewpoint: &Viewpoint,
        pixels_per_point: f32,
    ) {
        let viewport = viewpoint.viewport;
        let projection = Projection {
            view_projection: viewpoint.view_projection(),
            origin: viewpoint.origin,
            size: Vec2::new(viewport.width as f32, viewport.height as f32),
            pixels_per_point,
        };
        let mut corners = Corners::default();
        for mark in marks.iter() {
            corners.add(mark, &projection);
        }
        if corners.positions.is_empty() {
            return;
        }
        let positions = VertexBuffer::new_with_data(&self.context, &corners.positions);
        let colours = VertexBuffer::new_with_data(&self.context, &corners.colours);
        let shapes = VertexBuffer::new_with_data(&self.context, &corners.shapes);
        self.program.use_vertex_attribute("position", &positions);
        self.program.use_vertex_attribute("colour", &colours);
        self.program.use_vertex_attribute("shape", &shapes);
        self.program
            .draw_arrays(states, viewport, corners.positions.len() as u32);
    }
}

impl Projection {
    /// `point` in clip space, if it is in front of the camera.
    fn clip(&self, point: Vec3) -> Option<Vec4> {
        let clip = self.view_projection * (point - self.origin).extend(1.0);
        if clip.is_finite() && clip.w > 0.0 {
            Some(clip)
        } else {
            None
        }
    }
}

impl Corners {
    /// Adds the rectangle of `mark`, unless an end of it is behind the camera.
    fn add(&mut self, mark: &Mark, projection: &Projection) {
        let (from, to) = match mark.shape {
            Shape::Line { from, to } => (from, to),
            Shape::Dot { centre, .. } => (centre, centre),
        };
        let Some(from) = projection.clip(from) else {
            return;
        };
        let Some(to) = projection.clip(to) else {
            return;
        };
        let on_screen = (to.xy() / to.w - from.xy() / from.w) * projection.size;
        let along = on_screen.normalize_or(Vec2::X);
        let radius = mark.radius * projection.pixels_per_point + SOFT_EDGE;
        for corner in RECTANGLE {
            let end = if corner.x < 0.0 { from } else { to };
            let shape = match mark.shape {
                // A line stops at its ends, and is soft only along its sides.
                Shape::Line { .. } => Vec3::new(0.0, corner.y, 0.0),
                Shape::Dot { hole, .. } => corner.extend(hole),
            };
            let pixels = (along * shape.x + along.perp() * shape.y) * radius;
            let shift = pixels * 2.0 / projection.size * end.w;
            let position = end + Vec4::new(shift.x, shift.y, 0.0, 0.0);
            self.positions.push(position.to_array());
            self.colours.push(mark.colour.to_array());
            self.shapes.push(shape.to_array());
        }
    }
}
