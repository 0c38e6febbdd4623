//! Chooses among the candidates. How well a model fits counts first, and only then its claim.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;

use super::claim::{ArchiveClues, Claim};
use super::demand::Demand;
use super::fit::{Candidate, Judge};
use super::shortlist::shortlist;
use crate::anim::{Clip, Target};
use crate::catalog::{AssetId, ClipEntry, Role};
use crate::families::character::{AssetRef, Binding, Choice, Preference};
use crate::families::context::{AssetSearch, Context};
use crate::families::fox::assets::{self, LoadedRig, Origin, layout_of};
use crate::families::fox::built_in;
use crate::families::fox::character::{Recipe, character};
use crate::families::fox::install::read_asset;
use crate::families::fox::meshes::count_missing_parts;
use crate::formats::text::counted;

/// A model with this share of the best one's bones fits as well as that one.
const NEARLY_AS_MANY: f32 = 0.9;
/// Measuring reach means reading a skeleton and posing it some fifty times.
const MOST_COMPARED_BY_REACH: usize = 16;
/// Telling whether a figure is complete means reading its mesh.
const MOST_COMPARED_BY_MESH: usize = 6;

/// The best that one search has found.
enum Verdict {
    Found(Winner),
    /// No skeleton suits the clip. The rig is the likeliest that fits it, if any does.
    NoSkeleton(Option<LoadedRig>),
}

struct Winner {
    rig: Option<LoadedRig>,
    skeleton: Origin,
    /// Why it is a poor fit, if it is.
    mismatch: Option<String>,
    /// Whether looking further is unlikely to find a better one.
    is_good_enough: bool,
}

pub fn bind(
    context: &Context,
    entry: &ClipEntry,
    clip: &Arc<Clip>,
    preference: &Preference,
) -> Binding {
    let chooser = Chooser {
        context,
        clip,
        choice: preference.choice,
        clues: ArchiveClues::of(context, entry, clip),
        judge: Judge::new(context, entry, clip),
    };
    let mut verdict = chooser.search(&assets::beside(context, &entry.source));
    // A whole tree takes long to read, so that is left until the folder has nothing good.
    if !matches!(&verdict, Verdict::Found(winner) if winner.is_good_enough) {
        verdict = chooser.search(&assets::in_tree(context, &entry.source));
    }
    match verdict {
        Verdict::Found(winner) => {
            let skeleton = body_for(context, winner.skeleton, &preference.parts);
            let recipe = Recipe {
                rig: winner.rig.as_ref(),
                skeleton: Some(&skeleton),
                parts: &preference.parts,
            };
            Binding {
                mismatch: winner.mismatch,
                ..Binding::to(character(context, recipe))
            }
        }
        Verdict::NoSkeleton(rig) => {
            let recipe = Recipe {
                rig: rig.as_ref(),
                skeleton: None,
                parts: &[],
            };
            Binding {
                need: Some(describe_need(clip, rig.as_ref())),
                ..Binding::to(character(context, recipe))
            }
        }
    }
}

/// Lists the built-in skeleton if there is one for the clip, then every file that suits it.
pub fn alternatives(context: &Context, entry: &ClipEntry, clip: &Clip) -> Vec<AssetRef> {
    let near = assets::beside(context, &entry.source);
    let mut files = Vec::new();
    let mut listed_layouts = HashSet::new();
    for demand in Demand::all_of(context, clip, &near, &[]) {
        for (group, _) in near.groups_with_bones(&demand.bones) {
            if demand.is_suited_by(demand.count_matched(&group.layout))
                && listed_layouts.insert(std::ptr::from_ref(group))
            {
                files.extend(group.assets.iter().rev());
            }
        }
    }
    files.sort_by_key(|file| file.rank);

    let mut alternatives = Vec::with_capacity(files.len() + 1);
    if let Some(built_in) = built_in::for_clip(clip) {
        alternatives.push(AssetRef::BuiltIn(built_in.name));
    }
    alternatives.extend(files.into_iter().cloned().map(AssetRef::File));
    alternatives
}

struct Chooser<'a> {
    context: &'a Context<'a>,
    clip: &'a Clip,
    choice: Choice,
    clues: ArchiveClues<'a>,
    judge: Judge<'a>,
}

impl Chooser<'_> {
    fn search(&self, near: &AssetSearch) -> Verdict {
        let demands = Demand::all_of(self.context, self.clip, near, &self.clues.described);
        let mut candidates = self.chosen_candidates(&demands, near);
        let is_chosen = !candidates.is_empty();
        if !is_chosen {
            candidates = self.likely_candidates(&demands, near);
        }
        let Some(best) = self.strongest(self.best_fitting(candidates)) else {
            return Verdict::NoSkeleton(demands.first().and_then(|demand| demand.rig.clone()));
        };
        let fits = self.judge.fits(&best);
        let is_file = best.skeleton.asset().is_some();
        Verdict::Found(Winner {
            is_good_enough: is_chosen || (fits && (is_file || self.judge.shortfall(&best) == 0)),
            mismatch: if fits {
                None
            } else {
                Some(describe_poor_fit(&best))
            },
            rig: best.demand.rig.clone(),
            skeleton: best.skeleton,
        })
    }

    /// Lists the user's choice under each rig with which it suits the clip.
    fn chosen_candidates<'d>(
        &self,
        demands: &'d [Demand],
        near: &AssetSearch,
    ) -> Vec<Candidate<'d>> {
        let chosen = match self.choice {
            Choice::Automatic => None,
            Choice::BuiltIn => built_in::for_clip(self.clip).map(Origin::BuiltIn),
            Choice::File(id) | Choice::Forced(id) => near
                .get(id)
                .and_then(|model| read_asset(self.context, model).ok())
                .map(Origin::File),
        };
        let Some(chosen) = chosen else {
            return Vec::new();
        };
        let is_forced = matches!(self.choice, Choice::Forced(_));
        demands
            .iter()
            .filter_map(|demand| Candidate::new(demand, chosen.clone()))
            .filter(|candidate| is_forced || candidate.demand.is_suited_by(candidate.matched))
            .collect()
    }

    fn likely_candidates<'d>(
        &self,
        demands: &'d [Demand],
        near: &AssetSearch,
    ) -> Vec<Candidate<'d>> {
        let mut candidates = Vec::new();
        for demand in demands {
            for model in shortlist(self.context, near, demand, &self.clues) {
                candidates.extend(Candidate::new(demand, Origin::File(model)));
            }
        }
        // The built-in skeleton comes last, so that it loses every tie with a real model.
        if let Some(built_in) = built_in::for_clip(self.clip) {
            for demand in demands {
                candidates.extend(Candidate::new(demand, Origin::BuiltIn(built_in)));
            }
        }
        candidates.retain(|candidate| candidate.matched > 0);
        candidates
    }

    /// Keeps those that fit and have the highest standing; or, if none fits, the most complete.
    fn best_fitting<'d>(&self, mut candidates: Vec<Candidate<'d>>) -> Vec<Candidate<'d>> {
        let best_share = candidates.iter().map(Candidate::share).fold(0.0, f32::max);
        candidates.sort_by_cached_key(|candidate| Reverse(self.standing(candidate)));

        // Judging is slow, so it stops at the first standing at which anything fits.
        let mut fitting: Vec<Candidate> = Vec::new();
        let mut poor = Vec::new();
        for candidate in candidates {
            if let Some(first) = fitting.first()
                && self.standing(first) != self.standing(&candidate)
            {
                break;
            }
            // Limbs that reach show a fit. Without limbs there is only the count of bones to go by.
            let has_enough_bones =
                candidate.demand.has_limbs || candidate.share() >= NEARLY_AS_MANY * best_share;
            if has_enough_bones && self.judge.fits(&candidate) {
                fitting.push(candidate);
            } else if candidate.share() == best_share {
                poor.push(candidate);
            }
        }
        if fitting.is_empty() { poor } else { fitting }
    }

    /// Returns a value that sorts higher for a stronger claim, and then for more matched bones.
    fn standing(&self, candidate: &Candidate) -> (Claim, usize) {
        let claim = match candidate.skeleton.asset() {
            Some(model) => self.clues.claim_of(model, &candidate.layout),
            None => Claim::default(),
        };
        (claim, candidate.matched)
    }

    /// Picks the highest standing; among equals the best reach, then the most complete figure, then
    /// one that lies beside the clip.
    fn strongest<'d>(&self, mut candidates: Vec<Candidate<'d>>) -> Option<Candidate<'d>> {
        let highest = candidates.iter().map(|each| self.standing(each)).max()?;
        candidates.retain(|candidate| self.standing(candidate) == highest);
        if candidates.len() == 1 {
            return candidates.pop();
        }
        candidates.sort_by_key(|candidate| {
            let model = candidate.skeleton.asset();
            Reverse(model.is_some_and(|model| model.source.place() == self.clues.place()))
        });
        // The built-in skeleton stays in the running however many models there are.
        let mut compared = Vec::new();
        for candidate in candidates {
            if compared.len() < MOST_COMPARED_BY_REACH || candidate.skeleton.asset().is_none() {
                compared.push(candidate);
            }
        }
        let shortfalls = compared.iter().map(|each| self.judge.shortfall(each));
        let least = shortfalls.min()?;
        compared.retain(|candidate| self.judge.shortfall(candidate) == least);
        let best = self.most_complete(&compared);
        compared.into_iter().nth(best)
    }

    /// Returns the position of the first model that lacks the fewest of a head and two hands, or 0
    /// if there is none to compare.
    fn most_complete(&self, candidates: &[Candidate]) -> usize {
        let mut models = Vec::new();
        for (position, candidate) in candidates.iter().enumerate() {
            if let Some(model) = candidate.skeleton.asset()
                && model.role == Role::Model
            {
                models.push((position, model));
            }
        }
        let mut best = 0;
        if models.len() < 2 {
            return best;
        }
        let mut fewest = usize::MAX;
        for (position, model) in models.into_iter().take(MOST_COMPARED_BY_MESH) {
            if let Ok(missing) = count_missing_parts(self.context, model)
                && missing < fewest
            {
                best = position;
                fewest = missing;
            }
            if fewest == 0 {
                break;
            }
        }
        best
    }
}

/// A face clip fits a head best. If the head and its body are both among `parts`, this returns the
/// body, to which the head is then added.
fn body_for(context: &Context, skeleton: Origin, parts: &[AssetId]) -> Origin {
    if let Origin::File(head) = &skeleton
        && parts.contains(&head.id)
        && let Some(head_layout) = layout_of(head)
    {
        for id in parts.iter().rev() {
            if let Some(body) = context.catalog.assets().get(*id)
                && layout_of(body).is_some_and(|layout| head_layout.attaches_to(layout))
            {
                return Origin::File(body.clone());
            }
        }
    }
    skeleton
}

fn describe_poor_fit(candidate: &Candidate) -> String {
    format!(
        "{} is a poor fit: it has {} of the {} that these clips move. \
         Drop the model that they were made for",
        candidate.skeleton.to_asset_ref().name(),
        candidate.matched,
        counted(candidate.demand.bones.len(), "bone")
    )
}

fn describe_need(clip: &Clip, rig: Option<&LoadedRig>) -> String {
    if let Some(rig) = rig {
        return format!(
            "these clips fit the rig {}, but need its skeleton too. \
             Drop the model (.fmdl), or for PES the .ask",
            rig.origin.to_asset_ref().name()
        );
    }
    if let Some(segments) = &clip.rig_segments {
        return format!(
            "these clips need a rig with {} and {}. \
             Drop its .frig and its model, or the .fpk that holds them",
            counted(clip.body_tracks().count(), "chain"),
            counted(segments.len(), "curve")
        );
    }
    let mut bone_names = Vec::new();
    for track in &clip.tracks {
        if matches!(track.target, Target::Bone(_)) {
            bone_names.push(track.name.as_str());
        }
    }
    let bones = match bone_names.as_slice() {
        [only] => format!("the bone {only}"),
        [first, ..] => format!("{} bones ({first} is one)", bone_names.len()),
        [] => "bones".into(),
    };
    format!(
        "these clips move {bones} of a model that is not open. \
         Drop its .fmdl, or the .fpk that holds it"
    )
}
