//! The characters of a preview setup: one for each `contextData`.

use glam::{EulerRot, Quat, Vec3A};

use super::definitions::Definitions;
use super::references::normalised;
use crate::anim::Transform;
use crate::formats::mannequin::preview::ContextData;

/// A character as the preview setup describes it. It is known by its position in that file.
#[derive(Debug, Clone, PartialEq)]
pub struct SetupCharacter {
    pub name: String,
    /// The reference of its model as it is written, which is empty if it has none.
    pub model: String,
    /// The context that it can be bound to. One that names none plays nothing.
    pub context: Option<usize>,
    /// Whether it is there from the start.
    pub enabled: bool,
    pub attachment: Option<Attachment>,
    /// Where it stands if it is not attached.
    pub start: Transform,
}

/// Where a character rides on another.
#[derive(Debug, Clone, PartialEq)]
pub struct Attachment {
    /// The name of the holder's socket, in any letter case.
    pub socket: String,
    /// The context of the holder. With none, the main character holds it.
    pub context: Option<usize>,
    /// The name of its own node that lies on the socket, or empty for its origin.
    pub helper: String,
}

impl SetupCharacter {
    /// The first entry of a setup stands at the origin, whatever it says.
    pub fn new(entry: &ContextData, position: usize, definitions: &Definitions) -> Self {
        let name = if entry.name.is_empty() {
            &entry.context
        } else {
            &entry.name
        };
        let mut character = Self {
            name: name.clone(),
            model: entry.model.trim().into(),
            context: context_named(&entry.context, definitions),
            enabled: entry.enabled,
            attachment: None,
            start: Transform::IDENTITY,
        };
        if position == 0 {
            return character;
        }
        character.start = start_transform(entry);
        if !entry.attachment.is_empty() {
            character.attachment = Some(Attachment {
                socket: entry.attachment.clone(),
                context: context_named(&entry.attachment_context, definitions),
                helper: entry.attachment_helper.clone(),
            });
        }
        character
    }

    pub fn has_model_of(&self, other: &Self) -> bool {
        normalised(&self.model) == normalised(&other.model)
    }
}

fn context_named(name: &str, definitions: &Definitions) -> Option<usize> {
    if name.is_empty() {
        return None;
    }
    definitions.find_context(name)
}

/// The entry's start, brought from Mannequin's z up and y ahead to y up and z ahead.
fn start_transform(entry: &ContextData) -> Transform {
    let [x, y, z] = entry.start_position;
    let [pitch, roll, yaw] = entry.start_rotation.map(f32::to_radians);
    let turn = Quat::from_euler(EulerRot::ZYX, yaw, roll, pitch);
    let rotation = Quat::from_xyzw(-turn.x, turn.z, turn.y, turn.w);
    Transform::new(rotation, Vec3A::new(-x, z, y))
}
