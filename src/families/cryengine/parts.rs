//! Lists the models that a character is drawn with, through the characters that hang on it too.

use std::sync::Arc;

use super::character_file::CharacterFile;
use super::files::Files;
use super::shortcomings::Shortcomings;
use super::sockets::Mount;
use crate::anim::{BoneIndex, Skeleton, Transform};
use crate::formats::cryengine::definition::Attachment;
use crate::formats::limits;
use crate::problem::Problem;
use crate::storage::Source;

/// One model of a character.
#[derive(Debug)]
pub struct Part {
    pub name: String,
    pub source: Arc<Source>,
    /// The character that names it, and from whose asset root its materials are found.
    pub owner: Arc<CharacterFile>,
    /// The path of what replaces its own material, which is empty if nothing does.
    pub material: String,
    pub is_hidden: bool,
    /// What it rides on. With none, it is part of the character's body.
    pub carrier: Option<Carrier>,
}

/// A bone of the outermost character, and the place of something that rides on it.
#[derive(Debug, Clone, Copy)]
pub struct Carrier {
    pub bone: Option<BoneIndex>,
    /// The place in model space, at rest.
    pub place: Transform,
}

/// How a model or a character comes to be drawn.
#[derive(Clone, Default)]
struct Use {
    /// The name of the outermost attachment that leads to it.
    name: Option<String>,
    material: String,
    is_hidden: bool,
    carrier: Option<Carrier>,
}

/// The walk through one character's attachments.
struct Walk<'a> {
    files: &'a Files<'a>,
    shortcomings: &'a mut Shortcomings,
    parts: Vec<Part>,
    /// The identities of the characters that are being walked, each of which holds the next.
    open: Vec<u64>,
    attachment_count: usize,
}

/// Lists the parts of `character`, whose figure has `skeleton`.
pub fn parts_of(
    files: &Files,
    character: &Arc<CharacterFile>,
    skeleton: &Skeleton,
    shortcomings: &mut Shortcomings,
) -> Vec<Part> {
    let mut walk = Walk {
        files,
        shortcomings,
        parts: Vec::new(),
        open: Vec::new(),
        attachment_count: 0,
    };
    walk.add_character(character, skeleton, &Use::default());
    if let Err(error) = limits::ATTACHMENTS.check(walk.attachment_count) {
        let problem = Problem::error(&character.source, error);
        walk.shortcomings.add(problem);
    }
    walk.parts
}

impl Walk<'_> {
    fn add_character(&mut self, character: &Arc<CharacterFile>, skeleton: &Skeleton, outer: &Use) {
        if let Some(model) = &character.model {
            let mut own = outer.clone();
            if own.material.is_empty() {
                own.material = character.definition.material.clone();
            }
            self.add_part(model, character, own);
        }
        self.open.push(character.source.identity());
        for attachment in &character.definition.attachments {
            if self.attachment_count > limits::ATTACHMENTS.most {
                break;
            }
            self.attachment_count += 1;
            if attachment.binding.is_empty() {
                continue;
            }
            match character.find(self.files, &attachment.binding) {
                Some(source) => {
                    self.add_bound(&source, character, outer.through(attachment, skeleton));
                }
                None => self.shortcomings.add_missing(&attachment.binding),
            }
        }
        self.open.pop();
    }

    fn add_bound(&mut self, source: &Arc<Source>, holder: &Arc<CharacterFile>, mut bound: Use) {
        if source.extension() != "cdf" {
            return self.add_part(source, holder, bound);
        }
        if self.open.contains(&source.identity()) {
            let message = format!(
                "it holds {}, which leads back to it. Remove one of the attachments",
                source.file_name()
            );
            let problem = Problem::warning(&holder.source, message);
            return self.shortcomings.add(problem);
        }
        bound.carrier.get_or_insert(Carrier {
            bone: None,
            place: Transform::IDENTITY,
        });
        let opened = CharacterFile::open(self.files, source).and_then(|character| {
            limits::ATTACHMENT_DEPTH.check(self.open.len())?;
            Ok((character.skeleton(self.files)?, character))
        });
        match opened {
            Ok((skeleton, character)) => self.add_character(&character, &skeleton, &bound),
            Err(error) => self.shortcomings.add(Problem::warning(source, error)),
        }
    }

    fn add_part(&mut self, source: &Arc<Source>, owner: &Arc<CharacterFile>, own: Use) {
        self.parts.push(Part {
            name: own.name.unwrap_or_else(|| source.stem().into()),
            source: source.clone(),
            owner: owner.clone(),
            material: own.material,
            is_hidden: own.is_hidden,
            carrier: own.carrier,
        });
    }
}

impl Use {
    /// Returns the use of what `attachment` shows, on a character of this use and that `skeleton`.
    fn through(&self, attachment: &Attachment, skeleton: &Skeleton) -> Self {
        let mut carrier = self.carrier;
        if let Some(socket) = &attachment.socket {
            let mount = Mount::of(socket, skeleton);
            let place = mount.at_rest(skeleton);
            carrier = Some(match self.carrier {
                Some(outer) => Carrier {
                    bone: outer.bone,
                    place: outer.place * place,
                },
                None => Carrier {
                    bone: mount.bone,
                    place,
                },
            });
        }
        let mut name = self.name.clone();
        if !attachment.name.is_empty() {
            name.get_or_insert_with(|| attachment.name.clone());
        }
        Self {
            name,
            material: attachment.material.clone(),
            is_hidden: self.is_hidden || attachment.is_hidden,
            carrier,
        }
    }
}
