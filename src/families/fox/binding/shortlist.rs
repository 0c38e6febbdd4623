//! Looks up the few models that are worth judging for a clip, however many are open.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::claim::ArchiveClues;
use super::demand::Demand;
use crate::catalog::{Asset, AssetId, Rank};
use crate::families::context::{AssetSearch, Context};
use crate::families::fox::assets::layout_of;
use crate::families::fox::install::read_asset;
use crate::families::fox::tags;

/// Each way of looking adds at most this many models. Judging one can mean reading its file.
const MOST_PER_LOOKUP: usize = 16;
/// Until a game's bones are all known, this many packages may be unpacked for one clip.
const MOST_UNPACKED: usize = 8;

/// Lists the models that are named, in the clip's package or folder, described with it, named
/// like it, or have its bones.
///
/// They are in order of rank, and then of those lookups.
pub fn shortlist(
    context: &Context,
    near: &AssetSearch,
    demand: &Demand,
    clues: &ArchiveClues,
) -> Vec<Arc<Asset>> {
    let mut list = Shortlist {
        context,
        demand,
        models: Vec::new(),
        unpacked: HashSet::new(),
        listed: HashSet::new(),
        matched_by_layout: HashMap::new(),
    };
    list.add(near.named());
    list.add(near.in_place(clues.place()));
    for package in &clues.packages {
        list.add(near.in_place(*package));
    }
    for description in &clues.described {
        list.add(near.at_game_path(&description.model));
    }
    for prefix in clues.likely_prefixes() {
        list.add(near.with_prefix(&prefix));
    }

    let mut groups = near.groups_with_bones(&demand.bones);
    groups.retain(|(_, matched)| demand.is_suited_by(*matched));
    groups.sort_by_cached_key(|(group, matched)| {
        Reverse((*matched, clues.face_claim_of(&group.layout)))
    });
    list.add(groups.iter().filter_map(|(group, _)| group.assets.last()));

    list.models.sort_by_key(|model| model.rank);
    list.models
}

struct Shortlist<'a> {
    context: &'a Context<'a>,
    demand: &'a Demand,
    /// The packages that have been unpacked in order to read a model's bones.
    unpacked: HashSet<u64>,
    models: Vec<Arc<Asset>>,
    listed: HashSet<AssetId>,
    /// How many of the demanded bones each layout has, by the layout's digest.
    matched_by_layout: HashMap<u64, usize>,
}

impl Shortlist<'_> {
    /// Adds the first of `assets` that are worth judging.
    fn add<'a>(&mut self, assets: impl Iterator<Item = &'a Arc<Asset>>) {
        let mut count = 0;
        for asset in assets {
            let Some(asset) = self.with_bones(asset) else {
                continue;
            };
            if !self.is_worth_judging(&asset) {
                continue;
            }
            if self.listed.insert(asset.id) {
                self.models.push(asset);
            }
            count += 1;
            if count == MOST_PER_LOOKUP {
                break;
            }
        }
    }

    /// Returns the asset with its bones, unless reading those would unpack one package too many.
    fn with_bones(&mut self, asset: &Arc<Asset>) -> Option<Arc<Asset>> {
        if asset.format == tags::UNREAD_MODEL && !self.unpacked.contains(&asset.source.place()) {
            if self.unpacked.len() == MOST_UNPACKED {
                return None;
            }
            self.unpacked.insert(asset.source.place());
        }
        read_asset(self.context, asset).ok()
    }

    fn is_worth_judging(&mut self, asset: &Asset) -> bool {
        let Some(layout) = layout_of(asset) else {
            return false;
        };
        let matched = *self
            .matched_by_layout
            .entry(layout.digest)
            .or_insert_with(|| self.demand.count_matched(layout));
        // A model that the user named is better than nothing, if anything on it moves.
        self.demand.is_suited_by(matched) || (asset.rank == Rank::Named && matched > 0)
    }
}
