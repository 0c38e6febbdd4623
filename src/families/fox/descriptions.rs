//! Reads the `.parts` files that come with a package, which say what belongs to each model.

use std::sync::Arc;

use super::install::file_beside_package;
use crate::cache::key_of;
use crate::catalog::Asset;
use crate::families::context::Context;
use crate::formats::fox::fpk;
use crate::formats::fox::parts::{self, ModelDescription};
use crate::storage::{ReadError, Source};

/// A file can be in hundreds of packages, whose `.parts` would all say the same.
const MOST_PACKAGES: usize = 4;

/// Lists the models that the first few of `packages` describe.
///
/// The descriptions only settle what would otherwise be guessed, so one that cannot be read is
/// passed over.
pub fn in_packages<'a>(
    context: &Context,
    packages: impl Iterator<Item = &'a Arc<Source>>,
) -> Vec<ModelDescription> {
    let mut descriptions = Vec::new();
    for package in packages.take(MOST_PACKAGES) {
        let Some(data_package) = file_beside_package(context, package, "fpkd") else {
            continue;
        };
        let key = key_of(data_package.version());
        if let Ok(found) = context.parsed.get_or_read(key, || read(&data_package)) {
            descriptions.extend_from_slice(&found);
        }
    }
    descriptions
}

/// Finds the description of `model` in one of its own packages.
pub fn of_model(context: &Context, model: &Asset) -> Option<ModelDescription> {
    let mut descriptions = in_packages(context, model.packages()).into_iter();
    descriptions.find(|description| model.is_at_game_path(&description.model))
}

fn read(data_package: &Source) -> Result<Vec<ModelDescription>, ReadError> {
    let data = data_package.read()?;
    let mut descriptions = Vec::new();
    for member in fpk::read_start(&data, data.len())? {
        if member.path.ends_with(".parts")
            && let Some(bytes) = member.extent.ok().and_then(|extent| data.get(extent))
        {
            descriptions.extend(parts::read(bytes).unwrap_or_default());
        }
    }
    Ok(descriptions)
}
