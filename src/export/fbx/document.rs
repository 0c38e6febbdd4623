//! Gathers takes into one `.fbx`.

use std::collections::{BTreeMap, HashMap};
use std::io::{Cursor, Write};

use fbxcel::low::FbxVersion;
use fbxcel::writer::v7400::binary::{FbxFooter, Writer};

use super::armature::{Armature, Parent, model};
use super::geometry::Geometry;
use super::header::{FOOTER_ID, header};
use super::material::Materials;
use super::objects::{Class, Objects};
use super::record::Record;
use super::skin::Skin;
use super::take::{BYTES_PER_KEY, Take};
use crate::anim::{Mesh, Transform};
use crate::export::bake::Baker;
use crate::export::exported_scene::{ExportedActor, ExportedScene, SkeletonKey};
use crate::export::exporter::{Content, Exporter, Item};
use crate::export::images::PngCache;
use crate::export::outcome::Outcome;
use crate::scene::ActorId;

/// The most bytes of keys and images. The file is put together in memory, and importers read it
/// whole.
const MOST_BYTES: usize = 1_000_000_000;

/// Writes any number of takes, with their figures, as one `.fbx`.
#[derive(Default)]
pub struct Document {
    objects: Objects,
    materials: Materials,
    /// The armature that each actor's takes play on.
    armatures: HashMap<SkeletonKey, Armature>,
    takes: Vec<Take>,
    take_bytes: usize,
}

impl Exporter for Document {
    /// Adds a take of the whole scene, and the figures that are new.
    fn add(&mut self, item: &mut Item, _: &mut dyn Write) -> Outcome<()> {
        let subject = item.skeletal_subject()?;
        let scene = ExportedScene::of(item, &subject)?;
        if let Content::AtRest(_) = item.content {
            for (actor, place) in scene.actors.iter().zip(scene.places_at_rest()) {
                self.add_actor(item, actor, place)?;
            }
            return Ok(());
        }
        let mut bakers = scene.bakers(item)?;
        self.require_room(bakers.iter().map(Baker::transform_count).sum())?;
        let mut baked = Vec::new();
        for baker in &mut bakers {
            baked.push(baker.bake()?);
        }

        let mut take = Take::new(item.name, bakers[0].frames);
        for ((actor, baker), baked) in scene.actors.iter().zip(&bakers).zip(baked) {
            let key = actor.skeleton_key();
            if !self.armatures.contains_key(&key) {
                self.add_actor(item, actor, Transform::IDENTITY)?;
            }
            if let Some(armature) = self.armatures.get_mut(&key) {
                let models = armature.models_with(&mut self.objects, &baker.points);
                take.add_actor(&baked, &armature.rest_pose, &models);
            }
        }
        self.take_bytes += take.byte_count();
        self.takes.push(take);
        Ok(())
    }

    fn finish(mut self: Box<Self>, file: &mut dyn Write) -> Outcome<()> {
        let mut writer = Writer::new(Cursor::new(Vec::new()), FbxVersion::V7_4)?;
        for record in header(self.takes.first(), &self.object_counts()) {
            record.write(&mut writer)?;
        }

        writer.new_node("Objects")?;
        write_pending(&mut self.objects, &mut writer)?;
        let mut summaries = Record::new("Takes").field("Current", "");
        for take in self.takes {
            take.add_to(&mut self.objects);
            write_pending(&mut self.objects, &mut writer)?;
            summaries = summaries.child(take.summary());
        }
        writer.close_node()?;

        writer.new_node("Connections")?;
        for record in self.objects.connection_records() {
            record.write(&mut writer)?;
        }
        writer.close_node()?;
        summaries.write(&mut writer)?;

        let footer = FbxFooter {
            unknown1: Some(&FOOTER_ID),
            ..FbxFooter::default()
        };
        Ok(file.write_all(writer.finalize(&footer)?.get_ref())?)
    }
}

impl Document {
    /// Fails if the file cannot take an animation of so many `transforms`.
    fn require_room(&self, transforms: usize) -> Outcome<()> {
        if self.take_bytes + self.materials.byte_count + transforms * BYTES_PER_KEY > MOST_BYTES {
            let message = "one .fbx holds at most 1 GB of keys and textures. \
                           Export a file for each clip";
            return Err(message.into());
        }
        Ok(())
    }

    /// Adds the armature and the meshes of `actor`. Any actor but the main one gets a model of its
    /// own, which stands at `place`.
    fn add_actor(
        &mut self,
        item: &mut Item,
        actor: &ExportedActor,
        place: Transform,
    ) -> Outcome<()> {
        let mut parent = Parent::SCENE;
        if actor.id != ActorId::MAIN {
            parent = Parent::add(&mut self.objects, &actor.name, place);
        }
        let armature = Armature::add(&mut self.objects, &actor.rest_pose, parent);
        let meshes = item.meshes(&actor.resolved);
        self.materials.keep(&meshes);
        for mesh in meshes.iter() {
            self.add_mesh(mesh, &armature, &item.job.pngs)?;
        }
        self.armatures.insert(actor.skeleton_key(), armature);
        Ok(())
    }

    fn add_mesh(&mut self, mesh: &Mesh, armature: &Armature, pngs: &PngCache) -> Outcome<()> {
        let mut geometry = Geometry::of(mesh);
        if geometry.vertices.is_empty() {
            return Ok(());
        }
        let objects = &mut self.objects;
        let name = format!("{} mesh", mesh.name);
        let mesh_model = objects.add(Class::MESH, &name, |record| {
            model(record, Transform::IDENTITY)
        });
        objects.connect(mesh_model, armature.parent.id);

        let skin = Skin::bind(&mut geometry.vertices, mesh, &armature.rest_pose);
        let skin = skin.add_to(objects, armature, mesh_model, &mesh.name);
        let shape = objects.add(Class::GEOMETRY, &mesh.name, |record| geometry.fill(record));
        objects.connect(shape, mesh_model);
        objects.connect(skin, shape);
        // Triangles number the materials in the order of these connections.
        for &position in &geometry.materials {
            let material = self.materials.add(objects, mesh, position, pngs)?;
            objects.connect(material, mesh_model);
        }
        Ok(())
    }

    /// How many objects the file will have, by the name of their record.
    fn object_counts(&self) -> BTreeMap<&'static str, usize> {
        let mut counts = BTreeMap::new();
        for record in &self.objects.records {
            *counts.entry(record.name()).or_default() += 1;
        }
        for (class, count) in self.takes.iter().flat_map(Take::object_counts) {
            *counts.entry(class.record).or_default() += count;
        }
        counts
    }
}

/// Writes the objects that were added since the last call, and frees them.
fn write_pending(objects: &mut Objects, writer: &mut Writer<Cursor<Vec<u8>>>) -> Outcome<()> {
    for record in objects.records.drain(..) {
        record.write(writer)?;
    }
    Ok(())
}
