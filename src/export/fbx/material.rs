//! Materials, with their textures embedded as PNG.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DVec3;

use super::geometry::UV_SET_NAMES;
use super::objects::{Class, ObjectId, Objects};
use super::record::property;
use crate::anim::{Mesh, Texture, UvSet, Wrap};
use crate::export::images::{PngCache, Recipe, linear};
use crate::export::naming::{UniqueNames, safe_name};
use crate::export::outcome::Outcome;
use crate::export::shading::{Opacity, Shading};

/// Adds the materials of a file, and embeds each image once however many of them use it.
#[derive(Default)]
pub struct Materials {
    /// The images so far, by the key of their recipe.
    images: HashMap<u64, EmbeddedImage>,
    /// The meshes that the images came from. While they live, no other image can get their keys.
    sources: Vec<Arc<[Mesh]>>,
    /// Importers unpack the images into one folder, and merge materials that have one name.
    file_names: UniqueNames,
    material_names: UniqueNames,
    /// How many bytes the images take.
    pub byte_count: usize,
}

#[derive(Clone)]
struct EmbeddedImage {
    id: ObjectId,
    name: String,
}

impl Materials {
    /// Keeps `meshes` in memory. The caller must do this for all whose materials it adds.
    pub fn keep(&mut self, meshes: &Arc<[Mesh]>) {
        self.sources.push(meshes.clone());
    }

    /// Adds the material at `position` among those of `mesh`.
    pub fn add(
        &mut self,
        objects: &mut Objects,
        mesh: &Mesh,
        position: usize,
        pngs: &PngCache,
    ) -> Outcome<ObjectId> {
        let material = &mesh.materials[position];
        let shading = Shading::of(mesh, position);
        let name = self.material_names.claim(&shading.name);
        let id = add_material(objects, &name, shading.colour);
        if let Some(texture) = &material.texture
            && let Some(image) = &texture.image
        {
            let recipe = Recipe::of_base_colour(image, material);
            let image = self.embed(
                objects,
                &recipe,
                &image_name(texture, &name, "colour"),
                pngs,
            )?;
            let base = add_texture(objects, &image, texture.wrap, UvSet::First);
            objects.connect_to_property(base, id, "DiffuseColor");
            if shading.opacity != Opacity::Opaque {
                objects.connect_to_property(base, id, "TransparentColor");
            }
        }
        if let Some(texture) = &material.normal_map
            && let Some(image) = &texture.image
        {
            let recipe = Recipe::of_normal_map(image);
            let image = self.embed(
                objects,
                &recipe,
                &image_name(texture, &name, "normals"),
                pngs,
            )?;
            let normals = add_texture(objects, &image, texture.wrap, texture.uv_set);
            objects.connect_to_property(normals, id, "NormalMap");
        }
        Ok(id)
    }

    fn embed(
        &mut self,
        objects: &mut Objects,
        recipe: &Recipe,
        name: &str,
        pngs: &PngCache,
    ) -> Outcome<EmbeddedImage> {
        if let Some(image) = self.images.get(&recipe.key()) {
            return Ok(image.clone());
        }
        let png = pngs.png(recipe)?;
        self.byte_count += png.len();
        let name = self.file_names.claim(&safe_name(name));
        let file_name = format!("{name}.png");
        let id = objects.add(Class::IMAGE, &name, |record| {
            record
                .field("Type", "Clip")
                // Without this, the SDK does not unpack the image.
                .properties([property::path("Path", &file_name)])
                .field("UseMipMap", 0)
                .field("Filename", file_name.as_str())
                .field("RelativeFilename", file_name.as_str())
                .field("Content", png.to_vec())
        });
        let image = EmbeddedImage { id, name };
        self.images.insert(recipe.key(), image.clone());
        Ok(image)
    }
}

/// The name of `texture` less any folders and extension, or else one made of its material and role.
fn image_name(texture: &Texture, material_name: &str, role: &str) -> String {
    let file_name = texture.name.rsplit(['/', '\\']).next().unwrap_or_default();
    match file_name.rsplit_once('.') {
        Some((stem, _)) => stem.into(),
        None if file_name.is_empty() => format!("{material_name}_{role}"),
        None => file_name.into(),
    }
}

/// Adds a matt material.
fn add_material(objects: &mut Objects, name: &str, [red, green, blue, alpha]: [u8; 4]) -> ObjectId {
    let colour = DVec3::from([red, green, blue].map(|part| f64::from(linear(part))));
    let opacity = f64::from(alpha) / 255.0;
    objects.add(Class::MATERIAL, name, |record| {
        record
            .field("Version", 102)
            .field("ShadingModel", "Phong")
            .field("MultiLayer", 0)
            .properties([
                property::colour("DiffuseColor", colour),
                property::colour("AmbientColor", DVec3::ZERO),
                property::colour("SpecularColor", DVec3::ZERO),
                property::number("SpecularFactor", 0.0),
                property::number("Shininess", 0.0),
                property::number("ShininessExponent", 0.0),
                property::number("ReflectionFactor", 0.0),
                property::colour("TransparentColor", DVec3::splat(1.0 - opacity)),
                property::number("TransparencyFactor", 1.0 - opacity),
                property::number("Opacity", opacity),
            ])
    })
}

fn add_texture(
    objects: &mut Objects,
    image: &EmbeddedImage,
    wrap: [Wrap; 2],
    uv_set: UvSet,
) -> ObjectId {
    let name = &image.name;
    let file_name = format!("{name}.png");
    let id = objects.add(Class::TEXTURE, name, |record| {
        record
            .field("Type", "TextureVideoClip")
            .field("Version", 202)
            .field("TextureName", Class::TEXTURE.qualify(name))
            .properties([
                property::text("UVSet", UV_SET_NAMES[uv_set as usize]),
                property::choice("WrapModeU", wrap_mode(wrap[0])),
                property::choice("WrapModeV", wrap_mode(wrap[1])),
                property::switched_on("UseMaterial"),
            ])
            .field("Media", Class::IMAGE.qualify(name))
            .field("FileName", file_name.as_str())
            .field("RelativeFilename", file_name.as_str())
    });
    objects.connect(image.id, id);
    id
}

/// FBX cannot mirror a texture.
fn wrap_mode(wrap: Wrap) -> i32 {
    match wrap {
        Wrap::Repeat | Wrap::Mirror => 0,
        Wrap::Clamp => 1,
    }
}
