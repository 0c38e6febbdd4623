//! Small pictures that stay on the GPU, so that each is drawn once and shown many times.

use std::collections::HashMap;

use three_d::{Context, CoreError, Texture2D, Viewport};

use super::canvas::Canvas;
use super::screen::ScreenShader;
use super::states;
use super::texture::unfiltered;

const FRAGMENT_SHADER: &str = include_str!("../../../shaders/tile.frag");

/// Stands for one kept picture. Whoever draws the picture chooses the number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct TileKey(pub u64);

/// The kept pictures, and the shader that shows one.
pub struct TileStore {
    pictures: HashMap<TileKey, Texture2D>,
    shader: ScreenShader,
}

impl TileStore {
    pub fn new(context: &Context) -> Result<Self, CoreError> {
        Ok(Self {
            pictures: HashMap::new(),
            shader: ScreenShader::new(context, FRAGMENT_SHADER)?,
        })
    }

    /// Takes the picture that is in `canvas`, and leaves a texture of the same size in its place.
    pub fn keep(&mut self, context: &Context, key: TileKey, canvas: &mut Canvas) {
        let width = canvas.picture.width();
        let height = canvas.picture.height();
        let spare = match self.pictures.remove(&key) {
            Some(old) if old.width() == width && old.height() == height => old,
            _ => unfiltered::<[u8; 4]>(context, width, height),
        };
        let picture = std::mem::replace(&mut canvas.picture, spare);
        self.pictures.insert(key, picture);
    }

    pub fn forget(&mut self, key: TileKey) {
        self.pictures.remove(&key);
    }

    /// Shows a picture in `viewport`, if it has been drawn. The `radius` is in pixels.
    pub fn show(&self, key: TileKey, viewport: Viewport, radius: f32) {
        let Some(picture) = self.pictures.get(&key) else {
            return;
        };
        let size = three_d::vec2(viewport.width as f32, viewport.height as f32);
        let program = &self.shader.program;
        program.use_texture("picture", picture);
        program.use_uniform("size", size);
        program.use_uniform("radius", radius);
        self.shader.draw(states::ON_TOP, viewport);
    }
}
