//! Decides which files a selection makes, writes them, and reports.

use std::collections::{HashMap, HashSet};
use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::atomic::{self, WriteError};
use super::bake::Baked;
use super::naming::{UniqueNames, safe_name};
use super::{Format, Options, Outcome, Report, Selection, Skipped, Subject, bvh, csv, gani, gltf, mtar, smd};
use crate::anim::Mesh;
use crate::library::{Bound, Cast, ClipEntry, ClipId, Library, Problem, Progress, map_clips};

/// One clip, or one ready-made motion.
#[derive(Clone, Copy)]
enum Item<'a> {
    Clip(&'a ClipEntry),
    Motion(&'a Subject),
}

/// A file being filled.
enum Sink {
    Gltf(Box<gltf::Document>),
    Csv(Box<csv::Table>),
    Mtar(Box<mtar::Packer>),
    /// For formats that hold one clip.
    Single(Vec<u8>),
}

type Outfit = (Arc<Cast>, Arc<[Mesh]>);

struct Batch<'a> {
    library: &'a Library,
    options: &'a Options,
    progress: &'a Progress,
    /// The files that are open. They are never written over.
    inputs: HashSet<PathBuf>,
    /// The meshes used last: neighbouring clips nearly always share them.
    outfit: Mutex<Option<Outfit>>,
}

/// An `out` with the format's extension is one file for everything; any other is a folder for a file each.
pub fn export(library: &Library, selection: &Selection, out: &Path, options: &Options, progress: &Progress) -> Report {
    let sources = library.clips().map(|entry| &entry.source).chain(library.assets().iter().map(|asset| &asset.source));
    let paths: HashSet<&Path> = sources
        .filter_map(|source| Some(source.file()?.0))
        .filter(|path| Format::of_path(path) == Some(options.format))
        .collect();
    let batch = Batch {
        library,
        options,
        progress,
        inputs: paths.into_iter().filter_map(|path| path.canonicalize().ok()).collect(),
        outfit: Mutex::default(),
    };
    let is_one_file = Format::of_path(out) == Some(options.format) && !out.is_dir();
    let in_folder = |name: &str| out.join(format!("{name}.{}", options.format.extension()));
    let mut report = match selection {
        Selection::Motion(subject) => batch.write_file(
            &[Item::Motion(subject)],
            &if is_one_file { out.into() } else { in_folder(&safe_name(&subject.name)) },
            false,
        ),
        Selection::Clips(entries) if is_one_file => {
            batch.write_file(&entries.iter().map(|entry| Item::Clip(entry)).collect::<Vec<_>>(), out, true)
        }
        Selection::Clips(entries) if options.format == Format::Gani => batch.unpack(entries, out),
        Selection::Clips(entries) => {
            let mut names = UniqueNames::default();
            let paths: HashMap<ClipId, PathBuf> = entries
                .iter()
                .map(|entry| (entry.id, in_folder(&names.claim(&safe_name(&library.name(entry))))))
                .collect();
            let write = |entry: &Arc<ClipEntry>| {
                paths.get(&entry.id).map(|path| batch.write_file(&[Item::Clip(entry)], path, false))
            };
            map_clips(entries, progress, write).into_iter().flatten().fold(Report::default(), Report::merged)
        }
    };
    let mut seen = HashSet::new();
    report.warnings.retain(|warning| seen.insert(warning.clone()));
    Report { cancelled: progress.is_cancelled(), ..report }
}

impl Report {
    pub fn summary(&self) -> String {
        let files = if self.written.len() == 1 { "1 file".into() } else { format!("{} files", self.written.len()) };
        let skipped = if self.skipped.is_empty() { String::new() } else { format!(", skipped {}", self.skipped.len()) };
        format!("{}Wrote {files}{skipped}.", if self.cancelled { "Cancelled. " } else { "" })
    }

    fn merged(mut self, other: Self) -> Self {
        self.written.extend(other.written);
        self.skipped.extend(other.skipped);
        self.warnings.extend(other.warnings);
        self
    }

    fn skip(&mut self, clip: &str, error: &(dyn Error + 'static)) {
        self.skipped.push(Skipped {
            clip: clip.into(),
            reason: error.to_string(),
            exists: matches!(error.downcast_ref(), Some(WriteError::Exists(_))),
        });
    }
}

impl Batch<'_> {
    fn name(&self, item: Item) -> String {
        match item {
            Item::Clip(entry) => self.library.name(entry).into(),
            Item::Motion(subject) => subject.name.clone(),
        }
    }

    fn write_file(&self, items: &[Item], path: &Path, shows_progress: bool) -> Report {
        let (mut report, mut sink, mut added, mut names) =
            (Report::default(), None, Vec::new(), UniqueNames::default());
        if shows_progress {
            self.progress.start(items.len());
        }
        for &item in items.iter().take_while(|_| !self.progress.is_cancelled()) {
            let name = names.claim(&self.name(item));
            let blocked = (!self.options.force && path.exists()).then(|| WriteError::Exists(path.into()).into());
            match blocked.map_or_else(|| self.add(&mut sink, item, &name, &mut report.warnings), Err) {
                Ok(()) => added.push((name, item)),
                Err(error) => report.skip(&name, &*error),
            }
            if shows_progress {
                self.progress.advance();
            }
        }
        let (Some(sink), Some((_, first))) = (sink, added.first()) else { return report };
        let files = match (sink, first) {
            (Sink::Gltf(document), _) => document.finish().map(|bytes| vec![(path.into(), bytes)]),
            (Sink::Csv(table), _) => table.finish().map(|bytes| vec![(path.into(), bytes)]),
            (Sink::Mtar(packer), _) => packer.finish().map(|bytes| vec![(path.into(), bytes)]),
            (Sink::Single(_), Item::Clip(entry)) if self.options.format == Format::Gani => {
                gani::clip_files(entry, &path.with_extension(""))
                    .map(|files| [files, gani::layout_files(entry, &path.with_extension(""))].concat())
            }
            (Sink::Single(bytes), _) => Ok(vec![(path.into(), bytes)]),
        };
        if let Err(error) = files.and_then(|files| self.commit(files, &mut report)) {
            added.iter().for_each(|(name, _)| report.skip(name, &*error));
        }
        report
    }

    fn commit(&self, files: gani::Files, report: &mut Report) -> Outcome<()> {
        if let Some((path, _)) = files.iter().find(|(path, _)| {
            !self.inputs.is_empty() && path.canonicalize().is_ok_and(|path| self.inputs.contains(&path))
        }) {
            return Err(format!("{} is one of the files being read. Choose another name", path.display()).into());
        }
        if !self.progress.is_cancelled() {
            atomic::write_all(&files, self.options.force)?;
            report.written.extend(files.into_iter().map(|(path, _)| path));
        }
        Ok(())
    }

    fn add(&self, slot: &mut Option<Sink>, item: Item, name: &str, warnings: &mut Vec<Problem>) -> Outcome<()> {
        let format = self.options.format;
        let sink = match slot {
            Some(Sink::Single(bytes)) if !bytes.is_empty() => {
                return Err(format!("a .{} file holds one clip. Export to a folder", format.extension()).into());
            }
            Some(sink) => sink,
            None => slot.insert(match format {
                Format::Glb => Sink::Gltf(Box::default()),
                Format::Csv => Sink::Csv(Box::new(csv::Table::new()?)),
                Format::Mtar => Sink::Mtar(Box::default()),
                Format::Bvh | Format::Smd | Format::Gani => Sink::Single(Vec::new()),
            }),
        };
        match (sink, item) {
            (_, Item::Motion(_)) if !format.is_posed() => {
                return Err(
                    format!("it has no stored keys for a .{} file. Use glb, bvh or smd", format.extension()).into()
                );
            }
            (Sink::Mtar(packer), Item::Clip(entry)) => packer.add(entry)?,
            (Sink::Single(bytes), Item::Clip(entry)) if format == Format::Gani => {
                *bytes = gani::clip_files(entry, Path::new(name))?.into_iter().flat_map(|file| file.1).collect()
            }
            (Sink::Csv(table), _) => table.add(name, &self.subject(item, warnings)?.bound.take, self.options.range)?,
            (Sink::Gltf(document), _) => {
                let subject = self.posable(item, warnings)?;
                let notes = document.add(name, &subject, &self.meshes(&subject.bound, warnings), self.options)?;
                warnings.extend(notes.into_iter().map(|note| Problem::warning(name, note)));
            }
            (Sink::Single(bytes), _) => {
                let subject = self.posable(item, warnings)?;
                if subject.bound.take.clip.uv.is_some() {
                    return Err(
                        format!("a .{} file cannot hold a UV animation. Use glb or csv", format.extension()).into()
                    );
                }
                let (skeleton, baked) =
                    (&subject.motion.figure().skeleton, Baked::new(&*subject.motion, self.options, false)?);
                *bytes = if format == Format::Bvh {
                    bvh::write(skeleton, &baked, self.options.scale)?
                } else {
                    smd::write(skeleton, &baked)?
                };
            }
            (Sink::Mtar(_), Item::Motion(_)) => {}
        }
        Ok(())
    }

    fn subject(&self, item: Item, warnings: &mut Vec<Problem>) -> Outcome<Subject> {
        let entry = match item {
            Item::Clip(entry) => entry,
            Item::Motion(subject) => return Ok(subject.clone()),
        };
        let clip = self.library.decode(entry).map_err(|problem| format!("{}: {}", problem.source, problem.message))?;
        if let Some(damage) = clip.damage.first() {
            return Err(format!("{}: it is damaged: {damage}", entry.source).into());
        }
        let bound = self.library.bind(entry, Arc::new(clip));
        warnings.extend(bound.warnings().map(|warning| Problem::warning(&entry.source, warning)));
        Ok(Subject { name: String::new(), motion: bound.take.clone(), bound })
    }

    fn posable(&self, item: Item, warnings: &mut Vec<Problem>) -> Outcome<Subject> {
        let subject = self.subject(item, warnings)?;
        match (&subject.bound.need, item) {
            (Some(need), Item::Clip(entry)) => Err(format!("{}: {need}", entry.source.file_name()).into()),
            (Some(need), Item::Motion(_)) => Err(need.as_str().into()),
            (None, _) => Ok(subject),
        }
    }

    fn meshes(&self, bound: &Bound, warnings: &mut Vec<Problem>) -> Arc<[Mesh]> {
        // A UV animation is nothing without its mesh, and marks the materials that it moves.
        let is_uv = bound.take.clip.uv.is_some();
        let mut last = self.outfit.lock().unwrap_or_else(PoisonError::into_inner);
        match &*last {
            _ if !self.options.mesh && !is_uv => Arc::default(),
            Some((cast, meshes)) if Arc::ptr_eq(cast, &bound.cast) && !is_uv => meshes.clone(),
            _ => {
                let (meshes, problems) = self.library.outfit(bound);
                warnings.extend(problems);
                let meshes: Arc<[Mesh]> = meshes.into();
                *last = (!is_uv).then(|| (bound.cast.clone(), meshes.clone()));
                meshes
            }
        }
    }

    /// Writes a folder `X_mtar`, and `X.mtar.xml` beside it, for each archive that the clips are from.
    fn unpack(&self, entries: &[Arc<ClipEntry>], out: &Path) -> Report {
        let (mut report, mut archive_names) = (Report::default(), UniqueNames::default());
        let mut entries = entries.to_vec();
        entries.sort_by_key(|entry| {
            (self.library.archives().iter().position(|archive| archive.id == entry.id.archive), entry.index)
        });
        self.progress.start(entries.len());
        for run in entries.chunk_by(|a, b| a.id.archive == b.id.archive) {
            let Some((first, archive)) =
                run.first().and_then(|first| Some((first, self.library.archive(first.id.archive)?)))
            else {
                continue;
            };
            let name = archive_names.claim(&safe_name(&archive.name));
            let (folder, mut stems, mut places) =
                (out.join(format!("{name}_mtar")), UniqueNames::default(), Vec::new());
            for entry in run.iter().take_while(|_| !self.progress.is_cancelled()) {
                let place = PathBuf::from(stems.claim(&gani::place(self.library, entry).to_string_lossy()));
                match gani::clip_files(entry, &folder.join(&place)).and_then(|files| self.commit(files, &mut report)) {
                    Ok(()) => places.push(place),
                    Err(error) => report.skip(&self.library.name(entry), &*error),
                }
                self.progress.advance();
            }
            let shared = gani::manifest(first, &name, &places).and_then(|manifest| {
                let manifest = manifest.map(|bytes| (out.join(format!("{name}.mtar.xml")), bytes));
                let files = gani::layout_files(first, &folder.join(&name)).into_iter().chain(manifest);
                // Exporting more clips into the same folder finds the same layout there.
                files
                    .filter(|(path, bytes)| !places.is_empty() && std::fs::read(path).ok().as_ref() != Some(bytes))
                    .try_for_each(|file| self.commit(vec![file], &mut report))
            });
            report.warnings.extend(shared.err().map(|error| Problem::warning(&archive.place, error)));
        }
        report
    }
}
