//! A glTF file that has been parsed, and the character that it holds.

use std::sync::Arc;

use super::armature::Armature;
use super::bind_pose::bind_rotations;
use super::buffers::Buffers;
use super::nodes::{self, Node};
use super::tags;
use crate::anim::Figure;
use crate::cache::{AnyCache, key_of};
use crate::catalog::{Asset, Rank, Role};
use crate::families::character::{AssetRef, Character};
use crate::families::context::Context;
use crate::formats::gltf::Document;
use crate::formats::text::{counted, some_of};
use crate::storage::{ReadError, Source};

/// The JSON of a file can hold all its data, so few are kept.
const KEPT_FILES: usize = 8;

/// All of a file but its keys, vertices and images.
#[derive(Debug)]
pub struct GltfFile {
    source: Arc<Source>,
    pub document: Document,
    /// Its nodes, depth first.
    pub nodes: Vec<Node>,
    pub armature: Armature,
}

impl GltfFile {
    pub fn read(source: &Arc<Source>) -> Result<Self, ReadError> {
        let document = Document::read(&source.read()?)?;
        let nodes = nodes::depth_first(&document.root)?;
        let mut buffers = Buffers::of(source, &document);
        buffers.require_uncompressed()?;
        let armature = Armature::new(&nodes, &bind_rotations(&mut buffers, &nodes))?;
        Ok(Self {
            source: source.clone(),
            document,
            nodes,
            armature,
        })
    }

    /// Reads it through the cache.
    pub fn cached(context: &Context, source: &Arc<Source>) -> Result<Arc<Self>, ReadError> {
        let new_cache = || AnyCache::new(KEPT_FILES);
        let files = context.parsed.get_or_compute(key_of(tags::GLTF), new_cache);
        files.get_or_read(source.version(), || Self::read(source))
    }

    pub fn buffers(&self) -> Buffers<'_> {
        Buffers::of(&self.source, &self.document)
    }

    pub fn has_meshes(&self) -> bool {
        !self.document.root.meshes.is_empty()
    }

    /// Describes its bones and meshes. It has no bone layout, as no other file's clips play on it.
    pub fn asset(&self, rank: Rank) -> Asset {
        let role = if self.has_meshes() {
            Role::Model
        } else {
            Role::Skeleton
        };
        let summary = counted(self.armature.skeleton.len(), "bone");
        Asset::new(&self.source, tags::FILE, role, rank, &summary)
    }

    /// Says what the file has that is not shown.
    fn shortcomings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if !self.armature.stretched.is_empty() {
            warnings.push(stretch_warning(&self.armature.stretched));
        }
        let meshes = &self.document.root.meshes;
        let mut primitives = meshes.iter().flat_map(|mesh| &mesh.primitives);
        if primitives.any(|primitive| primitive.targets.is_some()) {
            warnings.push("its morph targets (shape keys) are not shown".into());
        }
        if self.document.has_pointer_channels {
            warnings.push("its animation of materials, lights and cameras is not shown".into());
        }
        warnings
    }
}

/// Says that the scale of the bones of these `names` is not shown as it is.
pub fn stretch_warning(names: &[String]) -> String {
    format!(
        "a scale that differs from axis to axis is shown as its mean: {}",
        some_of(names)
    )
}

/// Returns the character of the file at `source`, through the cache.
pub fn character(context: &Context, source: &Arc<Source>) -> Arc<Character> {
    let key = key_of((tags::GLTF, source.version()));
    context.characters.get(key, || assemble(context, source))
}

fn assemble(context: &Context, source: &Arc<Source>) -> Character {
    let mut character = Character::empty(Some(tags::GLTF));
    let file = match GltfFile::cached(context, source) {
        Ok(file) => file,
        Err(error) => {
            let warning = format!("{} cannot be read: {error}", source.file_name());
            character.warnings.push(warning);
            return character;
        }
    };
    let asset = Arc::new(file.asset(Rank::Named));
    character.figure = Arc::new(Figure::new(file.armature.skeleton.clone(), None));
    character.skeleton = Some(AssetRef::File(asset.clone()));
    character.warnings = file.shortcomings();
    if file.has_meshes() {
        character.models.push(asset);
        character.has_body = true;
    }
    character
}
