//! Finds the material file of a part, and makes materials of it.

use std::sync::Arc;

use glam::Vec2;

use super::asset_root::Folder;
use super::files::Files;
use super::parts::Part;
use super::shortcomings::Shortcomings;
use crate::anim::{AlphaUse, Material, Texture};
use crate::formats::cryengine::material::{self as stored, MaterialFile};
use crate::formats::cryengine::model::Model;
use crate::formats::cryengine::path;
use crate::problem::Problem;
use crate::storage::Source;

/// The materials that the subsets of one part choose from.
#[derive(Debug, Default)]
pub struct PartMaterials {
    file: Option<Arc<MaterialFile>>,
    /// The folder of the file, from the asset root.
    folder: String,
}

/// Reads the material that the definition gives `part`, or failing that the one of its `model`.
pub fn of_part(
    files: &Files,
    part: &Part,
    model: &Model,
    shortcomings: &mut Shortcomings,
) -> PartMaterials {
    if model.nodes.is_empty() {
        return PartMaterials::default();
    }
    let mut names = Vec::new();
    for name in [&part.material, &model.material] {
        if !name.is_empty() {
            names.push(with_extension(name));
        }
    }
    let Some(source) = names.iter().find_map(|name| find(files, part, name)) else {
        if let Some(name) = names.first() {
            shortcomings.add_missing(name);
        }
        return PartMaterials::default();
    };
    match files.parse(&source, MaterialFile::read) {
        Ok(file) => {
            let path = part.owner.root.path_of(&source).unwrap_or_default();
            PartMaterials {
                file: Some(file),
                folder: path::folder(&path).into(),
            }
        }
        Err(error) => {
            shortcomings.add(Problem::warning(&source, error));
            PartMaterials::default()
        }
    }
}

fn with_extension(name: &str) -> String {
    let name = path::tidy(name);
    if path::extension(&name).eq_ignore_ascii_case("mtl") {
        name
    } else {
        name + ".mtl"
    }
}

/// A name without a folder lies beside the model.
fn find(files: &Files, part: &Part, name: &str) -> Option<Arc<Source>> {
    if name.contains('/') {
        part.owner.root.find_for(files, name, &part.source)
    } else {
        Folder::of(&part.source).find(files, name)
    }
}

impl PartMaterials {
    fn stored(&self, number: usize) -> Option<&stored::Material> {
        self.file.as_ref()?.get(number)
    }

    /// Returns the factors for the texture coordinates of the subsets that ask for `number`.
    pub fn tiling(&self, number: usize) -> Vec2 {
        match self.stored(number) {
            Some(stored) => stored.tiling.into(),
            None => Vec2::ONE,
        }
    }

    /// Makes the material of this number, unless it is not drawn. Its texture has a path from the
    /// asset root for a name, and no image yet.
    pub fn material(&self, number: usize) -> Option<Material> {
        let mut material = Material {
            alpha: AlphaUse::Ignored,
            needs_lighting: true,
            ..Material::default()
        };
        let Some(stored) = self.stored(number) else {
            return Some(material);
        };
        if !stored.is_drawn {
            return None;
        }
        material.name = stored.name.clone();
        material.is_one_sided = !stored.is_two_sided;
        let [red, green, blue] = stored.diffuse.map(to_srgb);
        let colour = [red, green, blue, to_byte(stored.opacity)];
        // Plain white only lets a texture show, and without one would glare.
        if colour != [u8::MAX; 4] {
            material.colour = Some(colour);
        }
        if stored.alpha_test > 0.0 {
            material.alpha = AlphaUse::CutOut(stored.alpha_test);
        } else if stored.opacity < 1.0 {
            material.alpha = AlphaUse::Overlay;
        }
        if !stored.texture.is_empty() {
            let name = if stored.texture.starts_with('.') {
                path::join(&self.folder, &stored.texture)
            } else {
                path::tidy(&stored.texture)
            };
            material.texture = Some(Texture {
                name,
                ..Texture::default()
            });
        }
        Some(material)
    }
}

fn to_srgb(linear: f32) -> u8 {
    if linear < 0.003_130_8 {
        to_byte(linear * 12.92)
    } else {
        to_byte(1.055 * linear.powf(1.0 / 2.4) - 0.055)
    }
}

fn to_byte(share: f32) -> u8 {
    (share * 255.0).round() as u8
}
