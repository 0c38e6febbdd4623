//! Meshes, skins and materials.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Mat4, Vec3};
use gltf_json::accessor::ComponentType::{F32, U16, U32};
use gltf_json::accessor::Type;
use gltf_json::buffer::Target::{ArrayBuffer, ElementArrayBuffer};
use gltf_json::material::{AlphaMode, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor};
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::texture::{Info, WrappingMode};
use gltf_json::validation::Checked::{self, Valid};
use gltf_json::{Accessor, Index, Node, Skin};
use image::ImageEncoder;

use super::{Document, Rig};
use crate::anim::{Image, Material, Mesh, Texture, Vertex, Wrap};
use crate::export::Outcome;

const NEUTRAL: [u8; 4] = [200, 200, 200, 255];

/// Images already in the file.
type Images = Vec<(Arc<Image>, Index<gltf_json::Image>)>;

/// A part of an sRGB colour, as glTF stores factors and vertex colours.
fn linear(part: u8) -> f32 {
    (f32::from(part) / 255.0).powf(2.2)
}

/// A texture that is either there or not is a cut-out, which needs no sorting; anything between is blended.
fn alpha_mode(material: &Material) -> AlphaMode {
    let image = material
        .texture
        .as_ref()
        .and_then(|texture| texture.image.as_ref());
    let mut alphas = image
        .into_iter()
        .flat_map(|image| &image.pixels)
        .map(|[.., alpha]| *alpha);
    let is_see_through = material.colour.is_some_and(|[.., alpha]| alpha < 255);
    if is_see_through || alphas.clone().any(|alpha| alpha > 0 && alpha < 255) {
        AlphaMode::Blend
    } else if alphas.any(|alpha| alpha == 0) {
        AlphaMode::Mask
    } else {
        AlphaMode::Opaque
    }
}

impl Document {
    /// Returns the materials that a UV animation moves.
    pub(super) fn add_meshes(
        &mut self,
        rig: &Rig,
        meshes: &[Mesh],
        scale: f32,
    ) -> Outcome<Vec<Index<gltf_json::Material>>> {
        // Even with no mesh there is a skin: importers build an armature from it, and loose objects otherwise.
        let rest: Vec<Mat4> = std::iter::once(Mat4::IDENTITY)
            .chain(
                rig.figure
                    .skeleton
                    .rest_pose()
                    .iter()
                    .map(|bone| bone.inverse().matrix()),
            )
            .collect();
        let (mut skins, mut images, mut moving) = (Vec::new(), Images::new(), Vec::new());
        for mesh in meshes
            .iter()
            .filter(|mesh| mesh.surfaces.iter().any(|surface| !mesh.is_hidden(surface)))
        {
            let slot = |joint: &crate::anim::Joint| joint.bone.map_or(0, |bone| bone + 1);
            let mut binds = rest.clone();
            mesh.joints.iter().rev().for_each(|joint| {
                binds
                    .get_mut(slot(joint))
                    .into_iter()
                    .for_each(|bind| *bind = joint.inverse_bind)
            });
            let attributes = self.add_vertices(
                mesh,
                &mesh
                    .joints
                    .iter()
                    .map(|joint| slot(joint) as u16)
                    .collect::<Vec<_>>(),
                scale,
            );
            let (mut primitives, mut materials) = (Vec::new(), BTreeMap::new());
            for (surface, source) in mesh
                .surfaces
                .iter()
                .filter(|surface| !mesh.is_hidden(surface))
                .filter_map(|surface| Some((surface, mesh.materials.get(surface.material)?)))
            {
                if let std::collections::btree_map::Entry::Vacant(entry) =
                    materials.entry(surface.material)
                {
                    let spare_name = format!("{} material {}", mesh.name, surface.material + 1);
                    let material =
                        *entry.insert(self.add_material(source, spare_name, &mut images)?);
                    moving.extend(source.animated.then_some(material));
                }
                let indices = Some(self.add_array(
                    &surface.indices,
                    Type::Scalar,
                    U32,
                    Some(ElementArrayBuffer),
                ));
                let material = materials.get(&surface.material).copied();
                primitives.push(Primitive {
                    attributes: attributes.clone(),
                    indices,
                    material,
                    mode: Valid(Mode::Triangles),
                    targets: None,
                    extensions: None,
                    extras: None,
                });
            }
            let data = self.root.push(gltf_json::Mesh {
                name: Some(mesh.name.clone()),
                primitives,
                weights: None,
                extensions: None,
                extras: None,
            });
            let skin = Some(self.skin(rig, binds, scale, &mut skins));
            self.top.push(self.root.push(Node {
                name: Some(format!("{} mesh", mesh.name)),
                mesh: Some(data),
                skin,
                ..Node::default()
            }));
        }
        if skins.is_empty() {
            self.skin(rig, rest, scale, &mut skins);
        }
        Ok(moving)
    }

    fn skin(
        &mut self,
        rig: &Rig,
        binds: Vec<Mat4>,
        scale: f32,
        known: &mut Vec<(Vec<Mat4>, Index<Skin>)>,
    ) -> Index<Skin> {
        if let Some((_, skin)) = known.iter().find(|(other, _)| *other == binds) {
            return *skin;
        }
        let scaled: Vec<Mat4> = binds
            .iter()
            .map(|bind| Mat4 {
                w_axis: (bind.w_axis.truncate() * scale).extend(1.0),
                ..*bind
            })
            .collect();
        let inverse_bind_matrices = Some(self.add_array(&scaled, Type::Mat4, F32, None));
        let skin = self.root.push(Skin {
            inverse_bind_matrices,
            joints: rig.joints.clone(),
            skeleton: rig.joints.first().copied(),
            name: None,
            extensions: None,
            extras: None,
        });
        known.push((binds, skin));
        skin
    }

    /// `slots` gives the place in the skin of each of the mesh's joints.
    fn add_vertices(
        &mut self,
        mesh: &Mesh,
        slots: &[u16],
        scale: f32,
    ) -> BTreeMap<Checked<Semantic>, Index<Accessor>> {
        fn column<T>(mesh: &Mesh, field: impl Fn(&Vertex) -> T) -> Vec<T> {
            mesh.vertices.iter().map(field).collect()
        }
        let positions = column(mesh, |vertex| vertex.position * scale);
        let (min, max) = positions
            .iter()
            .fold((Vec3::MAX, Vec3::MIN), |(min, max), position| {
                (min.min(*position), max.max(*position))
            });
        let position = self.add_array(&positions, Type::Vec3, F32, Some(ArrayBuffer));
        self.set_bounds(position, &min.to_array(), &max.to_array());
        let joints = column(mesh, |vertex| {
            let mut joints = vertex
                .joints
                .map(|joint| slots.get(usize::from(joint)).copied().unwrap_or(0));
            joints
                .iter_mut()
                .zip(vertex.weights)
                .filter(|(_, weight)| *weight == 0.0)
                .for_each(|(joint, _)| *joint = 0);
            joints
        });
        let mut attributes = vec![
            (Semantic::Positions, position),
            (
                Semantic::Normals,
                self.add_array(
                    &column(mesh, |vertex| vertex.normal),
                    Type::Vec3,
                    F32,
                    Some(ArrayBuffer),
                ),
            ),
            (
                Semantic::TexCoords(0),
                self.add_array(
                    &column(mesh, |vertex| vertex.uvs[0]),
                    Type::Vec2,
                    F32,
                    Some(ArrayBuffer),
                ),
            ),
            (
                Semantic::Joints(0),
                self.add_array(&joints, Type::Vec4, U16, Some(ArrayBuffer)),
            ),
            (
                Semantic::Weights(0),
                self.add_array(
                    &column(mesh, |vertex| vertex.weights),
                    Type::Vec4,
                    F32,
                    Some(ArrayBuffer),
                ),
            ),
        ];
        if mesh
            .vertices
            .iter()
            .any(|vertex| vertex.colour[..3] != [255; 3])
        {
            // Like the viewport, this leaves out a vertex's alpha, which games use for other things.
            let colours = column(
                mesh,
                |Vertex {
                     colour: [red, green, blue, _],
                     ..
                 }| [*red, *green, *blue].map(linear),
            );
            attributes.push((
                Semantic::Colors(0),
                self.add_array(&colours, Type::Vec3, F32, Some(ArrayBuffer)),
            ));
        }

        attributes
            .into_iter()
            .map(|(semantic, accessor)| (Valid(semantic), accessor))
            .collect()
    }

    /// `spare_name` serves if the material has no texture to be named after. Blender cannot animate a nameless one.
    fn add_material(
        &mut self,
        material: &Material,
        spare_name: String,
        images: &mut Images,
    ) -> Outcome<Index<gltf_json::Material>> {
        let texture = material
            .texture
            .as_ref()
            .and_then(|texture| Some(self.add_texture(texture, texture.image.as_ref()?, images)))
            .transpose()?;
        let [red, green, blue, alpha] =
            material
                .colour
                .unwrap_or(if texture.is_some() { [255; 4] } else { NEUTRAL });
        let pbr_metallic_roughness = PbrMetallicRoughness {
            base_color_factor: PbrBaseColorFactor([
                linear(red),
                linear(green),
                linear(blue),
                f32::from(alpha) / 255.0,
            ]),
            base_color_texture: texture.map(|index| Info {
                index,
                tex_coord: 0,
                extensions: None,
                extras: None,
            }),
            metallic_factor: StrengthFactor(0.0),
            ..PbrMetallicRoughness::default()
        };
        let name = material
            .texture
            .as_ref()
            .map(|texture| texture.name.clone())
            .filter(|name| !name.is_empty());
        Ok(self.root.push(gltf_json::Material {
            name: Some(name.unwrap_or(spare_name)),
            alpha_mode: Valid(alpha_mode(material)),
            pbr_metallic_roughness,
            double_sided: true,
            ..gltf_json::Material::default()
        }))
    }

    fn add_texture(
        &mut self,
        texture: &Texture,
        image: &Arc<Image>,
        images: &mut Images,
    ) -> Outcome<Index<gltf_json::Texture>> {
        let source = match images.iter().find(|(known, _)| Arc::ptr_eq(known, image)) {
            Some((_, source)) => *source,
            None => {
                let mut png = Vec::new();
                image::codecs::png::PngEncoder::new(&mut png).write_image(
                    image.pixels.as_flattened(),
                    image.width,
                    image.height,
                    image::ExtendedColorType::Rgba8,
                )?;
                let (buffer_view, mime_type) = (
                    Some(self.add_view(&png, None)),
                    Some(gltf_json::image::MimeType("image/png".into())),
                );
                let source = self.root.push(gltf_json::Image {
                    buffer_view,
                    mime_type,
                    name: None,
                    uri: None,
                    extensions: None,
                    extras: None,
                });
                images.push((image.clone(), source));
                source
            }
        };
        let [wrap_s, wrap_t] = texture.wrap.map(|wrap| match wrap {
            Wrap::Repeat => Valid(WrappingMode::Repeat),
            Wrap::Mirror => Valid(WrappingMode::MirroredRepeat),
            Wrap::Clamp => Valid(WrappingMode::ClampToEdge),
        });
        let sampler = Some(self.root.push(gltf_json::texture::Sampler {
            wrap_s,
            wrap_t,
            ..Default::default()
        }));
        Ok(self.root.push(gltf_json::Texture {
            source,
            sampler,
            name: None,
            extensions: None,
            extras: None,
        }))
    }
}
