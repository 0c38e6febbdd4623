//! The materials of a model, as far as a preview needs them.

use std::ops::Range;

use binrw::BinRead;

use super::directory::{Directory, Record};
use super::names::{self, Name};
use crate::formats::{Result, limits};

/// The hashes of the names of a material's slots.
mod role {
    /// `Base_Tex_SRGB`
    pub const BASE: u32 = 0x7BE8_1B61;
    /// `Base_Tex_LIN`
    pub const LINEAR_BASE: u32 = 0x3387_A4DF;
    /// `NormalMap_Tex_NRM`
    pub const NORMAL_MAP: u32 = 0x0551_1AE0;
    /// `Layer_Tex_SRGB`
    pub const LAYER: u32 = 0x9826_DBE6;
    /// `LayerMask_Tex_LIN`
    pub const LAYER_MASK: u32 = 0xF91A_8B72;
    /// `Dirty_Tex_LIN`
    pub const DIRT: u32 = 0x7BCB_B6CB;
    /// `URepeat_UV`
    pub const U_REPEAT: u32 = 0xFE2C_A129;
    /// `VRepeat_UV`
    pub const V_REPEAT: u32 = 0xFA36_97B2;
    /// `UShift_UV`
    pub const U_SHIFT: u32 = 0x5E0E_16EB;
    /// `VShift_UV`
    pub const V_SHIFT: u32 = 0x962E_408E;
}

/// How a model refers to a texture.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum TextureReference {
    /// Version 2.04 has the key of the `.ftex`, and the hash of the name of the artist's file.
    Key { key: u64, name_hash: u32 },
    /// Version 2.03 has a folder that ends in `/`, and a name, here without its extension.
    Path { folder: String, stem: String },
}

/// The textures of a material, and how its layer is laid over its base colour.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct StoredMaterial {
    pub name: Name,
    /// The name of its shader's technique, such as `fox3DDF_Blin_LayerMul`.
    pub technique: Name,
    pub base: Option<TextureReference>,
    pub normal_map: Option<TextureReference>,
    pub layer: Option<TextureReference>,
    pub layer_mask: Option<TextureReference>,
    /// Whether the game can make it dirty, as it does with people and vehicles.
    pub has_dirt: bool,
    /// The factors on the layer's u and v.
    pub layer_repeat: [f32; 2],
    /// What is added to the layer's u and v after that.
    pub layer_shift: [f32; 2],
}

#[derive(BinRead)]
struct MaterialRecord {
    name: u16,
    #[br(pad_before = 2)]
    shader: u16,
    texture_count: u8,
    vector_count: u8,
    first_texture: u16,
    first_vector: u16,
}

impl Record for MaterialRecord {
    const TABLE_ID: u8 = 4;
    const SIZE: usize = 16;
    const TABLE_NAME: &'static str = "material table";
}

#[derive(BinRead)]
struct TextureRecord {
    name: u16,
    /// The name of its folder in version 2.03, and the index of its key in 2.04.
    place: u16,
}

impl Record for TextureRecord {
    const TABLE_ID: u8 = 6;
    const SIZE: usize = 4;
    const TABLE_NAME: &'static str = "texture table";
}

/// A texture or a vector of a material.
#[derive(BinRead)]
struct Slot {
    role: u16,
    index: u16,
}

impl Record for Slot {
    const TABLE_ID: u8 = 7;
    const SIZE: usize = 4;
    const TABLE_NAME: &'static str = "material slot table";
}

#[derive(BinRead)]
struct ShaderRecord {
    #[br(pad_before = 2)]
    technique: u16,
}

impl Record for ShaderRecord {
    const TABLE_ID: u8 = 8;
    const SIZE: usize = 4;
    const TABLE_NAME: &'static str = "shader table";
}

#[derive(BinRead)]
struct KeyRecord {
    key: u64,
}

impl Record for KeyRecord {
    const TABLE_ID: u8 = 21;
    const SIZE: usize = 8;
    const TABLE_NAME: &'static str = "texture key table";
}

pub fn read_materials(directory: &Directory) -> Result<Vec<StoredMaterial>> {
    limits::MATERIALS.check(directory.count::<MaterialRecord>())?;
    let mut slot_budget = limits::MATERIAL_SLOTS.budget();
    let mut materials = Vec::new();
    for record in directory.table::<MaterialRecord>()? {
        let textures = slots(record.first_texture, record.texture_count);
        let vectors = slots(record.first_vector, record.vector_count);
        slot_budget.spend(textures.len() + vectors.len())?;
        let shader: ShaderRecord = directory.record(record.shader.into())?;
        let mut material = StoredMaterial {
            name: names::name(directory, record.name)?,
            technique: names::name(directory, shader.technique)?,
            layer_repeat: [1.0; 2],
            ..StoredMaterial::default()
        };
        read_textures(directory, textures, &mut material)?;
        if material.layer.is_some() {
            read_layer_placement(directory, vectors, &mut material)?;
        }
        materials.push(material);
    }
    Ok(materials)
}

fn slots(first: u16, count: u8) -> Range<usize> {
    usize::from(first)..usize::from(first) + usize::from(count)
}

fn read_textures(
    directory: &Directory,
    slots: Range<usize>,
    material: &mut StoredMaterial,
) -> Result<()> {
    for position in slots {
        let slot: Slot = directory.record(position)?;
        let texture = match names::name(directory, slot.role)?.hash {
            role::BASE => &mut material.base,
            role::LINEAR_BASE if material.base.is_none() => &mut material.base,
            role::NORMAL_MAP => &mut material.normal_map,
            role::LAYER => &mut material.layer,
            role::LAYER_MASK => &mut material.layer_mask,
            other => {
                material.has_dirt |= other == role::DIRT;
                continue;
            }
        };
        *texture = Some(read_reference(directory, slot.index)?);
    }
    Ok(())
}

fn read_reference(directory: &Directory, index: u16) -> Result<TextureReference> {
    let record: TextureRecord = directory.record(index.into())?;
    let name = names::name(directory, record.name)?;
    let Some(file_name) = name.text else {
        let KeyRecord { key } = directory.record(record.place.into())?;
        return Ok(TextureReference::Key {
            key,
            name_hash: name.hash,
        });
    };
    Ok(TextureReference::Path {
        folder: names::path(directory, record.place)?,
        stem: file_name.split('.').next().unwrap_or_default().into(),
    })
}

fn read_layer_placement(
    directory: &Directory,
    slots: Range<usize>,
    material: &mut StoredMaterial,
) -> Result<()> {
    for position in slots {
        let slot: Slot = directory.record(position)?;
        let value = match names::name(directory, slot.role)?.hash {
            role::U_REPEAT => &mut material.layer_repeat[0],
            role::V_REPEAT => &mut material.layer_repeat[1],
            role::U_SHIFT => &mut material.layer_shift[0],
            role::V_SHIFT => &mut material.layer_shift[1],
            _ => continue,
        };
        [*value] = directory.vector(slot.index.into(), "material vector")?;
    }
    Ok(())
}
