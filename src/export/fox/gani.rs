//! Writes clips as `.gani` files: decides which folder each goes into, and under what name.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::files;
use super::folder::UnpackedFolder;
use super::original::{OriginalClip, is_fox_clip};
use super::survey::UnpackedPaths;
use crate::catalog::{ArchiveId, ClipEntry};
use crate::export::exporter::Content;
use crate::export::job::Job;
use crate::export::naming::{UniqueNames, safe_name, safe_path};
use crate::export::outcome::Outcome;
use crate::export::report::Report;
use crate::formats::fox::clip_name;
use crate::formats::fox::hash::KeyScheme;
use crate::library::Library;
use crate::problem::Problem;
use crate::storage::atomic::FileSet;

/// Unpacks the clips of each archive `X` into a folder `X_mtar` in `out`. If `out` is an unpacked
/// folder itself, or lies in one, all the clips join that folder.
pub fn unpack(job: &Job, entries: &[Arc<ClipEntry>], out: &Path) -> Report {
    let mut report = Report::default();
    job.progress.start(entries.len());
    if let Some(paths) = UnpackedPaths::enclosing(out) {
        fill_folder(job, paths, entries, &mut report);
        return report;
    }

    let mut by_archive: HashMap<ArchiveId, Vec<Arc<ClipEntry>>> = HashMap::new();
    for entry in entries {
        let clips = by_archive.entry(entry.id.archive).or_default();
        clips.push(entry.clone());
    }
    let mut names = UniqueNames::default();
    for archive in job.library.archives() {
        if let Some(mut clips) = by_archive.remove(&archive.id) {
            clips.sort_by_key(|entry| entry.index);
            let name = names.claim(&safe_name(&archive.name));
            fill_folder(job, UnpackedPaths::new(out, &name), &clips, &mut report);
        }
    }
    report
}

/// Writes one clip as the `.gani` at `path`. Inside an unpacked folder it joins that folder;
/// elsewhere it gets every side file that it needs in order to open alone.
pub fn write_named_clip(
    job: &Job,
    content: Content,
    path: &Path,
    report: &mut Report,
) -> Outcome<()> {
    let clip = read_clip(job, content.require_clip(job)?)?;
    if let Some(paths) = UnpackedPaths::enclosing(path)
        && let Some(place) = paths.place_of(path)
    {
        return add_named_clip(job, &clip, UnpackedFolder::open(paths)?, &place, report);
    }
    let stem = path.with_extension("");
    let mut clip_files = FileSet::default();
    files::add_clip(&mut clip_files, &clip, &stem);
    if let Some(layout) = clip.stored.layout() {
        files::add_layout(&mut clip_files, layout, &stem);
    }
    report
        .written
        .extend(job.destination.write_all(&clip_files)?);
    Ok(())
}

fn read_clip<'a>(job: &Job, entry: &'a ClipEntry) -> Outcome<OriginalClip<'a>> {
    if !is_fox_clip(entry) {
        return Err("only Fox Engine clips can be written as .gani".into());
    }
    OriginalClip::read(job.library, entry)
}

/// Adds `clip` at a place that the user has named. The name decides the key that the clip is packed
/// under, which is how one clip is put in the place of another.
fn add_named_clip(
    job: &Job,
    clip: &OriginalClip,
    mut folder: UnpackedFolder,
    place: &str,
    report: &mut Report,
) -> Outcome<()> {
    let scheme = clip.entry.key.map(KeyScheme::of);
    let named_key = clip_name::key(place, scheme.unwrap_or(KeyScheme::PhantomPain));
    if let Some(key) = named_key
        && let Some(old_place) = folder.old_place(key)
        && old_place != place
    {
        let folder = folder.paths.folder.display();
        let message = format!(
            "{folder} already holds a clip with that key, as {old_place}.gani. Export to that file"
        );
        return Err(message.into());
    }
    report
        .written
        .extend(folder.add(clip, place, &job.destination)?);
    if named_key.is_none() && clip.entry.key.is_some() {
        let message = "its file's name is no game path and no key, so it will have another key \
                       when it is packed again";
        warn(job, clip.entry, message, report);
    }
    finish_folder(folder, report);
    Ok(())
}

fn fill_folder(job: &Job, paths: UnpackedPaths, entries: &[Arc<ClipEntry>], report: &mut Report) {
    let mut folder = match UnpackedFolder::open(paths) {
        Ok(folder) => folder,
        Err(error) => {
            for entry in entries {
                report.skip(&job.library.name(entry), &*error);
            }
            return;
        }
    };
    let mut places = UniqueNames::default();
    for entry in entries {
        if job.progress.is_cancelled() {
            break;
        }
        let place = places.claim(&choose_place(job.library, entry, &folder));
        if let Err(error) = add_clip(job, entry, &mut folder, &place, report) {
            report.skip(&job.library.name(entry), &*error);
        }
        job.progress.advance();
    }
    // Even after a cancel, the clips that were written must be listed.
    finish_folder(folder, report);
}

fn add_clip(
    job: &Job,
    entry: &ClipEntry,
    folder: &mut UnpackedFolder,
    place: &str,
    report: &mut Report,
) -> Outcome<()> {
    let clip = read_clip(job, entry)?;
    report
        .written
        .extend(folder.add(&clip, place, &job.destination)?);
    if let Some(key) = entry.key
        && !keeps_key(place, key)
    {
        let message =
            "no file name can hold its key, so it will have another when it is packed again";
        warn(job, entry, message, report);
    }
    Ok(())
}

fn finish_folder(folder: UnpackedFolder, report: &mut Report) {
    let name = folder.paths.name.clone();
    match folder.finish() {
        Ok(paths) => report.written.extend(paths),
        Err(error) => report.warnings.push(Problem::error(name, error)),
    }
}

fn warn(job: &Job, entry: &ClipEntry, message: &str, report: &mut Report) {
    let problem = job.library.problem(entry, message);
    report.warnings.push(problem.into_warning());
}

/// Where the clip goes in `folder`: the first place from which its key can be told again.
fn choose_place(library: &Library, entry: &ClipEntry, folder: &UnpackedFolder) -> String {
    let Some(key) = entry.key else {
        return safe_name(&library.name(entry));
    };
    let candidates = [
        folder.old_place(key),
        library.game_path(entry),
        entry.own_name.as_deref(),
    ];
    for candidate in candidates {
        let Some(path) = candidate else { continue };
        let place = safe_path(path);
        if keeps_key(&place, key) {
            return place;
        }
    }
    clip_name::of_key(key)
}

/// Whether a clip at `place` gets `key` when the folder is packed.
fn keeps_key(place: &str, key: u64) -> bool {
    clip_name::key(place, KeyScheme::of(key)) == Some(key)
}
