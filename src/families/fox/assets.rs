//! Reads rigs, skeletons and their companions, and says where they come from.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use glam::Vec3;

use super::built_in::BuiltIn;
use super::unpacked::unpacked_folder;
use super::{model, rig, tags};
use crate::anim::{Rig, Skeleton};
use crate::cache::key_of;
use crate::catalog::{Asset, BoneLayout, Format};
use crate::families::character::AssetRef;
use crate::families::context::{AssetSearch, Context};
use crate::formats::fox::fmdl::Fmdl;
use crate::formats::fox::frdv::{self, Driver};
use crate::formats::fox::frig::Frig;
use crate::formats::fox::{ask, skl};
use crate::storage::{ANY_DEPTH, ReadError, Source, folder_of};

/// Where each bone is in a PES mesh, by the hash of its name.
pub type MeshPose = HashMap<u32, Vec3>;

pub fn read_rig(source: &Source) -> Result<Rig, ReadError> {
    Ok(rig::rig(Frig::read(&source.read()?)?)?)
}

pub fn read_help_rules(source: &Source) -> Result<Vec<Driver>, ReadError> {
    Ok(frdv::read(&source.read()?)?)
}

pub fn read_mesh_pose(source: &Source) -> Result<MeshPose, ReadError> {
    let mut pose = MeshPose::new();
    for bone in skl::read(&source.read()?)? {
        pose.insert(bone.hash, bone.position.into());
    }
    Ok(pose)
}

/// Reads the bones of an `.ask` or a model. A model's meshes, which follow them, are left unread.
pub fn read_skeleton(source: &Source, format: Format) -> Result<Skeleton, ReadError> {
    let bones = match format {
        tags::ASK => ask::read(&source.read()?)?,
        _ => source
            .open()?
            .parse_start(|data| Fmdl::read(data)?.bones())?,
    };
    Ok(model::skeleton(bones)?)
}

/// Returns an asset's skeleton, through the cache.
pub fn skeleton_of(context: &Context, asset: &Asset) -> Result<Arc<Skeleton>, ReadError> {
    let read = || read_skeleton(&asset.source, asset.format);
    context.parsed.get_or_read(asset.version(), read)
}

/// Returns an asset's bones, if Fox clips can play on them.
pub fn layout_of(asset: &Asset) -> Option<&Arc<BoneLayout>> {
    match asset.format {
        tags::FMDL | tags::ASK => asset.bones.as_ref(),
        _ => None,
    }
}

/// A rig or a skeleton: one of the program's own, or a file.
#[derive(Debug, Clone)]
pub enum Origin {
    BuiltIn(&'static BuiltIn),
    File(Arc<Asset>),
}

impl Origin {
    pub fn asset(&self) -> Option<&Arc<Asset>> {
        match self {
            Self::BuiltIn(_) => None,
            Self::File(asset) => Some(asset),
        }
    }

    pub fn to_asset_ref(&self) -> AssetRef {
        match self {
            Self::BuiltIn(built_in) => AssetRef::BuiltIn(built_in.name),
            Self::File(asset) => AssetRef::File(asset.clone()),
        }
    }

    /// Returns a number for use in cache keys.
    pub fn key(&self) -> u64 {
        match self {
            // The two PES rigs share a name.
            Self::BuiltIn(built_in) => key_of((built_in.name, built_in.rig.segment_count)),
            Self::File(asset) => asset.version(),
        }
    }

    pub fn skeleton(&self, context: &Context) -> Result<Arc<Skeleton>, ReadError> {
        match self {
            Self::BuiltIn(built_in) => Ok(built_in.skeleton.clone()),
            Self::File(asset) => skeleton_of(context, asset),
        }
    }

    pub fn layout(&self) -> Option<Arc<BoneLayout>> {
        match self {
            Self::BuiltIn(built_in) => Some(Arc::new(BoneLayout::of(&built_in.skeleton))),
            Self::File(asset) => layout_of(asset).cloned(),
        }
    }
}

/// A rig that has been read.
#[derive(Debug, Clone)]
pub struct LoadedRig {
    pub origin: Origin,
    pub rig: Arc<Rig>,
}

impl LoadedRig {
    pub fn built_in(built_in: &'static BuiltIn) -> Self {
        Self {
            origin: Origin::BuiltIn(built_in),
            rig: built_in.rig.clone(),
        }
    }

    /// Reads a `.frig` through the cache.
    pub fn read(context: &Context, asset: &Arc<Asset>) -> Result<Self, ReadError> {
        let read = || read_rig(&asset.source);
        Ok(Self {
            origin: Origin::File(asset.clone()),
            rig: context.parsed.get_or_read(asset.version(), read)?,
        })
    }
}

/// Returns the assets that are open or lie beside `source`.
///
/// A folder that MtarTool unpacked stands for the archive that it came from, so what lies beside
/// that folder counts too.
pub fn beside(context: &Context, source: &Source) -> AssetSearch {
    let mut search = context.assets_beside(source);
    if let Some(file) = source.file()
        && let Ok(path) = std::path::absolute(&file.path)
        && let Some(unpacked) = unpacked_folder(&path)
    {
        context.add_folder(&mut search, folder_of(unpacked.path), 1);
    }
    search
}

/// Returns the assets of [`beside`], and all those in the `Assets` tree that `source` is in.
pub fn in_tree(context: &Context, source: &Source) -> AssetSearch {
    let mut search = beside(context, source);
    if context.catalog.install_of(source).is_some() {
        return search;
    }
    let Some(Ok(path)) = source.file().map(|file| std::path::absolute(&file.path)) else {
        return search;
    };
    if let Some(tree) = assets_tree(&path) {
        context.add_folder(&mut search, tree, ANY_DEPTH);
    }
    // An unpacked archive has an `Assets` tree of its own inside it.
    if let Some(unpacked) = unpacked_folder(&path)
        && let Some(tree) = assets_tree(unpacked.path)
    {
        context.add_folder(&mut search, tree, ANY_DEPTH);
    }
    search
}

fn assets_tree(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| {
        let name = folder.file_name().unwrap_or_default();
        name.eq_ignore_ascii_case("Assets")
    })
}
