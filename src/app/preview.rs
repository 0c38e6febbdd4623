//! What the viewport shows, and how that is put together off the UI thread.

use std::sync::Arc;

use super::wording::sentence;
use crate::analysis::{Facts, Fit, Stances, flaws};
use crate::anim::{BoundClip, Layered, Motion, Timing};
use crate::catalog::{Asset, AssetId, ClipEntry, ClipId};
use crate::library::{Library, ResolvedClip};
use crate::problem::Problem;
use crate::scene::{Actor, CharacterMeshes, SequenceActors};
use crate::sequence::{Compiled, FragmentPlace, Outline};

const DROP_DICTIONARY: &str =
    "Some open clips have no names: drop a dictionary, such as mtar_dictionary.txt.";

/// What a preview is of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Clip(ClipId),
    /// A model in its rest pose.
    Model(AssetId),
    Sequence,
    /// One fragment of the sequence's setup, alone.
    Fragment(FragmentPlace),
}

/// The user's wish for a second clip over the one that plays.
#[derive(Debug, Clone, PartialEq)]
pub struct Overlay {
    pub clip: ClipId,
    /// The rig mask that it goes through. An empty name is the whole body, and `None` leaves the
    /// choice to the rig.
    pub mask: Option<String>,
}

/// An overlay as it is being played.
#[derive(Debug, Clone)]
pub struct AppliedOverlay {
    pub clip_name: String,
    pub mask: String,
    motion: Layered,
}

/// A subject that is ready to be drawn, with what the panels say about it.
#[derive(Clone)]
pub struct Preview {
    pub subject: Subject,
    pub title: String,
    /// The clip, if the subject is one.
    pub entry: Option<Arc<ClipEntry>>,
    /// The clip on its character. For a sequence it is the first clip.
    pub resolved: ResolvedClip,
    pub actor: Actor,
    /// All the characters of a sequence. `actor` is the first of them.
    pub characters: SequenceActors,
    pub fit: Fit,
    pub facts: Facts,
    pub stances: Option<Stances>,
    pub offers_position_scale: bool,
    pub overlay: Option<AppliedOverlay>,
    /// Why there is less to see than there might be, and what to drop.
    pub remark: Option<String>,
    /// Why the clip could not be read, if it could not.
    pub failure: Option<Problem>,
    pub problems: Vec<Problem>,
}

impl Preview {
    /// The clip, with each curve tied to a channel of its figure.
    pub fn bound(&self) -> &BoundClip {
        &self.resolved.bound
    }

    /// The timing to play it by. A sequence stops where its export does, though its timeline may
    /// run on.
    pub fn timing(&self) -> Timing {
        let mut timing = self.actor.motion.timing();
        if let Some(main) = self.characters.main()
            && main.motion.compiled.schedule.runs_on()
        {
            timing.duration = main.motion.end();
        }
        timing
    }

    /// Plays another clip that is bound to the same figure, under the same overlay.
    pub fn play(&mut self, resolved: ResolvedClip) {
        self.actor.motion = match &self.overlay {
            Some(overlay) => Arc::new(Layered {
                base: resolved.bound.clone(),
                ..overlay.motion.clone()
            }),
            None => resolved.bound.clone(),
        };
        self.resolved = resolved;
    }

    /// Whether the character is made from that file.
    pub fn uses(&self, asset: AssetId) -> bool {
        let mut assets = self.resolved.character.assets();
        assets.any(|used| used.id == asset)
    }
}

/// The sequence that is in the editor.
#[derive(Clone)]
pub struct OpenSequence {
    pub name: String,
    pub compiled: Arc<Compiled>,
    pub outline: Option<Arc<Outline>>,
}

/// All that it takes to build a preview on another thread.
pub struct PreviewRequest {
    pub library: Arc<Library>,
    pub subject: Subject,
    pub overlay: Option<Overlay>,
    pub sequence: Option<OpenSequence>,
    /// What is shown now. Its meshes are used again if the character is the same.
    pub previous: Option<Preview>,
}

impl PreviewRequest {
    /// Builds the preview, unless its subject is no longer open.
    pub fn build(&self) -> Option<Preview> {
        Some(match self.subject {
            Subject::Clip(id) => self.of_clip(self.library.entry(id)?),
            Subject::Model(id) => self.of_model(self.library.asset(id)?),
            Subject::Fragment(place) => self.of_fragment(place)?,
            Subject::Sequence => {
                let sequence = self.sequence.clone()?;
                self.of_sequence(sequence.name, sequence.compiled)
            }
        })
    }

    fn of_clip(&self, entry: &Arc<ClipEntry>) -> Preview {
        let library = &self.library;
        let title = library.name(entry).into_owned();
        let resolved = match library.resolve(entry) {
            Ok(resolved) => resolved,
            Err(problem) => {
                let mut preview = self.plain(title, ResolvedClip::blank(Timing::default()));
                preview.entry = Some(entry.clone());
                preview.remark = Some(problem.brief());
                preview.failure = Some(problem);
                return preview;
            }
        };
        let clip = &resolved.bound.clip;
        let mut preview = self.plain(title, resolved.clone());
        preview.entry = Some(entry.clone());
        preview.fit = Fit::of(&resolved.bound);
        preview.facts = Facts::of(clip);
        preview.stances = Stances::of(&resolved.bound);
        preview.offers_position_scale = library.offers_position_scale(entry);
        preview.remark = remark_on(entry, &resolved);
        preview.problems.extend(flaws(library, entry, clip));
        for warning in resolved.warnings() {
            preview
                .problems
                .push(Problem::warning(&entry.source, warning));
        }
        self.add_overlay(&mut preview);
        preview
    }

    /// Lays the requested clip over the preview's, if it moves any bone of that figure.
    fn add_overlay(&self, preview: &mut Preview) {
        let Some(overlay) = &self.overlay else {
            return;
        };
        let Some(entry) = self.library.entry(overlay.clip) else {
            return;
        };
        let Ok(clip) = self.library.clip(entry) else {
            return;
        };
        let figure = &preview.resolved.character.figure;
        let bound = BoundClip::new(clip, figure.clone());
        if bound.driven_bones().next().is_none() {
            return;
        }
        let mask = match (&overlay.mask, figure.overlay_mask()) {
            (Some(chosen), _) => chosen.clone(),
            // A face clip has no rig, and needs no mask to stay on the face.
            (None, Some(usual)) if bound.clip.rig_segments.is_some() => usual.into(),
            (None, _) => String::new(),
        };
        let motion = Layered {
            base: preview.resolved.bound.clone(),
            overlay: bound,
            mask: figure.mask(&mask),
        };
        preview.actor.motion = Arc::new(motion.clone());
        preview.overlay = Some(AppliedOverlay {
            clip_name: self.library.name(entry).into(),
            mask,
            motion,
        });
    }

    fn of_model(&self, asset: &Arc<Asset>) -> Preview {
        self.plain(asset.name(), self.library.at_rest(asset))
    }

    fn of_fragment(&self, place: FragmentPlace) -> Option<Preview> {
        let sequence = self.sequence.as_ref()?;
        let outline = sequence.outline.as_ref()?;
        let compiled = Arc::new(outline.replay_alone(place, &sequence.compiled)?);
        let mut preview = self.of_sequence(outline.title(place)?, compiled.clone());
        let fragment = outline.fragment(place)?;
        let bars = &compiled.schedule.bars;
        if let Some(clip) = fragment.clips.iter().find(|clip| clip.is_missing) {
            let advice = if compiled.has_unnamed_clips() {
                DROP_DICTIONARY
            } else {
                "Drop its file."
            };
            preview.remark = Some(format!("No open clip is named {}. {advice}", clip.name));
        } else if fragment.clips.is_empty() {
            preview.remark = Some("This fragment plays no clip.".into());
        } else if !bars.iter().any(|bar| bar.plays) {
            preview.remark = bars.first().map(|bar| bar.reason.clone());
        }
        Some(preview)
    }

    fn of_sequence(&self, title: String, compiled: Arc<Compiled>) -> Preview {
        let mut problems = Vec::new();
        let mut characters = SequenceActors::new(&compiled, &self.library, &mut problems);
        let previous = self
            .previous
            .as_ref()
            .map(|previous| previous.characters.clone());
        characters.load_meshes(&self.library, &previous.unwrap_or_default(), &mut problems);
        characters.hide_covered();
        let mut preview = match characters.main() {
            Some(main) => {
                let lead = main.motion.lead.clone();
                let mut preview = self.with_meshes(title, lead, main.meshes.clone());
                preview.actor.motion = main.motion.clone();
                preview
            }
            None => self.of_sequence_without_clips(title, &compiled),
        };
        let shown = characters
            .all()
            .iter()
            .filter(|each| each.motion.has_figure());
        if shown.count() <= compiled.other_characters().len()
            && let Some(lack) = compiled.lack_of_models()
        {
            preview.remark = Some(format!("{}: {lack}.", preview.title));
        }
        preview.characters = characters;
        preview.problems.extend(problems);
        preview
    }

    fn of_sequence_without_clips(&self, title: String, compiled: &Compiled) -> Preview {
        let timing = Timing {
            duration: compiled.schedule.length as f32,
            ..Timing::default()
        };
        let has_outline = self
            .sequence
            .as_ref()
            .is_some_and(|open| open.outline.is_some());
        let remark = if compiled.schedule.bars.is_empty() && has_outline {
            "Drag fragments from the Database tab onto a lane.".into()
        } else if compiled.schedule.bars.is_empty() {
            "Drag clips from the list onto a lane.".into()
        } else if compiled.has_unnamed_clips() {
            format!("It finds its clips by name. {DROP_DICTIONARY}")
        } else {
            "None of its clips is open. Drop their archive, or drag a clip onto an item.".into()
        };
        let mut preview = self.plain(title, ResolvedClip::blank(timing));
        preview.remark = Some(remark);
        preview
    }

    /// Makes a preview that plays `resolved` and says nothing more about it.
    fn plain(&self, title: String, resolved: ResolvedClip) -> Preview {
        let mut problems = Vec::new();
        let meshes = self.meshes_for(&resolved, &mut problems);
        Preview {
            problems,
            ..self.with_meshes(title, resolved, meshes)
        }
    }

    fn with_meshes(
        &self,
        title: String,
        resolved: ResolvedClip,
        meshes: Arc<CharacterMeshes>,
    ) -> Preview {
        let motion: Arc<dyn Motion> = resolved.bound.clone();
        let messages = [&resolved.need, &resolved.mismatch, &resolved.hint];
        let remark = messages
            .into_iter()
            .find_map(Option::as_deref)
            .map(sentence);
        Preview {
            subject: self.subject,
            title,
            entry: None,
            actor: Actor::new(motion, meshes),
            characters: SequenceActors::default(),
            resolved,
            fit: Fit::default(),
            facts: Facts::default(),
            stances: None,
            offers_position_scale: false,
            overlay: None,
            remark,
            failure: None,
            problems: Vec::new(),
        }
    }

    fn meshes_for(
        &self,
        resolved: &ResolvedClip,
        problems: &mut Vec<Problem>,
    ) -> Arc<CharacterMeshes> {
        let previous = self.previous.as_ref();
        let earlier = previous.map(|preview| (&preview.resolved, &preview.actor.meshes));
        CharacterMeshes::reuse_or_load(&self.library, resolved, earlier, problems)
    }
}

/// Says why there is less to see of a clip than there might be.
fn remark_on(entry: &ClipEntry, resolved: &ResolvedClip) -> Option<String> {
    let file = entry.source.file_name();
    if let Some(need) = &resolved.need {
        Some(format!("{file}: {need}."))
    } else if let Some(damage) = resolved.bound.clip.damage.first() {
        Some(format!("This clip is damaged: {damage}."))
    } else if let Some(mismatch) = &resolved.mismatch {
        Some(format!("{file}: {mismatch}."))
    } else if let Some(hint) = &resolved.hint {
        Some(sentence(hint))
    } else if entry.moves_bones && resolved.character.figure.skeleton.is_empty() {
        Some("This clip moves only its root.".into())
    } else {
        None
    }
}
