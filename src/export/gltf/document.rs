//! Gathers animations into one `.glb`.

use std::collections::{BTreeSet, HashMap};
use std::io::Write;
use std::sync::Arc;

use gltf_json::{Index, Material, Node};

use super::animation::{ChannelTarget, key_unused_targets, node_animation};
use super::armature::{Armature, rest_transforms};
use super::binary::{ALIGNMENT, Binary};
use super::builder::Builder;
use super::channels::{NeededChannel, needed_channels};
use super::extras::extras;
use super::mesh::add_meshes;
use super::uv::{PointerChannel, TextureKeys, json_with_pointers};
use crate::anim::Figure;
use crate::export::bake::Baker;
use crate::export::exporter::{Content, Exporter, Item, moves_textures};
use crate::export::joints::PointJoint;
use crate::export::outcome::Outcome;
use crate::export::selection::Subject;
use crate::problem::Problem;

/// The most animations times channels: about 9,000 clips of a human, and 300 MB of JSON.
const MOST_CHANNELS: usize = 1_000_000;
/// The file's length is a 32-bit number. This leaves room for the JSON.
const MOST_BINARY_BYTES: usize = 3_500_000_000;
/// The size of a rotation key and a translation key.
const BYTES_PER_TRANSFORM: usize = 28;
/// The size of the file's header and the headers of its two chunks.
const HEADER_BYTES: usize = 28;
const GLB_VERSION: u32 = 2;

/// Writes any number of animations, with their figures, as one `.glb`.
#[derive(Default)]
pub struct Document {
    builder: Builder,
    /// The armature that each figure's clips play on. It keeps the figure, and so its address.
    armatures: HashMap<*const Figure, Armature>,
    /// What some animation poses. Every animation must key all of it.
    posed_targets: BTreeSet<ChannelTarget>,
    /// The channels that move textures, by the number of their animation.
    pointer_channels: HashMap<usize, Vec<PointerChannel>>,
}

/// What an animation's channels can move.
struct Targets {
    /// The node of each joint.
    nodes: Vec<Index<Node>>,
    materials: Vec<Index<Material>>,
}

impl Exporter for Document {
    /// Adds an animation, and its figure if that is new.
    fn add(&mut self, item: &mut Item, _: &mut dyn Write) -> Outcome<()> {
        let subject = item.posable_subject()?;
        if let Content::AtRest(_) = item.content {
            self.prepare_targets(item, &subject, &[])?;
            return Ok(());
        }
        let motion = &*subject.motion;
        let clip = &subject.resolved.bound.clip;
        let mut baker = Baker::new(motion, item.job)?;
        // A file that is full already refuses the clip before the work of baking it.
        self.require_room(&baker, 0)?;
        self.builder.binary.spill()?;

        let baked = baker.bake()?;
        let skeleton = &motion.figure().skeleton;
        let rests = rest_transforms(skeleton, &baker.points, item.job.options.scale);
        let channels = needed_channels(&baked, &rests, skeleton);
        // A clip that moves textures leaves its bones at rest, so other clips have nothing to undo.
        let poses_bones = !moves_textures(clip);
        if poses_bones {
            let new_targets = self.count_new_targets(motion.figure(), &baker.points, &channels);
            self.require_room(&baker, new_targets)?;
        }

        let targets = self.prepare_targets(item, &subject, &baker.points)?;
        let mut animation = node_animation(&mut self.builder, &channels, &baked, &targets.nodes);
        animation.name = Some(item.name.into());
        animation.extras = Some(extras(motion, baked.frames)?);
        if poses_bones {
            let keyed = animation.channels.iter().map(ChannelTarget::of);
            self.posed_targets.extend(keyed);
        } else {
            let keys = TextureKeys::sample(clip, baked.frames);
            let pointers = keys.add_to(&mut self.builder, &mut animation, &targets.materials);
            if !pointers.is_empty() {
                let number = self.builder.root.animations.len();
                self.pointer_channels.insert(number, pointers);
            }
            for omission in keys.omissions {
                item.warnings.push(Problem::warning(item.name, omission));
            }
        }
        self.builder.root.animations.push(animation);
        Ok(())
    }

    fn finish(mut self: Box<Self>, file: &mut dyn Write) -> Outcome<()> {
        key_unused_targets(&mut self.builder, &self.posed_targets);
        self.builder.complete();
        let json = if self.pointer_channels.is_empty() {
            serde_json::to_vec(&self.builder.root)?
        } else {
            json_with_pointers(self.builder.root, &self.pointer_channels)?
        };
        write_glb(json, self.builder.binary, file)
    }
}

impl Document {
    /// Fails if the file cannot take the animation of `baker`, which poses `new_targets` that no
    /// other does.
    fn require_room(&self, baker: &Baker, new_targets: usize) -> Outcome<()> {
        let animations = self.builder.root.animations.len() + 1;
        let channels = animations * (self.posed_targets.len() + new_targets);
        let bytes = self.builder.binary.len() + baker.transform_count() * BYTES_PER_TRANSFORM;
        if channels > MOST_CHANNELS || bytes > MOST_BINARY_BYTES {
            let message = format!(
                "one .glb holds at most {MOST_CHANNELS} channels and 3.5 GB of keys. \
                 Export a file for each clip"
            );
            return Err(message.into());
        }
        Ok(())
    }

    /// How many of `channels` move something that no animation in the file poses yet.
    fn count_new_targets(
        &self,
        figure: &Arc<Figure>,
        points: &[PointJoint],
        channels: &[NeededChannel],
    ) -> usize {
        let Some(armature) = self.armatures.get(&Arc::as_ptr(figure)) else {
            return channels.len();
        };
        let is_new = |channel: &&NeededChannel| match armature.find_node(channel.joint, points) {
            Some(node) => !self.posed_targets.contains(&ChannelTarget {
                node,
                property: channel.property,
            }),
            None => true,
        };
        channels.iter().filter(is_new).count()
    }

    /// Adds what `subject` plays on, as far as the file lacks it. A clip that moves textures gets
    /// a copy of its own, because its materials are set up for that one clip.
    fn prepare_targets(
        &mut self,
        item: &mut Item,
        subject: &Subject,
        points: &[PointJoint],
    ) -> Outcome<Targets> {
        let figure = subject.motion.figure();
        if !moves_textures(&subject.resolved.bound.clip)
            && let Some(armature) = self.armatures.get_mut(&Arc::as_ptr(figure))
        {
            return Ok(Targets {
                nodes: armature.nodes_with(&mut self.builder, points),
                materials: Vec::new(),
            });
        }
        let scale = item.job.options.scale;
        let meshes = item.meshes(&subject.resolved);
        let mut armature = Armature::add(&mut self.builder, figure, scale);
        let clip = &subject.resolved.bound.clip;
        let materials = add_meshes(&mut self.builder, &armature, &meshes, clip, item.job)?;
        let nodes = armature.nodes_with(&mut self.builder, points);
        self.armatures
            .entry(Arc::as_ptr(figure))
            .or_insert(armature);
        Ok(Targets { nodes, materials })
    }
}

/// Writes the container: a header, the JSON chunk, then the binary chunk.
fn write_glb(mut json: Vec<u8>, mut binary: Binary, file: &mut dyn Write) -> Outcome<()> {
    json.resize(json.len().next_multiple_of(ALIGNMENT), b' ');
    let Ok(file_length) = u32::try_from(HEADER_BYTES + json.len() + binary.len()) else {
        return Err("the file would pass glTF's limit of 4 GB. Export a file for each clip".into());
    };
    file.write_all(b"glTF")?;
    file.write_all(&GLB_VERSION.to_le_bytes())?;
    file.write_all(&file_length.to_le_bytes())?;

    file.write_all(&(json.len() as u32).to_le_bytes())?;
    file.write_all(b"JSON")?;
    file.write_all(&json)?;

    file.write_all(&(binary.len() as u32).to_le_bytes())?;
    file.write_all(b"BIN\0")?;
    Ok(binary.copy_to(file)?)
}
