//! Loose clips, and the folders that MtarTool unpacks archives into.
//!
//! MtarTool turns `X.mtar` into `X.mtar.xml` and a folder `X_mtar`. If the archive is of type 2, a
//! clip in that folder has no header: its track layout is in a `.trk` and a `.chnk` that all the
//! clips share, and its motion points and events are in files beside it. These are its *sidecars*.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{clip, tags};
use crate::anim::Timing;
use crate::cache::{AnyCache, key_of};
use crate::catalog::{Archive, ClipEntry, Rank};
use crate::families::indexing::IndexRequest;
use crate::formats::fox::clip_name;
use crate::formats::fox::gani::Gani;
use crate::formats::fox::hash::KeyScheme;
use crate::formats::fox::layout::Layout;
use crate::formats::fox::mtar::GROUND_ZEROES_VERSION;
use crate::formats::text;
use crate::storage::{
    ReadError, Source, files_with_extension, folder_of, has_extension, read_file,
};

const FOLDER_SUFFIX: &str = "_mtar";
const MANIFEST_SUFFIX: &str = ".mtar.xml";

/// Versions of MtarTool name the file of motion points differently.
pub const POINT_EXTENSIONS: [&str; 2] = ["exchnk", "mtp"];
pub const EVENT_EXTENSIONS: [&str; 1] = ["enchnk"];

const NO_LAYOUT: &str = "this clip has no header, and no .trk that fits it is in its folder or \
    above. Open it where MtarTool unpacked it, or open the .mtar";

/// A folder that MtarTool made.
pub struct UnpackedFolder<'a> {
    pub path: &'a Path,
    /// The stem of the archive that it came from.
    pub stem: &'a str,
}

/// A track layout, and the files that it was read from.
#[derive(Clone)]
struct LayoutFiles {
    layout: Arc<Layout>,
    sources: Vec<Arc<Source>>,
}

/// Returns the unpacked folder that the file at the absolute `path` is in.
pub fn unpacked_folder(path: &Path) -> Option<UnpackedFolder<'_>> {
    path.ancestors().skip(1).find_map(|folder| {
        let stem = folder.file_name()?.to_str()?.strip_suffix(FOLDER_SUFFIX)?;
        Some(UnpackedFolder { path: folder, stem })
    })
}

/// Returns the folder `X_mtar`, if `path` is the `X.mtar.xml` beside it.
pub fn folder_described_by(path: &Path) -> Option<PathBuf> {
    let stem = path.file_name()?.to_str()?.strip_suffix(MANIFEST_SUFFIX)?;
    let folder = path.with_file_name(format!("{stem}{FOLDER_SUFFIX}"));
    if folder.is_dir() { Some(folder) } else { None }
}

/// Indexes a clip that is a file of its own. Unless the user named it, it joins its folder's.
pub fn loose_clip(request: &IndexRequest) -> Result<Archive, ReadError> {
    let source = request.source;
    let data = source.read()?;
    let path = source.own_path().map(std::path::absolute).transpose()?;
    let mut entry = match request.format {
        tags::GANI => ClipEntry::new(source, tags::GANI, clip::peek_gani(&data)),
        _ => headerless_entry(request, path.as_deref(), &data),
    };
    entry.own_name = Some(source.stem().into());
    entry.number = clip_name::number(source.stem());
    entry.body = 0..data.len() as u64;
    let Some(path) = path else {
        return Ok(Archive::of_file(source, request.rank, vec![entry]));
    };

    let unpacked = unpacked_folder(&path);
    if let Some(unpacked) = &unpacked {
        let scheme = key_scheme(request.cache, unpacked, &data);
        let inside = path.strip_prefix(unpacked.path).unwrap_or(&path);
        let place = inside
            .with_extension("")
            .to_string_lossy()
            .replace('\\', "/");
        entry.key = clip_name::key(&place, scheme);
        entry.game_path = clip_name::game_path(&place);
    }
    let rank = request.rank;
    Ok(match unpacked {
        _ if rank == Rank::Named => Archive::of_file(source, rank, vec![entry]),
        Some(unpacked) => Archive::of_folder(unpacked.path, unpacked.stem, rank, entry),
        None => {
            let folder = folder_of(&path);
            let name = folder.file_name().unwrap_or_default().to_string_lossy();
            Archive::of_folder(folder, &name, rank, entry)
        }
    })
}

fn headerless_entry(request: &IndexRequest, path: Option<&Path>, body: &[u8]) -> ClipEntry {
    let source = request.source;
    if let Some(path) = path
        && let Some(files) = find_layout(request, path, body)
    {
        let timing = clip::peek_headerless(&files.layout, body);
        let mut entry = ClipEntry::new(source, tags::HEADERLESS_GANI, timing);
        entry.sidecars = files.sources;
        entry.sidecars.extend(sibling(path, &POINT_EXTENSIONS));
        entry.sidecars.extend(sibling(path, &EVENT_EXTENSIONS));
        return entry;
    }
    ClipEntry::new(source, tags::HEADERLESS_GANI, Err::<Timing, _>(NO_LAYOUT))
}

/// Tries the layouts that the user named, then those in the clip's folder and in each one above it.
fn find_layout(request: &IndexRequest, clip: &Path, body: &[u8]) -> Option<LayoutFiles> {
    let first_fitting = |layouts: &[LayoutFiles]| {
        let fitting = layouts.iter().find(|files| files.layout.fits(body));
        fitting.cloned()
    };
    let named = request.cache.get_or_compute(key_of("named"), || {
        read_layouts(request.cache, request.named_paths)
    });
    if let Some(files) = first_fitting(&named) {
        return Some(files);
    }
    clip.ancestors().skip(1).find_map(|folder| {
        let in_folder = request.cache.get_or_compute(key_of(folder), || {
            read_layouts(request.cache, &files_with_extension(folder, 1, &["trk"]))
        });
        first_fitting(&in_folder)
    })
}

/// Reads those of `paths` that are a sound `.trk`.
fn read_layouts(cache: &AnyCache, paths: &[PathBuf]) -> Vec<LayoutFiles> {
    let mut layouts = Vec::new();
    for path in paths.iter().filter(|path| has_extension(path, &["trk"])) {
        let Ok(trk) = Source::disk(path) else {
            continue;
        };
        let chnk = sibling(path, &["chnk"]);
        if let Ok(layout) = read_layout(cache, &trk, chnk.as_deref()) {
            let mut sources = vec![trk];
            sources.extend(chnk);
            layouts.push(LayoutFiles { layout, sources });
        }
    }
    layouts
}

fn read_layout(
    cache: &AnyCache,
    trk: &Source,
    chnk: Option<&Source>,
) -> Result<Arc<Layout>, ReadError> {
    let key = key_of((trk.version(), chnk.map(Source::version)));
    cache.get_or_read(key, || {
        // The `.chnk` only adds the parents of motion points, so a clip plays without it.
        let chnk = chnk.and_then(|chnk| chnk.read().ok()).unwrap_or_default();
        Ok(Layout::read_unpacked(&trk.read()?, &chnk)?)
    })
}

/// Returns the track layout of a headerless clip.
pub fn layout_of(cache: &AnyCache, entry: &ClipEntry) -> Result<Arc<Layout>, ReadError> {
    match sidecar(entry, &["trk"]) {
        Some(trk) => read_layout(cache, trk, sidecar(entry, &["chnk"])),
        None => Err(ReadError::explained(NO_LAYOUT)),
    }
}

/// Returns the clip's sidecar that has one of `extensions`.
pub fn sidecar<'a>(entry: &'a ClipEntry, extensions: &[&str]) -> Option<&'a Source> {
    let mut sidecars = entry.sidecars.iter().map(Arc::as_ref);
    sidecars.find(|sidecar| extensions.contains(&sidecar.extension().as_str()))
}

/// Returns the first file that differs from `path` only by having one of `extensions`.
fn sibling(path: &Path, extensions: &[&str]) -> Option<Arc<Source>> {
    for extension in extensions {
        for spelling in [extension.to_string(), extension.to_ascii_uppercase()] {
            if let Ok(source) = Source::disk(&path.with_extension(spelling)) {
                return Some(source);
            }
        }
    }
    None
}

/// Tells which game a clip's key is for: by the clip itself for PES, or else by the folder's XML.
fn key_scheme(cache: &AnyCache, folder: &UnpackedFolder, clip: &[u8]) -> KeyScheme {
    if Gani::read(clip).is_ok_and(|gani| gani.is_pes()) {
        return KeyScheme::Pes;
    }
    *cache.get_or_compute(key_of(folder.path), || {
        let name = format!("{}{MANIFEST_SUFFIX}", folder.stem);
        let manifest = read_file(&folder.path.with_file_name(name)).unwrap_or_default();
        if text::decode(&manifest).contains(&format!("\"{GROUND_ZEROES_VERSION}\"")) {
            KeyScheme::GroundZeroes
        } else {
            KeyScheme::PhantomPain
        }
    })
}
