//! The character definition (`.cdf`): a skeleton, and what is attached to it.

use glam::{Quat, Vec3, Vec4};

use super::path;
use crate::formats::xml::Element;
use crate::formats::{FormatError, Result, limits};

const HIDDEN: u32 = 1;

/// A character. Its paths are tidy, and one that is not given is empty.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Definition {
    /// The file with the skeleton.
    pub model: String,
    /// What replaces the material of that file's own mesh.
    pub material: String,
    pub attachments: Vec<Attachment>,
}

/// A skin, or a socket that may hold a model.
#[derive(Debug, Clone, PartialEq)]
pub struct Attachment {
    pub name: String,
    /// The file that it shows.
    pub binding: String,
    /// What replaces that file's material.
    pub material: String,
    pub is_hidden: bool,
    /// A skin has none.
    pub socket: Option<Socket>,
}

/// A place on a joint. What is given relative to the joint overrides what is in model space.
#[derive(Debug, Clone, PartialEq)]
pub struct Socket {
    /// It is empty for a socket that lies on a triangle of the mesh.
    pub joint: String,
    pub position: Option<Vec3>,
    pub rotation: Option<Quat>,
    pub relative_position: Option<Vec3>,
    pub relative_rotation: Option<Quat>,
}

impl Definition {
    pub fn read(data: &[u8]) -> Result<Self> {
        let root = Element::parse_with_root(data, "CharacterDefinition")?;
        let mut definition = Self::default();
        if let Some(model) = root.child("Model") {
            definition.model = path::tidy(model.text_of("File"));
            definition.material = path::tidy(model.text_of("Material"));
        }
        if definition.model.is_empty() {
            let cause = "it names no skeleton: its <Model> needs a File";
            return Err(FormatError::Unsupported(cause.into()));
        }
        for element in root.section("AttachmentList") {
            definition.attachments.extend(attachment(element));
            limits::ATTACHMENTS.check(definition.attachments.len())?;
        }
        Ok(definition)
    }
}

/// Returns `None` for the kinds that only serve simulation.
fn attachment(element: &Element) -> Option<Attachment> {
    let socket = match element.text_of("Type").to_ascii_uppercase().as_str() {
        "CA_SKIN" | "CA_VCLOTH" => None,
        "CA_BONE" | "CA_FACE" => Some(Socket {
            joint: element.text_of("BoneName").into(),
            position: element.numbers("Position").map(Vec3::from),
            rotation: rotation(element, "Rotation"),
            relative_position: element.numbers("RelPosition").map(Vec3::from),
            relative_rotation: rotation(element, "RelRotation"),
        }),
        _ => return None,
    };
    Some(Attachment {
        name: element.text_of("AName").into(),
        binding: path::tidy(element.text_of("Binding")),
        material: path::tidy(element.text_of("Material")),
        is_hidden: element.unsigned("Flags", 0) & HIDDEN != 0,
        socket,
    })
}

fn rotation(element: &Element, attribute: &str) -> Option<Quat> {
    let [w, x, y, z] = element.numbers(attribute)?;
    Some(Quat::from_vec4(Vec4::new(x, y, z, w).try_normalize()?))
}
