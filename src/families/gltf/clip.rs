//! Turns one animation of a glTF file into a clip.

use std::collections::BTreeMap;

use glam::{Quat, Vec3A, Vec4};
use gltf::json::Animation;
use gltf::json::animation::{Channel, Property};
use gltf::json::validation::Checked::Valid;

use super::armature::{Armature, RootNode, require_sane_scales};
use super::curve::CurveReader;
use super::file::{GltfFile, stretch_warning};
use super::nodes::{is_uniform, mean_scale, unit_rotation};
use super::timing::Clock;
use crate::anim::{Blend, BoneIndex, Clip, Curve, CurveKind, Target};
use crate::formats::gltf::{damaged, item};
use crate::formats::limits;
use crate::storage::ReadError;

/// A root whose scale changes by less than this share keeps its size.
const ROOT_SCALE_TOLERANCE: f32 = 1e-3;

/// The curves of one node.
#[derive(Debug, Default)]
struct NodeCurves {
    rotation: Option<Curve>,
    position: Option<Curve>,
    scale: Option<Curve>,
}

/// The curves of an animation, by what they move.
struct Gathered<'a> {
    armature: &'a Armature,
    root: NodeCurves,
    bones: BTreeMap<BoneIndex, NodeCurves>,
    /// The bones that have a key whose scale differs from axis to axis.
    stretched: Vec<String>,
}

/// A channel that cannot be read goes into the clip's damage, and the others still play.
///
/// `armature` is that of the file, or of one of its figures.
pub fn clip(
    file: &GltfFile,
    armature: &Armature,
    animation: &Animation,
) -> Result<Clip, ReadError> {
    limits::CURVES.check(animation.channels.len())?;
    let mut buffers = file.buffers();
    let clock = Clock::of(&mut buffers, animation)?;
    let mut clip = Clip {
        timing: clock.timing,
        ..Clip::default()
    };
    let mut reader = CurveReader::new(buffers, clock.start);
    let mut gathered = Gathered {
        armature,
        root: NodeCurves::default(),
        bones: BTreeMap::new(),
        stretched: Vec::new(),
    };
    let mut errors = Vec::new();
    for (position, channel) in animation.channels.iter().enumerate() {
        if let Err(error) = gathered.read(&mut reader, animation, channel) {
            clip.damage.push(format!("channel {position}: {error}"));
            errors.push(error);
        }
    }
    if errors.len() == animation.channels.len()
        && let Some(error) = errors.into_iter().next()
    {
        return Err(error);
    }
    gathered.add_to(&mut clip)?;
    Ok(clip)
}

impl Gathered<'_> {
    fn read(
        &mut self,
        reader: &mut CurveReader,
        animation: &Animation,
        channel: &Channel,
    ) -> Result<(), ReadError> {
        let kind = match channel.target.path {
            Valid(Property::Rotation) => CurveKind::Rotation,
            Valid(Property::Translation) => CurveKind::Position,
            Valid(Property::Scale) => CurveKind::Scale,
            _ => return Ok(()),
        };
        let node = channel.target.node.value();
        // The armature of one figure lacks the nodes of the others.
        if !self.armature.places.contains_key(&node) {
            return Ok(());
        }
        let sampler = item(&animation.samplers, channel.sampler, "sampler")?;
        let mut curve = reader.read(sampler, kind)?;
        // Of the animated nodes, only the root is no bone.
        let bone = self.armature.bones.get(&node);
        if let Some(&bone) = bone
            && kind == CurveKind::Scale
            && !curve.values.iter().all(|key| is_uniform(key.truncate()))
        {
            self.stretched
                .push(self.armature.skeleton.name(bone).into());
        }
        let key_scale = self.key_scale(bone.copied());
        for key in &mut curve.values {
            match kind {
                CurveKind::Rotation => *key = unit_rotation(*key).into(),
                CurveKind::Scale => *key = Vec4::X * mean_scale(key.truncate()),
                _ => {
                    if !limits::is_sane(key.abs().max_element() * key_scale) {
                        return Err(damaged("it moves a node far too far").into());
                    }
                }
            }
        }
        let curves = match bone {
            Some(&bone) => self.bones.entry(bone).or_default(),
            None => &mut self.root,
        };
        match kind {
            CurveKind::Rotation => curves.rotation = Some(curve),
            CurveKind::Scale => curves.scale = Some(curve),
            _ => curves.position = Some(curve),
        }
        Ok(())
    }

    /// The factor for the positions of `bone`, or else of the root.
    fn key_scale(&self, bone: Option<BoneIndex>) -> f32 {
        let bones = self.armature.skeleton.bones();
        match (bone.and_then(|bone| bones.get(bone)), self.armature.root) {
            (Some(bone), _) => bone.key_scale,
            (None, Some(root)) => root.above.scale,
            (None, None) => 1.0,
        }
    }

    fn add_to(mut self, clip: &mut Clip) -> Result<(), ReadError> {
        let skeleton = &self.armature.skeleton;
        require_sane_scales(skeleton, |bone| self.bones.get(&bone)?.scale_range())?;
        if !self.stretched.is_empty() {
            clip.notes.push(stretch_warning(&self.stretched));
        }
        if let Some(root) = self.armature.root {
            add_root_track(clip, root, self.root);
            if let Some(bone) = self.armature.scene_bone {
                self.bones.insert(bone, against_root(clip));
            }
        }
        for &(bone, rotation) in &self.armature.unkeyed_rotations {
            let curves = self.bones.entry(bone).or_default();
            curves.rotation.get_or_insert(still_rotation(rotation));
        }
        // A clip that has no track for any bone would be shown with no figure.
        if self.bones.is_empty() {
            self.bones.insert(BoneIndex(0), NodeCurves::default());
        }
        for (index, curves) in self.bones {
            if let Some(bone) = skeleton.bones().get(index)
                && let Some(hash) = bone.hash
            {
                let curves = [curves.rotation, curves.position, curves.scale];
                let curves = curves.into_iter().flatten();
                clip.add_track(
                    bone.name.clone(),
                    Target::Bone(hash),
                    Blend::Replace,
                    curves,
                );
            }
        }
        Ok(())
    }
}

impl NodeCurves {
    /// The least and the most that its keys scale by.
    fn scale_range(&self) -> Option<[f32; 2]> {
        let scales = self.scale.as_ref()?.values.iter().map(|key| key.x);
        Some([scales.clone().reduce(f32::min)?, scales.reduce(f32::max)?])
    }
}

/// Adds the root's way through clip space. Its rotation is none where the node is turned as at rest.
fn add_root_track(clip: &mut Clip, root: RootNode, curves: NodeCurves) {
    for scale in curves.scale_range().into_iter().flatten() {
        if (scale * root.above.scale / root.rest.scale - 1.0).abs() > ROOT_SCALE_TOLERANCE {
            clip.notes.push("the scale of its root is not shown".into());
            break;
        }
    }
    let mut rotation = still_rotation(Quat::IDENTITY);
    if let Some(stored) = curves.rotation {
        rotation = stored;
        for key in &mut rotation.values {
            let turned = root.above.rotation * Quat::from_vec4(*key);
            *key = (turned * root.rest.rotation.conjugate()).normalize().into();
        }
    }
    let at_rest = root.rest.translation.extend(0.0);
    let mut position = Curve::new(CurveKind::Position, vec![0.0], vec![at_rest]);
    if let Some(stored) = curves.position {
        position = stored;
        for key in &mut position.values {
            *key = root.above.point(Vec3A::from_vec4(*key)).extend(0.0);
        }
    }
    clip.add_track(
        "Root".into(),
        Target::Root,
        Blend::Replace,
        [rotation, position],
    );
}

/// Returns curves that undo the root motion of `clip` on each of its frames.
fn against_root(clip: &Clip) -> NodeCurves {
    let mut times = Vec::new();
    let mut rotations = Vec::new();
    let mut positions = Vec::new();
    for frame in 0..=clip.timing.last_frame() + 1 {
        let time = clip.timing.time_of(frame as f32).min(clip.timing.duration);
        let undone = clip.root_at(time).inverse();
        times.push(time);
        rotations.push(undone.rotation.into());
        positions.push(undone.translation.extend(0.0));
    }
    NodeCurves {
        rotation: Some(Curve::new(CurveKind::Rotation, times.clone(), rotations)),
        position: Some(Curve::new(CurveKind::Position, times, positions)),
        scale: None,
    }
}

fn still_rotation(rotation: Quat) -> Curve {
    Curve::new(CurveKind::Rotation, vec![0.0], vec![rotation.into()])
}
