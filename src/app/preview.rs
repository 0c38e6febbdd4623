//! What is on stage, and how it is put together off the UI thread.

use std::sync::Arc;

use crate::anim::{BoundClip, Layered, Motion, Timing};
use crate::library::{
    AssetId, Choice, ClipEntry, ClipId, Content, Facts, Fit, Library, ResolvedClip,
};
use crate::problem::Problem;
use crate::scene::{Actor, CharacterMeshes};
use crate::sequence::{Compiled, SequenceMotion};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Clip(ClipId),
    /// In its rest pose.
    Model(AssetId),
    Sequence,
}

/// A second clip over the one that plays.
#[derive(Debug, Clone, PartialEq)]
pub struct Overlay {
    pub clip: ClipId,
    /// With none chosen yet, a body clip goes through the rig's upper body mask. Empty is the whole body.
    pub mask: Option<String>,
}

#[derive(Clone)]
pub struct Preview {
    pub subject: Subject,
    pub title: String,
    pub entry: Option<Arc<ClipEntry>>,
    pub resolved: ResolvedClip,
    pub actor: Actor,
    pub fit: Fit,
    pub facts: Facts,
    pub alternatives: Vec<(Choice, String)>,
    /// The name of the overlay, and of its mask.
    pub overlay: Option<(String, String)>,
    /// Why there is less to see than there might be, and what to drop.
    pub remark: Option<String>,
    pub problems: Vec<Problem>,
}

pub struct PreviewRequest {
    pub library: Arc<Library>,
    pub subject: Subject,
    pub overlay: Option<Overlay>,
    pub sequence: Option<(String, Arc<Compiled>)>,
    /// Its costume is reused if the cast is the same.
    pub previous: Option<Preview>,
}

impl PreviewRequest {
    /// None if the subject is no longer open.
    pub fn build(&self) -> Option<Preview> {
        let library = &self.library;
        Some(match self.subject {
            Subject::Clip(id) => self.clip(library.entry(id)?),
            Subject::Model(id) => {
                let asset = library.assets().iter().find(|asset| asset.id == id)?;
                let remark = match &asset.content {
                    Content::Clump { uv_animations, .. } if !uv_animations.is_empty() => {
                        format!(
                            "Its materials ask for the UV animation {}. Drop the .uva that holds it.",
                            uv_animations.first().map_or("", String::as_str)
                        )
                    }
                    Content::Clump { .. } => "A model at rest. Drop an .anm to play on it.".into(),
                    _ => "A model at rest. Drop a .mtar or .gani to play on it.".into(),
                };
                Preview {
                    remark: Some(remark),
                    ..self.preview(asset.name(), library.still(asset), None)
                }
            }
            Subject::Sequence => {
                let ((title, compiled), mut problems) = (self.sequence.clone()?, Vec::new());
                let mut preview = match SequenceMotion::new(
                    compiled.clone(),
                    library,
                    &mut problems,
                ) {
                    Some(motion) => {
                        self.preview(title, motion.lead.clone(), Some(Arc::new(motion)))
                    }
                    None => {
                        let remark = if compiled.schedule.bars.is_empty() {
                            "Drag clips from the list onto a lane."
                        } else {
                            "None of its clips is open. Drop their archive, or drag a clip onto an item."
                        };
                        let blank = library.blank(Timing {
                            duration: compiled.schedule.length as f32,
                            ..Timing::default()
                        });
                        Preview {
                            remark: Some(remark.into()),
                            ..self.preview(title, blank, None)
                        }
                    }
                };
                preview.problems.extend(problems);
                preview
            }
        })
    }

    fn clip(&self, entry: &Arc<ClipEntry>) -> Preview {
        let (library, title) = (&self.library, self.library.name(entry).into_owned());
        let resolved = match library.resolve(entry) {
            Ok(resolved) => resolved,
            Err(problem) => {
                return Preview {
                    entry: Some(entry.clone()),
                    remark: Some(problem.brief()),
                    ..self.preview(title, library.blank(Timing::default()), None)
                };
            }
        };
        let (clip, layered) = (resolved.bound.clip.clone(), self.layered(&resolved));
        let mut preview = self.preview(
            title,
            resolved,
            layered.as_ref().map(|(motion, _)| motion.clone()),
        );
        preview.problems.extend(library.flaws(entry, &clip));
        preview.problems.extend(
            preview
                .resolved
                .warnings()
                .map(|warning| Problem::warning(&entry.source, warning)),
        );
        let remark = remark_on(entry, &preview.resolved);
        let (fit, alternatives) = (
            Fit::of(&preview.resolved.bound),
            library.alternatives(entry, &clip),
        );
        Preview {
            entry: Some(entry.clone()),
            fit,
            facts: Facts::of(&clip),
            alternatives,
            overlay: layered.map(|(_, names)| names),
            remark,
            ..preview
        }
    }

    fn layered(&self, base: &ResolvedClip) -> Option<(Arc<dyn Motion>, (String, String))> {
        let (overlay, figure) = (self.overlay.as_ref()?, &base.character.figure);
        let entry = self.library.entry(overlay.clip)?;
        let bound = BoundClip::new(self.library.clip(entry).ok()?, figure.clone());
        bound.driven_bones().next()?;
        let usual = || match figure.overlay_mask() {
            Some(name) if bound.clip.rig_segments.is_some() => name.into(),
            _ => String::new(),
        };
        let mask: String = overlay.mask.clone().unwrap_or_else(usual);
        Some((
            Arc::new(Layered {
                base: base.bound.clone(),
                overlay: bound,
                mask: figure.mask(&mask),
            }),
            (self.library.name(entry).into(), mask),
        ))
    }

    fn preview(
        &self,
        title: String,
        resolved: ResolvedClip,
        motion: Option<Arc<dyn Motion>>,
    ) -> Preview {
        let is_reusable = |previous: &&Preview| previous.resolved.has_same_meshes(&resolved);
        let (meshes, problems) = self
            .previous
            .as_ref()
            .filter(is_reusable)
            .map(|previous| (previous.actor.meshes.clone(), Vec::new()))
            .unwrap_or_else(|| {
                let (meshes, problems) = CharacterMeshes::load(&self.library, &resolved);
                (Arc::new(meshes), problems)
            });
        Preview {
            subject: self.subject,
            title,
            entry: None,
            actor: Actor::new(motion.unwrap_or_else(|| resolved.bound.clone()), meshes),
            remark: resolved.need.clone().or_else(|| resolved.poor_fit.clone()),
            resolved,
            fit: Fit::default(),
            facts: Facts::default(),
            alternatives: Vec::new(),
            overlay: None,
            problems,
        }
    }
}

/// Why there is less to see of a clip than there might be.
fn remark_on(entry: &ClipEntry, resolved: &ResolvedClip) -> Option<String> {
    let clip = &resolved.bound.clip;
    if let Some(need) = &resolved.need {
        Some(format!("{}: {need}.", entry.source.file_name()))
    } else if let Some(damage) = clip.damage.first() {
        Some(format!("This clip is damaged: {damage}."))
    } else if let Some(poor_fit) = &resolved.poor_fit {
        Some(format!("{}: {poor_fit}.", entry.source.file_name()))
    } else if clip.uv_binding().is_some() && resolved.character.models.is_empty() {
        Some("No open model uses this UV animation, so it plays on a square. Drop its .dff.".into())
    } else if clip.uv_binding().is_none() && resolved.character.figure.skeleton.is_empty() {
        Some("This clip moves only its root.".into())
    } else {
        None
    }
}

impl Preview {
    pub fn bound(&self) -> &BoundClip {
        &self.resolved.bound
    }

    pub fn uses(&self, asset: AssetId) -> bool {
        let character = &self.resolved.character;
        character
            .rig
            .iter()
            .chain(&character.skeleton)
            .filter_map(|asset_ref| asset_ref.asset())
            .chain(&character.models)
            .chain(&character.help_bones)
            .any(|used| used.id == asset)
    }
}
