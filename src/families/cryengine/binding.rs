//! Picks a clip's character: the one that lists it, or else one that has its joints.

use std::cmp::Reverse;
use std::sync::Arc;

use super::character_file::CharacterFile;
use super::files::Files;
use super::name_table::NameTable;
use super::nearby::characters_near;
use super::stored_clip::StoredClip;
use super::{character, entries, tags};
use crate::anim::{Clip, Target};
use crate::catalog::{Asset, AssetIndex, ClipEntry, LayoutGroup, Rank};
use crate::families::character::{AssetRef, Binding, Character, Choice};
use crate::families::context::Context;
use crate::formats::text::counted;

/// This many skeletons are judged at most, however many are open, and this many characters of each.
const MOST_JUDGED: usize = 16;

/// The reasons to think that a character is the one meant. They compare from the top.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    is_named: bool,
    lists_the_clip: bool,
    /// A `.skin` has only some of its skeleton's joints, and often fewer than a clip moves.
    is_whole: bool,
    shared_joints: usize,
    skin_bytes: u64,
    is_definition: bool,
}

/// One clip's search for its character.
pub struct Search<'a> {
    context: &'a Context<'a>,
    files: Files<'a>,
    entry: &'a ClipEntry,
    /// The controllers that the clip has keys for.
    joints: Vec<u32>,
}

/// Lists the controllers of a clip's joints, less its root.
pub fn joints_of(clip: &Clip) -> Vec<u32> {
    let mut joints = Vec::new();
    for track in &clip.tracks {
        if let Target::Bone(id) = track.target {
            joints.push(id);
        }
    }
    joints
}

impl<'a> Search<'a> {
    pub fn new(context: &'a Context<'a>, entry: &'a ClipEntry, joints: Vec<u32>) -> Self {
        Self {
            context,
            files: Files::of_library(context),
            entry,
            joints,
        }
    }

    pub fn bind(&self, choice: Choice) -> Binding {
        if let Some(asset) = self.chosen(choice) {
            let mut binding = Binding::to(character::of_asset(self.context, &asset));
            if !self.suits(&asset) {
                binding.mismatch = Some(format!(
                    "{} has few of the joints that this clip moves",
                    asset.name()
                ));
            }
            return binding;
        }
        if let Some(asset) = self.best() {
            return Binding::to(character::of_asset(self.context, &asset));
        }
        let empty = || Character::empty(Some(tags::CRYENGINE));
        let key = crate::cache::key_of(tags::CRYENGINE);
        let mut binding = Binding::to(self.context.characters.get(key, empty));
        binding.need = Some(format!(
            "this clip moves {} and has no skeleton of its own. \
             Drop the .cdf or .chr that it was made for",
            counted(self.joints.len(), "joint")
        ));
        binding
    }

    pub fn alternatives(&self) -> Vec<AssetRef> {
        let nearby = self.nearby();
        let mut assets = Vec::new();
        for index in [self.context.catalog.assets(), &nearby] {
            for group in self.suitable_groups(index) {
                assets.extend(group.assets.iter().rev().cloned());
            }
        }
        assets.sort_by_key(|asset| asset.rank);
        assets.into_iter().map(AssetRef::File).collect()
    }

    /// Returns the character that the clip plays on unless the user picks another.
    pub fn best(&self) -> Option<Arc<Asset>> {
        let open = self.context.catalog.assets();
        if let Some(owner) = self.owner() {
            return Some(open.get(owner.id).cloned().unwrap_or(Arc::new(owner)));
        }
        let best_open = self.strongest(open);
        if let Some((claim, asset)) = &best_open
            && (claim.is_named || claim.lists_the_clip)
        {
            return Some(asset.clone());
        }
        let candidates = self.strongest(&self.nearby()).into_iter().chain(best_open);
        let (_, asset) = candidates.max_by_key(|(claim, _)| *claim)?;
        Some(asset)
    }

    fn owner(&self) -> Option<Asset> {
        let mut file = CharacterFile::open(&self.files, entries::owner_of(self.entry)?).ok()?;
        if file.source.extension() == "chrparams" {
            file = CharacterFile::open(&self.files, file.model.as_ref()?).ok()?;
        }
        file.asset(&self.files, Rank::Nearby).ok()
    }

    fn chosen(&self, choice: Choice) -> Option<Arc<Asset>> {
        let (Choice::File(id) | Choice::Forced(id)) = choice else {
            return None;
        };
        let asset = match self.context.catalog.assets().get(id) {
            Some(asset) => asset.clone(),
            None => self.nearby().get(id)?.clone(),
        };
        let is_allowed = choice == Choice::Forced(id) || self.suits(&asset);
        if asset.family() == tags::CRYENGINE && is_allowed {
            Some(asset)
        } else {
            None
        }
    }

    fn nearby(&self) -> Arc<AssetIndex> {
        characters_near(&self.files, self.context.catalog, &self.entry.source)
    }

    fn shared_joints(&self, asset: &Asset) -> usize {
        match &asset.bones {
            Some(layout) => self.joints.iter().filter(|id| layout.has(**id)).count(),
            None => 0,
        }
    }

    fn suits(&self, asset: &Asset) -> bool {
        self.is_enough(self.shared_joints(asset))
    }

    /// Real clips have keys for joints that their skeleton lacks, so half of them will do.
    fn is_enough(&self, shared_joints: usize) -> bool {
        2 * shared_joints >= self.joints.len()
    }

    /// Lists the skeletons that the clip suits, the best first.
    fn suitable_groups<'i>(&self, index: &'i AssetIndex) -> Vec<&'i LayoutGroup> {
        let mut groups = index.groups_with_bones(&self.joints);
        groups.retain(|(group, shared)| group.family == tags::CRYENGINE && self.is_enough(*shared));
        groups.sort_by_key(|(_, shared)| Reverse(*shared));
        groups.into_iter().map(|(group, _)| group).collect()
    }

    fn strongest(&self, index: &AssetIndex) -> Option<(Claim, Arc<Asset>)> {
        let mut shortlist: Vec<&Arc<Asset>> = index.named().take(MOST_JUDGED).collect();
        for group in self.suitable_groups(index).into_iter().take(MOST_JUDGED) {
            shortlist.extend(group.assets.iter().rev().take(MOST_JUDGED));
        }
        let mut best: Option<(Claim, Arc<Asset>)> = None;
        for asset in shortlist {
            if let Some(claim) = self.claim_of(asset)
                && best.as_ref().is_none_or(|(other, _)| claim > *other)
            {
                best = Some((claim, asset.clone()));
            }
        }
        best
    }

    fn claim_of(&self, asset: &Asset) -> Option<Claim> {
        let shared_joints = self.shared_joints(asset);
        if asset.format != tags::CHARACTER || !self.is_enough(shared_joints) {
            return None;
        }
        let file = CharacterFile::open(&self.files, &asset.source).ok()?;
        let table = NameTable::of(&self.files, &file);
        Some(Claim {
            is_named: asset.rank == Rank::Named && asset.source.own_path().is_some(),
            lists_the_clip: table.lists(&StoredClip::of_entry(self.entry)),
            is_whole: asset.source.extension() != "skin",
            shared_joints,
            skin_bytes: file.skin_bytes(&self.files),
            is_definition: file.is_definition(),
        })
    }
}
