//! Binary glTF. The scene has one root; under it each figure has a joint `Root`, which carries the root motion.

mod animation;
mod binary;
mod buffer;
mod mesh;
mod uv;

use std::collections::{BTreeSet, HashMap};
use std::io::Write;
use std::sync::Arc;

use gltf_json::scene::UnitQuaternion;
use gltf_json::{Index, Node, Root, Scene};

use self::animation::ChannelKey;
use self::binary::Binary;
use super::Outcome;
use super::bake::{Baker, point_parents, root_name};
use super::exporter::{Exporter, Item};
use crate::anim::{Figure, Transform};
use crate::problem::Problem;

/// Animations times the channels of each. That is about 9,000 clips of a human, and 300 MB of JSON.
const MOST_CHANNELS: usize = 1_000_000;
/// The file's length is a 32-bit number. This leaves room for the JSON.
const MOST_BINARY_BYTES: usize = 3_500_000_000;
/// The bytes of a rotation key and a translation key.
const KEY_BYTES: usize = 28;

#[derive(Default)]
pub struct Document {
    root: Root,
    buffer: Binary,
    /// Every channel that some animation keys.
    keyed: BTreeSet<ChannelKey>,
    /// The view that animation keys are being added to.
    open_view: Option<Index<gltf_json::buffer::View>>,
    /// What hangs directly from the scene's root.
    top: Vec<Index<Node>>,
    rigs: Vec<Rig>,
    /// Animation and channel, for the channels that `gltf_json` has no type for.
    pointer_channels: Vec<(usize, serde_json::Value)>,
}

/// The nodes of one figure.
struct Rig {
    figure: Arc<Figure>,
    /// `Root`, then each bone.
    joints: Vec<Index<Node>>,
    points: HashMap<(String, Option<usize>), Index<Node>>,
}

impl Exporter for Document {
    /// Adds an animation, and its figure if that is new.
    fn add(&mut self, item: &mut Item, _: &mut dyn Write) -> Outcome<()> {
        let subject = item.posable()?;
        let options = item.job.options;
        let motion = &*subject.motion;
        let clip = &subject.resolved.bound.clip;
        let baker = Baker::new(motion, options, item.job.progress)?;
        self.require_room(&baker)?;
        self.buffer.spill()?;
        let baked = baker.bake()?;
        let known = self
            .rigs
            .iter()
            .position(|rig| Arc::ptr_eq(&rig.figure, motion.figure()))
            .filter(|_| clip.uv.is_none());
        let (mut rig, moving_materials) = match known {
            Some(place) => (self.rigs.swap_remove(place), Vec::new()),
            None => {
                let rig = self.add_joints(motion.figure(), options.scale);
                let materials =
                    self.add_meshes(&rig, &item.meshes(&subject.resolved), options.scale)?;
                (rig, materials)
            }
        };
        let mut nodes = rig.joints.clone();
        for (point, parent) in motion
            .bound()
            .into_iter()
            .flat_map(|bound| &bound.clip.points)
            .zip(point_parents(motion))
        {
            let name = clip
                .tracks
                .get(point.track)
                .map(|track| track.name.clone())
                .unwrap_or_default();
            let above = rig.joints.get(parent.map_or(0, |bone| bone + 1)).copied();
            let node = *rig
                .points
                .entry((name.clone(), parent))
                .or_insert_with(|| self.add_node(&name, Transform::IDENTITY, above));
            // Two points of one name would animate one node twice.
            nodes.push(if nodes.contains(&node) {
                self.add_node(&name, Transform::IDENTITY, above)
            } else {
                node
            });
        }
        self.rigs.push(rig);
        let mut animation = self.animation(item.name, &baked, &nodes, motion)?;
        if clip.uv.is_some() {
            for note in self.add_uv_channels(&mut animation, clip, &baked, &moving_materials) {
                item.warnings.push(Problem::warning(item.name, note));
            }
        }
        self.root.animations.push(animation);
        Ok(())
    }

    fn finish(mut self: Box<Self>, file: &mut dyn Write) -> Outcome<()> {
        self.key_unused_channels();
        let json = self.json()?;
        let total = u32::try_from(28 + json.len() + self.buffer.len())
            .map_err(|_| "the file would pass glTF's limit of 4 GB. Export a file for each clip")?;
        file.write_all(b"glTF\x02\0\0\0")?;
        file.write_all(&total.to_le_bytes())?;
        file.write_all(&(json.len() as u32).to_le_bytes())?;
        file.write_all(b"JSON")?;
        file.write_all(&json)?;
        file.write_all(&(self.buffer.len() as u32).to_le_bytes())?;
        file.write_all(b"BIN\0")?;
        Ok(self.buffer.copy_to(file)?)
    }
}

impl Document {
    /// Refuses an animation before the work of baking it.
    fn require_room(&self, baker: &Baker) -> Outcome<()> {
        let channels = (self.root.animations.len() + 1) * self.keyed.len();
        let bytes = self.buffer.len() + baker.frames.count * baker.joint_count() * KEY_BYTES;
        if channels > MOST_CHANNELS || bytes > MOST_BINARY_BYTES {
            return Err(format!(
                "one .glb holds at most {MOST_CHANNELS} channels and 3.5 GB of keys. Export a file for each clip"
            )
            .into());
        }
        Ok(())
    }

    fn add_node(
        &mut self,
        name: &str,
        rest: Transform,
        parent: Option<Index<Node>>,
    ) -> Index<Node> {
        let node = self.root.push(Node {
            name: Some(name.into()),
            translation: Some(rest.translation.to_array()).filter(|offset| *offset != [0.0; 3]),
            rotation: (rest.rotation != glam::Quat::IDENTITY)
                .then(|| UnitQuaternion(rest.rotation.normalize().to_array())),
            ..Node::default()
        });
        self.adopt(parent, node);
        node
    }

    fn adopt(&mut self, parent: Option<Index<Node>>, child: Index<Node>) {
        if let Some(parent) = parent.and_then(|parent| self.root.nodes.get_mut(parent.value())) {
            parent.children.get_or_insert_default().push(child);
        }
    }

    fn add_joints(&mut self, figure: &Arc<Figure>, scale: f32) -> Rig {
        let bones = figure.skeleton.bones();
        let mut joints = vec![self.add_node(
            &root_name(&figure.skeleton, str::eq),
            Transform::IDENTITY,
            None,
        )];
        joints.extend(bones.iter().map(|bone| {
            self.add_node(
                &bone.name,
                Transform::new(bone.rest.rotation, bone.rest.translation * scale),
                None,
            )
        }));
        for (bone, node) in bones.iter().zip(joints.iter().skip(1)) {
            self.adopt(
                joints
                    .get(bone.parent.map_or(0, |parent| parent + 1))
                    .copied(),
                *node,
            );
        }
        self.top.extend(joints.first());
        Rig {
            figure: figure.clone(),
            joints,
            points: HashMap::new(),
        }
    }

    /// Completes the scene, and returns the JSON chunk.
    fn json(&mut self) -> Outcome<Vec<u8>> {
        let top = self.root.push(Node {
            name: Some("Armature".into()),
            children: Some(std::mem::take(&mut self.top)),
            ..Node::default()
        });
        self.root.scene = Some(self.root.push(Scene {
            nodes: vec![top],
            name: None,
            extensions: None,
            extras: None,
        }));
        self.root.push(gltf_json::Buffer {
            byte_length: self.buffer.len().into(),
            name: None,
            uri: None,
            extensions: None,
            extras: None,
        });
        self.root.asset.generator = Some(concat!("Ganiview ", env!("CARGO_PKG_VERSION")).into());
        let mut json = if self.pointer_channels.is_empty() {
            serde_json::to_vec(&self.root)?
        } else {
            self.json_with_pointers()?
        };
        json.resize(json.len().next_multiple_of(4), b' ');

        Ok(json)
    }
}
