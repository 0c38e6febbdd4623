//! Lists what a CryEngine file holds.

use std::sync::Arc;

use super::asset_root::Folder;
use super::character_file::CharacterFile;
use super::files::Files;
use super::name_table::NameTable;
use super::stored_clip::{StoredClip, read_database};
use super::survey::Survey;
use super::{blend_entries, entries, tags};
use crate::catalog::{Archive, Asset, Rank, Role};
use crate::families::indexing::{IndexRequest, Indexed};
use crate::formats::cryengine::chunk::{self, ChunkFile};
use crate::formats::cryengine::{database, path};
use crate::formats::text::{counted, some_of};
use crate::problem::Problem;
use crate::storage::{ReadError, Source, folder_of};

/// What a chunk file is for.
enum Content {
    Clip,
    Database,
    Skinned,
    Rigid,
}

/// The listing of one file.
struct Indexing<'a> {
    request: &'a IndexRequest<'a>,
    files: Files<'a>,
}

pub fn index(request: &IndexRequest) -> Result<Indexed, ReadError> {
    let indexing = Indexing {
        request,
        files: Files::of_scan(request.cache),
    };
    if request.format == tags::BLEND_SPACE {
        return Ok(indexing.clip());
    }
    if request.format != tags::CHUNKS {
        return indexing.character();
    }
    match content_of(request.source)? {
        Content::Skinned | Content::Rigid
            if !request.is_named() && is_lower_detail(request.source) =>
        {
            Ok(Indexed::default())
        }
        Content::Clip => Ok(indexing.clip()),
        Content::Database => indexing.database(),
        Content::Skinned => indexing.character(),
        Content::Rigid => {
            let source = request.source;
            let summary = "rigid model";
            Ok(Asset::new(
                source,
                tags::RIGID_MODEL,
                Role::Model,
                request.rank,
                summary,
            )
            .into())
        }
    }
}

/// Tells whether it is named as the coarser copies of a model are: `_lod1`, `_lod2` and so on.
fn is_lower_detail(source: &Source) -> bool {
    let stem = source.stem().to_ascii_lowercase();
    let end = stem.rsplit_once("_lod");
    end.is_some_and(|(_, level)| level.parse::<u8>().is_ok_and(|level| level > 0))
}

/// The usual extensions are trusted, so that a project's thousands of props need not be read.
fn content_of(source: &Source) -> Result<Content, ReadError> {
    match source.extension().as_str() {
        "caf" | "i_caf" => return Ok(Content::Clip),
        "chr" | "skin" => return Ok(Content::Skinned),
        "cgf" | "cga" => return Ok(Content::Rigid),
        "dba" => return Ok(Content::Database),
        _ => {}
    }
    let data = source.read()?;
    let file = ChunkFile::read(&data)?;
    Ok(if database::chunk_of(&file).is_some() {
        Content::Database
    } else if file.first(chunk::COMPILED_BONES).is_some() {
        Content::Skinned
    } else if file.first(chunk::MESH).is_some() {
        Content::Rigid
    } else {
        Content::Clip
    })
}

impl Indexing<'_> {
    /// Returns what the other opened files list. A file that the user named lists all that it has.
    fn survey(&self) -> Arc<Survey> {
        if self.request.is_named() {
            Arc::default()
        } else {
            Survey::of(&self.files, self.request.named_paths)
        }
    }

    fn character(&self) -> Result<Indexed, ReadError> {
        let IndexRequest { source, rank, .. } = *self.request;
        let character = CharacterFile::open(&self.files, source)?;
        let mut indexed = Indexed::default();
        if self.request.format != tags::PARAMS {
            match character.asset(&self.files, rank) {
                Ok(asset) => indexed.assets.push(asset),
                // A project often has definitions whose models were left out of it.
                Err(error) if character.model.is_none() && !self.request.is_named() => {
                    indexed.problems.push(Problem::warning(source, error));
                    return Ok(indexed);
                }
                Err(error) => return Err(error),
            }
        }
        if rank == Rank::Nearby || self.survey().leaves_clips_to_another(source) {
            return Ok(indexed);
        }
        let table = NameTable::of(&self.files, &character);
        indexed.problems.extend_from_slice(&table.problems);
        if !table.missing.is_empty() {
            let message = format!(
                "the project lacks {} that its .chrparams names: {}",
                counted(table.missing.len(), "file"),
                some_of(&table.missing)
            );
            indexed.problems.push(Problem::warning(source, message));
        }
        let archive = entries::archive(&self.files, &character, &table, rank);
        if !archive.clips.is_empty() {
            indexed.archive = Some(archive);
        }
        Ok(indexed)
    }

    /// Lists a clip or a blend space that no character does.
    fn clip(&self) -> Indexed {
        let IndexRequest { source, rank, .. } = *self.request;
        let stored = StoredClip::of_file(source.clone());
        if self.survey().is_listed(&stored) || self.has_compiled_copy(&stored) {
            return Indexed::default();
        }
        let entry = if self.request.format == tags::BLEND_SPACE {
            blend_entries::entry(&self.files, source, source.stem())
        } else {
            entries::entry(&self.files, &stored, source.stem())
        };
        let folder = match (source.own_path(), source.file()) {
            (Some(path), _) => folder_of(path).into(),
            (None, Some(package)) => {
                let member = path::tidy(&source.member_path());
                package.path.join(path::folder(&member))
            }
            (None, None) => return Archive::of_file(source, rank, vec![entry]).into(),
        };
        let absolute = std::path::absolute(&folder).unwrap_or_default();
        let name = absolute.file_name().unwrap_or_default().to_string_lossy();
        Archive::of_folder(&folder, &name, rank, entry).into()
    }

    /// Tells whether it is an `.i_caf` that nobody named, beside its `.caf`.
    fn has_compiled_copy(&self, stored: &StoredClip) -> bool {
        if self.request.is_named() || !stored.is_uncompiled() {
            return false;
        }
        let name = path::with_extension(stored.source.file_name(), "caf");
        let folder = Folder::of(&stored.source);
        folder.find(&self.files, &name).is_some()
    }

    fn database(&self) -> Result<Indexed, ReadError> {
        let IndexRequest { source, rank, .. } = *self.request;
        let database = read_database(&self.files, source)?;
        let survey = self.survey();
        let mut listed = Vec::new();
        for (position, record) in database.clips.iter().enumerate() {
            let stored = StoredClip::in_database(source.clone(), position);
            if !survey.is_listed(&stored) {
                let mut entry = entries::entry(&self.files, &stored, path::stem(&record.path));
                entry.game_path = Some(record.path.clone());
                listed.push(entry);
            }
        }
        if listed.is_empty() {
            return Ok(Indexed::default());
        }
        Ok(Archive::of_file(source, rank, listed).into())
    }
}
