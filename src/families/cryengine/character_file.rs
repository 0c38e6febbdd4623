//! Follows a character's file to its asset root, its skeleton and its `.chrparams`.

use std::sync::Arc;

use super::asset_root::Folder;
use super::files::Files;
use super::{skeleton, tags};
use crate::anim::Skeleton;
use crate::catalog::{Asset, BoneLayout, Rank, Role};
use crate::formats::cryengine::definition::Definition;
use crate::formats::cryengine::params::{Entry, Params};
use crate::formats::cryengine::path::{self, Pattern};
use crate::storage::{ReadError, Source};

/// The extensions of the files that can list clips.
pub const EXTENSIONS: [&str; 2] = ["cdf", "chr"];

/// A `.cdf`, or a model by itself, with the files that it leads to.
#[derive(Debug)]
pub struct CharacterFile {
    pub source: Arc<Source>,
    pub root: Folder,
    /// A model by itself has an empty one.
    pub definition: Arc<Definition>,
    /// The file with the skeleton, unless it is missing.
    pub model: Option<Arc<Source>>,
    pub params: Option<Arc<Source>>,
}

impl CharacterFile {
    /// Opens a `.cdf`, a model or a `.chrparams`, through the cache.
    pub fn open(files: &Files, source: &Arc<Source>) -> Result<Arc<Self>, ReadError> {
        if source.extension() != "cdf" {
            return Ok(files.remember(source.version(), || Self::of_model(files, source)));
        }
        let definition = files.parse(source, Definition::read)?;
        let follow = || Self::of_definition(files, source, &definition);
        Ok(files.remember(source.version(), follow))
    }

    fn of_definition(files: &Files, source: &Arc<Source>, definition: &Arc<Definition>) -> Self {
        let root = Folder::asset_root(files, source, &[&definition.model]);
        let model = root.find_for(files, &definition.model, source);
        let params = path::with_extension(&definition.model, "chrparams");
        Self {
            source: source.clone(),
            params: root.find_for(files, &params, source),
            root,
            definition: definition.clone(),
            model,
        }
    }

    fn of_model(files: &Files, source: &Arc<Source>) -> Self {
        let beside = |extension: &str| {
            let name = path::with_extension(source.file_name(), extension);
            Folder::of(source).find(files, &name)
        };
        let (model, params) = match source.extension().as_str() {
            "chrparams" => (beside("chr"), Some(source.clone())),
            "chr" => (Some(source.clone()), beside("chrparams")),
            _ => (Some(source.clone()), None),
        };
        let named = match &params {
            Some(params) => paths_named_by(files, params),
            None => Vec::new(),
        };
        let named: Vec<&str> = named.iter().map(String::as_str).collect();
        Self {
            source: source.clone(),
            root: Folder::asset_root(files, source, &named),
            definition: Arc::default(),
            model,
            params,
        }
    }

    pub fn is_definition(&self) -> bool {
        !self.definition.model.is_empty()
    }

    /// Finds a file that the character names.
    pub fn find(&self, files: &Files, path: &str) -> Option<Arc<Source>> {
        self.root.find_for(files, path, &self.source)
    }

    /// Returns the skeleton of its model. The error says what is missing or damaged.
    pub fn skeleton(&self, files: &Files) -> Result<Arc<Skeleton>, ReadError> {
        let Some(model) = &self.model else {
            let path = match self.definition.model.as_str() {
                "" => path::with_extension(self.source.file_name(), "chr"),
                path => path.into(),
            };
            return Err(ReadError::explained(format!(
                "its skeleton {path} is missing. Open it from within its project"
            )));
        };
        if matches!(model.extension().as_str(), "cga" | "cgf") {
            return Ok(Arc::default());
        }
        match skeleton::read(files, model) {
            Err(error) if model.identity() != self.source.identity() => Err(ReadError::explained(
                format!("{} cannot be read: {error}", model.file_name()),
            )),
            outcome => outcome,
        }
    }

    /// Describes it for the catalog.
    pub fn asset(&self, files: &Files, rank: Rank) -> Result<Asset, ReadError> {
        let layout = BoneLayout::of(&*self.skeleton(files)?);
        let asset = Asset::new(&self.source, tags::CHARACTER, Role::Model, rank, "");
        Ok(asset.with_bones(Arc::new(layout)))
    }

    /// Sums the sizes of the skins that it shows. Of the characters of one skeleton, the largest
    /// is likeliest to be whole, and not a pair of arms or a body without a head.
    pub fn skin_bytes(&self, files: &Files) -> u64 {
        struct SkinBytes(u64);
        let measure = || {
            let mut bytes = 0;
            for attachment in &self.definition.attachments {
                if attachment.socket.is_none()
                    && !attachment.is_hidden
                    && let Some(skin) = self.find(files, &attachment.binding)
                {
                    bytes += skin.length().min(u32::MAX.into());
                }
            }
            SkinBytes(bytes)
        };
        files.remember(self.source.version(), measure).0
    }
}

/// Lists the first few files and folders that a `.chrparams` names from the asset root.
fn paths_named_by(files: &Files, source: &Source) -> Vec<String> {
    const MOST_PATHS: usize = 16;
    let Ok(params) = files.parse(source, Params::read) else {
        return Vec::new();
    };
    let mut paths = Vec::new();
    for entry in &params.entries {
        match entry {
            Entry::Folder(path) | Entry::Include(path) | Entry::Events(path) => {
                paths.push(path.clone());
            }
            Entry::Database(path) => match Pattern::of(path) {
                Some(pattern) => paths.push(pattern.folder),
                None => paths.push(path.clone()),
            },
            Entry::Animation { .. } => {}
        }
    }
    paths.truncate(MOST_PATHS);
    paths
}
