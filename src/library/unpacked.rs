//! Loose clips, and the folders that MtarTool unpacks archives into.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cache::Memo;
use super::scan::{folder_of, walk};
use super::sniff::Kind;
use super::source::identity_of;
use super::{Archive, ClipEntry, Location, Rank, Request, Source};
use crate::families::fox::clip as fox_clip;
use crate::formats::fox::clip_name;
use crate::formats::fox::gani::Gani;
use crate::formats::fox::hash::KeyScheme;
use crate::formats::fox::layout::Layout;
use crate::formats::fox::mtar::GROUND_ZEROES_VERSION;
use crate::formats::text;

pub const FOLDER_SUFFIX: &str = "_mtar";

/// Finds the `.trk` that a headerless clip needs.
#[derive(Debug, Default)]
pub struct Layouts {
    named: Vec<Arc<Layout>>,
    by_folder: Memo<PathBuf, Vec<Arc<Layout>>>,
    schemes: Memo<PathBuf, KeyScheme>,
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

fn sibling(path: &Path, extension: &str) -> Option<Arc<Source>> {
    [extension.to_owned(), extension.to_ascii_uppercase()]
        .iter()
        .find_map(|extension| Source::disk(&path.with_extension(extension)).ok())
}

fn read_layout(trk: &Path) -> Option<Arc<Layout>> {
    let chnk = sibling(trk, "chnk")
        .and_then(|source| source.read().ok())
        .unwrap_or_default();
    Layout::read_unpacked(&Source::disk(trk).ok()?.read().ok()?, &chnk)
        .ok()
        .map(Arc::new)
}

impl Layouts {
    pub fn new(requests: &[Request]) -> Self {
        let named = requests
            .iter()
            .filter(|request| has_extension(&request.path, "trk"));
        Self {
            named: named
                .filter_map(|request| read_layout(&request.path))
                .collect(),
            ..Self::default()
        }
    }

    /// Looks at those the user named, then in the clip's folder and each one above it.
    fn find(&self, clip: &Path, body: &[u8]) -> Option<Arc<Layout>> {
        let in_folder = |folder: &Path| {
            self.by_folder.get(folder.into(), || {
                walk(folder, 1)
                    .flatten()
                    .filter(|path| has_extension(path, "trk"))
                    .filter_map(|path| read_layout(&path))
                    .collect()
            })
        };
        self.named
            .iter()
            .cloned()
            .chain(clip.ancestors().skip(1).flat_map(in_folder))
            .find(|layout| layout.fits(body))
    }

    /// The XML beside an unpacked folder tells which game its keys are for.
    fn scheme(&self, folder: &Path, stem: &str) -> KeyScheme {
        self.schemes.get(folder.into(), || {
            let xml = Source::disk(&folder.with_file_name(format!("{stem}.mtar.xml")))
                .and_then(|source| source.read())
                .unwrap_or_default();
            if text::decode(&xml).contains(&format!("\"{GROUND_ZEROES_VERSION}\"")) {
                KeyScheme::GroundZeroes
            } else {
                KeyScheme::PhantomPain
            }
        })
    }
}

/// `X_mtar`, if `path` is the `X.mtar.xml` beside it.
pub fn folder_described_by(path: &Path) -> Option<PathBuf> {
    let stem = path.file_name()?.to_str()?.strip_suffix(".mtar.xml")?;
    Some(path.with_file_name(format!("{stem}{FOLDER_SUFFIX}"))).filter(|folder| folder.is_dir())
}

pub fn loose_clip(
    source: &Arc<Source>,
    kind: Kind,
    rank: Rank,
    layouts: &Layouts,
) -> Result<Archive, Box<dyn Error>> {
    let data = source.read()?;
    let path = source
        .own_path()
        .and_then(|path| std::path::absolute(path).ok());
    let mut entry = match path
        .as_deref()
        .filter(|_| kind != Kind::Gani)
        .and_then(|path| Some((path, layouts.find(path, &data)?)))
    {
        _ if kind == Kind::Gani => {
            ClipEntry::new(source, Location::Gani, fox_clip::peek_gani(&data))
        }
        Some((path, layout)) => {
            let timing = fox_clip::peek_headerless(&layout, &data);
            let (points, events) = (
                sibling(path, "exchnk").or_else(|| sibling(path, "mtp")),
                sibling(path, "enchnk"),
            );
            ClipEntry::new(
                source,
                Location::Headerless {
                    layout,
                    points,
                    events,
                },
                timing,
            )
        }
        None => {
            let message = "this clip has no header, and no .trk that fits it is in its folder or above. \
                           Open it where MtarTool unpacked it, or open the .mtar";
            ClipEntry::new(source, Location::Nowhere, Err(message))
        }
    };
    entry.own_name = Some(source.stem().into());
    let Some(path) = path else {
        return Ok(Archive::of_file(source, rank, vec![entry]));
    };

    let unpacked = path.ancestors().skip(1).find_map(|folder| {
        Some((
            folder,
            folder.file_name()?.to_str()?.strip_suffix(FOLDER_SUFFIX)?,
        ))
    });
    if let Some((folder, stem)) = unpacked {
        let is_pes = Gani::read(&data).is_ok_and(|gani| gani.is_pes());
        let scheme = if is_pes {
            KeyScheme::Pes
        } else {
            layouts.scheme(folder, stem)
        };
        let place = path
            .strip_prefix(folder)?
            .with_extension("")
            .to_string_lossy()
            .replace('\\', "/");
        entry.key = clip_name::key(&place, scheme);
        entry.game_path = clip_name::game_path(&place);
    }
    if rank == Rank::Named {
        return Ok(Archive::of_file(source, rank, vec![entry]));
    }
    let folder = unpacked.map_or(folder_of(&path), |(folder, _)| folder);
    let name = unpacked.map_or_else(
        || folder.file_name().unwrap_or_default().to_string_lossy(),
        |(_, stem)| stem.into(),
    );
    let mut archive = Archive::new(
        identity_of(folder),
        name.into(),
        folder.display().to_string(),
        rank,
        vec![entry],
    );
    archive.is_folder = true;
    Ok(archive)
}
