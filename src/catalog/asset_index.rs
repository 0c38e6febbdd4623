//! Finds assets without looking at them all, so that a click costs the same with ten models open as
//! with a whole game's.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::asset::{Asset, AssetId, Role};
use super::bone_layout::BoneLayout;
use super::tags::{FamilyId, Rank};

/// Positions in the list of assets, in rising order.
type Positions = Vec<usize>;

/// Assets in the order in which they were added. Every search gives the latest first.
#[derive(Debug, Clone, Default)]
pub struct AssetIndex {
    assets: Vec<Arc<Asset>>,
    by_id: HashMap<AssetId, usize>,
    named: Positions,
    by_role: HashMap<Role, Positions>,
    /// By package, or for a loose file by folder.
    by_place: HashMap<u64, Positions>,
    /// By stem in lower case. The map is sorted, so that a prefix is a range.
    by_stem: BTreeMap<String, Positions>,
    /// By the name of a UV animation, in lower case.
    by_uv_animation: HashMap<String, Positions>,
    groups: Vec<LayoutGroup>,
    /// The position of each layout's group, by the layout's digest.
    group_by_digest: HashMap<u64, usize>,
    /// The positions of the groups that have a bone, by the bone's hash.
    groups_by_bone: HashMap<u32, Vec<usize>>,
}

/// The assets that have the same bones, so that a clip need be tried on only one of them.
#[derive(Debug, Clone)]
pub struct LayoutGroup {
    pub family: FamilyId,
    pub layout: Arc<BoneLayout>,
    /// The members in the order in which they were added.
    pub assets: Vec<Arc<Asset>>,
}

impl AssetIndex {
    /// Adds `assets`. Each replaces an earlier one of its id, and then counts as the latest.
    pub fn extend(&mut self, assets: Vec<Asset>) {
        if assets
            .iter()
            .any(|asset| self.by_id.contains_key(&asset.id))
        {
            let replaced: HashSet<AssetId> = assets.iter().map(|asset| asset.id).collect();
            self.retain(|asset| !replaced.contains(&asset.id));
        }
        for mut asset in assets {
            if self.by_id.contains_key(&asset.id) {
                continue;
            }
            if let Some(layout) = &mut asset.bones
                && let Some(&group) = self.group_by_digest.get(&layout.digest)
            {
                *layout = self.groups[group].layout.clone();
            }
            self.push(Arc::new(asset));
        }
    }

    pub fn retain(&mut self, keeps: impl Fn(&Asset) -> bool) {
        let old = std::mem::take(self);
        for asset in old.assets {
            if keeps(&asset) {
                self.push(asset);
            }
        }
    }

    fn push(&mut self, asset: Arc<Asset>) {
        let position = self.assets.len();
        self.by_id.insert(asset.id, position);
        if asset.rank == Rank::Named {
            self.named.push(position);
        }
        self.by_role.entry(asset.role).or_default().push(position);
        let place = asset.source.place();
        self.by_place.entry(place).or_default().push(position);
        for package in &asset.also_in {
            self.by_place
                .entry(package.identity())
                .or_default()
                .push(position);
        }
        let stem = asset.source.stem().to_ascii_lowercase();
        self.by_stem.entry(stem).or_default().push(position);
        for name in &asset.uv_animations {
            let name = name.to_ascii_lowercase();
            self.by_uv_animation.entry(name).or_default().push(position);
        }
        if let Some(layout) = &asset.bones {
            let group = self.group_of(asset.family(), layout);
            self.groups[group].assets.push(asset.clone());
        }
        self.assets.push(asset);
    }

    /// Returns the position of the group for `layout`, which it starts if there is none.
    fn group_of(&mut self, family: FamilyId, layout: &Arc<BoneLayout>) -> usize {
        if let Some(&group) = self.group_by_digest.get(&layout.digest) {
            return group;
        }
        let group = self.groups.len();
        self.group_by_digest.insert(layout.digest, group);
        for hash in layout.hashes() {
            let groups = self.groups_by_bone.entry(hash).or_default();
            // A damaged skeleton can have one name twice.
            if groups.last() != Some(&group) {
                groups.push(group);
            }
        }
        self.groups.push(LayoutGroup {
            family,
            layout: layout.clone(),
            assets: Vec::new(),
        });
        group
    }

    fn latest_first<'a>(
        &'a self,
        positions: Option<&'a Positions>,
    ) -> impl Iterator<Item = &'a Arc<Asset>> + use<'a> {
        let positions = positions.map_or(&[][..], Vec::as_slice);
        positions
            .iter()
            .rev()
            .map(|&position| &self.assets[position])
    }

    /// Returns every asset, the earliest first.
    pub fn all(&self) -> &[Arc<Asset>] {
        &self.assets
    }

    pub fn get(&self, id: AssetId) -> Option<&Arc<Asset>> {
        let position = *self.by_id.get(&id)?;
        Some(&self.assets[position])
    }

    /// Returns the assets that the user named, or whose package the user named.
    pub fn named(&self) -> impl Iterator<Item = &Arc<Asset>> {
        self.latest_first(Some(&self.named))
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &Arc<Asset>> {
        self.latest_first(self.by_role.get(&role))
    }

    /// Returns the assets of one package or folder, as `Source::place` numbers it.
    pub fn in_place(&self, place: u64) -> impl Iterator<Item = &Arc<Asset>> {
        self.latest_first(self.by_place.get(&place))
    }

    /// Returns the assets whose file has this stem, in any letter case.
    pub fn with_stem<'a>(&'a self, stem: &str) -> impl Iterator<Item = &'a Arc<Asset>> + use<'a> {
        self.latest_first(self.by_stem.get(&stem.to_ascii_lowercase()))
    }

    /// Returns the assets that a package stores under `path`.
    pub fn at_game_path<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a Arc<Asset>> {
        let file_name = path.rsplit('/').next().unwrap_or(path);
        let stem = file_name
            .rsplit_once('.')
            .map_or(file_name, |(stem, _)| stem);
        self.with_stem(stem)
            .filter(|asset| asset.is_at_game_path(path))
    }

    /// Returns the assets whose stem starts with `prefix`, in the order of their stems.
    pub fn with_prefix<'a>(
        &'a self,
        prefix: &str,
    ) -> impl Iterator<Item = &'a Arc<Asset>> + use<'a> {
        let prefix = prefix.to_ascii_lowercase();
        self.by_stem
            .range(prefix.clone()..)
            .take_while(move |(stem, _)| stem.starts_with(&prefix))
            .flat_map(|(_, positions)| self.latest_first(Some(positions)))
    }

    /// Returns the models that ask for the UV animation `name`, in any letter case.
    pub fn with_uv_animation<'a>(
        &'a self,
        name: &str,
    ) -> impl Iterator<Item = &'a Arc<Asset>> + use<'a> {
        self.latest_first(self.by_uv_animation.get(&name.to_ascii_lowercase()))
    }

    pub fn groups(&self) -> impl Iterator<Item = &LayoutGroup> {
        self.groups.iter().rev()
    }

    /// Returns the groups that have any of the bones `hashes`, each with how many it has.
    pub fn groups_with_bones(&self, hashes: &[u32]) -> Vec<(&LayoutGroup, usize)> {
        let mut counts = vec![0; self.groups.len()];
        for groups in hashes
            .iter()
            .filter_map(|hash| self.groups_by_bone.get(hash))
        {
            for &group in groups {
                counts[group] += 1;
            }
        }
        let counted = self.groups.iter().zip(counts).rev();
        counted.filter(|(_, count)| *count > 0).collect()
    }
}
