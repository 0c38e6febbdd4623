//! Makes a character of a `.cdf` or a model.

use std::sync::Arc;

use super::character_file::CharacterFile;
use super::files::Files;
use super::tags;
use crate::anim::{Figure, Skeleton};
use crate::cache::key_of;
use crate::catalog::Asset;
use crate::families::character::{AssetRef, Character};
use crate::families::context::Context;
use crate::storage::ReadError;

/// Returns the character of `asset`, through the cache.
pub fn of_asset(context: &Context, asset: &Arc<Asset>) -> Arc<Character> {
    let key = key_of((tags::CRYENGINE, asset.version()));
    context.characters.get(key, || {
        let mut character = Character::empty(Some(tags::CRYENGINE));
        if let Err(error) = assemble(&Files::of_library(context), asset, &mut character) {
            let warning = format!("{} cannot be read: {error}", asset.name());
            character.warnings.push(warning);
        }
        character
    })
}

fn assemble(files: &Files, asset: &Arc<Asset>, character: &mut Character) -> Result<(), ReadError> {
    let file = CharacterFile::open(files, &asset.source)?;
    let skeleton = Skeleton::clone(&*file.skeleton(files)?);
    character.figure = Arc::new(Figure::new(skeleton, None));
    character.skeleton = Some(AssetRef::File(asset.clone()));
    character.models.push(asset.clone());
    Ok(())
}
