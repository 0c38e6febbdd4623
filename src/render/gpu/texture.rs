//! Images on the GPU.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine2, Vec2};
use three_d::{Context, Interpolation, Mipmap, Texture2D, TextureDataType, Wrapping};

use crate::anim::{Image, Texture, Wrap};

/// Our v runs down from the top of an image, and three-d's up from the bottom. This swaps them.
pub const FLIP_V: Affine2 = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);

/// Uploads the textures of one mesh, each once however many of its materials use it.
pub struct TextureUploader<'a> {
    context: &'a Context,
    uploaded: HashMap<(*const Image, [Wrap; 2]), Arc<Texture2D>>,
}

impl<'a> TextureUploader<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self {
            context,
            uploaded: HashMap::new(),
        }
    }

    /// Returns `None` if there is no texture, or if its image was not found.
    pub fn upload(&mut self, texture: Option<&Texture>) -> Option<Arc<Texture2D>> {
        let texture = texture?;
        let image = texture.image.as_ref()?;
        let entry = self.uploaded.entry((Arc::as_ptr(image), texture.wrap));
        let uploaded = entry.or_insert_with(|| Arc::new(upload(self.context, image, texture.wrap)));
        Some(uploaded.clone())
    }
}

fn upload(context: &Context, image: &Image, [wrap_u, wrap_v]: [Wrap; 2]) -> Texture2D {
    let texture = Texture2D::new_empty::<[u8; 4]>(
        context,
        image.width,
        image.height,
        Interpolation::Linear,
        Interpolation::Linear,
        Some(Mipmap::default()),
        wrapping(wrap_u),
        wrapping(wrap_v),
    );
    texture.fill(&image.pixels);
    texture
}

fn wrapping(wrap: Wrap) -> Wrapping {
    match wrap {
        Wrap::Repeat => Wrapping::Repeat,
        Wrap::Mirror => Wrapping::MirroredRepeat,
        Wrap::Clamp => Wrapping::ClampToEdge,
    }
}

/// An empty texture whose texels are read exactly as they are written.
pub fn unfiltered<T: TextureDataType>(context: &Context, width: u32, height: u32) -> Texture2D {
    Texture2D::new_empty::<T>(
        context,
        width,
        height,
        Interpolation::Nearest,
        Interpolation::Nearest,
        None,
        Wrapping::ClampToEdge,
        Wrapping::ClampToEdge,
    )
}

/// A texture that leaves a colour as it is, for surfaces that have none.
pub fn white(context: &Context) -> Texture2D {
    let texture = unfiltered::<[u8; 4]>(context, 1, 1);
    texture.fill(&[[u8::MAX; 4]]);
    texture
}
