//! A clip's original bytes, in the files and folders that MtarTool unpacks an archive into.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::destination::Destination;
use super::exporter::Job;
use super::manifest::Manifest;
use super::naming::{UniqueNames, safe_name, safe_path};
use super::{Files, Outcome, Report};
use crate::formats::fox::clip_name;
use crate::formats::fox::hash::KeyScheme;
use crate::formats::fox::layout::{LAYOUT_NODE, Layout};
use crate::library::{ArchiveId, ClipEntry, Library, Location};
use crate::problem::Problem;
use crate::storage::atomic;

/// Everything that the clip needs in order to open alone at `stem`.
pub fn loose_files(entry: &ClipEntry, stem: &Path) -> Outcome<Files> {
    let mut files = clip_files(entry, stem)?;
    if let Some(layout) = entry.layout() {
        files.extend(layout_files(layout, stem));
    }
    Ok(files)
}

/// The clip at `stem`, with its motion points and events beside it if it is headerless.
fn clip_files(entry: &ClipEntry, stem: &Path) -> Outcome<Files> {
    if !entry.is_fox() {
        return Err("only Fox Engine clips can be written as .gani".into());
    }
    let stored = entry.stored_parts()?;
    let parts = ["gani", "exchnk", "enchnk"]
        .into_iter()
        .zip(stored.bytes())
        .filter(|(_, bytes)| !bytes.is_empty());
    Ok(parts
        .map(|(extension, bytes)| (stem.with_added_extension(extension), bytes.to_vec()))
        .collect())
}

/// The `.trk` and `.chnk` at `stem` that headerless clips share.
fn layout_files(layout: &Layout, stem: &Path) -> Files {
    let mut trk = Vec::new();
    let mut chnk = Vec::new();
    for ((name, payload), mut bytes) in layout.nodes.iter().zip(layout.node_bytes()) {
        if *name == LAYOUT_NODE {
            bytes.truncate(16 + payload.len());
            trk = bytes;
        } else {
            chnk.extend(bytes);
        }
    }
    let mut files = vec![
        (stem.with_added_extension("trk"), trk),
        (stem.with_added_extension("chnk"), chnk),
    ];
    files.retain(|(_, bytes)| !bytes.is_empty());
    files
}

/// Writes a folder `X_mtar`, and `X.mtar.xml` beside it, for each archive that the clips are from.
pub fn unpack(
    job: &Job,
    destination: &Destination,
    entries: &[Arc<ClipEntry>],
    out: &Path,
) -> Report {
    let mut by_archive: HashMap<ArchiveId, Vec<&ClipEntry>> = HashMap::new();
    for entry in entries {
        by_archive.entry(entry.id.archive).or_default().push(entry);
    }
    let mut report = Report::default();
    let mut names = UniqueNames::default();
    job.progress.start(entries.len());
    for archive in job.library.archives() {
        let Some(mut clips) = by_archive.remove(&archive.id) else {
            continue;
        };
        clips.sort_by_key(|entry| entry.index);
        let Some(first) = clips.first() else { continue };
        match Folder::open(out, &names.claim(&safe_name(&archive.name)), first) {
            Ok(folder) => folder.fill(job, destination, &clips, &mut report),
            Err(error) => {
                for entry in clips {
                    report.skip(&job.library.name(entry), &*error);
                }
            }
        }
    }
    report
}

/// An unpacked archive. Clips that it already holds stay in it.
struct Folder {
    name: String,
    path: PathBuf,
    manifest_path: PathBuf,
    /// None if the clips come from no archive, whose header it would need.
    manifest: Option<Manifest>,
    /// Where the clips that were there before lie, by key.
    old_places: HashMap<u64, String>,
    /// The `.trk` and `.chnk`, as far as they are missing or lack a motion point.
    layout_files: Files,
}

impl Folder {
    /// Fails if there is a folder already, and clips like `first` cannot be packed with it.
    fn open(out: &Path, name: &str, first: &ClipEntry) -> Outcome<Self> {
        let path = out.join(format!("{name}_mtar"));
        let manifest_path = out.join(format!("{name}.mtar.xml"));
        let mut manifest = Manifest::read(&manifest_path)?;
        if manifest
            .as_ref()
            .is_some_and(|manifest| manifest.has_shared_layout() != first.layout().is_some())
        {
            return Err(format!(
                "{} lists another kind of archive. Export to another folder",
                manifest_path.display()
            )
            .into());
        }
        let old_places = match (&manifest, first.key) {
            (Some(manifest), Some(key)) => manifest.places_by_key(KeyScheme::of(key)),
            _ => HashMap::new(),
        };
        if let Location::Packed { archive, .. } = &first.location {
            manifest
                .get_or_insert_with(|| Manifest::new(archive, name))
                .allow_points_of(archive, name);
        }
        let layout_files = match first.layout() {
            Some(layout) => needed_layout_files(layout, &path.join(name))?,
            None => Files::new(),
        };
        Ok(Self {
            name: name.into(),
            path,
            manifest_path,
            manifest,
            old_places,
            layout_files,
        })
    }

    fn fill(
        mut self,
        job: &Job,
        destination: &Destination,
        clips: &[&ClipEntry],
        report: &mut Report,
    ) {
        let mut places = UniqueNames::default();
        let written_before = report.written.len();
        for entry in clips.iter().take_while(|_| !job.progress.is_cancelled()) {
            let place = places.claim(&self.place_for(job.library, entry));
            match clip_files(entry, &self.path.join(&place))
                .and_then(|files| destination.write_all(files))
            {
                Ok(paths) => {
                    report.written.extend(paths);
                    if let Some(manifest) = &mut self.manifest {
                        manifest.add(&place);
                    }
                    if entry.key.is_some_and(|key| !keeps_key(&place, key)) {
                        let message = "no file name can hold its key, so it will have another when it is packed again";
                        report
                            .warnings
                            .push(job.library.problem(entry, message).into_warning());
                    }
                }
                Err(error) => report.skip(&job.library.name(entry), &*error),
            }
            job.progress.advance();
        }
        // Even after a cancel, the clips that were written must be listed.
        if report.written.len() > written_before {
            let name = self.name.clone();
            match self.write_shared_files() {
                Ok(paths) => report.written.extend(paths),
                Err(error) => report.warnings.push(Problem::error(name, error)),
            }
        }
    }

    /// Where the clip goes in the folder, without extension: the first place from which its key can be told again.
    fn place_for(&self, library: &Library, entry: &ClipEntry) -> String {
        let as_place = |path: &str| safe_path(path).to_string_lossy().replace('\\', "/");
        let name = library.name(entry);
        let Some(key) = entry.key else {
            return safe_name(&name);
        };
        let old_place = self.old_places.get(&key).map(String::as_str);
        let wishes = [
            old_place,
            library.game_path(entry),
            entry.own_name.as_deref(),
        ];
        let place = wishes
            .into_iter()
            .flatten()
            .map(as_place)
            .find(|place| keeps_key(place, key));
        place.unwrap_or_else(|| clip_name::of_key(key))
    }

    /// These only ever gain entries, so they are updated without being asked for.
    fn write_shared_files(self) -> Outcome<Vec<PathBuf>> {
        let mut files = self.layout_files;
        if let Some(manifest) = self.manifest {
            files.push((self.manifest_path, manifest.to_bytes()?));
        }
        files.retain(|(path, bytes)| std::fs::read(path).ok().as_ref() != Some(bytes));
        atomic::write_all(&files, true)?;
        Ok(files.into_iter().map(|(path, _)| path).collect())
    }
}

fn keeps_key(place: &str, key: u64) -> bool {
    clip_name::key(place, KeyScheme::of(key)) == Some(key)
}

/// The layout files to write at `stem`, given what may be there for other clips.
fn needed_layout_files(layout: &Layout, stem: &Path) -> Outcome<Files> {
    let trk_path = stem.with_added_extension("trk");
    if !trk_path.exists() {
        return Ok(layout_files(layout, stem));
    }
    let trk = std::fs::read(&trk_path).unwrap_or_default();
    let chnk = std::fs::read(stem.with_added_extension("chnk")).unwrap_or_default();
    let old = Layout::read_unpacked(&trk, &chnk)
        .ok()
        .filter(|old| old.table.same_shape(&layout.table));
    let Some(mut merged) = old else {
        return Err(format!(
            "{} is not the track layout of these clips. Export to another folder",
            trk_path.display()
        )
        .into());
    };
    let points_before = merged.point_parents.len();
    merged.adopt_points(layout);
    Ok(if merged.point_parents.len() > points_before {
        layout_files(&merged, stem)
    } else {
        Files::new()
    })
}
