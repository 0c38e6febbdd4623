//! Picks the model of a RenderWare clip: by node count for a skeletal one, by material for a UV one.

use std::sync::Arc;

use super::Binding;
use crate::anim::{Clip, Skeleton};
use crate::library::cast::Supplier;
use crate::library::nearby::Reach;
use crate::library::{Asset, ClipEntry, Content, Library, Location, Rank};

/// Equal node counts happen by chance, so a stranger from the folder must have about the clip's bone lengths too.
const LARGEST_STRANGER_MISFIT: u32 = 100;

pub fn suits(asset: &Asset, clip: &Clip) -> bool {
    match (&asset.content, &clip.uv) {
        (Content::Clump { uv_animations, .. }, Some(uv)) => {
            uv_animations.iter().any(|name| name.eq_ignore_ascii_case(&uv.name))
        }
        (Content::Clump { skeleton, .. }, None) => skeleton.len() == clip.tracks.len(),
        _ => false,
    }
}

/// How far the clip's bone lengths are from the skeleton's, in thousandths.
fn misfit(skeleton: &Skeleton, clip: &Clip) -> u32 {
    let lengths = skeleton.bones().iter().zip(&clip.tracks).filter(|(bone, _)| bone.parent.is_some());
    let lengths = lengths.map(|(bone, track)| {
        (bone.rest.translation.length(), clip.track_at(track, 0.0).translation.length() * bone.key_scale)
    });
    let (gap, total) = lengths
        .fold((0.0, f32::MIN_POSITIVE), |(gap, total), (rest, keyed)| (gap + (rest - keyed).abs(), total + rest));
    (1000.0 * gap / total) as u32
}

fn best_model(assets: &[Arc<Asset>], entry: &ClipEntry, clip: &Clip) -> Option<Arc<Asset>> {
    let claims = assets.iter().filter(|asset| suits(asset, clip)).filter_map(|asset| {
        let Content::Clump { index, skeleton, uv_animations } = &asset.content else { return None };
        let is_own_file = asset.source.identity() == entry.source.identity();
        // In a file of several, an animation follows its model.
        let is_own_clump = is_own_file
            && matches!(entry.location, Location::RenderWare { clumps_before, .. } if clumps_before == index + 1);
        let has_stem = asset.has_stem(entry.source.stem());
        let misfit =
            clip.uv.as_ref().map_or_else(|| misfit(skeleton, clip), |uv| u32::from(!uv_animations.contains(&uv.name)));
        // Names of UV animations recur in unrelated files.
        let is_plausible = asset.rank == Rank::Named
            || has_stem
            || if clip.uv.is_some() { asset.rank == Rank::Open } else { misfit < LARGEST_STRANGER_MISFIT };
        is_plausible.then_some(((!is_own_clump, !is_own_file, asset.rank != Rank::Named, !has_stem, misfit), asset))
    });
    claims.min_by_key(|(claim, _)| *claim).map(|(_, asset)| asset.clone())
}

pub fn bind(library: &Library, entry: &ClipEntry, clip: &Clip, chosen: Option<Supplier>) -> Binding {
    let within = |reach: Reach| best_model(&library.assets_near(&entry.source, reach), entry, clip).map(Supplier::File);
    let model = chosen.or_else(|| within(Reach::Open)).or_else(|| within(Reach::Folder));
    let need = (model.is_none() && clip.uv.is_none()).then(|| {
        let nodes = clip.tracks.len();
        let assets = library.assets_near(&entry.source, Reach::Folder);
        let mut meant = assets.iter().filter(|asset| matches!(asset.content, Content::Clump { .. }) && (asset.rank == Rank::Named || asset.has_stem(entry.source.stem())));
        match meant.next().and_then(|asset| Some((asset.name(), asset.skeleton()?.len()))) {
            Some((name, bones)) => format!("this animation has {nodes} nodes, but the skeleton of {name} has {bones}. Drop the .dff that it was made for"),
            None => format!("this animation has {nodes} nodes and no skeleton of its own. Drop the .dff that it was made for"),
        }
    });
    Binding { cast: library.cast(None, model), need }
}
