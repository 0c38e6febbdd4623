//! Picks the model of a RenderWare clip: by its bones for a skeletal one, by material for a UV one.

use std::sync::Arc;

use super::{assets, tags};
use crate::anim::{Branch, Clip};
use crate::catalog::{Asset, ClipEntry, LayoutGroup, Rank, Role};
use crate::families::character::{AssetRef, Binding, Choice};
use crate::families::context::{AssetSearch, Context};
use crate::formats::text::counted;

/// Equal node counts happen by chance, so a model that nothing else ties to the clip must have
/// about the clip's bone lengths too.
const LARGEST_UNRELATED_MISFIT: f32 = 0.1;
/// Past this, the clip was made for some other figure.
const POOR_MISFIT: f32 = 0.25;
/// Each way of looking adds at most this many models. Judging one means reading its file.
const MOST_PER_LOOKUP: usize = 32;
const MOST_NAMES_QUOTED: usize = 4;

/// The reasons to think that a model is the one meant. Claims compare field by field, from the top.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
struct Claim {
    fits: bool,
    is_in_own_file: bool,
    /// How nearly the bone lengths agree, in whole percent, if it is in the clip's own file.
    own_file_likeness: u32,
    /// Whether it is the last model before the clip in their file, where an animation's own is put.
    is_stored_just_before: bool,
    has_a_bone_for_each_node: bool,
    is_named: bool,
    has_same_stem: bool,
    likeness: f32,
}

/// One clip's search for its model.
struct Search<'a> {
    context: &'a Context<'a>,
    entry: &'a ClipEntry,
    clip: &'a Clip,
}

pub fn bind(context: &Context, entry: &ClipEntry, clip: &Clip, choice: Choice) -> Binding {
    let search = Search {
        context,
        entry,
        clip,
    };
    let Some(model) = search.chosen_model(choice).or_else(|| search.best_model()) else {
        return search.without_model();
    };
    let mut binding = Binding::to(assets::character(context, Some(&model)));
    if !search.fits(&model) {
        binding.mismatch = Some(format!(
            "{} is a poor fit: its bones have other lengths than the animation's. \
             Drop the .dff that it was made for",
            model.name()
        ));
    }
    binding
}

pub fn alternatives(context: &Context, entry: &ClipEntry, clip: &Clip) -> Vec<AssetRef> {
    let search = Search {
        context,
        entry,
        clip,
    };
    let near = context.assets_beside(&entry.source);
    let mut models: Vec<&Arc<Asset>> = Vec::new();
    if let Some(animation) = clip.uv_binding() {
        models.extend(near.with_uv_animation(animation));
        // A model is listed once for each of its materials that asks.
        models.dedup_by_key(|model| model.id);
    } else {
        for (position, group) in search.groups_by_likeness(&near).into_iter().enumerate() {
            // Only its file can tell whether a larger skeleton has a branch for the clip.
            let can_play = |model: &Arc<Asset>| search.misfit(model).is_some();
            if group.layout.bone_count() == clip.tracks.len()
                || (position < MOST_PER_LOOKUP && group.assets.last().is_some_and(can_play))
            {
                models.extend(group.assets.iter().rev());
            }
        }
    }
    models.sort_by_key(|model| model.rank);
    models.into_iter().cloned().map(AssetRef::File).collect()
}

fn is_model(asset: &Asset) -> bool {
    asset.family() == tags::RENDERWARE && asset.role == Role::Model
}

impl Search<'_> {
    fn chosen_model(&self, choice: Choice) -> Option<Arc<Asset>> {
        let (Choice::File(id) | Choice::Forced(id)) = choice else {
            return None;
        };
        let near = self.context.assets_beside(&self.entry.source);
        let model = near.get(id).filter(|asset| is_model(asset))?;
        if choice == Choice::File(id) && self.misfit(model).is_none() {
            return None;
        }
        Some(model.clone())
    }

    /// Takes an open model that fits, and reads the clip's folder only if there is none.
    fn best_model(&self) -> Option<Arc<Asset>> {
        if let Some(open) = self.strongest(&self.context.open_assets())
            && self.fits(&open)
        {
            return Some(open);
        }
        self.strongest(&self.context.assets_beside(&self.entry.source))
    }

    fn strongest(&self, near: &AssetSearch) -> Option<Arc<Asset>> {
        let mut best = None;
        let mut best_claim = None;
        for model in self.shortlist(near) {
            let claim = self.claim_of(model);
            if claim > best_claim {
                best = Some(model.clone());
                best_claim = claim;
            }
        }
        best
    }

    /// Lists the few models that are worth judging, however many are open.
    fn shortlist<'s>(&'s self, near: &'s AssetSearch) -> Vec<&'s Arc<Asset>> {
        let mut models = self.meant_models(near);
        if let Some(animation) = self.clip.uv_binding() {
            models.extend(near.with_uv_animation(animation).take(MOST_PER_LOOKUP));
        } else {
            let groups = self.groups_by_likeness(near).into_iter();
            models.extend(
                groups
                    .take(MOST_PER_LOOKUP)
                    .filter_map(|group| group.assets.last()),
            );
        }
        models.sort_by_key(|model| model.rank);
        models
    }

    /// Lists the models of the clip's stem, which include those of its own file, then the named.
    fn meant_models<'s>(&'s self, near: &'s AssetSearch) -> Vec<&'s Arc<Asset>> {
        let same_stem = near.with_stem(self.entry.source.stem());
        let named = near.named().filter(|asset| is_model(asset));
        same_stem
            .filter(|asset| is_model(asset))
            .chain(named.take(MOST_PER_LOOKUP))
            .collect()
    }

    /// Lists the skeletons that have enough bones: first those with a bone for each node, and among
    /// equals first the one whose size is nearest to the clip's.
    fn groups_by_likeness<'s>(&self, near: &'s AssetSearch) -> Vec<&'s LayoutGroup> {
        let nodes = self.clip.tracks.len();
        let mut clip_length = 0.0;
        for track in self.clip.tracks.iter().skip(1) {
            clip_length += self.clip.track_at(track, 0.0).translation.length();
        }
        let mut groups: Vec<&LayoutGroup> = near
            .groups()
            .filter(|group| group.family == tags::RENDERWARE && group.layout.bone_count() >= nodes)
            .collect();
        groups.sort_by_key(|group| {
            let gap = (group.layout.total_length - clip_length).abs();
            // The bits of a number that is not negative sort as the number does.
            (group.layout.bone_count() != nodes, gap.to_bits())
        });
        groups
    }

    /// Measures the fit, from 0 for a perfect one. It is `None` if the clip cannot play on `model`.
    fn misfit(&self, model: &Asset) -> Option<f32> {
        if !is_model(model) {
            return None;
        }
        let Some(animation) = self.clip.uv_binding() else {
            let skeleton = assets::skeleton_of(self.context, model).ok()?;
            return Some(Branch::find(&skeleton, self.clip)?.misfit);
        };
        let names = || model.uv_animations.iter();
        if names().any(|name| name == animation) {
            Some(0.0)
        } else if names().any(|name| name.eq_ignore_ascii_case(animation)) {
            // A name in other letter case is only second best.
            Some(f32::EPSILON)
        } else {
            None
        }
    }

    fn fits(&self, model: &Asset) -> bool {
        self.misfit(model)
            .is_some_and(|misfit| misfit <= POOR_MISFIT)
    }

    fn claim_of(&self, model: &Asset) -> Option<Claim> {
        let misfit = self.misfit(model)?;
        let is_named = model.rank == Rank::Named;
        let has_same_stem = model.has_stem(self.entry.source.stem());
        let is_likely = if self.entry.moves_bones {
            misfit < LARGEST_UNRELATED_MISFIT
        } else {
            // The names of UV animations recur in unrelated files, so one nearby is not enough.
            model.rank == Rank::Open
        };
        if !is_named && !has_same_stem && !is_likely {
            return None;
        }
        let is_in_own_file = model.source.identity() == self.entry.source.identity();
        let likeness = (1.0 - misfit).max(0.0);
        let own_file_likeness = if is_in_own_file { likeness } else { 0.0 };
        Some(Claim {
            fits: misfit <= POOR_MISFIT,
            is_in_own_file,
            own_file_likeness: (100.0 * own_file_likeness).round() as u32,
            is_stored_just_before: is_in_own_file && self.entry.model_before == Some(model.part),
            has_a_bone_for_each_node: bone_count(model) == self.clip.tracks.len(),
            is_named,
            has_same_stem,
            likeness,
        })
    }

    /// Says what is missing, or why the model that was meant will not do.
    fn without_model(&self) -> Binding {
        let near = self.context.assets_beside(&self.entry.source);
        let meant = self.meant_models(&near).into_iter().next();
        let nodes = self.clip.tracks.len();
        let mut binding = Binding::to(assets::character(self.context, None));
        match (meant, self.clip.uv_binding()) {
            (Some(model), Some(animation)) => {
                binding.mismatch = Some(no_material_uses(model, animation))
            }
            (None, Some(_)) => {
                let hint = "no open model uses this UV animation, so it plays on a square. \
                    Drop its .dff";
                binding.hint = Some(hint.into());
            }
            (Some(model), None) => {
                binding.need = Some(format!(
                    "this animation has {}, but the skeleton of {} has {}. \
                     Drop the .dff that it was made for",
                    counted(nodes, "node"),
                    model.name(),
                    bone_count(model)
                ));
            }
            (None, None) => {
                binding.need = Some(format!(
                    "this animation has {} and no skeleton of its own. \
                     Drop the .dff that it was made for",
                    counted(nodes, "node")
                ));
            }
        }
        binding
    }
}

fn bone_count(model: &Asset) -> usize {
    model.bones.as_ref().map_or(0, |layout| layout.bone_count())
}

fn no_material_uses(model: &Asset, animation: &str) -> String {
    let mut message = format!(
        "no material of {} uses the UV animation \"{animation}\", so it plays on a square",
        model.name()
    );
    let mut wanted = model.uv_animations.clone();
    wanted.sort();
    wanted.dedup();
    wanted.truncate(MOST_NAMES_QUOTED);
    if !wanted.is_empty() {
        message += &format!(". Its materials ask for \"{}\"", wanted.join("\", \""));
    }
    message
}
