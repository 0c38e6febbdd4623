//! Makes a skeleton of the nodes of a glTF file.
//!
//! Joints and animated nodes become bones. The nodes between them are folded into the bones below,
//! scale and all, so a skeleton in centimetres under a node of scale 0.01 comes out in metres. A
//! joint called Root at the top is no bone: it carries the root motion.

use std::collections::{HashMap, HashSet};

use glam::{Mat4, Quat, Vec3, Vec3A};

use super::nodes::{Node, Parts, is_uniform, require_sane};
use crate::anim::{Bone, BoneIndex, Skeleton, Transform, UpAxis};
use crate::formats::gltf::damaged;
use crate::formats::{Result, limits};
use crate::storage::digest;

/// A root lies at its parent's origin, within this distance. A pelvis of that name does not.
const ROOT_TOLERANCE: f32 = 1e-3;
/// Between these sizes, a bone and its inverse can be computed with.
const BONE_SCALES: std::ops::RangeInclusive<f32> = 1e-18..=1e5;

/// Where a node is in root space: `matrix`, in the space of `bone` or else of the root.
#[derive(Debug, Clone, Copy)]
pub struct Place {
    pub bone: Option<BoneIndex>,
    pub matrix: Mat4,
}

/// The node that carries the root motion.
#[derive(Debug, Clone, Copy)]
pub struct RootNode {
    pub index: usize,
    /// It takes the space of the node's parent to clip space.
    pub above: Transform,
    /// The node at rest, in clip space.
    pub rest: Transform,
}

/// A skeleton, and how the nodes of its file map onto it.
#[derive(Debug)]
pub struct Armature {
    pub skeleton: Skeleton,
    pub root: Option<RootNode>,
    /// The bone that stays still in clip space, for what does not hang from the root.
    pub scene_bone: Option<BoneIndex>,
    /// The place of every node, by its position in the file.
    pub places: HashMap<usize, Place>,
    /// The bone of each node that is one.
    pub bones: HashMap<usize, BoneIndex>,
    /// The rotation that a bone has while no channel turns it, where that is not its rest.
    pub unkeyed_rotations: Vec<(BoneIndex, Quat)>,
    /// The bones whose scale at rest differs from axis to axis.
    pub stretched: Vec<String>,
}

impl Armature {
    /// `nodes` are depth first. `bind_rotations` replace the rotations of their nodes at rest.
    pub fn new(nodes: &[Node], bind_rotations: &HashMap<usize, Quat>) -> Result<Self> {
        let root = find_root(nodes)?;
        let mut builder = Builder {
            armature: Self {
                skeleton: Skeleton::default(),
                root,
                scene_bone: None,
                places: HashMap::new(),
                bones: HashMap::new(),
                unkeyed_rotations: Vec::new(),
                stretched: Vec::new(),
            },
            bones: Vec::new(),
            names: HashSet::new(),
            bind_rotations,
        };
        let mut top = Place {
            bone: None,
            matrix: Mat4::IDENTITY,
        };
        if let Some(root) = root {
            // The figure comes first, so that it keeps its names where a prop has the same.
            let others = builder.add_root_and_below(root, nodes)?;
            let is_seen = |node: &&Node| node.is_joint || node.is_animated || node.has_rigid_mesh;
            if others.iter().any(is_seen) {
                top.bone = Some(builder.add_scene_bone(-root.rest.translation)?);
            }
            for node in others {
                builder.add_node(node, top)?;
            }
        } else {
            for node in nodes {
                builder.add_node(node, top)?;
            }
        }
        // A clip shows its meshes only if it has a bone to move.
        if builder.bones.is_empty() {
            builder.add_scene_bone(Vec3A::ZERO)?;
        }
        builder.finish()
    }
}

/// Fails if bones that each scale by as little and as much as `own_scales` say could not be posed.
pub fn require_sane_scales(
    skeleton: &Skeleton,
    own_scales: impl Fn(BoneIndex) -> Option<[f32; 2]>,
) -> Result<()> {
    let mut products: HashMap<Option<BoneIndex>, [f32; 2]> = HashMap::new();
    for (index, bone) in skeleton.parents_first() {
        let [least_above, most_above] = products.get(&bone.parent).copied().unwrap_or([1.0; 2]);
        let rest = bone.rest.scale;
        let [least, most] = own_scales(index).unwrap_or([rest; 2]);
        let product = [least_above * least.min(rest), most_above * most.max(rest)];
        if !product.iter().all(|scale| BONE_SCALES.contains(scale)) {
            let name = &bone.name;
            return Err(damaged(format!("{name} is scaled far too much")));
        }
        products.insert(Some(index), product);
    }
    Ok(())
}

/// Finds a joint that is named as a root, and has no joint or animated node above it.
///
/// Of several it takes the first of the highest. An export puts a partner one node lower than the
/// main actor, and tools keep that, although not their order.
fn find_root(nodes: &[Node]) -> Result<Option<RootNode>> {
    let scene = StillNode {
        matrix: Mat4::IDENTITY,
        depth: 0,
    };
    let mut still = HashMap::from([(None, scene)]);
    let mut roots = Vec::new();
    for node in nodes {
        let Some(&above) = still.get(&node.parent) else {
            continue;
        };
        if !node.is_joint && !node.is_animated {
            let own = StillNode {
                matrix: above.matrix * node.local,
                depth: above.depth + 1,
            };
            still.insert(Some(node.index), own);
        } else if Bone::is_root_name(&node.name)
            && node.parts.translation.length() < ROOT_TOLERANCE
            && !node.is_object
        {
            roots.push((node, above));
        }
    }
    let Some((node, above)) = roots.into_iter().min_by_key(|(_, above)| above.depth) else {
        return Ok(None);
    };
    require_sane(above.matrix)?;
    let above = Parts::of_matrix(above.matrix).transform();
    Ok(Some(RootNode {
        index: node.index,
        above,
        rest: above * node.parts.transform(),
    }))
}

/// A node that nothing moves, as the scene holds it.
#[derive(Clone, Copy)]
struct StillNode {
    matrix: Mat4,
    depth: usize,
}

/// An armature in the making.
struct Builder<'a> {
    armature: Armature,
    bones: Vec<Bone>,
    names: HashSet<String>,
    bind_rotations: &'a HashMap<usize, Quat>,
}

impl Builder<'_> {
    /// Returns the nodes that it has not added.
    fn add_root_and_below<'a>(
        &mut self,
        root: RootNode,
        nodes: &'a [Node],
    ) -> Result<Vec<&'a Node>> {
        let at_origin = Transform {
            translation: Vec3A::ZERO,
            ..root.rest
        };
        let place = Place {
            bone: None,
            matrix: at_origin.matrix(),
        };
        require_sane(place.matrix)?;
        self.armature.places.insert(root.index, place);
        let mut others = Vec::new();
        for node in nodes {
            if self.place_above(node).is_some() {
                self.add_node(node, place)?;
            } else if node.index != root.index {
                others.push(node);
            }
        }
        Ok(others)
    }

    fn place_above(&self, node: &Node) -> Option<Place> {
        self.armature.places.get(&node.parent?).copied()
    }

    /// Adds a node whose parent has been added. With no parent, it lies in the space of `top`.
    fn add_node(&mut self, node: &Node, top: Place) -> Result<()> {
        let above = self.place_above(node).unwrap_or(top);
        let is_below_bone = node
            .parent
            .is_some_and(|parent| self.armature.bones.contains_key(&parent));
        // A file with no skin has no joints, and only animates some of its bones.
        let place = if node.is_joint || node.is_animated || (is_below_bone && !node.is_object) {
            self.add_bone_of(node, above)?
        } else {
            Place {
                bone: above.bone,
                matrix: above.matrix * node.local,
            }
        };
        require_sane(place.matrix)?;
        self.armature.places.insert(node.index, place);
        Ok(())
    }

    fn add_bone_of(&mut self, node: &Node, above: Place) -> Result<Place> {
        let folded = Parts::of_matrix(above.matrix);
        let key_scale = folded.transform().scale;
        let anchor = Transform::new(folded.rotation, folded.translation.into());
        let mut local = node.parts.transform();
        local.translation *= key_scale;
        if let Some(&rotation) = self.bind_rotations.get(&node.index) {
            let unkeyed = (BoneIndex(self.bones.len()), local.rotation);
            self.armature.unkeyed_rotations.push(unkeyed);
            local.rotation = rotation;
        }
        require_sane(local.matrix())?;
        if !is_uniform(folded.scale) || !is_uniform(node.parts.scale) {
            self.armature.stretched.push(node.name.clone());
        }
        let index = self.add_bone(Bone {
            anchor,
            key_scale,
            ..Bone::new(node.name.clone(), None, above.bone, anchor * local)
        })?;
        self.armature.bones.insert(node.index, index);
        Ok(Place {
            bone: Some(index),
            matrix: Mat4::from_scale(Vec3::splat(key_scale)),
        })
    }

    fn add_scene_bone(&mut self, position: Vec3A) -> Result<BoneIndex> {
        let bone = Bone::new("Scene".into(), None, None, Transform::at(position));
        let index = self.add_bone(bone)?;
        self.armature.scene_bone = Some(index);
        Ok(index)
    }

    /// Makes its name unique, and gives it the hash by which the tracks of any file find that name.
    fn add_bone(&mut self, mut bone: Bone) -> Result<BoneIndex> {
        let position = self.bones.len();
        limits::BONES.check(position + 1)?;
        while !self.names.insert(bone.name.clone()) {
            bone.name = format!("{}_{position}", bone.name);
        }
        bone.hash = Some(digest(&bone.name) as u32);
        self.bones.push(bone);
        Ok(BoneIndex(position))
    }

    fn finish(mut self) -> Result<Armature> {
        let mut skeleton = Skeleton::new(self.bones)?;
        skeleton.set_up_axis(UpAxis::Y);
        require_sane_scales(&skeleton, |_| None)?;
        self.armature.skeleton = skeleton;
        Ok(self.armature)
    }
}
