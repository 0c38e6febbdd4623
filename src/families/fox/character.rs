//! Assembles a Fox character once its rig and skeleton are chosen: the body, the parts that attach
//! to it, and their help bones.

use std::sync::Arc;

use super::assets::{self, LoadedRig, Origin};
use super::{built_in, rig, tags};
use crate::anim::{Bone, BoneIndex, Drive, Figure, HelpBone, Rig, Skeleton};
use crate::cache::key_of;
use crate::catalog::{Asset, BoneLayout, Rank, Role};
use crate::families::character::Character;
use crate::families::context::{AssetSearch, Context};
use crate::formats::limits;

/// A body with a head, hair and an arm needs four.
const MOST_MODELS: usize = 12;

pub fn at_rest(context: &Context, asset: &Arc<Asset>) -> Arc<Character> {
    let skeleton = match asset.format {
        tags::PES_MESH => Origin::BuiltIn(&built_in::PES),
        _ => Origin::File(asset.clone()),
    };
    character(context, None, Some(&skeleton))
}

/// Returns the character of a rig and a skeleton, through the cache.
pub fn character(
    context: &Context,
    rig: Option<&LoadedRig>,
    skeleton: Option<&Origin>,
) -> Arc<Character> {
    let rig_key = rig.map(|rig| rig.origin.key());
    let key = key_of((tags::FOX, rig_key, skeleton.map(Origin::key)));
    context
        .characters
        .get(key, || assemble(context, rig, skeleton))
}

fn assemble(context: &Context, rig: Option<&LoadedRig>, origin: Option<&Origin>) -> Character {
    let mut assembly = Assembly::default();
    if let Some(origin) = origin {
        assembly.add_body(context, origin);
    }
    assembly.add_named_parts(context);
    assembly.add_help_bones(context);
    if let Some(rig) = rig {
        assembly.warn_of_unsolved_chains(&rig.rig);
    }

    let skeleton = assembly.skeleton.renamed(|bone: &Bone| match bone.hash {
        Some(hash) if bone.name.is_empty() => context.names().word(hash),
        _ => bone.name.clone(),
    });
    let mut figure = Figure::new(skeleton, rig.map(|rig| rig.rig.clone()));
    if let Err(error) = figure.add_help_bones(&assembly.help_bones) {
        assembly
            .warnings
            .push(format!("the help bones are left out: {error}"));
    }
    Character {
        family: Some(tags::FOX),
        figure: Arc::new(figure),
        rig: rig.map(|rig| rig.origin.to_asset_ref()),
        skeleton: origin.map(Origin::to_asset_ref),
        models: assembly.models,
        has_body: assembly.has_body,
        help_bones: assembly.help_files,
        warnings: assembly.warnings,
    }
}

/// A character while it is being put together.
#[derive(Default)]
struct Assembly {
    skeleton: Skeleton,
    models: Vec<Arc<Asset>>,
    has_body: bool,
    help_bones: Vec<HelpBone>,
    help_files: Vec<Arc<Asset>>,
    warnings: Vec<String>,
}

impl Assembly {
    fn add_body(&mut self, context: &Context, origin: &Origin) {
        match origin.skeleton(context) {
            Ok(skeleton) => self.skeleton = Skeleton::clone(&skeleton),
            Err(error) => {
                let name = origin.to_asset_ref().name();
                self.warnings
                    .push(format!("{name} cannot be read: {error}"));
                return;
            }
        }
        if let Some(asset) = origin.asset()
            && asset.role == Role::Model
        {
            self.models.push(asset.clone());
            self.has_body = true;
        }
    }

    /// Adds the heads, arms and PES meshes that the user named, in the order of their naming.
    fn add_named_parts(&mut self, context: &Context) {
        let is_pes_body = self.skeleton.root_hash() == built_in::PES.skeleton.root_hash();
        let mut layout = BoneLayout::of(&self.skeleton);
        let named: Vec<&Arc<Asset>> = context.catalog.assets().named().collect();
        for part in named.into_iter().rev() {
            if self.models.len() == MOST_MODELS {
                break;
            }
            if part.format == tags::PES_MESH && is_pes_body {
                self.models.push(part.clone());
                self.has_body = true;
            } else if part.format == tags::FMDL
                && self.models.iter().all(|model| model.id != part.id)
                && part
                    .bones
                    .as_ref()
                    .is_some_and(|own| own.attaches_to(&layout))
                && let Some(joined) = self.joined_with(context, part)
            {
                self.skeleton = joined;
                self.models.push(part.clone());
                layout = BoneLayout::of(&self.skeleton);
            }
        }
    }

    /// Returns the skeleton with the bones of `part` added, if that can be done.
    fn joined_with(&self, context: &Context, part: &Asset) -> Option<Skeleton> {
        let own = assets::skeleton_of(context, part).ok()?;
        let joined = self.skeleton.attach(&own).ok()?;
        limits::BONES.check(joined.len()).ok()?;
        Some(joined)
    }

    fn add_help_bones(&mut self, context: &Context) {
        let is_alone = self.models.len() == 1;
        for model in &self.models {
            let Some(file) = help_file_of(context, model, is_alone) else {
                continue;
            };
            match place_help_bones(context, model, &file, &self.skeleton) {
                Some(placed) => {
                    self.help_bones.extend(placed);
                    self.help_files.push(file);
                }
                None => self.warnings.push(format!(
                    "{} is not made for {}, and is left out",
                    file.name(),
                    model.name()
                )),
            }
        }
    }

    fn warn_of_unsolved_chains(&mut self, rig: &Rig) {
        for drive in rig.drives() {
            if let Drive::Unsolved { unit_type, .. } = drive {
                self.warnings.push(format!(
                    "the rig has a chain of type {unit_type}, whose solve is not known; \
                     its bones follow their parents"
                ));
            }
        }
        self.warnings.dedup();
    }
}

/// Finds the `.frdv` of the model's stem. A model that `is_alone` may take a named one instead.
fn help_file_of(context: &Context, model: &Asset, is_alone: bool) -> Option<Arc<Asset>> {
    if model.format != tags::FMDL {
        return None;
    }
    let with_same_stem = |search: &AssetSearch| {
        let files = search.with_stem(model.source.stem());
        let help_files = files.filter(|file| file.format == tags::FRDV);
        help_files.min_by_key(|file| file.rank).cloned()
    };
    let open = context.open_assets();
    let own = with_same_stem(&open);
    let own = own.or_else(|| with_same_stem(&assets::beside(context, &model.source)));
    if own.is_some() || !is_alone || model.rank != Rank::Named {
        return own;
    }
    let belongs_to_another = |file: &Asset| {
        let mut namesakes = open.with_stem(file.source.stem());
        namesakes.any(|other| other.can_be_shown())
    };
    let mut named = open.named();
    named
        .find(|file| file.format == tags::FRDV && !belongs_to_another(file))
        .cloned()
}

/// Reads a model's help bones, and renumbers them for the skeleton that it has become part of.
///
/// Returns `None` if the file is not made for the model.
fn place_help_bones(
    context: &Context,
    model: &Asset,
    file: &Asset,
    skeleton: &Skeleton,
) -> Option<Vec<HelpBone>> {
    let own = assets::skeleton_of(context, model).ok()?;
    let rules = assets::read_help_rules(&file.source).ok()?;
    let place = |bone: BoneIndex| skeleton.find(own.bones().get(bone)?.hash?);
    let mut placed = Vec::new();
    for help_bone in rig::help_bones(&rules, own.len())? {
        // Without a shared stem, only the hierarchy can show that the file is this model's.
        if !file.has_stem(model.source.stem()) && own.parent(help_bone.bone) != help_bone.parent {
            return None;
        }
        placed.push(HelpBone {
            bone: place(help_bone.bone)?,
            source: place(help_bone.source)?,
            parent: help_bone.parent.and_then(place),
            reference: help_bone.reference.and_then(place),
            ..help_bone
        });
    }
    Some(placed)
}
