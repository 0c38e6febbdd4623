//! Assembles a Fox character once its rig and skeleton are chosen: the body, the parts that attach
//! to it, and their help bones.

use std::sync::Arc;

use super::assets::{self, LoadedRig, Origin};
use super::install::read_asset;
use super::{built_in, descriptions, rig, tags};
use crate::anim::{Bone, BoneIndex, Drive, Figure, HelpBone, Rig, Skeleton};
use crate::cache::key_of;
use crate::catalog::{Asset, AssetId, BoneLayout, Rank, Role};
use crate::families::character::Character;
use crate::families::context::{AssetSearch, Context};
use crate::formats::limits;

/// A body with a head, hair and an arm needs four.
const MOST_MODELS: usize = 12;

/// What a character is assembled from.
#[derive(Clone, Copy)]
pub struct Recipe<'a> {
    pub rig: Option<&'a LoadedRig>,
    pub skeleton: Option<&'a Origin>,
    /// The models to add, as far as they attach to the skeleton.
    pub parts: &'a [AssetId],
}

pub fn at_rest(context: &Context, asset: &Arc<Asset>, parts: &[AssetId]) -> Arc<Character> {
    // If the model cannot be read, assembling it says so.
    let asset = read_asset(context, asset).unwrap_or_else(|_| asset.clone());
    let mut parts = parts.to_vec();
    let skeleton = if asset.format == tags::PES_MESH {
        parts.insert(0, asset.id);
        Origin::BuiltIn(&built_in::PES)
    } else {
        Origin::File(asset)
    };
    let recipe = Recipe {
        rig: None,
        skeleton: Some(&skeleton),
        parts: &parts,
    };
    character(context, recipe)
}

/// Returns the character of `recipe`, through the cache.
pub fn character(context: &Context, recipe: Recipe) -> Arc<Character> {
    let rig_key = recipe.rig.map(|rig| rig.origin.key());
    let key = key_of((
        tags::FOX,
        rig_key,
        recipe.skeleton.map(Origin::key),
        recipe.parts,
    ));
    context.characters.get(key, || assemble(context, recipe))
}

/// Lists the open models that attach to `character`, and are not yet part of it.
pub fn attachable_parts(context: &Context, character: &Character) -> Vec<Arc<Asset>> {
    let open = context.catalog.assets();
    let skeleton = &character.figure.skeleton;
    let mut parts = Vec::new();
    if is_pes_body(skeleton) {
        let models = open.with_role(Role::Model);
        parts.extend(
            models
                .filter(|model| model.format == tags::PES_MESH)
                .cloned(),
        );
    }
    let body = BoneLayout::of(skeleton);
    for group in open.groups() {
        if group.layout.attaches_to(&body) {
            let models = group.assets.iter();
            parts.extend(models.filter(|model| model.format == tags::FMDL).cloned());
        }
    }
    parts.retain(|part| character.models.iter().all(|model| model.id != part.id));
    parts
}

fn is_pes_body(skeleton: &Skeleton) -> bool {
    skeleton.root_hash() == built_in::PES.skeleton.root_hash()
}

fn assemble(context: &Context, recipe: Recipe) -> Character {
    let rig = recipe.rig;
    let origin = recipe.skeleton;
    let mut assembly = Assembly::default();
    if let Some(origin) = origin {
        assembly.add_body(context, origin);
    }
    for id in recipe.parts {
        if let Some(part) = context.catalog.assets().get(*id)
            && let Ok(part) = read_asset(context, part)
        {
            assembly.add_part(context, part);
        }
    }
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

    /// Adds a head, an arm or a PES mesh, if it attaches to what there is so far.
    fn add_part(&mut self, context: &Context, part: Arc<Asset>) {
        let is_new = self.models.iter().all(|model| model.id != part.id);
        if !is_new || self.models.len() == MOST_MODELS {
            return;
        }
        if part.format == tags::PES_MESH && is_pes_body(&self.skeleton) {
            self.models.push(part);
            self.has_body = true;
        } else if part.format == tags::FMDL
            && let Some(layout) = &part.bones
            && layout.attaches_to(&BoneLayout::of(&self.skeleton))
            && let Some(joined) = self.joined_with(context, &part)
        {
            self.skeleton = joined;
            self.models.push(part);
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

/// Finds the `.frdv` that the model's `.parts` names, or else that of its stem. A model that
/// `is_alone` may take one that the user named instead.
fn help_file_of(context: &Context, model: &Asset, is_alone: bool) -> Option<Arc<Asset>> {
    if model.format != tags::FMDL {
        return None;
    }
    let with_same_stem = |search: &AssetSearch| {
        let files = search.with_stem(model.source.stem());
        let help_files = files.filter(|file| file.format == tags::FRDV);
        let is_elsewhere = |file: &Asset| file.source.place() != model.source.place();
        help_files
            .min_by_key(|file| (file.rank, is_elsewhere(file)))
            .cloned()
    };
    let open = context.open_assets();
    if let Some(description) = descriptions::of_model(context, model)
        && let Some(file) = open.at_game_path(&description.help_bones).next()
    {
        return Some(file.clone());
    }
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
