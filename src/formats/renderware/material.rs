//! Materials: a colour, textures by name, and the UV animations that move them.

use binrw::{BinRead, binread};

use super::chunk::{Chunk, id};
use crate::formats::fields::{LONGEST_NAME, terminated_text};
use crate::formats::reader::Reader;
use crate::formats::{Result, limits};

// These are the kinds of material effect that store anything.
const BUMP_MAP: u32 = 1;
const ENVIRONMENT_MAP: u32 = 2;
const DUAL_PASS: u32 = 4;
const EFFECTS_PER_MATERIAL: usize = 2;

/// The name of an image, and how it is sampled. A model holds no pixels.
#[derive(Debug, Clone, PartialEq)]
pub struct Texture {
    pub name: String,
    /// What happens past the edges in u and in v: 2 mirrors, 3 and 4 clamp, and anything else
    /// repeats.
    pub addressing: [u32; 2],
}

/// A second texture, drawn over the first.
#[derive(Debug, Clone, PartialEq)]
pub struct DualPass {
    /// The blend factors of the source and of the destination.
    pub blend: [u32; 2],
    pub texture: Option<Texture>,
}

/// How some of a geometry's triangles look.
#[derive(Debug, Clone, PartialEq)]
pub struct Material {
    /// Red, green, blue and alpha.
    pub colour: [u8; 4],
    pub texture: Option<Texture>,
    pub dual: Option<DualPass>,
    /// The names of the animations that move its textures, in the order in which they apply.
    pub uv_animations: Vec<String>,
}

/// The fields of a material list.
#[binread]
struct ListFields {
    #[br(temp, try_map = |count: u32| limits::CURVES.check(count))]
    entry_count: usize,
    /// Each repeats the earlier entry of that index or, if negative, takes the next material chunk.
    #[br(count = entry_count)]
    entries: Vec<i32>,
}

/// The fields of a material, as far as they are used.
#[derive(BinRead)]
struct MaterialFields {
    #[br(pad_before = 4)]
    colour: [u8; 4],
}

/// The fields of a texture.
#[derive(BinRead)]
struct TextureFields {
    /// The low four bits are for u, and the high four for v.
    #[br(pad_before = 1, pad_after = 2)]
    addressing: u8,
}

/// The fields of the UV animation plugin: a name for each slot that is filled.
#[binread]
struct Slots {
    #[br(temp, pad_after = 3)]
    filled_mask: u8,
    #[br(count = filled_mask.count_ones())]
    names: Vec<[u8; 32]>,
}

/// Reads a material list. Triangles index the result.
pub(super) fn read_list(list: Chunk) -> Result<Vec<Material>> {
    let start = list.fields("material list")?;
    let fields: ListFields = start.peek()?;
    let mut chunks = list.children(id::MATERIAL);
    let mut materials: Vec<Material> = Vec::new();
    for (index, entry) in fields.entries.into_iter().enumerate() {
        let material = if let Ok(earlier) = usize::try_from(entry) {
            materials.get(earlier).cloned()
        } else if let Some(chunk) = chunks.next() {
            Some(read_material(chunk)?)
        } else {
            None
        };
        let Some(material) = material else {
            return Err(start.invalid(format_args!("material {index} is missing")));
        };
        materials.push(material);
    }
    Ok(materials)
}

fn read_material(chunk: Chunk) -> Result<Material> {
    let fields: MaterialFields = chunk.fields("material")?.read()?;
    let mut material = Material {
        colour: fields.colour,
        texture: None,
        dual: None,
        uv_animations: Vec::new(),
    };
    if let Some(texture) = chunk.child(id::TEXTURE) {
        material.texture = Some(read_texture(texture)?);
    }
    if let Some(effects) = chunk.plugin(id::MATERIAL_EFFECTS) {
        // Effects only add to the picture, so a broken one is left out.
        material.dual = read_dual_pass(effects).unwrap_or(None);
    }
    if let Some(plugin) = chunk.plugin(id::UV_ANIMATION) {
        let slots: Slots = plugin.fields("UV animation slots")?.read()?;
        for name in &slots.names {
            material.uv_animations.push(terminated_text(name));
        }
    }
    Ok(material)
}

fn read_texture(chunk: Chunk) -> Result<Texture> {
    let fields: TextureFields = chunk.fields("texture")?.read()?;
    let in_u = fields.addressing & 0x0F;
    let in_v = match fields.addressing >> 4 {
        0 => in_u,
        stated => stated,
    };
    let name = chunk.require(id::STRING, "texture")?;
    Ok(Texture {
        name: name.reader("texture").text(LONGEST_NAME)?,
        addressing: [in_u.into(), in_v.into()],
    })
}

/// Finds the dual pass among a material's effects. Whole chunks lie between their fields, so the
/// others are stepped over one field at a time.
fn read_dual_pass(effects: Chunk) -> Result<Option<DualPass>> {
    let mut reader = effects.reader("material effects");
    let _overall_effect: u32 = reader.read()?;
    for _ in 0..EFFECTS_PER_MATERIAL {
        let kind: u32 = reader.read()?;
        match kind {
            BUMP_MAP => {
                let _strength: f32 = reader.read()?;
                read_optional_texture(effects, &mut reader)?;
                read_optional_texture(effects, &mut reader)?;
            }
            ENVIRONMENT_MAP => {
                let _strength: f32 = reader.read()?;
                let _uses_alpha: u32 = reader.read()?;
                read_optional_texture(effects, &mut reader)?;
            }
            DUAL_PASS => {
                let blend = reader.read()?;
                let texture = read_optional_texture(effects, &mut reader)?;
                return Ok(Some(DualPass { blend, texture }));
            }
            _ => {}
        }
    }
    Ok(None)
}

/// Reads a flag and, if that is set, the texture chunk after it.
fn read_optional_texture(effects: Chunk, reader: &mut Reader) -> Result<Option<Texture>> {
    let flag: u32 = reader.read()?;
    if flag == 0 {
        return Ok(None);
    }
    let Some(texture) = effects.child_at(reader.offset) else {
        return Ok(None);
    };
    reader.offset = texture.end;
    Ok(Some(read_texture(texture)?))
}
