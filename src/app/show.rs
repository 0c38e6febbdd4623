//! What is on stage, and how it is put together off the UI thread.

use std::sync::Arc;

use crate::anim::{Layered, Motion, Take, Timing};
use crate::library::{AssetId, Bound, Choice, ClipEntry, ClipId, Content, Facts, Fit, Library, Problem};
use crate::render::{Costume, Performer};
use crate::sequence::{Compiled, Performance};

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
pub struct Show {
    pub subject: Subject,
    pub title: String,
    pub entry: Option<Arc<ClipEntry>>,
    pub bound: Bound,
    pub performer: Performer,
    pub fit: Fit,
    pub facts: Facts,
    pub alternatives: Vec<(Choice, String)>,
    /// The name of the overlay, and of its mask.
    pub overlay: Option<(String, String)>,
    /// Why there is less to see than there might be, and what to drop.
    pub remark: Option<String>,
    pub problems: Vec<Problem>,
}

pub struct Order {
    pub library: Arc<Library>,
    pub subject: Subject,
    pub overlay: Option<Overlay>,
    pub sequence: Option<(String, Arc<Compiled>)>,
    /// Its costume is reused if the cast is the same.
    pub previous: Option<Show>,
}

impl Order {
    /// None if the subject is no longer open.
    pub fn fill(&self) -> Option<Show> {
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
                Show { remark: Some(remark), ..self.show(asset.name(), library.still(asset), None) }
            }
            Subject::Sequence => {
                let ((title, compiled), mut problems) = (self.sequence.clone()?, Vec::new());
                let mut show = match Performance::new(compiled.clone(), library, &mut problems) {
                    Some(performance) => self.show(title, performance.lead.clone(), Some(Arc::new(performance))),
                    None => {
                        let remark = if compiled.schedule.bars.is_empty() {
                            "Drag clips from the list onto a lane."
                        } else {
                            "None of its clips is open. Drop their archive, or drag a clip onto an item."
                        };
                        let blank =
                            library.blank(Timing { duration: compiled.schedule.length as f32, ..Timing::default() });
                        Show { remark: Some(remark.into()), ..self.show(title, blank, None) }
                    }
                };
                show.problems.extend(problems);
                show
            }
        })
    }

    fn clip(&self, entry: &Arc<ClipEntry>) -> Show {
        let (library, title) = (&self.library, self.library.name(entry).into_owned());
        let bound = match library.bound(entry) {
            Ok(bound) => bound,
            Err(problem) => {
                return Show {
                    entry: Some(entry.clone()),
                    remark: Some(problem.brief()),
                    ..self.show(title, library.blank(Timing::default()), None)
                };
            }
        };
        let (clip, layered) = (bound.take.clip.clone(), self.layered(&bound));
        let mut show = self.show(title, bound, layered.as_ref().map(|(motion, _)| motion.clone()));
        show.problems.extend(library.flaws(entry, &clip));
        show.problems.extend(show.bound.warnings().map(|warning| Problem::warning(&entry.source, warning)));
        let remark = remark_on(entry, &show.bound);
        let (fit, alternatives) = (Fit::of(&show.bound.take), library.alternatives(entry, &clip));
        Show {
            entry: Some(entry.clone()),
            fit,
            facts: Facts::of(&clip),
            alternatives,
            overlay: layered.map(|(_, names)| names),
            remark,
            ..show
        }
    }

    fn layered(&self, base: &Bound) -> Option<(Arc<dyn Motion>, (String, String))> {
        let (overlay, figure) = (self.overlay.as_ref()?, &base.cast.figure);
        let entry = self.library.entry(overlay.clip)?;
        let take = Take::new(self.library.clip(entry).ok()?, figure.clone());
        take.driven_bones().next()?;
        let usual = || {
            ["Upper", "UBody"]
                .into_iter()
                .find(|name| take.clip.rig_segments.is_some() && figure.mask(name).is_some())
                .unwrap_or_default()
                .into()
        };
        let mask: String = overlay.mask.clone().unwrap_or_else(usual);
        Some((
            Arc::new(Layered { base: base.take.clone(), overlay: take, mask: figure.mask(&mask) }),
            (self.library.name(entry).into(), mask),
        ))
    }

    fn show(&self, title: String, bound: Bound, motion: Option<Arc<dyn Motion>>) -> Show {
        let is_reusable = |previous: &&Show| previous.bound.has_same_meshes(&bound);
        let (costume, problems) = self
            .previous
            .as_ref()
            .filter(is_reusable)
            .map(|previous| (previous.performer.costume.clone(), Vec::new()))
            .unwrap_or_else(|| {
                let (costume, problems) = Costume::new(&self.library, &bound);
                (Arc::new(costume), problems)
            });
        Show {
            subject: self.subject,
            title,
            entry: None,
            performer: Performer { motion: motion.unwrap_or_else(|| bound.take.clone()), costume },
            remark: bound.need.clone().or_else(|| bound.poor_fit.clone()),
            bound,
            fit: Fit::default(),
            facts: Facts::default(),
            alternatives: Vec::new(),
            overlay: None,
            problems,
        }
    }
}

/// Why there is less to see of a clip than there might be.
fn remark_on(entry: &ClipEntry, bound: &Bound) -> Option<String> {
    let clip = &bound.take.clip;
    if let Some(need) = &bound.need {
        Some(format!("{}: {need}.", entry.source.file_name()))
    } else if let Some(damage) = clip.damage.first() {
        Some(format!("This clip is damaged: {damage}."))
    } else if let Some(poor_fit) = &bound.poor_fit {
        Some(format!("{}: {poor_fit}.", entry.source.file_name()))
    } else if clip.uv.is_some() && bound.cast.models.is_empty() {
        Some("No open model uses this UV animation, so it plays on a square. Drop its .dff.".into())
    } else if clip.uv.is_none() && bound.cast.figure.skeleton.is_empty() {
        Some("This clip moves only its root.".into())
    } else {
        None
    }
}

impl Show {
    pub fn take(&self) -> &Take {
        &self.bound.take
    }

    pub fn uses(&self, asset: AssetId) -> bool {
        let cast = &self.bound.cast;
        cast.rig
            .iter()
            .chain(&cast.skeleton)
            .filter_map(|supplier| supplier.asset())
            .chain(&cast.models)
            .chain(&cast.help_bones)
            .any(|used| used.id == asset)
    }
}
