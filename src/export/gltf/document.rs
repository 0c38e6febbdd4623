//! Gathers animations into one `.glb`.

use std::collections::{BTreeSet, HashMap};
use std::io::Write;

use gltf_json::{Animation, Index, Material, Node};

use super::animation::{ChannelTarget, add_node_channels, empty_animation, key_unused_targets};
use super::armature::{Armature, group_top_nodes};
use super::binary::{ALIGNMENT, Binary};
use super::builder::Builder;
use super::extras::extras;
use super::mesh::add_meshes;
use super::uv::{PointerChannel, TextureKeys, json_with_pointers};
use crate::anim::Transform;
use crate::export::bake::{Baked, Baker};
use crate::export::channels::{NeededChannel, needed_channels};
use crate::export::exported_scene::{ExportedActor, ExportedScene, SkeletonKey};
use crate::export::exporter::{Content, Exporter, Item, moves_textures};
use crate::export::joints::PointJoint;
use crate::export::outcome::Outcome;
use crate::problem::Problem;
use crate::scene::ActorId;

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
    /// The armature that each actor's clips play on. It keeps the figure, and so its address.
    armatures: HashMap<SkeletonKey, Armature>,
    /// What some animation poses. Every animation must key all of it.
    posed_targets: BTreeSet<ChannelTarget>,
    /// The channels that move textures, by the number of their animation.
    pointer_channels: HashMap<usize, Vec<PointerChannel>>,
}

/// One actor's share of an animation, which is not yet in the file.
struct BakedActor<'a> {
    actor: &'a ExportedActor,
    points: Vec<PointJoint>,
    baked: Baked,
    channels: Vec<NeededChannel>,
}

/// What an animation's channels can move.
struct Targets {
    /// The node of each joint.
    nodes: Vec<Index<Node>>,
    materials: Vec<Index<Material>>,
}

impl<'a> BakedActor<'a> {
    fn new(actor: &'a ExportedActor, mut baker: Baker) -> Outcome<Self> {
        let baked = baker.bake()?;
        Ok(Self {
            actor,
            channels: needed_channels(&baked, &actor.rest_pose, baker.points.len()),
            points: baker.points,
            baked,
        })
    }

    /// A clip that moves textures leaves its bones at rest, so other clips have nothing to undo.
    fn poses_bones(&self) -> bool {
        !moves_textures(&self.actor.resolved.bound.clip)
    }
}

impl Exporter for Document {
    /// Adds an animation of the whole scene, and the figures that are new.
    fn add(&mut self, item: &mut Item, _: &mut dyn Write) -> Outcome<()> {
        let subject = item.posable_subject()?;
        let scene = ExportedScene::of(item, &subject)?;
        if let Content::AtRest(_) = item.content {
            return self.add_at_rest(item, &scene);
        }
        let bakers = scene.bakers(item)?;
        let frames = bakers[0].frames;
        let transforms = bakers.iter().map(Baker::transform_count).sum();
        // A file that is full already refuses the clip before the work of baking it.
        self.require_room(transforms, 0)?;
        self.builder.binary.spill()?;

        let mut shares = Vec::new();
        for (actor, baker) in scene.actors.iter().zip(bakers) {
            shares.push(BakedActor::new(actor, baker)?);
        }
        let new_targets = shares.iter().map(|share| self.count_new_targets(share));
        self.require_room(transforms, new_targets.sum())?;

        let mut animation = empty_animation(item.name);
        animation.extras = Some(extras(&*subject.motion, frames)?);
        let mut pointers = Vec::new();
        for share in &shares {
            pointers.extend(self.add_share(item, share, &mut animation)?);
        }
        if !pointers.is_empty() {
            let number = self.builder.root.animations.len();
            self.pointer_channels.insert(number, pointers);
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
    /// Adds each actor where it stands at the start, with no animation.
    fn add_at_rest(&mut self, item: &mut Item, scene: &ExportedScene) -> Outcome<()> {
        for (actor, place) in scene.actors.iter().zip(scene.places_at_rest()) {
            self.prepare_targets(item, actor, &[], place)?;
        }
        Ok(())
    }

    /// Adds the channels of one actor to `animation`, and returns those that move its textures.
    fn add_share(
        &mut self,
        item: &mut Item,
        share: &BakedActor,
        animation: &mut Animation,
    ) -> Outcome<Vec<PointerChannel>> {
        let targets =
            self.prepare_targets(item, share.actor, &share.points, Transform::IDENTITY)?;
        let builder = &mut self.builder;
        let first_channel = animation.channels.len();
        add_node_channels(
            builder,
            animation,
            &share.channels,
            &share.baked,
            &targets.nodes,
        );
        if share.poses_bones() {
            let keyed = animation.channels[first_channel..].iter();
            self.posed_targets.extend(keyed.map(ChannelTarget::of));
            return Ok(Vec::new());
        }
        let keys = TextureKeys::sample(&share.actor.resolved.bound.clip, share.baked.frames);
        let pointers = keys.add_to(builder, animation, &targets.materials);
        for omission in keys.omissions {
            item.warnings.push(Problem::warning(item.name, omission));
        }
        Ok(pointers)
    }

    /// Fails if the file cannot take an animation of so many `transforms`, which poses
    /// `new_targets` that no other does.
    fn require_room(&self, transforms: usize, new_targets: usize) -> Outcome<()> {
        let animations = self.builder.root.animations.len() + 1;
        let channels = animations * (self.posed_targets.len() + new_targets);
        let bytes = self.builder.binary.len() + transforms * BYTES_PER_TRANSFORM;
        if channels > MOST_CHANNELS || bytes > MOST_BINARY_BYTES {
            let message = format!(
                "one .glb holds at most {MOST_CHANNELS} channels and 3.5 GB of keys. \
                 Export a file for each clip"
            );
            return Err(message.into());
        }
        Ok(())
    }

    /// How many channels of `share` move something that no animation in the file poses yet.
    fn count_new_targets(&self, share: &BakedActor) -> usize {
        if !share.poses_bones() {
            return 0;
        }
        let BakedActor {
            points, channels, ..
        } = share;
        let Some(armature) = self.armatures.get(&share.actor.skeleton_key()) else {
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

    /// Adds what `actor` plays on, as far as the file lacks it. A clip that moves textures gets
    /// a copy of its own, because its materials are set up for that one clip.
    ///
    /// Any actor but the main one gets a node of its own, which stands at `place`.
    fn prepare_targets(
        &mut self,
        item: &mut Item,
        actor: &ExportedActor,
        points: &[PointJoint],
        place: Transform,
    ) -> Outcome<Targets> {
        let key = actor.skeleton_key();
        let clip = &actor.resolved.bound.clip;
        if !moves_textures(clip)
            && let Some(armature) = self.armatures.get_mut(&key)
        {
            return Ok(Targets {
                nodes: armature.nodes_with(&mut self.builder, points),
                materials: Vec::new(),
            });
        }
        let meshes = item.meshes(&actor.resolved);
        let first_node = self.builder.top_nodes.len();
        let mut armature = Armature::add(&mut self.builder, &actor.rest_pose);
        let materials = add_meshes(&mut self.builder, &armature, &meshes, clip, item.job)?;
        if actor.id != ActorId::MAIN {
            group_top_nodes(&mut self.builder, first_node, &actor.name, place);
        }
        let nodes = armature.nodes_with(&mut self.builder, points);
        self.armatures.entry(key).or_insert(armature);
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
