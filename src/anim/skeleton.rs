//! Bones, their hierarchy and their rest pose.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::humanoid::Humanoid;
use super::index::{BoneIndex, BoneSlice, PerBone};
use super::transform::Transform;

/// One joint of a skeleton.
#[derive(Debug, Clone, PartialEq)]
pub struct Bone {
    pub name: String,
    /// The hash that clips and rigs find it by.
    pub hash: Option<u32>,
    pub parent: Option<BoneIndex>,
    /// Its transform at rest, relative to the parent.
    pub rest: Transform,
    /// What lies between the parent and a key that replaces the rest pose, such as a scene node
    /// above a root bone.
    pub anchor: Transform,
    /// The factor for the translation of such a key, where the model's scale has been baked into
    /// its bones and meshes.
    pub key_scale: f32,
}

/// Why some bones do not form a skeleton.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum SkeletonError {
    #[error("bone {bone} has bone {parent} as its parent, and there are only {count}")]
    NoSuchParent {
        bone: usize,
        parent: usize,
        count: usize,
    },
    #[error("bone {0} is its own ancestor")]
    Cycle(usize),
}

/// Which way is up in a model, as far as its format says.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum UpAxis {
    /// Each game or artist chooses, so the user may have to say.
    #[default]
    Unknown,
    Y,
}

/// Bones that are known to form trees.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Skeleton {
    bones: PerBone<Bone>,
    parents_first: Vec<BoneIndex>,
    model_space: PerBone<Transform>,
    by_hash: HashMap<u32, BoneIndex>,
    humanoid: Option<Arc<Humanoid>>,
    up_axis: UpAxis,
    scale_only_moves_bones: bool,
}

impl Bone {
    pub fn new(
        name: String,
        hash: Option<u32>,
        parent: Option<BoneIndex>,
        rest: Transform,
    ) -> Self {
        Self {
            name,
            hash,
            parent,
            rest,
            anchor: Transform::IDENTITY,
            key_scale: 1.0,
        }
    }

    /// Tells whether `name` is what tools call a joint that carries the root motion, such as
    /// `Root`, `root_motion` or `Armature|Root.001`.
    pub fn is_root_name(name: &str) -> bool {
        let own = name.rsplit(['|', ':']).next().unwrap_or(name);
        let letters: String = own.chars().filter(char::is_ascii_alphabetic).collect();
        letters.to_ascii_lowercase().trim_end_matches("motion") == "root"
    }
}

impl Skeleton {
    pub fn new(bones: Vec<Bone>) -> Result<Self, SkeletonError> {
        let bones = PerBone::from(bones);
        let parents_first = breadth_first(&bones)?;
        let mut model_space: PerBone<Transform> = bones.iter().map(|bone| bone.rest).collect();
        for &index in &parents_first {
            if let Some(parent) = bones[index].parent {
                model_space[index] = model_space[parent] * bones[index].rest;
            }
        }
        let mut by_hash = HashMap::with_capacity(bones.len());
        for (index, bone) in bones.iter_enumerated() {
            if let Some(hash) = bone.hash {
                by_hash.entry(hash).or_insert(index);
            }
        }
        Ok(Self {
            bones,
            parents_first,
            model_space,
            by_hash,
            humanoid: None,
            up_axis: UpAxis::Unknown,
            scale_only_moves_bones: false,
        })
    }

    pub fn set_up_axis(&mut self, up_axis: UpAxis) {
        self.up_axis = up_axis;
    }

    pub fn up_axis(&self) -> UpAxis {
        self.up_axis
    }

    /// Says that a bone's scale moves the bones below it, and leaves the size of meshes alone.
    pub fn set_scale_only_moves_bones(&mut self) {
        self.scale_only_moves_bones = true;
    }

    pub(super) fn scale_only_moves_bones(&self) -> bool {
        self.scale_only_moves_bones
    }

    /// Says which of its bones are which parts of a person.
    pub fn set_humanoid(&mut self, humanoid: Arc<Humanoid>) {
        self.humanoid = Some(humanoid);
    }

    /// The parts of a person that it was said to have. It may still lack some of their bones.
    pub fn humanoid(&self) -> Option<&Arc<Humanoid>> {
        self.humanoid.as_ref()
    }

    pub fn bones(&self) -> &BoneSlice<Bone> {
        &self.bones
    }

    pub fn len(&self) -> usize {
        self.bones.len()
    }

    pub fn is_empty(&self) -> bool {
        self.bones.is_empty()
    }

    /// Every bone, in stored order.
    pub fn indices(&self) -> impl DoubleEndedIterator<Item = BoneIndex> + Clone + use<> {
        (0..self.len()).map(BoneIndex)
    }

    /// Every bone, each after its parent.
    pub fn parents_first(&self) -> impl DoubleEndedIterator<Item = (BoneIndex, &Bone)> {
        self.parents_first
            .iter()
            .map(|&index| (index, &self.bones[index]))
    }

    /// The first bone whose name has this hash.
    pub fn find(&self, hash: u32) -> Option<BoneIndex> {
        self.by_hash.get(&hash).copied()
    }

    pub fn name(&self, bone: BoneIndex) -> &str {
        &self.bones[bone].name
    }

    pub fn parent(&self, bone: BoneIndex) -> Option<BoneIndex> {
        self.bones[bone].parent
    }

    /// The bones directly below `bone`, in stored order.
    pub fn children(&self, bone: BoneIndex) -> impl Iterator<Item = BoneIndex> {
        self.indices()
            .filter(move |child| self.parent(*child) == Some(bone))
    }

    /// All the bones below `bone`, each after its parent.
    pub fn descendants(&self, bone: BoneIndex) -> Vec<BoneIndex> {
        let mut is_in_branch = PerBone::from(vec![false; self.len()]);
        is_in_branch[bone] = true;
        let mut descendants = Vec::new();
        for (index, other) in self.parents_first() {
            if other.parent.is_some_and(|parent| is_in_branch[parent]) {
                is_in_branch[index] = true;
                descendants.push(index);
            }
        }
        descendants
    }

    /// The hash of the first bone that has no parent.
    pub fn root_hash(&self) -> Option<u32> {
        let (_, root) = self.parents_first().next()?;
        root.hash
    }

    /// Every bone at rest, in model space.
    pub fn rest_pose(&self) -> &BoneSlice<Transform> {
        &self.model_space
    }

    /// One bone at rest, in model space.
    pub fn model_space(&self, bone: BoneIndex) -> Transform {
        self.model_space[bone]
    }

    /// One bone of `pose`, relative to its parent.
    #[inline]
    pub fn local_space(&self, pose: &BoneSlice<Transform>, bone: BoneIndex) -> Transform {
        match self.parent(bone) {
            Some(parent) => pose[bone].relative_to(pose[parent]),
            None => pose[bone],
        }
    }

    /// Adds the bones that only `part` has (a head or an arm), under the bones that the two share.
    ///
    /// This skeleton's own bones keep their indices.
    pub fn attach(&self, part: &Self) -> Result<Self, SkeletonError> {
        let mut bones = self.bones.clone();
        let mut joined_index = PerBone::from(vec![BoneIndex::default(); part.len()]);
        for (index, bone) in part.parents_first() {
            joined_index[index] = match bone.hash.and_then(|hash| self.find(hash)) {
                Some(shared) => shared,
                None => bones.push_and_get_key(Bone {
                    parent: bone.parent.map(|parent| joined_index[parent]),
                    ..bone.clone()
                }),
            };
        }
        let mut joined = Self::new(bones.raw)?;
        joined.humanoid = self.humanoid.clone();
        joined.up_axis = self.up_axis;
        joined.scale_only_moves_bones = self.scale_only_moves_bones;
        Ok(joined)
    }

    /// Gives each bone the name that `rename` returns, made unique, as exporters and scripts find
    /// bones by name.
    pub fn renamed(mut self, rename: impl Fn(&Bone) -> String) -> Self {
        let mut taken = HashSet::new();
        for (position, bone) in self.bones.iter_mut().enumerate() {
            bone.name = rename(bone);
            while !taken.insert(bone.name.clone()) {
                bone.name = format!("{}_{position}", bone.name);
            }
        }
        self
    }
}

/// Orders `bones` level by level, so that bones solved one after another seldom wait on each other.
fn breadth_first(bones: &BoneSlice<Bone>) -> Result<Vec<BoneIndex>, SkeletonError> {
    let count = bones.len();
    let mut children = PerBone::from(vec![Vec::new(); count]);
    let mut order = Vec::with_capacity(count);
    for (index, bone) in bones.iter_enumerated() {
        match bone.parent {
            None => order.push(index),
            Some(parent) if parent.0 < count => children[parent].push(index),
            Some(parent) => {
                return Err(SkeletonError::NoSuchParent {
                    bone: index.0,
                    parent: parent.0,
                    count,
                });
            }
        }
    }
    let mut visited = 0;
    while visited < order.len() {
        let parent = order[visited];
        order.extend_from_slice(&children[parent]);
        visited += 1;
    }
    if order.len() < count
        && let Some(unreached) = bones.keys().find(|bone| !order.contains(bone))
    {
        return Err(SkeletonError::Cycle(unreached.0));
    }
    Ok(order)
}

/// Where `bone` is in `pose`. With no bone it is the root, which is the origin of root space.
#[inline]
pub fn bone_or_root(pose: &BoneSlice<Transform>, bone: Option<BoneIndex>) -> Transform {
    match bone {
        Some(bone) => pose[bone],
        None => Transform::IDENTITY,
    }
}
