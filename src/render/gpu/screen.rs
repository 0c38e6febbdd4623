//! Shaders that run on every pixel of a viewport.

use three_d::{Context, CoreError, Program, RenderStates, VertexBuffer, Viewport};

use super::states;

const VERTEX_SHADER: &str = include_str!("../../../shaders/screen.vert");
/// One triangle that covers the whole of clip space.
const CORNERS: [[f32; 2]; 3] = [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]];

/// A fragment shader that fills a viewport.
pub struct ScreenShader {
    pub program: Program,
    corners: VertexBuffer<[f32; 2]>,
}

impl ScreenShader {
    pub fn new(context: &Context, fragment_shader: &str) -> Result<Self, CoreError> {
        Ok(Self {
            program: Program::from_source(context, VERTEX_SHADER, fragment_shader)?,
            corners: VertexBuffer::new_with_data(context, &CORNERS),
        })
    }

    /// Replaces what is in `viewport`. The program's uniforms must have been set.
    pub fn fill(&self, viewport: Viewport) {
        self.draw(states::REPLACE, viewport);
    }

    /// Like `fill`, but `states` say how the result meets what is there.
    pub fn draw(&self, states: RenderStates, viewport: Viewport) {
        self.program.use_vertex_attribute("corner", &self.corners);
        self.program
            .draw_arrays(states, viewport, CORNERS.len() as u32);
    }
}
