//! Picks the model of a RenderWare clip: by its bones for a skeletal one, by material for a UV one.

use std::sync::Arc;

use super::Binding;
use crate::anim::{Branch, Clip};
use crate::library::character::AssetRef;
use crate::library::nearby::Reach;
use crate::library::{Asset, ClipEntry, Content, Library, Location, Rank};

/// Equal node counts happen by chance, so a stranger from the folder must have about the clip's bone lengths too.
const LARGEST_STRANGER_MISFIT: f32 = 0.1;
/// Past this, the clip was made for some other figure.
const POOR_MISFIT: f32 = 0.25;
const MOST_NAMES_QUOTED: usize = 4;

/// The reasons to think that a model is the one meant. Claims compare field by field, from the top.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
struct Claim {
    fits: bool,
    is_in_own_file: bool,
    /// Within the clip's own file: how nearly the bone lengths agree, in whole percent.
    own_file_likeness: u32,
    /// In a file of several models, an animation follows its own.
    precedes_clip: bool,
    is_moved_whole: bool,
    is_named: bool,
    has_same_stem: bool,
    likeness: f32,
}

pub fn suits(model: &Asset, clip: &Clip) -> bool {
    misfit(model, clip).is_some()
}

/// From 0 for a perfect fit. None if the clip cannot play on `model` at all.
fn misfit(model: &Asset, clip: &Clip) -> Option<f32> {
    let Content::Clump {
        skeleton,
        uv_animations,
        ..
    } = &model.content
    else {
        return None;
    };
    let Some(uv) = clip.uv_binding() else {
        return Branch::find(skeleton, clip).map(|branch| branch.misfit);
    };
    if uv_animations.iter().any(|name| name == uv) {
        Some(0.0)
    } else {
        // A name in other letter case is only second best.
        uv_animations
            .iter()
            .any(|name| name.eq_ignore_ascii_case(uv))
            .then_some(f32::EPSILON)
    }
}

/// Whether the user or the file names say that `model` goes with the clip.
fn is_meant(model: &Asset, entry: &ClipEntry) -> bool {
    model.rank == Rank::Named || model.has_stem(entry.source.stem())
}

fn claim(model: &Asset, entry: &ClipEntry, clip: &Clip) -> Option<Claim> {
    let Content::Clump {
        index, skeleton, ..
    } = &model.content
    else {
        return None;
    };
    let misfit = misfit(model, clip)?;
    // Names of UV animations recur in unrelated files.
    let is_likely = if clip.uv_binding().is_some() {
        model.rank == Rank::Open
    } else {
        misfit < LARGEST_STRANGER_MISFIT
    };
    if !is_meant(model, entry) && !is_likely {
        return None;
    }
    let is_in_own_file = model.source.identity() == entry.source.identity();
    let precedes_clip = matches!(entry.location, Location::RenderWare { clumps_before, .. } if clumps_before == index + 1);
    let likeness = (1.0 - misfit).max(0.0);
    Some(Claim {
        fits: misfit <= POOR_MISFIT,
        is_in_own_file,
        own_file_likeness: if is_in_own_file {
            (100.0 * likeness).round() as u32
        } else {
            0
        },
        precedes_clip: is_in_own_file && precedes_clip,
        is_moved_whole: skeleton.len() == clip.tracks.len(),
        is_named: model.rank == Rank::Named,
        has_same_stem: model.has_stem(entry.source.stem()),
        likeness,
    })
}

fn best_model(assets: &[Arc<Asset>], entry: &ClipEntry, clip: &Clip) -> Option<Arc<Asset>> {
    let mut best = None;
    let mut best_claim = None;
    for model in assets {
        let claim = claim(model, entry, clip);
        if claim > best_claim {
            best = Some(model.clone());
            best_claim = claim;
        }
    }
    best
}

/// Binds to the model that the user has `chosen`, or else to the best that can be found.
pub fn bind(
    library: &Library,
    entry: &ClipEntry,
    clip: &Clip,
    chosen: Option<AssetRef>,
) -> Binding {
    let fits = |model: &Arc<Asset>| misfit(model, clip).is_some_and(|misfit| misfit <= POOR_MISFIT);
    let mut model = chosen.and_then(|chosen| chosen.asset().cloned());
    if model.is_none() {
        model = best_model(
            &library.assets_near(&entry.source, Reach::Open),
            entry,
            clip,
        )
        .filter(fits);
    }
    if model.is_none() {
        model = best_model(
            &library.assets_near(&entry.source, Reach::Folder),
            entry,
            clip,
        );
    }
    let Some(model) = model else {
        return without_model(library, entry, clip);
    };
    let poor_fit = (!fits(&model)).then(|| {
        format!(
            "{} is a poor fit: its bones have other lengths than the animation's. Drop the .dff that it was made for",
            model.name()
        )
    });
    Binding {
        character: library.character(None, Some(AssetRef::File(model))),
        need: None,
        poor_fit,
    }
}

/// Says what is missing, or why the model that was meant will not do.
fn without_model(library: &Library, entry: &ClipEntry, clip: &Clip) -> Binding {
    let assets = library.assets_near(&entry.source, Reach::Folder);
    let meant_models = assets
        .iter()
        .filter(|asset| matches!(asset.content, Content::Clump { .. }) && is_meant(asset, entry));
    let meant = meant_models.min_by_key(|model| !model.has_stem(entry.source.stem()));
    let mut binding = Binding {
        character: library.character(None, None),
        need: None,
        poor_fit: None,
    };
    let nodes = clip.tracks.len();
    match (meant, clip.uv_binding()) {
        (Some(model), Some(uv)) => binding.poor_fit = Some(no_material_uses(model, uv)),
        (None, Some(_)) => {}
        (Some(model), None) => {
            let bones = model.skeleton().map_or(0, |skeleton| skeleton.len());
            binding.need = Some(format!(
                "this animation has {nodes} nodes, but the skeleton of {} has {bones}. Drop the .dff that it was made for",
                model.name()
            ));
        }
        (None, None) => {
            binding.need = Some(format!(
                "this animation has {nodes} nodes and no skeleton of its own. Drop the .dff that it was made for"
            ));
        }
    }
    binding
}

fn no_material_uses(model: &Asset, animation: &str) -> String {
    let mut message = format!(
        "no material of {} uses the UV animation \"{animation}\", so it plays on a square",
        model.name()
    );
    if let Content::Clump { uv_animations, .. } = &model.content
        && !uv_animations.is_empty()
    {
        let mut wanted = uv_animations.clone();
        wanted.sort();
        wanted.dedup();
        wanted.truncate(MOST_NAMES_QUOTED);
        message += &format!(". Its materials ask for \"{}\"", wanted.join("\", \""));
    }
    message
}
