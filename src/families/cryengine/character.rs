//! Makes a character of a `.cdf` or a model.

use std::sync::Arc;

use super::character_file::CharacterFile;
use super::files::Files;
use super::{meshes, skeleton, tags};
use crate::anim::{Figure, Skeleton};
use crate::cache::key_of;
use crate::catalog::Asset;
use crate::families::character::{AssetRef, Character};
use crate::families::context::Context;
use crate::storage::ReadError;

/// The engine wants a mesh in every `.chr`, so most have a token one with no more than this.
const MOST_TOKEN_TRIANGLES: usize = 12;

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
    let mut skeleton = Skeleton::clone(&*file.skeleton(files)?);
    for attachment in &file.definition.attachments {
        // What is wrong with a skin is reported when its mesh is loaded.
        if attachment.socket.is_none()
            && !skeleton.is_empty()
            && let Some(source) = file.find(files, &attachment.binding)
            && let Ok(skin) = skeleton::read(files, &source)
        {
            skeleton = skeleton::with_joints_of(&skeleton, &skin)?;
            character.has_body |= !attachment.is_hidden;
        }
    }
    if !character.has_body {
        character.has_body = skeleton.is_empty() || has_own_body(files, &file);
    }
    character.figure = Arc::new(Figure::new(skeleton, None));
    character.skeleton = Some(AssetRef::File(asset.clone()));
    character.models.push(asset.clone());
    Ok(())
}

/// Tells whether the file with the skeleton also has the body, and no skin is meant to be that.
fn has_own_body(files: &Files, file: &CharacterFile) -> bool {
    let mut attachments = file.definition.attachments.iter();
    if attachments.any(|attachment| attachment.socket.is_none() && !attachment.is_hidden) {
        return false;
    }
    let Some(source) = &file.model else {
        return false;
    };
    let is_skin = source.extension() == "skin";
    let model = meshes::read_model(files, source);
    model.is_ok_and(|model| is_skin || model.triangle_count() > MOST_TOKEN_TRIANGLES)
}
