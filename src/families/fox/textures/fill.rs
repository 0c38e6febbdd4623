//! Loads the textures of one model into its materials, and counts those that it lacks.

use std::collections::{HashMap, HashSet};
use std::num::NonZeroUsize;
use std::sync::{Arc, LazyLock, Mutex};

use super::alias::Alias;
use super::decode::{Content, Decoder, Failure, Request};
use super::finder::Finder;
use crate::anim::{Image, Material, Mesh};
use crate::cache::lock;
use crate::catalog::Asset;
use crate::families::context::Context;
use crate::families::fox::model::MaterialSource;
use crate::formats::fox::fmdl::{StoredMaterial, TextureReference};
use crate::formats::text::counted;

/// The key of `cm_flat_white`. Uniforms name it as their layer, and the game swaps in a pattern.
const PLACEHOLDER_KEY: u64 = 0x1568_BEBF_C402_A70E;
/// This olive takes the place of the placeholder, which would leave a soldier glaring white.
static NEUTRAL_PATTERN: LazyLock<Arc<Image>> = LazyLock::new(|| {
    Arc::new(Image {
        width: 1,
        height: 1,
        pixels: vec![[128, 130, 104, u8::MAX]],
    })
});

type Images<'a> = HashMap<Request<'a>, Result<Arc<Image>, Failure>>;

/// How the base colours of one model have fared.
#[derive(Debug, Default)]
pub struct Tally {
    wanted: HashSet<TextureReference>,
    lacking: HashSet<TextureReference>,
    /// Why one of them, which was found, cannot be read.
    cause: Option<String>,
    /// Whether a search is still running, so that a later try may find more.
    pub is_incomplete: bool,
}

impl Tally {
    /// Says in one message how many textures are lacking, if any are.
    pub fn note(&self) -> Option<String> {
        if self.lacking.is_empty() {
            return None;
        }
        let mut note = format!(
            "it lacks {} of {}, so some or all of its meshes are plain",
            self.lacking.len(),
            counted(self.wanted.len(), "texture")
        );
        if let Some(cause) = &self.cause {
            note += &format!(" ({cause})");
        }
        if self.is_incomplete {
            note += ". The search for them goes on: choose a clip again to see what it has found";
        } else if self.cause.is_none() {
            note += ". Open its game too, or put its .pftxs beside it";
        }
        Some(note)
    }

    fn add(&mut self, base: &TextureReference, images: &Images) {
        self.wanted.insert(base.clone());
        if let Some(Err(failure)) = images.get(&colours(base)) {
            self.lacking.insert(base.clone());
            if let Failure::Unreadable(cause) = failure {
                self.cause = Some(cause.clone());
            }
        }
    }
}

/// Gives the materials of `mesh` their images. `sources` has an item for each material.
pub fn fill(
    context: &Context,
    model: &Asset,
    mesh: &mut Mesh,
    sources: &[MaterialSource],
    tally: &mut Tally,
) {
    let stored = || sources.iter().map(|source| &*source.stored);
    let all_requests: HashSet<Request> = stored().flat_map(requests_of).collect();
    if all_requests.is_empty() {
        return;
    }
    let finder = Finder::new(context, model);
    let decoder = Decoder {
        finder: &finder,
        cache: context.textures,
        longest_side: context.texture_quality.longest_side(all_requests.len()),
    };
    let bases = stored().filter_map(|material| material.base.as_ref());
    let mut images = Images::new();
    decode_all(&decoder, bases.map(colours).collect(), &mut images);
    // A material that lacks its base colour stays plain, and so needs nothing else.
    let textured = stored().filter(|material| base_of(material, &images).is_some());
    let requests = textured.flat_map(requests_of).collect();
    decode_all(&decoder, requests, &mut images);

    for (material, source) in mesh.materials_mut().iter_mut().zip(sources) {
        if let Some(textured) = with_images(source, &images) {
            *material = textured;
        }
    }
    for surface in &mesh.surfaces {
        if !mesh.is_hidden(surface)
            && let Some(source) = sources.get(surface.material)
            && let Some(base) = &source.stored.base
        {
            tally.add(base, &images);
        }
    }
    tally.is_incomplete |= finder.is_incomplete();
}

fn colours(reference: &TextureReference) -> Request<'_> {
    Request {
        reference,
        content: Content::Colours,
    }
}

fn normals(reference: &TextureReference) -> Request<'_> {
    Request {
        reference,
        content: Content::Normals,
    }
}

fn requests_of(material: &StoredMaterial) -> Vec<Request<'_>> {
    let mut requests = Vec::new();
    requests.extend(material.base.as_ref().map(colours));
    requests.extend(material.normal_map.as_ref().map(normals));
    if let Some(layer) = &material.layer
        && let Some(mask) = &material.layer_mask
    {
        requests.push(colours(mask));
        if !is_placeholder(layer) {
            requests.push(colours(layer));
        }
    }
    requests
}

fn is_placeholder(reference: &TextureReference) -> bool {
    Alias::all_of_reference(reference).contains(&Alias::of_key(PLACEHOLDER_KEY))
}

/// Decodes those of `requests` that `images` lacks, on every core.
///
/// It keeps off rayon's pool. An export calls it there while other files wait for these meshes, and
/// the pool could start one of those on this very thread.
fn decode_all<'a>(decoder: &Decoder, mut requests: HashSet<Request<'a>>, images: &mut Images<'a>) {
    requests.retain(|request| !images.contains_key(request));
    let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let thread_count = cores.min(requests.len());
    let queue = Mutex::new(requests.into_iter());
    let next = || lock(&queue).next();
    let images = Mutex::new(images);
    std::thread::scope(|scope| {
        for _ in 0..thread_count {
            scope.spawn(|| {
                while let Some(request) = next() {
                    let image = decoder.image(request);
                    lock(&images).insert(request, image);
                }
            });
        }
    });
}

fn image_of(request: Request, images: &Images) -> Option<Arc<Image>> {
    images.get(&request)?.as_ref().ok().cloned()
}

fn base_of(material: &StoredMaterial, images: &Images) -> Option<Arc<Image>> {
    image_of(colours(material.base.as_ref()?), images)
}

/// Returns the textured material, unless its base colour is lacking.
fn with_images(source: &MaterialSource, images: &Images) -> Option<Material> {
    let stored = &source.stored;
    let mut material = source.textured(base_of(stored, images)?);
    if let Some(normal_map) = &stored.normal_map
        && let Some(image) = image_of(normals(normal_map), images)
    {
        material.normal_map = Some(source.normal_map(image));
    }
    if let Some(layer) = &stored.layer
        && let Some(mask) = &stored.layer_mask
        && let Some(mask) = image_of(colours(mask), images)
        && let Some(pattern) = pattern_of(layer, images)
    {
        material.layer = Some(source.layer(pattern, mask));
    }
    Some(material)
}

fn pattern_of(layer: &TextureReference, images: &Images) -> Option<Arc<Image>> {
    if is_placeholder(layer) {
        Some(NEUTRAL_PATTERN.clone())
    } else {
        image_of(colours(layer), images)
    }
}
