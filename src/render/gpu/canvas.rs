//! The picture that the renderer draws into.
//!
//! It has its own, so that smoothing and depth never depend on the settings of a window.

use std::convert::Infallible;

use three_d::context::{self as gl, HasContext};
use three_d::{ClearState, Context, RenderTargetMultisample, Texture2D, Viewport};

use super::texture::unfiltered;
use crate::anim::Image;

/// The samples of each pixel, if the driver has that many.
const SAMPLES: u32 = 4;

/// A smoothed render target, and the texture that holds its result.
pub struct Canvas {
    target: RenderTargetMultisample<[u8; 4], f32>,
    pub picture: Texture2D,
    /// The size that was asked for. The picture is smaller if the driver cannot go so far.
    pub wanted_size: [u32; 2],
}

impl Canvas {
    pub fn new(context: &Context, wanted_size: [u32; 2]) -> Self {
        let longest_side = driver_limit(context, gl::MAX_RENDERBUFFER_SIZE);
        let [width, height] = wanted_size.map(|side| side.clamp(1, longest_side));
        let samples = SAMPLES.min(driver_limit(context, gl::MAX_SAMPLES));
        Self {
            target: RenderTargetMultisample::new(context, width, height, samples),
            picture: unfiltered::<[u8; 4]>(context, width, height),
            wanted_size,
        }
    }

    pub fn viewport(&self) -> Viewport {
        Viewport::new_at_origo(self.picture.width(), self.picture.height())
    }

    /// Makes the picture anew, from the draw calls of `draw`.
    pub fn redraw(&self, draw: impl FnOnce()) {
        let black_and_far = ClearState::color_and_depth(0.0, 0.0, 0.0, 1.0, 1.0);
        let Ok(_) = self.target.clear(black_and_far).write::<Infallible>(|| {
            draw();
            Ok(())
        });
        self.target
            .resolve_color_to(&self.picture.as_color_target(None));
    }

    /// Copies the picture from the GPU, as an opaque image.
    pub fn read(&self) -> Image {
        let mut pixels: Vec<[u8; 4]> = self.picture.as_color_target(None).read();
        for [.., alpha] in &mut pixels {
            *alpha = u8::MAX;
        }
        Image {
            width: self.picture.width(),
            height: self.picture.height(),
            pixels,
        }
    }
}

/// One of OpenGL's limits, taken to be at least 1.
fn driver_limit(context: &Context, limit: u32) -> u32 {
    // SAFETY: the context is current.
    unsafe { context.get_parameter_i32(limit) }.max(1) as u32
}
