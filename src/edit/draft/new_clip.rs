//! Makes the clip that a change puts into an archive, and the report on it.

use std::sync::Arc;

use super::bodies::BodyMaker;
use super::curves::Outcome;
use super::extras;
use super::sides::Sides;
use crate::anim::Motion;
use crate::catalog::ClipEntry;
use crate::edit::change::{ChangeReport, ClipSource};
use crate::edit::reshape::{FrameMap, Reshape};
use crate::families::fox::StoredClip;
use crate::formats::fox::clip_content::ClipContent;
use crate::formats::fox::mtar::Row;
use crate::formats::text::counted;
use crate::library::Library;
use crate::problem::Problem;

/// A clip that suits the archive, and is yet to be written into it.
pub struct NewClip {
    pub content: ClipContent,
    pub report: ChangeReport,
    /// The motion that it was converted from, unless it was copied or reshaped.
    pub source: Option<Arc<dyn Motion>>,
}

impl NewClip {
    /// Makes a clip of `source`, to be added or to take the place of the sound clip `replaced`.
    /// A refusal names the source.
    pub fn of(
        maker: BodyMaker,
        source: &ClipSource,
        replaced: Option<&Row>,
    ) -> Result<Self, Problem> {
        let library = maker.library;
        match source {
            ClipSource::Clip(entry) => {
                let made = if StoredClip::can_read(entry) {
                    Self::copied(maker, entry, replaced)
                } else {
                    let motion = library.resolve(entry)?.bound;
                    Self::converted(
                        maker,
                        &name_of(library, entry),
                        motion,
                        Some(entry),
                        replaced,
                    )
                };
                made.map_err(|error| library.problem(entry, error))
            }
            ClipSource::Motion { name, motion } => {
                let made = Self::converted(maker, name, motion.clone(), None, replaced);
                made.map_err(|error| Problem::error(name, error))
            }
        }
    }

    fn copied(maker: BodyMaker, entry: &ClipEntry, replaced: Option<&Row>) -> Outcome<Self> {
        Ok(Self {
            content: maker.copy(entry, replaced)?,
            report: ChangeReport {
                source_name: Some(maker.library.name(entry).into()),
                ..ChangeReport::default()
            },
            source: None,
        })
    }

    fn converted(
        maker: BodyMaker,
        name: &str,
        motion: Arc<dyn Motion>,
        entry: Option<&ClipEntry>,
        replaced: Option<&Row>,
    ) -> Outcome<Self> {
        let mut report = ChangeReport {
            source_name: Some(name.into()),
            ..ChangeReport::default()
        };
        let content = ClipContent {
            body: maker.convert(motion.clone(), entry, replaced, &mut report)?,
            ..ClipContent::default()
        };
        Ok(Self {
            content,
            report,
            source: Some(motion),
        })
    }

    /// Makes the clip at `row` after `reshape`.
    pub fn reshaped(maker: BodyMaker, row: &Row, reshape: &Reshape) -> Outcome<Self> {
        let old = maker.archive.content(row)?;
        let map = FrameMap::new(old.body.frames, reshape)?;
        if map.keeps_timing() && !map.mirrors() {
            return Err("it would stay as it is: mirror, reverse, trim or retime it".into());
        }
        let bound = maker.resolve(row)?.bound;
        let mut report = ChangeReport {
            reshape: Some(*reshape),
            ..ChangeReport::default()
        };
        let body = maker.reshape(&old.body, &bound, &map, &mut report)?;
        let sides = Sides {
            names: maker.library.names(),
            figure: &bound.figure,
        };
        Ok(Self {
            content: extras::reshaped(old, body, &map, sides, &mut report)?,
            report,
            source: None,
        })
    }

    /// Keeps only its body, and takes all else from `old`, which it replaces.
    pub fn keep_extras_of(&mut self, mut old: ClipContent) -> Outcome<()> {
        let own = std::mem::take(&mut self.content);
        let notes = &mut self.report.notes;
        if own.event_count() > 0 || !own.points.is_empty() || !own.shaders.is_empty() {
            notes.push("Only the source's motion is taken, not its events or points.".into());
        }
        if old.body.loops() && !own.body.loops() {
            let note = "It still loops, and its source does not: it may jump at its end.";
            notes.push(note.into());
        } else if own.body.loops() && !old.body.loops() {
            notes.push("It still plays once, although its source loops.".into());
        }
        old.spelled_names.extend(own.spelled_names);
        self.content = extras::replaced(old, own.body, &mut self.report)?;
        Ok(())
    }

    /// Reports what the archive will not store of it.
    pub fn note_what_is_not_stored(&mut self, maker: BodyMaker) {
        let losses = &mut self.report.losses;
        if self.content.unknown_nodes > 0 {
            let nodes = counted(self.content.unknown_nodes, "node");
            losses.push(format!("It loses {nodes} of no known kind."));
        }
        let Some(layout) = maker.archive.layout() else {
            return;
        };
        if !self.content.shaders.is_empty() {
            let loss = "This type of archive has no place for shader tracks, so they are lost.";
            losses.push(loss.into());
        }
        let names = maker.library.names();
        for point in &self.content.points {
            if let Some(parent) = layout.parent_of(point.unit.name)
                && parent != point.parent
            {
                losses.push(format!(
                    "The archive hangs the motion point {} from {}, not from {}, so it will be \
                     out of place.",
                    names.word(point.unit.name),
                    names.word(parent),
                    names.word(point.parent)
                ));
            }
        }
    }
}

/// Names a clip that is converted. An exported clip keeps the name of the one that it is to
/// replace, so only its file tells the two apart.
fn name_of(library: &Library, entry: &ClipEntry) -> String {
    let file_name = entry.source.file_name();
    match library.archive(entry.id.archive) {
        Some(archive) if archive.clips.len() > 1 && !archive.is_folder => {
            format!("{} of {file_name}", library.name(entry))
        }
        _ => file_name.into(),
    }
}
