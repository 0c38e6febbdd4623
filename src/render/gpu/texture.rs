//! Images on the GPU.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, Weak};

use glam::{Affine2, Vec2};
use three_d::{Context, Interpolation, Mipmap, Texture2D, TextureDataType, Wrapping};

use crate::anim::{Image, Texture, Wrap};

/// Our v runs down from the top of an image, and three-d's up from the bottom. This swaps them.
pub const FLIP_V: Affine2 = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);

/// Once the textures on the GPU have this many bytes of pixels, further ones are made smaller.
const MOST_BYTES: usize = 384 << 20;
/// No texture is made smaller than this.
const SMALLEST_SIDE: u32 = 64;

/// The textures that are on the GPU, each once however many meshes use it.
#[derive(Default)]
pub struct Uploads {
    /// The uploads by the address of their image, and their wrapping.
    by_image: HashMap<(usize, [Wrap; 2]), Upload>,
    bytes: usize,
}

struct Upload {
    /// While this is held, no other image can get the same address.
    _image: Weak<Image>,
    texture: Arc<Texture2D>,
    bytes: usize,
}

impl Uploads {
    /// Returns `None` if the image of `texture` was not found.
    pub fn get_or_upload(
        &mut self,
        context: &Context,
        texture: &Texture,
    ) -> Option<Arc<Texture2D>> {
        let image = texture.image.as_ref()?;
        let slot = self
            .by_image
            .entry((Arc::as_ptr(image).addr(), texture.wrap));
        let uploaded = slot.or_insert_with(|| {
            let fitted = fitted(image, MOST_BYTES.saturating_sub(self.bytes));
            self.bytes += fitted.byte_count();
            Upload {
                _image: Arc::downgrade(image),
                texture: Arc::new(upload(context, &fitted, texture.wrap)),
                bytes: fitted.byte_count(),
            }
        });
        Some(uploaded.texture.clone())
    }

    /// Frees the textures that no mesh uses any more.
    pub fn drop_unused(&mut self) {
        self.by_image
            .retain(|_, upload| Arc::strong_count(&upload.texture) > 1);
        self.bytes = self.by_image.values().map(|upload| upload.bytes).sum();
    }
}

/// Halves `image` until it takes no more than `room` bytes, or is as small as it may be.
fn fitted(image: &Image, room: usize) -> Cow<'_, Image> {
    let mut fitted = Cow::Borrowed(image);
    while fitted.byte_count() > room && fitted.longest_side() > SMALLEST_SIDE {
        fitted = Cow::Owned(fitted.halved());
    }
    fitted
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
