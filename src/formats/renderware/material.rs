//! Materials: a colour, textures by name, and the UV animations that move them.

use super::chunk::{Chunk, id};
use crate::formats::reader::{Reader, terminated_text};
use crate::formats::{Result, limits};

#[derive(Debug, Clone, PartialEq)]
pub struct Texture {
    pub name: String,
    /// In u and v: 2 mirrors, 3 and 4 clamp, anything else repeats.
    pub addressing: [u32; 2],
}

/// A second texture, drawn over the first.
#[derive(Debug, Clone, PartialEq)]
pub struct DualPass {
    /// Source and destination blend factors.
    pub blend: [u32; 2],
    pub texture: Option<Texture>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Material {
    pub colour: [u8; 4],
    pub texture: Option<Texture>,
    pub dual: Option<DualPass>,
    pub uv_animations: Vec<String>,
}

pub(super) fn read_list(list: Chunk) -> Result<Vec<Material>> {
    let at = list.fields("material list")?;
    let entries: Vec<i32> = { at }.counted_list(4)?;
    limits::CURVES.check(entries.len())?;
    let mut chunks = list.children(id::MATERIAL);
    let mut materials: Vec<Material> = Vec::new();
    for entry in entries {
        let material = match usize::try_from(entry) {
            Ok(earlier) => materials.get(earlier).cloned(),
            Err(_) => chunks.next().map(read).transpose()?,
        };
        materials.push(
            material.ok_or_else(|| {
                at.invalid(format_args!("material {} is missing", materials.len()))
            })?,
        );
    }
    Ok(materials)
}

fn read(chunk: Chunk) -> Result<Material> {
    let (_, colour): (u32, [u8; 4]) = chunk.fields("material")?.read()?;
    Ok(Material {
        colour,
        texture: chunk.child(id::TEXTURE).map(read_texture).transpose()?,
        // Effects only add to the picture, so a broken one is left out.
        dual: chunk
            .plugin(id::MATERIAL_EFFECTS)
            .and_then(|effects| read_dual_pass(effects).ok()?),
        uv_animations: chunk
            .plugin(id::UV_ANIMATION)
            .map(read_slots)
            .transpose()?
            .unwrap_or_default(),
    })
}

fn read_texture(chunk: Chunk) -> Result<Texture> {
    let flags: u32 = chunk.fields("texture")?.read()?;
    let (u, v) = ((flags >> 8) & 15, (flags >> 12) & 15);
    Ok(Texture {
        name: chunk
            .require(id::STRING, "texture")?
            .reader("texture")
            .text(128)?,
        addressing: [u, if v == 0 { u } else { v }],
    })
}

fn read_slots(chunk: Chunk) -> Result<Vec<String>> {
    let mut reader = chunk.fields("UV animation slots")?;
    let filled: u32 = reader.read()?;
    (0..(filled & 0xFF).count_ones())
        .map(|_| reader.take(32).map(terminated_text))
        .collect()
}

fn read_dual_pass(chunk: Chunk) -> Result<Option<DualPass>> {
    let optional_texture = |reader: &mut Reader| {
        let present = reader.read::<u32>()? != 0;
        let Some(texture) = chunk.inner_at(reader.offset).filter(|_| present) else {
            return Ok(None);
        };
        reader.offset = texture.end;
        read_texture(texture).map(Some)
    };
    let mut reader = chunk
        .reader("material effects")
        .ahead(4, "material effects");
    for _ in 0..2 {
        let (field_bytes, texture_count) = match reader.read::<u32>()? {
            1 => (4, 2),
            2 => (8, 1),
            4 => {
                return Ok(Some(DualPass {
                    blend: reader.read()?,
                    texture: optional_texture(&mut reader)?,
                }));
            }
            _ => (0, 0),
        };
        reader.take(field_bytes)?;
        for _ in 0..texture_count {
            optional_texture(&mut reader)?;
        }
    }
    Ok(None)
}
