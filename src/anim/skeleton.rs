use std::collections::HashMap;

use super::Transform;

#[derive(Debug, Clone, PartialEq)]
pub struct Bone {
    pub name: String,
    pub hash: Option<u32>,
    pub parent: Option<usize>,
    /// Relative to the parent.
    pub rest: Transform,
    /// What a key that replaces the rest pose is relative to, if more than the parent: a scene node above a root bone.
    pub anchor: Transform,
    /// The scale that the bone inherits. Poses are rigid, so it is applied to the translation of such keys.
    pub key_scale: f32,
}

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

/// Bones that are known to form trees.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Skeleton {
    bones: Vec<Bone>,
    parents_first: Vec<usize>,
    model_space: Vec<Transform>,
    by_hash: HashMap<u32, usize>,
}

impl Bone {
    pub fn new(name: String, hash: Option<u32>, parent: Option<usize>, rest: Transform) -> Self {
        Self {
            name,
            hash,
            parent,
            rest,
            anchor: Transform::IDENTITY,
            key_scale: 1.0,
        }
    }
}

impl Skeleton {
    pub fn new(bones: Vec<Bone>) -> Result<Self, SkeletonError> {
        let count = bones.len();
        let mut children = vec![Vec::new(); count];
        let mut parents_first = Vec::with_capacity(count);
        for (bone, Bone { parent, .. }) in bones.iter().enumerate() {
            match *parent {
                Some(parent) => children
                    .get_mut(parent)
                    .ok_or(SkeletonError::NoSuchParent {
                        bone,
                        parent,
                        count,
                    })?
                    .push(bone),
                None => parents_first.push(bone),
            }
        }
        // Breadth first, so that bones solved one after another seldom wait on each other.
        let mut model_space: Vec<Transform> = bones.iter().map(|bone| bone.rest).collect();
        let mut visited = 0;
        while let Some(&parent) = parents_first.get(visited) {
            for &child in children.get(parent).into_iter().flatten() {
                if let Ok([above, below]) = model_space.get_disjoint_mut([parent, child]) {
                    *below = *above * *below;
                }
                parents_first.push(child);
            }
            visited += 1;
        }
        if visited < count {
            return Err(SkeletonError::Cycle(
                (0..count)
                    .find(|bone| !parents_first.contains(bone))
                    .unwrap_or(0),
            ));
        }
        let by_hash = bones
            .iter()
            .enumerate()
            .rev()
            .filter_map(|(index, bone)| Some((bone.hash?, index)))
            .collect();
        Ok(Self {
            bones,
            parents_first,
            model_space,
            by_hash,
        })
    }

    pub fn bones(&self) -> &[Bone] {
        &self.bones
    }

    pub fn len(&self) -> usize {
        self.bones.len()
    }

    pub fn is_empty(&self) -> bool {
        self.bones.is_empty()
    }

    pub fn parents_first(&self) -> impl DoubleEndedIterator<Item = (usize, &Bone)> {
        self.parents_first
            .iter()
            .filter_map(|&index| Some((index, self.bones.get(index)?)))
    }

    pub fn find(&self, hash: u32) -> Option<usize> {
        self.by_hash.get(&hash).copied()
    }

    pub fn name(&self, bone: usize) -> &str {
        self.bones.get(bone).map_or("", |bone| &bone.name)
    }

    pub fn parent(&self, bone: usize) -> Option<usize> {
        self.bones.get(bone)?.parent
    }

    pub fn descendants(&self, bone: usize) -> Vec<usize> {
        let mut family = std::collections::BTreeSet::from([bone]);
        let is_below = |(index, other): &(usize, &Bone)| {
            other.parent.is_some_and(|parent| family.contains(&parent)) && family.insert(*index)
        };
        self.parents_first()
            .filter(is_below)
            .map(|(index, _)| index)
            .collect()
    }

    pub fn root_hash(&self) -> Option<u32> {
        self.parents_first().next()?.1.hash
    }

    pub fn rest_pose(&self) -> &[Transform] {
        &self.model_space
    }

    pub fn model_space(&self, bone: usize) -> Transform {
        self.model_space.get(bone).copied().unwrap_or_default()
    }

    /// `bone` of `pose`, relative to its parent.
    #[inline]
    pub fn local_space(&self, pose: &[Transform], bone: usize) -> Transform {
        let own = pose.get(bone).copied().unwrap_or_default();
        self.parent(bone)
            .and_then(|parent| pose.get(parent))
            .map_or(own, |parent| own.relative_to(*parent))
    }

    /// Adds the bones that only `part` has (a head or an arm), under the bones that the two share.
    pub fn attach(&self, part: &Self) -> Result<Self, SkeletonError> {
        let mut bones = self.bones.clone();
        let mut places = HashMap::new();
        for (index, bone) in part.parents_first() {
            let place = bone
                .hash
                .and_then(|hash| self.find(hash))
                .unwrap_or_else(|| {
                    bones.push(Bone {
                        parent: bone.parent.and_then(|parent| places.get(&parent).copied()),
                        ..bone.clone()
                    });
                    bones.len() - 1
                });
            places.insert(index, place);
        }
        Self::new(bones)
    }

    /// Gives each bone the name that `rename` returns, made unique: exporters and scripts find bones by name.
    pub fn renamed(mut self, rename: impl Fn(&Bone) -> String) -> Self {
        let mut taken = std::collections::HashSet::new();
        for (index, bone) in self.bones.iter_mut().enumerate() {
            bone.name = rename(bone);
            while !taken.insert(bone.name.clone()) {
                bone.name = format!("{}_{index}", bone.name);
            }
        }
        self
    }
}
