//! Chooses what a clip plays on. Clips of one archive and one shape get the same answer, so that they can be chained.

mod claim;
mod fox;
mod renderware;

use std::sync::Arc;

use super::character::AssetRef;
use super::nearby::Reach;
use super::source::hash_of;
use super::{ArchiveId, Asset, AssetId, Character, ClipEntry, Content, Library};
use crate::anim::{BoundClip, Clip, Pose, PoseOptions, RootMode, Target, Timing};
use crate::families::fox::built_in;
use crate::problem::Problem;

/// A limb that misses its target by less than this reaches it.
pub const REACH_TOLERANCE: f32 = 0.005;

/// The user's own pick of skeleton for an archive.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Choice {
    #[default]
    Automatic,
    BuiltIn,
    File(AssetId),
}

#[derive(Debug, Clone)]
pub struct Binding {
    character: Arc<Character>,
    need: Option<String>,
    poor_fit: Option<String>,
}

/// A clip, ready to be posed.
#[derive(Debug, Clone)]
pub struct ResolvedClip {
    pub bound: Arc<BoundClip>,
    pub character: Arc<Character>,
    /// The file that is missing, if the clip has no skeleton to play on.
    pub need: Option<String>,
    /// Why the clip is unlikely to be made for the model that it plays on.
    pub poor_fit: Option<String>,
}

impl ResolvedClip {
    /// Whether both are shown with the same meshes. A UV animation brings a square, or marks the materials that it moves.
    pub fn has_same_meshes(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.character, &other.character)
            && self.bound.clip.uv_binding() == other.bound.clip.uv_binding()
    }

    /// What the user should know about the clip on this figure.
    pub fn warnings(&self) -> impl Iterator<Item = &String> {
        self.poor_fit.iter().chain(&self.character.warnings)
    }
}

/// How well a clip suits its figure.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Fit {
    pub bones_driven: usize,
    pub curves_unused: usize,
    pub limbs_short: usize,
    /// In metres.
    pub worst_shortfall: f32,
    /// The first frame at which a bone has no finite place.
    pub first_broken_frame: Option<u32>,
}

impl Fit {
    /// Solves every whole frame.
    pub fn of(bound: &BoundClip) -> Self {
        let timing = bound.clip.timing;
        let options = PoseOptions {
            root: RootMode::Authored,
            ..PoseOptions::default()
        };
        let mut pose = Pose::default();
        let mut shortfalls = Vec::<f32>::new();
        let mut first_broken_frame = None;
        for frame in 0..=timing.last_frame() {
            pose.solve(bound, timing.time_of(frame as f32), &options);
            if first_broken_frame.is_none() && !pose.is_finite() {
                first_broken_frame = Some(frame);
            }
            shortfalls.resize(pose.goals.len(), 0.0);
            for (worst, goal) in shortfalls.iter_mut().zip(&pose.goals) {
                *worst = worst.max(goal.shortfall);
            }
        }

        Self {
            bones_driven: bound.driven_bones().count(),
            curves_unused: bound.unused_curves(),
            limbs_short: shortfalls
                .iter()
                .filter(|shortfall| **shortfall > REACH_TOLERANCE)
                .count(),
            worst_shortfall: shortfalls.into_iter().fold(0.0, f32::max),
            first_broken_frame,
        }
    }
}

/// Equal for clips that need the same rig and bones.
fn shape_of(clip: &Clip) -> u64 {
    hash_of((
        clip.body_tracks()
            .map(|track| &track.target)
            .collect::<Vec<_>>(),
        &clip.rig_segments,
    ))
}

impl Library {
    pub fn bind(&self, entry: &ClipEntry, clip: Arc<Clip>) -> ResolvedClip {
        // A RenderWare file can hold several models of one shape, so each of its clips is bound by itself.
        let kind_of_clip = if entry.is_fox() {
            shape_of(&clip)
        } else {
            hash_of(entry.id)
        };
        let Binding {
            character,
            need,
            poor_fit,
        } = self
            .caches
            .bindings
            .get((entry.id.archive, kind_of_clip), || {
                self.find_binding(entry, &clip)
            });
        ResolvedClip {
            bound: Arc::new(BoundClip::new(clip, character.figure.clone())),
            character,
            need,
            poor_fit,
        }
    }

    /// Decodes through the cache, and binds.
    pub fn resolve(&self, entry: &Arc<ClipEntry>) -> Result<ResolvedClip, Problem> {
        Ok(self.bind(entry, self.clip(entry)?))
    }

    /// A model in its rest pose.
    pub fn still(&self, asset: &Arc<Asset>) -> ResolvedClip {
        let skeleton = if matches!(asset.content, Content::PesModel) {
            AssetRef::BuiltIn(&built_in::PES)
        } else {
            AssetRef::File(asset.clone())
        };
        let character = self.character(None, Some(skeleton));
        ResolvedClip {
            bound: Arc::new(BoundClip::new(Arc::default(), character.figure.clone())),
            character,
            need: None,
            poor_fit: None,
        }
    }

    /// Nothing to see, for a length of time.
    pub fn blank(&self, timing: Timing) -> ResolvedClip {
        let character = self.character(None, None);
        ResolvedClip {
            bound: Arc::new(BoundClip::new(
                Arc::new(Clip {
                    timing,
                    ..Clip::default()
                }),
                character.figure.clone(),
            )),
            character,
            need: None,
            poor_fit: None,
        }
    }

    pub fn choice(&self, archive: ArchiveId) -> Choice {
        self.choices.get(&archive).copied().unwrap_or_default()
    }

    pub fn choose(&mut self, archive: ArchiveId, choice: Choice) {
        self.choices.insert(archive, choice);
        self.caches.bindings = Arc::default();
    }

    /// What else the clip could play on, each with a label.
    pub fn alternatives(&self, entry: &ClipEntry, clip: &Clip) -> Vec<(Choice, String)> {
        let assets = self.assets_near(&entry.source, Reach::Folder);
        let files = self
            .suited(&assets, entry, clip)
            .into_iter()
            .map(|asset| (Choice::File(asset.id), asset.name()));
        built_in::for_clip(clip)
            .map(|built_in| (Choice::BuiltIn, built_in.name.into()))
            .into_iter()
            .chain(files)
            .collect()
    }

    /// Those of `assets` that the clip would move a fair part of.
    fn suited(&self, assets: &[Arc<Asset>], entry: &ClipEntry, clip: &Clip) -> Vec<Arc<Asset>> {
        if entry.is_fox() {
            fox::suited(
                assets,
                &self.assets_near(&entry.source, Reach::Folder),
                clip,
            )
        } else {
            assets
                .iter()
                .filter(|asset| renderware::suits(asset, clip))
                .cloned()
                .collect()
        }
    }

    fn find_binding(&self, entry: &ClipEntry, clip: &Arc<Clip>) -> Binding {
        let chosen = match self.choice(entry.id.archive) {
            Choice::Automatic => None,
            Choice::BuiltIn => built_in::for_clip(clip).map(AssetRef::BuiltIn),
            Choice::File(id) => {
                let mut assets = self.assets_near(&entry.source, Reach::Folder);
                assets.retain(|asset| asset.id == id);
                self.suited(&assets, entry, clip).pop().map(AssetRef::File)
            }
        };
        match entry.is_fox() {
            _ if clip
                .tracks
                .iter()
                .all(|track| matches!(track.target, Target::Root | Target::Extra)) =>
            {
                Binding {
                    character: self.character(None, None),
                    need: None,
                    poor_fit: None,
                }
            }
            true => fox::bind(self, entry, clip, chosen),
            false => renderware::bind(self, entry, clip, chosen),
        }
    }
}
