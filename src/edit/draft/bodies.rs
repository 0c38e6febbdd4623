//! Makes the body of a clip for one archive: by copying the streams of a Fox clip, or by encoding
//! any other motion.

use std::sync::Arc;

use super::archive::ArchiveBytes;
use super::curves::{self, Outcome};
use super::figures::{ClipNames, TakenFigure, take_figure};
use super::suit;
use crate::anim::{BoundClip, Figure, Motion};
use crate::catalog::{Archive, ClipEntry};
use crate::edit::change::ChangeReport;
use crate::edit::encode::{
    Destination, EncodeError, encode, lacks_help_bones, loose_bones_note, repeats,
    rest_exported_help_bones,
};
use crate::edit::reshape::FrameMap;
use crate::edit::retarget::{Retargeted, retarget};
use crate::edit::sampled::SampledMotion;
use crate::families::family;
use crate::families::fox::StoredClip;
use crate::formats::fox::clip_content::ClipContent;
use crate::formats::fox::mtar::Row;
use crate::formats::fox::streams::{Stream, Tracks, UnitStreams};
use crate::formats::fox::tracks::{TrackTable, Unit};
use crate::formats::text::sentence;
use crate::library::{Library, ResolvedClip};
use crate::progress::Progress;

/// An archive that is being changed, with what it takes to play its clips.
#[derive(Clone, Copy)]
pub struct BodyMaker<'a> {
    pub library: &'a Library,
    /// The archive as it was opened, by which the library knows its rig and model.
    pub original: &'a Archive,
    pub archive: &'a ArchiveBytes,
    pub progress: &'a Progress,
}

impl BodyMaker<'_> {
    /// Reads the Fox clip `entry`, and arranges its streams as the archive needs them. `replaced`
    /// is the sound clip whose place it takes, if there is one.
    pub fn copy(&self, entry: &ClipEntry, replaced: Option<&Row>) -> Outcome<ClipContent> {
        let stored = StoredClip::read(&self.library.context(), entry)?;
        if stored.is_pes() {
            return Err("it is a clip of PES, whose skeleton and units are not MGSV's".into());
        }
        let mut clip = ClipContent::read(stored.layout(), stored.parts())?;
        let names = self.library.names();
        let suited = match self.archive.layout() {
            Some(layout) => suit::to_layout(&clip.body, &layout.table, names),
            None => suit::to_any_of(&clip.body, &self.tables_like(replaced)?, names),
        };
        let archive = &self.original.name;
        clip.body = suited.map_err(|misfit| format!("it cannot go into {archive}: {misfit}"))?;
        Ok(clip)
    }

    /// Lists the tables that a new clip of a type 1 archive may be like: that of `replaced` if it
    /// needs a rig, and otherwise those of all the clips that can be read.
    fn tables_like(&self, replaced: Option<&Row>) -> Outcome<Vec<TrackTable>> {
        if let Some(row) = replaced {
            let table = self.archive.track_table(row)?;
            if table.rig_driven {
                return Ok(vec![table]);
            }
        }
        let rows = self.archive.rows().iter();
        Ok(rows.flat_map(|row| self.archive.track_table(row)).collect())
    }

    /// Converts `motion` to the figure of the clip that it replaces, or else of the archive.
    ///
    /// `entry` is the clip that `motion` plays, if it plays just one.
    pub fn convert(
        &self,
        mut motion: Arc<dyn Motion>,
        entry: Option<&ClipEntry>,
        replaced: Option<&Row>,
        report: &mut ChangeReport,
    ) -> Outcome<Tracks> {
        let row = match replaced {
            Some(row) => row,
            None => self.typical_row()?,
        };
        let template = self.archive.content(row)?.body;
        let loops = match replaced {
            Some(_) => template.loops(),
            None => motion.timing().loops,
        };
        let resolved = self.resolve(row)?;
        if let Some(need) = &resolved.need {
            let archive = &self.original.name;
            return Err(format!("it cannot be converted for {archive} yet. {need}").into());
        }
        let figure = &resolved.character.figure;
        if let Some(entry) = entry
            && let Some(taken) = self.figure_meant(entry, figure, replaced)?
        {
            motion = taken.clip.bound;
            report.notes.push(taken.note);
        }
        let mut retargeted = retarget(motion.as_ref(), figure)
            .map_err(|refusal| format!("it cannot go into {}: {refusal}", self.original.name))?;
        let old_clip = replaced.and(Some(&*resolved.bound));
        if let Some(old_clip) = old_clip
            && template.rig_driven
            && lacks_help_bones(figure)
            && repeats(&retargeted.sampled, old_clip, self.progress)?
        {
            assume_help_bones(&mut retargeted, report);
        }
        if figure.help_bone_count() > 0 {
            for clip in self.likely_exports(entry, row, &resolved.bound) {
                rest_exported_help_bones(&mut retargeted.sampled, &clip, self.progress)?;
            }
        }
        for loss in &retargeted.losses {
            report.losses.push(sentence(loss));
        }
        let destination = Destination {
            figure,
            tracks: &self.with_room(template)?,
            loops,
            reshaped_by: None,
            replaced: old_clip,
        };
        Ok(self.encode(&retargeted.sampled, &destination, report)?)
    }

    /// Takes one figure from the file of `entry`, if that has several.
    fn figure_meant(
        &self,
        entry: &ClipEntry,
        target: &Figure,
        replaced: Option<&Row>,
    ) -> Outcome<Option<TakenFigure>> {
        let library = self.library;
        let figures = family(entry.family()).figure_clips(&library.context(), entry)?;
        let replaced = replaced.and_then(|row| self.original_entry(row));
        let replaced_name = replaced.map(|entry| library.name(entry));
        let names = ClipNames {
            source: &library.name(entry),
            replaced: replaced_name.as_deref(),
        };
        take_figure(&figures, target, names)
    }

    /// Lists the clips that `source` may have been exported from, on the figure of `present`: the
    /// one at `row` as it is and as it was, and the one that `source` is called after.
    fn likely_exports(
        &self,
        source: Option<&ClipEntry>,
        row: &Row,
        present: &BoundClip,
    ) -> Vec<BoundClip> {
        let library = self.library;
        let source_name = source.map(|entry| library.name(entry));
        let mut clips = vec![present.clip.clone()];
        for entry in &self.original.clips {
            if (entry.key == Some(row.entry.key) || Some(library.name(entry)) == source_name)
                && let Ok(clip) = library.clip(entry)
                && !clips.contains(&clip)
            {
                clips.push(clip);
            }
        }
        let bind = |clip| BoundClip::new(clip, present.figure.clone());
        clips.into_iter().map(bind).collect()
    }

    fn original_entry(&self, row: &Row) -> Option<&Arc<ClipEntry>> {
        let mut entries = self.original.clips.iter();
        entries.find(|entry| entry.key == Some(row.entry.key))
    }

    /// Writes the `body` of a clip, which plays as `bound`, again after `map`.
    pub fn reshape(
        &self,
        body: &Tracks,
        bound: &BoundClip,
        map: &FrameMap,
        report: &mut ChangeReport,
    ) -> Outcome<Tracks> {
        let destination = Destination {
            figure: &bound.figure,
            tracks: &self.with_room(body.clone())?,
            loops: body.loops(),
            reshaped_by: Some(map),
            replaced: Some(bound),
        };
        let sampled = SampledMotion::of(bound, map, self.progress)?;
        match self.encode(&sampled, &destination, report) {
            Err(error) if lacks_only_a_solver(&error) && !map.mirrors() => {
                let note = "It cannot be posed, so its curves were retimed one by one, and the \
                            error was not measured.";
                report.notes.push(note.into());
                curves::retime(body, map)
            }
            encoded => Ok(encoded?),
        }
    }

    fn encode(
        &self,
        motion: &SampledMotion,
        destination: &Destination,
        report: &mut ChangeReport,
    ) -> Result<Tracks, EncodeError> {
        let mut encoded = encode(motion, destination, self.progress)?;
        report.losses.append(&mut encoded.accuracy.losses);
        report.losses.extend(encoded.warnings);
        report.accuracy = Some(encoded.accuracy);
        let tracks = encoded.tracks;
        if self.archive.layout().is_none() && !tracks.rig_driven {
            return Ok(suit::without_empty_segments(&tracks));
        }
        Ok(tracks)
    }

    /// Decodes the clip at `row` from the archive's own bytes, and finds what it plays on.
    pub fn resolve(&self, row: &Row) -> Outcome<ResolvedClip> {
        let clip = self.archive.decode(row, self.library.names())?;
        let own = self.original_entry(row);
        let entry = own
            .or(self.original.clips.first())
            .ok_or("its archive is empty")?;
        Ok(self.library.bind(entry, Arc::new(clip)))
    }

    /// Finds the first of the sound clips that have the most segments.
    fn typical_row(&self) -> Outcome<&Row> {
        let mut typical = None;
        let mut most_segments = 0;
        for row in self.archive.rows() {
            if let Ok(table) = self.archive.track_table(row)
                && table.segments().count() > most_segments
                && self.archive.content(row).is_ok()
            {
                most_segments = table.segments().count();
                typical = Some(row);
            }
        }
        Ok(typical.ok_or("no clip of the archive can be read, so its rig is not known")?)
    }

    /// Returns the segments that an encoded clip may fill. A self-contained clip without a rig lists
    /// only what it moves, so its `body` gets room for all that the archive's other clips move.
    fn with_room(&self, mut body: Tracks) -> Outcome<Tracks> {
        if self.archive.layout().is_some() || body.rig_driven {
            return Ok(body);
        }
        for other in self.tables_like(None)? {
            if !other.rig_driven {
                for unit in other.units.iter().filter(|unit| !unit.is_root()) {
                    make_room(&mut body.units, unit);
                }
            }
        }
        Ok(body)
    }
}

/// Takes the bones outside the rig for help bones, in a motion whose other bones come back as they
/// were exported. Their motion is then no loss. It still gets a note, as someone may have made it.
fn assume_help_bones(retargeted: &mut Retargeted, report: &mut ChangeReport) {
    report.notes.extend(loose_bones_note(&retargeted.sampled));
    retargeted.sampled.rest_loose_bones();
    if let Some(harmless) = &retargeted.extra_bones_loss {
        retargeted.losses.retain(|loss| loss != harmless);
        let note = format!("{} That does no harm to help bones.", sentence(harmless));
        report.notes.push(note);
    }
}

/// Gives `units` a stream without keys for each segment of `wanted` that they lack.
fn make_room(units: &mut Vec<UnitStreams>, wanted: &Unit) {
    let found = units.iter().position(|unit| unit.name == wanted.name);
    let position = found.unwrap_or(units.len());
    if found.is_none() {
        units.push(UnitStreams {
            name: wanted.name,
            ..UnitStreams::default()
        });
    }
    let streams = &mut units[position].streams;
    for segment in &wanted.segments {
        if streams.iter().all(|stream| stream.kind != segment.kind) {
            streams.push(Stream::empty(segment.kind));
        }
    }
    // A bone's rotation comes before its position.
    streams.sort_by_key(|stream| stream.kind as u8);
}

/// Whether the clip itself is sound, and it is only its poses that cannot be turned into curves.
fn lacks_only_a_solver(error: &EncodeError) -> bool {
    matches!(
        error,
        EncodeError::NoRig
            | EncodeError::UnsolvedUnit { .. }
            | EncodeError::UnknownSegment { .. }
            | EncodeError::FrameRate(_)
    )
}
