//! Reads a RenderWare model's bones, and makes a character of them.

use std::sync::Arc;

use super::{model, tags};
use crate::anim::{Figure, Skeleton};
use crate::cache::key_of;
use crate::catalog::Asset;
use crate::families::character::{AssetRef, Character};
use crate::families::context::Context;
use crate::formats::renderware::Contents;
use crate::formats::renderware::clump::Clump;
use crate::storage::ReadError;

pub fn read_clump(asset: &Asset) -> Result<Clump, ReadError> {
    Ok(Contents::read(&asset.source.read()?)?.clump(asset.part)?)
}

/// Returns a model's skeleton, through the cache.
pub fn skeleton_of(context: &Context, asset: &Asset) -> Result<Arc<Skeleton>, ReadError> {
    let read = || Ok(model::skeleton(&read_clump(asset)?)?);
    context.parsed.get_or_read(asset.version(), read)
}

/// Returns the character of `model`, or an empty one, through the cache.
pub fn character(context: &Context, model: Option<&Arc<Asset>>) -> Arc<Character> {
    let key = key_of((tags::RENDERWARE, model.map(|model| model.version())));
    context.characters.get(key, || assemble(context, model))
}

fn assemble(context: &Context, model: Option<&Arc<Asset>>) -> Character {
    let mut character = Character::empty(Some(tags::RENDERWARE));
    let Some(model) = model else {
        return character;
    };
    match skeleton_of(context, model) {
        Ok(skeleton) => {
            let skeleton = Skeleton::clone(&skeleton).renamed(|bone| bone.name.clone());
            character.figure = Arc::new(Figure::new(skeleton, None));
            character.skeleton = Some(AssetRef::File(model.clone()));
            character.models.push(model.clone());
            character.has_body = true;
        }
        Err(error) => {
            let warning = format!("{} cannot be read: {error}", model.name());
            character.warnings.push(warning);
        }
    }
    character
}
