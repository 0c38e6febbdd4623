//! Decides which files a selection makes, and has them written.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::destination::Destination;
use super::exporter::{Content, Exporter, Item, Job};
use super::naming::{UniqueNames, safe_name};
use super::{Format, Options, Outcome, Report, Selection, bvh, csv, gani, gltf, mtar, smd};
use crate::library::{ClipEntry, ClipId, Library, map_clips};
use crate::progress::Progress;

struct Batch<'a> {
    job: Job<'a>,
    destination: Destination,
}

/// An `out` with the format's extension is one file for everything; any other is a folder for a file each.
pub fn export(
    library: &Library,
    selection: &Selection,
    out: &Path,
    options: &Options,
    progress: &Progress,
) -> Report {
    let batch = Batch {
        job: Job::new(library, options, progress),
        destination: Destination::new(library, options),
    };
    let is_one_file = Format::of_path(out) == Some(options.format) && !out.is_dir();
    let mut report = match selection {
        Selection::Motion(subject) => {
            let path = if is_one_file {
                out.into()
            } else {
                batch.path_in(out, &safe_name(&subject.name))
            };
            batch.write_file(&[Content::Motion(subject)], &path, &Progress::default())
        }
        Selection::Clips(entries) if is_one_file => {
            let contents: Vec<Content> = entries.iter().map(|entry| Content::Clip(entry)).collect();
            batch.write_file(&contents, out, progress)
        }
        Selection::Clips(entries) if options.format == Format::Gani => {
            gani::unpack(&batch.job, &batch.destination, entries, out)
        }
        Selection::Clips(entries) => batch.write_file_each(entries, out),
    };
    report.drop_repeated_warnings();
    report.cancelled = progress.is_cancelled();
    report
}

/// None for `gani`, which makes several files of one clip.
fn exporter_for(format: Format) -> Option<Box<dyn Exporter>> {
    match format {
        Format::Glb => Some(Box::<gltf::Document>::default()),
        Format::Bvh => Some(Box::new(bvh::Bvh)),
        Format::Smd => Some(Box::new(smd::Smd)),
        Format::Csv => Some(Box::<csv::Table>::default()),
        Format::Mtar => Some(Box::<mtar::Packer>::default()),
        Format::Gani => None,
    }
}

impl Batch<'_> {
    fn path_in(&self, folder: &Path, name: &str) -> PathBuf {
        folder.join(format!("{name}.{}", self.job.options.format.extension()))
    }

    fn name_of(&self, content: Content) -> String {
        match content {
            Content::Clip(entry) => self.job.library.name(entry).into(),
            Content::Motion(subject) => subject.name.clone(),
        }
    }

    fn write_file_each(&self, entries: &[Arc<ClipEntry>], folder: &Path) -> Report {
        let mut names = UniqueNames::default();
        let mut paths: HashMap<ClipId, PathBuf> = HashMap::new();
        for entry in entries {
            let name = names.claim(&safe_name(&self.job.library.name(entry)));
            paths.insert(entry.id, self.path_in(folder, &name));
        }
        let parts = map_clips(entries, self.job.progress, |entry| {
            Some(self.write_file(
                &[Content::Clip(entry)],
                paths.get(&entry.id)?,
                &Progress::default(),
            ))
        });
        let mut report = Report::default();
        for part in parts.into_iter().flatten() {
            report.add(part);
        }
        report
    }

    /// Writes all of `contents` that can be into one file, and counts them on `counter`.
    fn write_file(&self, contents: &[Content], path: &Path, counter: &Progress) -> Report {
        let Some(mut exporter) = exporter_for(self.job.options.format) else {
            return self.write_loose_clip(contents, path);
        };
        let mut report = Report::default();
        let mut file = match self.destination.draft(path) {
            Ok(file) => file,
            Err(error) => {
                for content in contents {
                    report.skip(&self.name_of(*content), &*error);
                }
                return report;
            }
        };
        let mut names = UniqueNames::default();
        let mut added = Vec::new();
        counter.start(contents.len());
        for &content in contents {
            let name = names.claim(&self.name_of(content));
            let mut item = Item {
                job: &self.job,
                name: &name,
                content,
                warnings: &mut report.warnings,
            };
            let outcome = self
                .require_room(added.len())
                .and_then(|()| exporter.add(&mut item, &mut file));
            if self.job.progress.is_cancelled() {
                return report;
            }
            match outcome {
                Ok(()) => added.push(name),
                Err(error) => report.skip(&name, &*error),
            }
            counter.advance();
        }
        if added.is_empty() {
            return report;
        }
        match exporter.finish(&mut file).and_then(|()| Ok(file.commit()?)) {
            Ok(()) => report.written.push(path.into()),
            Err(error) => {
                for name in &added {
                    report.skip(name, &*error);
                }
            }
        }
        report
    }

    /// Writes the first clip that can be as the `.gani` at `path`, with its side files.
    fn write_loose_clip(&self, contents: &[Content], path: &Path) -> Report {
        let mut report = Report::default();
        for &content in contents
            .iter()
            .take_while(|_| !self.job.progress.is_cancelled())
        {
            let written = self.require_room(report.written.len()).and_then(|()| {
                let entry = content.stored_clip(self.job.options)?;
                self.destination
                    .write_all(gani::loose_files(entry, &path.with_extension(""))?)
            });
            match written {
                Ok(paths) => report.written = paths,
                Err(error) => report.skip(&self.name_of(content), &*error),
            }
        }
        report
    }

    fn require_room(&self, clips_so_far: usize) -> Outcome<()> {
        let format = self.job.options.format;
        if clips_so_far > 0 && !format.holds_many_clips() {
            return Err(format!(
                "a .{} file holds one clip. Export to a folder",
                format.extension()
            )
            .into());
        }
        Ok(())
    }
}
