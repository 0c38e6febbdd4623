//! What clips play on: rigs, skeletons, models and their companions.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3;

use super::Source;
use super::source::hash_of;
use crate::anim::{Rig, Skeleton};
use crate::formats::fox::frdv::Driver;

/// How a file came to be known. An earlier rank has the better claim.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// The user named it, or the package that holds it.
    Named,
    /// It is in a folder that the user named.
    Open,
    /// It was found near a clip.
    Nearby,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct AssetId(u64);

/// Enough of a file to tell what it suits. Meshes are read only when they are drawn or exported.
#[derive(Debug, Clone)]
pub enum Content {
    Rig(Arc<Rig>),
    /// A PES `.ask`.
    Skeleton(Arc<Skeleton>),
    Model(Arc<Skeleton>),
    /// A model that only dresses a PES skeleton.
    PesModel,
    /// A PES `.skl`: where each bone is in the mesh.
    MeshPose(HashMap<u32, Vec3>),
    HelpBones(Vec<Driver>),
    /// A RenderWare model, with the UV animations that its materials ask for.
    Clump {
        index: usize,
        skeleton: Arc<Skeleton>,
        uv_animations: Vec<String>,
    },
    Image,
}

#[derive(Debug, Clone)]
pub struct Asset {
    pub id: AssetId,
    pub source: Arc<Source>,
    pub rank: Rank,
    pub content: Content,
}

impl Asset {
    pub(super) fn new(source: &Arc<Source>, rank: Rank, content: Content) -> Self {
        let part = if let Content::Clump { index, .. } = content {
            index
        } else {
            0
        };
        Self {
            id: AssetId(hash_of((source.identity(), part))),
            source: source.clone(),
            rank,
            content,
        }
    }

    pub fn name(&self) -> String {
        match self.content {
            Content::Clump {
                index: index @ 1.., ..
            } => format!("{} (model {})", self.source.file_name(), index + 1),
            _ => self.source.file_name().into(),
        }
    }

    pub fn summary(&self) -> String {
        match &self.content {
            Content::Rig(rig) => format!("rig, {} chains", rig.units.len()),
            Content::Skeleton(skeleton)
            | Content::Model(skeleton)
            | Content::Clump { skeleton, .. } => {
                format!("{} bones", skeleton.len())
            }
            Content::PesModel => "PES mesh".into(),
            Content::MeshPose(_) => "mesh pose".into(),
            Content::HelpBones(_) => "help bones".into(),
            Content::Image => "texture".into(),
        }
    }

    /// Its skeleton, if Fox clips can play on it.
    pub(super) fn fox_skeleton(&self) -> Option<&Arc<Skeleton>> {
        match &self.content {
            Content::Skeleton(skeleton) | Content::Model(skeleton) => Some(skeleton),
            _ => None,
        }
    }

    pub fn skeleton(&self) -> Option<&Arc<Skeleton>> {
        match &self.content {
            Content::Clump { skeleton, .. } => Some(skeleton),
            _ => self.fox_skeleton(),
        }
    }

    pub fn can_be_shown(&self) -> bool {
        self.skeleton().is_some() || matches!(self.content, Content::PesModel)
    }

    pub(super) fn has_stem(&self, stem: &str) -> bool {
        self.source.stem().eq_ignore_ascii_case(stem)
    }
}
