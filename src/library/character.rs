//! Assembles the figure that a clip plays on, once its rig and skeleton are chosen.

use std::sync::Arc;

use super::nearby::Reach;
use super::source::hash_of;
use super::{Asset, Content, Library, Rank};
use crate::anim::{Bone, BoneIndex, Drive, Figure, HelpBone, Rig, Skeleton};
use crate::families::fox::built_in::{self, BuiltIn};
use crate::families::fox::rig as fox_rig;

/// A body with a head, hair and an arm needs four.
const MOST_MODELS: usize = 12;

/// Where a rig or a skeleton comes from.
#[derive(Debug, Clone)]
pub enum AssetRef {
    BuiltIn(&'static BuiltIn),
    File(Arc<Asset>),
}

/// A figure, and the files that make it up.
#[derive(Debug)]
pub struct Character {
    pub figure: Arc<Figure>,
    pub rig: Option<AssetRef>,
    pub skeleton: Option<AssetRef>,
    /// The files with meshes: the body, then what is attached to it.
    pub models: Vec<Arc<Asset>>,
    pub help_bones: Vec<Arc<Asset>>,
    pub warnings: Vec<String>,
}

impl AssetRef {
    pub fn name(&self) -> String {
        match self {
            Self::BuiltIn(built_in) => built_in.name.into(),
            Self::File(asset) => asset.name(),
        }
    }

    pub fn asset(&self) -> Option<&Arc<Asset>> {
        if let Self::File(asset) = self {
            Some(asset)
        } else {
            None
        }
    }

    pub(super) fn rig(&self) -> Option<&Arc<Rig>> {
        match self {
            Self::BuiltIn(built_in) => Some(&built_in.rig),
            Self::File(asset) => {
                if let Content::Rig(rig) = &asset.content {
                    Some(rig)
                } else {
                    None
                }
            }
        }
    }

    pub(super) fn skeleton(&self) -> Option<&Arc<Skeleton>> {
        match self {
            Self::BuiltIn(built_in) => Some(&built_in.skeleton),
            Self::File(asset) => asset.skeleton(),
        }
    }

    fn identity(&self) -> u64 {
        match self {
            Self::BuiltIn(built_in) => hash_of((built_in.name, built_in.rig.segment_count)),
            Self::File(asset) => hash_of(asset.id),
        }
    }
}

/// Whether `part` is a head or an arm for `body`: its root is one of the body's lower bones.
pub(super) fn attaches_to(part: &Skeleton, body: &Skeleton) -> bool {
    part.root_hash()
        .and_then(|root| body.find(root))
        .is_some_and(|bone| body.parent(bone).is_some())
}

impl Library {
    pub(super) fn character(
        &self,
        rig: Option<AssetRef>,
        skeleton: Option<AssetRef>,
    ) -> Arc<Character> {
        let key =
            hash_of([&rig, &skeleton].map(|asset_ref| asset_ref.as_ref().map(AssetRef::identity)));
        self.caches
            .characters
            .get(key, || Arc::new(self.assemble(rig, skeleton)))
    }

    fn assemble(&self, rig: Option<AssetRef>, asset_ref: Option<AssetRef>) -> Character {
        let mut skeleton = asset_ref
            .as_ref()
            .and_then(AssetRef::skeleton)
            .map(|skeleton| Skeleton::clone(skeleton))
            .unwrap_or_default();
        let body = asset_ref
            .as_ref()
            .and_then(AssetRef::asset)
            .filter(|asset| !matches!(asset.content, Content::Skeleton(_)));
        let mut models: Vec<Arc<Asset>> = body.cloned().into_iter().collect();
        let is_pes_body = skeleton.root_hash() == built_in::PES.skeleton.root_hash();
        for asset in self.assets.iter().filter(|asset| {
            asset.rank == Rank::Named && body.is_none_or(|body| body.id != asset.id)
        }) {
            match &asset.content {
                _ if models.len() == MOST_MODELS => break,
                Content::PesModel if is_pes_body => {}
                Content::Model(part) if attaches_to(part, &skeleton) => match skeleton.attach(part)
                {
                    Ok(joined) if joined.len() <= crate::formats::limits::BONES.most => {
                        skeleton = joined
                    }
                    _ => continue,
                },
                _ => continue,
            }
            models.push(asset.clone());
        }

        let name = |bone: &Bone| {
            bone.hash
                .filter(|_| bone.name.is_empty())
                .map_or_else(|| bone.name.clone(), |hash| self.names.word(hash))
        };
        let solved_rig = rig.as_ref().and_then(AssetRef::rig).cloned();
        let mut figure = Figure::new(skeleton.renamed(name), solved_rig);
        let (mut help_bones, mut warnings) = (Vec::new(), Vec::new());
        for (model, file) in models
            .iter()
            .filter_map(|model| Some((model, self.help_file_of(model, models.len())?)))
        {
            match place_help_bones(model, &file, &figure.skeleton) {
                Some(placed) if figure.add_help_bones(&placed).is_ok() => help_bones.push(file),
                _ => warnings.push(format!(
                    "{} is not made for {}, and is left out",
                    file.name(),
                    model.name()
                )),
            }
        }
        for drive in figure.rig.iter().flat_map(|rig| rig.drives()) {
            if let Drive::Unsolved { unit_type, .. } = drive {
                warnings.push(format!(
                    "the rig has a chain of type {unit_type}, whose solve is not known; its bones follow their parents"
                ));
            }
        }
        warnings.dedup();
        Character {
            figure: Arc::new(figure),
            rig,
            skeleton: asset_ref,
            models,
            help_bones,
            warnings,
        }
    }

    /// The `.frdv` of the same stem; or, for a lone model, a named one that belongs to no other.
    fn help_file_of(&self, model: &Asset, model_count: usize) -> Option<Arc<Asset>> {
        let is_help = |asset: &&Arc<Asset>| {
            matches!(
                (&asset.content, &model.content),
                (Content::HelpBones(_), Content::Model(_))
            )
        };
        let by_stem = |reach: Reach| {
            self.assets_near(&model.source, reach)
                .iter()
                .filter(is_help)
                .find(|file| file.has_stem(model.source.stem()))
                .cloned()
        };
        let is_unclaimed = |file: &&Arc<Asset>| {
            !self
                .assets
                .iter()
                .any(|other| other.can_be_shown() && other.has_stem(file.source.stem()))
        };
        let named = self.assets.iter().filter(is_help).filter(|file| {
            model_count == 1 && (file.rank, model.rank) == (Rank::Named, Rank::Named)
        });
        by_stem(Reach::Open)
            .or_else(|| by_stem(Reach::Folder))
            .or_else(|| named.into_iter().rfind(is_unclaimed).cloned())
    }
}

/// Renumbers a model's help bones for the skeleton that it has become part of.
fn place_help_bones(model: &Asset, file: &Asset, skeleton: &Skeleton) -> Option<Vec<HelpBone>> {
    let (Content::HelpBones(drivers), Some(own)) = (&file.content, model.skeleton()) else {
        return None;
    };
    let place = |bone: BoneIndex| skeleton.find(own.bones().get(bone)?.hash?);
    let helpers = fox_rig::help_bones(drivers, own.len())?;
    // Without a shared stem, only the hierarchy can show that the file is this model's.
    if !file.has_stem(model.source.stem())
        && helpers
            .iter()
            .any(|helper| own.parent(helper.bone) != helper.parent)
    {
        return None;
    }
    let placed = helpers.into_iter().map(|helper| {
        let (parent, reference) = (
            helper.parent.and_then(place),
            helper.reference.and_then(place),
        );
        Some(HelpBone {
            bone: place(helper.bone)?,
            source: place(helper.source)?,
            parent,
            reference,
            ..helper
        })
    });
    placed.collect()
}
