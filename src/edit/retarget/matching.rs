//! Finds the namesake of each bone of a Fox figure in another skeleton.

use std::collections::HashMap;

use crate::anim::{Bone, BoneIndex, Figure, PerBone, Skeleton};
use crate::formats::fox::hash::str_code32;

/// What tools put between a bone's name and what they add to it.
const SEPARATORS: [char; 7] = ['|', ':', '/', '.', '_', '-', ' '];
/// A bone that has no known name is exported under this many digits of its hash.
const HASH_DIGITS: usize = 8;

/// Which bone of the source stands for each bone of the target.
#[derive(Debug)]
pub struct Matching {
    /// For each bone of the target, its namesake in the source.
    pub namesakes: PerBone<Option<BoneIndex>>,
    /// For each bone of the target, the nearest one above it that has a namesake.
    pub above: PerBone<Option<BoneIndex>>,
    /// For each bone of the target, whether its clips can move it.
    pub is_driven: PerBone<bool>,
}

/// A bone of the target with its namesake.
#[derive(Debug, Clone, Copy)]
pub struct Pair {
    pub target: BoneIndex,
    pub source: BoneIndex,
}

impl Matching {
    pub fn new(source: &Skeleton, target: &Figure) -> Self {
        let skeleton = &target.skeleton;
        let namesakes = find_namesakes(source, skeleton);
        let mut above = PerBone::from(vec![None; skeleton.len()]);
        for (index, bone) in skeleton.parents_first() {
            above[index] = match bone.parent {
                Some(parent) if namesakes[parent].is_none() => above[parent],
                parent => parent,
            };
        }
        let is_driven =
            |bone| target.rig.is_none() || target.chains[target.chain_of(bone)].loose.is_none();
        Self {
            namesakes,
            above,
            is_driven: skeleton.indices().map(is_driven).collect(),
        }
    }

    pub fn pair(&self, target: BoneIndex) -> Option<Pair> {
        let source = self.namesakes[target]?;
        Some(Pair { target, source })
    }

    /// The pair of the nearest bone above `target` that has one.
    pub fn pair_above(&self, target: BoneIndex) -> Option<Pair> {
        self.pair(self.above[target]?)
    }

    pub fn pairs(&self) -> impl Iterator<Item = Pair> {
        self.namesakes.keys().filter_map(|bone| self.pair(bone))
    }

    pub fn driven_pairs(&self) -> impl Iterator<Item = Pair> {
        self.pairs().filter(|pair| self.is_driven[pair.target])
    }

    /// How much of the summed length of the driven bones of `target` has a namesake, from 0 to 1.
    pub fn shared_length(&self, target: &Skeleton) -> f32 {
        let mut shared = 0.0;
        let mut whole = f32::MIN_POSITIVE;
        for (index, bone) in target.bones().iter_enumerated() {
            if self.is_driven[index] && bone.parent.is_some() {
                let length = bone.rest.translation.length();
                whole += length;
                if self.namesakes[index].is_some() {
                    shared += length;
                }
            }
        }
        shared / whole
    }

    /// Names the driven bones of the `target` that have no namesake.
    pub fn missing(&self, target: &Skeleton) -> Vec<String> {
        let mut names = Vec::new();
        for (index, bone) in target.bones().iter_enumerated() {
            if self.is_driven[index] && self.namesakes[index].is_none() {
                names.push(bone.name.clone());
            }
        }
        names
    }
}

/// A name as it stands wins over one that had to be trimmed, and then the earlier bone wins.
fn find_namesakes(source: &Skeleton, target: &Skeleton) -> PerBone<Option<BoneIndex>> {
    let mut by_name = HashMap::new();
    for (index, bone) in target.bones().iter_enumerated() {
        by_name.insert(bone.name.to_lowercase(), index);
    }
    let find = |name: &str| match by_name.get(&name.to_lowercase()) {
        Some(bone) => Some(*bone),
        None => target.find(hash_of(name)),
    };
    let mut namesakes = PerBone::from(vec![None; target.len()]);
    let mut others: Vec<(BoneIndex, &Bone)> = Vec::new();
    for (index, bone) in source.bones().iter_enumerated() {
        match find(&bone.name) {
            Some(namesake) => {
                namesakes[namesake].get_or_insert(index);
            }
            None => others.push((index, bone)),
        }
    }
    for (index, bone) in others {
        if let Some(namesake) = trimmed_names(&bone.name).into_iter().find_map(find) {
            namesakes[namesake].get_or_insert(index);
        }
    }
    namesakes
}

fn hash_of(name: &str) -> u32 {
    match u32::from_str_radix(name, 16) {
        Ok(hash) if name.len() == HASH_DIGITS => hash,
        _ => str_code32(name),
    }
}

/// Lists what is left of `name` without a prefix, such as `Armature|`, without a number at its end,
/// such as `.001`, and without both.
fn trimmed_names(name: &str) -> Vec<&str> {
    let mut stems = vec![name];
    if let Some((stem, suffix)) = name.rsplit_once(SEPARATORS)
        && suffix.bytes().all(|digit| digit.is_ascii_digit())
    {
        stems.push(stem);
    }
    let mut names = Vec::new();
    for stem in stems {
        let mut rest = stem;
        names.push(rest);
        while let Some((_, after)) = rest.split_once(SEPARATORS) {
            rest = after;
            names.push(rest);
        }
    }
    names
}
