//! The places on a character's joints where its definition hangs things.

use super::character_file::CharacterFile;
use super::files::Files;
use super::skeleton::{ROOT, find_by_name};
use super::space::TO_Y_UP;
use crate::anim::{BoneIndex, Skeleton, Socket, Transform};
use crate::families::character::Character;
use crate::formats::cryengine::definition;

/// Where a socket is fixed. It takes what hangs there, which is y up, into the space of the bone.
#[derive(Debug, Clone, Copy)]
pub struct Mount {
    /// Without a bone, it is on a rigid model.
    pub bone: Option<BoneIndex>,
    pub offset: Transform,
}

impl Mount {
    /// A socket whose joint is not there stays where it is at rest, on the root.
    pub fn of(socket: &definition::Socket, skeleton: &Skeleton) -> Self {
        let mut bone = find_by_name(skeleton, &socket.joint);
        if !skeleton.is_empty() {
            bone.get_or_insert(ROOT);
        }
        let joint = rest_of(skeleton, bone);
        let mut in_model_space = joint;
        if let Some(rotation) = socket.rotation {
            in_model_space.rotation = TO_Y_UP.rotation * rotation;
        }
        if let Some(position) = socket.position {
            in_model_space.translation = TO_Y_UP.point(position.into());
        }
        let mut offset = in_model_space.relative_to(joint);
        if let Some(rotation) = socket.relative_rotation {
            offset.rotation = rotation;
        }
        if let Some(position) = socket.relative_position {
            offset.translation = position.into();
        }
        let offset = (offset * TO_Y_UP).normalised();
        match bone {
            Some(_) => Self { bone, offset },
            None => Self {
                bone,
                offset: joint * offset,
            },
        }
    }

    /// Returns where it is in model space, while `skeleton` is at rest.
    pub fn at_rest(self, skeleton: &Skeleton) -> Transform {
        match self.bone {
            Some(bone) => skeleton.model_space(bone) * self.offset,
            None => self.offset,
        }
    }
}

fn rest_of(skeleton: &Skeleton, bone: Option<BoneIndex>) -> Transform {
    match bone {
        Some(bone) => skeleton.model_space(bone),
        None => TO_Y_UP,
    }
}

/// Lists a socket for each attachment that has one, under its name, and then one for each joint.
pub fn of_character(files: &Files, character: &Character) -> Vec<Socket> {
    let mut sockets = Vec::new();
    let model = character.models.first();
    let Some(Ok(file)) = model.map(|model| CharacterFile::open(files, &model.source)) else {
        return sockets;
    };
    let skeleton = &character.figure.skeleton;
    for attachment in &file.definition.attachments {
        if let Some(socket) = &attachment.socket {
            let mount = Mount::of(socket, skeleton);
            sockets.push(Socket {
                name: attachment.name.clone(),
                bone: mount.bone.map(|bone| skeleton.name(bone).into()),
                offset: mount.offset,
                ..Socket::default()
            });
        }
    }
    for bone in skeleton.bones() {
        sockets.push(Socket {
            offset: TO_Y_UP,
            ..Socket::of_bone(&bone.name)
        });
    }
    sockets
}
