//! Decides which files a selection makes, and has them written.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::destination::names_a_folder;
use super::exporter::{Content, Exporter, Item};
use super::job::Job;
use super::naming::{UniqueNames, safe_name};
use super::options::{Format, Options};
use super::outcome::Outcome;
use super::report::Report;
use super::selection::{Selection, Subject};
use super::{bvh, csv, fbx, fox, gltf, smd};
use crate::analysis::map_clips;
use crate::catalog::ClipEntry;
use crate::library::Library;
use crate::problem::Problem;
use crate::progress::Progress;
use crate::scene::AddedActors;
use crate::storage::atomic::PendingFile;

/// Like [`export_scenes`], with no actor but the main one.
#[cfg(any(test, feature = "unstable-internals"))]
pub fn export(
    library: &Library,
    selection: &Selection,
    out: &Path,
    options: &Options,
    progress: &Progress,
) -> Report {
    let alone = AddedActors::default();
    export_scenes(library, selection, &alone, out, options, progress)
}

/// Writes `selection` to `out`, with the `added` actors in every animation if the format allows.
///
/// An `out` with the format's extension is one file for everything; any other is a folder that gets
/// a file for each clip.
pub fn export_scenes(
    library: &Library,
    selection: &Selection,
    added: &AddedActors,
    out: &Path,
    options: &Options,
    progress: &Progress,
) -> Report {
    let job = Job::new(library, added, options, progress);
    let is_one_file = Format::of_path(out) == Some(options.format) && !names_a_folder(out);
    let write_alone = |content: Content| {
        let path = if is_one_file {
            out.into()
        } else {
            path_in(out, &safe_name(&content.name(&job)), options.format)
        };
        write_single(&job, content, &path)
    };
    let mut report = match selection {
        Selection::Motion(subject) => write_alone(Content::Motion(subject)),
        Selection::Model(model) => write_alone(Content::AtRest(&Subject::at_rest(library, model))),
        Selection::Clips(entries) if is_one_file => {
            let contents: Vec<Content> = entries.iter().map(|entry| Content::Clip(entry)).collect();
            write_file(&job, &contents, out, progress)
        }
        Selection::Clips(entries) if options.format == Format::Gani => {
            fox::unpack(&job, entries, out)
        }
        Selection::Clips(entries) => write_file_each(&job, entries, out),
    };
    if added.shown_count() > 0 && !options.format.holds_scenes() {
        let extension = options.format.extension();
        let message = format!(
            "a .{extension} file holds only the main actor. Use glb or fbx for the whole scene"
        );
        report
            .warnings
            .push(Problem::warning(out.display(), message));
    }
    report.drop_repeated_warnings();
    report.cancelled = progress.is_cancelled();
    report
}

impl Format {
    /// Whether at least some of `selection` can be written in this format.
    pub fn can_hold(self, selection: &Selection) -> bool {
        let Selection::Clips(entries) = selection else {
            return self.is_posed();
        };
        match self {
            Self::Glb | Self::Csv => true,
            Self::Fbx | Self::Bvh | Self::Smd => entries.iter().any(|entry| entry.moves_bones),
            Self::Gani | Self::Mtar => entries.iter().any(|entry| fox::is_fox_clip(entry)),
        }
    }
}

fn path_in(folder: &Path, name: &str, format: Format) -> PathBuf {
    folder.join(format!("{name}.{}", format.extension()))
}

/// Writes a file for each clip, on every core.
fn write_file_each(job: &Job, entries: &[Arc<ClipEntry>], folder: &Path) -> Report {
    // Names are handed out first, so that they do not depend on which thread gets there first.
    let mut names = UniqueNames::default();
    let mut paths = HashMap::new();
    for entry in entries {
        let name = names.claim(&safe_name(&job.library.name(entry)));
        paths.insert(entry.id, path_in(folder, &name, job.options.format));
    }
    let file_reports = map_clips(entries, job.progress, |entry| {
        write_single(job, Content::Clip(entry), &paths[&entry.id])
    });
    let mut report = Report::default();
    for file_report in file_reports {
        report.append(file_report);
    }
    report
}

/// Writes a file of one animation, without touching the count of the job's progress.
fn write_single(job: &Job, content: Content, path: &Path) -> Report {
    write_file(job, &[content], path, &Progress::default())
}

/// Writes as many of `contents` as it can into one file, and counts them on `counter`.
fn write_file(job: &Job, contents: &[Content], path: &Path, counter: &Progress) -> Report {
    let exporter: Box<dyn Exporter> = match job.options.format {
        Format::Glb => Box::<gltf::Document>::default(),
        Format::Fbx => Box::<fbx::Document>::default(),
        Format::Bvh => Box::new(bvh::Bvh),
        Format::Smd => Box::new(smd::Smd),
        Format::Csv => Box::<csv::Table>::default(),
        Format::Mtar => Box::<fox::Packer>::default(),
        // One clip makes several files here, so there is no `Exporter`.
        Format::Gani => return write_gani(job, contents, path),
    };
    run_exporter(job, exporter, contents, path, counter)
}

fn run_exporter(
    job: &Job,
    mut exporter: Box<dyn Exporter>,
    contents: &[Content],
    path: &Path,
    counter: &Progress,
) -> Report {
    let mut report = Report::default();
    let mut file = match job.destination.start_file(path) {
        Ok(file) => file,
        Err(error) => {
            for content in contents {
                report.skip(&content.name(job), &*error);
            }
            return report;
        }
    };

    let mut names = UniqueNames::default();
    let mut added = Vec::new();
    counter.start(contents.len());
    for &content in contents {
        let name = names.claim(&content.name(job));
        let mut item = Item {
            job,
            name: &name,
            content,
            warnings: &mut report.warnings,
        };
        let outcome = if added.is_empty() || job.options.format.holds_many_clips() {
            exporter.add(&mut item, &mut file)
        } else {
            refuse_second_clip(job.options.format)
        };
        if job.progress.is_cancelled() {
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

    match finish(exporter, file) {
        Ok(()) => report.written.push(path.into()),
        Err(error) => {
            for name in &added {
                report.skip(name, &*error);
            }
        }
    }
    report
}

fn finish(exporter: Box<dyn Exporter>, mut file: PendingFile) -> Outcome<()> {
    exporter.finish(&mut file)?;
    Ok(file.commit()?)
}

/// Writes the first of `contents` that it can as the `.gani` at `path`, with its side files.
fn write_gani(job: &Job, contents: &[Content], path: &Path) -> Report {
    let mut report = Report::default();
    for &content in contents {
        if job.progress.is_cancelled() {
            break;
        }
        let outcome = if report.written.is_empty() {
            fox::write_named_clip(job, content, path, &mut report)
        } else {
            refuse_second_clip(Format::Gani)
        };
        if let Err(error) = outcome {
            report.skip(&content.name(job), &*error);
        }
    }
    report
}

fn refuse_second_clip(format: Format) -> Outcome<()> {
    let extension = format.extension();
    Err(format!("a .{extension} file holds one clip. Export to a folder").into())
}
