//! Lists the textures in a pack, a package or a folder.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::alias::Alias;
use super::search::Search;
use crate::families::fox::stored_clip::file_range;
use crate::formats::fox::fpk;
use crate::formats::fox::pftxs::{self, PackBytes, TextureName, stream_of_extension};
use crate::storage::{Member, Members, RangeReader, ReadError, Source, walk};

/// A whole game unpacks to fewer files than this, so a folder with more is not searched to its end.
const MOST_FILES_WALKED: usize = 1_000_000;

/// Where a file is. A folder or a game has too many to make a [`Source`] of each in advance.
#[derive(Debug, Clone)]
pub enum Location {
    Disk(Arc<Path>),
    Source(Arc<Source>),
    InPack {
        pack: Arc<Source>,
        extent: Range<u64>,
    },
}

impl Location {
    pub fn source(&self) -> Option<Arc<Source>> {
        match self {
            Self::Disk(path) => Source::disk(path).ok(),
            Self::Source(source) => Some(source.clone()),
            Self::InPack { pack, extent } => {
                let name = format!("texture at {:#x}", extent.start);
                Some(pack.member(Member::plain(name, extent.clone())))
            }
        }
    }
}

/// The files of some textures. Of two with one name, that which was added first counts.
#[derive(Default)]
pub struct TextureListing {
    /// The files by a name of their texture and the number of their stream.
    files: HashMap<(Alias, u8), Location>,
    /// The packs that lie among the files. They have not been looked into.
    pub packs: Vec<Location>,
    /// The search through those packs, which starts when a texture is missed.
    pub pack_contents: Arc<Search<TextureListing>>,
}

impl TextureListing {
    /// Lists what `packs` hold, as far as each can be read.
    pub fn of_packs(packs: impl IntoIterator<Item = Arc<Source>>) -> Self {
        let mut listing = Self::default();
        for pack in packs {
            let mut files = Vec::new();
            if let Ok(reader) = pack.open() {
                // The textures before any damage are still good, and the rest count as missing.
                let _ = pftxs::list(&reader, &mut files);
            }
            for file in files {
                let alias = match &file.texture {
                    TextureName::Key(key) => Some(Alias::of_key(*key)),
                    TextureName::Path(path) => Alias::of_game_path(path),
                };
                if let Some(alias) = alias {
                    let slot = listing.files.entry((alias, file.stream));
                    slot.or_insert_with(|| Location::InPack {
                        pack: pack.clone(),
                        extent: file.extent,
                    });
                }
            }
        }
        listing
    }

    pub fn of_folder(folder: &Path, depth: usize) -> Self {
        let mut listing = Self::default();
        let files = walk(folder, depth).take(MOST_FILES_WALKED);
        for path in files.filter_map(Result::ok) {
            listing.add(
                &path.to_string_lossy(),
                Location::Disk(path.as_path().into()),
            );
        }
        listing
    }

    /// Lists the members of an `.fpk`, a `.mgsv` or a `.zip`. Any other file gives nothing.
    pub fn of_package(package: &Arc<Source>) -> Self {
        let members = match &*package.extension() {
            "fpk" | "fpkd" => fpk_members(package),
            "mgsv" | "zip" => Members::of_zip(package),
            _ => return Self::default(),
        };
        match members {
            Ok(members) => Self::of_files(members.into_list().into_iter().filter_map(Result::ok)),
            Err(_) => Self::default(),
        }
    }

    pub fn of_files(files: impl Iterator<Item = Arc<Source>>) -> Self {
        let mut listing = Self::default();
        for file in files {
            listing.add(&file.to_string(), Location::Source(file));
        }
        listing
    }

    /// Adds the file at `path`, if it is a pack or a part of a texture.
    fn add(&mut self, path: &str, location: Location) {
        let path = path.replace('\\', "/");
        let (folder, file_name) = path.rsplit_once('/').unwrap_or(("", &path));
        let Some((stem, extension)) = file_name.split_once('.') else {
            return;
        };
        let extension = extension.to_ascii_lowercase();
        if extension == "pftxs" {
            self.packs.push(location);
        } else if let Some(stream) = stream_of_extension(&extension) {
            for alias in Alias::all_of_file(folder, stem) {
                let slot = self.files.entry((alias, stream));
                slot.or_insert_with(|| location.clone());
            }
        }
    }

    /// Finds a stream of the texture that has the first of `aliases` that it knows.
    pub fn find(&self, aliases: &[Alias], stream: u8) -> Option<Arc<Source>> {
        let mut keys = aliases.iter().map(|alias| (*alias, stream));
        keys.find_map(|key| self.files.get(&key))?.source()
    }
}

fn fpk_members(package: &Arc<Source>) -> Result<Members, ReadError> {
    let table = package.parse_start(|data| fpk::read_start(data, package.length() as usize))?;
    let mut members = Members::new(package);
    for member in table {
        if let Ok(extent) = &member.extent {
            members.add(Member::plain(member.path.clone(), file_range(extent)));
        }
    }
    Ok(members)
}

/// Counts the textures in `pack`, and fails if it is damaged.
pub fn count_packed_textures(pack: &Source) -> Result<usize, ReadError> {
    let mut files = Vec::new();
    pftxs::list(&pack.open()?, &mut files)?;
    Ok(files.iter().filter(|file| file.stream == 0).count())
}

impl PackBytes for RangeReader {
    type Error = ReadError;

    fn read_at(&self, offset: u64, count: u64) -> Result<Vec<u8>, ReadError> {
        let range = offset..self.length().min(offset + count);
        Ok(self.read_range(range, "texture pack")?.into())
    }
}
