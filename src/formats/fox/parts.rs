//! A `.parts` file, which ties a model to its rig, help bones and connect points.
//!
//! It is a Fox2 file: entities with named properties, and a list of the text behind every hash.

use std::collections::HashMap;

use binrw::{BinRead, binread};

use crate::formats::limits::{self, Budget};
use crate::formats::reader::Reader;
use crate::formats::{Result, fields};

const MODEL_CLASS: &str = "ModelDescription";
/// The types of value that are the hash of a text: a string, a path and a file.
const TEXT_TYPES: [u8; 3] = [11, 12, 20];
const MAP_CONTAINER: u8 = 2;

#[derive(BinRead)]
#[br(magic = b"\xF2box5\0\0\0")]
struct Header {
    #[br(try_map = |count: u32| limits::ENTITY_FIELDS.check(count))]
    entity_count: usize,
    strings_offset: u32,
    first_entity: u32,
}

/// Its offsets count from its own start.
#[derive(BinRead)]
struct Entity {
    #[br(pad_before = 0x1C)]
    class: u64,
    static_property_count: u16,
    dynamic_property_count: u16,
    first_property: u32,
    #[br(pad_before = 4)]
    size: u32,
}

/// Its offsets count from its own start.
#[derive(BinRead)]
struct Property {
    name: u64,
    value_type: u8,
    container: u8,
    value_count: u16,
    values_offset: u16,
    size: u16,
}

#[binread]
struct Text {
    hash: u64,
    #[br(temp)]
    length: u32,
    #[br(parse_with = fields::text, args(length.into()))]
    text: String,
}

/// The files that belong to one model, by their game paths. One that is not set is empty.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ModelDescription {
    pub model: String,
    pub rig: String,
    pub help_bones: String,
    pub connect_points: String,
    /// The names of the mesh groups that start hidden.
    pub hidden_groups: Vec<String>,
}

/// The text behind each hash in the file.
type Texts = HashMap<u64, String>;

/// Reads the models that the file describes. Nearly always there is one.
pub fn read(data: &[u8]) -> Result<Vec<ModelDescription>> {
    let header: Header = Reader::new(data, 0, "entity file header").read()?;
    let texts = read_texts(Reader::new(
        data,
        header.strings_offset as usize,
        "text list",
    ))?;

    let mut budget = limits::ENTITY_FIELDS.budget();
    let mut descriptions = Vec::new();
    let mut start = Reader::new(data, header.first_entity as usize, "entity");
    for _ in 0..header.entity_count {
        let entity: Entity = start.peek()?;
        if text_of(&texts, entity.class) == MODEL_CLASS {
            descriptions.push(read_description(start, &entity, &texts, &mut budget)?);
        }
        start = start.ahead(entity.size, "entity");
    }
    Ok(descriptions)
}

fn read_texts(mut reader: Reader) -> Result<Texts> {
    let mut texts = Texts::new();
    while reader.peek::<u64>()? != 0 {
        let Text { hash, text } = reader.read()?;
        texts.insert(hash, text);
    }
    Ok(texts)
}

fn text_of(texts: &Texts, hash: u64) -> &str {
    texts.get(&hash).map_or("", String::as_str)
}

fn read_description(
    entity_start: Reader,
    entity: &Entity,
    texts: &Texts,
    budget: &mut Budget,
) -> Result<ModelDescription> {
    let mut description = ModelDescription::default();
    let count =
        usize::from(entity.static_property_count) + usize::from(entity.dynamic_property_count);
    let mut start = entity_start.ahead(entity.first_property, "property");
    for _ in 0..count {
        budget.spend(1)?;
        let property: Property = start.peek()?;
        let mut read_values = || read_text_values(start, &property, texts, budget);
        match text_of(texts, property.name) {
            "modelFile" => description.model = read_values()?.concat(),
            "gameRigFile" => description.rig = read_values()?.concat(),
            "helpBoneFile" => description.help_bones = read_values()?.concat(),
            "connectPointFile" => description.connect_points = read_values()?.concat(),
            "invisibleMeshNames" => description.hidden_groups = read_values()?,
            _ => {}
        }
        start = start.ahead(property.size, "property");
    }
    Ok(description)
}

fn read_text_values(
    property_start: Reader,
    property: &Property,
    texts: &Texts,
    budget: &mut Budget,
) -> Result<Vec<String>> {
    if !TEXT_TYPES.contains(&property.value_type) || property.container == MAP_CONTAINER {
        return Ok(Vec::new());
    }
    let mut reader = property_start.ahead(property.values_offset, "property value");
    let mut values = Vec::new();
    for hash in reader.list::<u64>(property.value_count, size_of::<u64>())? {
        let text = text_of(texts, hash);
        // One long text can be referred to many times over.
        budget.spend(1 + text.len())?;
        values.push(text.into());
    }
    Ok(values)
}
